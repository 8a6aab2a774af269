import pytest

from exactropy.checking import running, session
from exactropy.checking.reading.files import read_text
from exactropy.checking.session import Source
from exactropy.checking.verdicts import Finding
from exactropy.exact.worker import WorkerLost

NOTES = Source("notes.md", "$a = 1$\n$stuck = 2$\n$c = 3$")


class StuckWorker:
    """Stands in for a process that dies at the second step, as one stuck in C is killed."""

    can_leave_out = True

    def run(self, function, *arguments, seconds):
        if function is session.begin:
            document = read_text(arguments[0].text, arguments[0].name)
            self.links = (link for formula in document.formulas() for link in formula.links())
            return document
        link, is_hopeless = next(self.links, None), arguments[0]
        if link and link.left.text == "stuck" and not (is_hopeless and self.can_leave_out):
            raise WorkerLost("killed")
        return link and Finding(link, "unknown" if is_hopeless else "proved", "")

    def stop(self):
        pass


@pytest.fixture(autouse=True)
def stuck_workers(monkeypatch):
    monkeypatch.setattr(running, "Worker", StuckWorker)


def test_a_step_that_kills_its_worker_is_unknown_and_the_rest_are_checked():
    (checked,) = running.check_documents([NOTES], seconds=1, jobs=2)
    assert [finding.verdict for finding in checked.findings] == ["proved", "unknown", "proved"]
    assert not checked.gaps


def test_where_a_step_cannot_be_passed_the_report_says_what_is_unchecked(monkeypatch):
    monkeypatch.setattr(StuckWorker, "can_leave_out", False)
    (checked,) = running.check_documents([NOTES], seconds=1, jobs=1)
    assert len(checked.findings) == 1
    assert "not checked" in checked.gaps[0].problem

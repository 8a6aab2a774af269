import io
import json
from pathlib import Path

import pytest

from exactropy.api.check import Report
from exactropy.checking.reading.files import read_text
from exactropy.checking.running import Checked
from exactropy.checking.verdicts import Finding
from exactropy.cli.main import run


@pytest.fixture
def verdicts(monkeypatch):
    """Has `check` find these verdicts, and with `error` a second file that cannot be read."""

    def find(*names, error=None):
        document = read_text("$a = b$", "notes.md")
        (link,) = next(document.formulas()).links()
        results = [Checked(document, tuple(Finding(link, name, "why") for name in names))]
        results += [Checked(document, error=error)] if error else []
        monkeypatch.setattr("exactropy.api.check.check", lambda *_, **__: Report(results))

    return find


def test_standard_input_is_checked_step_by_step(monkeypatch, capsys):
    text = "$$H(X,Y) = H(X) + H(Y|X)\n= H(X)$$"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert run(["check", "-", "--format", "json"]) == 1
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert [(s["file"], s["line"], s["verdict"]) for s in steps] == [
        ("<stdin>", 1, "proved"),
        ("<stdin>", 2, "refuted"),
    ]


@pytest.mark.parametrize(
    ("found", "error", "lenient", "strict"),
    [
        (["proved", "definition"], None, 0, 0),
        (["proved", "tested"], None, 0, 3),
        (["suspect"], None, 0, 3),
        (["unknown"], None, 0, 3),
        (["refuted", "unknown"], "broken", 1, 1),
        (["proved"], "broken", 2, 2),
    ],
)
def test_the_exit_status_follows_the_worst_finding(verdicts, found, error, lenient, strict):
    verdicts(*found, error=error)
    assert (run(["check", "x"]), run(["check", "x", "--strict"])) == (lenient, strict)


@pytest.mark.parametrize(
    ("options", "listed"),
    [
        ([], ["proved", "refuted", "unknown"]),
        (["--quiet"], ["refuted"]),
        (["--quiet", "--strict"], ["refuted", "unknown"]),
        (["--all"], ["proved", "refuted", "unknown", "definition"]),
    ],
)
def test_options_choose_which_steps_are_listed(verdicts, capsys, options, listed):
    verdicts("proved", "refuted", "unknown", "definition")
    run(["check", "x", *options])
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(": ")[1] for line in lines if line.startswith("notes.md")] == listed


@pytest.mark.parametrize(
    ("options", "start"),
    [
        (["-o", "report.html"], "<!DOCTYPE html>"),
        (["-o", "report.json"], "{"),
        (["--standalone", "-o", "report.tex"], r"\documentclass"),
        (["--format", "github", "-o", "report"], "::error file=notes.md"),
    ],
)
def test_a_report_is_written_in_the_format_asked_for(
    verdicts, tmp_path, monkeypatch, options, start
):
    verdicts("refuted")
    monkeypatch.chdir(tmp_path)
    run(["check", "x", *options])
    assert Path(options[-1]).read_text("utf-8").startswith(start)


def test_a_report_never_overwrites_the_notes(tmp_path):
    notes = tmp_path / "notes.tex"
    notes.write_text("mine")
    assert run(["check", str(notes), "-o", str(notes)]) == 2
    assert notes.read_text() == "mine"

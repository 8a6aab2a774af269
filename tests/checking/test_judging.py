"""Whole documents, model-labelled: a trailing comment marks each line's step True or False."""

import re
from pathlib import Path

import pytest

DOCUMENTS = sorted((Path(__file__).parent / "documents").iterdir())
LABEL = re.compile(r" ?(?:% ([TF])$|<!-- ([TF]) -->)", re.MULTILINE)


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.name)
def test_true_steps_are_proved_and_only_the_false_ones_refuted(path, findings):
    text = path.read_text("utf-8")
    found = findings(LABEL.sub("", text), path.name)
    labels = {text.count("\n", 0, m.start()) + 1: m[1] or m[2] for m in LABEL.finditer(text)}

    def lines(verdict):
        return {finding.link.place.line for finding in found if finding.verdict == verdict}

    assert lines("refuted") == {line for line, label in labels.items() if label == "F"}
    assert lines("proved") >= {line for line, label in labels.items() if label == "T"}


def test_only_the_link_that_broke_is_blamed(findings):
    chain = "$$H(X,Y) = H(X) + H(Y|X) = H(X) - H(Y|X) = 2H(X) - H(X,Y)$$"
    assert [finding.verdict for finding in findings(chain)] == ["proved", "refuted", "proved"]


def test_a_side_that_was_not_read_gets_no_verdict(findings):
    chain = r"$$H(X) = \nosuchcommand{X} = 0 \le H(Y)$$"
    assert [finding.verdict for finding in findings(chain)] == ["unknown", "unknown", "proved"]


def test_a_refuted_step_is_not_built_on(findings):
    text = "We have $H(X,Y) = H(X) + H(Y)$. Hence $H(Y|X) = H(X,Y) - H(X) = H(Y) + 0 H(X)$."
    assert [finding.verdict for finding in findings(text)] == ["refuted", "proved", "refuted"]


def test_an_odd_last_term_of_a_dotted_sum_is_flagged(last):
    finding = last(
        r"Maximise subject to $\sum_x p(x) g_m(x) = c_m$. Put "
        r"$J = a_1 \sum_x p(x) g_1(x) + \cdots + a_m \sum_x p(x) g_1(x)$."
    )
    assert (finding.verdict, finding.repair) == ("suspect", "write g_m")

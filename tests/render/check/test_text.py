import json

from exactropy.checking.verdicts import VERDICTS
from exactropy.render.check.steps import PROBLEMS, data
from exactropy.render.check.text import github_report, text_report

NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": "\n$a = b$"}]})


def test_a_step_is_reported_with_place_verdict_formula_and_grounds(checked):
    results = checked(
        "$x = 1$\n$H \\le \\frac12$ bits",
        "proved",
        "refuted",
        assumptions=("log = log2", "x = 1"),
        witness="H = 1",
    )
    assert text_report(results, PROBLEMS, colour=False).splitlines() == [
        "notes.md:2: refuted: why",
        "    H <= 1/2 bits",
        "    witness: H = 1",
        "    assuming: log = log2; x = 1",
        "",
        "2 steps in 1 file: 1 proved, 1 refuted, 0 suspect, 0 tested, 0 definition, 0 unknown",
    ]


def test_what_may_be_a_product_is_bracketed_below_a_bar(checked):
    results = checked(r"$\frac{1}{p(1-p)} = \frac{1}{p(x)}$", "unknown")
    assert data(results)["steps"][0]["formula"] == "1/(p(1 - p)) = 1/p(x)"


def test_a_long_report_ends_by_recalling_where_the_problems_are(checked):
    report = text_report(checked("$a = b$\n$c = d$", "refuted", "proved"), VERDICTS, colour=False)
    assert report.splitlines()[-2] == "refuted at notes.md:1"


def test_a_document_cannot_send_control_characters_to_the_terminal(checked):
    assert "\x1b" not in text_report(checked("$a = \x1b[2J$", "unknown"), VERDICTS, colour=False)


def test_annotations_escape_what_would_end_or_split_a_workflow_command(checked):
    results = checked("$a = b$", "refuted", name="a,b:c.md", repair="50%")
    assert github_report(results, PROBLEMS).splitlines()[0] == (
        "::error file=a%2Cb%3Ac.md,line=1,title=refuted::why%0Aa = b%0Arepair: 50%25"
    )


def test_a_step_in_a_notebook_names_its_cell_in_every_format(checked):
    results = checked(NOTEBOOK, "suspect", name="n.ipynb")
    assert text_report(results, PROBLEMS, colour=False).startswith("n.ipynb:cell 1:2: suspect")
    assert "line=1,title=suspect in cell 1 line 2::" in github_report(results, PROBLEMS)
    assert data(results)["steps"][0].items() >= {"cell": 1, "line": 2}.items()

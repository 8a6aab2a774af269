"""Every example in the README and the manual runs, and prints what is shown."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import exactropy
from exactropy.cli.main import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^(`{3,})(\w+)(?: file=(\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def run_console(text, capsys):
    for example in re.split(r"^\$ ", text.replace("\\\n    ", " "), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        program, *arguments = shlex.split(line)
        assert program == "exactropy"
        status = run(arguments)
        printed = "".join(capsys.readouterr())
        assert status != 70, printed
        assert (status == 2) == shown.startswith("error:"), f"{line}\n{printed}"
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{line}\n{printed}"


def run_python(text, names, page):
    example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    complaints = []
    doctest.DocTestRunner(optionflags=FLAGS).run(example, out=complaints.append, clear_globs=False)
    assert not complaints, "".join(complaints)
    names.update(example.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    """A block marked `file=NAME` is saved under that name for the examples after it."""
    monkeypatch.chdir(tmp_path)
    names = {"ex": exactropy}
    for _, language, file, text in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "console":
            run_console(text, capsys)
        elif language == "pycon":
            run_python(text, names, page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


def test_the_api_page_lists_every_public_name():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "api.md").read_text("utf-8")))
    assert all(getattr(exactropy, name) for name in exactropy.__all__)
    assert set(exactropy.__all__) <= listed

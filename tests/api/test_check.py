import pickle

import pytest

import exactropy as ex


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    notes = tmp_path_factory.mktemp("notes")
    (notes / "a_chapter.tex").write_text(r"\[ \Ent{X,Y} \le \Ent{X} + \Ent{Y} \]")
    (notes / "book.tex").write_text(
        r"\documentclass{book}\newcommand{\Ent}[1]{H(#1)}"
        r"\begin{document}\input{a_chapter}\input{absent}\end{document}"
    )
    (notes / "broken.ipynb").write_text("{")
    (notes / "post.md").write_text("We have\n$$H(X|Y) \\ge H(X)$$")
    return notes


@pytest.fixture(scope="module")
def report(folder):
    return ex.check(folder, folder / "post.md")


def test_a_chapter_is_checked_once_with_the_macros_of_its_book(folder, report):
    assert [(step.link.place[:2], step.verdict) for step in report.steps] == [
        ((str(folder / "a_chapter.tex"), 1), "proved"),
        ((str(folder / "post.md"), 2), "refuted"),
    ]


def test_what_could_not_be_read_is_listed_and_stops_nothing(folder, report):
    assert list(report.unreadable) == [str(folder / "broken.ipynb")]
    assert ["absent.tex" in gap.problem for gap in report.gaps] == [True]
    assert len(report.to_dict()["unread"]) == 2
    assert not report.all_proved


def test_a_report_shows_its_problems_and_survives_pickling(report):
    assert "post.md:2: refuted" in repr(report)
    assert "proved:" not in repr(report)
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((), {}, "nothing to check"),
        (("absent.md",), {}, "no file or folder"),
        (("$a = b$" * 100,), {}, "text="),
        ((), {"text": "", "seconds": float("nan")}, "positive"),
        ((), {"text": "", "jobs": 0}, "positive"),
    ],
)
def test_bad_arguments_are_refused(arguments, options, words):
    with pytest.raises(ex.InputError, match=words):
        ex.check(*arguments, **options)


def test_a_folder_without_documents_is_refused(tmp_path):
    with pytest.raises(ex.InputError, match="holds no documents"):
        ex.check(tmp_path)


def test_files_that_input_each_other_are_checked_once(tmp_path):
    (tmp_path / "a.tex").write_text(r"$1 = 1$ \input{b}")
    (tmp_path / "b.tex").write_text(r"\input{a}")
    report = ex.check(tmp_path, jobs=1)
    assert (len(report.steps), len(report.gaps)) == (1, 1)

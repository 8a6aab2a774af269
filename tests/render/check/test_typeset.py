from exactropy.checking.verdicts import VERDICTS
from exactropy.render.check.typeset import derivation_report


def test_latex_typesets_what_was_read_and_escapes_what_was_not(checked):
    results = checked(r"$a = \frac12 = \input{x}$", "proved", "unknown", name="my_notes.md")
    latex = derivation_report(results, VERDICTS).latex()
    assert r"a &= \frac{1}{2}" in latex
    assert r"my\_notes.md:1" in latex
    assert r"\input" not in latex


def test_verdicts_are_named_in_chinese_on_request(checked):
    assert "已证伪" in derivation_report(checked("$a = b$", "refuted"), VERDICTS).markdown("zh")

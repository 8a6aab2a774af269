import pytest

import exactropy as ex


@pytest.mark.parametrize(
    ("claim", "copies"),
    [
        ("2*I(C;D) <= I(A;B) + I(A;C,D) + 3*I(C;D|A) + I(C;D|B)", 1),
        ("I(A;B) <= I(A;B|C) + I(A;B|D) + I(C;D) + I(A;B|E) + I(A;E|B) + I(B;E|A)", 1),
        ("2*I(A;B) <= 5*I(A;B|C) + 3*I(A;C|B) + I(B;C|A) + 2*I(A;B|D) + 2*I(C;D)", 2),
    ],
    ids=[
        "Zhang-Yeung",
        "Makarychev-Makarychev-Romashchenko-Vereshchagin",
        "Dougherty-Freiling-Zeger",
    ],
)
def test_non_shannon_inequalities_are_proved_with_few_copies(claim, copies):
    (case,) = ex.prove(claim).certificate["cases"]
    assert len(case["copies"]) == copies


def test_assumptions_on_other_variables_do_not_hinder_the_search():
    decision = ex.prove("2*I(C;D) <= I(A;B) + I(A;C,D) + 3*I(C;D|A) + I(C;D|B)", "U->V->W->X->Y")
    assert (decision.verdict, decision.used) == ("proved", [])


def test_variables_that_always_occur_together_are_copied_as_one():
    claim = "2*I(C;D) <= I(A;B) + I(A;C,D) + 3*I(C;D|A) + I(C;D|B)"
    assert ex.verify(ex.prove(claim.replace("B", "B1,...,B30").replace("D", "D1,D2")))


def test_a_copy_never_takes_the_name_of_a_variable():
    decision = ex.prove("2*I(C;C') <= I(A;A') + I(A;C,C') + 3*I(C;C'|A) + I(C;C'|A')")
    assert "''" in decision.derivation().text()
    assert ex.verify(decision)

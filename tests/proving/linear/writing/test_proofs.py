import pytest

import exactropy as ex
from exactropy.syntax.derivation import Chain
from exactropy.syntax.print_text import to_text


def links(decision):
    for block in decision.derivation().blocks:
        if isinstance(block, Chain):
            lines = [block.start, *(step.tree for step in block.steps)]
            for line, step in zip(lines, block.steps, strict=False):
                yield f"{to_text(line)} {step.sign} {to_text(step.tree)}"


def test_data_processing_is_proved_as_in_a_textbook():
    decision = ex.prove("I(X;Z) <= I(X;Y)", "X -> Y -> Z")
    assert list(links(decision)) == ["I(X;Z) <= I(X;Y,Z)", "I(X;Y,Z) = I(X;Y)"]


def test_an_equation_is_one_chain_and_not_two_inequalities():
    assert list(links(ex.prove("H(X,Y) = H(X) + H(Y)", "X ⊥ Y"))) == ["H(X,Y) = H(X) + H(Y)"]


def test_hans_inequality_takes_one_step_fewer_than_it_has_variables():
    decision = ex.prove("7*H(X_1,...,X_8) <= sum_{i=1}^8 H(X_1,...,X_{i-1},X_{i+1},...,X_8)")
    assert len(list(links(decision))) == 7


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("H(K) >= H(M)", ["I(M;C) = 0", "H(M|C,K) = 0"]),
        ("I(A;D) + I(B;C) >= I(A;C) + I(B;D)", ["A -> B -> C -> D"]),
        ("H(A,B,C) <= (H(A,B) + H(B,C) + H(A,C))/2", []),
        ("I(X;Y,Z) = I(X;Y) + I(X;Z|Y)", []),
        ("3 > H(X|Y) >= -1", ["H(X) <= 2"]),
        ("H(X) > R", ["2*R < 2*I(X;Y)"]),
        ("H(X,Y) = 2*H(X)", ["X ⊥ Y", "H(X) = H(Y)"]),
        ("2*h(X,Y,Z) <= h(X,Y) + h(Y,Z) + h(X,Z)", []),
        ("H(X+Y) >= H(X)", ["X ⊥ Y"]),
    ],
)
def test_every_step_of_a_written_proof_is_itself_true(claim, given):
    steps = list(links(ex.prove(claim, given)))
    assert steps
    assert [step for step in steps if not ex.prove(step, given)] == []


def test_a_case_states_what_it_supposes():
    text = ex.prove("H(X,Y) >= 1", "H(X) >= 1 or H(Y) >= 2").derivation().text()
    assert "Suppose that H(X) >= 1." in text
    assert "Suppose that H(Y) >= 2." in text


def test_a_proof_is_also_latex_and_chinese():
    derivation = ex.prove("H(X|Y) <= H(X)").derivation()
    assert r"\le" in derivation.latex()
    assert "条件作用使熵减小" in derivation.text("zh")

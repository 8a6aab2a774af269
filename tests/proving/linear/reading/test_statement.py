import pytest

from exactropy.errors import InputError, LimitExceeded
from exactropy.proving.linear.reading.faults import NotLinear
from exactropy.proving.linear.reading.statement import read_statement
from exactropy.syntax.build import TWO
from exactropy.syntax.parser import parse
from exactropy.syntax.print_text import to_text


def read(claim, *given):
    return read_statement(parse(claim), list(map(parse, given)), TWO)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("H(XY) >= H(X)", "H(X,Y) >= H(X)"),
        ("H(AB) + H(BC) >= H(AC)", "H(A,B) + H(B,C) >= H(A,C)"),
        ("H(KEY) >= H(CIPHER)", "H(KEY) >= H(CIPHER)"),
        ("H(X1X2) >= H(X_1)", "H(X1,X2) >= H(X_1)"),
        (r"I(X_1X_2;Y \mid Z) \geq 0", "I(X_1,X_2;Y|Z) >= 0"),
        ("H(X*Y) >= 0", "H(X*Y) >= 0"),
        ("H(X_1,...,X_3) >= 0", "H(X_1,X_2,X_3) >= 0"),
        ("H(X1,X3,...,X7) >= 0", "H(X1,X3,X5,X7) >= 0"),
        ("H(X_3,...,X_1) >= 0", "H(X_3,X_2,X_1) >= 0"),
        ("H(X2|X1) + ... + H(X4|X3) >= 0", "H(X2|X1) + H(X3|X2) + H(X4|X3) >= 0"),
        ("sum_{i=1}^3 H(X_i|X_1,...,X_{i-1}) > 0", "H(X_1) + H(X_2|X_1) + H(X_3|X_1,X_2) > 0"),
        ("sum_{i=1}^3 H(X_i|X_{i-1},...,X_1) > 0", "H(X_1) + H(X_2|X_1) + H(X_3|X_2,X_1) > 0"),
        ("sum_{i=1}^3 H(X_i|X_1,X_2,...,X_{i-1}) > 0", "H(X_1) + H(X_2|X_1) + H(X_3|X_1,X_2) > 0"),
        ("sum_{i=1}^2 I(X_{i+1},...,X_2;Y) > 0", "I(X_2;Y) > 0"),
        ("min_{i=1}^2 H(X_i) > 0", "min(H(X_1),H(X_2)) > 0"),
        ("sum_{i=1}^2 H(Xi) > 0", "H(X1) + H(X2) > 0"),
        ("H(X_{1:3}) > 0", "H((X_1,X_2,X_3)) > 0"),
        ("X - Y - Z", "X -> Y -> Z"),
        ("X -> Y1,...,Y3 -> Z", "X -> (Y1, Y2, Y3) -> Z"),
        ("U,X ⊥ Y | Z,W", "(U, X) ⊥ Y | (Z, W)"),
        ("X and Y are independent", "independent(X,Y)"),
        ("X, Y, Z pairwise independent", "pairwise_independent(X,Y,Z)"),
    ],
)
def test_abbreviations_are_written_out(written, meant):
    statement = read(written)
    assert statement.claim == parse(meant)
    assert read(to_text(statement.claim)).cases == statement.cases


@pytest.mark.parametrize(
    "assumption",
    [
        "X -> Y -> Z",
        "markov(Z, Y, X)",
        "X ⊥ Z | Y",
        "independent(X, Z | Y)",
        "I(X;Z|Y) <= 0",
        "H(Z|X,Y) = H(Z|Y)",
        "network(Y -> (X, Z))",
        "p(x,y,z) = p(x) p(y|x) p(z|y)",
        "p(z|x,y) = p(z|y)",
    ],
)
def test_each_notation_gives_the_same_independence(assumption):
    (case,) = read("H(X,Y,Z) >= 0", assumption).cases
    ((structure, _),) = case.structures
    assert [q.form() for q in structure.definition()] == [
        {0b011: 1, 0b110: 1, 0b111: -1, 0b010: -1}
    ]


@pytest.mark.parametrize("assumption", ["X ⊥ Y, Y ⊥ Z", "X -> Y -> Z, Y -> Z -> W"])
def test_a_comma_between_whole_statements_joins_them(assumption):
    (case,) = read("H(X) >= 0", assumption).cases
    assert len(case.structures) == 2


@pytest.mark.parametrize(
    "claim",
    [
        "H(p,q) >= H(p)",
        "H(r,s) <= H(r) + H(s)",
        "H(P,Q) = H(Q,P)",
        "H(P_X) = H(X)",
        "H(X|y) <= H(X)",
        "I(X;Y) >= H(X) - h(D)",
        "H(X)*H(Y) >= 0",
        "H(X) <= log|X|",
        "H(X^n) <= n*H(X)",
        "H(X_1,...,X_n) >= 0",
        "H(X1,X3,...,X6) >= 0",
        "H(Y|X=x) <= H(Y)",
        "h(X+Y) >= h(X)",
        "h(X|X) = 0",
        "H(X) = h(X)",
        "H(X) <= 1 nats",
        "H(X) <= ln(2)",
        "x + 1 > x",
    ],
)
def test_what_is_not_linear_is_declined_rather_than_misread(claim):
    with pytest.raises(NotLinear):
        read(claim)


@pytest.mark.parametrize(
    ("assumption", "cause"),
    [
        ("network(A -> B, B -> A)", "cycle"),
        ("A -> C, B -> C", "may join variables or statements"),
        ("U -> X -> A, B -> Y -> Z", "may join variables or statements"),
        ("independent(X)", "wrong arguments"),
        ("H(X)/0 = 1", "divides by zero"),
    ],
)
def test_a_faulty_assumption_is_an_error(assumption, cause):
    with pytest.raises(InputError, match=cause):
        read("H(X) >= 0", assumption)


@pytest.mark.parametrize(
    "claim",
    [
        "H(X_1,...,X_61) >= 0",
        "H(X_1,...,X_999999999) >= 0",
        "sum_{i=1}^1000 sum_{j=1}^1000 H(X) >= 0",
        "10^10^6*H(X) >= 0",
        "1e5000*H(X) >= 0",
        "sum_{i=1}^30 max(H(X_i), 1) >= 0",
    ],
)
def test_input_past_a_limit_is_refused(claim):
    with pytest.raises(LimitExceeded):
        read(claim)

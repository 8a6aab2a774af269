"""Random claims, each with a meaning in Python that owes nothing to the prover."""

import itertools
import math
import operator
import os
import random
from fractions import Fraction

import pytest

from exactropy.proving.analytic.engine import decide
from exactropy.proving.sums.refutation import Refuter
from exactropy.syntax.parser import parse

# Set EXACTROPY_ROUNDS to run many more claims than a quick test can.
ROUNDS = int(os.environ.get("EXACTROPY_ROUNDS", "1"))
SIGNS = {"<=": operator.le, "<": operator.lt, "=": operator.eq}


def ln(x):
    return -math.inf if x == 0 else math.log(x)


def weighted(weight, above, below=1):
    """weight * ln(above/below), with 0 ln(anything) = 0."""
    return weight and weight * (ln(above) - ln(below))


def pairs(summand):
    return lambda c: sum(map(summand, c["p"], c["q"]))


def cells(summand):
    def value(case):
        table = case["joint"]
        rows, columns = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
        return sum(
            summand(m, rows[x], columns[y])
            for x, row in enumerate(table)
            for y, m in enumerate(row)
        )

    return value


VECTORS = {
    "H(p)": pairs(lambda p, q: -weighted(p, p)),
    "H(q)": pairs(lambda p, q: -weighted(q, q)),
    "H(p,q)": pairs(lambda p, q: -weighted(p, q)),
    "KL(p||q)": pairs(lambda p, q: weighted(p, p, q)),
    "KL(q||p)": pairs(lambda p, q: weighted(q, q, p)),
    "H((p+q)/2)": pairs(lambda p, q: -weighted((p + q) / 2, (p + q) / 2)),
    "TV(p,q)": pairs(lambda p, q: abs(p - q) / 2),
    "TV(p,q)^2": lambda c: pairs(lambda p, q: abs(p - q) / 2)(c) ** 2,
    "(sum_i p_i^2)": pairs(lambda p, q: p * p),
    "(sum_i p_i*q_i)": pairs(operator.mul),
    "(sum_i p_i^2/q_i)": pairs(lambda p, q: p * p / q),
    "(sum_i sqrt(p_i*q_i))": pairs(lambda p, q: math.sqrt(p * q)),
    "(sum_{i: p_i > 0} q_i)": pairs(lambda p, q: q * (p > 0)),
    "(sum_{i: p_i > 0} p_i*(q_i/p_i))": pairs(lambda p, q: q * (p > 0)),
    "(sum_{i: q_i > 0} (p_i - q_i))": pairs(lambda p, q: (p - q) * (q > 0)),
    "(sum_{i: p_i > 0} p_i^2/(p_i + q_i))": pairs(lambda p, q: p and p * p / (p + q)),
    "ln(sum_i p_i^2)": lambda c: ln(pairs(lambda p, q: p * p)(c)),
    "ln(sum_{i: p_i > 0} q_i)": lambda c: ln(pairs(lambda p, q: q * (p > 0))(c)),
    "ln(sum_i p_i^2/q_i)": lambda c: ln(pairs(lambda p, q: p * p / q)(c)),
    "ln(sum_{i=1}^n p_i^0)": lambda c: ln(len(c["p"])),
    "1": lambda c: 1,
}
JOINTS = {
    "H(X)": cells(lambda m, x, y: -weighted(m, x)),
    "H(X|Y)": cells(lambda m, x, y: -weighted(m, m, y)),
    "(-sum_{x,y} p(x,y)*ln(p(y|x)))": cells(lambda m, x, y: -weighted(m, m, x)),
    "E[ln(1/p(Y))]": cells(lambda m, x, y: -weighted(m, y)),
    "(sum_{x,y} p(x,y)*ln(p(x,y)/(p(x)*p(y))))": cells(lambda m, x, y: weighted(m, m, x * y)),
    "(-sum_{x,y} p(x)*p(y)*ln(p(x,y)))": cells(lambda m, x, y: -weighted(x * y, m)),
    "(-sum_{x,y} p(x)*p(x,y)*ln(p(x)))": cells(lambda m, x, y: -weighted(x * m, x)),
    "(sum_{x,y} p(x,y)^2)": cells(lambda m, x, y: m * m),
    "(sum_{x,y} p(x,y)*p(x))": cells(lambda m, x, y: m * x),
    "(sum_{x,y} p(y|x))": cells(lambda m, x, y: m / x),
    "(sum_{x,y: p(x,y) > 0} p(x)*p(y))": cells(lambda m, x, y: x * y * (m > 0)),
    "ln(size(X))": lambda c: ln(len(c["joint"])),
    "ln(size(Y))": lambda c: ln(len(c["joint"][0])),
    "1": lambda c: 1,
}
REALS = {
    "x": lambda c: c["x"],
    "y": lambda c: c["y"],
    "x^2": lambda c: c["x"] ** 2,
    "x^3": lambda c: c["x"] ** 3,
    "x*y": lambda c: c["x"] * c["y"],
    "1/x": lambda c: 1 / c["x"],
    "1/(1 - x)": lambda c: 1 / (1 - c["x"]),
    "x/(1 + x^2)": lambda c: c["x"] / (1 + c["x"] ** 2),
    "sqrt(x^2)": lambda c: abs(c["x"]),
    "abs(x - y)": lambda c: abs(c["x"] - c["y"]),
    "max(x, 1/2)": lambda c: max(c["x"], 0.5),
    "ceil(x)": lambda c: math.ceil(c["x"]),
    "exp(x)": lambda c: math.exp(c["x"]),
    "exp(-x*y)": lambda c: math.exp(-c["x"] * c["y"]),
    "ln(x^2)": lambda c: math.log(c["x"] ** 2),
    "x*ln(abs(x))": lambda c: weighted(c["x"], abs(c["x"])),
    "ln(1 + x^2)": lambda c: ln(1 + c["x"] ** 2),
    "sqrt(abs(x))": lambda c: math.sqrt(abs(c["x"])),
    "sin(x)": lambda c: math.sin(c["x"]),
    "1": lambda c: 1,
}
RANGES = {
    "x >= 0 and y >= 0": lambda x, y: x >= 0 and y >= 0,
    "0 < x < 1 and 0 < y < 1": lambda x, y: 0 < x < 1 and 0 < y < 1,
    "0 <= x <= 1 and -1 <= y <= 1": lambda x, y: 0 <= x <= 1 and -1 <= y <= 1,
    "x > 1 and y > 1": lambda x, y: x > 1 and y > 1,
    "x < 0 and y <= x": lambda x, y: y <= x < 0,
    "0 < x < y < 2": lambda x, y: 0 < x < y < 2,
    "x + y = 1 and x >= 0": lambda x, y: x + y == 1 and x >= 0,
    "x*y >= 0": lambda x, y: x * y >= 0,
}


def distribution(rng, size):
    weights = [0]
    while not any(weights):
        weights = [rng.choice((0, 0, 1, 1, 2, 5, 50, 5000)) for _ in range(size)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def distributions(rng):
    for size in [1, 2, 2, 2, 3, 3, 4, 9] * 12:
        p, q, columns = distribution(rng, size), distribution(rng, size), rng.randint(1, 3)
        masses = distribution(rng, size * columns)
        joint = [masses[k : k + columns] for k in range(0, len(masses), columns)]
        yield {"p": p, "q": rng.choice([p, q, q, q]), "joint": joint}


def points(allowed):
    sizes = [
        0,
        1 / 1024,
        1 / 8,
        0.25,
        0.375,
        0.5,
        0.625,
        0.75,
        1 - 1 / 1024,
        1,
        1.125,
        1.5,
        2,
        3,
        5,
    ]
    values = sorted({sign * size for size in sizes for sign in (1, -1)})
    return [{"x": x, "y": y} for x, y in itertools.product(values, values) if allowed(x, y)]


def random_side(rng, quantities):
    chosen = [
        (rng.choice((1, 1, 1, 1, -1, 2)), rng.choice(list(quantities)))
        for _ in range(rng.randint(1, 2))
    ]
    text = " + ".join(f"({weight})*{name}" for weight, name in chosen)
    return text, lambda case: float(sum(weight * quantities[name](case) for weight, name in chosen))


def breaks(left, sign, right, case):
    try:
        a, b = left(case), right(case)
    except (ArithmeticError, ValueError):
        return False
    if math.isnan(a) or math.isnan(b):
        return False
    if math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9):
        return sign == "<" and a == b and abs(a) < 100 and a == round(a)
    return not SIGNS[sign](a, b)


def random_claims(seed, quantities, cases):
    """Claims without end, each with the number of `cases` that break it."""
    rng = random.Random(seed)
    while True:
        (first, left), (second, right) = random_side(rng, quantities), random_side(rng, quantities)
        sign = rng.choice(("<=", "<=", "<=", "<", "="))
        yield f"{first} {sign} {second}", sum(breaks(left, sign, right, case) for case in cases)


def status(claim, assumption):
    verdict = decide(parse(claim), [parse(assumption)], parse("e"), thorough=False)
    return verdict and verdict.status


DISTRIBUTIONS = list(distributions(random.Random(1)))
SETTINGS = {
    "vectors": (VECTORS, "distribution(p, q)", DISTRIBUTIONS),
    "joints": (JOINTS, "distribution(p)", DISTRIBUTIONS),
    **{text: (REALS, text, points(allowed)) for text, allowed in RANGES.items()},
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_claims_that_rarely_fail_are_not_proved(setting, monkeypatch):
    """With no search for counterexamples to catch them first."""
    monkeypatch.setattr(Refuter, "sample", lambda *_: None)
    quantities, assumption, cases = SETTINGS[setting]
    claims = (
        claim
        for claim, broken in random_claims(setting, quantities, cases)
        if 0 < broken <= len(cases) // 4
    )
    for claim in itertools.islice(claims, ROUNDS * (1 if quantities is REALS else 4)):
        assert status(claim, assumption) != "proved", claim


@pytest.mark.parametrize("setting", ["vectors", "joints", "0 < x < 1 and 0 < y < 1"])
def test_proved_claims_hold_in_every_random_case(setting):
    quantities, assumption, cases = SETTINGS[setting]
    claims = itertools.islice(random_claims(7, quantities, cases), 25 * ROUNDS)
    proved = {claim: broken for claim, broken in claims if status(claim, assumption) == "proved"}
    assert proved
    assert not any(proved.values()), proved


@pytest.mark.parametrize(
    ("claim", "assumption"),
    [
        ("1 <= sum_{i: p_i > 0} q_i + ln(sum_{i=1}^n 1)", "i in 1..n"),
        ("1 <= sum_{x,y} p(x,y)^2 + sum_{x,y: p(x,y) > 0} p(x)*p(y)", "distribution(p)"),
        ("sum_{i: p_i > 0} p_i*(q_i/p_i) = 1", "distribution(p, q)"),
        ("x < ceil(x) + ln(1 + x^2)", "x >= 0"),
        ("prod_i p_i > 0", "distribution(p)"),
        ("x^a > 0", "x >= 0 and a > 0"),
        ("y = 1", "x^a*(y - 1) = 0 and x >= 0 and a > 0"),
        ("H(p) > 0", "distribution(p)"),
        ("KL(p||q) > 0", "positive(p, q)"),
        ("y >= 0", "x*y >= 0 and x >= 0"),
        ("1/x <= 1/y", "x >= y"),
        ("sqrt(x^2) = x", "x < 1"),
        ("ln(size(X)) > 0", "H(X) >= 0"),
    ],
)
def test_claims_that_fail_only_on_a_boundary_are_not_proved(claim, assumption, monkeypatch):
    monkeypatch.setattr(Refuter, "sample", lambda *_: None)
    assert status(claim, assumption) != "proved"

import pickle
import random

import pytest
import sympy
from sympy import exp, log, oo, sqrt

import exactropy as ex
from exactropy.exact.parameters import Parameter, sample
from exactropy.exact.signs import signs
from exactropy.exact.simplification import simplified, substituted

p, s, m = Parameter("p", (0, 1)), Parameter("s", (0, oo)), Parameter("m")
q, c = Parameter("q", (0, 1 - p)), Parameter("c", (0, 1, True, True))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (1 - p - q, {1}),
        (1 - q, {1}),
        (-p * log(p) - (1 - p) * log(1 - p), {1}),
        (c * (1 - c), {0, 1}),
        (m**2 - m + 1, {1}),
        (m**2 - 2 * m + 1, {0, 1}),
        (1 + sympy.cos(m), {0, 1}),
        (p - sympy.S.Half, {-1, 0, 1}),
        ((-1) ** s, {-1, 0, 1}),
    ],
)
def test_signs_follow_from_the_ranges(formula, expected):
    assert signs(formula) == expected


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice([p, q, c, s, m, sympy.S.One, sympy.S.Half, sympy.S(2)])
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice([a + b, a - b, a * b, a / (1 + b**2), a**2, log(1 + a**2), exp(a), abs(a)])


@pytest.mark.parametrize("seed", range(25))
def test_no_point_of_the_range_contradicts_a_sign_or_a_simplification(seed):
    formula = random_formula(random.Random(seed), 3)
    for draw, end in enumerate([{}, {}, {c: sympy.S.Zero}, {c: sympy.S.One}]):
        point = sample([p, q, c, s, m], draw) | end
        value = ex.Value(substituted(formula, point))
        assert value.sign() in signs(formula)
        other = ex.Value(substituted(simplified(formula), point))
        assert other.enclosure(200).overlaps(value.enclosure(200))


def test_a_logarithm_or_root_is_split_only_where_the_signs_allow():
    assert ex.Value(log(p * (1 - p))) == ex.Value(log(p) + log(1 - p))
    assert ex.Value(sqrt((p - 1) ** 2)) == ex.Value(1 - p)
    assert ex.Value(log(m**2)).compare(ex.Value(2 * log(m))) is None


def test_a_substitution_is_made_once():
    assert substituted(1 - p, {p: 1 - p}) == p


def test_a_range_survives_pickling_and_tells_symbols_apart():
    assert pickle.loads(pickle.dumps(q)).interval == q.interval
    assert Parameter("p", (0, 2)) != p


def test_a_weak_comparison_holds_where_a_strict_one_is_undecided():
    entropy = ex.binary_entropy(ex.parameter("0 <= p <= 1"))
    assert entropy >= 0
    with pytest.raises(ex.Undecided):
        bool(entropy > 0)


def test_a_later_range_narrows_an_earlier_one():
    first, second = ex.parameters("p, q > 0", "p + q < 1")
    assert first < 1
    assert first + second < 1


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        (["p > 1", "p < 0"], "no values"),
        (["p^2 < 1"], "linearly"),
        (["a, b > 0", "x > a", "x > b"], "two lower bounds"),
        (["p > 0", "r = 1 - p", "p < 1"], "too late"),
        (["1 < 2"], "no parameter"),
    ],
)
def test_ranges_that_cannot_be_used_are_refused(ranges, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.evaluate("1", *ranges)

import math
import random
from fractions import Fraction

import pytest

from exactropy.proving.sums.algebra.factors import is_zero
from exactropy.proving.sums.algebra.intervals import Interval
from exactropy.proving.sums.cases import Floats
from exactropy.proving.sums.reading.statement import read_statement
from exactropy.proving.sums.sampling import Sampler
from exactropy.proving.sums.setting import Setting, excess
from exactropy.syntax.parser import parse

FACTORS = [
    *("p(x,y)", "p(x)", "p(y|x)", "q(x)", "f(x)", "g(y)", "2", "1/(p(x) + q(x))", "sqrt(p(y))"),
    *("ln(p(x,y)/q(x))", "ln(1 + p(x))", "exp(-f(x))", "abs(f(x) - g(y))", "2^g(y)"),
    *("(sum_y p(x,y)*g(y))", "1/(sum_x q(x)*exp(f(x)))", "ln(sum_x p(x,y)*q(x))", "(1 - q(x))"),
]


def setting_of(claim):
    return Setting(read_statement(parse(claim), [], parse("e")))


@pytest.mark.parametrize("seed", range(25))
def test_the_normal_form_has_the_value_of_the_formula(seed):
    rng = random.Random(seed)
    products = ("*".join(rng.choices(FACTORS, k=rng.randint(2, 4))) for _ in range(2))
    setting = setting_of(f"sum_{{x,y}} ({' + '.join(products)}) = 0")
    written = setting.statement.claim.left
    floats = Floats(setting, Sampler(setting).case(0))
    normal = setting.normal.term(setting.normal(written))
    assert floats.value(normal) == pytest.approx(floats.value(written))


@pytest.mark.parametrize(
    ("claim", "is_same"),
    [
        ("sum_{i,j} a_i*b_{i,j}*a_j^2 = sum_j sum_k a_j^2*b_{k,j}*a_k", True),
        ("sum_{i,j} a_i*b_{i,j}*a_j^2 = sum_j sum_k a_j^2*b_{j,k}*a_k", False),
        ("sum_i a_i*ln(sum_j a_i*b_j) = sum_j a_j*ln(a_j) + (sum_i a_i)*ln(sum_i b_i)", True),
        ("sum_i p_i^2/(p_i + q_i) = sum_i q_i^2/(p_i + q_i)", True),
        ("sum_{x,y} exp(f(x,y))/(sum_y exp(f(x,y))) = sum_x 1", True),
        ("sum_x p(y|x) = 1", False),
        ("sqrt(8) = 2*sqrt(2)", True),
        ("ln(x^2) = 2*ln(abs(x))", True),
        ("sqrt(x^2) = x", False),
    ],
)
def test_sums_are_equal_up_to_order_and_naming_alone(claim, is_same):
    setting = setting_of(claim)
    assert is_zero(setting.normal(excess(setting.statement.claim))) == is_same


def random_interval(rng):
    ends = [-math.inf, -2, Fraction(-1, 2), 0, Fraction(1, 3), 1, 3, math.inf]
    low, high = sorted(rng.sample(ends, 2))
    interval = Interval(low, high, *(math.isinf(end) or rng.random() < 0.5 for end in (low, high)))
    return interval, [Fraction(k, 6) for k in range(-24, 25) if interval.holds(Fraction(k, 6))]


def test_intervals_hold_every_value_including_their_closed_ends():
    rng = random.Random(0)
    for _ in range(150):
        (first, xs), (second, ys) = random_interval(rng), random_interval(rng)
        for x in (xs[0], xs[-1], min(xs, key=abs)):
            for y in (ys[0], ys[-1], min(ys, key=abs)):
                assert first.plus(second).holds(x + y)
                assert first.times(second).holds(x * y)
            assert first.absolute().holds(abs(x))
            assert all(first.power(n).holds(x**n) for n in (-2, -1, 2, 3) if x or n > 0)

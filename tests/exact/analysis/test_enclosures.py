import random

import pytest
import sympy
from flint import arb
from sympy import Abs, Rational, cos, exp, gamma, log, oo, pi, sin, sqrt

from exactropy.errors import Undecided
from exactropy.exact.analysis import germs
from exactropy.exact.analysis.boxes import gathered
from exactropy.exact.analysis.programs import Program
from exactropy.exact.analysis.quadrature import Integrals
from exactropy.exact.analysis.series import Sums
from exactropy.exact.balls import precision
from exactropy.exact.parameters import Parameter
from exactropy.exact.symbolic import enclose

x, k = sympy.Symbol("x", real=True), sympy.Symbol("k", integer=True)


def assert_tight(problem, truth, bits=100):
    with precision(bits):
        (found,) = problem.enclosures()
    with precision(2 * bits):
        assert found.overlaps(enclose(sympy.S(truth)))
    assert found.rel_accuracy_bits() > bits - 20


@pytest.mark.parametrize(
    ("formula", "low", "high", "truth"),
    [
        (exp(-((x - 10**20) ** 2) * 10**6), -oo, oo, sqrt(pi) / 1000),
        (log(1 + x**2) / (1 + x**2), -oo, oo, 2 * pi * log(2)),
        (x ** Rational(-999, 1000) * exp(-x), 0, oo, gamma(Rational(1, 1000))),
        (1 / sqrt(2 - x**2), -sqrt(2), sqrt(2), pi),
        (x / (exp(x) - 1), 0, oo, pi**2 / 6),
        (Abs(cos(x)), 0, 3, 2 - sin(3)),
        (log(sin(x)), 0, pi, -pi * log(2)),
        (1 / sympy.cosh(x), -oo, oo, pi),
        (exp(-(x**2)), 100, oo, sqrt(pi) * sympy.erfc(100) / 2),
    ],
)
def test_an_integral_is_enclosed_tightly(formula, low, high, truth):
    assert_tight(Integrals([formula], x, low, high), truth)


@pytest.mark.parametrize(
    ("formula", "low", "high", "truth"),
    [
        (k ** Rational(-3, 2), 1, oo, sympy.zeta(Rational(3, 2))),
        (1 / (1 + k**2), -oo, oo, pi / sympy.tanh(pi)),
        (Rational(-1, 2) ** k, 0, oo, Rational(2, 3)),
        (k**3, 1, 10**15, (10**15 * (10**15 + 1) // 2) ** 2),
        (sympy.binomial(k + 2, k) * Rational(999, 1000) ** k, 0, oo, 10**9),
        (Abs(k - 5000) * Rational(999, 1000) ** k, 0, oo, None),
    ],
)
def test_a_sum_is_enclosed_tightly(formula, low, high, truth):
    r = Rational(999, 1000)
    truth = truth or 5000 / (1 - r) - r / (1 - r) ** 2 + 2 * r**5001 / (1 - r) ** 2
    assert_tight(Sums([formula], k, low, high), truth)


def test_parameters_may_be_balls_and_integrands_share_them():
    rate = sympy.Symbol("rate", real=True)
    problem = Integrals([exp(-rate * x), x * exp(-rate * x)], x, 0, oo, [rate])
    with precision(80):
        mass, mean = problem.enclosures(arb(2, 1e-10))
    assert mass.contains(1 / arb(2 + 5e-11))
    assert mean.contains(0.25)
    assert mean.rad() < 1e-7


def test_a_pole_that_algebra_cannot_find_gets_no_digits():
    with precision(64), pytest.raises(Undecided):
        Integrals([1 / (x - cos(x))], x, 0, 1).enclosures()


def random_formula(rng, t, depth):
    if depth == 0:
        return rng.choice([t, 1 / t, t + 3, log(t), sqrt(t), Rational(rng.randint(-9, 9), 4)])
    a, b = random_formula(rng, t, depth - 1), random_formula(rng, t, rng.randrange(depth))
    rough = [sin(a), sympy.atan(a), sympy.erfc(a), sympy.loggamma(1 + a**2), Abs(a), cos(a)]
    return rng.choice([a + b, a - b, a * b, a / (1 + b**2), log(1 + a**2), exp(-(a**2)), *rough])


@pytest.mark.parametrize("seed", range(60))
def test_a_germ_holds_the_formula_everywhere_past_its_start(seed):
    t = Parameter("t", (0, oo))
    program = Program([gathered(random_formula(random.Random(seed), t, 3), t)], [t])
    with precision(400):
        _, (term,) = germs.at_end(program, 1, arb(1), arb(4), [])
        for u in map(arb, (4, 5, 9, 30)):
            assert at(term, u).overlaps(u.exp() * program.real(u.exp())[0])


def at(term, u):
    inner = at(term.exponent, u) if term.exponent else 0
    return term.coefficient * (term.power * u + term.log_power * u.log() + inner).exp()

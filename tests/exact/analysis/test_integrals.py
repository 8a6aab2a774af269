import pytest
import sympy
from sympy import Abs, Rational, binomial, cos, exp, factorial, log, oo, pi, sin, sqrt

import exactropy as ex
from exactropy.errors import Undecided, Undefined
from exactropy.exact.analysis.integrals import integral, series
from exactropy.exact.analysis.quadrature import Integrals
from exactropy.exact.analysis.series import Sums
from exactropy.exact.balls import precision
from exactropy.exact.parameters import Parameter
from exactropy.exact.simplification import substituted
from exactropy.exact.symbolic import enclose

x, k = sympy.Symbol("x", real=True), sympy.Symbol("k", integer=True)
a, b, p, m = (
    Parameter("a", (0, oo)),
    Parameter("b", (0, oo)),
    Parameter("p", (0, 1)),
    Parameter("m"),
)
n = Parameter("n", (1, oo, True), integer=True)
POINT = {a: Rational(7, 5), b: Rational(5, 7), p: Rational(2, 7), m: Rational(-1, 3), n: sympy.S(9)}


def surprise(f):
    return -f * log(f)


def assert_agrees(closed, problem, formula, variable, *ends):
    at_point = [substituted(sympy.S(part), POINT) for part in (formula, *ends)]
    with precision(80):
        (found,) = problem(at_point[:1], variable, *at_point[1:]).enclosures()
        assert found.rad() < 1e-15
        assert found.overlaps(enclose(closed.form.to_sympy(), POINT))


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        (surprise(6 * x * (1 - x)), 0, 1),
        (surprise(1 - Abs(x)), -1, 1),
        (surprise(b * x ** (b - 1) * exp(-(x**b))), 0, oo),
        (surprise(a / x ** (a + 1)), 1, oo),
        (surprise(1 / (pi * (1 + (x - m) ** 2))), -oo, oo),
        (surprise(exp(-x) / (1 + exp(-x)) ** 2), -oo, oo),
        (surprise(exp(-x - exp(-x))), -oo, oo),
        (surprise(exp(-((log(x) - m) ** 2) / a) / x), 0, oo),
        (surprise(sqrt(1 - x**2)), -1, 1),
        (x ** (a - 1) * (1 - x) ** (b - 1) * log(x) * log(1 - x), 0, 1),
        (x**3 * exp(-a * (x - 1) ** 2), -1, 2),
        (x**2 * exp(-(x**2)), 1, oo),
        (x * exp(-a * x) * cos(2 * x + 1), 0, oo),
        (x * sin(x) ** 2, 0, pi),
        ((1 + x) / (x**2 + x + 1), 0, 1),
        (1 / (x * (1 + x)), 1, 2),
        (Abs(exp(-x) - 2 * exp(-2 * x)), 0, oo),
        (x**2, m, b),
    ],
)
def test_the_table_of_integrals_agrees_with_quadrature(formula, low, high):
    closed = integral(formula, x, sympy.S(low), sympy.S(high))
    assert_agrees(closed, Integrals, formula, x, low, high)


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        (surprise(p * (1 - p) ** (k - 1)), 1, oo),
        (k**2 * a**k / factorial(k), 2, oo),
        (k**2 * binomial(n, k) * p**k * (1 - p) ** (n - k), 0, n),
        (k * binomial(k + a - 1, k) * p**k, 0, oo),
        (1 / factorial(k - 1), 3, oo),
        (k**3 - k, 2, n),
        (k * p**k, 1, n),
        (k * Rational(-1, 2) ** k, 0, oo),
        (1 / (k**2 * (2 * k + 1)), 1, oo),
        (k ** Rational(-5, 2), 3, oo),
        (2 ** -Abs(k - 3), -oo, oo),
    ],
)
def test_the_table_of_series_agrees_with_summation(formula, low, high):
    closed = series(formula, k, sympy.S(low), sympy.S(high))
    assert_agrees(closed, Sums, formula, k, low, high)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("integral(1/x, x, 0, 1)", "oo"),
        ("integral(ln(x)/x, x, 0, 1)", "-oo"),
        ("integral(1/(x*ln(x)), x, 2, oo)", "oo"),
        ("sum_{k=1}^oo 1/k", "oo"),
        ("integral(sin(x^3), x, -1, 1)", "0"),
        ("integral(x, x, 2, 0)", "-2"),
    ],
)
def test_infinities_and_zeros_are_exact(formula, expected):
    assert ex.evaluate(formula).exact == expected


@pytest.mark.parametrize(
    ("formula", "error"),
    [
        ("integral(1/x, x, -1, 1)", Undefined),
        ("integral(x/(1 + x^2), x, -oo, oo)", Undefined),
        ("integral(ln(x), x, -1, 1)", Undefined),
        ("sum_{k=0}^oo 1/k^2", Undefined),
        ("integral(sin(x)/x, x, 0, oo)", Undecided),
        ("integral(x^m, x, 0, 1)", Undecided),
        ("sum_{k=0}^oo m^k", Undecided),
    ],
)
def test_no_value_is_given_where_none_holds_throughout(formula, error):
    with pytest.raises(error):
        ex.evaluate(formula, "m in R")

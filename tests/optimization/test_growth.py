import pytest
import sympy
from sympy import cos, exp, log, oo, sqrt

from exactropy.optimization.growth import End

x = sympy.Symbol("x", real=True)


@pytest.mark.parametrize(
    ("formula", "place", "side"),
    [
        (x**3 - 100 * x**2, -oo, -1),
        (x - log(x) ** 5, oo, 1),
        ((x + 1) ** 2 - x**2 - 2 * x, oo, 1),
        (x * log(x), 0, -1),
        (log(1 - x) / x, 0, -1),
        (1 / sqrt(1 - x) + log(1 - x), 1, 1),
        (x**9 * exp(-x) + 2, oo, 1),
        (x + cos(x), -oo, -1),
    ],
)
def test_limits_agree_with_sympy(formula, place, side):
    limit = End(sympy.S(place), side).growth(formula, x).limit
    assert limit == sympy.limit(formula, x, place, "+" if side < 0 else "-")


def test_an_oscillation_has_an_order_but_no_sign():
    growth = End(oo, 1).growth(x * cos(x), x)
    assert (growth.order, growth.sign, growth.limit) == ((0, 1, 0), None, None)

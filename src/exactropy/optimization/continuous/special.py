"""Two partition functions on the integers that SymPy lacks, with their derivatives and balls."""

from __future__ import annotations

import sympy
from flint import acb, acb_series, arb, arb_series
from sympy import Expr

from exactropy.exact.analysis.programs import REAL


class PowerSum(sympy.Function):  # type: ignore[misc]
    """`PowerSum(c, a, k)`: the sum of `ln(n)^k n^c` over the integers n >= a, for c < -1."""

    def fdiff(self, argindex: int = 1) -> Expr:
        power, first, order = self.args
        return PowerSum(power, first, order + 1)


class GaussSum(sympy.Function):  # type: ignore[misc]
    """`GaussSum(b, c, k)`: the sum of `n^k exp(b n + c n^2)` over all integers, for c < 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        linear, quadratic, order = self.args
        return GaussSum(linear, quadratic, order + argindex)


def _power_sum(power: arb, first: arb, order: arb) -> arb:
    """A derivative of Hurwitz's zeta function."""
    k = int(order.unique_fmpz())
    return arb_series([-power, -1], prec=k + 1).zeta(first)[k] * arb.fac_ui(k)


def _gauss_sum(linear: arb, quadratic: arb, order: arb) -> arb:
    """A derivative of Jacobi's third theta function, the sum of exp(pi i (n^2 tau + 2 n z))."""
    k, turn = int(order.unique_fmpz()), acb(0, arb.pi())
    z = acb_series([linear / (2 * turn), 1 / (2 * turn)], prec=k + 1)
    return z.modular_theta(quadratic / turn)[2][k].real * arb.fac_ui(k)


FUNCTIONS = {**REAL, "PowerSum": _power_sum, "GaussSum": _gauss_sum}

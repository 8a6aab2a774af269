"""f-divergences."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from exactropy.distributions.law import Law
from exactropy.errors import InputError
from exactropy.exact.functions import sqrt
from exactropy.exact.value import INFINITY, ONE, ZERO, Value
from exactropy.measures.sums import excess, mean_ratio_power, rules_out, sum_over_pairs

Generator = Callable[[Value], Value]


def total_variation(p: Law, q: Law) -> Value:
    """Half the L1 distance."""
    return excess(p, q)


def hellinger(p: Law, q: Law) -> Value:
    """The distance sqrt(1 - sum sqrt(p q)), which lies in [0, 1]."""
    return sqrt(1 - mean_ratio_power(p, q, ONE / 2))


def chi_squared(p: Law, q: Law) -> Value:
    """Pearson's sum of (p - q)^2 / q; infinite where q rules out an outcome that p allows."""
    return INFINITY if rules_out(q, p) else mean_ratio_power(p, q, Value(2)) - 1


def f_divergence(p: Law, q: Law, f: Generator) -> Value:
    """The sum of q f(p/q), continued to zero masses by its limits. `f(1)` must be 0."""
    if (at_one := f(ONE)) != 0:
        raise InputError(f"an f-divergence needs f(1) = 0, but f(1) = {at_one!r}")
    only_q, only_p = (cache(partial(_at_zero, g)) for g in (f, lambda t: t * f(1 / t)))

    def term(a: Value, b: Value) -> Value:
        return b * f(a / b) if a and b else b * only_q() if b else a * only_p()

    return sum_over_pairs(p, q, term)


def _at_zero(f: Generator) -> Value:
    """The limit of f as its argument falls to 0."""
    from exactropy.exact.calculus.limits import limit
    from exactropy.exact.parameters import bound_variable

    t = bound_variable("t", (0, INFINITY.to_sympy()))
    return limit(f(Value(t)).to_sympy(), t, ZERO.to_sympy())

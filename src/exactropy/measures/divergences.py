"""f-divergences of finite distributions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from exactropy.distributions.combining import aligned
from exactropy.distributions.finite import Distribution
from exactropy.distributions.masses import sum_of
from exactropy.errors import InputError, Undecided
from exactropy.exact.functions import sqrt
from exactropy.exact.value import INFINITY, ONE, Value, total

if TYPE_CHECKING:
    from sympy import Expr

Generator = Callable[[Value], Value]

_SECONDS_FOR_A_LIMIT = 10


def paired_masses(p: Distribution, q: Distribution) -> Iterator[tuple[Value, Value]]:
    """The two masses of each outcome that either distribution allows."""
    return ((a, b) for a, b in zip(*aligned(p, q), strict=True) if a or b)


def total_variation(p: Distribution, q: Distribution) -> Value:
    """Half the L1 distance."""
    p, q = aligned(p, q)
    gaps = [
        abs(a * q.denominator - b * p.denominator)
        for a, b in zip(p.weights, q.weights, strict=True)
    ]
    return Value(sum_of(gaps)) / (2 * p.denominator * q.denominator)


def hellinger(p: Distribution, q: Distribution) -> Value:
    """The distance sqrt(1 - sum sqrt(p q)), which lies in [0, 1]."""
    return sqrt(1 - total(sqrt(a * b) for a, b in paired_masses(p, q)))


def chi_squared(p: Distribution, q: Distribution) -> Value:
    """Pearson's sum of (p - q)^2 / q; infinite where q rules out an outcome that p allows."""
    return total((a - b) ** 2 / b if b else INFINITY for a, b in paired_masses(p, q))


def f_divergence(p: Distribution, q: Distribution, f: Generator) -> Value:
    """The sum of q f(p/q), continued to zero masses by its limits. `f(1)` must be 0."""
    if (at_one := f(ONE)) != 0:
        raise InputError(f"an f-divergence needs f(1) = 0, but f(1) = {at_one!r}")
    pairs = list(paired_masses(p, q))
    terms = [b * f(a / b) for a, b in pairs if a and b]
    if only_q := total(b for a, b in pairs if not a):
        terms.append(only_q * _at_zero(f))
    if only_p := total(a for a, b in pairs if not b):
        terms.append(only_p * _at_zero(lambda t: t * f(1 / t)))
    return total(terms)


def _at_zero(f: Generator) -> Value:
    """The limit of f as its argument falls to 0."""
    import sympy

    from exactropy.exact.worker import bounded

    t = sympy.Symbol("t", positive=True)
    return Value(bounded(_limit, f(Value(t)).to_sympy(), t, seconds=_SECONDS_FOR_A_LIMIT))


def _limit(expression: Expr, t: Expr) -> Expr:
    import sympy

    limit = sympy.limit(expression, t, 0, "+")
    if limit.has(sympy.Limit, sympy.AccumBounds, sympy.nan):
        raise Undecided("a zero mass needs a limit of f, which could not be found")
    return limit

"""Limits at the ends of a range, in the cases where they can be read off."""

from __future__ import annotations

from fractions import Fraction

from exactropy.exact.rationals import from_fraction, rational_tree
from exactropy.proving.sums.algebra.factors import factored, logarithm, whole_power
from exactropy.proving.sums.algebra.intervals import End, Interval, is_infinite
from exactropy.proving.sums.algebra.normal_form import NormalForm
from exactropy.proving.sums.algebra.polynomial import (
    ZERO,
    Atom,
    Exponent,
    Monomial,
    Polynomial,
    product,
    single,
    term,
    total,
)
from exactropy.proving.sums.terms import Unreadable, variable
from exactropy.syntax.build import ONE, add, call, negate
from exactropy.syntax.tree import Div, Node

_GAP = variable("the distance to an end")
_U = Atom("leaf", leaf=_GAP)
_LN_U = Atom("ln", single(_U))


def limit(
    function: Polynomial, x: Node, interval: Interval, side: int, normal: NormalForm
) -> Polynomial:
    """The finite limit as `x` goes to the lower (`side` -1) or upper end of `interval`.

    With u for the distance to that end, or 1/|x|, each term must be a power of u, a power of ln u
    or a decaying exponential, times factors that are continuous at u = 0.
    """
    end: End = interval.high if side > 0 else interval.low
    if is_infinite(end):
        position = Div(ONE, _GAP) if side > 0 else negate(Div(ONE, _GAP))
    else:
        position = add(
            [rational_tree(from_fraction(Fraction(end))), negate(_GAP) if side > 0 else _GAP]
        )
    near = normal.on(normal.region.narrow(_U, Interval(0, _reach(interval))))
    return _Limit(near, normal).of(near(normal.term(function).substitute({x: position})))


def _reach(interval: Interval) -> Fraction:
    """A bound on u that keeps `x` inside `interval`."""
    ends = [Fraction(end) for end in interval[:2] if not is_infinite(end)]
    width = ends[1] - ends[0] if len(ends) == 2 else 1 / (1 + sum(map(abs, ends), Fraction(0)))
    return width / 1024


class _Limit:
    def __init__(self, near: NormalForm, at_end: NormalForm) -> None:
        self.near, self.normal = near, at_end

    def of(self, function: Polynomial) -> Polynomial:
        try:
            return self._by_terms(function)
        except Unreadable:
            coefficient, powers = factored(function)
            return self._term(powers).scaled(coefficient)

    def _by_terms(self, function: Polynomial) -> Polynomial:
        return total(self._term(monomial).scaled(c) for monomial, c in function.terms.items())

    def _term(self, monomial: Monomial) -> Polynomial:
        powers = dict(monomial)
        order, logs = powers.pop(_U, 0), powers.pop(_LN_U, 0)
        decaying = [atom for atom, exponent in powers.items() if exponent < 0 and _explodes(atom)]
        rest = product(self._power(a, e) for a, e in powers.items() if a not in decaying)
        if decaying or order > 0 or (order == 0 and logs < 0):
            return ZERO
        if order or logs:
            raise Unreadable("the limit is not evidently finite")
        return rest

    def _power(self, atom: Atom, exponent: Exponent) -> Polynomial:
        if _U not in atom.within():
            return term([(atom, exponent)])
        if atom.kind not in ("ln", "exp", "group", "abs") and atom.name not in ("sin", "cos"):
            raise Unreadable("the function may not be continuous")
        value = self._by_terms(atom.argument)
        if atom.kind == "ln":
            value = logarithm(self._nonzero(value))
        elif atom.kind != "group":
            value = self.normal(call(atom.name or atom.kind, self.normal.term(value)))
        value = self._nonzero(value) if exponent < 0 else value
        if isinstance(exponent, int):
            return whole_power(value, exponent)
        return self.normal.root(value, from_fraction(exponent))

    def _nonzero(self, value: Polynomial) -> Polynomial:
        if not self.normal.region.is_nonzero(value):
            raise Unreadable("the limit is not evidently finite")
        return value


def _explodes(atom: Atom) -> bool:
    """Whether `atom` is exp(1/u^k), whose reciprocal beats every power of u."""
    return atom.kind == "exp" and atom.argument.atoms == [_U] and atom.argument.leading[0][1] < 0

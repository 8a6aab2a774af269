"""The exact infimum of a formula on a piece, from its critical points and its limits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import sympy
from sympy import Expr

from exactropy.errors import Undecided
from exactropy.exact.signs import is_nonnegative
from exactropy.exact.value import Value
from exactropy.optimization.continuous.problem import Piece
from exactropy.optimization.growth import End


class Extreme(NamedTuple):
    """The formula has `value` at `place`, or tends to it there if that is an `End`."""

    place: Expr | End
    value: Expr


def extremes(formula: Expr, x: Expr, piece: Piece, is_discrete: bool) -> list[Extreme]:
    """Places between which the formula is monotone, so that its infimum is at one of them."""
    places = _critical_points(formula, x, piece) if formula.has(x) else []
    ends = [End(piece.low, -1), End(piece.high, 1)]
    if is_discrete:
        places = [whole(place) for place in places for whole in (sympy.floor, sympy.ceiling)]
        places += [end.place for end in ends if end.place.is_finite]
        ends = [end for end in ends if end.place.is_infinite]
    found = [
        Extreme(place, sympy.expand(formula.xreplace({x: place})))
        for place in dict.fromkeys(places)
    ]
    return found + [Extreme(end, _limit(formula, x, end)) for end in ends]


def _limit(formula: Expr, x: Expr, end: End) -> Expr:
    at_end = formula.xreplace({x: end.place}) if end.place.is_finite else sympy.nan
    if at_end.is_finite:
        return at_end
    growth = end.growth(formula, x)
    if growth is None or growth.limit is None:
        raise Undecided("a limit was not found")
    return growth.limit


def _critical_points(formula: Expr, x: Expr, piece: Piece) -> list[Expr]:
    for t, change in _changes(formula, x, piece):
        slope = sympy.expand_log(formula.xreplace({x: change})).diff(t)
        if slope.is_rational_function(t):
            roots = (r for r in all_roots(slope, t) if t.is_positive is None or Value(r) > 0)
            places = (change.xreplace({t: root}) for root in roots)
            return [p for p in places if Value(piece.low) < Value(p) < Value(piece.high)]
    raise Undecided("the critical points were not found")


def _changes(formula: Expr, x: Expr, piece: Piece) -> Iterator[tuple[Expr, Expr]]:
    """Increasing substitutions that cover the piece, and may make the derivative rational."""
    real, positive = sympy.Dummy(real=True), sympy.Dummy(positive=True)
    yield real, real
    yield positive, sympy.log(positive)
    if piece.low.is_finite and is_nonnegative(piece.low):
        yield real, sympy.exp(real)
        orders = (power.exp.q for power in formula.atoms(sympy.Pow) if power.exp.is_Rational)
        yield positive, positive ** sympy.lcm_list([1, *orders])


def all_roots(formula: Expr, t: Expr) -> list[Expr]:
    """All real zeros of a rational function, and perhaps some of its poles."""
    polynomial = formula.as_numer_denom()[0].as_poly(t)
    if polynomial.is_zero:
        return []
    if polynomial.domain in (sympy.ZZ, sympy.QQ):
        return list(dict.fromkeys(polynomial.real_roots()))
    (power,), rest = polynomial.terms_gcd()
    roots = [sympy.S.Zero] * bool(power)
    if rest.degree() > 2 or Value(rest.LC()) == 0:
        raise Undecided("the roots of a polynomial were not found")
    if rest.degree() < 2:
        return roots + [-rest.nth(0) / rest.LC()] * rest.degree()
    a, b, c = rest.all_coeffs()
    if Value(b * b - 4 * a * c) < 0:
        return roots
    return roots + [(way * sympy.sqrt(b * b - 4 * a * c) - b) / (2 * a) for way in (1, -1)]

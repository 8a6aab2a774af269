"""The least value of a formula in one variable, from the signs of its derivative."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import sympy
from flint import arb
from sympy import Expr

from exactropy.errors import Undecided
from exactropy.exact.analysis.integrals import require_real
from exactropy.exact.analysis.pieces import Piece, hazards, piece, pieces, real_roots
from exactropy.exact.analysis.programs import Program
from exactropy.exact.balls import precision
from exactropy.exact.calculus.convexity import is_smooth
from exactropy.exact.calculus.derivatives import derivative
from exactropy.exact.calculus.limits import limit
from exactropy.exact.forms import Enclosed
from exactropy.exact.opaque import Opaque
from exactropy.exact.parameters import interval_of
from exactropy.exact.signs import NEGATIVE, POSITIVE, is_nonnegative, is_positive, signs
from exactropy.exact.simplification import simplified, substituted
from exactropy.exact.value import Value

_NARROW = "Narrow the ranges of the parameters."
_MOST_DOUBLINGS = 24


class Slope(NamedTuple):
    """The derivative has this `sign` between `low` and `high`."""

    low: Expr
    high: Expr
    sign: int


class Minimum(NamedTuple):
    """The infimum, the points that reach it, and the ends of the range that only approach it."""

    value: Value
    points: list[Expr]
    approached: list[Expr]
    slopes: list[Slope]
    #: Whether a whole interval reaches it too.
    is_level: bool


def minimum(formula: Expr, x: Expr) -> Minimum:
    interval = interval_of(x)
    if x.is_integer or formula.has(sympy.Piecewise):
        raise Undecided("extrema are found only for a real variable and a formula without cases")
    slopes = [s for part in pieces([formula], x, *interval[:2]) for s in _slopes(part)]
    # Walls at the two ends make every candidate a place where the formula stops falling.
    walled = [
        Slope(slopes[0].low, slopes[0].low, -1),
        *slopes,
        Slope(slopes[-1].high, slopes[-1].high, 1),
    ]
    turns = [a.high for a, b in pairwise(walled) if a.sign < 0 <= b.sign]
    for slope in slopes[1:]:
        _require_continuous(formula, x, slope.low)
    values = [(point, _value(formula, x, point)) for point in turns]
    least = min(value for _, value in values)
    best = [point for point, value in values if value == least]
    level = [slope for slope in slopes if slope.sign == 0 and slope.low in best]
    reached = [point for point in best if _is_in_range(point, x)]
    return Minimum(least, reached, [p for p in best if p not in reached], slopes, bool(level))


def _require_continuous(formula: Expr, x: Expr, point: Expr) -> None:
    is_hazard = any(signs(substituted(h, {x: point})) == {0} for h in hazards(formula, x))
    if is_hazard and not limit(formula, x, point).is_finite:
        raise Undecided(f"the formula is singular at {x} = {point}", hint="State a range for it.")


def _value(formula: Expr, x: Expr, point: Expr) -> Value:
    """At a point that is a parameter, 0 log 0 is left to the reader's convention, as in H(p)."""
    if point.free_symbols and not (direct := substituted(formula, {x: point})).has(
        sympy.zoo, sympy.nan
    ):
        return Value(simplified(direct))
    return limit(formula, x, point)


def _is_in_range(point: Expr, x: Expr) -> bool:
    low, high, has_low, has_high = interval_of(x)
    if point in (low, high):
        return has_low if point == low else has_high
    if all(
        closed or is_positive(gap)
        for gap, closed in ((point - low, has_low), (high - point, has_high))
    ):
        return True
    raise Undecided(
        f"{point} may be at an end of the range of {x}, which is left out", hint=_NARROW
    )


def _slopes(part: Piece) -> Iterator[Slope]:
    (formula,), x = part
    low, high = part.ends
    require_real(part)
    if not is_smooth(formula, [x]):
        raise Undecided(
            "the formula may have a kink or be undefined inside the range", hint=_NARROW
        )
    slope = derivative(formula, [x])
    if slope == 0:
        yield Slope(low, high, 0)
        return
    yield from _cut(piece([slope], x, low, high), list(_stationary(slope, x)))


def _stationary(slope: Expr, x: Expr) -> Iterator[Expr]:
    for form in dict.fromkeys([slope, sympy.factor_terms(slope.as_numer_denom()[0])]):
        yield from map(simplified, real_roots(form, x))


def _cut(part: Piece, roots: list[Expr]) -> Iterator[Slope]:
    (slope,), x = part
    low, high = part.ends
    if signs(slope) in (POSITIVE, NEGATIVE):
        yield Slope(low, high, *signs(slope))
        return
    for root in roots:
        if root not in (low, high) and is_nonnegative(root - low) and is_nonnegative(high - root):
            for ends in ((low, root), (root, high)):
                yield from _cut(piece([slope], x, *ends), [r for r in roots if r != root])
            return
    yield from _monotone(part)


def _monotone(part: Piece) -> Iterator[Slope]:
    """Where the slope only rises or only falls, its limits at the two ends tell its signs."""
    (slope,), x = part
    low, high = part.ends
    if signs(derivative(slope, [x])) not in (POSITIVE, NEGATIVE):
        raise Undecided(
            "the sign of the derivative could not be found on the whole range", hint=_NARROW
        )
    (way,) = signs(derivative(slope, [x]))
    if (way * limit(slope, x, low, 1)).compare(0) in (0, 1):
        yield Slope(low, high, way)
    elif (way * limit(slope, x, high, -1)).compare(0) in (-1, 0):
        yield Slope(low, high, -way)
    elif sympy.Tuple(slope, low, high).free_symbols == {x}:
        root = Opaque(Enclosed(_Crossing(Program([way * slope], [x]), x)))
        yield from (Slope(low, root, -way), Slope(root, high, way))
    else:
        raise Undecided("no formula was found for where the derivative is 0", hint=_NARROW)


@dataclass
class _Crossing:
    """The one zero of a rising function of `x`, by bisection between signs that are certain."""

    function: Program
    x: Expr

    def __call__(self, bits: int) -> arb:
        t = sympy.Dummy(positive=True)
        place = Program([interval_of(self.x).point(t)], [t])

        def height(u: arb) -> arb:
            return self.function.real(*place.real(u.exp()))[0]

        with precision(2 * bits):
            reaches = (arb(2) ** n for n in range(_MOST_DOUBLINGS))
            reach = next((r for r in reaches if height(-r) < 0 < height(r)), None)
            if reach is None:
                raise Undecided("the zero of the derivative could not be enclosed")
            low, high = -reach, reach
            for _ in range(2 * bits):
                middle = (low + (high - low) * 0.49).mid()
                if height(middle).contains(0):
                    break
                low, high = (middle, high) if height(middle) < 0 else (low, middle)
            return place.real(low.exp())[0].union(place.real(high.exp())[0])

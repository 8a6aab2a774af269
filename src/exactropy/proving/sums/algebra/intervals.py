"""Intervals with rational or infinite ends, open or closed. Results hold every defined value."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from exactropy.exact.balls import ends, precision
from exactropy.exact.rationals import from_fraction, to_fraction
from exactropy.proving.sums.algebra.polynomial import Exponent

# A float is only ever an infinity.
End = Fraction | int | float

_BITS = 80
_HUGE = 10**4


class Sign(NamedTuple):
    """`direction` times the value is never negative, and if `strict` never zero."""

    direction: int
    strict: bool

    def times(self, other: Sign) -> Sign:
        return Sign(self.direction * other.direction, self.strict and other.strict)


POSITIVE, NEGATIVE = Sign(1, True), Sign(-1, True)


class Interval(NamedTuple):
    low: End = -math.inf
    high: End = math.inf
    low_open: bool = True
    high_open: bool = True

    @property
    def sign(self) -> Sign | None:
        if self.low >= 0:
            return Sign(1, self.low > 0 or self.low_open)
        return Sign(-1, self.high < 0 or self.high_open) if self.high <= 0 else None

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    def opened(self) -> Interval:
        return self if self.low == self.high else Interval(self.low, self.high)

    def holds(self, value: End) -> bool:
        return not self.meet(point(value)).is_empty

    def meet(self, other: Interval) -> Interval:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not closed)

    def plus(self, other: Interval) -> Interval:
        return Interval(
            _sum(self.low, other.low),
            _sum(self.high, other.high),
            self.low_open or other.low_open,
            self.high_open or other.high_open,
        )

    def negated(self) -> Interval:
        return Interval(-self.high, -self.low, self.high_open, self.low_open)

    def scaled(self, factor: Exponent) -> Interval:
        """The product with a number other than 0."""
        if factor < 0:
            return self.negated().scaled(-factor)
        return (
            self
            if factor == 1
            else self._replace(low=_product(self.low, factor), high=_product(self.high, factor))
        )

    def times(self, other: Interval) -> Interval:
        corners = [
            (_product(a, b), (a_open or b_open) and (a != 0 or a_open) and (b != 0 or b_open))
            for a, a_open in ((self.low, self.low_open), (self.high, self.high_open))
            for b, b_open in ((other.low, other.low_open), (other.high, other.high_open))
        ]
        low, low_open = min(corners)
        high, closed = max((value, not is_open) for value, is_open in corners)
        return Interval(low, high, low_open, not closed)

    def absolute(self) -> Interval:
        if self.sign:
            return self if self.sign.direction > 0 else self.negated()
        high, closed = max((-self.low, not self.low_open), (self.high, not self.high_open))
        return Interval(0, high, False, not closed)

    def reciprocal(self) -> Interval:
        if not self.sign or self.low == self.high == 0:
            return REALS
        if self.sign.direction < 0:
            return self.negated().reciprocal().negated()
        low = 0 if self.high == math.inf else 1 / Fraction(self.high)
        high = math.inf if self.low == 0 else 1 / Fraction(self.low)
        return Interval(low, high, self.high_open, self.low_open or self.low == 0)

    def power(self, exponent: Exponent) -> Interval:
        """A fractional exponent is only ever put on a base that is not negative."""
        base = self if exponent % 2 == 1 else self.absolute()
        if exponent < 0:
            return base.power(-exponent).reciprocal()
        if exponent == 1:
            return base
        if exponent.denominator == 1 and exponent < 100:
            return base._replace(low=base.low**exponent, high=base.high**exponent)
        known: dict[End, End] = {end: end for end in (-math.inf, 0, 1, math.inf)}
        return base.increasing(lambda ball: ball ** from_fraction(exponent), known)

    def ln(self) -> Interval:
        return self.absolute().increasing(arb.log, {0: -math.inf, 1: 0, math.inf: math.inf})

    def exp(self) -> Interval:
        low = -math.inf if self.low < -_HUGE else min(self.low, _HUGE)
        high = math.inf if self.high > _HUGE else max(self.high, -_HUGE)
        wider = self._replace(low=low, high=high)
        return wider.increasing(arb.exp, {-math.inf: 0, 0: 1, math.inf: math.inf})

    def increasing(self, function: Callable[[arb], arb], known: dict[End, End]) -> Interval:
        """The image under a strictly increasing function, whose `known` values are exact."""

        def image(end: End, side: int) -> End:
            if end in known:
                return known[end]
            with precision(_BITS):
                return to_fraction(ends(function(arb(from_fraction(Fraction(end)))))[side])

        low, high = image(self.low, 0), image(self.high, 1)
        low_open = self.low_open or is_infinite(low) or is_infinite(self.low)
        return Interval(low, high, low_open, self.high_open or is_infinite(high))


def is_infinite(end: End) -> bool:
    return isinstance(end, float)


def _sum(a: End, b: End) -> End:
    return a if is_infinite(a) else b if is_infinite(b) else a + b


def _product(a: End, b: End) -> End:
    if a == 0 or b == 0:
        return 0
    if is_infinite(a) or is_infinite(b):
        return math.inf if (a > 0) == (b > 0) else -math.inf
    return a * b


def point(value: End) -> Interval:
    return Interval(value, value, False, False)


REALS = Interval()
UNIT = Interval(0, 1, False, False)
NONNEGATIVE = Interval(0, math.inf, False, True)

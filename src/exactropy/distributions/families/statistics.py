"""The functions of an outcome in which log densities are linear.

Entropy, cross entropy and divergence then need nothing but their means.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from exactropy.exact.functions import ln, loggamma
from exactropy.exact.value import ONE, ZERO, Value, total


@dataclass(frozen=True, eq=False)
class Statistic:
    def at(self, x: Any) -> Value:
        raise NotImplementedError

    def is_same(self, other: Statistic) -> bool:
        pairs = zip(vars(self).values(), vars(other).values(), strict=False)
        return type(self) is type(other) and all(
            a is b or (isinstance(a, Value) and a.compare(b) == 0) for a, b in pairs
        )


@dataclass(frozen=True, eq=False)
class Line(Statistic):
    """`level + slope * x`."""

    level: Value
    slope: Value

    def at(self, x: Value) -> Value:
        return self.level + self.slope * x


@dataclass(frozen=True, eq=False)
class LogLine(Line):
    def at(self, x: Value) -> Value:
        return ln(super().at(x))


@dataclass(frozen=True, eq=False)
class LogGammaLine(Line):
    def at(self, x: Value) -> Value:
        return loggamma(super().at(x))


@dataclass(frozen=True, eq=False)
class Square(Statistic):
    centre: Value

    def at(self, x: Value) -> Value:
        return (x - self.centre) ** 2


@dataclass(frozen=True, eq=False)
class SquareOfLog(Statistic):
    centre: Value

    def at(self, x: Value) -> Value:
        return (ln(x) - self.centre) ** 2


@dataclass(frozen=True, eq=False)
class Distance(Statistic):
    centre: Value

    def at(self, x: Value) -> Value:
        return abs(x - self.centre)


@dataclass(frozen=True, eq=False)
class LogQuadratic(Statistic):
    centre: Value
    spread: Value

    def at(self, x: Value) -> Value:
        return ln(1 + (x - self.centre) ** 2 / self.spread)


X, LOG_X, LOG_COMPLEMENT = Line(ZERO, ONE), LogLine(ZERO, ONE), LogLine(ONE, -ONE)
LOG_FACTORIAL = LogGammaLine(ONE, ONE)


class Combination(NamedTuple):
    """A constant plus multiples of statistics."""

    constant: Value
    terms: tuple[tuple[Value, Statistic], ...] = ()

    @classmethod
    def of(cls, constant: Value, *terms: tuple[Value, Statistic]) -> Combination:
        return cls(constant, tuple(_collected(terms)))

    def at(self, x: Any) -> Value:
        return total([self.constant, *(c * statistic.at(x) for c, statistic in self.terms)])

    def minus(self, other: Combination) -> Combination:
        """What the two share drops out, and so its mean is never needed."""
        negated = ((-c, statistic) for c, statistic in other.terms)
        return Combination.of(self.constant - other.constant, *self.terms, *negated)


def _collected(terms: Iterable[tuple[Value, Statistic]]) -> list[tuple[Value, Statistic]]:
    found: list[tuple[Value, Statistic]] = []
    for c, statistic in terms:
        like = next((i for i, (_, other) in enumerate(found) if statistic.is_same(other)), None)
        found.append((c if like is None else c + found.pop(like)[0], statistic))
    return [(c, statistic) for c, statistic in found if c.compare(0) != 0]

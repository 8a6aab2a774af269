"""The typical set, counted exactly by the method of types."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from flint import fmpz

from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError, Undecided
from exactropy.exact.balls import precision
from exactropy.exact.field import Scalar, add_up, ball, dot
from exactropy.exact.functions import ln
from exactropy.exact.matrices import identity_of
from exactropy.exact.value import Value
from exactropy.limits import Limit
from exactropy.measures.shannon import entropy

LENGTH = Limit("the length of a typical sequence", 10_000)
TYPES = Limit("the number of types of a sequence", 600_000)
IRRATIONAL_TYPES = Limit("the number of types of a sequence with irrational probabilities", 2000)


class TypeClass(NamedTuple):
    """The `size` sequences that hold `counts[k]` symbols of the k-th distinct mass."""

    counts: tuple[int, ...]
    size: int


class TypicalSet:
    """The sequences of `length` symbols with |-(1/n) ln p(x_1,...,x_n) - H| <= `nats`."""

    def __init__(self, p: Distribution, length: int, nats: Value) -> None:
        if length < 1 or nats.compare(0) == -1:
            raise InputError("the length must be at least 1, and the tolerance at least 0")
        if nats.is_symbolic or any(mass.is_symbolic for mass in p):
            raise Undecided("the typical set depends on the parameters", hint="Give them values.")
        LENGTH.enforce(length)
        alike: dict[object, list[Scalar]] = {}
        for weight in filter(None, p.weights):
            alike.setdefault(identity_of(weight), []).append(weight)
        count = math.comb(length + len(alike) - 1, length)
        (TYPES if p.is_rational else IRRATIONAL_TYPES).enforce(count)
        self.source, self.length = p, length
        self._weights = [group[0] for group in alike.values()]
        self.masses = list(map(p.mass, self._weights))
        self.multiplicities = list(map(len, alike.values()))
        self.classes = [TypeClass(counts, self._size(counts)) for counts in self._types(nats)]

    def _types(self, nats: Value) -> list[tuple[int, ...]]:
        """Balls settle nearly every type, and exact comparison those on the boundary."""
        mean, slack = entropy(self.source), nats * self.length
        excesses = [-ln(mass) - mean for mass in self.masses]

        def is_exactly_within(counts: tuple[int, ...]) -> bool:
            return bool(-slack <= dot(excesses, counts) <= slack)

        with precision(128):
            balls, room = list(map(ball, excesses)), ball(slack)
            gaps = ((c, abs(dot(balls, c))) for c in _compositions(self.length, len(balls)))
            return [c for c, gap in gaps if gap < room or (not gap > room and is_exactly_within(c))]

    def _size(self, counts: tuple[int, ...]) -> int:
        size, placed = fmpz(1), 0
        for count, choices in zip(counts, self.multiplicities, strict=True):
            placed += count
            size *= fmpz.bin_uiui(placed, count) * choices**count
        return int(size)

    def _weight(self, kind: TypeClass) -> Scalar:
        powers = (weight**count for weight, count in zip(self._weights, kind.counts, strict=True))
        return math.prod(powers, start=kind.size)

    def probability_of(self, kinds: list[TypeClass]) -> Value:
        whole: int = self.source.denominator**self.length
        return Value(add_up(list(map(self._weight, kinds)))) / whole

    @property
    def size(self) -> int:
        return sum(kind.size for kind in self.classes)

    @property
    def probability(self) -> Value:
        return self.probability_of(self.classes)


def _compositions(whole: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Stars and bars."""
    for bars in combinations(range(whole + parts - 1), parts - 1):
        yield tuple(b - a - 1 for a, b in pairwise((-1, *bars, whole + parts - 1)))

"""Seeded float inputs from the regions where implementations go wrong.

Every number is a float of the chosen format, and every distribution sums to exactly 1.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

from exactropy.exact.floats import FloatFormat

Vector = list[float]


class Draw:
    """Floats of one format, from one seed."""

    def __init__(self, kind: FloatFormat, seed: int) -> None:
        self.kind, self.random = kind, Random(seed)

    def between(self, low: int, high: int) -> int:
        # Only `random()` is promised to repeat across versions of Python.
        return low + int(self.random.random() * (high - low + 1))

    def magnitude(self, low: int, high: int) -> float:
        """A positive float with a full significand, between 2^low and 2^(high + 1)."""
        bits = self.kind.bits
        exponent = max(self.between(low, high) + 1 - bits, self.kind.least_exponent)
        return math.ldexp(self.between(2 ** (bits - 1), 2**bits - 1), exponent)

    def signed(self, low: int, high: int) -> float:
        return math.copysign(self.magnitude(low, high), self.random.random() - 0.5)

    def neighbour(self, number: float) -> float:
        """A float a few steps nearer to zero."""
        mantissa, exponent = math.frexp(number)
        step = math.ldexp(math.copysign(1, mantissa), exponent - self.kind.bits)
        return number - self.between(1, 4) * step

    def subnormal(self) -> float:
        return math.ldexp(self.between(1, 2 ** (self.kind.bits - 1) - 1), self.kind.least_exponent)

    def masses(self, size: int) -> Vector:
        """Positive multiples of 2^-bits, so that each is a float and so is any sum of them."""
        whole = 2**self.kind.bits
        cuts = sorted(self.between(0, whole // 8 - size) for _ in range(size - 1))
        edges = [0, *(8 * (cut + i + 1) for i, cut in enumerate(cuts)), whole]
        return [(b - a) / whole for a, b in pairwise(edges)]

    def filler(self, tiny: float) -> Vector:
        """Floats that sum to exactly `1 - tiny`."""
        numerator, denominator = tiny.as_integer_ratio()
        rest, floats = denominator - numerator, []
        while rest:
            shift = max(0, rest.bit_length() - self.kind.bits)
            floats.append((rest >> shift << shift) / denominator)
            rest &= (1 << shift) - 1
        return floats


def _ordinary(draw: Draw) -> tuple[Vector, Vector]:
    size = draw.between(2, 16)
    return draw.masses(size), draw.masses(size)


def _near_equal(draw: Draw) -> tuple[Vector, Vector]:
    p = draw.masses(draw.between(2, 16))
    step = math.ldexp(draw.between(1, 7), draw.between(0, draw.kind.bits // 2) - draw.kind.bits)
    largest = p.index(max(p))
    q = p.copy()
    moved = min(step, p[largest] / 2)
    q[largest] -= moved
    q[largest - 1] += moved
    return p, q


def _zeros(draw: Draw) -> tuple[Vector, Vector]:
    """Zeros in both, in p alone, or in q alone."""
    size, kind = draw.between(2, 8), draw.between(0, 2)
    p, q = (
        [*draw.masses(size), 0.0] if has else draw.masses(size + 1) for has in (kind < 2, kind != 1)
    )
    return [0.0, *p], [0.0, *q]


def _skewed(draw: Draw) -> tuple[Vector, Vector]:
    """All but a few units in the last place on one outcome."""
    p, q = (math.ldexp(draw.between(1, 64), -draw.kind.bits) for _ in range(2))
    return [1 - p, p], [1 - q, q]


def _subnormal(draw: Draw) -> tuple[Vector, Vector]:
    tiny = draw.subnormal()
    filler = draw.filler(tiny)
    p = [tiny, *filler]
    return p, ([filler[0], tiny, *filler[1:]] if draw.between(0, 1) else draw.masses(len(p)))


PAIRS: dict[str, Callable[[Draw], tuple[Vector, Vector]]] = {
    "ordinary": _ordinary,
    "near-equal": _near_equal,
    "zeros": _zeros,
    "skewed": _skewed,
    "subnormal": lambda draw: _either_way(draw, *_subnormal(draw)),
}


def _either_way(draw: Draw, p: Vector, q: Vector) -> tuple[Vector, Vector]:
    return (p, q) if draw.between(0, 2) else (q, p)


def _table(cells: Vector) -> list[Vector]:
    cells = cells + [0.0] * (len(cells) % 2)
    return [cells[: len(cells) // 2], cells[len(cells) // 2 :]]


def _near_independent(draw: Draw) -> list[Vector]:
    a, b = (draw.between(1, 7) / 8 for _ in range(2))
    step = math.ldexp(draw.between(0, 3), -draw.kind.bits)
    return [[a * b + step, a * (1 - b) - step], [(1 - a) * b - step, (1 - a) * (1 - b) + step]]


TABLES: dict[str, Callable[[Draw], list[Vector]]] = {
    "ordinary": lambda draw: _table(draw.masses(2 * draw.between(2, 8))),
    "near-independent": _near_independent,
    "zeros": lambda draw: _table(_zeros(draw)[0]),
    "subnormal": lambda draw: _table(_subnormal(draw)[0]),
}

PROBABILITIES: dict[str, Callable[[Draw], float]] = {
    "ordinary": lambda draw: draw.magnitude(-4, -1),
    "near-half": lambda draw: draw.neighbour(0.5),
    "near-one": lambda draw: _skewed(draw)[0][0],
    "tiny": lambda draw: draw.magnitude(2 - draw.kind.largest_exponent, -8),
    "subnormal": Draw.subnormal,
    "zeros": lambda draw: float(draw.between(0, 1)),
}


def _logits(draw: Draw, low: int, high: int) -> Vector:
    return [draw.signed(low, high) for _ in range(draw.between(2, 10))]


# The label is any class, except where the first is to be the right one.
LOGITS: dict[str, Callable[[Draw], Vector]] = {
    "ordinary": lambda draw: _logits(draw, -2, 2),
    "confident": lambda draw: [draw.magnitude(4, 8), *_logits(draw, -2, 2)],
    "extreme": lambda draw: _logits(draw, 9, draw.kind.largest_exponent - 2),
    "masked": lambda draw: [*_logits(draw, -2, 3), -math.inf],
    "near-equal": lambda draw: [z := draw.signed(0, 12), draw.neighbour(z), draw.neighbour(z)],
}


def order(draw: Draw) -> float:
    """The order of a Rényi or Tsallis measure: a usual one, one next to 1, or a large one."""
    orders = [0.5, 2.0, draw.magnitude(-3, 2), draw.neighbour(1.0), draw.magnitude(6, 9), math.inf]
    return orders[draw.between(0, len(orders) - 1)]

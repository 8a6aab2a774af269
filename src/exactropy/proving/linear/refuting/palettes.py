"""Palettes: families of random variables on one small sample space, to build candidates from."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import log2
from operator import mul

import numpy as np
from numpy.typing import NDArray

from exactropy.caching import cached_property

# A random variable: its value at each point, numbered in order of first appearance.
Labels = tuple[int, ...]

_PRIMES = (3, 5, 7, 11, 13)
_MOST_PARITY = 8
_RANDOM_WEIGHTINGS = 24


@dataclass(frozen=True, eq=False)
class Palette:
    """`join[i, j]` is the joint variable of `i` and the choice `j`. Variable 0 is constant."""

    variables: tuple[Labels, ...]
    join: NDArray[np.intp]
    weights: tuple[int, ...]

    @property
    def choices(self) -> int:
        return int(self.join.shape[1])

    @cached_property
    def entropies(self) -> NDArray[np.float64]:
        return np.array([self._entropy(labels) for labels in self.variables])

    def weighted(self, *weights: int) -> Palette:
        return replace(self, weights=weights)

    def _entropy(self, labels: Labels) -> float:
        masses: Counter[int] = Counter()
        for label, weight in zip(labels, self.weights, strict=True):
            masses[label] += weight
        return rough_entropy(list(masses.values()))


def rough_entropy(weights: Sequence[int]) -> float:
    whole = sum(weights)
    return sum(weight * log2(whole / weight) for weight in weights) / whole


def simple_palettes() -> Iterator[Palette]:
    """Copies of a bit; XOR; every function of two bits, AND and OR among them; three bits."""
    yield subspaces(2, 1)
    yield subspaces(2, 2)
    yield partitions(3)
    yield partitions(4)
    yield subspaces(2, 3)
    yield _skewed_bit(15)


def further_palettes(size: int) -> Iterator[Palette]:
    """Linear codes for `size` variables, then biased and at last random weights."""
    if 4 < size <= _MOST_PARITY:
        yield parity_code(size)
    prime = next((p for p in _PRIMES if p + 1 >= size), _PRIMES[-1])
    yield from (reed_solomon(prime, k) for k in (2, 3, 4) if prime**k <= 700 and k < size)
    yield from (subspaces(3, 2), subspaces(2, 4), subspaces(3, 3), partitions(5))
    for odds in (2, 7, 1023, 2**24 - 1):
        yield _skewed_bit(odds)
        yield partitions(3).weighted(odds, odds, 1)
        yield partitions(4).weighted(odds, odds, 1, 1)
        yield partitions(4).weighted(odds * odds, odds, odds, 1)
    chance = random.Random(0)
    for points in (4, 5, 6) * (_RANDOM_WEIGHTINGS // 3):
        spread = chance.choice([2, 4, 8])
        weights = (round(2 ** chance.uniform(0, spread)) for _ in range(points))
        yield partitions(points).weighted(*weights)


def _skewed_bit(odds: int) -> Palette:
    return subspaces(2, 1).weighted(odds, 1)


@cache
def partitions(points: int) -> Palette:
    """Every random variable on this many equally likely points."""
    bits = [_labels(point) for point in product((0, 1), repeat=points)]
    return _palette(_closure(bits)[0])


@cache
def subspaces(prime: int, dimension: int) -> Palette:
    """Every linear function of a uniform vector over the field of this size."""
    vectors = list(product(range(prime), repeat=dimension))
    return _palette(_closure(_functionals(vectors, prime))[0])


@cache
def parity_code(length: int) -> Palette:
    """Independent bits, and their sum."""
    units = [[int(i == j) for j in range(length - 1)] for i in range(length - 1)]
    return _code([*units, [1] * (length - 1)], 2)


@cache
def reed_solomon(prime: int, dimension: int) -> Palette:
    """The values of a random polynomial, any `dimension` of which determine it: Shamir's shares."""
    rows = [[x**k for k in range(dimension)] for x in range(prime)]
    return _code([*rows, [0] * (dimension - 1) + [1]], prime)


def _code(rows: Sequence[Sequence[int]], prime: int) -> Palette:
    symbols = _functionals(rows, prime)
    return _palette([*symbols, tuple(range(len(symbols[0])))])


def _functionals(rows: Sequence[Sequence[int]], prime: int) -> list[Labels]:
    points = list(product(range(prime), repeat=len(rows[0])))
    return [_labels(sum(map(mul, row, point)) % prime for point in points) for row in rows]


def _palette(choices: Sequence[Labels]) -> Palette:
    variables, join = _closure(choices)
    return Palette(tuple(variables), np.array(join), (1,) * len(variables[0]))


def _closure(generators: Sequence[Labels]) -> tuple[list[Labels], list[list[int]]]:
    """The constant, the generators and all their joint variables; and the table of joins."""
    choices = list(dict.fromkeys([(0,) * len(generators[0]), *generators]))
    variables, index = list(choices), {labels: i for i, labels in enumerate(choices)}
    join = []
    for variable in variables:
        joints = [_labels(zip(variable, choice, strict=True)) for choice in choices]
        for joint in joints:
            if index.setdefault(joint, len(variables)) == len(variables):
                variables.append(joint)
        join.append([index[joint] for joint in joints])
    return variables, join


def _labels(values: Iterable[Hashable]) -> Labels:
    numbers: dict[Hashable, int] = {}
    return tuple([numbers.setdefault(value, len(numbers)) for value in values])

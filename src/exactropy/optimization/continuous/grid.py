"""The search for multipliers: the same problem on a finite grid, refined until the answer settles.

Nothing here is trusted. It gives a start, and a guess at which inequalities bind.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sympy
from flint import arb

from exactropy.exact.analysis.programs import Program
from exactropy.exact.balls import dyadic, precision
from exactropy.exact.symbolic import enclose
from exactropy.optimization.continuous.escape import Kept
from exactropy.optimization.continuous.frame import Frame, frame_of
from exactropy.optimization.continuous.problem import Piece, Problem
from exactropy.optimization.finite.dual import Dual
from exactropy.optimization.finite.family import Family, Group
from exactropy.optimization.growth import CONSTANT, End
from exactropy.optimization.newton import Vector, minimize

_BITS = 192
_ROUNDS = 14
_MOST_NODES = 4000
_SETTLED = 1e-9
_NEGLIGIBLE = 1e-15
_LEAST_LOG_PRIOR = -1e6

#: For each node, its weight and then the error of each feature there.
Table = list[Vector]


class _Mesh:
    """Nodes at `u = centre + width sinh(v)`, for even steps in v over `reach`.

    The piece is the image of all u, and a finite end is approached exponentially in u: this is the
    double-exponential rule of Takahasi and Mori.
    """

    def __init__(self, problem: Problem, piece: Piece, kept: Kept, frame: Frame) -> None:
        self.program, self.is_discrete = _errors(problem, piece, kept), problem.is_discrete
        low, high = (arb(float(end)) if end.is_infinite else enclose(end) for end in piece[:2])
        self.low, self.high = low - self.is_discrete / 2, high + self.is_discrete / 2
        self.finite_ends = self.low.is_finite() + self.high.is_finite()
        self.reach, self.width = [-4.0, 4.0], enclose(frame.spread)
        middle = enclose(frame.centre)
        margin = self.width if self.finite_ends < 2 else self.width.min((self.high - self.low) / 4)
        if not self.low < middle < self.high:
            middle = self.low + margin if middle <= self.low else self.high - margin
        if self.finite_ends == 2:
            self.centre = ((middle - self.low) / (self.high - middle)).log()
            self.width = (self.width / self._place(self.centre)[1]).min(1)
        else:
            end = self.low if self.low.is_finite() else self.high
            self.centre = abs(middle - end) if self.finite_ends else middle

    def _place(self, u: arb) -> tuple[arb, arb]:
        """x and dx/du."""
        if self.finite_ends == 2:
            share, rest = 1 / (1 + (-u).exp()), 1 / (1 + u.exp())
            return self.low * rest + self.high * share, (self.high - self.low) * share * rest
        if not self.finite_ends:
            return u, arb(1)
        growth = (u / self.width).exp()
        distance = self.width * growth.log1p()
        x = self.low + distance if self.low.is_finite() else self.high - distance
        return x, growth / (1 + growth)

    def _nodes(self, step: float) -> list[tuple[arb, arb]]:
        first, last = (round(end / step) for end in self.reach)
        nodes = []
        for v in (arb(k * step) for k in range(first, last + 1)):
            x, slope = self._place(self.centre + self.width * v.sinh())
            nodes.append((x, slope * self.width * v.cosh() * step))
        if not self.is_discrete:
            return nodes
        # Each run of integers between two nodes is lumped at its middle.
        edges = [(x + 1).mid().floor() - 0.5 for x, _ in nodes]
        return [((a + b) / 2, abs(b - a)) for a, b in pairwise(edges) if a != b]

    def table(self, step: float) -> Iterator[Vector]:
        for x, weight in self._nodes(step):
            log_prior, *errors = self.program.real(x)
            if weight > 0 and log_prior > _LEAST_LOG_PRIOR and all(map(arb.is_finite, errors)):
                yield [weight * log_prior.exp(), *errors]

    def is_open(self, side: int) -> bool:
        """Whether there are points beyond the first (0) or last (1) node."""
        return not self.is_discrete or self.finite_ends <= side


def _errors(problem: Problem, piece: Piece, kept: Kept) -> Program:
    """The prior, and each feature's error, signed so that its multiplier is to be nonnegative."""
    errors = (piece.features[j] - problem.constraints[j].target for j in kept)
    signed = (-e if sign == "<=" else e for e, sign in zip(errors, kept.values(), strict=True))
    return Program([piece.log_prior, *signed], [problem.x])


class _Unreachable(Exception):
    """The targets are out of the grid's reach."""


class _GridDual(Dual):
    def __init__(self, tables: list[Table]) -> None:
        columns = zip(*(row for table in tables for row in table), strict=True)
        weights, *rows = ([dyadic(entry.mid()) for entry in column] for column in columns)
        super().__init__(Family(tuple(rows), (Group(0, len(weights), 1),), weights))
        self._floor = arb(min(weights)).log() - 1

    def value(self, x: Vector) -> arb:
        """A distribution on the grid that met the targets would keep the dual above the floor."""
        level = super().value(x)
        if level < self._floor:
            raise _Unreachable(x)
        return level


class Guess(NamedTuple):
    """A multiplier for each constraint, exactly 0 for an inequality that does not seem to bind.

    If they `separate`, they are a direction in which the dual seems to fall without end.
    """

    multipliers: dict[int, arb]
    separate: bool


def guesses(problem: Problem, kept: Kept, deadline: float) -> Iterator[Guess]:
    """A direction from each grid that cannot reach the targets; at last the best solution."""
    with precision(_BITS):
        meshes = [_Mesh(problem, piece, kept, frame_of(problem)) for piece in problem.pieces]
    best, step = None, 1 / 8
    for _ in range(_ROUNDS):
        with precision(_BITS):
            tables = [list(mesh.table(step)) for mesh in meshes]
            if not 0 < sum(map(len, tables)) <= _MOST_NODES or time.monotonic() > deadline:
                break
            found, masses, change = _descend(tables, kept, best or mild_decay(problem, kept))
            has_grown = bool(masses) and _extend(meshes, tables, masses)
        if masses:
            best = found
        else:
            yield Guess(found, separate=True)
            for mesh in meshes:
                mesh.reach = [1.25 * end for end in mesh.reach]
        if not has_grown:
            if masses and (change < _SETTLED or (problem.is_discrete and step < 1 / 32)):
                break
            step /= 2
    if best:
        yield Guess(best, separate=False)


def _descend(
    tables: list[Table], kept: Kept, near: dict[int, arb]
) -> tuple[dict[int, arb], Vector, arb]:
    """The minimum on this grid, its probabilities, and how far off the start was.

    If there is no minimum, the point where that became clear, and no probabilities.
    """
    dual = _GridDual(tables)
    units = {j: -s if kept[j] == "<=" else s for j, s in zip(kept, dual.scales, strict=True)}
    start = [near[j] / unit for j, unit in units.items()]
    try:
        before = dual.value(start)
        found = minimize(dual, start, [k for k, sign in enumerate(kept.values()) if sign != "="])
        masses, change = dual.member(found).probabilities, abs(before - dual.value(found))
    except _Unreachable as error:
        (found,), masses, change = error.args, [], arb(1)
    multipliers = {j: x * unit for x, (j, unit) in zip(found, units.items(), strict=True)}
    return multipliers, masses, change.mid().sqrt()


def _extend(meshes: list[_Mesh], tables: list[Table], masses: Vector) -> bool:
    """Reach further wherever an outermost node still matters; say if any did."""
    rows = (row for table in tables for row in table)
    shares = [[mass * abs(e) for e in row[1:]] for mass, row in zip(masses, rows, strict=True)]
    totals = [sum(column, arb(0)) for column in zip(*shares, strict=True)]
    first, has_grown = 0, False
    for mesh, table in zip(meshes, tables, strict=True):
        for side, node in enumerate((first, first + len(table) - 1) if table else ()):
            matters = (s > _NEGLIGIBLE * t for s, t in zip(shares[node], totals, strict=True))
            if mesh.is_open(side) and any(matters):
                mesh.reach[side] *= 1.5
                has_grown = True
        first += len(table)
    return has_grown


def mild_decay(problem: Problem, kept: Kept) -> dict[int, arb]:
    """A first guess: each growing feature with an upper bound pulls the tail down a little."""
    centre, spread = frame_of(problem)
    guess = dict.fromkeys(kept, arb(0))
    for j in (j for j in kept if kept[j] == "<="):
        _, feature, target = problem.constraints[j]
        growth = End(sympy.oo, 1).growth(problem.pieces[-1].features[j], problem.x)
        with precision(_BITS):
            (level,) = Program([feature - target], [problem.x]).real(enclose(centre + 3 * spread))
            if growth and growth.order > CONSTANT and level > 0:
                guess[j] = (-1 / level).mid()
    return guess

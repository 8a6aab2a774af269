"""The search for multipliers: the same problem on a finite grid, refined until the answer settles.

Nothing here is trusted. It gives a start, and a guess at which inequalities bind.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import sympy
from flint import arb
from sympy import Expr

from exactropy.exact.analysis.programs import Program
from exactropy.exact.balls import dyadic, precision
from exactropy.exact.symbolic import enclose
from exactropy.optimize.continuous.escape import Kept
from exactropy.optimize.continuous.growth import CONSTANT, End
from exactropy.optimize.continuous.problem import Piece, Problem, terms_of
from exactropy.optimize.finite.dual import Dual
from exactropy.optimize.finite.family import Family, Group
from exactropy.optimize.newton import Vector, minimize

_BITS = 192
_ROUNDS = 14
_MOST_NODES = 6000
_SETTLED = 1e-9
_NEGLIGIBLE = 1e-15


@dataclass
class _Mesh:
    """Nodes at `u = centre + width sinh(v)`, for even steps in v. The piece is the image of all u,
    and a finite end is approached exponentially: the double-exponential rule of Takahasi and Mori."""

    low: arb
    high: arb
    is_discrete: bool
    centre: arb
    width: arb
    reach: list[float]

    @classmethod
    def around(cls, piece: Piece, is_discrete: bool, middle: arb, spread: arb) -> _Mesh:
        low, high = (arb(float(e)) if e.is_infinite else enclose(e) for e in piece[:2])
        if is_discrete:
            low, high = low - 0.5, high + 0.5
        mesh = cls(low, high, is_discrete, arb(0), spread, [-4.0, 4.0])
        margin = min(spread, (high - low).mid() / 4 if mesh.is_bounded else spread)
        if not low < middle < high:
            middle = low + margin if middle <= low else high - margin
        mesh.centre = mesh.coordinate(middle)
        if mesh.is_bounded:
            mesh.width = min(arb(1), (spread / mesh.place(mesh.centre)[1]).mid())
        return mesh

    @property
    def is_bounded(self) -> bool:
        return bool(self.low.is_finite() and self.high.is_finite())

    def place(self, u: arb) -> tuple[arb, arb]:
        """x and dx/du."""
        if self.is_bounded:
            share, rest = 1 / (1 + (-u).exp()), 1 / (1 + u.exp())
            return self.low * rest + self.high * share, (self.high - self.low) * share * rest
        if not (self.low.is_finite() or self.high.is_finite()):
            return u, arb(1)
        distance, slope = (
            self.width * (u / self.width).exp().log1p(),
            1 / (1 + (-u / self.width).exp()),
        )
        return self.low + distance if self.low.is_finite() else self.high - distance, slope

    def coordinate(self, x: arb) -> arb:
        if self.is_bounded:
            return ((x - self.low) / (self.high - x)).log().mid()
        return (
            x - self.low if self.low.is_finite() else self.high - x if self.high.is_finite() else x
        )

    def nodes(self, step: float) -> list[tuple[arb, arb]]:
        """Points and their weights, in the order of u."""
        first, last = (round(end / step) for end in self.reach)
        found = []
        for v in (arb(k * step) for k in range(first, last + 1)):
            x, slope = self.place(self.centre + self.width * v.sinh())
            found.append((x, slope * self.width * v.cosh() * step))
        if not self.is_discrete:
            return found
        # Each run of integers between two nodes is lumped at its middle.
        edges = [
            ((x + 1).mid().floor() - 0.5).mid() if self.low < x + 0.25 else self.low
            for x, _ in found
        ]
        edges = [min(max(edge, self.low), self.high) for edge in edges]
        return [((a + b) / 2, abs(b - a)) for a, b in pairwise(edges) if a != b]


class _Unreachable(Exception):
    """The targets are out of the grid's reach."""


class _GridDual(Dual):
    def __init__(self, family: Family, floor: arb) -> None:
        super().__init__(family)
        self._floor = floor

    def value(self, x: Vector) -> arb:
        """Any distribution on the grid bounds the dual from below by its relative entropy."""
        level = super().value(x)
        if level < self._floor:
            raise _Unreachable
        return level


def estimate(problem: Problem, kept: Kept, deadline: float) -> dict[int, arb] | None:
    """A multiplier for each constraint, exactly 0 for an inequality that does not seem to bind."""
    with precision(_BITS):
        middle, spread = _location(problem, kept)
        meshes = [_Mesh.around(p, problem.is_discrete, middle, spread) for p in problem.pieces]
        programs = [_program(problem, piece, kept) for piece in problem.pieces]
        x, step, best = _start(problem, kept, middle, spread), 1 / 8, None
        for _ in range(_ROUNDS):
            tables = [
                list(_table(m, program, step)) for m, program in zip(meshes, programs, strict=True)
            ]
            if sum(map(len, tables)) > _MOST_NODES or time.monotonic() > deadline:
                break
            try:
                x, masses, change = _descend(tables, kept, x)
            except _Unreachable:
                step /= 2
                for mesh in meshes:
                    mesh.reach = [end * 1.25 for end in mesh.reach]
                continue
            best = {j: -m if kept[j] == "<=" else m for j, m in zip(kept, x, strict=True)}
            if not _extend(meshes, tables, masses):
                if change < _SETTLED or (problem.is_discrete and step < 1 / 32):
                    break
                step /= 2
        return best


def _program(problem: Problem, piece: Piece, kept: Kept) -> Program:
    """The prior, and each feature's error, signed so that its multiplier is to be nonnegative."""
    errors = [piece.features[j] - problem.constraints[j].target for j in kept]
    signed = [-e if sign == "<=" else e for e, sign in zip(errors, kept.values(), strict=True)]
    return Program([piece.log_prior, *signed], [problem.x])


def _table(mesh: _Mesh, program: Program, step: float) -> Iterator[Vector]:
    """For each node, its weight and the errors there."""
    for x, weight in mesh.nodes(step):
        log_prior, *errors = program.real(x)
        row = [weight * log_prior.exp(), *errors]
        if all(entry.is_finite() for entry in row) and row[0] > 0 and abs(log_prior) < 1e6:
            yield row


def _descend(tables: list[list[Vector]], kept: Kept, x: Vector) -> tuple[Vector, Vector, arb]:
    """The minimum on this grid, its probabilities, and how far off the start was."""
    columns = list(zip(*(row for table in tables for row in table), strict=True))
    if not columns:
        raise _Unreachable
    weights, *rows = ([dyadic(entry.mid()) for entry in column] for column in columns)
    family = Family(tuple(rows), (Group(0, len(weights), 1),), weights)
    dual = _GridDual(family, arb(min(weights)).log() - 1)
    start = [m / scale for m, scale in zip(x, dual.scales, strict=True)]
    before = dual.value(start)
    found = minimize(dual, start, [k for k, sign in enumerate(kept.values()) if sign != "="])
    change = abs(before - dual.value(found)).mid().sqrt()
    return [m * s for m, s in zip(found, dual.scales, strict=True)], dual.member(found)[0], change


def _extend(meshes: list[_Mesh], tables: list[list[Vector]], masses: Vector) -> bool:
    """Reach further wherever an outermost node still matters; say if any did."""
    rows = [row for table in tables for row in table]
    shares = [
        [mass * abs(error) for error in row[1:]] for mass, row in zip(masses, rows, strict=True)
    ]
    totals = [sum(column, arb(0)) for column in zip(*shares, strict=True)]
    first, has_grown = 0, False
    for mesh, table in zip(meshes, tables, strict=True):
        for side, node in enumerate((first, first + len(table) - 1) if table else ()):
            is_open = not mesh.is_discrete or not (
                mesh.is_bounded or (side == 0 and (mesh.low.is_finite() or mesh.high.is_finite()))
            )
            if is_open and any(
                s > _NEGLIGIBLE * t for s, t in zip(shares[node], totals, strict=True)
            ):
                mesh.reach[side] *= 1.5
                has_grown = True
        first += len(table)
    return has_grown


def _location(problem: Problem, kept: Kept) -> tuple[arb, arb]:
    """A guess at where the mass lies, and how widely, from the features that are powers of x."""
    x, mean, spreads = problem.x, sympy.S.Zero, []
    known = [
        (terms_of(c.feature, x), c.target) for j, c in enumerate(problem.constraints) if j in kept
    ]
    for terms, target in known:
        if terms.keys() - {1} == {x}:
            mean = (target - terms.get(1, 0)) / terms[x]
    for j, (terms, target) in zip(kept, known, strict=True):
        growth = End(sympy.oo, 1).growth(problem.pieces[-1].features[j], x)
        if growth and growth.sign and growth.order[0] == 0 and growth.order[1] > 0:
            excess = abs(target - problem.constraints[j].feature.xreplace({x: mean}))
            if excess != 0 and excess.is_finite:
                spreads.append(
                    (
                        terms.keys() <= {1, x, x**2},
                        abs(enclose(excess / growth.coefficient)) ** enclose(1 / growth.order[1]),
                    )
                )
    spread = max(spreads, key=lambda pair: pair[0])[1] if spreads else abs(enclose(mean))
    return enclose(mean).mid(), spread.mid() if spread > 0 else arb(1)


def _start(problem: Problem, kept: Kept, middle: arb, spread: arb) -> Vector:
    """Mild decay from each feature that is bounded above because it grows without bound."""
    start = []
    for j, sign in kept.items():
        feature: Expr = problem.constraints[j].feature
        growth = End(sympy.oo, 1).growth(problem.pieces[-1].features[j], problem.x)
        level = Program([feature - problem.constraints[j].target], [problem.x]).real(
            middle + 2 * spread
        )[0]
        is_held = sign == "<=" and growth is not None and growth.order > CONSTANT and level > 0
        start.append((1 / level).mid() if is_held else arb(0))
    return start

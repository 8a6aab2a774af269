"""Constraints that can be met for free, and problems in which nothing holds the entropy back.

Let a feature f tend to +oo at an end of the support, and outgrow there every other feature, the
logarithm of the prior, and at a finite end the logarithm of the distance to it. A mass e placed
where f = d/e raises E[f] by d, while the entropy and all other means change by o(1) as e -> 0.
So a lower bound on E[f] does not lower the supremum: it can only keep it from being attained.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import sympy
from sympy import Expr

from exactropy.exact.field import scalar
from exactropy.exact.simplex import Farkas, nonnegative_solution
from exactropy.exact.value import Value
from exactropy.optimization.continuous.problem import Piece, Problem
from exactropy.optimization.growth import CONSTANT, LOGARITHMIC, End, Growth

#: The sign of each constraint that is kept, by its number.
Kept = dict[int, str]


class Escape(NamedTuple):
    """Towards `end`, the feature of this constraint tends to `direction` times infinity."""

    constraint: int
    direction: int
    end: End


class Relaxation(NamedTuple):
    """A problem with the same supremum, and the escapes that weakened its constraints."""

    kept: Kept
    escapes: tuple[Escape, ...]


def relax(problem: Problem) -> Relaxation:
    kept = {j: constraint.sign for j, constraint in enumerate(problem.constraints)}
    escapes = []
    while new := [e for e in _escapes(problem, kept) if kept[e.constraint] != _left_by(e)]:
        escape = new[0]
        escapes.append(escape)
        if kept[escape.constraint] == "=":
            kept[escape.constraint] = _left_by(escape)
        else:
            del kept[escape.constraint]
    return Relaxation(kept, tuple(escapes))


def _left_by(escape: Escape) -> str:
    return "<=" if escape.direction > 0 else ">="


def _ends(problem: Problem) -> Iterator[tuple[Piece, End]]:
    for piece in problem.pieces:
        for end in (End(piece.high, 1), End(piece.low, -1)):
            if end.place.is_infinite or not problem.is_discrete:
                yield piece, end


def _escapes(problem: Problem, kept: Collection[int]) -> Iterator[Escape]:
    for piece, end in _ends(problem):
        growths = {j: end.growth(piece.features[j], problem.x) for j in kept}
        floor = Growth(CONSTANT if end.place.is_infinite else LOGARITHMIC, None)
        for j, own in growths.items():
            if own is None or not own.sign or own.order <= floor.order:
                continue
            rivals = [g for k, g in growths.items() if k != j and not problem.relations([j, k])]
            rivals.append(end.growth(piece.log_prior, problem.x))
            if all(rival is not None and rival.order < own.order for rival in rivals):
                yield Escape(j, own.sign, end)


def never_normalises(problem: Problem, kept: Mapping[int, str]) -> bool:
    """Whether Z is shown to be infinite for all multipliers of the right signs.

    Where each feature is c ln(t) + O(1), the density is like a power of t, which must be below -1
    at an infinite end. In terms of t, a finite end has the further factor dx = dt/t^2.
    """
    rows: list[list[Expr]] = []
    for piece, end in _ends(problem):
        powers = [_power(piece.features[j], end, problem.x) for j in kept]
        if None not in powers and problem.prior is None:
            rows.append([*powers, sympy.Integer(1 if end.place.is_infinite else -1)])
    if not rows or not all(entry.is_number for row in rows for entry in row):
        return False
    # Scaled by s >= 1, the strict inequalities read: powers . multipliers + s * constant <= -1.
    ways = [{"=": (1, -1), ">=": (1,), "<=": (-1,)}[sign] for sign in kept.values()] + [(1,)]
    matrix = [
        [way * scalar(Value(entry)) for entry, both in zip(row, ways, strict=True) for way in both]
        + [int(i == k) for k in range(len(rows))]
        for i, row in enumerate(rows)
    ]
    return isinstance(nonnegative_solution(matrix, [-1 - int(row[-1]) for row in rows]), Farkas)


def _power(feature: Expr, end: End, x: Expr) -> Expr | None:
    """The c for which the feature is c ln(t) + O(1), term by term."""
    total = sympy.S.Zero
    for term in sympy.Add.make_args(feature):
        growth = end.growth(term, x)
        is_log = isinstance(term.as_independent(x, as_Add=False)[1], sympy.log)
        if growth is None or growth.order > CONSTANT:
            if not (growth and is_log and growth.order == LOGARITHMIC and growth.sign):
                return None
            total += growth.coefficient
    return total

"""Exact linear algebra on the constraints: can they be met, where, and which are redundant.

A row stands for `E[row] = 0`, or for `E[row] >= 0` if its index is among the `inequalities`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from exactropy import limits
from exactropy.exact.balls import dyadic, precision
from exactropy.exact.field import (
    Matrix,
    Scalar,
    add_up,
    ball,
    dot,
    is_rational,
    subtract_multiple,
    tidy,
)
from exactropy.exact.simplex import Farkas, nonnegative_solution
from exactropy.optimize.progress import report

Combination = dict[int, Scalar]

_ROUGH_BITS = 64


class Exposure(NamedTuple):
    """A combination of rows that is nowhere positive, though the constraints make its mean >= 0.

    So the outcomes where it is negative are `excluded`, and the inequalities in it are `tightened`.
    """

    combination: Combination
    excluded: list[int]
    tightened: list[int]


class Face(NamedTuple):
    """Some distribution that meets the constraints is positive on all of `outcomes`, and meets
    strictly every inequality that is not `tight`. The `exposures` show in turn that no more is so.
    """

    outcomes: list[int]
    tight: list[int]
    exposures: list[Exposure]


def contradiction(rows: Matrix, inequalities: Sequence[int]) -> Combination | None:
    """A combination of few rows that is negative at every outcome, if there is one at all."""
    report("Checking that the constraints can be met")
    if not is_rational(rows):
        # Unless the miss is very narrow, what contradicts the rounded rows does for the true ones.
        rough = contradiction([_rounded(row) for row in rows], inequalities)
        if rough is not None and is_negative(rough, rows):
            return rough
    found = _contradiction(rows, inequalities, list(range(len(rows))))
    if found is None:
        return None
    for spare in list(found):
        if spare in found:
            found = _contradiction(rows, inequalities, [j for j in found if j != spare]) or found
    return found


def _rounded(row: Sequence[Scalar]) -> list[fmpq]:
    with precision(_ROUGH_BITS):
        points = [ball(entry).mid() for entry in row]
        grain = max(map(abs, points)) * 2.0**-_ROUGH_BITS
    if grain > 0:
        limits.EXACT_DIGITS.enforce(abs(int(grain.mid().man_exp()[1])) // 3)
    return [dyadic(point) if abs(point) > grain else fmpq(0) for point in points]


def is_negative(combination: Combination, rows: Matrix) -> bool:
    """Whether enclosures alone show that the combination is negative at every outcome."""
    with precision(2 * _ROUGH_BITS):
        weights = list(map(ball, combination.values()))
        columns = zip(*(map(ball, rows[j]) for j in combination), strict=True)
        return all(dot(weights, column) < 0 for column in columns)


def _contradiction(
    rows: Matrix, inequalities: Sequence[int], used: list[int]
) -> Combination | None:
    if not used:
        return None
    slacks = [j for j in inequalities if j in used]
    system = [[*rows[j], *(-int(j == slack) for slack in slacks)] for j in used]
    system.append([1] * len(rows[0]) + [0] * len(slacks))
    answer = nonnegative_solution(system, [0] * len(used) + [1])
    if not isinstance(answer, Farkas):
        return None
    return {j: y for j, y in zip(used, answer.y[:-1], strict=True) if y != 0}


def smallest_face(rows: Matrix, inequalities: Sequence[int], size: int) -> Face:
    """Facial reduction (Borwein and Wolkowicz), for constraints that can be met."""
    outcomes, slacks = list(range(size)), list(inequalities)
    exposures: list[Exposure] = []
    while True:
        report("Finding the outcomes that can occur")
        system = [
            [*(row[i] for i in outcomes), *(-int(j == slack) for slack in slacks)]
            for j, row in enumerate(rows)
        ]
        # Either all the columns cancel with positive weights, or Farkas' vector exposes a face.
        answer = nonnegative_solution(system, _opposite_of_spanning_columns(system))
        if not isinstance(answer, Farkas):
            return Face(outcomes, [j for j in inequalities if j not in slacks], exposures)
        negative = [product < 0 for product in answer.products]
        excluded, kept = _partition(outcomes, negative[: len(outcomes)])
        tightened, slacks = _partition(slacks, negative[len(outcomes) :])
        combination = {j: y for j, y in enumerate(answer.y) if y != 0}
        exposures.append(Exposure(combination, excluded, tightened))
        outcomes = kept


def _opposite_of_spanning_columns(rows: Matrix) -> list[Scalar]:
    """Minus a sum of columns that span the rest. If their cone holds it, the cone is a subspace."""
    if is_rational(rows):
        return [-sum(row) for row in rows]
    pivots, _ = _eliminate(rows)
    return [-add_up([row[i] for i in pivots]) for row in rows]


def _partition(items: list[int], marks: list[bool]) -> tuple[list[int], list[int]]:
    pairs = list(zip(items, marks, strict=True))
    return [item for item, mark in pairs if mark], [item for item, mark in pairs if not mark]


def dependencies(rows: Matrix) -> dict[int, Combination]:
    """Each row that is a linear combination of earlier rows, and that combination."""
    if not rows or not is_rational(rows):
        return _eliminate(rows)[1]
    matrix = fmpq_mat([list(row) for row in rows])
    # The Gram matrix has the same relations among its columns as the rows have, and is small.
    echelon, rank = (matrix * matrix.transpose()).rref()
    lines = echelon.tolist()[:rank]
    pivots = [next(j for j, entry in enumerate(line) if entry != 0) for line in lines]
    return {
        j: {pivot: line[j] for pivot, line in zip(pivots, lines, strict=True) if line[j] != 0}
        for j in range(len(rows))
        if j not in pivots
    }


def _eliminate(rows: Matrix) -> tuple[list[int], dict[int, Combination]]:
    """The pivot columns, and the dependencies."""
    found: dict[int, Combination] = {}
    echelon: list[tuple[int, list[Scalar]]] = []
    for j, row in enumerate(rows):
        # The tail records which combination of the given rows the head has become.
        line = [*row, *(fmpq(int(i == j)) for i in range(len(rows)))]
        for place, earlier in echelon:
            if line[place] != 0:
                line = subtract_multiple(
                    line, tidy(fmpq(1) * line[place] / earlier[place]), earlier
                )
        pivot = next((i for i in range(len(row)) if line[i] != 0), None)
        if pivot is None:
            found[j] = {i: -c for i, c in enumerate(line[len(row) :]) if i != j and c != 0}
        else:
            echelon.append((pivot, line))
    return [place for place, _ in echelon], found

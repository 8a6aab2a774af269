"""Whether the constraints can be met, and on which outcomes: exact linear programs.

A row stands for `E[row] = 0`, or for `E[row] >= 0` if its index is among the `inequalities`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from exactropy.errors import Undecided
from exactropy.exact.field import (
    Matrix,
    Scalar,
    add_up,
    is_rational,
)
from exactropy.exact.simplex import Farkas, nonnegative_solution
from exactropy.optimization.finite.dependence import Combination, eliminate
from exactropy.optimization.finite.rough import COARSE, FINER, rough_contradiction, rough_exposure
from exactropy.optimization.progress import report

T = TypeVar("T")

# Making a contradiction shorter takes one more linear program for each row in it.
_MOST_ENTRIES_RETRIED = 100_000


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


def contradiction(rows: Matrix, inequalities: Sequence[int]) -> Combination:
    """For constraints that cannot be met: a combination of few rows that is negative everywhere."""
    report("Finding why the constraints cannot be met")
    found = _contradiction(rows, inequalities, list(range(len(rows))))
    assert found is not None, "the face is empty"
    for spare in list(found) if len(rows) * len(rows[0]) <= _MOST_ENTRIES_RETRIED else []:
        if spare in found and len(found) > 1:
            with suppress(Undecided):
                fewer = [j for j in found if j != spare]
                found = _contradiction(rows, inequalities, fewer) or found
    return found


def _contradiction(
    rows: Matrix, inequalities: Sequence[int], used: list[int]
) -> Combination | None:
    size, slacks = len(rows[0]), [j for j in inequalities if j in used]
    system = [[*rows[j], *(-int(j == slack) for slack in slacks)] for j in used]

    def exactly() -> Combination | None:
        total_mass = [1] * size + [0] * len(slacks)
        answer = nonnegative_solution([*system, total_mass], [0] * len(used) + [1])
        return _nonzero(answer.y[:-1]) if isinstance(answer, Farkas) else None

    found = _find(system, exactly, partial(rough_contradiction, system, size))
    return found and {used[place]: y for place, y in found.items()}


def _find(
    system: Matrix, exactly: Callable[[], T | None], roughly: Callable[[int], T | None]
) -> T | None:
    """For irrational data rounding is quicker, but only algebra can show that there is nothing."""
    if is_rational(system):
        return exactly()
    try:
        return roughly(COARSE) or exactly()
    except Undecided:
        if found := next(filter(None, map(roughly, FINER)), None):
            return found
        raise


def _nonzero(coefficients: list[Scalar]) -> Combination:
    return {j: c for j, c in enumerate(coefficients) if c != 0}


def smallest_face(rows: Matrix, inequalities: Sequence[int], size: int) -> Face:
    """Facial reduction (Borwein and Wolkowicz). An infeasible problem is left no outcome."""
    outcomes, slacks = list(range(size)), list(inequalities)
    exposures: list[Exposure] = []
    while outcomes:
        report("Finding the outcomes that can occur")
        system = [
            [*(row[i] for i in outcomes), *(-int(j == slack) for slack in slacks)]
            for j, row in enumerate(rows)
        ]
        found = _find(system, partial(_exposure, system), partial(rough_exposure, system))
        if found is None:
            break
        combination, negative = found
        excluded, kept = _partition(outcomes, negative[: len(outcomes)])
        tightened, slacks = _partition(slacks, negative[len(outcomes) :])
        exposures.append(Exposure(combination, excluded, tightened))
        outcomes = kept
    return Face(outcomes, [j for j in inequalities if j not in slacks], exposures)


def _exposure(system: Matrix) -> tuple[Combination, list[bool]] | None:
    """Either all the columns cancel with positive weights, or Farkas' vector exposes a face."""
    answer = nonnegative_solution(system, _opposite_of_spanning_columns(system))
    if not isinstance(answer, Farkas):
        return None
    return _nonzero(answer.y), [p < 0 for p in answer.products]


def _opposite_of_spanning_columns(rows: Matrix) -> list[Scalar]:
    """Minus a sum of columns that span the rest. If their cone holds it, the cone is a subspace."""
    if is_rational(rows):
        return [-sum(row) for row in rows]
    pivots, _ = eliminate(rows)
    return [-add_up([row[i] for i in pivots]) for row in rows]


def _partition(items: list[int], marks: list[bool]) -> tuple[list[int], list[int]]:
    pairs = list(zip(items, marks, strict=True))
    return [item for item, mark in pairs if mark], [item for item, mark in pairs if not mark]

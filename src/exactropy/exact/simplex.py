"""The one exact linear program: a non-negative solution of `A u = b`, or a proof of none.

By Farkas' lemma exactly one of the two exists. HiGHS suggests a basis, a revised simplex finishes
from it in exact arithmetic, and the answer is checked against `A` and `b` before it is returned.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from exactropy.exact.balls import precision
from exactropy.exact.field import Matrix, Scalar, ball, dot, is_rational, subtract_multiple, tidy

# With fewer entries than this, pivoting from scratch is quicker than loading HiGHS.
_WORTH_A_FLOAT_START = 3000


class Feasible(NamedTuple):
    """`A u = b`, where `u` is `weights[j] > 0` at the columns listed and 0 elsewhere."""

    weights: dict[int, Scalar]


class Farkas(NamedTuple):
    """`y.b > 0` although `products`, which is `y A`, has no positive entry."""

    y: list[Scalar]
    products: list[Scalar]


def nonnegative_solution(rows: Matrix, rhs: Sequence[Scalar]) -> Feasible | Farkas:
    """Decide whether `rows u = rhs` for some `u >= 0`. The rows may be dependent."""
    if all(entry == 0 for entry in rhs):
        return Feasible({})
    combine = _combiner(rows, rhs)
    basis = _Basis(rows, rhs)
    if len(rows) * len(rows[0]) >= _WORTH_A_FLOAT_START:
        basis.adopt(_float_basis(rows, rhs))
    answer = basis.make_feasible(combine)
    if not _holds(answer, rows, rhs):
        raise AssertionError("the simplex's answer fails its exact check")
    return answer


def _holds(answer: Feasible | Farkas, rows: Matrix, rhs: Sequence[Scalar]) -> bool:
    if isinstance(answer, Farkas):
        return dot(answer.y, rhs) > 0 and not any(product > 0 for product in answer.products)
    weights = answer.weights.items()
    return all(weight > 0 for _, weight in weights) and all(
        tidy(sum(weight * row[j] for j, weight in weights) - target) == 0
        for row, target in zip(rows, rhs, strict=True)
    )


def _combiner(rows: Matrix, rhs: Sequence[Scalar]) -> Callable[[list[Scalar]], list[Scalar]]:
    """The map from `y` to `y A`."""
    if is_rational([*rows, rhs]):
        matrix = fmpq_mat([list(row) for row in rows])
        return lambda y: list((fmpq_mat([y]) * matrix).entries())
    columns = list(zip(*rows, strict=True))
    return lambda y: [dot(y, column) for column in columns]


def _most_positive(products: list[Scalar]) -> int | None:
    """The place of a positive entry, if there is one; the largest, as far as is quick to tell."""
    with precision(64):
        sizes = products if is_rational([products]) else [ball(entry).mid() for entry in products]
    largest = nlargest(1, range(len(sizes)), key=sizes.__getitem__)
    return next((j for j in [*largest, *range(len(sizes))] if products[j] > 0), None)


def _unit_row(size: int, place: int) -> list[Scalar]:
    return [fmpq(int(i == place)) for i in range(size)]


class _Basis:
    """For each row: its basic column, and `[row of the inverse | value | tie-breakers]`.

    A row with no column yet belongs to a variable that must end at 0.
    """

    def __init__(self, rows: Matrix, rhs: Sequence[Scalar]) -> None:
        self.rows, self.size = rows, len(rows)
        self.columns: list[int | None] = [None] * self.size
        self.table = [[*_unit_row(self.size, i), tidy(fmpq(1) * b)] for i, b in enumerate(rhs)]

    def adopt(self, columns: Sequence[int]) -> None:
        for column in columns:
            direction = self._direction(column)
            if (row := self._vacant_row(direction)) is not None:
                self._pivot(row, column, direction)

    def make_feasible(self, combine: Callable[[list[Scalar]], list[Scalar]]) -> Feasible | Farkas:
        """Let one artificial variable take up every violation, then drive it to 0."""
        violations = [
            value if column is None or value < 0 else 0
            for column, value in zip(self.columns, self._values(), strict=True)
        ]
        violated = [i for i, violation in enumerate(violations) if violation != 0]
        if not violated:
            return self._point()
        goal = min(violated, key=lambda i: self.columns[i] is not None)
        artificial = -1
        self._pivot(goal, artificial, violations)
        self._reset_tie_breakers()
        while self.columns[goal] == artificial and self.table[goal][self.size] != 0:
            y = self.table[goal][: self.size]
            products = combine(y)
            entering = _most_positive(products)
            if entering is None:
                return Farkas(y, products)
            self._enter(entering)
        return self._point()

    def _enter(self, column: int) -> None:
        direction = self._direction(column)
        if (row := self._vacant_row(direction)) is not None:
            self._pivot(row, column, direction)
            self._reset_tie_breakers()
            return
        # The lexicographic ratio test never returns to a basis, however degenerate the problem.
        tied = [i for i, entry in enumerate(direction) if entry > 0]
        place = self.size
        while len(tied) > 1:
            ratios = [tidy(self.table[i][place] / direction[i]) for i in tied]
            least = min(ratios)
            tied = [i for i, ratio in zip(tied, ratios, strict=True) if ratio == least]
            place += 1
        self._pivot(tied[0], column, direction)

    def _pivot(self, row: int, column: int, direction: list[Scalar]) -> None:
        lead = [tidy(entry / direction[row]) for entry in self.table[row]]
        for i, factor in enumerate(direction):
            if i != row and factor != 0:
                self.table[i] = subtract_multiple(self.table[i], factor, lead)
        self.table[row], self.columns[row] = lead, column

    def _direction(self, column: int) -> list[Scalar]:
        entries = [(i, row[column]) for i, row in enumerate(self.rows) if row[column] != 0]
        return [tidy(sum(line[i] * entry for i, entry in entries)) for line in self.table]

    def _vacant_row(self, direction: list[Scalar]) -> int | None:
        vacant = (i for i, column in enumerate(self.columns) if column is None)
        return next((i for i in vacant if direction[i] != 0), None)

    def _reset_tie_breakers(self) -> None:
        for i, line in enumerate(self.table):
            line[self.size + 1 :] = _unit_row(self.size, i)

    def _values(self) -> list[Scalar]:
        return [line[self.size] for line in self.table]

    def _point(self) -> Feasible:
        pairs = zip(self.columns, self._values(), strict=True)
        return Feasible({j: value for j, value in pairs if j is not None and value != 0})


def _float_basis(rows: Matrix, rhs: Sequence[Scalar]) -> list[int]:
    """The columns basic in HiGHS's optimum of: minimise `t` where `A u + t b = b` and `u, t >= 0`.

    That program always has an optimum, and its basis is a good start whichever the answer is.
    """
    import highspy
    import numpy as np

    scaled = []
    with precision(64):
        for row, target in zip(rows, rhs, strict=True):
            points = [ball(entry).mid() for entry in [*row, target]]
            largest = max(map(abs, points))
            scaled.append([float(point / largest) if largest > 0 else 0.0 for point in points])
    matrix = np.array(scaled)
    width = matrix.shape[1]
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("solver", "simplex")
    solver.addVars(width, np.zeros(width), np.full(width, highspy.kHighsInf))
    solver.changeColCost(width - 1, 1.0)
    for line in matrix:
        (places,) = line.nonzero()
        solver.addRow(line[-1], line[-1], len(places), places.astype(np.int32), line[places])
    solver.run()
    statuses = solver.getBasis().col_status[: width - 1]
    return [j for j, status in enumerate(statuses) if status == highspy.HighsBasisStatus.kBasic]

"""The linear program for a proof's weights: solved in floats, then made exact."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from exactropy.caching import cached_property
from exactropy.exact.rationals import from_fraction
from exactropy.exact.simplex import Farkas, nonnegative_solution
from exactropy.proving.linear.forms import (
    CONSTANT,
    Form,
    Information,
    Rational,
    combine,
    from_flint,
    height,
    quotient,
    scaled,
)
from exactropy.proving.linear.problem import Case, Constraint
from exactropy.proving.linear.search.highs import Solution, minimise
from exactropy.proving.linear.verifier import Contradiction

# The row that makes the weights of the strict inequalities, 1 > 0 among them, add up to 1.
_STRICT = -(1 << 62)
_TARGET: Form = {_STRICT: 1}
_NEGLIGIBLE = 1e-9
_LARGEST_DENOMINATOR = 100_000
_MOST_REFINEMENTS = 8
_LARGEST_CORRECTION = 1000
_MOST_SIMPLEX_ENTRIES, _MOST_SOLVED_ENTRIES = 10_000, 1_000_000

_Weights = dict[int, Rational]


class Gap(Enum):
    """Why there is no contradiction to show."""

    UNTRIED = "the program was not set up"
    UNSETTLED = "floats found none, and the program is too large to solve exactly"
    CERTAIN = "the program has been shown exactly to have no solution"


class _Column(NamedTuple):
    """A quantity that is not negative: `weight` times `source`, or with no source the number 1."""

    form: Form
    source: Constraint | Information | None
    weight: Rational = 1
    vanishes: bool = False

    @property
    def cost(self) -> float:
        """Of two proofs equally long, prefer the one with fewer assumptions and variables."""
        size = self.source.scope.bit_count() if isinstance(self.source, Information) else 0
        return 1 + (self.vanishes + size) / 64


class Program:
    """Which combinations of a case's constraints and a pool of quantities are contradictions.

    With `fold`, terms need to cancel only after it has been applied to them.
    """

    def __init__(
        self, case: Case, pool: Iterable[Information], fold: Callable[[Form], Form] | None = None
    ) -> None:
        self._columns = [
            *_constraint_columns(case.constraints),
            *_quantity_columns(case, pool),
            _Column({CONSTANT: 1, _STRICT: 1}, None),
        ]
        self._forms = [fold(column.form) if fold else column.form for column in self._columns]

    def contradiction(self) -> Contradiction | None:
        """A contradiction of small total weight, if floats can find one."""
        if not self._can_cancel():
            return None
        weights = self._refined(self._solution) if self._solution.feasible else None
        return self._assembled(weights) if weights else None

    def settled(self) -> Contradiction | Gap:
        """Decide in exact arithmetic what floats have found no solution to."""
        if self._is_separated_by(self._solution.ray()):
            return Gap.CERTAIN
        rows = _matrix([*self._forms, _TARGET], _MOST_SIMPLEX_ENTRIES)
        if not rows:
            return Gap.UNSETTLED
        answer = nonnegative_solution([row[:-1] for row in rows], [row[-1] for row in rows])
        if isinstance(answer, Farkas):
            return Gap.CERTAIN
        return self._assembled({j: from_flint(weight) for j, weight in answer.weights.items()})

    def shortfall(self, variables: int) -> float:
        """The least multiple of H(variables) that would have to be granted for a contradiction."""
        costs = [0.0] * len(self._forms) + [1.0]
        solution = minimise([*self._forms, {variables: -1}], costs, _TARGET)
        return solution.values[-1] if solution.feasible else float("inf")

    @cached_property
    def _solution(self) -> Solution:
        return minimise(self._forms, [column.cost for column in self._columns], _TARGET)

    def _can_cancel(self) -> bool:
        """A quick test: each term of some strict constraint has a term of the other sign."""
        signs = {(key, c > 0) for form in self._forms for key, c in form.items()}
        return any(
            all(key == _STRICT or (key, c < 0) in signs for key, c in form.items())
            for form in self._forms
            if _STRICT in form
        )

    def _refined(self, solution: Solution) -> _Weights | None:
        """Round the weights, or solve for them exactly on the same columns.

        What is left over may be too small for floats to have seen, as with a coefficient of
        1 + 1e-20: then magnify it, and solve for a correction.
        """
        unit = next(x for x in solution.values if x > _NEGLIGIBLE)
        weights = _rounded(x / unit for x in solution.values)
        for _ in range(_MOST_REFINEMENTS):
            residual = combine((-weight, self._forms[j]) for j, weight in weights.items())
            if residual.pop(_STRICT, 0) >= 0 or min(weights.values()) < 0:
                return None
            if not residual:
                return weights
            if exact := self._solved_on(sorted(weights)):
                return exact
            size = height(residual)
            floors = {j: -float(min(w / size, _LARGEST_CORRECTION)) for j, w in weights.items()}
            costs = [column.cost for column in self._columns]
            correction = minimise(self._forms, costs, scaled(quotient(1, size), residual), floors)
            if not correction.feasible:
                return None
            weights = combine([(1, weights), (size, _rounded(correction.values))])
        return None

    def _solved_on(self, chosen: Sequence[int]) -> _Weights | None:
        rows = _matrix([*(self._forms[j] for j in chosen), _TARGET], _MOST_SOLVED_ENTRIES)
        if not rows:
            return None
        reduced, rank = fmpq_mat(rows).rref()
        weights = {}
        for row in reduced.tolist()[:rank]:
            pivot = next(j for j, entry in enumerate(row) if entry)
            if pivot == len(chosen) or row[-1] < 0:
                return None
            weights[chosen[pivot]] = from_flint(row[-1])
        return weights

    def _is_separated_by(self, ray: dict[int, float]) -> bool:
        """Farkas: whether the ray, rounded, has the target on one side and no column there."""
        with suppress(ZeroDivisionError, KeyError):
            y = {key: _simple(x / ray[_STRICT]) for key, x in ray.items()}
            return all(sum(y[key] * c for key, c in form.items()) <= 0 for form in self._forms)
        return False

    def _assembled(self, weights: _Weights) -> Contradiction:
        constraints = []
        inequalities: list[tuple[Rational, Information]] = []
        vanishing: list[tuple[Rational, Information]] = []
        for j in sorted(j for j, weight in weights.items() if weight):
            _, source, weight, vanishes = self._columns[j]
            weight = quotient(weight * weights[j], 1)
            if isinstance(source, Constraint):
                constraints.append((weight, source))
            elif source:
                (vanishing if vanishes else inequalities).append((weight, source))
        return Contradiction(tuple(constraints), tuple(inequalities), tuple(vanishing))


def _matrix(forms: Sequence[Form], most_entries: int) -> list[list[fmpq]] | None:
    """The forms as the columns of a dense matrix, unless that would be too large."""
    keys = set().union(*forms)
    if len(keys) * len(forms) > most_entries:
        return None
    rows = {key: [fmpq(0)] * len(forms) for key in keys}
    for j, form in enumerate(forms):
        for key, coefficient in form.items():
            rows[key][j] = from_fraction(coefficient)
    return list(rows.values())


def _rounded(values: Iterable[float]) -> _Weights:
    near = ((j, _simple(x)) for j, x in enumerate(values) if abs(x) > _NEGLIGIBLE)
    return {j: weight for j, weight in near if weight}


def _constraint_columns(constraints: Iterable[Constraint]) -> Iterable[_Column]:
    for constraint in constraints:
        form = constraint.form
        largest = height(form)
        unit = 1 if 1e-3 <= largest <= 1e4 else quotient(1, largest)
        for weight in (unit, -unit) if constraint.sign == "=" else (unit,):
            strictness = {_STRICT: 1} if constraint.sign == ">" else {}
            yield _Column(scaled(weight, form) | strictness, constraint, weight)


def _quantity_columns(case: Case, pool: Iterable[Information]) -> Iterable[_Column]:
    for quantity in pool:
        if case.forcing(quantity) is not None:
            yield _Column(quantity.form(), quantity, 1, vanishes=True)
            yield _Column(scaled(-1, quantity.form()), quantity, -1, vanishes=True)
        elif not quantity.shared & ~case.discrete:
            yield _Column(quantity.form(), quantity)


def _simple(x: float) -> Rational:
    if abs(x - round(x)) < _NEGLIGIBLE:
        return round(x)
    return Fraction(x).limit_denominator(_LARGEST_DENOMINATOR)

"""The linear program for a proof's weights: solved in floats, then made exact."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactropy.proving.linear.forms import (
    CONSTANT,
    Form,
    Information,
    Rational,
    combine,
    quotient,
    scaled,
)
from exactropy.proving.linear.problem import Case, Constraint
from exactropy.proving.linear.search.highs import Solution, minimise
from exactropy.proving.linear.verifier import Contradiction

# The row that makes the weights of the strict inequalities, 1 > 0 among them, add up to 1.
_STRICT = -(1 << 62)
_NEGLIGIBLE = 1e-9
_LARGEST_DENOMINATOR = 100_000
_MOST_EXACT_ROWS = 300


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
    """Which combinations of a case's constraints and a pool of quantities are contradictions."""

    def __init__(self, case: Case, pool: Iterable[Information]) -> None:
        self._columns = [
            *_constraint_columns(case.constraints),
            *_quantity_columns(case, pool),
            _Column({CONSTANT: 1, _STRICT: 1}, None),
        ]

    def contradiction(self) -> Contradiction | None:
        """A contradiction of small total weight, if floats can find one."""
        if not self._can_cancel():
            return None
        solution = self._solution
        if not solution.feasible:
            return None
        support = {j: x for j, x in enumerate(solution.values) if x > _NEGLIGIBLE}
        weights = self._rounded(support) or self._exact(list(support))
        return self._assembled(weights) if weights else None

    def settled(self) -> Contradiction | bool:
        """Decide exactly: a contradiction, True if there is certainly none, False if too large."""
        if self._is_separated_by(self._solution.ray()):
            return True
        if len(self._rows(self._columns)) > _MOST_EXACT_ROWS:
            return False
        weights = self._exact(range(len(self._columns)))
        return self._assembled(weights) if weights else True

    def shortfall(self, variables: int) -> float:
        """The least multiple of H(variables) that would have to be granted for a contradiction."""
        forms = [*(column.form for column in self._columns), {variables: -1}]
        solution = minimise(forms, [0.0] * len(self._columns) + [1.0], {_STRICT: 1})
        return solution.values[-1] if solution.feasible else float("inf")

    @cached_property
    def _solution(self) -> Solution:
        costs = [column.cost for column in self._columns]
        return minimise([column.form for column in self._columns], costs, {_STRICT: 1})

    def _can_cancel(self) -> bool:
        """A quick test: each term of some strict constraint has a term of the other sign."""
        signs = {(key, c > 0) for column in self._columns for key, c in column.form.items()}
        return any(
            all(key == _STRICT or (key, c < 0) in signs for key, c in column.form.items())
            for column in self._columns
            if _STRICT in column.form
        )

    def _rounded(self, support: dict[int, float]) -> dict[int, Rational] | None:
        """The nearest simple fractions, with the first constraint as it was written."""
        first = min(support)
        unit = support[first] * abs(float(self._columns[first].weight)) or support[first]
        weights = {j: _simple(x / unit) for j, x in support.items()}
        total = combine((weight, self._columns[j].form) for j, weight in weights.items())
        return weights if total.keys() == {_STRICT} else None

    def _exact(self, chosen: Sequence[int]) -> dict[int, Rational] | None:
        from flint import fmpq

        from exactropy.exact.simplex import Feasible, nonnegative_solution

        columns = [self._columns[j] for j in chosen]
        keys = self._rows(columns)
        if len(keys) > _MOST_EXACT_ROWS:
            return None
        rows: dict[int, list[Any]] = {key: [0] * len(columns) for key in keys}
        for j, column in enumerate(columns):
            for key, coefficient in column.form.items():
                rows[key][j] = fmpq(coefficient.numerator, coefficient.denominator)
        answer = nonnegative_solution(list(rows.values()), [fmpq(key == _STRICT) for key in keys])
        if not isinstance(answer, Feasible):
            return None
        return {chosen[j]: quotient(int(w.p), int(w.q)) for j, w in answer.weights.items()}

    def _is_separated_by(self, ray: dict[int, float]) -> bool:
        """Farkas: whether the ray, rounded, has the target on one side and no column there."""
        with suppress(ZeroDivisionError, KeyError):
            y = {key: _simple(x / ray[_STRICT]) for key, x in ray.items()}
            forms = (column.form.items() for column in self._columns)
            return all(sum(y[key] * c for key, c in form) <= 0 for form in forms)
        return False

    def _assembled(self, weights: dict[int, Rational]) -> Contradiction:
        constraints, inequalities, vanishing = [], [], []
        for j in sorted(j for j, weight in weights.items() if weight):
            _, source, weight, vanishes = self._columns[j]
            weight = quotient(weight * weights[j], 1)
            if isinstance(source, Constraint):
                constraints.append((weight, source))
            elif source:
                (vanishing if vanishes else inequalities).append((weight, source))
        return Contradiction(tuple(constraints), tuple(inequalities), tuple(vanishing))

    @staticmethod
    def _rows(columns: Iterable[_Column]) -> list[int]:
        return list({_STRICT}.union(*(column.form for column in columns)))


def _constraint_columns(constraints: Iterable[Constraint]) -> Iterable[_Column]:
    for constraint in constraints:
        form = constraint.form
        largest = max(map(abs, form.values()), default=1)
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

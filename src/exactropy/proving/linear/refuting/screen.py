"""A case as float matrices, to screen many candidates at once by their joint entropies in bits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from exactropy.proving.linear.forms import Form, height, quotient, scaled
from exactropy.proving.linear.problem import Case
from exactropy.proving.linear.search.pools import complete_blocks

Floats = NDArray[np.float64]

TOLERANCE = 1e-11
_PLAIN_DENOMINATOR = 10**7
_MOST_CLEAR, _MOST_BORDERLINE = 6, 200


class Screen:
    """`known` gives the constant and each known parameter in bits; the other parameters are 0."""

    def __init__(self, case: Case, known: Mapping[int, float]) -> None:
        self.case, self.known, self.blocks = case, known, complete_blocks(case)
        self.forms = [_normalised(constraint.form) for constraint in case.constraints]
        vanishing = [q.form() for structure, _ in case.structures for q in structure.definition()]
        self.sets = sorted({key for form in self.forms + vanishing for key in form if key > 0})
        self.matrix = self._columns(self.forms)
        self.offsets = np.array(
            [sum(known.get(key, 0) * float(c) for key, c in form.items()) for form in self.forms]
        )
        # No information is negative, so all of them vanish if their sum does.
        self._vanishing = self._columns(vanishing).sum(axis=1)
        self._strict = np.array([constraint.sign == ">" for constraint in case.constraints])
        self._equal = np.array([constraint.sign == "=" for constraint in case.constraints])
        coefficients = (c for form in self.forms for c in form.values())
        self._is_delicate = any(c.denominator > _PLAIN_DENOMINATOR for c in coefficients)

    def has_structure(self, entropies: Floats) -> NDArray[np.bool_]:
        slack: Floats = entropies @ self._vanishing
        return slack < TOLERANCE

    def appraise(self, entropies: Floats) -> tuple[Floats, Floats]:
        """For each row, the least margin of the strict constraints, and how far the rest fail."""
        values = entropies @ self.matrix + self.offsets
        margin = values[:, self._strict].min(axis=1, initial=np.inf)
        missed = np.abs(values[:, self._equal]).sum(axis=1) + entropies @ self._vanishing
        short = np.minimum(values[:, ~self._strict & ~self._equal], 0).sum(axis=1)
        return np.minimum(margin, 1e6), missed - short

    def promising(self, entropies: Floats) -> list[int]:
        """Rows worth an exact test, the simplest first.

        Where a coefficient is as delicate as 1 + 1e-20, that includes those that floats call equal.
        """
        margin, failure = self.appraise(entropies)
        meets = failure < TOLERANCE
        rows = _simplest(entropies, meets & (margin > TOLERANCE))[:_MOST_CLEAR]
        if self._is_delicate:
            rows += _simplest(entropies, meets & (margin > -TOLERANCE))[:_MOST_BORDERLINE]
        return rows

    def _columns(self, forms: Sequence[Form]) -> Floats:
        matrix = np.zeros((len(self.sets), len(forms)))
        rows = {variables: i for i, variables in enumerate(self.sets)}
        for j, form in enumerate(forms):
            for key in form.keys() & rows.keys():
                matrix[rows[key], j] = form[key]
        return matrix


def distinct(entropies: Floats) -> NDArray[np.intp]:
    """The first of each kind of row, told apart by one generic projection."""
    generic = np.sqrt(np.arange(entropies.shape[1]) + np.pi)
    return np.unique((entropies @ generic).round(9), return_index=True)[1]


def _simplest(entropies: Floats, chosen: NDArray[np.bool_]) -> list[int]:
    rows = np.flatnonzero(chosen)
    rows = rows[distinct(entropies[rows])]
    return list(rows[np.argsort(entropies[rows].sum(axis=1), kind="stable")])


def _normalised(form: Form) -> Form:
    return scaled(quotient(1, height(form)), form)

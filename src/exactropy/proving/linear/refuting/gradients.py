"""Gradient ascent over joint distributions of bits, for claims that fail only narrowly."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from exactropy.proving.linear.refuting.screen import Floats, Screen
from exactropy.proving.linear.witness import Witness

_MOST_BLOCKS = 5
_STARTS, _STEPS, _RATE = 96, 500, 0.15
_MOST_ROUNDED = 3
_LOWEST_LOGIT = -40
_DENOMINATORS = (10, 20, 50, 100, 300, 10**3, 10**4, 10**5, 10**6, 10**8)


def optimised(screen: Screen) -> Iterator[Witness]:
    """The best tables found for a lone constraint, each rounded to ever finer fractions."""
    size = len(screen.blocks)
    if len(screen.forms) > 1 or screen.case.structures or not 0 < size <= _MOST_BLOCKS:
        return
    leaders = [block & -block for block in screen.blocks]
    cells = [sum(b for i, b in enumerate(leaders) if cell >> i & 1) for cell in range(2**size)]
    events = [
        (row, s, part) for row, s in enumerate(screen.sets) for part in {c & s for c in cells}
    ]
    incidence = np.array([[c & s == part for _, s, part in events] for c in cells], dtype=float)
    tables, values = _ascend(incidence, np.array([screen.matrix[row, 0] for row, *_ in events]))
    outcomes = [tuple(cell >> i & 1 for i in range(screen.case.size)) for cell in cells]
    for table in tables[np.argsort(-values)[:_MOST_ROUNDED]]:
        for denominator in _DENOMINATORS:
            weights = (round(p * denominator) for p in table)
            if rows := [row for row in zip(outcomes, weights, strict=True) if row[1]]:
                yield Witness.of(rows)


def _ascend(incidence: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
    """Adam on the logits, from many starts at once, for the sum of -c P(event) ln P(event)."""
    chance = np.random.default_rng(0)
    logits = chance.normal(size=(_STARTS, len(incidence))) * chance.uniform(1, 6, (_STARTS, 1))
    mean, square = np.zeros_like(logits), np.zeros_like(logits)
    for _ in range(_STEPS):
        logits = np.maximum(logits - logits.max(axis=1, keepdims=True), _LOWEST_LOGIT)
        tables = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        surprises = -(np.log(tables @ incidence) * coefficients) @ incidence.T
        values = (tables * surprises).sum(axis=1)
        gradient = tables * (surprises - values[:, None])
        mean, square = 0.8 * mean + 0.2 * gradient, 0.95 * square + 0.05 * gradient**2
        logits += _RATE * mean / (np.sqrt(square) + 1e-14)
    return tables, values

"""Give each variable a member of a palette: in every way if they are few, else by local search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactropy.proving.linear.refuting.palettes import Palette
from exactropy.proving.linear.refuting.screen import Floats, Screen
from exactropy.proving.linear.witness import Witness

Choices = NDArray[np.intp]

_MOST_VARIED = 5
_MOST_SWEEPS = 6
_LARGEST_POPULATION = 200
_PENALTIES = (1.0, 3.0, 10.0, 100.0)


class Batch(NamedTuple):
    """Candidates: a row of `choices`, one for each block, has that row of `entropies`."""

    screen: Screen
    palette: Palette
    choices: Choices
    entropies: Floats

    def witness(self, row: int) -> Witness:
        """One variable of each block takes the block's values, and the others are constant."""
        columns = [self.palette.variables[0]] * self.screen.case.size
        for block, choice in zip(self.screen.blocks, self.choices[row], strict=True):
            columns[(block & -block).bit_length() - 1] = self.palette.variables[choice]
        return Witness.of(zip(zip(*columns, strict=True), self.palette.weights, strict=True))


def batches(screen: Screen, palette: Palette, effort: int) -> Iterator[Batch]:
    """About `effort` joint entropies' worth of candidates."""
    size = len(screen.blocks)
    affordable = effort // (max(1, len(screen.sets)) * max(1, size // 16))
    varied = sum(palette.choices**count <= affordable for count in range(1, size + 1))
    if varied == size:
        yield _batch(screen, palette, _grid(screen, palette.choices, size))
        return
    patterns = _batch(screen, palette, _patterns(size, palette.choices)[-max(size, affordable) :])
    yield patterns
    yield _batch(screen, palette, _grid(screen, palette.choices, min(varied, _MOST_VARIED)))
    sweep = size * palette.choices
    if population := min(affordable // (sweep * _MOST_SWEEPS), _LARGEST_POPULATION):
        yield from _climb(patterns, population)


def _grid(screen: Screen, choices: int, varied: int) -> Choices:
    """Every assignment to the blocks that weigh most in the constraints; the rest are constant."""
    weights = np.abs(screen.matrix).sum(axis=1)
    shares = [sum(weights[[bool(block & s) for s in screen.sets]]) for block in screen.blocks]
    places = np.sort(np.argsort(np.negative(shares), kind="stable")[:varied])
    grid = np.zeros((choices**varied, len(screen.blocks)), dtype=np.intp)
    grid[:, places] = np.indices((choices,) * varied).reshape(varied, len(grid)).T
    return grid


def _patterns(size: int, choices: int) -> Choices:
    """On each run of neighbouring variables: one member throughout, or the members in turn."""
    places = np.arange(size)
    runs = np.array([(i <= places) & (places < j) for j in range(size + 1) for i in range(j)])
    return np.concatenate([runs.astype(np.intp), runs * (places % (choices - 1) + 1)])


def _climb(patterns: Batch, population: int) -> Iterator[Batch]:
    """Let each variable in turn take its best member, with ties broken at random."""
    screen, palette = patterns.screen, patterns.palette
    size, count = len(screen.blocks), palette.choices
    chance = np.random.default_rng(0)
    current = chance.integers(count, size=(population, size))
    current[0] = patterns.choices[len(patterns.choices) - size]
    penalties = np.resize(_PENALTIES, population).repeat(count)
    for _ in range(_MOST_SWEEPS):
        for place in chance.permutation(size):
            trials = current.repeat(count, axis=0)
            trials[:, place] = np.resize(np.arange(count), len(trials))
            batch = _batch(screen, palette, trials)
            yield batch
            margin, failure = screen.appraise(batch.entropies)
            score = margin - penalties * failure + chance.random(len(trials)) * 1e-3
            current[:, place] = score.reshape(population, count).argmax(axis=1)


def _batch(screen: Screen, palette: Palette, choices: Choices) -> Batch:
    joints = {0: np.zeros(len(choices), dtype=np.intp)}
    entropies = np.empty((len(screen.sets), len(choices)))
    for row, variables in enumerate(screen.sets):
        part = 0
        for place, block in enumerate(screen.blocks):
            if block & variables:
                if part | block not in joints:
                    joints[part | block] = palette.join[joints[part], choices[:, place]]
                part |= block
        entropies[row] = palette.entropies[joints[part]]
    return Batch(screen, palette, choices, entropies.T)

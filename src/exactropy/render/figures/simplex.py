"""The triangle of distributions on three outcomes, with contours, constraints and a solution."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations, cycle
from typing import NamedTuple

from exactropy.render.figures.canvas import ACCENT, Plot, drawing

_CORNERS = ((0.0, 0.0), (1.0, 0.0), (0.5, math.sqrt(3) / 2))
_STEPS = 120


class Line(NamedTuple):
    """The distributions under which the mean of `excess`, feature less target, is 0."""

    label: str
    excess: Sequence[float]


class Scene(NamedTuple):
    corners: Sequence[str]
    lines: Sequence[Line]
    solution: Sequence[float]
    solution_label: str
    #: The contours are of entropy relative to weights with these logarithms, in `nats` nats.
    log_weights: Sequence[float]
    nats: float
    contour_label: str


def _place(masses: Sequence[float]) -> tuple[float, float]:
    x, y = (sum(m * corner[k] for m, corner in zip(masses, _CORNERS, strict=True)) for k in (0, 1))
    return x, y


def _crossings(excess: Sequence[float]) -> list[tuple[float, float]]:
    """Where a constraint's line meets the edges of the triangle."""
    points = [corner for corner, e in zip(_CORNERS, excess, strict=True) if e == 0]
    for i, j in combinations(range(3), 2):
        if min(excess[i], excess[j]) < 0 < max(excess[i], excess[j]):
            share = excess[j] / (excess[j] - excess[i])
            points.append(_place([share if k == i else (1 - share) * (k == j) for k in range(3)]))
    return points


def _height(masses: Sequence[float], scene: Scene) -> float:
    pairs = zip(masses, scene.log_weights, strict=True)
    return -sum(m * (math.log(m) - log_weight) for m, log_weight in pairs if m) / scene.nats


def simplex(scene: Scene) -> Plot:
    grid = [
        (i / _STEPS, j / _STEPS, (_STEPS - i - j) / _STEPS)
        for i in range(_STEPS + 1)
        for j in range(_STEPS + 1 - i)
    ]
    xs, ys = zip(*map(_place, grid), strict=True)
    heights = [_height(masses, scene) for masses in grid]
    with drawing((6.4, 4.6)) as (plot, axes):
        filled = axes.tricontourf(xs, ys, heights, levels=12, cmap="Blues", alpha=0.75)
        axes.tricontour(xs, ys, heights, list(filled.levels), colors="white", linewidths=0.6)
        plot.figure.colorbar(filled, shrink=0.7, label=scene.contour_label)
        axes.fill(*zip(*_CORNERS, strict=True), fill=False, edgecolor="0.25")
        for (x, y), label in zip(_CORNERS, scene.corners, strict=True):
            axes.annotate(
                label, (x, y), (0, 7 if y else -15), textcoords="offset points", ha="center"
            )
        for line, style in zip(scene.lines, cycle(["-", "--", ":", "-."])):
            if points := _crossings(line.excess):
                axes.plot(
                    *zip(*points, strict=True), style, color=ACCENT, linewidth=2, label=line.label
                )
        point = _place(scene.solution)
        axes.plot(
            *point,
            "o",
            color="black",
            markeredgecolor="white",
            markersize=9,
            label=scene.solution_label,
        )
        plot.figure.legend(loc="upper left", handlelength=1.2)
        axes.set(aspect="equal", xlim=(-0.05, 1.05), ylim=(-0.08, 0.95))
        axes.set_axis_off()
    return plot

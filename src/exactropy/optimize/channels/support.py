"""A proof of where the optimum is: equations on its support, inequalities off it."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from exactropy.optimize.channels.arrays import Array
from exactropy.optimize.channels.conditions import Conditions, conditions_of
from exactropy.optimize.channels.optimum import Estimate
from exactropy.optimize.channels.problems import Problem
from exactropy.optimize.channels.ties import is_tied
from exactropy.optimize.krawczyk import Root, certify
from exactropy.optimize.newton import Vector, find_zero

_MOST_ADDITIONS = 6
# A weight that stands in for 0 where that would make a condition infinite.
_NEGLIGIBLE = arb((1, -(2**60)))


class SupportSystem:
    """F_i(x) = 0 for one unknown i of each of `groups`, whose members are equal; the rest are 0.

    Its own unknowns are logarithms, so any zero is positive, and a mass of e^-1000 is no obstacle.
    """

    def __init__(self, problem: Problem, groups: list[list[int]]) -> None:
        self.problem, self.groups = problem, groups
        self._kept = sorted({problem.size, *(i for group in groups for i in group)})
        place = {i: k for k, i in enumerate(self._kept)}
        self._places = [[place[i] for i in group] for group in groups]
        self._leaders = [places[0] for places in self._places]
        self._known: tuple[int, Conditions] | None = None

    def point(self, logs: Vector, elsewhere: arb | int = 0) -> Array:
        """All the unknowns of the problem."""
        x = np.full(self.problem.size + 1, arb(elsewhere), dtype=object)
        for group, log in zip(self.groups, logs, strict=True):
            x[group] = log.exp()
        return x

    def residual(self, x: Vector) -> Vector:
        return list(self._conditions().slacks(self.point(x)[self._kept])[self._leaders])

    def jacobian(self, x: Vector) -> arb_mat:
        point = self.point(x)[self._kept]
        rows = self._conditions().jacobian(point)[self._leaders] * point
        return arb_mat(
            [rows[:, places].sum(axis=1).tolist() for places in self._places]
        ).transpose()

    def _conditions(self) -> Conditions:
        if self._known is None or self._known[0] < ctx.prec:
            self._known = ctx.prec, conditions_of(self.problem, self._kept[:-1])
        return self._known[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_known": None}


def certified_optimum(problem: Problem, estimate: Estimate) -> tuple[SupportSystem, Root] | None:
    """A root that meets every optimality condition, if the working precision can show one."""
    groups = [*problem.classes, [problem.size]]
    used = estimate.used(groups)
    logs = [estimate.point[group[0]].log() for group in used]
    everywhere = conditions_of(problem, range(problem.size))
    for _ in range(_MOST_ADDITIONS):
        system = SupportSystem(problem, used)
        root = certify(system, logs) or certify(system, find_zero(system, logs))
        if root is None:
            return None
        logs = root.enclosure(ctx.prec * 3 // 4)
        slacks = everywhere.slacks(system.point(logs))
        unused = [group for group in groups if group not in used and not slacks[group[0]] > 0]
        if all(slacks[group[0]].contains(0) and is_tied(problem, group, used) for group in unused):
            return system, root
        slacks = everywhere.slacks(system.point(logs, _NEGLIGIBLE))
        worst = min(unused, key=lambda group: slacks[group[0]].mid())
        if not slacks[worst[0]] < 0:
            return None
        used, logs = [*used, worst], [*logs, estimate.point[worst[0]].log()]
    return None

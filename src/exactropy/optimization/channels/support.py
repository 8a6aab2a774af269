"""A proof of where the optimum is: equations on its support, inequalities off it."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from exactropy.exact.balls import dyadic
from exactropy.optimization.channels import ties
from exactropy.optimization.channels.arrays import Array
from exactropy.optimization.channels.conditions import Conditions, conditions_of
from exactropy.optimization.channels.optimum import Estimate
from exactropy.optimization.channels.problems import CapacityProblem, Problem
from exactropy.optimization.krawczyk import Root, certify
from exactropy.optimization.newton import Vector, find_zero

_MOST_ADDITIONS = 6
# A weight that stands in for 0 where that would make a condition infinite.
_NEGLIGIBLE = arb((1, -(2**60)))


class SupportSystem:
    """F_i(x) = 0 for one unknown i of each of `groups`, whose members are equal.

    The other weights are 0, and the slope, unless it is among the groups, is `slope`.
    Its own unknowns are logarithms, so any zero is positive, and a mass of e^-1000 is no obstacle.
    """

    def __init__(self, problem: Problem, groups: list[list[int]], slope: fmpq) -> None:
        self.problem, self.groups, self.slope = problem, groups, slope
        self._kept = sorted({problem.size, *(i for group in groups for i in group)})
        place = {i: k for k, i in enumerate(self._kept)}
        self._places = [[place[i] for i in group] for group in groups]
        self._leaders = [places[0] for places in self._places]
        self._known: tuple[int, Conditions] | None = None

    def point(self, logs: Vector, elsewhere: arb | int = 0) -> Array:
        """All the unknowns of the problem."""
        x = np.full(self.problem.size + 1, arb(elsewhere), dtype=object)
        x[-1] = arb(self.slope)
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

    def is_tied(self, group: list[int]) -> bool:
        """Whether the condition of an unused `group` holds with equality at the zero."""
        letters = [other for other in self.groups if other != [self.problem.size]]
        if group == [self.problem.size]:
            return _costs_just_the_budget(self.problem, letters)
        is_tight = bool(self.slope) or len(letters) < len(self.groups)
        return ties.is_tied(self.problem, group, letters, is_tight)


def _costs_just_the_budget(problem: Problem, groups: list[list[int]]) -> bool:
    """Then any mix of `groups` does too, and their conditions leave the slope open."""
    return isinstance(problem, CapacityProblem) and not any(problem.excesses[g[0]] for g in groups)


def certified_optimum(problem: Problem, estimate: Estimate) -> tuple[SupportSystem, Root] | None:
    """A root that meets every optimality condition, if the working precision can show one."""
    groups = [*problem.classes, [problem.size]]
    used, slope = estimate.used(groups), fmpq(0)
    if _costs_just_the_budget(problem, letters := estimate.used(problem.classes)):
        used, slope = letters, dyadic(estimate.point[-1].mid())
    logs = [estimate.point[group[0]].log() for group in used]
    everywhere = conditions_of(problem, range(problem.size))
    for _ in range(_MOST_ADDITIONS):
        system = SupportSystem(problem, used, slope)
        root = certify(system, logs) or certify(system, find_zero(system, logs))
        if root is None:
            return None
        logs = root.enclosure(ctx.prec * 3 // 4)
        slacks = everywhere.slacks(system.point(logs))
        doubtful = [group for group in groups if group not in used and not slacks[group[0]] > 0]
        if all(slacks[group[0]].contains(0) and system.is_tied(group) for group in doubtful):
            return system, root
        slacks = everywhere.slacks(system.point(logs, _NEGLIGIBLE))
        worst = min(doubtful, key=lambda group: slacks[group[0]].mid())
        if slope or not slacks[worst[0]] < 0:
            return None
        used, logs = [*used, worst], [*logs, estimate.point[worst[0]].log()]
    return None

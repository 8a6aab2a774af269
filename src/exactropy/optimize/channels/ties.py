"""Channels with many optimal inputs, where the rows that they use are linearly dependent.

The optima then form a polytope, and each of its vertices is the only optimum on its own support.
"""

from __future__ import annotations

from flint import arb, fmpq, fmpq_mat

from exactropy.exact.balls import dyadic
from exactropy.exact.field import dot, is_rational
from exactropy.exact.simplex import Feasible, nonnegative_solution
from exactropy.optimize.channels.optimum import Estimate
from exactropy.optimize.channels.problems import CapacityProblem, Problem

# Below this share of the whole, a weight at a vertex is taken for a rounded 0.
_NEGLIGIBLE = fmpq(1, 10**9)
_MOST_CLASSES = 64


def _features(problem: Problem, groups: list[list[int]], is_tight: bool) -> list[list[fmpq]] | None:
    """For each class of inputs, its mean row, and its cost if that binds; None if not rational."""
    if not isinstance(problem, CapacityProblem) or len(groups) > _MOST_CLASSES:
        return None
    if not (problem.channel.is_rational and is_rational([problem.excesses])):
        return None
    return [problem.mean_row(group) + [problem.excesses[group[0]]] * is_tight for group in groups]


def vertex(problem: Problem, estimate: Estimate) -> Estimate | None:
    """A guess at an optimum with the same output and fewer inputs, if there is one."""
    groups = estimate.used(problem.classes)
    features = _features(problem, groups, estimate.is_tight)
    if features is None or fmpq_mat(features).rank() == len(groups):
        return None
    weights = [dyadic(estimate.point[group[0]].mid()) * len(group) for group in groups]
    columns = list(zip(*features, strict=True))
    basic = nonnegative_solution(columns, [dot(weights, column) for column in columns])
    assert isinstance(basic, Feasible)
    point = list(estimate.point)
    support = [problem.size] * estimate.is_tight
    for k, weight in basic.weights.items():
        for x in groups[k] if weight > _NEGLIGIBLE * sum(weights) else ():
            point[x] = arb(weight / len(groups[k]))
            support.append(x)
    return Estimate(point, support)


def is_tied(problem: Problem, group: list[int], used: list[list[int]]) -> bool:
    """Whether the condition of `group` is exactly a linear combination of those `used`.

    So it is if one combination gives its row, its entropy and, where that binds, its cost.
    """
    inputs = [other for other in used if other != [problem.size]]
    if not isinstance(problem, CapacityProblem) or group == [problem.size]:
        return False
    features = _features(problem, [group, *inputs], is_tight=len(inputs) < len(used))
    if features is None:
        return False
    own, others = fmpq_mat(features[:1]), fmpq_mat(features[1:])
    # The rows used are independent, since their root was certified.
    shares = (others * others.transpose()).solve(others * own.transpose()).transpose()
    entropy = dot([problem.entropies[other[0]] for other in inputs], shares.entries())
    return shares * others == own and problem.entropies[group[0]].compare(entropy) == 0

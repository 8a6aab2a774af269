"""Problems with many optima, where the letters that they use are linearly dependent.

The optima then form a polytope, and each of its vertices is the only optimum on its own support.
"""

from __future__ import annotations

from flint import arb, fmpq, fmpq_mat

from exactropy.exact.balls import dyadic
from exactropy.exact.field import Matrix, dot, is_rational
from exactropy.exact.simplex import Feasible, nonnegative_solution
from exactropy.optimization.channels.optimum import Estimate
from exactropy.optimization.channels.problems import CapacityProblem, Problem

# Below this share of the whole, a weight at a vertex is taken for a rounded 0.
_NEGLIGIBLE = fmpq(1, 10**9)
_MOST_CLASSES = 64


def _features(problem: Problem, groups: list[list[int]], is_tight: bool) -> Matrix | None:
    """For each class of letters, the rationals in which its condition is linear, if there are any.

    For an input they are its row, and its cost if that binds; its entropy is checked apart. For a
    reproduction, at the slope 0, they say which letters it may stand for.
    """
    if len(groups) > _MOST_CLASSES:
        return None
    if isinstance(problem, CapacityProblem):
        rows = [problem.mean_row(xs) + [problem.excesses[xs[0]]] * is_tight for xs in groups]
        return rows if is_rational(rows) else None
    allowed = [[d is not None for d in row] for row in problem.excesses]
    rows = [[1, *(fmpq(sum(row[y] for y in ys), len(ys)) for row in allowed)] for ys in groups]
    return None if is_tight else rows


def vertex(problem: Problem, estimate: Estimate) -> Estimate | None:
    """A guess at an optimum that uses fewer letters, if there is one."""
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


def is_tied(problem: Problem, group: list[int], used: list[list[int]], is_tight: bool) -> bool:
    """Whether the condition of `group` is exactly a linear combination of those of `used`."""
    features = _features(problem, [group, *used], is_tight)
    if features is None or fmpq_mat(features[1:]).rank() < len(used):
        return False
    own, others = fmpq_mat(features[:1]), fmpq_mat(features[1:])
    shares = (others * others.transpose()).solve(others * own.transpose()).transpose()
    if shares * others != own or not isinstance(problem, CapacityProblem):
        return bool(shares * others == own)
    entropy = dot([problem.entropies[other[0]] for other in used], shares.entries())
    return problem.entropies[group[0]].compare(entropy) == 0

"""The capacity of a discrete memoryless channel, with or without a limit on the mean cost."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError, Undecided
from exactropy.exact.field import Scalar, dot, scalar
from exactropy.exact.functions import maximum, minimum
from exactropy.exact.value import ZERO, Value
from exactropy.limits import Limit
from exactropy.measures.channels import mutual_information
from exactropy.measures.shannon import kl_divergence
from exactropy.optimization.channels.optimum import Estimate, Method, Optimum
from exactropy.optimization.channels.ordering import is_at_most, no_closed_form
from exactropy.optimization.channels.problems import CapacityProblem
from exactropy.optimization.channels.square import square_optimum
from exactropy.optimization.channels.symmetry import grouped, keys_of

LETTERS = Limit("the number of distinct inputs or reproductions to optimise over", 1024)

_MOST_CLASSES_TRIED = 4


class Budget(NamedTuple):
    """The mean of `costs`, one for each input, is at most `most`."""

    costs: Sequence[Value]
    most: Value


def capacity(channel: Channel, budget: Budget | None = None) -> Optimum:
    excesses = _excesses(channel, budget)
    letters = _useful_inputs(channel, excesses)
    LETTERS.enforce(len(letters))
    kept = Channel.trusted([channel.rows[x] for x in letters], range(len(letters)))
    is_bound = not all(is_at_most(excesses[x], 0) for x in letters)
    problem = CapacityProblem(kept, [excesses[x] if is_bound else -1 for x in letters])
    return _solve(problem, is_bound).among(letters, channel.inputs)


def _excesses(channel: Channel, budget: Budget | None) -> list[Scalar]:
    """Each input's cost less the budget."""
    if budget is None:
        return [-1] * len(channel)
    if len(budget.costs) != len(channel):
        raise InputError(f"there are {len(budget.costs)} costs for {len(channel)} inputs")
    if not all(cost.is_finite for cost in budget.costs):
        raise InputError("a cost is infinite", hint="Leave that input out of the matrix.")
    cheapest = minimum(*budget.costs)
    if budget.most.compare(cheapest) == -1:
        raise InputError(f"no input is within the budget: the cheapest costs {cheapest!r}")
    if not any(is_at_most(cost, budget.most) for cost in budget.costs):
        hint = "State the range of each symbol."
        raise Undecided("it is not known whether any input is within the budget", hint=hint)
    return [scalar(cost - budget.most) if budget.most.is_finite else -1 for cost in budget.costs]


def _useful_inputs(channel: Channel, excesses: Sequence[Scalar]) -> list[int]:
    """The cheapest of each set of equal rows; none over budget, unless another is under it."""
    alike = grouped(tuple(keys_of(row)) for row in channel)
    cheapest = sorted(min(group, key=lambda x: Value(excesses[x])) for group in alike)
    if all(is_at_most(0, excess) for excess in excesses):
        return [x for x in cheapest if not excesses[x]]
    return cheapest


def _solve(problem: CapacityProblem, is_bound: bool) -> Optimum:
    is_symbolic = problem.channel.is_symbolic or any(Value(e).is_symbolic for e in problem.excesses)
    free = CapacityProblem(problem.channel, [-1] * problem.size) if is_bound else problem
    if found := _without_search(free, is_symbolic):
        overrun = _overrun(problem, found.certified_law()) if is_bound else ZERO
        if is_at_most(overrun, 0):
            return found
        if problem.size == 2 and is_at_most(0, overrun):
            return _on_budget(problem)
    if is_symbolic:
        raise no_closed_form()
    from exactropy.optimization.channels.numerical import solve_numerically

    return solve_numerically(problem, partial(_suggested, problem))


def _without_search(problem: CapacityProblem, is_symbolic: bool) -> Optimum | None:
    uniform = Distribution.uniform(problem.size)
    if len(problem.classes) == 1:
        row, output = problem.channel.rows[0], problem.channel.output(uniform)
        return Optimum(kl_divergence(row, output), uniform, Method.SYMMETRY)
    if problem.size > 2 and not is_symbolic:
        return None
    guesses = (square_optimum(problem, used) for used in _supports(problem.classes))
    found = next(filter(None, guesses), None)
    return found or (_if_optimal(problem, uniform) if is_symbolic else None)


def _supports(classes: list[list[int]]) -> list[list[list[int]]]:
    """All the classes, and then, if they are few, every smaller choice of them."""
    sizes = range(len(classes) - 1, 1, -1) if len(classes) <= _MOST_CLASSES_TRIED else ()
    return [classes, *(list(used) for size in sizes for used in combinations(classes, size))]


def _on_budget(problem: CapacityProblem) -> Optimum:
    """For two inputs whose best mix is over budget. I is concave, so it rises up to the budget."""
    p = _spending_all(problem, [0], [1])
    first, second = (kl_divergence(row, problem.channel.output(p)) for row in problem.channel)
    slope = (second - first) / (problem.excesses[1] - problem.excesses[0])
    return Optimum(mutual_information(p, problem.channel), p, Method.BUDGET, slope)


def _spending_all(problem: CapacityProblem, first: list[int], second: list[int]) -> Distribution:
    """The mix of two classes of inputs, one under budget and one over, that meets it exactly."""
    a, b = Value(problem.excesses[first[0]]), Value(problem.excesses[second[0]])
    masses = dict.fromkeys(first, b / (b - a) / len(first))
    masses |= dict.fromkeys(second, a / (a - b) / len(second))
    return Distribution.trusted([masses.get(x, ZERO) for x in range(problem.size)])


def _suggested(problem: CapacityProblem, estimate: Estimate) -> Optimum | None:
    """A closed form on the support that the search found."""
    used = estimate.used(problem.classes)
    if (p := estimate.plain_law()) and (found := _if_optimal(problem, p)):
        return found
    if not estimate.is_tight:
        found = square_optimum(problem, used)
        is_within = found and is_at_most(_overrun(problem, found.certified_law()), 0)
        return found if is_within else None
    if len(used) == 2 and problem.excesses[used[0][0]] * problem.excesses[used[1][0]] < 0:
        return _if_optimal(problem, _spending_all(problem, *used))
    return None


def _overrun(problem: CapacityProblem, p: Distribution) -> Value:
    return Value(dot(list(p), problem.excesses))


def _if_optimal(problem: CapacityProblem, p: Distribution) -> Optimum | None:
    """`p` is optimal if it is within budget, and the upper bound for some slope is I(p) itself."""
    if not is_at_most(_overrun(problem, p), 0):
        return None
    output, nats = problem.channel.output(p), mutual_information(p, problem.channel)
    gains = [kl_divergence(row, output) - nats for row in problem.channel]
    pairs = list(zip(gains, problem.excesses, strict=True))
    slope = maximum(ZERO, *(gain / excess for gain, excess in pairs if excess > 0))
    if slope.is_finite and all(is_at_most(gain, slope * excess) for gain, excess in pairs):
        return Optimum(nats, p, Method.CONDITIONS, slope)
    return None

"""Muroga's closed form, for inputs that tell apart just as many kinds of output.

On the support, KL(W_x || q) = C is linear in b = ln q + C: it reads W b = -H(W_x). If W is square
and invertible there, then C = ln sum e^b, q = e^(b - C) and p = q W^-1. That is the optimum if p
has no negative mass, and no other input has a greater divergence from q.

Classes of alike inputs count as one input, and proportional columns as one output.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from flint import fmpq

from exactropy.distributions.finite import Distribution
from exactropy.exact.field import Matrix, Scalar, add_up, dot, scalar
from exactropy.exact.functions import exp, ln
from exactropy.exact.matrices import UNKNOWNS, identity_of, inverse, simplest
from exactropy.exact.operation import Operation
from exactropy.exact.value import ZERO, Value, product, total
from exactropy.optimization.channels.optimum import Method, Optimum
from exactropy.optimization.channels.ordering import is_at_most
from exactropy.optimization.channels.problems import CapacityProblem

if TYPE_CHECKING:
    from sympy import Expr

# A formula with more logarithms, or longer exponents, says less than its digits do.
_MOST_LOGS, _MOST_BITS_IN_EXPONENTS = 256, 64
_MOST_BITS_MULTIPLIED_OUT = 128

# Pairs (c, x) that stand for the sum of c ln x.
Logs = list[tuple[Scalar, Scalar]]


def square_optimum(problem: CapacityProblem, used: list[list[int]]) -> Optimum | None:
    """The unconstrained optimum, if it is positive on the classes `used` and has this form."""
    if len(used) ** 2 > _MOST_LOGS:
        return None
    rows = [list(map(scalar, problem.channel.rows[group[0]])) for group in used]
    means = list(map(problem.mean_row, used))
    kinds = _proportional_columns(means)
    is_small = problem.channel.is_rational or len(used) <= UNKNOWNS.most
    if len(kinds) != len(used) or not is_small:
        return None
    merged = [[simplest(add_up([row[y] for y in kind])) for kind in kinds] for row in means]
    shares = {y: share for kind in kinds for y, share in _shares(means, kind)}
    sides = [
        _collected([*((w, w) for w in row if w), *((-mean[y], s) for y, s in shares.items())])
        for row, mean in zip(rows, means, strict=True)
    ]
    inverted = inverse(merged) if len(used) * sum(map(len, sides)) <= _MOST_LOGS else None
    if inverted is None or (problem.size > 2 and _height(inverted) > _MOST_BITS_IN_EXPONENTS):
        return None
    logs = [
        _collected((a * c, x) for a, side in zip(line, sides, strict=True) for c, x in side)
        for line in inverted
    ]
    levels = {y: [*b, (1, shares[y])] for kind, b in zip(kinds, logs, strict=True) for y in kind}
    others = set(range(problem.size)).difference(*used)
    if not all(_is_no_better(problem, x, levels) for x in others):
        return None
    return _optimum(problem, used, list(map(_exponential, logs)), inverted)


def _height(matrix: Matrix) -> int:
    numbers = (entry for row in matrix for entry in row if isinstance(entry, fmpq))
    return max((int(number.height_bits()) for number in numbers), default=0)


def _optimum(
    problem: CapacityProblem, used: list[list[int]], scaled: list[Value], inverted: Matrix
) -> Optimum | None:
    whole = total(scaled)
    weights = [dot(scaled, column) for column in zip(*inverted, strict=True)]
    is_full = len(used) == len(problem.classes)
    for group, weight in zip(used, weights, strict=True):
        if not ((is_full and _is_apart(problem, group[0])) or is_at_most(0, weight)):
            return None
    masses = {
        x: weight / whole / len(group)
        for group, weight in zip(used, weights, strict=True)
        for x in group
    }
    p = Distribution.trusted([masses.get(x, ZERO) for x in range(problem.size)])
    return Optimum(ln(whole), p, Method.SQUARE, scaled_outputs=scaled)


def _is_apart(problem: CapacityProblem, x: int) -> bool:
    """Whether `x` is in a channel of at most two inputs that shares no output with the rest.

    Its optimal mass is then positive: every such part of a channel is used, and of two inputs
    each gets at least 1/e (Majani and Rumsey 1991).
    """
    reach = [{y for y, weight in enumerate(row.weights) if weight} for row in problem.channel]
    outputs = set().union(*(other for other in reach if other & reach[x]))
    return sum(bool(other & outputs) for other in reach) <= 2


def _proportional_columns(rows: Matrix) -> list[list[int]]:
    """The columns that are not 0, in groups of multiples of each other."""
    kinds: dict[Hashable, list[int]] = {}
    for y, column in enumerate(zip(*rows, strict=True)):
        if first := next(filter(None, column), None):
            direction = tuple(identity_of(simplest(entry / first)) for entry in column)
            kinds.setdefault(direction, []).append(y)
    return list(kinds.values())


def _shares(rows: Matrix, kind: list[int]) -> list[tuple[int, Scalar]]:
    """Each output's part in the mass of its kind, which is the same whatever the input."""
    row = next(row for row in rows if row[kind[0]])
    whole = add_up([row[y] for y in kind])
    return [(y, simplest(row[y] / whole)) for y in kind]


def _collected(terms: Iterable[tuple[Scalar, Scalar]]) -> Logs:
    alike: dict[Hashable, Logs] = {}
    for c, x in terms:
        alike.setdefault(identity_of(x), []).append((c, x))
    alike.pop(identity_of(1), None)
    sums = ((simplest(add_up([c for c, _ in group])), group[0][1]) for group in alike.values())
    return [(c, x) for c, x in sums if c]


def _sum(logs: Logs) -> Value:
    return total(c * ln(x) for c, x in logs)


def _exponential(logs: Logs) -> Value:
    if any(isinstance(part, Value) for term in logs for part in term):
        return product(Value(x) ** c for c, x in logs)
    if sum(abs(c) * fmpq(x).height_bits() for c, x in logs) <= _MOST_BITS_MULTIPLIED_OUT:
        return exp(_sum(logs))
    return product(
        x if c == 1 else Value(_WrittenPower("Pow", Value(x).form, Value(c).form)) for c, x in logs
    )


class _WrittenPower(Operation):
    """A power that stays as it is written: (999/1000)^999 says more than its 6,000 digits."""

    def to_sympy(self) -> Expr:
        from exactropy.exact.held import HeldPower

        return HeldPower(*(operand.to_sympy() for operand in self.operands))


def _is_no_better(problem: CapacityProblem, x: int, levels: dict[int, Logs]) -> bool:
    """Whether KL(W_x || q) - C, which is -H(W_x) - sum_y W(y|x) b_y, is at most 0."""
    row = {y: scalar(mass) for y, mass in enumerate(problem.channel.rows[x]) if mass}
    if not row.keys() <= levels.keys():
        return False
    mean_level = _sum(_collected((w * c, a) for y, w in row.items() for c, a in levels[y]))
    return is_at_most(-mean_level, problem.entropies[x])

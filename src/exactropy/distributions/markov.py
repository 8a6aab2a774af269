"""Finite Markov chains: their closed classes, periods and long-run distributions."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from typing import Any

from exactropy.caching import cached_property
from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution, outcome_tree
from exactropy.errors import InputError, Undecided
from exactropy.exact.field import Scalar, add_up, scalar
from exactropy.exact.matrices import simplest, solve
from exactropy.exact.value import Value
from exactropy.limits import Limit
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Dots, Items, Node

STATES = Limit("the number of states of a Markov chain", 512)

_MOST_SHOWN = 12


class MarkovChain:
    """The chain with a square matrix of transitions. Here a state is the position of its row."""

    def __init__(self, transitions: Channel) -> None:
        STATES.enforce(len(transitions))
        self.transitions = _square(transitions)
        self.states = transitions.inputs

    @cached_property
    def matrix(self) -> list[list[Scalar]]:
        return [list(map(scalar, row)) for row in self.transitions]

    @cached_property
    def successors(self) -> list[list[int]]:
        """The other states that each state can move to."""
        return [
            [j for j, weight in enumerate(row.weights) if j != i and _is_possible(weight)]
            for i, row in enumerate(self.transitions)
        ]

    @cached_property
    def closed_classes(self) -> list[list[int]]:
        """The sets of states that all reach each other, and that the chain never leaves."""
        reach = [sum(1 << j for j in (i, *after)) for i, after in enumerate(self.successors)]
        for k in range(len(reach)):  # Warshall's closure, on bit sets
            reach = [seen | reach[k] if seen >> k & 1 else seen for seen in reach]
        alike: dict[int, list[int]] = {}
        for state, seen in enumerate(reach):
            alike.setdefault(seen, []).append(state)
        return [states for seen, states in alike.items() if seen.bit_count() == len(states)]

    @property
    def transient(self) -> list[int]:
        recurrent = {state for states in self.closed_classes for state in states}
        return [state for state in range(len(self.states)) if state not in recurrent]

    def period(self, closed_class: Sequence[int]) -> int:
        """The gcd of the lengths of the cycles in a closed class, from a breadth-first search."""
        if any(_is_possible(self.transitions.rows[i].weights[i]) for i in closed_class):
            return 1
        depth, queue, period = {closed_class[0]: 0}, [closed_class[0]], 0
        for state in queue:
            for after in self.successors[state]:
                if after not in depth:
                    depth[after] = depth[state] + 1
                    queue.append(after)
                period = math.gcd(period, depth[state] + 1 - depth[after])
        return period

    @cached_property
    def equilibria(self) -> list[Distribution]:
        """For each closed class, the only stationary distribution that lives on it."""
        return list(map(self._equilibrium, self.closed_classes))

    def _equilibrium(self, closed_class: list[int]) -> Distribution:
        """Each state has a mass in proportion to its visits between two returns to the first."""
        first, *others = closed_class
        visits = [1, *self._visits(others, self.matrix[first])]
        whole = simplest(add_up(visits))
        masses = {i: simplest(count / whole) for i, count in zip(closed_class, visits, strict=True)}
        return Distribution.trusted(
            [Value(masses.get(i, 0)) for i in range(len(self.states))], self.states
        )

    def _visits(self, states: list[int], entering: Sequence[Scalar]) -> list[Scalar]:
        """The expected visits to `states` before the chain first leaves them: v (I - Q) = start."""
        if not states:
            return []
        system = [[(i == j) - self.matrix[i][j] for i in states] for j in states]
        visits = solve(system, [[entering[j]] for j in states])
        assert visits, "the chain leaves these states in the end, so I - Q is invertible"
        return [count for (count,) in visits]

    def absorption(self, start: Any) -> Distribution:
        """The probability of ending in each closed class, from the distribution `start`."""
        masses = list(map(scalar, self.transitions.on_inputs(start)))
        if len(self.closed_classes) == 1:
            return Distribution.uniform(1)
        transient = self.transient
        visits = list(zip(transient, self._visits(transient, masses), strict=True))
        arrivals = (
            [masses[j] for j in states]
            + [count * self.matrix[i][j] for i, count in visits for j in states]
            for states in self.closed_classes
        )
        return Distribution.trusted([Value(simplest(add_up(parts))) for parts in arrivals])

    def stationary(self, start: Any = None) -> Distribution:
        """The share of its time that the chain spends in each state in the long run."""
        shares = None if start is None else self.absorption(start)
        if len(self.closed_classes) == 1:
            return self.equilibria[0]
        if shares is None:
            raise self.needs_start("stationary distribution")
        mixed = Channel.trusted(self.equilibria, range(len(shares))).output(shares)
        return Distribution.trusted([Value(simplest(mass)) for mass in mixed], self.states)

    def needs_start(self, what: str) -> InputError:
        first, second, *_ = (to_text(self.set_tree(states)) for states in self.closed_classes)
        return InputError(
            f"the {what} depends on where the chain starts: it never leaves {first}, nor {second}",
            hint="Give the distribution of the first state too, as in entropy_rate(P,(1,0,0)).",
        )

    def set_tree(self, states: Sequence[int]) -> Node:
        shown = [outcome_tree(self.states[i]) for i in states[:_MOST_SHOWN]]
        return Items((*shown, *[Dots()] * (len(states) > _MOST_SHOWN)), "{}")


def _is_possible(weight: int | Value) -> bool:
    sign = weight if isinstance(weight, int) else weight.compare(0)
    if sign is None:
        raise Undecided(
            f"the chain's long run depends on whether the probability {weight!r} is 0",
            hint="Give its parameters a range in which it is positive, such as 0 < p < 1.",
        )
    return sign > 0


def _square(transitions: Channel) -> Channel:
    """The matrix with its columns in the order of its rows; an unlisted column is 0."""
    states: Sequence[Hashable] = transitions.inputs
    is_named = transitions.is_labelled and transitions.rows[0].is_labelled
    if is_named or len(transitions.outputs) == len(states):
        return Channel.trusted([transitions.on_inputs(row) for row in transitions], states)
    raise InputError(
        f"a transition matrix is square, but this has {len(states)} rows "
        f"and {len(transitions.outputs)} columns"
    )

"""The order in which to take a proof's steps, so that every line of it is short."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from exactropy.proving.linear.forms import Form, combine, scaled
from exactropy.proving.linear.writing.terms import Terms, grouped, merged

# Past these sizes a chain is harder to follow than one identity.
_MOST_STEPS = 20
_MOST_TERMS = 200
_MOST_MIXED_TERMS = 16
_TOLERATED_CLUTTER = 3

_MOST_STEPS_TO_SEARCH = 7


class Line(NamedTuple):
    form: Form
    terms: Terms

    @property
    def clutter(self) -> int:
        """The number of terms, those that are subtracted counting double."""
        weights = [*self.terms.values(), *(c for key, c in self.form.items() if key <= 0)]
        return sum(1 if weight > 0 else 2 for weight in weights)


class Route(NamedTuple):
    order: tuple[int, ...]
    lines: list[Line]

    @property
    def excess(self) -> int:
        """By how much the worst line is more cluttered than both ends."""
        clutter = [line.clutter for line in self.lines]
        return max(clutter) - max(clutter[0], clutter[-1])


def tidy_route(start: Line, end: Line, changes: Sequence[Form]) -> Route | None:
    """An order in which the `changes` lead from `start` to `end` by readable lines, if any."""
    low, high = start.form, end.form
    is_mixed = any(len(f) > _MOST_MIXED_TERMS and min(f.values()) < 0 for f in (low, high))
    size = len(changes) * max(len(low), len(high))
    if is_mixed or len(changes) > _MOST_STEPS or size > _MOST_TERMS:
        return None
    orders = (_greedy(low, changes), _greedy(scaled(-1, high), changes)[::-1])
    order = min(orders, key=lambda order: sum(map(len, _forms(low, changes, order))))
    if max(map(len, _forms(low, changes, order))) > max(len(low), len(high)) + _MOST_MIXED_TERMS:
        return None
    route = _route(start, end, changes, order)
    is_short = len(changes) <= _MOST_STEPS_TO_SEARCH
    if route.excess > 0 and is_short:
        tidiest = _route(start, end, changes, _tidiest(low, changes))
        route = min(route, tidiest, key=lambda route: sum(line.clutter for line in route.lines))
    is_knotty = max(line.clutter - len(line.terms) for line in route.lines) > _TOLERATED_CLUTTER
    return None if (is_knotty and not is_short) or route.excess > _TOLERATED_CLUTTER else route


def _forms(form: Form, changes: Sequence[Form], order: Sequence[int]) -> Iterator[Form]:
    yield form
    for i in order:
        yield (form := combine([(1, form), (1, changes[i])]))


def _route(start: Line, end: Line, changes: Sequence[Form], order: tuple[int, ...]) -> Route:
    """Each line is regrouped in the terms of the one before it, or is a neighbour plus one term."""
    lines = [start]
    for i in order[:-1]:
        form, terms = combine([(1, lines[-1].form), (1, changes[i])]), lines[-1].terms
        options = (grouped(form, [*end.terms, *terms]), merged(terms, grouped(changes[i])))
        lines.append(_clearer(*(Line(form, option) for option in options)))
    lines.append(end)
    for place in range(len(order) - 1, 0, -1):
        terms = merged(lines[place + 1].terms, grouped(scaled(-1, changes[order[place]])))
        lines[place] = _clearer(lines[place], Line(lines[place].form, terms))
    return Route(order, lines)


def _clearer(first: Line, second: Line) -> Line:
    return second if second.clutter < first.clutter else first


def _greedy(form: Form, changes: Sequence[Form]) -> tuple[int, ...]:
    """Always take the step that leaves the fewest joint entropies."""

    def growth(i: int) -> tuple[int, int]:
        new = cancelled = 0
        for key, change in changes[i].items():
            new += key not in form
            cancelled += form.get(key) == -change
        return new - cancelled, new

    order, remaining = [], list(range(len(changes)))
    while remaining:
        order.append(best := min(remaining, key=growth))
        remaining.remove(best)
        form = combine([(1, form), (1, changes[best])])
    return tuple(order)


def _tidiest(low: Form, changes: Sequence[Form]) -> tuple[int, ...]:
    """Dijkstra's algorithm over the sets of steps taken, a line costing its clutter squared."""
    frontier: list[tuple[int, tuple[int, ...], Form]] = [(0, (), low)]
    reached: set[frozenset[int]] = set()
    while True:
        cost, order, form = heappop(frontier)
        if len(order) == len(changes):
            return order
        for i, change in enumerate(changes):
            if i not in order and (taken := frozenset({*order, i})) not in reached:
                reached.add(taken)
                after = combine([(1, form), (1, change)])
                clutter = Line(after, grouped(after)).clutter
                heappush(frontier, (cost + clutter**2, (*order, i), after))

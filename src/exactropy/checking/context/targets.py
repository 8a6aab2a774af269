"""Which equations have the shape of a definition, and what they would define."""

from __future__ import annotations

import re
from collections.abc import Sequence

from exactropy.checking.context.amounts import are_probabilities, total_of
from exactropy.checking.context.facts import Definition, Fact, Masses, head_of
from exactropy.checking.context.families import named_law
from exactropy.checking.context.masses import (
    entries,
    listed_cells,
    matrix_cells,
    rows_of,
    shape_of,
    transposed,
)
from exactropy.checking.context.symbols import (
    is_average,
    is_built_in,
    is_capital,
    is_mass_function,
    is_name,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.context.tables import masses_of_grid
from exactropy.checking.reading.document import Place
from exactropy.exact.arithmetic import CONSTANTS
from exactropy.exact.functions import ELEMENTARY
from exactropy.syntax.tree import Apply, Big, Dots, Integral, Items, Name, Node, Prime, Relation

_X, _Y = Name("X"), Name("Y")
_ROWS = re.compile(
    r"(?i)rows?\s+(?:\w+\s+){0,4}?(?P<a>[a-z])\b(?<!\ba)|(?P<b>[a-z])\s+(?:\w+\s+){0,3}?(?:the\s+)?rows|行.{0,4}?(?P<c>[a-z])"
)


def is_target(left: Node, right: Node) -> bool:
    """Whether `left = right` could bring in `left`: a name, or a call of no standard function."""
    if is_name(left):
        is_constant = (
            stem(left) in CONSTANTS and not isinstance(right, Items) and isinstance(left, Name)
        )
        return not is_constant
    if (
        not isinstance(left, Apply)
        or not is_name(left.head)
        or (
            (
                is_built_in(left.head)
                and not measure_of(left)
                and stem(left.head) in (*ELEMENTARY, "lg")
            )
            or (is_built_in(left.head) and not _are_parameters(left, right))
        )
        or is_average(left)
    ):
        return False
    if shape := shape_of(left):
        # An equation between probabilities, such as Bayes' rule, is a claim.
        return (
            bool(shape.outcome) or stem(left.head) not in stems(right) or is_renaming(left, right)
        )
    if measure_of(left):
        return _is_pointwise(left, right)
    return all(map(is_name, left.arguments)) and not isinstance(left.head, Prime)


def _are_parameters(call: Apply, body: Node) -> bool:
    """Whether `body` is a formula in the arguments, as when a text defines its own `softmax(z)`."""
    return (
        not measure_of(call)
        and stems(call) <= stems(body)
        and not any(
            isinstance(part, Apply) and is_built_in(part.head) and stem(part.head) not in ELEMENTARY
            for part in body.walk()
        )
    )


def _is_pointwise(call: Apply, right: Node) -> bool:
    """`h(x) = -log p(x)` and `I(x;y) = log ...` are about outcomes, not the standard measures."""
    is_of_outcomes = all(stem(argument) in ("x", "y", "z", "a") for argument in call.arguments)
    has_mean = any(
        isinstance(part, Big | Integral) or is_average(part) or measure_of(part)
        for part in right.walk()
    )
    return is_of_outcomes and not has_mean and bool(stems(right, "distribution"))


def is_renaming(left: Node, right: Node) -> bool:
    """Whether it only gives a probability a shorter name, as `p_i = P(X = x_i)` does."""
    heads = [head_of(side) for side in (left, right)]
    has_event = any(isinstance(part, Relation) for side in (left, right) for part in side.walk())
    return (
        has_event
        and all(map(is_mass_function, heads))
        and not any((shape := shape_of(side)) and shape.outcome for side in (left, right))
        and stem(heads[0]) != stem(heads[1])
    )


def facts_of(
    place: Place, target: Node, body: Node, sentence: str, recent: Sequence[Node]
) -> list[Fact]:
    """What `target = body` tells. `sentence` is its prose, and `recent` the variables in play."""
    shape, rows, listed = shape_of(target), rows_of(body), entries(body)
    if is_renaming(target, body) or (
        stem(head_of(target)) in stems(body) - {stem(p) for p in getattr(target, "arguments", ())}
        and head_of(target) in body.walk()
    ):
        return []
    if shape and shape.outcome:
        return [Masses(place, shape.variables, {shape.outcome: body}, shape.given)]
    if rows:
        return _of_matrix(place, target, body, rows, sentence, recent)
    if (
        shape
        and listed
        and len(shape.variables) == 1
        and not shape.given
        and are_probabilities(listed)
    ):
        masses = Masses(place, shape.variables, listed_cells(listed))
        return [masses, Definition(place, head_of(target), body)]
    if isinstance(body, Items) and (
        Dots() in body.walk() or not listed or (is_capital(target) and body.brackets == "{}")
    ):
        return []
    if listed:
        return [Definition(place, head_of(target), body)]
    is_event = isinstance(target, Apply) and not all(map(is_name, target.arguments))
    is_outcome = is_capital(target) and stem(body) == stem(target).lower()
    return (
        []
        if is_event or is_outcome or (shape and len(shape.variables + shape.given) > 1)
        else [Definition(place, target, named_law(body) if _is_law(target, body) else body)]
    )  # type: ignore[arg-type]


def _is_law(target: Node, body: Node) -> bool:
    return is_mass_function(target) and named_law(body) is not None


def _of_matrix(
    place: Place,
    target: Node,
    body: Node,
    rows: Sequence[Sequence[Node]],
    sentence: str,
    recent: Sequence[Node],
) -> list[Fact]:
    """A matrix of probabilities is a joint distribution or a channel; its first variable goes down."""
    shape, cells = shape_of(target), matrix_cells(rows)
    named: list[Fact] = [Definition(place, target, body)] if is_name(target) else []
    if not are_probabilities(cells.values()) and total_of(cells.values()) != len(rows):
        return named
    names = (
        (*shape.given, *shape.variables)
        if shape
        else tuple(recent)
        if len(recent) == 2
        else (_X, _Y)
    )
    if len(names) != 2:
        return named
    said = _ROWS.search(sentence)
    if said and (said["a"] or said["b"] or said["c"]).upper() == stem(names[1]):
        cells = transposed(cells)
    return [*named, masses_of_grid(place, names[0], names[1], cells, shape, sentence)]

"""Recognising a Lagrangian, with its unknowns, multipliers and constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactropy.checking.context.facts import Definition, Optimum
from exactropy.checking.context.symbols import (
    is_index,
    is_mass_function,
    is_name,
    stem,
    stems,
    terms_of,
)
from exactropy.syntax.build import ONE, ZERO, multiply, negate, relate, subtract
from exactropy.syntax.tree import Add, Apply, Big, Integral, Mul, Neg, Node, Relation, Subscript

_MULTIPLIERS = frozenset(
    ["lambda", "mu", "nu", "alpha", "beta", "gamma", "eta", "xi", "w", "theta"]
)


def optimum_of(
    definition: Definition, stated: Sequence[Node], *, is_announced: bool
) -> Optimum | None:
    """The problem that `definition` is the Lagrangian of. `stated` are the text's constraints."""
    penalties = [found for term in terms_of(definition.body) for found in _penalty(term)]
    penalties = [(name, _with_target(body, stated)) for name, body in penalties]
    normalising = [pair for pair in penalties if _normalised(pair[1])]
    if not penalties or len(penalties) == len(terms_of(definition.body)):
        return None
    if not (normalising or is_announced):
        return None
    ordered = [*normalising, *(pair for pair in penalties if pair not in normalising)]
    unknowns = _normalised(normalising[0][1]) if normalising else _varied(definition, ordered)
    if not unknowns:
        return None
    multipliers = tuple(dict.fromkeys(_named(name) for name, _ in ordered))
    constraints = tuple(relate(body, "=", ZERO) for _, body in ordered if isinstance(body, Add))
    return Optimum(definition.place, tuple(unknowns), definition, multipliers, constraints)


def _penalty(term: Node) -> Iterator[tuple[Node, Node]]:
    """A multiplier and what it multiplies, in `λ(...)`, `(λ - 1)(...)` or `Σ_j λ_j(...)`."""
    match term:
        case Neg(operand) | Mul((operand,)):
            yield from _penalty(operand)
        case Big("sum", body) if any(isinstance(part, Big | Integral) for part in body.walk()):
            yield from (pair for pair in _penalty(body) if isinstance(pair[0], Subscript))
        case Apply(first, (factor,)) if stem(first) in _MULTIPLIERS and not is_name(factor):
            yield first, factor
        case Mul((first, *others)) if stem(_named(first)) in _MULTIPLIERS:
            if isinstance(rest := multiply(others), Add | Big | Integral):
                yield first, rest


def _named(multiplier: Node) -> Node:
    return multiplier.terms[0] if isinstance(multiplier, Add) else multiplier


def _with_target(body: Node, stated: Sequence[Node]) -> Node:
    """A Lagrangian may leave out the constant that a sum is to equal."""
    if isinstance(body, Add):
        return body
    for statement in stated:
        if (
            isinstance(statement, Relation)
            and statement.signs == ("=",)
            and statement.operands[0] == body
        ):
            return subtract(*statement.operands)
    return subtract(body, ONE) if _normalised(subtract(body, ONE)) else body


def _normalised(constraint: Node) -> list[Node]:
    """The unknowns that `constraint` makes sum to 1: one general entry, or several letters."""
    terms = list(terms_of(constraint))
    if ONE in terms:
        terms = list(map(negate, terms))
    if Neg(ONE) not in terms:
        return []
    terms.remove(Neg(ONE))
    if len(terms) > 1:
        return terms if all(map(is_name, terms)) else []
    summand = terms[0]
    while isinstance(summand, Big | Integral):
        summand = summand.body
    return [summand] if summand != terms[0] and _is_entry(summand) else []


def _is_entry(node: Node) -> bool:
    if isinstance(node, Apply):
        return is_name(node.head) and all(map(is_name, node.arguments))
    return isinstance(node, Subscript) and is_index(node.index)


def _varied(definition: Definition, penalties: Sequence[tuple[Node, Node]]) -> list[Node]:
    """With no normalisation, what both the objective and every constraint depend on."""
    multipliers = {stem(_named(name)) for name, _ in penalties}
    objective = Add(tuple(t for t in terms_of(definition.body) if not any(_penalty(t))))
    shared = stems(objective).intersection(*(stems(body) for _, body in penalties)) - multipliers
    listed = {stem(parameter) for parameter in definition.parameters} & shared
    found = [
        part
        for part in objective.walk()
        if _is_entry(part) and stem(getattr(part, "head", part)) in (listed or shared)
    ]
    if found:
        return (
            [next((part for part in found if is_mass_function(part)), found[0])]
            if len({stem(getattr(p, "head", p)) for p in found}) == 1
            else []
        )
    return [parameter for parameter in definition.parameters if stem(parameter) in listed]

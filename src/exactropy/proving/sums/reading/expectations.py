"""Expectations and variances, as the sums that they stand for."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from exactropy.proving.sums.reading.notation import (
    conditioned,
    is_capital,
    labels,
    law_name,
    listed,
    outcomes,
    spelled,
    stem,
    variable_of,
)
from exactropy.proving.sums.reading.probabilities import (
    bind,
    implicit_point,
    indices_of,
    law_at,
    law_of,
    random_variables,
    slot_of,
    support,
)
from exactropy.proving.sums.terms import (
    Entry,
    Index,
    Slot,
    Total,
    Unreadable,
    free_indices,
    is_unnamed,
)
from exactropy.syntax.build import TWO, multiply, subtract
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Apply,
    Items,
    Mul,
    Name,
    Node,
    Power,
    Relation,
    Subscript,
)

if TYPE_CHECKING:
    from exactropy.proving.sums.reading.reader import Reader, Scope


def expectation(reader: Reader, node: Apply, scope: Scope) -> Node:
    main, *conditions = node.split("|")
    if len(main.arguments) > 1 or len(conditions) > 1:
        raise Unreadable(f"{to_text(node)} is not the expectation of one quantity")
    (body,) = main.arguments
    if any(is_capital(part) and reader.vocabulary.carried(part) for part in body.walk()):
        raise Unreadable("an expectation holds one of a sequence of variables")
    if stem(node.head) == "Var":
        head = node.head.substitute({Name("Var"): Name("E")})
        square, mean = (
            replace(node, head=head, arguments=(part, *node.arguments[1:]), brackets="[]")
            for part in (Mul((body, body)), body)
        )
        return reader.read(subtract(square, Power(mean, TWO)), scope)
    if isinstance(node.head, Subscript):
        if conditions:
            raise Unreadable("an expectation has both a subscript and a condition")
        return _average(reader, node.head.index, body, scope)
    given = [slot_of(reader, part, None, scope) for c in conditions for part in outcomes(c)[0]]
    if None in given:
        raise Unreadable(f"{to_text(node)} is conditioned on an event")
    return _plain_average(reader, body, [slot for slot in given if slot], scope)


def _plain_average(reader: Reader, body: Node, given: list[Slot], scope: Scope) -> Node:
    point = implicit_point(reader, body, replace(scope, point=None))
    term = reader.read(body, replace(scope, point=point))
    slots = list(point or ()) or random_variables(reader, term, given)
    if not slots:
        free = [
            index
            for index in free_indices(term)
            if not index.serial and index.name in reader.vocabulary.outcomes
        ]
        slots = [Slot(variable_of(Name(i.name)), i) for i in free if i not in indices_of(given)]
        reader.guesses.append("it is not clear what is random in an expectation")
    if not slots:
        raise Unreadable("an expectation has no random variable")
    weight = law_at(
        reader, law_of(reader, (slot.variable for slot in slots + given)), slots, given, scope
    )
    return bind(reader, Total(indices_of(slots), multiply([weight, term])))


def _average(reader: Reader, script: Node, body: Node, scope: Scope) -> Node:
    """An expectation whose subscript is `x ~ p`, `p`, `q(z|x)`, `X` or `Y|X`."""
    distribution = _distribution(reader, script)
    point, inner = support(reader, distribution, scope)
    dummies = {Name(index.name) for index in indices_of(point)}
    inner = replace(inner, names={n: t for n, t in inner.names.items() if n not in dummies})
    value = reader.read(body, inner)
    if not free_indices(value) and any(isinstance(part, Entry) for part in value.walk()):
        raise Unreadable("it is not clear what is random in an expectation")
    term = multiply([reader.read(distribution, inner), value])
    for slot, index in zip(point, indices_of(point), strict=True):
        for alias in _aliases(term, slot.variable, index):
            reader.alphabets.join(alias.alphabet, index.alphabet)
            term = term.substitute({alias: index})
    return bind(reader, Total(indices_of(point), term))


def _aliases(term: Node, variable: str, own: Index) -> list[Index]:
    """The other names of an outcome: `X` for `x`, and the only one there is for a bare `p`."""
    free = [index for index in free_indices(term) if not index.serial and index != own]
    if not is_unnamed(variable):
        return [index for index in free if index.name.lower() == variable.lower()]
    if len({index.name.lower() for index in free}) > 1:
        raise Unreadable("it is not clear what is random in an expectation")
    return free


def _distribution(reader: Reader, script: Node) -> Node:
    vocabulary = reader.vocabulary
    match script:
        case Items((*names, Relation((last, law), ("~",))), ""):
            return _drawn_from(reader, [*names, *listed(last)], law)
        case Relation((drawn, law), ("~",)):
            return _drawn_from(reader, listed(drawn), law)
        case Apply():
            return script
        case Relation((left, right), ("|",)):
            main, given = listed(left), listed(right)
        case _ if vocabulary.is_law(script):
            return script
        case _:
            main, given = listed(script), []
    if not all(
        variable_of(n) in vocabulary.variables or spelled(n) in vocabulary.outcomes for n in main
    ):
        raise Unreadable(f"it is not clear what {to_text(script)} says of an expectation")
    return conditioned(Name(law_of(reader, map(variable_of, main))), main, given)


def _drawn_from(reader: Reader, names: list[Node], law: Node) -> Node:
    """In `z ~ q`, the law is `q(z|x)` if that is how it is always written."""
    if isinstance(law, Apply) or labels(law):
        return law
    signature, drawn = reader.vocabulary.signature(law_name(law)), set(map(variable_of, names))
    given = [n for n in signature.given if variable_of(n) not in drawn] if signature else []
    return conditioned(law, names, given)

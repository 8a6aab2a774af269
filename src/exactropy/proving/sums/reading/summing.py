"""Sums, products and integrals, with the scripts that say what they run over."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from exactropy.proving.sums.reading import notation, probabilities
from exactropy.proving.sums.reading.alphabets import Extent
from exactropy.proving.sums.reading.definitions import Definition
from exactropy.proving.sums.reading.notation import binders, listed, spelled, stem, variable_of
from exactropy.proving.sums.terms import (
    Comparison,
    Family,
    Index,
    Mass,
    Size,
    Total,
    Unreadable,
    free_indices,
    variable,
)
from exactropy.syntax.build import INFINITY, ONE, ZERO, add, subtract
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Add,
    Big,
    Dots,
    Integral,
    Items,
    Name,
    Neg,
    Node,
    Number,
    Range,
    Relation,
)

if TYPE_CHECKING:
    from exactropy.proving.sums.reading.reader import Reader, Scope


def addition(reader: Reader, node: Add, scope: Scope) -> Node:
    """In `sum_i a_i + b_i` the sum reaches as far as its index does, unless that index is free."""
    for k, first in enumerate(node.terms[:-1]):
        names = set(binders(first)) - set(scope.names) if isinstance(first, Big) else set()
        reached = [j for j in range(k + 1, len(node.terms)) if names & _free_names(node.terms[j])]
        if reached and isinstance(first, Big) and first.operator == "sum":
            if any(names & _free_names(tree) for tree in reader.vocabulary.without(node)):
                continue
            reader.guesses.append("it is not clear where a sum ends")
            longer = replace(first, body=add([first.body, *node.terms[k + 1 : reached[-1] + 1]]))
            return reader.read(
                add([*node.terms[:k], longer, *node.terms[reached[-1] + 1 :]]), scope
            )
    return node.map(lambda term: reader.read(term, scope))


def _free_names(node: Node) -> set[Node]:
    if isinstance(node, Name):
        return {node}
    found = set().union(*map(_free_names, node.children()))
    return found - set(binders(node)) if isinstance(node, Big) else found


def big(reader: Reader, node: Big, scope: Scope) -> Node:
    names = _bound_names(reader, node)
    if not names:
        return _over_free_indices(reader, node, scope)
    indices: dict[Node, Index] = {name: reader.bound_index(spelled(name)) for name in names}
    inner = scope.binding(
        {_as_in(name, node.body): index for name, index in indices.items()} | indices
    )
    conditions: list[Comparison] = []
    ranged: set[Node] = set()
    parts = _scripts(node.below)
    for part, listed_before in parts:
        targets = [*listed_before, *(n for n in names if n in _subject(part))]
        if _read_range(reader, part, node.above, [indices[name] for name in targets], scope):
            ranged.update(targets)
        else:
            conditions += _conditions(reader, part, inner)
    if node.above and not ranged:
        _limit(reader, list(indices.values()), ONE, node.above, scope)
        ranged.update(names)
    for name, index in indices.items():
        reader.alphabets.mark(index.alphabet, False)
        if name not in ranged:
            reader.alphabets.join(index.alphabet, reader.alphabet_key(name))
    body = reader.read(node.body, inner)
    return Total(tuple(indices.values()), body, tuple(conditions), node.operator)


def _as_in(name: Node, body: Node) -> Node:
    """Below a sum, `X` may stand for its outcome `x`."""
    is_absent = isinstance(name, Name) and name not in body.walk()
    return Name(spelled(name).lower()) if is_absent else name


def _bound_names(reader: Reader, node: Big) -> list[Node]:
    """`x_i` below a sum stands for its index."""
    names = [name for name in binders(node) if not reader.vocabulary.is_probability(name)]
    return list(dict.fromkeys((reader.vocabulary.carried(n) or (n, n))[1] for n in names))


def _scripts(below: Node | None) -> list[tuple[Relation, list[Node]]]:
    """Each part of a script, with the bare names before it that share its range: `i, j = 1`."""
    if isinstance(below, Relation) and below.signs[0] in (":", "|", ";"):
        return [part for side in below.operands for part in _scripts(side)]
    parts: list[tuple[Relation, list[Node]]] = []
    waiting: list[Node] = []
    for part in below.items if isinstance(below, Items) else [below] if below else []:
        if isinstance(part, Relation):
            parts.append((part, waiting))
            waiting = []
        elif all(map(stem, listed(part))):
            waiting += listed(part)
        else:
            raise Unreadable(f"a sum runs over {to_text(part)}")
    return parts


def _subject(part: Relation) -> list[Node]:
    return listed(part.operands[len(part.operands) - 2])


def _read_range(
    reader: Reader, part: Node, above: Node | None, indices: list[Index], scope: Scope
) -> bool:
    """Take `part` for the whole range of `indices`, if it is one."""
    match part:
        case Relation((_, first), ("=",)) if above:
            _limit(reader, indices, first, above, scope)
        case Relation((first, _, last), ("<=", "<=")) if isinstance(first, Number):
            _limit(reader, indices, first, last, scope)
        case Relation((_, domain), ("in",)):
            return read_domain(reader, domain, indices, scope)
        case _:
            return False
    return True


def read_domain(reader: Reader, domain: Node, indices: list[Index], scope: Scope) -> bool:
    match domain:
        case Range(first, last) | Items((first, *_, Dots(), last), "{}"):
            shown = domain.items[:-2] if isinstance(domain, Items) else (first,)
            if shown not in _STARTS:
                raise Unreadable(f"{to_text(domain)} does not count from 0 or 1")
            _limit(reader, indices, first, last, scope)
            return True
    sets = listed(domain)
    sets = sets * len(indices) if len(sets) == 1 else sets
    if (
        len(sets) != len(indices)
        or not all(map(_is_alphabet, sets, indices))
        or any((spelled(name), 0) in reader.definitions for name in sets)
    ):
        return False
    for name, index in zip(sets, indices, strict=True):
        reader.alphabets.join(index.alphabet, notation.alphabet_of(name) or spelled(name))
    return True


_STARTS = [tuple(Number(str(first + k)) for k in range(n)) for first in (0, 1) for n in (1, 2, 3)]


def _is_alphabet(domain: Node, index: Index) -> bool:
    """Any other set, such as the `A` of `x in A`, may be only part of the alphabet."""
    usual = (variable_of(Name(index.name)), "X", "Y", "Z", "Omega", "Sigma", "chi")
    return notation.alphabet_of(domain) is not None or spelled(domain) in usual


def _limit(reader: Reader, indices: list[Index], first: Node, last: Node, scope: Scope) -> None:
    if first not in (ZERO, ONE):
        raise Unreadable("a sum runs over part of an alphabet")
    for index in indices:
        if first == ONE and isinstance(size := count(reader, last, scope), Size):
            reader.alphabets.join(index.alphabet, size.alphabet)
            continue
        reader.alphabets.limit(
            index.alphabet, Extent(int(first == ONE), count(reader, last, scope))
        )


def count(reader: Reader, node: Node, scope: Scope) -> Node:
    """The end of a range. A letter there is a number even if it is an index elsewhere."""
    if isinstance(node, Add) and node.terms[1:] == (Neg(ONE),):
        return subtract(count(reader, node.terms[0], scope), ONE)
    is_plain = isinstance(node, Name) and node != INFINITY and node not in scope.names
    if is_plain and (spelled(node), 0) not in reader.definitions:
        return variable(spelled(node))
    return reader.read(node, scope)


def _conditions(reader: Reader, part: Relation, scope: Scope) -> list[Comparison]:
    if part.signs == ("in",) and isinstance(part.operands[1], Name):
        indices = [reader.index(name, scope) for name in listed(part.operands[0])]
        if definition := reader.definitions.get((spelled(part.operands[1]), 0)):
            return _membership(reader, definition, indices, scope)
        reader.guesses.append(f"{spelled(part.operands[1])} may be the whole alphabet")
        family = Family(spelled(part.operands[1]), 0, ("",) * len(indices))
        return [Comparison(reader.entry(family, indices), ">", ZERO)]
    return reader.conditions(part, scope)


def _membership(
    reader: Reader, definition: Definition, indices: list[Index], scope: Scope
) -> list[Comparison]:
    """Being in a set that is defined as `{x: condition}`."""
    match definition.body:
        case Items((Relation((names, condition), (":" | "|",)),), "{}"):
            dummies = _subject(names) if isinstance(names, Relation) else listed(names)
            if len(dummies) == len(indices):
                reader.expanded[definition.use.key] = definition
                return reader.comparisons(
                    condition, scope.binding(dict(zip(dummies, indices, strict=True)))
                )
    raise Unreadable(f"the set {spelled(definition.left)} is not given by a condition")


def _over_free_indices(reader: Reader, node: Big, scope: Scope) -> Node:
    """A sum that names no index runs over all those in it that nothing else binds."""
    if node.above:
        raise Unreadable("a sum has an end but no index")
    scope = replace(scope, point=probabilities.implicit_point(reader, node.body, scope))
    body = reader.read(node.body, scope)
    conditions = [c for part, _ in _scripts(node.below) for c in _conditions(reader, part, scope)]
    free = [index for index in free_indices(body) if not index.serial]
    if not free:
        raise Unreadable("a sum has no index")
    if len(free) > 1:
        reader.guesses.append("it is not clear which indices a sum runs over")
    return probabilities.bind(reader, Total(tuple(free), body, tuple(conditions), node.operator))


def integral(reader: Reader, node: Integral, scope: Scope) -> Node:
    """The integral of unknown densities over all their outcomes, which is a sum in all but name."""
    whole_line = (node.lower, node.upper) == (Neg(INFINITY), INFINITY)
    if not whole_line and (node.lower or node.upper):
        raise Unreadable("an integral may run over part of the outcomes")
    if node.variable is None:
        total = _over_free_indices(reader, Big("sum", node.body), scope)
    else:
        index = reader.bound_index(spelled(node.variable), reader.alphabet_key(node.variable))
        total = Total((index,), reader.read(node.body, scope.binding({node.variable: index})))
    assert isinstance(total, Total)
    weighted = {
        i for part in total.body.walk() if isinstance(part, Mass) for i in free_indices(part)
    }
    if not weighted.issuperset(total.indices):
        raise Unreadable("an integral has no unknown density")
    for index in total.indices:
        reader.alphabets.mark(index.alphabet, True)
    return total


def extreme(reader: Reader, node: Big, scope: Scope) -> Node:
    """A maximum over an index, as a number of which no more is known than that it bounds."""
    if node.above or not node.below or not reader.vocabulary.is_index(node.below):
        raise Unreadable(f"{to_text(node)} is not taken over an index")
    outside = {name: term for name, term in scope.names.items() if name != node.below}
    body = reader.read(node.body, replace(scope, names=outside))
    if (
        scope.expanding
        or scope.held
        or free_indices(body) != [Index(spelled(node.below), reader.alphabet_key(node.below))]
    ):
        raise Unreadable(f"{to_text(node)} depends on another index")
    bound = variable(to_text(node))
    reader.implied.append(Comparison(body, "<=" if node.operator == "max" else ">=", bound))
    reader.doubts.append(f"{to_text(node)} is only bounded")
    return bound

"""Sums written with dots: `a_1 + ... + a_n`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from exactropy.checking.context.symbols import is_number
from exactropy.syntax.build import add, relate
from exactropy.syntax.tree import Add, Big, Dots, Name, Neg, Node, Subscript

_SPARE_INDICES = "jilmr"


class Slip(NamedTuple):
    """The last term has `written` where the pattern of the sum calls for `meant`."""

    written: Node
    meant: Node


class Series(NamedTuple):
    formula: Node
    slips: tuple[Slip, ...] = ()


def with_sums(node: Node, is_known: Callable[[Node], bool]) -> Series:
    """`node` with each dotted sum as a sum over an index, where its ends show the pattern.

    An entry that keeps the first index in the last term, while its neighbours move on, is taken
    for a slip if the entry with the last index `is_known` from elsewhere in the text.
    """
    slips: list[Slip] = []

    def rewritten(part: Node) -> Node:
        part = part.map(rewritten)
        if not isinstance(part, Add):
            return part
        terms = list(part.terms)
        at = next((i for i, term in enumerate(terms) if term in (Dots(), Neg(Dots()))), 0)
        if not 0 < at < len(terms) - 1:
            return part
        before, last = terms[at - 1], terms[at + 1]
        moves = set(_moves(before, last))
        if len(moves) != 1 or None in moves or not (move := moves.pop()) or not is_number(move[0]):
            return part
        start, end = move
        stuck = [Slip(e, Subscript(e.base, end)) for e in _entries(last, start)]
        if not all(is_known(slip.meant) for slip in stuck):
            return part
        slips.extend(stuck)
        index = next(i for i in map(Name, _SPARE_INDICES) if i not in set(part.walk()))
        body = before.substitute({e: Subscript(e.base, index) for e in _entries(before, start)})
        return add(
            [*terms[: at - 1], Big("sum", body, relate(index, "=", start), end), *terms[at + 2 :]]
        )

    if Dots() not in node.walk():
        return Series(node)
    formula = rewritten(node)
    return Series(formula, tuple(slips))


def _entries(term: Node, index: Node) -> list[Subscript]:
    found = (part for part in term.walk() if isinstance(part, Subscript) and part.index == index)
    return list(dict.fromkeys(found))


def _moves(first: Node, last: Node) -> Iterator[tuple[Node, Node] | None]:
    """Each pair of subscripts in which two terms differ; None where they differ otherwise."""
    if first == last:
        return
    if isinstance(first, Subscript) and isinstance(last, Subscript) and first.base == last.base:
        yield first.index, last.index
    elif first.map(lambda _: Dots()) == last.map(lambda _: Dots()):
        for pair in zip(first.children(), last.children(), strict=True):
            yield from _moves(*pair)
    else:
        yield None

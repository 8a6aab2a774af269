"""Values and lists as a reader wants to see them: exact where that is short, never endless."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import TypeVar

from flint import fmpq

from exactropy.distributions.finite import outcome_tree
from exactropy.errors import Undecided
from exactropy.exact.value import Value
from exactropy.syntax.build import ZERO, negate, relate
from exactropy.syntax.derivation import Chain, Phrase, Step, Table
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Dots, Node, Number, Quantity

T = TypeVar("T")
Cell = Node | Phrase

MOST_ROWS = 32
CELL_WIDTH, LINE_WIDTH = 44, 160
_MOST_ROOTS = 2

_NEAR_ZERO = Phrase("too near 0 or a tie to round", "过于接近 0 或舍入的分界，无法舍入")
_UNROUNDED = Phrase("{0} {1}", "{0} {1}")


def short_form(value: Value, width: int = LINE_WIDTH) -> Node | None:
    tree = value.tree() if value.form.size <= width else None
    text = to_text(tree) if tree else ""
    return tree if len(text) <= width and text.count("root(") <= _MOST_ROOTS else None


def decimal(value: Value, digits: int) -> Cell:
    try:
        return value.decimal_tree(digits)
    except Undecided:
        return _NEAR_ZERO


def plain(value: Value) -> Node:
    """A closed value's tree; a decimal such as 6.0000001 if that is shorter than the fraction."""
    tree = value.tree() or value.decimal_tree()
    number = value.rational
    written = None if number is None or number.q < 100 else _terminating(number)
    return min(tree, written or tree, key=lambda node: len(to_text(node)))


def label_tree(outcome: Hashable) -> Node:
    return plain(Value(outcome)) if isinstance(outcome, Fraction) else outcome_tree(outcome)


def _terminating(number: fmpq) -> Node | None:
    """The decimal of a fraction, if it has one that ends."""
    places = number.q.bit_length()
    if 10**places % number.q:
        return None
    figures = str(abs(number * 10**places)).zfill(places + 1)
    written = Number(f"{figures[:-places]}.{figures[-places:]}".rstrip("0").rstrip("."))
    return negate(written) if number < 0 else written


def approximately(name: Node, value: Value, digits: int) -> Cell:
    """`name ≈ digits`, or `name = number` for a short rational."""
    if value.rational is not None and (exact := short_form(value, CELL_WIDTH)):
        return relate(name, "=", exact)
    rounded = decimal(value, digits)
    return _UNROUNDED(name, rounded) if isinstance(rounded, Phrase) else relate(name, "≈", rounded)


def equated(start: Node, *values: Node) -> Chain:
    return Chain(start, tuple(Step("=", value) for value in values))


def evaluated(name: Node, value: Value, digits: int, unit: str | None = None) -> Chain:
    """`name = closed form ≈ digits`, with whichever of the two can be given."""
    exact = value.tree() if value.is_symbolic else short_form(value)
    steps = [Step("=", exact)] if exact else []
    is_whole = value.rational is not None and value.rational.q == 1
    if not (value.is_symbolic or (exact and is_whole)):
        steps += _in_digits(value, digits)
    if unit and steps:
        steps.append(Step((last := steps.pop()).sign, Quantity(last.tree, unit), last.reason))
    return Chain(name, tuple(steps))


def _in_digits(value: Value, digits: int) -> list[Step]:
    rounded = decimal(value, digits)
    if isinstance(rounded, Phrase):
        return [Step("≈", ZERO, rounded)] * bool(value.enclosure(64).contains(0))
    if value.rational is not None and value == Value(value.digits(digits)):
        return [Step("=", _terminating(value.rational) or rounded)]
    return [Step("≈", rounded)]


def ends(items: Sequence[T], most: int = MOST_ROWS) -> list[T | None]:
    """All of a short list; of a long one the first and last few, with None between."""
    if len(items) <= most:
        return list(items)
    return [*items[: most * 3 // 8], None, *items[-(most // 8) :]]


def table(header: Sequence[Cell], items: Sequence[T], row: Callable[[T], Sequence[Cell]]) -> Table:
    gap = (Dots(),) * len(header)
    return Table(tuple(header), tuple(gap if i is None else tuple(row(i)) for i in ends(items)))

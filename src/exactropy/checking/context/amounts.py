"""Whether numbers that the text gives as probabilities add up."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from exactropy.checking.context.symbols import is_closed
from exactropy.errors import ExactropyError
from exactropy.exact.arithmetic import Arithmetic
from exactropy.syntax.tree import Add, Node, Number


def fraction_of(node: Node) -> Fraction | None:
    """The value of a formula of numbers, if it is rational."""
    try:
        return Arithmetic().read(node).to_fraction() if is_closed(node) else None
    except ExactropyError:
        return None


def total_of(masses: Iterable[Node]) -> Fraction | None:
    return fraction_of(Add(tuple(masses)))


def are_probabilities(masses: Iterable[Node]) -> bool:
    """Whether each could be a probability, and not all are whole numbers."""
    values = [fraction_of(mass) for mass in masses]
    known = [value for value in values if value is not None]
    is_whole = len(known) == len(values) and all(value in (0, 1) for value in known)
    return all(0 <= value <= 1 for value in known) and (not is_whole or sum(known) == 1)


def rounding_of(masses: Iterable[Node]) -> Fraction:
    """How far the sum may be off if the decimals of two places or more were rounded."""
    texts = (mass.text for mass in masses if isinstance(mass, Number))
    places = (len(text.partition(".")[2]) for text in texts)
    return sum((Fraction(1, 2 * 10**count) for count in places if count > 1), Fraction(0))

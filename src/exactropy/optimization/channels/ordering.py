"""Comparisons that choose between closed forms, where a parameter's range may settle them."""

from __future__ import annotations

from exactropy.errors import Undecided
from exactropy.exact.field import Scalar
from exactropy.exact.value import Value


def is_at_most(value: Scalar, bound: Scalar) -> bool:
    """Whether `value <= bound` is certain, throughout the ranges of any parameters."""
    low, high = Value(value), Value(bound)
    if low.rational is not None and high.rational is not None:
        return bool(low.rational <= high.rational)
    try:
        return low <= high
    except Undecided:
        return False


def no_closed_form() -> Undecided:
    return Undecided(
        "no closed form was found that holds throughout the range of the parameters",
        hint="Narrow their range, or give them values to get certified digits.",
    )

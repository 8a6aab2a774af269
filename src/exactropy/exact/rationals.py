"""Rationals in and out of FLINT. CPython's own conversions stop at 4,300 digits."""

from __future__ import annotations

import re
from fractions import Fraction

from flint import fmpq, fmpz

from exactropy import limits
from exactropy.syntax.build import divide, negate
from exactropy.syntax.tree import Node, Number

_LONG_RUN = 12
_DECIMAL = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")


def from_decimal(text: str) -> fmpq | None:
    """The exact value of a literal such as `-1.5e-7`, or None if `text` is not one."""
    match = _DECIMAL.fullmatch(text)
    if not match:
        return None
    sign, whole, places, exponent = match.groups()
    shift = (int(fmpz(exponent.lstrip("+"))) if exponent else 0) - len(places)
    limits.EXACT_DIGITS.enforce(max(abs(shift), len(whole + places) + shift))
    size = fmpz(whole + places) * fmpq(10) ** shift
    return -size if sign == "-" else size


def within_limit(number: fmpq, times: int = 1) -> fmpq:
    """`number`, unless it or its `times`-th power would have too many digits."""
    limits.EXACT_DIGITS.enforce((number.height_bits() - 1) * times * 301 // 1000)
    return number


def balanced_sum(numbers: list[fmpq]) -> fmpq:
    """A sum by halves, since adding in turn is quadratic when denominators are unrelated."""
    if len(numbers) <= 8:
        return within_limit(sum(numbers, fmpq(0)))
    half = len(numbers) // 2
    return within_limit(balanced_sum(numbers[:half]) + balanced_sum(numbers[half:]))


def from_fraction(number: Fraction | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def to_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def rational_tree(number: fmpq | int) -> Node:
    number = fmpq(number)
    size = divide(_literal(abs(number.p)), _literal(number.q))
    return negate(size) if number < 0 else size


def _literal(integer: fmpz) -> Number:
    """Nobody should have to count a long run of zeros."""
    digits = str(integer)
    leading = digits.rstrip("0")
    zeros = len(digits) - len(leading)
    return Number(f"{leading}e{zeros}" if zeros >= _LONG_RUN else digits)


def exact_root(number: fmpq, degree: int) -> fmpq | None:
    """The `degree`-th root of a rational, if that is rational. Only degree 1 takes a negative."""
    if degree == 1 or degree >= number.height_bits():
        return number if degree == 1 or number == 1 else None
    root = fmpq(number.p.root(degree), number.q.root(degree))
    return root if root**degree == number else None

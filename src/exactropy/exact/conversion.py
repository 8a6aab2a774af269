"""Numbers of other types, read exactly."""

from __future__ import annotations

import numbers
from decimal import Decimal

from flint import fmpq, fmpz

from exactropy.errors import InputError
from exactropy.exact.forms import Form, Infinity, Rational
from exactropy.exact.rationals import from_decimal, within_limit

_INFINITIES = {"inf": 1, "+inf": 1, "-inf": -1, "infinity": 1, "-infinity": -1}


def form_of(number: object) -> Form | None:
    """The form of a number, or None for anything else. A float means its shortest decimal."""
    if isinstance(number, int | fmpz | fmpq):
        return Rational(fmpq(number))
    library = type(number).__module__.partition(".")[0]
    if library == "sympy" or hasattr(number, "free_symbols"):
        from sympy import Expr

        from exactropy.exact.symbolic import from_sympy

        return from_sympy(number) if isinstance(number, Expr) else None
    if isinstance(number, numbers.Rational):
        return Rational(fmpq(int(number.numerator), int(number.denominator)))
    if library == "mpmath" and hasattr(number, "_mpf_"):
        negative, mantissa, exponent, _ = number._mpf_
        if mantissa:
            within_limit(fmpq(2), abs(exponent))
            return Rational((-1) ** negative * int(mantissa) * fmpq(2) ** exponent)
    if isinstance(number, numbers.Real | Decimal):
        return _from_printed(str(number))
    return None


def _from_printed(text: str) -> Form:
    if (exact := from_decimal(text)) is not None:
        return Rational(exact)
    if text.lower() in _INFINITIES:
        return Infinity(_INFINITIES[text.lower()])
    raise InputError("NaN is not a number", hint="Replace it, or leave that entry out.")


def plain_fraction(text: str) -> Form | None:
    """A decimal or a quotient of two, as most numbers in text are; None for a formula."""
    top, slash, bottom = text.partition("/")
    numerator, denominator = (
        from_decimal(top.strip()),
        from_decimal(bottom.strip() if slash else "1"),
    )
    return Rational(numerator / denominator) if numerator is not None and denominator else None

"""Correct rounding to the binary floating-point formats, subnormals and overflow included."""

from __future__ import annotations

import math
from typing import NamedTuple

from exactropy.errors import InputError
from exactropy.exact.certify import Grid, rounded, sign
from exactropy.exact.forms import Form, Infinity


class FloatFormat(NamedTuple):
    """IEEE 754's parameters: the bits of the significand, and the largest exponent."""

    bits: int
    largest_exponent: int

    @property
    def least_exponent(self) -> int:
        """The exponent of the smallest subnormal."""
        return 2 - self.largest_exponent - self.bits


FORMATS = {
    "float64": FloatFormat(53, 1023),
    "float32": FloatFormat(24, 127),
    "float16": FloatFormat(11, 15),
    "bfloat16": FloatFormat(8, 127),
}


def float_format(name: str) -> FloatFormat:
    if name not in FORMATS:
        raise InputError(f"{name!r} is not a float format", hint=f"Use {', '.join(FORMATS)}.")
    return FORMATS[name]


def nearest_float(form: Form, name: str) -> float:
    """Round once, half to even. Every number of these formats is also a Python float."""
    kind = float_format(name)
    if isinstance(form, Infinity):
        return math.inf * form.sign
    mantissa, exponent = rounded(form, Grid(2, kind.bits, kind.least_exponent))
    if not mantissa:
        return -0.0 if sign(form) == -1 else 0.0
    if mantissa.bit_length() + exponent > kind.largest_exponent + 1:
        return math.copysign(math.inf, mantissa)
    return math.ldexp(mantissa, exponent)

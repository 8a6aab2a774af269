"""The usual case of rounding, in balls alone: no tie and no power of the radix is near."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache

from flint import arb

from exactropy.exact.balls import precision

_HALF = arb(0.5)


def plain_figure(ball: arb, radix: int, digits: int, bits: int) -> tuple[int, int] | None:
    """`(m, e)`, if all of `ball` is nearest to `m * radix**e` among the numbers of `digits`
    significant digits; None if that is not plain. The precision must already be `bits`.
    """
    size = abs(float(ball))
    if not 1e-300 < size < 1e300:
        return None
    exponent = math.floor(math.log(size, radix)) + 1 - digits
    scale, least, most = _scale(radix, digits, exponent, bits)
    shifted = ball * scale + _HALF
    if shifted.contains_integer():
        return None
    whole = int(shifted.floor().unique_fmpz() or 0)
    return (whole, exponent) if least < abs(whole) < most else None


def plain_figures(
    balls: Iterable[arb], radix: int, digits: int, bits: int
) -> list[tuple[int, int] | None]:
    with precision(bits):
        return [plain_figure(ball, radix, digits, bits) for ball in balls]


@lru_cache(maxsize=1024)
def _scale(radix: int, digits: int, exponent: int, bits: int) -> tuple[arb, int, int]:
    return arb(radix) ** -exponent, radix ** (digits - 1), radix**digits

"""The shortest decimals of a whole array of float64, as `repr` gives them but ten times sooner."""

from __future__ import annotations

import math
from operator import mul

import numpy as np
from numpy.typing import NDArray

from exactropy.exact.value import Value

Floats = NDArray[np.float64]

# 10^22 is the last power of ten that is a float.
_POWERS = np.array([float(10**n) for n in range(23)])
_MARGIN = 1e-6


def shortest_decimals(floats: Floats) -> tuple[list[int], int]:
    """Finite floats as integers over a common denominator, in lowest terms."""
    with np.errstate(all="ignore"):
        figures, places, is_settled = _in_bulk(floats)
    numerators: list[int] = figures.tolist()
    for i in np.flatnonzero(~is_settled).tolist():
        number = Value(float(floats[i])).to_fraction()
        places[i] = next(n for n in range(1100) if 10**n % number.denominator == 0)
        numerators[i] = int(number * 10 ** int(places[i]))
    most = int(places.max())
    factors = [10 ** (most - n) for n in range(most + 1)]
    numerators = list(map(mul, numerators, map(factors.__getitem__, places.tolist())))
    common = math.gcd(10**most, *numerators)
    return (numerators if common == 1 else [n // common for n in numerators]), 10**most // common


def _in_bulk(floats: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
    """`figures / 10**places`, where `is_settled`.

    The shortest decimal is the nearest one of 15, 16 or 17 digits that is within half an ulp; a
    shorter one is the 15-digit one with zeros. Close calls are left unsettled, as are powers of
    two that are not exact decimals of 15 digits, since their two neighbours are unequally far.
    """
    size = np.abs(floats)
    first = np.clip(14 - np.floor(np.log10(np.maximum(size, 1e-300))), 0, 20).astype(np.int64)
    leading = size * _POWERS[first]
    is_open = (leading >= 1e14) & (leading < 1e15 - 1)
    is_lopsided = np.frexp(size)[0] == 0.5
    figures, places = np.zeros_like(first), np.zeros_like(first)
    is_settled = size == 0
    for trial in (first, first + 1, first + 2):
        high, low = _exact_product(np.where(is_open, floats, 0), _POWERS[trial])
        whole = np.rint(high)
        rest = (high - whole) + low
        error, reach = np.abs(rest - np.rint(rest)), np.spacing(size) / 2 * _POWERS[trial]
        is_open &= (np.abs(error - reach) > _MARGIN) & ((error == 0) | ~is_lopsided)
        is_open &= (error < 0.5 - _MARGIN) | (error > reach)
        fits = is_open & (error < reach)
        figures = np.where(fits, whole.astype(np.int64) + np.rint(rest).astype(np.int64), figures)
        places = np.where(fits, trial, places)
        is_settled |= fits
        is_open &= ~fits
    return figures, places, is_settled


def _exact_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded product and its error, which sum to the true product (Dekker)."""
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def _halves(x: Floats) -> tuple[Floats, Floats]:
    spread = x * (2**27 + 1)
    high = spread - (spread - x)
    return high, x - high

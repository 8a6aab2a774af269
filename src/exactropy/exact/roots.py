"""The real roots of an integer polynomial, isolated."""

from __future__ import annotations

from flint import arb, fmpz_poly


def real_roots(polynomial: fmpz_poly) -> list[arb]:
    """Disjoint balls in ascending order, accurate to the current precision.

    Arb gives a real root an imaginary part of exactly 0.
    """
    real = [z.real for z, _ in polynomial.complex_roots() if z.imag.is_zero()]
    return sorted(real, key=arb.mid)

"""The search for algebraic solutions: factoring for one constraint, LLL for several.

Nothing here is trusted. `closed_forms` verifies each candidate exactly.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb, fmpq, fmpq_mat, fmpq_poly, fmpz_mat, fmpz_poly

from exactropy.exact.balls import ends, precision
from exactropy.exact.field import dot
from exactropy.exact.number_field import GENERATOR, NumberField
from exactropy.exact.rationals import to_fraction
from exactropy.optimization.finite.family import Family
from exactropy.optimization.newton import Vector

Candidate = tuple[NumberField, list[fmpq_poly]]

LARGEST_DEGREE = 12
LARGEST_EXPONENT = 1000
# In bits, over all its coefficients: past this a polynomial says less than its root's digits.
_LARGEST_POLYNOMIAL = 2048
# In bits: the largest exponent times the size of what is raised to it.
_LARGEST_POWER = 1 << 17
_MOST_CLASSES_FOR_LLL = 100
_BITS_FOR_FRACTIONS, _BITS_FOR_POLYNOMIALS = 320, 1536
# A true relation is this many bits shorter than those that any numbers satisfy by chance.
_CONFIDENCE = 64
_PLAIN_DENOMINATOR = 1 << 40


class Lattice(NamedTuple):
    """Coordinates in which outcome `i` has the factor `prod(t[j] ** exponents[i][j])`.

    The ratios are `t = exp(basis * multipliers)`. As the exponents generate all of Z^k, each ratio
    is a product of powers of the probabilities, and so of no higher degree than they are.
    """

    exponents: list[list[int]]
    basis: list[list[fmpq]]
    inverse: list[list[fmpq]]

    @property
    def reach(self) -> int:
        return max(max(map(abs, line)) for line in self.exponents)


def lattice_of(family: Family) -> Lattice | None:
    """For independent rational rows; None if the exponents would be too large."""
    points = list(zip(*family.rows, strict=True))
    differences = fmpq_mat(
        [
            [a - b for a, b in zip(points[i], points[start], strict=True)]
            for start, stop, _ in family.groups
            for i in range(start, stop)
        ]
    )
    integers, denominator = differences.numer_denom()
    basis = fmpq_mat(integers.hnf().tolist()[: len(family.rows)]) / denominator
    inverse = basis.inv()
    exponents = [list(map(int, line)) for line in (differences * inverse).tolist()]
    lattice = Lattice(exponents, basis.tolist(), inverse.tolist())
    return lattice if lattice.reach <= LARGEST_EXPONENT else None


def polynomial_equation(family: Family, lattice: Lattice) -> fmpz_poly:
    """For one row and one group: the constraint as a polynomial in the ratio `t`."""
    exponents = [exponent for (exponent,) in lattice.exponents]
    least = min(exponents)
    coefficients = [fmpq(0)] * (max(exponents) - least + 1)
    for i, (exponent, entry) in enumerate(zip(exponents, family.rows[0], strict=True)):
        coefficients[exponent - least] += entry * family.weight(i)
    polynomial = fmpq_poly(coefficients).numer()
    return polynomial // polynomial.content()


def candidates(
    family: Family, lattice: Lattice, estimate: Callable[[int], Vector]
) -> Iterator[Candidate]:
    """Number fields, each with elements that may be the lattice's ratios."""
    if len(family.rows) == len(family.groups) == 1:
        factors = polynomial_equation(family, lattice).factor()[1]
        found = [(factor, [GENERATOR]) for factor, _ in factors]
    else:
        found = _guess(lattice, estimate, 1, _BITS_FOR_FRACTIONS)
        if not found and family.size <= _MOST_CLASSES_FOR_LLL:
            found = _guess(lattice, estimate, LARGEST_DEGREE, _BITS_FOR_POLYNOMIALS)
    for polynomial, ratios in found:
        if _is_small(polynomial, lattice):
            yield from ((field, ratios) for field in NumberField.of_real_roots(polynomial))


def looks_rational(number: arb) -> bool:
    """Whether a positive ball holds a fraction far plainer than its width would explain."""
    if abs(number.mid().man_exp()[1]) > _BITS_FOR_FRACTIONS:
        return False
    low, high = map(to_fraction, ends(number))
    guess = high.limit_denominator(_PLAIN_DENOMINATOR)
    return low <= guess <= high


def fractions_near(estimate: Callable[[int], Vector]) -> list[fmpq] | None:
    """A plain fraction for each multiplier, if they all look like one."""
    bits = 2 * _CONFIDENCE
    multipliers = estimate(bits + _CONFIDENCE)
    with precision(2 * bits):
        found = _express(multipliers, arb(1), fmpz_poly([-1, 1]), bits)
    return found and [element[0] for element in found]


def _is_small(polynomial: fmpz_poly, lattice: Lattice) -> bool:
    degree, height = polynomial.degree(), polynomial.height_bits()
    if degree > 1 and (degree > LARGEST_DEGREE or degree * height > _LARGEST_POLYNOMIAL):
        return False
    return bool(lattice.reach * height <= _LARGEST_POWER)


def _guess(
    lattice: Lattice, estimate: Callable[[int], Vector], degree: int, bits: int
) -> list[tuple[fmpz_poly, list[fmpq_poly]]]:
    """A polynomial of at most `degree`, and the ratios in terms of a root of it."""
    multipliers = estimate(bits + _CONFIDENCE)
    with precision(2 * bits):
        ratios = [dot(multipliers, line).exp() for line in lattice.basis]
        if not all(abs(ratio.log()) < bits // 2 for ratio in ratios):
            return []
        # Some ratio generates the field, or else a generic combination of them does.
        generic = dot(ratios, [j * j + 1 for j in range(len(ratios))])
        for generator in [*ratios[:4], generic] if degree > 1 else [arb(1)]:
            polynomial = _minimal_polynomial(generator, degree, bits)
            if polynomial is None:
                return []
            if elements := _express(ratios, generator, polynomial, bits):
                return [(polynomial, elements)]
    return []


def _minimal_polynomial(number: arb, degree: int, bits: int) -> fmpz_poly | None:
    relation = _relation([number**i for i in range(degree + 1)], bits)
    if relation is None:
        return None
    factors = [factor for factor, _ in fmpz_poly(relation).factor()[1]]
    return min(factors, key=lambda factor: abs(factor(number)).mid(), default=None)


def _express(
    numbers: Vector, generator: arb, polynomial: fmpz_poly, bits: int
) -> list[fmpq_poly] | None:
    """The numbers as polynomials in the generator; times f'(generator), they have small terms."""
    slope = polynomial.derivative()
    field = NumberField(tuple(map(int, polynomial.coeffs())), 0)
    powers = [generator**i for i in range(polynomial.degree())]
    elements = []
    for number in numbers:
        relation = _relation([-number * slope(generator), *powers], bits)
        if not relation or not relation[0]:
            return None
        element = fmpq_poly(relation[1:], relation[0]) * field.inverse(fmpq_poly(slope))
        elements.append(field.reduce(element))
    return elements


def _relation(numbers: Vector, bits: int) -> list[int] | None:
    """Small integers that combine the numbers to about 0."""
    scale = arb(2) ** bits / max(abs(number).mid() for number in numbers)
    lattice = [
        [*(int(i == j) for j in range(len(numbers))), (number * scale).mid().floor().unique_fmpz()]
        for i, number in enumerate(numbers)
    ]
    *relation, remainder = map(int, fmpz_mat(lattice).lll().tolist()[0])
    length = math.log2(max(map(abs, [*relation, remainder])))
    return relation if length * len(numbers) < bits - _CONFIDENCE else None

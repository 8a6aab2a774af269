"""Closed forms for the member of a family whose rows all have mean 0.

That member is unique, so a candidate that meets the constraints exactly is the solution.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly

from exactropy.exact.field import Matrix, Scalar, add_up, dot, is_rational, tidy
from exactropy.exact.functions import exp, ln, sqrt
from exactropy.exact.number_field import NumberField, rescaled
from exactropy.exact.value import ONE, Value, total
from exactropy.optimization.finite.dependence import dependencies
from exactropy.optimization.finite.family import Family, labels
from exactropy.optimization.finite.recognition import (
    Lattice,
    candidates,
    fractions_near,
    lattice_of,
)
from exactropy.optimization.newton import Vector

# From a number of bits to balls around the multipliers. It guides the search only.
Estimate = Callable[[int], Vector]

_LARGEST_LINEAR_SYSTEM = 512


class ClosedForm(NamedTuple):
    densities: list[Value]  # each outcome's probability divided by its weight
    multipliers: list[Value]


def closed_form(family: Family, estimate: Estimate) -> ClosedForm | None:
    """For a family with independent rows, whose solution is known to exist."""
    classes, places = family.lumped()
    found: ClosedForm | None
    if not classes.rows:
        found = ClosedForm(_normalised(classes, [ONE] * classes.size), [])
    elif classes.size == len(classes.rows) + len(classes.groups) <= _LARGEST_LINEAR_SYSTEM:
        found = _determined(classes)
    elif len(parts := _independent_parts(classes)) > 1:
        found = _product(classes, parts, estimate)
    elif is_rational([*classes.rows, classes.weights or []]):
        found = _algebraic(classes, estimate)
    else:
        found = _with_rational_multipliers(classes, estimate) or _quadratic(classes)
    return found and found._replace(densities=[found.densities[place] for place in places])


def fixed_densities(family: Family) -> dict[int, Value]:
    """Of the outcomes whose probabilities the constraints fix by themselves, as P(x = 1) does."""
    if len(family.groups) > _LARGEST_LINEAR_SYSTEM or not is_rational(family.rows):
        return {}
    classes, places = family.lumped()
    system, means = _equations(classes)
    echelon, _ = fmpq_mat([[*row, mean] for row, mean in zip(system, means, strict=True)]).rref()
    fixed = {}
    for *line, mass in echelon.tolist():
        if len(involved := [i for i, entry in enumerate(line) if entry]) == 1:
            fixed[involved[0]] = Value(mass) / classes.weight(involved[0])
    return {i: fixed[place] for i, place in enumerate(places) if place in fixed}


def _equations(family: Family) -> tuple[Matrix, list[Scalar]]:
    """The linear system that the probabilities meet: the rows, and then each group's total."""
    outcomes = range(family.size)
    totals = [[int(start <= i < stop) for i in outcomes] for start, stop, _ in family.groups]
    return [*family.rows, *totals], [0] * len(family.rows) + [g.share for g in family.groups]


def _determined(family: Family) -> ClosedForm:
    """With as many constraints as probabilities, linear algebra is enough."""
    system, means = _equations(family)
    masses = _combination(list(zip(*system, strict=True)), means)
    densities = [Value(tidy(mass / family.weight(i))) for i, mass in enumerate(masses)]
    # ln(density) is a combination of the rows and, for ln Z, of the groups' indicators.
    if is_rational(system):
        units = [[int(i == j) for i in range(family.size)] for j in range(family.size)]
        found = dependencies([*system, *units]).values()
        logs = [ln(density) for density in densities]
        multipliers = [
            total(unit.get(j, 0) * log for unit, log in zip(found, logs, strict=True))
            for j in range(len(family.rows))
        ]
    else:
        multipliers = _combination(system, [ln(density) for density in densities])
    return ClosedForm(densities, list(map(Value, multipliers[: len(family.rows)])))


def _combination(basis: Matrix, vector: list[Scalar]) -> list[Scalar]:
    found = dependencies([*basis, vector])[len(basis)]
    return [fmpq(1) * found.get(j, 0) for j in range(len(basis))]


def _independent_parts(family: Family) -> list[list[int]]:
    """The rows in sets that are independent under the weights, so that the solution factorises."""
    whole = [list(range(len(family.rows)))]
    if len(family.groups) > 1 or len(family.rows) == 1 or not is_rational([family.weights or []]):
        return whole
    keys = [labels(row) for row in family.rows]
    counts = [len(set(key)) for key in keys]

    def interact(i: int, j: int) -> bool:
        return len(set(zip(keys[i], keys[j], strict=True))) < counts[i] * counts[j]

    parts: list[list[int]] = []
    for j in whole[0]:
        joined = [part for part in parts if any(interact(i, j) for i in part)]
        parts = [part for part in parts if part not in joined]
        parts.append([*(i for part in joined for i in part), j])
    if len(parts) == 1:
        return whole
    mass = add_up(family.weights or [])
    expected = [fmpq(mass)] * family.size
    for part in parts:
        marginal, places = family.with_rows(part).lumped()
        expected = [e * marginal.weight(c) / mass for e, c in zip(expected, places, strict=True)]
    return parts if expected == family.weights else whole


def _product(family: Family, parts: list[list[int]], estimate: Estimate) -> ClosedForm | None:
    mass = add_up(family.weights or [])
    densities = [Value(mass) ** (len(parts) - 1)] * family.size
    multipliers: dict[int, Value] = {}
    for part in parts:
        factor = closed_form(family.with_rows(part), partial(_select, estimate, part))
        if factor is None:
            return None
        densities = list(map(rescaled, densities, factor.densities))
        multipliers.update(zip(part, factor.multipliers, strict=True))
    return ClosedForm(densities, [multipliers[j] for j in sorted(multipliers)])


def _select(estimate: Estimate, part: list[int], bits: int) -> Vector:
    balls = estimate(bits)
    return [balls[j] for j in part]


def _quadratic(family: Family) -> ClosedForm | None:
    """Three equally spaced values give a quadratic equation, whatever its coefficients are."""
    if (len(family.rows), len(family.groups), family.size) != (1, 1, 3):
        return None
    row = list(map(Value, family.rows[0]))
    low, middle, high = order = sorted(range(3), key=row.__getitem__)
    step = Value(tidy(row[middle] - row[low]))
    if step.compare(row[high] - row[middle]) != 0:
        return None
    c, b, a = (row[i] * family.weight(i) for i in order)
    ratio = (sqrt(tidy(b * b - 4 * a * c)) - b) / (2 * a)
    terms = [ratio ** order.index(i) for i in range(3)]
    return ClosedForm(_normalised(family, terms), [ln(ratio) / step])


def _with_rational_multipliers(family: Family, estimate: Estimate) -> ClosedForm | None:
    """As in Zipf's law, where the multiplier of ln(x) is -1."""
    multipliers = fractions_near(estimate)
    if multipliers is None:
        return None
    origin = dot(multipliers, [row[0] for row in family.rows])
    points = zip(*family.rows, strict=True)
    densities = _normalised(family, [exp(tidy(dot(multipliers, g) - origin)) for g in points])
    masses = [density * family.weight(i) for i, density in enumerate(densities)]
    if all(Value(tidy(dot(masses, row))).compare(0) == 0 for row in family.rows):
        return ClosedForm(densities, list(map(Value, multipliers)))
    return None


def _normalised(family: Family, terms: list[Value]) -> list[Value]:
    densities = []
    for start, stop, share in family.groups:
        partition = total(terms[i] * family.weight(i) for i in range(start, stop))
        densities += [term * share / partition for term in terms[start:stop]]
    return densities


def _algebraic(family: Family, estimate: Estimate) -> ClosedForm | None:
    """With rational rows, each probability is a monomial in a few algebraic numbers, over Z."""
    lattice = lattice_of(family)
    if lattice is None:
        return None
    for field, ratios in candidates(family, lattice, estimate):
        if (densities := _verified(family, lattice, field, ratios)) is not None:
            logs = [ln(field.value(ratio)) for ratio in ratios]
            multipliers = [
                total(c * log for c, log in zip(line, logs, strict=True))
                for line in lattice.inverse
            ]
            return ClosedForm([field.value(density) for density in densities], multipliers)
    return None


def _verified(
    family: Family, lattice: Lattice, field: NumberField, ratios: list[fmpq_poly]
) -> list[fmpq_poly] | None:
    """The densities that the ratios give, if the ratios are positive and meet every constraint."""
    if not all(field.value(ratio) > 0 for ratio in ratios):
        return None
    powers = [
        {n: field.power(ratio, n) for n in set(exponents)}
        for ratio, exponents in zip(ratios, zip(*lattice.exponents, strict=True), strict=True)
    ]
    terms = [
        reduce(lambda a, b: field.reduce(a * b), map(dict.__getitem__, powers, exponents))
        for exponents in lattice.exponents
    ]
    densities = []
    for start, stop, share in family.groups:
        partition = sum(terms[i] * family.weight(i) for i in range(start, stop))
        scale = field.inverse(partition) * share
        densities += [field.reduce(term * scale) for term in terms[start:stop]]
    masses = [density * family.weight(i) for i, density in enumerate(densities)]
    return densities if all(dot(masses, row) == 0 for row in family.rows) else None

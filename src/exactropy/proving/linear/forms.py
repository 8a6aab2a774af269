"""Linear forms in joint entropies. A set of random variables is a bit mask."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

Rational = int | Fraction

# Coefficients, none zero. A positive key is the set whose joint entropy is meant, `CONSTANT` is
# the number 1, and the negative keys are real parameters.
Form = dict[int, Rational]
CONSTANT = 0


class Information(NamedTuple):
    """I(left; right | given). With `left == right` it is the entropy H(left | given)."""

    left: int
    right: int
    given: int = 0

    @classmethod
    def between(cls, first: int, second: int) -> Information:
        """The slack in monotonicity if the sets are nested, and else in submodularity."""
        common = first & second
        if common in (first, second):
            return entropy(first ^ second, common)
        return cls(first ^ common, second ^ common, common)

    @property
    def scope(self) -> int:
        return self.left | self.right | self.given

    @property
    def shared(self) -> int:
        """The variables whose own entropy is part of the quantity."""
        return self.left & self.right & ~self.given

    def form(self) -> Form:
        left, right, given = self
        first, second, union = left | given, right | given, left | right | given
        if union == first:
            form: Form = {} if second == given else {second: 1, given: -1}
        elif union == second:
            form = {} if first == given else {first: 1, given: -1}
        else:
            form = {first: 1, second: 1, union: -1, given: -1}
        form.pop(0, None)  # The empty set has no entropy.
        return form


def entropy(variables: int, given: int = 0) -> Information:
    return Information(variables, variables, given)


def combine(terms: Iterable[tuple[Rational, Form]]) -> Form:
    total: Form = {}
    for weight, form in terms:
        for key, coefficient in form.items():
            total[key] = total.get(key, 0) + weight * coefficient
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def scaled(weight: Rational, form: Form) -> Form:
    return combine([(weight, form)])


def difference(first: Form, second: Form) -> Form:
    return combine([(1, first), (-1, second)])


def magnitude(number: Rational) -> Rational:
    return -number if number < 0 else number


def height(form: Form) -> Rational:
    """The largest magnitude of a coefficient, or 1 if there is none."""
    return max(map(magnitude, form.values()), default=1)


def quotient(numerator: Rational, denominator: Rational) -> Rational:
    """A whole number stays an `int`, which is many times faster than a `Fraction`."""
    ratio = Fraction(numerator, denominator)
    return ratio.numerator if ratio.denominator == 1 else ratio


def from_flint(number: fmpq) -> Rational:
    return quotient(int(number.p), int(number.q))


def union(sets: Iterable[int]) -> int:
    total = 0
    for variables in sets:
        total |= variables
    return total


def members(variables: int) -> Iterator[int]:
    """The one-element subsets, lowest first."""
    while variables:
        lowest = variables & -variables
        yield lowest
        variables ^= lowest


def positions(variables: int) -> list[int]:
    return [member.bit_length() - 1 for member in members(variables)]


def unions(blocks: Iterable[int]) -> list[int]:
    """Every union of some of the disjoint `blocks`, the empty one first."""
    found = [0]
    for block in blocks:
        found += [variables | block for variables in found]
    return found


def as_information(form: Form) -> tuple[Rational, Information] | None:
    """The weight and the one entropy or information whose multiple `form` is, if there is one."""
    if not 0 < len(form) <= 4 or min(form) <= CONSTANT:
        return None
    sets = sorted(form, reverse=True)
    if len(sets) <= 2:
        given = sum(sets[1:])
        weight, quantity = form[sets[0]], entropy(sets[0] & ~given, given)
    else:
        first, second, given = sets[1], sets[2], sum(sets[3:])
        weight, quantity = form[first], Information(second & ~given, first & ~given, given)
    return (weight, quantity) if scaled(weight, quantity.form()) == form else None

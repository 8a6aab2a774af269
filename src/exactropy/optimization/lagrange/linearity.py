"""The algebra of sums: splitting them term by term, using known ones, and testing for zero."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import sympy
from sympy import Expr

from exactropy.exact.held import is_small
from exactropy.exact.zero_test import is_zero
from exactropy.optimization.lagrange.sums import Domain, Entry, Total, masked, outermost


class Fact(NamedTuple):
    """The value of a sum, for every value of the indices that are free in it."""

    total: Total
    value: Expr


def facts_from(equations: Iterable[Expr]) -> list[Fact]:
    """What each `equation = 0` says about one of the sums in it."""
    facts: list[Fact] = []
    for equation in equations:
        (plain,), parts = masked(split(equation, facts))
        for mask, part in parts.items():
            slope = plain.diff(mask)
            if isinstance(part, Total) and slope.is_nonzero and not slope.has(mask):
                facts.append(Fact(part, sympy.expand(mask - plain / slope).xreplace(parts)))
                break
    return facts


def split(expression: Expr, facts: Iterable[Fact] = ()) -> Expr:
    """Split each sum into its terms, take constant factors out, and put in the known sums."""
    facts = list(facts)
    sums = {}
    for total in {part for part in outermost(expression) if isinstance(part, Total)}:
        index, body = total.opened()
        sums[total] = _sum(total.domain, index, body, facts)
    return expression.xreplace(sums)


def _sum(domain: Domain, index: Expr, body: Expr, facts: list[Fact]) -> Expr:
    weights: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(expanded(split(body, facts))):
        constant, varying = _factors(term, index)
        weights[varying] = weights.get(varying, 0) + constant
    return sympy.Add(*(c * _single_sum(domain, index, term, facts) for term, c in weights.items()))


def _factors(term: Expr, index: Expr) -> tuple[Expr, Expr]:
    """The factors of a term that are free of `index`, and the others."""
    (plain,), parts = masked(term)
    factors = sympy.Mul.make_args(sympy.factor_terms(plain).xreplace(parts))
    varying, constant = sympy.sift(factors, lambda factor: factor.has(index), binary=True)
    return sympy.Mul(*constant), sympy.Mul(*varying)


def _single_sum(domain: Domain, index: Expr, term: Expr, facts: list[Fact]) -> Expr:
    factors = sympy.Mul.make_args(term)
    for factor in factors:
        if isinstance(factor, sympy.KroneckerDelta) and index in factor.args:
            (other,) = set(factor.args) - {index}
            return term.xreplace({index: other}) if _holds(domain, other) else sympy.S.Zero
    total = domain.size() if term == 1 else Total.over(domain, index, term)
    known = next(_values(total, facts), None)
    if known is not None:
        return known
    inner = next((factor for factor in factors if isinstance(factor, Total)), None)
    if inner is None:
        return total
    inner_index, inner_body = inner.opened()
    swapped = _sum(domain, index, term / inner * inner_body, facts)
    if not any(part.has(inner_index) for part in swapped.atoms(Total)):
        return _sum(inner.domain, inner_index, swapped, facts)
    return min(total, Total.over(inner.domain, inner_index, swapped), key=sympy.default_sort_key)


def _holds(domain: Domain, index: Expr) -> bool:
    """An index counts as lying in the domain unless it plainly does not, as 0 is not in 1..k."""
    if len(domain.extent) != 2:
        return True
    first, last = domain.extent
    return not ((first - index).is_positive or (index - last).is_positive)


def _values(total: Expr, facts: list[Fact]) -> Iterator[Expr]:
    for fact in facts:
        for renaming in renamings(fact.total, total):
            if fact.total.xreplace(renaming) == total:
                yield fact.value.xreplace(renaming)


def renamings(general: Expr, particular: Expr) -> Iterator[dict[Expr, Expr]]:
    """Each way to give the free indices of one expression the names of another's."""
    free = free_indices(general)
    for choice in product(free_indices(particular), repeat=len(free)):
        yield dict(zip(free, choice, strict=True))


def free_indices(expression: Expr) -> list[Expr]:
    used = {index for entry in expression.atoms(Entry) for index in entry.indices}
    return sorted(used & expression.free_symbols, key=sympy.default_sort_key)


def expanded(expression: Expr) -> Expr:
    """Multiplied out, with logarithms and powers split, and each denominator left as a factor."""
    if expression.is_Atom:
        return expression
    (plain,), parts = masked(expression)
    plain = plain.replace(sympy.log, lambda argument: sympy.log(sympy.factor(argument)))
    plain = sympy.expand_log(plain).replace(
        lambda part: part.is_Pow and part.base.is_positive and not part.exp.is_number,
        lambda power: sympy.exp(sympy.expand(power.exp * sympy.log(power.base))),
    )
    held = {
        power: sympy.Dummy(positive=power.is_positive or None)
        for power in plain.atoms(sympy.Pow)
        if power.base.is_Add and power.exp.is_negative
    }
    plain = sympy.expand(plain.xreplace(held))
    return plain.xreplace({mask: power for power, mask in held.items()}).xreplace(parts)


def cancels(expression: Expr, facts: Iterable[Fact] = ()) -> bool:
    """Whether multiplying out is enough to show that `expression` is zero."""
    (plain,), _ = masked(expanded(split(expression, facts)))
    return bool(sympy.expand(plain.as_numer_denom()[0]) == 0)


def vanishes(expression: Expr, facts: Iterable[Fact] = ()) -> bool:
    """True only if `expression` is zero wherever it is defined and the facts hold."""
    (plain,), _ = masked(expanded(split(expression, facts)))
    return not plain.is_nonzero and bool(is_zero(plain))


def _tidy_number(number: Expr) -> Expr:
    """Logarithms of rationals are left to `Value`, which collects them far faster."""
    if all(log.args[0].is_Rational for log in number.atoms(sympy.log)) and is_small(number):
        return min(number, sympy.expand(number, log=False), key=sympy.count_ops)
    return expanded(number)


def tidy(expression: Expr, facts: Iterable[Fact] = ()) -> Expr:
    """A short way to write `expression`, for people to read."""
    if expression.is_Atom:
        return expression
    if expression.is_number:
        return _tidy_number(expression)
    if not all(is_small(power) for power in expression.atoms(sympy.Pow)):
        return expression
    (plain,), parts = masked(expanded(split(expression, facts)))
    forms = [plain, sympy.factor_terms(plain), sympy.factor(plain, deep=False)]
    if len(plain.atoms(sympy.log)) > 1:
        forms.append(sympy.logcombine(plain))
    merged = (sympy.powsimp(form, combine="exp") for form in forms)
    return min(merged, key=sympy.count_ops).xreplace(parts)

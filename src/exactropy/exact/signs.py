"""The signs that a formula can take while its parameters stay in their ranges.

Every answer errs on the side of too many signs, so a single sign holds on the whole range.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce

import sympy
from sympy import Expr, oo

from exactropy.errors import ExactropyError, Undecided
from exactropy.exact.algebra import known_sign
from exactropy.exact.held import HeldPower, factored, is_small
from exactropy.exact.parameters import Interval, bound_variable, innermost_first, interval_of

Signs = frozenset[int]

POSITIVE, NEGATIVE, ZERO = Signs({1}), Signs({-1}), Signs({0})
NONNEGATIVE, NONPOSITIVE, ANY = POSITIVE | ZERO, NEGATIVE | ZERO, Signs({-1, 0, 1})

_PRECISIONS = (128, 512, 8192)
_ALWAYS_POSITIVE = (sympy.exp, sympy.cosh, sympy.erfc)
_ODD_AND_INCREASING = (sympy.sinh, sympy.tanh, sympy.atan, sympy.asinh, sympy.erf, sympy.sign)


def is_positive(expression: Expr) -> bool:
    return signs(expression) == POSITIVE


def is_nonnegative(expression: Expr) -> bool:
    return signs(expression) <= NONNEGATIVE


def holds_throughout(difference: Expr, wanted: Iterable[int]) -> bool:
    """Whether the sign is always among those `wanted`, or never; anything else is undecided."""
    possible = signs(difference)
    if possible <= set(wanted) or possible.isdisjoint(wanted):
        return possible <= set(wanted)
    names = ", ".join(sorted(map(str, difference.free_symbols)))
    raise Undecided(f"this comparison was not shown to come out alike for every {names}")


@lru_cache(maxsize=4096)
def signs(expression: Expr) -> Signs:
    """Which of -1, 0 and 1 the sign may be, wherever `expression` is defined."""
    if expression.is_Add and (infinities := {oo, -oo} & set(expression.args)):
        return signs(*infinities)
    if not expression.free_symbols:
        return _of_number(expression)
    found = _by_structure(expression)
    if len(found) > 1 and expression.is_Add:
        from exactropy.exact.simplification import log_ratio

        ratio = log_ratio(expression)
        found &= ANY if ratio is None else signs(ratio)
    if len(found) > 1 and (expression.is_Add or expression.is_Symbol) and is_small(expression):
        found &= _as_polynomial(expression)
        if len(found) > 1 and expression.is_Add:
            found &= _by_factors(expression)
        if len(found) > 1 and (waves := expression.atoms(sympy.sin, sympy.cos)):
            free = {wave: bound_variable("wave", (-1, 1, True, True)) for wave in waves}
            found &= signs(expression.xreplace(free))
    return found or ANY


def _of_number(number: Expr) -> Signs:
    """By enclosures and quick algebra alone, since many numbers are asked about in passing."""
    from exactropy.exact.symbolic import from_sympy
    from exactropy.exact.zero_test import is_plainly_zero

    with suppress(ExactropyError):
        form = from_sympy(number)
        if form.is_decidable or number.is_infinite:
            return Signs({known_sign(form)})
        for bits in (bits for bits in _PRECISIONS if bits <= form.effort):
            if (ball := form.enclosure(bits)) != 0:
                return POSITIVE if ball > 0 else NEGATIVE
            if bits == _PRECISIONS[0] and is_plainly_zero(number):
                return ZERO
    return ANY


def of_sum(terms: Iterable[Signs]) -> Signs:
    def plus(left: Signs, right: Signs) -> Signs:
        pairs = [(a, b) for a in left for b in right]
        return ANY if any(a * b < 0 for a, b in pairs) else Signs(a or b for a, b in pairs)

    return reduce(plus, terms, ZERO)


def of_product(factors: Iterable[Signs]) -> Signs:
    return reduce(lambda left, right: Signs(a * b for a in left for b in right), factors, POSITIVE)


def _by_structure(expression: Expr) -> Signs:
    parts = expression.args
    if expression.is_Add or expression.is_Mul:
        return (of_sum if expression.is_Add else of_product)(map(signs, parts))
    if expression.is_Pow or isinstance(expression, HeldPower):
        return _of_power(*parts)
    if isinstance(expression, sympy.log):
        return signs(parts[0] - 1)
    if isinstance(expression, sympy.Abs):
        return Signs(map(abs, signs(parts[0])))
    if isinstance(expression, _ODD_AND_INCREASING):
        return signs(parts[0])
    if isinstance(expression, sympy.Piecewise):
        return Signs().union(*(signs(piece.expr) for piece in parts))
    if isinstance(expression, sympy.Max | sympy.Min):
        pick = max if isinstance(expression, sympy.Max) else min
        return reduce(lambda s, t: Signs(pick(a, b) for a in s for b in t), map(signs, parts))
    return _of_special_function(expression)


def _of_special_function(expression: Expr) -> Signs:
    parts = expression.args
    if isinstance(expression, _ALWAYS_POSITIVE):
        return POSITIVE
    if isinstance(expression, sympy.sin | sympy.cos):
        angle = parts[0] + sympy.pi / 2 * int(isinstance(expression, sympy.cos))
        return POSITIVE if is_positive(angle) and is_positive(sympy.pi - angle) else ANY
    if isinstance(expression, sympy.gamma | sympy.factorial):
        shift = isinstance(expression, sympy.factorial)
        return POSITIVE if is_positive(parts[0] + int(shift)) else ANY
    if isinstance(expression, sympy.binomial):
        top, bottom = parts
        return POSITIVE if is_nonnegative(bottom) and is_positive(top - bottom + 1) else ANY
    if isinstance(expression, sympy.polygamma) and parts[0].is_positive and is_positive(parts[1]):
        return POSITIVE if parts[0].is_odd else NEGATIVE if parts[0].is_even else ANY
    return ANY


def _of_power(base: Expr, exponent: Expr) -> Signs:
    found = signs(base)
    if exponent.is_Integer:
        found = Signs(sign ** (2 - int(exponent) % 2) for sign in found)
    elif exponent.is_Rational:
        found &= NONNEGATIVE
    elif -1 in found:
        return ANY
    elif not is_positive(exponent):
        found |= POSITIVE
    return found - ZERO if signs(exponent) == NEGATIVE else found


def _by_factors(expression: Expr) -> Signs:
    product = factored(expression)
    return _by_structure(product) if product.free_symbols else _of_number(product)


def _as_polynomial(expression: Expr) -> Signs:
    """Eliminate the innermost parameter, if `expression` is a polynomial in it."""
    symbol = next(s for s in innermost_first(expression.free_symbols) if expression.has(s))
    polynomial = expression.as_poly(symbol) if expression.is_polynomial(symbol) else None
    if polynomial is None:
        return ANY
    interval = interval_of(symbol)
    at_ends = (signs(expression.xreplace({symbol: end})) for end in interval.closed_ends)
    return _inside(polynomial, interval).union(*at_ends)


def _inside(polynomial: sympy.Poly, interval: Interval) -> Signs:
    """Signs strictly between the ends: by Sturm's theorem, a discriminant or Descartes' rule."""
    low, high, _, _ = interval
    for way, end in ((1, low), (-1, high)):
        if polynomial.degree() == 1 and end.is_finite and polynomial.eval(end) == 0:
            return signs(way * polynomial.LC())
    is_numeric = polynomial.domain.is_ZZ or polynomial.domain.is_QQ
    if is_numeric and all(end.is_Rational or end.is_infinite for end in (low, high)):
        ends = [end if end.is_finite else None for end in (low, high)]
        roots_at_ends = sum(polynomial.eval(end) == 0 for end in ends if end is not None)
        if not polynomial.is_zero and polynomial.count_roots(*ends) == roots_at_ends:
            return signs(polynomial.eval(interval.point(sympy.S.One)))
    if polynomial.degree() == 2 and not is_numeric:
        a, b, c = polynomial.all_coeffs()
        if is_positive(sympy.expand_mul(4 * a * c - b * b)) and len(signs(a)) == 1:
            return signs(a)
    if (low, high) == (-oo, oo):
        halves = Interval(-oo, sympy.S.Zero), Interval(sympy.S.Zero, oo)
        return signs(polynomial.eval(0)).union(*(_inside(polynomial, half) for half in halves))
    t = sympy.Dummy(positive=True)
    top, bottom = interval.point(t).as_numer_denom()
    coefficients, degree = polynomial.all_coeffs(), max(polynomial.degree(), 0)
    scale = sympy.Poly(bottom, t).LC()
    top, bottom = sympy.expand(top / scale), sympy.expand(bottom / scale)
    mapped = sympy.Add(*(c * top ** (degree - i) * bottom**i for i, c in enumerate(coefficients)))
    return of_sum(map(signs, sympy.Poly(mapped, t).coeffs()))

"""An integrand or summand as a sum of terms, each taken apart for the tables."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product

import sympy
from sympy import Expr

from exactropy.exact.held import HeldPower, is_small
from exactropy.exact.signs import NEGATIVE, is_positive, signs
from exactropy.exact.simplification import exponential, log_of, split_logs

_MOST_TERMS = 256
_LARGEST_POWER_MULTIPLIED = 8


class NotInTable(Exception):
    """No formula is known to apply. This says nothing about the value."""


def require(condition: object) -> None:
    if not condition:
        raise NotInTable


@dataclass
class Term:
    """`constant * polynomial * exp(exponent)`, times powers of positive bases and of their logs."""

    constant: Expr = sympy.S.One
    polynomial: Expr = sympy.S.One
    exponent: Expr = sympy.S.Zero
    powers: dict[Expr, Expr] = field(default_factory=dict)
    logs: Counter[Expr] = field(default_factory=Counter)
    #: The factors of any other kind.
    others: list[Expr] = field(default_factory=list)


def summands(formula: Expr, x: Expr) -> list[Expr]:
    """Multiplied out, except for polynomials in `x`."""
    return _multiplied_out(split_logs(formula), x)


def _multiplied_out(formula: Expr, x: Expr) -> list[Expr]:
    if not formula.has(x) or formula.is_polynomial(x):
        return [formula]
    if formula.is_Add:
        constant, rest = formula.as_independent(x, as_Add=True)
        parts = (t for part in sympy.Add.make_args(rest) for t in _multiplied_out(part, x))
        return [constant] * bool(constant) + list(parts)
    is_power = formula.is_Pow and formula.exp.is_Integer
    if is_power and 1 < formula.exp <= _LARGEST_POWER_MULTIPLIED:
        factors = [formula.base] * int(formula.exp)
    elif formula.is_Mul:
        factors = list(formula.args)
    else:
        return [formula]
    choices = [_multiplied_out(factor, x) for factor in factors]
    require(math.prod(map(len, choices)) <= _MOST_TERMS)
    return [sympy.Mul(*choice) for choice in product(*choices)]


def term_of(summand: Expr, x: Expr) -> Term:
    term, exponents = Term(), []
    for factor in sympy.Mul.make_args(summand):
        base, power = factor.args if isinstance(factor, HeldPower) else factor.as_base_exp()
        is_natural = power.is_Integer and power > 0
        if not factor.has(x):
            term.constant *= factor
        elif is_natural and isinstance(base, sympy.log):
            term.logs[base.args[0]] += int(power)
        elif is_natural and factor.is_polynomial(x) and is_small(factor):
            term.polynomial *= factor
        elif is_positive(base):
            exponents.append(power * log_of(base))
        elif power.is_Integer and signs(base) == NEGATIVE:
            term.constant *= (-1) ** int(power % 2)
            exponents.append(power * log_of(-base))
        else:
            term.others.append(factor)
    _take_in(term, sympy.Add(*exponents), x)
    return term


def _take_in(term: Term, exponent: Expr, x: Expr) -> None:
    """Sort an exponent into its constant, its multiples of logarithms, and the rest."""
    powers: dict[Expr, Expr] = defaultdict(lambda: sympy.S.Zero)
    for part in summands(exponent, x):
        factor, rest = part.as_independent(x, as_Add=False)
        if not part.has(x):
            term.constant *= exponential(part)
        elif isinstance(rest, sympy.log):
            powers[rest.args[0]] += factor
        else:
            term.exponent += part
    term.powers = {base: power for base, power in powers.items() if power != 0}


def coefficients(polynomial: Expr, x: Expr) -> list[Expr]:
    """Those of a polynomial in `x`, the constant first. Its constants are left as they stand."""
    require(polynomial.is_polynomial(x))
    if not polynomial.has(x):
        return [polynomial]
    if polynomial == x:
        return [sympy.S.Zero, sympy.S.One]
    if polynomial.is_Pow:
        require(polynomial.exp <= _MOST_TERMS)
    parts = [polynomial.base] * int(polynomial.exp) if polynomial.is_Pow else polynomial.args
    first, *others = (coefficients(part, x) for part in parts)
    for other in others:
        first = _sum(first, other) if polynomial.is_Add else _product(first, other)
    while len(first) > 1 and signs(first[-1]) == {0}:
        first.pop()
    return first


def _sum(a: list[Expr], b: list[Expr]) -> list[Expr]:
    return [sympy.Add(*a[n : n + 1], *b[n : n + 1]) for n in range(max(len(a), len(b)))]


def _product(a: list[Expr], b: list[Expr]) -> list[Expr]:
    return [
        sympy.Add(*(c * b[n - i] for i, c in enumerate(a) if 0 <= n - i < len(b)))
        for n in range(len(a) + len(b) - 1)
    ]

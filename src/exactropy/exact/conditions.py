"""Conditions on symbols, and values that go by cases on them."""

from __future__ import annotations

from collections.abc import Sequence

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactropy.errors import Undecided, Undefined
from exactropy.exact.opaque import expression_of
from exactropy.exact.simplification import decided
from exactropy.exact.value import Value


def compared(left: Value, sign: str, right: Value) -> Boolean:
    """`left sign right`; true or false outright where the ranges settle it."""
    if not (left.is_finite and right.is_finite):
        return sympy.Rel(left.compare(right), 0, "==" if sign == "=" else sign)
    sides = expression_of(left.form), expression_of(right.form)
    return decided(sympy.Rel(*sides, "==" if sign == "=" else sign, evaluate=False))


def within(x: Value, low: Value, high: Value) -> Boolean:
    return sympy.And(compared(x, ">=", low), compared(x, "<=", high))


def piecewise(cases: Sequence[tuple[Value, Boolean]], otherwise: Value | None = None) -> Value:
    """The first value whose condition holds; where none does, `otherwise` or else undefined."""
    rest = [] if otherwise is None else [(otherwise, sympy.true)]
    pairs = [
        (expression_of(value.form), test)
        for value, test in [*cases, *rest]
        if test is not sympy.false
    ]
    if not pairs:
        raise Undefined("none of the cases applies")
    if pairs[0][1] is not sympy.true and any(value.is_infinite for value, _ in pairs):
        raise Undecided("whether this is infinite depends on the symbols")
    return Value(sympy.Piecewise(*pairs))


def filled_with_zero(formula: Expr) -> Expr:
    """`formula` with 0 wherever none of its cases applies."""
    return formula.replace(sympy.Piecewise, lambda *cases: sympy.Piecewise(*cases, (0, True)))

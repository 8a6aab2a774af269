"""Values held as SymPy expressions: those with free symbols, and closed forms that SymPy found."""

from __future__ import annotations

from collections.abc import Mapping

import sympy
from flint import arb, ctx, fmpq, fmpz_poly
from sympy import Expr

from exactropy.errors import Undecided, Undefined
from exactropy.exact import balls
from exactropy.exact.forms import Form, Infinity, Rational
from exactropy.exact.logsum import LogSum, add_logs, natural_log
from exactropy.exact.opaque import Opaque
from exactropy.exact.rationals import from_decimal
from exactropy.exact.roots import real_roots
from exactropy.exact.signs import signs
from exactropy.exact.simplification import simplified
from exactropy.exact.sympy_trees import tree_of
from exactropy.syntax.tree import Node


class Symbolic(Form):
    def __init__(self, expression: Expr) -> None:
        self.expression = expression
        self.is_free = bool(expression.free_symbols)
        if opaque := expression.atoms(Opaque):
            self.is_closed, self.effort = False, min(atom.form.effort for atom in opaque)

    def _enclose(self, bits: int) -> arb:
        if self.is_free:
            names = ", ".join(sorted(map(str, self.expression.free_symbols)))
            raise Undecided(f"the value depends on {names}")
        return enclose(self.expression)

    def tree(self) -> Node:
        return tree_of(simplified(self.expression) if self.is_free else self.expression)

    def to_sympy(self) -> Expr:
        return self.expression

    def assumed_sign(self) -> int | None:
        first, *others = possible = signs(self.expression)
        if not others:
            return first
        return 0 if 0 in possible and self.equals(fmpq(0)) else None


def with_decimals(expression: Expr) -> Expr:
    """With each Float as the decimal that it prints."""
    floats = expression.atoms(sympy.Float)
    decimals = {f: Rational(from_decimal(str(f))).to_sympy() for f in floats}
    return expression.xreplace(decimals) if decimals else expression


def from_sympy(expression: Expr) -> Form:
    """The plainest form of a SymPy expression."""
    expression = with_decimals(expression)
    if expression.is_Rational:
        return Rational(_rational(expression))
    if expression in (sympy.oo, -sympy.oo):
        return Infinity(1 if expression.is_extended_positive else -1)
    if expression.has(sympy.nan, sympy.zoo, sympy.I):
        raise Undefined(f"{expression} is not a real number")
    return _as_log_sum(expression) or Symbolic(expression)


def enclose(expression: Expr, at: Mapping[Expr, Expr] | None = None) -> arb:
    """A ball around an expression, with its symbols `at` these values, at the current precision."""
    if at and expression in at:
        return enclose(at[expression])
    if expression.is_Rational:
        return arb(_rational(expression))
    if isinstance(expression, Opaque):
        return expression.form.enclosure(ctx.prec)
    if isinstance(expression, sympy.CRootOf):
        return _real_root(expression)
    return balls.apply(type(expression).__name__, [enclose(part, at) for part in expression.args])


def _rational(number: Expr) -> fmpq:
    return fmpq(int(number.p), int(number.q))


def _real_root(root: Expr) -> arb:
    """SymPy numbers the real roots of an irreducible polynomial first, in ascending order."""
    polynomial = fmpz_poly([int(c) for c in reversed(root.poly.all_coeffs())])
    real = real_roots(polynomial)
    if root.index >= len(real):
        raise Undefined(f"{root} is not a real number")
    return real[root.index]


def _as_log_sum(expression: Expr) -> Form | None:
    offset, terms = expression.as_coeff_add()
    logs = []
    for term in terms:
        coefficient, log = term.as_coeff_Mul()
        if not (isinstance(log, sympy.log) and log.args[0].is_Rational and log.args[0] > 0):
            return None
        single = natural_log(_rational(log.args[0]))
        assert isinstance(single, LogSum)
        logs.append(single.times(_rational(coefficient)))
    return add_logs(logs, _rational(offset))

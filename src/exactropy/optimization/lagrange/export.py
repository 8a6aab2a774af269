"""Formulas with entries and sums as values, which print as written and convert to plain SymPy."""

from __future__ import annotations

import sympy
from sympy import Expr

from exactropy.exact.symbolic import Symbolic
from exactropy.exact.value import Value
from exactropy.optimization.lagrange.notation import formula
from exactropy.optimization.lagrange.sums import Entry, Total
from exactropy.syntax.tree import Node


class _Indexed(Symbolic):
    def __init__(self, expression: Expr) -> None:
        super().__init__(_plain(expression))
        self._tree = formula(expression)

    def tree(self) -> Node:
        return self._tree


def value_of(expression: Expr) -> Value:
    if expression.has(Entry, Total):
        return Value(_Indexed(expression))
    if expression.is_Rational or not expression.is_number:
        return Value(expression)
    if not expression.atoms(sympy.Function):
        return Value(min(expression, sympy.radsimp(expression).expand(), key=sympy.count_ops))
    # Taking the logarithm of the base out lets the other logarithms collect.
    unit = expression.as_numer_denom()[1].as_coeff_Mul()[1]
    if isinstance(unit, sympy.log):
        return Value(sympy.expand_mul(expression * unit)) / Value(unit)
    return Value(expression)


def _plain(expression: Expr) -> Expr:
    """With SymPy's `Indexed`, `Sum` and `Integral`. A sum with no limits runs from 1 to a size."""
    if isinstance(expression, Entry):
        if expression.family.name.endswith(")"):
            return sympy.Function(expression.letter)(*expression.indices)
        return sympy.Indexed(sympy.IndexedBase(expression.letter), *expression.indices)
    if isinstance(expression, Total):
        domain, (index, body) = expression.domain, expression.opened()
        letter = sympy.Dummy(domain.letter.name, real=True)
        size = sympy.Symbol(f"n_{domain.letter}", positive=True, integer=True)
        ends = domain.extent if len(domain.extent) == 2 else (1, size)
        if domain.is_continuous:
            return sympy.Integral(
                _plain(body.xreplace({index: letter})), (letter, *domain.extent[:2])
            )
        return sympy.Sum(_plain(body.xreplace({index: letter})), (letter, *ends))
    return expression.func(*map(_plain, expression.args)) if expression.args else expression

"""A square system of SymPy equations, evaluated in balls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from flint import arb, arb_mat
from sympy import Expr

from exactropy.exact import balls
from exactropy.exact.symbolic import enclose
from exactropy.optimize.lagrange.signs import POSITIVE, Condition
from exactropy.optimize.newton import Vector


def enclose_at(expression: Expr, at: Mapping[Expr, arb]) -> arb:
    if expression.is_Symbol:
        return at[expression]
    if expression.is_Rational or not expression.args:
        return enclose(expression)
    return balls.apply(
        type(expression).__name__, [enclose_at(part, at) for part in expression.args]
    )


class Equations:
    """`formulas = 0` in `unknowns`, defined only where the conditions of `region` hold."""

    def __init__(
        self, formulas: Sequence[Expr], unknowns: Sequence[Expr], region: Sequence[Condition]
    ) -> None:
        self.formulas, self.unknowns, self.region = formulas, unknowns, region
        self.parameters: dict[Expr, arb] = {}
        columns = {unknown: column for column, unknown in enumerate(unknowns)}
        self._slopes = {
            (row, columns[symbol]): formula.diff(symbol)
            for row, formula in enumerate(formulas)
            for symbol in formula.free_symbols & columns.keys()
        }

    def residual(self, x: Vector) -> Vector:
        at = self._inside(x)
        return [enclose_at(formula, at) if at else arb.nan() for formula in self.formulas]

    def jacobian(self, x: Vector) -> arb_mat:
        at = self._inside(x)
        matrix = arb_mat(len(x), len(x))
        for place, slope in self._slopes.items():
            matrix[place] = enclose_at(slope, at) if at else arb.nan()
        return matrix

    def _inside(self, x: Vector) -> dict[Expr, arb] | None:
        at = dict(zip(self.unknowns, x, strict=True)) | self.parameters
        for formula, signs in self.region:
            level = enclose_at(formula, at)
            if not (level > 0 or (signs != POSITIVE and level < 0)):
                return None
        return at

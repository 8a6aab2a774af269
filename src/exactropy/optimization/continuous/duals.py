"""The dual, ln Z - sum of multiplier * target, whose gradient is the error in each mean."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import sympy
from flint import arb, arb_mat, ctx
from sympy import Expr

from exactropy.errors import Undecided
from exactropy.exact.analysis.programs import Functions, Program
from exactropy.exact.analysis.quadrature import Integrals
from exactropy.exact.analysis.series import Sums
from exactropy.optimization.continuous import special
from exactropy.optimization.continuous.frame import frame_of
from exactropy.optimization.continuous.kernels import Kernel
from exactropy.optimization.continuous.problem import Problem
from exactropy.optimization.lagrange.equations import Equations
from exactropy.optimization.newton import Vector

_FAR = 4

#: The symbol for the multiplier of each constraint in force, by the constraint's number.
Multipliers = Mapping[int, Expr]


def weighted_targets(problem: Problem, multipliers: Multipliers) -> Expr:
    return sympy.Add(*(m * problem.constraints[j].target for j, m in multipliers.items()))


class ClosedDual(Equations):
    """The dual where ln Z has a formula."""

    def __init__(self, problem: Problem, multipliers: Multipliers, kernel: Kernel) -> None:
        unknowns = list(multipliers.values())
        dual = kernel.log_mass - weighted_targets(problem, multipliers)
        super().__init__([dual.diff(m) for m in unknowns], unknowns, kernel.domain)
        self._value = Program([dual], unknowns)

    @property
    def functions(self) -> Functions:
        return special.FUNCTIONS

    def value(self, x: Vector) -> arb:
        return self.run(self._value, x)[0]


class Masses:
    """The integrals or sums of `weight * exp(exponent - sum of multiplier * target)`.

    `weights` has a list of formulas for each piece.
    """

    def __init__(
        self, problem: Problem, multipliers: Multipliers, weights: Sequence[Sequence[Expr]]
    ) -> None:
        kind = Sums if problem.is_discrete else Integrals
        origin, unit = _coordinates(problem)
        moved = {problem.x: origin + unit * problem.x}
        self._parts = []
        for piece, own in zip(problem.pieces, weights, strict=True):
            errors = {j: piece.features[j] - problem.constraints[j].target for j in multipliers}
            terms = (m * _multiplied_out(errors[j].xreplace(moved)) for j, m in multipliers.items())
            mass = sympy.exp(sympy.Add(piece.log_prior.xreplace(moved), *terms), evaluate=False)
            formulas = [unit * weight.xreplace(moved) * mass for weight in own]
            low, high = ((end - origin) / unit for end in (piece.low, piece.high))
            self._parts.append(kind(formulas, problem.x, low, high, list(multipliers.values())))

    def enclosures(self, x: Vector) -> Vector:
        parts = [part.enclosures(*x) for part in self._parts]
        return [sum(column, arb(0)) for column in zip(*parts, strict=True)]


def _coordinates(problem: Problem) -> tuple[Expr, Expr]:
    """An origin and a unit for x. Far from its own origin, a polynomial has poor bounds."""
    centre, spread = frame_of(problem)
    origin = centre if abs(centre) > _FAR * spread else sympy.S.Zero
    return (sympy.floor(origin), sympy.S.One) if problem.is_discrete else (origin, spread)


def _multiplied_out(formula: Expr) -> Expr:
    return sympy.expand(formula, power_base=False, power_exp=False, log=False)


class IntegratedDual:
    """The dual by rigorous quadrature or summation. Where those give no bound it is not finite."""

    def __init__(self, problem: Problem, multipliers: Multipliers) -> None:
        self._size = len(multipliers)
        errors = [
            [piece.features[j] - problem.constraints[j].target for j in multipliers]
            for piece in problem.pieces
        ]
        firsts = [[sympy.S.One, *row] for row in errors]
        products = [[a * b for a, b in combinations_with_replacement(row, 2)] for row in firsts]
        self._masses = Masses(problem, multipliers, firsts), Masses(problem, multipliers, products)
        self._latest: tuple[list[arb], Vector] = [], []

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_latest": ([], [])}

    def _moments(self, x: Vector, order: int) -> Vector:
        """The mass, the first moments of the errors, and if `order` is 2 their products."""
        count = self._size + 1 if order == 1 else (self._size + 1) * (self._size + 2) // 2
        # Over so wide a box, quadrature spends all its time on bounds that prove nothing.
        if max(map(arb.rad, x)) > 1 + max(abs(m.mid()) for m in x):
            return [arb.nan()] * count
        key = [arb(ctx.prec), *map(arb.mid, x), *map(arb.rad, x)]
        if self._latest[0] != key or len(self._latest[1]) < count:
            try:
                self._latest = key, self._masses[order - 1].enclosures(x)
            except Undecided:
                return [arb.nan()] * count
        return self._latest[1][:count]

    def value(self, x: Vector) -> arb:
        return self._moments(x, 1)[0].log()

    def residual(self, x: Vector) -> Vector:
        mass, *firsts = self._moments(x, 1)
        return [first / mass for first in firsts]

    def jacobian(self, x: Vector) -> arb_mat:
        """The covariance of the features."""
        mass, *moments = self._moments(x, 2)
        means = [moment / mass for moment in moments]
        pairs = combinations_with_replacement(range(self._size), 2)
        matrix = arb_mat(self._size, self._size)
        for (i, j), product in zip(pairs, means[self._size :], strict=True):
            matrix[i, j] = matrix[j, i] = product - means[i] * means[j]
        return matrix

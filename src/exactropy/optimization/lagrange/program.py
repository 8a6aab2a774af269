"""A smooth optimisation problem, in SymPy, with its Lagrangian."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import sympy
from sympy import Expr

from exactropy.caching import cached_property
from exactropy.errors import Undecided
from exactropy.exact.held import HeldPower
from exactropy.exact.signs import NONNEGATIVE, POSITIVE, ZERO
from exactropy.optimization.lagrange.calculus import derivative
from exactropy.optimization.lagrange.linearity import Fact
from exactropy.optimization.lagrange.signs import NONZERO, Condition, Signs
from exactropy.optimization.lagrange.sums import Domain, Entry, Total, mentions, substitute

_SMOOTH = ("Add", "Mul", "exp", "sin", "cos", "sinh", "cosh", "tanh", "atan", "erf", "erfc")
_SMOOTH_ON_POSITIVES = ("log", "gamma", "loggamma")


class Constraint(NamedTuple):
    """`left relation right` at every value of `indices`, for a relation =, <= or >=.

    It adds `sign * multiplier * (left - right)` to the Lagrangian. For an inequality, the sign is
    the one that makes the multiplier nonnegative at an optimum.
    """

    left: Expr
    relation: str
    right: Expr
    indices: tuple[tuple[Expr, Domain], ...]
    multiplier: Expr
    sign: int

    @property
    def is_equality(self) -> bool:
        return self.relation == "="

    @property
    def slack(self) -> Expr:
        """What the constraint holds to be zero, or nonnegative."""
        return self.right - self.left if self.relation == "<=" else self.left - self.right

    @property
    def condition(self) -> Condition:
        return Condition(self.slack, ZERO if self.is_equality else NONNEGATIVE)

    @property
    def term(self) -> Expr:
        term = self.sign * self.multiplier * (self.left - self.right)
        for index, domain in reversed(self.indices):
            term = Total.over(domain, index, term)
        return term


@dataclass(frozen=True)
class Program:
    """Maximise `direction * objective` over `variables`, where `region` and `constraints` hold.

    `region` is open, and so needs no multipliers. `facts` and `signs` are about the parameters.
    """

    direction: int
    objective: Expr
    variables: tuple[Expr, ...]
    constraints: tuple[Constraint, ...]
    region: tuple[Condition, ...]
    facts: tuple[Fact, ...]
    signs: Signs

    @cached_property
    def lagrangian(self) -> Expr:
        return sympy.Add(self.objective, *(constraint.term for constraint in self.constraints))

    @cached_property
    def gradient(self) -> list[Expr]:
        terms = sympy.Add.make_args(self.lagrangian)
        return [
            sympy.Add(*(derivative(term, variable) for term in terms if mentions(term, variable)))
            for variable in self.variables
        ]

    @property
    def inequalities(self) -> list[Constraint]:
        return [constraint for constraint in self.constraints if not constraint.is_equality]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it has no symbols but its variables, all of them scalars."""
        formulas = [self.lagrangian, *(condition.expression for condition in self.region)]
        own = {*self.variables, *(constraint.multiplier for constraint in self.constraints)}
        return all(formula.free_symbols <= own and not formula.has(Total) for formula in formulas)

    def kkt_equations(
        self, active: Collection[Expr]
    ) -> tuple[list[Expr], list[Expr], dict[Expr, Expr]]:
        """Equations `= 0` and their unknowns, when the inequalities with these multipliers bind;
        and the other multipliers, which are zero."""
        binding = [c for c in self.constraints if c.is_equality or c.multiplier in active]
        idle = {c.multiplier: sympy.S.Zero for c in self.constraints if c not in binding}
        equations = [substitute(slope, idle) for slope in self.gradient]
        equations += [constraint.slack for constraint in binding]
        return equations, [*self.variables, *(c.multiplier for c in binding)], idle

    def varies(self, expression: Expr) -> bool:
        return any(mentions(expression, variable) for variable in self.variables)


def smoothness(expression: Expr) -> Iterator[Condition]:
    """The conditions under which a formula is real and has derivatives, the innermost first."""
    if isinstance(expression, Total):
        index, body = expression.opened()
        letter = sympy.Symbol(expression.domain.letter.name, real=True)
        yield from smoothness(body if body.has(letter) else body.xreplace({index: letter}))
        return
    if isinstance(expression, Entry) or expression.is_Atom or expression.is_number:
        return
    for part in expression.args:
        yield from smoothness(part)
    name = type(expression).__name__
    if expression.is_Pow or isinstance(expression, HeldPower):
        base, exponent = expression.args
        if not exponent.is_Integer or exponent < 0:
            yield Condition(base, NONZERO if exponent.is_Integer else POSITIVE)
    elif name in _SMOOTH_ON_POSITIVES:
        yield Condition(expression.args[0], POSITIVE)
    elif name not in _SMOOTH:
        raise Undecided(
            f"{name.lower()} may have no derivative, which Lagrange's method needs",
            hint="For abs or max, add a variable t with constraints such as t >= x and t >= -x.",
        )

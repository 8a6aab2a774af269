"""Fisher information: the mean product of scores, which is also the curvature of divergence."""

from __future__ import annotations

from collections.abc import Sequence

from sympy import Expr

from exactropy.distributions.families.family import Family
from exactropy.distributions.families.statistics import Distance
from exactropy.distributions.finite import Distribution
from exactropy.distributions.law import Law
from exactropy.distributions.univariate import Univariate, total_over
from exactropy.errors import Undefined
from exactropy.exact.calculus.derivatives import derivative
from exactropy.exact.functions import ln
from exactropy.exact.opaque import expression_of
from exactropy.exact.parameters import bound_variable, interval_of
from exactropy.exact.simplification import simplified, substituted
from exactropy.exact.value import Value, total
from exactropy.measures.densities import known_means, mean_of, univariate


def fisher_information(law: Law, parameters: Sequence[Expr]) -> list[list[Value]]:
    """The matrix of E[(d ln p / da) (d ln p / db)] over pairs of `parameters`."""
    if isinstance(law, Univariate):
        ends = (end for part in law.parts for end in (part.low, part.high))
        if any(expression_of(end.form).has(*parameters) for end in ends):
            raise Undefined(
                "the support moves with the parameter, so there is no Fisher information"
            )
    loss = _cross_entropy_nearby(law, parameters) if isinstance(law, Family) else None

    def entry(a: Expr, b: Expr) -> Value:
        if loss is None:
            return _mean_product_of_scores(law, a, b)
        formula, twins = loss
        curvature = derivative(formula, [twins[a], twins[b]])
        return Value(simplified(substituted(curvature, {twin: p for p, twin in twins.items()})))

    return [[entry(a, b) for b in parameters] for a in parameters]


def _cross_entropy_nearby(
    law: Family, parameters: Sequence[Expr]
) -> tuple[Expr, dict[Expr, Expr]] | None:
    """The divergence to the same family at twin parameters, where it is smooth and closed."""
    twins = {p: bound_variable(p.name, interval_of(p)) for p in parameters}
    other = law.with_parameters(lambda v: Value(substituted(expression_of(v.form), twins)))
    ratio = law.log_density.minus(other.log_density)
    has_kink = any(isinstance(statistic, Distance) for _, statistic in ratio.terms)
    if has_kink or any(mean is None for mean in known_means(ratio, law)):
        return None
    return expression_of(mean_of(ratio, law).form), twins


def _mean_product_of_scores(law: Law, a: Expr, b: Expr) -> Value:
    def term(density: Value) -> Value:
        log = expression_of(ln(density).form)
        return density * Value(derivative(log, [a])) * Value(derivative(log, [b]))

    if isinstance(law, Distribution):
        return total(term(mass) for mass in law if mass)
    return total_over(univariate([law]), lambda _, density: term(density))

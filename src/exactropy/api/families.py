"""Densities and mass functions of one's own. The named families are classes, such as `Normal`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from exactropy.api.calculus import Call
from exactropy.api.evaluation import BaseLike, Given
from exactropy.distributions.univariate import Univariate
from exactropy.syntax.build import call
from exactropy.syntax.parser import parse


def density(
    formula: Any,
    over: str,
    *,
    normalize: bool = False,
    given: Iterable[Given] = (),
    base: BaseLike = 2,
) -> Univariate:
    """`density("2x", "x in [0,1]")`. It must integrate to 1, unless `normalize` divides it.

    The formula is text, a value in parameters, or a SymPy expression.
    """
    return _law("density", Call(given, base), formula, over, normalize)


def mass_function(
    formula: Any,
    over: str,
    *,
    normalize: bool = False,
    given: Iterable[Given] = (),
    base: BaseLike = 2,
) -> Univariate:
    """`mass_function("2^-k", "k in 1..oo")`. It must sum to 1, unless `normalize` divides it."""
    return _law("pmf", Call(given, base), formula, over, normalize)


def _law(kind: str, made: Call, formula: Any, over: str, normalize: bool) -> Univariate:
    written = call(kind, *made.nodes(formula), parse(over))
    law: Univariate = made.answer(call("normalize", written) if normalize else written).value
    return law

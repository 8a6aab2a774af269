"""Derivatives of sums in one of their entries, and of integrals in the function integrated."""

from __future__ import annotations

import sympy
from sympy import Expr

from exactropy.errors import Undecided
from exactropy.optimization.lagrange.linearity import split
from exactropy.optimization.lagrange.sums import Domain, Entry, Total, masked


def derivative(expression: Expr, variable: Expr) -> Expr:
    """The partial derivative in a symbol or an entry; the entries of a family are independent.

    Since `dp_i/dp_j` is Kronecker's delta, only one term of a sum over `i` survives.
    """
    if isinstance(variable, Entry):
        _require_one_domain(expression, variable)
    return _chain_rule(expression, variable)


def _chain_rule(expression: Expr, variable: Expr) -> Expr:
    (plain,), parts = masked(expression)
    inner = {mask: _of_part(part, variable) for mask, part in parts.items()}
    terms = [plain.diff(mask) * slope for mask, slope in inner.items() if slope != 0]
    return sympy.Add(plain.diff(variable) if variable.is_Symbol else 0, *terms).xreplace(parts)


def _of_part(part: Expr, variable: Expr) -> Expr:
    if isinstance(part, Total):
        if variable in part.domain.free_symbols:
            raise Undecided("the limits of a sum or an integral depend on the variable")
        index, body = part.opened()
        slope = Total.over(part.domain, index, _chain_rule(body, variable))
        return split(slope) if slope.has(sympy.KroneckerDelta) else slope
    if any(index.has(variable) for index in part.indices):
        raise Undecided("a function of the variable has no formula")
    if not (isinstance(variable, Entry) and variable.family == part.family):
        return sympy.S.Zero
    if not all(index.is_Atom for index in part.indices):
        raise Undecided("the variable appears with a shifted index")
    return sympy.Mul(*map(sympy.KroneckerDelta, part.indices, variable.indices))


def _require_one_domain(expression: Expr, variable: Entry) -> None:
    """Were `p_i` summed over both 1..n and 2..n, the derivative would depend on which entry."""
    domains: dict[int, Domain] = {}
    for total in expression.atoms(Total):
        index, body = total.opened()
        for entry in body.atoms(Entry):
            if entry.family == variable.family and index in entry.indices:
                slot = entry.indices.index(index)
                if domains.setdefault(slot, total.domain) != total.domain:
                    raise Undecided("the variable is summed over two different ranges")

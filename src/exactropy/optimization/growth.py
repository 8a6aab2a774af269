"""How fast a formula grows towards an end of a range."""

from __future__ import annotations

from typing import NamedTuple

import sympy
from sympy import Expr, oo

from exactropy.exact.signs import NEGATIVE, POSITIVE, signs

Order = tuple[Expr, Expr, Expr]
CONSTANT: Order = (sympy.S.Zero, sympy.S.Zero, sympy.S.Zero)
LOGARITHMIC: Order = (sympy.S.Zero, sympy.S.Zero, sympy.S.One)
_LINEAR: Order = (sympy.S.Zero, sympy.S.One, sympy.S.Zero)
_VANISHING: Order = (-oo, sympy.S.Zero, sympy.S.Zero)

_BOUNDED = (sympy.sin, sympy.cos, sympy.atan, sympy.tanh, sympy.erf, sympy.erfc)
_T = sympy.Dummy("t", positive=True)


class Growth(NamedTuple):
    """Like `coefficient * e^(a t) t^b ln(t)^c` as `t` grows, for the order (a, b, c).

    With no coefficient, the order is only an upper bound.
    """

    order: Order
    coefficient: Expr | None

    @property
    def sign(self) -> int | None:
        possible = None if self.coefficient is None else signs(self.coefficient)
        return 1 if possible == POSITIVE else -1 if possible == NEGATIVE else None

    @property
    def limit(self) -> Expr | None:
        if self.order < CONSTANT:
            return sympy.S.Zero
        return self.coefficient if self.order == CONSTANT else self.sign and self.sign * oo


class End(NamedTuple):
    """The lower (`side` -1) or upper (`side` 1) end of a range, which lies at `place`."""

    place: Expr
    side: int

    def point(self, t: Expr) -> Expr:
        return self.side * t if self.place.is_infinite else self.place - self.side / t

    def growth(self, expression: Expr, x: Expr) -> Growth | None:
        """In terms of the distance travelled, or of 1 over the distance left; None if unknown."""
        return _growth(expression.xreplace({x: self.point(_T)}))


def _growth(expression: Expr) -> Growth | None:
    if not expression.has(_T):
        return Growth(CONSTANT if expression != 0 else _VANISHING, expression)
    if expression == _T:
        return Growth(_LINEAR, sympy.S.One)
    if isinstance(expression, _BOUNDED):
        return Growth(CONSTANT, None)
    if isinstance(expression, sympy.exp) or (expression.is_Pow and expression.exp.has(_T)):
        return _of_exponential(expression.exp * sympy.log(expression.base))
    parts = [_growth(part) for part in expression.args]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if expression.is_Add:
        return _of_sum(expression, known)
    if expression.is_Mul:
        a, b, c = map(sum, zip(*(part.order for part in known), strict=True))
        coefficients = [part.coefficient for part in known]
        return Growth((a, b, c), None if None in coefficients else sympy.Mul(*coefficients))
    return _of_function(expression, known[0])


def _of_sum(expression: Expr, terms: list[Growth]) -> Growth | None:
    top = max(term.order for term in terms)
    leading = [term.coefficient for term in terms if term.order == top]
    found = Growth(top, None if None in leading else sympy.Add(*leading))
    if found.sign or (expanded := sympy.expand(expression)) == expression:
        return found if found.sign else Growth(top, None)
    return _growth(expanded)


def _of_exponential(power: Expr) -> Growth | None:
    rate = power.diff(_T)
    if rate.is_number:
        return Growth((rate, *CONSTANT[1:]), sympy.exp(power.xreplace({_T: sympy.S.Zero})))
    inner = _growth(power)
    if inner is None or inner.order <= CONSTANT:
        return inner and Growth(CONSTANT, None if inner.limit is None else sympy.exp(inner.limit))
    return Growth(CONSTANT, None) if inner.sign == -1 else None


def _of_function(expression: Expr, inner: Growth) -> Growth | None:
    (a, b, c), coefficient = inner
    if expression.is_Pow and (power := expression.exp).is_number:
        order = (a * power, b * power, c * power)
        if inner.sign and coefficient is not None:
            return Growth(order, coefficient**power)
        return Growth(order, None) if power > 0 else None
    if inner.sign != 1:
        return None
    if isinstance(expression, sympy.loggamma) and inner.order == _LINEAR:
        return Growth((a, b, sympy.S.One), coefficient)
    if not isinstance(expression, sympy.log) or (c != 0 and a == b == 0):
        return None
    if inner.order != CONSTANT:
        return Growth(_LINEAR, a) if a != 0 else Growth(LOGARITHMIC, b)
    if coefficient == 1:
        return _growth(sympy.together(expression.args[0] - 1))
    return Growth(CONSTANT, sympy.log(coefficient))

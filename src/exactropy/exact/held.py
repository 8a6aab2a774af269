"""Powers that SymPy must not touch: on `12**(1 + 1/10**25)` its evaluation never returns."""

from __future__ import annotations

from collections.abc import Sequence

import sympy
from sympy import Expr

_LARGEST_ROOT = 24
_LARGEST_POWER = 10_000
_LARGEST_RADICAND_BITS = 8_000


class HeldPower(sympy.Function):  # type: ignore[misc]
    """`base ** exponent`, left as it stands."""

    def _eval_is_positive(self) -> bool | None:
        return True if self.args[0].is_positive else None


def build(function: str, operands: Sequence[Expr]) -> Expr:
    """SymPy's `function` of `operands`, held where evaluating it could take without end."""
    if function == "log1p":
        return sympy.log(1 + operands[0])
    if function == "Pow" and _is_stiff(*operands):
        return HeldPower(*operands)
    if function == "exp" and any(_is_stiff_log(term) for term in sympy.Add.make_args(*operands)):
        return HeldPower(sympy.E, *operands)
    if function in ("gamma", "loggamma", "digamma") and _is_large(*operands):
        return getattr(sympy, function)(*operands, evaluate=False)
    return getattr(sympy, function)(*operands) if operands else getattr(sympy.S, function)


def released(expression: Expr) -> Expr:
    """`expression` with ordinary, unevaluated powers, as SymPy's users expect."""
    if not expression.has(HeldPower):
        return expression
    function = sympy.Pow if isinstance(expression, HeldPower) else expression.func
    return function(*map(released, expression.args), evaluate=False)


def _is_stiff(base: Expr, exponent: Expr) -> bool:
    if not (exponent.is_Rational and base.is_number) or base is sympy.E:
        return False
    if exponent.q > _LARGEST_ROOT or abs(exponent.p) > _LARGEST_POWER:
        return True
    bits = max((max(abs(n.p), n.q).bit_length() for n in base.atoms(sympy.Rational)), default=0)
    return bool(exponent.q > 1 and bits > _LARGEST_RADICAND_BITS)


def _is_stiff_log(term: Expr) -> bool:
    """SymPy turns `exp(c*log(x))` into `x**c`."""
    coefficient, rest = term.as_coeff_Mul()
    return isinstance(rest, sympy.log) and _is_stiff(rest.args[0], coefficient)


def _is_large(argument: Expr) -> bool:
    """At a rational, SymPy writes these functions out as a product or sum of that many terms."""
    return bool(argument.is_Rational and (abs(argument) > 50 or argument.q > 6))

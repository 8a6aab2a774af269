"""The derivative of a term in a real variable."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from exactropy.proving.sums.terms import Total, Unreadable, ln
from exactropy.syntax.build import ONE, TWO, ZERO, E, add, call, divide, multiply, negate, subtract
from exactropy.syntax.tree import Add, Apply, Div, Log, Mul, Name, Neg, Node, Power

_SLOPES: dict[str, Callable[[Node], Node]] = {
    "exp": lambda u: call("exp", u),
    "sqrt": lambda u: Div(ONE, Mul((TWO, call("sqrt", u)))),
    "abs": lambda u: Div(u, call("abs", u)),
    "sin": lambda u: call("cos", u),
    "cos": lambda u: Neg(call("sin", u)),
    "sinh": lambda u: call("cosh", u),
    "cosh": lambda u: call("sinh", u),
    "tanh": lambda u: subtract(ONE, Power(call("tanh", u), TWO)),
}


def derivative(term: Node, x: Node) -> Node:
    """The derivative of `term` in the leaf `x`, with every other leaf held fixed."""
    if term == x:
        return ONE
    if x not in term.walk():
        return ZERO
    match term:
        case Neg(u):
            return negate(derivative(u, x))
        case Add(parts):
            return add(derivative(part, x) for part in parts)
        case Mul(parts):
            return add(_chained(u, x, *parts[:k], *parts[k + 1 :]) for k, u in enumerate(parts))
        case Div(u, v):
            return subtract(_chained(u, x, Div(ONE, v)), _chained(v, x, Div(u, Power(v, TWO))))
        case Power(u, v):
            through_base = _chained(u, x, v, Power(u, subtract(v, ONE)))
            return add([through_base, _chained(v, x, term, ln(u))])
        case Log(u, base) if base and base != E:
            return derivative(Div(ln(u), ln(base)), x)
        case Log(Apply(Name("abs"), (u,))) | Log(u):
            return divide(derivative(u, x), u)
        case Apply(Name(name), (u,)) if name in _SLOPES:
            return _chained(u, x, _SLOPES[name](u))
        case Total(_, body, conditions, operator) if not any(x in c.walk() for c in conditions):
            if operator == "sum":
                return replace(term, body=derivative(body, x))
            return Mul((term, replace(term, body=derivative(ln(body), x), operator="sum")))
    raise Unreadable("this has no derivative that is known here")


def _chained(inner: Node, x: Node, *outer: Node) -> Node:
    slope = derivative(inner, x)
    return ZERO if slope == ZERO else multiply([slope, *outer])

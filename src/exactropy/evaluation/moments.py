"""Constraints as people write them, reduced to the mean of one feature each. On trees only."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exactropy.errors import InputError
from exactropy.optimize.moment import Moment, indicator
from exactropy.syntax.build import (
    TWO,
    ZERO,
    add,
    call,
    divide,
    multiply,
    negate,
    relate,
    subtract,
)
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Add,
    Apply,
    Big,
    Div,
    Items,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    Relation,
    Subscript,
)

_MIRRORED = {"=": "=", "<=": ">=", ">=": "<=", "<": ">", ">": "<"}
SIGNS = tuple(_MIRRORED)
_MEANS, _PROBABILITIES = ("E", "𝔼", "mean"), ("P", "Pr", "ℙ", "p")
_CENTRAL = ("Var", "var", "Cov", "cov")
_EXAMPLES = "Write one like E[x] = 1.75, E[x^2] <= 4 or P(x >= 2) = 1/3."


class _Linear(NamedTuple):
    """`E[sum of features] + sum of constants`."""

    features: list[Node]
    constants: list[Node]


def read_moments(statements: Sequence[Node], variables: Sequence[Node]) -> list[Moment]:
    """The constraints in `statements`, on a distribution of `variables`."""
    links = [link for statement in statements for link in comparisons(statement)]
    reader = _Reader(variables, links)
    return [moment for link in links for moment in reader.moments(link)]


def comparisons(statement: Node) -> Iterator[Relation]:
    """The single comparisons in a chain or list of them."""
    match statement:
        case Items(parts, "") | Relation(parts, ("and", *_)):
            for part in parts:
                yield from comparisons(part)
        case Relation() if all(sign in _MIRRORED or sign == "~" for sign in statement.signs):
            for left, sign, right in statement.links():
                yield relate(left, sign, right).at(statement.span)
        case _:
            cause = "a constraint compares two quantities by =, <=, >=, < or >"
            raise InputError(cause, statement.span, _EXAMPLES)


def operator_name(node: Node) -> str | None:
    """The name in `E[...]`, `E_p[...]` or `P(...)`; None for any other kind of node."""
    if not isinstance(node, Apply):
        return None
    head = node.head.base if isinstance(node.head, Subscript) else node.head
    known = isinstance(head, Name) and head.text in (*_MEANS, *_PROBABILITIES, *_CENTRAL)
    return to_text(head) if known else None


class _Reader:
    def __init__(self, variables: Sequence[Node], links: list[Relation]) -> None:
        self.variables = variables
        self.known_means = {
            mean.arguments: value
            for link in links
            for mean, value in (link.operands, link.operands[::-1])
            if isinstance(mean, Apply) and operator_name(mean) in _MEANS
            if link.signs == ("=",) and self.is_constant(value)
        }

    def is_constant(self, node: Node) -> bool:
        return not any(part in self.variables or operator_name(part) for part in node.walk())

    def moments(self, link: Relation) -> list[Moment]:
        ((left, sign, right),) = link.links()
        if sign not in _MIRRORED:
            raise InputError(f"the sign {sign} does not compare numbers", link.span, _EXAMPLES)
        if self.is_constant(left):
            left, sign, right = right, _MIRRORED[sign], left
        if isinstance(left, Apply) and operator_name(left) and self.is_constant(right):
            subject, *conditions = left.split("|")
            if len(conditions) == 1:
                # A mean given an event is defined only where the event can occur.
                event = self.event(conditions[0])
                excess = multiply([subtract(self.feature(subject), right), indicator(event)])
                occurs = relate(call("P", event), ">", ZERO)
                return [
                    Moment(excess, sign, ZERO, link),
                    Moment(indicator(event), ">", ZERO, occurs),
                ]
        own, other = self.linear(left), self.linear(right)
        if not own.features:
            raise InputError("this says nothing about the distribution", link.span, _EXAMPLES)
        feature = add([*own.features, *map(negate, other.features)])
        return [Moment(feature, sign, add([*other.constants, *map(negate, own.constants)]), link)]

    def linear(self, node: Node) -> _Linear:
        if self.is_constant(node):
            return _Linear([], [node])
        match node:
            case Apply() if operator_name(node) and "|" not in node.separators:
                return _Linear([self.feature(node)], [])
            case Big("sum", body) if (feature := self.summand(node, body)) is not None:
                return _Linear([feature], [])
            case Neg(operand):
                return _Linear(*([*map(negate, part)] for part in self.linear(operand)))
            case Add(terms):
                features, constants = zip(*map(self.linear, terms), strict=True)
                return _Linear(
                    *([t for part in side for t in part] for side in (features, constants))
                )
            case Div(top, bottom) if self.is_constant(bottom):
                return _Linear(*([divide(t, bottom) for t in part] for part in self.linear(top)))
            case Mul(factors) if sum(not self.is_constant(f) for f in factors) == 1:
                *scale, rest = sorted(factors, key=self.is_constant, reverse=True)
                parts = self.linear(rest)
                return _Linear(*([multiply([*scale, t]) for t in part] for part in parts))
        if not any(map(operator_name, node.walk())):
            cause = f"{to_text(node)} depends on the outcome, and is outside any E[...] or P(...)"
            raise InputError(cause, node.span, _EXAMPLES)
        hint = (
            "Means and probabilities may be added and scaled; a conditional one must stand alone."
        )
        raise InputError("this is not linear in the distribution", node.span, hint)

    def feature(self, node: Apply) -> Node:
        name = operator_name(node)
        if inner := next((p for a in node.arguments for p in a.walk() if operator_name(p)), None):
            hint = "Put the value of the inner mean in its place."
            raise InputError("this is not linear in the distribution", inner.span, hint)
        if name in _PROBABILITIES:
            return indicator(self.event(node))
        count = 2 if name in ("Cov", "cov") else 1
        if len(node.arguments) != count:
            raise InputError(
                f"{name} takes {'two formulas' if count > 1 else 'one formula'}", node.span
            )
        if name in _MEANS:
            return node.arguments[0]
        deviations = [self.deviation(argument, node) for argument in node.arguments]
        return multiply(deviations) if count > 1 else Power(deviations[0], TWO)

    def deviation(self, formula: Node, within: Apply) -> Node:
        if (formula,) not in self.known_means:
            cause = f"{to_text(within)} is not linear in the distribution while the mean is free"
            raise InputError(cause, within.span, f"Add a constraint E[{to_text(formula)}] = ...")
        return subtract(formula, self.known_means[formula,])

    def event(self, node: Apply) -> Node:
        """Conditions between commas, or the value of each variable as in `p(2)`."""
        parts = node.arguments
        if len(parts) == len(self.variables) and not any(isinstance(p, Relation) for p in parts):
            if not all(map(self.is_constant, parts)):
                raise InputError("this is a table, not a number", node.span, _EXAMPLES)
            parts = tuple(relate(v, "=", p) for v, p in zip(self.variables, parts, strict=True))
        return Relation(parts, ("and",) * (len(parts) - 1)) if len(parts) > 1 else parts[0]

    def summand(self, node: Big, body: Node) -> Node | None:
        """The `f` in a sum of `p(x) f` over all outcomes."""
        ranges = node.below.items if isinstance(node.below, Items) else (node.below,)
        indices = list(map(_index, ranges))
        if node.above or (node.below and indices != list(self.variables)):
            return None
        factors = list(body.factors) if isinstance(body, Mul) else [body]
        mass = call("p", *self.variables)
        if mass not in factors:
            return None
        factors.remove(mass)
        feature = multiply(factors)
        return None if any(map(operator_name, feature.walk())) else feature


def _index(below: Node | None) -> Node | None:
    """The index of a sum over all outcomes: `x`, or `x in X`."""
    match below:
        case Relation((index, Name()), ("in",)):
            return index
    return below

"""Named distributions as authors spell them, in the evaluator's spelling."""

from __future__ import annotations

from collections.abc import Sequence

from exactropy.checking.context.amounts import fraction_of
from exactropy.checking.context.facts import Fact, Masses, NamedLaw
from exactropy.checking.context.masses import entries, listed_cells
from exactropy.checking.context.symbols import is_name, stem
from exactropy.checking.reading.document import Place
from exactropy.syntax.build import INFINITY, ONE, TWO, ZERO, call, negate, subtract
from exactropy.syntax.tree import (
    Apply,
    Cases,
    Div,
    Items,
    Mul,
    Name,
    Node,
    Number,
    Power,
    Range,
    Relation,
)

_MOST_LISTED = 1024
_FAMILIES = {
    spelling: family
    for family, spellings in {
        "Normal": "n 𝒩 normal gaussian gauss",
        "Uniform": "u 𝒰 unif uniform",
        "Exponential": "exp expo exponential",
        "Bernoulli": "ber bern bernoulli",
        "Binomial": "b bin binom binomial",
        "Geometric": "geo geom geometric",
        "Poisson": "po poi pois poisson",
        "Laplace": "lap laplace",
    }.items()
    for spelling in spellings.split()
}


def named_law(node: Node) -> Node | None:
    """`Normal(0, sigma)` for `N(0, sigma^2)`, and so on."""
    match node:
        case Apply(head, arguments, separators) if set(separators) <= {","}:
            family = _FAMILIES.get(stem(head).lower())
        case Mul((head, Items() | Range() as values)):
            family, arguments = _FAMILIES.get(stem(head).lower()), (values,)
        case _:
            return None
    if family == "Normal" and len(arguments) == 2:
        return normal(*arguments)
    if family == "Uniform" and len(arguments) == 1:
        return uniform_on(arguments[0])
    return call(family, *arguments) if family else None


def normal(mean: Node, variance: Node) -> Node:
    is_square = isinstance(variance, Power) and variance.exponent == TWO
    return call("Normal", mean, next(variance.children()) if is_square else call("sqrt", variance))


def uniform_on(values: Node) -> Node | None:
    if isinstance(values, Items) and values.brackets not in ("{}", "") and len(values.items) == 2:
        return call("Uniform", *values.items)
    members = members_of(values)
    return call("uniform", Items(tuple(members), "{}")) if members else None


def members_of(node: Node) -> Sequence[Node]:
    """The members of a finite set that is written out, or is a range of known length."""
    if not isinstance(node, Range):
        is_set = isinstance(node, Items) and node.brackets in ("{}", "")
        return (entries(node) or ()) if is_set else ()
    first, last = fraction_of(node.first), fraction_of(node.last)
    if first is None or last is None or first < 0 or last - first >= _MOST_LISTED:
        return ()
    return [Number(str(value)) for value in range(int(first), int(last) + 1)]


def law_of(place: Place, variable: Node, law: Node) -> Fact:
    """Finite laws become masses, which can be joined with those of other variables."""
    match law:
        case Apply(Name("Bernoulli"), (chance,)):
            return Masses(place, (variable,), {(ZERO,): subtract(ONE, chance), (ONE,): chance})
        case Apply(Name("uniform"), (Items(members),)):
            share = Div(ONE, Number(str(len(members))))
            return Masses(place, (variable,), listed_cells([share] * len(members), members))
    return NamedLaw(place, variable, law)


def density(formula: Node, point: Node, ranges: Sequence[Node]) -> Node | None:
    """The law with this density, on the first of `ranges` that says where `point` lies."""
    if isinstance(formula, Cases):
        if len(formula.values) != 2 or formula.values[1] != ZERO:
            return None
        formula, ranges = formula.values[0], formula.conditions[:1]
    low, high = next(filter(None, (_ends(point, r) for r in ranges)), (negate(INFINITY), INFINITY))
    return call("density", formula, point, low, high)


def _ends(point: Node, condition: Node) -> tuple[Node, Node] | None:
    match condition:
        case Items((low, high), brackets) if brackets not in ("{}", ""):
            return low, high
        case Relation((name, interval), ("in",)) if name == point and not is_name(interval):
            return _ends(point, interval)
        case Relation((low, name, high), ("<" | "<=", "<" | "<=")) if name == point:
            return low, high
        case Relation((name, low), (">" | ">=",)) if name == point:
            return low, INFINITY
        case Relation((Apply(Name("abs"), (name,)), high), ("<" | "<=",)) if name == point:
            return negate(high), high
    return None

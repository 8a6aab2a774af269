"""Looser spellings brought to one form: `E log p(X)`, `Pr{X = x}`, `x^{(i)}`, `a_1 + ... + a_n`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from exactropy.proving.sums.reading.notation import (
    COUNTERS,
    EXPECTATIONS,
    alphabet_of,
    bare_names,
    binders,
    is_capital,
    is_outcome,
    is_starred,
    labels,
    listed,
    looks_like_law,
    measure_name,
    spelled,
    stem,
)
from exactropy.syntax.build import ONE, TWO, ZERO, multiply, relate
from exactropy.syntax.tree import (
    Add,
    Apply,
    Big,
    Dots,
    Integral,
    Items,
    Log,
    Mul,
    Name,
    Node,
    Number,
    Power,
    Range,
    Relation,
    Subscript,
)

_ARROW = "\N{COMBINING RIGHT ARROW ABOVE}"
_BRACKETED_SCRIPT = re.compile(r".*\^\s*\{\s*(\\left)?\(\s*[a-z]\s*(\\right)?\)\s*\}", re.DOTALL)


def regularised(node: Node, bound: frozenset[Node] = frozenset()) -> Node:
    if isinstance(node, Name | Number):
        return replace(node, text=node.text.removesuffix(_ARROW)) if _ARROW in node.text else node
    match node:
        case Power(Apply(Power() as power, (factor,)), exponent) if _is_factor(power, factor):
            node = Mul((power, Power(factor, exponent)))
        case Apply(Power() as power, (factor,)) if _is_factor(power, factor):
            node = Mul((power, factor))
    inner = bound.union(binders(node)) if isinstance(node, Big) else bound
    if isinstance(node, Integral):
        inner |= {
            part.variable for part in node.walk() if isinstance(part, Integral) and part.variable
        }
    node = node.map(lambda child: regularised(child, inner))
    match node:
        case Power(base, Name() as index) if node.span and stem(base):
            if _BRACKETED_SCRIPT.fullmatch(node.span.text):
                return Subscript(base, index)
        case Apply(Power(base, exponent)) if _is_function_power(node):
            return Power(replace(node, head=base), exponent)
        case Apply(head, (*outcomes, Power(Name("theta") as name, step))) if (
            outcomes and looks_like_law(head)
        ):
            return replace(node, arguments=(*outcomes, Subscript(name, step)))
        case Integral(body, x, Name() as domain, None) if _is_whole(domain, inner):
            return Integral(body, x)
        case Apply(Name("integral"), (body,)):
            return Integral(body, None)
        case Apply(Name("lg"), (argument,)):
            return Log(argument, TWO)
        case Apply(Name("sum" | "prod" as operator), (body, *indices)):
            return Big(operator, body, Items(tuple(indices), "") if indices else None)
        case Relation((Name() as x, Items((first, *_, last) as items, "{}")), ("in",)) if first in (
            ZERO,
            ONE,
        ) and items == _counting(first, len(items)):
            return replace(node, operands=(x, Range(first, last)))
        case Add(terms):
            return _folded(terms, "sum") or node
        case Mul(factors):
            return _folded(factors, "prod") or _applied(factors, bound) or node
    return node


def _counting(first: Node, length: int) -> tuple[Node, ...]:
    """Whole numbers in a row, from 0 or 1."""
    return tuple(Number(str(k + (first == ONE))) for k in range(length))


def _is_whole(domain: Name, bound: frozenset[Node]) -> bool:
    """Whether the script below an integral is an alphabet, or only repeats a variable."""
    is_repeated = Name(domain.text.lower()) in bound or domain in bound
    return is_repeated or alphabet_of(domain) is not None or domain.text in ("ℝ", "Omega")


def _is_factor(power: Power, bracket: Node) -> bool:
    """Whether a bracket after a power multiplies it, as in `p^k(1-p)`."""
    return not (is_outcome(bracket) or is_starred(power) or stem(power.base) in ("f", "g"))


def _is_function_power(node: Apply) -> bool:
    """As in `p^2(x)` and `p^a(x)`."""
    assert isinstance(node.head, Power)
    base, exponent = node.head.base, node.head.exponent
    is_function = looks_like_law(base) or (stem(base) in ("f", "g") and exponent == TWO)
    return is_function and not is_starred(node.head) and all(map(stem, node.arguments))


def in_one_case(trees: Sequence[Node]) -> list[Node]:
    """Where `p` has outcomes, `P` is the same distribution, unless it is compared or a matrix."""
    nodes = [node for tree in trees for node in tree.walk()]
    heads = {next(node.children()) for node in nodes if isinstance(node, Apply | Subscript)}
    measures = [set(node.walk()) for node in nodes if measure_name(node)]
    formulas = (tree for tree in trees if not (isinstance(tree, Relation) and "~" in tree.signs))
    numbers = {name for tree in formulas for name in bare_names(tree)}
    scripted = (node for node in nodes if isinstance(node, Subscript) and not labels(node))
    shapes = {(node.base, len(listed(node.index))) for node in scripted}
    same: dict[Node, Node] = {
        whole: masses
        for whole, masses in ((Name("P"), Name("p")), (Name("Q"), Name("q")))
        if masses in heads and whole in nodes and not {whole, masses} & numbers
        if not any({whole, masses} <= names for names in measures)
        if not {(whole, 2), (masses, 1)} <= shapes
    }
    return [tree.substitute(same) for tree in trees] if same else list(trees)


def _applied(factors: Sequence[Node], bound: frozenset[Node]) -> Node | None:
    """An expectation or a probability whose argument has braces or no brackets."""
    for k, head in enumerate(factors[:-1]):
        following = factors[k + 1]
        if (
            isinstance(following, Items)
            and following.brackets == "{}"
            and stem(head) in {"P", "Pr", *EXPECTATIONS}
        ):
            call = Apply(head, following.items, (",",) * (len(following.items) - 1), "[]")
            rest = [call, *factors[k + 2 :]]
            return multiply([*factors[:k], _applied(rest, bound) or multiply(rest)])
        body = (
            _applied(factors[k + 1 :], bound) or multiply(factors[k + 1 :])
            if _averages(head, bound)
            else None
        )
        if body and any(isinstance(part, Apply | Log) or is_capital(part) for part in body.walk()):
            return multiply([*factors[:k], Apply(head, (body,), brackets="[]")])
    return None


def _averages(head: Node, bound: frozenset[Node]) -> bool:
    if isinstance(head, Subscript):
        is_index = head.index in bound or spelled(head.index) in COUNTERS
        return not is_index and not isinstance(head.index, Number) and _averages(head.base, bound)
    return head in (Name("E"), Name("𝔼"))


def _folded(items: Sequence[Node], operator: str) -> Node | None:
    """The items, with those around the ellipsis as a sum or a product."""
    if Dots() not in items[1:-1]:
        return None
    dots = items.index(Dots())
    for start in range(max(0, dots - 3), dots):
        if series := progression(items[start : dots + 2]):
            parts = (*items[:start], replace(series, operator=operator), *items[dots + 2 :])
            return Add(parts) if operator == "sum" else Mul(parts)
    return None


def progression(items: Sequence[Node]) -> Big | None:
    """The sum whose terms are `a_1, a_2, ..., a_n`, if the items are such a list."""
    if len(items) < 3 or items[-2] != Dots():
        return None
    *shown, _, last = items
    names = set(last.walk())
    index = next((Name(c) for c in "ijklm" if Name(c) not in names), None)
    ends = [part.index for part in last.walk() if isinstance(part, Subscript)]
    for end in dict.fromkeys(end for end in ends if isinstance(end, Name)):
        for first in (ONE, ZERO):
            numbers = _counting(first, len(shown))
            if index and shown == [last.substitute({end: number}) for number in numbers]:
                return Big("sum", last.substitute({end: index}), relate(index, "=", first), end)
    return None

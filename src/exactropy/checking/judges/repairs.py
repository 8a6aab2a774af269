"""Small changes that make a false step true, and assumptions that would."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, islice, permutations
from typing import Literal, NamedTuple

from exactropy.checking.context.facts import Hypothesis
from exactropy.checking.context.symbols import (
    is_capital,
    is_closed,
    is_index,
    is_mass_function,
    is_name,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.judges.deciding import decide
from exactropy.checking.judges.decimals import is_decimal
from exactropy.checking.judges.question import Question
from exactropy.checking.judges.ranges import unit_interval, unranged
from exactropy.checking.reading.document import Place
from exactropy.syntax.build import ONE, TWO, ZERO, add, call, divide, negate, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Add,
    Apply,
    Div,
    Log,
    Mul,
    Name,
    Node,
    Number,
    Power,
    Relation,
    Subscript,
)

Change = Literal["sign", "direction", "relation", "order", "letter", "factor", "number"]

_MOST_TRIED = 48
_MOST_VARIABLES = 4
_REVERSED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<"}
_WEIGHTS = ("lambda", "alpha", "w", "a", "t", "theta", "varpi", "r", "y")
_NOWHERE = Place("", 0)
_ADVICE: dict[Change, str] = {
    "sign": "a sign is wrong",
    "direction": "the inequality points the wrong way",
    "relation": "the relation is wrong",
    "order": "two things are swapped",
    "letter": "a variable is wrong or missing",
    "factor": "a factor or a power is wrong",
    "number": "the number is wrong",
}


class Repair(NamedTuple):
    change: Change
    question: Question

    def __str__(self) -> str:
        return f"{_ADVICE[self.change]}: {to_text(self.question.claim)}"


def repair(question: Question) -> Repair | None:
    """The first small change after which the step is proved, and still says something."""
    seen = {question.claim}
    for change, changed in islice(_candidates(question), _MOST_TRIED):
        if changed.claim not in seen and changed.left != changed.right:
            seen.add(changed.claim)
            if decide(changed).status == "proved":
                return Repair(change, changed)
    return None


def _candidates(question: Question) -> Iterator[tuple[Change, Question]]:
    left, sign, right = question.left, question.sign, question.right
    if sign in _REVERSED:
        yield "direction", question.about(left, right, _REVERSED[sign])
    else:
        yield "sign", question.about(left, _negated(right))
    objects = stems(question.claim, "variable", "distribution")
    letters = (part for part in question.claim.walk() if _is_letter(part))
    names = list(dict.fromkeys(n for n in letters if objects & {stem(n), stem(n).upper()}))
    edits: list[tuple[Change, Callable[[Node], Iterator[Node]]]] = [
        ("order", _swaps),
        ("sign", _sign_changes),
        ("letter", lambda node: _other_letters(node, names)),
        ("factor", _other_powers),
    ]
    for change, edit in edits[:1] if is_decimal(right) else edits:
        yield from ((change, question.about(left, side)) for side in _edited(right, edit))
        yield from ((change, question.about(side, right)) for side in _edited(left, edit))
    if sign in ("<", ">"):
        yield "relation", question.about(left, right, sign + "=")
    is_lopsided = stems(left, "distribution") and not stems(right, "distribution", "variable")
    if (is_closed(right) or is_lopsided) and not is_decimal(right):
        yield from (("number", question.about(left, number)) for number in (ZERO, ONE))
    elif sign == "=" and not is_decimal(right):
        yield from (
            ("factor", question.about(left, side)) for side in (Mul((TWO, right)), Div(right, TWO))
        )


def _negated(node: Node) -> Node:
    return add(map(negate, node.terms)) if isinstance(node, Add) else negate(node)


def _edited(node: Node, edit: Callable[[Node], Iterator[Node]]) -> Iterator[Node]:
    """Each tree that differs from `node` by one edit in one place."""
    yield from edit(node)
    for place, child in enumerate(node.children()):
        if not is_name(node):
            for changed in _edited(child, edit):
                yield _with_child(node, place, changed)


def _with_child(node: Node, place: int, child: Node) -> Node:
    children = iter([child if i == place else old for i, old in enumerate(node.children())])
    return node.map(lambda _: next(children))


def _swaps(node: Node) -> Iterator[Node]:
    match node:
        case Apply(_, (first, second), ("|" | "||" | ",",)) if measure_of(node) or is_mass_function(
            node.head
        ):
            yield replace(node, arguments=(second, first))
        case Log(Div(top, bottom), base):
            yield Log(divide(bottom, top), base)


def _sign_changes(node: Node) -> Iterator[Node]:
    if isinstance(node, Add):
        for place, term in reversed(list(enumerate(node.terms))):
            yield _with_child(node, place, negate(term))


def _is_letter(node: Node) -> bool:
    return isinstance(node, Name) and (
        (is_capital(node) and node.text not in "HIDE") or node.text in ("p", "q", "x", "y")
    )


def _other_letters(node: Node, names: list[Node]) -> Iterator[Node]:
    """Another variable in a measure, one more or one fewer; or another distribution."""
    if not isinstance(node, Apply) or not (measure_of(node) or is_mass_function(node.head)):
        return
    arguments, separators = node.arguments, node.separators
    for name in names:
        for place, old in enumerate(node.children()):
            if isinstance(old, Name) and _are_alike(old, name) and name not in arguments:
                yield _with_child(node, place, name)
        if _are_alike(arguments[-1], name) and name not in arguments and not is_mass_function(name):
            sign = "," if "|" in separators else "|"
            yield replace(node, arguments=(*arguments, name), separators=(*separators, sign))
    if "|" in separators:
        yield replace(node, arguments=arguments[:-1], separators=separators[:-1])


def _are_alike(old: Node, new: Node) -> bool:
    kinds = [(is_capital(name), is_mass_function(name)) for name in (old, new)]
    return _is_letter(old) and kinds[0] == kinds[1]


def _other_powers(node: Node) -> Iterator[Node]:
    match node:
        case Power(base, Number("2")):
            yield base
        case Div(top, bottom) if is_name(bottom):
            yield Div(top, Power(bottom, TWO))
        case Mul((*others, last)) if is_name(last) and others:
            yield Mul((*others, Power(last, TWO)))


def missing_assumption(question: Question) -> Node | None:
    """A customary hypothesis under which the step would be true."""
    for statement in _hypotheses(question):
        assumed = question.under(question.setting.including(Hypothesis(_NOWHERE, statement)))
        if decide(assumed).status == "proved":
            return statement
    return None


def _hypotheses(question: Question) -> Iterator[Node]:
    claim = question.expansion()(question.claim)
    written = {part for part in claim.walk() if is_name(part) and is_capital(part)}
    variables: list[Node] = []
    for name in sorted(stems(claim, "variable")):
        numbered = sorted(
            (v for v in written if stem(v) == name and not isinstance(v, Name)), key=to_text
        )
        variables += numbered or [Name(name)]
    few = variables[:_MOST_VARIABLES]
    yield from (call("independent", *pair) for pair in combinations(few, 2))
    for first, middle, last in permutations(few, 3):
        if to_text(first) < to_text(last):
            yield Relation((first, middle, last), ("->", "->"))
    if len(variables) > 2:
        yield call("independent", *variables)
    for value, source in permutations(few, 2):
        yield relate(call("H", value, source, separator="|"), "=", ZERO)
    families = {
        part.base for part in claim.walk() if isinstance(part, Subscript) and is_index(part.index)
    }
    weights = [name for name in families if stem(name) in _WEIGHTS]
    yield from (call("distribution", name) for name in sorted(weights, key=to_text))
    free = unranged(question)
    if question.sign != "=" and free:
        for within in (
            lambda x: relate(x, ">", ZERO),
            unit_interval,
            lambda x: relate(x, ">=", ONE),
        ):
            ranges = tuple(map(within, free))
            yield Relation(ranges, ("and",) * (len(free) - 1)) if len(free) > 1 else ranges[0]

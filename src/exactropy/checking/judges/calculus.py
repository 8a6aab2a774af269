"""Derivatives in a step, of formulas with or without sums."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from exactropy.checking.context.expansion import AT, substituted
from exactropy.checking.context.facts import head_of
from exactropy.checking.context.symbols import is_name
from exactropy.checking.judges.question import Question
from exactropy.checking.judges.spelling import as_entries, as_sums
from exactropy.errors import Undecided
from exactropy.exact.arithmetic import Arithmetic
from exactropy.exact.base import Base
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Apply, Derivative, Name, Node, Subscript

if TYPE_CHECKING:
    from exactropy.optimization.lagrange.notation import Notation


def derivatives_in(node: Node) -> list[Derivative]:
    return [part for part in node.walk() if isinstance(part, Derivative)]


def differentiated(question: Question) -> Question:
    """`question`, already written out, with each derivative taken."""
    from exactropy.optimization.lagrange.notation import formula

    written = as_entries(question.claim)
    slopes = derivatives_in(written)
    entry = next((v for slope in slopes for v in slope.variables if not isinstance(v, Name)), None)

    def spelled(node: Node) -> Node:
        if not isinstance(node, Derivative):
            return node.map(spelled)
        body = as_sums(node.body, entry, question.bases.unit)
        for variable in node.variables:
            _require_dependence(body, variable)
        return replace(node, body=body)

    claim = spelled(written)
    notation = notation_for(question, [claim])

    def taken(node: Node) -> Node:
        if isinstance(node, Derivative):
            return formula(notation.expression(node))
        if isinstance(node, Apply) and node.head == AT:
            slope, variable, point = node.arguments
            return substituted(taken(slope), {variable: point})
        return node.map(taken)

    left, right = taken(claim).children()
    return question.about(left, right)


def notation_for(
    question: Question, context: list[Node], positive: list[Node] | None = None
) -> Notation:
    from exactropy.optimization.lagrange.notation import Notation

    return Notation(Base(Arithmetic().read(question.bases.log)), context, positive or ())


def _require_dependence(body: Node, variable: Node) -> None:
    """A formula that does not show the variable would have slope 0, which is not what is meant."""
    head = head_of(variable)
    heads = {head, variable.base} if isinstance(variable, Subscript) else {head}
    alike = (part for part in body.walk() if type(part) is type(variable))
    if (is_name(body) and body != variable) or heads.isdisjoint(map(head_of, alike)):
        shown, name = to_text(body)[:40], to_text(variable)
        raise Undecided(f"the text does not show how {shown} depends on {name}")

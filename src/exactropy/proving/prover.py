"""The one way to ask whether a claim is true: it is handed to each engine in turn."""

from __future__ import annotations

from collections.abc import Sequence

from exactropy.errors import InputError
from exactropy.proving.linear.engine import decide_statement
from exactropy.proving.linear.reading.faults import NotLinear
from exactropy.proving.linear.reading.idioms import standardised
from exactropy.proving.linear.reading.names import MEASURES, called
from exactropy.proving.linear.reading.statement import read_statement
from exactropy.proving.verdict import Verdict
from exactropy.syntax.build import TWO
from exactropy.syntax.derivation import Phrase
from exactropy.syntax.tree import Apply, Items, Node, Relation

_NO_METHOD = Phrase("no method applies: {0}", "没有适用的方法：{0}")


def decide(
    claim: Node, given: Sequence[Node] = (), *, base: Node = TWO, thorough: bool = True
) -> Verdict:
    """Whether `claim` holds for every distribution that meets the assumptions `given`.

    Entropies and bare logarithms are to `base`. Unless `thorough`, the slow searches are left out.
    """
    for statement in (claim, *given):
        _require_statement(statement)
    try:
        return decide_statement(read_statement(claim, given, base), thorough)
    except NotLinear as fault:
        if fault.hint:
            raise
        return Verdict("unknown", _NO_METHOD(fault.cause))


def _require_statement(node: Node) -> None:
    statement = standardised(node)
    is_declaration = isinstance(statement, Apply) and called(statement) not in MEASURES
    if not is_declaration and not isinstance(statement, Relation | Items):
        hint = "Write a comparison such as H(X|Y) <= H(X), a chain X -> Y -> Z or independent(X,Y)."
        raise InputError("this is not a statement", node.span, hint)

"""The one way to ask whether a claim is true: it is handed to each engine in turn."""

from __future__ import annotations

from collections.abc import Sequence

from exactropy.proving.linear.engine import decide_statement
from exactropy.proving.linear.reading.faults import NotLinear
from exactropy.proving.linear.reading.statement import read_statement
from exactropy.proving.verdict import Verdict
from exactropy.syntax.build import TWO
from exactropy.syntax.derivation import Phrase
from exactropy.syntax.tree import Node

_NO_METHOD = Phrase("no method applies: {0}", "没有适用的方法：{0}")


def decide(
    claim: Node, given: Sequence[Node] = (), *, base: Node = TWO, thorough: bool = True
) -> Verdict:
    """Whether `claim` holds for every distribution that meets the assumptions `given`.

    Entropies and bare logarithms are to `base`. Unless `thorough`, the slow searches are left out.
    """
    try:
        return decide_statement(read_statement(claim, given, base), thorough)
    except NotLinear as fault:
        return Verdict("unknown", _NO_METHOD(fault.cause))

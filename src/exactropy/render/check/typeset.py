"""Findings as a derivation, which LaTeX and Markdown can typeset."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from exactropy.checking.reading.document import Side
from exactropy.checking.running import Checked
from exactropy.checking.verdicts import Finding, Verdict
from exactropy.render.check.steps import as_read, counts, details, findings_of, gaps_of
from exactropy.syntax.derivation import Block, Chain, Derivation, Phrase, Step, Table
from exactropy.syntax.parser import BINDING_POWER
from exactropy.syntax.tree import Node, Number, Quantity

_WORDS = {
    "proved": "已证明",
    "refuted": "已证伪",
    "suspect": "可疑",
    "tested": "已检验",
    "definition": "定义",
    "unknown": "未知",
    "witness": "反例",
    "repair": "修正",
    "assuming": "假设",
    "warning": "警告",
}
_HEADING = Phrase("{0}: {1}: {2}", "{0}：{1}：{2}")
_DETAIL = Phrase("{0}: {1}", "{0}：{1}")
_VERBATIM = Phrase("{0}", "{0}")


def derivation_report(results: Sequence[Checked], shown: Collection[Verdict]) -> Derivation:
    findings = findings_of(results)
    blocks = [block for f in findings if f.verdict in shown for block in _blocks(f)]
    blocks += (_HEADING(str(g.place), _word("warning"), g.problem) for g in gaps_of(results))
    counted = counts(findings)
    table = Table(tuple(map(_word, counted)), (tuple(Number(str(n)) for n in counted.values()),))
    return Derivation((*blocks, table))


def _word(english: str) -> Phrase:
    return Phrase(english, _WORDS[english])


def _blocks(finding: Finding) -> Iterator[Block]:
    link = finding.link
    yield _HEADING(str(link.place), _word(finding.verdict), finding.reason)
    left, right = map(_tree, link.sides)
    if left and right and link.sign in BINDING_POWER:
        yield Chain(left, (Step(link.sign, right),))
    else:
        yield _VERBATIM(as_read(link))
    yield from (_DETAIL(_word(label), text) for label, text in details(finding))


def _tree(side: Side) -> Node | None:
    return Quantity(side.tree, side.unit) if side.tree and side.unit else side.tree

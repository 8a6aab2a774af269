"""A document from first to last: what it says is filed, and each of its steps gets a verdict."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from exactropy.checking.arbiter import Arbiter
from exactropy.checking.context.facts import Doubt, Masses
from exactropy.checking.context.scope import Scope
from exactropy.checking.context.symbols import stems
from exactropy.checking.context.tables import read_table
from exactropy.checking.narration import narrate
from exactropy.checking.patience import Patience
from exactropy.checking.prose.bases import Conventions
from exactropy.checking.prose.stances import Clause, clauses
from exactropy.checking.prose.wording import Wording
from exactropy.checking.reading.document import (
    Assumption,
    Block,
    Closing,
    Document,
    Heading,
    Kind,
    Opening,
    Sentence,
    Table,
)
from exactropy.checking.steps import Step, statements
from exactropy.checking.sums_to_one import sum_of_table
from exactropy.checking.verdicts import Finding
from exactropy.errors import ExactropyError
from exactropy.syntax.tree import Name

# These go on from the part before them, and these leave the scope as it is.
_SEQUELS: tuple[Kind, ...] = ("proof", "solution")
_UNSCOPED: tuple[Kind, ...] = ("definition", "remark")


def judge(document: Document, patience: Patience) -> Iterator[Finding]:
    """A finding for each link of `document`, in reading order."""
    reader = _Reader(patience)
    blocks = document.blocks
    for block, following in zip(blocks, (*blocks[1:], None), strict=False):
        yield from reader.read(block, following)


class _Reader:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._scope, self._conventions = Scope(), Conventions()
        self._arbiter = Arbiter(self._scope, self._conventions)
        self._last_sentence = ""
        #: For each open environment, whether it has a part in the scope to close.
        self._environments: list[bool] = []
        self._awaits_sequel = False

    def read(self, block: Block, following: Block | None) -> Iterator[Finding]:
        match block:
            case Sentence():
                yield from self._sentence(
                    block, following.text if isinstance(following, Sentence) else ""
                )
            case Assumption(_, statement):
                list(self._sentence(replace(statement, parts=("Assume ", *statement.parts)), ""))
            case Table():
                yield from self._table(block)
            case Heading(_, level, title, kind):
                if kind not in _SEQUELS:
                    self._scope.open(level, kind)
                    self._conventions.end_section()
                self._last_sentence = title
                list(self._sentence(Sentence(block.place, (title,), opens_paragraph=True), ""))
            case Opening(_, kind):
                self._open(kind)
            case Closing():
                self._close(isinstance(following, Opening) and following.kind in _SEQUELS)

    def _open(self, kind: Kind) -> None:
        is_scoped = kind not in _UNSCOPED
        if is_scoped and not self._awaits_sequel:
            self._scope.open(None, kind)
        self._environments.append(is_scoped)
        self._awaits_sequel = False

    def _close(self, has_sequel: bool) -> None:
        if self._environments and self._environments.pop():
            self._awaits_sequel = has_sequel
            if not has_sequel:
                self._scope.close()

    def _sentence(self, sentence: Sentence, following: str) -> Iterator[Finding]:
        if sentence.opens_paragraph:
            self._scope.end_paragraph()
            self._conventions.end_paragraph()
        wording = Wording(sentence)
        self._conventions.read(wording.spelled)
        self._arbiter.prose = f"{self._last_sentence} {wording.spelled}"
        self._last_sentence = wording.spelled
        self._note_variables(wording)
        for clause in clauses(wording, following):
            yield from self._clause(clause)
            self._scope.end_clause()

    def _note_variables(self, wording: Wording) -> None:
        trees = (tree for mark in wording.marks for tree in mark.trees)
        named = sorted(frozenset().union(*(stems(tree, "variable") for tree in trees)))
        self._arbiter.recent = list(map(Name, named)) or wording.variables() or self._arbiter.recent

    def _clause(self, clause: Clause) -> Iterator[Finding]:
        try:
            with self._patience(clause.wording.place):
                narrate(clause, self._scope, self._arbiter.recent)
        except ExactropyError:
            self._scope.add(Doubt(clause.wording.place, "condition", clause.text))
        found = {}
        for statement in statements(clause):
            for index, link in enumerate(statement.chain.links):
                try:
                    with self._patience(link.place):
                        found[statement.rank, index] = self._arbiter.finding(Step(statement, index))
                except ExactropyError as error:
                    found[statement.rank, index] = Finding(link, "unknown", error.cause)
        yield from (found[key] for key in sorted(found))

    def _table(self, table: Table) -> Iterator[Finding]:
        try:
            with self._patience(table.place):
                facts = read_table(table, self._arbiter.prose, self._arbiter.recent)
                sums = [
                    sum_of_table(f, self._arbiter.prose) for f in facts if isinstance(f, Masses)
                ]
        except ExactropyError:
            facts, sums = [], []
        for fact in facts or [Doubt(table.place, "condition", "a table")]:
            self._scope.add(fact)
        yield from filter(None, sums)

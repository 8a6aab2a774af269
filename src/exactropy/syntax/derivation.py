"""Derivations: prose in two languages, chains of steps with their reasons, and tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import Formatter
from typing import Any, Literal

from exactropy.syntax.tree import Node, Relation

Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Phrase:
    """Words in English and Chinese, whose `{0}`, `{1}`... hold formulas, phrases or plain text."""

    en: str
    zh: str
    fillers: tuple[Node | Phrase | str, ...] = ()

    def __call__(self, *fillers: Node | Phrase | str) -> Phrase:
        return replace(self, fillers=fillers)

    def pieces(self, lang: Language = "en") -> Iterator[Node | str]:
        """The words and formulas in reading order. Text in a filler is never a template."""
        for words, slot, _, _ in Formatter().parse(self.zh if lang == "zh" else self.en):
            if words:
                yield words
            if slot is not None:
                filler = self.fillers[int(slot)]
                yield from filler.pieces(lang) if isinstance(filler, Phrase) else [filler]

    def __str__(self) -> str:
        from exactropy.syntax.layout_text import phrase_text

        return phrase_text(self)


@dataclass(frozen=True)
class Step:
    """One link of a chain: `sign tree`, and why."""

    sign: str
    tree: Node
    reason: Phrase | None = None


@dataclass(frozen=True)
class Chain:
    """A displayed formula: `start`, then each step on a line of its own."""

    start: Node
    steps: tuple[Step, ...] = ()

    def relation(self) -> Node:
        """The whole chain as one formula."""
        trees, signs = (step.tree for step in self.steps), (step.sign for step in self.steps)
        return Relation((self.start, *trees), tuple(signs)) if self.steps else self.start


@dataclass(frozen=True)
class Table:
    header: tuple[Node | Phrase, ...]
    rows: tuple[tuple[Node | Phrase, ...], ...]


Block = Phrase | Chain | Table


@dataclass(frozen=True, repr=False)
class Derivation:
    """Paragraphs, displayed chains and tables, in reading order."""

    blocks: tuple[Block, ...]

    def __add__(self, other: Derivation) -> Derivation:
        return Derivation(self.blocks + other.blocks)

    def text(self, lang: Language = "en") -> str:
        from exactropy.syntax.layout_text import derivation_text

        return derivation_text(self, lang)

    def latex(self, lang: Language = "en", *, standalone: bool = False) -> str:
        from exactropy.syntax.layout_latex import derivation_latex, document

        fragment = derivation_latex(self, lang)
        return document(fragment) if standalone else fragment

    def markdown(self, lang: Language = "en") -> str:
        from exactropy.syntax.layout_markdown import derivation_markdown

        return derivation_markdown(self, lang)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def to_list(self, lang: Language = "en") -> list[dict[str, Any]]:
        """The blocks as data for JSON."""
        from exactropy.syntax.layout_data import derivation_data

        return derivation_data(self, lang)

    def __repr__(self) -> str:
        return self.text()

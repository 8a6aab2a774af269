"""Derivations as Markdown with dollar math, as Jupyter and GitHub read it."""

from __future__ import annotations

import re

from exactropy.syntax.alignment import displayed_blocks, rows
from exactropy.syntax.derivation import Block, Chain, Derivation, Language, Phrase
from exactropy.syntax.print_latex import to_latex
from exactropy.syntax.tree import Node, Text

_MARKUP = re.compile(r"[\\`*_\[\]<>$|&#~]")


def derivation_markdown(derivation: Derivation, lang: Language = "en") -> str:
    return "\n\n".join(_block(block, lang) for block in displayed_blocks(derivation, lang))


def _block(block: Block, lang: Language) -> str:
    if isinstance(block, Phrase):
        return _inline(block, lang).strip()
    if isinstance(block, Chain):
        body = " \\\\\n".join(rows(block, lang))
        return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"
    header, *body_rows = ([_inline(c, lang) for c in row] for row in (block.header, *block.rows))
    return "\n".join(
        f"| {' | '.join(row)} |" for row in (header, [":-:"] * len(header), *body_rows)
    )


def _inline(piece: Node | Phrase | str, lang: Language) -> str:
    if isinstance(piece, Phrase):
        return "".join(_inline(part, lang) for part in piece.pieces(lang))
    if isinstance(piece, str | Text):
        text = piece if isinstance(piece, str) else piece.text
        return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s", " ", text))
    # A bar would end a table's cell, and Markdown would take the backslash of `\|` as its own.
    return "$" + to_latex(piece).replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip() + "$"

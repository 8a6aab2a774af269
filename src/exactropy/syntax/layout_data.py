"""Derivations as data for JSON, with each formula as text and as LaTeX."""

from __future__ import annotations

from typing import Any

from exactropy.syntax.derivation import Block, Derivation, Language, Phrase, Table
from exactropy.syntax.layout_text import cell_text, phrase_text
from exactropy.syntax.print_latex import to_latex
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node


def derivation_data(derivation: Derivation, lang: Language = "en") -> list[dict[str, Any]]:
    return [_block(block, lang) for block in derivation.blocks]


def _block(block: Block, lang: Language) -> dict[str, Any]:
    if isinstance(block, Phrase):
        return {"kind": "paragraph", "text": phrase_text(block, lang)}
    if isinstance(block, Table):
        header, *rows = ([cell_text(c, lang) for c in row] for row in (block.header, *block.rows))
        return {"kind": "table", "header": header, "rows": rows}
    steps = [
        {
            "sign": step.sign,
            **_formula(step.tree),
            "reason": phrase_text(step.reason, lang) if step.reason else None,
        }
        for step in block.steps
    ]
    return {"kind": "chain", "start": _formula(block.start), "steps": steps}


def _formula(node: Node) -> dict[str, str]:
    return {"text": to_text(node), "latex": to_latex(node)}

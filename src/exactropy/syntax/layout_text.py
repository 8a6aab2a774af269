"""Derivations laid out for a terminal."""

from __future__ import annotations

from exactropy.errors import columns
from exactropy.syntax.derivation import Block, Chain, Derivation, Language, Phrase, Table
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Add, Node, Text

_LINE = 96
_REASON_COLUMN = 72
_WIDEST_START = 32


def phrase_text(phrase: Phrase, lang: Language = "en") -> str:
    return "".join(p if isinstance(p, str) else to_text(p) for p in phrase.pieces(lang))


def derivation_text(derivation: Derivation, lang: Language = "en") -> str:
    """Paragraphs at the margin and displays indented; a lone display stands at the margin."""
    has_prose = any(isinstance(block, Phrase) for block in derivation.blocks[:-1])
    lines: list[str] = []
    for block in derivation.blocks:
        is_prose = isinstance(block, Phrase)
        if is_prose and lines and lines[-1].startswith("  ") and has_prose:
            lines.append("")
        indent = "  " if has_prose and not is_prose else ""
        lines += [(indent + line).rstrip() for line in _lines(block, lang)]
    return "\n".join(lines)


def _lines(block: Block, lang: Language) -> list[str]:
    if isinstance(block, Phrase):
        return [phrase_text(block, lang)]
    return _chain(block, lang) if isinstance(block, Chain) else _table(block, lang)


def _chain(chain: Chain, lang: Language) -> list[str]:
    start = to_text(chain.start)
    stands_alone = not chain.steps or (columns(start) > _WIDEST_START and len(chain.steps) > 1)
    margin = " " if stands_alone else " " * min(columns(start), _WIDEST_START)
    bodies = [
        _wrapped(f"{margin if i or stands_alone else start} {step.sign}", step.tree, margin)
        for i, step in enumerate(chain.steps)
    ]
    ends = (columns(lines[-1]) for lines in bodies)
    width = max((end for end in ends if end <= _REASON_COLUMN), default=0)
    for lines, step in zip(bodies, chain.steps, strict=True):
        if step.reason:
            lines[-1] = f"{_padded(lines[-1], width)}   [{phrase_text(step.reason, lang)}]"
    return [start] * stands_alone + [line for lines in bodies for line in lines]


def _wrapped(lead: str, node: Node, margin: str) -> list[str]:
    """A step's lines. A long sum goes on below, at one of its signs."""
    first, *terms = to_text.signed_terms(node) if isinstance(node, Add) else [to_text(node)]
    lines = [f"{lead} {first}"]
    for term in terms:
        if columns(lines[-1] + term) >= _LINE:
            lines.append(margin + "  ")
        lines[-1] += " " + term
    return lines


def _table(table: Table, lang: Language) -> list[str]:
    rows = [[cell_text(cell, lang) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(_padded, row, widths)) for row in rows]


def cell_text(cell: Node | Phrase, lang: Language) -> str:
    if isinstance(cell, Phrase):
        return phrase_text(cell, lang)
    return cell.text if isinstance(cell, Text) else to_text(cell)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))

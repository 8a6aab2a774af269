"""Derivations as LaTeX for amsmath and amssymb: a fragment, or a whole document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from exactropy.syntax.alignment import PAGE, displayed_blocks, rows
from exactropy.syntax.breaking import broken
from exactropy.syntax.derivation import Block, Chain, Derivation, Language, Phrase, Table
from exactropy.syntax.print_latex import escape, to_latex
from exactropy.syntax.tokens import GREEK
from exactropy.syntax.tree import Node
from exactropy.syntax.widths import text_width, width

_COLUMN_GAP = 1.3
_ROWS_ON_A_PAGE = 24
_CHINESE = re.compile("[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]")
# What pdfLaTeX's standard fonts set without help.
_LATIN = re.compile("[\0-\x7f¡£§©°±µ¶·¿À-ÏÑ-Ýß-ïñ-ýÿ–—‘’“”…]")


def derivation_latex(derivation: Derivation, lang: Language = "en") -> str:
    parts: list[str] = []
    for are_lines, run in groupby(displayed_blocks(derivation, lang), _is_one_line):
        blocks = list(run)
        if are_lines and blocks[1:]:  # apart, TeX would leave wide gaps between them
            lines = (to_latex(block.relation()) for block in blocks if isinstance(block, Chain))
            parts.append(_environment("gather*", " \\\\\n".join(lines)))
        else:
            parts += (part for block in blocks for part in _parts(block, lang))
    return "\n".join(parts)


def _is_one_line(block: Block) -> bool:
    if not isinstance(block, Chain) or any(step.reason for step in block.steps):
        return False
    return width(to_latex(block.relation())) < PAGE


def _parts(block: Block, lang: Language) -> Iterator[str]:
    if isinstance(block, Table):
        yield from _tables(block, lang)
    elif isinstance(block, Phrase):
        yield _prose(block, lang)
    else:
        yield _environment("align*", " \\\\\n".join(rows(block, lang)))


def _environment(name: str, body: str, argument: str = "") -> str:
    return f"\\begin{{{name}}}{argument}\n{body}\n\\end{{{name}}}"


def _prose(phrase: Phrase, lang: Language) -> str:
    pieces = phrase.pieces(lang)
    return "".join(escape(p) if isinstance(p, str) else f"${to_latex(p)}$" for p in pieces).strip()


def _tables(table: Table, lang: Language) -> Iterator[str]:
    """A table, in several where it is too wide or too long. Each repeats the headings."""
    first = [_cell(row[0], lang, PAGE / 3) for row in (table.header, *table.rows)]
    room = PAGE - max(size for _, size in first) - 2 * _COLUMN_GAP
    groups: list[list[list[str]]] = [[]]
    used = 0.0
    for column in list(zip(table.header, *table.rows, strict=True))[1:]:
        cells, sizes = zip(*(_cell(cell, lang, room) for cell in column), strict=True)
        if groups[-1] and used + max(sizes) > room:
            groups.append([])
            used = 0.0
        groups[-1].append(list(cells))
        used += max(sizes) + _COLUMN_GAP
    for group in groups:
        header, *lines = (
            " & ".join(row) for row in zip([c for c, _ in first], *group, strict=True)
        )
        for start in range(0, max(1, len(lines)), _ROWS_ON_A_PAGE):
            body = f"{header} \\\\ \\hline\n" + " \\\\\n".join(
                lines[start : start + _ROWS_ON_A_PAGE]
            )
            tabular = _environment("tabular", body, "{c|" + "c" * len(group) + "}")
            yield _environment("center", "\\renewcommand{\\arraystretch}{1.4}\n" + tabular)


def _cell(cell: Node | Phrase, lang: Language, room: float) -> tuple[str, float]:
    """A cell's LaTeX and its width."""
    if isinstance(cell, Phrase):
        pieces = cell.pieces(lang)
        size = sum(text_width(p) if isinstance(p, str) else width(to_latex(p)) for p in pieces)
        box = rf"\parbox{{{room:.1f}em}}" if size > room else ""
        return f"{box}{{{_prose(cell, lang)}}}", min(size, room)
    lines = broken(cell, room)
    body = (
        lines[0]
        if len(lines) == 1
        else _environment("aligned", r" \\ ".join(f"& {line}" for line in lines))
    )
    return f"${body}$", max(map(width, lines))


def document(fragment: str) -> str:
    """A whole document for pdfLaTeX; one with Chinese in it also suits XeLaTeX."""
    preamble = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,amssymb}",
        *_character_support(fragment),
        r"\allowdisplaybreaks",
        r"\setlength{\emergencystretch}{8em}",
        r"\setlength{\parindent}{0pt}",
    ]
    return "\n".join([*preamble, _environment("document", fragment)])


def _character_support(fragment: str) -> list[str]:
    rare = sorted(set(_CHINESE.sub("", _LATIN.sub("", fragment))))
    for_pdftex = [rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{_stand_in(c)}}}" for c in rare]
    for_others = []
    if _CHINESE.search(fragment):
        for_pdftex += [
            r"\usepackage{CJKutf8}",
            r"\AtBeginDocument{\begin{CJK}{UTF8}{gbsn}}\AtEndDocument{\clearpage\end{CJK}}",
        ]
        for_others.append(r"\usepackage[scheme=plain]{ctex}")
    if not for_pdftex:
        return []
    return [r"\usepackage{iftex}", r"\ifPDFTeX", *for_pdftex, r"\else", *for_others, r"\fi"]


def _stand_in(character: str) -> str:
    if character in GREEK:
        return rf"\ensuremath{{\{GREEK[character]}}}"
    return rf"\mbox{{\tiny U+{ord(character):04X}}}"

"""Tables: their rows and cells, each read as a formula where it is one."""

from __future__ import annotations

import re

from exactropy.checking.reading.document import Side, Table
from exactropy.checking.reading.layout.markup import undecorated
from exactropy.checking.reading.sides import read_side
from exactropy.checking.reading.source import FILLER, GROUP, Grid, Part, Snippet, is_shown
from exactropy.syntax.tree import Text

_RULE = re.compile(
    rf"""\\(?:hline|(?:top|mid|bottom)rule|hdashline|svhline|endhead|centering)(?![A-Za-z])
    | \\(?:noalign|cline|cmidrule(?:\([lr]*\))?|rowcolor|cellcolor
      |multirow\s*{GROUP})\s*(?:{GROUP}|\*)""",
    re.VERBOSE,
)
_SPAN = re.compile(rf"\\multicolumn\s*\{{([0-9]{{1,2}})\}}\s*{GROUP}\s*({GROUP})")
_CORNER = re.compile(rf"\\(?:diagbox|backslashbox|slashbox)(?:\[[^\]]*\])?\s*({GROUP})\s*({GROUP})")
_ROW_END = re.compile(r"\\\\(?:\s*\[[-0-9. ]+[a-z]{2}\])?|\\tabularnewline|\\newline")
_ARRAY = re.compile(
    rf"""\s*(?:(?P<name>[^=:&]{{1,40}})[=:](?:\s|\\q?quad)*)?\\begin\{{(?:array|tabular)\}}\s*(?P<columns>{GROUP})
    (?P<cells>(?:(?!\\begin).)*)\\end\{{(?:array|tabular)\}}[\s.,]*""",
    re.VERBOSE | re.DOTALL,
)
_NOT_AN_ENTRY = re.compile(r"[=<>]|\\(?:[lg]eq?|approx|text|to|[rR]ightarrow)(?![a-z])|^\s*\+")


def split_rows(body: str) -> list[list[str]]:
    """The cells of a `tabular` or an `array`. A cell that spans columns leaves empty ones."""
    body = _RULE.sub("", body.replace(FILLER, ""))
    body = _SPAN.sub(lambda match: match[2] + "&" * (int(match[1]) - 1), body)
    body = _CORNER.sub(r"\1 ∖ \2", body)
    return [re.split(r"(?<!\\)&", row) for row in _ROW_END.split(body) if row.strip()]


def array_table(snippet: Snippet) -> Grid | None:
    """The table that a formula is, if it is an array with rules, or with only entries inside."""
    if not (array := _ARRAY.fullmatch(snippet.text)):
        return None
    rows = split_rows(array["cells"].replace("$", ""))
    inner = [cell for row in rows[1:] for cell in row[1:]]
    is_ruled = "|" in array["columns"] or "\\hline" in array["cells"]
    has_only_entries = len(inner) > 1 and not any(map(_NOT_AN_ENTRY.search, inner))
    if not rows or not (is_ruled or (has_only_entries and not array["name"])):
        return None
    rows[0][0] = rows[0][0].strip() or array["name"] or ""
    return Grid(snippet.place, [[[Snippet(cell, snippet.place)] for cell in row] for row in rows])


def read_table(grid: Grid) -> Table:
    rows = (tuple(map(_cell, row)) for row in grid.rows)
    return Table(grid.place, tuple(row for row in rows if any(cell.text for cell in row)))


def _cell(parts: list[Part]) -> Side:
    shown = (undecorated(p.text) if isinstance(p, Snippet) else p for p in parts if is_shown(p))
    text = " ".join("".join(shown).split())
    if not text:
        return Side("", problem="the cell is empty")
    words = " ".join(part for part in parts if isinstance(part, str))
    if not re.search(r"[^\W\d]{2}(?!\w*\()", words):
        side = read_side(text, latex=any(isinstance(part, Snippet) for part in parts))
        if side.readings or not words.strip():
            return side
    return Side(text, (Text(text),))

"""Formulas that spill out of their delimiters: into the prose, or into the next display."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from exactropy.checking.reading.atoms import atoms
from exactropy.checking.reading.document import Place
from exactropy.checking.reading.markup import undecorated
from exactropy.checking.reading.source import Paragraph, Part, Piece, Snippet
from exactropy.checking.reading.words import HAN, SCALE, UNIT
from exactropy.errors import InputError
from exactropy.syntax.parser import parse
from exactropy.syntax.print_latex import to_latex
from exactropy.syntax.tree import Relation

_SIGN = r"(?:[<>]=?|[=≈≤≥＝])"
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_ARITHMETIC = rf"{_NUMBER}(?:\s*[-+*/×]\s*{_NUMBER})*+"
_LINKING = re.compile(rf"\s*(?:{_SIGN}|[+×])\s*(?:{_NUMBER}\s*(?:[-+*×]|{_SIGN})?\s*)?")
_RESULT = re.compile(rf"(?:[ ]*{_SIGN}[ ]*{_ARITHMETIC})++(?![A-Za-z(^]|\s*[-+*/×(])")
_VALUE = re.compile(rf"[ ]*{_ARITHMETIC}(?![A-Za-z(^]|\s*[-+*/×(])")
_UNIT = re.compile(rf"[ ]*(?P<bracket>[(（])?(?P<unit>{UNIT})(?![A-Za-z])(?(bracket)[/)）])", re.I)
_SCALE = re.compile(rf"[ ]*({SCALE})")
_OPERATOR_AFTER = re.compile(rf"[ ]*([+×*/]|-(?=[ ]*[0-9]))[ ]*([\w{HAN}]+)")
_OPERATOR_BEFORE = re.compile(r"(\w+\)?)[ ]*([+×*/]|(?<=[0-9)])[ ]?-)[ ]*$")
_DANGLING = re.compile(r"(?:[=<>+-]|\\(?:approx|[lg]eq?|times|cdot))\s*$")


def joined(parts: list[Part]) -> list[Part]:
    """Put back into each formula what belongs to it: `$a$ + $b$ = 1.5 bits` is one formula."""
    result: list[Part] = []
    for part in parts:
        if isinstance(part, Snippet):
            part = _with_what_precedes(part, result)
        elif isinstance(part, str) and result and isinstance(result[-1], Snippet):
            result[-1], part = _with_what_follows(result[-1], part)
        result.append(part)
    return result


def _with_what_precedes(snippet: Snippet, before: list[Part]) -> Snippet:
    """`snippet` with any formula that it goes on from, which is taken off `before`."""
    between = before[-1] if before and isinstance(before[-1], str) else ""
    count = 2 if before and isinstance(before[-1], str) else 1
    last = before[-count] if len(before) >= count else None
    if isinstance(last, Snippet):
        is_linked = _LINKING.fullmatch(between) and not (last.displayed or snippet.displayed)
        if is_linked or (not between.strip() and _goes_on(last, snippet)):
            del before[-count:]
            return _concatenated(last, between.strip(), snippet)
    if not snippet.displayed and (operator := _OPERATOR_BEFORE.search(between[-80:])):
        return snippet._replace(text=f"\\text{{{operator[1]}}} {operator[2]} {snippet.text}")
    return snippet


def _with_what_follows(snippet: Snippet, prose: str) -> tuple[Snippet, str]:
    """`snippet` with the result and the unit that `prose` starts with, and the rest of it."""
    text = snippet.text
    if result := (_VALUE if _DANGLING.search(text[-20:]) else _RESULT).match(prose):
        text, prose = f"{text} {result[0]}", prose[result.end() :]
    if unit := _UNIT.match(prose):
        text = (
            text
            if re.search(rf"(?:{UNIT})\W*$", text[-30:])
            else f"{text} \\text{{{unit['unit']}}}"
        )
    elif scale := _SCALE.match(prose):
        text += "\\%" if scale[1] in ("%", "％", "percent") else f" \\text{{{scale[1]}}}"
    elif (
        not snippet.displayed
        and (operator := _OPERATOR_AFTER.match(prose))
        and not _LINKING.fullmatch(prose)
    ):
        text += f" {operator[1]} \\text{{{operator[2]}}}"
    return snippet._replace(text=text), prose


def _goes_on(last: Snippet, snippet: Snippet) -> bool:
    if (last.place.file, last.place.cell) != (snippet.place.file, snippet.place.cell):
        return False
    first = atoms(snippet._replace(text=undecorated(snippet.text[:200])))[:1]
    is_step = any(a.kind == "sign" or (a.kind == "operator" and "-" not in a.text) for a in first)
    if first and "-" in first[0].text and first[0].kind == "operator":
        is_step = all(atom.kind != "sign" for atom in atoms(snippet))
    return is_step or bool(_DANGLING.search(last.text[-20:]))


def _concatenated(first: Snippet, between: str, second: Snippet) -> Snippet:
    breaks = "\n" * (second.place.line - first.end.line)
    row = "\\\\" if breaks else ""
    text = f"{first.text} {between} {row}{breaks}{second.text}"
    return Snippet(text, first.place, first.displayed or second.displayed)


def with_adjacent_displays_joined(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Merge a paragraph into the last where its first formula goes on from that one's last."""
    held: Paragraph | None = None
    for piece in pieces:
        if isinstance(piece, Paragraph):
            parts = [p for p in piece.parts if not isinstance(p, str) or p.strip()]
            if not parts:
                continue
            last = (
                next((p for p in reversed(held.parts) if not isinstance(p, str) or p.strip()), None)
                if held
                else None
            )
            if (
                held
                and isinstance(last, Snippet)
                and isinstance(parts[0], Snippet)
                and _goes_on(last, parts[0])
            ):
                while held.parts[-1] is not last:
                    held.parts.pop()
                held.parts.extend(piece.parts)
                continue
        if held:
            yield held
        held = piece if isinstance(piece, Paragraph) else None
        if not held:
            yield piece
    if held:
        yield held


def plain_formula(text: str, place: Place) -> Snippet | None:
    """`text` as a formula, if all of it is a relation in plain notation and none of it is words."""
    try:
        tree = parse(text.strip().rstrip(".,。，"), latex=False)
    except InputError:
        return None
    return Snippet(to_latex(tree), place) if isinstance(tree, Relation) else None

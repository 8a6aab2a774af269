"""Clauses: the stretches of a formula that rows, commas, gaps and words set apart."""

from __future__ import annotations

import re

from exactropy.checking.reading.atoms import Atom, Break
from exactropy.checking.reading.sides import read_side

Clause = list[Atom]

_REMARKS = ("words", "note")
_DOTS = re.compile(r"\s*(?:\\[lc]?dots[a-z]?|\.{2,}|[…⋯])\s*")
_OPTIMUM = re.compile(
    r"\s*(?:\\mathop\s*\{\s*)?\\?(max|min)\s*\}?\s*(?:\\limits)?\s*(?:_.*)?", re.S
)


def clauses(atoms: list[Atom]) -> list[Clause]:
    """Each clause is mathematics, or else a single atom of words or a note."""
    found: list[Clause] = []
    for atom in atoms:
        if not found or _divides(found[-1][-1], atom):
            found.append([atom])
        elif not (atom.kind == "sign" == found[-1][-1].kind and Break.ROW in atom.before):
            found[-1].append(atom)  # but not a sign that only repeats the one ending the last row
    parts = [part for clause in found for part in _at_arrows(clause)]
    return _with_lists_joined([_as_lead(clause) for clause in parts])


def text_of(atoms: list[Atom]) -> str:
    return "".join(f" {atom.text}" if atom.before else atom.text for atom in atoms)


def has_sign(clause: Clause) -> bool:
    return any(atom.kind == "sign" for atom in clause)


def _divides(previous: Atom, atom: Atom) -> bool:
    if previous.kind in _REMARKS or atom.kind in _REMARKS or Break.COMMA in atom.before:
        return True
    if previous.kind in ("sign", "operator") or atom.kind == "unit":
        return False
    if atom.kind in ("sign", "operator"):
        return bool(atom.before & (Break.ROW | Break.COLUMN))
    return bool(atom.before & ~Break.SPACE)


def _at_arrows(clause: Clause) -> list[Clause]:
    """An arrow between two relations, as in `a = b \\to c = d`, means "implies"."""
    signs = [i for i, atom in enumerate(clause) if atom.kind == "sign"]
    others = [i for i in signs if clause[i].meaning not in ("->", "<->")]
    parts, start = [], 0
    for i in signs:
        if (
            others
            and clause[i].meaning in ("->", "<->")
            and (i == 0 or others[0] < i)
            and i < others[-1]
        ):
            lead = "=>" if clause[i].meaning == "->" else "<=>"
            parts += [clause[start:i], [clause[i]._replace(kind="words", meaning=lead)]]
            start = i + 1
    return [part for part in [*parts, clause[start:]] if part]


def _as_lead(clause: Clause) -> Clause:
    """`max` that stands apart, as in `\\max_p \\quad H(p) = ...`, poses a problem."""
    optimum = clause[0].kind == "operand" and _OPTIMUM.fullmatch(text_of(clause))
    if optimum and not has_sign(clause) and sum(a.kind == "operator" for a in clause) == 0:
        if not read_side(optimum[0]).readings:
            return [clause[0]._replace(kind="words", text=optimum[0], meaning=optimum[1])]
    return clause


def _with_lists_joined(found: list[Clause]) -> list[Clause]:
    """Undo the commas that only make a list: `p, q > 0` and `i = 1, \\dots, n`."""
    joined: list[Clause] = []
    relates = after_dots = False
    for i, clause in enumerate(found):
        following = found[i + 1] if i + 1 < len(found) else []
        is_dots = bool(_DOTS.fullmatch(text_of(clause)))
        if is_dots and relates and has_sign(following):
            continue
        if joined and _is_item(clause) and joined[-1][0].kind not in _REMARKS:
            is_number = not re.search("[A-Za-z]", re.sub(r"\\[a-z]*frac", "", text_of(clause)))
            heads_next = has_sign(following) and _is_item(following)
            ends_list = is_dots or after_dots or is_number or not heads_next
            if not relates or (ends_list and not has_sign(clause)):
                comma = clause[0]._replace(kind="operand", text=",", before=Break.NONE)
                joined[-1] += [comma, clause[0]._replace(before=Break.NONE), *clause[1:]]
                relates, after_dots = relates or has_sign(clause), is_dots
                continue
        joined.append(clause)
        relates, after_dots = has_sign(clause), False
    return joined


def _is_item(clause: Clause) -> bool:
    first = clause[0]
    is_listed = first.before & (Break.COMMA | Break.ROW) == Break.COMMA
    return is_listed and first.kind not in (*_REMARKS, "sign")

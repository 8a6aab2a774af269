"""Matrices and `cases`, whose entries the caller knows how to parse."""

from __future__ import annotations

import re
from collections.abc import Callable

from exactropy.errors import ParseError
from exactropy.syntax.build import call
from exactropy.syntax.cursor import Cursor
from exactropy.syntax.tokens import Token
from exactropy.syntax.tree import Cases, Items, Name, Node

_ROW_ENDS = ("end", "\\\\")
_BEFORE_CONDITION = re.compile(r"[\s,]*(?:if|for|when|若|当|如果)?[\s,.;]*")
_OTHERWISE = re.compile(r"[\s,]*(?:otherwise|else|o\.?w|其[他它余]|否则)[\s,.;]*", re.IGNORECASE)
_CHANCE = re.compile(r"[\s,]*(?:with prob(?:ability|\.)?|w\. ?p\.|以?概率为?)\s*")


def read_environment(cursor: Cursor, opening: Token, entry: Callable[[], Node]) -> Node:
    rows: list[list[Node]] = []
    while not cursor.accept("end"):
        rows.append([_cell(cursor, entry)])
        if opening.text == "cases" and cursor.symbol not in _ROW_ENDS:
            cursor.accept("&")  # or the condition follows a mere comma
            rows[-1].append(_condition(cursor, entry))
        while cursor.accept("&"):
            rows[-1].append(_cell(cursor, entry))
        if cursor.symbol != "end":
            cursor.close(opening, "\\\\")
    if opening.text == "matrix":
        return Items(tuple(Items(tuple(row), "[]") for row in rows), "[]")
    if any(len(row) != 2 for row in rows):
        raise ParseError("each case needs a value and a condition", opening.span)
    return Cases(tuple(row[0] for row in rows), tuple(row[1] for row in rows))


def _condition(cursor: Cursor, entry: Callable[[], Node]) -> Node:
    """One condition, or a bare list such as `x = 1, 2`."""
    parts = [_cell(cursor, entry)]
    while cursor.peek(-1).text == "," and cursor.symbol not in ("&", *_ROW_ENDS):
        parts.append(_cell(cursor, entry))
    return Items(tuple(parts), "") if parts[1:] else parts[0]


def _cell(cursor: Cursor, entry: Callable[[], Node]) -> Node:
    """An entry of a matrix, or a value or a condition of `cases` without its "if"."""
    cursor.accept(",")
    if cursor.token.kind in ("text", "name") and _OTHERWISE.fullmatch(cursor.token.text):
        cursor.advance()
        node: Node = Name("otherwise")
    elif cursor.token.kind == "text" and _CHANCE.fullmatch(cursor.token.text):
        cursor.advance()
        node = call("probability", entry())
    else:
        _skip_filler(cursor)
        node = entry()
    cursor.accept(",", ";")
    _skip_filler(cursor)
    return node


def _skip_filler(cursor: Cursor) -> None:
    if cursor.token.text == "i" and cursor.peek().text == "f":
        cursor.advance()
        cursor.advance()
    elif cursor.token.kind == "text" and _BEFORE_CONDITION.fullmatch(cursor.token.text):
        cursor.advance()

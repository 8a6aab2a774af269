"""The lexer for plain text, where `xy` is one name and `1e-9` is one number."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exactropy.errors import ParseError, Span
from exactropy.syntax.tokens import (
    BIG_OPERATORS,
    CLOSE_GROUP,
    GREEK,
    NAMED_CHARACTERS,
    OPEN_GROUP,
    SYMBOLS,
    Token,
)

_SCRIPT_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_LETTER = r"[^\W\d_⁰¹²³⁴-⁹₀-₉]"
_MARKS = "\u0300-\u036f\u20d7"
_SIGNS = "|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<symbol>{_SIGNS})
    | (?P<name>{_LETTER}(?:{_LETTER}|[0-9{_MARKS}])*|[∞∑∏∫])
    | (?P<text>"(?:[^"]|"")*")
    | (?P<superscript>[⁰¹²³⁴-⁹]+)
    | (?P<subscript>[₀-₉]+)
    | (?P<stray>\S))""",
    re.VERBOSE,
)
_WORD_AFTER_UNDERSCORE = re.compile(r"(?:_[A-Za-z]{2,})+")
_TAKE_SUBSCRIPTS = BIG_OPERATORS | {"log", "int", *GREEK.values()}
_WORD_SIGNS = frozenset({"in", "notin", "and", "or"})


def lex_text(source: str) -> list[Token]:
    """The tokens of `source`. Braces group after `^` or `_`, and elsewhere make a set."""
    tokens: list[Token] = []
    grouping: list[bool] = []
    for token in _scan(source):
        if token.kind == "symbol" and token.text == "{":
            grouping.append(bool(tokens) and tokens[-1].text in ("^", "_"))
            token = token._replace(text=OPEN_GROUP) if grouping[-1] else token
        elif token.kind == "symbol" and token.text == "}" and grouping and grouping.pop():
            token = token._replace(text=CLOSE_GROUP)
        tokens.append(token)
    return tokens


def _scan(source: str) -> Iterator[Token]:
    position, end = 0, len(source.rstrip())
    while position < end and (match := _TOKEN.match(source, position)):
        kind = str(match.lastgroup)
        text, span = match[kind], Span(source, *match.span(kind))
        if kind == "number":
            yield Token("number", text, span)
        elif kind == "symbol":
            yield Token("symbol", SYMBOLS[text], span)
        elif kind == "name":
            span = _whole_name(span)
            yield _name(span)
        elif kind == "text":
            yield Token("text", text[1:-1].replace('""', '"'), span)
        elif kind == "stray":
            raise ParseError(f"{text!r} has no meaning in a formula", span)
        else:
            yield Token("symbol", "^" if kind == "superscript" else "_", span)
            yield Token("number", text.translate(_SCRIPT_DIGITS), span)
        position = span.end


def _whole_name(span: Span) -> Span:
    """An underscore joins two words, as in `entropy_rate`; in `p_i` it starts a subscript."""
    more = _WORD_AFTER_UNDERSCORE.match(span.source, span.end)
    if more and len(span.text) > 1 and span.text not in _TAKE_SUBSCRIPTS:
        return span._replace(end=more.end())
    return span


def _name(span: Span) -> Token:
    text = span.text
    if text in _WORD_SIGNS:
        return Token("symbol", text, span)
    return Token("name", NAMED_CHARACTERS.get(text, text), span)

"""The parser's place in a list of tokens, and its record of which reading it is following."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TypeVar

from exactropy.caching import cached_property
from exactropy.errors import ParseError, Span
from exactropy.syntax.tokens import CLOSE_GROUP, CLOSING, OPENING, Token
from exactropy.syntax.tree import Node

N = TypeVar("N", bound=Node)


class Cursor:
    """`liberties` names the departures from the usual reading that this one makes.

    An author who takes a liberty is assumed to take it throughout a formula. With None for
    `liberties`, a formula that has no usual reading is refused.
    """

    def __init__(self, source: str, tokens: list[Token], liberties: Collection[str] | None) -> None:
        self._tokens = [*tokens, Token("end", "", Span(source, len(source), len(source)))]
        self._position = 0
        self._liberties = liberties
        self.liberties_met: dict[str, None] = {}
        self.token = self._tokens[0]

    def peek(self, ahead: int = 1) -> Token:
        index = self._position + ahead
        return self._tokens[index if 0 <= index < len(self._tokens) else -1]

    @property
    def symbol(self) -> str:
        """The current token if it is a symbol, else ""."""
        return self.token.text if self.token.kind == "symbol" else ""

    def advance(self) -> Token:
        token, self.token = self.token, self.peek()
        self._position += 1
        return token

    def accept(self, *symbols: str) -> Token | None:
        return self.advance() if self.symbol in symbols else None

    def close(self, opening: Token, *symbols: str) -> str:
        if closing := self.accept(*symbols):
            return closing.text
        if self.token.kind == "end" or self.symbol == CLOSE_GROUP:
            raise ParseError(
                f"this {opening.span.text} is never closed", opening.span, f"Add {symbols[0]}"
            )
        raise self.unexpected()

    def unexpected(self) -> ParseError:
        if self.token.kind == "end":
            return ParseError("the formula ends too early", self.token.span)
        return ParseError(f"{self.token.span.text or '}'} was not expected here", self.token.span)

    def placed(self, node: N, start: Span) -> N:
        """Mark a node that was just built as reaching from `start` to the last token read."""
        object.__setattr__(node, "span", start.through(self._tokens[self._position - 1].span))
        return node

    def either(self, doubt: str, start: Span) -> bool:
        """Which of two readings to follow, where authors differ too much to guess."""
        if self._liberties is None:
            raise ParseError(doubt, start.through(self.token.span), "Add brackets.")
        return not self.takes(doubt)

    def takes(self, liberty: str) -> bool:
        self.liberties_met[liberty] = None
        return liberty in (self._liberties or ())

    def ahead(self, skip: int = 0) -> Iterator[tuple[Token, int]]:
        """The tokens up to the end of the enclosing brackets, each with its depth below here."""
        depth = 0
        for index in range(self._position + skip, len(self._tokens) - 1):
            token = self._tokens[index]
            depth -= token.kind == "symbol" and token.text in CLOSING
            if depth < 0:
                return
            yield token, depth
            depth += token.kind == "symbol" and token.text in OPENING

    def is_paired(self) -> bool:
        """Whether the current bar is the first of a pair within its brackets."""
        return self._position in self._paired_bars

    @cached_property
    def _paired_bars(self) -> set[int]:
        """The bars with an odd number of their kind after them, before a comma or a bracket."""
        paired, unpaired = set(), [set[str]()]
        for index, (kind, text, _) in reversed(list(enumerate(self._tokens))):
            if kind != "symbol":
                continue
            if text in CLOSING:
                unpaired.append(set())
            elif text in OPENING and unpaired[1:]:
                unpaired.pop()
            elif text in (",", ";"):
                unpaired[-1].clear()
            elif text in ("|", "||"):
                paired |= {index} if text in unpaired[-1] else set()
                unpaired[-1] ^= {text}
        return paired

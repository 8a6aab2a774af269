"""Everything that exactropy raises on purpose."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

_EXCERPT_REACH = 60


class Span(NamedTuple):
    """The characters `source[start:end]` of what a user wrote."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)

    def underlined(self) -> list[str]:
        """The stretch of source around the span, and a line of carets below it."""
        first = max(0, self.start - _EXCERPT_REACH)
        end = min(self.end, self.start + _EXCERPT_REACH)
        last = end + _EXCERPT_REACH
        before = ("..." if first else "") + self.source[first : self.start]
        marked = self.source[self.start : end]
        after = self.source[end:last] + ("..." if last < len(self.source) else "")
        line = "".join(c if c.isprintable() else " " for c in before + marked + after)
        return [line, " " * columns(before) + "^" * max(1, columns(marked))]


def columns(text: str) -> int:
    """The width of `text` on a terminal, where a Chinese character takes two columns."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


class ExactropyError(Exception):
    """The root of exactropy's exceptions: a cause, and where known the place and the way out."""

    def __init__(self, cause: str, span: Span | None = None, hint: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.span, self.hint = cause, span, hint

    def __str__(self) -> str:
        place = self.span.underlined() if self.span else []
        return "\n  ".join([self.cause, *place, *([self.hint] if self.hint else [])])


class InputError(ExactropyError, ValueError):
    """The input has no meaning as it stands."""


class ParseError(InputError):
    """The text is not a formula, or could be more than one."""


class UnknownName(InputError):
    """A formula uses a name that nothing defines."""


class Undefined(InputError):
    """An operation outside its domain, such as the logarithm of a negative number."""


class Indeterminate(Undefined):
    """A division by zero, oo - oo or 0 * oo: forms that a convention may still give a value."""


class LimitExceeded(InputError):
    """The input is larger than a stated limit."""


class Undecided(ExactropyError):
    """The question has an answer, but none could be certified."""


@contextmanager
def located(span: Span | None) -> Iterator[None]:
    """Give `span` as their place to errors that have none yet."""
    try:
        yield
    except ExactropyError as error:
        error.span = error.span or span
        raise

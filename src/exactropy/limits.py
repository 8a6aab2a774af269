"""The sizes past which input is refused at once. docs/guarantees.md lists them."""

from __future__ import annotations

from typing import NamedTuple

from exactropy.errors import LimitExceeded, Span


class Limit(NamedTuple):
    what: str
    most: int

    def enforce(self, size: int, span: Span | None = None) -> None:
        if size > self.most:
            raise LimitExceeded(f"{self.what} is over the limit of {self.most:,}", span)


NESTING = Limit("the depth of nesting", 64)
DIGITS = Limit("the number of digits asked for", 100_000)
EXACT_DIGITS = Limit("the number of digits in an exact number", 1_000_000)
OUTCOMES = Limit("the number of outcomes", 10_000_000)
TERMS = Limit("the number of terms in a sum or product", 1_000_000)

"""One side of a relation, parsed whole or not at all."""

from __future__ import annotations

from functools import lru_cache

from exactropy.checking.reading.document import Side
from exactropy.errors import InputError
from exactropy.limits import Limit
from exactropy.syntax.parser import readings

SIDE_LENGTH = Limit("the length of one side of a relation", 500_000)


@lru_cache(maxsize=4096)
def read_side(text: str, *, latex: bool = True) -> Side:
    text = " ".join(text.split())
    if not text:
        return Side("", problem="one side of the relation is missing")
    try:
        SIDE_LENGTH.enforce(len(text))
        return Side(text, tuple(dict.fromkeys(readings(text, latex=latex))))
    except InputError as error:
        return Side(text, problem=error.cause)

"""One side of a relation, parsed whole or not at all."""

from __future__ import annotations

import re
from functools import lru_cache

from exactropy.checking.reading.document import Side
from exactropy.errors import InputError
from exactropy.limits import Limit
from exactropy.syntax.parser import readings

SIDE_LENGTH = Limit("the length of one side of a relation", 500_000)

# A sign with nothing after it is an outcome, as in `P(T = +)`.
_SIGN_AS_OUTCOME = re.compile(r"(?:^|(?<==)) ?([+-])(?= ?(?:$|[),|]|\\mid|\\right))")
_OUTCOMES = {"+": "plus", "-": "minus"}
# `\partial_x` is short for the derivative by x.
_SHORT_PARTIAL = re.compile(
    r"\\partial ?_ ?(?:\{((?:\\[a-z]+|[a-z])(?:_\w)?)\}|(\\[a-z]+|[a-z]))(?! ?\^)"
)


@lru_cache(maxsize=4096)
def read_side(text: str, *, latex: bool = True) -> Side:
    text = " ".join(text.split())
    if not text:
        return Side("", problem="one side of the relation is missing")
    try:
        SIDE_LENGTH.enforce(len(text))
        spelled = _spelled_out(text) if latex else text
        return Side(text, tuple(dict.fromkeys(readings(spelled, latex=latex))))
    except InputError as error:
        return Side(text, problem=error.cause)


def _spelled_out(latex: str) -> str:
    latex = _SIGN_AS_OUTCOME.sub(lambda m: rf"\text{{{_OUTCOMES[m[1]]}}}", latex)
    return _SHORT_PARTIAL.sub(r"\\frac{\\partial}{\\partial \1\2} ", latex)

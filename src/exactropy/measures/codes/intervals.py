"""Codes read off the cumulative distribution: Shannon's, Shannon-Fano-Elias and arithmetic."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError, Undecided
from exactropy.exact.base import Base
from exactropy.exact.functions import ceil, floor, integer
from exactropy.exact.value import ONE, ZERO, Value
from exactropy.limits import Limit
from exactropy.measures.codes.code import DIGITS, Code, checked_arity
from exactropy.measures.codes.huffman import WORDS

MESSAGE = Limit("the length of a message", 10_000)
WORD_LENGTH = Limit("the length of a word", 200_000)


class Interval(NamedTuple):
    """[low, low + width)."""

    low: Value
    width: Value

    @property
    def high(self) -> Value:
        return self.low + self.width

    @property
    def middle(self) -> Value:
        return self.low + self.width / 2

    def shannon_word(self, arity: int) -> str:
        return _expansion(self.low, self._digits(arity), arity)

    def elias_word(self, arity: int) -> str:
        """One digit more than Shannon's, of the middle: all that begins so lies in the interval."""
        return _expansion(self.middle, self._digits(arity) + 1, arity)

    def _digits(self, arity: int) -> int:
        if self.low.is_symbolic or self.width.is_symbolic:
            raise Undecided("the words depend on the parameters", hint="Give them values.")
        count = integer(ceil(-Base(checked_arity(arity)).log(self.width)))
        WORD_LENGTH.enforce(count)
        return count


def _expansion(x: Value, count: int, arity: int) -> str:
    """The first digits of x, which lies in [0, 1)."""
    whole, digits = integer(floor(x * arity**count)), []
    for _ in range(count):
        whole, digit = divmod(whole, arity)
        digits.append(DIGITS[digit])
    return "".join(reversed(digits))


def intervals(p: Distribution, *, falling: bool = False) -> dict[Hashable, Interval]:
    """The part of [0, 1) for each symbol that can occur, in order or by falling probability."""
    WORDS.enforce(len(p))
    masses = [(symbol, mass) for symbol, mass in p.items() if mass]
    if falling:
        masses.sort(key=lambda pair: p.weights[p.positions[pair[0]]], reverse=True)
    parts, low = {}, ZERO
    for symbol, mass in masses:
        parts[symbol] = Interval(low, mass)
        low += mass
    return parts


def shannon_code(p: Distribution, arity: int = 2) -> Code:
    parts = intervals(p, falling=True)
    return Code({x: parts[x].shannon_word(arity) for x in p.support}, arity, p)


def shannon_fano_elias_code(p: Distribution, arity: int = 2) -> Code:
    return Code({x: part.elias_word(arity) for x, part in intervals(p).items()}, arity, p)


def narrowing(p: Distribution, message: Sequence[Hashable]) -> Iterator[Interval]:
    """The interval of an arithmetic code at the start, and after each symbol of `message`."""
    MESSAGE.enforce(len(message))
    parts, current = intervals(p), Interval(ZERO, ONE)
    yield current
    for symbol in message:
        if not p[symbol]:
            raise InputError(f"the symbol {symbol!r} has probability 0, and so no interval")
        low, width = parts[symbol]
        current = Interval(current.low + current.width * low, current.width * width)
        yield current

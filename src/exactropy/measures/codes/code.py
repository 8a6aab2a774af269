"""Symbol codes, and the numbers that describe them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from exactropy.distributions.combining import aligned
from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError
from exactropy.exact.base import Base
from exactropy.exact.field import add_up
from exactropy.exact.functions import power
from exactropy.exact.value import Value, total
from exactropy.measures.shannon import entropy

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True, eq=False)
class Code:
    """A word of `arity` possible digits for each symbol, and the source, if it was made for one."""

    words: Mapping[Hashable, str]
    arity: int
    source: Distribution | None = None

    @staticmethod
    def of(words: Mapping[Hashable, str], arity: int | None = None) -> Code:
        """Words as a user gives them. The arity is the number of digits in use, and at least 2."""
        if not words or not all(isinstance(word, str) for word in words.values()):
            hint = 'Put each in quotes, as in ("0","10","11").'
            raise InputError("a code is a list of words", hint=hint)
        used = len(set("".join(words.values())))
        if arity is not None and checked_arity(arity) < used:
            raise InputError(f"these words use {used} different digits, not {arity}")
        return Code(words, arity or max(2, used))

    @property
    def lengths(self) -> list[int]:
        return list(map(len, self.words.values()))

    @property
    def labels(self) -> list[Hashable] | None:
        """The symbols, unless they are just 0, 1, 2..."""
        symbols = list(self.words)
        return None if symbols == list(range(len(symbols))) else symbols

    @property
    def is_prefix_free(self) -> bool:
        return not any(b.startswith(a) for a, b in pairwise(sorted(self.words.values())))

    def on_symbols(self, p: Distribution | None) -> Distribution:
        """`p`, or else the code's own source, in the order of the words."""
        p = p or self.source
        if p is None:
            raise InputError(
                "this code has no source", hint="Give the distribution of its symbols."
            )
        symbols = list(self.words)
        if len(p) > len(symbols) and self.words.keys() <= p.positions.keys():
            self.encode(p.support)  # which names any symbol that has no word
            weights = [p.weights[p.positions[symbol]] for symbol in symbols]
            return Distribution.from_weights(weights, symbols, p.denominator)
        return aligned(Distribution.uniform(len(symbols) if self.labels is None else symbols), p)[1]

    def expected_length(self, p: Distribution | None = None) -> Value:
        p = self.on_symbols(p)
        return Value(add_up([w * n for w, n in zip(p.weights, self.lengths, strict=True)])) / (
            p.denominator
        )

    def redundancy(self, p: Distribution | None = None) -> Value:
        """The expected length less the entropy, both in digits of the code."""
        return self.expected_length(p) - Base(self.arity).of_nats(entropy(self.on_symbols(p)))

    def encode(self, message: Iterable[Hashable]) -> str:
        try:
            return "".join(self.words[symbol] for symbol in message)
        except KeyError as error:
            raise InputError(f"the code has no word for {error.args[0]!r}") from None

    def decode(self, digits: str) -> list[Hashable]:
        """The message that a prefix-free code turns into `digits`."""
        if not self.is_prefix_free or "" in self.words.values():
            raise InputError("only a prefix-free code with no empty word can be decoded")
        symbols = {word: symbol for symbol, word in self.words.items()}
        message, start, longest = [], 0, max(self.lengths)
        for end in range(1, len(digits) + 1):
            if end - start <= longest and digits[start:end] in symbols:
                message.append(symbols[digits[start:end]])
                start = end
        if start < len(digits):
            raise InputError(f"no word begins at digit {start + 1}")
        return message


def kraft_sum(lengths: Sequence[int], arity: int) -> Value:
    """The sum of arity^-length. A prefix-free code has these lengths just if it is at most 1."""
    if any(length < 0 for length in lengths):
        raise InputError("a length is negative")
    return total(count * power(Value(arity), -n) for n, count in Counter(lengths).items())


def checked_arity(arity: int) -> int:
    if not 2 <= arity <= len(DIGITS):
        raise InputError(f"a code has from 2 to {len(DIGITS)} digits, not {arity}")
    return arity

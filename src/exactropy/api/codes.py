"""Source codes. A code of one's own is a list of words, or a dict from symbols to words."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from exactropy.api.channels import called
from exactropy.api.evaluation import BaseLike
from exactropy.api.results import Listing, Result
from exactropy.distributions.masses import entries_of, label_of
from exactropy.evaluation.channels.codes import CodeArray
from exactropy.evaluation.channels.decodability import YES
from exactropy.evaluation.things import Array, thing_of_outcome
from exactropy.exact.value import ValueLike
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Text


class SourceCode(Listing):
    """A prefix-free code made for a source. With blocks, a symbol is a tuple of letters."""

    value: CodeArray

    @property
    def words(self) -> Mapping[Hashable, str]:
        return self.value.code.words

    @property
    def lengths(self) -> list[int]:
        return self.value.code.lengths

    @property
    def expected_length(self) -> Result:
        return expected_length(self)

    @property
    def redundancy(self) -> Result:
        return redundancy(self)

    @property
    def kraft_sum(self) -> Result:
        return kraft_sum(self)

    def encode(self, message: Iterable[Hashable]) -> str:
        return self.value.code.encode(message)

    def decode(self, digits: str) -> list[Hashable]:
        return self.value.code.decode(digits)


class Decodable(Listing):
    """True if every string has at most one reading; the derivation shows why, or two readings."""

    def __bool__(self) -> bool:
        return bool(self.value == YES)


def _built(name: str, p: Any, arity: int, block: int) -> SourceCode:
    digits = None if (arity, block) == (2, 1) else arity
    return SourceCode(*called(name, p=p, D=digits, n=None if block == 1 else block))


def huffman_code(p: Any, arity: int = 2, *, block: int = 1) -> SourceCode:
    """The prefix-free code of least expected length, for `block` independent letters at a time."""
    return _built("huffman", p, arity, block)


def shannon_code(p: Any, arity: int = 2, *, block: int = 1) -> SourceCode:
    """Words of length ceil(-log p), from the cumulative probabilities in falling order."""
    return _built("shannon_code", p, arity, block)


def shannon_fano_elias_code(p: Any, arity: int = 2, *, block: int = 1) -> SourceCode:
    """Words of length ceil(-log p) + 1, from the middle of each symbol's interval."""
    return _built("shannon_fano_elias", p, arity, block)


def _words(code: Any) -> Any:
    """Text in a list is a word here, never a formula."""
    if isinstance(code, str | Listing):
        return code
    entries, symbols = entries_of(code)
    return Array([thing_of_outcome(label_of(e)) for e in entries], symbols) if entries else code


def expected_length(code: Any, p: Any = None) -> Result:
    """The mean number of digits in a word, under `p` or else the code's own source."""
    return Result(*called("expected_length", C=_words(code), p=p))


def redundancy(code: Any, p: Any = None) -> Result:
    """The expected length less the entropy, in digits of the code."""
    return Result(*called("redundancy", C=_words(code), p=p))


def kraft_sum(code: Any, arity: int | None = None) -> Result:
    """The sum of arity^-length, for a code or a list of lengths."""
    return Result(*called("kraft", C=_words(code), D=arity))


def uniquely_decodable(code: Any) -> Decodable:
    return Decodable(*called("uniquely_decodable", C=_words(code)))


def _message(message: Iterable[Hashable]) -> Any:
    """Text becomes the formula that stands for that very text."""
    symbols = message if isinstance(message, str) else list(message) or ""
    return to_text(Text(symbols)) if isinstance(symbols, str) else _words(symbols)


def arithmetic_interval(p: Any, message: Iterable[Hashable]) -> Listing:
    """The two ends of the interval of `message`: a list of symbols, or one character for each."""
    return Listing(*called("arithmetic_interval", p=p, m=_message(message)))


def arithmetic_code(p: Any, message: Iterable[Hashable], arity: int = 2) -> Listing:
    """The word for `message`, as the `value`: every number that begins so is in its interval."""
    digits = None if arity == 2 else arity
    return Listing(*called("arithmetic_code", p=p, m=_message(message), D=digits))


def typical_size(p: Any, length: int, epsilon: ValueLike, *, base: BaseLike = 2) -> Result:
    """How many sequences have an information per symbol within `epsilon` of the entropy."""
    return Result(*called("typical_size", base, p=p, n=length, epsilon=epsilon))


def typical_probability(p: Any, length: int, epsilon: ValueLike, *, base: BaseLike = 2) -> Result:
    """The probability of the sequences that `typical_size` counts."""
    return Result(*called("typical_probability", base, p=p, n=length, epsilon=epsilon))

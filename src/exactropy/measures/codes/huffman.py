"""Huffman's optimal prefix-free code."""

from __future__ import annotations

from collections import deque
from typing import Any, NamedTuple

from exactropy.distributions.combining import product
from exactropy.distributions.finite import Distribution
from exactropy.distributions.masses import sum_of
from exactropy.errors import InputError
from exactropy.limits import Limit
from exactropy.measures.codes.code import DIGITS, Code, checked_arity

WORDS = Limit("the number of words in a code", 1 << 17)
BLOCK = Limit("the length of a block", 64)


class Branch(NamedTuple):
    """A symbol, by its position, or the merger of `children`. Its weight is the source's kind."""

    weight: Any
    position: int | None = None
    children: tuple[Branch, ...] = ()


def blocks_of(p: Distribution, length: int) -> Distribution:
    """The distribution of `length` independent symbols, as tuples."""
    if length < 1:
        raise InputError("a block has at least 1 symbol")
    BLOCK.enforce(length)
    WORDS.enforce(len(p) ** length)
    return p if length == 1 else product([p] * length)


def mergers(p: Distribution, arity: int) -> list[Branch]:
    """The steps that each merge the least likely branches; the last is the whole tree.

    The first takes just so many that all the others take `arity`. In a tie a symbol goes before
    a merger, which gives the lengths the least variance.
    """
    WORDS.enforce(len(p))
    rising = sorted(range(len(p)), key=p.weights.__getitem__, reverse=True)[::-1]
    symbols = deque(Branch(p.weights[i], i) for i in rising)
    waiting: deque[Branch] = deque()

    def least() -> Branch:
        is_symbol = not waiting or (symbols and symbols[0].weight <= waiting[0].weight)
        return (symbols if is_symbol else waiting).popleft()

    steps: list[Branch] = []
    count = 2 + (len(p) - 2) % (checked_arity(arity) - 1)
    while len(symbols) + len(waiting) > 1:
        children = tuple(least() for _ in range(arity if steps else count))
        steps.append(Branch(sum_of([child.weight for child in children]), None, children))
        waiting.append(steps[-1])
    return steps


def huffman(p: Distribution, arity: int = 2) -> Code:
    """Each word is as long as its symbol is deep in the tree. A lone symbol needs no digit."""
    lengths = [0] * len(p)
    pending = [(root, 0) for root in mergers(p, arity)[-1:]]
    while pending:
        branch, depth = pending.pop()
        pending += [(child, depth + 1) for child in branch.children]
        if branch.position is not None:
            lengths[branch.position] = depth
    return Code(dict(zip(p.outcomes, _canonical_words(lengths, arity), strict=True)), arity, p)


def _canonical_words(lengths: list[int], arity: int) -> list[str]:
    """Shortest first, each word is the first that has no earlier one as a prefix."""
    words, word = [""] * len(lengths), ""
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        words[i] = word.ljust(lengths[i], DIGITS[0])
        stem = words[i].rstrip(DIGITS[arity - 1])
        word = stem and stem[:-1] + DIGITS[DIGITS.index(stem[-1]) + 1]
    return words

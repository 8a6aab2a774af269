"""A bounded search for uses of the copy lemma after which Shannon's inequalities suffice."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from exactropy.proving.linear.forms import union, unions
from exactropy.proving.linear.problem import Case, Copy
from exactropy.proving.linear.search.pools import complete_blocks, complete_pool
from exactropy.proving.linear.search.program import Program
from exactropy.proving.linear.search.shannon import shortened
from exactropy.proving.linear.verifier import COPY_SIZE, Contradiction

_MOST_BLOCKS = 8
_BEAM = 3
_GROWTH = 4
_NONE = 1e-8


class _Extension(NamedTuple):
    copies: tuple[Copy, ...]
    case: Case


def contradiction_by_copying(case: Case, budget: int) -> Contradiction | None:
    """Add one copy at a time, going on from those that leave the least to be proved.

    The `budget` counts programs on five variables; each further variable makes one cost more.
    """
    if case.discrete != case.everything or not 4 <= len(complete_blocks(case)) < _MOST_BLOCKS:
        return None
    beam = [_Extension((), case)]
    while beam:
        tried = []
        for extension in (larger for smaller in beam for larger in _extensions(smaller)):
            copies, larger = extension
            budget -= _GROWTH ** (len(complete_blocks(larger)) - 5)
            if budget < 0:
                return None
            program = Program(larger, complete_pool(larger))
            shortfall = program.shortfall(case.everything)
            if shortfall < _NONE and (proof := program.contradiction()):
                return replace(shortened(larger, proof), copies=copies)
            tried.append((round(shortfall, 7), extension))
        beam = [extension for _, extension in sorted(tried, key=itemgetter(0))[:_BEAM]]
    return None


def _extensions(extension: _Extension) -> Iterator[_Extension]:
    """Each further copy, with only those of its equations that keep the blocks whole."""
    copies, case = extension
    blocks = complete_blocks(case)
    whole = set(unions(blocks))
    for copy in _copies(blocks) if len(blocks) < _MOST_BLOCKS else ():
        if (copy.of | copy.over).bit_count() <= COPY_SIZE.most:
            larger = case.with_copies([copy])
            added = larger.constraints[len(case.constraints) :]
            kept = tuple(equation for equation in added if equation.high.keys() <= whole)
            yield _Extension((*copies, copy), replace(larger, constraints=case.constraints + kept))


def _copies(blocks: list[int]) -> Iterator[Copy]:
    """One block at a time, over at least two others but not over all of them."""
    for size in range(2, len(blocks) - 1):
        for over in map(union, combinations(blocks, size)):
            yield from (Copy(block, over) for block in blocks if not block & over)

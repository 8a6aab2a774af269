"""A bounded search for uses of the copy lemma after which Shannon's inequalities suffice."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from exactropy.proving.linear.forms import union
from exactropy.proving.linear.problem import Case, Copy
from exactropy.proving.linear.search.pools import complete_blocks, complete_pool
from exactropy.proving.linear.search.program import Program
from exactropy.proving.linear.search.shannon import shortened
from exactropy.proving.linear.verifier import Contradiction

MOST_BLOCKS = 8
_BEAM = 3
_GROWTH = 4
_NONE = 1e-8


def contradiction_by_copying(case: Case, budget: int) -> Contradiction | None:
    """Add one copy at a time, going on from those that leave the least to be proved.

    The `budget` counts programs on five variables; each further variable makes one cost more.
    """
    if case.discrete != case.everything or not 4 <= len(complete_blocks(case)) < MOST_BLOCKS:
        return None
    beam: list[tuple[Copy, ...]] = [()]
    while beam:
        tried: dict[tuple[Copy, ...], float] = {}
        for copies in _extensions(case, beam):
            larger = case.with_copies(copies)
            budget -= _GROWTH ** (len(complete_blocks(larger)) - 5)
            if budget < 0:
                return None
            program = Program(larger, complete_pool(larger))
            tried[copies] = program.shortfall(case.everything)
            if tried[copies] < _NONE and (proof := program.contradiction()):
                return replace(shortened(larger, proof), copies=copies)
        beam = sorted(tried, key=lambda copies: round(tried[copies], 7))[:_BEAM]
    return None


def _extensions(case: Case, beam: list[tuple[Copy, ...]]) -> Iterator[tuple[Copy, ...]]:
    for copies in beam:
        blocks = complete_blocks(case.with_copies(copies))
        if len(blocks) < MOST_BLOCKS:
            yield from ((*copies, copy) for copy in _copies(blocks))


def _copies(blocks: list[int]) -> Iterator[Copy]:
    """Copying over one block, or over all the others, is known to add nothing."""
    for size in range(2, len(blocks) - 1):
        for over in map(union, combinations(blocks, size)):
            yield from (Copy(block, over) for block in blocks if not block & over)

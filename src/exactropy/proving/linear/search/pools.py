"""Which of Shannon's inequalities to offer the linear program.

There are n + C(n,2) 2^(n-2) elemental inequalities, and most proofs need a few dozen. So the pools
grow from the sets that the statement mentions, and only the last holds them all.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations, takewhile
from math import comb
from operator import or_

from exactropy.proving.linear.forms import Information, entropy, members, union, unions
from exactropy.proving.linear.problem import Case
from exactropy.proving.linear.structures import Function, Network

Pool = Collection[Information]

_FEW_BLOCKS = 4
_WIDEST_WINDOW = 5
_MOST_PAIRED = 600
_MOST_LEADING = 4
_LARGEST_POOL = 50_000


def partial_pools(case: Case) -> Iterator[Pool]:
    """Small pools that often suffice, the cheapest first."""
    sets = mentioned(case)
    blocks = blocks_of(sets)
    if len(blocks) <= _FEW_BLOCKS:
        yield over_blocks(tuple(blocks))
    else:
        yield from _bounded(_growing(case, sets, blocks), len(blocks))
    finest = complete_blocks(case)
    if case.structures and finest != blocks[:_FEW_BLOCKS]:
        yield from _bounded(_structural(case, sets), len(finest))
    if len(blocks) > _FEW_BLOCKS and len(sets) <= _MOST_PAIRED:
        yield from _bounded(_reordered(case, sets, blocks), len(finest))


def complete_pool(case: Case) -> Pool:
    """A pool that proves whatever Shannon's inequalities prove."""
    return [*elemental_inequalities(complete_blocks(case)), *_definitions(case)]


def complete_blocks(case: Case) -> list[int]:
    defining = (key for quantity in _definitions(case) for key in quantity.form())
    return blocks_of({*mentioned(case), *defining})


def elemental_inequalities(blocks: Sequence[int]) -> Iterator[Information]:
    """Each block's entropy given the rest, and each pair's information given any of the rest."""
    everything = union(blocks)
    yield from (entropy(block, everything ^ block) for block in blocks)
    for left, right in combinations(blocks, 2):
        others = (block for block in blocks if block not in (left, right))
        yield from (Information(left, right, given) for given in unions(others))


def mentioned(case: Case) -> set[int]:
    sets = {key for constraint in case.constraints for key in constraint.form if key > 0}
    for structure, _ in case.structures:
        if isinstance(structure, Function):
            sets.update(structure.definition()[0].form())
    return sets


def blocks_of(sets: Collection[int]) -> list[int]:
    """The groups of variables that no set tells apart: each group can act as one variable."""
    blocks = [union(sets)]
    for variables in sets:
        blocks = [part for b in blocks for part in (b & variables, b & ~variables) if part]
    return sorted(filter(None, blocks), key=lambda block: block & -block)


@lru_cache(maxsize=256)
def over_blocks(blocks: tuple[int, ...]) -> Pool:
    """Every entropy and information of unions of blocks, which makes for the shortest proofs."""
    return within(unions(blocks), every_entropy=True)


def within(sets: Iterable[int], every_entropy: bool = False) -> list[Information]:
    """The informations that need no sets but these, and enough of the entropies to imply all."""
    family = {0, *sets}
    descending = sorted(family, reverse=True)
    pool = []
    for i, larger in enumerate(descending, 1):
        covered: list[int] = []
        for smaller in descending[i:]:
            common = smaller & larger
            if common != smaller:
                if common in family and smaller | larger in family:
                    pool.append(Information(smaller ^ common, larger ^ common, common))
            elif every_entropy or all(smaller & ~other for other in covered):
                covered.append(smaller)
                pool.append(entropy(larger ^ smaller, smaller))
    return pool


def _bounded(pools: Iterable[Pool], blocks: int) -> Iterator[Pool]:
    """Stop growing where the complete pool would be no larger."""
    complete = blocks + comb(blocks, 2) * 2**blocks // 4
    return takewhile(lambda pool: len(pool) <= min(complete, _LARGEST_POOL), pools)


def _growing(case: Case, sets: set[int], blocks: list[int]) -> Iterator[Pool]:
    if len(sets) > _MOST_PAIRED:
        small = (s for s in sets if s.bit_count() < _FEW_BLOCKS)
        yield {quantity for s in small for quantity in elemental_inequalities(list(members(s)))}
        yield _chain_rule(sets, blocks)
        return
    yield within(sets)
    yield _uncrossing(case)
    yield _chain_rule(sets, blocks)
    yield {*within(sets), *_nearly_within(sets), *_chain_rule(sets, blocks)}
    if len(sets) ** 2 <= _LARGEST_POOL:
        pairs = combinations(sets, 2)
        closure = sets.union(*((first | second, first & second) for first, second in pairs))
        if len(closure) <= _MOST_PAIRED:
            yield within(closure)


def _uncrossing(case: Case) -> Pool:
    """Replace the sets on the larger side by unions and intersections until they form a chain.

    This is the usual proof of subadditivity and of Han's and Shearer's inequalities.
    """
    terms = sorted(item for c in case.constraints for item in c.form.items() if item[0] > 0)
    pool, chain = set(), {0}
    for variables in (key for key, coefficient in terms if coefficient < 0):
        for link in sorted(chain, reverse=True):
            if variables & ~link and link & ~variables:
                pool.add(Information.between(link, variables))
                chain.remove(link)
                chain.add(variables | link)
                variables &= link
        chain.add(variables)
    return [*pool, *within(chain.union(key for key, coefficient in terms if coefficient > 0))]


def _chain_rule(sets: Collection[int], blocks: Sequence[int]) -> Pool:
    """Expand every set block by block, in one order: more conditioning lowers each term."""
    pool: set[Information] = set()
    for block, earlier in zip(blocks, accumulate(blocks, or_, initial=0), strict=False):
        conditions = sorted({earlier} | {s & earlier for s in sets if s & block})
        pool.add(entropy(block, earlier))
        pool.update(Information(block, earlier ^ c, c) for c in conditions[:-1])
        if len(conditions) <= _MOST_PAIRED:
            nested = ((a, b) for a, b in combinations(conditions, 2) if not a & ~b)
            pool.update(Information(block, larger ^ given, given) for given, larger in nested)
    return pool


def _reordered(case: Case, sets: set[int], blocks: list[int]) -> Iterator[Pool]:
    """The chain rule in other orders: backwards, a large set first, or two sequences merged."""
    half = len(blocks) // 2
    merged = sorted(blocks, key=lambda block: (blocks.index(block) - half) % (len(blocks) - half))
    orders = [blocks, blocks[::-1], merged, merged[::-1]]
    for large in sorted(sets, key=int.bit_count, reverse=True)[:_MOST_LEADING]:
        orders += [sorted(order, key=lambda block: not block & large) for order in orders[:2]]
    pool = {quantity for order in orders for quantity in _chain_rule(sets, order)}
    reached = sets.union(*(quantity.form() for quantity in pool))
    yield {*pool, *_rewrites(case, reached), *_definitions(case)}


def _nearly_within(sets: set[int]) -> Iterator[Information]:
    """The informations that need one more set, which may have cancelled out of the claim."""
    for first, second in combinations(sorted({0, *sets}), 2):
        if first & ~second and (first | second in sets or first & second in sets):
            yield Information.between(first, second)
        if not first & ~second and 1 < (second ^ first).bit_count() <= _FEW_BLOCKS:
            parts = unions(members(second ^ first))[1:-1]
            middles = (part for part in parts if first | part in sets)
            yield from (Information(part, second ^ first ^ part, first) for part in middles)


def _structural(case: Case, sets: set[int]) -> Iterator[Pool]:
    """Pools that rewrite each set by the assumptions, then compare what is left locally."""
    rewrites = _rewrites(case, sets)
    reached = sets.union(*(quantity.form() for quantity in rewrites))
    if len(reached) > _MOST_PAIRED:
        return
    yield {*rewrites, *within(reached)}
    # Along a Markov chain, windows of two links hold every atom of the I-measure, so this pool
    # proves all that is true (Kawabata and Yeung).
    networks = (s for s, _ in case.structures if isinstance(s, Network))
    families = {v | parents for network in networks for v, parents in network.parents.items()}
    small = [s for s in families | sets if s.bit_count() < _WIDEST_WINDOW]
    windows = {a | b for a in small for b in families if (a | b).bit_count() <= _WIDEST_WINDOW}
    local = {q for window in windows for q in elemental_inequalities(list(members(window)))}
    yield {*local, *_rewrites(case, sets.union(*(quantity.form() for quantity in local)))}


def _rewrites(case: Case, sets: set[int]) -> set[Information]:
    """Vanishing quantities that express each set's entropy by those of simpler sets."""
    found: set[Information] = set()
    pending, seen = list(sets), set(sets)
    while pending and len(found) <= _LARGEST_POOL:
        variables = pending.pop()
        for structure, _ in case.structures:
            if quantity := _rewrite(structure, variables):
                found.add(quantity)
                pending += quantity.form().keys() - seen
                seen.update(quantity.form())
    return found


def _rewrite(structure: Network | Function, variables: int) -> Information | None:
    """Add what the set determines, or condition its last variable on no more than matters."""
    if isinstance(structure, Function):
        determined = entropy(structure.values & ~variables, variables)
        return determined if determined.left and structure.forces(determined) else None
    if variables & ~structure.scope:
        return None
    *earlier, last = (variable for variable in structure.parents if variable & variables)
    kept = before = variables ^ last
    for variable in earlier:
        if structure.forces(Information(last, variable, kept ^ variable)):
            kept ^= variable
    return Information(last, before ^ kept, kept) if kept != before else None


def _definitions(case: Case) -> Iterator[Information]:
    return (quantity for structure, _ in case.structures for quantity in structure.definition())

"""Claims in which variables can be swapped: the program needs one row for each orbit of sets.

Any proof can be averaged over the symmetries, so nothing is lost by looking only for such averages.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, islice, product
from math import prod

from exactropy.proving.linear.forms import Form, Information, combine, quotient, union
from exactropy.proving.linear.problem import Case
from exactropy.proving.linear.search.pools import blocks_of, mentioned
from exactropy.proving.linear.search.program import Program
from exactropy.proving.linear.verifier import Contradiction

_Classes = Sequence[Sequence[int]]

_MOST_ORBITS = 300
_MOST_STEPS = 50_000


def symmetric_contradiction(case: Case) -> Contradiction | None:
    if case.structures or case.discrete != case.everything:
        return None
    classes = _interchangeable(case)
    if prod(len(blocks) + 1 for blocks in classes) > _MOST_ORBITS:
        return None
    proof = Program(case, _representatives(classes), lambda f: _folded(f, classes)).contradiction()
    if not proof:
        return None
    steps = []
    for weight, quantity in proof.inequalities:
        orbit = list(islice(_orbit(quantity, classes), _MOST_STEPS + 1))
        share = quotient(weight, len(orbit))
        steps += [(share, image) for image in orbit]
        if len(steps) > _MOST_STEPS:
            return None
    return replace(proof, inequalities=tuple(steps))


def _interchangeable(case: Case) -> _Classes:
    """Classes of blocks, any two of which can be swapped without changing a constraint."""
    forms = [constraint.form for constraint in case.constraints]

    def is_symmetry(pair: int) -> bool:
        moved = ((f, key) for f in forms for key in f if key > 0 and key & pair not in (0, pair))
        return all(form.get(key ^ pair) == form[key] for form, key in moved)

    classes: list[list[int]] = []
    for block in blocks_of(mentioned(case)):
        if alike := next((blocks for blocks in classes if is_symmetry(blocks[0] | block)), None):
            alike.append(block)
        else:
            classes.append([block])
    return classes


def _counts(variables: int, classes: _Classes) -> list[int]:
    return [sum(bool(block & variables) for block in blocks) for blocks in classes]


def _folded(form: Form, classes: _Classes) -> Form:
    """Replace each set by the first of its orbit."""

    def first(variables: int) -> int:
        pairs = zip(classes, _counts(variables, classes), strict=True)
        return union(block for blocks, count in pairs for block in blocks[:count])

    return combine((c, {first(key) if key > 0 else key: 1}) for key, c in form.items())


def _without(variables: int, classes: _Classes) -> _Classes:
    return [[block for block in blocks if not block & variables] for blocks in classes]


def _representatives(classes: _Classes) -> Iterator[Information]:
    """One elemental inequality of each orbit."""
    everything = union(map(union, classes))
    yield from (Information(blocks[0], blocks[0], everything ^ blocks[0]) for blocks in classes)
    for one, other in combinations_with_replacement(classes, 2):
        if (left := one[0]) != (right := other[-1]):
            rest = _without(left | right, classes)
            prefixes = ([union(blocks[:k]) for k in range(len(blocks) + 1)] for blocks in rest)
            yield from (Information(left, right, union(given)) for given in product(*prefixes))


def _orbit(quantity: Information, classes: _Classes) -> Iterator[Information]:
    one, other = (next(c for c in classes if block in c) for block in quantity[:2])
    if quantity.shared:
        pairs = [(block, block) for block in one]
    else:
        pairs = list(combinations(one, 2) if one is other else product(one, other))
    counts = _counts(quantity.given, classes)
    for left, right in pairs:
        choices = map(combinations, _without(left | right, classes), counts)
        yield from (Information(left, right, union(map(union, c))) for c in product(*choices))

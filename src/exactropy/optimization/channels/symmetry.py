"""The symmetry of a matrix, by colour refinement.

The result is an equitable partition: rows of one class hold the same entries within each class of
columns, and the other way round. Blahut and Arimoto's iteration then never tells the members of a
class apart, and since it converges, some optimum gives them equal masses. At any such point their
optimality conditions are the same.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from exactropy.distributions.finite import Distribution
from exactropy.exact.matrices import identity_of

Keys = Sequence[Hashable]


def keys_of(p: Distribution) -> Keys:
    """`identity_of` each mass."""
    if not p.is_rational:
        return list(map(identity_of, p))
    whole = p.denominator
    return [(weight // (g := math.gcd(weight, whole)), whole // g) for weight in p.weights]


def alike_rows(matrix: Sequence[Keys], row_colours: Keys, column_colours: Keys) -> list[list[int]]:
    """The classes of rows, where only rows or columns of one colour may share a class."""
    columns = list(zip(*matrix, strict=True))
    counts = None
    while counts != (counts := (len(set(row_colours)), len(set(column_colours)))):
        row_colours = _refined(row_colours, matrix, column_colours)
        if len(set(row_colours)) == len(matrix):
            break
        column_colours = _refined(column_colours, columns, row_colours)
    return grouped(row_colours)


def _refined(colours: Keys, lines: Sequence[Keys], across: Keys) -> list[int]:
    numbers: dict[Hashable, int] = {}
    contents = (frozenset(Counter(zip(line, across, strict=True)).items()) for line in lines)
    return [numbers.setdefault(key, len(numbers)) for key in zip(colours, contents, strict=True)]


def grouped(keys: Iterable[Hashable]) -> list[list[int]]:
    """The positions of equal keys, in order of first appearance."""
    groups: dict[Hashable, list[int]] = {}
    for position, key in enumerate(keys):
        groups.setdefault(key, []).append(position)
    return list(groups.values())

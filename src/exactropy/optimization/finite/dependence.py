"""Which rows of a matrix are linear combinations of others, exactly."""

from __future__ import annotations

from flint import arb_mat, fmpq, fmpq_mat

from exactropy.exact.balls import precision
from exactropy.exact.field import Matrix, Scalar, ball, is_rational, subtract_multiple, tidy

# Coefficients by the index of their row.
Combination = dict[int, Scalar]

_BITS = 512


def dependencies(rows: Matrix) -> dict[int, Combination]:
    """Each row that is a linear combination of earlier rows, and that combination."""
    if not rows or not is_rational(rows):
        return _guided_by_balls(rows)
    matrix = fmpq_mat([list(row) for row in rows])
    # The Gram matrix has the same relations among its columns as the rows have, and is small.
    echelon, rank = (matrix * matrix.transpose()).rref()
    lines = echelon.tolist()[:rank]
    pivots = [next(j for j, entry in enumerate(line) if entry != 0) for line in lines]
    return {
        j: {pivot: line[j] for pivot, line in zip(pivots, lines, strict=True) if line[j] != 0}
        for j in range(len(rows))
        if j not in pivots
    }


def _guided_by_balls(rows: Matrix) -> dict[int, Combination]:
    """Enclosures prove rows independent, which leaves to algebra only those that look related."""
    found: dict[int, Combination] = {}
    basis: list[int] = []
    with precision(_BITS):
        matrix = arb_mat([list(map(ball, row)) for row in rows])
        gram = (matrix * matrix.transpose()).tolist()
        for j in range(len(rows)):
            block = arb_mat([[gram[a][b] for b in [*basis, j]] for a in [*basis, j]])
            if not block.det().contains(0):
                basis.append(j)
                continue
            block = arb_mat([[gram[a][b] for b in basis] for a in basis])
            weights = block.solve(arb_mat(len(basis), 1, [gram[a][j] for a in basis]), nonstop=True)
            related = [
                a for a, w in zip(basis, weights.entries(), strict=True) if not w.contains(0)
            ]
            relation = eliminate([rows[a] for a in [*related, j]])[1].get(len(related))
            if relation is None:
                return eliminate(rows)[1]
            found[j] = {related[place]: c for place, c in relation.items()}
    return found


def eliminate(rows: Matrix) -> tuple[list[int], dict[int, Combination]]:
    """The pivot columns, and the dependencies."""
    found: dict[int, Combination] = {}
    echelon: list[tuple[int, list[Scalar]]] = []
    for j, row in enumerate(rows):
        # The tail records which combination of the given rows the head has become.
        line = [*row, *(fmpq(int(i == j)) for i in range(len(rows)))]
        for place, earlier in echelon:
            if line[place] != 0:
                line = subtract_multiple(
                    line, tidy(fmpq(1) * line[place] / earlier[place]), earlier
                )
        pivot = next((i for i in range(len(row)) if line[i] != 0), None)
        if pivot is None:
            found[j] = {i: -c for i, c in enumerate(line[len(row) :]) if i != j and c != 0}
        else:
            echelon.append((pivot, line))
    return [place for place, _ in echelon], found

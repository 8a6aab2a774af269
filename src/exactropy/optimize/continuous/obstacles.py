"""Why constraints cannot be met, or confine the distribution to a part of the support.

If h, a combination of the features, is at least `floor` on the support, and the constraints give
E[h] <= `ceiling`, then `ceiling < floor` is a contradiction, and `ceiling = floor` forces h to be
`floor` almost surely. The search for h is free; `obstacle` alone accepts one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

import sympy
from flint import fmpq
from sympy import Expr

from exactropy.errors import Undecided
from exactropy.exact.analysis.pieces import real_roots
from exactropy.exact.balls import dyadic
from exactropy.exact.simplex import Farkas, nonnegative_solution
from exactropy.exact.value import Value
from exactropy.optimize.continuous.extremes import Extreme, extremes
from exactropy.optimize.continuous.problem import Piece, Problem
from exactropy.optimize.growth import End
from exactropy.optimize.lagrange.elimination import inverted

Weights = dict[int, Expr]

_MOST_CUTS = 120
_BITS = 256


class Obstacle(NamedTuple):
    weights: Weights
    floor: Expr
    ceiling: Expr
    #: What is left of the support: nothing, if the problem is infeasible.
    remaining: tuple[Piece, ...]
    #: Whether the ceiling is below the floor, or is the floor but strict.
    is_contradiction: bool


def obstacle(problem: Problem, weights: Weights) -> Obstacle | None:
    """What this combination proves, if anything."""
    used = [(problem.constraints[j], Value(weight).sign()) for j, weight in weights.items()]
    if any(constraint.sign == (">=" if way > 0 else "<=") for constraint, way in used):
        return None
    ceiling = sympy.Add(*(w * problem.constraints[j].target for j, w in weights.items()))
    found = [(piece, _extremes(problem, piece, weights)) for piece in problem.pieces]
    floor = min((value for _, places in found for _, value in places), key=Value)
    if Value(floor) < Value(ceiling):
        return None
    if Value(floor) > Value(ceiling) or any(c.moment.sign in ("<", ">") for c, _ in used):
        return Obstacle(weights, floor, ceiling, (), is_contradiction=True)
    remaining = tuple(
        part
        for piece, places in found
        for part in _level_set(problem, piece, weights, places, floor)
    )
    if remaining == problem.pieces:
        return None
    return Obstacle(weights, floor, ceiling, remaining, is_contradiction=False)


def _extremes(problem: Problem, piece: Piece, weights: Weights) -> list[Extreme]:
    formula = sympy.expand(piece.combination(weights), log=False)
    return extremes(formula, problem.x, piece, problem.is_discrete)


def _level_set(
    problem: Problem, piece: Piece, weights: Weights, places: list[Extreme], floor: Expr
) -> Iterator[Piece]:
    """Where the combination is `floor`. An isolated point can hold no probability of a density."""
    if all(Value(value) == Value(floor) for _, value in places):
        yield piece
    elif problem.is_discrete:
        points = [
            p for p, value in places if not isinstance(p, End) and Value(value) == Value(floor)
        ]
        for point in sorted(points):
            at = {problem.x: point}
            features = tuple(feature.xreplace(at) for feature in piece.features)
            yield Piece(point, point, features, piece.log_prior.xreplace(at))


def first_obstacle(problem: Problem, candidates: Iterable[Weights]) -> Obstacle | None:
    for weights in candidates:
        for way in (1, -1):
            with suppress(Undecided):
                if found := obstacle(problem, {j: way * w for j, w in weights.items() if w != 0}):
                    return found
    return None


def dependencies(problem: Problem) -> Iterator[Weights]:
    """The combinations that are constant: of one or two features, or of the equalities."""
    numbers = range(len(problem.constraints))
    equalities = [j for j in numbers if problem.constraints[j].sign == "="]
    if problem.relations(numbers):
        groups = [equalities, *([j, k] for j in numbers for k in range(j)), list(numbers)]
        yield from (weights for group in groups for weights, _ in problem.relations(group))


def lines(problem: Problem) -> Iterator[Weights]:
    """Each feature alone; then, with one plotted against another, tangents and chords."""
    numbers = range(len(problem.constraints))
    yield from ({j: sympy.S.One} for j in numbers)
    for j, k in permutations(numbers, 2):
        slopes = (s for piece in problem.pieces for s in _slopes(problem, piece, j, k))
        yield from ({k: sympy.S.One, j: -slope} for slope in dict.fromkeys(slopes) if slope != 0)


def _slopes(problem: Problem, piece: Piece, j: int, k: int) -> Iterator[Expr]:
    """The tangent where feature j meets its target is Jensen's inequality."""
    x, across = problem.x, piece.features[j]
    gap = across - problem.constraints[j].target
    places = list(real_roots(gap, x)) or inverted(gap, x)
    chords = [(piece.low, piece.high), (problem.pieces[0].low, problem.pieces[-1].high)]
    slopes = []
    for place in (place for place in places if place.is_real):
        if problem.is_discrete:
            chords.append((sympy.floor(place), sympy.floor(place) + 1))
        slopes.append((piece.features[k].diff(x) / across.diff(x)).xreplace({x: place}))
    for ends in (ends for ends in chords if all(end.is_finite for end in ends)):
        features = (problem.constraints[i].feature for i in (k, j))
        rise, run = (f.xreplace({x: ends[1]}) - f.xreplace({x: ends[0]}) for f in features)
        slopes.append(rise / run)
    return (slope for slope in slopes if slope.is_real)


def squares(problem: Problem) -> Iterator[Weights]:
    """For the first few moments: the squares of their orthogonal polynomials, times what is
    nonnegative on the support. If there is an obstacle, then on an interval it is one of these."""
    x, (piece, *others) = problem.x, problem.pieces
    size = len(piece.features)
    if others or size < 3 or not all(feature.is_polynomial(x) for feature in piece.features):
        return
    polynomials = [sympy.Poly(feature, x) for feature in (1, *piece.features)]
    basis = sympy.Matrix([[p.nth(k) for p in polynomials] for k in range(size + 1)])
    if max(p.degree() for p in polynomials) != size or basis.det() == 0:
        return
    inverse = basis.inv()
    means = sympy.Matrix([1, *(constraint.target for constraint in problem.constraints)])

    def weights(formula: Expr) -> sympy.Matrix:
        return inverse * sympy.Matrix([sympy.Poly(formula, x).nth(k) for k in range(size + 1)])

    walls = [wall for wall in (x - piece.low, piece.high - x) if wall.is_finite]
    for wall in dict.fromkeys([sympy.S.One, *walls, sympy.Mul(*walls)]):
        found: list[tuple[Expr, Expr]] = []
        for degree in range((size - sympy.degree(wall, x)) // 2 + 1):
            shares = (q * means.dot(weights(wall * q * x**degree)) / norm for q, norm in found)
            polynomial = x**degree - sympy.Add(*shares)
            square = weights(wall * polynomial**2)
            found.append((polynomial, means.dot(square)))
            if Value(found[-1][1]) <= 0:
                yield dict(enumerate(square[1:]))
                break


def by_cutting_planes(problem: Problem) -> Obstacle | None:
    """Separate the targets from the features' values at a few points, by an exact linear program,
    and add the points where the separating combination is too low, until there are none."""
    points = [(piece, _inside(problem, piece)) for piece in problem.pieces]
    for round_number in range(_MOST_CUTS):
        weights = _separating(problem, points)
        if weights is None:
            return None
        if found := obstacle(problem, weights):
            return found
        for piece in problem.pieces:
            place, _ = min(_extremes(problem, piece, weights), key=lambda low: Value(low.value))
            if isinstance(place, End):
                start = _inside(problem, piece)
                gap = 2 ** (round_number + 1)
                place = (
                    start + place.side * gap * (1 + abs(start))
                    if place.place.is_infinite
                    else place.place + (start - place.place) / gap**2
                )
            points.append((piece, _rounded(place, 16 + round_number)))
    return None


def _inside(problem: Problem, piece: Piece) -> Expr:
    low, high = piece.low, piece.high
    if low.is_finite and high.is_finite:
        return low if problem.is_discrete else (low + high) / 2
    return low + 1 if low.is_finite else high - 1 if high.is_finite else sympy.S.Zero


def _rounded(number: Expr, bits: int) -> Expr:
    if number.is_Rational and number.q.bit_length() <= 4 * bits:
        return number
    return Value(dyadic(Value(number).enclosure(bits + 64).mid())).to_sympy()


def _separating(problem: Problem, points: list[tuple[Piece, Expr]]) -> Weights | None:
    def fraction(number: Expr) -> fmpq:
        value = Value(number)
        return dyadic(value.enclosure(_BITS).mid()) if value.rational is None else value.rational

    constraints = problem.constraints
    slack = {"=": 0, "<=": 1, ">=": -1}
    rows = [
        [fraction(piece.features[j].xreplace({problem.x: at})) for piece, at in points]
        + [slack[constraint.sign] * (j == k) for k in range(len(constraints))]
        for j, constraint in enumerate(constraints)
    ]
    rows.append([1] * len(points) + [0] * len(constraints))
    answer = nonnegative_solution(rows, [*(fraction(c.target) for c in constraints), 1])
    if not isinstance(answer, Farkas):
        return None
    return {j: -Value(y).to_sympy() for j, y in enumerate(answer.y[:-1]) if y != 0}

"""Why constraints cannot be met, or confine the distribution to a part of the support.

If h, a combination of the features, is at least `floor` on the support, and the constraints give
E[h] <= `ceiling`, then `ceiling < floor` is a contradiction, and `ceiling = floor` forces h to be
`floor` almost surely. The search for h is free; `obstacle` alone accepts one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count, permutations
from typing import NamedTuple

import sympy
from flint import arb
from sympy import Expr

from exactropy.errors import Undecided
from exactropy.exact.analysis.pieces import real_roots
from exactropy.exact.balls import dyadic
from exactropy.exact.rationals import to_fraction
from exactropy.exact.value import Value
from exactropy.optimization.continuous.extremes import Extreme, extremes
from exactropy.optimization.continuous.problem import Piece, Problem
from exactropy.optimization.growth import End
from exactropy.optimization.lagrange.elimination import inverted

Weights = dict[int, Expr]

_LONGEST_FLOOR = 6
_DENOMINATORS = (4, 10**3, 10**12)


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
    if Value(floor) > Value(ceiling):
        return Obstacle(weights, _plain_floor(floor, ceiling), ceiling, (), is_contradiction=True)
    if any(c.moment.sign in ("<", ">") for c, _ in used):
        return Obstacle(weights, floor, ceiling, (), is_contradiction=True)
    remaining = tuple(
        part
        for piece, places in found
        for part in _level_set(problem, piece, weights, places, floor)
    )
    if remaining == problem.pieces:
        return None
    return Obstacle(weights, floor, ceiling, remaining, is_contradiction=False)


def _plain_floor(floor: Expr, ceiling: Expr) -> Expr:
    """In place of a long formula, a short fraction that is lower, but still above the ceiling."""
    is_short = sympy.count_ops(floor) <= _LONGEST_FLOOR and not floor.has(sympy.CRootOf)
    if is_short or not (floor.is_number and ceiling.is_number):
        return floor
    lows = (sympy.Rational(Value(floor).bounds(digits)[0]) for digits in count(1))
    return next(low for low in lows if Value(low) > Value(ceiling))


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
    if not problem.is_independent:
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
            if Value(found[-1][1]).compare(0) != 1:
                yield dict(enumerate(square[1:]))
                break


def roundings(direction: Mapping[int, arb]) -> Iterator[Weights]:
    """Plain weights near a direction that separates the targets from the points of a grid."""
    exact = {j: to_fraction(dyadic(weight.mid())) for j, weight in direction.items()}
    unit = min((abs(weight) for weight in exact.values() if weight), default=1)
    for denominator in _DENOMINATORS:
        yield {
            j: sympy.Rational((w / unit).limit_denominator(denominator)) for j, w in exact.items()
        }

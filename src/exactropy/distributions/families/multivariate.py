"""Named densities of vectors, and products of independent laws."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from exactropy.caching import cached_property
from exactropy.distributions.families.continuous import Beta, Normal
from exactropy.distributions.families.family import Family, positive, real
from exactropy.distributions.families.statistics import Combination, Statistic
from exactropy.distributions.finite import Distribution
from exactropy.distributions.law import Law
from exactropy.distributions.univariate import Mixture, Univariate, rescaled
from exactropy.errors import InputError, Undecided
from exactropy.exact import matrices
from exactropy.exact.field import Matrix, Scalar, add_up, dot, is_rational, scalar
from exactropy.exact.functions import digamma, ln, loggamma, sqrt
from exactropy.exact.value import ONE, PI, Value, ValueLike, product, total
from exactropy.limits import Limit
from exactropy.syntax.build import call
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node

DIMENSION = Limit("the dimension of a normal distribution", 100)
COMPONENTS = Limit("the number of values of a finite variable that is added to noise", 32)


class Multivariate(Law):
    is_discrete = False
    dimension: int

    def marginal(self, place: int) -> Univariate:
        raise NotImplementedError


class MultivariateFamily(Family, Multivariate):
    def covers(self, other: Law) -> bool:
        if not (isinstance(other, type(self)) and other.dimension == self.dimension):
            raise InputError("the two distributions are not on the same space")
        return True


@dataclass(frozen=True, eq=False)
class QuadraticForm(Statistic):
    centre: Sequence[Value]
    matrix: Matrix

    def at(self, x: Sequence[Value]) -> Value:
        gap = [scalar(a - b) for a, b in zip(x, self.centre, strict=True)]
        return Value(dot(gap, [dot(row, gap) for row in self.matrix]))


@dataclass(frozen=True, eq=False)
class LogEntry(Statistic):
    place: int

    def at(self, x: Sequence[Value]) -> Value:
        return ln(x[self.place])


class MultivariateNormal(MultivariateFamily):
    """With a mean vector and a covariance matrix, which must be positive definite."""

    def __init__(
        self, mean: Iterable[ValueLike], covariance: Iterable[Iterable[ValueLike]]
    ) -> None:
        self.mean = _numbers(mean, "the mean")
        rows = [
            _numbers(row, "a row of the covariance")
            for row in _listed(covariance, "the covariance")
        ]
        self.parameters, self.dimension = (self.mean, rows), len(self.mean)
        DIMENSION.enforce(n := self.dimension)
        if [len(row) for row in rows] != [n] * n:
            raise InputError(f"a mean of {n} entries needs a {n} by {n} covariance")
        if any(rows[i][j].compare(rows[j][i]) != 0 for i in range(n) for j in range(i)):
            raise InputError("the covariance is not symmetric")
        self.covariance = [[scalar(entry) for entry in row] for row in rows]
        found = pivots(self.covariance)
        if any(Value(pivot).compare(0) in (-1, 0) for pivot in found):
            raise InputError("the covariance is not positive definite")
        self.determinant = Value(matrices.simplest(scalar(product(found))))

    @cached_property
    def log_density(self) -> Combination:
        precision = matrices.inverse(self.covariance)
        assert precision is not None
        constant = -(self.dimension * ln(2 * PI) + ln(self.determinant)) / 2
        return Combination(constant, ((Value("-1/2"), QuadraticForm(self.mean, precision)),))

    def mean_of(self, statistic: Statistic) -> Value:
        assert isinstance(statistic, QuadraticForm)
        if statistic is self.log_density.terms[0][1]:
            return Value(self.dimension)
        trace = add_up(list(map(dot, statistic.matrix, self.covariance)))
        return Value(trace) + statistic.at(self.mean)

    def marginal(self, place: int) -> Normal:
        return Normal(self.mean[place], sqrt(self.covariance[place][place]))

    def covariance_of(self, rows: Matrix) -> list[list[Scalar]]:
        """That of the linear combinations whose coefficients are `rows`."""
        images = [[dot(line, row) for line in self.covariance] for row in rows]
        return [[matrices.simplest(dot(row, image)) for image in images] for row in rows]


def _eliminations(covariance: Matrix) -> Iterator[list[Scalar]]:
    """The covariances of each variable with itself and the later ones, given the earlier ones."""
    if not is_rational(covariance):
        matrices.UNKNOWNS.enforce(len(covariance))
    rows = [[matrices.simplest(entry) for entry in row] for row in covariance]
    while rows:
        yield rows[0]
        (pivot, *first), *rest = rows
        inverse = 0 if Value(pivot).compare(0) == 0 else 1 / pivot
        rows = [
            [matrices.simplest(a - lead * b * inverse) for a, b in zip(row, first, strict=True)]
            for lead, *row in rest
        ]


def pivots(covariance: Matrix) -> list[Scalar]:
    """The variance of each variable given those before it."""
    return [row[0] for row in _eliminations(covariance)]


def cholesky(covariance: Matrix) -> list[list[Value]]:
    """The rows, up to the diagonal, of the lower triangular L with L L^T = `covariance`."""
    columns = [[Value(c) / sqrt(row[0]) for c in row] for row in _eliminations(covariance)]
    return [[columns[j][i - j] for j in range(i + 1)] for i in range(len(columns))]


class Dirichlet(MultivariateFamily):
    """Its density is that of all the entries but one, as is usual."""

    def __init__(self, alpha: Iterable[ValueLike]) -> None:
        self.alpha = [positive(a, "a concentration") for a in _numbers(alpha, "the concentrations")]
        self.parameters, self.dimension = (self.alpha,), len(self.alpha)
        if self.dimension < 2:
            raise InputError("a Dirichlet distribution needs at least two concentrations")
        self.whole = total(self.alpha)

    @cached_property
    def log_density(self) -> Combination:
        constant = loggamma(self.whole) - total(map(loggamma, self.alpha))
        terms = tuple((a - 1, LogEntry(place)) for place, a in enumerate(self.alpha))
        return Combination(constant, terms)

    def mean_of(self, statistic: Statistic) -> Value:
        assert isinstance(statistic, LogEntry)
        return digamma(self.alpha[statistic.place]) - digamma(self.whole)

    def marginal(self, place: int) -> Beta:
        return Beta(self.alpha[place], self.whole - self.alpha[place])


class Independent(Multivariate):
    def __init__(self, factors: Sequence[Univariate]) -> None:
        self.factors, self.dimension = factors, len(factors)
        self.is_discrete = all(factor.is_discrete for factor in factors)

    def marginal(self, place: int) -> Univariate:
        return self.factors[place]

    def combined(self, weights: Sequence[Value], shift: Value) -> Univariate:
        """The law of a linear combination of one density and finite variables: a mixture."""
        used = [(w, law) for w, law in zip(weights, self.factors, strict=True) if w]
        dense = [(w, law) for w, law in used if not law.is_discrete]
        if len(dense) != 1 or any(law.is_discrete and not law.size for _, law in used):
            raise Undecided("no formula is known for the distribution of this sum")
        atoms = [(shift, ONE)]
        for w, table in ((w, law.tabulated()) for w, law in used if law.is_discrete):
            COMPONENTS.enforce(len(atoms) * len(table))
            atoms = [(at + w * k, mass * m) for at, mass in atoms for k, m in table.items() if m]
        ((scale, noise),) = dense
        first, *more = components = [rescaled(noise, scale, at) for at, _ in atoms]
        return Mixture(components, Distribution.trusted([m for _, m in atoms])) if more else first

    def numbers(self) -> list[Value]:
        return [number for factor in self.factors for number in factor.numbers()]

    def tree(self) -> Node:
        return call("product", *(factor.tree() for factor in self.factors))

    def __repr__(self) -> str:
        return to_text(self.tree())


def as_gaussian(law: Law) -> MultivariateNormal | None:
    """`law` as a normal vector, if it is one."""
    factors = law.factors if isinstance(law, Independent) else [law]
    normals = [factor for factor in factors if isinstance(factor, Normal)]
    if len(normals) < len(factors):
        return law if isinstance(law, MultivariateNormal) else None
    diagonal = [[f.variance * (i == j) for j in range(len(normals))] for i, f in enumerate(normals)]
    return MultivariateNormal([factor.mean for factor in normals], diagonal)


def _listed(data: Any, name: str) -> list[Any]:
    if isinstance(data, str) or not isinstance(data, Iterable) or not (entries := list(data)):
        raise InputError(f"{name} must be a list")
    return entries


def _numbers(data: Any, name: str) -> list[Value]:
    return [real(entry, f"an entry of {name}") for entry in _listed(data, name)]

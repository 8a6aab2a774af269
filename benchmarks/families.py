"""Entropies of named families, each to 30 digits, against sympy.stats and mpmath."""

import random
from fractions import Fraction

import mpmath
import sympy
from harness import Race, report, seconds
from sympy import stats

import exactropy as ex
from exactropy.errors import Undecided
from exactropy.exact.worker import bounded

DIGITS = 30
PATIENCE = 3


def size():
    return Fraction(random.randint(11, 99), random.randint(5, 19))


def chance():
    return Fraction(random.randint(1, 96), 97)


def count():
    return random.randint(5, 12)


# Each family's draws, and SymPy's variable where its parameters differ from ours.
FAMILIES = {
    "Bernoulli": ([chance], None),
    "DiscreteUniform": ([count], lambda name, n: stats.Die(name, n)),
    "Binomial": ([count, chance], None),
    "Geometric": ([chance], None),
    "Poisson": ([size], None),
    "NegativeBinomial": ([count, chance], None),
    "Uniform": ([chance, lambda: 1 + size()], None),
    "Normal": ([size, size], None),
    "Exponential": ([size], None),
    "Laplace": ([size, size], None),
    "Gamma": ([count, size], lambda name, shape, rate: stats.Gamma(name, shape, 1 / rate)),
    "Beta": ([count, count], None),
    "LogNormal": ([size, size], None),
    "Cauchy": ([size, size], None),
    "StudentT": ([count], None),
}


def sympys_attempt(family, parameters):
    """Its seconds and its digits. This runs in a process that can be stopped."""
    make = FAMILIES[family][1] or getattr(stats, family)
    found = []

    def job():
        entropy = stats.entropy(make("X", *map(sympy.S, parameters))).doit()
        found.append(None if entropy.has(sympy.Integral, sympy.Sum) else entropy.evalf(DIGITS))

    return seconds(job, runs=1), found[0]


def against_sympy(family):
    def draw():
        return [parameter() for parameter in FAMILIES[family][0]]

    def entropy(parameters):
        return ex.entropy(getattr(ex, family)(*parameters), base="e").digits(DIGITS)

    entropy(draw())
    job, ours, times = f"entropy of {family}", seconds(entropy, draw, runs=15, budget=0.5), []
    for parameters in (draw() for _ in range(3)):  # the first one warms SymPy up
        try:
            taken, value = bounded(sympys_attempt, family, parameters, seconds=PATIENCE)
        except Undecided:
            return Race(job, ours, f"sympy.stats: no answer in {PATIENCE} s")
        if value is None or not value.is_comparable:
            return Race(job, ours, "sympy.stats: gives no number")
        if abs(value - sympy.Float(entropy(parameters), DIGITS)) > 1e-20:
            return Race(job, ours, "sympy.stats: wrong answer")
        times.append(taken)
    return Race(job, ours, "sympy.stats", min(times[1:]), target=10)


def against_mpmath():
    def ours(gap):
        return ex.entropy(ex.mixture([ex.Normal(), ex.Normal(gap, 2)])).digits(DIGITS)

    def theirs(gap):
        def term(x):
            density = (
                mpmath.npdf(x) + mpmath.npdf(x, gap.numerator / mpmath.mpf(gap.denominator), 2)
            ) / 2
            return -density * mpmath.log(density, 2)

        with mpmath.workdps(DIGITS + 3):
            return mpmath.quad(term, [-mpmath.inf, 0, float(gap), mpmath.inf])

    ours(size())
    job, remark = "entropy of a mixture of normals", "mpmath proves no digit"
    return Race(job, seconds(ours, size), "mpmath.quad", seconds(theirs, size), remark=remark)


def races():
    yield from map(against_sympy, FAMILIES)
    yield against_mpmath()


if __name__ == "__main__":
    from families import races as importable_races  # the worker finds functions by their module

    report(importable_races())

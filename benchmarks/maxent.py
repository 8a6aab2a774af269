"""Maximum entropy on finite supports. Our times include the certificate, and reading out the digits
of every probability.
"""

import subprocess
import sys
import warnings
from contextlib import suppress
from fractions import Fraction
from functools import partial

import cvxpy
import mpmath
import numpy as np
from harness import Race, report, seconds

import exactropy as ex

RANDOM = np.random.default_rng()

_MEMORY_PROBE = """
import resource, sys
sys.path[:0] = [sys.argv[1]]
import maxent
maxent.ours(maxent.draw(100_000, 20), 15)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
"""


def draw(outcomes, constraints, floats=False):
    """Random features, and their means under a random distribution that is far from uniform."""
    features = RANDOM.normal(size=(outcomes, constraints))
    weights = np.exp(features @ RANDOM.normal(size=constraints) / constraints**0.5)
    weights *= RANDOM.random(outcomes)
    if not floats:
        features = np.rint(features * 1000).astype(int)
    return features, [Fraction(f"{mean:.6f}") for mean in weights @ features / weights.sum()]


def ours(problem, digits):
    features, targets = problem
    return ex.maxent(features=features, targets=targets).digits(digits)


def with_findroot(problem, digits, tuned):
    """The moment equations as one writes them; or if `tuned`, unnormalised, with a Jacobian."""
    features, targets = problem
    with mpmath.workdps(digits + 5):
        means = [mpmath.mpf(t.numerator) / t.denominator for t in targets]
        columns = [
            [(f - t) / 1000 for f in c] for c, t in zip(features.T.tolist(), means, strict=True)
        ]
        rows = list(zip(*columns, strict=True))

        def weights(multipliers):
            return [mpmath.exp(mpmath.fdot(multipliers, row)) for row in rows]

        def equations(*multipliers):
            w = weights(multipliers)
            partition = 1 if tuned else mpmath.fsum(w)
            return [mpmath.fdot(w, column) / partition for column in columns]

        def jacobian(*multipliers):
            w = weights(multipliers)
            weighted = [[a * b for a, b in zip(w, column, strict=True)] for column in columns]
            return [[mpmath.fdot(a, b) for b in columns] for a in weighted]

        hints = {"J": jacobian} if tuned else {}
        w = weights(list(mpmath.findroot(equations, [0] * len(columns), maxsteps=50, **hints)))
        partition = mpmath.fsum(w)
        return [mpmath.nstr(weight / partition, digits) for weight in w]


def with_cvxpy(problem):
    """Its probabilities; None where its solver gives up, which still counts as its time."""
    features, targets = problem
    scale = np.abs(features).max()
    p = cvxpy.Variable(len(features))
    constraints = [cvxpy.sum(p) == 1, (features / scale).T @ p == np.array(targets, float) / scale]
    with suppress(cvxpy.SolverError), warnings.catch_warnings(action="ignore"):
        cvxpy.Problem(cvxpy.Maximize(cvxpy.sum(cvxpy.entr(p))), constraints).solve()
    return p.value


def cvxpy_accuracy(problem):
    if (found := with_cvxpy(problem)) is None:
        return "cvxpy gave up on the problem drawn to measure its error"
    error = np.abs(found / np.array(ours(problem, 15), float) - 1).max()
    return f"cvxpy's worst relative error: {error:.0e}"


def peak_gigabytes():
    command = [sys.executable, "-c", _MEMORY_PROBE, sys.path[0]]
    return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1e9


def races():
    ours(draw(200, 2), 15)
    for tuned in (False, True):
        yield Race(
            "maximum entropy: 1,000 outcomes, 5 constraints, 50 digits",
            seconds(lambda problem: ours(problem, 50), lambda: draw(1000, 5)),
            "mpmath.findroot" + " given the Jacobian" * tuned,
            seconds(partial(with_findroot, digits=50, tuned=tuned), lambda: draw(1000, 5)),
            target=20,
        )
    for kind in ("integer", "float"):
        fresh = partial(draw, 10_000, 10, floats=kind == "float")
        yield Race(
            f"maximum entropy: 10,000 outcomes, 10 {kind} features, 15 digits",
            seconds(lambda problem: ours(problem, 15), fresh),
            "cvxpy",
            seconds(with_cvxpy, fresh),
            target=3,
            remark=cvxpy_accuracy(fresh()),
        )
    for outcomes in (10_000, 30_000, 100_000):
        yield Race(
            f"maximum entropy: {outcomes:,} outcomes, 20 constraints, 15 digits",
            seconds(lambda problem: ours(problem, 15), partial(draw, outcomes, 20), runs=3),
            remark=f"peak memory {peak_gigabytes():.2f} GB" if outcomes == 100_000 else "",
        )


if __name__ == "__main__":
    report(races())

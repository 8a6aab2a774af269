"""Finite measures beside SymPy, dit and mpmath, on fresh random counts up to a million."""

import random
import subprocess
import sys

import mpmath
import sympy
from harness import EXACTROPY, Race, command_seconds, report, seconds

import exactropy as ex

MAIN_JOB = ["eval", "H(p,q)", "--let", "p=(1/2,1/4,1/4)", "--let", "q=(1/2,3/8,1/8)", "--steps"]
MEMORY = """
import random, resource, exactropy as ex
p, q = (ex.Distribution.from_counts([random.randint(1, 10**6) for _ in range(10**6)]) for _ in "pq")
ex.cross_entropy(p, q).digits(50)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def counts(size, lists=2):
    return lambda: [[random.randint(1, 10**6) for _ in range(size)] for _ in range(lists)]


def ours(measure):
    return lambda pair: measure(*map(ex.Distribution.from_counts, pair)).digits(50)


def rationals(weights):
    whole = sum(weights)
    return [sympy.Rational(weight, whole) for weight in weights]


def reals(weights):
    whole = mpmath.mpf(sum(weights))
    return [weight / whole for weight in weights]


def in_sympy(pair):
    terms = (a * sympy.log(b) for a, b in zip(*map(rationals, pair), strict=True))
    return (-sympy.Add(*terms) / sympy.log(2)).n(50)


def in_dit(lists):
    import dit.symbolic

    masses = rationals(lists[0])
    law = dit.symbolic.symbolic_distribution([(i,) for i in range(len(masses))], masses)
    return dit.shannon.entropy(law).n(50)


def in_mpmath(term, finish=lambda total: total / mpmath.log(2)):
    def job(pair):
        with mpmath.workdps(55):
            return mpmath.nstr(finish(mpmath.fsum(map(term, *map(reals, pair)))), 50)

    return job


def decide(pair):
    p, q = map(ex.Distribution.from_counts, pair)
    assert ex.cross_entropy(p, q) == ex.entropy(p) + ex.kl_divergence(p, q)


def decide_in_sympy(pair):
    log = sympy.log
    terms = (a * (log(a) - log(b) - log(a / b)) for a, b in zip(*map(rationals, pair), strict=True))
    assert sympy.expand(sympy.expand_log(sympy.Add(*terms), factor=True)) == 0


def information(rows):
    return ex.mutual_information(ex.Joint.from_counts(rows)).digits(50)


def information_in_mpmath(rows):
    with mpmath.workdps(55):
        parts = (
            [*map(sum, rows)],
            [*map(sum, zip(*rows, strict=True))],
            [n for row in rows for n in row],
        )
        x, y, both = (-mpmath.fsum(m * mpmath.log(m) for m in reals(part)) for part in parts)
        return mpmath.nstr((x + y - both) / mpmath.log(2), 50)


def race(job, draw, mine, peer, theirs, target=2, remark=""):
    return Race(job, seconds(mine, draw), peer, seconds(theirs, draw), target, remark)


def races():
    cross, cross_in_mpmath = ours(ex.cross_entropy), in_mpmath(lambda a, b: -a * mpmath.log(b))
    yield race(
        "cross entropy, 1,000 outcomes, 50 digits", counts(1000), cross, "SymPy", in_sympy, 50
    )
    yield race(
        "entropy, 1,000 outcomes, 50 digits",
        counts(1000, 1),
        ours(ex.entropy),
        "dit.symbolic",
        in_dit,
        200,
    )
    yield race(
        "deciding the KL decomposition, 10,000 outcomes",
        counts(10**4),
        decide,
        "SymPy expand_log",
        decide_in_sympy,
        200,
    )
    peak = subprocess.check_output([sys.executable, "-c", MEMORY], text=True).strip()
    yield race(
        "cross entropy, 10^6 outcomes",
        counts(10**6),
        cross,
        "mpmath loop",
        cross_in_mpmath,
        4,
        f"peak {peak} MB",
    )
    yield race("cross entropy, 3 outcomes", counts(3), cross, "SymPy", in_sympy)
    yield race(
        "mutual information, 200 x 200",
        counts(200, 200),
        information,
        "mpmath loop",
        information_in_mpmath,
    )
    for name, mine, theirs in [
        (
            "Jensen-Shannon",
            ex.jensen_shannon,
            in_mpmath(
                lambda a, b: (a * mpmath.log(2 * a / (a + b)) + b * mpmath.log(2 * b / (a + b))) / 2
            ),
        ),
        (
            "Hellinger",
            ex.hellinger,
            in_mpmath(lambda a, b: mpmath.sqrt(a * b), lambda s: mpmath.sqrt(1 - s)),
        ),
        ("chi-squared", ex.chi_squared, in_mpmath(lambda a, b: (a - b) ** 2 / b, lambda s: s)),
        (
            "Rényi divergence of order 0.7",
            lambda p, q: ex.renyi_divergence(p, q, 0.7),
            in_mpmath(
                lambda a, b: b * (a / b) ** (mpmath.mpf(7) / 10),
                lambda s: mpmath.log(s, 2) * -10 / 3,
            ),
        ),
    ]:
        yield race(f"{name}, 10,000 outcomes", counts(10**4), ours(mine), "mpmath loop", theirs)
    yield Race(
        "the command: eval with steps",
        command_seconds(EXACTROPY, *MAIN_JOB, runs=15),
        "import sympy",
        command_seconds(sys.executable, "-c", "import sympy", runs=15),
    )


if __name__ == "__main__":
    report(races())

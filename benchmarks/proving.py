"""Proving inequalities, beside PSITIP.

Our time runs from the text of the claim to the text of its proof, exact check included. PSITIP's
is its float verdict alone, on an expression that is already built, with its GLOP solver.
Install it with `pip install --no-deps psitip`, then numpy, scipy, ortools and matplotlib.
"""

import random
import time
from collections import Counter
from functools import reduce
from operator import add
from statistics import mean
from typing import NamedTuple

from harness import Race, report


class Claim(NamedTuple):
    """Sums of joint entropies, `low <= high`; and the order of a Markov chain, if one is given."""

    low: dict[frozenset[int], int]
    high: dict[frozenset[int], int]
    chain: tuple[int, ...] = ()


def shuffled(n):
    return random.sample(range(n), n)


def han(n):
    everything = frozenset(range(n))
    return Claim({everything: n - 1}, {everything - {i}: 1 for i in shuffled(n)})


def shearer(n):
    """Three random partitions cover every variable three times."""
    cover = Counter()
    for order in (shuffled(n) for _ in range(3)):
        cover.update(frozenset(order[i : i + 3]) for i in range(0, n, 3))
    return Claim({frozenset(range(n)): 3}, cover)


def information(left, right, given=()):
    terms = Counter([frozenset({left, *given}), frozenset({right, *given})])
    terms.subtract([frozenset({left, right, *given}), frozenset(given)])
    return {variables: weight for variables, weight in terms.items() if variables}


def data_processing(n):
    chain, link = shuffled(n), random.randrange(n - 1)
    return Claim(information(chain[0], chain[-1]), information(*chain[link : link + 2]), chain)


def every_link(n):
    """The ends of a chain share at most the mean information of its links."""
    chain, links = shuffled(n), Counter()
    for i in range(n - 1):
        links.update(information(*chain[i : i + 2]))
    ends = information(chain[0], chain[-1])
    return Claim({variables: (n - 1) * weight for variables, weight in ends.items()}, links, chain)


def random_inequality(n):
    """A random sum of n to 3n informations, multiplied out so that none of them shows."""
    total = Counter()
    for _ in range(random.randint(n, 3 * n)):
        left, right, *others = shuffled(n)
        terms = information(left, right, others[: random.randint(0, n - 2)])
        weight = random.randint(1, 5)
        total.update({variables: weight * sign for variables, sign in terms.items()})
    return Claim(-total, +total)


def our_seconds(claim):
    import exactropy as ex

    def side(terms):
        names = (",".join(f"X{i}" for i in sorted(variables)) for variables in terms)
        weights = ({1: "+", -1: "-"}.get(w, f"{w:+}*") for w in terms.values())
        return "".join(f"{w}H({v})" for w, v in zip(weights, names, strict=True))

    text = f"{side(claim.low)} <= {side(claim.high)}"
    given = [" -> ".join(f"X{i}" for i in claim.chain)] if claim.chain else []
    start = time.process_time()
    decision = ex.prove(text, given)
    assert decision.verdict == "proved"
    assert decision.derivation().text()
    return time.process_time() - start


def psitip_seconds(claim):
    import psitip

    psitip.PsiOpts.setting(solver="ortools.GLOP")

    def variables(indices):
        return [psitip.rv(f"X{i}") for i in indices]

    def side(terms):
        return reduce(add, (w * psitip.H(reduce(add, variables(v))) for v, w in terms.items()))

    statement = side(claim.low) <= side(claim.high)
    if claim.chain:
        statement = psitip.markov(*variables(claim.chain)) >> statement
    start = time.process_time()
    assert bool(statement)
    return time.process_time() - start


def race(job, draw, n, runs, target):
    """Means, since PSITIP settles some claims by inspection and the rest by its program."""
    claims = [draw(n) for _ in range(runs)]
    ours, theirs = (mean(map(seconds, claims)) for seconds in (our_seconds, psitip_seconds))
    return Race(f"{job}, {n} variables", ours, "PSITIP", theirs, target)


def races():
    for seconds in (our_seconds, psitip_seconds):
        seconds(han(5))  # Leave the imports out of the times.
    jobs = {"Han": han, "Shearer": shearer, "data processing": data_processing}
    for job, draw in jobs.items():
        yield from (race(job, draw, n, runs, 10) for n, runs in ((8, 15), (9, 9), (10, 5)))
    for n in (6, 7, 8):
        yield race("random true inequality", random_inequality, n, 25, 2)
    han_on_ten = psitip_seconds(han(10))
    for job, draw, n in (
        ("Han", han, 14),
        ("data processing", data_processing, 16),
        ("every link of a Markov chain", every_link, 16),
    ):
        ours = mean(our_seconds(draw(n)) for _ in range(3))
        yield Race(f"{job}, {n} variables", ours, "PSITIP on Han with 10", han_on_ten, 1)


if __name__ == "__main__":
    report(races())

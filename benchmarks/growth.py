"""Awkward inputs at a usual size and at ten times that."""

import random
import tracemalloc
from fractions import Fraction

from harness import Race, report, seconds

import exactropy as ex


def counts(size):
    return [random.randint(1, 10**6) for _ in range(size)]


def unrelated_denominators(size):
    denominators = [random.getrandbits(200) + 2 for _ in range(size // 2)]
    pairs = ((Fraction(1, d), 1 - Fraction(1, d)) for d in denominators)
    return ex.entropy([mass / len(denominators) for pair in pairs for mass in pair]).digits(30)


def hidden_zero(size):
    keys = [(random.getrandbits(100) + 2, random.getrandbits(100) + 2) for _ in range(size)]
    assert ex.evaluate(" + ".join(f"ln({a * b}) - ln({a}) - ln({b})" for a, b in keys)) == 0


def many_digits(size):
    return ex.entropy(ex.Distribution.from_counts(counts(20))).digits(size)


def wide_table(size):
    return ex.mutual_information(ex.Joint.from_counts([counts(size) for _ in range(10)])).digits(30)


def long_chain(size):
    rows = (rf"&= \log_2 {3 * k} - \log_2 {k}" for k in counts(size))
    assert ex.check(text="$$\\log_2 3 " + " \\\\\n".join(rows) + "$$").all_proved


def peak_megabytes(job, size):
    tracemalloc.start()
    job(size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def races():
    for name, job, size in [
        ("entropy of {:,} masses with unrelated 60-digit denominators", unrelated_denominators, 20),
        ("a hidden zero among 3 x {:,} logarithms of 30- to 60-digit numbers", hidden_zero, 100),
        ("entropy to {:,} digits", many_digits, 1000),
        ("mutual information of a 10 x {:,} table", wide_table, 1000),
        ("checking a chain of {:,} steps", long_chain, 50),
    ]:
        small, large = (seconds(job, lambda n=n: n) for n in (size, 10 * size))
        memory = (
            "" if job is long_chain else f"; Python's heap {peak_megabytes(job, 10 * size):.0f} MB"
        )
        yield Race(
            name.format(10 * size),
            large,
            remark=f"{large / small:.0f}x the time of a tenth{memory}",
        )


if __name__ == "__main__":
    report(races())

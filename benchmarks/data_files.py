"""From a CSV file to certified digits, beside the plain route through csv and Fraction."""

import csv
import tempfile
from collections import Counter
from fractions import Fraction
from functools import partial
from pathlib import Path

import maxent
import mpmath
import numpy as np
from harness import Race, report, seconds

import exactropy as ex

RANDOM = np.random.default_rng()
ROWS, DIGITS = 100_000, 30


def saved(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def draw_weights(path):
    weights = (f"{weight:.6f}" for weight in RANDOM.random(ROWS))
    return saved(path, [("word", "weight"), *((f"w{i}", w) for i, w in enumerate(weights))])


def draw_samples(path):
    return saved(path, [("X", "Y"), *RANDOM.integers(30, size=(ROWS, 2)).tolist()])


def draw_features(path):
    features, targets = maxent.draw(10_000, 10, floats=True)
    return saved(path, ([f"{x:.6f}" for x in row] for row in features)), targets


def body(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]


def plain_entropy(weights):
    with mpmath.workdps(DIGITS + 5):
        numbers = [mpmath.mpf(w.numerator) / w.denominator for w in weights if w]
        whole = mpmath.fsum(numbers)
        nats = mpmath.log(whole) - mpmath.fdot(numbers, map(mpmath.log, numbers)) / whole
        return mpmath.nstr(nats / mpmath.ln2, DIGITS)


def races():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        fresh = partial(draw_weights, path)
        yield Race(
            f"entropy of a file of {ROWS:,} weights, {DIGITS} digits",
            seconds(lambda file: ex.entropy(ex.read_counts(file)).digits(DIGITS), fresh),
            "csv, Fraction and mpmath",
            seconds(lambda file: plain_entropy(Fraction(w) for _, w in body(file)), fresh),
        )
        fresh = partial(draw_samples, path)
        yield Race(
            f"joint entropy of a file of {ROWS:,} samples, {DIGITS} digits",
            seconds(lambda file: ex.entropy(ex.read_samples(file)).digits(DIGITS), fresh),
            "csv, Counter and mpmath, with no checks",
            seconds(lambda file: plain_entropy(Counter(map(tuple, body(file))).values()), fresh),
        )
        fresh = partial(draw_features, path)
        yield Race(
            "maximum entropy from a file of 10,000 outcomes and 10 features, 15 digits",
            seconds(lambda problem: maxent.ours(problem, 15), fresh),
            "numpy.loadtxt and cvxpy",
            seconds(lambda p: maxent.with_cvxpy((np.loadtxt(p[0], delimiter=","), p[1])), fresh),
        )


if __name__ == "__main__":
    report(races())

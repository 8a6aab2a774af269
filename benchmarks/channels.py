"""Capacity against dit, rate-distortion against CVXPY, and Huffman codes against dit.

dit's iteration stops when a step gains less than its tolerance, which says little about its error.
It is given the loosest tolerance that gets 12 digits right, found beforehand for each channel.
"""

import numpy as np
from dit.algorithms.channelcapacity import channel_capacity
from harness import Race, report, seconds

import exactropy as ex

DIGITS = 12
RANDOM = np.random.default_rng()


def random_counts(size):
    return RANDOM.integers(1, 10**6, (size, size))


def normalised(counts):
    return counts / counts.sum(axis=-1, keepdims=True)


def certified(counts):
    return ex.capacity(ex.Channel.from_counts(counts)).digits(DIGITS)


def tuned_tolerance(counts):
    """The loosest at which dit is within a unit of the 12th digit, or else its tightest."""
    truth = float(ex.capacity(ex.Channel.from_counts(counts)))
    unit = 10.0 ** (np.floor(np.log10(truth)) + 1 - DIGITS)
    for tolerance in 10.0 ** -np.arange(12, 16.5, 0.5):
        if abs(channel_capacity(normalised(counts), rtol=tolerance, atol=0)[0] - truth) <= unit:
            break
    return tolerance


def capacity_race(size, channels):
    """The median of each over the same channels."""
    ours, theirs = [], []
    for counts in (random_counts(size) for _ in range(channels)):
        matrix, tolerance = normalised(counts), tuned_tolerance(counts)
        ours.append(seconds(certified, lambda c=counts: c, runs=3))
        theirs.append(
            seconds(lambda w=matrix, t=tolerance: channel_capacity(w, rtol=t, atol=0), runs=1)
        )
    job = f"capacity of a random {size}x{size} channel, {DIGITS} digits"
    return Race(job, np.median(ours), "dit, tuned", np.median(theirs))


def distortion_race(size):
    import cvxpy

    def draw():
        d = RANDOM.integers(1, 100, (size, size)) * (1 - np.eye(size, dtype=int))
        counts = RANDOM.integers(1, 1000, size)
        return counts, d, int((normalised(counts) @ d).min() / 2)

    def ours(problem):
        counts, d, level = problem
        source = ex.Distribution.from_counts(counts)
        return ex.rate_distortion(source, level, distortion=d).digits(DIGITS)

    def theirs(problem):
        counts, d, level = problem
        p, joint = normalised(counts), cvxpy.Variable((size, size), nonneg=True)
        independent = p[:, None] @ cvxpy.sum(joint, axis=0, keepdims=True)
        within = [cvxpy.sum(joint, axis=1) == p, cvxpy.sum(cvxpy.multiply(joint, d)) <= level]
        rate = cvxpy.sum(cvxpy.rel_entr(joint, independent))
        return cvxpy.Problem(cvxpy.Minimize(rate), within).solve()

    job = f"R(D) for a random {size}x{size} distortion matrix, {DIGITS} digits"
    remark = "the peer gives about 7 digits"
    return Race(job, seconds(ours, draw), "CVXPY", seconds(theirs, draw), remark=remark)


def huffman_race(size):
    import dit
    from dit.coding import huffman

    def draw():
        return RANDOM.integers(1, 10**6, size)

    def ours(counts):
        return float(ex.huffman_code(ex.Distribution.from_counts(counts)).expected_length)

    def theirs(counts):
        source = dit.Distribution([(i,) for i in range(size)], normalised(counts))
        return huffman(source).average_length()

    job = f"Huffman code and its expected length, {size:,} symbols"
    return Race(job, seconds(ours, draw), "dit", seconds(theirs, draw))


def races():
    yield capacity_race(16, channels=7)
    yield capacity_race(64, channels=3)
    yield distortion_race(16)
    yield huffman_race(1000)


if __name__ == "__main__":
    report(races())

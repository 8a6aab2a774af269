"""Entropy, cross entropy and relative entropy. Every measure in this package is in nats."""

from __future__ import annotations

from collections import defaultdict

from exactropy.distributions.combining import aligned, mixture
from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError
from exactropy.exact.algebra import weighted_logs
from exactropy.exact.functions import exp, ln
from exactropy.exact.value import INFINITY, Value, total


def expected_log(q: Distribution, under: Distribution) -> Value:
    """The mean of ln q(x) for x drawn from `under`, with 0 ln 0 = 0."""
    p, q = aligned(under, q)
    if not (p.is_rational and q.is_rational):
        return total(mass * ln(other) for mass, other in zip(p, q, strict=True) if mass)
    logs: dict[int, int] = defaultdict(int)
    for weight, key in zip(p.weights, q.weights, strict=True):
        logs[key] += weight
    if logs.pop(0, 0):
        return -INFINITY
    logs[q.denominator] -= p.denominator
    return Value(weighted_logs(logs, p.denominator))


def information_content(probability: Value) -> Value:
    """-ln of a probability; infinite for what cannot occur."""
    return -ln(checked_probability(probability))


def entropy(p: Distribution) -> Value:
    """Mean of -ln p under p."""
    return -expected_log(p, under=p)


def cross_entropy(p: Distribution, q: Distribution) -> Value:
    """Mean of -ln q under p; infinite where q rules out an outcome that p allows."""
    return -expected_log(q, under=p)


def kl_divergence(p: Distribution, q: Distribution) -> Value:
    """Mean of ln(p/q) under p; infinite where q rules out an outcome that p allows."""
    return expected_log(p, under=p) - expected_log(q, under=p)


def jensen_shannon(p: Distribution, q: Distribution) -> Value:
    """The mean divergence of p and q from their average. No square root is taken."""
    middle = mixture([p, q], Distribution.uniform(2))
    return entropy(middle) - (entropy(p) + entropy(q)) / 2


def bernoulli(probability: Value) -> Distribution:
    return Distribution.trusted([checked_probability(probability), 1 - probability])


def binary_entropy(probability: Value) -> Value:
    return entropy(bernoulli(probability))


def perplexity(p: Distribution, q: Distribution) -> Value:
    """The exponential of cross entropy, which is the same in every base."""
    return exp(cross_entropy(p, q))


def checked_probability(probability: Value) -> Value:
    if probability.compare(0) == -1 or probability.compare(1) == 1:
        raise InputError(f"{probability!r} is not a probability", hint="It must lie in [0, 1].")
    return probability

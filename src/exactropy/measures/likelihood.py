"""The likelihood of observations under a model, and the log loss of predictions."""

from __future__ import annotations

from collections.abc import Sequence

from exactropy.distributions.combining import aligned, shifted_logits
from exactropy.distributions.finite import Distribution
from exactropy.exact.functions import exp, factorial, ln, loggamma, power
from exactropy.exact.value import Value, product, total

_LARGEST_EXACT_FACTORIAL = 20_000


def sequence_likelihood(counts: Distribution, q: Distribution) -> Value:
    """The probability of one sequence with these counts, which are the weights of `counts`."""
    counts, q = aligned(counts, q)
    powers = [(mass, n) for mass, n in zip(q, counts.weights, strict=True) if n]
    return product(power(mass, n) for mass, n in powers)


def multinomial_likelihood(counts: Distribution, q: Distribution) -> Value:
    """The probability of these counts, in any order."""
    return _arrangements(counts.weights) * sequence_likelihood(counts, q)


def _arrangements(counts: Sequence[int]) -> Value:
    if sum(counts) <= _LARGEST_EXACT_FACTORIAL:
        return factorial(Value(sum(counts))) / product(factorial(Value(n)) for n in counts)
    return exp(loggamma(Value(sum(counts) + 1)) - total(loggamma(Value(n + 1)) for n in counts))


def logit_loss(logits: Sequence[Value], position: int) -> Value:
    """-ln softmax(logits)[position]; infinite if that class is masked."""
    shifted = shifted_logits(logits)
    return ln(total(map(exp, shifted))) - shifted[position]

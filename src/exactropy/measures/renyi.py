"""Entropies and divergences of an order, continued to the orders 0, 1 and infinity."""

from __future__ import annotations

from collections import Counter

from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError
from exactropy.exact.functions import ln, maximum, power
from exactropy.exact.value import INFINITY, Value, total
from exactropy.measures.divergences import paired_masses
from exactropy.measures.shannon import entropy, kl_divergence


def power_sum(p: Distribution, order: Value) -> Value:
    """The sum of p^order over the support, so that order 0 counts the support."""
    repeats = Counter(p.weights).items() if p.is_rational else ((w, 1) for w in p.weights)
    return total(times * power(p.mass(weight), order) for weight, times in repeats if weight)


def renyi_entropy(p: Distribution, order: Value) -> Value:
    if _is_shannon(order):
        return entropy(p)
    if not order.is_finite:
        return -ln(maximum(*p))
    return ln(power_sum(p, order)) / (1 - order)


def renyi_divergence(p: Distribution, q: Distribution, order: Value) -> Value:
    """Below order 1 it is finite unless the supports are disjoint."""
    if _is_shannon(order):
        return kl_divergence(p, q)
    pairs = [(a, b) for a, b in paired_masses(p, q) if a]
    if not all(b for _, b in pairs) and order > 1:
        return INFINITY
    if not order.is_finite:
        return ln(maximum(*(a / b for a, b in pairs)))
    return ln(total(b * power(a / b, order) for a, b in pairs if b)) / (order - 1)


def tsallis_entropy(p: Distribution, order: Value) -> Value:
    """It has no logarithm and so no base; order 1 gives Shannon's entropy in nats."""
    if _is_shannon(order):
        return entropy(p)
    return (1 - power_sum(p, order)) / (order - 1) if order.is_finite else Value(0)


def _is_shannon(order: Value) -> bool:
    if order.compare(0) == -1:
        raise InputError(f"the order must not be negative, but is {order!r}")
    return not order - 1

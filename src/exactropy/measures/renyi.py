"""Entropies and divergences of an order, continued to the orders 0, 1 and infinity."""

from __future__ import annotations

from exactropy.distributions.law import Law
from exactropy.errors import InputError
from exactropy.exact.functions import ln
from exactropy.exact.value import INFINITY, Value
from exactropy.measures.shannon import entropy, kl_divergence
from exactropy.measures.sums import largest_ratio, mean_ratio_power, power_sum, rules_out


def renyi_entropy(p: Law, order: Value) -> Value:
    if _is_shannon(order):
        return entropy(p)
    if not order.is_finite:
        return -ln(largest_ratio(p))
    return ln(power_sum(p, order)) / (1 - order)


def renyi_divergence(p: Law, q: Law, order: Value) -> Value:
    """Below order 1 it is finite unless the supports are disjoint."""
    if _is_shannon(order):
        return kl_divergence(p, q)
    if rules_out(q, p) and order > 1:
        return INFINITY
    if not order.is_finite:
        return ln(largest_ratio(p, q))
    return ln(mean_ratio_power(p, q, order)) / (order - 1)


def tsallis_entropy(p: Law, order: Value) -> Value:
    """It has no logarithm and so no base; order 1 gives Shannon's entropy in nats."""
    if _is_shannon(order):
        return entropy(p)
    if order.is_finite:
        return (1 - power_sum(p, order)) / (order - 1)
    return Value(0) if p.is_discrete or largest_ratio(p) <= 1 else -INFINITY


def _is_shannon(order: Value) -> bool:
    if order.compare(0) == -1:
        raise InputError(f"the order must not be negative, but is {order!r}")
    return not order - 1

"""The sums of powers behind the measures of Rényi, Tsallis, Hellinger and Pearson."""

from __future__ import annotations

from collections import Counter
from functools import partial

from flint import arb, fmpq

from exactropy.distributions.combining import aligned
from exactropy.distributions.finite import Distribution
from exactropy.exact.deferred import Deferred
from exactropy.exact.forms import Form
from exactropy.exact.functions import power
from exactropy.exact.value import Value, total

# Each is the term `c * (a / b) ** order`, with c, a and b positive integers.
Terms = list[tuple[int, int, int]]

_MOST_BUILT_AT_ONCE = 64


def power_sum(p: Distribution, order: Value) -> Value:
    """The sum of p^order over the support, so that order 0 counts the support."""
    if not p.is_rational:
        return total(power(mass, order) for mass in p if mass)
    repeats = Counter(p.weights).items()
    return _sum([(times, weight, p.denominator) for weight, times in repeats if weight], order)


def mean_ratio_power(p: Distribution, q: Distribution, order: Value) -> Value:
    """The sum of q (p/q)^order over the outcomes that both allow."""
    p, q = aligned(p, q)
    if not (p.is_rational and q.is_rational):
        return total(b * power(a / b, order) for a, b in zip(p, q, strict=True) if a and b)
    pairs = zip(p.weights, q.weights, strict=True)
    terms = [(b, a * q.denominator, b * p.denominator) for a, b in pairs if a and b]
    if all(top == bottom for _, top, bottom in terms):
        return q.mass(sum(weight for weight, _, _ in terms))
    return _sum(terms, order) / q.denominator


def _sum(terms: Terms, order: Value) -> Value:
    if len(terms) <= _MOST_BUILT_AT_ONCE or order.is_symbolic or not order.form.is_closed:
        return Value(_built(terms, order))
    enclose, build = partial(_enclosure, terms, order), partial(_built, terms, order)
    return Value(Deferred(enclose, build, 5 * len(terms)))


def _built(terms: Terms, order: Value) -> Form:
    return total(c * power(Value(fmpq(a, b)), order) for c, a, b in terms).form


def _enclosure(terms: Terms, order: Value, bits: int) -> arb:
    exponent = order.enclosure(bits)
    return sum((arb(a) / b) ** exponent * c for c, a, b in terms)

"""Sums of logarithms of integers, rewritten over pairwise coprime integers.

Such logarithms are linearly independent over the rationals, so the rewritten sum is zero only
if every coefficient is. Large integers are split by gcds and never factored.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from flint import fmpz

Logs = dict[fmpz, int]

_FACTORED_BITS = 64


def coprime_logs(logs: Mapping[int, int]) -> dict[int, int]:
    """The same sum of `c * log(k)` on a coprime basis. Coefficients of zero are kept."""
    primes: Logs = defaultdict(int)
    rough: Logs = defaultdict(int)
    for key, coefficient in logs.items():
        factors, rest = _small_factors(fmpz(key))
        for prime, exponent in factors:
            primes[prime] += coefficient * exponent
        if rest > 1:
            rough[rest] += coefficient
    return {int(key): c for key, c in _merge(primes, _refine(list(rough.items()))).items()}


def multiplicity(factor: fmpz, number: fmpz) -> tuple[int, fmpz]:
    """How often `factor` divides `number`, and what is left."""
    if number % factor:
        return 0, number
    squares, rest = multiplicity(factor * factor, number // factor)
    return (2 * squares + 1, rest) if rest % factor else (2 * squares + 2, rest // factor)


@cache
def _small_primes() -> fmpz:
    return fmpz.primorial_ui(4096)


def _small_factors(number: fmpz) -> tuple[list[tuple[fmpz, int]], fmpz]:
    factors = []
    if number.bit_length() > _FACTORED_BITS:
        for prime, _ in number.gcd(_small_primes()).factor():
            exponent, number = multiplicity(prime, number)
            factors.append((prime, exponent))
    if number.bit_length() > _FACTORED_BITS:
        return factors, number
    return factors + number.factor(), fmpz(1)


def _refine(terms: list[tuple[fmpz, int]]) -> Logs:
    if len(terms) < 2:
        return dict(terms)
    half = len(terms) // 2
    return _merge(_refine(terms[:half]), _refine(terms[half:]))


def _merge(first: Logs, second: Logs) -> Logs:
    """Join two sums that are each on a coprime basis."""
    if not first or not second:
        return first | second
    trees = _product_tree(list(first)), _product_tree(list(second))
    shared = trees[0][-1][0].gcd(trees[1][-1][0])
    if shared == 1:
        return first | second
    left, right = (
        {key: logs[key] for key in _meeting(shared, tree)}
        for logs, tree in zip((first, second), trees, strict=True)
    )
    apart = {key: c for key, c in (first | second).items() if key not in left and key not in right}
    few, many = sorted((left, right), key=len)
    terms, half = list(many.items()), len(many) // 2
    if not half:
        return apart | _split([*few.items(), *terms])
    return apart | _merge(dict(terms[half:]), _merge(dict(terms[:half]), few))


def _product_tree(numbers: list[fmpz]) -> list[list[fmpz]]:
    levels = [numbers]
    while len(level := levels[-1]) > 1:
        pairs = [a * b for a, b in zip(level[::2], level[1::2], strict=False)]
        levels.append(pairs + level[2 * len(pairs) :])
    return levels


def _meeting(number: fmpz, tree: list[list[fmpz]]) -> list[fmpz]:
    """The leaves of a product tree that share a factor with `number`."""
    remainders = [number]
    for level in reversed(tree):
        remainders = [remainders[i // 2] % node for i, node in enumerate(level)]
    return [leaf for leaf, rest in zip(tree[0], remainders, strict=True) if leaf.gcd(rest) > 1]


def _split(pending: list[tuple[fmpz, int]]) -> Logs:
    """A coprime basis for a few terms, by taking common factors out of pairs."""
    basis: Logs = {}
    while pending:
        key, coefficient = pending.pop()
        other = next((known for known in basis if known.gcd(key) > 1), None)
        if other is None:
            basis[key] = coefficient
            continue
        common, weight = other.gcd(key), 0
        for number, c in ((key, coefficient), (other, basis.pop(other))):
            exponent, rest = multiplicity(common, number)
            weight += c * exponent
            pending += [(rest, c)] * (rest > 1)
        pending.append((common, weight))
    return basis

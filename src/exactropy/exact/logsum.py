"""Rational combinations of logarithms of integers: every Shannon measure of rational masses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING

from flint import arb, fmpq, fmpz

from exactropy.caching import cached_property
from exactropy.exact.coprime import coprime_logs, multiplicity
from exactropy.exact.forms import LONG_BITS, Form, Rational
from exactropy.exact.rationals import rational_tree
from exactropy.syntax.build import E, add, multiply
from exactropy.syntax.tree import Log, Neg, Node

if TYPE_CHECKING:
    from sympy import Expr

_ZERO, _ONE = fmpq(0), fmpq(1)
_HUGE_BITS = 1000


class LogSum(Form):
    """`offset + scale * sum(c * log(k) for k, c in logs.items())`, to `base` (None for e)."""

    is_decidable = True
    effort = 1 << 24

    def __init__(
        self, logs: Mapping[int, int], scale: fmpq, offset: fmpq, base: fmpq | None
    ) -> None:
        self.logs, self.scale, self.offset, self.base = logs, scale, offset, base
        self.size = len(logs)

    @property
    def has_long_numbers(self) -> bool:  # type: ignore[override]
        return bool(self.scale.height_bits() > LONG_BITS)

    def _enclose(self, bits: int) -> arb:
        if self.scale.height_bits() > _HUGE_BITS:
            nats = _about_a_pivot(self.logs) * self.scale
        else:
            nats = sum(map(mul, map(arb.log, map(arb, self.logs)), self.logs.values())) * self.scale
        return (nats if self.base is None else nats / arb(self.base).log()) + self.offset

    def times(self, factor: fmpq) -> LogSum:
        return LogSum(self.logs, self.scale * factor, self.offset * factor, self.base)

    def in_nats(self) -> Form:
        """This sum times the natural logarithm of its base."""
        logs = LogSum(self.logs, self.scale, _ZERO, None)
        assert self.base is not None
        return add_logs([logs, LogSum(_logs_of(self.base), self.offset, _ZERO, None)], _ZERO)

    def as_single_log(self) -> tuple[fmpq, fmpq] | None:
        """`(c, x)` if this is plainly `c * ln(x)`."""
        signs = sorted(self.logs.values())
        if self.base is not None or self.offset or signs not in ([1], [-1], [-1, 1]):
            return None
        argument = reduce(fmpq.__mul__, (fmpq(key) ** c for key, c in self.logs.items()))
        return self.scale, argument

    @cached_property
    def collected(self) -> tuple[fmpq, dict[int, fmpq]]:
        """The rational part, and the fewest logarithms of coprime integers that make up the rest.

        The value is rational exactly if no logarithm is left: for base e by Lindemann's theorem,
        and for a rational base since the logarithms are independent over the rationals.
        """
        of_base = {} if self.base is None else dict.fromkeys(_logs_of(self.base), 0)
        basis = coprime_logs({**of_base, **self.logs})
        logs = {key: self.scale * c for key, c in sorted(basis.items()) if c}
        candidates = [(self.offset, logs)]
        if self.base is not None:
            one = _exponents(self.base, [k for k in basis if any(b % k == 0 for b in of_base)])
            for times in {logs[key] / exponent for key, exponent in one.items() if key in logs}:
                rest = logs | {k: logs.get(k, _ZERO) - times * e for k, e in one.items()}
                candidates.append((self.offset + times, {k: c for k, c in rest.items() if c}))
        return min(
            candidates, key=lambda form: (len(form[1]), form[0] != 0, max(form[1], default=0))
        )

    def equals(self, number: fmpq) -> bool:
        offset, logs = self.collected
        return not logs and bool(offset == number)

    def tree(self) -> Node:
        offset, logs = self.collected
        base = E if self.base is None else rational_tree(self.base)
        terms = [
            multiply([rational_tree(c), Log(rational_tree(key), base)])
            for key, c in _without_long_repeats(logs)
        ]
        terms.insert(0 if offset > 0 else len(terms), rational_tree(offset))
        return add(sorted(terms, key=lambda term: isinstance(term, Neg)))

    def to_sympy(self) -> Expr:
        import sympy

        offset, logs = self.collected
        unit = 1 if self.base is None else sympy.log(Rational(self.base).to_sympy())
        terms = (Rational(c).to_sympy() * sympy.log(key) / unit for key, c in logs.items())
        return sympy.Add(Rational(offset).to_sympy(), *terms)


def log_sum(
    logs: Mapping[int, int], scale: fmpq = _ONE, offset: fmpq = _ZERO, base: fmpq | None = None
) -> Form:
    """A `LogSum` without its vanishing terms, or a `Rational` if no other is left."""
    logs = {key: c for key, c in logs.items() if c and key != 1}
    return LogSum(logs, scale, offset, base) if logs and scale else Rational(offset)


def natural_log(number: fmpq) -> Form:
    return log_sum(_logs_of(number))


def add_logs(sums: Sequence[LogSum], offset: fmpq) -> Form:
    """The total of `offset` and of sums that share a base."""
    scale = reduce(fmpq.gcd, (part.scale for part in sums))
    logs: dict[int, int] = {}
    for part in sums:
        offset += part.offset
        times = int(part.scale / scale)
        for key, c in part.logs.items():
            logs[key] = logs.get(key, 0) + c * times
    return log_sum(logs, scale, offset, sums[0].base)


def _about_a_pivot(logs: Mapping[int, int]) -> arb:
    """The sum, with ln(k) - ln(K) as log1p for k near the weightiest key K, where they cancel."""
    pivot = max(logs, key=lambda key: abs(logs[key]))
    total = arb(pivot).log() * sum(logs.values())
    for key, c in logs.items():
        gap = arb(key - pivot) / pivot
        total += c * (gap.log1p() if abs(gap) < 0.5 else (arb(key) / pivot).log())
    return total


def _without_long_repeats(logs: dict[int, fmpq]) -> list[tuple[int, fmpq]]:
    """The terms, joining those that share a coefficient too long to be worth repeating."""
    short = [(key, c) for key, c in logs.items() if c.height_bits() <= LONG_BITS]
    products: dict[fmpq, int] = {}
    for key, c in logs.items():
        if c.height_bits() > LONG_BITS:
            products[c] = products.get(c, 1) * key
    return sorted(short + [(key, c) for c, key in products.items()])


def _logs_of(number: fmpq) -> dict[int, int]:
    return {key: c for key, c in ((int(number.p), 1), (int(number.q), -1)) if key != 1}


def _exponents(number: fmpq, factors: list[int]) -> dict[int, int]:
    return {
        key: multiplicity(fmpz(key), number.p)[0] - multiplicity(fmpz(key), number.q)[0]
        for key in factors
    }

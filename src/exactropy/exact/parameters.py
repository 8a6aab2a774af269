"""Symbols that carry their range, such as 0 < p < 1, wherever a formula takes them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import sympy
from sympy import Expr, oo


class Interval(NamedTuple):
    """The ends may be infinite, or formulas in other parameters."""

    low: Expr = -oo
    high: Expr = oo
    has_low: bool = False
    has_high: bool = False

    @property
    def closed_ends(self) -> list[Expr]:
        return [self.low] * self.has_low + [self.high] * self.has_high

    def point(self, t: Expr) -> Expr:
        """A point that sweeps the interior once, upwards, as `t` runs from 0 to infinity."""
        if self.high == oo:
            return t - 1 / t if self.low == -oo else self.low + t
        return self.high - 1 / t if self.low == -oo else (self.low + self.high * t) / (1 + t)


class Parameter(sympy.Symbol):  # type: ignore[misc]
    """A real symbol with a range. One name with two ranges makes two different symbols."""

    __slots__ = ("interval", "mark")
    interval: Interval
    mark: int

    def __new__(
        cls, name: str, interval: Iterable[Any] = (), integer: bool = False, *, mark: int = 0
    ) -> Any:
        low, high, has_low, has_high = Interval(*interval)
        within = Interval(sympy.S(low), sympy.S(high), has_low, has_high)
        if integer and all(end.is_number or end.is_integer for end in within[:2]):
            low, high, has_low, has_high = within = _of_integers(within)
        facts = {
            "real": True,
            "integer": integer,
            "positive": _is_above_zero(within.low, has_low),
            "nonnegative": within.low.is_nonnegative,
            "negative": _is_above_zero(-within.high, has_high),
            "nonpositive": within.high.is_nonpositive,
        }
        self = sympy.Symbol.__xnew__(cls, name, **{f: True for f, holds in facts.items() if holds})
        self.interval, self.mark = within, mark
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.name, self.interval, bool(self.is_integer)), {"mark": self.mark}

    def _hashable_content(self) -> tuple[Any, ...]:
        low, high, has_low, has_high = self.interval
        return (*super()._hashable_content(), low, high, has_low, has_high, self.mark)


def bound_variable(name: str, interval: Iterable[Any] = (), integer: bool = False) -> Expr:
    """A parameter that differs from every other, whatever its name and range."""
    return Parameter(name, interval, integer, mark=sympy.Dummy().dummy_index)


def _of_integers(interval: Interval) -> Interval:
    """From the least integer of `interval` to the greatest."""
    low, high, has_low, has_high = interval
    first = sympy.ceiling(low) if has_low else sympy.floor(low) + 1
    last = sympy.floor(high) if has_high else sympy.ceiling(high) - 1
    return Interval(first, last, not low.is_infinite, not high.is_infinite)


def _is_above_zero(end: Expr, is_closed: bool) -> bool:
    return bool(end.is_positive if is_closed else end.is_nonnegative)


def interval_of(symbol: Expr) -> Interval:
    """The range of any symbol. One of SymPy's own is real, and keeps the sign assumed of it."""
    if isinstance(symbol, Parameter):
        return symbol.interval
    if symbol.is_nonnegative:
        return Interval(sympy.S.Zero, oo, not symbol.is_positive)
    if symbol.is_nonpositive:
        return Interval(-oo, sympy.S.Zero, False, not symbol.is_negative)
    return Interval()


def innermost_first(symbols: Iterable[Expr]) -> list[Expr]:
    """`symbols` and those in their ranges, each before the ones that its range depends on."""
    found = {outer for symbol in symbols for outer in (symbol, *_outer(symbol))}
    return sorted(found, key=lambda symbol: (-len(_outer(symbol)), str(symbol)))


def _outer(symbol: Expr) -> set[Expr]:
    low, high, _, _ = interval_of(symbol)
    direct = low.free_symbols | high.free_symbols
    return set(direct).union(*map(_outer, direct))


def sample(symbols: Iterable[Expr], draw: int = 0) -> dict[Expr, Expr]:
    """A point inside the ranges of `symbols`; each `draw` gives another."""
    point: dict[Expr, Expr] = {}
    for place, symbol in enumerate(reversed(innermost_first(symbols))):
        t = sympy.Rational((17 * draw + 29 * place + 11) % 41 + 1, 13)
        inside = interval_of(symbol).point(t).xreplace(point)
        point[symbol] = sympy.floor(inside + sympy.S.Half) if symbol.is_integer else inside
    return point

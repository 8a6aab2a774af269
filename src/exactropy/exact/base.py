"""The base of logarithms, which is the unit of information."""

from __future__ import annotations

import math

from exactropy.errors import InputError
from exactropy.exact.functions import ln
from exactropy.exact.value import E, Value, ValueLike
from exactropy.syntax.tree import Node

_UNITS = {"2": "bits", "e": "nats", "10": "hartleys"}


class Base:
    """A positive number other than 1: `Base(2)`, `Base("e")`, `Base("bits")`."""

    def __init__(self, base: Base | ValueLike = 2) -> None:
        if isinstance(base, str):
            base = next((number for number, unit in _UNITS.items() if unit == base), base)
        self.value: Value = base.value if isinstance(base, Base) else _as_base(base)
        self.nats = ln(self.value)
        self._per_nat = 1 / self.nats

    def of_nats(self, nats: Value) -> Value:
        """An amount of information, given in nats, in this unit."""
        return nats if self.value.form is E.form else nats * self._per_nat

    def log(self, x: ValueLike) -> Value:
        return self.of_nats(ln(x))

    def tree(self) -> Node:
        return self.value.form.tree()

    @property
    def unit(self) -> str | None:
        """The unit of base 2, e or 10; other bases have no name."""
        return _UNITS.get(str(self.value))

    def __repr__(self) -> str:
        return f"Base({self.value!r})"


def _as_base(base: ValueLike) -> Value:
    # `math.e` would otherwise mean the decimal 2.718281828459045.
    value = E if isinstance(base, float) and base == math.e else Value(base)
    if not value.is_finite or value.compare(0) in (-1, 0) or value.compare(1) == 0:
        raise InputError(
            f"there is no logarithm to base {value}",
            hint="Use a positive base other than 1, such as 2, e or 10.",
        )
    return value


BITS, NATS = Base(2), Base(E)

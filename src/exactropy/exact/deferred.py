"""A long formula whose digits come from one loop in Arb, and which is built only if needed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import arb, fmpq

from exactropy.caching import cached_property
from exactropy.exact.forms import Form
from exactropy.syntax.tree import Node

if TYPE_CHECKING:
    from sympy import Expr


class Deferred(Form):
    """`enclose(bits)` and `build()` give the same number, whose formula has about `size` nodes."""

    def __init__(self, enclose: Callable[[int], arb], build: Callable[[], Form], size: int) -> None:
        self.enclose, self.build, self.size = enclose, build, size

    @cached_property
    def built(self) -> Form:
        return self.build()

    def _enclose(self, bits: int) -> arb:
        return self.enclose(bits)

    def tree(self) -> Node:
        return self.built.tree()

    def to_sympy(self) -> Expr:
        return self.built.to_sympy()

    def equals(self, number: fmpq) -> bool | None:
        return self.built.equals(number)

"""A function applied to other values. Its digits need only Arb; SymPy waits until it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from flint import arb

from exactropy.errors import Undecided
from exactropy.exact import balls
from exactropy.exact.forms import Form
from exactropy.syntax.build import add, multiply
from exactropy.syntax.tree import Node

if TYPE_CHECKING:
    from sympy import Expr

# SymPy takes about half a millisecond for each node.
_LARGEST_IN_SYMPY = 20_000
_LARGEST_TIDIED = 1_000


class Operation(Form):
    """`function`, by its name in SymPy, on operands that are known to lie in its domain."""

    _expression: Expr | None = None

    def __init__(self, function: str, *operands: Form) -> None:
        self.function, self.operands = function, operands
        self.is_closed = all(operand.is_closed for operand in operands)
        self.effort = min([Form.effort, *(operand.effort for operand in operands)])
        self.size = 1 + sum(operand.size for operand in operands)

    def _below(self, is_done: Callable[[Operation], bool]) -> Iterator[Operation]:
        """The unfinished operations below this one, innermost first, without recursion."""
        pending = [(operand, False) for operand in self.operands]
        while pending:
            form, is_ready = pending.pop()
            if isinstance(form, Operation) and not is_done(form):
                if is_ready:
                    yield form
                else:
                    pending += [(form, True), *((operand, False) for operand in form.operands)]

    def _enclose(self, bits: int) -> arb:
        for inner in self._below(lambda form: form.is_enclosed_to(bits)):
            inner.enclosure(bits)
        return balls.apply(self.function, [operand.enclosure(bits) for operand in self.operands])

    def to_sympy(self) -> Expr:
        from exactropy.exact.held import build

        if self.size > _LARGEST_IN_SYMPY:
            raise Undecided("this value's formula is too long for algebra")
        if self._expression is None:
            for inner in self._below(lambda form: form._expression is not None):
                inner.to_sympy()
            self._expression = build(self.function, [part.to_sympy() for part in self.operands])
        return self._expression

    def tree(self) -> Node:
        from exactropy.exact.sympy_trees import tree_of

        if self.size > _LARGEST_TIDIED and self.function in ("Add", "Mul"):
            join = add if self.function == "Add" else multiply
            return join([operand.tree() for operand in self.operands])
        return tree_of(self.to_sympy())

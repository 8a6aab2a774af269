"""Densities and mass functions that users write, checked before anything is made of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import sympy
from sympy import Expr

from exactropy.distributions.finite import shown
from exactropy.distributions.univariate import Part, Univariate, total_over
from exactropy.errors import InputError, Undecided
from exactropy.exact.analysis.integrals import runs
from exactropy.exact.analysis.pieces import Piece, pieces
from exactropy.exact.analysis.quadrature import Integrals
from exactropy.exact.analysis.series import Sums
from exactropy.exact.balls import precision
from exactropy.exact.conditions import filled_with_zero
from exactropy.exact.opaque import expression_of
from exactropy.exact.parameters import sample
from exactropy.exact.signs import NEGATIVE, ZERO, is_nonnegative, signs
from exactropy.exact.simplification import substituted
from exactropy.exact.value import Value
from exactropy.exact.zero_test import is_somewhere_nonzero
from exactropy.syntax.build import call
from exactropy.syntax.tree import Node

#: Where algebra fails, the total and the absence of negative parts are checked to this many bits.
CHECKED_BITS = 200

_SAMPLES = 12


class Density(Univariate):
    """`formula` in `x` from `low` to `high`, and 0 elsewhere or where none of its cases applies.

    With `normalize` it is divided by its total; otherwise the total must be 1.
    """

    def __init__(
        self,
        formula: Value,
        x: Expr,
        low: Value,
        high: Value,
        *,
        is_discrete: bool = False,
        normalize: bool = False,
    ) -> None:
        self.formula, self.x, self.ends = formula, x, (low, high)
        self.is_discrete, self.is_normalized = is_discrete, normalize
        if low.compare(high) == 1 or not formula.is_finite:
            raise InputError("the range is empty" if formula.is_finite else "this is not finite")
        self.pieces = list(self._positive_pieces())
        self.whole = Value(1)
        whole = total_over([self], lambda _, f: f) if self.pieces else Value(0)
        self._require_total(whole)
        # A total that is only enclosed is divided by all the same, which keeps every digit true.
        self.whole = whole if normalize or not whole.form.is_closed else Value(1)

    @property
    def noun(self) -> str:
        return "mass function" if self.is_discrete else "density"

    def _positive_pieces(self) -> Iterator[Piece]:
        formula = filled_with_zero(expression_of(self.formula.form))
        zeros = sympy.Piecewise(
            (1, sympy.Gt(formula, 0, evaluate=False)), (0, True), evaluate=False
        )
        cut = runs if self.is_discrete else pieces
        for (f, _), x in cut([formula, zeros], self.x, *(expression_of(e.form) for e in self.ends)):
            part = Piece([f], x)
            low, high = part.ends
            if signs(substituted(f, {x: low}) if low == high else f) != ZERO:
                self._require_nonnegative(part)
                yield part

    def _require_nonnegative(self, part: Piece) -> None:
        (f,), x = part
        if is_nonnegative(f):
            return
        for draw in range(_SAMPLES):
            point = sample(f.free_symbols | {x}, draw)
            if signs(substituted(f, point)) == NEGATIVE:
                place = ", ".join(f"{s.name} = {v}" for s, v in point.items())
                raise InputError(f"this {self.noun} is negative at {place}")
        if f.free_symbols != {x} or not all(end.is_number for end in part.ends):
            hint = "Narrow the ranges of the parameters."
            raise Undecided(f"this {self.noun} was not shown never to be negative", hint=hint)
        with precision(CHECKED_BITS):
            problem = Sums if self.is_discrete else Integrals
            signed, unsigned = problem([f, sympy.Abs(f)], x, *part.ends).enclosures()
        if not signed.overlaps(unsigned):
            raise InputError(f"this {self.noun} is negative on part of its range")

    def _require_total(self, whole: Value) -> None:
        verb = "sums" if self.is_discrete else "integrates"
        if not whole.is_finite or not whole:
            raise InputError(f"this {self.noun} {verb} to {whole!r}, and so cannot be normalised")
        if self.is_normalized:
            return
        if whole.form.is_closed:
            order = whole.compare(1)
            if order is None and not (
                whole.is_symbolic and is_somewhere_nonzero(whole.form.to_sympy() - 1)
            ):
                raise Undecided(
                    f"this {self.noun} {verb} to {whole!r}, which was not shown to be 1"
                )
            is_one = order == 0
        else:
            is_one = whole.enclosure(CHECKED_BITS + 16).contains(1)
        if not is_one:
            hint = "To divide it by that, write normalize(...) around it, or pass normalize=True."
            raise InputError(f"this {self.noun} {verb} to {whole!r}, not 1", hint=hint)

    @property
    def parts(self) -> Sequence[Part]:
        ranges = ((part, *part.ends) for part in self.pieces)
        return [Part(Value(a), Value(b), partial(self._on, part)) for part, a, b in ranges]

    def _on(self, part: Piece, x: Value) -> Value:
        return Value(substituted(part.formulas[0], {part.x: expression_of(x.form)})) / self.whole

    @property
    def may_shrink(self) -> bool:
        return any(f.free_symbols - {x} and 0 in signs(f) for (f,), x in self.pieces)

    def numbers(self) -> list[Value]:
        return [self.formula, *self.ends]

    def tree(self) -> Node:
        ends = (shown(end) for end in self.ends)
        name = "pmf" if self.is_discrete else "density"
        written = call(name, self.formula.form.tree(), Value(self.x).form.tree(), *ends)
        return call("normalize", written) if self.is_normalized else written

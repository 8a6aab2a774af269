"""Numbers with no closed form, as atoms inside SymPy expressions."""

from __future__ import annotations

from typing import Any

import sympy
from sympy import Expr

from exactropy.exact import certify
from exactropy.exact.forms import Form
from exactropy.exact.operation import Operation

_LARGEST_OPENED = 200


class Opaque(sympy.AtomicExpr):  # type: ignore[misc]
    """A real constant known only by its enclosures, such as a normalising constant."""

    is_real = is_commutative = True
    form: Form

    def __new__(cls, form: Form) -> Any:
        self = super().__new__(cls)
        self.form = form
        return self

    def __getnewargs__(self) -> tuple[Form]:
        return (self.form,)

    def _hashable_content(self) -> tuple[str]:
        return (self.form.identity,)

    def _eval_is_positive(self) -> bool | None:
        return True if self.form.enclosure(64) > 0 else None

    def _sympystr(self, printer: object) -> str:
        return certify.decimal_text(certify.rounded(self.form, certify.Grid(10, 6))) + "..."


def expression_of(form: Form) -> Expr:
    """Any value as an expression, to be joined with symbols."""
    return form.to_sympy() if form.is_closed or form.is_free else Opaque(form)


def around_atoms(form: Form) -> Expr:
    """Likewise, but with sums and products opened up, so that repeated atoms can cancel."""
    is_short = form.size <= _LARGEST_OPENED
    if isinstance(form, Operation) and form.function in ("Add", "Mul") and is_short:
        return getattr(sympy, form.function)(*map(around_atoms, form.operands))
    return expression_of(form)

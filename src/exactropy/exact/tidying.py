"""Closed forms that are simplified only if somebody asks to see them. Digits never wait for it."""

from __future__ import annotations

from functools import partial

from exactropy.errors import Undecided
from exactropy.exact.deferred import Deferred
from exactropy.exact.forms import Form
from exactropy.exact.operation import Operation
from exactropy.exact.value import Value


def tidied(value: Value) -> Value:
    form = value.form
    if not isinstance(form, Operation) or not form.is_closed or form.has_long_numbers:
        return value
    return Value(Deferred(form.enclosure, partial(_simplified, form), form.size))


def _simplified(form: Form) -> Form:
    from exactropy.exact.simplification import simplified

    try:
        return Value(simplified(form.to_sympy())).form
    except Undecided:
        return form

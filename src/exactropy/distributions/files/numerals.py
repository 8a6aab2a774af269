"""Numbers as people write them in a table: 0.25, 0,25, 1/4, 25 %, 2.5E-01, 1 250, 1,250."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable

from exactropy.distributions.masses import label_of
from exactropy.errors import InputError
from exactropy.exact.conversion import plain_fraction
from exactropy.exact.value import Value

_PLAIN = str.maketrans("０１２３４５６７８９．，／％－＋−⁄’", "0123456789.,/%-+-/'")
_NUMERAL = re.compile(
    r"[-+]?(?:[0-9][0-9.,'\s]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+|\s*/\s*[0-9]+)?\s*%?"
)
_INFINITY = re.compile(r"[-+]?(?:inf(?:inity)?|oo|∞)", re.IGNORECASE)
_OTHER = {".": ",", ",": "."}


def is_numeral(cell: str) -> bool:
    text = cell.translate(_PLAIN)
    return bool(_NUMERAL.fullmatch(text) or _INFINITY.fullmatch(text))


class Numerals:
    """Reads the numbers of one file, whose cells together show which mark is the decimal one."""

    def __init__(self, cells: Iterable[str], delimiter: str = ",") -> None:
        self.delimiter = delimiter
        self.marks: set[str] = set()
        for cell in cells:
            if "." in cell or "," in cell or not cell.isascii():
                marks = _readings(cell)
                self.marks |= marks.keys() if len(marks) == 1 else set()

    def value(self, cell: str, place: str) -> Value:
        if cell.isascii() and cell.isdigit():
            return Value(cell)
        if _INFINITY.fullmatch(cell.translate(_PLAIN)):
            return Value(float("-inf" if cell[0] in "-−" else "inf"))
        readings = _readings(cell)
        if not readings:
            raise InputError(*_complaint(cell, place))
        if len(set(readings.values())) > 1:
            readings = {mark: readings[mark] for mark in self._settled(cell, place)}
        text = next(iter(readings.values()))
        form = plain_fraction(text.rstrip("%"))
        if form is None:
            raise InputError(*_complaint(cell, place))
        return Value(form) / 100 if text.endswith("%") else Value(form)

    def _settled(self, cell: str, place: str) -> set[str]:
        if len(self.marks) == 1:
            return self.marks
        if self.delimiter != ";" and "," not in cell and not self.marks:
            return {"."}
        raise InputError(
            f"{cell!r} {place} may have a decimal mark or a thousands separator",
            hint="Save the numbers without thousands separators, and with decimal points.",
        )

    def label(self, cell: str) -> Hashable:
        """An outcome: a number where the cell is plainly one, else its text. `007` is text."""
        is_number = is_numeral(cell) and not re.match("0[0-9]", cell) and not cell.endswith("%")
        readings = _readings(cell) if is_number else {}
        if len(set(readings.values())) > 1:
            readings = {mark: readings[mark] for mark in self.marks or "."}
        forms = [plain_fraction(text) for text in set(readings.values())]
        return label_of(Value(forms[0])) if len(forms) == 1 and forms[0] else cell


def _readings(cell: str) -> dict[str, str]:
    """The cell with a decimal point and no separators, for each decimal mark that it may have."""
    text = cell.translate(_PLAIN)
    match = re.fullmatch(r"([-+]?)([0-9.,'\s]*[0-9.,])(.*)", text) if is_numeral(text) else None
    if not match:
        return {}
    sign, digits, rest = match.groups()
    readings = {}
    for mark, separator in _OTHER.items():
        grouped = rf"[1-9][0-9]{{0,2}}(?:[{separator}'\s][0-9]{{3}})+"
        if parts := re.fullmatch(rf"({grouped}|[0-9]*)(?:[{mark}]([0-9]*))?", digits):
            whole = re.sub("[^0-9]", "", parts[1])
            readings[mark] = f"{sign}{whole}.{parts[2] or ''}" + "".join(rest.split())
    return readings


def _complaint(cell: str, place: str) -> tuple[str, None, str]:
    if not cell:
        return f"a number is missing {place}", None, "Write 0 if that is what is meant."
    is_date = re.fullmatch(
        r"[0-9]+[-/.][A-Za-z0-9]+(?:[-/.][0-9]+)?|[A-Za-z]{3}-[0-9]+|.*月.*", cell
    )
    hint = (
        "A spreadsheet may have turned a fraction into a date; format the column as text."
        if is_date
        else "Write a decimal, a fraction or a percentage."
    )
    return f"{cell!r} {place} is not a number", None, hint

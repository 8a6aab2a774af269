"""Which columns of a table hold the masses that are asked for, and which name their outcomes.

The layout has settled that words are labels. Here the names to be bound pick columns, and the
numbers show whether a column of them is labels too.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from exactropy.distributions.files.cells import Row
from exactropy.distributions.files.margins import is_counting
from exactropy.distributions.files.table import VARIABLE, Table, columns_named
from exactropy.errors import InputError
from exactropy.exact.value import Value, total

_MASS_HEADING = re.compile(
    r"p|p\(.*\)|prob.*|counts?|freq.*|weights?|mass|share|percent.*|%|概率|频数|频率|次数|计数|权重|数量",
    re.IGNORECASE,
)
# Beside labels in words, these may as well head an outcome, as in "y,n".
_MASS_LETTERS = ("n", "q", "w")
_OUTCOME_LETTERS = ("x", "y", "z", "k", "n", "value", "outcome")


def masses_in(table: Table, names: Sequence[str], *, is_list: bool) -> Table:
    """One name picks the column of that name. Several pick the variables of a long form."""
    named = columns_named(table.header or [], names)
    if named and len(named) > 1:
        return _long_form(table, named)
    if named and (column := _named_column(table, named[0], names[0])):
        return column
    if len(names) < 2 and _is_law_in_two_rows(table):
        return replace(table, header=table.rows[0].cells, rows=table.rows[1:])
    if table.width > 1 and (row := row_named(table, names)):
        return replace(table, rows=[row])
    if table.width == 1 or len(table.rows) == 1 or _is_stochastic(table.numbers):
        return table
    if _ends_in_masses(table):
        return table.with_labels(len(table.rows[0].cells) - 1)
    if not table.label_count and _starts_with_labels(table, is_list):
        return table.with_labels(1)
    return table


def _long_form(table: Table, variables: list[int]) -> Table:
    header = table.header or []
    others = [i for i in range(table.label_count, len(header)) if i not in variables]
    if not others:
        raise InputError("it has no column of masses", hint="To count rows, write samples(@file).")
    if len(others) > 1:
        headings = ", ".join(header[i] for i in others)
        hint = "Name every variable, and keep one column of masses."
        raise InputError(f"the masses may be in any of the columns {headings}", hint=hint)
    return table.keeping(variables, others)


def _named_column(table: Table, column: int, name: str) -> Table | None:
    """None where the heading is an outcome that is only spelt like the name of a matrix."""
    header, firsts = table.header or [], [row.cells[0] for row in table.rows]
    is_state = sorted(header[1:]) == sorted(firsts)
    if column < table.label_count or is_state or (name != name.lower() and name not in header):
        return None
    if table.label_count:
        return table.keeping(range(table.label_count), [column])
    has_labels = column > 0 and len(set(firsts)) == len(firsts) and not _starts_with_masses(table)
    return table.keeping([0] if has_labels else [], [column])


def row_named(table: Table, names: Sequence[str]) -> Row | None:
    """Where distributions lie side by side in rows, as `p` and `q`."""
    is_one_list = len(names) == 1 and names[0].islower() and names[0] not in (table.header or [])
    if not is_one_list or table.label_count != 1:
        return None
    return next((row for row in table.rows if row.cells[0] == names[0]), None)


def _is_law_in_two_rows(table: Table) -> bool:
    """Outcomes above their probabilities, as textbooks print them."""
    if table.header or len(table.rows) != 2 or table.width < 3 - table.label_count:
        return False
    outcomes, masses = table.numbers
    if table.label_count:
        first, second = (row.cells[0].lower() for row in table.rows)
        return first in _OUTCOME_LETTERS and bool(_MASS_HEADING.fullmatch(second))
    is_spread = all(0 <= mass < 1 for mass in masses) and total(masses) == 1
    return is_spread and not all(0 <= x <= 1 for x in outcomes)


def _is_stochastic(rows: Sequence[Sequence[Value]]) -> bool:
    if not all(number.is_finite for row in rows for number in row):
        return False
    sums = [total(row) for row in rows]
    return total(sums) == 1 or all(row == 1 for row in sums)


def _ends_in_masses(table: Table) -> bool:
    """Whether the last column alone is headed as masses, so that the others are labels."""
    letters = () if table.label_count else _MASS_LETTERS
    *_, before, last = table.header or ["", ""]
    is_last = _MASS_HEADING.fullmatch(last) or last.lower() in letters
    return bool(is_last) and not _MASS_HEADING.fullmatch(before)


def _starts_with_masses(table: Table) -> bool:
    firsts = [row[0] for row in table.numbers]
    is_headed_so = table.header and _MASS_HEADING.fullmatch(table.header[0])
    return bool(is_headed_so) or (all(0 <= x < 1 for x in firsts) and total(firsts) == 1)


def _starts_with_labels(table: Table, is_list: bool) -> bool:
    """Distinct numbers are labels if the rest are probabilities, or are the one list wanted."""
    cells = [row.cells[0] for row in table.rows]
    if len(set(cells)) < len(cells) or _starts_with_masses(table):
        return False
    if _is_stochastic([row[1:] for row in table.numbers]):
        return True
    firsts = [row[0] for row in table.numbers]
    if is_list and table.width == 2 and firsts == sorted(firsts):
        return True
    if table.header and is_counting(cells):
        hint = "If they are labels, empty their heading, or head a column of masses as count or p."
        raise InputError("the first column may be labels or numbers", hint=hint)
    return False


def is_transposed(table: Table, names: Sequence[str]) -> bool:
    """Whether a grid says that the second of two variables runs down its rows, as `Y\\X` does."""
    if len(names) != 2 or not table.header:
        return False
    down, _, across = table.header[0].partition("\\") if table.label_count else ("", "", "")
    if stated := VARIABLE.match(table.rows[0].cells[0]):
        down = stated[1]
    if stated := VARIABLE.match(table.header[-1]):
        across = stated[1]
    first, second = (name.casefold() for name in names)
    return down.strip().casefold() == second or across.strip().casefold() == first

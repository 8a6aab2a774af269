"""The data of a file as lists and dicts of exact numbers, or as samples."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from exactropy import limits
from exactropy.distributions.files.cells import Row, Sheet, load
from exactropy.distributions.files.layout import Layout, layout_of, without_margins
from exactropy.distributions.files.numerals import Numerals, is_numeral
from exactropy.distributions.masses import entries_of, label_of
from exactropy.errors import ExactropyError, InputError
from exactropy.exact.value import Value, total

Labels = Sequence[Hashable] | None

_MASS_HEADING = re.compile(
    r"[pqnw]|p\(.*\)|prob.*|counts?|freq.*|weights?|mass|share|percent.*|%|概率|频数|频率|次数|计数|权重|数量",
    re.IGNORECASE,
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in any error."""
    try:
        yield
    except ExactropyError as error:
        error.cause = f"{path}: {error.cause}"
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text", hint="Save it as UTF-8.") from None


def numbers_in(path: Path, names: Sequence[str] = (), *, is_list: bool = False) -> Any:
    """A list or table; a dict wherever the file names outcomes. `names` are what it will be called.

    One name picks the column of that name. Several that each head a column make those columns
    the outcomes of a joint table in long form.
    """
    data = load(path)
    if not isinstance(data, Sheet):
        return _exact(data, 0)
    if is_list and names and names[0] not in (headings := layout_of(data).header or []):
        raise InputError(f"it has no column {names[0]}", hint=f"It has {', '.join(headings)}.")
    layout = _labelled(layout_of(data), names, is_list)
    rows, labels, columns = layout.numbers(), layout.row_labels(), layout.column_labels()
    if layout.width == 1:
        return _keyed(labels, [number for (number,) in rows])
    if len(rows) == 1 and len(names) < 2:
        return _keyed(columns, rows[0])
    return _keyed(labels, [_keyed(columns, row) for row in rows])


def _keyed(labels: list[Hashable] | None, entries: list[Any]) -> Any:
    return entries if labels is None else dict(zip(labels, entries, strict=True))


def _exact(data: Any, depth: int) -> Any:
    limits.NESTING.enforce(depth)
    if isinstance(data, dict):
        labels = [Numerals([]).label(key.strip()) for key in data]
        if len(set(labels)) < len(labels):
            raise InputError("two keys name the same outcome")
        return _keyed(labels, [_exact(entry, depth + 1) for entry in data.values()])
    if isinstance(data, list) or getattr(data, "shape", None):
        return [_exact(entry, depth + 1) for entry in data]
    if data is None or isinstance(data, bool):
        raise InputError(f"{'null' if data is None else str(data).lower()} is not a number")
    return Numerals([]).value(data.strip(), "in it") if isinstance(data, str) else Value(data)


def _labelled(layout: Layout, names: Sequence[str], is_list: bool) -> Layout:
    """Settle which columns are labels, where numbers could be either."""
    header = layout.header or []
    folded = [cell.casefold() for cell in header]
    named = [folded.index(name.casefold()) for name in names if name.casefold() in folded]
    if len(names) > 1 and len(named) == len(names) == len(header) - 1:
        return layout.keeping([*named, *(set(range(len(header))) - set(named))], len(names))
    if len(names) == 1 and named and named[0] >= max(1, layout.label_count):
        has_labels = layout.label_count or not _MASS_HEADING.fullmatch(header[0])
        count = layout.label_count or int(has_labels)
        return layout.keeping([*range(count), named[0]], count)
    if len(names) == 1 and named == [0] and all(map(_MASS_HEADING.fullmatch, header)):
        return layout.keeping([0], 0)
    if layout.width == 1 or len(layout.rows) == 1:
        return layout
    if header and _MASS_HEADING.fullmatch(header[-1]) and not _MASS_HEADING.fullmatch(header[-2]):
        return replace(layout, label_count=len(header) - 1)
    return layout if layout.label_count else _with_numbered_rows(layout, is_list)


def _with_numbered_rows(layout: Layout, is_list: bool) -> Layout:
    """A first column of distinct numbers is labels if only then the rest are probabilities."""
    first = [layout.label(row.cells[0]) for row in layout.rows]
    shifted = replace(layout, label_count=1)
    if is_list and layout.width == 2:
        return shifted
    if len(set(first)) < len(first) or _is_stochastic(layout):
        return layout
    if _is_stochastic(shifted):
        return shifted
    if layout.header and first in (list(range(len(first))), list(range(1, len(first) + 1))):
        hint = "If they are labels, empty their heading, or head a column of masses as count or p."
        raise InputError("the first column may be labels or numbers", hint=hint)
    return layout


def _is_stochastic(layout: Layout) -> bool:
    sums = [total(row) for row in layout.numbers()]
    return total(sums) == 1 or all(row == 1 for row in sums)


def matrix_in(path: Path) -> tuple[list[list[Value]], Labels, Labels]:
    """Rows of numbers, with the labels of the rows and of the columns where there are any."""
    data = load(path)
    if isinstance(data, Sheet):
        layout = layout_of(data)
        return layout.numbers(), layout.row_labels(), layout.column_labels()
    rows, labels = entries_of(_exact(data, 0))
    split = [entries_of(row) for row in rows]
    if len({(len(row), columns) for row, columns in split}) != 1:
        raise InputError("its rows do not all have the same columns")
    columns = split[0][1]
    return [row for row, _ in split], labels, columns


def samples_in(
    path: Path, names: Sequence[str] = ()
) -> tuple[list[tuple[Hashable, ...]], list[str] | None]:
    """A tuple for each sample, and the names of the columns: those in `names`, if it has them."""
    data = load(path)
    if not isinstance(data, Sheet):
        rows, _ = entries_of(data.tolist() if hasattr(data, "tolist") else data)
        return [tuple(map(_sample, row if isinstance(row, list) else [row])) for row in rows], None
    header, body = _header_and_samples(without_margins(data), names)
    is_named = header and names and set(names) <= set(header)
    columns = (
        [header.index(name) for name in names] if header and is_named else range(len(body[0].cells))
    )
    for row in body:
        if not all(row.cells[i] for i in columns):
            raise InputError(f"a value is missing on line {row.line}")
    cells = {row.cells[i] for row in body for i in columns}
    numerals = Numerals(cells, data.delimiter)
    labels = {cell: numerals.label(cell) for cell in cells}
    samples = [tuple(labels[row.cells[i]] for i in columns) for row in body]
    return samples, header and [header[i] for i in columns]


def _sample(entry: Any) -> Hashable:
    if entry is None:
        raise InputError("a sample is null")
    return label_of(Value(entry) if isinstance(entry, Decimal) else entry)


def _header_and_samples(
    rows: list[Row], names: Sequence[str]
) -> tuple[list[str] | None, list[Row]]:
    """The first row is the header, unless it has a number or a value that recurs below it."""
    counts = [Counter(column) for column in zip(*(row.cells for row in rows), strict=True)]

    def is_header(row: Row) -> bool:
        pairs = zip(row.cells, counts, strict=True)
        return all(count[cell] == 1 and not is_numeral(cell) for cell, count in pairs)

    start = max(
        (
            i
            for i, row in enumerate(rows[:5])
            if row.follows_gap and all(map(is_header, rows[: i + 1]))
        ),
        default=0,
    )
    start = next(
        (i for i, row in enumerate(rows[:5]) if names and set(names) <= set(row.cells)), start
    )
    first, *body = rows[start:]
    if not is_header(first):
        return None, rows[start:]
    if not body:
        raise InputError("it has a header but no samples")
    if len(counts) == 1 and is_header(body[0]) and " " in first.cells[0]:
        hint = "Remove a title, or leave an empty row below it."
        raise InputError(f"line {body[0].line} may be the header or a sample", hint=hint)
    return first.cells, body

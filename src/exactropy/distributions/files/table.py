"""A table of numbers with its header and labels, once they have been told apart."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from exactropy.caching import cached_property
from exactropy.distributions.files.cells import Row
from exactropy.distributions.files.numerals import Column, Numerals
from exactropy.errors import InputError
from exactropy.exact.value import Value

#: The `X=` with which a heading or a label may begin.
VARIABLE = re.compile(r"^([A-Za-z]\w*)\s*=\s*")


@dataclass(frozen=True)
class Table:
    """The first `label_count` columns name the rows, and the others hold numbers."""

    header: list[str] | None
    rows: list[Row]
    label_count: int
    numerals: Numerals

    @property
    def width(self) -> int:
        """Of the numbers."""
        return len(self.rows[0].cells) - self.label_count

    @cached_property
    def columns(self) -> list[Column]:
        """Of the numbers."""
        return [self._column(self.label_count + i) for i in range(self.width)]

    def _column(self, i: int) -> Column:
        values = (self.numerals.value(row.cells[i], row.place) for row in self.rows)
        return self.numerals.decimals([row.cells[i] for row in self.rows]) or Column(list(values))

    @cached_property
    def numbers(self) -> list[list[Value]]:
        return list(map(list, zip(*(column.values() for column in self.columns), strict=True)))

    def row_labels(self) -> list[Hashable] | None:
        if not self.label_count:
            return None
        columns = [
            [self._label(row.cells[i], row.place) for row in self.rows]
            for i in range(self.label_count)
        ]
        labels = columns[0] if self.label_count == 1 else list(zip(*columns, strict=True))
        if len(set(labels)) < len(labels) or any("" in column for column in columns):
            self._blame_row(list(zip(*columns, strict=True)))
        return list(labels)

    def _blame_row(self, labels: list[tuple[Hashable, ...]]) -> None:
        seen = set()
        for row, parts in zip(self.rows, labels, strict=True):
            if "" in parts:
                raise InputError(f"line {row.line} has no label")
            if parts in seen:
                raise InputError(f"line {row.line} repeats the label {', '.join(map(str, parts))}")
            seen.add(parts)

    def column_labels(self) -> list[Hashable] | None:
        if self.header is None:
            return None
        labels = [self._label(cell, "in the header") for cell in self.header[self.label_count :]]
        if len(set(labels)) < len(labels):
            raise InputError("two columns have the same heading")
        return labels

    def _label(self, cell: str, place: str) -> Hashable:
        return self.numerals.label(VARIABLE.sub("", cell) if "=" in cell else cell, place)

    def with_labels(self, count: int) -> Table:
        return replace(self, label_count=count)

    def keeping(self, labels: Sequence[int], numbers: Sequence[int]) -> Table:
        """The table with just these columns as its labels, and these as its numbers."""
        columns = [*labels, *numbers]
        header = self.header and [self.header[i] for i in columns]
        return Table(
            header, [row.keeping(columns) for row in self.rows], len(labels), self.numerals
        )


def columns_named(header: Sequence[str], names: Sequence[str]) -> list[int] | None:
    """The places of all the names among the headings, in the same case or else in any."""
    for spelt in (str, str.casefold):
        headings = list(map(spelt, header))
        if names and all(spelt(name) in headings for name in names):
            return [headings.index(spelt(name)) for name in names]
    return None


def no_column(header: Sequence[str], names: Sequence[str]) -> InputError:
    missing = next(name for name in names if not columns_named(header, [name]))
    hint = f"It has {', '.join(filter(None, header))}." if header else "It has no header."
    return InputError(f"it has no column {missing}", hint=hint)

"""Finding the table in a sheet: titles, the header, labels, the numbers, totals and notes."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from exactropy.distributions.files.cells import Row, Sheet, without_empty_columns
from exactropy.distributions.files.numerals import Numerals, is_numeral
from exactropy.errors import InputError
from exactropy.exact.value import Value, total

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|all|Σ|合计|总计|总和", re.IGNORECASE)
_MISSING = re.compile(
    r"|n/?a|nan|null|none|[-–—?]|#.*[!?A]|[0-9]+[-/][A-Za-z]{3}|[0-9.,]+.?|.*[0-9][.,][0-9].*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """A table whose first `label_count` columns name its rows, and whose others hold numbers."""

    header: list[str] | None
    rows: list[Row]
    label_count: int
    numerals: Numerals

    @property
    def width(self) -> int:
        return len(self.rows[0].cells) - self.label_count

    @property
    def headings(self) -> list[str] | None:
        return self.header and self.header[self.label_count :]

    def numbers(self) -> list[list[Value]]:
        return [
            [self.numerals.value(c, f"on line {row.line}") for c in row.cells[self.label_count :]]
            for row in self.rows
        ]

    def label(self, cell: str) -> Hashable:
        """An outcome; `X=0` names the outcome 0."""
        return self.numerals.label(re.sub(r"^[A-Za-z]\w*\s*=\s*", "", cell))

    def row_labels(self) -> list[Hashable] | None:
        if not self.label_count:
            return None
        keys = [tuple(map(self.label, row.cells[: self.label_count])) for row in self.rows]
        seen: set[Hashable] = set()
        for key, row in zip(keys, self.rows, strict=True):
            if key in seen or "" in key:
                fault = (
                    "has no label" if "" in key else f"repeats the label {', '.join(map(str, key))}"
                )
                raise InputError(f"line {row.line} {fault}")
            seen.add(key)
        return [key if self.label_count > 1 else key[0] for key in keys]

    def column_labels(self) -> list[Hashable] | None:
        labels = [self.label(cell) for cell in self.headings or []]
        if len(set(labels)) < len(labels):
            raise InputError("two columns have the same heading")
        return labels or None

    def keeping(self, columns: Sequence[int], label_count: int) -> Layout:
        rows = [row._replace(cells=[row.cells[i] for i in columns]) for row in self.rows]
        header = self.header and [self.header[i] for i in columns]
        return replace(self, header=header, rows=rows, label_count=label_count)


def without_margins(sheet: Sheet) -> list[Row]:
    """The rows less the titles above the table, and the notes that a gap parts from its end."""
    rows = sheet.rows
    width = max((_filled(row) for row in rows), default=0)

    def is_margin(row: Row) -> bool:
        return not any(map(is_numeral, row.cells)) and _filled(row) < max(2, width - 1)

    def is_title(row: Row) -> bool:
        is_remark = row.cells[0].startswith("# ") or row.cells[0].endswith((":", "："))
        return is_remark or is_margin(row)

    if not rows:
        raise InputError("it has no rows")
    first = next((i for i, row in enumerate(rows) if not is_title(row)), 0)
    last = max((i for i, row in enumerate(rows) if not is_margin(row)), default=len(rows) - 1)
    has_notes = last + 1 < len(rows) and (
        rows[last + 1].follows_gap or rows[last + 1].cells[0][:1] == "#"
    )
    if width == 1 and first and not rows[first].follows_gap:
        first -= 1  # the heading of a single column
    return without_empty_columns(rows[first : last + 1 if has_notes else None])


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def layout_of(sheet: Sheet) -> Layout:
    rows = _numbers_last(without_margins(sheet))
    start = next((i for i, row in enumerate(rows) if is_numeral(row.cells[-1])), len(rows))
    if start == len(rows):
        raise InputError("it has no numbers", hint="To count samples, write samples(@file).")
    top = max((i for i in range(start) if rows[i].follows_gap), default=0)
    for row in rows[top:start]:
        if row is not rows[top] or _is_faulty_data(row):
            Numerals([]).value(row.cells[-1], f"on line {row.line}")
    start += start + 1 < len(rows) and _is_numbered_header(*rows[start : start + 2])
    header = rows[start - 1].cells if start else None
    body = [
        row
        for row in rows[start:]
        if not (row.cells == header and any(map(str.isalpha, "".join(header))))
    ]
    label_count = _label_count(header, body)
    _require_no_lost_row(sheet, body[0], is_exposed=bool(label_count and not header))
    numerals = Numerals((c for row in body for c in row.cells[label_count:]), sheet.delimiter)
    return _without_totals(Layout(header, body, label_count, numerals))


def _numbers_last(rows: list[Row]) -> list[Row]:
    """Words to the right of the numbers are the labels if there are no others, and else remarks."""
    columns = list(zip(*(row.cells for row in rows), strict=True))
    numeric = [
        i for i, column in enumerate(columns) if any(map(is_numeral, column[-len(rows) + 1 :]))
    ]
    if not numeric or numeric[-1] == len(columns) - 1:
        return rows
    end = numeric[-1] + 1
    are_labels = numeric[0] == 0 and len(set(columns[end])) == len(rows) and all(columns[end][1:])
    order = [end] * are_labels + list(range(end))
    return [row._replace(cells=[row.cells[i] for i in order]) for row in rows]


def _is_faulty_data(row: Row) -> bool:
    """Whether what stands where a header would looks like data with a fault in it."""
    last = row.cells[-1]
    return bool(_MISSING.fullmatch(last) and (last or any(map(is_numeral, row.cells))))


def _require_no_lost_row(sheet: Sheet, first: Row, is_exposed: bool) -> None:
    """One word just above labelled numbers may be a title, or a label that lacks its number."""
    above = [row for row in sheet.rows if row.line < first.line]
    if is_exposed and above and not first.follows_gap and " " not in max(above[-1].cells):
        hint = "Add the number; or if this is a title, leave an empty row below it."
        raise InputError(f"a number may be missing on line {above[-1].line}", hint=hint)


def _is_numbered_header(first: Row, second: Row) -> bool:
    corner = first.cells[0]
    if len(first.cells) < 3 and corner:
        return False
    is_odd_one_out = not is_numeral(corner) and is_numeral(second.cells[0])
    return not corner or is_odd_one_out or bool(re.search(r"\\|^p\(", corner, re.IGNORECASE))


def _label_count(header: list[str] | None, body: list[Row]) -> int:
    """Columns up to the last that is mostly words are labels, as is one under an empty corner."""
    columns = list(zip(*(row.cells for row in body), strict=True))[:-1]
    wordy = [2 * sum(map(is_numeral, column)) < len(column) for column in columns]
    count = max((i + 1 for i, is_wordy in enumerate(wordy) if is_wordy), default=0)
    if count or not (header and columns):
        return count
    corner, *headings = header
    names_both = not corner or "\\" in corner or corner.lower().startswith("p(")
    unlike_rest = all("=" in h or is_numeral(h) for h in headings) and not (
        "=" in corner or is_numeral(corner)
    )
    return int(names_both or unlike_rest or bool(_TOTAL.fullmatch(body[-1].cells[0])))


def _without_totals(layout: Layout) -> Layout:
    """Drop a last row or column that is headed as a total, once it proves to be one."""
    last = layout.rows[-1]
    if layout.label_count and layout.rows[1:] and _TOTAL.fullmatch(last.cells[0]):
        _require_totals(list(zip(*layout.numbers(), strict=True)), f"line {last.line}")
        layout = replace(layout, rows=layout.rows[:-1])
    if layout.header and layout.width > 2 and _TOTAL.fullmatch(layout.header[-1]):
        _require_totals(layout.numbers(), "the last column")
        layout = layout.keeping(range(len(layout.header) - 1), layout.label_count)
    return layout


def _require_totals(lines: Sequence[Sequence[Value]], place: str) -> None:
    if any(total(parts) != whole for *parts, whole in lines):
        hint = "Correct it, remove it, or rename it if it is an outcome."
        raise InputError(f"{place} is headed as a total, but is not the total", hint=hint)

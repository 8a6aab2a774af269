"""A data file as rows of cells, or as nested lists and dicts."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from exactropy import limits
from exactropy.errors import InputError

FILE_SIZE = limits.Limit("the size of a data file in bytes", 500_000_000)

_DECIMAL_COMMA = re.compile(r"[01],[0-9]+(?:[eE]-?[0-9]{1,3})?|[0-9]+,[0-9]+ ?%")


class Row(NamedTuple):
    line: int
    cells: list[str]
    #: Whether an empty row stands between this one and the one before.
    follows_gap: bool = False


class Sheet(NamedTuple):
    """The rows that are not empty, all of one length, without the columns that are."""

    rows: list[Row]
    delimiter: str = ","


def load(path: Path) -> Any:
    """A `Sheet`, or the data of a file that has a structure of its own."""
    if path.suffix.lower() == ".npy":
        return _array(path)
    text = text_of(path)
    return _json(text) if path.suffix.lower() == ".json" else _delimited(text)


def text_of(path: Path) -> str:
    FILE_SIZE.enforce(path.stat().st_size)
    text = path.read_text("utf-8-sig")
    if "\0" in text:
        raise UnicodeError
    return text


def _array(path: Path) -> Any:
    import numpy

    FILE_SIZE.enforce(path.stat().st_size)
    try:
        return numpy.array(numpy.load(path, mmap_mode="r", allow_pickle=False))
    except (ValueError, EOFError) as error:
        raise InputError(f"it is not an array of numbers or text: {error}") from None


def _json(text: str) -> Any:
    def once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise InputError(f"the key {key!r} appears twice")
        return dict(pairs)

    try:
        data = json.loads(text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=once)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    if not (isinstance(data, list) and data and all(isinstance(row, dict) for row in data)):
        return data
    columns = list(dict.fromkeys(key for record in data for key in record))
    records = [["" if r.get(key) is None else str(r[key]) for key in columns] for r in data]
    return Sheet([Row(number, cells) for number, cells in enumerate([columns, *records])])


def _delimited(text: str) -> Sheet:
    if declared := re.match(r'"?sep=(.)"?\n', text):
        return _split("\n" + text[declared.end() :], declared[1])
    sheets = [_split(text, mark) for mark in "\t;|，," if mark in text] or [_split(text, ",")]
    sheet = next((sheet for sheet in sheets if _is_divided(sheet)), sheets[-1])
    return _split(text, ";") if sheet.delimiter == "," and _is_one_column(sheet) else sheet


def _is_divided(sheet: Sheet) -> bool:
    """Whether the delimiter divides most rows, and not just a title or a label."""
    divided = sum(sum(map(bool, row.cells)) > 1 for row in sheet.rows)
    return 2 * divided > len(sheet.rows) or (
        divided > 1 and sum(map(bool, sheet.rows[-1].cells)) > 1
    )


def _is_one_column(sheet: Sheet) -> bool:
    """Whether the commas are decimal ones: `0,25` on each line, and the lines sum to 1."""
    lines = [",".join(row.cells) for row in sheet.rows if len(row.cells) > 1 and row.cells[1]]
    if not all(map(_DECIMAL_COMMA.fullmatch, lines)):
        return False
    whole = sum(Fraction(line.replace(",", ".").rstrip(" %")) for line in lines if len(line) < 40)
    return whole == (100 if lines and lines[0].endswith("%") else 1)


def _split(text: str, delimiter: str) -> Sheet:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    follows_gap = False
    try:
        for record in reader:
            cells = [cell.strip().strip("\u200b\ufeff\x1a") for cell in record]
            if any(cells):
                rows.append(Row(reader.line_num, cells, follows_gap))
            follows_gap = not any(cells)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} cannot be read: {error}") from None
    return Sheet(without_empty_columns(rows), delimiter)


def without_empty_columns(rows: list[Row]) -> list[Row]:
    used = sorted({i for row in rows for i, cell in enumerate(row.cells) if cell})
    limits.OUTCOMES.enforce(len(used) * len(rows) // 4)
    return [
        row._replace(cells=[row.cells[i] if i < len(row.cells) else "" for i in used])
        for row in rows
    ]

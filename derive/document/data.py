"""Data sets, from Python sequences and CSV files, as exact fractions."""

from __future__ import annotations

import csv
import re
from fractions import Fraction
from io import StringIO
from numbers import Rational, Real
from pathlib import Path
from typing import Any

from derive.terms.errors import LimitError, UsageError
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE

Rows = list[list[Fraction]]

MAX_ROWS = 200
MAX_BYTES = 1_000_000
_NUMBER = re.compile(r"[-+]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?|[-+]?\d{1,30}/[1-9]\d{0,30}")
_DECIMAL_COMMA = re.compile(r"[-+]?(\d+,(\d{1,2}|\d{4,})|0,\d+)")


def as_rows(symbol: Symbol, value: Any) -> Rows:
    """A number, a sequence of numbers, or a sequence of rows."""
    value = value.tolist() if hasattr(value, "tolist") else value
    listed = list(value) if isinstance(value, list | tuple | range) else [value]
    if symbol.shape[0] is ONE and not any(isinstance(row, list | tuple) for row in listed):
        listed = [listed]
    rows = [list(row) if isinstance(row, list | tuple) else [row] for row in listed]
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise UsageError(f"the data for {symbol} must be rows of equal length, and not empty")
    if max(len(rows), len(rows[0])) > MAX_ROWS:
        raise LimitError(f"the data for {symbol} have more than {MAX_ROWS} rows or columns; a worked example is small")
    return [[_exact(cell, f"the data for {symbol}") for cell in row] for row in rows]


def _exact(cell: Any, where: str) -> Fraction:
    if isinstance(cell, Rational):
        return Fraction(int(cell.numerator), int(cell.denominator))
    # A measurement means the decimal that it prints as.
    text = repr(float(cell)) if isinstance(cell, Real) else str(cell).strip().replace("−", "-")
    if not _NUMBER.fullmatch(text):
        raise UsageError(f"{where}: {cell!r} is not a number; write numbers as 1234.5, with no separator or unit")
    return Fraction(text)


def read_columns(path: Path, wanted: dict[str, Any]) -> dict[str, Rows]:
    """For each name, the columns listed for it: headings in the file, or numbers that fill a column."""
    lists = {name: list(value) if isinstance(value, list | tuple) else [value] for name, value in wanted.items()}
    headings = {column for columns in lists.values() for column in columns if isinstance(column, str)}
    records = _records(path, headings)
    return {
        name: [[record[c] if isinstance(c, str) else _exact(c, name) for c in columns] for record in records]
        for name, columns in lists.items()
    }


def _records(path: Path, headings: set[str]) -> list[dict[str, Fraction]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LimitError(f"{path} is larger than {MAX_BYTES // 10**6} MB; a worked example is small")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as problem:
        raise UsageError(f"cannot read {path}: {problem.strerror}") from problem
    except UnicodeDecodeError as problem:
        raise UsageError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from problem
    for delimiter in ",;\t":
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, cells) for row in reader if any(cells := [cell.strip() for cell in row])]
        for start, (_, cells) in enumerate(rows):
            header = _matched(cells, headings)
            if headings <= set(header):
                if twice := sorted(heading for heading in headings if header.count(heading) > 1):
                    raise UsageError(f"{path} has more than one column called {twice[0]!r}")
                return [_record(f"{path}:{line}", header, row, headings, delimiter) for line, row in rows[start + 1 :]]
    wanted, start_of_file = ", ".join(map(repr, sorted(headings))), text.strip().partition("\n")[0][:80]
    raise UsageError(f"{path} has no row with the headings {wanted}; it starts {start_of_file!r}")


def _matched(header: list[str], headings: set[str]) -> list[str]:
    """Capitals count only where they tell two columns apart."""
    missing = {heading.casefold(): heading for heading in sorted(headings - set(header))}
    return [cell if cell in headings else missing.get(cell.casefold(), cell) for cell in header]


def _record(where: str, header: list[str], cells: list[str], headings: set[str], delimiter: str) -> dict[str, Fraction]:
    if any(cells[len(header) :]):
        raise UsageError(f"{where}: this row has more cells than there are headings")
    named = dict(zip(header, cells, strict=False))
    record = {}
    for heading in sorted(headings):
        cell = named.get(heading, "").replace("−", "-")
        if delimiter != "," and _DECIMAL_COMMA.fullmatch(cell):
            cell = cell.replace(",", ".")
        record[heading] = _exact(cell, f"{where}, column {heading}")
    return record

"""Data given in Python, as numbers, lists or arrays."""

from __future__ import annotations

from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from derive.document.data.cells import is_missing, number
from derive.document.data.limits import need_modest
from derive.document.data.wording import HOW_TO_DROP, dropped
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE

Rows = list[list[Fraction]]
_RowsWithGaps = list[list[Fraction | None]]


def from_arrays(values: dict[Symbol, Any], *, drop: bool) -> tuple[dict[Symbol, Rows], list[str]]:
    """The rows for each symbol, and the sentences that the page owes its reader."""
    data = {symbol: _rows(symbol, value) for symbol, value in values.items()}
    gaps = [(symbol, k) for symbol, rows in data.items() for k, row in enumerate(rows) if any(x is None for x in row)]
    if not gaps:
        return {symbol: _kept(rows, set(), set()) for symbol, rows in data.items()}, []
    first, place = gaps[0]
    axis, length = first.shape[0], len(data[first])
    if not drop:
        raise UsageError(f"the data for {first} lack a value in row {place + 1}; {HOW_TO_DROP}")
    if other := next((symbol for symbol, _ in gaps if symbol.shape[0] is not axis or axis is ONE), None):
        raise UsageError(f"the data for {other} lack a value, and only the rows of observations can be dropped")
    places = {k for _, k in gaps}
    if len(places) == length:
        raise UsageError("every row of the data lacks a value")
    for symbol, rows in data.items():
        if any(
            size is axis and count != length
            for size, count in zip(symbol.shape, (len(rows), len(rows[0])), strict=True)
        ):
            raise UsageError(f"the data for {symbol} do not fit those for {first}, which have {length:,} rows")
    kept = {s: _kept(rows, *(places if size is axis else set() for size in s.shape)) for s, rows in data.items()}
    return kept, [dropped(len(places), length)]


def _kept(rows: _RowsWithGaps, lost_rows: set[int], lost_columns: set[int]) -> Rows:
    return [
        [x for c, x in enumerate(row) if x is not None and c not in lost_columns]
        for r, row in enumerate(rows)
        if r not in lost_rows
    ]


def _listed(value: Any) -> Any:
    """NumPy's and SymPy's arrays, and pandas' series and tables, as lists."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.to_numpy().tolist() if hasattr(value, "to_numpy") else value


def _rows(symbol: Symbol, value: Any) -> _RowsWithGaps:
    """From a number, a sequence of numbers, or a sequence of rows."""
    what, value = f"the data for {symbol}", _listed(value)
    listed = value if isinstance(value, list | tuple | range) else [value]
    need_modest(what, len(listed), 1)
    listed = list(map(_listed, listed))
    if symbol.shape[0] is ONE and not any(isinstance(row, list | tuple) for row in listed):
        listed = [listed]
    rows = [row if isinstance(row, list | tuple) else [row] for row in listed]
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise UsageError(f"{what} must be rows of equal length, and not empty")
    need_modest(what, len(rows), len(rows[0]))
    return [[exact(cell, what) for cell in row] for row in rows]


def exact(cell: Any, what: str) -> Fraction | None:
    """None for a missing value."""
    if isinstance(cell, Rational):
        return Fraction(int(cell.numerator), int(cell.denominator))
    # A measurement means the decimal that it prints as.
    text = repr(float(cell)) if isinstance(cell, Real) else str(cell).strip()
    if cell is None or is_missing(text):
        return None
    if "," in text or (value := number(text, ".")) is None:
        raise UsageError(f"{what}: {cell!r} is not a number; write numbers as 1234.5, with no separator or unit")
    return value

"""The columns of a CSV file as numbers: measurements as they stand, and categories as indicators."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from derive.document.data.arrays import Rows, exact
from derive.document.data.cells import MARKS, is_missing, is_number, number, possible_marks
from derive.document.data.limits import MAX_LEVELS, need_modest
from derive.document.data.summaries import summary_lines
from derive.document.data.tables import Table, folded, read_table
from derive.document.data.wording import HOW_TO_DROP, coded, dropped
from derive.document.items import listed
from derive.terms.errors import LimitError, UsageError
from derive.terms.nodes import Symbol

Column = list[Fraction]
_INDICATOR = (Fraction(0), Fraction(1))


def from_file(
    path: Path,
    wanted: dict[Symbol, Any],
    *,
    drop: bool,
    decimal: str | None,
    base_levels: Mapping[str, Any],
    summary_rows: Collection[int] | None,
) -> tuple[dict[Symbol, Rows], list[str]]:
    """The rows for each symbol, and the sentences that the page owes its reader.

    `wanted` lists a symbol's columns: headings in the file, or numbers that fill a column.
    """
    lists = {symbol: list(value) if isinstance(value, list | tuple) else [value] for symbol, value in wanted.items()}
    headings = list(dict.fromkeys(each for listing in lists.values() for each in listing if isinstance(each, str)))
    if not headings or not all(lists.values()):
        raise UsageError(f"name the columns to take from {path}, as in X=[1, 'speed'], Y='distance'")
    if unknown := [heading for heading in base_levels if heading not in headings]:
        raise UsageError(f"base_levels= names {unknown[0]!r}, which is not among the columns taken")
    table = read_table(path, headings)
    mark = decimal or _decimal_mark(table)
    _leave_out_summaries(table, mark or ".", summary_rows)
    sentences = _leave_out_incomplete(table, drop)
    columns: dict[str, list[Column]] = {}
    for heading in headings:
        if heading in base_levels or _is_categorical(table.column(table.places[heading])):
            columns[heading], sentence = _indicators(table, heading, base_levels)
            sentences.append(sentence)
        else:
            columns[heading] = [_measurements(table, heading, mark)]
    return {symbol: _side_by_side(symbol, lists[symbol], columns, len(table.rows)) for symbol in lists}, sentences


def _side_by_side(symbol: Symbol, listing: list[Any], columns: dict[str, list[Column]], length: int) -> Rows:
    what, chosen = f"the data for {symbol}", []
    for each in listing:
        if isinstance(each, str):
            chosen += columns[each]
        elif (constant := exact(each, what)) is None:
            raise UsageError(f"{what}: {each!r} is neither a heading nor a number")
        else:
            chosen.append([constant] * length)
    need_modest(what, length, len(chosen))
    return [list(row) for row in zip(*chosen, strict=True)]


# Rows that are left out


def _leave_out_summaries(table: Table, mark: str, named: Collection[int] | None) -> None:
    if named is None:
        if lines := summary_lines(table, mark):
            cells = next(row.cells for row in table.rows if row.line == lines[0])
            raise UsageError(
                f"{table.path}:{lines[0]}: the row {table.delimiter.join(cells)[:60]!r} looks like a summary of the "
                f"others. Give doc.data summary_rows={lines} to leave it out, or summary_rows=[] to keep it"
            )
        return
    if absent := set(named) - {row.line for row in table.rows}:
        raise UsageError(f"summary_rows= names line {min(absent)}, and no row of data in {table.path} starts there")
    table.rows = [row for row in table.rows if row.line not in named]


def _leave_out_incomplete(table: Table, drop: bool) -> list[str]:
    rows, places = table.rows, table.places
    gaps = {cell for place in places.values() for cell in set(table.column(place)) if is_missing(cell)}
    if gaps and not drop:
        row, heading = next((row, h) for row in rows for h, place in places.items() if row.cells[place] in gaps)
        shown = f" ({cell})" if (cell := row.cells[places[heading]]) else ""
        raise UsageError(f"{table.path}:{row.line}, column {heading}: the value is missing{shown}; {HOW_TO_DROP}")
    if gaps:
        table.rows = [row for row in rows if not any(row.cells[place] in gaps for place in places.values())]
    if not table.rows:
        raise UsageError(f"{table.path} has no complete row of data")
    return [dropped(len(rows) - len(table.rows), len(rows))] if gaps else []


# Measurements


def _marks_shown(cells: Collection[str]) -> set[str]:
    """The decimal marks that some of these numbers can only have. Columns of words or dates show none."""
    shown = set()
    for cell in set(cells):
        marks = possible_marks(cell) if "." in cell or "," in cell else MARKS
        if len(marks) == 1:
            shown.add(marks[0])
        elif not marks and not is_missing(cell):
            return set()
    return shown


def _decimal_mark(table: Table) -> str | None:
    """The file's own, if it shows just one. The columns that are taken speak first."""
    shown = _marks_in(table, table.places.values())
    if not shown and table.delimiter != ",":
        shown = _marks_in(table, range(len(table.rows[0].cells)))
    return shown.pop() if len(shown) == 1 else None


def _marks_in(table: Table, places: Iterable[int]) -> set[str]:
    return {mark for place in places for mark in _marks_shown(table.column(place))}


def _measurements(table: Table, heading: str, mark: str | None) -> Column:
    cells = table.column(table.places[heading])
    if mark is None and len(shown := _marks_shown(cells)) == 1:
        mark = shown.pop()
    # Between commas, 1.250 has a decimal point unless something says otherwise.
    marked = any("," in cell or ("." in cell and table.delimiter != ",") for cell in cells)
    marks = MARKS if marked and not mark else [mark or "."]
    values = {cell: _only_reading(cell, marks) for cell in set(cells)}
    if unread := {cell for cell, value in values.items() if value is None}:
        words = {cell for cell in unread if not is_number(cell)}
        place = next(k for k, cell in enumerate(cells) if cell in (words or unread))
        raise UsageError(
            f"{table.path}:{table.rows[place].line}, column {heading}: {_fault(cells[place], mark, heading)}"
        )
    return [value for cell in cells if (value := values[cell]) is not None]


def _only_reading(cell: str, marks: Sequence[str]) -> Fraction | None:
    readings = [value for mark in marks if (value := number(cell, mark)) is not None]
    return readings[0] if readings and readings[0] == readings[-1] else None


def _fault(cell: str, mark: str | None, heading: str) -> str:
    if not is_number(cell):
        return (
            f"{cell!r} is not a number. Write numbers with no unit; or, if the column holds categories, "
            f"name its base level: base_levels={{{heading!r}: ...}}"
        )
    if mark:
        return f"{cell!r} does not have the decimal mark of the other numbers"
    return f"{cell!r} depends on the decimal mark, which the file does not show: give doc.data decimal='.' or ','"


# Categories


def _is_categorical(cells: list[str]) -> bool:
    """Only if every cell is a word: a slip or a unit in a column of numbers must not turn it into levels."""
    distinct = set(cells)
    return all(cell[0].isalpha() for cell in distinct) and not any(map(is_number, distinct))


def _in_order(levels: Collection[str]) -> list[str]:
    if all(number(level, ".") is not None for level in levels):
        return sorted(levels, key=lambda level: (number(level, "."), level))
    return sorted(levels, key=lambda level: (folded(level), level))


def _indicators(table: Table, heading: str, base_levels: Mapping[str, Any]) -> tuple[list[Column], str]:
    cells, where = table.column(table.places[heading]), f"{table.path}, column {heading}"
    levels = _in_order(set(cells))
    if len(levels) > MAX_LEVELS:
        raise LimitError(f"{where}: {len(levels):,} levels, such as {levels[0]!r}; at most {MAX_LEVELS} can be coded")
    if len(levels) == 1:
        raise UsageError(f"{where}: every row has {levels[0]!r}, and a category needs two levels or more")
    _refuse_lookalikes(table, heading, levels)
    chosen = base_levels.get(heading, levels[0])
    base = None if chosen is None else str(chosen)
    if base is not None and base not in levels:
        raise UsageError(f"{where}: no row has the level {base!r}; the levels are {listed(list(map(repr, levels)))}")
    indicated = [level for level in levels if level != base]
    return [[_INDICATOR[cell == level] for cell in cells] for level in indicated], coded(heading, indicated, base)


def _refuse_lookalikes(table: Table, heading: str, levels: list[str]) -> None:
    cells = table.column(table.places[heading])
    for first, second in pairwise(levels):
        value = number(first, ".")
        if folded(first).rstrip(".") == folded(second).rstrip(".") or (
            value is not None and value == number(second, ".")
        ):
            line = table.rows[cells.index(min(first, second, key=cells.count))].line
            raise UsageError(
                f"{table.path}:{line}, column {heading}: {first!r} and {second!r} look like one level; spell them alike"
            )

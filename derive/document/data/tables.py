"""The table in a CSV file: its headings, and its rows with their cells under the right ones."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from derive.document.data.cells import is_missing, is_number
from derive.document.data.limits import MAX_BYTES, MAX_ROWS, need_modest
from derive.document.system.text_files import read_text
from derive.terms.errors import LimitError, UsageError

_LINES_SEARCHED = 200  # for the headings
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".numbers", ".dta", ".sav", ".rds", ".rdata", ".parquet", ".zip", ".gz")
_NOTE = re.compile(r"(sources?|notes?|quellen?|fuente|fonte)\s*:", re.I)


class Row(NamedTuple):
    line: int
    cells: list[str]
    set_apart: bool = False  # a blank row comes before it


@dataclass
class Table:
    path: Path
    delimiter: str
    places: dict[str, int]  # of the wanted headings
    rows: list[Row]  # each has a cell under every heading of the file

    def column(self, place: int) -> list[str]:
        return [row.cells[place] for row in self.rows]


def read_table(path: Path, headings: Sequence[str]) -> Table:
    lines = _lines(path)
    delimiter, header = _header(path, lines, headings)
    matched = _matched(header.cells, headings)
    if twice := [heading for heading in headings if matched.count(heading) > 1]:
        raise UsageError(f"{path} has more than one column called {twice[0]!r}")
    below = _rows(path, lines, delimiter, header.line)
    rows = _without_footer(path, list(islice(below, MAX_ROWS + _LINES_SEARCHED)), len(matched))
    need_modest(str(path), len(rows), len(headings))
    if not rows:
        raise UsageError(f"{path} has no rows below its headings, on line {header.line}")
    if again := next((row for row in rows if row.cells == header.cells), None):
        raise UsageError(f"{path}:{again.line}: the headings come again here; keep one table in the file")
    table = Table(path, delimiter, {heading: matched.index(heading) for heading in headings}, rows)
    _drop_row_names(table, header, lines)
    _square_off(table, len(matched))
    return table


def _lines(path: Path) -> list[str]:
    if path.suffix.lower() in _NOT_TEXT:
        raise UsageError(f"{path} is not a text file: save it as CSV")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LimitError(f"{path} is larger than {MAX_BYTES // 10**6} MB; take a sample")
        text = unicodedata.normalize("NFC", read_text(path).removesuffix("\x1a"))
    except OSError as problem:
        raise UsageError(f"cannot read {path}: {problem.strerror}") from problem
    return [line.strip(" ") + "\n" for line in text.split("\n")]


def _rows(path: Path, lines: list[str], delimiter: str, above: int) -> Iterator[Row]:
    """Those that are not blank, after the first `above` lines."""
    # Only a quote that never closes takes in the extra line.
    reader = csv.reader([*lines[above:], "\n"], delimiter=delimiter, skipinitialspace=True)
    line, set_apart = above + 1, False
    try:
        for record in reader:
            cells, end = [cell.strip() for cell in record], above + reader.line_num
            if end > line and (end > len(lines) or _hides_rows(lines[line - 1 : end], cells, delimiter)):
                raise _open_quote(path, line)
            if any(cells):
                yield Row(line, cells, set_apart)
            line, set_apart = end + 1, not any(cells)
    except csv.Error:  # a cell too long for the reader
        raise _open_quote(path, line) from None


def _hides_rows(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines is really several rows, between two stray quotes."""
    split = ([part.strip() for part in line.split(delimiter)] for line in lines)
    return sum(len(parts) >= len(cells) and any(map(is_number, parts)) for parts in split) > 1


def _open_quote(path: Path, line: int) -> UsageError:
    return UsageError(f'{path}:{line}: a quote (") opens in this row and does not close in it; close it, or remove it')


def _header(path: Path, lines: list[str], headings: Sequence[str]) -> tuple[str, Row]:
    """The widest row with all the headings: a title may have their words too."""
    top = lines[:_LINES_SEARCHED]
    for delimiters in (",;\t|", " "):
        if found := [(each, row) for each in delimiters if (row := _heading_row(top, each, headings))]:
            return max(found, key=lambda each: len(each[1].cells))
    wanted, start = ", ".join(map(repr, sorted(headings))), "".join(top).strip().partition("\n")[0][:80]
    raise UsageError(f"{path} has no row with the headings {wanted}; it starts {start!r}")


def _heading_row(lines: list[str], delimiter: str, headings: Sequence[str]) -> Row | None:
    """The first row with the headings; or the next, if it has them too. Its line is the one that it ends on."""
    reader, found = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), None
    with suppress(csv.Error):
        for record in reader:
            cells = [cell.strip() for cell in record]
            if set(headings) <= set(_matched(cells, headings)):
                found = Row(reader.line_num, cells)
            elif found and any(cells):
                break
    return found


def folded(words: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", words).casefold().split())


def _matched(cells: list[str], headings: Sequence[str]) -> list[str]:
    """Capitals and spacing count only where they tell two columns apart."""
    missing = {folded(heading): heading for heading in headings if heading not in cells}
    return [cell if cell in headings else missing.get(folded(cell), cell) for cell in cells]


def _without_footer(path: Path, rows: list[Row], width: int) -> list[Row]:
    """Notes below the table are words in the first cell, that no row of data starts with."""
    end = len(rows)
    while end and (_NOTE.match(rows[end - 1].cells[0]) or _is_words(rows[end - 1])):
        end -= 1
    firsts = {row.cells[0] for row in rows[:end]}
    numbers_above = bool(firsts) and all(is_number(cell) or is_missing(cell) for cell in firsts)
    for start, row in enumerate(rows[end:], end):
        first, alone = row.cells[0], not any(row.cells[1:])
        if _NOTE.match(first):
            if not (row.set_apart or numbers_above or _is_words(row)):
                raise UsageError(
                    f"{path}:{row.line}: if this row is a note, put a blank row above it; if not, rename it"
                )
            return rows[:start]
        stands_out = row.set_apart or numbers_above or len(row.cells) == 1
        if alone and stands_out and width > 1 and " " in first and first not in firsts:
            return rows[:start]
    return rows


def _is_words(row: Row) -> bool:
    return not is_missing(row.cells[0]) and not any(map(is_number, row.cells))


def _drop_row_names(table: Table, header: Row, lines: list[str]) -> None:
    """R's write.table gives the column of row names no heading, so that every row has one cell too many."""
    rows, names = table.rows, table.column(0)
    if any(len(row.cells) != len(header.cells) + 1 for row in rows) or len(set(names)) < len(rows):
        return
    counted = names == [str(k) for k in range(1, len(rows) + 1)]
    quoted = all(lines[row.line - 1].startswith('"') for row in (header, *rows))
    if not (quoted or (table.delimiter in "\t " and (counted or not any(map(is_number, names))))):
        return
    if not any(table.column(-1)):
        raise UsageError(
            f"{table.path}:{rows[0].line}: every row has one cell more than there are headings, and ends in an empty "
            "one. If the first cell is the row's name, give that column a heading; if not, remove the last separators"
        )
    table.rows = [row._replace(cells=row.cells[1:]) for row in rows]


def _square_off(table: Table, width: int) -> None:
    # An empty cell past the headings is harmless, unless a number split in two has pushed it there.
    may_be_pushed = any(len(row.cells) == width and not row.cells[-1] for row in table.rows)
    for row in table.rows:
        if len(row.cells) == width:
            continue
        if any(row.cells[width:]) or (may_be_pushed and len(row.cells) > width and row.cells[width - 1]):
            advice = "; a number or a name with a comma in it needs quotes" if table.delimiter == "," else ""
            raise UsageError(f"{table.path}:{row.line}: this row has more cells than there are headings{advice}")
        if table.delimiter == " ":
            raise UsageError(f"{table.path}:{row.line}: this row has too few cells; write NA for a missing value")
        row.cells[:] = (row.cells + [""] * width)[:width]

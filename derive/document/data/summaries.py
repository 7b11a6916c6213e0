"""Rows that sum up the others, which a spreadsheet often has and which are not observations."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from derive.document.data.cells import is_missing, is_number, number
from derive.document.data.tables import Row, Table, folded

_LABEL = re.compile(
    r"(?:(?:grand|sample|overall|column|group) )?"
    r"(?:(?:sub-?)?totals?|sums?|means?|averages?|avg|median|variance|std|st(?:d|andard)?\.? ?dev(?:iation)?|overall|σ"
    r"|summe|(?:ins)?gesamt|mittelwert|durchschnitt|moyenne|somme|suma|promedio|totale|totaal|gemiddelde?|итого|合计|合計)"
    r"(?:[.:]| of .*| ?\(.*\))?|.+ (?:sub-?)?total"
)
# These are names too, so they count only at the foot of the table.
_SHORT_LABEL = re.compile(r"(?:min|max)(?:imum)?|s\.?d|var|n|count|all")
_MIN_ADDED = 3


def summary_lines(table: Table, mark: str) -> list[int]:
    """The lines of the rows that are named as summaries, or stand out and hold the sums or means of those above."""
    found = set(_labelled(table, mark))
    for row in table.rows[-10:]:
        at_foot = row.set_apart or row.line - 1 in found
        if at_foot and any(_SHORT_LABEL.fullmatch(folded(cell).rstrip(".:")) for cell in row.cells):
            found.add(row.line)
    *above, last = table.rows
    if not found and len(above) >= _MIN_ADDED:
        unlabelled = any(not cell and all(row.cells[k] for row in above) for k, cell in enumerate(last.cells))
        stands_out = last.set_apart or unlabelled
        if _adds_up(last, above, table, mark, means=stands_out, at_least=1 if stands_out else 2):
            found.add(last.line)
    return sorted(found)


def _labelled(table: Table, mark: str) -> Iterator[int]:
    """A label that comes more than once may be a level, as "average" is; then the numbers decide."""
    for place in range(len(table.rows[0].cells)):
        counts = Counter(table.column(place))
        labels = {cell for cell in counts if cell[:1].isalpha() and _LABEL.fullmatch(folded(cell))}
        start = 0
        for k, row in enumerate(table.rows if labels else ()):
            if row.cells[place] in labels:
                group, start = table.rows[start:k], k + 1
                if counts[row.cells[place]] == 1 or (len(group) > 1 and _adds_up(row, group, table, mark, means=True)):
                    yield row.line


def _adds_up(row: Row, above: Sequence[Row], table: Table, mark: str, *, means: bool, at_least: int = 1) -> bool:
    """Whether each number in the row is the sum of those above it, or their mean to the decimals that it shows."""
    places = [place for place in table.places.values() if is_number(row.cells[place])]
    for place in places:
        value = number(row.cells[place], mark)
        column = [number(cell, mark) for each in above if not is_missing(cell := each.cells[place])]
        parts = [x for x in column if x is not None]
        if value is None or not parts:
            return False
        total, unit = sum(parts), Fraction(1, 10 ** len(row.cells[place].partition(mark)[2]))
        is_sum = value == total and abs(value) > max(map(abs, parts))
        gap = abs(value - Fraction(total, len(parts)))
        if not (is_sum or (means and (gap == 0 or (unit < 1 and gap <= unit / 2)))):
            return False
    return len(places) >= at_least

"""Worked numbers: the value of a term on a data set."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction

from derive.render.formula.boxes import Box, digits, grid, mark, operation, relation, row, scripted
from derive.render.formula.metrics import LINE
from derive.render.page.blocks import Measure

_WHOLE_DIGITS = 12  # a whole number up to this long is never rounded
_SMALLEST_PLAIN = -5  # the exponent below which a power of ten is written
_MOST_IN_HTML = (100, 24)  # rows and columns; more columns could not be read when the page is printed


def value(rows: Sequence[Sequence[Fraction | float]], figures: int, brackets: str, measure: Measure) -> Box:
    """The value after = or, if it is rounded, ≈. The middle of a matrix too large for the page is left out."""
    lines = _shown(len(rows), _MOST_IN_HTML[0] if measure.flowing else int((measure.height - 6) / LINE))
    most = min(len(rows[0]), _MOST_IN_HTML[1])
    while True:
        columns = _shown(len(rows[0]), most)
        places = [(r, c) for r in lines for c in columns if r is not None and c is not None]
        numbers = {(r, c): _rounded(rows[r][c], figures) for r, c in places}
        cells = [[_cell(numbers, r, c) for c in columns] for r in lines]
        box = cells[0][0] if len(rows) == len(rows[0]) == 1 else grid(cells, brackets)
        if measure.flowing or box.width < 0.8 * measure.width or most <= 3:
            break
        most = min(most - 1, int(most * measure.width / box.width))
    exact = all(isinstance(rows[r][c], Fraction) and Fraction(shown) == rows[r][c] for (r, c), shown in numbers.items())
    return row(relation("=" if exact else r"\approx"), box)


def _shown(count: int, most: int) -> list[int | None]:
    most = max(most, 3)
    return list(range(count)) if count <= most else [*range(most - 2), None, count - 1]


def _cell(numbers: dict[tuple[int, int], Decimal], line: int | None, column: int | None) -> Box:
    if line is not None and column is not None:
        return _number(numbers[line, column])
    return mark(r"\cdots" if line is not None else r"\vdots" if column is not None else r"\ddots")


def _rounded(number: Fraction | float, figures: int) -> Decimal:
    exact = Fraction(number)
    if exact.denominator == 1 and abs(exact) < 10**_WHOLE_DIGITS:
        return Decimal(exact.numerator)
    return Context(prec=figures).divide(exact.numerator, exact.denominator)


def _number(number: Decimal) -> Box:
    size, exponent = number.copy_abs(), number.adjusted()
    if _SMALLEST_PLAIN <= exponent < _WHOLE_DIGITS:
        box = digits(f"{size:f}")
    else:
        power = scripted(digits("10"), above=_number(Decimal(exponent)))
        box = row(digits(f"{size.scaleb(-exponent):f}"), operation(r"\times"), power)
    return row(mark("-"), box, kind="tight") if number < 0 else box

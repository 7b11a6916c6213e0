"""Fitting a display to the page: where its lines break, and where its reasons go."""

from __future__ import annotations

from derive.render.formula.boxes import NOTHING, Box, mark, row, space
from derive.render.formula.line_breaking import lines
from derive.render.formula.metrics import SMALL
from derive.render.page import extents
from derive.render.page.blocks import Display, Measure, Row

_TAG = 4.0  # an equation number, and the gap before it
_GAP = 2.0  # before a reason
_SLACK = 0.8  # for the punctuation, and for errors in the widths
_NARROWEST_REASON = 10.0
_MOST_REASON_LINES = 3


def pack(display: Display, measure: Measure) -> None:
    """Put a short chain with no reasons on one line, and values side by side."""
    rows, room = display.rows, measure.width - _SLACK - _TAG
    if display.role == "values" and not measure.flowing:
        display.rows = _side_by_side(rows, room)
    elif len(rows) > 1 and not measure.stepwise and _is_bare_chain(rows):
        line = row(*(each.lines[0] for each in rows))
        if (rows[0].left or NOTHING).width + line.width <= room:
            display.rows = [Row(rows[0].left, [line], target=rows[-1].target)]


def _is_bare_chain(rows: list[Row]) -> bool:
    annotated = any(each.reason for each in rows) or any(each.target for each in rows[:-1])
    return not annotated and all(each.goes_on for each in rows[1:])


def _side_by_side(rows: list[Row], room: float) -> list[Row]:
    lines: list[Box] = []
    for each in rows:
        whole = row(each.left or NOTHING, *each.lines)
        if lines and lines[-1].width + whole.width + 2.5 <= room:
            lines[-1] = row(lines[-1], mark(","), space(r"\qquad"), whole)
        else:
            lines.append(whole)
    return [Row(None, [line]) for line in lines]


def fit_together(first: Display, second: Display, measure: Measure) -> bool:
    """Whether two displays of steps can share their alignment with nothing broken or wrapped."""
    if measure.stepwise and not measure.flowing:
        return False  # a frame should end between two chains, not inside one
    rows = first.rows + second.rows
    reason = max(extents.width(each.reason) for each in rows) * SMALL
    needed = sum(_widths(rows)) + (reason and reason + _GAP) + _SLACK + _TAG
    return first.role == second.role == "steps" and (measure.flowing or needed <= measure.width)


def fit(display: Display, measure: Measure) -> None:
    """Each row comes with one line, its whole right side."""
    rows = display.rows
    if measure.flowing:
        _give_places_to_break(rows, measure.width)
        return
    room = measure.width - _SLACK - _TAG * (display.numbered or display.ends_proof)
    reason = max(extents.width(each.reason) for each in rows) * SMALL
    _break_lines(rows, room, reason)
    left, right = _widths(rows)
    tallest = max(extents.line_height(line, each.left) for each in rows for line in each.lines)
    scale = min(room / (left + right), (measure.height - 3) / tallest)
    display.size = next((name for name, size in extents.SIZES.items() if size <= scale), "tiny")
    if reason:
        _place_reasons(rows, reason, room - left - right - _GAP, room - left - _GAP)


def _give_places_to_break(rows: list[Row], width: float) -> None:
    for each in rows:
        if each.left and each.left.width > width * 0.6:
            each.lines[:0] = lines(each.left, width, flowing=True)
            each.left = None
        each.lines[-1:] = lines(each.lines[-1], width, flowing=True)


def _break_lines(rows: list[Row], room: float, reason: float) -> None:
    left, right = _widths(rows)
    crowded = reason and len(rows) > 1 and room - left - right - _GAP < min(reason, _NARROWEST_REASON)
    if (left + right > room and left > 0.25 * room) or (crowded and left > 0.3 * room and rows[1].goes_on):
        _unalign(rows, room)
        return
    for each in rows:
        each.lines = lines(each.lines[0], room - left)


def _widths(rows: list[Row]) -> tuple[float, float]:
    return max((each.left or NOTHING).width for each in rows), max(line.width for each in rows for line in each.lines)


def _unalign(rows: list[Row], room: float) -> None:
    """Start every left side at the margin, and indent the links of a chain below theirs."""
    for each, following in zip(rows, [*rows[1:], None], strict=True):
        left, right = each.left or NOTHING, each.lines[0]
        in_chain = each.goes_on or (following and following.goes_on)
        if left is NOTHING and not each.goes_on:
            each.lines = lines(right, room)
        elif not in_chain and left.width + right.width <= room:
            each.lines = [row(left, right)]
        else:
            below = [row(space(r"\quad"), line) for line in lines(right, room - 1)]
            each.lines = below if left is NOTHING else [*lines(left, room), *below]
        each.left = None


def _place_reasons(rows: list[Row], widest: float, beside: float, below: float) -> None:
    if widest <= beside:
        return
    unbroken = max(extents.widest_piece(each.reason) for each in rows) * SMALL
    in_column = beside >= max(_NARROWEST_REASON, unbroken) and widest <= beside * _MOST_REASON_LINES * 0.85
    widths = [extents.width(each.reason) * SMALL for each in rows]
    # One place for all the reasons of a display, so that the eye need not hunt for them.
    after = all(each.lines[-1].width + width <= below for each, width in zip(rows, widths, strict=True) if width)
    room = beside if in_column else below
    for each, width in zip(rows, widths, strict=True):
        if width and not in_column:
            each.reason_place = "after" if after else "below"
        each.reason_width = int(room) if width > room else None

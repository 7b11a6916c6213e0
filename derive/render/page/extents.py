"""How much of the page prose and blocks will take, in ems."""

from math import ceil

from derive.document.items import Markup
from derive.render.formula.boxes import Box
from derive.render.formula.metrics import LINE, SMALL, text_width
from derive.render.formula.tex_text import LONGEST_WORD
from derive.render.page.blocks import Display, Entry, Footnote, Mark, Piece, Prose, Row, Target

# How wide formulas come out in LaTeX's smaller sizes.
SIZES = {"": 1.0, "small": 0.93, "footnotesize": 0.86, "scriptsize": 0.8, "tiny": 0.68}
UNBROKEN = 13.0  # a formula among words is given places to break, if it is wider than this
TABLE_COLUMNS = (0.18, 0.3, 0.42)  # as parts of the width of the page
_RAGGED = 0.88  # how full an average line is
_BETWEEN_LINES = 0.3


def width(prose: Prose) -> float:
    return sum(map(piece_width, prose))


def piece_width(piece: Piece) -> float:
    if isinstance(piece, Markup | Footnote):
        return 0.53 * len(piece.text) if isinstance(piece, Markup) and piece.kind == "code" else 0.0
    if isinstance(piece, Box):
        return piece.width
    if isinstance(piece, Target):
        return text_width(piece.text) if piece.kind else 6.5
    return text_width(piece) * 1.17 + 1 if isinstance(piece, Mark) else text_width(piece)


def widest_piece(prose: Prose) -> float:
    """Of those that no line can break."""
    words = [word[: LONGEST_WORD + 3] for piece in prose if isinstance(piece, str) for word in piece.split(" ")]
    others = [min(piece_width(piece), UNBROKEN) for piece in prose if not isinstance(piece, str)]
    return max([0, *others, *map(text_width, words)]) + 0.5


def height(prose: Prose, room: float) -> float:
    total = width(prose)
    fullness = min(_RAGGED, max(0.55, 1 - 0.6 * widest_piece(prose) / room)) if total > room else 1
    tall = sum(max(piece.height - LINE + 0.1, 0) for piece in prose if isinstance(piece, Box))
    return LINE * max(1, ceil(total / (room * fullness))) + tall


def line_height(line: Box, left: Box | None = None) -> float:
    up, down = max(line.up, left.up if left else 0, 0.87), max(line.down, left.down if left else 0, LINE - 0.87)
    return up + down + _BETWEEN_LINES


def row_height(row: Row, display: Display) -> float:
    total = line_height(row.lines[0], row.left) + sum(map(line_height, row.lines[1:]))
    if row.reason:
        reason = height(row.reason, row.reason_width / SMALL) if row.reason_width else LINE
        total += reason + _BETWEEN_LINES if row.reason_place == "below" else reason - LINE
    return total * SIZES[display.size]


def entry_height(entry: Entry, room: float) -> float:
    cells = (Prose([entry.symbol]), entry.shape, entry.meaning)
    return max(height(cell, share * room) for cell, share in zip(cells, TABLE_COLUMNS, strict=True)) + 0.25

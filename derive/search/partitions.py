"""Partitioned axes, and the blocks of a matrix along them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from derive.kernel.letters import selector
from derive.kernel.polynomials import Letter, Poly
from derive.search.pairs import is_small
from derive.terms.sizes import ONE, Size

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def selectors(widths: tuple[Size, ...]) -> list[Poly]:
    size, offset, found = sum(widths, Size.of(0)), Size.of(0), []
    for width in widths:
        found.append(selector(size, offset, width))
        offset += width
    return found


def widths_for(s: Knowledge, poly: Poly, *, anyway: bool = False) -> tuple[Size, ...] | None:
    """A partition of the rows that some term of the polynomial starts with a selector of."""
    size = poly.shape[0]
    if s.expanding and is_small(size):
        return (ONE,) * (size.number or 0)
    options = [widths for widths, (axis, _) in s.partitions.items() if axis is size]
    heads = {word[0] for _, word in poly.terms if word}
    used = [widths for widths in options if any(piece.letter in heads for piece in selectors(widths))]
    return max(used, key=len) if used else options[0] if anyway and options else None


def pieces_of(s: Knowledge, poly: Poly) -> list[Poly]:
    widths = widths_for(s, poly)
    return selectors(widths) if widths else []


def complete_partition(s: Knowledge, letter: Letter) -> None:
    """Make a wide selector part of a partition, if single places fill the rest of its axis."""
    size, width = letter.shape
    before, after = letter.data.number, (size - letter.data - width).number
    if width is not ONE and before is not None and after is not None and 0 <= min(before, after) <= before + after <= 3:
        s.partition([ONE] * before + [width] + [ONE] * after)


class Quarters(NamedTuple):
    """A square matrix as [[a, b], [c, d]], with the selectors of its two parts."""

    first: Poly
    second: Poly
    a: Poly
    b: Poly
    c: Poly
    d: Poly

    def swapped(self) -> Quarters:
        return Quarters(self.second, self.first, self.d, self.c, self.b, self.a)


def quarters(s: Knowledge, poly: Poly) -> Quarters | None:
    widths = poly.is_square and (widths_for(s, poly) or widths_for(s, poly.T))
    if not widths:
        return None
    halves = (widths[0], poly.shape[0] - widths[0])
    if s.partition(list(halves)) is None:
        return None
    first, second = selectors(halves)
    return Quarters(first, second, *(s.reduced(u.T * poly * v) for u in (first, second) for v in (first, second)))

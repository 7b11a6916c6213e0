"""Partitioned axes, and the blocks of a matrix along them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, sized
from derive.search.base import Search
from derive.search.state import Part
from derive.subjects.blocks.rules import partition as sum_to_identity
from derive.subjects.blocks.rules import selector
from derive.terms.sizes import ONE, Size

MAX_EXPANDED = 8


class Partition(NamedTuple):
    pieces: list[Poly]  # the selectors
    whole: Fact  # Σ JJ' − I = 0


class Partitions(Part):
    def __init__(self) -> None:
        self.cuts: dict[tuple[Size, tuple[Size, ...]], Partition] = {}


def is_unit(letter: Letter) -> bool:
    return letter.kind == "selector" and letter.base.shape[1] is ONE


def partition(s: Search, widths: Sequence[Size], size: Size | None = None) -> Partition | None:
    size = size or sum(widths, Size.of(0))
    key = (size, tuple(widths))
    if key not in s.own(Partitions).cuts and (whole := s.attempt(sum_to_identity, s.k, size, list(widths))):
        pieces = [selector(size, sum(widths[:j], Size.of(0)), width) for j, width in enumerate(widths)]
        s.own(Partitions).cuts[key] = Partition(pieces, whole)
        if wide := [piece for piece in pieces if piece.shape[1] is not ONE and len(pieces) > 1]:
            s.add(whole, next(iter((wide[-1] * wide[-1].T).terms)))
    return s.own(Partitions).cuts.get(key)


def small_count(s: Search, size: Size) -> int:
    """The number of places on an axis, if that is known and small; else 0."""
    count = s.reduced(sized(size)).number if size.number is None else size.number
    return int(count) if size is not ONE and count is not None and 0 < count <= MAX_EXPANDED else 0


def entry_by_entry(s: Search, size: Size) -> Partition | None:
    count = small_count(s, size) if s.basis.expanding else 0
    return partition(s, [ONE] * count, size) if count else None


def partition_of(s: Search, poly: Poly) -> Partition | None:
    """A partition of the rows that some term of the polynomial starts with a selector of."""
    if finest := entry_by_entry(s, poly.shape[0]):
        return finest
    heads = {word[0] for _, word in poly.terms if word} if s.own(Partitions).cuts else ()
    used = [each for each in s.own(Partitions).cuts.values() if any(piece.letter in heads for piece in each.pieces)]
    return max(used, key=lambda each: len(each.pieces), default=None)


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


def quarters(s: Search, poly: Poly) -> Quarters | None:
    found = (partition_of(s, poly) or partition_of(s, poly.T)) if poly.is_square else None
    width = found.pieces[0].shape[1] if found and len(found.pieces) > 1 else None
    if width is None or (halves := partition(s, [width, poly.shape[0] - width])) is None:
        return None
    first, second = halves.pieces
    return Quarters(first, second, *(s.reduced(u.T * poly * v) for u in (first, second) for v in (first, second)))

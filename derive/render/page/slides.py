"""A chapter cut into frames, none of which overflows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.render.page import extents
from derive.render.page.blocks import (
    Block,
    Chapter,
    Display,
    Figure,
    Frame,
    Heading,
    Mark,
    Measure,
    Paragraph,
    Prose,
    Row,
    Table,
    Theorem,
)
from derive.render.page.wording import is_finished, spaced

_BETWEEN_PARAGRAPHS = 0.6
_AROUND_DISPLAY = 1.0
_PICTURE = 13.0
_TITLE_SCALE = 1.5
_KEPT_WHOLE = 0.6  # a display up to this part of a frame moves to the next one rather than being divided


def frames(chapter: Chapter, measure: Measure) -> list[Frame]:
    deck = _Deck(measure, chapter.title)
    deck.add_all(chapter.blocks)
    return [frame for frame in deck.frames if frame.blocks]


class _Deck:
    def __init__(self, measure: Measure, title: Prose) -> None:
        self.measure, self.room, self.full = measure, 0.0, 0.0
        self.frames: list[Frame] = []
        self._start(title)

    def _start(self, title: Prose) -> None:
        extra = extents.height(title, self.measure.width / _TITLE_SCALE) * _TITLE_SCALE - 1.9
        self.frames.append(Frame(title, []))
        self.room = self.full = self.measure.height - max(extra, 0)

    def add_all(self, blocks: list[Block]) -> None:
        for block in blocks:
            if isinstance(block, Heading):
                self._start(spaced([block.target.number + "\u00a0", *block.title]))
            elif isinstance(block, Theorem):
                outer = self.frames[-1].title
                self._start(spaced([block.target.text, *([":", *block.title] if block.title else [])]))
                self.add_all(block.statement)
                self.add_all([Paragraph(Prose(["Proof."]), "proof"), *block.proof] if block.proof else [])
                self._start(outer)
            elif isinstance(block, Display):
                self._add_display(block)
            elif isinstance(block, Paragraph):
                for part in self._divided(block):
                    self._add(part)
            else:
                self._add(block)

    def _height(self, block: Block) -> float:
        width = self.measure.width
        if isinstance(block, Paragraph) and block.role == "proof":
            return _BETWEEN_PARAGRAPHS
        if isinstance(block, Paragraph):
            return extents.height(block.prose, width) + _BETWEEN_PARAGRAPHS * (not block.continues)
        if isinstance(block, Figure):
            return _PICTURE + extents.height(block.caption, width * 0.8)
        if isinstance(block, Table):
            return 4 + sum(extents.entry_height(entry, width) for entry in block.entries)
        assert isinstance(block, Display)
        return _AROUND_DISPLAY + sum(extents.row_height(row, block) for row in block.rows)

    def _add(self, block: Block) -> None:
        height = self._height(block)
        if height > self.room and self.frames[-1].blocks:
            self._turn(height)
        if isinstance(block, Display) and not any(isinstance(last, Paragraph) for last in self.frames[-1].blocks[-1:]):
            height += 1.25  # TeX leaves an empty line above it
        self.frames[-1].blocks.append(block)
        self.room -= height

    def _turn(self, needed: float) -> None:
        """Start a frame, and take along the words that lead into what comes next."""
        blocks = self.frames[-1].blocks
        moved: list[Block] = []
        while len(blocks) > 1 and isinstance(last := blocks[-1], Paragraph):
            needed += self._height(last)
            if (is_finished(last.prose) and last.role != "proof") or needed > self.full:
                break
            moved.insert(0, blocks.pop())
        self._start(self.frames[-1].title)
        self.frames[-1].blocks.extend(moved)
        self.room -= sum(map(self._height, moved))

    def _add_display(self, display: Display) -> None:
        if self._height(display) <= max(self.room, self.full * _KEPT_WHOLE):
            self._add(display)
            return
        rows: list[Row] = []
        asides: list[Block] = []
        used = _AROUND_DISPLAY + 1.25
        for row in (part for whole in display.rows for part in self._parts(whole, display, asides)):
            height = extents.row_height(row, display)
            if used + height > self.room and (rows or self.frames[-1].blocks):
                if rows:
                    self.frames[-1].blocks.append(replace(display, rows=rows, ends_proof=False))
                self._turn(_AROUND_DISPLAY + height)
                rows, used = [], _AROUND_DISPLAY + 1.25
            rows.append(row)
            used += height
        self.frames[-1].blocks.append(replace(display, rows=rows))
        self.room -= used
        self.add_all(asides)

    def _parts(self, row: Row, display: Display, asides: list[Block]) -> list[Row]:
        """A row that is too tall for a frame, line by line; its reason follows the display."""
        if extents.row_height(row, display) <= self.full - 4:
            return [row]
        if row.reason:
            asides.append(Paragraph(row.reason))
        parts = [Row(None if k else row.left, [line], goes_on=row.goes_on or k > 0) for k, line in enumerate(row.lines)]
        parts[-1].target, parts[-1].reason = row.target, Prose(p for p in row.reason[:1] if isinstance(p, Mark))
        parts[-1].reason_place = "below" if parts[-1].reason else "column"
        return parts

    def _divided(self, paragraph: Paragraph) -> Iterator[Paragraph]:
        if self._height(paragraph) <= self.full:
            yield paragraph
            return
        most, part, width = self.measure.width * self.full / 1.25 / 2, Prose(), 0.0
        for piece in paragraph.prose:
            for word in re.findall(r"\S{1,40} ?| ", piece) if type(piece) is str else [piece]:
                if width > most:
                    yield Paragraph(part, paragraph.role)
                    part, width = Prose(), 0.0
                part.append(word)
                width += extents.piece_width(word)
        yield Paragraph(part, paragraph.role)

"""A chapter cut into frames, none of which overflows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from math import ceil

from derive.document.items import Markup
from derive.document.words import Words
from derive.render.formula import boxes
from derive.render.formula.boxes import NOTHING, mark
from derive.render.formula.line_breaking import lines
from derive.render.formula.metrics import LINE, SMALL
from derive.render.page import extents
from derive.render.page.blocks import (
    Block,
    Chapter,
    Code,
    Display,
    Figure,
    Frame,
    Grid,
    Heading,
    Listing,
    Mark,
    Measure,
    Paragraph,
    Picture,
    Prose,
    Row,
    Table,
    Theorem,
)
from derive.render.page.lecture import INDENT
from derive.render.page.wording import is_finished, spaced

_BETWEEN_PARAGRAPHS = 0.6
_AROUND_DISPLAY = 1.0
_PICTURE = 13.0
_TITLE_SCALE = 1.5
_ROOM_FOR_A_PROOF = 0.65  # a theorem starts on a frame that has this much left
_LOCAL = ("assumption", "citation", "declaration")
_ABOVE_AND_BELOW = _AROUND_DISPLAY + LINE
_KEPT_WHOLE = 0.6  # a display up to this part of a frame moves to the next one rather than being divided


def frames(chapter: Chapter, measure: Measure, words: Words) -> list[Frame]:
    deck = _Deck(measure, chapter.title, words)
    deck.add_all(chapter.blocks)
    return [frame for frame in deck.frames if frame.blocks]


class _Deck:
    def __init__(self, measure: Measure, title: Prose, words: Words) -> None:
        self.measure, self.words, self.room, self.full = measure, words, 0.0, 0.0
        self.frames: list[Frame] = []
        self._start(title)

    def _start(self, title: Prose) -> None:
        extra = extents.height(title, self.measure.width / _TITLE_SCALE) * _TITLE_SCALE - 1.9
        self.frames.append(Frame(title, []))
        self._continued: Prose | None = None  # the title of the next frame, if it is not that of this one
        self.room = self.full = self.measure.height - max(extra, 0)

    def add_all(self, blocks: list[Block]) -> None:
        for block in blocks:
            match block:
                case Heading():
                    self._start(spaced([block.target.number and block.target.number + "\u00a0", *block.title]))
                case Theorem():
                    self._add_theorem(block)
                case Display():
                    self._add_display(block)
                case Paragraph():
                    for part in self._divided(block):
                        self._add(part)
                case Listing() | Grid() | Code():
                    self._add_in_parts(block)
                case _:
                    self._add(block)

    def _add_theorem(self, block: Theorem) -> None:
        name = spaced([block.target.text, *([":", *block.title] if block.title else [])])
        opening = "Solution" if block.target.kind == "exercise" else "Proof"
        proof = [Paragraph(Prose([self.words(opening) + "."]), "proof"), *block.proof] if block.proof else []
        # Nothing on a slide shows where a block ends, so its last frame has nothing after it if that matters.
        is_closed = proof or any(getattr(each, "role", "") in _LOCAL for each in block.statement)
        outer, named = self.frames[-1].title, [Paragraph(spaced([*name, "."]), "proof"), *block.statement]
        needed = sum(self._height(each) for each in named if not isinstance(each, Theorem))
        if self.frames[-1].blocks and needed < self.room and (not proof or self.room > self.full * _ROOM_FOR_A_PROOF):
            self.add_all(named)
            self._continued = name if is_closed else None
        else:
            self._start(name)
            self.add_all(block.statement)
            is_closed = True
        self.add_all(proof)
        if is_closed:
            self._start(outer)

    def _add_in_parts(self, block: Listing | Grid | Code) -> None:
        """As many of its entries, rows or lines as there is room for, and the rest on the next frame."""
        count = len(
            block.entries if isinstance(block, Listing) else block.lines if isinstance(block, Code) else block.rows[1:]
        )
        start = 0
        while True:
            whole = self._height(_part(block, start, count))
            room = self.room if self.room > self.full * _KEPT_WHOLE or whole > self.full else self.full
            fitting = (end for end in range(start + 2, count + 1) if self._height(_part(block, start, end)) > room)
            end = next(fitting, count + 1) - 1
            self._add(_part(block, start, end))
            if (start := end) >= count:
                return

    def _row_height(self, each: Row, display: Display) -> float:
        if not self.measure.flowing:
            return extents.row_height(each, display)
        # Its lines are only places where it may break.
        width = sum(box.width for box in (each.left or NOTHING, *each.lines)) + extents.width(each.reason) * SMALL + 6
        return max(extents.line_height(line, each.left) for line in each.lines) * ceil(width / self.measure.width)

    def _height(self, block: Block, indent: float = 0.0) -> float:
        width = self.measure.width - indent
        if isinstance(block, Listing):
            return 0.6 + sum(self._height(inner, indent + INDENT) for entry in block.entries for inner in entry)
        if isinstance(block, Code):
            return 1.2 + LINE * sum(ceil(0.53 * len(line) / width) or 1 for line in block.lines)
        if isinstance(block, Grid):
            rooms = [share * width for share in block.widths or [1] * len(block.alignments)]
            return 2.5 + sum(max(map(extents.height, cells, rooms)) + 0.25 for cells in block.rows)
        if isinstance(block, Paragraph) and _shares_a_line(block):
            return _BETWEEN_PARAGRAPHS
        if isinstance(block, Paragraph):
            return extents.height(block.prose, width) + _BETWEEN_PARAGRAPHS * (not block.continues)
        if isinstance(block, Figure | Picture):
            return _PICTURE + extents.height(block.caption, width * 0.8)
        if isinstance(block, Table):
            return 4 + sum(extents.entry_height(entry, width) for entry in block.entries)
        assert isinstance(block, Display)
        return _AROUND_DISPLAY + sum(self._row_height(each, block) for each in block.rows)

    def _height_here(self, block: Block) -> float:
        """TeX sets a line above every display, even an empty one. A paragraph before it has paid for that line."""
        last = self.frames[-1].blocks[-1] if self.frames[-1].blocks else None
        is_paid = isinstance(last, Paragraph) and not _shares_a_line(last)
        return self._height(block) + LINE * (isinstance(block, Display) and not is_paid)

    def _add(self, block: Block) -> None:
        if self._height_here(block) > self.room and self.frames[-1].blocks:
            self._turn(self._height_here(block))
        self.room -= self._height_here(block)
        self.frames[-1].blocks.append(block)

    def _turn(self, needed: float) -> None:
        """Start a frame, and take along the words that lead into what comes next."""
        blocks = self.frames[-1].blocks
        moved: list[Block] = []
        while len(blocks) > 1 and isinstance(last := blocks[-1], Paragraph):
            needed += self._height(last)
            if (is_finished(last.prose) and last.role != "proof") or needed > self.full:
                break
            moved.insert(0, blocks.pop())
        self._start(self._continued or self.frames[-1].title)
        self.frames[-1].blocks.extend(moved)
        self.room -= sum(map(self._height, moved))

    def _add_display(self, display: Display) -> None:
        if self._height_here(display) <= self.room or self._height(display) <= self.full * _KEPT_WHOLE:
            self._add(display)
            return
        asides: list[Block] = []
        least = 0  # the rows that this frame must take, once it has been started for them
        rows = [part for whole in display.rows for part in self._parts(whole, display, asides)]
        while True:
            heights = [self._row_height(each, display) for each in rows]
            count = self._for_this_frame(heights, least)
            if count:
                ends_proof = display.ends_proof and count == len(rows)
                self.frames[-1].blocks.append(replace(display, rows=rows[:count], ends_proof=ends_proof))
                self.room -= _ABOVE_AND_BELOW + sum(heights[:count])
            if count == len(rows):
                break
            self._turn(_AROUND_DISPLAY + heights[count])
            resumed = _resumed(rows[count], display) if count else rows[:1]
            fits = _ABOVE_AND_BELOW + sum(self._row_height(each, display) for each in resumed) <= self.room
            rows = [*(resumed if fits else [rows[count]]), *rows[count + 1 :]]
            least = len(resumed) if fits else 1
        self.add_all(asides)

    def _for_this_frame(self, heights: list[float], least: int) -> int:
        """How many rows. If the rest would leave the next frame half empty, some more wait for that one."""
        count = sum(_ABOVE_AND_BELOW + total <= self.room for total in accumulate(heights))
        while least < count < len(heights) and _ABOVE_AND_BELOW + sum(heights[count:]) < self.full / 2:
            count -= 1
        return max(count, least or int(not self.frames[-1].blocks))

    def _parts(self, row: Row, display: Display, asides: list[Block]) -> list[Row]:
        """A row that is too tall for a frame, line by line; its reason follows the display."""
        if self._row_height(row, display) <= self.full - 4:
            return [row]
        if row.reason:
            asides.append(Paragraph(row.reason))
        parts = [Row(None if k else row.left, [line], goes_on=row.goes_on or k > 0) for k, line in enumerate(row.lines)]
        parts[-1].target, parts[-1].reason = row.target, Prose(p for p in row.reason[:1] if isinstance(p, Mark))
        parts[-1].reason_place = "below" if parts[-1].reason else "column"
        return parts

    def _divided(self, paragraph: Paragraph) -> Iterator[Paragraph]:
        if self._height(paragraph) <= self.full or any(isinstance(piece, Markup) for piece in paragraph.prose):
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


def _shares_a_line(paragraph: Paragraph) -> bool:
    """A short heading, such as "Proof.", is counted with what follows it."""
    return paragraph.role == "proof" and extents.width(paragraph.prose) <= 6


def _resumed(link: Row, display: Display) -> list[Row]:
    """The first link on a frame, with the left side of its chain."""
    if link.subject is None:
        return [link]
    so_far = [boxes.row(link.so_far, mark(r"\cdots"))] if link.so_far else []
    if any(each.left is link.subject for each in display.rows):
        return [Row(link.subject, so_far), link] if so_far else [replace(link, left=link.subject, goes_on=False)]
    # The left side was too wide to align on.
    widest = max(line.width for each in display.rows for line in each.lines)
    return [Row(None, [*lines(link.subject, widest), *so_far]), link]


def _part(block: Listing | Grid | Code, start: int, end: int) -> Block:
    if isinstance(block, Listing):
        first = None if block.first_number is None else block.first_number + start
        return replace(block, entries=block.entries[start:end], first_number=first)
    if isinstance(block, Code):
        return Code(block.lines[start:end])
    return replace(block, rows=[block.rows[0], *block.rows[1:][start:end]])

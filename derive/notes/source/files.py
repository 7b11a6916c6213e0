"""The files of one set of notes, and the way back from a position to a file, line and column."""

from __future__ import annotations

import os
import re
from array import array
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.check.places import Span
from derive.document.system.text_files import read_text
from derive.notes.source.notebooks import Cells, cells_of
from derive.notes.source.text import Text
from derive.terms.errors import LimitError, UsageError

MAX_BYTES = 20_000_000
MAX_NESTING = 50  # of files in files, macros in macros, and lists or quotations in Markdown
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".rmarkdown", ".ipynb")
_CONTROL = re.compile("[\x01-\x08]")


class Spot(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass
class File:
    name: str
    text: Text
    start: int  # positions run on from one file to the next
    line_starts: list[int]
    cells: Cells | None = None  # of a notebook, whose text is that of its Markdown cells
    saved_line_starts: list[int] = field(default_factory=list)

    @property
    def markdown(self) -> bool:
        return self.name.lower().endswith(MARKDOWN)

    @property
    def folder(self) -> str:
        return os.path.dirname(self.name)


class Files:
    def __init__(self, unsaved: dict[str, str] | None = None) -> None:
        self._unsaved = unsaved or {}  # by absolute path
        self._files: list[File] = []
        self._size = 0

    def open(self, name: str) -> File:
        unsaved = self._unsaved.get(os.path.abspath(name))
        try:
            size = os.path.getsize(name) if unsaved is None else len(unsaved)
            # Most of a notebook's bytes are pictures.
            if size // (10 if name.lower().endswith(".ipynb") else 1) + self._size > MAX_BYTES:
                raise LimitError(f"{name}: the notes are larger than {MAX_BYTES // 10**6} MB; check them in parts")
            chars = read_text(name) if unsaved is None else re.sub("\r\n?", "\n", unsaved.removeprefix("\ufeff"))
            chars = _CONTROL.sub(" ", chars) + "\n"
        except OSError as problem:
            raise UsageError(f"{name}: cannot be read: {problem.strerror}") from None
        saved_starts, cells = _line_starts(chars), None
        if name.lower().endswith(".ipynb"):
            cells = cells_of(name, chars)
            chars = _CONTROL.sub(" ", cells.chars) + "\n"
        start, self._size = self._size, self._size + len(chars)
        line_starts = _line_starts(chars) if cells else saved_starts
        origins = array("l", range(start, self._size))  # its slices are copied far faster than those of a range
        self._files.append(File(name, Text(chars, origins), start, line_starts, cells, saved_starts))
        return self._files[-1]

    def at(self, position: int) -> File:
        return self._files[bisect_right(self._files, position, key=lambda each: each.start) - 1]

    def spot(self, position: int) -> Spot:
        file = self.at(position)
        offset = file.cells.offsets[position - file.start] if file.cells else position - file.start
        line = bisect_right(file.saved_line_starts, offset)
        return Spot(file.name, line, offset - file.saved_line_starts[line - 1] + 1)

    def span(self, start: int, end: int) -> Span:
        return Span(*self.spot(start), *self.spot(end)[1:])

    def cell(self, position: int) -> int | None:
        """In a notebook, the number of the cell, from 1."""
        file = self.at(position)
        return bisect_right(file.cells.starts, position - file.start) if file.cells else None


def _line_starts(chars: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", chars))]

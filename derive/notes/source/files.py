"""The files of one set of notes, and the way back from a position to a file, line and column."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from derive.terms.errors import LimitError, UsageError

MAX_BYTES = 20_000_000
MARKDOWN = (".md", ".qmd", ".rmd")


class Spot(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass
class File:
    name: str
    text: str
    start: int  # positions run on from one file to the next
    line_starts: list[int]

    @property
    def markdown(self) -> bool:
        return self.name.lower().endswith(MARKDOWN)


class Files:
    def __init__(self) -> None:
        self._files: list[File] = []
        self._size = 0

    def open(self, name: str) -> File:
        path = Path(name)
        try:
            if path.stat().st_size + self._size > MAX_BYTES:
                raise LimitError(f"{name}: the notes are larger than {MAX_BYTES // 10**6} MB; check them in parts")
            text = path.read_text(encoding="utf-8-sig")
        except OSError as problem:
            raise UsageError(f"{name}: cannot be read: {problem.strerror}") from None
        except UnicodeDecodeError as problem:
            line = problem.object.count(b"\n", 0, problem.start) + 1
            raise UsageError(f"{name}:{line}: this is not UTF-8 text; save the file as UTF-8") from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise UsageError(f"{name}:{line}: this line has a NUL character; remove it, or save the file as UTF-8")
        file = File(name, text, self._size, [0, *(match.end() for match in re.finditer("\n", text))])
        self._files.append(file)
        self._size += len(text) + 1
        return file

    def spot(self, position: int) -> Spot:
        file = self._files[bisect_right(self._files, position, key=lambda each: each.start) - 1]
        offset = position - file.start
        line = bisect_right(file.line_starts, offset)
        return Spot(file.name, line, offset - file.line_starts[line - 1] + 1)

"""Where a command was written. Taking a place costs next to nothing, and its columns are worked out on demand."""

from __future__ import annotations

import ast
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.util import decode_source
from types import CodeType
from typing import Any, NamedTuple

_Point = tuple[int, int]  # a line, and an offset in its UTF-8, as Python counts them


class Span(NamedTuple):
    """Lines and columns count from 1, in characters. `end_column` is just past the last."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Source:
    """The text that some code was compiled from."""

    def __init__(self, text: str | bytes) -> None:
        self._text = text
        self._positions: dict[int, tuple[CodeType, list[Any]]] = {}  # by id, since to hash code is to read all of it

    def span(self, file: str, code: CodeType, offset: int) -> Span | None:
        """Of the call at this offset in the bytecode. None if Python kept no columns, or the text is not to be had."""
        if id(code) not in self._positions:
            self._positions[id(code)] = code, list(code.co_positions())
        line, end_line, start, end = position = self._positions[id(code)][1][offset // 2]
        if None in position or end_line > len(self._lines):
            return None
        link_line, link_start = self._links.get((end_line, end), (line, start))
        start = link_start if link_line == line else start
        return Span(file, line, self._column(line, start), end_line, self._column(end_line, end))

    def _column(self, line: int, offset: int) -> int:
        return len(self._lines[line - 1].encode()[:offset].decode(errors="ignore")) + 1

    @cached_property
    def _lines(self) -> list[str]:
        text = self._text if isinstance(self._text, str) else decode_source(self._text)
        return text.split("\n") if text else []

    @cached_property
    def _links(self) -> dict[_Point, _Point]:
        """Python counts the links before a link as part of its call. Here is where its name starts, by its end."""
        starts: dict[Any, Any] = {}
        with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):  # a notebook's cell may have magics
            for node in ast.walk(ast.parse("\n".join(self._lines))):
                match node:
                    case ast.Call(ast.Attribute(ast.Call(), attr=name, end_lineno=line, end_col_offset=int(end))):
                        starts[node.end_lineno, node.end_col_offset] = line, end - len(name.encode())
        return starts


_source_of = lru_cache(maxsize=8)(Source)


class Call(NamedTuple):
    code: CodeType
    offset: int
    source: Source | None  # None if it is not we who compiled the code


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int  # 0 for the file as a whole
    exact: Call | Span | None = field(default=None, compare=False, repr=False)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.file, self.line))

    @property
    def span(self) -> Span | None:
        if not isinstance(self.exact, Call):
            return self.exact
        code, offset, source = self.exact
        return (source or _source_of("".join(linecache.getlines(self.file)))).span(self.file, code, offset)

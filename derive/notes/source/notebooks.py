"""The Markdown cells of a Jupyter notebook as one text, with the place of each character in the saved file."""

from __future__ import annotations

import json
import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from derive.terms.errors import UsageError

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}:,]')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)


class Cells(NamedTuple):
    chars: str
    offsets: array[int]  # in the saved file, of each character and of the end
    starts: list[int]  # in `chars`, of each cell, code cells too


def cells_of(name: str, saved: str) -> Cells:
    try:
        cells = json.loads(saved)["cells"]
        prose = [cell["cell_type"] == "markdown" for cell in cells]
    except json.JSONDecodeError as problem:
        raise UsageError(f"{name}:{problem.lineno}:{problem.colno}: this is not valid JSON: {problem.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise UsageError(f"{name}: this is not a Jupyter notebook of format 4: it has no list of cells") from None
    sources: list[list[re.Match[str]]] = [[] for _ in cells]
    for number, string in _sources(saved):
        if number < len(prose) and prose[number]:
            sources[number].append(string)
    parts, offsets, starts = [], array("l"), []
    for strings in sources:
        starts.append(len(offsets))
        for string in strings:
            parts.append(json.loads(string[0]))
            offsets.extend(each.start() for each in _CHARACTER.finditer(saved, string.start() + 1, string.end() - 1))
        if strings:
            parts.append("\n\n")
            offsets.extend([strings[-1].end() - 1] * 2)
    offsets.extend([offsets[-1] if offsets else 0] * 2)
    return Cells(re.sub("[\r\0\ud800-\udfff]", " ", "".join(parts)), offsets, starts)


def _sources(saved: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each string of a cell's source, with the number of the cell. `json` does not say where a value stands."""
    path: list[str | int] = []
    for token in _TOKEN.finditer(saved):
        text = token[0]
        if text in "[{":
            path.append(0 if text == "[" else "")
        elif text in "]}":
            path.pop()
        elif text == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif text != ":" and path[-1] == "":
            path[-1] = text
        elif text != ":" and path[:3:2] == ['"cells"', '"source"'] and isinstance(path[1], int):
            yield path[1], token

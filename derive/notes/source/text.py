"""Text that remembers where each character came from, and the marks that the readers leave in it."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

# A blank line of the source. Expansion can leave other lines blank, and those end no paragraph.
PARAGRAPH = "\f"
# A mark stands in the text as its number between two NULs, which no file can contain.
MARK = r"\0(?P<mark>\d+)\0"
COMMAND = r"\\[a-zA-Z@]+"

_BRACES = re.compile(r"\\.|[{}]", re.S)
_ENDS_IN_COMMAND = re.compile(rf"{COMMAND}\Z")

Kind = Literal[
    "inline", "display", "close",  # a formula; the words of "close" say why it is broken, if it is
    "begin", "end",  # a block; the words are its kind
    "heading",  # the words are its title
    "break",  # less than a heading: a rule between slides, or a paragraph with a title
    "directive",
    "gap",  # something could not be read; the words say why
    "hole",  # in a formula, a part that is unknown; the words name it
    "include",  # the words are the file's path
]  # fmt: skip


class Mark(NamedTuple):
    kind: Kind
    words: str = ""
    level: int = 0  # of a heading; the outermost is least


class Marks(list[Mark]):
    def add(self, kind: Kind, words: str = "", level: int = 0) -> str:
        """What stands for the new mark in the text."""
        self.append(Mark(kind, words, level))
        return f"\0{len(self) - 1}\0"


class Text(NamedTuple):
    chars: str
    origins: Sequence[int]  # the position in the files of each character

    def part(self, start: int, end: int | None = None) -> Text:
        return Text(self.chars[start:end], self.origins[start:end])


EMPTY = Text("", ())


def placed(chars: str, origin: int) -> Text:
    return Text(chars, array("l", [origin]) * len(chars))


class Builder:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._origins = array("l")

    def add(self, text: Text) -> None:
        self._parts.append(text.chars)
        self._origins.extend(text.origins)

    def put(self, chars: str, origin: int) -> None:
        self._parts.append(chars)
        self._origins.fromlist([origin] * len(chars))

    def text(self) -> Text:
        return Text("".join(self._parts), self._origins)


def joined(parts: Iterable[Text | str], origin: int) -> Text:
    """Plain strings are placed at `origin`. A space keeps a command from running into the letters after it."""
    builder = Builder()
    for part in parts:
        text = placed(part, origin) if isinstance(part, str) else part
        builder.add(text)
        if _ENDS_IN_COMMAND.search(text.chars[-60:]):
            builder.put(" ", origin)
    return builder.text()


def replaced(text: Text, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> Text:
    builder, copied = Builder(), 0
    for match in pattern.finditer(text.chars):
        builder.add(text.part(copied, match.start()))
        builder.put(replacement(match), text.origins[match.start()])
        copied = match.end()
    builder.add(text.part(copied))
    return builder.text()


def closing_brace(text: str, opening: int) -> int | None:
    depth = 0
    for match in _BRACES.finditer(text, opening):
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth:
            return match.start()
    return None

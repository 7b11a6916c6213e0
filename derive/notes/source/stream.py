"""What is still to be read: a stack of files and of what macros expanded to, as in TeX."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from derive.notes.source.text import COMMAND, EMPTY, Text, closing_brace, joined

TOKEN = re.compile(rf"{COMMAND}|\\.|\0\d+\0|[^ \t\n]", re.S)
_NEXT = re.compile(rf"[ \t\n]*({TOKEN.pattern})?", re.S)


class Malformed(Exception):  # noqa: N818
    """TeX itself would stop here."""

    def __init__(self, cause: str, origin: int) -> None:
        super().__init__(cause)
        self.origin = origin


@dataclass
class Frame:
    text: Text
    at: int = 0
    on_end: Callable[[], None] | None = None  # a file has one; no argument reaches past its end


class Stream:
    def __init__(self, on_mark: Callable[[Text], None]) -> None:
        """`on_mark` takes each mark that stands between a command and its arguments."""
        self.frames: list[Frame] = []
        self._on_mark = on_mark

    def top(self) -> Frame:
        frames = self.frames
        while frames[-1].at >= len(frames[-1].text.chars) and not frames[-1].on_end:
            frames.pop()
        return frames[-1]

    def push(self, text: Text) -> None:
        frame = self.top()
        # A finished expansion is dropped first, so that a loop does not count as nesting.
        if not frame.on_end and len(frame.text.chars) - frame.at < 9 and frame.text.chars[frame.at :].isspace():
            self.frames.pop()
        self.frames.append(Frame(text))

    def peek(self) -> str:
        """The next token after any spaces, which are left; "" at the end of a file."""
        for frame in reversed(self.frames):
            at = frame.at
            while (match := _NEXT.match(frame.text.chars, at)) and match[1] and match[1][0] == "\0":
                at = match.end()
            if match and match[1]:
                return match[1]
            if frame.on_end:
                break
        return ""

    def token(self) -> Text:
        while True:
            frame = self.top()
            match = _NEXT.match(frame.text.chars, frame.at)
            assert match
            frame.at = match.end()
            if match[1] and match[1][0] != "\0":
                return frame.text.part(*match.span(1))
            if match[1]:
                self._on_mark(frame.text.part(*match.span(1)))
            elif frame.on_end:
                return EMPTY

    def skip_spaces(self) -> None:
        frame = self.top()
        while frame.text.chars[frame.at : frame.at + 1] in (" ", "\t", "\n"):
            frame.at += 1

    def accept(self, token: str) -> Text | None:
        return self.token() if self.peek() == token else None

    def argument(self) -> Text:
        """One token, or what a pair of braces holds."""
        if self.peek() == "}":
            return EMPTY
        first = self.token()
        return self._collect("}", first.origins[0], "{") if first.chars == "{" else first

    def optional(self, opener: str = "[", closer: str = "]", nests: bool = False) -> Text | None:
        first = self.accept(opener)
        return None if first is None else self.until(closer, first.origins[0], opener * nests)

    def until(self, closer: str, origin: int, opener: str = "") -> Text:
        """All up to `closer` outside braces, which is dropped; so are braces around the whole."""
        found = self._collect(closer, origin, opener)
        braced = found.chars.startswith("{") and closing_brace(found.chars, 0) == len(found.chars) - 1
        return found.part(1, -1) if braced else found

    def _collect(self, closer: str, origin: int, opener: str) -> Text:
        pattern, parts = _scanner(closer, opener), []
        braces = nested = 0
        while True:
            frame = self.top()
            for match in pattern.finditer(frame.text.chars, frame.at):
                if match.lastgroup == "closer" and not braces and not nested:
                    parts.append(frame.text.part(frame.at, match.start()))
                    frame.at = match.end()
                    return joined(parts, origin) if len(parts) > 1 else parts[0]
                if not braces and opener and closer != "}":
                    nested += (match.lastgroup == "opener") - (match.lastgroup == "closer")
                braces += (match[0] == "{") - (match[0] == "}")
            if frame.on_end:
                raise Malformed("this { is never closed" if closer == "}" else f"no {closer} follows this", origin)
            parts.append(frame.text.part(frame.at))
            frame.at = len(frame.text.chars)


@cache
def _scanner(closer: str, opener: str) -> re.Pattern[str]:
    def spelt(delimiter: str) -> str:
        tokens = (re.escape(each) + "(?![a-zA-Z@])" * each[1:].isalpha() for each in TOKEN.findall(delimiter))
        return r"\s*".join(tokens) or (r"\s" if delimiter else "(?!)")

    return re.compile(rf"(?P<closer>{spelt(closer)})|(?P<opener>{spelt(opener)})|{COMMAND}|\\.|\0\d+\0|[{{}}]", re.S)

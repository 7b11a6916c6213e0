"""Expands macros as TeX does, keeps track of groups and of math mode, and marks each formula. Nothing is executed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from derive.notes.source.files import MAX_BYTES, MAX_NESTING, Files
from derive.notes.source.macros import Macro, Meaning, Primitive, Unknown, arguments, filled
from derive.notes.source.standard import TEXT_BOXES
from derive.notes.source.stream import Frame, Malformed, Stream
from derive.notes.source.text import COMMAND, MARK, PARAGRAPH, Builder, Kind, Marks, Text, joined
from derive.terms.errors import LimitError

MAX_GROWTH = 100_000  # characters that one use of a macro may expand to
_COST = 10  # of an expansion, in characters, so that an empty loop soon reaches that limit

_SPECIAL = re.compile(rf"{COMMAND}|\\.|{MARK}|[{{}}${PARAGRAPH}]", re.S)
_EXPANDED = re.compile(rf"{COMMAND}|\\.", re.S)
_CLOSERS = {"$": "$", "$$": "$$", "\\[": "\\]", "\\(": "\\)"}

Handler = Callable[[], None]


@dataclass
class Group:
    opener: str
    math: bool
    formula: bool = False  # it is the whole of a formula
    block: bool = False
    shadowed: dict[str, Meaning | None] = field(default_factory=dict)


class Expander:
    """The commands that it acts on are given to it, in `commands`; all others are copied to `output`."""

    def __init__(self, files: Files, marks: Marks, scoped: bool) -> None:
        """Without `scoped`, every definition is global, as in MathJax."""
        self.files, self.marks, self.scoped = files, marks, scoped
        self.stream, self.output = Stream(self.copy), Builder()
        self.meanings: dict[str, Meaning] = {}
        self.commands: dict[str, Handler] = {}
        self.expandable: set[str] = set()  # those of the commands that also act inside \edef and \csname
        self.other_command: Callable[[str], Handler | None] = lambda name: None
        self.on_include: Callable[[str], None] = lambda path: None
        self.groups = [Group("", math=False)]
        self.quiet = False  # only definitions are wanted from what is being read
        self.name, self.origin = "", 0  # of the command at hand
        self.in_formula = self.in_document = False
        self._text_follows = False
        self._grown: Counter[int] = Counter()
        self._spent = 0

    def add_commands(self, commands: Mapping[str, Handler], expandable: bool = False) -> None:
        """Each key is one name or several, without backslashes."""
        named = {f"\\{name}": handler for names, handler in commands.items() for name in names.split()}
        self.commands |= named
        self.expandable.update(named if expandable else ())

    def copy(self, text: Text) -> None:
        if not self.quiet:
            self.output.add(text)

    def write(self, chars: str) -> None:
        if not self.quiet:
            self.output.put(chars, self.origin)

    def mark(self, kind: Kind, words: str = "", level: int = 0) -> None:
        self.write(self.marks.add(kind, words, level))

    def push(self, *parts: Text | str) -> None:
        self.stream.push(joined(parts, self.origin))

    def meaning(self, name: str) -> Meaning:
        return self.meanings.get(name) or Primitive(name)

    def assign(self, name: str, meaning: Meaning | None, everywhere: bool = False) -> None:
        if everywhere:
            for group in self.groups:
                group.shadowed.pop(name, None)
        elif self.scoped:
            self.groups[-1].shadowed.setdefault(name, self.meanings.get(name))
        self._set(name, meaning)

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    @property
    def math(self) -> bool:
        return self.groups[-1].math

    def open_math(self, opener: str, display: bool) -> bool:
        """Whether this starts a formula, and is not just a part of one."""
        starts = not self.in_formula
        self.groups.append(Group(opener, math=True, formula=starts))
        if starts:
            self.in_formula = True
            self.mark("display" if display else "inline")
        return starts

    def find_group(self, opener: str) -> int | None:
        nearest = range(len(self.groups) - 1, max(len(self.groups) - 4 * MAX_NESTING, 0), -1)
        return next((at for at in nearest if self.groups[at].opener == opener), None)

    def close_groups(self, depth: int, properly: bool = True) -> None:
        """End the group at this depth, and with it all that were left open inside it."""
        while len(self.groups) > depth:
            group = self.groups.pop()
            for name, meaning in group.shadowed.items():
                self._set(name, meaning)
            if group.formula:
                closer = _CLOSERS.get(group.opener) or group.opener.replace("begin", "end", 1)
                sound = properly and len(self.groups) == depth
                self.in_formula = False
                self.mark("close", "" if sound else f"{group.opener} is never closed by {closer}")
            if group.block:
                self.mark("end")

    def abandon_formula(self) -> None:
        if self.in_formula:
            self.close_groups(self._formula_depth(), properly=False)

    def _formula_depth(self) -> int:
        return next(at for at in reversed(range(len(self.groups))) if self.groups[at].formula)

    def step(self) -> None:
        """Copy text up to the next thing that needs attention, and attend to it."""
        frame = self.stream.top()
        text, at = frame.text, frame.at
        while (match := _SPECIAL.search(text.chars, at)) and self._is_inert(match[0]):
            at = match.end()
        start = match.start() if match else len(text.chars)
        if start > frame.at:
            self.copy(text.part(frame.at, start))
        frame.at = match.end() if match else start
        if match:
            self.origin = text.origins[start]
            self._attend(match)
        elif frame.on_end:
            self.stream.frames.pop()
            frame.on_end()

    def _is_inert(self, token: str) -> bool:
        known = token in self.meanings or token in self.commands or token in TEXT_BOXES or token[1:] in "[]()"
        return token[0] == "\\" and not known and not token.startswith("\\if")

    def _attend(self, match: re.Match[str]) -> None:
        token = match[0]
        if token[0] == "\\":
            self._command(token)
        elif token == "{":
            self.groups.append(Group("{", self.math and not self._text_follows))
            self._text_follows = False
            self.write(token)
        elif token == "}":
            self.write(token)
            depth = self.find_group("{")
            if depth is not None and not any(group.formula or group.block for group in self.groups[depth:]):
                self.close_groups(depth)
        elif token == "$":
            self._dollar()
        elif token == PARAGRAPH:
            self.abandon_formula()
            self.write(token)
        elif (mark := self.marks[int(match["mark"])]).kind == "include":
            self.on_include(mark.words)
        else:
            self.write(token)

    def _command(self, token: str) -> None:
        if self.expand(token):
            return
        name = self.name
        if name in self.commands:
            self.commands[name]()
        elif name in ("\\[", "\\("):
            self._open_delimited(name)
        elif name in ("\\]", "\\)"):
            self._close_delimited("\\[" if name == "\\]" else "\\(", name)
        else:
            self._text_follows = name in TEXT_BOXES
            self.write(name + " " * (name != token))

    def _open_delimited(self, opener: str) -> None:
        if self.math and self.groups[self._formula_depth()].opener == opener:
            self.abandon_formula()
        if not self.open_math(opener, display=opener in ("\\[", "$$")):
            self.write(opener)

    def _close_delimited(self, opener: str, closer: str) -> None:
        depth = self.find_group(opener) if self.in_formula else None
        if depth is None and self.in_formula and self.groups[self._formula_depth()].opener == opener:
            depth = self._formula_depth()
        if depth is None or not self.groups[depth].formula:
            self.write(closer)
        if depth is not None:
            self.close_groups(depth)
        elif not self.in_formula and self.scoped:
            self.mark("gap", f"this {closer} closes no formula")

    def _dollar(self) -> None:
        openers = (group.opener for group in reversed(self.groups) if group.opener[:1] == "$")
        inner = next(openers, "") if self.math else ""
        if inner == "$":
            self._close_delimited("$", "$")
            return
        frame = self.stream.top()
        double = frame.text.chars.startswith("$", frame.at) and (inner == "$$" or not self.in_formula)
        frame.at += double
        if double and inner:
            self._close_delimited("$$", "$$")
        else:
            self._open_delimited("$$" if double else "$")

    def expand(self, token: str) -> bool:
        """Put what the command stands for in its place, if it is one that expands. Else `name` is its true name."""
        meaning = self.meaning(token)
        self.name = meaning.name if isinstance(meaning, Primitive) else token
        if isinstance(meaning, Macro):
            self.use(meaning, token)
        elif self.name in self.expandable:
            self.commands[self.name]()
        elif handler := self.other_command(token):
            handler()
        elif isinstance(meaning, Unknown):
            self.push(self.marks.add("hole" if self.math else "gap", self._unknown(token, meaning)))
        else:
            return False
        return True

    def _unknown(self, token: str, meaning: Unknown) -> str:
        return f"{token}, which {meaning.why}," if self.math else f"{token} {meaning.why}"

    def use(self, macro: Macro, name: str) -> None:
        origin = self.origin
        given = arguments(macro, self.stream, name, origin)
        text = filled(macro.body, given, origin)
        taken = sum(len(each.chars) for each in given if isinstance(each, Text))
        self._grown[origin] += max(len(text.chars) - taken, 0) + _COST
        self._spent += len(text.chars) + _COST
        self.stream.push(text)
        deep = len(self.stream.frames) > 4 * MAX_NESTING
        if deep or self._grown[origin] > MAX_GROWTH or self._spent > 2 * MAX_BYTES:
            raise Malformed(f"the macro {name} expands without end, or past the limit", origin)

    def expanded(self, text: Text | str) -> str:
        """With all in it expanded that can be, as by `\\edef`."""
        origin, name, depth = self.origin, self.name, len(self.stream.frames)
        if depth > 4 * MAX_NESTING:
            raise LimitError(f"{self.files.spot(origin)}: macros are nested too deeply")
        self.stream.frames.append(Frame(joined([text], origin), on_end=lambda: None))
        parts: list[str] = []
        try:
            while (frame := self.stream.top()).at < len(frame.text.chars):
                match = _EXPANDED.search(frame.text.chars, frame.at)
                parts.append(frame.text.chars[frame.at : match.start() if match else None])
                frame.at = match.end() if match else len(frame.text.chars)
                if match:
                    parts.append(self._kept(match[0]))
        finally:
            del self.stream.frames[depth:]
        self.origin, self.name = origin, name
        return "".join(parts)

    def _kept(self, token: str) -> str:
        if token == "\\noexpand":
            return self.stream.token().chars + " "
        if token in ("\\unexpanded", "\\detokenize"):
            return self.stream.argument().chars + " "
        return "" if self.expand(token) else token + " " * token[1:].isalpha()

    def word(self) -> str:
        """The next argument as a name: of a file, an environment or a switch."""
        chars = self.stream.argument().chars
        return (self.expanded(chars) if "\\" in chars else chars).strip().replace("\n", "")

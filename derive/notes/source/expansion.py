"""Notes as one text, with comments and code dropped, and `\\input` and macros expanded. Nothing is executed."""

from __future__ import annotations

import os
import re
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from derive.notes.source.files import MAX_BYTES, File, Files, Spot
from derive.terms.errors import LimitError, UsageError

MAX_NESTING = 50  # of macros in macros, and files in files
MAX_GROWTH = 100_000  # characters that one use of a macro may expand to
# A directive stands in the text between two of these, which no file can contain.
FENCE = "\0"

_CODE = r"verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture|alltt|Highlighting"
_COMMAND = r"\\(?P<command>[a-zA-Z]+)|\\."
_IN_TEX = re.compile(
    rf"%(?P<comment>.*)|\\begin\{{(?P<code>{_CODE})\}}|\\(?:verb\*?|lstinline)(?P<bar>[^a-zA-Z\s]).*?(?P=bar)"
    rf"|\\(?:url|href)\{{[^{{}}\n]*\}}|(?P<false>\\iffalse\b)|{_COMMAND}"
)
_IN_MARKDOWN = re.compile(
    r"(?P<html><!--)|(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\s*\n)){1,500}?(?<!`)(?P=ticks)(?!`)"
    rf"|\{{\{{<\s*include\s+(?P<include>\S+)\s*>\}}\}}|%(?P<comment>\s*derive:.*)|{_COMMAND}"
)
_DIRECTIVE = re.compile(r"[\s%]*derive\s*:\s*(.*)", re.S | re.I)
_COMMENT_LINES = re.compile(r"(?:\n[ \t]*%(?!\s*derive\s*:).*)*")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_BRACES = re.compile(r"\\.|[{}]", re.S)
_ITEM = re.compile(r"\s*(\\[a-zA-Z]+|\\.|\S)")
_OPTION = re.compile(r"\s*\[([^\]]{0,200})\]")
_PARAMETERS = re.compile(r"(?:\s*#\d)*")
_DEFINERS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")


class Macro(NamedTuple):
    body: str
    parameters: int = 0
    default: str | None = None  # of the first parameter, if that is optional
    primitive: bool = False  # another name for one of TeX's own commands


class Text(NamedTuple):
    chars: str
    origins: Sequence[int]  # the position in the files of each character

    def part(self, start: int, end: int) -> Text:
        return Text(self.chars[start:end], self.origins[start:end])


def closing_brace(text: str, opening: int) -> int | None:
    depth = 0
    for match in _BRACES.finditer(text, opening):
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth:
            return match.start()
    return None


class Notes:
    def __init__(self, path: str) -> None:
        self.files = Files()
        self.missing: list[tuple[int, str]] = []  # the position in `text` of each file that was not found
        self._macros: dict[str, Macro] = {}
        self._parts: list[str] = []
        self._origins = array("l")
        self._open: list[Path] = []
        self._folder = os.path.dirname(path)
        self._grown = self._spent = 0
        main = self.files.open(path)
        self.markdown = main.markdown
        self._read(main)
        self._emit("\n", self._origins[-1] if self._origins else 0)
        self.text = "".join(self._parts)

    def spot(self, offset: int) -> Spot:
        return self.files.spot(self._origins[offset])

    def _read(self, file: File) -> None:
        self._open.append(Path(file.name).resolve())
        chars = _without_code(file.text) if file.markdown else file.text
        self._expand(Text(chars, range(file.start, file.start + len(chars))), 0)
        self._open.pop()

    def _emit(self, chars: str, origin: int) -> None:
        self._copy(Text(chars, [origin] * len(chars)))

    def _copy(self, text: Text) -> None:
        self._parts.append(text.chars)
        self._origins.extend(text.origins)

    def _expand(self, text: Text, depth: int) -> None:
        pattern, chars = _IN_MARKDOWN if self.markdown else _IN_TEX, text.chars
        copied = at = 0
        while match := pattern.search(chars, at):
            at = match.end()
            name = match["command"]
            if name in ("begin", "end") and chars.startswith("{", at):
                name += chars[at : chars.find("}", at, at + 50) + 1]
            if name in self._macros or name in _STRUCTURE or _is_dropped(match):
                self._copy(text.part(copied, match.start()))
                copied = at = self._handle(text, match, name, depth)
        self._copy(text.part(copied, len(chars)))

    def _handle(self, text: Text, match: re.Match[str], name: str | None, depth: int) -> int:
        """Deal with a comment, a piece of code or a command, and say where it ends."""
        origin, end = text.origins[match.start()], match.end()
        if name is None:
            return self._drop(text, match, origin)
        end += len(name) - len(match["command"])
        if name in self._macros:
            return self._use(name, text, end, origin, depth)
        if name == "end{document}":
            return len(text.chars)
        if name in ("input", "include", "subfile"):
            bare = re.compile(r"\s+([\w./-]+)").match(text.chars, end)
            target, end = (bare[1], bare.end()) if bare else self._word(text, end)
            self._include(target.strip(), origin)
            return end
        return self._define(name, text, end + text.chars.startswith("*", end))

    def _drop(self, text: Text, match: re.Match[str], origin: int) -> int:
        groups, chars, end = match.groupdict(), text.chars, match.end()
        comment = groups["comment"]
        if groups.get("include"):
            self._include(groups["include"], origin)
        elif groups.get("html") or groups.get("code") or groups.get("false"):
            closer = "-->" if groups.get("html") else "\\fi" if groups["false"] else f"\\end{{{groups['code']}}}"
            found = re.compile(re.escape(closer) + "(?![a-z])" * (closer == "\\fi")).search(chars, end)
            if not found:
                raise UsageError(f"{self.files.spot(origin)}: {match[0]} is never closed by {closer}")
            comment, end = chars[end : found.start()] if groups.get("html") else None, found.end()
        if comment is not None and (directive := _DIRECTIVE.match(comment)):
            words = directive[1].strip()
            if words == "declare" and (lines := _COMMENT_LINES.match(chars, end)):
                words, end = words + re.sub(r"\n[ \t]*%+", "\n", lines[0]), lines.end()
            self._emit(FENCE + words + FENCE, origin)
        elif groups["comment"] is not None:
            end += (
                chars.startswith("\n", end)
                and not chars[chars.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
            )
        return end

    def _include(self, target: str, origin: int) -> None:
        name = os.path.normpath(os.path.join(self._folder, target))
        if not name.lower().endswith((".tex", ".md", ".qmd", ".rmd")):
            name += ".tex"
        if not os.path.isfile(name):
            self.missing.append((len(self._origins), name))
        elif Path(name).resolve() in self._open:
            raise UsageError(f"{self.files.spot(origin)}: {name} includes itself")
        elif len(self._open) >= MAX_NESTING:
            raise LimitError(f"{self.files.spot(origin)}: files include each other more than {MAX_NESTING} deep")
        else:
            self._read(self.files.open(name))
        self._emit(" ", origin)

    def _argument(self, text: Text, at: int) -> tuple[Text, int]:
        item = _ITEM.match(text.chars, at)
        if not item:
            return Text("", []), at
        if item[1] != "{":
            return text.part(*item.span(1)), item.end()
        end = closing_brace(text.chars, item.start(1))
        if end is None:
            raise UsageError(f"{self.files.spot(text.origins[item.start(1)])}: this {{ is never closed")
        return text.part(item.end(), end), end + 1

    def _word(self, text: Text, at: int) -> tuple[str, int]:
        argument, end = self._argument(text, at)
        return argument.chars, end

    def _define(self, command: str, text: Text, at: int) -> int:
        name, at = self._word(text, at)
        name, count, default = name.strip().lstrip("\\"), 0, None
        if command == "let":
            meant, at = self._word(text, at + text.chars.startswith("=", at))
            self._macros[name] = self._macros.get(meant[1:], Macro(meant, primitive=True))
            return at
        if command == "def" and (parameters := _PARAMETERS.match(text.chars, at)):
            count, at = parameters[0].count("#"), parameters.end()
            if not text.chars[at : at + 20].lstrip().startswith("{"):
                return at
        elif (option := _OPTION.match(text.chars, at)) and option[1].strip() in tuple("0123456789"):
            count, at = int(option[1]), option.end()
            if option := _OPTION.match(text.chars, at):
                default, at = option[1], option.end()
        body, at = self._word(text, at)
        if command == "DeclareMathOperator":
            body = f"\\operatorname{{{body}}}"
        elif command == "DeclarePairedDelimiter":
            right, at = self._word(text, at)
            body, count = f"\\left{body} #1\\right{right} ", 1
        elif command.endswith("environment"):
            ending, at = self._word(text, at)
            self._macros[f"end{{{name}}}"], name = Macro(ending), f"begin{{{name}}}"
        if command != "providecommand" or name not in self._macros:
            self._macros[name] = Macro(body, count, default)
        return at

    def _use(self, name: str, text: Text, at: int, origin: int, depth: int) -> int:
        macro = self._macros[name]
        if macro.primitive:
            self._emit(macro.body + " ", origin)
            return at
        if not macro.parameters and macro.body[:1] == "\\" and macro.body[1:] in self._macros and depth < MAX_NESTING:
            return self._use(macro.body[1:], text, at, origin, depth + 1)  # its arguments follow in `text`
        arguments: list[Text] = []
        at += macro.parameters > 0 and text.chars.startswith("*", at)
        if macro.default is not None:
            option = _OPTION.match(text.chars, at)
            arguments.append(
                text.part(*option.span(1)) if option else Text(macro.default, [origin] * len(macro.default))
            )
            at = option.end() if option else at
        while len(arguments) < macro.parameters:
            argument, at = self._argument(text, at)
            arguments.append(argument)
        filled = _filled(macro.body, arguments, origin)
        self._grown = (self._grown if depth else 0) + len(filled.chars) + 1
        self._spent += len(filled.chars) + 1
        if depth >= MAX_NESTING or self._grown > MAX_GROWTH or self._spent > MAX_BYTES:
            raise LimitError(f"{self.files.spot(origin)}: the macro \\{name} expands without end, or past the limit")
        self._expand(filled, depth + 1)
        return at


_STRUCTURE = frozenset(
    (*_DEFINERS, "def", "let", "newenvironment", "renewenvironment", "DeclareMathOperator", "DeclarePairedDelimiter")
) | {"input", "include", "subfile", "end{document}"}


def _is_dropped(match: re.Match[str]) -> bool:
    return match["command"] is None and not (len(match[0]) == 2 and match[0][0] == "\\")


def _filled(body: str, arguments: list[Text], origin: int) -> Text:
    chars, origins = [], []
    for piece in re.split(r"(#[1-9])", body):
        given = len(piece) == 2 and piece[0] == "#" and "1" <= piece[1] <= str(len(arguments))
        part = arguments[int(piece[1]) - 1] if given else Text(piece, [origin] * len(piece))
        # A space keeps a command from running into the letters after it.
        gap = " " if re.search(r"\\[a-zA-Z]+$", part.chars[-40:]) else ""
        chars.append(part.chars + gap)
        origins += [*part.origins, *[origin] * len(gap)]
    return Text("".join(chars), origins)


def _without_code(text: str) -> str:
    """The Markdown with its front matter and code blocks blanked, so that every position stays as it was."""
    if front := _FRONT_MATTER.match(text):
        kept = (line if "\\" in line and "command" in line else " " * len(line) for line in front[0].split("\n"))
        text = "\n".join(kept) + text[front.end() :]
    if not re.search(r"```|~~~|\n\s*\n(?: {4}|\t)[ \t]*\S|\A(?: {4}|\t)[ \t]*\S", text):
        return text
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    dollars = counted = 0
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.type not in ("fence", "code_block") or not token.map:
            continue
        first, last = token.map
        dollars, counted = dollars + sum(line.count("$$") for line in lines[counted:first]), first
        if token.info.strip() == "math":
            for edge in (first, last - 1):
                lines[edge] = "$$".ljust(len(lines[edge]))[: len(lines[edge])]
        elif token.type == "fence" or not (dollars % 2 or token.content.lstrip().startswith(("$$", "\\[", "\\begin"))):
            lines[first:last] = [" " * len(line) for line in lines[first:last]]
    return "\n".join(lines)

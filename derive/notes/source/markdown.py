"""Markdown's blocks, in the dialects of Pandoc, Quarto, R Markdown, MyST and GitHub at once.

No library reads them all, and what is wanted is little: which lines are code, and where each block ends.
"""

from __future__ import annotations

import os
import re
from itertools import pairwise
from typing import NamedTuple

from derive.notes.source.blocks import ASIDE, OPENS_A_CASE, kind_of
from derive.notes.source.files import MAX_NESTING, File, Files
from derive.notes.source.markdown_spans import BLOCK_END, MATH, RAW, Inlines, spans
from derive.notes.source.project import FRONT_MATTER, is_myst, project_folder
from derive.notes.source.text import Builder, Marks, Text, replaced
from derive.terms.errors import LimitError

_FENCE = re.compile(r"(`{3,}(?!.*`)|~{3,}|:{3,}(?=\s*\{(?:math|code[a-z-]*|include|literalinclude)\}))\s*(.*)")
_DIV = re.compile(r":{3,}\s*(.*?)[\s:]*$")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_UNDERLINE = re.compile(r"(=+|-{2,})\s*$")
_RULE = re.compile(r"-{3,}[- ]*$")
_ITEM = re.compile(
    r"(?:[-+*]|\(?(?:\d{1,9}|[a-zA-Z#]|[ivxlc]{2,6}|[IVXLC]{2,6})[.)]|(?P<fixed>\(?@[\w-]*[.)]|[:~]))(?:\s{1,4}|$)"
    r"|(?P<note>\[\^[^\]\s]+\]:)|(?P<box>(?:!!!|\?\?\?\+?) (?=\w))"
)
_CAPTION = re.compile(r"(?:[Tt]able:|\(ref:[\w-]+\))\s")
_NAME = re.compile(r"\{\s*([^\s,}]*)[^}]*\}?\s*(.*)|(\S*)")
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_CHUNK_CAPTION = re.compile(rf"\b(?:fig|tbl|tab)[.-](?:sub)?cap\s*[:=]\s*({_QUOTED}|.*)")
_CHILD = re.compile(rf"\bchild\s*[:=]\s*((?:c\(|\[)?(?:\s*(?:{_QUOTED})\s*,?)+|[^\s,}}]+)")
_NOT_RUN = re.compile(r"\beval\s*[:=]\s*(?:FALSE|F|false)\b")
# Fences of R Markdown that hold prose, beside the theorem-like; and directives of MyST that hold none.
_PROSE_ENGINES = ("block", "block2", "asis", "=html", "=markdown")
_CODE_DIRECTIVES = re.compile(
    r"code.*|sourcecode|literalinclude|r|python|julia|bash|sh|sql|stata|mermaid|dot|graphviz|tikz|raw|toctree|"
    r"bibliography|ojs|jupyter-execute|[.=#].*|"
)


class Line(NamedTuple):
    start: int  # after the signs of the quotations and lists that it is in
    end: int


def from_markdown(file: File, files: Files, marks: Marks) -> Text:
    blocks = _Blocks(file, files, marks)
    front = FRONT_MATTER.match(file.text.chars)
    starts = [start for start in file.line_starts if not front or start >= front.end()]
    blocks.read([Line(start, following - 1) for start, following in pairwise(starts)], 0)
    return Inlines(files, marks, blocks.shortcode).as_tex(blocks.output.text())


class _Blocks:
    def __init__(self, file: File, files: Files, marks: Marks) -> None:
        self.file, self.files, self.marks = file, files, marks
        self.chars, self.output = file.text.chars, Builder()
        self.knitted = not file.name.lower().endswith((".md", ".markdown", ".ipynb"))
        self.myst = not self.knitted and is_myst(file)
        self._divs = 0
        self._unclosed: set[tuple[Line, str]] = set()  # fences that nothing closes before that line
        self._title_at = -1  # a heading on this line is the title of a box

    def shortcode(self, name: str) -> str:
        """Quarto looks from the document that is rendered, however deep the include; "/" is its project."""
        top = self.files.at(0).folder
        folder = project_folder(top) if name.startswith("/") else top
        return self.marks.add("include", os.path.join(folder, name.lstrip("/")))

    def content(self, line: Line) -> str:
        return self.chars[line.start : line.end].strip()

    def indent(self, line: Line) -> int:
        written = self.chars[line.start : line.end]
        return len(written[: len(written) - len(written.lstrip())].expandtabs(4))

    def dedented(self, line: Line, columns: int) -> Line:
        start = line.start
        while columns > 0 and start < line.end and self.chars[start] in " \t":
            start, columns = start + 1, columns - (4 if self.chars[start] == "\t" else 1)
        return Line(start, line.end)

    def keep(self, lines: list[Line]) -> None:
        for line in lines:
            self.output.add(self.file.text.part(line.start, line.end + 1))

    def put(self, chars: str, line: Line) -> None:
        self.output.put(chars, self.file.start + line.start)

    def read(self, lines: list[Line], depth: int, kind: str | None = None) -> None:
        if not lines:
            return
        if depth > MAX_NESTING:
            spot = self.files.spot(self.file.start + lines[0].start)
            raise LimitError(f"{spot}: lists, quotations or directives are nested more than {MAX_NESTING} deep")
        if kind:
            self.put(self.marks.add("begin", kind), lines[0])
        at = 0
        while at < len(lines):
            at = self.block(lines, at, depth)
        if kind:
            self.put(self.marks.add("end"), lines[-1])

    def block(self, lines: list[Line], at: int, depth: int) -> int:
        """Read the block that starts on this line, and say on which the next does."""
        line, content = lines[at], self.content(lines[at])
        if not content:
            self.keep([line])
            return at + 1
        if (fence := _FENCE.match(content)) and (end := self.closing(lines, at, fence[1])):
            self.fenced(line, fence[2], [self.dedented(each, self.indent(line)) for each in lines[at + 1 : end]], depth)
            return end + 1
        if self.indent(line) >= 4 and not content.startswith(("$$", "\\[", "\\begin", ":::", "<")):
            return at + 1
        if self.myst and content.startswith("%") and "derive:" not in content:
            return at + 1
        if div := _DIV.match(content):
            return self.div(lines, at, div[1])
        if content.startswith(">"):
            return self.quotation(lines, at, depth)
        if _RULE.match(content):
            self.put(self.marks.add("break"), line)
            return self.ruled(lines, at) or at + 1
        if item := _ITEM.match(content):
            return self.item(lines, at, item, depth)
        return self.heading(lines, at) or self.paragraph(lines, at)

    def closing(self, lines: list[Line], at: int, fence: str) -> int | None:
        if (lines[-1], fence) in self._unclosed:
            return None
        contents = ((end, self.content(lines[end])) for end in range(at + 1, len(lines)))
        found = next((end for end, text in contents if text.startswith(fence) and not text.strip(fence[0])), None)
        if found is None:
            self._unclosed.add((lines[-1], fence))
        return found

    def heading(self, lines: list[Line], at: int) -> int | None:
        line, content = lines[at], self.content(lines[at])
        hashes = _HEADING.match(content)
        under = _UNDERLINE.match(self.content(lines[at + 1])) if at + 1 < len(lines) and not hashes else None
        if not hashes and not (under and self.reach(line) <= line.end + 1):
            return None
        level = len(hashes[1]) if hashes else 1 + (self.content(lines[at + 1])[0] == "-")
        self.put("\n\n", line)
        if line.start != self._title_at:
            self.put(self.marks.add("heading", hashes[2] if hashes else content, level), line)
        self.keep([Line(self.chars.index("#", line.start) + level, line.end) if hashes else line])
        self.put("\n", line)
        return at + 1 + (not hashes)

    def reach(self, line: Line, start: int = 0) -> int:
        """Where the last formula, comment or piece of code that begins on this line ends."""
        return max((span.end for span in spans(self.chars, max(line.start, start), line.end)), default=start)

    def paragraph(self, lines: list[Line], first: int) -> int:
        at, reach = first + 1, self.reach(lines[first])
        while at < len(lines) and (lines[at].start < reach or not self.interrupts(lines[at])):
            at, reach = at + 1, self.reach(lines[at], reach)
        caption = _CAPTION.match(self.content(lines[first]))
        self.put(self.marks.add("begin", "caption") if caption else "", lines[first])
        self.keep(lines[first:at])
        self.put(self.marks.add("end") if caption else "", lines[first])
        return at

    def interrupts(self, line: Line) -> bool:
        content = self.content(line)
        if not content or _FENCE.match(content) or content.startswith(":::"):
            return True
        opens = content.startswith(">") or _HEADING.match(content) or _ITEM.match(content)
        return self.indent(line) < 4 and bool(opens or (self.myst and content.startswith("%")))

    def div(self, lines: list[Line], at: int, attributes: str) -> int:
        if not attributes:
            self.put(self.marks.add("end") * (self._divs > 0), lines[at])
            self._divs -= self._divs > 0
            return at + 1
        self._divs += 1
        label = re.sub(r"#(\w+)-[\w-]*", r"\1", attributes)
        self.put(self.marks.add("begin", kind_of(label) or ASIDE), lines[at])
        self._title_at = next((line.start for line in lines[at + 1 : at + 4] if self.content(line)), -1)
        return at + 1

    def quotation(self, lines: list[Line], first: int, depth: int) -> int:
        inner: list[Line] = []
        for line in (lines[at] for at in range(first, len(lines))):
            if self.content(line).startswith(">"):
                inner.append(self.dedented(Line(self.chars.index(">", line.start) + 1, line.end), 1))
            elif self.content(inner[-1]) and not self.interrupts(line):
                inner.append(line)
            else:
                break
        self.read(inner, depth + 1, ASIDE)
        return first + len(inner)

    def item(self, lines: list[Line], first: int, marker: re.Match[str], depth: int) -> int:
        """An item of a list, a footnote, a definition or an admonition: what is indented under it is no code."""
        line = lines[first]
        width = self.indent(line) + (4 if marker.lastgroup else min(marker.end(), 4))
        inner = [self.dedented(Line(self.dedented(line, 4).start + marker.end(), line.end), 99)]
        reach = self.reach(line)
        for line in (lines[at] for at in range(first + 1, len(lines))):
            inside = not self.content(line) or self.indent(line) >= width or line.start < reach
            if not inside and (not self.content(inner[-1]) or self.interrupts(line)):
                break
            inner.append(self.dedented(line, width))
            reach = self.reach(line, reach)
        kinds = {"note": "caption", "box": kind_of(self.content(inner[0])) or ASIDE}
        case = ASIDE if OPENS_A_CASE.match(self.content(inner[0])) else None
        self.put("\n\n", lines[first])
        self.read(inner, depth + 1, kinds.get(marker.lastgroup or "", case))
        return first + len(inner)

    def ruled(self, lines: list[Line], at: int) -> int | None:
        """Between two rules may stand metadata, or a table whose rows are set apart and indented."""
        if at + 1 == len(lines) or not self.content(lines[at + 1]):
            return None
        metadata = re.match(r"[\w-]+:(?:\s|$)", self.content(lines[at + 1]))
        for end in range(at + 1, min(at + 300, len(lines))):
            last = end + 1 == len(lines) or not self.content(lines[end + 1])
            if _RULE.match(self.content(lines[end])) and (last or metadata):
                if not metadata and "--" not in self.content(lines[end])[3:]:
                    return None  # these part slides
                self.keep([] if metadata else lines[at:end])
                return end + 1
        return None

    def fenced(self, opening: Line, info: str, body: list[Line], depth: int) -> None:
        parts = _NAME.match(info)
        assert parts
        name, argument = parts[1] or "", parts[2] or ""
        if name in ("=latex", "=tex") or (name, argument) == ("raw", "latex"):
            self.put(RAW, opening)
            self.keep(body)
            self.put(BLOCK_END, opening)
        elif "math" in (name.lstrip("."), parts[3]):
            self.equations(opening, argument, self.without_options(body))
        elif name == "include":
            self.put(self.marks.add("include", os.path.join(self.file.folder, argument)), opening)
        elif name == "eval-rst" and any("math" in self.content(line) for line in body):
            self.put(self.marks.add("gap", "this is reStructuredText"), opening)
        elif self.holds_prose(name):
            title = [Line(self.chars.rindex(argument, opening.start, opening.end), opening.end)] if argument else []
            kind = kind_of(name) or (kind_of(argument) if name == "admonition" else None) or ASIDE
            self.read([*title * (kind != "caption"), *self.without_options(body)], depth + 1, kind)
        elif name and name[0].isalpha():
            self.chunk([opening, *(line for line in body if self.content(line).startswith("#|"))])
        self.put("\n", opening)

    def holds_prose(self, name: str) -> bool:
        if name in _PROSE_ENGINES:
            return True
        return not _CODE_DIRECTIVES.fullmatch(name) and (not self.knitted or kind_of(name) is not None)

    def without_options(self, body: list[Line]) -> list[Line]:
        contents = [self.content(line) for line in body]
        if contents[:1] == ["---"] and "---" in contents[1:]:
            return body[contents.index("---", 1) + 1 :]
        return body[next((at for at, content in enumerate(contents) if not _OPTION.match(content)), len(body)) :]

    def equations(self, opening: Line, argument: str, body: list[Line]) -> None:
        """In MyST a blank line parts two of them."""
        self.put(MATH, opening)
        if argument:
            self.keep([Line(self.chars.rindex(argument, opening.start, opening.end), opening.end)])
        for line in body:
            self.keep([line])
            self.put("" if self.content(line) else "\\\\", line)
        self.put(BLOCK_END, opening)

    def chunk(self, options: list[Line]) -> None:
        """Code is not run, but its options can bring in a file, or give a caption."""
        if any(_NOT_RUN.search(self.content(line)) for line in options):
            return
        for line in options:
            if child := _CHILD.search(self.chars, line.start, line.end):
                names = [each[1:-1] for each in re.findall(_QUOTED, child[1])] or [child[1]]
                for name in names:
                    self.put(self.marks.add("include", os.path.join(self.file.folder, name)), line)
            if caption := _CHUNK_CAPTION.search(self.chars, line.start, line.end):
                words = self.file.text.part(*caption.span(1))
                escaped = line is options[0] or caption[1].startswith('"')
                self.put(self.marks.add("begin", "caption"), line)
                self.output.add(replaced(words, re.compile(r"\\\\"), lambda _: "\\") if escaped else words)
                self.put(self.marks.add("end") + "\n", line)

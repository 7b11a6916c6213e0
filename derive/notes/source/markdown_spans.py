"""Markdown's inline syntax as TeX: formulas keep their text, and code, comments and links are dropped."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from derive.notes.source.blocks import ASIDE, DISPLAYS, INNER, kind_of
from derive.notes.source.files import Files
from derive.notes.source.tex import VERBATIM, directive, from_tex
from derive.notes.source.text import PARAGRAPH, Builder, Marks, Text, replaced
from derive.terms.errors import UsageError

# Around a block of TeX, and of mathematics, that the blocks were found to hold.
RAW, MATH, BLOCK_END = "\x01", "\x02", "\x03"
_LOOKAHEAD = 2000  # characters in which the dollars after a doubtful one are counted

_EVALUATED = r"`(?:r|\{(?:r|python|julia|ojs)\})[ #][^`]{1,500}`|\{(?:eval|glue[:a-z]*)\}`[^`\n]*`|\{\{<[^\n]*?>\}\}"
_ENVIRONMENTS = "|".join(sorted({*DISPLAYS, *INNER, "math"}))
_SPAN = re.compile(
    rf"(?=[{RAW}{MATH}<%\n${{`\\(!^\[\]]|http)(?:"  # how each begins, which spares trying them all at every letter
    rf"(?P<block>[{RAW}{MATH}][^{BLOCK_END}]*{BLOCK_END})|(?P<comment><!--)|(?P<directive>%\s*derive:.*)"
    r"|(?P<blank>\n(?=[ \t]*\n))|(?P<github>\$`(?!r |\{)[^`]{1,5000}`\$)|(?P<escaped>\{\{\{<[^\n]*?>\}\}\})"
    rf"|(?P<evaluated>{_EVALUATED}|\{{%\s*include[^\n]*?%\}})"
    r"|(?P<code>(?P<role>\{[a-z:]+\})?(?<!`)(?P<ticks>`+)(?!`)(?P<inside>(?:[^\n]|\n(?!\s*\n)){1,2000}?)"
    r"(?<!`)(?P=ticks)(?!`)(?P<format>\{=\w+\})?)"
    rf"|(?P<math>\$\$?|\\{{1,2}}[\[(]|\\begin\s*\{{(?:{_ENVIRONMENTS})\*?\}})"
    rf"|(?P<verbatim><(?:script|style|pre|code|textarea)\b[^<>]*>|\\begin\{{(?:{VERBATIM})\}})"
    r"|(?P<tag></?[a-zA-Z][a-zA-Z0-9]*(?:\s(?:\"[^\"\n]*\"|[^<>$\"]){0,500})?/?>)"
    r"|(?P<link>(?<=\])\((?:https?:|[./#])?[^()\s$]*\)|https?://[^\s<>\[\]{}]+)|(?P<bracket>[!^]?\[|\])|\\.|`+)"
)
_IN_MATH = re.compile(rf"{_EVALUATED}|\\(?:begin|end)\s*\{{[a-zA-Z*]+\}}|\\\\[\])]|\\.|\$\$|[${{}}]|\n[ \t>]*\n", re.S)
_NOT_MATH = re.compile(
    rf"(?P<evaluated>{_EVALUATED})|<!--(?P<comment>.*?)-->|(?P<label>\(\\?#eq:[^()\s]*\))|(?P<entity>&(?:lt|gt|amp|nbsp);)",
    re.S,
)
_CLOSERS = {"\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_SENTENCE = re.compile(r"[\s>]*(?:#|```|:::|[*_]*[A-Za-z]{2,}[,:*]* +[A-Za-z\[$]{2,})")
_INCLUDE = re.compile(r"""\{\{<\s*include\s+(?:"([^"]+)"|'([^']+)'|(\S+?))\s*>|knit_child\(\s*['"]([^'"]+)""")
_TIGHT = re.compile(r"\$[^\s$](?:[^$]*[^\s$])?\$(?!\d)")
_BOX = re.compile(r"<(/?)(?:div|figcaption|caption|details|blockquote|aside)\b")


class Span(NamedTuple):
    kind: str | None
    opening: re.Match[str]
    close: int  # where its content ends
    end: int


def spans(chars: str, start: int, stop: int) -> Iterator[Span]:
    """Those that begin between the two positions. The last may run on past `stop`."""
    at, line_end = start, chars.find("\n", stop) + 1 or len(chars)
    # The search is kept near, so that a long file is not scanned once for each of its lines.
    window = min(len(chars), line_end + _LOOKAHEAD) if "`" in chars[start:stop] else line_end
    while (match := _SPAN.search(chars, at, window)) and match.start() < stop:
        kind, close, end = match.lastgroup, match.end(), match.end()
        if kind == "math":
            kind, close, end = _math(chars, match)
        elif kind in ("comment", "verbatim"):
            closer = _closer(match[0])
            if (found := chars.find(closer, end)) >= 0:
                close, end = found, found + len(closer)
            else:
                kind = "unclosed" if kind == "comment" else None
        yield Span(kind, match, close, end)
        at = end


def _closer(opener: str) -> str:
    if opener[0] == "<":
        return "-->" if opener == "<!--" else f"</{re.split('[^a-z]', opener[1:])[0]}>"
    return _CLOSERS.get(opener) or opener.replace("begin", "end", 1).replace(" ", "")


def _math(chars: str, opening: re.Match[str]) -> tuple[str | None, int, int]:
    opener, closer = opening[0], _closer(opening[0])
    inline, depth, first = opener in ("$", "\\(", "\\\\("), 0, None
    for match in _IN_MATH.finditer(chars, opening.end()):
        item = match[0].replace(" ", "")
        depth += (item == "{") - (item == "}")
        if item == closer or (closer == "$" and item == "$$"):
            first = match if depth <= 0 else first or match
            if depth <= 0 or closer != "$" or match.start() - opening.end() > _LOOKAHEAD:
                break
        elif item == opener or (item[0] == "\n" and (inline or _SENTENCE.match(chars, match.end()))):
            break
    if first is None or (opener == "$" and _is_currency(chars, opening.start(), first.start())):
        return "dollar" if opener == "$" else "broken", opening.end(), opening.end()
    return "math", first.start(), first.start() + 1 if closer == "$" else first.end()


def _is_currency(chars: str, opening: int, closing: int) -> bool:
    """Pandoc allows no space inside the dollars, but MathJax does; such a pair counts unless the rest reads better."""
    inside = chars[opening + 1 : closing]
    if inside == inside.strip() and not chars[closing + 1 : closing + 2].isdigit():
        return False
    rest = re.split(r"\n\s*\n", chars[closing : closing + _LOOKAHEAD])[0].replace("\\$", "")
    mathematical = re.search(r"[=\\]", inside)
    if _TIGHT.match(rest) and (rest.count("$") % 2 == 0 or (inside[-1].isspace() and not mathematical)):
        return True
    return not mathematical and (inside[:1].isdigit() or rest[1:2].isdigit())


class Inlines:
    def __init__(self, files: Files, marks: Marks, include: Callable[[str], str]) -> None:
        """`include` gives the mark that brings in a file."""
        self.files, self.marks, self.include = files, marks, include
        self._brackets: list[bool] = []  # for each that is open, whether it holds a caption or a footnote

    def as_tex(self, text: Text) -> Text:
        builder, copied = Builder(), 0
        for span in spans(text.chars, 0, len(text.chars)):
            start = span.opening.start()
            if span.kind is None or start < copied:
                continue
            builder.add(text.part(copied, start))
            copied = span.end
            if span.kind in ("comment", "directive"):
                comment = text.chars[span.opening.end() : span.close] if span.kind == "comment" else span.opening[0]
                left, copied = directive(comment, text.chars, span.end, self.marks)
                builder.put(left, text.origins[start])
                continue
            for part in self._parts(text, span):
                builder.put(part, text.origins[start]) if isinstance(part, str) else builder.add(part)
        builder.add(text.part(copied))
        return builder.text()

    def _parts(self, text: Text, span: Span) -> list[Text | str]:
        opening, whole = span.opening, text.part(span.opening.start(), span.end)
        inside = text.part(opening.end(), span.close)
        match span.kind:
            case "math" if opening[0] in ("$", "\\\\(", "$$", "\\\\["):
                return self._formula(inside, display=opening[0] in ("$$", "\\\\["))
            case "math":
                return [self._mathematics(whole)]
            case "github":
                return self._formula(whole.part(2, -2), display=False)
            case "block" if whole.chars[0] == MATH:
                return self._formula(whole.part(1, -1), display=True)
            case "block":
                return [from_tex(whole.part(1, -1), self.files, self.marks)]
            case "code" if opening["role"] == "{math}":
                return self._formula(text.part(*opening.span("inside")), display=False)
            case "code" if opening["format"] in ("{=latex}", "{=tex}"):
                return [from_tex(text.part(*opening.span("inside")), self.files, self.marks)]
            case "verbatim" if "math/tex" in opening[0]:
                return self._formula(inside, display="display" in opening[0])
            case "unclosed":
                raise UsageError(f"{self.files.spot(whole.origins[0])}: <!-- is never closed by -->")
        return [self._left_by(span.kind, opening[0])]

    def _left_by(self, kind: str | None, written: str) -> str:
        marks = self.marks
        match kind:
            case "blank":
                return "".join(self._bracket("]") for _ in self._brackets[:]) + "\n" + PARAGRAPH
            case "bracket":
                return self._bracket(written)
            case "broken" if written[0] == "\\" and written[1] != "\\":
                return written  # a macro may close it
            case "broken" if written == "$$":
                return marks.add("gap", "$$ is never closed by $$")
            case "evaluated" if included := _INCLUDE.search(written):
                return self.include(next(filter(None, included.groups())))
            case "evaluated" if written.startswith("{%"):
                return marks.add("gap", f"{written} is not followed")
            case "evaluated":
                return marks.add("hole", "inline code")
            case "tag" if heading := re.match(r"<h([1-6])", written):
                return marks.add("heading", "", int(heading[1]))
            case "tag" if box := _BOX.match(written):
                return marks.add("end") if box[1] else marks.add("begin", kind_of(written) or ASIDE)
        return " "

    def _bracket(self, written: str) -> str:
        if written != "]":
            self._brackets.append(len(written) > 1)
            return self.marks.add("begin", "caption") if len(written) > 1 else written
        return self.marks.add("end") if self._brackets and self._brackets.pop() else written

    def _formula(self, inside: Text, display: bool) -> list[Text | str]:
        name = "displaymath" if display else "math"
        return [f"\\begin{{{name}}}", self._mathematics(inside), f" \\end{{{name}}}"]

    def _mathematics(self, text: Text) -> Text:
        return from_tex(replaced(text, _NOT_MATH, self._in_mathematics), self.files, self.marks, paragraphs=False)

    def _in_mathematics(self, match: re.Match[str]) -> str:
        if match["evaluated"]:
            return self._left_by("evaluated", match[0])
        if match["comment"]:
            return directive(match["comment"], "", 0, self.marks)[0]
        return html.unescape(match["entity"] or " ")

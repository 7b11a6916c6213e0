"""A TeX file without its comments and code, with its directives and its paragraphs marked."""

from __future__ import annotations

import re

from derive.notes.source.files import Files
from derive.notes.source.text import PARAGRAPH, Builder, Marks, Text
from derive.terms.errors import UsageError

VERBATIM = r"verbatim\*?|[BL]?Verbatim\*?|lstlisting|minted|Highlighting|filecontents\*?|Sinput|Soutput|pycode"
_NOT_TEXT = re.compile(
    r"%(?P<comment>.*)|(?P<blank>\n(?=[ \t]*\n))"
    rf"|\\begin\s*\{{(?P<code>{VERBATIM})\}}|(?P<chunk>^[ \t]*<<(?P<options>.*)>>=.*)"
    r"|(?P<value>\\Sexpr\{[^{}\n]*\})"
    r"|(?P<inline>\\(?:lstinline(?:\[[^\]\n]*\])?|mintinline\{\w+\}|url|href|path)\{[^{}\n]*\}"
    r"|\\(?:[vV]erb\*?|lstinline(?:\[[^\]\n]*\])?|mintinline\{\w+\})(?P<bar>[^a-zA-Z@\s\\{}]).*?(?P=bar))"
    r"|\\.",
    re.M,
)
_END_OF_CHUNK = re.compile(r"^[ \t]*@.*|\Z", re.M)
_CHILD = re.compile(r"""\bchild\s*=\s*['"]([^'"]+)""")
_DIRECTIVE = re.compile(r"[\s%]*derive\s*:\s*(.*)", re.S | re.I)
_COMMENT_LINES = re.compile(r"(?:\n[ \t]*%(?!\s*derive\s*:).*)*")


def directive(comment: str, chars: str, end: int, marks: Marks) -> tuple[str, int]:
    """What a comment that stops at `end` leaves in the text, and where it really stops: declarations run on."""
    found = _DIRECTIVE.match(comment)
    if not found:
        return "", end
    words = found[1].strip()
    if words == "declare" and (lines := _COMMENT_LINES.match(chars, end)):
        words, end = words + re.sub(r"\n[ \t]*%+", "\n", lines[0]), lines.end()
    return marks.add("directive", words), end


def from_tex(text: Text, files: Files, marks: Marks, paragraphs: bool = True) -> Text:
    chars, builder = text.chars, Builder()
    copied = at = 0
    while match := _NOT_TEXT.search(chars, at):
        at, kind, origin = match.end(), match.lastgroup, text.origins[match.start()]
        if kind is None or (kind == "blank" and not paragraphs):
            continue
        left = " "
        if kind == "blank":
            left = "\n" + PARAGRAPH
        elif kind == "comment":
            left, at = directive(match["comment"], chars, at, marks)
        elif kind == "value":
            left = marks.add("hole", "inline code")
        elif kind == "chunk":
            left = "".join(f"\\input{{{child}}}" for child in _CHILD.findall(match["options"]))
            at = next(_END_OF_CHUNK.finditer(chars, at)).end()
        elif kind == "code":
            closer = f"\\end{{{match['code']}}}"
            if (found := chars.find(closer, at)) < 0:
                raise UsageError(f"{files.spot(origin)}: {match[0]} is never closed by {closer}")
            at = found + len(closer)
        builder.add(text.part(copied, match.start()))
        builder.put(left, origin)
        copied = at
    builder.add(text.part(copied))
    return builder.text()

"""The formulas, directives and headings of the notes, in order, with the prose between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derive.notes.source.expansion import FENCE, Notes

MAX_NESTED_DOLLARS = 12  # inside the braces of an inline formula; past that, a brace was left open

_DISPLAYS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray)\*?"
_RESULTS = "theorem|lemma|corollary|proposition|example|exercise"
_SHARED = (
    rf"{FENCE}(?P<directive>[^{FENCE}]*){FENCE}"
    r"|(?P<section>\\(?:chapter|section|subsection|subsubsection)\b|^\d+(?:\.\d+)* [A-Z][^.\n]*$)"
    rf"|(?P<result>\\begin\{{(?:{_RESULTS})\*?\}}|^[*_]*(?i:{_RESULTS})\b[ \d.]*[*_]*[:.(])"
    r"|(?P<proof>\\begin\{proof\}|^[*_]*Proof[*_]*[:.])"
    rf"|(?P<open>\$\$|\$|\\\[|\\\(|\\begin\{{(?:{_DISPLAYS}|math)\}}"
)
_IN_TEX = re.compile(rf"{_SHARED})|\\.", re.M)
_IN_MARKDOWN = re.compile(rf"(?P<hashes>^#{{1,6}} )|{_SHARED}|\\\\\(|\\\\\[)|\\.", re.M)
_CLOSERS = {"$$": "$$", "$": "$", "\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_INSIDE = re.compile(
    rf"{FENCE}[^{FENCE}]*{FENCE}|\\(?:begin|end)\{{[a-zA-Z*]+\}}|\\\\[\])]|\\.|\$\$|[${{}}]|\n[ \t]*\n", re.S
)
_COLUMNS = re.compile(r"\s*\{[^{}]*\}")
_LINK = re.compile(
    r"\]\([^()\s]*\)|\\(?:eqref|ref|cref|label|cite[pt]?|begin|end)\{[^{}]*\}|\{#[^{}]*\}|<[a-z/][^<>]*>"
)
_MARKUP = re.compile(r"\\[a-zA-Z]+|[\[\]{}*_~\\]")


@dataclass(eq=False)
class Formula:
    start: int  # of the mathematics, in the text of the notes
    end: int
    display: bool
    before: str  # the words since the last formula or heading
    after: str = ""
    trouble: str | None = None  # why it cannot be read at all


@dataclass
class Directive:
    at: int
    words: str
    trailing: bool  # it follows something on its line


@dataclass
class Heading:
    kind: str  # "section", "result" or "proof"


Piece = Formula | Directive | Heading


def pieces(notes: Notes) -> list[Piece]:
    text, pattern = notes.text, _IN_MARKDOWN if notes.markdown else _IN_TEX
    found: list[Piece] = []
    last: Formula | None = None
    words, copied, at = "", 0, 0
    while match := pattern.search(text, at):
        at, kind = match.end(), match.lastgroup
        if kind is None:
            continue
        formula = _formula(text, match, notes.markdown) if kind == "open" else None
        if kind == "open" and formula is None:
            continue
        words += text[copied : match.start()]
        if kind == "directive":
            found.append(_directive(text, match))
            copied = at
            continue
        if last:
            last.after = _plain(words)
        if formula:
            last, at = formula
            last.before = _plain(words)
            found += [*_directives_inside(text, last), last]
        else:
            last = None
            found.append(Heading("section" if kind == "hashes" else kind))
            at = match.start() + 1 if kind == "section" and match[0][0] != "\\" else at
        words, copied = "", at
    if last:
        last.after = _plain(words + text[copied:])
    return found


def _plain(words: str) -> str:
    return _MARKUP.sub("", _LINK.sub("", words.replace("\\item", "\n\n").replace("~", " ")))


def _directive(text: str, match: re.Match[str]) -> Directive:
    line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
    return Directive(match.start(), match["directive"], bool(line.strip()))


def _directives_inside(text: str, formula: Formula) -> Iterator[Directive]:
    if text.find(FENCE, formula.start, formula.end) >= 0:
        for match in _IN_TEX.finditer(text, formula.start, formula.end):
            if match.lastgroup == "directive":
                yield _directive(text, match)


def _formula(text: str, opening: re.Match[str], markdown: bool) -> tuple[Formula, int] | None:
    """The formula that starts here and where the prose resumes; None if this is a price or an escaped bracket."""
    opener, start = opening[0], opening.end()
    if columns := opener.startswith(("\\begin{alignat", "\\begin{IEEE")) and _COLUMNS.match(text, start):
        start = columns.end()
    closer = _CLOSERS.get(opener) or opener.replace("begin", "end")
    display = opener not in ("$", "\\(", "\\\\(", "\\begin{math}")
    depth, nested, stop, fallback = 0, 0, len(text), None
    for match in _INSIDE.finditer(text, start):
        item = match[0]
        depth += (item == "{") - (item == "}")
        if item == closer or (closer == "$" and item == "$$"):
            end = match.start()
            if markdown and closer == "$" and _is_price(text, start, end):
                return None
            closed = Formula(start, end, display, ""), end + len(closer)
            if depth <= 0 or closer != "$":
                return closed
            fallback, nested = fallback or closed, nested + 1
            if nested > MAX_NESTED_DOLLARS:
                break
        elif item == opener or (item[0] == "\n" and not (markdown and display and _runs_on(text, match.end()))):
            stop = match.start()
            break
    if fallback or (markdown and opener == "$"):
        return fallback
    return Formula(opening.start(), start, display, "", trouble=f"{opener} is never closed by {closer}"), stop


def _is_price(text: str, start: int, end: int) -> bool:
    return text[end + 1 : end + 2].isdigit() or (text[start].isdigit() and text[end - 1].isspace())


def _runs_on(text: str, at: int) -> bool:
    """Whether what follows a blank line inside a display is more mathematics, rather than a sentence."""
    return not re.compile(r"\s*(?:#|[*_]*[A-Za-z]{2,}[,:*]* +[A-Za-z\[$]{2,})").match(text, at)

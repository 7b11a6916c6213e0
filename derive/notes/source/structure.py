"""The formulas, prose, directives, headings and blocks of the notes, in order. Every block that begins also ends."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from derive.notes.source.blocks import ASIDE, kind_of
from derive.notes.source.notes import Notes
from derive.notes.source.text import MARK, PARAGRAPH, Mark

HOLE = "\ufffc"  # stands in a formula for a part that is unknown
_ONWARD = 120  # characters
_LINE = 500

_MARKS = re.compile(MARK)
_RUN_IN = (
    "theorem|lemma|corollary|proposition|claim|example|counterexample|exercise|problem|question|remark|definition|"
    "assumption|proof|solution|answer"
)
_EMPHASIS = r"(?:[*_{ \t]|\\(?:textbf|textit|textsc|emph|underline|bf|it|em|sc|bfseries|itshape|item\[?)(?![a-z]))"
_LANDMARKS = re.compile(
    rf"{MARK}|(?P<numbered>^(?=\d+(?:\.\d+)* [A-Z][^.\n\0]*(?:$|\0)))"
    rf"|(?:^|(?<=[\0{PARAGRAPH}]))(?:\\[a-z]*skip\s*)?{_EMPHASIS}*(?P<title>(?=[A-Z])(?i:{_RUN_IN}))\b"
    r"(?: of [A-Za-z]+)?[ ~]*[A-Z]?[\d.]*(?:[*_}]+[:.]?|[:.(]|(?<=\.)|(?=\s*\f))"
    r"|(?P<qed>[∎□■]|\\qed(?![a-z])|\bQ\.?E\.?D\b|\b(?:To see|To prove) this\b)",
    re.M,
)
_QED = re.compile(r"\s*(?:\\(?:hfill|quad|qquad)\s*)*\\(?:square|blacksquare|Box|qed)\s*")
_PROOF_OF = re.compile(r"\b(?:Proof|Solution) (?:of|to) ")
_LINK = re.compile(r"\\(?:eqref|ref|cref|label|cite[pt]?)\{[^{}]*\}|\{#[^{}]*\}")
_MARKUP = re.compile(r"\\[a-zA-Z@]+|[\[\]{}*_~\\]")
_SIGN = r"(?:[-+]|\\(?:cdot|times)(?![a-z]))"
_ENDS_OPEN = re.compile(rf"(?<![\^_]){_SIGN}\s*\Z")
_GOES_ON = re.compile(rf"(?:[\s&]|\\q?quad)*{_SIGN}")


@dataclass(eq=False)
class Formula:
    start: int  # in the text of the notes
    tex: str  # as long as its part of that text
    display: bool
    before: str = ""  # the words since the last piece
    after: str = ""
    onward: str = ""  # more of the words after it, with a § for each formula among them
    trouble: str | None = None  # why it cannot be read at all
    holes: dict[int, str] = field(default_factory=dict)  # the name of what is unknown at each position

    @property
    def end(self) -> int:
        return self.start + len(self.tex)


@dataclass
class Prose:
    """Words that lead up to no formula."""

    at: int
    words: str


@dataclass
class Directive:
    at: int
    words: str
    trailing: bool  # it follows something on its line


@dataclass
class Gap:
    at: int
    cause: str


@dataclass
class Heading:
    level: int | None  # None if it only looks like a heading
    title: str = ""


class Break:
    """The text turns to something else."""


@dataclass
class Begin:
    kind: str
    open_ended: bool = False  # only a word in bold type began it
    names_its_result: bool = False  # "Proof of Theorem 2" need not be of the result before it


@dataclass
class End:
    kind: str


Piece = Formula | Prose | Directive | Gap | Heading | Break | Begin | End


def pieces(notes: Notes) -> list[Piece]:
    outline = _Outline(notes)
    outline.scan()
    formulas = [piece for piece in outline.found if isinstance(piece, Formula)]
    for formula in formulas:
        formula.onward = formula.after[:_ONWARD]
    for following, formula in pairwise(reversed(formulas)):
        if following.before == formula.after:
            formula.onward = f"{formula.onward}§{following.onward}"[:_ONWARD]
    return [piece for piece in outline.found if piece is not None]


@dataclass
class _Open:
    begin: Begin
    place: int  # in the pieces
    worded: bool = False


class _Outline:
    def __init__(self, notes: Notes) -> None:
        self.text, self.marks = notes.text, notes.marks
        self.found: list[Piece | None] = []
        self.blocks: list[_Open] = []
        self.words, self.at = "", 0
        self.last: Formula | None = None  # if only words have come since
        self.latest: Formula | None = None  # if no words have

    def scan(self) -> None:
        copied = 0
        while match := _LANDMARKS.search(self.text, self.at):
            self.words += self.text[copied : match.start()]
            copied, self.at = match.end(), max(match.end(), match.start() + 1)
            if match["mark"]:
                self.marked(self.marks[int(match["mark"])], match)
                copied = self.at
            elif match["title"]:
                self.run_in(kind_of(match["title"]) or "result")
            elif match["qed"] and match["qed"].startswith("To"):
                if not self.blocks:
                    self.run_in("proof")
            elif match["qed"]:
                self.end_open_ended()
            else:
                self.heading(Heading(None))
        self.words += self.text[copied:]
        self.at = len(self.text) - 1
        self.flush()
        while self.blocks:
            self.end()

    def taken(self) -> str:
        words, self.words = _plain(self.words), ""
        if self.last:
            self.last.after += words
        if re.search(r"[^\W\d_]{3}", words):
            for block in self.blocks[-3:]:
                block.worded = True
        return words

    def flush(self) -> None:
        if (words := self.taken()).strip():
            self.found.append(Prose(min(self.at, len(self.text) - 1), words))

    def marked(self, mark: Mark, match: re.Match[str]) -> None:
        match mark.kind:
            case "inline" | "display":
                self.formula(match, mark.kind == "display")
            case "directive":
                if mark.words == "end":
                    self.end_open_ended()
                self.found.append(self.directive(mark, match))
            case "gap":
                self.found.append(Gap(match.start(), mark.words))
            case "break":
                self.flush()
                self.found.append(Break())
            case "hole":
                self.words += " "
            case "heading" if kind_of(mark.words.partition(" ")[0]) == "proof":
                self.run_in("proof")
            case "heading":
                self.heading(Heading(mark.level, mark.words))
            case "begin":
                if mark.words not in (ASIDE, "caption"):
                    self.end_open_ended()
                self.begin(Begin(mark.words))
            case "end":
                self.end_open_ended()
                if self.blocks:
                    self.end()

    def directive(self, mark: Mark, match: re.Match[str]) -> Directive:
        line = self.text[max(match.start() - _LINE, 0) : match.start()].rpartition("\n")[2]
        closes = any(self.marks[int(number)].kind == "close" for number in _MARKS.findall(line))
        return Directive(match.start(), mark.words, closes or bool(_MARKS.sub("", line).strip()))

    def heading(self, heading: Heading) -> None:
        self.end_open_ended()
        # Inside a theorem or an example it is only a title.
        if all(block.begin.kind == ASIDE for block in self.blocks) or heading.level in (-1, 0, 1):
            self.flush()
            self.found.append(heading)
            self.last = self.latest = None

    def run_in(self, kind: str) -> None:
        self.end_open_ended()
        if not self.blocks or self.blocks[-1].begin.kind != kind:
            self.begin(Begin(kind, open_ended=True))

    def begin(self, begin: Begin) -> None:
        self.flush()
        begin.names_its_result = bool(_PROOF_OF.search(self.text, max(self.at - 30, 0), self.at + 30))
        self.blocks.append(_Open(begin, len(self.found)))
        self.found.append(begin)
        self.last, self.latest = self.last if begin.kind == ASIDE else None, None

    def end(self) -> None:
        self.flush()
        block = self.blocks.pop()
        if block.begin.kind == ASIDE and not block.worded:
            self.found[block.place] = None  # a box around a display is a part of the sentence outside it
        else:
            self.found.append(End(block.begin.kind))
            self.last = self.latest = None

    def end_open_ended(self) -> None:
        if self.blocks and self.blocks[-1].begin.open_ended:
            self.end()

    def formula(self, opening: re.Match[str], display: bool) -> None:
        formula, parts = Formula(opening.end(), "", display), []
        for match, mark in self.inside(opening.end()):
            parts += [self.text[self.at : match.start()], " " * len(match[0])]
            self.at = match.end()
            if mark.kind == "directive":
                self.found.append(self.directive(mark, match))
            elif mark.kind in ("hole", "gap"):
                formula.holes[match.start()], parts[-1] = mark.words, HOLE + parts[-1][1:]
            elif mark.kind == "close":
                formula.trouble = mark.words or None
        formula.tex = "".join(parts[:-1])
        if formula.trouble:
            formula.start, formula.tex = opening.start(), ""
        elif _QED.fullmatch(formula.tex):
            self.end_open_ended()
            return
        elif not formula.tex.strip(" \t\n{}") or self.continues(formula):
            return
        formula.before = self.taken()
        self.found.append(formula)
        self.last = self.latest = formula

    def inside(self, start: int) -> Iterator[tuple[re.Match[str], Mark]]:
        for match in _MARKS.finditer(self.text, start):
            mark = self.marks[int(match["mark"])]
            yield match, mark
            if mark.kind == "close":
                return

    def continues(self, formula: Formula) -> bool:
        """Join it to the formula before, if the page shows them as one: `$a$ = $b$`, or a sum over two displays."""
        last, between = self.latest, self.words.replace("\\\\", "").strip()
        if not last or last.trouble or self.found[-1] is not last or last.display != formula.display:
            return False
        signed = between in ("=", "+", "<", ">") and PARAGRAPH not in self.words
        goes_on = _GOES_ON.match(formula.tex) and ("=" not in formula.tex or formula.tex.lstrip()[0] != "-")
        broken = not between and (goes_on or _ENDS_OPEN.search(last.tex[-40:]) or not (self.words or formula.display))
        if not (signed or broken) or (PARAGRAPH in self.words and not formula.display):
            return False
        written = self.text[last.end : formula.start]
        joint = re.sub(r"[^=+<>\n]", " ", written)
        last.tex += (f"\\\\{joint[2:]}" if formula.display and broken else joint) + formula.tex
        last.holes |= formula.holes
        self.words = ""
        return True


@lru_cache(maxsize=4096)  # most words are as they were before the last key
def _plain(words: str) -> str:
    words = re.sub(r"\n\s*\n", lambda blank: blank[0] if PARAGRAPH in blank[0] else "\n", words)
    words = words.replace(PARAGRAPH, "\n\n").replace("\\item", "\n\n").replace("~", " ")
    return _MARKUP.sub("", _LINK.sub("", words))

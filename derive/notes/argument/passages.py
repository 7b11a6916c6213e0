"""The first pass over the notes: each formula as clauses, with the sentence that it stands in."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from derive.notes.argument import cues
from derive.notes.inference.names import Names
from derive.notes.source.expansion import Notes
from derive.notes.source.structure import Directive, Formula, Heading, Piece
from derive.notes.syntax.clauses import Clause, Side, clauses
from derive.notes.syntax.tokens import Unread, tokens

_UPRIGHT_WORD = re.compile(r"\\(?:mathrm|mbox|text|textrm|operatorname|mathit)\s*\{\s*([A-Z]{2,6})\s*\}")
_LEFT_SIDE = re.compile(r"(?<![\\A-Za-z_^])([A-Z]{1,5})\}?(?:_\w|_\{[^{}]*\})?(\([^()]{1,30}\))?\s*&?\s*:?=")
_FULL_STOP = re.compile(r"(?<!\\right)(?<![.\\])\.(?:\s|\\[\\,;]|\\end\{[a-z*]+\}|[}&])*$")


@dataclass(eq=False)
class Passage:
    formula: Formula
    clauses: list[Clause] = field(default_factory=list)
    sentence: str = ""  # up to the formula
    in_words: bool = False  # a sentence since the last formula made an assumption with no formula in it
    marks: list[tuple[int, int, str]] = field(default_factory=list)  # the spans that "skip" or "assume" is about

    @property
    def states(self) -> bool:
        return any(clause.relations or clause.after for clause in self.clauses)

    @property
    def skipped(self) -> bool:
        return (self.formula.start, self.formula.end, "skip") in self.marks

    def mark(self, at: int) -> str | None:
        return next((verb for start, end, verb in self.marks if start <= at <= end), None)


def learn_words(notes: Notes, names: Names) -> None:
    """`SSE` is one name if it is ever upright, or a left side that its letters do not explain."""
    names.words.update(_UPRIGHT_WORD.findall(notes.text))
    sides = {word for word, called in _LEFT_SIDE.findall(notes.text) if len(word) > 1 or not called}
    unknown = {word: sum(not names.find(letter) and letter not in sides for letter in word) for word in sides}
    names.words.update(
        word for word, count in unknown.items() if count and len(word) > 2 - (count == 2 and len(set(word)) == 1)
    )


def passages(notes: Notes, layout: list[Piece], words: Container[str]) -> list[Passage | Directive | Heading]:
    found: list[Passage | Directive | Heading] = []
    sentence, off = "", False
    waiting: list[Directive] = []
    last: Passage | None = None
    for piece in layout:
        if isinstance(piece, Heading):
            sentence, last = "", None
            found.append(piece)
        elif isinstance(piece, Directive):
            off = piece.words == "off" or (off and piece.words != "on")
            if piece.words in ("skip", "assume"):
                waiting.append(piece)
                if last and piece.trailing and "\n" not in notes.text[last.formula.end : piece.at]:
                    _mark_line(notes.text, waiting.pop(), found)
            elif piece.words not in ("on", "off"):
                found.append(piece)
        elif not off:
            sentence, finished = cues.continued(sentence, piece.before)
            passage = Passage(
                piece, _clauses(notes.text, piece, words), sentence, any(map(cues.assumes_in_words, finished))
            )
            passage.marks = list(_marks(notes.text, waiting, passage))
            waiting = [] if passage.states or piece.display else waiting
            if last and passage.clauses:
                _run_on(last, passage)
            sentence += cues.STATEMENT if passage.states else cues.TERM
            if _FULL_STOP.search(notes.text, max(piece.start, piece.end - 80), piece.end):
                sentence = piece.after = ""
            found.append(passage)
            last = passage
    return found


def _clauses(text: str, formula: Formula, words: Container[str]) -> list[Clause]:
    try:
        return [] if formula.trouble else clauses(tokens(text, formula.start, formula.end, words))
    except Unread as problem:
        formula.trouble = str(problem)
        return []


def _mark_line(text: str, directive: Directive, found: list[Passage | Directive | Heading]) -> None:
    start = text.rfind("\n", 0, directive.at)
    for passage in reversed(found):
        if not isinstance(passage, Passage) or passage.formula.end < start:
            break
        passage.marks.append((passage.formula.start, passage.formula.end, directive.words))


def _marks(text: str, waiting: list[Directive], passage: Passage) -> Iterator[tuple[int, int, str]]:
    """Before a formula, a directive is about all of it. Inside, it is about its own line, or else the next."""
    for directive in waiting:
        if directive.at < passage.formula.start:
            yield passage.formula.start, passage.formula.end, directive.words
        elif directive.trailing:
            yield text.rfind("\n", 0, directive.at) + 1, directive.at, directive.words
        else:
            yield directive.at, text.find("\n", text.find("\n", directive.at) + 1), directive.words


def _run_on(last: Passage, passage: Passage) -> None:
    """A formula that starts with a relation, or follows one that ends with a relation, goes on with that chain."""
    chains = [clause for clause in last.clauses if clause.starts_row and not clause.aside]
    first = passage.clauses[0]
    if not chains:
        return
    before, touching = chains[-1], not any(character.isalpha() for character in passage.formula.before)
    dangling = bool(before.relations) and not before.sides[-1].tokens
    if not first.sides[0].tokens and (touching or (last.formula.display and passage.formula.display)):
        source = before.sides[-1 - dangling]
        for at in reversed(range(len(before.relations) - dangling)):
            if before.relations[at].text not in ("sim", "iid"):
                break
            source = before.sides[at]
        first.sides[0] = Side(
            source.tokens, source.doubt if touching else "the words before it may change its left side"
        )
        first.resumed = True
    elif dangling and touching:
        first.sides.insert(0, Side(before.sides[-2].tokens, before.sides[-2].doubt))
        first.relations.insert(0, before.relations[-1])
        first.resumed = True

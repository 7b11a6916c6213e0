"""The first pass over the notes: each formula as clauses, with the sentence that it stands in."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field, replace

from derive.notes.argument import cues
from derive.notes.inference.names import Names
from derive.notes.memory.recalling import Memory
from derive.notes.source.blocks import ASIDE
from derive.notes.source.notes import Notes
from derive.notes.source.structure import Begin, Break, Directive, End, Formula, Gap, Heading, Piece, Prose
from derive.notes.syntax.clauses import Clause, Side, clauses, hidden_relation
from derive.notes.syntax.tokens import Unread, tokens
from derive.terms.errors import UsageError

_UPRIGHT_WORD = re.compile(r"\\(?:mathrm|mbox|text|textrm|operatorname|mathit)\s*\{\s*([A-Z]{2,6})\s*\}")
_LEFT_SIDE = re.compile(r"(?<![\\A-Za-z_^])([A-Z]{1,5})\}?(?:_\w|_\{[^{}]*\})?(\([^()]{1,30}\))?\s*&?\s*:?=")
CONDITION = re.compile(r"\b(?:if|when|for|with|where|given|provided|assuming|subject to|s\.t\.)\s*$")
_CAPITALISED = re.compile(r"\s*(?!Where\b|With\b)[A-Z][a-z]+\b")
_FULL_STOP = re.compile(r"(?<!\\right)(?<![.\\])\.(?:\s|\\[\\,;]|\\end\{[a-z*]+\}|[}&])*$")


@dataclass(eq=False)
class Passage:
    formula: Formula
    clauses: list[Clause] = field(default_factory=list)
    sentence: str = ""  # up to the formula
    finished: list[str] = field(default_factory=list)  # the sentences that ended since the last formula
    thought: int = 0  # counts sentences, but not those that go on with "then" or "in this case"
    marks: list[tuple[int, int, str]] = field(default_factory=list)  # the spans that "skip" or "assume" is about
    offset: Callable[[int], int] = int  # in the text, of a place in its clauses

    @property
    def states(self) -> bool:
        return any(clause.relations or clause.after or clause.enclosed for clause in self.clauses)

    @property
    def skipped(self) -> bool:
        return (self.formula.start, self.formula.end, "skip") in self.marks

    def mark(self, at: int) -> str | None:
        return next((verb for start, end, verb in self.marks if start <= self.offset(at) <= end), None)


@dataclass
class Remark:
    """Words that lead up to no formula."""

    prose: Prose
    finished: list[str]


Part = Passage | Remark | Directive | Gap | Heading | Break | Begin | End


def stance_of(passage: Passage, clause: Clause, assumed: bool) -> cues.Stance:
    sentence = passage.sentence
    if clause.before.strip() not in ("", "and"):
        sentence += f"{cues.STATEMENT * (clause is not passage.clauses[0])} {clause.before}"
    following = clause.after if clause is passage.clauses[-1] else ""
    stance = cues.stance(sentence, following or passage.formula.after)
    if clause.label or assumed:
        return stance._replace(imposed=True, supposed=True)
    if CONDITION.search(clause.before) and not clause.aside:
        return stance._replace(imposed=True, supposed=stance.supposed or not stance.binding, binding=True)._replace(
            passing=stance.passing or bool(re.search(r"\b(?:if|when|provided)\s*$", clause.before))
        )
    return stance


def assumed(at: int, words: str, names: Container[str]) -> Passage:
    """What a directive assumes, as a formula at its place."""
    text = f"\\text{{{words}}}" if "$" in words or "\\(" in words else words
    try:
        found = clauses([token._replace(at=at, end=0) for token in tokens(text, names)])
    except Unread as problem:
        raise UsageError(f"{words!r} cannot be read: {problem}") from None
    for clause in found:
        clause.aside = False
    return Passage(Formula(at, "", True), found, marks=[(at, at, "assume")])


def learn_words(layout: list[Piece], names: Names) -> None:
    """`SSE` is one name if it is ever upright, or a left side that its letters do not explain."""
    text = " $ ".join(piece.tex for piece in layout if isinstance(piece, Formula))
    names.words.update(_UPRIGHT_WORD.findall(text))
    sides = {word for word, called in _LEFT_SIDE.findall(text) if len(word) > 1 or not called}
    unknown = {word: sum(not names.find(letter) and letter not in sides for letter in word) for word in sides}
    names.words.update(
        word for word, count in unknown.items() if count and len(word) > 2 - (count == 2 and len(set(word)) == 1)
    )


def passages(notes: Notes, layout: list[Piece], words: Container[str]) -> list[Part]:
    gatherer = _Gatherer(notes, words)
    for piece in layout:
        gatherer.add(piece)
    return gatherer.found


class _Gatherer:
    def __init__(self, notes: Notes, words: Container[str]) -> None:
        self.notes, self.text, self.words = notes, notes.text, words
        self.found: list[Part] = []
        self.sentence, self.thought, self.off = "", 0, False
        self.interrupted: list[tuple[str, int]] = []  # the sentences that captions and footnotes stand in
        self.waiting: list[Directive] = []
        self.last: Passage | None = None
        self.touching = True  # no word has come since the last formula

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Directive):
            self.directive(piece)
        elif isinstance(piece, Heading | Begin | End):
            self.boundary(piece)
        elif self.off:
            return
        elif isinstance(piece, Prose):
            finished = self.hear(piece.words)
            self.found.append(Remark(piece, [*finished, self.sentence]))
        elif isinstance(piece, Gap | Break):
            self.found.append(piece)
        else:
            self.formula(piece)

    def boundary(self, piece: Heading | Begin | End) -> None:
        self.found.append(piece)
        kind = "" if isinstance(piece, Heading) else piece.kind
        if kind == "caption" and isinstance(piece, End):
            self.sentence, self.thought = self.interrupted.pop()
        elif kind == "caption":
            self.interrupted.append((self.sentence, self.thought))
            self.sentence = ""
        elif kind != ASIDE or isinstance(piece, End):
            self.sentence = ""
        if kind != ASIDE:
            self.last = None

    def hear(self, words: str) -> list[str]:
        if self.touching and self.last and self.last.formula.display and _CAPITALISED.match(words):
            words = f". {words.lstrip()}"  # many leave the full stop out of a display
        started = bool(self.sentence.strip())
        self.sentence, finished = cues.continued(self.sentence, words)
        fresh = [*finished, self.sentence][started:]
        self.thought += sum(not cues.goes_on(each) for each in fresh if each.strip())
        self.touching &= not any(character.isalpha() for character in words)
        return finished

    def directive(self, piece: Directive) -> None:
        self.off = piece.words == "off" or (self.off and piece.words != "on")
        if piece.words in ("skip", "assume"):
            if self.last and piece.trailing and "\n" not in self.text[self.last.formula.end : piece.at]:
                _mark_line(self.text, piece, self.found)
            else:
                self.waiting.append(piece)
        elif piece.words not in ("on", "off"):
            self.found.append(piece)

    def formula(self, formula: Formula) -> None:
        finished = self.hear(formula.before)
        self.thought += not self.sentence.strip() and not formula.display
        passage = Passage(formula, self.clauses(formula), self.sentence, finished, self.thought)
        passage.offset = self.notes.offset
        passage.marks = list(_marks(self.text, self.waiting, passage))
        self.waiting = [] if passage.states or formula.display or formula.trouble else self.waiting
        if self.last and passage.clauses:
            _run_on(self.last, passage, self.touching, self.notes.memory)
        self.sentence += cues.STATEMENT if passage.states else cues.TERM
        if _FULL_STOP.search(formula.tex[-80:]):
            self.sentence = formula.after = ""
        self.found.append(passage)
        self.last, self.touching = passage, True

    def clauses(self, formula: Formula) -> list[Clause]:
        holes = {at - formula.start: what for at, what in formula.holes.items()}
        address = self.notes.address(formula.start, formula.end)
        split, trouble = self.notes.memory.recall(_clauses, formula.tex, address, holes, formula.trouble, self.words)
        formula.trouble = trouble
        return list(split)


def _clauses(
    tex: str, address: int, holes: dict[int, str], trouble: str | None, words: Container[str]
) -> tuple[list[Clause], str | None]:
    try:
        found = tokens(tex, words, address)
    except Unread as problem:
        return [], str(problem)
    found = [
        token._replace(text=holes[token.at - address]) if token.at - address in holes else token for token in found
    ]
    split = clauses(found)
    return split, trouble if any(clause.relations for clause in split) else trouble or hidden_relation(found)


def _mark_line(text: str, directive: Directive, found: list[Part]) -> None:
    start = text.rfind("\n", 0, directive.at)
    for passage in (part for part in reversed(found) if isinstance(part, Passage)):
        if passage.formula.end < start:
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


def _run_on(last: Passage, passage: Passage, touching: bool, memory: Memory) -> None:
    """A formula that starts with a relation, or follows one that ends with a relation, goes on with that chain."""
    chains = [clause for clause in last.clauses if clause.starts_row and not clause.aside]
    first, displays = passage.clauses[0], last.formula.display and passage.formula.display
    if chains and not (first.sides[0].tokens and chains[-1].sides[-1].tokens):
        passage.clauses[0] = memory.recall(_resumed, chains[-1], first, touching, displays)


def _resumed(before: Clause, first: Clause, touching: bool, displays: bool) -> Clause:
    dangling = bool(before.relations) and not before.sides[-1].tokens
    if not first.sides[0].tokens and (touching or displays):
        source = before.sides[-1 - dangling]
        for at in reversed(range(len(before.relations) - dangling)):
            if before.relations[at].text not in ("sim", "iid"):
                break
            source = before.sides[at]
        left = Side(source.tokens, source.doubt if touching else "the words before it may change its left side")
        return replace(first, sides=[left, *first.sides[1:]], resumed=True)
    if dangling and touching:
        left = Side(before.sides[-2].tokens, before.sides[-2].doubt)
        return replace(
            first, sides=[left, *first.sides], relations=[before.relations[-1], *first.relations], resumed=True
        )
    return first

"""Steps and hypotheses as rows of a display, with their reasons, numbers, marks and exercises."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from derive.check.links import ends
from derive.document import items
from derive.render.formula.boxes import NOTHING, Box, blank, row, unchecked
from derive.render.formula.statements import formula, free_indices, index_ranges, sides
from derive.render.formula.typed import typed
from derive.render.page.answers import WITHHELD
from derive.render.page.blocks import Display, Evidence, Footnote, Mark, Paragraph, Piece, Prose, Row, Target
from derive.render.page.flow import Flow, fits_inline
from derive.render.page.wording import in_words, series, spaced, translated
from derive.render.page.works import Works
from derive.terms.lexicon import is_sentence, property_words
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Statement

if TYPE_CHECKING:
    from derive.document.handout import Handout
    from derive.document.page.mistakes import Mistake
    from derive.render.formula.printer import Printer
    from derive.render.page.exercises import Exercises
    from derive.render.page.references import References

_QUESTIONS = {
    "eq": "What does {0} equal?",
    "ge": "What bounds {0} from below?",
    "gt": "What bounds {0} from below?",
    "le": "What bounds {0} from above?",
    "lt": "What bounds {0} from above?",
    "dist": "What is the law of {0}?",
    "implies": "What follows from {0}?",
    "iff": "What is equivalent to {0}?",
}
_BLANK_WIDTH = 12
_WIDEST_SHARED_ROW = 26


class Rows:
    def __init__(
        self,
        handout: Handout,
        chapter: int,
        printer: Printer,
        references: References,
        exercises: Exercises | None,
        *,
        framed: bool,
    ) -> None:
        self.framed = framed
        self.chapter, self.printer, self.references, self.exercises = chapter, printer, references, exercises
        self.inline = printer.variant(inline=True)
        self.words, self.works = handout.words, Works(handout.namespace.bibliography, handout.words)
        self.footnotes: list[Footnote] = []
        findings = handout.check()
        doubtful = [finding for finding in findings if finding.verdict != "proved"]
        self.doubtful_places = {finding.place for finding in doubtful if finding.kind == "definition"}
        # A reason may have been checked as following from a premise, and then only its step has it as it is printed.
        outcomes = [(finding.subject, finding.outcome) for finding in findings]
        outcomes += [(step.statement, step.outcome) for step in handout.namespace.steps if step.outcome]
        self._doubtful = {subject for subject, outcome in outcomes if outcome.verdict != "proved"}
        self._on_trust = {subject for subject, outcome in outcomes if outcome.cited}
        self._ranged: set[Symbol] = set()
        self._hypotheses: dict[Statement, Box] = {}

    def mark(self, phrase: str) -> Mark:
        return Mark(self.words(phrase))

    def prose(self, prose: items.Prose, ranged: Iterable[Symbol] = (), *, footnotes: bool = False) -> Prose:
        """An index comes with its range, unless it is `ranged`. Without `footnotes`, notes are in brackets."""
        if not prose:
            return Prose()
        pieces: list[Piece] = []
        told = set(ranged) if any(isinstance(piece, Statement) for piece in prose) else set()
        start = 0
        for piece in prose:
            if not isinstance(piece, items.Markup) or piece.kind != "footnote":
                pieces += self._piece(piece, told)
            elif piece.opens:
                start = len(pieces)
            elif footnotes:
                number = len(self.footnotes) + 1
                anchor = f"{self.references.prefixes[self.chapter]}.note.{number}"
                self.footnotes.append(Footnote(number, anchor, spaced(pieces[start:])))
                pieces[start:] = self.footnotes[-1:]
            else:
                pieces[start:] = [" (", *pieces[start:], ")"]
        return spaced(pieces)

    def _piece(self, piece: items.Piece, told: set[Symbol]) -> list[Piece]:
        match piece:
            case str():
                return [translated(self.words, piece)]
            case items.Markup():
                return [piece]
            case items.Ref():
                return self._reference(piece)
            case items.Citation():
                return [self.works.cited(piece)]
            case items.Tex():
                return [unchecked(typed(piece.source, inline=True))]
            case items.Mentioned():
                return [unchecked(formula(self.inline, piece.statement))]
            case Statement():
                fresh = [index for index in free_indices(piece) if index not in told]
                box = row(*sides(self.inline, piece), self._ranges(self.inline, fresh, piece))
                return [box, *self._mark_of(doubtful=piece in self._doubtful, cited=piece in self._on_trust)]
        return [formula(self.inline, piece)]

    def _ranges(self, printer: Printer, indices: list[Symbol], *unless_plain_in: Statement) -> Box:
        """A range that the reader has had is left out, if it is just all the entries of these statements."""
        shown = [index for index in indices if index not in self._ranged or not _runs_over_all(index, unless_plain_in)]
        self._ranged.update(indices)
        return index_ranges(printer, shown)

    def _reference(self, reference: items.Ref) -> list[Piece]:
        theorem = reference.target
        chapter = self.chapter if theorem is None else self.references.chapter_of(theorem.handout)
        if chapter is not None:
            return [self.references.target(chapter, reference.label)]
        assert theorem is not None
        kind, source = [self.words(f"the {theorem.kind}")], self.prose(theorem.handout.title)
        if not theorem.title:
            return self.words.around("a result in “{0}”", source)
        return self.words.around("{0} “{1}” in “{2}”", kind, self.prose(theorem.title), source)

    def equation(self, label: str | None, *, always: bool = False) -> Target | None:
        return self.references.numbered(self.chapter, "equation", label) if label or always else None

    def supposed(self, item: items.Assumption, reason: Prose) -> list[Row]:
        """Short hypotheses with one label share a row, so that a reference to it plainly means them all."""
        statements = item.statements
        if item.label and len(statements) > 1 and not any(map(free_indices, statements)):
            together = Statement("all", statements)
            statements = (together,) if formula(self.printer, together).width < _WIDEST_SHARED_ROW else statements
        rows = []
        for statement in statements:
            left, right = sides(self.printer, statement)
            right = row(right, self._ranges(self.printer, free_indices(statement)))
            rows.append(Row(left if left is not NOTHING else None, [right], reason))
        rows[-1].target = self.equation(item.label)
        return rows

    def sentence(self, steps: Sequence[items.Step]) -> list[Piece]:
        """Claims that are all in words, as running text; nothing if they need a display."""
        set_work = self.exercises and any(s in self.exercises.blanks or s in self.exercises.mistakes for s in steps)
        withheld = self.printer.withheld and any(self.printer.withheld.whole(step.statement) for step in steps)
        if set_work or withheld or not all(map(is_verbal, steps)) or any(map(self._marks, steps)):
            return []
        if not all(fits_inline(formula(self.inline, step.statement)) for step in steps):
            return []
        clauses: list[list[Piece]] = []
        for why, alike in groupby(steps, lambda step: step.why):
            reason = ["(", *self.prose(why), ")"] if why else []
            clauses.append([*in_words(self.inline, [step.statement for step in alike]), *reason])
        return [*series(self.words, clauses, ", and"), "."]

    def display(self, steps: Sequence[items.Step], flow: Flow, *, chained: bool, numbered: bool) -> None:
        """Add the steps to the flow as one display, with what is said of its exercises."""
        display, notes = Display([], "steps"), []
        indices: set[Symbol] = set()
        links: list[Statement] = []
        for before, step, after in zip([None, *steps], steps, [*steps[1:], None], strict=False):
            goes_on, is_last = chained and _follows(before, step), not (chained and _follows(step, after))
            each = self._row(step, goes_on=goes_on, likewise=not chained and _has_the_reason_of(before, step))
            each.target = self.equation(step.label, always=numbered and is_last and (chained or not is_verbal(step)))
            links = [*links, step.statement] if goes_on else [step.statement]
            if goes_on:
                self._note_subject(each, links)
            if self.exercises:
                notes += self._exercise(step, each, display, self.exercises, chained=chained and len(steps) > 1)
            indices = {*free_indices(step.statement), *(indices if goes_on else ())}
            if is_last and indices:
                self._add_ranges(each, indices, [] if numbered else steps if chained else [step])
            display.rows.append(each)
        _hide_evidence_of_exercises(display, self.words(WITHHELD))
        flow.blocks += [display, *notes]

    def _note_subject(self, each: Row, links: list[Statement]) -> None:
        """A slide that goes on with a chain repeats its left side. After ≥, "left = line" would be false."""
        if not self.framed or (whole := ends(links)) is None:
            return
        each.subject = sides(self.printer, links[0])[0]
        if whole.op != links[-1].op and (so_far := ends(links[:-1])) is not None:
            each.so_far = next(part for part in sides(self.printer, so_far)[1].parts if part.kind == "relation")

    def _row(self, step: items.Step, *, goes_on: bool, likewise: bool) -> Row:
        left, right = sides(self.printer, step.statement)
        withheld = self.exercises and self.exercises.withheld
        symbols = (node for node in walk(step.statement) if isinstance(node, Symbol))
        reason = self.prose(withheld.reason(step) if withheld else step.why, symbols)
        if likewise:
            reason = spaced([self.words("likewise")])
        if marks := self._marks(step):
            reason = spaced([*marks, *reason])
        return Row(None if goes_on or left is NOTHING else left, [right], reason, None, self._evidence(step), goes_on)

    def _add_ranges(self, last: Row, indices: set[Symbol], unless_plain_in: Sequence[items.Step]) -> None:
        in_order = sorted(indices, key=lambda index: index.serial)
        ranges = self._ranges(self.printer, in_order, *(step.statement for step in unless_plain_in))
        last.lines = [row(last.lines[0], ranges)]

    def _marks(self, step: items.Step) -> list[Mark]:
        outcome = step.outcome
        return self._mark_of(doubtful=not outcome or outcome.verdict != "proved", cited=bool(outcome and outcome.cited))

    def _mark_of(self, *, doubtful: bool, cited: bool) -> list[Mark]:
        return [self.mark("not proved")] if doubtful else [self.mark("uses a cited result")] * cited

    def _evidence(self, step: items.Step) -> Evidence | None:
        outcome = step.outcome
        if outcome is None:
            return None
        for statement in outcome.rests_on:
            if statement not in self._hypotheses:
                self._hypotheses[statement] = formula(self.inline, statement)
        assumed = [self._hypotheses[statement] for statement in outcome.rests_on if statement not in outcome.cited]
        return Evidence(outcome.verdict, assumed, [self._hypotheses[each] for each in outcome.cited], outcome.rules)

    def _exercise(
        self, step: items.Step, each: Row, display: Display, exercises: Exercises, *, chained: bool
    ) -> list[Paragraph]:
        slip = exercises.mistakes.get(step)
        if slip is None and step not in exercises.blanks:
            return []
        name = exercises.names[step]
        right = each.lines[0]
        if slip is None or exercises.solved or not chained:
            each.reason = spaced([Mark(name), *each.reason])
        if not exercises.solved:
            display.role = "exercise"
            sign = [part for part in right.parts[:2] if part.kind == "relation"]
            each.lines = [sides(self.printer, slip.statement)[1] if slip else row(*sign[:1], blank(_BLANK_WIDTH))]
        if slip is None and exercises.solved:
            return []
        if slip is None:
            said = self._question(step.statement, each)
        elif exercises.solved:
            said = self._solution(slip)
        else:
            where = "Which line above is wrong?" if chained else "What is wrong with the line so marked?"
            said = [self.words(where), self.words("Put it right, and give an example in which it fails.")]
        return [Paragraph(spaced([Mark(name), *said]), "exercise")]

    def _question(self, statement: Statement, each: Row) -> list[Piece]:
        words, subject = self.words, sides(self.inline, statement)[0]
        if subject is NOTHING:
            return [words("What belongs in the blank, and why?")]
        # The left side of a later link may itself be the answer to another blank.
        named = words("the line before" if each.goes_on else "the left side")
        about: Piece = named if each.goes_on or not fits_inline(subject) else subject
        return words.around(_QUESTIONS.get(statement.op, "What can be said of {0}?"), [about])

    def _solution(self, slip: Mistake) -> list[Piece]:
        """The counterexample, with the symbols to which it gives values spelt as they are on the page."""
        wrong = formula(self.inline, slip.statement)
        shown: list[Piece] = [wrong if fits_inline(wrong) else self.words("a slip here")]
        said = self.words.around("The worksheet has {0}, which is false.", shown)
        known = [*self.printer.names.declared, *sorted(slip.statement.symbols, key=lambda symbol: symbol.serial)]
        symbols = {str(symbol): symbol for symbol in known if isinstance(symbol, Symbol)}
        example = re.search(
            r"fails (?:at|for|when|with) (.*?): the left side is (.*), the right side (.*)\.$", slip.message
        )
        if example is None:
            return [*said, slip.message]
        values = re.split(r"(?<!\S)(\S+)(?= [=~] )", example[1])
        spelt = [self.inline(symbols[piece]) if k % 2 and piece in symbols else piece for k, piece in enumerate(values)]
        sentence = "At {0}, the left side is {1} and the right side {2}."
        return [*said, *self.words.around(sentence, spelt, [example[2]], [example[3]])]


def _runs_over_all(index: Symbol, statements: Sequence[Statement]) -> bool:
    """Whether it is a position there, and wherever it is one it takes each value that the axis has."""
    covered = []
    for node in (node for statement in statements for node in walk(statement, unfold=True)):
        axes = node.data if node.op == "entry" else [(0, node.data)] if node.op == "delete" else []
        for (axis, origin), position in zip(axes, node.args[1:], strict=False):
            if index in position.symbols:
                covered.append(
                    position is index and index.low.data == origin and index.count is node.args[0].shape[axis]
                )
    return bool(covered) and all(covered)


def is_verbal(step: items.Step) -> bool:
    """Whether it is said in words, and so has no number."""
    statement = step.statement
    worded = bool(property_words(statement)) or statement.op in ("independent", "minimises", "maximises")
    return (worded or is_sentence(statement)) and not step.label and not statement.indices


def _follows(before: items.Step | None, step: items.Step | None) -> bool:
    """After a law, only another law can go on from the same left side. Nothing goes on from "as n → ∞"."""
    if before is None or step is None:
        return False
    return before.statement.op not in ("dist", "converges") or before.statement.op == step.statement.op == "dist"


def _has_the_reason_of(before: items.Step | None, step: items.Step) -> bool:
    return before is not None and bool(step.why) and step.why == before.why


def _hide_evidence_of_exercises(display: Display, withheld: str) -> None:
    """What a step rests on would give its answer away."""
    if any(f"[{withheld} " in box.tex for each in display.rows for box in (each.left or NOTHING, *each.lines)):
        display.role = "exercise"
    if display.role == "exercise":
        for each in display.rows:
            each.evidence = None

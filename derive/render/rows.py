"""Steps and hypotheses as rows of a display, with their reasons, numbers, marks and exercises."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from derive.document import items
from derive.render.boxes import NOTHING, Box, blank, row
from derive.render.flow import Flow, fits_inline
from derive.render.page import Display, Evidence, Mark, Paragraph, Prose, Row, Target
from derive.render.statements import formula, free_indices, index_ranges, sides
from derive.render.wording import Piece, spaced
from derive.terms.nodes import Symbol
from derive.terms.statements import Statement

if TYPE_CHECKING:
    from derive.document.exercises import Mistake
    from derive.document.handout import Handout
    from derive.render.exercises import Exercises
    from derive.render.printer import Printer
    from derive.render.references import References

NOT_PROVED = Mark("not proved")
_BLANK_WIDTH = 12


class Rows:
    def __init__(
        self, handout: Handout, chapter: int, printer: Printer, references: References, exercises: Exercises | None
    ) -> None:
        self.chapter, self.printer, self.references, self.exercises = chapter, printer, references, exercises
        self.inline = printer.variant(inline=True)
        doubtful = [finding for finding in handout.check() if finding.verdict != "proved"]
        self.doubtful_places = {finding.place for finding in doubtful if finding.kind == "definition"}
        self._doubtful = {finding.subject for finding in doubtful}
        self._hypotheses: dict[Statement, Box] = {}

    def prose(self, prose: items.Prose) -> Prose:
        pieces: list[Piece] = []
        for piece in prose:
            if isinstance(piece, str):
                pieces.append(str(piece))
            elif isinstance(piece, items.Ref):
                pieces += self._reference(piece)
            else:
                pieces.append(formula(self.inline, piece))
                pieces += [NOT_PROVED] * (isinstance(piece, Statement) and piece in self._doubtful)
        return spaced(pieces)

    def _reference(self, reference: items.Ref) -> list[Piece]:
        theorem = reference.target
        chapter = self.chapter if theorem is None else self.references.chapter_of(theorem.handout)
        if chapter is not None:
            return [self.references.target(chapter, reference.label)]
        assert theorem is not None
        name = [f"the {theorem.kind} “", *self.prose(theorem.title), "”"] if theorem.title else [f"a {theorem.kind}"]
        return [*name, "in “", *self.prose(theorem.handout.title), "”"]

    def equation(self, label: str | None, *, always: bool = False) -> Target | None:
        return self.references.numbered(self.chapter, "equation", label) if label or always else None

    def supposed(self, item: items.Assumption, reason: Prose) -> list[Row]:
        """Hypotheses with one label are one row, so that a reference to it means them all."""
        together = item.label and len(item.statements) > 1
        rows = []
        for statement in [Statement("all", item.statements)] if together else item.statements:
            left, right = sides(self.printer, statement)
            right = row(right, index_ranges(self.printer, free_indices(statement)))
            rows.append(Row(left if left is not NOTHING else None, [right], reason, self.equation(item.label)))
        return rows

    def display(self, steps: Sequence[items.Step], flow: Flow, *, chained: bool, numbered: bool) -> None:
        """Add the steps to the flow as one display, with what is said of its exercises."""
        display, notes = Display([], "steps"), []
        indices: dict[Symbol, None] = {}
        for position, step in enumerate(steps):
            goes_on = chained and position > 0 and _follows(steps[position - 1], step)
            ends = not chained or position + 1 == len(steps) or not _follows(step, steps[position + 1])
            indices = (indices if goes_on else {}) | dict.fromkeys(free_indices(step.statement))
            left, right = sides(self.printer, step.statement)
            reason = self.prose(step.why)
            if marks := self._marks(step):
                reason = spaced([*marks, *reason])
            each = Row(
                None if goes_on or left is NOTHING else left, [right], reason, None, self._evidence(step), goes_on
            )
            each.target = self.equation(step.label, always=numbered and ends)
            if self.exercises:
                notes += self._exercise(step, each, display, self.exercises, chained=chained and len(steps) > 1)
            if ends and indices:
                each.lines = [row(each.lines[0], index_ranges(self.printer, sorted(indices, key=lambda s: s.serial)))]
            display.rows.append(each)
        if display.role == "exercise":
            for each in display.rows:
                each.evidence = None
        flow.blocks += [display, *notes]

    def _marks(self, step: items.Step) -> list[Mark]:
        if step.outcome is None or step.outcome.verdict != "proved":
            return [NOT_PROVED]
        return [Mark("uses a cited result")] if step.outcome.cited else []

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
        name = "Exercise " + self.references.numbered(self.chapter, "exercise", None).number
        right = each.lines[0]
        if slip is None or exercises.solved or not chained:
            each.reason = spaced([Mark(name), *each.reason])
        if not exercises.solved:
            display.role = "exercise"
            sign = [part for part in right.parts[:2] if part.kind == "relation"]
            each.lines = [sides(self.printer, slip.statement)[1] if slip else row(*sign[:1], blank(_BLANK_WIDTH))]
        if slip is None:
            return []
        if exercises.solved:
            said = self._solution(slip)
        else:
            said = [f"Find the mistake{': one line above is wrong' if chained else ' in the line so marked'}."]
            said.append("Put it right, and give an example in which it fails.")
        return [Paragraph(spaced([Mark(name), *said]), "exercise")]

    def _solution(self, slip: Mistake) -> list[Piece]:
        """The counterexample, with the symbols to which it gives values spelt as they are on the page."""
        wrong = formula(self.inline, slip.statement)
        said: list[Piece] = ["The worksheet has", wrong if fits_inline(wrong) else "a slip here", ", which"]
        known = [*self.printer.names.declared, *sorted(slip.statement.symbols, key=lambda symbol: symbol.serial)]
        symbols = {str(symbol): symbol for symbol in known if isinstance(symbol, Symbol)}
        rest = slip.message.removeprefix(f"{slip.statement} ")
        for position, piece in enumerate(re.split(r"(?<= )(\S+)(?= [=~] )", rest)):
            said.append(self.inline(symbols[piece]) if position % 2 and piece in symbols else piece)
        return said if rest != slip.message else [*said[:3], "is false.", slip.message]


def _follows(before: items.Step, step: items.Step) -> bool:
    """After a law, only another law can go on from the same left side."""
    return before.statement.op != "dist" or step.statement.op == "dist"

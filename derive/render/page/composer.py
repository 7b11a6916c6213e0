"""One handout's items as blocks of the page."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, Any

from derive.document import items
from derive.document.items import steps_of
from derive.document.page.mentions import blocks_in, constrained, pieces, used
from derive.render.formula.boxes import Box, row
from derive.render.formula.names import Names
from derive.render.formula.printer import Printer
from derive.render.formula.statements import column_space, definition, formula, free_indices
from derive.render.page import extents, introductions, wording
from derive.render.page.blocks import (
    Block,
    Chapter,
    Display,
    Entry,
    Figure,
    Footnotes,
    Heading,
    Mark,
    Measure,
    Paragraph,
    Piece,
    Prose,
    Row,
    Table,
    Theorem,
)
from derive.render.page.declarations import Declaring
from derive.render.page.flow import Flow, fits_inline
from derive.render.page.lecture import Lecture
from derive.render.page.rows import Rows, is_verbal
from derive.render.page.wording import series, spaced, translated
from derive.terms.families import general
from derive.terms.functions import Smooth, definition_of
from derive.terms.nodes import Function, Symbol
from derive.terms.sizes import Size
from derive.terms.statements import Statement

if TYPE_CHECKING:
    from derive.document.handout import Handout
    from derive.render.notation import Notation
    from derive.render.page.exercises import Exercises
    from derive.render.page.pictures import Pictures
    from derive.render.page.references import References

_LONGEST_INLINE_HYPOTHESIS = 17.0


class Composer:
    def __init__(
        self,
        handout: Handout,
        chapter: int,
        notation: Notation,
        measure: Measure,
        references: References,
        exercises: Exercises | None,
        pictures: Pictures,
    ) -> None:
        self.handout, self.number, self.measure, self.references = handout, chapter, measure, references
        self.names = Names(notation, handout.declared, handout.words)
        self.words, self._solved = handout.words, bool(exercises and exercises.solved)
        withheld = exercises.withheld if exercises else None
        self.printer = Printer(self.names, withheld=withheld, constrained=frozenset(constrained(handout.items)))
        self.inline = self.printer.variant(inline=True)
        self.rows = Rows(handout, chapter, self.printer, references, exercises, framed=measure.framed)
        self.lecture = Lecture(self.rows, pictures)
        self.declaring = Declaring(handout, self.inline)
        self._theorems = 0
        self._introduced: list[Symbol] = []
        self._from_zero: dict[items.Item, list[Size]] = {}
        self._of_laws: dict[items.Item, list[str]] = {}

    def chapter(self) -> Chapter:
        handout, flow = self.handout, Flow()
        parts, shared = handout.items, list(handout.namespace.names.values())
        self.names.need_distinct(shared, handout.namespace.places)
        symbols = introductions.worth_introducing(shared)
        everything = [items.Text(handout.title), *parts]
        self.rows.works.expect([p for item in everything for p in pieces(item) if isinstance(p, items.Citation)])
        if any(isinstance(piece, Statement) for piece in handout.title):
            self._introduce([symbol for symbol in symbols if symbol in used(everything[:1])], flow)
            symbols = [symbol for symbol in symbols if symbol not in self._introduced]
        if 0 in handout.namespace.origins.values():
            self._from_zero = introductions.numbered_from_zero(parts)
        self._of_laws = introductions.parameters_of_laws(parts)
        passages = introductions.passages_of(parts)
        self._compose(parts, flow, introductions.by_passage(passages, symbols, handout.namespace.sized_after))
        title, anchor = self.rows.prose(handout.title), self.references.prefixes[self.number]
        notes = [Footnotes(self.rows.footnotes)] if self.rows.footnotes else []
        blocks = [*flow.finished(self.measure), *self.rows.works.listed(), *notes]
        return Chapter(title, self.number + 1, anchor, blocks, self.names.respelt())

    def _compose(
        self, parts: Sequence[items.Item], flow: Flow, new: dict[items.Item, list[Symbol]], *, proof: bool = False
    ) -> None:
        for passage in introductions.passages_of(parts):
            self._introduce(new.get(passage[0], []), flow)
            if lengths := [length for item in passage for length in self._from_zero.get(item, ())]:
                flow.say(self.declaring.origins(lengths), "declaration")
            if sentences := [sentence for item in passage for sentence in self._of_laws.get(item, ())]:
                flow.say(spaced(map(self.words, sentences)), "declaration")
            supposed = False
            for _, alike in groupby(passage, _grouping):
                group = list(alike)
                if isinstance(group[0], items.Words):
                    self.lecture.add(group[0], flow, self.measure)
                else:
                    self._formal(group, flow, after=supposed, proof=proof)
                supposed = isinstance(group[0], items.Assumption | items.Definition)

    def _formal(self, group: list[Any], flow: Flow, *, after: bool, proof: bool) -> None:
        """Items of one kind, other than words. `after` says that a hypothesis or a definition comes just before."""
        match first := group[0]:
            case items.Section():
                kind = "subsection" if first.is_subsection else "section"
                target = self.references.numbered(self.number, kind, first.label, first.number)
                flow.blocks.append(Heading(self.rows.prose(first.title), target, int(first.is_subsection)))
            case items.Assumption() if first.source is not None:
                self._cite(first, flow)
            case items.Assumption():
                self._assume(group, flow)
            case items.Definition():
                self._define(group, flow)
            case items.Theorem():
                flow.blocks.append(self._theorem(first))
            case items.Values():
                self._values(first, flow)
            case items.Projection():
                flow.blocks.append(self._figure(first))
            case items.SymbolTable():
                flow.blocks += self._tables(first)
                self._say_held([each for each in first.symbols if each not in self._introduced], flow)
            case _:
                steps = [step for item in group for step in steps_of(item)]
                self._steps(steps, flow, chained=not isinstance(first, items.Claim), after=after, proof=proof)

    def _untold(self, symbols: list[Symbol]) -> list[Symbol]:
        self._introduced += symbols
        return [symbol for symbol in introductions.without_lengths(self._introduced) if symbol in symbols]

    def _introduce(self, symbols: list[Symbol], flow: Flow) -> None:
        if symbols and (untold := self._untold(symbols)):
            flow.say(self.declaring.sentence(untold), "declaration")
        self._say_held(symbols, flow)

    def _say_held(self, symbols: Sequence[Symbol | Function], flow: Flow) -> None:
        for sentence in self.declaring.held(symbols):
            flow.say(sentence, "declaration")

    def _steps(self, steps: list[items.Step], flow: Flow, *, chained: bool, after: bool, proof: bool) -> None:
        last = flow.blocks[-1] if flow.blocks else None
        if flow.lead is None and (after or getattr(last, "role", "") == "declaration"):
            flow.say([self.words("Then")])
        elif isinstance(last, Heading | Theorem) and (chained or not is_verbal(steps[0])):
            flow.say([self.words("We have")])
        if not chained and not self.measure.flowing and (sentence := self.rows.sentence(steps)):
            flow.say(sentence)
        else:
            self.rows.display(steps, flow, chained=chained, numbered=not proof)

    def _assume(self, group: list[items.Assumption], flow: Flow) -> None:
        lead = flow.lead
        announced = lead is None or wording.announces_assumption(lead)
        opening = [self.words("Assume that")] if lead is None else []
        short = list(takewhile(self._is_short, group)) if announced or all(map(self._is_short, group)) else []
        if short:
            clauses = wording.in_words(
                self.inline, [each for item in short for each in item.statements], after_that=True
            )
            end = self.words(", and that") if short != group else "." if announced else f"({self.words('assumed')})."
            flow.say([*opening, *clauses, end], "assumption")
        elif opening:
            flow.say(opening)
        reason = spaced([] if announced else [self.words("assumed")])
        if rows := [each for item in group[len(short) :] for each in self.rows.supposed(item, reason)]:
            flow.blocks.append(Display(rows, "assumption"))

    def _is_short(self, item: items.Assumption) -> bool:
        plain = not item.label and not any(map(free_indices, item.statements))
        return plain and all(_is_small(formula(self.inline, statement)) for statement in item.statements)

    def _cite(self, item: items.Assumption, flow: Flow) -> None:
        if flow.lead is None:
            flow.say([self.words("We use without proof that")])
        reason = spaced([self.rows.mark("cited"), *self.rows.prose(item.source or ())])
        flow.blocks.append(Display(self.rows.supposed(item, reason), "citation"))

    def _define(self, group: list[items.Definition], flow: Flow) -> None:
        lead, said = flow.lead, flow.last_words
        if lead is None and flow.compact and (short := self._short_definitions(group)):
            flow.say([self.words("Put"), *series(self.words, [[box] for box in short]), "."], "definition")
            return
        if lead is None:
            flow.say([self.words("Define")])
        rows = []
        for item in group:
            left, right = definition(self.printer, item.subject)
            reason: list[Piece] = [self.rows.mark("not proved to exist")] if self._is_doubtful(item) else []
            meaning = translated(self.words, item.subject.meaning or "")
            if (lead is None or len(group) > 1) and meaning.removeprefix("the ") not in said:
                reason.append(f"({meaning})")
            rows.append(Row(left, [right], spaced(reason), self.rows.equation(item.label)))
        flow.blocks.append(Display(rows, "definition"))

    def _is_doubtful(self, item: items.Definition) -> bool:
        return item.place in self.rows.doubtful_places

    def _short_definitions(self, group: list[items.Definition]) -> list[Box]:
        """All of them, if they can stand in a sentence; else none."""
        if any(self._is_doubtful(item) or item.label or item.subject.meaning for item in group):
            return []
        boxes = [row(*definition(self.inline, item.subject)) for item in group]
        return boxes if all(map(_is_small, boxes)) else []

    def _theorem(self, item: items.Theorem) -> Theorem:
        self._theorems += 1
        self.names.need_distinct((item.names or {}).values(), self.handout.namespace.places)
        target = self.references.numbered(self.number, item.kind, item.label)
        theorem = Theorem(self.rows.prose(item.title), target, self._theorems)
        stated, in_proof = introductions.of_theorem(item, self.handout.namespace.sized_after)
        statement = Flow(compact=item.kind in items.RESULTS)
        self._introduce(stated, statement)
        self._compose(item.opening, statement, {})
        if item.conclusions:
            supposed = bool(item.opening) and isinstance(item.opening[-1], items.Assumption | items.Definition)
            if item.kind == "exercise" and statement.lead is None:
                statement.say([self.words("Show that")])
            self._steps(item.conclusions, statement, chained=False, after=supposed, proof=False)
        theorem.statement = statement.finished(self.measure)
        if mark := self._mark_of(item):
            for first in theorem.statement[:1]:
                if isinstance(first, Paragraph):
                    first.continues = True
            theorem.statement.insert(0, Paragraph(Prose([mark]), "mark"))
        if item.kind == "exercise" and not self._solved:
            self._theorems += sum(1 for _ in blocks_in(item.proof))
        elif item.proof:
            proof = Flow()
            self._introduce(in_proof, proof)
            self._compose(item.proof, proof, {}, proof=True)
            theorem.proof = proof.finished(self.measure, proof=True)
        return theorem

    def _mark_of(self, item: items.Theorem) -> Mark | None:
        if item.marks is not None:
            return Mark(self.words("{0} mark" if item.marks == 1 else "{0} marks", f"{item.marks:g}"))
        return self.rows.mark("not checked") if item.unchecked else None

    def _values(self, item: items.Values, flow: Flow) -> None:
        from derive.render.page.values import value

        if flow.lead is None and "data" not in flow.last_words:
            flow.say([self.words("On the data,")])
        brackets = self.names.notation.matrix_brackets
        rows = [
            Row(self.printer(term), [value(cells, item.digits, brackets, self.measure)]) for term, cells in item.values
        ]
        if rows:
            flow.blocks.append(Display(rows, "values"))

    def _figure(self, item: items.Projection) -> Figure:
        response, fitted = self.inline(item.response), self.inline(item.fitted)
        sentence = "{0} is the orthogonal projection of {1} on the column space of {2}."
        plain = self.words.around(sentence, [fitted], [response], [self.inline(item.design)])
        proved = all(step.outcome and step.outcome.verdict == "proved" for step in item.steps)
        doubt = [] if proved else [self.rows.mark("not proved")]
        caption = spaced([*doubt, *(self.rows.prose(item.caption) or plain)])
        residual, plane = self.inline(item.response - item.fitted), column_space(self.inline, item.design)
        return Figure(response, fitted, residual, plane, caption)

    def _tables(self, item: items.SymbolTable) -> list[Block]:
        """Each short enough for one page."""
        tables, room = [Table([])], self.measure.height - 4
        for subject in item.symbols:
            entry = self._entry(subject)
            height = extents.entry_height(entry, self.measure.width)
            if height > room and tables[-1].entries and not self.measure.flowing:
                tables, room = [*tables, Table([])], self.measure.height - 4
            tables[-1].entries.append(entry)
            room -= height
        return [table for table in tables if table.entries]

    def _entry(self, subject: Symbol | Function) -> Entry:
        meaning = spaced([translated(self.words, subject.meaning or "")])
        if isinstance(subject, Smooth):
            return Entry(self.inline.name(subject), self.declaring.in_table(subject), meaning)
        name = self.inline(definition_of(subject)[0] if isinstance(subject, Function) else general(subject))
        if not meaning and (isinstance(subject, Function) or subject.kind == "defined"):
            body = self.inline(definition_of(subject)[1] if isinstance(subject, Function) else subject.body)
            meaning = spaced(
                [self.words("stands for"), body] if fits_inline(body) else [self.words("defined in the text")]
            )
        return Entry(name, self.declaring.in_table(subject), meaning)


def _is_small(box: Box) -> bool:
    return box.width < _LONGEST_INLINE_HYPOTHESIS and fits_inline(box)


def _grouping(item: items.Item) -> object:
    """Neighbours with the same answer share one sentence or one display."""
    shares = isinstance(item, items.Claim | items.Definition) or (
        isinstance(item, items.Assumption) and item.source is None
    )
    return type(item) if shares else item

"""One handout's items as blocks of the page."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, Any

from derive.document import items
from derive.document.items import steps_of
from derive.document.page.mentions import constrained, is_formal, used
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
    Heading,
    Mark,
    Measure,
    Prose,
    Row,
    Table,
    Theorem,
)
from derive.render.page.declarations import Declaring
from derive.render.page.flow import Flow, fits_inline
from derive.render.page.rows import NOT_PROVED, Rows, is_verbal
from derive.render.page.wording import series, spaced
from derive.terms.nodes import Function, Symbol
from derive.terms.sizes import Size

if TYPE_CHECKING:
    from derive.document.handout import Handout
    from derive.render.notation import Notation
    from derive.render.page.exercises import Exercises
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
    ) -> None:
        self.handout, self.number, self.measure, self.references = handout, chapter, measure, references
        self.names = Names(notation, handout.declared)
        withheld = exercises.withheld if exercises else None
        self.printer = Printer(self.names, withheld=withheld, constrained=frozenset(constrained(handout.items)))
        self.inline = self.printer.variant(inline=True)
        self.rows = Rows(handout, chapter, self.printer, references, exercises)
        self.declaring = Declaring(handout, self.inline)
        self._theorems = 0
        self._introduced: list[Symbol] = []
        self._from_zero: dict[items.Item, list[Size]] = {}

    def chapter(self) -> Chapter:
        handout, flow = self.handout, Flow()
        parts, shared = handout.items, list(handout.namespace.names.values())
        self.names.need_distinct(shared, handout.namespace.places)
        symbols = introductions.worth_introducing(shared)
        if is_formal(heading := items.Text(handout.title)):
            self._introduce([symbol for symbol in symbols if symbol in used([heading])], flow)
            symbols = [symbol for symbol in symbols if symbol not in self._introduced]
        if 0 in handout.namespace.origins.values():
            self._from_zero = introductions.numbered_from_zero(parts)
        self._compose(parts, flow, introductions.by_section(parts, symbols, handout.namespace.sized_after))
        title, anchor = self.rows.prose(handout.title), self.references.prefixes[self.number]
        return Chapter(title, self.number + 1, anchor, flow.finished(self.measure), self.names.respelt())

    def _compose(
        self, parts: Sequence[items.Item], flow: Flow, new: dict[items.Item, list[Symbol]], *, proof: bool = False
    ) -> None:
        supposed = False
        for _, alike in groupby(parts, _grouping):
            group = list(alike)
            first = group[0]
            prose = self.rows.prose(first.prose) if isinstance(first, items.Text) else Prose()
            self._lead_up_to(group, flow, new, continues=wording.is_continuation(prose))
            if isinstance(first, items.Text):
                flow.text(prose)
            else:
                self._formal(group, flow, after=supposed, proof=proof)
            supposed = isinstance(first, items.Assumption | items.Definition)

    def _lead_up_to(
        self, group: list[items.Item], flow: Flow, new: dict[items.Item, list[Symbol]], *, continues: bool
    ) -> None:
        """Say what the symbols of the last sentence are, if it has ended, and those that these items bring."""
        apart = isinstance(group[0], items.Section | items.Theorem | items.Projection | items.SymbolTable)
        if apart or (flow.lead is None and not continues):
            flow.settle()
        self._introduce([symbol for item in group for symbol in new.get(item, ())], flow, later=continues)
        if lengths := [length for item in group for length in self._from_zero.get(item, ())]:
            flow.introduce(partial(_whatever_the_opening, self.declaring.origins(lengths)), later=continues)

    def _formal(self, group: list[Any], flow: Flow, *, after: bool, proof: bool) -> None:
        """Items of one kind, other than words. `after` says that a hypothesis or a definition comes just before."""
        match first := group[0]:
            case items.Section():
                target = self.references.numbered(self.number, "section", first.label, first.number)
                flow.blocks.append(Heading(self.rows.prose(first.title), target))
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
            case _:
                steps = [step for item in group for step in steps_of(item)]
                self._steps(steps, flow, chained=not isinstance(first, items.Claim), after=after, proof=proof)

    def _untold(self, symbols: list[Symbol]) -> list[Symbol]:
        self._introduced += symbols
        return [symbol for symbol in introductions.without_lengths(self._introduced) if symbol in symbols]

    def _introduce(self, symbols: list[Symbol], flow: Flow, *, later: bool = False) -> None:
        if symbols and (untold := self._untold(symbols)):
            flow.introduce(partial(self.declaring.sentence, untold), later=later)

    def _let(self, symbols: list[Symbol], flow: Flow) -> None:
        if symbols and (untold := self._untold(symbols)):
            flow.say(self.declaring.sentence(untold, "Let"), "declaration")

    def _steps(self, steps: list[items.Step], flow: Flow, *, chained: bool, after: bool, proof: bool) -> None:
        last = flow.blocks[-1] if flow.blocks else None
        if flow.lead is None and (after or (flow.compact and getattr(last, "role", "") == "declaration")):
            flow.say(["Then"])
        elif (last is None or isinstance(last, Heading | Theorem)) and (chained or not is_verbal(steps[0])):
            flow.say(["We have"])
        if not chained and not self.measure.flowing and (sentence := self.rows.sentence(steps)):
            flow.say(sentence)
        else:
            self.rows.display(steps, flow, chained=chained, numbered=not proof)

    def _assume(self, group: list[items.Assumption], flow: Flow) -> None:
        lead = flow.lead
        announced = lead is None or wording.announces_assumption(lead)
        opening = ["Assume that"] if lead is None else []
        short = list(takewhile(self._is_short, group)) if announced or all(map(self._is_short, group)) else []
        if short:
            clauses = wording.in_words(
                self.inline, [each for item in short for each in item.statements], after_that=True
            )
            end = ", and that" if short != group else "." if announced else "(assumed)."
            flow.say([*opening, *clauses, end], "assumption")
        elif opening:
            flow.say(opening)
        reason = spaced([] if announced else ["assumed"])
        if rows := [each for item in group[len(short) :] for each in self.rows.supposed(item, reason)]:
            flow.blocks.append(Display(rows, "assumption"))

    def _is_short(self, item: items.Assumption) -> bool:
        plain = not item.label and not any(map(free_indices, item.statements))
        return plain and all(_is_small(formula(self.inline, statement)) for statement in item.statements)

    def _cite(self, item: items.Assumption, flow: Flow) -> None:
        if flow.lead is None:
            flow.say(["We use without proof that"])
        reason = spaced([Mark("cited"), *self.rows.prose(item.source or ())])
        flow.blocks.append(Display(self.rows.supposed(item, reason), "citation"))

    def _define(self, group: list[items.Definition], flow: Flow) -> None:
        lead, said = flow.lead, flow.last_words
        if lead is None and flow.compact and (short := self._short_definitions(group)):
            flow.say(["Put", *series([[box] for box in short]), "."], "definition")
            return
        if lead is None:
            flow.say(["Define"])
        rows = []
        for item in group:
            left, right = definition(self.printer, item.subject)
            reason: list[wording.Piece] = [Mark("not proved to exist")] if self._is_doubtful(item) else []
            meaning = item.subject.meaning or ""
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
        statement = Flow(compact=True)
        self._let(stated, statement)
        self._compose(item.opening, statement, {})
        if item.conclusions:
            supposed = bool(item.opening) and isinstance(item.opening[-1], items.Assumption | items.Definition)
            self._steps(item.conclusions, statement, chained=False, after=supposed, proof=False)
        theorem.statement = statement.finished(self.measure)
        if item.proof:
            proof = Flow()
            self._let(in_proof, proof)
            self._compose(item.proof, proof, {}, proof=True)
            theorem.proof = proof.finished(self.measure, proof=True)
        return theorem

    def _values(self, item: items.Values, flow: Flow) -> None:
        from derive.render.page.values import value

        if flow.lead is None and "data" not in flow.last_words:
            flow.say(["On the data,"])
        brackets = self.names.notation.matrix_brackets
        rows = [
            Row(self.printer(term), [value(cells, item.digits, brackets, self.measure)]) for term, cells in item.values
        ]
        if rows:
            flow.blocks.append(Display(rows, "values"))

    def _figure(self, item: items.Projection) -> Figure:
        response, fitted = self.inline(item.response), self.inline(item.fitted)
        plain = [
            fitted,
            "is the orthogonal projection of",
            response,
            "on the column space of",
            self.inline(item.design),
            ".",
        ]
        doubt = (
            [NOT_PROVED] if any(step.outcome is None or step.outcome.verdict != "proved" for step in item.steps) else []
        )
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
        name = self.inline(subject(subject.parameter) if isinstance(subject, Function) else subject)
        meaning = spaced([subject.meaning or ""])
        if not meaning and (isinstance(subject, Function) or subject.kind == "defined"):
            body = self.inline(subject.body)
            meaning = spaced(["stands for", body] if fits_inline(body) else ["defined in the text"])
        return Entry(name, self.declaring.in_table(subject), meaning)


def _whatever_the_opening(sentence: Prose, _: str) -> Prose:
    return sentence


def _is_small(box: Box) -> bool:
    return box.width < _LONGEST_INLINE_HYPOTHESIS and fits_inline(box)


def _grouping(item: items.Item) -> object:
    """Neighbours with the same answer share one sentence or one display."""
    shares = isinstance(item, items.Claim | items.Definition) or (
        isinstance(item, items.Assumption) and item.source is None
    )
    return type(item) if shares else item

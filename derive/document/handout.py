"""The `Handout`: what a proof file writes to."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from os import PathLike
from typing import Any

from derive.check.commands import Assume, Cite
from derive.check.performing.checker import Checker
from derive.check.scope import Scope
from derive.document.calls import questions, theorems
from derive.document.calls.chains import StatementChain, TermChain, refuse_statement
from derive.document.calls.examples import Examples
from derive.document.calls.illustrations import Illustrations
from derive.document.calls.lecture import Lecture
from derive.document.calls.prose import as_prose, check_prose
from derive.document.calls.questions import argued
from derive.document.calls.steps import Recorded, check_later, new_step, statement_of
from derive.document.items import Assumption, Claim, Item, Step, Theorem
from derive.document.proofreading.escapes import need_backslashes
from derive.document.recording.cells import ipython
from derive.document.recording.frames import author_takes_result, beside_source, here
from derive.document.recording.record import Named, Record, in_order_taken
from derive.document.recording.verdicts import Verdicts
from derive.document.reports.findings import Findings
from derive.document.words import words_of
from derive.subjects.limits.syntax import LIMITS
from derive.terms.errors import UsageError
from derive.terms.nodes import Term
from derive.terms.statements import Statement

# Loading a file listens here, to learn which handouts it makes.
listeners: list[Callable[[Handout], None]] = []


class Handout(Illustrations, Examples, Lecture):
    """Steps are recorded as the file runs, and checked by `check`."""

    def __init__(
        self,
        title: Any,
        *,
        author: Any = None,
        course: Any = None,
        date: Any = None,
        language: str | PathLike[str] = "en",
        bibliography: str | PathLike[str] | None = None,
        first_section: int = 1,
    ) -> None:
        if type(first_section) is not int or first_section < 0:
            raise UsageError(f"first_section is a whole number, 0 or more, not {first_section!r}")
        self.namespace, self.place = Record(first_section), here()
        self.title = as_prose(title, self.namespace, self.place)
        self.author, self.course, self.date = (self._credit(each) for each in (author, course, date))
        self.words = words_of(language, beside_source(""))
        if bibliography is not None:
            self.namespace.files.append(beside_source(bibliography))
            self.namespace.bibliography.read(self.namespace.files[-1])
        self.found_elsewhere: Findings | None = None  # by a checker that is gone, for a chapter of a book
        self.verdicts = Verdicts(self.namespace)
        check_prose(self.title, self.namespace, self.place)
        (listeners[-1] if listeners else _follow)(self)

    def _credit(self, value: Any) -> str:
        """Words for the title block. A list is of several people, and a date prints as Python does."""
        words = ", ".join(map(str, value)) if isinstance(value, list | tuple) else "" if value is None else str(value)
        need_backslashes(words, self.place)
        return words

    # Hypotheses

    def assume(self, *statements: Any, where: Any = None, label: str | None = None) -> None:
        """Hypotheses, from here to the end of the theorem or of the handout."""
        record, place = self.namespace, here()
        if any(block.stated for block in record.open):
            raise UsageError("a proof cannot add a hypothesis: put doc.assume before doc.state, or use doc.given")
        assumed = self._statements("assume", statements, where)
        record.add(Assumption(assumed, place, record.label(label, place)))
        record.assumptions += assumed
        for statement in in_order_taken(assumed):
            record.later(Assume(place, statement))

    def cite(self, *statements: Any, source: Any, where: Any = None, label: str | None = None) -> None:
        """A result taken on trust from `source`, unless the refuter breaks it."""
        record, place = self.namespace, here()
        cited, credit = self._statements("cite", statements, where), as_prose(source, record, place)
        if not credit:
            raise UsageError("source= says where the result is proved, and cannot be empty")
        record.add(Assumption(cited, place, record.label(label, place), credit))
        record.assumptions += cited
        for statement in cited:
            record.later(Cite(place, statement))
        check_prose(credit, record, place)

    def _statements(self, call: str, values: tuple[Any, ...], where: Any) -> tuple[Statement, ...]:
        if not values:
            raise UsageError(f"doc.{call} takes one or more statements")
        return tuple(statement_of(value, self.namespace, where) for value in values)

    # Steps

    def claim(
        self,
        statement: Any,
        *reason: Any,
        why: Any = None,
        where: Any = None,
        label: str | None = None,
        blank: bool = False,
    ) -> Recorded:
        """One step."""
        record = self.namespace
        if any(isinstance(each, Statement) for each in reason) or len(reason) + (why is not None) > 1:
            raise UsageError("doc.claim takes one statement: join several with All(...), or give a reason as why=")
        why = reason[0] if reason else why
        step = new_step(statement_of(statement, record, where), record, why, label, blank)
        record.add(Claim(step))
        check_later(step, record)
        return Recorded(self.verdicts, [step])

    def chain(self, term: Any) -> TermChain:
        """Start a chain of `.eq`, `.ge`, `.gt`, `.le`, `.lt` and `.dist` links."""
        refuse_statement(term)
        return TermChain(self.verdicts, self.term(term))

    def fill(self, left: Any, right: Any = None, *, label: str | None = None, blank: bool = False) -> Recorded:
        """The chain of equalities from one term to the other, or the argument for a limit, with its reasons."""
        if right is not None:
            return self.chain(left).fill(right, label=label, blank=blank)
        if getattr(left, "op", None) not in LIMITS:
            raise UsageError("doc.fill takes the two ends of an equality, or one limit")
        limit = statement_of(left, self.namespace)
        self.namespace.end_chain()
        *lines, (_, reason) = argued(self.verdicts, limit)
        steps = [step for line, why in lines for step in self.claim(line, why=why, blank=blank).steps]
        return Recorded(self.verdicts, steps + self.claim(limit, why=reason, label=label, blank=blank).steps)

    def given(self, statement: Any) -> StatementChain:
        """Start a chain of `.implies` and `.iff` links."""
        return StatementChain(self.verdicts, statement_of(statement, self.namespace))

    # Theorems

    def theorem(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A block whose names, assumptions and facts end with it."""
        return theorems.theorem_block(self.namespace, self, "theorem", title, label)

    def lemma(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A theorem that prints as a lemma."""
        return theorems.theorem_block(self.namespace, self, "lemma", title, label)

    def corollary(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A theorem that prints as a corollary."""
        return theorems.theorem_block(self.namespace, self, "corollary", title, label)

    def proposition(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A theorem that prints as a proposition."""
        return theorems.theorem_block(self.namespace, self, "proposition", title, label)

    def definition(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A block whose defined names last, unless they lean on its own symbols or assumptions."""
        return theorems.theorem_block(self.namespace, self, "definition", title, label)

    def remark(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A block that is not divided into a statement and a proof."""
        return theorems.theorem_block(self.namespace, self, "remark", title, label)

    def example(self, title: Any = None, *, label: str | None = None) -> AbstractContextManager[Theorem]:
        """A remark that prints as an example."""
        return theorems.theorem_block(self.namespace, self, "example", title, label)

    def exercise(
        self, title: Any = None, *, marks: float | None = None, label: str | None = None
    ) -> AbstractContextManager[Theorem]:
        """A question, whose answer is always checked and is printed only in the solutions."""
        if marks is not None and (type(marks) not in (int, float) or not 0 < marks < 10_000):
            raise UsageError(f"marks= is a positive number, not {marks!r}")
        return theorems.theorem_block(self.namespace, self, "exercise", title, label, marks)

    def answer(self) -> None:
        """The rest of this exercise is its answer."""
        theorems.begin_answer(self.namespace)

    def state(self, *statements: Any, where: Any = None, label: str | None = None) -> None:
        """The theorem's conclusions: printed here, and checked at the end of its block. The label is the first's."""
        record = self.namespace
        stated = self._statements("state", statements, where)
        theorems.state(record, [new_step(each, record, None, None if k else label) for k, each in enumerate(stated)])

    def apply(
        self,
        theorem: Theorem,
        /,
        *,
        part: int | None = None,
        shows: Any = None,
        why: Any = None,
        label: str | None = None,
        **values: Any,
    ) -> Recorded:
        """A theorem's conclusions, with these terms for its symbols. Its hypotheses are checked here."""
        from derive.document.calls.applying import apply

        if isinstance(theorem, Theorem):
            self.namespace.need_standing(theorem)
        terms = {name: self.term(value) for name, value in values.items()}
        printed = None if shows is None else statement_of(shows, self.namespace)
        return Recorded(self.verdicts, apply(self.namespace, theorem, terms, part, printed, why, label))

    # Answers

    def simplest(self, term: Any) -> Term:
        """A term in reduced form that the kernel proves equal to this one, under the assumptions in force."""
        written = self.term(term)
        if written.fault:
            raise UsageError(written.fault)
        self.namespace.end_chain()
        return questions.simplest(self.verdicts, written)

    def check(self, progress: Callable[[int, int], None] | None = None) -> Findings:
        """Check whatever has been recorded since the last call, and give all the findings so far."""
        if self.found_elsewhere is not None:
            return self.found_elsewhere
        findings = Findings(self.verdicts.findings(progress))
        self._note_reader()
        return findings

    def checked(self) -> Checker:
        """The checker, with nothing left to check up to the line that is running."""
        self.found_elsewhere = None
        self._note_reader()
        return self.verdicts.checker()

    def _note_reader(self) -> None:
        """Verdicts that the author's own code takes are not reported again when the cell or the script ends."""
        if author_takes_result(sys._getframe(2)):
            self.verdicts.mark_told()

    def _repr_markdown_(self) -> str:
        self.verdicts.mark_told()
        return self.check()._repr_markdown_()

    @property
    def items(self) -> list[Item]:
        return self.namespace.items

    @property
    def declared(self) -> list[Named]:
        """Every name, in order, those local to theorems too."""
        return [subject for part in self.namespace.standing for subject in part.declared]

    @property
    def steps(self) -> list[Step]:
        """Every step, checked, in the order of checking."""
        self._note_reader()
        return self.verdicts.steps()

    @property
    def scope(self) -> Scope:
        """The assumptions and facts outside all theorems."""
        self.namespace.end_chain()
        return self.checked().top


def _follow(handout: Handout) -> None:
    """No command of ours is running, so a fault must reach the author in another way."""
    if ipython():
        from derive.document.hosts import notebook

        notebook.follow(handout.verdicts, handout)
    else:
        from derive.document.hosts import script

        script.follow(handout.verdicts)

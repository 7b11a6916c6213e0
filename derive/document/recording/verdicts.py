"""Putting a handout's commands to the checking service, and knowing which verdicts the author has seen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, takewhile, zip_longest
from typing import Any

from derive.check.commands import Apply, Command, Evaluate, Leave, Question, Summarise
from derive.check.findings import Finding, Result, error
from derive.check.performing.checker import Checker
from derive.check.performing.theorems import Lent
from derive.check.places import Place
from derive.check.service import Progress, Service
from derive.document.items import Step, Theorem, Values
from derive.document.recording.cells import ipython
from derive.document.recording.parts import Part, Task, out_of_date, postponed
from derive.document.recording.record import Record
from derive.terms.nodes import Symbol
from derive.terms.statements import Statement


class Verdicts:
    def __init__(self, record: Record) -> None:
        self.record, self.service = record, Service(editable=ipython() is not None)
        self.was_read = False
        self._checked: list[tuple[Task, Result]] = []  # as they were last written to the page's items
        self._placed: object = None  # the state of the running part when its position was last settled
        self._borrowing = False

    def findings(self, progress: Progress | None = None) -> list[Finding]:
        found = [finding for own in self.by_part(progress).values() for finding in own]
        references = (reference for part in self.record.standing for reference in part.references)
        unknown = [(label, place) for label, place in references if not self.record.labelled(label)]
        return found + [error(place, f"nothing has the label {label!r}") for label, place in unknown]

    def by_part(self, progress: Progress | None = None) -> dict[Part, list[Finding]]:
        """All the findings but those on references, whose labels may be still to come."""
        record = self.record
        if (running := record.running) and not record.open:
            self._place(running)
        parts = self._up_to_running() if record.open else list(record.parts.values())
        found, stale = self._check(parts, progress), out_of_date(parts, record.origins)
        return {
            part: [_run_again(part, stale[part])] if part in stale else found[part] + _errors(part) for part in parts
        }

    def checked(self) -> list[tuple[Task, Result]]:
        self.by_part()
        return self._checked

    def steps(self) -> list[Step]:
        """With those that are on no page, such as the hypotheses of a theorem that is applied."""
        steps = []
        for task, result in self.checked():
            printed = {(id(step.outcome), step.statement): step for step in task.steps}
            for each in result.findings:
                if each.kind == "step" and isinstance(each.subject, Statement):
                    own = printed.get((id(each.outcome), each.subject))
                    steps.append(own or Step(each.subject, each.place, outcome=each.outcome))
        return steps

    def checker(self) -> Checker:
        """One that stands where the author is writing, with every other cell that can be before this one."""
        self._check(self._up_to_running())
        return self.service.checker

    def ask(self, question: Question) -> Any:
        commands = self._commands(self._tasks(self._up_to_running()))
        self.record.later(question)
        return self.service.ask(commands, question)

    def on_edit(self) -> list[Finding]:
        """A first word on what has changed since the file was last checked."""
        return self.service.check_edit(self._commands(self.record.tasks))

    def drop_checker(self) -> None:
        """Free what the search has learnt. The steps keep their outcomes, and a later check starts afresh."""
        for task, _ in self._checked:
            if isinstance(task.item, Theorem):
                task.item.scope = None
        self.service, self._checked = Service(), []

    # What the author has seen

    def news(self) -> dict[Part, list[Finding]]:
        """The findings that the author has not seen."""
        return {part: [f for f in own if _gist(f) not in part.told] for part, own in self.by_part().items()}

    def mark_told(self, parts: Iterable[Part] | None = None) -> None:
        found, self.was_read = self.by_part(), True
        for part in found if parts is None else parts:
            part.told = set(map(_gist, found[part]))

    # The order of a notebook's cells

    def _up_to_running(self) -> list[Part]:
        running, parts = self.record.running, list(self.record.parts.values())
        return parts if running is None else _up_to(running, postponed(parts, running))

    def _place(self, part: Part) -> None:
        """A cell that runs again keeps its position, unless it fails there and later cells make a difference to it."""
        state, parts = (part, len(part.items), len(part.declared)), list(self.record.parts.values())
        if state == self._placed or (later := postponed(parts, part)) == parts:
            return
        here = self._faults(part, parts)
        if here != [] and (there := self._faults(part, later)) is not None:
            # Cells that rest on it move with it, and so come under more assumptions. That needs a better cause.
            alone = later[-1] is part
            if here is None or len(there) < len(here) or (alone and len(there) == len(here) and there != here):
                self.record.reorder(later)
        self._placed = state

    def _faults(self, part: Part, order: list[Part]) -> list[tuple[str, str]] | None:
        """None if the part would be out of date."""
        if part in out_of_date(order, self.record.origins):
            return None
        found = self._check(_up_to(part, order))[part]
        return [(each.verdict, each.message) for each in found if each.verdict != "proved"]

    # The service

    def _standing(self, parts: list[Part]) -> list[Part]:
        stale = out_of_date(parts, self.record.origins)
        return [part for part in parts if part not in stale]

    def _tasks(self, parts: list[Part]) -> list[Task]:
        return [task for part in self._standing(parts) for task in part.tasks]

    def _check(self, parts: list[Part], progress: Progress | None = None) -> dict[Part, list[Finding]]:
        tasks = self._tasks(parts)
        results = self.service.check(self._commands(tasks), progress)
        self._write(list(zip(tasks, results, strict=True)))
        left = iter(results)
        own = {part: list(islice(left, len(part.tasks))) for part in self._standing(parts)}
        return {part: [finding for result in own[part] for finding in result.findings] for part in own}

    def _write(self, checked: list[tuple[Task, Result]]) -> None:
        changed = [(old, new) for old, new in zip_longest(self._checked, checked) if old != new]
        for old, _ in changed:
            for step in old[0].steps if old else ():
                step.outcome = None
        for _, new in changed:
            if new:
                _write_result(*new)
        self._checked = checked

    def _commands(self, tasks: list[Task]) -> list[Command]:
        borrowing, self._borrowing = self._borrowing, True
        try:
            commands = [self._with_theorem(task) if task.item else task.command for task in tasks]
        finally:
            self._borrowing = borrowing
        self.service.use_naming(_naming(self.record))
        return commands

    def _with_theorem(self, task: Task) -> Command:
        command, theorem = task.command, task.item
        if isinstance(command, Apply) and isinstance(theorem, Theorem) and theorem.handout.verdicts is not self:
            return replace(command, lent=theorem.handout.verdicts.lend(theorem))
        return command

    def lend(self, theorem: Theorem) -> Lent:
        if self._borrowing:  # two handouts apply each other's theorems
            tasks = self._tasks(self._up_to_running())
            before = len(list(takewhile(lambda task: not _ends(task, theorem), tasks)))
            self.service.check(self._commands(tasks[: before + 1]))
        else:
            self.checker()
        return self.service.lend(theorem.number)


def _ends(task: Task, theorem: Theorem) -> bool:
    return task.item is theorem and isinstance(task.command, Leave)


def _write_result(task: Task, result: Result) -> None:
    for step, outcome in zip(task.steps, result.outcomes, strict=False):
        step.outcome = outcome
    match task.command, task.item:
        case Leave(), Theorem() as theorem:
            theorem.scope = result.answer.scope
        case Summarise(statement=statement), Theorem() as theorem:
            theorem.conclusions = [Step(statement, theorem.place, outcome=result.answer)] if result.answer else []
        case Evaluate(terms=terms), Values() as item:
            item.values = list(zip(terms, result.answer, strict=True)) if result.answer else []


def _naming(record: Record) -> tuple[object, ...]:
    """What messages take from the handout: its indices, and the axes that it numbers from 0."""
    indices = [each for each in record.names.values() if isinstance(each, Symbol) and each.kind == "index"]
    return *indices, *(length for length, origin in record.origins.items() if origin == 0)


def _errors(part: Part) -> list[Finding]:
    return [error(*each) for each in part.errors.values()]


def _up_to(part: Part, order: list[Part]) -> list[Part]:
    return order[: order.index(part) + 1]


def _run_again(part: Part, reason: str) -> Finding:
    place = part.tasks[0].command.place if part.tasks else Place("", 0)
    return error(place, f"{part.cell} {reason}. Nothing in it counts until you run it again")


def _gist(finding: Finding) -> object:
    return finding.place, finding.verdict, finding.subject

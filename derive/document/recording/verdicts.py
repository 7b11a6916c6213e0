"""Keeping a handout's verdicts in step with what it has recorded, and knowing which of them the author has seen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from derive.document.findings import Finding, Findings, error
from derive.document.items import Place
from derive.document.recording.parts import Part, Task, out_of_date, postponed
from derive.document.recording.record import Record

if TYPE_CHECKING:
    from derive.document.checker import Checker

Progress = Callable[[int, int], None]


class Checking:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.was_read = False
        self._checker: Checker | None = None
        self._done: list[Task] = []
        self._found: dict[Part, list[Finding]] = defaultdict(list)
        self._placed: object = None  # the state of the running part when its position was last settled

    def findings(self, progress: Progress | None = None) -> Findings:
        found = Findings(finding for own in self.by_part(progress).values() for finding in own)
        references = (reference for part in self.record.standing for reference in part.references)
        unknown = [(label, place) for label, place in references if not self.record.labelled(label)]
        found += [error(place, f"nothing has the label {label!r}") for label, place in unknown]
        return found

    def by_part(self, progress: Progress | None = None) -> dict[Part, list[Finding]]:
        """All the findings but those on references, whose labels may be still to come."""
        record = self.record
        if (running := record.running) and not record.open:
            self._place(running)
        parts = self._up_to_running() if record.open else list(record.parts.values())
        self._check(parts, progress)
        stale = out_of_date(parts, record.origins)
        return {part: [_run_again(part, stale[part])] if part in stale else self._own(part) for part in parts}

    def checker(self) -> Checker:
        """One that stands where the author is writing, with every other cell that can be before this one."""
        return self._check(self._up_to_running())

    def whole_checker(self) -> Checker:
        self.by_part()
        assert self._checker is not None
        return self._checker

    def news(self) -> dict[Part, list[Finding]]:
        """The findings that the author has not seen."""
        return {part: [f for f in own if _gist(f) not in part.told] for part, own in self.by_part().items()}

    def mark_told(self, parts: Iterable[Part] | None = None) -> None:
        found, self.was_read = self.by_part(), True
        for part in found if parts is None else parts:
            part.told = set(map(_gist, found[part]))

    def _own(self, part: Part) -> list[Finding]:
        return [*self._found[part], *(error(*each) for each in part.errors.values())]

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
        self._check(_up_to(part, order))
        return [(each.verdict, each.message) for each in self._found[part] if each.verdict != "proved"]

    def _check(self, parts: list[Part], progress: Progress | None = None) -> Checker:
        """Go on from the last check if these parts start with what it did, and else start again."""
        stale = out_of_date(parts, self.record.origins)
        owners = {task: part for part in parts if part not in stale for task in part.tasks}
        tasks = list(owners)
        # It is put back only at the end, since an interrupt would leave a task half done.
        checker, self._checker = self._checker, None
        if checker is None or tasks[: len(self._done)] != self._done:
            checker = self._fresh_checker()
        for task in tasks[len(self._done) :]:
            before = len(checker.findings)
            checker.perform(task)
            self._found[owners[task]] += checker.findings[before:]
            self._done.append(task)
            if progress:
                progress(len(self._done), len(tasks))
        checker.settle()
        assert sum(map(len, self._found.values())) == len(checker.findings), "only a task may add a finding"
        self._checker = checker
        return checker

    def _fresh_checker(self) -> Checker:
        from derive.document.checker import Checker

        self._done.clear()
        self._found.clear()
        for step in self.record.steps:
            step.outcome = None
        return Checker()


def _up_to(part: Part, order: list[Part]) -> list[Part]:
    return order[: order.index(part) + 1]


def _run_again(part: Part, reason: str) -> Finding:
    place = part.tasks[0].place if part.tasks else Place("", 0)
    return error(place, f"{part.cell} {reason}. Nothing in it counts until you run it again")


def _gist(finding: Finding) -> object:
    return finding.place, finding.verdict, finding.subject

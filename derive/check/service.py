"""The checking service: commands in, results out. Given another list, it goes on from the first that has changed.

It goes back by restoring a snapshot, so that the search is in the state that a fresh run would have brought it to.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from itertools import takewhile
from operator import eq
from time import process_time
from typing import Any, NamedTuple

from derive import manifest
from derive.check.cancelling import CancellableProver, stop_if_cancelled
from derive.check.commands import Command, Prove, Question
from derive.check.findings import Finding, Result
from derive.check.outcome import Outcome
from derive.check.performing.checker import Checker
from derive.check.performing.dispatch import perform
from derive.check.performing.theorems import Lent
from derive.check.prover import Prover
from derive.check.snapshots import Snapshot

Progress = Callable[[int, int], None]

# Checking runs this many times as long as a snapshot took before the next is taken, which bounds their time and memory.
# Commands between a snapshot and a change are performed again, to the same effect, so no verdict depends on the clock.
SNAPSHOT_SPACING = 15
MAX_EDITED = 8  # commands, whose results are worth having before the rest

Listener = Callable[[list[Finding]], None]
_waiting: ContextVar[list[Listener] | None] = ContextVar("waiting", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[list[Listener]]:
    """A file's question needs all before it checked, so the first word on an edit is given ahead of the answer.

    The listener leaves the list once an edit has been looked at.
    """
    waiting = [listener]
    token = _waiting.set(waiting)
    try:
        yield waiting
    finally:
        _waiting.reset(token)


def prepare_for_edits() -> None:
    """Import what the first wrong step will need, so that its author does not wait for that."""
    for module in ("performing.glance", "diagnosis.repairs"):
        import_module(f"derive.check.{module}")
    for part in ("theorems", "tactics", "values"):
        manifest.load(part)


class _Checkpoint(NamedTuple):
    position: int  # the number of commands before it
    snapshot: Snapshot
    before_judging: bool  # judging also changes theorems that have ended, which earlier snapshots do not hold


class Service:
    """One that is not `editable` keeps no snapshots, and so starts again unless the list has only grown."""

    def __init__(self, *, editable: bool = False) -> None:
        self._editable = editable
        self._given: Sequence[Command] = ()  # the last whole list, however far its check came
        self._naming: Hashable = None
        self._start()

    def _start(self) -> None:
        self._checker: Checker | None = None
        self._results: list[Result] = []
        self._checkpoints: list[_Checkpoint] = []
        self._until_snapshot = 0.0  # in seconds of checking
        self._withdrawn: dict[int, Outcome] | None = None  # what judging changed; None if it is still to do
        self._must_go_back = False  # whether the checker has done more than the results show, as after an interrupt

    def check(self, commands: Sequence[Command], progress: Progress | None = None) -> list[Result]:
        """A result for each command. It is the same object as last time if the command is, and nothing has changed."""
        self._given = commands
        return self._judged(commands, progress)

    def check_edit(self, commands: Sequence[Command], *, so_far: bool = False) -> list[Finding]:
        """A first word on the commands that differ from the last list's; nothing, if later ones could change it.

        A step that is plainly wrong comes alone, with no repair and perhaps another counterexample than `check` gives.
        With `so_far`, the file has not run to its end.
        """
        from derive.check.performing.glance import evident_fault

        given = self._given[: len(commands) if so_far else None]
        start = _common_start(given, commands)
        end = min(start + MAX_EDITED, len(commands) - _common_start(given[start:][::-1], commands[start:][::-1]))
        if not given or start == end:
            return []
        self._perform(commands[:start])
        self._take_snapshot()
        self._must_go_back = True  # so the glance leaves no trace
        if fault := evident_fault(self.checker.scope, commands[start:end]):
            return [fault]
        results = self._judged(commands[:end])[start:]
        return [finding for each in results for finding in each.findings] if results == self._results[start:] else []

    def ask(self, commands: Sequence[Command], question: Question) -> Any:
        """The answer after these commands. If it is known from the last run, what was checked after it is kept."""
        asked = [*commands, question]
        if self._unchanged(asked) < len(asked):
            self._tell_of_edit(commands)
            self._perform(asked)
        answer = self._results[len(commands)].answer
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _tell_of_edit(self, commands: Sequence[Command]) -> None:
        if (waiting := _waiting.get()) and self._given and _common_start(self._given, commands) < len(commands):
            listener = waiting.pop()
            if findings := self.check_edit(commands, so_far=True):
                listener(findings)

    def use_naming(self, naming: Hashable) -> None:
        """Messages are in the author's indices, wherever those are declared. If they change, faults are worded anew."""
        if naming != self._naming:
            faultless = takewhile(lambda result: all(f.verdict == "proved" for f in result.findings), self._results)
            if (position := len(list(faultless))) < len(self._results):
                self._go_back(position)
            self._naming = naming

    @property
    def checker(self) -> Checker:
        """As the last command left it."""
        if self._checker is None:
            self._checker = Checker(CancellableProver if self._editable else Prover)
        return self._checker

    def judged(self, outcome: Outcome) -> Outcome:
        """What `check` gave for an outcome that the checker holds."""
        return (self._withdrawn or {}).get(id(outcome), outcome)

    def lend(self, theorem: int) -> Lent:
        """A theorem that has been checked, for another handout to apply."""
        block = self.checker.blocks[theorem]
        withdrawn = (step for step in block.steps if self.judged(step.outcome).verdict != step.verdict)
        return Lent(block, frozenset(step.subject for step in withdrawn))

    def _judged(self, commands: Sequence[Command], progress: Progress | None = None) -> list[Result]:
        self._perform(commands, progress)
        if self._withdrawn is None:
            self._withdrawn = self._judge()
        return [self._as_judged(each) for each in self._results] if self._withdrawn else self._results.copy()

    def _as_judged(self, result: Result) -> Result:
        stands = all(self.judged(each.outcome) is each.outcome for each in result.findings)
        return result if stands else result.with_outcomes(self.judged)

    def _unchanged(self, commands: Sequence[Command]) -> int:
        """How many results still hold. They take the places of the new commands."""
        results = self._results
        for position, (result, command) in enumerate(zip(results, commands, strict=False)):
            if result.command is command:
                continue
            if result.command != command or _quotes_another_line(result, command):
                return position
            results[position] = result.moved_to(command)
        return min(len(results), len(commands))

    def _perform(self, commands: Sequence[Command], progress: Progress | None = None) -> None:
        unchanged = self._unchanged(commands)
        if unchanged < len(self._results) or self._must_go_back:
            self._go_back(unchanged)
        for position in range(len(self._results), len(commands)):
            stop_if_cancelled()
            if self._editable and self._until_snapshot <= 0:
                self._take_snapshot()
            self._must_go_back, self._withdrawn, started = True, None, process_time()
            self._results.append(perform(self.checker, commands[position]))
            self._until_snapshot -= process_time() - started
            self._must_go_back = False
            if progress:
                progress(position + 1, len(commands))

    def _take_snapshot(self) -> None:
        changeable = list(self.checker.changeable())  # before the clock starts: the first checker imports the subjects
        started, position, checkpoints = process_time(), len(self._results), self._checkpoints
        if checkpoints and checkpoints[-1].position == position and not checkpoints[-1].before_judging:
            checkpoints.pop()
        checkpoints.append(_Checkpoint(position, Snapshot(changeable), False))
        self._until_snapshot = SNAPSHOT_SPACING * (process_time() - started)

    def _go_back(self, position: int) -> None:
        """To the last snapshot that was taken before the command at this position."""
        self._must_go_back, self._withdrawn, checkpoints = True, None, self._checkpoints
        while checkpoints and checkpoints[-1].position > position:
            if checkpoints[-1].before_judging:
                checkpoints[-1].snapshot.restore()
            checkpoints.pop()
        if not checkpoints:
            self._start()
            return
        checkpoints[-1].snapshot.restore()
        del self._results[checkpoints[-1].position :]
        self._must_go_back = False

    def _judge(self) -> dict[int, Outcome]:
        """Later commands can bring an example or a clash, so judging is undone unless it found all to be well."""
        checker = self.checker
        if not checker.unjudged:
            return {}
        all_proved = all(each.outcome.verdict == "proved" for each in checker.unjudged)
        before = Snapshot([*checker.changeable(), *checker.changed_by_judging()])
        try:
            withdrawn = checker.judge()
        except BaseException:
            before.restore()
            raise
        if withdrawn or not all_proved:
            before.restore()
        elif self._editable:
            self._checkpoints.append(_Checkpoint(len(self._results), before, True))
        return withdrawn


def _common_start(first: Sequence[Command], second: Sequence[Command]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _quotes_another_line(result: Result, command: Command) -> bool:
    return isinstance(command, Prove) and result.quoted_line not in (None, command.after_line)

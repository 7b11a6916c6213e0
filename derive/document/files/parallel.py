"""Checking the chapters of a book on several cores, and keeping no more of each than its verdicts."""

from __future__ import annotations

import gc
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO, NoReturn

from derive.check.findings import Finding
from derive.check.outcome import Outcome
from derive.document.handout import Handout
from derive.document.items import Theorem
from derive.document.reports.findings import Findings
from derive.document.system.signals import HeldSignals

MIN_TASKS = 200  # a share smaller than this is done sooner than a process is started for it
MAX_QUEUED = 2048  # chapters, at two bytes each in the smallest pipe

# For each task, the outcomes of its steps, with each assumption as its id: a forked worker has the same ids.
# Those that are on the page come last.
Proved = list[Outcome]


def check_shared(handouts: Sequence[Handout], check_here: Callable[[Handout], Findings]) -> None:
    """Other processes take chapters too, and report those that they prove whole. The rest is left to check."""
    work = [len(handout.namespace.tasks) for handout in handouts]
    free = sorted((j for j, each in enumerate(handouts) if not each.namespace.needs_checker), key=lambda j: -work[j])
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1  # only there is forking safe
    workers = max(0, min(cores - 1, len(free), sum(work) // MIN_TASKS - 1))
    with HeldSignals() as signals, ExitStack() as clearing:
        gc.freeze()  # so that a collection looks only at what one chapter has made
        clearing.callback(gc.unfreeze)
        queue = _queue(free[workers:], clearing) if workers else iter(free)
        reports = [_start(handouts, chain([first], queue), signals, clearing) for first in free[:workers]]
        with signals.interruptible():
            lenders = {lender for handout in handouts for lender in _lenders_to(handout)}
            for position in chain((j for j in range(len(handouts)) if j not in free), queue):
                if (findings := check_here(handout := handouts[position])).proved and handout not in lenders:
                    _keep_only(findings, handout)
            for report in reports:
                for position, proved in _received(report).items():
                    _take(handouts[position], proved)


def _lenders_to(handout: Handout) -> Iterator[Handout]:
    theorems = (task.item for task in handout.namespace.tasks if isinstance(task.item, Theorem))
    return (theorem.handout for theorem in theorems if theorem.handout is not handout)


def _keep_only(findings: Findings, handout: Handout) -> None:
    handout.found_elsewhere = findings
    handout.verdicts.drop_checker()
    gc.collect(0)


def _queue(positions: list[int], clearing: ExitStack) -> Iterator[int]:
    """Each position goes to whichever process asks next. A pipe needs no lock, which a dead worker could hold."""
    reader, writer = os.pipe()
    clearing.callback(os.close, reader)
    os.write(writer, b"".join(position.to_bytes(2) for position in positions[:MAX_QUEUED]))
    os.close(writer)
    return map(int.from_bytes, iter(lambda: os.read(reader, 2), b""))


def _start(handouts: Sequence[Handout], share: Iterable[int], signals: HeldSignals, clearing: ExitStack) -> BinaryIO:
    """Fork a worker, which `clearing` will end. Gives the stream of its report."""
    parent, (reader, writer) = os.getpid(), os.pipe()
    worker = os.fork()
    if worker == 0:
        signals.make_fatal()
        os.close(reader)
        _work(handouts, share, writer, parent)
    os.close(writer)
    clearing.callback(os.waitpid, worker, 0)
    clearing.callback(os.kill, worker, signal.SIGKILL)
    return clearing.enter_context(open(reader, "rb"))


def _work(handouts: Sequence[Handout], share: Iterable[int], writer: int, parent: int) -> NoReturn:
    def end_if_orphaned(*_: int) -> None:
        if os.getppid() != parent:
            os._exit(1)

    try:
        proved = {}
        for position in share:
            if (findings := (handout := handouts[position]).check(end_if_orphaned)).proved:
                proved[position] = _portable(handout)
                _keep_only(findings, handout)
        with open(writer, "wb") as report:
            pickle.dump(proved, report)
    finally:
        os._exit(0)


def _received(report: BinaryIO) -> dict[int, list[Proved]]:
    """Nothing, from a worker that died."""
    proved: dict[int, list[Proved]] = {}
    with suppress(EOFError, pickle.UnpicklingError):
        proved = pickle.load(report)
    return proved


def _portable(handout: Handout) -> list[Proved]:
    results = (result for _, result in handout.verdicts.checked())
    return [[_with_assumptions(each.outcome, id) for each in result.findings] for result in results]


def _take(handout: Handout, proved: list[Proved]) -> None:
    record, findings = handout.namespace, Findings()
    assumptions = {id(statement): statement for statement in record.assumptions}
    for task, sent in zip(record.tasks, proved, strict=True):
        outcomes = (_with_assumptions(each, assumptions.__getitem__) for each in sent)
        own = [Finding(task.command.place, "step", outcome) for outcome in outcomes]
        for step, finding in zip(reversed(task.steps), reversed(own), strict=False):
            step.outcome, finding.subject = finding.outcome, step.statement
        findings += own
    handout.found_elsewhere = findings


def _with_assumptions(outcome: Outcome, change: Callable[[Any], Any]) -> Outcome:
    return replace(outcome, rests_on=tuple(map(change, outcome.rests_on)), cited=tuple(map(change, outcome.cited)))

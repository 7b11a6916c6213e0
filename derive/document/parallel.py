"""Checking the chapters of a book on several cores."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from derive.document.findings import Finding, Findings
from derive.document.items import Place
from derive.document.outcome import Outcome

if TYPE_CHECKING:
    from derive.document.handout import Handout

MIN_TASKS = 200  # a share smaller than this is done sooner than a process is started for it

# A step's position in `Record.steps`, if it is on the page, its place, and its outcome with each assumption as its id.
Proved = tuple[int | None, Place, Any]
_book: Sequence[Handout] = ()  # forked workers inherit it, with the same ids


def check_shared(handouts: Sequence[Handout], check_here: Callable[[Handout], object]) -> None:
    """Other processes take chapters too, and report those that they prove whole. The rest is left to check."""
    global _book
    work = [len(handout.namespace.tasks) for handout in handouts]
    free = sorted((j for j, each in enumerate(handouts) if not each.namespace.needs_checker), key=lambda j: -work[j])
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1  # only there is forking safe
    workers = min(cores - 1, len(free), sum(work) // MIN_TASKS - 1)
    if workers < 1:
        return
    _book = handouts
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        jobs = {position: pool.submit(_prove, position) for position in free}
        # This process does the chapters that must stay, then takes back from the end those not yet begun.
        for position in [*(j for j in range(len(handouts)) if j not in jobs), *reversed(free[workers:])]:
            if position not in jobs or jobs[position].cancel():
                check_here(handouts[position])
        for position, job in jobs.items():
            if not job.cancelled() and (proved := job.result()) is not None:
                _take(handouts[position], proved)
    _book = ()


def _prove(position: int) -> list[Proved] | None:
    findings = _book[position].check()
    numbers = {id(step.outcome): j for j, step in enumerate(_book[position].namespace.steps)}
    proved = [(numbers.get(id(each.outcome)), each.place, _with_assumptions(each.outcome, id)) for each in findings]
    return proved if findings.proved else None


def _take(handout: Handout, proved: list[Proved]) -> None:
    record, findings = handout.namespace, Findings()
    assumptions = {id(statement): statement for statement in record.assumptions}
    for number, place, sent in proved:
        findings.append(Finding(place, "step", _with_assumptions(sent, assumptions.__getitem__)))
        if number is not None:
            step = record.steps[number]
            step.outcome, findings[-1].subject = findings[-1].outcome, step.statement
    handout.found_elsewhere = findings


def _with_assumptions(outcome: Outcome, change: Callable[[Any], Any]) -> Outcome:
    return replace(outcome, rests_on=tuple(map(change, outcome.rests_on)), cited=tuple(map(change, outcome.cited)))

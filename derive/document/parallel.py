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
    """Other processes take a share, and report only the chapters that they prove whole. The rest is left to check."""
    global _book
    mine, *others = _shares(handouts)
    if others:
        _book = handouts
        with ProcessPoolExecutor(len(others), multiprocessing.get_context("fork")) as pool:
            reports = pool.map(_prove, others)
            for position in mine:
                check_here(handouts[position])
            for report in reports:
                for position, steps in report.items():
                    _take(handouts[position], steps)
        _book = ()


def _shares(handouts: Sequence[Handout]) -> list[list[int]]:
    work = [len(handout.namespace.tasks) for handout in handouts]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1  # only there is forking safe
    shares: list[list[int]] = [[] for _ in range(max(1, min(cores, len(handouts), sum(work) // MIN_TASKS)))]
    stays = [handout.namespace.needs_checker for handout in handouts]
    for position in sorted(range(len(handouts)), key=lambda j: (not stays[j], -work[j])):
        least = min(shares, key=lambda share: sum(work[j] for j in share))
        (shares[0] if stays[position] else least).append(position)
    return [shares[0], *filter(None, shares[1:])]


def _prove(positions: list[int]) -> dict[int, list[Proved]]:
    report = {}
    for position in positions:
        handout = _book[position]
        if (findings := handout.check()).proved:
            numbers = {id(step.outcome): j for j, step in enumerate(handout.namespace.steps)}
            report[position] = [
                (numbers.get(id(each.outcome)), each.place, _with_assumptions(each.outcome, id)) for each in findings
            ]
    return report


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

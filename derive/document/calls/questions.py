"""Asking the checking service for lines and answers while the file is still running."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from derive.check.commands import Fill, FillLimit, Simplify
from derive.document.calls.steps import shown_by
from derive.document.items import Assumption, Chain, Item, Phrase, Ref, Theorem, steps_of
from derive.document.recording.frames import here
from derive.document.recording.record import Record
from derive.document.recording.verdicts import Verdicts
from derive.terms.nodes import Term
from derive.terms.statements import Statement


def filled(verdicts: Verdicts, equality: Statement) -> list[tuple[Term, tuple[Any, ...]]]:
    """The lines after the left side, with their reasons."""
    record = verdicts.record
    lines, labels = verdicts.ask(Fill(here(), tuple(record.names.values()), _links(record), equality)), _labels(record)

    def cited(why: tuple[Any, ...]) -> tuple[Any, ...]:
        pieces = tuple(Ref(labels[each]) if each in labels else each for each in why)
        return ("by", *pieces) if why and why[0] in labels else pieces

    reasons = (cited(why) for _, why in lines)
    return [(term, tuple(map(_own, why))) for (term, _), why in zip(lines, reasons, strict=True)]


def argued(verdicts: Verdicts, limit: Statement) -> list[tuple[Statement, tuple[Any, ...]]]:
    """The steps that end with the limit, with their reasons."""
    record = verdicts.record
    lines, labels = (
        verdicts.ask(FillLimit(here(), tuple(record.names.values()), _links(record), limit)),
        _labels(record),
    )

    def piece(each: Any) -> Any:
        return Ref(labels[each]) if each in labels else _own(each)

    return [(statement, tuple(map(piece, why))) for statement, why in lines]


def _own(piece: Any) -> Any:
    return Phrase(piece) if isinstance(piece, str) and piece != "," else piece


def simplest(verdicts: Verdicts, term: Term) -> Term:
    record = verdicts.record
    return record.term(verdicts.ask(Simplify(here(), tuple(record.names.values()), _links(record), term)))


def _links(record: Record) -> frozenset[Statement]:
    """A reader remembers what a chain shows, and not each of its links."""
    chains = (item for item in _items(record) if isinstance(item, Chain) and len(item.steps) > 1)
    return frozenset(step.statement for chain in chains for step in chain.steps)


def _items(record: Record) -> Iterator[Item]:
    """Those outside all theorems, and those of the theorems that are open."""
    groups: list[Iterable[Item]] = [record.items]
    groups += [(*block.theorem.opening, *block.items) for block in record.open]
    return (item for group in groups for item in group if not isinstance(item, Theorem))


def _labels(record: Record) -> dict[object, str]:
    """The label of each statement that has one to itself. On a chain's last link, it stands for the chain's result."""
    labels: dict[object, str] = {}
    for item in _items(record):
        if isinstance(item, Assumption) and item.label and len(item.statements) == 1:
            labels[item.statements[0]] = item.label
        elif (steps := steps_of(item)) and (label := steps[-1].label):
            labels[shown_by(steps)] = label
    return labels

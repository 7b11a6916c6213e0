"""Theorem blocks: what is printed with the statement, and what belongs to the proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from derive.check.commands import Enter, Leave, Summarise
from derive.document.calls.prose import as_prose, check_prose
from derive.document.calls.steps import check_later, shown_by
from derive.document.items import Assumption, Item, Projection, Step, Text, Theorem, steps_of
from derive.document.recording.frames import here
from derive.document.recording.record import OpenTheorem, Record
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Statement


def theorem_block(
    record: Record, handout: object, kind: str, title: Any, label: str | None
) -> AbstractContextManager[Theorem]:
    unfinished, call, place = record.resume().errors, object(), here()
    unfinished[call] = place, f"a {kind} is a block: write `with doc.{kind}(...):` and indent what belongs to it"

    def begin() -> Theorem:
        del unfinished[call]
        record.theorems_begun += 1
        words, own_label = as_prose(title, record, place), record.label(label, place)
        return Theorem(words, place, kind, own_label, handout=handout, number=record.theorems_begun)

    return _block(record, begin)


@contextmanager
def _block(record: Record, begin: Callable[[], Theorem]) -> Iterator[Theorem]:
    theorem = begin()
    record.add(theorem)
    block = OpenTheorem(theorem)
    record.open.append(block)
    record.later(Enter(theorem.place))
    try:
        yield theorem
        _finish(block, record)
    except BaseException:
        # Whoever catches this, as a notebook does, must not be left with conclusions that nothing checks.
        theorem.opening, theorem.conclusions = theorem.opening + block.items, []
        raise
    finally:
        check_prose(theorem.title, record, theorem.place)
        record.on_next_entry = None
        record.close_theorem()
        record.later(Leave(theorem.place, theorem.number), item=theorem)


def _finish(block: OpenTheorem, record: Record) -> None:
    theorem = block.theorem
    record.end_chain()
    if block.stated:
        theorem.proof = block.items
        for step in theorem.conclusions:
            check_later(step, record)
        return
    if not any(map(_asserts, block.items)):
        record.resume().errors[theorem] = (
            theorem.place,
            f"nothing in this {theorem.kind} is checked: add doc.state(...)",
        )
    _divide(theorem, block.items, record)


def state(record: Record, steps: list[Step]) -> None:
    if not record.open:
        raise UsageError("doc.state belongs inside `with doc.theorem(...):`; elsewhere write doc.claim")
    block = record.open[-1]
    if block.stated and block.items:
        raise UsageError("the proof has begun: state every conclusion before it")
    if not block.stated:
        record.end_chain()
        block.theorem.opening, block.items, block.stated = block.items, [], True
    block.theorem.conclusions += steps


def _asserts(item: Item) -> bool:
    """Whether it says something that is checked, or marked as cited."""
    if isinstance(item, Text):
        return any(isinstance(piece, Statement) for piece in item.prose)
    if isinstance(item, Assumption):
        return item.source is not None
    return isinstance(item, Theorem | Projection) or bool(steps_of(item))


def results(theorem: Theorem) -> list[Statement]:
    """What the theorem says: its conclusions, or else what its last display shows."""
    if theorem.conclusions:
        return [step.statement for step in theorem.conclusions]
    displays = [steps for item in (*theorem.opening, *theorem.proof) if (steps := steps_of(item))]
    last = shown_by(displays[-1]) if displays else None
    return [] if last is None else [last]


def _divide(theorem: Theorem, items: list[Item], record: Record) -> None:
    """Without `doc.state`, the proof starts at the first step after the hypotheses; its last display concludes."""
    hypotheses = [k for k, item in enumerate(items) if isinstance(item, Assumption) and item.source is None]
    steps = [k for k, item in enumerate(items) for _ in steps_of(item) if k > max(hypotheses, default=-1)]
    if len(steps) <= 1:
        theorem.opening = items
        return
    theorem.opening, theorem.proof = items[: steps[0]], items[steps[0] :]
    later = {item.subject for item in theorem.proof if hasattr(item, "subject")}
    for result in results(theorem):
        names = {node if isinstance(node, Symbol) else node.data for node in walk(result)}
        if not names & later and not any(isinstance(item, Assumption) for item in theorem.proof):
            record.needs_checker = True
            record.later(Summarise(theorem.place, result), item=theorem)

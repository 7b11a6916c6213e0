"""Theorem blocks: what is printed with the statement, and what belongs to the proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from derive.check.outcome import Outcome
from derive.document.calls.prose import as_prose, check_prose
from derive.document.calls.steps import check_later, ends
from derive.document.items import Argument, Assumption, Chain, Claim, Item, Projection, Step, Text, Theorem
from derive.document.recording.frames import here
from derive.document.recording.record import OpenTheorem, Record
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Statement

if TYPE_CHECKING:
    from derive.document.checker import Checker
    from derive.document.handout import Handout


def theorem_block(handout: Handout, kind: str, title: Any, label: str | None) -> AbstractContextManager[Theorem]:
    unfinished, call = handout.namespace.resume().errors, object()
    unfinished[call] = here(), f"a {kind} is a block: write `with doc.{kind}(...):` and indent what belongs to it"
    return _block(handout, kind, title, label, partial(unfinished.pop, call))


@contextmanager
def _block(handout: Handout, kind: str, title: Any, label: str | None, entered: Callable[[], Any]) -> Iterator[Theorem]:
    entered()
    record, place = handout.namespace, here()
    theorem = Theorem(as_prose(title, record, place), place, kind, record.label(label, place), handout=handout)
    record.add(theorem)
    block = OpenTheorem(theorem)
    record.open.append(block)
    record.later(place, lambda checker: checker.enter())
    try:
        yield theorem
        record.end_chain()
        if not block.stated and not any(map(_asserts, block.items)):
            record.resume().errors[theorem] = place, f"nothing in this {kind} is checked: add doc.state(...)"
        if block.stated:
            theorem.proof = block.items
            for step in theorem.conclusions:
                check_later(step, record)
        else:
            _divide(theorem, block.items, record)
    except BaseException:
        # Whoever catches this, as a notebook does, must not be left with conclusions that nothing checks.
        theorem.opening, theorem.conclusions = theorem.opening + block.items, []
        raise
    finally:
        check_prose(theorem.title, record, place)
        record.on_next_entry = None
        record.close_theorem()
        record.later(place, lambda checker: checker.leave(theorem))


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


def steps_of(item: Item) -> list[Step]:
    if isinstance(item, Claim):
        return [item.step]
    return item.steps if isinstance(item, Chain | Argument) else []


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
    last = ends(displays[-1]) if displays else None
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
            _conclude_later(theorem, result, record)


def _conclude_later(theorem: Theorem, result: Statement, record: Record) -> None:
    def conclude(checker: Checker) -> None:
        outcome: Outcome = checker.scope.attempt(result, refute=False)
        theorem.conclusions = [Step(result, theorem.place, outcome=outcome)] if outcome.verdict == "proved" else []

    record.needs_checker = True
    record.later(theorem.place, conclude)

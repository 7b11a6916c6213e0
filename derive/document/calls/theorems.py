"""Theorem blocks: what is printed with the statement, and what belongs to the proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from derive.check.commands import Enter, Leave, Summarise
from derive.document.calls.prose import as_prose, check_prose
from derive.document.calls.steps import check_later, shown_by
from derive.document.items import RESULTS, Assumption, Item, Projection, Step, Text, Theorem, Values, Words, steps_of
from derive.document.page.mentions import pieces
from derive.document.recording.frames import here
from derive.document.recording.record import Named, OpenTheorem, Record, size_conditions
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Symbol, walk
from derive.terms.statements import Statement


def theorem_block(
    record: Record, handout: object, kind: str, title: Any, label: str | None, marks: float | None = None
) -> AbstractContextManager[Theorem]:
    unfinished, call, place = record.resume().errors, object(), here()
    unfinished[call] = place, f"doc.{kind} makes a block: write `with doc.{kind}(...):` and indent what belongs to it"

    def begin() -> Theorem:
        del unfinished[call]
        record.theorems_begun += 1
        words, own_label = as_prose(title, record, place), record.label(label, place)
        return Theorem(words, place, kind, own_label, handout=handout, number=record.theorems_begun, marks=marks)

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
        if theorem.kind == "definition":
            record.keep_after_block(_lasting(theorem))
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
    if not block.items:
        record.resume().errors[theorem] = theorem.place, f"this {theorem.kind} is empty"
    if theorem.kind in RESULTS:
        theorem.unchecked = not any(map(_asserts, block.items))
        _divide(theorem, block.items, record)
    else:
        start = _start_of_answer(block.items) if theorem.kind == "exercise" else len(block.items)
        theorem.opening, theorem.proof = block.items[:start], block.items[start:]


def _lasting(definition: Theorem) -> list[Named]:
    """The names that a definition gives, unless they lean on a hypothesis or a symbol that ends with it."""
    parts = (*definition.opening, *definition.proof)
    if any(isinstance(item, Assumption) for item in parts) or size_conditions(definition.declared):
        return []
    lasting: list[Named] = []
    for subject in definition.declared:
        if isinstance(subject, Function) or subject.kind == "defined":
            nodes = walk(subject(subject.parameter) if isinstance(subject, Function) else subject, unfold=True)
            needs = {name for node in nodes for name in (*node.symbols, *[node.data] * (node.op == "apply"))}
            if needs.intersection(definition.declared) <= {subject, *lasting}:
                lasting.append(subject)
    return lasting


def _start_of_answer(items: list[Item]) -> int:
    """At the first step or value, with the sentence that leads into it unless that is the whole question."""
    shown = (k for k, item in enumerate(items) if steps_of(item) or isinstance(item, Values | Projection))
    start = next(shown, len(items))
    if 0 < start < len(items) and isinstance(lead := items[start - 1], Text):
        ended = isinstance(end := lead.prose[-1] if lead.prose else ".", str) and end.rstrip().endswith((".", "?", "!"))
        start -= not ended and any(isinstance(item, Text) for item in items[: start - 1])
    return start


def begin_answer(record: Record) -> None:
    if not record.open or record.open[-1].theorem.kind != "exercise":
        raise UsageError("doc.answer belongs inside `with doc.exercise(...):`")
    block = record.open[-1]
    record.end_chain()
    block.theorem.opening, block.items, block.stated = block.theorem.opening + block.items, [], True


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
    if isinstance(item, Words):
        return any(isinstance(piece, Statement) for piece in pieces(item))
    if isinstance(item, Assumption):
        return item.source is not None
    if isinstance(item, Theorem):
        return bool(item.conclusions) or any(map(_asserts, (*item.opening, *item.proof)))
    return isinstance(item, Projection) or bool(steps_of(item))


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

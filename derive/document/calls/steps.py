"""Recording a step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from derive.check.commands import Justify, Prove
from derive.check.findings import Finding
from derive.check.links import ends
from derive.document.calls.prose import as_prose, check_prose
from derive.document.items import Step
from derive.document.recording.frames import here
from derive.document.recording.record import Record
from derive.document.recording.verdicts import Verdicts
from derive.terms.statements import Statement, as_statement, where


def statement_of(value: Any, record: Record, condition: Any = None) -> Statement:
    record.resume()
    statement = as_statement(value)
    if condition is not None:
        for each in condition if isinstance(condition, tuple | list) else [condition]:
            statement = where(statement, each)
    record.need_in_scope(statement)
    return statement


def new_step(
    statement: Statement,
    record: Record,
    why: Any,
    label: str | None,
    blank: bool = False,
    kind: Callable[..., Step] = Step,
) -> Step:
    place = here()
    reason = tuple(_restricted(piece, statement, record) for piece in as_prose(why, record, place))
    step = kind(statement, place, reason, record.label(label, place), blank=bool(blank))
    record.steps.append(step)
    return step


def _restricted(piece: Any, step: Statement, record: Record) -> Any:
    """A statement in a reason takes on its step's conditions on the indices that it has."""
    if step.op != "where" or not isinstance(piece, Statement) or piece in record.assumptions:
        return piece
    if any(isinstance(part, Statement) for part in piece.args):
        return piece
    restricted, condition = _restricted(piece, step.args[0], record), step.args[1]
    return where(restricted, condition) if set(condition.indices) <= set(piece.indices) else restricted


def check_later(step: Step, record: Record, after: Step | None = None) -> None:
    place, statement = step.place, step.statement
    record.later(
        Prove(place, statement, after.statement, after.place.line) if after else Prove(place, statement), [step]
    )
    reasons = [piece for piece in step.why if isinstance(piece, Statement) and statement.op == "implies"]
    for reason in reasons:
        record.steps.append(remark := Step(reason, place))
        record.later(Justify(place, reason, statement.args[0]), [remark])
    check_prose(tuple(piece for piece in step.why if piece not in reasons), record, place)


def shown_by(steps: Sequence[Step]) -> Statement | None:
    return ends([step.statement for step in steps])


class Recorded:
    """Steps that a notebook shows when they end a cell, with their verdicts and all the others of that cell."""

    def __init__(self, verdicts: Verdicts, steps: Sequence[Step] = ()) -> None:
        self._verdicts, self._record, self.steps = verdicts, verdicts.record, list(steps)

    def _repr_markdown_(self) -> str:
        from derive.document.reports.markdown import steps_as_markdown

        return steps_as_markdown(self._findings())

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        from derive.document.reports.markdown import steps_as_text

        printer.text(steps_as_text(self._findings()))

    def _findings(self) -> list[Finding]:
        verdicts, running = self._verdicts, self._record.running
        found, outcomes = verdicts.by_part(), {id(step.outcome) for step in self.steps}
        verdicts.mark_told([running] if running else [])
        in_cell = running if running and running.cell.id is not None else None
        return [each for part, own in found.items() for each in own if part is in_cell or id(each.outcome) in outcomes]

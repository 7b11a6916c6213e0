"""The rows of the report on one file of notes, one proof file, or one book."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from derive.document.files.settings import Settings, settings_for
from derive.document.reports.rows import Fix, Row
from derive.terms.errors import UsageError

if TYPE_CHECKING:
    from derive.document.files.sources import Chapter, Source
    from derive.notes.memory.recalling import Memory
    from derive.notes.results import Early, NoteStep

FAULTS = ("refuted", "invalid", "error")
NOT_SETTLED = ("doubtful", "undecided", "unread")


@dataclass
class Checked:
    name: str
    rows: list[Row]
    is_notes: bool = False
    unchecked: tuple[int, int] = (0, 0)  # formulas and results that the author did not ask us to check
    shapes: dict[str, str] = field(default_factory=dict)  # of a proof file's Python names, for an editor
    only_lines: Container[int] | None = None  # of an early report: the lines that it speaks for

    def is_underlined(self, row: Row) -> bool:
        """Notes take each inverse for granted, and much of them is not read: to mark all that would hide the slips."""
        if self.is_notes:
            return row.verdict in (*FAULTS, "doubtful")
        return row.verdict != "proved" or bool(row.warnings)


def _check_quietly(source: Source, *, need_steps: bool = True) -> None:
    source.check(need_steps=need_steps)


@dataclass
class Checking:
    """`run` checks what has been loaded, and may show its progress. Notes alone do not import what runs a file."""

    explain: bool = False
    spans: bool = False
    typeset: bool = False
    run: Callable[..., None] = _check_quietly
    _models: dict[str, Chapter] = field(default_factory=dict)

    def proofs(self, name: str) -> Checked:
        from derive.document.files.sources import loaded_source
        from derive.render.notation import load_notation
        from derive.report.proofs import rows_of

        settings = settings_for(Path(name))
        source, notation = loaded_source(name, settings), load_notation(settings.notation) if self.typeset else None
        self.run(source)
        rows = [row for each in source.chapters for row in rows_of(each, self.explain, self.spans, notation)]
        return Checked(name, rows, unchecked=source.unchecked)

    def model(self, file: str) -> Chapter:
        from derive.document.files.sources import loaded_source

        if Path(file).is_dir():
            raise UsageError(f"{file}: --given takes one proof file, not a folder")
        if file not in self._models:
            source = loaded_source(file, Settings())
            self.run(source, need_steps=False)
            self._models[file] = source.chapters[0]
        return self._models[file]

    def notes(
        self,
        file: str,
        given: str | None,
        text: str | None = None,
        memory: Memory | None = None,
        early: Early | None = None,
    ) -> Checked:
        """`text` stands in for what is saved."""
        from derive.notes.check import check_notes

        model = self.model(given) if given else None
        rows = _unproved_rows(model) if model else []
        if model and any(row.verdict == "error" for row in rows):
            return Checked(
                file, [*rows, Row(file, 0, "error", f"not checked, because of the error in {model.file}")], True
            )
        try:
            rows += map(self.row_of, check_notes(file, model.handout if model else None, text, memory, early))
        except UsageError as problem:
            rows.append(error_row(file, problem))
        return Checked(file, rows, is_notes=True)

    def row_of(self, step: NoteStep) -> Row:
        row = Row(
            str(step.file), step.line, step.verdict, step.message, list(step.warnings), step.column, cell=step.cell
        )
        row.span, row.cause, row.directive = step.span, step.cause or None, step.directive or None
        row.repair = Fix(*step.repair) if step.repair else None
        if self.typeset:
            row.tex, row.shapes = step.tex, step.shapes
        return row


def _unproved_rows(model: Chapter) -> list[Row]:
    from derive.report.proofs import rows_of

    return [row for row in rows_of(model) if row.verdict != "proved"]


def error_row(file: str, problem: UsageError) -> Row:
    """An error whose message may start with its own place."""
    place = re.match(rf"{re.escape(file)}(?::(\d+))?(?::(\d+))?: ", str(problem))
    if place is None:
        return Row(file, 0, "error", str(problem))
    column = int(place[2]) if place[2] else None
    return Row(file, int(place[1] or 0), "error", str(problem)[place.end() :], column=column)

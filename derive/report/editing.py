"""Checking files again and again as they are edited, with all that an editor shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from derive.check.findings import Finding
from derive.document.files.session import Session
from derive.document.files.settings import settings_for
from derive.document.files.sources import Chapter, Source, edited_source
from derive.document.reports.rows import Row, row_of
from derive.document.system.text_files import read_text
from derive.notes.memory.recalling import LongMemory
from derive.notes.results import Early, NoteStep
from derive.render.notation import Notation
from derive.report.checking import Checked, Checking, error_row
from derive.report.fixes import fix_for
from derive.report.proofs import rows_of
from derive.terms.errors import UsageError
from derive.terms.nodes import Term
from derive.terms.shapes import dimensions

FILES_REMEMBERED = 8


@dataclass
class _Remembered:
    text: str = ""
    memory: LongMemory = field(default_factory=LongMemory)


class Editing:
    def __init__(self) -> None:
        self._session, self._checking = Session(), Checking(typeset=True)
        self.source: Source | None = None  # the latest proof file, once it is checked
        self._remembered = lru_cache(FILES_REMEMBERED)(lambda file: _Remembered())

    def forget_models(self) -> None:
        self._checking = Checking(typeset=True)

    def notes(
        self, file: str, text: str, *, with_model: bool, early: Callable[[Checked], None] = lambda _: None
    ) -> Checked:
        """`early` may get the slips down to the line that was edited, ahead of this report on all."""
        remembered = self._remembered(file)
        line, remembered.text = _last_line_edited(remembered.text, text), text

        def tell(steps: list[NoteStep]) -> None:
            rows = [self._checking.row_of(step) for step in steps if step.verdict == "doubtful"]
            early(Checked(file, rows, is_notes=True, only_lines=range(1, line + 1)))

        try:
            given = settings_for(Path(file)).given if with_model else None
            told = Early(line, tell) if line else None
            return self._checking.notes(file, given, text, remembered.memory, told)
        except UsageError as problem:
            return Checked(file, [error_row(file, problem)], is_notes=True)

    def proof(
        self, file: str, notation: Notation | None = None, early: Callable[[Checked], None] = lambda _: None
    ) -> Checked:
        """`early` may get a report on the step that was edited, ahead of this one on all."""

        def tell(findings: list[Finding]) -> None:
            rows = list(map(_placed, findings))
            early(Checked(file, rows, only_lines={row.line for row in rows}))

        self.source = None
        try:
            source = edited_source(file, settings_for(Path(file)), self._session, tell)
        except UsageError as problem:
            return Checked(file, [error_row(file, problem)])
        source.check()
        chapter, self.source = source.chapters[0], source
        rows = list(rows_of(chapter, explain=True, spans=True, notation=notation))
        lines = read_text(file).split("\n")
        for row, finding in zip(rows, chapter.findings, strict=True):
            if finding.repairs and row.file == file:
                row.repair = fix_for(finding, lines, chapter.names)
        return Checked(file, rows, unchecked=source.unchecked, shapes=_shapes(chapter))


def _last_line_edited(old: str, new: str) -> int:
    """0 if none was, or if the lines after it have moved."""
    before, after = old.split("\n"), new.split("\n")
    pairs = zip(before, after, strict=True) if old and len(before) == len(after) else ()
    return max((number for number, (one, other) in enumerate(pairs, 1) if one != other), default=0)


def _placed(finding: Finding) -> Row:
    row = row_of(finding)
    row.span = finding.span
    return row


def _shapes(chapter: Chapter) -> dict[str, str]:
    """By the names that the file's Python has for them."""
    terms = {name: value for name, value in chapter.names.items() if isinstance(value, Term) and not value.fault}
    return {name: _described(term) for name, term in terms.items() if not name.startswith("_")}


def _described(term: Term) -> str:
    kind = getattr(term, "kind", "")
    what = {"size": "a size", "index": "an index"}.get(kind) or dimensions(term.shape) + ", random" * term.random
    meaning = f" ({meaning})" if (meaning := getattr(term, "meaning", None)) else ""
    return f"{term}{meaning}: {what}" + (f", defined as {term.body}" if kind == "defined" else "")

"""A report as an editor shows it: underlines, words on hover, and quick fixes."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from derive.check.places import Span
from derive.document.reports.rows import Row
from derive.report.checking import FAULTS, Checked

_Point = tuple[int, int]  # a line and a column, from 1


@dataclass
class View:
    """`text` is what was checked."""

    uri: str
    text: str
    checked: Checked
    codec: PositionCodec

    @cached_property
    def _lines(self) -> list[str]:
        return re.split(r"\r\n|\r|\n", self.text.removeprefix("\ufeff"))

    def _is_here(self, file: str) -> bool:
        return file == self.checked.name or os.path.abspath(file) == os.path.abspath(self.checked.name)

    def _span(self, row: Row) -> Span:
        """A row with no exact place takes its line, and one of another file the first line."""
        if row.span and self._is_here(row.file):
            return row.span
        number = min(max(row.line, 1), len(self._lines)) if self._is_here(row.file) else 1
        line = self._lines[number - 1]
        return Span(row.file, number, len(line) - len(line.lstrip()) + 1, number, len(line) + 1)

    def _range(self, span: Span) -> types.Range:
        def position(line: int, column: int) -> types.Position:
            before = self._lines[line - 1][: column - 1] if line <= len(self._lines) else ""
            return types.Position(line - 1, self.codec.client_num_units(before))

        return types.Range(position(span.line, span.column), position(span.end_line, span.end_column))

    def _point(self, position: types.Position) -> _Point:
        exact = self.codec.position_from_client_units(self._lines, position)
        return exact.line + 1, exact.character + 1

    def _rows_in(self, start: _Point, end: _Point) -> list[Row]:
        spans = ((row, self._span(row)) for row in self.checked.rows if self._is_here(row.file))
        return [row for row, span in spans if span[1:3] <= end and start <= span[3:]]

    def diagnostics(self) -> list[types.Diagnostic]:
        return [each for each in map(self._diagnostic, self.checked.rows) if each]

    def _diagnostic(self, row: Row) -> types.Diagnostic | None:
        if not self.checked.is_underlined(row):
            return None
        level = types.DiagnosticSeverity.Error if row.verdict in FAULTS else types.DiagnosticSeverity.Warning
        words = "\n".join(filter(None, [row.message, *row.warnings])) or "This step is not proved."
        where = "" if self._is_here(row.file) else f"{row.file}:{row.line}: "
        return types.Diagnostic(self._range(self._span(row)), where + words, level, row.verdict, source="derive")

    def hover(self, position: types.Position) -> types.Hover | None:
        point = self._point(position)
        rows = self._rows_in(point, point)[-1:]
        said = [*self._shape(point, rows), *(line for row in rows for line in _explained(row))]
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n".join(said))) if said else None

    def _shape(self, point: _Point, rows: list[Row]) -> list[str]:
        line = self._lines[point[0] - 1] if point[0] <= len(self._lines) else ""
        if self.checked.is_notes:
            shapes = [each for row in rows for each in (row.shapes or {}).items()]
            # The symbol under the cursor comes first, since some editors show one line.
            shapes.sort(key=lambda each: not _is_at(each[0], line, point[1]))
            return [f"{name}: {shape}" for name, shape in shapes]
        names = (found[0] for found in re.finditer(r"(?<!\.)\b\w+", line) if found.start() < point[1] <= found.end())
        return [self.checked.shapes[name] for name in names if name in self.checked.shapes]

    def fixes(self, selected: types.Range) -> list[types.CodeAction]:
        """Editors ask at the cursor, so any repair on its line is offered."""
        (first, _), (last, _) = self._point(selected.start), self._point(selected.end)
        actions = []
        for row in self._rows_in((first, 0), (last + 1, 0)):
            if row.repair and row.repair.span and self._is_here(row.repair.span.file):
                edit = types.WorkspaceEdit({self.uri: [types.TextEdit(self._range(row.repair.span), row.repair.text)]})
                title, fixed = row.repair.words[:1].upper() + row.repair.words[1:], self._diagnostic(row)
                actions.append(
                    types.CodeAction(title, types.CodeActionKind.QuickFix, [fixed] if fixed else None, True, edit=edit)
                )
        return actions


def _is_at(name: str, line: str, column: int) -> bool:
    return any(found.start() < column <= found.end() for found in re.finditer(re.escape(name), line))


def _explained(row: Row) -> list[str]:
    said = [f"{row.verdict}: {row.statement}" if row.statement else row.verdict, *row.message.splitlines()]
    said += row.warnings
    if row.rests_on is not None:
        said.append(f"Rests on: {'; '.join(row.rests_on) or 'no assumption'}")
    return said + ([f"Rules: {', '.join(row.rules)}"] if row.rules else [])

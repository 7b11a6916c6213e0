"""The rows of the report on a proof file, with what --explain and --json add."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive.check.commands import Leave
from derive.check.findings import Finding
from derive.document.files.sources import Chapter
from derive.document.handout import Handout
from derive.document.items import Theorem
from derive.document.reports.rows import Row, row_of
from derive.render.notation import Notation
from derive.terms.errors import UsageError
from derive.terms.nodes import Node


def rows_of(
    chapter: Chapter, explain: bool = False, spans: bool = False, notation: Notation | None = None
) -> Iterator[Row]:
    ends = _ends_of_theorems(chapter.handout) if chapter.handout and explain else {}
    for finding in chapter.findings:
        row = row_of(finding)
        if spans:
            row.span = finding.span
        if explain:
            _explain(row, finding)
        if notation and finding.subject is not None:
            row.tex = _latex(finding.subject, notation)
        row.theorem, row.unused = ends.get(id(finding.outcome), (None, None))
        yield row


def _latex(node: Node, notation: Notation) -> str | None:
    from derive.render.latex import latex

    with suppress(UsageError):
        return None if node.fault else latex(node, notation)
    return None


def _ends_of_theorems(handout: Handout) -> dict[int, tuple[str, list[str]]]:
    """By the id of the outcome of its last step, each theorem's name and the assumptions that it does not use."""
    ends, service = {}, handout.verdicts.service
    for task, result in handout.verdicts.checked():
        if isinstance(task.command, Leave) and isinstance(task.item, Theorem) and (block := result.answer).steps:
            outcomes = [service.judged(step.outcome) for step in block.steps]
            used = {assumption for outcome in outcomes for assumption in outcome.rests_on}
            unused = [str(assumption) for assumption in block.scope.assumptions if assumption not in used]
            proved = all(outcome.verdict == "proved" for outcome in outcomes)
            ends[id(outcomes[-1])] = _name(task.item), unused if proved else []
    return ends


def _explain(row: Row, finding: Finding) -> None:
    row.statement = None if finding.subject is None else str(finding.subject)
    if finding.verdict == "proved":
        row.rests_on = [str(statement) for statement in finding.outcome.rests_on]
        row.rules = list(finding.outcome.rules)


def _name(theorem: Theorem) -> str:
    title = " ".join(str(getattr(piece, "label", None) or getattr(piece, "name", piece)) for piece in theorem.title)
    return f"{theorem.kind} “{title}”" if title else f"{theorem.kind} on line {theorem.place.line}"

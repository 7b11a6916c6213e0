"""The rows of the report on a proof file, with what --explain adds."""

from __future__ import annotations

from collections.abc import Iterator

from derive.cli.sources import Chapter
from derive.document.findings import Finding
from derive.document.items import Theorem
from derive.document.reports.rows import Row, row_of


def rows_of(chapter: Chapter, explain: bool = False) -> Iterator[Row]:
    blocks = chapter.handout.checked().blocks if chapter.handout and explain else {}
    last_steps = {id(block.steps[-1].outcome): (theorem, block) for theorem, block in blocks.items() if block.steps}
    for finding in chapter.findings:
        outcome, row = finding.outcome, row_of(finding)
        if explain:
            _explain(row, finding)
        if id(outcome) in last_steps:
            theorem, block = last_steps[id(outcome)]
            row.theorem, row.unused = _name(theorem), [str(statement) for statement in block.unused]
        yield row


def _explain(row: Row, finding: Finding) -> None:
    row.statement = None if finding.subject is None else str(finding.subject)
    if finding.verdict == "proved":
        row.rests_on = [str(statement) for statement in finding.outcome.rests_on]
        row.rules = list(finding.outcome.rules)


def _name(theorem: Theorem) -> str:
    title = " ".join(str(getattr(piece, "label", None) or getattr(piece, "name", piece)) for piece in theorem.title)
    return f"{theorem.kind} “{title}”" if title else f"{theorem.kind} on line {theorem.place.line}"

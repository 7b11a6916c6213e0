"""The rows of a report, the same for proof files and for notes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from derive.cli.sources import Chapter
from derive.document.findings import Finding
from derive.document.items import Theorem


@dataclass
class Row:
    file: str
    line: int  # 0 for the file as a whole
    verdict: str
    message: str = ""
    warnings: list[str] = field(default_factory=list)
    column: int | None = None  # in notes only
    cited: list[str] = field(default_factory=list)
    # The rest is filled in for --explain.
    statement: str | None = None
    rests_on: list[str] | None = None
    rules: list[str] | None = None
    theorem: str | None = None  # on a theorem's last step, as is `unused`
    unused: list[str] | None = None


def rows_of(chapter: Chapter, explain: bool = False) -> Iterator[Row]:
    blocks = chapter.handout.checked().blocks if chapter.handout and explain else {}
    last_steps = {id(block.steps[-1].outcome): (theorem, block) for theorem, block in blocks.items() if block.steps}
    for finding in chapter.findings:
        outcome = finding.outcome
        row = Row(*finding.place, finding.verdict, finding.message, outcome.warnings)
        row.cited = [str(statement) for statement in outcome.cited]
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

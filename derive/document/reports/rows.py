"""The rows of a report, the same for proof files and for notes, and their text for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from derive.check.places import Span
from derive.document.reports.tally import counted
from derive.document.system.text_files import read_text
from derive.terms.errors import UsageError

if TYPE_CHECKING:
    from derive.check.findings import Finding

_STYLES = {
    "proved": "green",
    "warning": "yellow",
    "undecided": "yellow",
    "doubtful": "yellow",
    "unread": "dim",
    "assumed": "cyan",
}
_WIDEST_EXCERPT = 160

Line = tuple[str, str]  # its text and its style


class Fix(NamedTuple):
    """A change to the file, after which the kernel proves the step."""

    words: str
    span: Span | None  # what to replace, if it is in one place
    text: str


@dataclass
class Row:
    file: str
    line: int  # 0 for the file as a whole
    verdict: str
    message: str = ""
    warnings: list[str] = field(default_factory=list)
    column: int | None = None  # in notes only
    cited: list[str] = field(default_factory=list)
    cell: int | None = None  # in a notebook of notes
    span: Span | None = None
    repair: Fix | None = None
    cause: str | None = None  # why it is unread, in words that group it with others
    directive: str | None = None  # one that would help to read it
    tex: str | None = None  # the step, if it is to be typeset
    shapes: dict[str, str] | None = None  # in notes, what its symbols were taken to be
    # The rest is filled in for --explain.
    statement: str | None = None
    rests_on: list[str] | None = None
    rules: list[str] | None = None
    theorem: str | None = None  # on a theorem's last step, as is `unused`
    unused: list[str] | None = None


def row_of(finding: Finding) -> Row:
    cited = [str(statement) for statement in finding.outcome.cited]
    return Row(
        finding.place.file, finding.place.line, finding.verdict, finding.message, finding.outcome.warnings, cited=cited
    )


def text_report(rows: Sequence[Row], explain: bool = False) -> list[Line]:
    source_lines = cache(_source_lines)
    lines: list[Line] = []
    warned: set[str] = set()
    for row in rows:
        # A warning about the assumptions holds for many steps, and is shown at the first.
        warnings = [warning for warning in row.warnings if warning not in warned]
        warned.update(warnings)
        quiet = row.verdict == "proved" or (row.verdict == "assumed" and not row.message)
        if explain or warnings or row.cited or not quiet:
            lines += _entry(row, warnings, source_lines(row.file) if row.line else [])
    return lines


def _entry(row: Row, warnings: list[str], source: list[str]) -> Iterator[Line]:
    if not row.line:
        yield f"{row.file}: {row.message}", "bold red"
        return
    place = ":".join(str(part) for part in (row.file, row.line, row.column) if part is not None)
    note = ", with a warning" if warnings else ", from a citation" if row.cited else ""
    note += f" (cell {row.cell})" if row.cell else ""
    yield f"{place}: {row.verdict}{note}", "bold " + _STYLES.get("warning" if warnings else row.verdict, "red")
    if row.line <= len(source):
        yield f"    {_excerpt(source[row.line - 1], row.column or 1)}", "dim"
    details = [*row.message.splitlines(), *(f"Warning: {warning}" for warning in warnings)]
    if row.repair and row.repair.words not in row.message:
        details.append(f"Repair: {row.repair.words}.")
    if row.rests_on is not None:
        own = [statement for statement in row.rests_on if statement not in row.cited]
        details += [f"Step: {row.statement}", f"Rests on: {'; '.join(own) or 'no assumption'}"]
        details += [f"Rules: {', '.join(row.rules)}"] if row.rules else []
    details += [f"Cited, not proved: {statement}" for statement in row.cited]
    if row.unused:
        details.append(f"The {row.theorem} never uses: {'; '.join(row.unused)}")
    yield from ((f"  {detail}", "") for detail in details)


def _excerpt(line: str, column: int) -> str:
    if len(line.strip()) <= _WIDEST_EXCERPT:
        return line.strip()
    start = max(0, column - 1 - _WIDEST_EXCERPT // 2)
    return (
        "…" * (start > 0) + line[start : start + _WIDEST_EXCERPT].strip() + "…" * (start + _WIDEST_EXCERPT < len(line))
    )


def _source_lines(file: str) -> list[str]:
    try:
        return read_text(Path(file)).split("\n")
    except (OSError, UsageError):
        return []


def summary(name: str, rows: Sequence[Row], notes: bool = False, unchecked: tuple[int, int] = (0, 0)) -> list[Line]:
    if len(rows) == 1 and not rows[0].line:
        return []
    always = ("proved", "assumed", "undecided", "unread") if notes else ("proved",)
    text = f"{name}: {counted((row.verdict for row in rows), always)}"
    if cited := sum(bool(row.cited) for row in rows):
        text += f"; {cited} of them {'rests' if cited == 1 else 'rest'} on a citation"
    counts = [
        f"{count} {noun}{'s' * (count > 1)}"
        for count, noun in zip(unchecked, ("formula", "result"), strict=True)
        if count
    ]
    return [(text + f"; not checked: {' and '.join(counts)}" * bool(counts), "bold")]

"""Rows as text for people, as JSON Lines, and as GitHub annotations."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from derive.cli.rows import Row
from derive.document.findings import counted

FAULTS = ("refuted", "invalid", "error")
_STYLES = {"proved": "green", "warning": "yellow", "undecided": "yellow", "unread": "dim", "assumed": "cyan"}
_WIDEST_EXCERPT = 160

Line = tuple[str, str]  # its text and its style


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
    yield f"{place}: {row.verdict}{note}", "bold " + _STYLES.get("warning" if warnings else row.verdict, "red")
    if row.line <= len(source):
        yield f"    {_excerpt(source[row.line - 1], row.column or 1)}", "dim"
    details = [*row.message.splitlines(), *(f"Warning: {warning}" for warning in warnings)]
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
    path = Path(file)
    return path.read_text(encoding="utf-8-sig", errors="replace").split("\n") if path.is_file() else []


def summary(name: str, rows: Sequence[Row], notes: bool = False) -> list[Line]:
    if len(rows) == 1 and not rows[0].line:
        return []
    always = ("proved", "assumed", "undecided", "unread") if notes else ("proved",)
    text = f"{name}: {counted((row.verdict for row in rows), always)}"
    if cited := sum(bool(row.cited) for row in rows):
        text += f"; {cited} of them {'rests' if cited == 1 else 'rest'} on a citation"
    return [(text, "bold")]


def show(lines: Sequence[Line]) -> None:
    if sys.stdout.isatty():
        from rich.console import Console

        console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        for text, style in lines:
            console.print(text, style=style)
    else:
        print("".join(f"{text}\n" for text, _ in lines), end="", flush=True)


def json_lines(rows: Sequence[Row]) -> str:
    import json

    objects = [{key: value for key, value in vars(row).items() if value is not None} for row in rows]
    return "".join(json.dumps(each | {"line": each["line"] or 1}) + "\n" for each in objects)


def github_annotations(rows: Sequence[Row], failing: Sequence[str]) -> str:
    """Workflow commands, which GitHub shows beside the lines of a pull request."""
    lines = []
    for row in rows:
        notes = [("warning", warning) for warning in row.warnings]
        notes += [("notice", f"Cited, not proved: {statement}") for statement in row.cited]
        if row.verdict not in ("proved", "assumed"):
            level = "error" if row.verdict in failing else "warning" if row.verdict == "undecided" else "notice"
            notes.insert(0, (level, row.message))
        file = _escaped(row.file).replace(":", "%3A").replace(",", "%2C")
        place = f"file={file},line={row.line or 1}" + (f",col={row.column}" if row.column else "")
        lines += [f"::{level} {place},title={row.verdict}::{_escaped(message)}\n" for level, message in notes]
    return "".join(lines)


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

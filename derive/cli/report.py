"""Reports on a terminal, as JSON Lines, and as GitHub annotations."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from derive.document.reports.rows import Line, Row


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

    return "".join(json.dumps(_fields(row)) + "\n" for row in rows)


def _fields(row: Row) -> dict[str, object]:
    fields = vars(row) | {"line": row.line or 1, "span": None, "tex": None, "shapes": None}
    if span := row.span:
        fields |= {"column": row.column or span.column, "end_line": span.end_line, "end_column": span.end_column}
    if fix := row.repair:
        fields["repair"] = {"words": fix.words} | ({"text": fix.text, **fix.span._asdict()} if fix.span else {})
    return {key: value for key, value in fields.items() if value is not None}


def github_annotations(rows: Sequence[Row], failing: Sequence[str]) -> str:
    """Workflow commands, which GitHub shows beside the lines of a pull request."""
    lines = []
    for row in rows:
        notes = [("warning", warning) for warning in row.warnings]
        notes += [("notice", f"Cited, not proved: {statement}") for statement in row.cited]
        if row.verdict not in ("proved", "assumed"):
            level = (
                "error"
                if row.verdict in failing
                else "warning"
                if row.verdict in ("undecided", "doubtful")
                else "notice"
            )
            notes.insert(0, (level, row.message))
        file = _escaped(row.file).replace(":", "%3A").replace(",", "%2C")
        place = f"file={file},line={row.line or 1}" + (f",col={row.column}" if row.column else "")
        lines += [f"::{level} {place},title={row.verdict}::{_escaped(message)}\n" for level, message in notes]
    return "".join(lines)


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

"""`derive check`: report on proof files and notes, each on its own."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from derive.cli import report
from derive.cli.progress import check_with_progress
from derive.cli.rows import rows_of
from derive.document.files.settings import Settings, settings_for
from derive.document.files.sources import Chapter, loaded_source
from derive.document.reports.rows import Row, summary, text_report
from derive.terms.errors import UsageError

NOTES = (".tex", ".md", ".qmd", ".rmd", ".rnw", ".ipynb")
_ENDINGS = ".tex, .md, .qmd, .Rmd, .Rnw or .ipynb"


def check(options: Namespace) -> int:
    model = cache(_model)
    if options.given:
        if not any(map(_is_notes, options.files)):
            raise UsageError(f"--given is for notes, and none of these files ends in {_ENDINGS}")
        model(options.given)
    status = 0
    for file in options.files:
        notes = _is_notes(file)
        try:
            rows = _rows(file, options, model)
        except UsageError as problem:
            rows, status = [_error(file, problem)], 2
        lenient = notes and not options.strict
        failing = report.FAULTS if lenient else (*report.FAULTS, "undecided", "unread")
        status = max(status, int(any(row.verdict in failing for row in rows)))
        if options.json:
            print(report.json_lines(rows), end="", flush=True)
        elif options.github:
            print(report.github_annotations(rows, failing), end="")
            report.show(summary(file, rows, notes))
        else:
            report.show(text_report(rows, options.explain) + summary(file, rows, notes))
    return status


def _is_notes(file: str) -> bool:
    return Path(file).suffix.lower() in NOTES and not Path(file).is_dir()


def _rows(file: str, options: Namespace, model: Callable[[str], Chapter]) -> list[Row]:
    path = Path(file)
    if not path.exists():
        raise UsageError("no such file")
    settings = settings_for(path)
    if _is_notes(file):
        given = options.given or settings.given
        return _notes_rows(file, model(given) if given else None)
    if path.suffix != ".py" and not path.is_dir():
        raise UsageError(f"a proof file ends in .py, and notes in {_ENDINGS}")
    source = loaded_source(file, settings)
    check_with_progress(source)
    return [row for chapter in source.chapters for row in rows_of(chapter, options.explain, spans=options.json)]


def _model(file: str) -> Chapter:
    if Path(file).is_dir():
        raise UsageError(f"{file}: --given takes one proof file, not a folder")
    source = loaded_source(file, Settings())
    check_with_progress(source, need_steps=False)
    return source.chapters[0]


def _notes_rows(file: str, model: Chapter | None) -> list[Row]:
    from derive.notes.check import check_notes

    faults = [row for row in rows_of(model) if row.verdict != "proved"] if model else []
    if model and any(row.verdict == "error" for row in faults):
        return [*faults, Row(file, 0, "error", f"not checked, because of the error in {model.file}")]
    try:
        steps = check_notes(file, model.handout if model else None)
    except UsageError as problem:
        return [*faults, _error(file, problem)]
    rows = [Row(str(s.file), s.line, s.verdict, s.message, list(s.warnings), s.column, cell=s.cell) for s in steps]
    if all(row.verdict == "unread" for row in rows):
        hint = "" if model else "; declare its symbols with --given MODEL.py, which `derive init` drafts"
        rows.append(Row(file, 0, "error", f"no step in this file could be read{hint}"))
    return faults + rows


def _error(file: str, problem: UsageError) -> Row:
    """An error whose message may start with its own place."""
    place = re.match(rf"{re.escape(file)}(?::(\d+))?(?::(\d+))?: ", str(problem))
    if place is None:
        return Row(file, 0, "error", str(problem))
    column = int(place[2]) if place[2] else None
    return Row(file, int(place[1] or 0), "error", str(problem)[place.end() :], column=column)

"""`derive check`: report on proof files, notes and courses, each file on its own."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from derive.cli import report
from derive.cli.progress import check_with_progress
from derive.document.files.settings import settings_for
from derive.document.reports.rows import Line, Row, summary, text_report
from derive.report import course
from derive.report.checking import FAULTS, NOT_SETTLED, Checked, Checking, error_row
from derive.report.notes import needing_the_author, unread_report
from derive.terms.errors import UsageError


def check(options: Namespace) -> int:
    if not options.files and not options.changed:
        raise UsageError("name the files or folders to check")
    if options.output and Path(options.output).suffix.lower() != ".html":
        raise UsageError(f"{options.output}: the report is a web page, so its name ends in .html")
    run = _Run(options)
    everything = list(run.everything())
    failed = False
    for checked in everything:
        failing = FAULTS if checked.is_notes and not options.strict else (*FAULTS, *NOT_SETTLED)
        failed |= any(row.verdict in failing for row in checked.rows)
        if options.json:
            print(report.json_lines(checked.rows), end="", flush=True)
        elif options.github:
            print(report.github_annotations(checked.rows, failing), end="")
            report.show(summary(checked.name, checked.rows, checked.is_notes, checked.unchecked))
        else:
            report.show(_text(checked, options))
    if options.output:
        _write(everything, options)
    return 2 if run.wrong_call else int(failed)


class _Run:
    def __init__(self, options: Namespace) -> None:
        self.options, self.wrong_call = options, False
        self.checking = Checking(options.explain, options.json, bool(options.output), check_with_progress)

    def everything(self) -> Iterator[Checked]:
        files, given = self.options.files, self.options.given
        if self.options.changed:
            from derive.report.commits import affected

            yield from self._together("notes", affected(files, given))
            return
        if given:
            if not any(course.is_notes(file) or Path(file).is_dir() for file in files):
                raise UsageError(f"--given is for notes, and none of these files ends in {course.ENDINGS}")
            self.checking.model(given)
        for file in files:
            try:
                yield from self._named(file)
            except UsageError as problem:
                self.wrong_call = True
                yield Checked(file, [error_row(file, problem)])

    def _named(self, file: str) -> Iterator[Checked]:
        path = Path(file)
        if not path.exists():
            raise UsageError("no such file")
        if path.is_dir():
            yield from self._course(file)
        elif course.is_notes(file):
            yield self._notes(file)
        elif path.suffix == ".py":
            yield self.checking.proofs(file)
        else:
            raise UsageError(f"a proof file ends in .py, and notes in {course.ENDINGS}")

    def _course(self, name: str) -> Iterator[Checked]:
        folder = Path(name)
        python, notes = course.python_in(folder), course.notes_in(folder)
        proofs = list(course.proof_files(python))
        if not proofs and not notes:
            raise UsageError("this folder has no notes and no proof files")
        is_listed = any(each.parent.resolve() == folder.resolve() for each in settings_for(folder).chapters)
        if is_listed or (proofs and proofs == python):
            yield self.checking.proofs(name)
        else:
            yield from (self.checking.proofs(str(file)) for file in proofs)
        yield from self._together(name, notes, even_if_empty=not proofs)

    def _together(self, name: str, files: Iterable[Path], *, even_if_empty: bool = False) -> Iterator[Checked]:
        """One report. A file that another includes is checked as a part of that one."""
        rows: list[Row] = []
        seen: set[str] = set()
        for file in files:
            if os.path.realpath(file) not in seen:
                new = self._notes(str(file)).rows
                real = {name: os.path.realpath(name) for name in {row.file for row in new}}
                rows += (row for row in new if real[row.file] not in seen)
                seen.update(real.values())
        if rows or even_if_empty:
            yield Checked(name, rows, is_notes=True)

    def _notes(self, file: str) -> Checked:
        return self.checking.notes(file, self.options.given or settings_for(Path(file)).given)


def _text(checked: Checked, options: Namespace) -> list[Line]:
    rows = checked.rows
    if not rows:
        return [(f"{checked.name}: there is no step to check", "bold")]
    if not checked.is_notes or options.explain:
        return text_report(rows, options.explain) + summary(checked.name, rows, checked.is_notes, checked.unchecked)
    lines = text_report(needing_the_author(rows, strict=options.strict))
    return [*lines, *(unread_report(rows) if options.unread else ()), *summary(checked.name, rows, notes=True)]


def _write(everything: list[Checked], options: Namespace) -> None:
    from derive.render.formats.saving import save
    from derive.report.page import report_page

    save(Path(options.output), report_page(everything).encode(), None, options.force)
    if not options.json:
        report.show([(f"wrote {options.output}", "green")])

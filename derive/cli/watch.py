"""`derive watch`: rebuild on every save. The process stays up, so that a rebuild pays for no imports."""

from __future__ import annotations

import gc
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event

import watchfiles
from jinja2 import TemplateNotFound

from derive.check.cancelling import Cancelled, cancelled_when
from derive.check.findings import Finding
from derive.check.service import prepare_for_edits
from derive.cli import report
from derive.cli.build import Build
from derive.cli.inputs import Inputs
from derive.cli.preview import Preview
from derive.document.files.session import Session
from derive.document.files.settings import settings_files, settings_for
from derive.document.files.sources import edited_source, loaded_source
from derive.document.reports.rows import Line, row_of, text_report
from derive.terms.errors import UsageError

_QUIET_MILLISECONDS = 5  # how long after one change to wait for the next of the same save
_POLL_MILLISECONDS = 500  # for what no watcher reports: a save before it had started, a folder that is new


def watch(options: Namespace) -> int:
    source = Path(options.source)
    if not source.exists():
        raise UsageError(f"{source}: no such file")
    with Preview(options.port) as preview:
        inputs, session, stop = Inputs(), Session(), _on_interrupt()
        with suppress(KeyboardInterrupt):
            report.show([(f"preview at {preview.url} (Ctrl-C stops)", "bold")])
            for turn, _ in enumerate(_changes(inputs, stop)):
                with suppress(Cancelled), cancelled_when(inputs.saved_during_build), inputs.recording():
                    _rebuild(options, session, preview, inputs)
                prepare_for_edits()
                if not inputs.changed():
                    gc.collect()  # now, while nobody waits
                if not turn:
                    gc.freeze()  # most of a book stays, and to go through it after each build would take seconds
        preview.shutdown()
    return 0


def _on_interrupt() -> Event:
    """Python drops an exception that is raised inside a finaliser, so Ctrl-C also leaves a mark."""
    stop = Event()

    def interrupt(*_: object) -> None:
        stop.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    return stop


def _changes(inputs: Inputs, stop: Event) -> Iterator[None]:
    """Yields at once, and then whenever an input is not as the last build found it."""
    yield
    while not stop.is_set():
        folders = inputs.folders()
        for _ in _wakings(folders, stop):
            while inputs.changed() and not stop.is_set():
                yield
            if inputs.folders() != folders:
                break


def _wakings(folders: list[str], stop: Event) -> Iterator[object]:
    yield None
    with suppress(OSError):  # a folder has gone, or the system has no watcher to spare
        yield from watchfiles.watch(
            *folders, watch_filter=None, recursive=False, step=_QUIET_MILLISECONDS, debounce=100,
            rust_timeout=_POLL_MILLISECONDS, yield_on_timeout=True, stop_event=stop,
        )  # fmt: skip
    stop.wait(_POLL_MILLISECONDS / 1000)


def _rebuild(options: Namespace, session: Session, preview: Preview, inputs: Inputs) -> None:
    """Check from the first step that has changed, then write the output."""
    lines: list[Line] = []
    source, template = Path(options.source), None
    try:
        inputs.add([source, *settings_files(source)])
        settings = settings_for(source)
        template = options.template or settings.template
        inputs.add(filter(None, [template, options.notation or settings.notation, *settings.chapters]))
        load = partial(edited_source, session=session, listener=partial(_report_edit, preview))
        # To run a whole book takes longer than to run the chapter twice.
        if chapter := source.is_dir() and session.saved():
            load(chapter, settings)
        job = Build(options, partial(loaded_source, session=session) if chapter else load)
        inputs.add(job.source.sought)
        job.check()
        lines = job.report()
        if job.proved:
            preview.publish(job.preview(), warnings=_text(lines[:-1]))
        else:
            preview.publish(job.preview() if job.printable else None, faults=_text(lines))
        if job.printable:
            _write(job, options, inputs)
            lines.append((f"wrote {job.output}", "green"))
    except UsageError as problem:
        inputs.add(_sought(problem.__context__, template))
        lines.append((f"derive: {problem}", "bold red"))
        preview.publish(None, faults=_text(lines))
    report.show(lines)


def _report_edit(preview: Preview, findings: list[Finding]) -> None:
    """Give the verdict on what was edited at once, before repairs are sought and the steps after it are checked."""
    rows = list(map(row_of, findings))
    faults = [row for row in rows if row.verdict != "proved"]
    if faults:
        preview.publish(None, faults=_text(text_report(faults)))
    for row in (faults or rows)[:1]:
        report.show([(f"edit at {row.file}:{row.line}, {row.verdict}", "red" if faults else "green")])


def _write(job: Build, options: Namespace, inputs: Inputs) -> None:
    """A file that is in the way is an input until it has gone."""
    inputs.add([job.output])
    job.write(options.force)
    inputs.discard(job.output)
    options.force = False  # it was given for the file that was there, and not for edits still to come


def _sought(cause: BaseException | None, template: str | None) -> list[Path]:
    """The file whose absence was the cause."""
    if isinstance(cause, TemplateNotFound):
        return [Path(template or "").parent / str(cause.name)]
    return [Path(cause.filename)] if isinstance(cause, FileNotFoundError) and cause.filename else []


def _text(lines: list[Line]) -> str:
    return "\n".join(text for text, _ in lines)

"""`derive watch`: rebuild on every save. The process stays up, so that a rebuild pays for no imports."""

from __future__ import annotations

import signal
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event

import watchfiles

from derive.cli import report
from derive.cli.build import Build
from derive.cli.preview import Preview
from derive.document.memory import Memory
from derive.document.resources import shipped
from derive.terms.errors import UsageError

_INPUTS = (".py", ".toml", ".j2", ".csv")
_QUIET_MILLISECONDS = 5  # how long after one change to wait for the next of the same save
_SECONDS_TO_SERVE = 0.05  # the server's thread is slow while this one computes

Stamps = dict[Path, tuple[int, int]]


class _SavedAgain(BaseException):
    """Passes, as an interrupt does, through the handlers that report a file's errors."""


def watch(options: Namespace) -> int:
    source = Path(options.source)
    if not source.exists():
        raise UsageError(f"{source}: no such file")
    named = [Path(each) for each in (options.notation, options.template) if each and each.endswith(_INPUTS)]
    inputs = {source / "any.py" if source.is_dir() else source, *named, *shipped("templates").rglob("*.j2")}
    with Preview(options.port) as preview:
        report.show([(f"preview at {preview.url} (Ctrl-C stops)", "bold")])
        built: Stamps | None = None
        memory, stop = None, _on_interrupt()
        with suppress(KeyboardInterrupt):
            for _ in _wakings(inputs, stop):
                if (now := _stamps(inputs)) == built:
                    continue
                fresh = Memory()
                if memory:
                    with memory.in_use(recall=True):
                        _refresh_early(options, preview)
                    fresh.before_search = partial(_need_unchanged, inputs, now)
                with suppress(_SavedAgain), fresh.in_use(recall=False):
                    inputs.update(_rebuild(options, preview))
                    memory, fresh.before_search = fresh, lambda: None
                built = _stamps(inputs) | now  # as they were before the build, in case one was saved during it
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


def _folders(inputs: set[Path]) -> list[Path]:
    return sorted(folder for folder in {path.absolute().parent for path in inputs} if folder.is_dir())


def _stamps(inputs: set[Path]) -> Stamps:
    """Of every file that could be an input, in the folders of these: a sibling that is missing may yet appear."""
    stamps, named = {}, {path.absolute() for path in inputs}
    for path in (file for folder in _folders(inputs) for file in folder.iterdir()):
        if (path.suffix in _INPUTS or path in named) and not path.name.startswith("."):
            with suppress(OSError):
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _need_unchanged(inputs: set[Path], before: Stamps) -> None:
    if _stamps(inputs) != before:
        raise _SavedAgain


def _wakings(inputs: set[Path], stop: Event) -> Iterator[None]:
    """Yields at once, then whenever something may have changed. Editors save by renaming, so folders are watched."""
    yield
    while not stop.is_set():
        folders = _folders(inputs)
        # The timeout catches a save made before this watcher had started.
        for _ in watchfiles.watch(
            *folders, watch_filter=None, recursive=False, step=_QUIET_MILLISECONDS, debounce=100,
            rust_timeout=500, yield_on_timeout=True, stop_event=stop,
        ):  # fmt: skip
            yield
            if _folders(inputs) != folders:
                break


def _refresh_early(options: Namespace, preview: Preview) -> None:
    """Show the page as soon as the steps that changed are proved. Anything else waits for the full check."""
    with suppress(UsageError):
        job = Build(options)
        if job.proved:
            preview.publish(job.preview(), "")
            time.sleep(_SECONDS_TO_SERVE)


def _rebuild(options: Namespace, preview: Preview) -> list[Path]:
    """Check every step afresh, then write the output. Gives the files that were read."""
    lines: list[report.Line] = []
    inputs: list[Path] = []
    try:
        job = Build(options)
        settings, lines = job.settings, job.report()
        named = [Path(each) for each in (settings.file, settings.notation, settings.template) if each]
        inputs = [*job.source.files, *job.notation.files, *filter(Path.is_file, named)]
        preview.publish(job.preview() if job.printable else None, "" if job.proved else _text(lines))
        if job.printable:
            job.write(options.force)
            options.force = False  # it was given for the file that was there, and not for edits still to come
            lines.append((f"wrote {job.output}", "green"))
    except UsageError as problem:
        lines.append((f"derive: {problem}", "bold red"))
        preview.publish(None, _text(lines))
    report.show(lines)
    return inputs


def _text(lines: list[report.Line]) -> str:
    return "\n".join(text for text, _ in lines)

"""A progress bar, on a terminal, for runs long enough to need one."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

    from derive.document.files.sources import Source

QUIET_SECONDS = 1.0


def check_with_progress(source: Source, *, need_steps: bool = True, shared: bool = False) -> None:
    with Progress() as progress:
        source.check(progress.show, need_steps=need_steps, shared=shared)


class Progress:
    def __init__(self) -> None:
        self._due = monotonic() + QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, what: str, done: int, total: int) -> None:
        if monotonic() < self._due:
            return
        if self._bar is None:
            from rich import console, progress

            columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
            self._bar = progress.Progress(
                *columns, progress.TaskProgressColumn(), console=console.Console(stderr=True), transient=True
            )
            self._bar.add_task(what)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=what, completed=done, total=total)

"""Loading and checking a proof file, or the chapters of a folder."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from os.path import relpath
from pathlib import Path
from typing import Any

from derive.check.findings import Finding, error
from derive.check.places import Place
from derive.check.service import Listener, listening
from derive.document.files.loading import Folder, LoadError
from derive.document.files.session import Session
from derive.document.files.settings import Settings
from derive.document.handout import Handout
from derive.document.page.mentions import unchecked
from derive.terms.errors import UsageError

Progress = Callable[[str, int, int], None]  # a file, and how many of how many commands are done


@dataclass
class Chapter:
    file: str
    handout: Handout | None = None
    findings: list[Finding] = field(default_factory=list)
    names: Mapping[str, Any] = field(default_factory=dict)  # the globals of its file


@dataclass
class Source:
    chapters: list[Chapter]
    sought: list[Path]  # data files and modules, which may not have been there to read

    @property
    def handouts(self) -> list[Handout]:
        return [chapter.handout for chapter in self.chapters if chapter.handout]

    @property
    def findings(self) -> list[Finding]:
        return [finding for chapter in self.chapters for finding in chapter.findings]

    @property
    def unchecked(self) -> tuple[int, int]:
        return unchecked([item for handout in self.handouts for item in handout.items])

    def on_edit(self) -> list[Finding]:
        """A first word on the first place that has changed since the session last checked it."""
        whole = (chapter.handout for chapter in self.chapters if chapter.handout and not chapter.findings)
        return next(filter(None, (handout.verdicts.on_edit() for handout in whole)), [])

    def check(self, progress: Progress = lambda *_: None, *, need_steps: bool = True, shared: bool = False) -> None:
        """Once. With `shared`, other processes may take some of the chapters."""
        if shared and len(self.chapters) > 1 and not self.findings:
            from derive.document.files.parallel import check_shared

            named = {chapter.handout: chapter.file for chapter in self.chapters if chapter.handout}
            check_shared(list(named), lambda handout: handout.check(partial(progress, named[handout])))
        for chapter in self.chapters:
            _check(chapter, progress, need_steps)


def loaded_source(given: str, settings: Settings, session: Session | None = None) -> Source:
    """Run a proof file, or the chapters of a folder. So far, a chapter's only finding is what cut it short."""
    path = Path(given)
    listed = [chapter for chapter in settings.chapters if chapter.parent.resolve() == path.resolve()]
    files = _chapter_files(path, listed, settings) if path.is_dir() else [_proof_file(given)]
    # What a proof file prints is not part of the report.
    with Folder(path if path.is_dir() else path.parent, session).imports() as folder, redirect_stdout(sys.stderr):
        chapters = [_loaded(folder, file) for file in files]
    if not listed:
        order = {handout: position for position, handout in enumerate(folder.finished)}
        chapters.sort(key=lambda chapter: order.get(chapter.handout, len(order)) if chapter.handout else len(order))
    # A file that goes on with another's handout, or fails because another does, adds nothing to report.
    chapters = list({c.findings[0].place if c.findings else c.handout: c for c in chapters}.values())
    data = [file for chapter in chapters if chapter.handout for file in chapter.handout.namespace.files]
    return Source(chapters, [*folder.importer.missing, *data])


def edited_source(given: str, settings: Settings, session: Session, listener: Listener) -> Source:
    """Run it again. The listener gets a first word on the step that was edited, if there is one to be had at once."""
    stdout = sys.stdout

    def tell(findings: list[Finding]) -> None:
        with redirect_stdout(stdout):
            listener(findings)

    with listening(tell) as waiting:
        source = loaded_source(given, settings, session)
    if waiting and (findings := source.on_edit()):
        listener(findings)
    return source


def _proof_file(given: str) -> str:
    if not Path(given).exists():
        raise UsageError(f"{given}: no such file")
    if Path(given).suffix != ".py":
        raise UsageError(f"{given}: a proof file ends in .py; for notes, run `derive check NOTES`")
    return given


def _chapter_files(folder: Path, listed: list[Path], settings: Settings) -> list[str]:
    if missing := [chapter for chapter in listed if not chapter.is_file()]:
        raise UsageError(f"{settings.file}: the chapter {relpath(missing[0])} does not exist")
    names = [path.name for path in listed or sorted(folder.glob("[!_.]*.py"))]
    if not names:
        raise UsageError(f"{folder}: this folder has no proof files")
    return [str(folder / name) for name in names]


def _loaded(folder: Folder, file: str) -> Chapter:
    try:
        return Chapter(file, folder.load(file), names=folder.names(file))
    except LoadError as problem:
        return Chapter(file, problem.handout, [error(problem.place, problem.message)])


def _check(chapter: Chapter, progress: Progress, need_steps: bool) -> None:
    handout, cut_short = chapter.handout, chapter.findings
    if handout is None:
        return
    found: list[Finding] = handout.check(partial(progress, chapter.file))
    if cut_short:  # so a label or a link may simply not have been reached
        found = [finding for _, result in handout.verdicts.checked() for finding in result.findings]
    chapter.findings = [*found, *cut_short]
    if need_steps and not chapter.findings:
        chapter.findings = [
            error(Place(chapter.file, 0), "this file has no steps: add one with doc.claim or doc.chain")
        ]

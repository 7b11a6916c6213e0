"""`derive FILE`: check, and print if every step is proved."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from derive.cli import report
from derive.cli.progress import check_with_progress
from derive.document.files.settings import Settings, settings_for
from derive.document.files.sources import Source, loaded_source
from derive.document.reports.rows import Line, summary, text_report
from derive.render.notation import load_notation
from derive.render.output import FORMATS, TEMPLATES, render, write
from derive.report.proofs import rows_of
from derive.terms.errors import UsageError


class Build:
    """One source, with the options that the command line and the course's settings give it."""

    def __init__(self, options: Namespace, load: Callable[[str, Settings], Source] = loaded_source) -> None:
        self.name, self.draft = options.source, options.draft
        self.settings = settings = settings_for(Path(options.source))
        self.template: str | None = options.template or settings.template
        self.seed: int = settings.seed if options.seed is None else options.seed
        self.mistakes: int = settings.mistakes if options.mistakes is None else options.mistakes
        if options.title and not Path(options.source).is_dir():
            raise UsageError("--title is for a book; a single file has its title in Handout(...)")
        self.title: str | None = options.title or settings.title
        self.output = self._output(options.output)
        self.notation = load_notation(options.notation or settings.notation)
        self.source = load(options.source, settings)

    def check(self, *, shared: bool = False) -> None:
        check_with_progress(self.source, shared=shared)
        self.rows = [row for chapter in self.source.chapters for row in rows_of(chapter)]
        verdicts = {row.verdict for row in self.rows}
        self.proved = verdicts == {"proved"}
        # Only a step has a place on the page for the mark that it is undecided.
        unmarked = any(each.kind != "step" for each in self.source.findings)
        self.printable = self.proved or (self.draft and verdicts <= {"proved", "undecided"} and not unmarked)

    def _output(self, chosen: str | None) -> Path:
        source = Path(self.name).resolve()
        stem = source.name if source.is_dir() else Path(self.name).stem
        # A worksheet and its solutions must not overwrite the handout, or each other.
        variant = f"-{Path(self.template).name.partition('.')[0]}" if self.template not in (None, "handout") else ""
        path = Path(chosen or Path(self.settings.build) / f"{stem}{variant}.{self.settings.format}")
        if path.suffix.lower() not in FORMATS:
            raise UsageError(f"{path}: the output must end in {', '.join(FORMATS)}")
        return path.with_suffix(f".draft{path.suffix}") if self.draft and not path.stem.endswith(".draft") else path

    def report(self) -> list[Line]:
        return text_report(self.rows) + summary(self.name, self.rows, unchecked=self.source.unchecked)

    def write(self, force: bool) -> None:
        printing = self.notation, self.template, self.draft, self.seed, self.title
        write(self.source.handouts, self.output, *printing, source=Path(self.name), force=force, mistakes=self.mistakes)

    def preview(self) -> str:
        """A whole page of HTML. The user's own template is for one format only."""
        own = self.template not in TEMPLATES and self.output.suffix != ".html"
        template = None if own or self.template == "fragment" else self.template
        printing = self.notation, template, self.draft, self.seed, self.title
        return render(self.source.handouts, ".html", *printing, mistakes=self.mistakes)


def build(options: Namespace) -> int:
    job = Build(options)
    job.check(shared=True)
    report.show(job.report())
    if job.printable:
        job.write(options.force)
        report.show([(f"wrote {job.output}", "green")])
    return int(not job.proved)

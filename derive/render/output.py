"""Writing handouts to a file, in the format that its extension names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from derive.document.system.installed import shipped
from derive.render.formats.base import PHONE_WIDTH
from derive.render.formats.latex import without_font
from derive.render.formats.saving import Protected, save
from derive.render.notation import Notation
from derive.render.page.answers import Withheld
from derive.render.page.blocks import Block, Chapter, Figure, Measure, Theorem
from derive.render.page.composer import Composer
from derive.render.page.exercises import Exercises
from derive.render.page.references import References
from derive.render.page.slides import frames
from derive.render.page.wording import spaced
from derive.terms.errors import UsageError

if TYPE_CHECKING:
    from derive.document.handout import Handout

FORMATS = (".tex", ".pdf", ".md", ".qmd", ".html")
TEMPLATES = ("handout", "slides", "fragment", "worksheet", "solutions")
# A fragment must fit the narrowest of LaTeX's standard pages, in its twelve-point article.
_MEASURES = {"handout": Measure(40), "fragment": Measure(32, 36), "slides": Measure(36, 19.2, stepwise=True)}
_NO_TEX = (
    "a PDF needs pdflatex, and it is not installed. Get TeX Live (tug.org/texlive), MacTeX or MiKTeX; on Debian or "
    "Ubuntu, apt install texlive-latex-recommended texlive-pictures texlive-fonts-recommended lmodern."
)
_CONTROL_IN_TITLE = (
    "the book's title holds the control character {!r}. A title is plain words; in TOML, a backslash stays one only "
    "between single quotes."
)
_NO_FONT = (
    "{}the LaTeX templates have no font for {!r}. Write .html or .md, or bring a preamble that has one, "
    "with --template fragment or a template of your own."
)


def write(
    handouts: Sequence[Handout],
    path: str | PathLike[str],
    notation: Notation,
    template: str | PathLike[str] | None = None,
    draft: bool = False,
    seed: int = 0,
    title: str | None = None,
    *,
    source: Path | None = None,
    force: bool = False,
) -> None:
    """Several handouts make a book. Whatever fails, an earlier file at this path stays whole.

    Without `force`, only an unchanged output of the same `source`, a proof file or a folder, is replaced.
    """
    path = Path(path)
    extension = path.suffix.lower()
    if extension not in FORMATS:
        raise UsageError(f"{path}: the extension picks the format, and is one of {', '.join(FORMATS)}")
    text = render(handouts, extension, notation, template, draft, seed, title)
    if extension != ".pdf":
        save(path, text.encode(), source, force)
        return
    from shutil import which

    from derive.render.formats.pdf import compiled

    if which("pdflatex") is None:
        raise UsageError(f"{_NO_TEX} {_latex_instead(path.with_suffix('.tex'), text, source)}")
    save(path, compiled(text, None if template in (None, *TEMPLATES) else Path(template or "").parent), source, force)


def _latex_instead(path: Path, text: str, source: Path | None) -> str:
    """Nobody named this file, so it is never forced."""
    try:
        save(path, text.encode(), source)
    except Protected as refusal:
        return f"{path} {refusal.reason}, and was left as it is: for LaTeX to compile elsewhere, give -o NAME.tex."
    return f"The LaTeX is in {path}, which Overleaf can compile."


def render(
    handouts: Sequence[Handout],
    extension: str,
    notation: Notation,
    template: str | PathLike[str] | None = None,
    draft: bool = False,
    seed: int = 0,
    title: str | None = None,
) -> str:
    """The text of the file; for a PDF, the LaTeX to compile."""
    from derive.render.formats.templating import rendered

    name, standalone = str(template or "handout"), extension == ".pdf"
    extension = ".tex" if standalone else extension
    file, layout = _template(name, extension)
    measure = _MEASURES[layout]
    if extension == ".html":
        measure = Measure(PHONE_WIDTH, measure.height, flowing=True, stepwise=True)
    if title and (character := re.search(r"[\x00-\x09\x0b-\x1f\x7f]", title)):
        raise UsageError(_CONTROL_IN_TITLE.format(character[0]))
    chapters = _chapters(handouts, notation, measure, name, seed)
    book = len(chapters) > 1
    variables = {
        "title": spaced([title or _folder_title(handouts[0])]) if book else chapters[0].title,
        "subtitle": {"worksheet": "Worksheet", "solutions": "Solutions"}.get(name, ""),
        "chapters": chapters,
        "book": book,
        "draft": draft,
        "standalone": standalone,
        "has_figures": any(_has_figure(chapter.blocks) for chapter in chapters),
        "frames": lambda chapter: frames(chapter, _MEASURES["slides"]),
    }
    text = rendered(file, extension, variables, links=layout != "slides")
    our_preamble = extension == ".tex" and name in TEMPLATES and (standalone or name != "fragment")
    if our_preamble and (word := without_font(text)):
        raise UsageError(_NO_FONT.format(_place_of(word, handouts), word))
    return text


def _chapters(
    handouts: Sequence[Handout], notation: Notation, measure: Measure, template: str, seed: int
) -> list[Chapter]:
    references, chapters = References(handouts), []
    answered: list[Withheld] = []
    for number, handout in enumerate(handouts):
        handout.check()
        exercises = None
        if template in ("worksheet", "solutions"):
            exercises = Exercises(handout, seed, solved=template == "solutions")
            exercises.number(references, number, answered)
            answered += filter(None, [exercises.withheld])
        chapters.append(Composer(handout, number, notation, measure, references, exercises).chapter())
    references.need_all_found()
    return chapters


def _place_of(word: str, handouts: Sequence[Handout]) -> str:
    files = [Path(handout.place.file) for handout in handouts]
    for file in filter(Path.is_file, files):
        before, found, _ = file.read_bytes().partition(word.encode())
        if found:
            return f"{file}:{len((before + found).splitlines())}: "
    return ""


def _template(name: str, extension: str) -> tuple[Path, str]:
    """Its file, and which of our layouts it has."""
    if name in TEMPLATES:
        layout = name if name in _MEASURES else "handout"
        return shipped("templates") / f"{layout}{extension}.j2", layout
    file = Path(name)
    if not file.is_file():
        raise UsageError(f"there is no template {name!r}: give a .j2 file or one of {', '.join(TEMPLATES)}")
    source = file.read_text(encoding="utf-8", errors="replace")
    return file.resolve(), next((each for each in _MEASURES if f"{each}{extension}.j2" in source), "handout")


def _has_figure(blocks: list[Block]) -> bool:
    return any(_has_figure(b.statement + b.proof) if isinstance(b, Theorem) else isinstance(b, Figure) for b in blocks)


def _folder_title(handout: Handout) -> str:
    """The name of the folder that holds it, unless that says nothing."""
    folder = Path(handout.place.file).resolve().parent.name
    words = folder.replace("_", " ").replace("-", " ").strip()
    return words[:1].upper() + words[1:] if words and folder != "proofs" else "Course notes"

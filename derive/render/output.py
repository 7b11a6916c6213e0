"""Writing handouts to a file, in the format that its extension names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from derive.document import items
from derive.document.page.mentions import blocks_in, pieces
from derive.document.system.installed import shipped
from derive.render.formats.base import PHONE_WIDTH
from derive.render.formats.faults import Misspelt
from derive.render.formats.saving import Protected, save
from derive.render.formats.scripts import scripts_in
from derive.render.formula.typed import has_relation
from derive.render.notation import Notation
from derive.render.page.answers import Withheld
from derive.render.page.blocks import Chapter, Measure
from derive.render.page.composer import Composer
from derive.render.page.exercises import Exercises
from derive.render.page.pictures import Pictures
from derive.render.page.references import References
from derive.render.page.slides import frames
from derive.render.page.wording import spaced
from derive.terms.errors import UsageError

if TYPE_CHECKING:
    from derive.document.handout import Handout

FORMATS = (".tex", ".pdf", ".md", ".qmd", ".html")
TEMPLATES = ("handout", "slides", "fragment", "worksheet", "solutions")
# A fragment must fit the narrowest of LaTeX's standard pages, in its twelve-point article.
_MEASURES = {
    "handout": Measure(40),
    "fragment": Measure(32, 36),
    "slides": Measure(36, 19.2, stepwise=True, framed=True),
}
_NO_TEX = (
    "a PDF needs {}, and it is not installed. Get TeX Live (tug.org/texlive), MacTeX or MiKTeX; on Debian or "
    "Ubuntu, apt install texlive-latex-recommended texlive-pictures texlive-fonts-recommended lmodern texlive-luatex."
)
_CONTROL_IN_TITLE = (
    "the book's title holds the control character {!r}. A title is plain words; in TOML, a backslash stays one only "
    "between single quotes."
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
    mistakes: int = 0,
) -> None:
    """Several handouts make a book. Whatever fails, an earlier file at this path stays whole.

    Without `force`, only an unchanged output of the same `source`, a proof file or a folder, is replaced.
    """
    path = Path(path)
    extension = path.suffix.lower()
    if extension not in FORMATS:
        raise UsageError(f"{path}: the extension picks the format, and is one of {', '.join(FORMATS)}")

    def text_for(pictures: Pictures) -> str:
        return render(handouts, extension, notation, template, draft, seed, title, mistakes=mistakes, pictures=pictures)

    if extension != ".pdf":
        save(path, text_for(Pictures(extension, path.parent)).encode(), source, force)
        return
    from shutil import which

    from derive.render.formats.pdf import compiled, engine_for

    text = text_for(pictures := Pictures(".tex", None))
    if which(engine := engine_for(text)) is None:
        instead = _latex_instead(path.with_suffix(".tex"), text_for(Pictures(".tex", path.parent)), source)
        raise UsageError(f"{_NO_TEX.format(engine)} {instead}")
    with _faults_placed(handouts, notation, template):
        content = compiled(
            text, None if template in (None, *TEMPLATES) else Path(template or "").parent, pictures.copies
        )
    save(path, content, source, force)


@contextmanager
def _faults_placed(
    handouts: Sequence[Handout], notation: Notation, template: str | PathLike[str] | None
) -> Iterator[None]:
    try:
        yield
    except Misspelt as problem:
        own = [] if template in (None, *TEMPLATES) else [Path(template or "")]
        sources = [Path(each.place.file) for each in handouts]
        sources += [Path(place.file) for each in handouts for place in each.namespace.places.values()]
        raise problem.placed(dict.fromkeys([*sources, *own, *reversed(notation.files)])) from None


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
    *,
    mistakes: int = 0,
    pictures: Pictures | None = None,
) -> str:
    """The text of the file; for a PDF, the LaTeX to compile."""
    from derive.render.formats.templating import rendered

    name, standalone = str(template or "handout"), extension == ".pdf"
    extension = ".tex" if standalone else extension
    file, layout = _template(name, extension)
    measure = _MEASURES[layout]
    if extension == ".html":
        measure = measure._replace(width=PHONE_WIDTH, flowing=True, stepwise=True)
    if title and (character := re.search(r"[\x00-\x09\x0b-\x1f\x7f]", title)):
        raise UsageError(_CONTROL_IN_TITLE.format(character[0]))
    chapters = _chapters(handouts, notation, measure, name, seed, mistakes, pictures or Pictures(extension, Path()))
    book, words = len(chapters) > 1, handouts[0].words
    slide = _MEASURES["slides"]._replace(flowing=measure.flowing)
    variables = _contents(handouts) | {
        "title": spaced([title or _folder_title(handouts[0])]) if book else chapters[0].title,
        "subtitle": words({"worksheet": "Worksheet", "solutions": "Solutions"}.get(name, "")),
        "chapters": chapters,
        "book": book,
        "draft": draft,
        "standalone": standalone,
        "scripts": None,
        "frames": lambda chapter: frames(chapter, slide, handouts[chapter.number - 1].words),
    }
    with _faults_placed(handouts, notation, template):
        text = rendered(file, extension, variables, words, links=layout != "slides")
        if extension == ".tex" and (scripts := scripts_in(text)) is not None:
            text = rendered(file, extension, variables | {"scripts": scripts}, words, links=layout != "slides")
    return text


def _contents(handouts: Sequence[Handout]) -> dict[str, object]:
    """What a title block and a preamble need to know."""
    outer = [item for handout in handouts for item in handout.items]
    blocks = list(blocks_in(outer))
    every = [*outer, *(item for block in blocks for item in (*block.opening, *block.proof))]
    among_words = (
        piece for item in every if not isinstance(item, items.Shown | items.Theorem) for piece in pieces(item)
    )
    credits = {
        key: next(filter(None, (getattr(each, key) for each in handouts)), "") for key in ("author", "course", "date")
    }
    return credits | {
        "kinds": {block.kind for block in blocks},
        "has_figures": any(isinstance(item, items.Projection) for item in every),
        "has_pictures": any(isinstance(item, items.Picture) for item in every),
        "has_unchecked_prose": any(
            isinstance(piece, items.Mentioned) or (isinstance(piece, items.Tex) and has_relation(piece.source))
            for piece in among_words
        ),
    }


def _chapters(
    handouts: Sequence[Handout],
    notation: Notation,
    measure: Measure,
    template: str,
    seed: int,
    mistakes: int,
    pictures: Pictures,
) -> list[Chapter]:
    references, chapters = References(handouts), []
    answered: list[Withheld] = []
    for number, handout in enumerate(handouts):
        handout.check()
        exercises = None
        if template in ("worksheet", "solutions"):
            exercises = Exercises(handout, seed, mistakes, solved=template == "solutions")
            exercises.number(references, number, answered)
            answered += filter(None, [exercises.withheld])
        chapters.append(Composer(handout, number, notation, measure, references, exercises, pictures).chapter())
    references.need_all_found()
    return chapters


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


def _folder_title(handout: Handout) -> str:
    """The name of the folder that holds it, unless that says nothing."""
    folder = Path(handout.place.file).resolve().parent.name
    words = folder.replace("_", " ").replace("-", " ").strip()
    return words[:1].upper() + words[1:] if words and folder != "proofs" else handout.words("Course notes")

"""The calls for the parts of a lecture that are not steps: headings, words, unchecked formulas and pictures."""

from __future__ import annotations

from os import PathLike
from typing import Any

from derive.check.places import Place
from derive.document.calls.declarations import Declarations
from derive.document.calls.prose import as_prose, check_prose
from derive.document.items import Item, Mentioned, Picture, Section, Shown, Tex, Text
from derive.document.page.mentions import pieces as pieces_of
from derive.document.proofreading.escapes import need_backslashes
from derive.document.recording.frames import beside_source, here
from derive.document.recording.record import Record
from derive.terms.errors import UsageError
from derive.terms.nodes import Term
from derive.terms.statements import Statement

PICTURES = (".png", ".jpg", ".jpeg", ".pdf", ".svg")


class Lecture(Declarations):
    def section(self, *title: Any, label: str | None = None) -> None:
        """A numbered heading."""
        self._heading(title, label, is_subsection=False)

    def subsection(self, *title: Any, label: str | None = None) -> None:
        """A numbered heading within a section."""
        self._heading(title, label, is_subsection=True)

    def _heading(self, title: tuple[Any, ...], label: str | None, *, is_subsection: bool) -> None:
        record, place = self.namespace, here()
        if not (prose := as_prose(title, record, place)):
            raise UsageError(f"doc.{'sub' * is_subsection}section takes a title")
        _add(Section(prose, 0, record.label(label, place), is_subsection), record, place)

    def text(self, *pieces: Any) -> None:
        """A paragraph of words, terms, statements and references. A statement in it is checked."""
        record, place = self.namespace, here()
        _add(Text(as_prose(pieces, record, place)), record, place)

    def markdown(self, text: str, *pieces: Any) -> None:
        """CommonMark, with footnotes, tables and unchecked formulas. {0} stands for the first piece."""
        from derive.document.calls.commonmark import read

        record, place = self.namespace, here()
        if not isinstance(text, str):
            raise UsageError("doc.markdown takes a string first, in which {0} stands for the piece after it")
        need_backslashes(text, place, advice='write doc.markdown(r"...")')
        for item in read(text, [as_prose(piece, record, place) for piece in pieces], record, place):
            _add(item, record, place)

    def display(self, *pieces: Any, label: str | None = None) -> None:
        """A formula on a line of its own, which the page marks as not checked unless it is only a term."""
        record, place = self.namespace, here()
        prose = as_prose(pieces, record, place)
        if any(isinstance(piece, Statement) for piece in prose):
            raise UsageError("to check a statement, write doc.claim; to show it unchecked, doc.display(mention(...))")
        if all(isinstance(piece, str) for piece in prose) or not all(
            isinstance(piece, str | Term | Tex | Mentioned) for piece in prose
        ):
            raise UsageError('doc.display takes tex(r"..."), mention(statement) or a term, with any words between')
        _add(Shown(prose, record.label(label, place)), record, place)

    def figure(
        self, path: str | PathLike[str], *, caption: Any = None, label: str | None = None, width: float = 0.7
    ) -> None:
        """The author's own picture. Its width is a part of that of the text."""
        record, place = self.namespace, here()
        if not isinstance(path, str | PathLike):
            raise UsageError("doc.figure takes the name of a file first")
        if type(width) not in (int, float) or not 0.05 <= width <= 1:
            raise UsageError(f"width= is a part of the width of the text, from 0.05 to 1, not {width!r}")
        words = as_prose(caption, record, place)
        _add(Picture(beside_source(path), place, words, record.label(label, place), width), record, place)


def _add(item: Item, record: Record, place: Place) -> None:
    if isinstance(item, Section):
        _need_room_for(item, record)
    if isinstance(item, Picture):
        _need_picture(item, record)
    record.add(item)
    check_prose(tuple(pieces_of(item)), record, place, keep=not isinstance(item, Section))


def _need_room_for(heading: Section, record: Record) -> None:
    if record.open:
        raise UsageError("a section cannot start inside a theorem")
    if heading.is_subsection and not any(isinstance(item, Section) for item in record.items):
        raise UsageError("a subsection belongs in a section: start one with doc.section, or with # in Markdown")


def _need_picture(picture: Picture, record: Record) -> None:
    record.files.append(picture.file)
    if picture.file.suffix.lower() not in PICTURES:
        raise UsageError(f"{picture.file}: a picture is a file that ends in {', '.join(PICTURES)}")
    if not picture.file.is_file():
        raise UsageError(f"there is no picture {picture.file}")

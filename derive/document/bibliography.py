"""The works that a handout can cite, from a .bib file."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

from derive.document.system.text_files import read_text
from derive.terms.errors import UsageError


class Work(NamedTuple):
    surnames: tuple[str, ...]
    authors: tuple[str, ...]  # as in "Aitken, A. C."
    year: str
    title: str
    container: str  # the journal or the book that it is in
    details: str  # volume, pages and publisher
    address: str  # on the web


class Bibliography:
    def __init__(self) -> None:
        self._file: Path | None = None
        self._entries: dict[str, Any] = {}

    def read(self, file: Path) -> None:
        from pybtex.database import parse_string
        from pybtex.exceptions import PybtexError

        try:
            self._file, self._entries = file, parse_string(read_text(file), "bibtex").entries
        except OSError as problem:
            raise UsageError(f"cannot read the bibliography {file}: {problem.strerror}") from None
        except PybtexError as problem:
            line = getattr(problem, "lineno", None)
            raise UsageError(f"{file}{f':{line}' if line else ''}: {problem}") from None

    def need(self, key: str) -> None:
        if self._file is None:
            raise UsageError(f"to cite {key}, name a .bib file: Handout(title, bibliography='works.bib')")
        if key not in self._entries:
            raise UsageError(f"{self._file} has no entry {key!r}")

    def work(self, key: str) -> Work:
        entry = self._entries[key]
        fields = {name.lower(): value for name, value in entry.fields.items()}
        people = entry.persons.get("author") or entry.persons.get("editor") or []
        surnames = [_plain(" ".join(each.prelast_names + each.last_names)) for each in people]
        initials = [_initials(each.first_names + each.middle_names) for each in people]

        def first(*names: str) -> str:
            return _plain(next((fields[name] for name in names if fields.get(name)), ""))

        volume = first("volume") + f"({first('number')})" * bool(first("number") and first("volume"))
        details = (
            volume,
            first("pages").replace("-", "–"),
            first("publisher", "institution", "school", "howpublished"),
        )
        return Work(
            tuple(surnames),
            tuple(", ".join(filter(None, pair)) for pair in zip(surnames, initials, strict=True)),
            first("year") or first("date")[:4],
            first("title"),
            first("journal", "journaltitle", "booktitle"),
            ", ".join(filter(None, details)),
            f"https://doi.org/{fields['doi']}" if fields.get("doi") else fields.get("url", ""),
        )


def _initials(names: list[str]) -> str:
    return " ".join(f"{part[0]}." for name in names for part in re.split(r"[.\s]+", _plain(name)) if part)


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    return " ".join(LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)).split())

"""The words that a page supplies, in the handout's language. `languages/en.toml` lists them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TypeVar

from derive.document.system.text_files import read_text
from derive.terms.errors import UsageError

LANGUAGES = Path(__file__).with_name("languages")
_NAMES = {
    "english": "en", "french": "fr", "français": "fr", "german": "de", "deutsch": "de", "spanish": "es",
    "español": "es",
}  # fmt: skip
_SLOT = re.compile(r"\{(\d)\}")
_Piece = TypeVar("_Piece")


class Words:
    """Each phrase is known by its English. One that the file lacks stays in English."""

    def __init__(self, file: Path, extended: tuple[Path, ...] = ()) -> None:
        self.file, self._extended = file, extended

    @cached_property
    def _table(self) -> dict[str, str]:
        table = _read(self.file)
        if self.file.parent == LANGUAGES:
            return table
        if self.file.resolve() in self._extended:
            raise UsageError(f"{self.file}: this file of words extends itself")
        parent = _located(table.pop("extends", "en"), self.file.parent)
        inherited = Words(parent, (*self._extended, self.file.resolve()))._table
        for phrase, words in table.items():
            if fault := _fault(phrase, words, inherited):
                raise UsageError(f"{self.file}: {phrase!r} {fault}")
        return inherited | table

    @property
    def language(self) -> str:
        """Its code, as HTML and babel know it."""
        return self._table["language"]

    def __call__(self, phrase: str, *slots: object) -> str:
        """Spaces around the phrase are kept."""
        words = phrase.replace(bare := phrase.strip(), self._table.get(bare, bare))
        return _SLOT.sub(lambda found: str(slots[int(found[1])]), words) if slots else words

    def around(self, phrase: str, *slots: Sequence[_Piece]) -> list[str | _Piece]:
        """The phrase as pieces of prose, with these in its slots."""
        parts = _SLOT.split(self(phrase))
        return [piece for k, part in enumerate(parts) for piece in (slots[int(part)] if k % 2 else [part.strip(" ")])]


def words_of(language: str | PathLike[str], folder: Path) -> Words:
    file = _located(language, folder)
    if file.parent == LANGUAGES:
        return _shipped(file)
    own = Words(file)
    own("language")  # a fault in it belongs to the line that names it
    return own


@cache
def _shipped(file: Path) -> Words:
    return Words(file)


def _located(language: object, folder: Path) -> Path:
    name = fspath(language) if isinstance(language, str | PathLike) else repr(language)
    if name.lower().endswith(".toml"):
        return folder / name
    code = _NAMES.get(name.lower(), name.lower().replace("_", "-").partition("-")[0])
    if code not in _NAMES.values():
        raise UsageError(
            f"there are no words for the language {name}: give en, fr, de, es, or a .toml file of your own"
        )
    return LANGUAGES / f"{code}.toml"


def _read(file: Path) -> dict[str, str]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8") if file.parent == LANGUAGES else read_text(file))
    except OSError as problem:
        raise UsageError(f"{file}: cannot read this file of words: {problem.strerror}") from None
    except tomllib.TOMLDecodeError as problem:
        raise UsageError(f"{file}: {problem}") from None


def _fault(phrase: str, words: object, known: dict[str, str]) -> str | None:
    if phrase not in known:
        return "is not a phrase of the page; en.toml lists them"
    if not isinstance(words, str) or not words.strip():
        return "takes words in quotes"
    if phrase == "language":
        return None if re.fullmatch(r"[a-z]{2,3}(-[A-Za-z]{2,4})?", words) else "is a code such as it or pt-BR"
    if sorted(_SLOT.findall(words)) != sorted(_SLOT.findall(phrase)):
        return "must keep each of its slots, such as {0}, once"
    # These words also stand inside formulas, where nothing is escaped.
    special = re.search(r"[\\{}$%#&_^~<>*`|\[\]\x00-\x1f]", _SLOT.sub("", words))
    return f"takes plain words, with no {special[0]!r}" if special else None


ENGLISH = words_of("en", LANGUAGES)

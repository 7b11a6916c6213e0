"""Which files of a course are notes, and which are proof files. No other Python is ever run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from derive.render.formats.provenance import mark_of
from derive.terms.errors import UsageError

NOTES = (".tex", ".md", ".qmd", ".rmd", ".rnw", ".ipynb")
ENDINGS = ".tex, .md, .qmd, .Rmd, .Rnw or .ipynb"
MAX_FILES = 5_000
_MADE = re.compile(r"[._].*|build|node_modules|renv|venv|site_libs|.*_(files|cache)")
_SOURCES = {".md": (".rmd", ".qmd", ".ipynb"), ".tex": (".rnw", ".rmd", ".qmd"), ".ipynb": (".qmd",)}
_STEP = re.compile(rb"\.(claim|chain|given|state|apply|fill|projection)\(")


def is_notes(file: str | Path) -> bool:
    return Path(file).suffix.lower() in NOTES and not Path(file).is_dir()


def notes_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _MADE.fullmatch(name))
        found += (Path(parent, name) for name in sorted(names) if is_notes(name) and not name.startswith("."))
        if len(found) > MAX_FILES:
            raise UsageError(f"this folder has over {MAX_FILES:,} files of notes: name a folder inside it")
    return written_by_hand(found)


def written_by_hand(files: Iterable[Path]) -> list[Path]:
    """Without those that derive, knitr or Quarto made from another. Root documents are first: they hold the others."""
    texts = {file: file.read_bytes() for file in files if file.is_file() and os.access(file, os.R_OK)}
    kinds = {(file.with_suffix(""), file.suffix.lower()) for file in texts}
    own = [
        file
        for file, text in texts.items()
        if not any((file.with_suffix(""), ending) in kinds for ending in _SOURCES.get(file.suffix.lower(), ()))
        and not ((mark := mark_of(text)) and mark.intact)
    ]
    return sorted(own, key=lambda file: rb"\documentclass" not in texts[file])


def python_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.glob("[!_.]*.py")))


def proof_files(files: list[Path]) -> Iterator[Path]:
    """Those that have a step, and import derive or a file that does."""
    texts = {file: file.read_bytes() for file in files}
    users = {file.stem for file, text in texts.items() if _imports(text, "derive")}
    for file, text in texts.items():
        if _STEP.search(text) and any(_imports(text, name) for name in ("derive", *users)):
            yield file


def _imports(text: bytes, module: str) -> bool:
    return (
        re.search(rb"(?m)^(\xef\xbb\xbf)?\s*(from|import)\s+" + re.escape(module.encode()) + rb"\b", text) is not None
    )

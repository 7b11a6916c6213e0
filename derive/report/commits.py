"""Which notes a commit can have broken."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from derive.document.files.settings import settings_for
from derive.report.course import is_notes, written_by_hand

_SHARED = re.compile(
    r".*\.(sty|cls)|(_quarto|_metadata|_output|_config|myst)\.ya?ml|index\.Rmd|conf\.py|pyproject\.toml"
)
_DEFINES = re.compile(rb"\\(re)?newcommand|\\def\b|\\DeclareMathOperator")


def affected(changed: list[str], given: str | None) -> list[Path]:
    """The notes among these; or all that git tracks, if a model, a setting or a file of macros has changed."""
    named = [Path(file) for file in changed]
    touched = {file.resolve() for file in (*named, *_git("diff", "--cached", "--name-only", "--relative"))}
    tracked = [file for file in _git("ls-files") if is_notes(file)]
    models = {given} if given else {settings_for(folder).given for folder in {file.parent for file in tracked}}
    if any(Path(model).resolve() in touched for model in models if model) or any(map(_is_shared, touched)):
        named += tracked
    return written_by_hand(dict.fromkeys(filter(is_notes, named)))


def _is_shared(file: Path) -> bool:
    if _SHARED.fullmatch(file.name):
        return True
    text = file.read_bytes() if file.suffix == ".tex" and file.is_file() else b""
    return _DEFINES.search(text) is not None and rb"\documentclass" not in text


def _git(*arguments: str) -> list[Path]:
    """Nothing, outside a repository."""
    try:
        listed = subprocess.run(["git", *arguments, "-z"], capture_output=True, check=False).stdout
    except FileNotFoundError:
        return []
    return [Path(os.fsdecode(name)) for name in listed.split(b"\0") if name]

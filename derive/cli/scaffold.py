"""`derive new` and `derive init`: first files, which never replace one that exists."""

import os
from pathlib import Path
from shlex import quote

from derive.document.system.installed import shipped
from derive.document.system.signals import HeldSignals
from derive.terms.errors import UsageError


def new(name: str) -> int:
    if not Path(name).name.strip("."):
        raise UsageError("derive new takes the name of the file to make, such as week_1")
    path = Path(name if name.endswith(".py") else f"{name}.py")
    _create(path, (shipped("proofs") / "_starter.py").read_text(encoding="utf-8"))
    print(f"wrote {path}; to check and print it, run: derive {quote(str(path))}")
    return 0


def init(notes: str, output: str | None) -> int:
    from derive.notes.draft.model import draft_model

    source = Path(notes)
    if not source.is_file():
        raise UsageError(f"{notes}: no such file")
    path = Path(output) if output else source.with_name(f"{source.stem}_model.py")
    _create(path, draft_model(notes))
    print(f"wrote {path}; correct its guesses, then run: derive check {quote(notes)} --given {quote(str(path))}")
    return 0


def _create(path: Path, text: str) -> None:
    if os.path.lexists(path):
        raise UsageError(f"{path} exists already, and was left as it is")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with HeldSignals():
            _write_whole(path, text)
    except OSError as problem:
        raise UsageError(f"cannot write {path}: {problem.strerror}") from problem


def _write_whole(path: Path, text: str) -> None:
    """Half a file would stand in the way of the next try."""
    path.touch(exist_ok=False)
    try:
        path.write_text(text, encoding="utf-8")
    except OSError:
        path.unlink()
        raise

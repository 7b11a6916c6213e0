"""Putting an output in its place, whole, and never over somebody's work."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path

from derive.document.system.signals import HeldSignals
from derive.render.formats.provenance import mark_of, marked, plain_line_ends, source_digest
from derive.terms.errors import UsageError

_NOT_OURS = (
    "has no mark of derive's, so it may be your own work",
    "Name another output with -o. If it is only the output of derive 1.0, which left no mark, replace it with --force",
)
_EDITED = (
    "has been edited since derive wrote it",
    "Move it to keep the edits, name another output with -o, or discard them with --force",
)
_OTHER_SOURCE = (
    "was written from another source",
    "Name another output with -o. If it is this source that has been moved or renamed, replace it with --force",
)
_READ_ONLY = "is read-only", "Name another output with -o, or replace it with --force"


class Protected(UsageError):
    """A file that only --force replaces."""

    def __init__(self, path: Path, reason: str, remedy: str) -> None:
        super().__init__(f"{path} {reason}, and was left as it is. {remedy}.")
        self.reason = reason


def save(path: Path, content: bytes, source: Path | None, force: bool = False) -> None:
    """Through any link. An earlier file must be an unchanged output of this source, and its mode is kept."""
    target = Path(os.path.realpath(path))
    digest = source_digest(source, target)
    try:
        earlier = target.stat() if os.path.lexists(target) else None
        if earlier and not stat.S_ISREG(earlier.st_mode):
            raise UsageError(f"{path}: cannot write this file: a folder or a device has its name")
        if earlier and not force and (objection := _objection(target, earlier, content, digest)):
            raise Protected(path, *objection)
        target.parent.mkdir(parents=True, exist_ok=True)
        _replace(target, marked(content, path.suffix.lower(), digest), earlier)
    except OSError as problem:
        reason = f"{problem.filename} is not a folder" if isinstance(problem, FileExistsError) else problem.strerror
        raise UsageError(f"{path}: cannot write this file: {reason}") from None


def _objection(target: Path, status: os.stat_result, content: bytes, source: bytes) -> tuple[str, str] | None:
    # Renaming over a file asks only the folder's permission, and the superuser has every permission.
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        return _READ_ONLY
    present = target.read_bytes()
    mark = mark_of(present)
    if mark is None:
        return None if plain_line_ends(present) == plain_line_ends(content) else _NOT_OURS
    if not mark.intact:
        return _EDITED
    return None if mark.source == source else _OTHER_SOURCE


def _replace(target: Path, content: bytes, earlier: os.stat_result | None) -> None:
    partial = target.with_name(f".derive-{os.urandom(6).hex()}.part")
    with HeldSignals():
        try:
            with partial.open("xb") as file:
                if earlier:
                    _copy_permissions(earlier, partial)
                file.write(content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _copy_permissions(earlier: os.stat_result, file: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # the group is ours to give more often than the owner is
            os.chown(file, -1, earlier.st_gid)
            os.chown(file, earlier.st_uid, -1)
    file.chmod(stat.S_IMODE(earlier.st_mode))

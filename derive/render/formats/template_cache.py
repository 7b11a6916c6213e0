"""Compiled templates, kept between runs in the user's own cache folder."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache


class _Cache(FileSystemBytecodeCache):
    def get_source_checksum(self, source: str) -> str:
        """The code also depends on the Jinja, and on the installation of ours, that compiled it."""
        return super().get_source_checksum(f"{jinja2.__version__} {os.path.getmtime(__file__)} {source}")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk only makes the next run slower
            super().dump_bytecode(bucket)


def template_cache() -> FileSystemBytecodeCache | None:
    """None if there is no folder that only this user can write to, since what is in it is run as code."""
    try:
        root = Path(os.environ.get("XDG_CACHE_HOME", ""))
        folder = (root if root.is_absolute() else Path.home() / ".cache") / "derive"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except (OSError, RuntimeError):
        return None
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return None
    return _Cache(str(folder), "template-%s")

"""The files that a build has read, however it came to read them, and whether any has changed since."""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from os import PathLike
from typing import Any

from derive.document.system.installed import is_installed

_LISTED = (".py", ".toml", ".j2", ".csv")  # a folder changes when such a file comes or goes
_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "os.rename", "derive.read"})
_SECONDS_BETWEEN_LOOKS = 0.02


class Inputs:
    """Python's audit events tell of each file just before it is opened, so a save during a build is never missed."""

    def __init__(self) -> None:
        self._stamps: dict[str, Hashable] = {}  # of earlier builds' too, since Jinja reads a template only once
        self._read: dict[str, Hashable] = {}
        self._written: set[str] = set()
        self._temporary: set[str] = set()
        self._listening = False
        self._started = self._looked = 0.0
        sys.addaudithook(self._hear)

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._stamps = {path: _stamp(path) for path in self._stamps.keys() - self._temporary}
        self._read, self._written, self._started, self._listening = {}, set(), time.time(), True
        try:
            yield
        finally:
            self._listening = False
            new = (path for path, stamp in self._read.items() if stamp is not None and path not in self._stamps)
            self._temporary = {path for path in new if _stamp(path) is None}
            self._stamps |= self._read
            # What the build itself has done to a file is no reason for another.
            self._stamps |= {path: _stamp(path) for path in self._temporary | (self._written & self._stamps.keys())}

    def add(self, paths: Iterable[str | PathLike[str]]) -> None:
        """Files that the build did not open itself: they were missing, or another program read them."""
        for path in {*map(_absolute, paths)} - self._read.keys() - self._stamps.keys():
            self._stamps[path] = _stamp(path)
            with suppress(OSError):
                if os.path.isfile(path) and os.path.getmtime(path) > self._started:
                    self._stamps[path] = "saved during the build"

    def discard(self, file: str | PathLike[str]) -> None:
        for path in (_absolute(file), os.path.realpath(file)):
            self._read.pop(path, None)
            self._stamps.pop(path, None)

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def saved_during_build(self) -> bool:
        if time.monotonic() < self._looked + _SECONDS_BETWEEN_LOOKS:
            return False
        self._looked = time.monotonic()
        read = [(path, stamp) for path, stamp in self._read.items() if path not in self._written]
        return any(_stamp(path) not in (stamp, None) for path, stamp in read)

    def folders(self) -> list[str]:
        """Editors save by renaming, so it is folders that are watched."""
        present = [each for path, stamp in self._stamps.items() if stamp for each in (path, os.path.realpath(path))]
        return sorted({path if os.path.isdir(path) else os.path.dirname(path) for path in present})

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not self._listening:
            return
        self._listening = False  # taking a stamp lists a folder
        try:
            self._note(event, arguments)
        finally:
            self._listening = True

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        file = arguments[event == "os.rename"]
        if isinstance(file, int):
            return
        path = _absolute(file or os.curdir)
        if is_installed(os.path.join(path, "any") if os.path.isdir(path) else path):
            return
        if event == "derive.read":
            self.add([path])
        elif event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            self._written.add(path)
        else:
            with suppress(ValueError):
                path = source_from_cache(path)
            if path not in self._read:
                self._read[path] = _stamp(path)


def _absolute(path: str | bytes | PathLike[str]) -> str:
    """Links stay in it, since one can be pointed elsewhere."""
    return os.path.join(os.getcwd(), os.fsdecode(path))


def _stamp(path: str) -> Hashable:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return "folder", frozenset(name for name in os.listdir(path) if name.endswith(_LISTED) and name[0] != ".")
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

"""Holding back the signals that end a process, while it has children or temporary files to clear away."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

_ENDING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


class HeldSignals:
    """A signal that comes within this takes its usual effect at the end. One that is ignored, as by nohup, stays so."""

    def __init__(self) -> None:
        self._handlers: dict[int, Any] = {}
        self._pending: list[int] = []
        self._interruptible = False

    def __enter__(self) -> Self:
        with suppress(ValueError):  # only the main thread has handlers
            for number in _ENDING:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers[number] = signal.signal(number, self._receive)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        for number in self._pending:
            signal.raise_signal(number)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """For the long work between setting up and clearing away: a signal raises KeyboardInterrupt in it."""
        self._interruptible = True
        try:
            if self._pending:
                raise KeyboardInterrupt
            yield
        finally:
            self._interruptible = False

    def make_fatal(self) -> None:
        """For a forked child, which has nothing to clear away."""
        for number in self._handlers:
            signal.signal(number, signal.SIG_DFL)

    def _receive(self, number: int, _: object) -> None:
        self._pending.append(number)
        if self._interruptible:
            self._interruptible = False  # a second signal must not cut the clearing short
            raise KeyboardInterrupt

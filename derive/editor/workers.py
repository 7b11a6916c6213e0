"""Handing requests to a worker process. Only the latest for each file matters, so a new one cancels the last."""

from __future__ import annotations

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress

from derive.document.reports.rows import Row
from derive.editor.requests import Request, framed
from derive.report.checking import Checked

PATIENCE = 1.5  # seconds for a cancelled request to stop; a proof file's own endless loop never does
_STOPPED = "The check of this file stopped before its end. `derive check` on it shows why."


class Worker:
    def __init__(self, deliver: Callable[[Request, Checked], None]) -> None:
        self._deliver = deliver
        self._waiting: dict[str, Request] = {}
        self._current: Request | None = None
        self._process: Process | None = None
        self._task: asyncio.Task[None] | None = None
        self._deadline: asyncio.TimerHandle | None = None

    def ask(self, request: Request) -> None:
        earlier = self._waiting.get(request.file)
        self._waiting[request.file] = (
            request._replace(models_changed=True) if earlier and earlier.models_changed else request
        )
        if self._task is None or self._task.done():
            self._task = asyncio.ensure_future(self._work())
        elif self._current and self._deadline is None and (self._current.file == request.file or request.text is None):
            self._waiting.setdefault(self._current.file, self._current)  # so one endless file holds up no other
            self._send(None)
            self._deadline = asyncio.get_running_loop().call_later(PATIENCE, self.stop)

    def stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def _work(self) -> None:
        while self._waiting:
            if self._process is None:
                # -P, since the editor's working folder may hold anything.
                command = sys.executable, "-P", "-m", "derive.editor.worker"
                self._process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
            request = self._current = self._waiting.pop(next(iter(self._waiting)))
            self._send(request)
            try:
                while checked := await self._answer():
                    if self._deadline is None:
                        self._deliver(request, checked)
            except asyncio.IncompleteReadError:
                await self._process.wait()
                self._process = None
                if self._deadline is None:
                    self._deliver(request, Checked(request.file, [Row(request.file, 0, "error", _STOPPED)]))
            if self._deadline:
                self._deadline.cancel()
            self._current = self._deadline = None

    def _send(self, request: Request | None) -> None:
        assert self._process and self._process.stdin
        self._process.stdin.write(framed(request))

    async def _answer(self) -> Checked | None:
        assert self._process and self._process.stdout
        length = int.from_bytes(await self._process.stdout.readexactly(4))
        answer: Checked | None = pickle.loads(await self._process.stdout.readexactly(length))
        return answer

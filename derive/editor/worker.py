"""The process that checks for an editor. It takes one request at a time, and any other line cancels that."""

from __future__ import annotations

import gc
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import BinaryIO

from derive.check.cancelling import Cancelled, cancelled_when
from derive.check.service import prepare_for_edits
from derive.editor.requests import Request, framed
from derive.report.checking import Checked
from derive.report.editing import Editing

_IDLE = 3  # seconds with no request, after which a collection of all garbage is unlikely to hold one up


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a proof file prints or reads must not touch the pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    waiting: SimpleQueue[Request | None] = SimpleQueue()
    Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    editing = Editing()
    gc.set_threshold(2_000_000)
    send = partial(_send, answers)
    while True:
        if (request := _next(waiting)) is None:
            continue  # the cancelled request had finished already
        with suppress(Cancelled), cancelled_when(lambda: not waiting.empty()):
            send(_answer(editing, request, send))
        send(None)
        prepare_for_edits()


def _next(waiting: SimpleQueue[Request | None]) -> Request | None:
    with suppress(Empty):
        return waiting.get(timeout=_IDLE)
    gc.collect()
    return waiting.get()


def _listen(requests: BinaryIO, waiting: SimpleQueue[Request | None]) -> None:
    while length := int.from_bytes(requests.read(4)):
        waiting.put(pickle.loads(requests.read(length)))
    os._exit(0)  # the editor has gone, whatever the proof file is doing


def _answer(editing: Editing, request: Request, early: Callable[[Checked], None]) -> Checked:
    if request.text is None:
        return editing.proof(request.file, early=early)
    if request.models_changed:
        editing.forget_models()
    checked = editing.notes(request.file, request.text, with_model=request.may_run_model, early=early)
    for row in checked.rows:
        row.tex = None
    return checked


def _send(answers: BinaryIO, checked: Checked | None) -> None:
    answers.write(framed(checked))
    answers.flush()


if __name__ == "__main__":
    with suppress(BrokenPipeError):  # the editor has gone
        serve()

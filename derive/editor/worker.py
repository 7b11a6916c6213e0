"""The process that checks for an editor. It takes one request at a time, and any other line cancels that."""

from __future__ import annotations

import gc
import os
import pickle
from collections.abc import Iterator
from dataclasses import replace
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from derive.check.cancelling import Cancelled, cancelled_when
from derive.editor.requests import Request, framed
from derive.report.checking import Checked
from derive.report.editing import Editing


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a proof file prints or reads must not touch the pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    waiting: SimpleQueue[Request | None] = SimpleQueue()
    Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    editing = Editing()
    gc.set_threshold(2_000_000)
    while True:
        if (request := waiting.get()) is None:
            continue  # the cancelled request had finished already
        try:
            with cancelled_when(lambda: not waiting.empty()):
                for checked in _answers(editing, request):
                    _send(answers, checked)
        except Cancelled:
            pass
        _send(answers, None)
        if waiting.empty():
            gc.collect(1)


def _listen(requests: BinaryIO, waiting: SimpleQueue[Request | None]) -> None:
    while length := int.from_bytes(requests.read(4)):
        waiting.put(pickle.loads(requests.read(length)))
    os._exit(0)  # the editor has gone, whatever the proof file is doing


def _answers(editing: Editing, request: Request) -> Iterator[Checked]:
    if request.text is None:
        yield from editing.proof(request.file)
        return
    if request.models_changed:
        editing.forget_models()
    checked = editing.notes(request.file, request.text, with_model=request.may_run_model)
    yield replace(checked, rows=[replace(row, tex=None) for row in checked.rows])


def _send(answers: BinaryIO, checked: Checked | None) -> None:
    answers.write(framed(checked))
    answers.flush()


if __name__ == "__main__":
    serve()

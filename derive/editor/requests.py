"""What the server asks of its workers."""

import pickle
from typing import NamedTuple


class Request(NamedTuple):
    file: str
    text: str | None = None  # of notes, as the editor has them; a proof file is read as it was saved
    may_run_model: bool = False
    models_changed: bool = False


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(4) + data

"""Finding the author's line, below which all frames are ours or a library's."""

import sys
from opcode import opmap
from os import PathLike
from pathlib import Path
from types import FrameType

from derive.check.places import Call, Place, Source
from derive.document.recording.cells import running_cell

sources: dict[str, Source] = {}  # of the files that we have compiled and are running


def is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("derive", "contextlib", "functools")


def here() -> Place:
    """The call in the author's file that is running."""
    frame = sys._getframe(1)
    while is_ours(frame) and frame.f_back:
        frame = frame.f_back
    code = frame.f_code
    return Place(code.co_filename, frame.f_lineno, Call(code, frame.f_lasti, sources.get(code.co_filename)))


def author_takes_result(caller: FrameType) -> bool:
    """Whether this is the author's frame, and the call that it is making is more than a line of its own."""
    if is_ours(caller):
        return False
    following = caller.f_code.co_code[caller.f_lasti + 2 :: 2]
    return next(code for code in following if code != opmap["CACHE"]) != opmap["POP_TOP"]


def beside_source(file: str | PathLike[str]) -> Path:
    """A file that the author names is sought from the proof file's folder, or from a notebook's working folder."""
    return (Path(here().file).parent if running_cell()[0] is None else Path()) / file

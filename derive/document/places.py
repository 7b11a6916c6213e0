"""Finding the author's line, below which all frames are ours or a library's."""

import os
import sys
from functools import cache
from opcode import opmap
from pathlib import Path
from types import FrameType

from derive.document.items import Place

_LIBRARIES = Path(os.__file__).parent, Path(__file__).parents[1]  # Python's own, and this package


def is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("derive", "contextlib", "functools")


def here() -> Place:
    """The line of the author's file that is running."""
    frame = sys._getframe(1)
    while is_ours(frame) and frame.f_back:
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


def author_takes_result(caller: FrameType) -> bool:
    """Whether this is the author's frame, and the call that it is making is more than a line of its own."""
    if is_ours(caller):
        return False
    following = caller.f_code.co_code[caller.f_lasti + 2 :: 2]
    return next(code for code in following if code != opmap["CACHE"]) != opmap["POP_TOP"]


def is_installed(file: str) -> bool:
    """Whether the file is part of Python or of an installed package, and so is not one that the author edits."""
    return _is_library(os.path.dirname(os.path.abspath(file)))


@cache
def _is_library(name: str) -> bool:
    folder = Path(name)
    if folder in _LIBRARIES or folder.name in ("site-packages", "dist-packages"):
        return True
    # With pip's --target, packages are installed in a folder of any name.
    if folder.name.isidentifier() and any(folder.parent.glob(f"{folder.name}-*.dist-info")):
        return True
    return folder != folder.parent and _is_library(str(folder.parent))

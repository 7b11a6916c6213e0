"""What IPython tells us of the cell that is running."""

import sys
from collections.abc import Hashable
from types import FrameType
from typing import Any, NamedTuple


class Cell(NamedTuple):
    """One run of a cell. Outside a notebook there is a single one, with no id."""

    id: str | None = None  # its text, if the front end sends no id
    run: Hashable = None
    text: str = ""
    deleted: tuple[str, ...] = ()  # the ids of the cells that were deleted since the last run of any

    def __str__(self) -> str:
        first = self.text.strip().partition("\n")[0]
        return f"the cell that starts “{first[:40]}{'…' * (len(first) > 40)}”"


def ipython() -> Any:
    module = sys.modules.get("IPython")
    return module.get_ipython() if module else None


def running_cell() -> Cell:
    shell = ipython()
    # A module runs only once, so what it records cannot belong to the cell that imports it.
    if shell is None or _is_importing():
        return Cell()
    # A kernel's request also covers the cells that a magic such as %%capture runs inside this one.
    if request := getattr(shell, "parent_header", None):
        if request["header"]["msg_type"] != "execute_request":
            return Cell()
        told, text = request.get("metadata") or {}, request["content"]["code"]
        return Cell(told.get("cellId") or text, request["header"]["msg_id"], text, (*(told.get("deletedCells") or ()),))
    result = shell.displayhook.exec_result or shell.last_execution_result
    if result is None:
        return Cell()
    return Cell(result.info.cell_id or result.info.raw_cell, result.execution_count, result.info.raw_cell)


def _is_importing() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame is not None and frame.f_globals.get("__name__") != "__main__" and bool(frame.f_globals.get("__spec__"))

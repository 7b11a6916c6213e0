"""Which subject a theorem or a tactic is of. They are tried in the order of the manifest, and not of import."""

import sys
from types import FrameType

PLACES: dict[str, int] = {}  # of each subject in the manifest, which fills this in
_PACKAGE = "derive.subjects."


def subject_being_imported() -> str:
    """Empty for the engines' own files."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return subject_of(frame.f_globals.get("__name__", "") if frame else "")


def subject_of(module: str) -> str:
    return module.split(".")[2] if module.startswith(_PACKAGE) else ""


def place_of(subject: str) -> int:
    return PLACES.get(subject, -1)

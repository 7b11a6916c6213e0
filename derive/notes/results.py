"""What checking notes gives: a verdict for each step, with its place, and its repair or why it went unread."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.check.places import Span


class NoteRepair(NamedTuple):
    """One small change to the notes, after which the kernel proves the step."""

    words: str  # as in "a transpose is missing on X"
    span: Span | None = None  # what to replace; None if a macro wrote it, or it stands in several places
    text: str = ""  # the TeX to put there


@dataclass
class NoteStep:
    """One relation sign, at `file`, `line` and `column`; or a formula in which none was read."""

    file: str
    line: int
    column: int
    verdict: str  # proved, refuted, invalid, doubtful, undecided, assumed or unread
    message: str = ""
    warnings: list[str] = field(default_factory=list)
    cell: int | None = None
    span: Span | None = None  # the sign and its right side, with its left side if it starts a chain
    repair: NoteRepair | None = None  # always, if it is doubtful
    cause: str = ""  # if it is unread: a few words that name no symbol or line, to group steps by
    directive: str = ""  # if it is unread: one that would help, without `derive:`
    tex: str = ""  # the step on its own, with both its sides, and macros expanded
    shapes: dict[str, str] = field(default_factory=dict)  # of each symbol, as in "n × p matrix, random"
    rests_on: list[int] = field(default_factory=list)  # the earlier lines that its proof used, where they are known


class Early(NamedTuple):
    """Who wants the steps down to a line, without waiting for those after it."""

    line: int
    tell: Callable[[list[NoteStep]], None]

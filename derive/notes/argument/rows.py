"""What the judge of one claim is told, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.notes.argument.context import Extent
from derive.notes.argument.cues import Stance
from derive.notes.inference.claims import Claim
from derive.notes.results import NoteRepair


class Ruling(NamedTuple):
    verdict: str
    message: str = ""
    warnings: Sequence[str] = ()
    repair: NoteRepair | None = None
    cause: str = ""
    directive: str = ""
    shapes: Mapping[str, str] | None = None
    lines: Sequence[int] = ()  # that it rests on


@dataclass
class Row:
    """A claim that has been judged, for the ones after it."""

    claim: Claim
    line: int
    verdict: str
    slip: int | None = None  # the line of the slip that it makes or inherits
    solved: bool = False  # it is an equation to solve, or follows from one


@dataclass
class Setting:
    line: int
    stance: Stance
    extent: Extent
    foreign: str | None = None  # why the formula may have letters of its own
    premise: bool = False  # an arrow leads on from it
    announced: bool = False  # it is in the statement of a result, ahead of the proof
    above: Row | None = None  # the equation before it in the same display
    previous: Row | None = None  # the equation before it, wherever that is
    chain: list[Row] = field(default_factory=list)  # the links before it

    @property
    def inline(self) -> bool:
        return self.extent.inline

"""What each cell of a notebook has added to a handout, and which of those parts still stand.

A kernel is never told where a cell is. So parts are in the order in which their cells first ran, until one needs more.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from derive.check.commands import Command, Question
from derive.check.places import Place
from derive.document.items import Assumption, Item, Section, Step, Text, Theorem, Values
from derive.document.recording.cells import Cell
from derive.terms.nodes import Function, Symbol
from derive.terms.sizes import Size
from derive.terms.statements import Statement

Named = Symbol | Function


class Task(NamedTuple):
    """A command, with the things on the page that its result belongs to."""

    command: Command
    steps: Sequence[Step] = ()
    item: Theorem | Values | None = None  # for `Apply`, the theorem that it applies


@dataclass(eq=False)
class Part:
    """What one run of a cell added. A proof file is a single part."""

    cell: Cell
    items: list[Item] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    declared: list[Named] = field(default_factory=list)
    theorems: list[Theorem] = field(default_factory=list)  # those that have ended, inner ones too
    axes: list[Size] = field(default_factory=list)  # those whose numbering it fixed
    data: dict[Symbol, list[list[Fraction]]] | None = None
    labels: dict[str, Place] = field(default_factory=dict)
    references: list[tuple[str, Place]] = field(default_factory=list)
    errors: dict[object, tuple[Place, str]] = field(default_factory=dict)  # such as a call that lacks its other half
    uses: dict[Named | Theorem, None] = field(default_factory=dict)  # of this handout, in order
    borrows: list[Theorem] = field(default_factory=list)  # from other handouts
    numberings: set[tuple[Size, int]] = field(default_factory=set)  # that its entries were written in
    told: set[object] = field(default_factory=set)  # the verdicts that the author has seen
    follows_content: bool = False  # whether an earlier run of its cell added anything

    @property
    def names(self) -> dict[str, Named]:
        """Those that it declares outside theorems."""
        local = {subject for theorem in self.theorems for subject in theorem.declared}
        return {str(subject.name): subject for subject in self.declared if subject not in local}

    @property
    def gives(self) -> set[Named | Theorem]:
        return {*self.declared, *self.theorems}

    @property
    def has_content(self) -> bool:
        checks = any(not isinstance(task.command, Question) for task in self.tasks)
        return bool(self.items or self.declared or checks or self.data)

    @property
    def assumes(self) -> bool:
        return any(isinstance(item, Assumption) for item in self.items)

    @property
    def has_steps(self) -> bool:
        """Or anything else whose check can rest on an assumption."""
        prose = (piece for item in self.items if isinstance(item, Text) for piece in item.prose)
        others = (item for item in self.items if not isinstance(item, Assumption | Section | Text))
        return any(others) or any(isinstance(piece, Statement) for piece in prose)


def out_of_date(parts: Iterable[Part], origins: Mapping[Size, int]) -> dict[Part, str]:
    """The parts that count for nothing in this order, each with the reason."""
    given: set[Named | Theorem] = set()
    names: set[str] = set()
    reasons = {}
    for part in parts:
        if part.cell.id is not None and (reason := _reason(part, given, names, origins)):
            reasons[part] = reason
        else:
            given |= part.gives
            names.update(part.names)
    return reasons


def _reason(part: Part, given: set[Named | Theorem], names: set[str], origins: Mapping[Size, int]) -> str | None:
    own = part.gives
    lacking = [each for each in part.uses if each not in given and each not in own]
    lacking += [theorem for theorem in part.borrows if theorem.withdrawn]
    if lacking:
        name = f"a {lacking[0].kind}" if isinstance(lacking[0], Theorem) else lacking[0].name
        return f"uses {name}, which has since been changed or removed"
    if taken := names.intersection(part.names):
        return f"declares {min(taken)}, as another cell does"
    if any(origins.get(length, 1) != origin for length, origin in part.numberings):
        return "takes entries on an axis that has since been numbered anew"
    return None


def postponed(parts: list[Part], part: Part) -> list[Part]:
    """The order in which this part comes after all the others, except those that may rest on it."""
    position = parts.index(part)
    ahead, behind = parts[:position], [part]
    given, assumed = part.gives, part.assumes
    for later in parts[position + 1 :]:
        if not given.isdisjoint(later.uses) or (assumed and later.has_steps):
            behind.append(later)
            given, assumed = given | later.gives, assumed or later.assumes
        else:
            ahead.append(later)
    return ahead + behind

"""The lengths of axes, as unknowns that a formula ties together."""

from __future__ import annotations

from derive.notes.local.expressions import Expr


class Misfit(Exception):  # noqa: N818
    """Shapes do not fit."""

    where: Expr | None = None  # the smallest part that does not


class Axis:
    """Unless it is `loose`, as that of a 0 is, an unknown length is general: it cannot be made 1."""

    def __init__(
        self, size: Expr | None = None, parts: tuple[Axis, ...] = (), op: str = "", loose: bool = False
    ) -> None:
        self.size, self.parts, self.op, self.loose = size, parts, op, loose
        self.settled = False  # terms have been built with it
        self._same: Axis | None = None

    @property
    def root(self) -> Axis:
        axis = self
        while axis._same is not None:
            axis = axis._same
        return axis

    @property
    def is_unit(self) -> bool:
        return self.root is UNIT

    def _holds(self, other: Axis) -> bool:
        return any(part.root is other or part.root._holds(other) for part in self.parts)

    def _flat(self) -> list[Axis]:
        roots = [part.root for part in self.parts]
        return [each for root in roots for each in (root._flat() if root.op == self.op else [root])]

    def tie(self, other: Axis) -> None:
        first, second = sorted((self.root, other.root), key=Axis._definiteness)
        if first is second:
            return
        if first.parts and second.parts:
            pairs = first._flat(), second._flat()
            if first.op != second.op or len(pairs[0]) != len(pairs[1]):
                raise Misfit
            for one, another in zip(*pairs, strict=True):
                one.tie(another)
        elif (
            (second is UNIT and not first.loose)
            or (first.size and second.size)
            or (first.settled and (second.settled or second._definiteness() > 1))
            or second._holds(first)
        ):
            raise Misfit
        first._same = second

    def _definiteness(self) -> float:
        return (
            4
            if self is UNIT
            else 3
            if self.parts
            else 2
            if self.size
            else 1.5
            if self.settled
            else 0
            if self.loose
            else 1
        )


UNIT = Axis()


def combined(op: str, parts: list[Axis]) -> Axis:
    """Their sum, or with "mul" their product."""
    parts = [part for part in parts if op == "add" or not part.is_unit] or [UNIT]
    return parts[0] if len(parts) == 1 else Axis(parts=tuple(parts), op=op)

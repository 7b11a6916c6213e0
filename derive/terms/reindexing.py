"""The same term at other values of its indices."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self
from weakref import WeakValueDictionary

from derive.terms.errors import UsageError
from derive.terms.families import Family, family_of, free_variant, positions_of, size_of
from derive.terms.nodes import Node, Symbol, Term, as_term
from derive.terms.notation import Pattern
from derive.terms.registry import BINDERS, BY_LINEARITY, Growth, Operator
from derive.terms.shapes import like_first
from derive.terms.statements import Ge, Le
from derive.terms.substitute import Substitution

_placed: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


class IndexedName(Symbol):
    """A name that is defined with free indices. It is called with a position for each."""

    __slots__ = ()

    def __call__(self, *positions: Any) -> Term:  # type: ignore[override]
        if len(positions) != len(indices := self.indices):
            raise UsageError(f"{self.name} is written {self.name}({', '.join(index.name for index in indices)})")
        return Reindexing(dict(zip(indices, map(as_term, positions), strict=True)))(self)

    def __getitem__(self, key: Any) -> Term:
        if self.is_scalar and not self.fault:
            places = ", ".join(map(str, key if isinstance(key, tuple) else [key]))
            raise UsageError(
                f"{self.name} is a scalar, with no entries: write {self.name}({places}) for it at {places}"
            )
        return super().__getitem__(key)


class Placed(Symbol):
    """Such a name, its `original`, at other positions. It is itself a defined name."""

    __slots__ = ("positions",)
    positions: tuple[Term, ...]

    def __new__(cls, original: Symbol, positions: tuple[Term, ...]) -> Self:
        self: Self | None = _placed.get((original, positions))
        if self is None:
            moving = Reindexing(dict(zip(original.indices, positions, strict=True)))
            body = moving(original.body)
            for index, position in moving.values.items():
                low, high = moving(index.low), moving(index.high)
                if not all(size_of(gap).is_never_below(0) for gap in (position - low, high - position)):
                    body = Term("defined_at", (body, position, low, high))
            self = super().__new__(cls, original.name, "defined", body=body, tex=original.tex, home=original.home)
            self.original, self.positions = original, positions
            _placed[original, positions] = self
        return self


def subscripts_of(name: Symbol) -> dict[Symbol, Term]:
    """The free indices of a defined name, each with its position."""
    if isinstance(name, Placed):
        return dict(zip(name.original.indices, name.positions, strict=True))
    return {index: index for index in name.indices} if name.kind == "defined" else {}


class Reindexing(Substitution):
    """Positions for free indices. A bound index gives way to another if its range changes, or it would capture one."""

    def __init__(self, values: Mapping[Symbol, Term]) -> None:
        if unfit := [position for position in values.values() if position.size is None]:
            raise UsageError(f"a subscript is an index, a whole number or a size, and {unfit[0]} is none of these")
        super().__init__({index: position for index, position in values.items() if position is not index})

    def other(self, symbol: Symbol) -> Term:
        if symbol.kind != "defined" or symbol.symbols.isdisjoint(self.values):
            return symbol
        name = symbol.original if isinstance(symbol, Placed) else symbol
        positions = tuple(map(self, subscripts_of(symbol).values()))
        return name if list(positions) == name.indices else Placed(name, positions)

    def _above(self, node: Node) -> Node:
        if node.symbols.isdisjoint(self.values):
            return node
        if node.op not in BINDERS:
            return super()._above(node)
        index = node.args[1]
        values = {each: position for each, position in self.values.items() if each in node.symbols}
        taken = node.symbols.difference(values).union(*(position.symbols for position in values.values()))
        low, high = self(index.low), self(index.high)
        unchanged = (low, high) == (index.low, index.high) and all(each.name != index.name for each in taken)
        inner = Reindexing({**values, index: index if unchanged else free_variant(index, low, high, taken)})
        return node.with_args(tuple(map(inner, node.args)))


class OfMembers(Substitution):
    """The value of a family may be a term in its indices, which is then that of its general member."""

    def own_indices(self, family: Family) -> list[Term]:
        return list(family.over)

    def _above(self, node: Node) -> Node:
        if (family := family_of(node)) is None:
            return super()._above(node)
        value: Term = self(family)
        positions = [self(position) for position in node.args[1:]]
        if isinstance(value, Family):
            return value(*positions)
        pairs = zip(self.own_indices(family), positions, strict=True)
        return Reindexing({index: at for index, at in pairs if isinstance(index, Symbol) and index.kind == "index"})(
            value
        )


def covers_family(member: Term) -> bool:
    """Whether it is a member that runs over the whole of its family, as its indices run."""
    if (family := family_of(member)) is None:
        return False
    places = family.places(positions_of(member))
    indices = [position.symbol for position in places.values()]
    if len({*indices}) < len(indices) or any(index is None or index.kind != "index" for index in indices):
        return False
    ends = ((getattr(at.symbol, end), getattr(own, end)) for own, at in places.items() for end in ("low", "high"))
    return all(size_of(end) is size_of(own).replaced(places) for end, own in ends)


# A defined name at a position, which has to lie between the two ends that follow it.
DEFINED_AT = Operator(
    name="defined_at",
    shape=like_first,
    exists=lambda term, position, low, high: [Ge(position, low), Le(position, high)],
    binds=None,
    linear=(0,),
    derivative=BY_LINEARITY,
    growth=Growth.POLYNOMIAL,
    continuous=True,
    notation=Pattern("(#1)", read=None, parts=lambda term, *_: [term]),
    sympy=None,
)

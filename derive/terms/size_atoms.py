"""The parts of a size that are not declared symbols: a member m(g) of a family of sizes, and a sum of such members.

Equal ones are one object, whatever their bound indices were called.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from functools import cache
from itertools import count
from math import prod
from typing import Any, Self
from weakref import WeakValueDictionary

from derive.terms.sizes import ONE, Atom, Powers, Size, Symbol, place

_serials = count(1 << 60)  # after every declared symbol
_made: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


class NoSuchMember(LookupError):  # noqa: N818
    """An instance has no size at these positions."""


class _Shared(Atom):
    levels: int  # how many sums are nested in it

    def __new__(cls, *parts: Any) -> Self:
        atom: Self | None = _made.get((cls, *parts))
        if atom is None:
            atom = _made[cls, *parts] = object.__new__(cls)
            atom.serial = next(_serials)
            atom._settle(*parts)
        return atom

    @abstractmethod
    def _settle(self, *parts: Any) -> None: ...


class MemberSize(_Shared):
    """Made from a family and its positions."""

    def _settle(self, *parts: Any) -> None:
        self.family, *self.positions = parts
        self.symbols = self.family.symbols.union(*(position.symbols for position in self.positions))
        self.levels = max(map(_levels, self.positions))

    def replaced(self, values: Mapping[Symbol, Any]) -> Size:
        return place(MemberSize(self.family, *(position.replaced(values) for position in self.positions)))

    def at(self, values: Mapping[Symbol, int]) -> int:
        element = self.family.element(tuple(position.at(values) for position in self.positions))
        if element not in values:
            raise NoSuchMember(f"there is no {element}")
        return values[element]

    def written(self) -> Any:
        return self.family(*self.positions)


class _Bound:
    """What a series binds. One that holds others has a higher level, so that none captures another's."""

    kind = "index"

    def __init__(self, level: int) -> None:
        self.serial, self.symbols = -level, frozenset({self})


_bound = cache(_Bound)
_SPARE = _Bound(0)


class Series(_Shared):
    """Sizes numbered from 1 to a count, which is at least 1. As part of a size it stands for their sum."""

    def _settle(self, *parts: Any) -> None:
        self.count, self.general, self.bound = parts
        self.symbols = self.count.symbols | (self.general.symbols - {self.bound})
        self.levels = max(-self.bound.serial, _levels(self.count))

    @staticmethod
    def of(general: Size, index: Symbol, low: Size, length: Size) -> Series:
        bound = _bound(_levels(general) + 1)
        return Series(length, general.replaced({index: place(bound) + low - 1}), bound)

    def term(self, position: Size) -> Size:
        found: Size = self.general.replaced({self.bound: position})
        return found

    def moved(self, values: Mapping[Symbol, Any]) -> Series:
        return Series.of(self.term(place(_SPARE)).replaced(values), _SPARE, ONE, self.count.replaced(values))

    def total(self) -> Size:
        """Its sum, in which only products of the members that vary are left under a Σ."""
        parts = []
        for powers, coefficient in self.general.parts:
            varying = tuple(atom for atom in powers if self.bound in place(atom).symbols)
            rest = prod((place(atom) for atom in powers if atom not in varying), start=Size.of(coefficient))
            parts.append(rest * (self._total_of(varying) if varying else self.count))
        return sum(parts, Size.of(0))

    def _total_of(self, varying: Powers) -> Size:
        product = Size({varying: 1})
        if self.count is ONE:
            return product.replaced({self.bound: ONE})
        return place(Series.of(product, self.bound, ONE, self.count))

    def replaced(self, values: Mapping[Symbol, Any]) -> Size:
        return self.moved(values).total()

    def at(self, values: Mapping[Symbol, int]) -> int:
        inner, total = dict(values), 0
        for position in range(1, self.count.at(values) + 1):
            inner[self.bound] = position
            total += self.general.at(inner)
        return total

    def written(self) -> Any:
        families = (symbol for symbol in self.general.symbols if getattr(symbol, "over", ()))
        return min(families, key=lambda family: family.serial).summed(self)


def _levels(size: Size) -> int:
    return max((atom.levels for atom in size.atoms if isinstance(atom, _Shared)), default=0)


def total_size(general: Size, index: Symbol) -> Size | None:
    """The sum of a size over the index, if that is a size."""
    if not general.is_length or not index.count.at_least(1):
        return None
    return Series.of(general, index, index.low.size, index.count).total()

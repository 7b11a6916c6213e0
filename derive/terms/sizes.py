"""Sizes and positions: polynomials with integer coefficients in declared sizes and indices."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import prod
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

Symbol: TypeAlias = Any  # a size or an index from `nodes.py`, or an `Atom`
Powers = tuple[Symbol, ...]  # one monomial: its symbols in order of declaration, repeated for a power

MAX_DEGREE = 8
_REMEMBERED = 1024
_made: WeakValueDictionary[frozenset[tuple[Powers, int]], Size] = WeakValueDictionary()


class Atom(ABC):
    """A size, at least 1, that is built from declared symbols in some other way than by sums and products."""

    kind = "size"
    serial: int
    symbols: frozenset[Symbol]

    @abstractmethod
    def at(self, values: Mapping[Symbol, int]) -> int: ...

    @abstractmethod
    def replaced(self, values: Mapping[Symbol, Any]) -> Size: ...

    @abstractmethod
    def written(self) -> Any:
        """As a term."""

    def __repr__(self) -> str:
        return str(self.written())


class Size:
    """Equal polynomials are one object, so sizes compare with `is` or `==`."""

    __slots__ = ("__weakref__", "atoms", "indices", "least", "number", "parts", "symbol", "symbols")
    parts: tuple[tuple[Powers, int], ...]
    number: int | None
    least: int | None  # its value with every size at 1, if it evidently grows from there
    symbol: Symbol | None  # the one that it is
    atoms: frozenset[Symbol]  # what it is a polynomial in
    symbols: frozenset[Symbol]  # the declared ones among those, or inside them
    indices: frozenset[Symbol]  # those of its symbols, and those that their ranges depend on

    def __new__(cls, coefficients: Mapping[Powers, int]) -> Size:
        key = frozenset(part for part in coefficients.items() if part[1])
        size = _made.get(key)
        if size is None:
            size = _made[key] = object.__new__(cls)
            size.parts = tuple(sorted(key, key=lambda part: (-len(part[0]), [s.serial for s in part[0]])))
            size.atoms = frozenset(atom for powers, _ in key for atom in powers)
            size.symbols = frozenset(s for a in size.atoms for s in (a.symbols if isinstance(a, Atom) else (a,)))
            around = (s for index in size.symbols if index.kind == "index" for s in index.symbols)
            size.indices = frozenset(s for s in around if s.kind == "index")
            size.number = None if size.symbols else coefficients.get((), 0)
            grows = all(c > 0 and all(s.kind == "size" for s in powers) for powers, c in key if powers)
            size.least = sum(coefficients.values()) if grows else None
            alone = len(key) == 1 and size.parts[0][1] == 1 and len(size.parts[0][0]) == 1
            size.symbol = size.parts[0][0][0] if alone else None
        return size

    @staticmethod
    @lru_cache(_REMEMBERED)
    def of(value: Size | int) -> Size:
        return value if isinstance(value, Size) else Size({(): value})

    @lru_cache(_REMEMBERED)  # noqa: B019
    def __add__(self, other: Size | int) -> Size:
        total = dict(self.parts)
        for powers, coefficient in Size.of(other).parts:
            total[powers] = total.get(powers, 0) + coefficient
        return Size(total)

    @lru_cache(_REMEMBERED)  # noqa: B019
    def __neg__(self) -> Size:
        return Size({powers: -coefficient for powers, coefficient in self.parts})

    @lru_cache(_REMEMBERED)  # noqa: B019
    def __sub__(self, other: Size | int) -> Size:
        return self + -Size.of(other)

    @lru_cache(_REMEMBERED)  # noqa: B019
    def __mul__(self, other: Size | int) -> Size:
        total: dict[Powers, int] = {}
        for left, a in self.parts:
            for right, b in Size.of(other).parts:
                powers = tuple(sorted(left + right, key=lambda symbol: symbol.serial))
                total[powers] = total.get(powers, 0) + a * b
        return Size(total)

    def at(self, values: Mapping[Symbol, int]) -> int:
        total = 0
        for powers, part in self.parts:
            for atom in powers:
                part *= values[atom] if atom in values else _value(atom, values)
            total += part
        return total

    def replaced(self, values: Mapping[Symbol, Any]) -> Size:
        """With these sizes for those of its symbols that have one."""
        if self.symbols.isdisjoint(values):
            return self
        if (symbol := self.symbol) is not None:
            found: Size = values[symbol] if symbol in values else symbol.replaced(values)
            return found
        parts = (prod((place(s).replaced(values) for s in powers), start=Size.of(c)) for powers, c in self.parts)
        return sum(parts, Size.of(0))

    def at_least(self, bound: int) -> bool:
        """Whether the bound is evident: no symbol has a negative coefficient, and it holds with every size at 1."""
        return self.least is not None and self.least >= bound

    def is_never_below(self, bound: int, has_values: Callable[[Symbol], bool] = lambda index: True) -> bool:
        """Whether the bound is evident once each index is at the worse end of its range."""
        worst = self
        while linear := [(p[0], c) for p, c in worst.parts if len(p) == 1 and p[0].kind == "index"]:
            index, c = linear[-1]
            if c < 0 and not has_values(index):
                return False
            worst += ((index.low if c > 0 else index.high).size - place(index)) * c
        return worst.at_least(bound)

    @property
    def is_length(self) -> bool:
        """Whether it can be that of an axis, which depends on an index only through a family of sizes."""
        return self.least is not None or all(atom.kind == "size" for atom in self.atoms)

    def __repr__(self) -> str:
        text = ""
        for powers, coefficient in sorted(self.parts, key=lambda part: part[1] < 0):
            factor = str(abs(coefficient)) if abs(coefficient) != 1 or not powers else ""
            text += (" − " if coefficient < 0 else " + ") + factor + "".join(map(str, powers))
        return "−" * text.startswith(" −") + text[3:] if text else "0"


def _value(atom: Symbol, values: Mapping[Symbol, int]) -> int:
    return atom.at(values) if isinstance(atom, Atom) else values[atom]


@lru_cache(_REMEMBERED)
def place(symbol: Symbol) -> Size:
    """A size or an index, as a polynomial."""
    return Size({(symbol,): 1})


ONE = Size.of(1)
Shape = tuple[Size, Size]
SCALAR: Shape = (ONE, ONE)


def modest_product(*factors: Size) -> Size | None:
    """Nested powers would otherwise grow a polynomial, or a number, without bound."""
    total = ONE
    for factor in factors:
        total *= factor
        if len(total.parts) > 100 or any(len(p) > MAX_DEGREE or c.bit_length() > 4000 for p, c in total.parts):
            return None
    return total

"""Families of symbols, and their members."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self
from weakref import WeakValueDictionary

from derive.terms.errors import UsageError
from derive.terms.looks import latex_of_name
from derive.terms.nodes import Kind, Node, Symbol, Term, as_term, number, size_term, walk
from derive.terms.notation import OWN, Pattern
from derive.terms.registry import BINDERS, Growth, Operator, always
from derive.terms.shapes import Misfit
from derive.terms.size_atoms import Series
from derive.terms.sizes import ONE, Shape, Size, place
from derive.terms.statements import Ge, Statement

Positions = tuple[int, ...]
_variants: WeakValueDictionary[tuple[Any, ...], Symbol] = WeakValueDictionary()


class Family(Symbol):
    """One symbol for each value of the indices `over`. Its shape is that of the member at those indices.

    A size among them makes it a sequence, of which a step sees the member at that size alone. A family is no term by
    itself, so it has a fault, which its members do not inherit.
    """

    __slots__ = ("_elements", "over")
    _elements: dict[Positions, Element]

    def __new__(cls, name: str, kind: Kind, shape: Shape, over: tuple[Symbol, ...], **more: Any) -> Self:
        self = super().__new__(cls, name, kind, shape, **more)
        self.over, self.size, self._elements = over, None, {}
        self.symbols = self.symbols.union(*(each.symbols for each in over)).difference(self.running)
        self.fault = f"{name} is a family: write {self._spelt} for a member"
        return self

    @property
    def running(self) -> list[Symbol]:
        """The indices that it runs over."""
        return [each for each in self.over if each.kind == "index"]

    @property
    def _spelt(self) -> str:
        return f"{self.name}({', '.join(each.name for each in self.over)})"

    def __call__(self, *positions: Any) -> Term:  # type: ignore[override]
        if len(positions) != len(self.over):
            raise UsageError(f"a member of {self.name} is written {self._spelt}")
        terms = tuple(map(as_term, positions))
        for size, term in zip(self.over, terms, strict=True):
            if size.kind == "size" and term.size is not size.size:
                raise UsageError(f"{self.name} is a sequence in {size}, and a step is about one {size}: not {term}")
        return Term("member", (self, *terms))

    def __getitem__(self, key: Any) -> Term:
        raise UsageError(f"{self.name} is a family: write {self._spelt} for a member, and take entries of that")

    def twin(self, kind: Kind | None = None) -> Symbol:
        more = {"positive": self.positive, "moments": self.moments, "tex": self.tex, "home": self.home}
        twin = Family(self.name, kind or self.kind, self.shape, self.over, **more)
        twin.original = self
        return twin

    def places(self, positions: Sequence[Size]) -> dict[Symbol, Size]:
        return {index: at for index, at in zip(self.over, positions, strict=True) if index.kind == "index"}

    def shape_at(self, positions: Sequence[Size]) -> Shape:
        places = self.places(positions)
        return self.shape[0].replaced(places), self.shape[1].replaced(places)

    def margins(self, positions: Sequence[Size]) -> list[Size]:
        """None is negative just when there is a member at these positions."""
        places = self.places(positions)
        ends = ((at, size_of(index.low), size_of(index.high)) for index, at in places.items())
        return [gap for at, low, high in ends for gap in (at - low.replaced(places), high.replaced(places) - at)]

    def element(self, positions: Positions) -> Element:
        if positions not in self._elements:
            self._elements[positions] = Element(self, positions)
        return self._elements[positions]

    def elements(self, whole: Mapping[Symbol, int]) -> list[Element]:
        """All its members at these sizes, in order."""
        return [self.element(tuple(there[each] for each in self.over)) for there in settings(self.running, whole)]

    def summed(self, series: Series) -> Term:
        """A series of sizes as a `Sum`, over an index like one of its own."""
        alike = [index for index in self.running if index.count is series.count] or self.running
        low = alike[0].low if alike[0].count is series.count else number(1)
        index = free_variant(alike[0], low, size_term(size_of(low) + series.count - 1), series.symbols)
        return Term("sum", (size_term(series.term(place(index) - size_of(low) + 1)), index), False)


class Element(Symbol):
    """The member at positions that are numbers, as a symbol of its own. An instance is built from these."""

    __slots__ = ("family", "positions")
    family: Family
    positions: Positions

    def __new__(cls, family: Family, positions: Positions) -> Self:
        name = "_".join([family.name, *map(str, positions)])
        shape = family.shape_at([Size.of(position) for position in positions])
        more = {"positive": family.positive, "moments": family.moments, "home": family.home}
        self = super().__new__(cls, name, family.kind, shape, **more)  # type: ignore[arg-type]
        self.family, self.positions = family, positions
        return self


class Table(Symbol):
    """A family as data give it: a row for each value of its first index."""

    __slots__ = ("family",)
    family: Family


@lru_cache(maxsize=256)
def table_of(family: Family) -> Table:
    lengths = [*(index.count for index in family.running), *(size for size in family.shape if size is not ONE)]
    if (
        family.kind == "size"
        or not 0 < len(family.running) <= len(lengths) <= 2
        or any(size.indices for size in lengths)
    ):
        raise UsageError(f"data for {family.name} would be no table: that takes rows of one length, one for each index")
    table = Table(family.name, family.kind, (*lengths, ONE)[:2], tex=family.tex, home=family.home)  # type: ignore[arg-type]
    table.family = family
    return table


def settings(indices: Sequence[Symbol], whole: Mapping[Symbol, int]) -> Iterator[Mapping[Symbol, int]]:
    """The sizes with each value of these indices. What is yielded changes with the next."""
    there = dict(whole)

    def spread(rest: Sequence[Symbol]) -> Iterator[Mapping[Symbol, int]]:
        if not rest:
            yield there
            return
        for position in range(size_of(rest[0].low).at(there), size_of(rest[0].high).at(there) + 1):
            there[rest[0]] = position
            yield from spread(rest[1:])

    return spread(indices)


def size_of(term: Term) -> Size:
    assert term.size is not None
    return term.size


def general(symbol: Symbol) -> Term:
    """The member of a family at its own indices. Any other symbol as it is."""
    return symbol(*symbol.over) if symbol.over else symbol


def family_of(term: Node) -> Family | None:
    """If the term is a member."""
    family: Family | None = term.args[0] if term.op == "member" else None
    return family


def positions_of(member: Node) -> list[Size]:
    return [size_of(position) for position in member.args[1:]]


def has_members(node: Node) -> bool:
    return any(symbol.over for symbol in node.symbols)


def may_be_out_of_range(node: Node) -> bool:
    """Whether it has a member of which the ranges of the indices do not show that it exists."""
    members = ((family, part) for part in walk(node, unfold=True) if (family := family_of(part)))
    return not all(gap.is_never_below(0) for family, part in members for gap in family.margins(positions_of(part)))


def doubtful_sizes(term: Term) -> list[Term]:
    """Its arguments that are sizes, and the ends of their ranges, which may be members that do not exist."""
    sizes = [arg for arg in term.args if getattr(arg, "size", None) and has_members(arg)]
    ends = [end for arg in sizes if getattr(arg, "kind", "") == "index" for end in (arg.low, arg.high)]
    if term.op in BINDERS:  # what varies with its index is met at a value of the index
        sizes = [size for size in sizes if term.args[1] not in size.symbols]
    return list(filter(may_be_out_of_range, sizes + ends))


class Variant(Symbol):
    """An index that stands in for a declared one, whose range had to change or whose name was taken."""

    __slots__ = ()


def variant(index: Symbol, low: Term, high: Term, primes: int = 0) -> Symbol:
    """The index over another range; with primes, under another name too."""
    original = declared_index(index)
    if (size_of(low), size_of(high), primes) == (size_of(original.low), size_of(original.high), 0):
        return original
    key = (original, low, high, primes)
    if (found := _variants.get(key)) is None:
        name, tex = original.name + "′" * primes, original.tex
        if primes:
            tex = f"{{{tex or latex_of_name(original.name)}}}" + "'" * primes
        found = _variants[key] = Variant(name, "index", bounds=(low, high), tex=tex, home=original.home)
        found.original = original
    return found


def declared_index(index: Symbol) -> Symbol:
    return index.original if isinstance(index, Variant) else index


def free_variant(index: Symbol, low: Term, high: Term, taken: frozenset[Symbol]) -> Symbol:
    """An index over this range, under a name that none of these symbols has."""
    names = {symbol.name for symbol in taken}
    options = (variant(index, low, high, primes) for primes in range(len(names) + 1))
    return next(each for each in options if each.name not in names)


def _member_shape(family: Family, *positions: Term) -> Shape:
    if unfit := [position for position in positions if position.size is None]:
        raise Misfit(f"a subscript is an index, a whole number or a size, and {unfit[0]} is none of these")
    return family.shape_at(list(map(size_of, positions)))


def _in_range(family: Family, *positions: Term) -> list[Statement]:
    return [Ge(size_term(margin), 0) for margin in family.margins(list(map(size_of, positions)))]


# Its arguments are the family and the positions.
MEMBER = Operator(
    name="member",
    shape=_member_shape,
    exists=_in_range,
    binds=None,
    linear=(),
    derivative=None,  # a family never varies as a whole
    growth=Growth.POLYNOMIAL,
    continuous=True,
    notation=OWN,
    sympy=None,
)
# The first argument where the two members that follow it are one, and otherwise 0. A derivative in a member makes it.
AT_MEMBER = Operator(
    name="at_member",
    shape=lambda step, member, moved: member.shape,
    exists=always,
    binds=None,
    linear=(0,),
    derivative=lambda d, step, member, moved: Term("at_member", (d(step), member, moved)),
    growth=Growth.POLYNOMIAL,
    continuous=True,
    notation=Pattern(r"[#2 = #3] #1", read=None),
    sympy=None,
)

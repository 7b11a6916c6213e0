"""Families, kept as one column in which every member has room for the largest; stacks; and sums under a condition."""

from functools import partial
from itertools import product
from math import prod
from types import SimpleNamespace

import numpy as np

from tests.reading import scope
from tests.reading.errors import Missing
from tests.reading.numerics import ASSUMED
from tests.reading.sizes import ONE, Size
from tests.reading.statements import All, conjuncts
from tests.reading.subjects.entries import Product, Sum, members, rows
from tests.reading.subjects.matrices import joined
from tests.reading.terms import (
    Dimension,
    Index,
    Lambda,
    Symbol,
    Term,
    as_term,
    linear,
    operator,
    require,
    size_of,
)
from tests.reading.vocabulary import public


class Built(Term):
    """A size that is worked out from others. Those that are written alike are one object."""

    operator = SimpleNamespace(degree=lambda *_: 0, singular=None, __name__="size")

    def __new__(cls, *parts):
        made = scope.handout.get().declared
        return made.setdefault((cls, cls.identity(*parts)), super().__new__(cls))

    def __init__(self, *parts):
        if not hasattr(self, "parts"):
            super().__init__(type(self).__name__, *parts)
            self.name, self.serial = str(self.key), next(Symbol.serials)
            self.size = Size({(self,): 1})

    def __lt__(self, other):
        return self.serial < other.serial


class GroupSize(Built):
    """A number from 1 to the largest, which follows from the positions by a rule with two free numbers in it."""

    @staticmethod
    def identity(*parts):
        return tuple(map(size_of, parts))

    def value(self, world):
        largest, start, stride, *ends = map(world.whole, self.parts)
        positions = ends[1::3]
        if not all(first <= at <= last for first, at, last in zip(ends[::3], positions, ends[2::3], strict=True)):
            raise Missing("no such member")
        return np.full((1, 1), 1.0 + (start + stride * sum(at * (at + 1) // 2 for at in positions)) % largest)


class Total(Built):
    @staticmethod
    def identity(f):
        return f.body.substitute({f.variable: f.variable.first}).size, f.variable.length

    def value(self, world):
        return sum(members(world, self.parts[0]))


def widest(size):
    """A size that does not vary with an index, and is never less."""
    return size_of(size.at(lambda atom: atom.parts[0] if isinstance(atom, GroupSize) else atom))


class Family:
    def __init__(self, doc, name, over, shape, options, **kind):
        self.over = tuple(over) if isinstance(over, list | tuple) else (over,)
        self.indices = [each for each in self.over if isinstance(each, Index)]
        self.shape, self.positive = shape, kind.pop("positive", False)
        self.room = [widest(index.length) for index in self.indices]
        self.each = widest(shape[0]) * widest(shape[1])
        if kind.pop("size", False):
            self.store, self.rule = None, doc.declare(f"{name} {name}° {name}°°", Dimension, options)
        else:
            length = prod(self.room, start=self.each)
            self.store = doc.declare(name, partial(Symbol, shape=(length, ONE), **kind), options)
            self.store.family = self

    def __call__(self, *positions):
        places = {index: as_term(at) for index, at in zip(self.over, positions, strict=True) if index in self.indices}
        there = partial(moved, places=places)
        ends = [part for index, at in places.items() for part in (there(index.first), at, there(index.last))]
        if self.store is None:
            return GroupSize(*self.rule, *ends)
        term = member(self.store, *(there(as_term(size)) for size in (*self.shape, self.each, *self.room)), *ends)
        return term**2 + 0.05 if self.positive else term


def moved(term, places):
    return term.substitute(dict(places))


def slot(world, numbers):
    """Which member it is, from the room on each axis and then the first, the position and the last on each."""
    numbers, found = list(map(world.whole, numbers)), 0
    count = len(numbers) // 4
    for room, first, at, last in zip(numbers[:count], *(numbers[count + k :: 3] for k in range(3)), strict=True):
        if not first <= at <= last:
            raise Missing("no such member")
        found = found * room + at - first
    return found


def member_shape(store, height, width, each, *numbers):
    for number in numbers:
        size_of(number)
    return size_of(height), size_of(width)


@operator(member_shape, degree=linear)
def member(world, store, height, width, each, *numbers):
    start, shape = slot(world, numbers) * world.whole(each), (world.whole(height), world.whole(width))
    entries = world(store)[..., start : start + prod(shape), :]
    return entries.reshape(*entries.shape[:-2], *shape)


def written_positions(term):
    numbers = term.parts[4:]
    return numbers[len(numbers) // 4 + 1 :: 3]


class Spread(Term):
    """The store of a family whose member at these indices is the term."""

    operator = SimpleNamespace(degree=lambda degree, term, *_: degree(term), singular=None, __name__="spread")

    def __init__(self, family, indices, term):
        super().__init__("spread", term, as_term(family.store.shape[0]))
        self.family, self.over, self.shape = family, indices, family.store.shape
        self.symbols = self.symbols.union(*(index.symbols for index in indices)) - set(indices)

    def value(self, world):
        room, each = [world.length(size) for size in self.family.room], world.length(self.family.each)
        parts = dict.fromkeys(product(*map(range, room)), np.zeros((each, 1)))
        for at in world.each(*self.over):
            value = at(self.parts[0])
            column = value.reshape(*value.shape[:-2], -1, 1)
            place = tuple(at.whole(index) - at.whole(index.first) for index in self.over)
            parts[place] = joined([column, np.zeros((each - column.shape[-2], 1))], -2)
        return joined(list(parts.values()), -2)


def declaration(call, arguments):
    def declare(doc, names, *sizes, over, positive=False, moments=True, **options):
        shape = tuple(size_of(size) for size in (*sizes, 1, 1)[:2])
        made = [Family(doc, name, over, shape, options, positive=positive, **arguments) for name in names.split()]
        return made if len(made) > 1 else made[0]

    public(f"doc.{call}", option="over")(declare)


for name in ("scalar", "vector", "matrix"):
    declaration(name, {})
declaration("random", {"random": True})
declaration("dims", {"size": True})


@public("term.at_positions")
def at_positions(term, *positions):
    return moved(term, dict(zip(term.indices, map(as_term, positions), strict=True)))


# Stacks


def end_to_end(size, f):
    index = f.variable
    varies = any(index in atom.symbols for atom in size.symbols)
    return Total(Lambda(index, as_term(size))).size if varies else size * index.length


def stack_shape(f):
    require(not any(f.variable in atom.symbols for atom in f.shape[1].symbols), "the widths differ")
    return end_to_end(f.shape[0], f), f.shape[1]


@operator(stack_shape, degree=linear)
def one_below_another(world, f):
    return joined(members(world, f), -2)


@public()
def stack(term, index):
    f = Lambda(index, term)
    return rows(f) if f.shape[0] == ONE else one_below_another(f)


@operator(lambda f: tuple(end_to_end(size, f) for size in f.shape), degree=linear)
def down_the_diagonal(world, f):
    blocks = members(world, f)
    lines = (
        [A if r == c else np.zeros((A.shape[-2], B.shape[-1])) for c, B in enumerate(blocks)]
        for r, A in enumerate(blocks)
    )
    return joined([joined(line, -1) for line in lines], -2)


@public()
def block_diagonal(term, index):
    return down_the_diagonal(Lambda(index, term))


# Conditions


@operator(lambda term, otherwise, *tests: term.shape, degree=lambda degree, term, *_: degree(term))
def only_if(world, term, otherwise, *tests):
    return (
        world(term)
        if all(test.gap(world) <= ASSUMED for test in tests)
        else np.full(world.shape(term), otherwise.number * 1.0)
    )


def restricted(whole, otherwise, term, index, where):
    tests = conjuncts(All(*(where if isinstance(where, list | tuple) else [where])))
    return whole(only_if(term, otherwise, *tests), index)


public("Sum", option="where")(partial(restricted, Sum, 0))
public("Product", option="where")(partial(restricted, Product, 1))

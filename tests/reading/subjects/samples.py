"""Independence over indices, with one law or with any."""

from math import prod

from tests.reading.errors import Beyond
from tests.reading.noise import FINITE, NORMAL, Noise
from tests.reading.sizes import ONE
from tests.reading.statements import All, Statement
from tests.reading.subjects.arithmetic import divide, subtract
from tests.reading.subjects.entries import row, rows
from tests.reading.subjects.families import Spread, member, moved, one_below_another, written_positions
from tests.reading.subjects.independence import IID, Independent, as_column
from tests.reading.subjects.laws import Dist
from tests.reading.subjects.matrices import ones
from tests.reading.subjects.moments import E, Var
from tests.reading.subjects.relations import Eq
from tests.reading.terms import Index, Lambda, Symbol, as_term, operator, require
from tests.reading.vocabulary import public


def solved(cell):
    """The member in a cell such as (y − μ)/σ, and the function that gives it from the cell."""
    if cell.operator in (subtract, divide) and not cell.parts[1].random:
        inner, undo = solved(cell.parts[0])
        other = cell.parts[1]
        return inner, lambda value: undo(value + other if cell.operator is subtract else value * other)
    if cell.operator in (rows, one_below_another):
        inner = cell.parts[0].body
        return (inner.parts[0] if getattr(inner.operator, "__name__", "") == "transpose" else inner), None
    return cell, lambda value: value


def covered(cell, over):
    """The family, if the cell has its general member, and these are its first indices. With that member and `undo`."""
    inner, undo = solved(cell)
    if inner.operator is not member:
        return None
    family, positions = inner.parts[0].family, written_positions(inner)
    whole = all(
        isinstance(at, Index) and at.length == own.length for at, own in zip(positions, family.indices, strict=True)
    )
    return (family, inner, undo) if whole and list(positions[: len(over)]) == list(over) else None


def draws_shape(mean, loadings, noise, count, length):
    return length.size, ONE


@operator(draws_shape, degree=lambda degree, mean, loadings, noise, *_: degree(noise))
def draws(world, mean, loadings, noise, count, length):
    """Each draw is a mean plus loadings times its own noise. The two may be given once for all, or for each."""
    count = world.whole(count)
    z = world(noise).reshape(*world(noise).shape[:-2], count, -1, 1)
    own = world.whole(length) // count
    centres, weights = (
        world(each).reshape(*world(each).shape[:-2], -1, own, world(each).shape[-1]) for each in (mean, loadings)
    )
    value = centres + weights @ z
    return value.reshape(*value.shape[:-3], -1, 1)


class Sample(Statement):
    """Lists of terms, at each value of those of the indices `over` that they have."""

    def __init__(self, groups, over, alike, law=None):
        self.groups, self.over, self.alike, self.law = groups, sorted(over), alike, law
        self.stage, self.equation = (1, True) if law else (2, False)
        super().__init__(
            *(cell for group in groups for cell in group), *self.over, as_term(int(alike)), *[law] * bool(law)
        )
        self.symbols, self.random = self.symbols - set(over), False

    def check_shapes(self):
        lengths = (atom for cell in self.groups[0] for size in cell.shape for atom in size.symbols)
        require(not self.alike or not any(atom.indices for atom in lengths), "the shapes differ")
        require(
            not self.law or not (self.law.indices or Dist(self.groups[0][0], self.law).fault), "the law does not fit"
        )

    def own(self, group):
        return [index for index in self.over if any(index in cell.symbols for cell in group)]

    def written_out(self, world):
        if not all(self.groups):
            raise Beyond("a sample of nothing but an index")
        columns = [
            as_column([moved(cell, {index: as_term(at.whole(index)) for index in self.own(group)}) for cell in group])
            for group in self.groups
            for at in world.each(*self.own(group))
        ]
        if self.law:
            return All(*(Dist(column, self.law) for column in columns), Independent(*columns))
        powers = [lambda u, k=k: E((ones(u.shape[0]).T @ u) ** k) for k in (3, 4)]
        same = [Eq(moment(u), moment(columns[0])) for u in columns[1:] for moment in (E, Var, *powers) if self.alike]
        return All(*same, Independent(*columns))

    def exists(self, world):
        self.written_out(world).exists(world)

    def gap(self, world):
        return self.written_out(world).gap(world)

    def residuals(self, world):
        return self.written_out(world).residuals(world)

    def construct(self, plan):
        found = [[covered(cell, self.own(group)) for cell in group] for group in self.groups]
        if (
            self.indices
            or not all(each and all(each) for each in found)
            or any(family.store in plan.ties for each in found for family, *_ in each)
        ):
            return False
        if self.law:
            return self.with_law(plan, *found[0][0])
        built = [
            self.from_noise(plan, each, len(self.own(group))) for each, group in zip(found, self.groups, strict=True)
        ]
        return all(built)

    def with_law(self, plan, family, inner, undo):
        plan.constraints += self.law.conditions()
        if self.law.width is None:
            return False
        width, place = as_term(self.law.width), 0
        for index, room in zip(self.over, family.room, strict=True):
            place = place * as_term(room) + index - index.first
        noise, k = (
            Noise(f"noise of {family.store.name}", prod(family.room, start=self.law.width), NORMAL),
            Index("k", 1, width),
        )
        own = rows(Lambda(k, row(noise, place * width + k, 1)))
        return plan.define(family.store, Spread(family, self.over, undo(self.law.build(own))))

    def from_noise(self, plan, cells, depth):
        first = cells[0][0]
        count = prod(first.room[:depth], start=ONE)
        lengths = [prod(family.room[depth:], start=family.each) for family, *_ in cells]
        width = sum(lengths[1:], lengths[0])
        is_normal = any(family.store in plan.normal for family, *_ in cells) or plan.rng.random() < 0.15
        law = NORMAL if is_normal else FINITE[plan.rng.integers(len(FINITE))]
        noise, done = Noise(f"noise of {first.store.name}", count * width, law), True
        for (family, inner, undo), length in zip(cells, lengths, strict=True):
            name, height = family.store.name, length if self.alike else length * count
            mean, loadings = Symbol(f"mean of {name}", (height, ONE)), Symbol(f"loadings of {name}", (height, width))
            store = draws(mean, loadings, noise, as_term(count), as_term(family.store.shape[0]))
            if undo and undo(inner) is not inner:
                store = Spread(family, written_positions(inner), undo(member(store, *inner.parts[1:])))
            done &= plan.define(family.store, store)
        return done


def listed(terms):
    return [as_term(each) for each in (terms if isinstance(terms, list | tuple) else [terms])]


@public("IID")
def identically_distributed(terms, law=None):
    cells = listed(terms)
    if law and not any(node.operator is member for node in cells[0].walk() if hasattr(node, "operator")):
        return IID(terms, law)
    return Sample([cells], {index for cell in cells for index in cell.indices}, True, law)


@public("Independent", option="over")
def independent_over(*groups, over):
    return Sample(list(map(listed, groups)), listed(over), False)

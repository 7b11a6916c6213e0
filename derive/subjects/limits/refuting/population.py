"""An instance at every n at once: a few rows that repeat, each time with new draws of their random variables."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Literal, NamedTuple

from derive.refute.chance.moments import expectation, has_every_moment
from derive.refute.evaluate import Environment
from derive.refute.instances.builder import Instance
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom, random_roots, substitute
from derive.refute.numbers.ring import RANDOM, Matrix, Scalar, level
from derive.subjects.limits.growth import changes, is_long, varies_with
from derive.subjects.roots.syntax import sqrt
from derive.terms.nodes import Symbol, Term, number
from derive.terms.sizes import Size, place

Sharing = Literal["none", "half", "all"]  # how much of their noise the rows have in common
Scale = tuple[Fraction | int, Fraction | int]  # the powers of n by which a mean, and the noise about it, are multiplied


class Row(NamedTuple):
    """Rows with different names or lags are different rows."""

    name: Hashable
    phase: int  # which of the repeating rows it is
    lag: int = 0


class Profile(NamedTuple):
    """What a family's mean and variance are, in terms of the number of the row. Those of its base are then 0 and 1."""

    position: Symbol
    mean: Term | None = None
    variance: Term | None = None


def row_slot(symbol: Symbol, n: Symbol) -> int | None:
    """Which of a family's indices runs to n."""
    slots = [k for k, index in enumerate(symbol.over) if index.kind == "index" and varies_with(index, n)]
    return slots[0] if slots else None


def has_rows(symbol: Symbol, n: Symbol) -> bool:
    return symbol.kind in ("constant", "random") and (is_long(symbol, n) or row_slot(symbol, n) is not None)


def is_new_at_each_size(symbol: Symbol, n: Symbol) -> bool:
    return is_long(symbol, n) or n in symbol.over


@dataclass(eq=False)
class Population:
    n: Symbol
    base: Instance  # at the n that has each row once
    formulas: Mapping[Term, Term]  # for the members of sequences
    profiles: Mapping[Symbol, Profile]
    sharing: Sharing = "none"
    scales: Mapping[Symbol, Scale] = field(default_factory=dict)
    owners: dict[Atom, tuple[Row, Atom]] = field(default_factory=dict)  # of each new draw, with what it is a draw of
    parity: Scalar = None  # (−1)ⁿ as a fair sign, which will do where nothing else is random
    _draws: dict[tuple[Row, Atom], Atom] = field(default_factory=dict)

    @property
    def period(self) -> int:
        return self.base.sizes[self.n]

    @cached_property
    def env(self) -> Environment:
        return self.base.environment()

    @cached_property
    def steady(self) -> dict[Symbol, Matrix]:
        """The values of what has no rows."""
        values = self.base.values.items()
        return {key: value for key, value in values if not any(has_rows(s, self.n) for s in key.symbols)}

    @cached_property
    def common(self) -> set[Atom]:
        """The variables that are not drawn again."""
        return set(random_roots([x for value in self.steady.values() for x in matrices.entries(value)]))

    @property
    def has_independent_rows(self) -> bool:
        return self.sharing == "none" and not self.common

    @cached_property
    def has_all_moments(self) -> bool:
        return all(has_every_moment(x) for value in self.base.values.values() for x in matrices.entries(value))

    def draw(self, row: Row, original: Atom) -> Atom:
        if (row, original) not in self._draws:
            spend(10)
            atom = self._draws[row, original] = type(original)(original.kind, original.strict)
            vars(atom).update({**vars(original), "roots": atom.roots, "functions": {}})
            self.owners[atom] = row, original
        return self._draws[row, original]

    def moved(self, x: Scalar, rows: Mapping[Row, Row]) -> Scalar:
        """The same function of other rows."""
        drawn = [(atom, *self.owners[atom]) for atom in random_roots([x]) if atom in self.owners]
        new = {atom: self.draw(rows[row], original).poly for atom, row, original in drawn if row in rows}
        return substitute(x, new) if new else x

    def first_rows(self, symbol: Symbol, phase: int, others: tuple[int, ...] = ()) -> Matrix:
        """The member, or the row of a long symbol, that the base has at this place. `others` are its positions."""
        if not symbol.over:
            whole = self.env.value(symbol)
        else:
            slot = row_slot(symbol, self.n)
            positions = [
                index if index.kind == "size" else number(at) for index, at in zip(symbol.over, others, strict=True)
            ]
            if slot is not None:
                if varies_with(symbol.over[slot].low, self.n) or is_long(symbol, self.n):
                    raise Unknown
                positions[slot] = number(self.env.number(symbol.over[slot].low) + phase)
            whole = self.env.value(symbol(*positions))
        tall, wide = (changes(length, self.n) for length in symbol.shape)
        if (tall and phase >= len(whole)) or (wide and phase >= len(whole[0])):
            raise Unknown
        if tall and wide:
            return [[whole[phase][phase]]]
        return [whole[phase]] if tall else [matrices.transpose(whole)[phase]] if wide else whole

    def at(self, symbol: Symbol, row: Row, env: Environment, others: tuple[int, ...] = ()) -> Matrix:
        """A member; or a row of a long symbol, a column if it is wide, and an entry of the diagonal if it is square."""
        powers = [env.value(self.n ** number(k))[0][0] if k else 1 for k in self.scales.get(symbol, (0, 0))]

        def drawn(x: Scalar) -> Scalar:
            if level(x) != RANDOM:
                return x * powers[0]
            new = substitute(x, {atom: self.draw(row, atom).poly for atom in x.roots if atom not in self.common})
            if self.sharing != "half" and symbol not in self.scales:
                return x if self.sharing == "all" else new
            mean = expectation(x)
            own, shared = _WEIGHTS[self.sharing]
            return mean * powers[0] + ((new - mean) * own + (x - mean) * shared) * powers[1]

        return [[drawn(x) for x in line] for line in self.first_rows(symbol, row.phase, others)]

    def numbered(self, position: int, first: int = 1) -> Row:
        return Row(position, (position - first) % self.period)


_WEIGHTS = {"none": (1, 0), "half": (Fraction(4, 5), Fraction(3, 5)), "all": (0, 1)}


class OnPopulation(Environment):
    __slots__ = ("population",)
    population: Population

    def _below(self, inner: Environment, bound: Iterable[Symbol]) -> Environment:
        assert isinstance(inner, OnPopulation)
        inner.population = self.population
        return super()._below(inner, bound)

    def row_of(self, position: Term, first: int) -> Row:
        return self.population.numbered(self.number(position), first)

    def member(self, term: Term) -> Matrix | None:
        """Its value, if it is a member that the population gives."""
        population, family = self.population, term.args[0]
        assert isinstance(family, Symbol)
        if term in population.formulas:
            return self.value(population.formulas[term])
        if (slot := row_slot(family, population.n)) is None:
            return None
        if family.kind == "size":
            raise Unknown
        row = self.row_of(term.args[1 + slot], self.number(family.over[slot].low))
        others = tuple(0 if k == slot else self.number(position) for k, position in enumerate(term.args[1:]))
        try:
            value = population.at(family, row, self, others)
            profile = population.profiles.get(family)
            return value if profile is None else [[self._shaped(value[0][0], profile, term.args[1])]]
        except Undefined:
            raise Unknown from None

    def _shaped(self, x: Scalar, profile: Profile, position: Term) -> Scalar:
        there, centre = self.given({profile.position: [[self.as_number(position)]]}), expectation(x)
        mean = centre if profile.mean is None else there.value(profile.mean)[0][0]
        return mean + (x - centre) * (1 if profile.variance is None else there.value(sqrt(profile.variance))[0][0])

    def as_number(self, position: Term) -> Scalar:
        return self.value(position)[0][0]

    def polynomial(self, size: Size, values: Mapping[Symbol, Scalar]) -> Scalar:
        def factor(atom: Symbol) -> Scalar:
            if atom in values:
                return values[atom]
            if not isinstance(atom, Symbol) and self.population.n in atom.symbols:
                raise Unknown
            return place(atom).at(self.whole)

        return sum(prod(map(factor, powers), start=c) for powers, c in size.parts)

"""Exact conditional laws: given finitely many values, variables themselves, or linear forms in normal ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import prod

from derive.refute.chance.atoms import finite, normal
from derive.refute.chance.mixed import averaged_over_mixed, has_mixed
from derive.refute.chance.moments import expectation
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import (
    Atom,
    Monomial,
    collect,
    in_powers_of,
    outcomes,
    random_roots,
    substitute,
    terms_of,
    total,
)
from derive.refute.numbers.ring import CLOSED, DUAL, RANDOM, SURD, Scalar, level
from derive.refute.numbers.signs import nonzero

Point = dict[Atom, Scalar]
_MAX_OUTCOMES = 128


def indicator(point: Mapping[Atom, Scalar]) -> Scalar:
    """1 where these finite variables have these values, and 0 elsewhere."""
    others = ((atom, value, other) for atom, value in point.items() for other, _ in atom.outcomes if other != value)
    return prod((atom.poly - other) * reals.reciprocal(value - other) for atom, value, other in others)


def put(x: Scalar, point: Mapping[Atom, Scalar]) -> Scalar:
    """With these values for random variables."""
    if isinstance(x, scalars.Dual):
        return scalars.Dual(x.direction, put(x.value, point), put(x.slope, point))
    return substitute(x, point) if point and level(x) == RANDOM else x


def few_outcomes(atoms: list[Atom]) -> list[tuple[Point, Scalar]]:
    if prod(len(atom.outcomes) for atom in atoms if atom.kind == "finite") > _MAX_OUTCOMES:
        raise Unknown
    return list(outcomes(atoms))


@dataclass(eq=False, repr=False)
class Cell:
    """A set of outcomes of the finite variables that what is given does not tell apart."""

    points: list[Point]
    choices: list[Scalar]  # in a new variable, the indicator of each point under the conditional law
    regression: Point  # each normal variable as its conditional mean, plus new noise
    known: frozenset[Atom]

    def conditional(self, x: Scalar) -> Scalar:
        """A value whose law, with the known variables held still, is the conditional one."""
        parts = [choice * put(x, point) for point, choice in zip(self.points, self.choices, strict=True)]
        return put(total(parts), self.regression)


def cells(given: list[Scalar]) -> list[Cell]:
    if any(level(x) >= DUAL or any(level(c) > CLOSED for c in terms_of(x, RANDOM).values()) for x in given):
        raise Unknown
    if any(atom.kind in ("pending", "mixed") for atom in random_roots(given)):
        raise Unknown
    known, rest = _revealed(given, frozenset())
    alike: dict[tuple[Scalar, ...], list[tuple[Point, Scalar]]] = defaultdict(list)
    for point, chance in few_outcomes(random_roots(rest)):
        alike[(*(point[atom] for atom in point if atom in known), *(put(x, point) for x in rest))].append(
            (point, chance)
        )
    if any(level(x) > SURD for seen in alike for x in seen):
        spend(len(alike) ** 2)
        if not all(_told_apart(first, second, known) for first, second in combinations(alike, 2)):
            raise Unknown
    return [_cell(list(seen), members, known) for seen, members in alike.items()]


def _revealed(given: list[Scalar], known: frozenset[Atom]) -> tuple[frozenset[Atom], list[Scalar]]:
    """The variables that can be solved for one after another, and the values that tell more than those."""
    while True:
        given = [x for x in given if level(x) == RANDOM and not known.issuperset(x.roots)]
        found = {atom for x in given if (atom := _solved_for(x, known))}
        if not found:
            return known, given
        known |= found


def _solved_for(x: Scalar, known: frozenset[Atom]) -> Atom | None:
    atom, *more = (root for root in x.roots if root not in known)
    if more or any(each.is_function and atom in each.roots for each in x.atoms):
        return None
    by_power = in_powers_of(x, atom)
    return atom if by_power.keys() - {0} == {1} and nonzero(by_power[1]) else None


def _told_apart(first: tuple[Scalar, ...], second: tuple[Scalar, ...], known: frozenset[Atom]) -> bool:
    """Whether one of them has a known entry that the other almost never has."""
    return any(
        any(known.issuperset(random_roots([side])) for side in (x, y)) and nonzero(x - y)
        for x, y in zip(first, second, strict=True)
    )


def _cell(seen: list[Scalar], members: list[tuple[Point, Scalar]], known: frozenset[Atom]) -> Cell:
    known, rest = _revealed(seen, known)
    whole, choices = reals.reciprocal(sum(chance for _, chance in members)), [1]
    if len(members) > 1:
        (chooser,) = finite(*((place, chance * whole) for place, (_, chance) in enumerate(members))).atoms
        choices = [indicator({chooser: place}) for place in range(len(members))]
    regression = _regression(rest, known)
    return Cell([point for point, _ in members], choices, regression, known.union(regression))


def _regression(given: list[Scalar], known: frozenset[Atom]) -> Point:
    atoms = [atom for atom in random_roots(given) if atom not in known]
    if not atoms:
        return {}
    forms = [[x.terms.get(((atom, 1),), 0) for atom in atoms] for x in given]
    column = [[atom.poly] for atom in atoms]
    left = [x - seen for x, [seen] in zip(given, matrices.product(forms, column), strict=True)]
    if any(atom.kind != "normal" for atom in atoms) or not known.issuperset(random_roots(left)):
        raise Unknown
    variance = matrices.diagonal([atom.variance for atom in atoms])
    across = matrices.product(variance, matrices.transpose(forms))
    gain = matrices.product(matrices.product(across, matrices.pseudo_inverse(matrices.product(forms, across))), forms)
    parts = squares(matrices.subtract(variance, matrices.product(gain, variance)))
    if parts is None:
        raise Unknown
    noise = [(normal(spread), loading) for _, spread, loading in parts]
    centres = matrices.product(gain, column)
    return {atom: total([*centres[r], *(z * loading[r] for z, loading in noise)]) for r, atom in enumerate(atoms)}


def conditional_mean(x: Scalar, partition: list[Cell]) -> Scalar:
    x = averaged_over_mixed(x)
    means = [_cell_mean(x, cell) for cell in partition]
    if all(mean == means[0] for mean in means):
        return means[0]
    return sum(total([*map(indicator, cell.points)]) * mean for cell, mean in zip(partition, means, strict=True))


def _cell_mean(x: Scalar, cell: Cell) -> Scalar:
    if isinstance(x, scalars.Dual):
        return _of_dual(x, cell)
    if len(cell.points) == 1:
        return _holding(cell.conditional(x), cell.known)
    # The indicators of a large cell are long polynomials, and only their means are needed.
    parts = (put(put(x, point), cell.regression) for point in cell.points)
    return total([expectation(c) * _holding(part, cell.known) for c, part in zip(cell.choices, parts, strict=True)])


def _of_dual(x: scalars.Dual, cell: Cell) -> Scalar:
    for part in (x.value, x.slope):
        functions = [atom for atom in part.atoms if atom.is_function] if level(part) == RANDOM else []
        if any(root not in cell.known and root.kind != "finite" for atom in functions for root in atom.roots):
            raise Unknown  # the derivative may not pass under the integral
    return scalars.Dual(x.direction, _cell_mean(x.value, cell), _cell_mean(x.slope, cell))


def _holding(x: Scalar, known: frozenset[Atom]) -> Scalar:
    """The mean over the variables that are not known."""
    if level(x) != RANDOM or known.isdisjoint(x.roots):
        return expectation(x)
    if has_mixed([x]):
        raise Unknown
    mixed = [atom for atom in x.atoms if not (atom.roots <= known or atom.roots.isdisjoint(known))]
    if mixed:
        return _case_by_case(x, [root for atom in mixed for root in atom.roots], known)
    try:
        return total([factor * expectation(rest) for factor, rest in _separated(x, known)])
    except Undefined:
        # The part that diverges may have a factor 0, or cancel against another.
        return _case_by_case(x, [root for root in x.roots if root in known], known)


def _separated(x: Scalar, known: frozenset[Atom]) -> Iterator[tuple[Scalar, Scalar]]:
    groups: dict[Monomial, dict[Monomial, Scalar]] = defaultdict(dict)
    spend(3 * len(x.terms))
    for monomial, c in x.terms.items():
        held = tuple(pair for pair in monomial if pair[0].roots <= known)
        groups[held][tuple(pair for pair in monomial if pair not in held)] = c
    return ((collect({held: 1}, RANDOM), collect(terms, RANDOM)) for held, terms in groups.items())


def _case_by_case(x: Scalar, roots: list[Atom], known: frozenset[Atom]) -> Scalar:
    countable = sorted({root for root in roots if root.kind == "finite"})
    if held := [root for root in countable if root in known]:
        return total([indicator(point) * _holding(put(x, point), known) for point, _ in few_outcomes(held)])
    if not countable:
        raise Unknown
    return total([chance * _holding(put(x, point), known) for point, chance in few_outcomes(countable)])

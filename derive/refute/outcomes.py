"""Outcomes of an instance's random symbols, those of probability 0 included, aimed at where a premise holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import prod
from random import Random

from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers.polynomials import Atom, Poly, factored, outcomes, random_roots, substitute
from derive.refute.numbers.ring import CLOSED, Scalar, level
from derive.refute.numbers.signs import points
from derive.refute.numbers.systems import System, linear_rows, positive_roots

Point = dict[Atom, Scalar]
MAX_FINITE = 64
_MAX_MIXED = 4  # values of the finite variables, where there are others too
_SAMPLES, _FIRST_FAR_POINT = 8, 10


def is_exhaustive(atoms: Sequence[Atom]) -> bool:
    return all(a.kind == "finite" for a in atoms) and prod(len(a.outcomes) for a in atoms) <= MAX_FINITE


def aimed(atoms: list[Atom], aims: Sequence[Sequence[Scalar]]) -> Iterator[Point]:
    """Values of the variables. Each aim is a list of random scalars that it would be good to have 0."""
    infinite = [atom for atom in atoms if atom.has_support]
    for finite, _ in islice(outcomes(atoms), _MAX_MIXED if infinite else MAX_FINITE):
        if not infinite:
            yield finite
            continue
        tried = list(points(infinite))
        samples = [*tried[:_SAMPLES], dict.fromkeys(infinite, 0), *tried[_FIRST_FAR_POINT:]]
        for aim in aims:
            with suppress(Undefined, Unknown):
                residuals = [substitute(x, finite) for x in aim]
                yield from ({**finite, **point} for point in _solutions(infinite, residuals, samples))


def _solutions(atoms: list[Atom], residuals: list[Scalar], samples: list[Point]) -> Iterator[Point]:
    """The linear equations are solved, and then one other along a ray."""
    unknowns = {atom: Atom("free") for atom in atoms}
    system, curved = _equations(residuals, unknowns)
    if not system.consistent:
        return
    for sample in samples:
        for stretch in _stretches(system, {unknowns[atom]: x for atom, x in sample.items()}, curved):
            found = system.solution({unknowns[atom]: x * stretch for atom, x in sample.items()})
            point = {atom: found[unknown] for atom, unknown in unknowns.items()}
            if all(level(x) <= CLOSED and atom.support.contains(x) for atom, x in point.items()):
                yield point


def _equations(residuals: list[Scalar], unknowns: dict[Atom, Atom]) -> tuple[System, list[Poly]]:
    """The linear ones and the sums of squares, solved; and all that are not linear."""
    numerators = [factored(x)[1] if isinstance(x, Poly) else x for x in residuals]
    free = {atom: unknown.poly for atom, unknown in unknowns.items()}
    equations = [substitute(x, free) for x in numerators if random_roots([x])]
    system = System(Random(0)).add(linear_rows(equations, set(unknowns.values())))
    curved = [x for x in equations if isinstance(x, Poly) and not (x.is_plain and x.degree == 1)]
    for x in curved:
        system.add_sum_of_squares(x, set(unknowns.values()))
    return system, curved


def _stretches(system: System, direction: Point, curved: list[Poly]) -> list[Scalar]:
    if not curved:
        return [1]
    stretch = Atom("free", strict=True)
    ray = system.solution({atom: x * stretch.poly for atom, x in direction.items()})
    left = [x for x in (substitute(equation, ray) for equation in curved) if isinstance(x, Poly)]
    return [*positive_roots(factored(left[0])[1]), 1] if left else [1]

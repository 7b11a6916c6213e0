"""Solving linear equations for the entries of a random symbol: outcome by outcome, if their coefficients are random."""

from collections.abc import Mapping
from math import prod
from random import Random

from derive.refute.chance.conditioning import indicator, put
from derive.refute.numbers import systems
from derive.refute.numbers.polynomials import Atom, Poly, outcomes, terms_of, total
from derive.refute.numbers.ring import RANDOM, Scalar

_MOST_OUTCOMES = 8


def linear_solution(residuals: list[Scalar], defaults: Mapping[Atom, Scalar], rng: Random) -> list[Scalar]:
    """Values of the unknowns that make the residuals 0, as far as they can. Those left open keep their defaults."""

    def solved(equations: list[Scalar]) -> list[Scalar]:
        system = systems.System(rng).add(systems.linear_rows(equations, defaults.keys()))
        return list(system.solution(defaults).values())

    factors = {
        root
        for residual in residuals
        for monomial, c in terms_of(residual, RANDOM).items()
        if isinstance(c, Poly) and not defaults.keys().isdisjoint(c.roots)
        for atom, _ in monomial
        for root in atom.roots
    }
    are_finite = factors and all(atom.kind == "finite" for atom in factors)
    if not are_finite or prod(len(atom.outcomes) for atom in factors) > _MOST_OUTCOMES:
        return solved(residuals)
    cases = [(point, solved([put(x, point) for x in residuals])) for point, _ in outcomes(sorted(factors))]
    return [total([indicator(point) * put(values[k], point) for point, values in cases]) for k in range(len(defaults))]

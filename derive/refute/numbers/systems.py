"""Solving equations in unknown entries: linear systems, sums of squares, and quadratics in one unknown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from random import Random

from derive.refute.logic import spend
from derive.refute.numbers import matrices, reals
from derive.refute.numbers.elimination import cleared, squares
from derive.refute.numbers.polynomials import Atom, Monomial, Poly, collect, substitute, terms_of, total
from derive.refute.numbers.ring import CLOSED, FREE, RANDOM, SURD, Scalar, level
from derive.refute.numbers.signs import quadratic

Row = tuple[dict[Atom, Scalar], Scalar]  # coefficients of unknowns, and a constant; together they add up to 0


def coefficients(residuals: Iterable[Scalar], unknowns: Set[Atom]) -> list[Scalar]:
    """Polynomials in the unknowns alone, which are 0 if the residuals are 0 whatever their other atoms are."""
    found = []
    for residual in residuals:
        for part in terms_of(residual, RANDOM).values():
            groups: dict[Monomial, dict[Monomial, Scalar]] = defaultdict(dict)
            for monomial, c in terms_of(part, FREE).items():
                spend(2)
                own = tuple(pair for pair in monomial if not pair[0].roots.isdisjoint(unknowns))
                groups[tuple(pair for pair in monomial if pair not in own)][own] = c
            found += [collect(terms, FREE) for terms in groups.values()]
    return [x for x in found if x]


def linear_rows(residuals: Iterable[Scalar], unknowns: Set[Atom]) -> list[Row]:
    """Those that are linear in the unknowns, with exact numbers as coefficients."""
    rows = []
    for residual in residuals:
        outer = terms_of(residual, RANDOM)
        inner = terms_of(outer.get((), 0), FREE)
        spend(3 * (len(outer) + len(inner)))
        row = {m[0][0]: c for m, c in inner.items() if len(m) == 1 and m[0][0] in unknowns and m[0][1] == 1}
        rest = collect({m: c for m, c in inner.items() if not (len(m) == 1 and m[0][1] == 1 and m[0][0] in row)}, FREE)
        others = [rest, *(c for m, c in outer.items() if m)]
        curved = any(isinstance(x, Poly) and not unknowns.isdisjoint(x.roots) for x in others)
        if not curved and all(level(c) <= SURD for c in row.values()):
            rows.append((row, collect({**outer, (): rest}, RANDOM)))
    return rows


class System:
    """Linear equations in echelon form. One that contradicts the earlier ones is left out."""

    def __init__(self, rng: Random, start: System | None = None) -> None:
        self.rng = rng
        self.pivots: dict[Atom, Row] = dict(start.pivots) if start else {}  # each in terms of later ones
        self.consistent = True

    def add(self, rows: Iterable[Row]) -> System:
        for given, constant in rows:
            row = dict(given)
            while pivot := next((atom for atom in row if atom in self.pivots), None):
                factor, (others, offset) = row.pop(pivot), self.pivots[pivot]
                spend(4 + 4 * len(others))
                constant = constant + factor * offset
                for atom, c in others.items():
                    row[atom] = row.get(atom, 0) + factor * c
                row = {atom: c for atom, c in row.items() if c}
            if not row:
                self.consistent &= not constant or level(constant) > SURD
                continue
            spend(4 + 3 * len(row))
            pivot = self.rng.choice([atom for atom, c in row.items() if c in (1, -1)] or list(row))
            factor = -reals.reciprocal(row.pop(pivot))
            self.pivots[pivot] = {atom: c * factor for atom, c in row.items()}, constant * factor
        return self

    def add_sum_of_squares(self, equation: Scalar, unknowns: Set[Atom]) -> None:
        """If it is one where the other equations hold, each square must be 0."""
        if not isinstance(equation, Poly) or not equation.is_plain or equation.degree != 2:
            return
        rest = substitute(equation, self.solution({atom: atom.poly for atom in unknowns}))
        form = quadratic(rest) if isinstance(rest, Poly) else None
        if form and cleared(form):
            for _, _, column in squares(form) or squares(matrices.scale(form, -1)) or ():
                self.add([({atom: c for atom, c in zip(rest.atoms, column, strict=False) if c}, column[-1])])

    def solution(self, defaults: Mapping[Atom, Scalar]) -> dict[Atom, Scalar]:
        values = dict(defaults)
        for pivot, (others, offset) in reversed(self.pivots.items()):
            values[pivot] = total([offset, *(c * values[atom] for atom, c in others.items())])
        return values


def powers_of(equation: Scalar) -> dict[Scalar, Scalar]:
    """The coefficients of a polynomial in one atom, by exponent. Empty unless they are exact."""
    if not isinstance(equation, Poly) or not equation.is_plain or max(map(level, equation.terms.values())) > SURD:
        return {}
    return {monomial[0][1] if monomial else 0: c for monomial, c in equation.terms.items()}


def positive_roots(equation: Scalar) -> list[Scalar]:
    """Of a polynomial in one positive atom, if it has two terms or is a quadratic times a power."""
    if not (by_power := powers_of(equation)):
        return []
    low, high = min(by_power), max(by_power)
    c, scale = by_power[low], -reals.reciprocal(by_power[high])
    if len(by_power) == 2:
        found = [reals.power(c * scale, reals.reciprocal(high - low))] if reals.sign(c * scale) == 1 else []
    elif len(by_power) == 3 and high - low == 2 and low + 1 in by_power:
        middle = by_power[low + 1] * scale * reals.reciprocal(2)
        gap = middle * middle + c * scale
        sides = (1, -1) if reals.sign(gap) in (0, 1) else ()
        found = [middle + side * reals.power(gap, reals.reciprocal(2)) for side in sides]
    else:
        found = []
    return [x for x in found if level(x) <= CLOSED and reals.sign(x) == 1]

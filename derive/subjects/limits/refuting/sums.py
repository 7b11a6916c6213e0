"""Sums over all the rows of a population.

The functions of a row that have been summed get an orthogonal basis. The sum of each of those is √n times a new
variable, so every sum is exactly its mean and a combination of these. In the limit they are independent normals.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from math import comb

from derive.refute.chance.atoms import normal
from derive.refute.chance.moments import expectation
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import reals
from derive.refute.numbers.polynomials import (
    Atom,
    Monomial,
    Poly,
    collect,
    in_powers_of,
    natural_power,
    random_roots,
    terms_of,
    total,
)
from derive.refute.numbers.ring import FREE, RANDOM, Scalar, level
from derive.refute.numbers.signs import zero
from derive.subjects.limits.refuting.asymptotic import Asymptotic, Rate
from derive.subjects.limits.refuting.population import Population, Row

_HALF = Fraction(1, 2)
_SUMMED = "summed"  # the name of the row that the basis is written in


class Sums:
    def __init__(self, population: Population, length: int) -> None:
        self.population, self.length = population, length
        self.normals: set[Atom] = set()
        self.is_exact = population.period == 1  # whether those have their limiting covariances at each n
        self._positions: dict[Hashable, Atom] = {}
        self._bases: dict[int, list[tuple[Scalar, Scalar, Poly]]] = defaultdict(list)
        self._known: dict[tuple[int, Scalar], Scalar] = {}
        self._span = 0

    def position(self, name: Hashable) -> Atom:
        """The number of the row with this name, over n."""
        return self._positions.setdefault(name, Atom("free", strict=True))

    def of_n(self, terms: dict[Rate, Scalar], rest: Rate | None = None) -> Asymptotic:
        return Asymptotic(terms, rest, self.length)

    def total(self, x: Scalar, name: Hashable, residue: int, *, exact: bool) -> Asymptotic:
        """Over the rows from 1 to n with this residue; or if not `exact`, over those, give or take a few."""
        x = self.of_n({}).like(x)
        result = self.of_n({}, x.rest and (x.rest[0] + 1, x.rest[1]))
        for rate, c in x.terms.items():
            for degree, part in self._by_position(c, name).items():
                for outside, inside in self._by_row(part, name).items():
                    summed = self._of_row(inside, name, residue, degree, exact=exact and self.population.period == 1)
                    result += (
                        (summed * collect({outside: 1}, RANDOM)).shifted(rate) if outside else summed.shifted(rate)
                    )
        return result

    def _by_position(self, x: Scalar, name: Hashable) -> dict[int, Scalar]:
        if name not in self._positions:
            return {0: x}
        parts: dict[int, dict[Monomial, Scalar]] = defaultdict(dict)
        for monomial, c in terms_of(x, RANDOM).items():
            for degree, rest in in_powers_of(c, self._positions[name]).items():
                parts[degree][monomial] = rest
        return {degree: collect(terms, RANDOM) for degree, terms in parts.items()}

    def _by_row(self, x: Scalar, name: Hashable) -> dict[Monomial, Scalar]:
        """Functions of the row, by the monomial in all else that each is multiplied by."""
        owners = self.population.owners

        def is_own(atom: Atom) -> bool:
            answers = {root in owners and owners[root][0].name == name for root in atom.roots}
            if len(answers) > 1:
                raise Unknown
            return answers.pop()

        parts: dict[Monomial, dict[Monomial, Scalar]] = defaultdict(dict)
        for monomial, c in terms_of(x, RANDOM).items():
            spend(4)
            own = tuple(pair for pair in monomial if is_own(pair[0]))
            parts[tuple(pair for pair in monomial if pair not in own)][own] = c
        return {outside: collect(terms, RANDOM) for outside, terms in parts.items()}

    def _rows_in(self, x: Scalar) -> set[Row]:
        return {self.population.owners[atom][0] for atom in random_roots([x])}

    def _of_row(self, f: Scalar, name: Hashable, residue: int, degree: int, *, exact: bool) -> Asymptotic:
        try:
            mean = expectation(f)
            pieces = [collect({monomial: c}, RANDOM) for monomial, c in terms_of(f, RANDOM).items() if monomial]
            if any(level(c) == FREE for piece in pieces for c in piece.terms.values()):
                raise Unknown
            lags = {row.lag for row in self._rows_in(f)}
            noise = self._noise(total([self._as_summed(piece) for piece in pieces]), residue, degree) if pieces else 0
        except Undefined:
            raise Unknown from None
        steady = _sum_of_powers(degree) if exact else {1: Fraction(1, (degree + 1) * self.population.period)}
        terms: dict[Rate, Scalar] = {(power, 0): c * mean for power, c in steady.items()}
        rest = None if exact and lags <= {0} else (0, 0)
        return self.of_n({**terms, (_HALF, 0): noise}, rest)

    def _as_summed(self, x: Scalar) -> Scalar:
        rows = self._rows_in(x)
        first = min(row.lag for row in rows)
        if (span := max(row.lag for row in rows) - first) or first:
            if self.population.period > 1:
                raise Unknown
            self._span, self.is_exact = max(self._span, span), False
        return self.population.moved(x, {row: Row(_SUMMED, row.phase, row.lag - first) for row in rows})

    def _noise(self, f: Scalar, residue: int, degree: int) -> Scalar:
        """Gram–Schmidt."""
        f = f - expectation(f)
        if degree:
            f, self.is_exact = f * natural_power(self.position(_SUMMED).poly, degree), False
        if (residue, f) not in self._known:
            basis, rest = self._bases[residue], f
            parts: list[Scalar] = []
            for function, variance, variable in basis:
                weight = self._covariance(f, function) * reals.reciprocal(variance)
                rest, parts = rest - function * weight, [*parts, variable * weight]
            if (is_spanned := zero(variance := self._covariance(rest, rest))) is None:
                raise Unknown
            if not is_spanned:
                parts.append(variable := normal(variance * Fraction(1, self.population.period)))
                basis.append((rest, variance, variable))
                self.normals.update(variable.atoms)
            elif self._span and level(rest) == RANDOM:
                raise Unknown  # it cancels only up to the first and last rows
            self._known[residue, f] = total(parts)
        return self._known[residue, f]

    def _covariance(self, f: Scalar, g: Scalar) -> Scalar:
        """Of the two sums, over n, in the limit."""
        rows, products = self._rows_in(g), []
        for lag in range(-self._span, self._span + 1):
            other = self.population.moved(g, {row: row._replace(lag=row.lag + lag) for row in rows}) if lag else g
            products.append(expectation(f * other))
        by_degree = in_powers_of(total(products), self.position(_SUMMED))
        return sum(c * Fraction(1, degree + 1) for degree, c in by_degree.items())


def _sum_of_powers(degree: int) -> dict[int, Fraction]:
    """Σ (i/n)ᵏ from 1 to n, by the powers of n in it."""
    bernoulli: list[Fraction] = []
    for m in range(degree + 1):
        bernoulli.append(1 - sum((comb(m, k) * b / (m - k + 1) for k, b in enumerate(bernoulli)), Fraction(0)))
    return {1 - k: comb(degree + 1, k) * b / (degree + 1) for k, b in enumerate(bernoulli)}

"""Small matrices of many kinds, drawn in the style of one trial."""

from __future__ import annotations

from collections.abc import Callable, Set
from copy import copy
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from derive.refute.logic import spend
from derive.refute.numbers import matrices
from derive.refute.numbers.elimination import cleared
from derive.refute.numbers.ring import Matrix, Scalar, ratio

# plain: small numbers in general position. corner: zeros, ties and singular matrices.
# shaped: projections, rotations and the like, often with shared eigenvectors. wide: fractions, and large numbers.
# unit: identity matrices and columns of ones, on which traces, ranks and lengths grow with the size.
Style = Literal["ones", "unit", "plain", "corner", "sparse", "shaped", "wide"]
_NUMBERS: dict[Style, tuple[Scalar, ...]] = {
    "ones": (1,),
    "unit": (1,),
    "plain": (1, 2, 3, 1, 2, -1, -2),
    "corner": (0, 0, 1, 1, -1),
    "sparse": (0, 0, 1),
    "shaped": (0, 1, 1, -1, 2, -2, 3),
    "wide": (1, -1, 2, -3, 5, -7, 12, 0, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 3), Fraction(1, 10)),
}
DEFINITE = ("definite", "semidefinite")
_SYMMETRIC = {"symmetric", *DEFINITE}
_SCALES = (1, 1, Fraction(1, 2), Fraction(1, 10), Fraction(1, 100), 10, 1000)


class Wanted(NamedTuple):
    traits: Set[str]
    rank: int | None = None


class Proposer:
    def __init__(self, rng: Random, style: Style, landmarks: tuple[Scalar, ...] = ()) -> None:
        """`landmarks` are numbers that the statements mention."""
        self.rng, self.style, self.landmarks = rng, style, landmarks
        self.small = False  # matrices are scaled until two of them add up to less than I
        self.kinds_left: dict[int, list[int]] = {}
        self._bases: dict[int, Matrix] = {}

    def restyled(self, style: Style) -> Proposer:
        other = copy(self)
        other.style, other._bases = style, {}
        return other

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def number(self) -> Scalar:
        return self.rng.choice(_NUMBERS[self.style])

    def positive(self) -> Scalar:
        if self.style == "unit":
            return 1
        if self.style in ("ones", "plain"):
            return 2 if self.style == "ones" else self.rng.choice((2, 2, 3))
        if self.style == "wide":
            return abs(self.scalar()) or Fraction(1, 4)
        return self.rng.choice((1, 1, 1, 2, 4, Fraction(1, 2)))

    def scalar(self) -> Scalar:
        if self.style != "wide":
            return self.number()
        if self.landmarks and self.chance(0.4):
            return self.rng.choice(self.landmarks) * self.rng.choice((1, 1, -1, 2, Fraction(1, 2)))
        return self.number() * self.rng.choice((*_SCALES, 10**6, 10**12, Fraction(1, 10**6)))

    def dense(self, rows: int, columns: int) -> Matrix:
        spend(3 + rows * (2 + columns))
        return [self.rng.choices(_NUMBERS[self.style], k=columns) for _ in range(rows)]

    def matrix(self, rows: int, columns: int, wanted: Wanted, unusual: bool = False) -> Matrix:
        """A matrix that is likely to have these traits."""
        traits, rank = wanted
        spend(rows * columns // 2)
        if self.style == "unit" and rank is None:
            return matrices.filled(rows, 1, 1) if columns == 1 else _leading_ones(rows, columns)
        if "idempotent" in traits:
            upright = traits & _SYMMETRIC or self.chance(0.15)
            return self.projection(rows, rank) if upright else self.oblique(rows, rank)
        if "orthogonal" in traits:
            if traits & _SYMMETRIC:
                return self.spectral(rows, (1, -1) if "symmetric" in traits else (1,))
            return self.orthonormal(rows, columns)
        if "singular" in traits and rank is None and not traits & {"definite", "invertible"} and self.chance(0.6):
            return self._singular(rows, columns, traits)
        if rank is not None:
            return self._with_rank(rows, columns, traits, rank)
        return self._rescaled(self._of_any_rank(rows, columns, traits, unusual))

    def _singular(self, rows: int, columns: int, traits: Set[str]) -> Matrix:
        rank = self.some_rank(rows)
        if self.chance(0.5):
            return self.matrix(rows, columns, Wanted({*traits, "idempotent"}, rank))
        return self._with_rank(rows, columns, traits, rank)

    def _with_rank(self, rows: int, columns: int, traits: Set[str], rank: int) -> Matrix:
        value = self.of_rank(rows, columns, rank) if rank > 0 else matrices.filled(rows, columns)
        return matrices.gram(value) if traits & _SYMMETRIC else value

    def _of_any_rank(self, rows: int, columns: int, traits: Set[str], unusual: bool) -> Matrix:
        if not traits.isdisjoint(DEFINITE):
            return self.semidefinite(rows, strictly=bool(traits & {"definite", "invertible"}))
        if unusual or self.chance({"corner": 0.4, "shaped": 0.7, "wide": 0.2}.get(self.style, 0)):
            value = self._unusual(rows, columns)
        else:
            value = self.dense(rows, columns)
        if "symmetric" in traits:
            return [[value[min(r, c)][max(r, c)] for c in range(rows)] for r in range(rows)]
        return value

    def _rescaled(self, value: Matrix) -> Matrix:
        if self.small and cleared(value):
            return matrices.scale(value, Fraction(1, 2 * int(sum(map(abs, matrices.entries(value)))) + 2))
        return matrices.scale(value, self.rng.choice(_SCALES)) if self.style == "wide" else value

    def _unusual(self, rows: int, columns: int) -> Matrix:
        kinds: list[Callable[[], Matrix]] = [
            lambda: matrices.filled(rows, columns),
            lambda: matrices.filled(rows, columns, self.number() or 1),
            lambda: _leading_ones(rows, columns),
            lambda: self.of_rank(rows, columns, self.rng.randint(1, min(rows, columns))),
            lambda: self.of_rank(rows, columns, max(1, min(rows, columns) - 1)),
            lambda: self.orthonormal(rows, columns),
            lambda: self._indicators(rows, columns),
            lambda: self._one_entry(rows, columns),
        ]
        if rows == columns > 1:
            kinds += [
                lambda: matrices.diagonal(self.dense(1, rows)[0]),
                *[lambda: self.projection(rows)] * 2,
                *[lambda: self.oblique(rows)] * 2,
                lambda: self.semidefinite(rows, strictly=self.chance(0.5)),
                lambda: self.spectral(rows, (1, -1, 2, 0)),
                lambda: [[x * (c > r) for c, x in enumerate(row)] for r, row in enumerate(self.dense(rows, rows))],
                lambda: [[int(c == r + 1) for c in range(rows)] for r in range(rows)],
                lambda: [[int(c == (r + 1) % rows) for c in range(rows)] for r in range(rows)],
                lambda: matrices.subtract(matrices.scale(self.oblique(rows), 2), matrices.identity(rows)),
                lambda: self._skew(rows),
                lambda: [[(c == r ^ 1) * (1 if r < c else -1) for c in range(rows)] for r in range(rows)],
            ]
        # Each kind comes once before any comes again.
        waiting = self.kinds_left.setdefault(len(kinds), [])
        if not waiting:
            waiting += self.rng.sample(range(len(kinds)), len(kinds))
        return kinds[waiting.pop()]()

    def _indicators(self, rows: int, columns: int) -> Matrix:
        spend(rows * columns)
        return [[int(c == group) for c in range(columns)] for group in self.rng.choices(range(columns), k=rows)]

    def _one_entry(self, rows: int, columns: int) -> Matrix:
        value = matrices.filled(rows, columns)
        value[self.rng.randrange(rows)][self.rng.randrange(columns)] = 1
        return value

    def _skew(self, size: int) -> Matrix:
        value = self.dense(size, size)
        return matrices.subtract(value, matrices.transpose(value))

    def of_rank(self, rows: int, columns: int, rank: int) -> Matrix:
        return matrices.product(self.dense(rows, rank), self.dense(rank, columns))

    def orthonormal(self, rows: int, columns: int) -> Matrix:
        """Rows or columns of a signed permutation, usually after a reflection."""
        size = max(rows, columns)
        spend(size * (2 + min(rows, columns)))
        places = self.rng.sample(range(size), size)
        value: Matrix = [
            [(r == places[c]) * self.rng.choice((1, -1)) for c in range(min(rows, columns))] for r in range(size)
        ]
        axis = [[self.rng.choice((1, 1, 2, -1, -2, 0))] for _ in range(size)]
        if (length := matrices.gram(axis)[0][0]) and (self.style != "corner" or self.chance(0.3)):
            along = matrices.product(axis, matrices.product(matrices.transpose(axis), value))
            value = matrices.subtract(value, matrices.scale(along, ratio(2, length)))
        return value if rows >= columns else matrices.transpose(value)

    def spectral(self, size: int, eigenvalues: tuple[Scalar, ...]) -> Matrix:
        """A symmetric matrix that commutes with the others of this trial."""
        if size not in self._bases:
            self._bases[size] = self.orthonormal(size, size)
        basis, middle = self._bases[size], matrices.diagonal(self.rng.choices(eigenvalues, k=size))
        return matrices.product(matrices.product(basis, middle), matrices.transpose(basis))

    def some_rank(self, size: int) -> int:
        proper = size > 1 and self.chance(0.6 if self.style == "corner" else 0.85)
        return self.rng.randint(1, size - 1) if proper else self.rng.choice((0, size))

    def projection(self, size: int, rank: int | None = None) -> Matrix:
        if rank is None and self.style == "shaped" and self.chance(0.7):
            return self.spectral(size, (0, 1))
        rank = self.some_rank(size) if rank is None else rank
        return projection_on(self.dense(size, rank)) if 0 < rank < size else matrices.diagonal([rank // size] * size)

    def oblique(self, size: int, rank: int | None = None) -> Matrix:
        rank = self.some_rank(size) if rank is None else rank
        if not 0 < rank < size:
            return matrices.diagonal([rank // size] * size)
        onto, along = self.dense(size, rank), self.dense(rank, size)
        return matrices.product(matrices.product(onto, matrices.pseudo_inverse(matrices.product(along, onto))), along)

    def semidefinite(self, size: int, *, strictly: bool) -> Matrix:
        if size == 1:
            return [[self.positive() if strictly or self.style in ("ones", "plain") or self.chance(0.6) else 0]]
        if self.style in ("corner", "sparse", "shaped") and self.chance(0.5):
            roots = (1, 4, 9) if strictly else (0, 0, 1, 4)
            if self.chance(0.6):
                return self.spectral(size, roots)
            return matrices.diagonal(self.rng.choices(roots, k=size))
        value = matrices.gram(self.dense(size if self.style == "plain" else self.rng.randint(1, size), size))
        if strictly and matrices.rank(value) < size:
            return matrices.add(value, matrices.diagonal([self.positive()] * size))
        return value


def _leading_ones(rows: int, columns: int) -> Matrix:
    return [[int(r == c) for c in range(columns)] for r in range(rows)]


def projection_on(columns: Matrix) -> Matrix:
    return matrices.product(columns, matrices.pseudo_inverse(columns))

"""Square matrices of the form D + U′V, with D diagonal and few rows in U and V.

The n×n matrices of a regression have this form: H, I − H, 11′/n, weights, and their products and inverses. Each
operation here costs a multiple of n, where the same one on entries would cost n² or n³.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from derive.refute.logic import NoShortcut, Truth, Undefined, each, spend
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.rounding import long_product, long_sum, manageable, product
from derive.refute.numbers.signs import nonnegative, nonzero, positive, zero


@dataclass
class LowRankUpdate:
    diagonal: list[Scalar]
    u: Matrix = field(default_factory=list)
    v: Matrix = field(default_factory=list)

    def transpose(self) -> LowRankUpdate:
        return LowRankUpdate(self.diagonal, self.v, self.u)

    def scale(self, factor: Scalar) -> LowRankUpdate:
        diagonal, *u = manageable(matrices.scale([self.diagonal, *self.u], factor))
        return LowRankUpdate(diagonal, u, self.v)

    def plus(self, other: LowRankUpdate) -> LowRankUpdate:
        [diagonal] = manageable(matrices.add([self.diagonal], [other.diagonal]))
        return LowRankUpdate(diagonal, self.u + other.u, self.v + other.v)

    def minus(self, other: LowRankUpdate) -> LowRankUpdate:
        return self.plus(other.scale(-1))

    def times(self, other: LowRankUpdate) -> LowRankUpdate:
        [diagonal] = _weighted([self.diagonal], other.diagonal)
        u, v = self.u, other.after(self.v)
        if any(self.diagonal):
            u, v = u + _weighted(other.u, self.diagonal), v + other.v
        return LowRankUpdate(diagonal, u, v)

    def after(self, rows: Matrix) -> Matrix:
        """The rows times this matrix."""
        if not (rows and self.u):
            return _weighted(rows, self.diagonal)
        update = matrices.product(_inner_products(rows, self.u), self.v)
        return manageable(matrices.add(_weighted(rows, self.diagonal), update) if any(self.diagonal) else update)

    def row(self, place: int) -> list[Scalar]:
        row = matrices.product([[u[place] for u in self.u]], self.v)[0] if self.u else [0] * len(self.diagonal)
        spend(len(row) // 8)
        row[place] += self.diagonal[place]
        return row

    def entry(self, row: int, column: int) -> Scalar:
        spend(2 * len(self.u))
        start = self.diagonal[row] if row == column else 0
        return sum((u[row] * v[column] for u, v in zip(self.u, self.v, strict=True)), start)

    def trace(self) -> Scalar:
        return long_sum(self.diagonal) + sum(
            _inner_products([u], [v])[0][0] for u, v in zip(self.u, self.v, strict=True)
        )

    def squared_norm(self) -> Scalar:
        return self.transpose().times(self).trace()

    def inverse(self) -> LowRankUpdate:
        """By Woodbury's identity."""
        if self.rank() < len(self.diagonal):
            raise Undefined("{} is singular")
        weights = self._reciprocals()
        if not self.u:
            return LowRankUpdate(weights)
        core = manageable(matrices.scale(matrices.inverse(self._capacitance()), -1))
        return LowRankUpdate(
            weights, _weighted(self.u, weights), manageable(matrices.product(core, _weighted(self.v, weights)))
        )

    def root(self) -> LowRankUpdate:
        if self.u:
            raise NoShortcut
        if each(map(nonnegative, self.diagonal)) is False:
            raise Undefined("{} is not positive semidefinite")
        return LowRankUpdate(manageable([list(map(scalars.root, self.diagonal))])[0])

    def determinant(self) -> Scalar:
        if self.rank() < len(self.diagonal):
            return 0
        return long_product(self.diagonal) * (matrices.determinant(self._capacitance()) if self.u else 1)

    def rank(self) -> int:
        if not self.u and all(zero(x) or nonzero(x) for x in self.diagonal):
            return sum(1 for x in self.diagonal if nonzero(x))
        if not any(self.diagonal):
            return matrices.rank(matrices.product(_inner_products(self.u, self.u), _inner_products(self.v, self.v)))
        core = self._capacitance()
        return len(self.diagonal) - len(core) + matrices.rank(core)

    def is_zero(self) -> Truth:
        return zero(self.squared_norm()) if self.u else each(map(zero, self.diagonal))

    def is_symmetric(self) -> Truth:
        return self.minus(self.transpose()).is_zero()

    def is_definite(self, *, strictly: bool) -> Truth:
        """A symmetric one has real eigenvalues, whose signs the sums of the principal minors of a small matrix tell."""
        test = positive if strictly else nonnegative
        if not self.u:
            return each(map(test, self.diagonal))
        if (symmetric := self.is_symmetric()) is False:
            return False
        if each(map(positive, self.diagonal)):
            small = self._capacitance()
        elif any(self.diagonal) or len(self.u) >= len(self.diagonal):
            raise NoShortcut
        elif strictly:
            return False
        else:
            small = _inner_products(self.v, self.u)
        return each([symmetric, *(test(minors) for minors, _ in matrices.characteristic(small))])

    def _reciprocals(self) -> list[Scalar]:
        if not each(map(nonzero, self.diagonal)):
            raise NoShortcut
        return manageable([list(map(scalars.reciprocal, self.diagonal))])[0]

    def _capacitance(self) -> Matrix:
        """I + VD⁻¹U′."""
        inner = _inner_products(_weighted(self.v, self._reciprocals()), self.u)
        return matrices.add(matrices.identity(len(inner)), inner)


def _inner_products(rows: Matrix, others: Matrix) -> Matrix:
    return manageable(product(rows, matrices.transpose(others)))


def _weighted(rows: Matrix, weights: list[Scalar]) -> Matrix:
    if not rows or weights.count(1) == len(weights):
        return rows
    spend(len(rows) * len(weights))
    return manageable([[x * weight if weight else 0 for x, weight in zip(row, weights, strict=True)] for row in rows])

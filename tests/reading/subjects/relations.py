"""Equations, order, and the properties of a matrix."""

import numpy as np

from tests.reading.numerics import (
    BARELY,
    FAILS,
    MARGIN,
    NARROW,
    UNSURE,
    distance,
    from_spectrum,
    largest,
    nonzero,
    symmetric_part,
    transposed,
)
from tests.reading.sizes import ONE, SCALAR
from tests.reading.statements import All, Statement
from tests.reading.subjects.matrices import I, fitted, pinv
from tests.reading.terms import Symbol, Term, as_term, require, same, square
from tests.reading.vocabulary import public


class Relation(Statement):
    def __init__(self, left, right):
        shape = next((side.shape for side in (left, right) if isinstance(side, Term)), SCALAR)
        self.left, self.right = fitted(left, shape), fitted(right, shape)
        super().__init__(self.left, self.right)
        self.difference = self.left - self.right

    def check_shapes(self):
        same(self.left, self.right)


def strictness(room):
    """The gap of `room > 0`. Terms are rounded to 0 where they cancel, so a small positive value is a true one."""
    return 1.0 if room <= 0 else BARELY if room < NARROW else 0.0


def singular(A):
    """That the columns of A are dependent, in a form that projection can solve."""
    if A.shape[1] == ONE:
        return Eq(A, 0)
    direction = Symbol("direction", (A.shape[1], ONE))
    return All(Eq(A @ direction, 0), Eq(direction.T @ direction, 1))


@public()
class Eq(Relation):
    equation = True

    @property
    def stage(self):
        return 0 if self.random else 2

    def gap(self, world):
        return distance(world(self.left), world(self.right))

    def residuals(self, world):
        return [world(self.difference)]

    def construct(self, plan):
        # In Var(u) = Σ it is the random symbol that follows the parameter. In Y = Xb + u, Y follows if it can.
        sides = sorted([self.parts, self.parts[::-1]], key=lambda pair: isinstance(pair[0], Symbol) != self.random)
        tied = next((side for side, other in sides if side.tie(plan, other)), None)
        if tied is self.right:
            plan.on_the_right.add(tied)
        return tied is not None


@public()
class Ne(Relation):
    open = True

    def gap(self, world):
        return strictness(largest(world(self.difference)).min())

    def residuals(self, world):
        return [np.maximum(MARGIN - largest(world(self.difference)), 0)]

    def boundaries(self):
        return [Eq(self.left, self.right)]


@public()
class Ge(Relation):
    margin = 0

    def check_shapes(self):
        same(self.left, self.right)
        square(self.left)

    def spectrum(self, world):
        return np.linalg.eigvalsh(symmetric_part(world(self.difference)))

    def gap(self, world):
        difference = world(self.difference)
        scale = 1 + largest(world(self.left)) + largest(world(self.right))
        shortfall = np.max(-self.spectrum(world)[..., None] / scale, initial=0)
        return max(float(shortfall), float(np.max(largest(difference - transposed(difference)) / scale)))

    def residuals(self, world):
        difference = world(self.difference)
        spectrum, vectors = np.linalg.eigh(symmetric_part(difference))
        return [difference - from_spectrum(vectors, np.maximum(spectrum, self.margin))]

    def boundaries(self):
        if self.left.shape == SCALAR:
            return [Gt(self.right, self.left)]
        direction = Symbol("direction", (self.left.shape[0], ONE))
        return [All(Gt(0, direction.T @ self.difference @ direction), Eq(direction.T @ direction, 1))]


@public()
class Gt(Ge):
    margin = MARGIN
    open = True

    def gap(self, world):
        weak, spectrum = super().gap(world), self.spectrum(world)
        if weak >= FAILS or not spectrum.size:
            return weak
        room = (spectrum if spectrum.shape[-1] == 1 else spectrum * nonzero(spectrum)).min()
        return UNSURE if room < 0 else max(weak, strictness(room))

    def boundaries(self):
        return [*super().boundaries(), singular(self.difference)]


@public()
def Le(left, right):
    return Ge(right, left)


@public()
def Lt(left, right):
    return Gt(right, left)


@public()
def PositiveDefinite(A):
    return Gt(A, 0)


@public()
def PositiveSemidefinite(A):
    return Ge(A, 0)


@public()
def Symmetric(A):
    return Eq(as_term(A).T, A)


@public()
def Idempotent(A):
    return Eq(as_term(A) ** 2, A)


@public()
def Orthogonal(A):
    A = as_term(A)
    return Eq(A.T @ A, I(A.shape[0]))


@public()
class FullColumnRank(Statement):
    open = True

    def __init__(self, A):
        self.matrix = as_term(A)
        super().__init__(self.matrix)

    def gap(self, world):
        rows, columns = world.shape(self.matrix)
        spectrum = np.linalg.svd(world(self.matrix), compute_uv=False)
        return 1.0 if rows < columns else strictness((spectrum * nonzero(spectrum)).min(initial=1))

    def residuals(self, world):
        return [np.maximum(MARGIN - np.linalg.svd(world(self.matrix), compute_uv=False), 0)[..., None]]

    def construct(self, plan):
        plan.constraints.append(Ge(*map(as_term, self.matrix.shape)))  # so that hopeless sizes are never tried
        return False

    def boundaries(self):
        return [singular(self.matrix)]


@public()
def FullRowRank(A):
    return FullColumnRank(as_term(A).T)


@public()
class Invertible(FullColumnRank):
    def check_shapes(self):
        square(self.matrix)


@public()
class InColumnSpace(Statement):
    def __init__(self, v, A):
        v, A = as_term(v), as_term(A)
        super().__init__(v, A)
        self.unmoved = Eq(A @ pinv(A) @ v, v)

    def check_shapes(self):
        require(self.parts[0].shape[0] == self.parts[1].shape[0], "the numbers of rows differ")

    def gap(self, world):
        return self.unmoved.gap(world)

    def residuals(self, world):
        return self.unmoved.residuals(world)

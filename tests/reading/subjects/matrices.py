"""Special matrices, functions of a matrix, and matrices made of blocks."""

from functools import reduce
from operator import add, sub

import numpy as np

from tests.reading.numerics import largest, nonzero, transposed
from tests.reading.sizes import ONE, SCALAR
from tests.reading.terms import as_term, column, linear, multilinear, operator, require, size_of, square
from tests.reading.vocabulary import public


@public("term.transpose")
@operator(lambda A: A.shape[::-1], degree=linear)
def transpose(world, A):
    return transposed(world(A))


@public()
@operator(lambda n: (size_of(n), size_of(n)))
def I(world, n):
    return np.eye(world.length(n.size))


@public()
@operator(lambda n: (size_of(n), ONE))
def ones(world, n):
    return np.ones((world.length(n.size), 1))


@public()
@operator(lambda n, p: (size_of(n), size_of(p)))
def zeros(world, n, p):
    return np.zeros((world.length(n.size), world.length(p.size)))


def fitted(thing, shape):
    """A plain 0 takes the shape that fits."""
    return zeros(*shape) if is_plain_zero(thing) else as_term(thing)


@public()
@operator(lambda v: (column(v), column(v)), degree=linear)
def diag(world, v):
    return world(v) * np.eye(world.length(v.shape[0]))


def of_square(A):
    square(A)
    return SCALAR


@public()
@operator(of_square, degree=linear)
def tr(world, A):
    diagonal = np.diagonal(world(A), axis1=-2, axis2=-1)[..., None]
    return world.cancel(diagonal.sum(axis=-2, keepdims=True), lambda: largest(diagonal))


@public()
@operator(of_square)
def det(world, A):
    regular = nonzero(np.linalg.svd(world(A), compute_uv=False)).all(axis=-1) if world.strict else True
    return np.where(regular, np.linalg.det(world(A)), 0.0)[..., None, None]


@public()
@operator(lambda A: of_square(A) and A.shape)
def adjugate(world, A):
    value = world(A)
    result = np.zeros_like(value, dtype=float)
    for r, c in np.ndindex(value.shape[-2:]):
        result[..., c, r] = (-1) ** (r + c) * np.linalg.det(np.delete(np.delete(value, r, -2), c, -1))
    return result


def kept(world, spectrum):
    # Projection differentiates by small steps, which must not change a rank.
    return nonzero(spectrum) if world.strict else spectrum > 1e-4


@public()
@operator(lambda A: SCALAR)
def rank(world, A):
    return kept(world, np.linalg.svd(world(A), compute_uv=False)).sum(axis=-1)[..., None, None].astype(float)


@public()
@operator(lambda A: A.shape[::-1])
def pinv(world, A):
    U, spectrum, Vt = np.linalg.svd(world(A), full_matrices=False)
    inverted = np.where(kept(world, spectrum), 1 / spectrum, 0)
    result = (transposed(Vt) * inverted[..., None, :]) @ transposed(U)
    return world.cancel(result, lambda: 1e-3 * largest(result))


def joined(matrices, axis):
    leading = np.broadcast_shapes(*(each.shape[:-2] for each in matrices))
    return np.concatenate([np.broadcast_to(each, leading + each.shape[-2:]) for each in matrices], axis=axis)


def stacked_shape(*blocks):
    require(len({each.shape[1] for each in blocks}) == 1, "the blocks do not line up")
    return reduce(add, (each.shape[0] for each in blocks)), blocks[0].shape[1]


@operator(stacked_shape, degree=linear)
def stacked(world, *blocks):
    return joined([world(each) for each in blocks], -2)


def is_plain_zero(thing):
    return isinstance(thing, int | float) and thing == 0


def cell(rows, r, c):
    """A plain 0 takes its height from its row, and its width from its column or else from what the row lacks."""
    if not is_plain_zero(rows[r][c]):
        return as_term(rows[r][c])
    beside = [as_term(each) for each in rows[r] if not is_plain_zero(each)]
    widths = [as_term(row[c]).shape[1] for row in rows if len(row) == len(rows[r]) and not is_plain_zero(row[c])]
    for row in rows if len(beside) == len(rows[r]) - 1 else ():
        if not any(map(is_plain_zero, row)):
            whole = reduce(add, (as_term(each).shape[1] for each in row))
            widths.append(reduce(sub, (each.shape[1] for each in beside), whole))
    return zeros(beside[0].shape[0] if beside else ONE, widths[0] if widths else ONE)


@public()
def block(rows):
    return stacked(*(stacked(*(cell(rows, r, c).T for c in range(len(row)))).T for r, row in enumerate(rows)))


@public()
@operator(lambda A, B: (A.shape[0] * B.shape[0], A.shape[1] * B.shape[1]), degree=multilinear)
def kron(world, A, B):
    outer = world(A)[..., :, None, :, None] * world(B)[..., None, :, None, :]
    *leading, a, b, c, d = outer.shape
    return outer.reshape(*leading, a * b, c * d)


@public()
@operator(lambda A: (A.shape[0] * A.shape[1], ONE), degree=linear)
def vec(world, A):
    *leading, rows, columns = world(A).shape
    return transposed(world(A)).reshape(*leading, rows * columns, 1)

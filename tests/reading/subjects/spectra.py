"""Eigenvalues, eigenvectors and the singular value decomposition."""

import numpy as np

from tests.reading.errors import Missing
from tests.reading.numerics import FAILS, distance, largest, symmetric_part, transposed
from tests.reading.sizes import ONE
from tests.reading.terms import operator, square
from tests.reading.vocabulary import public


def eigen(world, A):
    value = world(A)
    world.need(distance(value, symmetric_part(value)) < FAILS, "the spectrum of a matrix that is not symmetric")
    values, vectors = np.linalg.eigh(symmetric_part(value))
    return values[..., ::-1], vectors[..., ::-1]


def singular(world, X):
    value = world(X)
    if value.shape[-2] < value.shape[-1]:
        raise Missing("the decomposition of a wide matrix")
    U, d, Vt = np.linalg.svd(value, full_matrices=False)
    return U, d, transposed(Vt)


def column(world, values):
    values = values[..., None]
    return world.cancel(values, lambda: largest(values))


def signs(vectors, matrix, purpose):
    """For each column, a sign that depends on the matrix's value, in no way that a claim could count on."""
    phase = purpose + matrix.sum(axis=(-1, -2), keepdims=True) / 3 + 1.7 * np.arange(vectors.shape[-2])[:, None]
    return np.where((vectors * np.cos(phase)).sum(axis=-2, keepdims=True) < 0, -1.0, 1.0)


@public()
@operator(lambda A: (square(A)[0], ONE))
def eigenvalues(world, A):
    return column(world, eigen(world, A)[0])


@public()
@operator(square)
def eigenvectors(world, A):
    vectors = eigen(world, A)[1]
    return vectors * signs(vectors, world(A), 0.3)


@operator(lambda X: X.shape)
def left_vectors(world, X):
    U, _, V = singular(world, X)
    return U * signs(V, world(X), 2.1)


@operator(lambda X: (X.shape[1], ONE))
def singular_values(world, X):
    return column(world, singular(world, X)[1])


@operator(lambda X: (X.shape[1], X.shape[1]))
def right_vectors(world, X):
    V = singular(world, X)[2]
    return V * signs(V, world(X), 2.1)


@public()
def svd(X):
    return left_vectors(X), singular_values(X), right_vectors(X)

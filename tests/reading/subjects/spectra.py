"""Eigenvalues, eigenvectors and the singular value decomposition."""

import zlib

import numpy as np

from tests.reading.errors import Unclear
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
    world.need(value.shape[-2] >= value.shape[-1], "the decomposition of a wide matrix")
    U, d, Vt = np.linalg.svd(value, full_matrices=False)
    return U, d, transposed(Vt)


def column(world, values):
    values = values[..., None]
    return world.cancel(values, lambda: largest(values))


def chosen(world, vectors, matrix, purpose):
    """Each column gets a sign that depends on the matrix's value, in no way that a claim could count on."""
    if matrix.size > matrix.shape[-1] * matrix.shape[-2]:
        raise Unclear("a choice of vectors at many matrices at once")
    seed = zlib.crc32(purpose + (np.round(matrix, 6) + 0.0).tobytes())
    return vectors * np.random.default_rng(seed).choice([-1.0, 1.0], vectors.shape[-1])


@public()
@operator(lambda A: (square(A)[0], ONE))
def eigenvalues(world, A):
    return column(world, eigen(world, A)[0])


@public()
@operator(square)
def eigenvectors(world, A):
    return chosen(world, eigen(world, A)[1], world(A), b"eigenvectors")


@operator(lambda X: X.shape)
def left_vectors(world, X):
    return chosen(world, singular(world, X)[0], world(X), b"svd")


@operator(lambda X: (X.shape[1], ONE))
def singular_values(world, X):
    return column(world, singular(world, X)[1])


@operator(lambda X: (X.shape[1], X.shape[1]))
def right_vectors(world, X):
    return chosen(world, singular(world, X)[2], world(X), b"svd")


@public()
def svd(X):
    return left_vectors(X), singular_values(X), right_vectors(X)

"""The entrywise product."""

from tests.reading.terms import multilinear, operator, require
from tests.reading.vocabulary import public


def alike(A, B):
    require(A.shape == B.shape, "an entrywise product needs equal shapes")
    return A.shape


@public()
@operator(alike, degree=multilinear)
def hadamard(world, A, B):
    return world(A) * world(B)

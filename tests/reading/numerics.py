"""What counts as zero in floating point. Values are arrays of matrices, on the last two axes."""

import numpy as np

from tests.reading.errors import Unclear

# A statement's gap says how far it is from holding. Between HOLDS and FAILS it decides nothing.
ASSUMED = 1e-9  # the largest gap of an assumption
BARELY = 1e-8  # the gap of a strict relation that holds too narrowly to be assumed
HOLDS = 1e-6
UNSURE = 1e-4
FAILS = 1e-3

NARROW = 1e-4  # a strict relation with less room than this holds only BARELY
MARGIN = 0.05  # the room that projection gives to a strict relation
CANCELLED = 1e-9  # a sum this small beside its terms is 0


def transposed(A):
    return A.swapaxes(-1, -2)


def largest(A):
    """The largest entry of each matrix, in size."""
    return np.abs(A).max(axis=(-1, -2), keepdims=True, initial=0)


def cancelled(value, magnitude):
    """Exactly 0 where terms of this magnitude have cancelled, so that `> 0` and `1 / s` can be decided."""
    return np.where(np.abs(value) <= CANCELLED * magnitude, 0.0, value)


def distance(A, B):
    """The gap of A = B."""
    return float(np.max(largest(A - B) / (1 + largest(A) + largest(B))))


def nonzero(spectrum):
    """Which singular values or eigenvalues, on the last axis, are not 0."""
    size = np.abs(spectrum)
    top = size.max(axis=-1, keepdims=True, initial=0)
    kept = size > 1e-11 * top
    if np.any(kept & (size < 1e-5 * np.maximum(top, 0.1))):
        raise Unclear("a matrix is nearly singular")
    return kept


def symmetric_part(A):
    return (A + transposed(A)) / 2


def from_spectrum(vectors, values):
    return (vectors * values[..., None, :]) @ transposed(vectors)

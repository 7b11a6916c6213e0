"""The refuter's exact and enclosed decompositions, against NumPy's."""

from random import Random

import numpy as np
import pytest

from derive import *
from derive.refute.evaluate import Environment
from derive.refute.numbers.intervals import enclose


def floats(matrix):
    return np.array([[float(enclose(x).low) for x in row] for row in matrix])


@pytest.mark.parametrize("seed", range(24))
def test_the_parts_multiply_back(seed):
    rng, doc = Random(seed), Handout("Decompositions")
    columns = 1 + seed % 4
    X = doc.matrix("X", columns + seed % 2, columns)
    rows = [rng.choices((0, 0, 1, -1, 2), k=columns) for _ in range(columns + seed % 2)]
    env = Environment({}, {X: rows}).choosing(seed // 4)
    U, d, V = (floats(env.value(part)) for part in svd(X))
    assert np.allclose(d.ravel(), np.linalg.svd(np.array(rows), compute_uv=False))
    assert np.allclose(U * d.T @ V.T, rows)
    assert np.allclose(U.T @ U, np.eye(columns))
    assert np.allclose(V.T @ V, np.eye(columns))


def test_equal_matrices_get_the_same_vectors_and_choices_differ():
    A = Handout("Choices").matrix("A", 2, 2)
    seen = set()
    for choice in range(8):
        env = Environment({}, {A: [[1, 0], [0, 1]]}).choosing(choice)
        assert env.value(eigenvectors(A)) == env.value(eigenvectors(2 * A.T / 2))
        seen.add(str(env.value(eigenvectors(A))))
    assert len(seen) > 2

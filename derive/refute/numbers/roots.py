"""The semidefinite root of a matrix: guessed in floating point, then verified or enclosed exactly."""

from fractions import Fraction
from itertools import combinations
from math import atan2, cos, isfinite, sin, sqrt

from derive.refute.logic import Unknown, require, spend
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.elimination import cleared
from derive.refute.numbers.intervals import around, enclose
from derive.refute.numbers.ring import CLOSED, DUAL, Matrix, level


def matrix_root(matrix: Matrix) -> Matrix:
    if len(matrix) == 1:
        return [[scalars.root(matrix[0][0])]]
    top = max(map(level, matrices.entries(matrix)))
    values = [[scalars.primal(x) for x in row] for row in matrix]
    require(matrices.is_definite(values, strictly=False), "{} is not positive semidefinite")
    if top >= DUAL:
        raise Unknown
    leading = [row[k] for k, row in enumerate(matrix)]
    if matrix == matrices.diagonal(leading):
        return matrices.diagonal([scalars.root(x) for x in leading])
    if top > CLOSED or max(map(scalars.bits, matrices.entries(matrix))) > 400:
        raise Unknown
    guess = _jacobi_root([[float(enclose(x).low) for x in row] for row in matrix])
    if not all(map(isfinite, matrices.entries(guess))) or max(map(max, guess)) <= 0:
        raise Unknown
    return (cleared(matrix) and _exact_root(matrix, guess)) or _enclosed_root(matrix, guess)


def _exact_root(matrix: Matrix, guess: list[list[float]]) -> Matrix | None:
    """The root, if it is a real multiple of a matrix of small fractions."""
    largest = max(map(max, guess))
    spend(20 * len(guess) ** 2)
    shape: Matrix = [[Fraction(x / largest).limit_denominator(2000) for x in row] for row in guess]
    square = matrices.product(shape, shape)
    factor = matrices.trace(matrix) * scalars.reciprocal(matrices.trace(square))
    if matrices.scale(square, factor) == matrix and matrices.is_definite(shape, strictly=False):
        return matrices.scale(shape, scalars.root(factor))
    return None


def _enclosed_root(matrix: Matrix, guess: list[list[float]]) -> Matrix:
    """For semidefinite A and S, the spectral norm of √A − S is at most the root of that of A − S²."""
    size, unit = len(matrix), Fraction(max(map(max, guess))) / 2**48
    near = matrices.symmetric_part([[round(x / unit) * unit for x in row] for row in guess])
    near = matrices.add(near, matrices.diagonal([4 * size * unit] * size))
    if not matrices.is_definite(near, strictly=False):
        raise Unknown
    error = scalars.squared_length(matrices.entries(matrices.subtract(matrix, matrices.product(near, near))))
    radius = Fraction(enclose(scalars.root(scalars.root(enclose(error)))).high)
    lower = [[around(x, radius) for x in row[: r + 1]] for r, row in enumerate(near)]
    return [[lower[max(r, c)][min(r, c)] for c in range(size)] for r in range(size)]


def jacobi(matrix: list[list[float]]) -> tuple[list[float], list[list[float]]]:
    """Guesses at the eigenvalues of a symmetric matrix, which is used up, and at its eigenvectors, as columns."""
    size = len(matrix)
    spend(12 * size**3)
    vectors = [[float(r == c) for c in range(size)] for r in range(size)]
    for _ in range(8):
        for p, q in combinations(range(size), 2):
            if matrix[p][q]:
                gap = matrix[p][p] - matrix[q][q]
                angle = atan2(2 * matrix[p][q] * (1 if gap >= 0 else -1), abs(gap)) / 2
                c, s = cos(angle), sin(angle)
                for row in (*matrix, *vectors):
                    row[p], row[q] = c * row[p] + s * row[q], c * row[q] - s * row[p]
                pairs = list(zip(matrix[p], matrix[q], strict=True))
                matrix[p], matrix[q] = [c * x + s * y for x, y in pairs], [c * y - s * x for x, y in pairs]
    return [row[k] for k, row in enumerate(matrix)], vectors


def _jacobi_root(matrix: list[list[float]]) -> list[list[float]]:
    values, vectors = jacobi(matrix)
    floor = 1e-14 * max(0.0, *values)
    roots = [sqrt(x) if x > floor else 0.0 for x in values]
    return [[sum(x * r * y for x, r, y in zip(u, roots, v, strict=True)) for v in vectors] for u in vectors]

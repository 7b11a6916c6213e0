"""Eigenvalues and eigenvectors in the refuter's numbers: exact where they are rational or quadratic, else enclosed."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cmp_to_key
from itertools import combinations, pairwise
from math import ceil

from derive.refute.logic import Undefined, Unknown, meter, require, spend
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.elimination import cleared
from derive.refute.numbers.intervals import around, enclose
from derive.refute.numbers.ring import DUAL, INTERVAL, Matrix, Scalar, level, ratio
from derive.refute.numbers.roots import jacobi
from derive.refute.numbers.signs import equal, nonnegative, nonzero, zero

_MAX_BITS = 400  # of an entry, which must fit a float
_MAX_DEPTH = 3  # of nested derivatives: two of Newton's steps are exact to that order
_DIGITS = 13  # that a guess in floating point is taken to have


def eigenvalues(matrix: Matrix) -> list[Scalar]:
    """Of a symmetric matrix, largest first."""
    top = max(map(level, matrices.entries(matrix)))
    if len(matrix) == 1:
        return matrix[0]
    if top >= DUAL:
        return _with_slopes(matrix)
    leading = [row[k] for k, row in enumerate(matrix)]
    if top <= INTERVAL and matrix == matrices.diagonal(leading):
        return _descending(leading)
    if len(matrix) == 2:
        return _quadratic_roots(matrices.trace(matrix), scalars.length([leading[0] - leading[1], 2 * matrix[0][1]]))
    if top > INTERVAL:
        raise Unknown
    if whole := cleared(matrix):
        return [x * ratio(1, whole[1]) for x in _of_whole_matrix(whole[0])]
    return _of_irrational_matrix(matrix)


def _quadratic_roots(total: Scalar, gap: Scalar) -> list[Scalar]:
    return [(total + gap) * scalars.HALF, (total - gap) * scalars.HALF]


def _descending(values: list[Scalar]) -> list[Scalar]:
    def compare(x: Scalar, y: Scalar) -> int:
        if (below := x == y or nonnegative(y - x)) is None:
            raise Unknown
        return 1 if below else -1

    return sorted(values, key=cmp_to_key(compare))


def _polynomial(matrix: Matrix) -> list[Scalar]:
    """The coefficients of det(xI − A), highest first."""
    return [1, *(minors * (-1) ** k for k, (minors, _) in enumerate(matrices.characteristic(matrix), 1))]


def _divided(polynomial: list[Scalar], monic: list[Scalar]) -> tuple[list[Scalar], list[Scalar]]:
    """The quotient and the remainder."""
    rest, length = list(polynomial), len(polynomial) - len(monic) + 1
    spend(len(rest) * len(monic))
    for k in range(length):
        for offset, c in enumerate(monic[1:], 1):
            rest[k + offset] -= rest[k] * c
    return rest[:length], rest[length:]


def _of_whole_matrix(matrix: list[list[int]]) -> list[Scalar]:
    """Its polynomial is monic, so the factors of degree 1 and 2 have whole coefficients, which the guesses suggest."""
    if max(map(scalars.bits, matrices.entries(matrix))) > _MAX_BITS:
        raise Unknown
    polynomial = _polynomial(matrix)
    found: list[Scalar] = []
    guesses = dict(enumerate(sorted(jacobi([[float(x) for x in row] for row in matrix])[0], reverse=True)))
    scale = Fraction(ceil(max(map(abs, guesses.values()))))
    for group in [*combinations(guesses, 1), *combinations(guesses, 2)]:
        if not set(group) <= guesses.keys():
            continue
        factor = _nearest_factor([guesses[k] for k in group])
        quotient, remainder = _divided(polynomial, factor or [1])
        if factor and not any(remainder):
            polynomial, total = quotient, -factor[1]
            found += _quadratic_roots(total, scalars.root(total**2 - 4 * factor[2])) if factor[2:] else [total]
            guesses = {k: guess for k, guess in guesses.items() if k not in group}
    found += [_enclosed(polynomial, above, Fraction(guess), scale) for above, guess in enumerate(guesses.values())]
    return _descending(found)


def _enclosed(polynomial: list[Scalar], above: int, guess: Fraction, scale: Fraction) -> Scalar:
    """The root that has this many above it. Newton's steps sharpen the guess, unless roots lie too close together."""
    fine, unit = guess, scale / 10**meter.digits
    for _ in range((meter.digits // 8).bit_length()):
        with suppress(Undefined):
            fine = round(_newton(polynomial, fine) / unit) * unit
    for centre, radius in ((fine, 2 * unit), (guess, scale / 10**_DIGITS)):
        if _roots_above(polynomial, centre + radius) <= above < _roots_above(polynomial, centre - radius):
            return around(centre, radius)
    raise Unknown


def _nearest_factor(roots: list[float]) -> list[int] | None:
    coefficients = [1, -sum(roots), *([roots[0] * roots[1]] if roots[1:] else [])]
    return [round(c) for c in coefficients] if all(abs(c - round(c)) < 1e-4 for c in coefficients) else None


def _roots_above(polynomial: list[Scalar], point: Fraction) -> int:
    """By Descartes's rule of signs, which is exact when all the roots are real."""
    signs = []
    while polynomial:
        polynomial, (coefficient,) = _divided(polynomial, [1, -point])
        signs += [coefficient > 0] if coefficient else []
    return sum(a != b for a, b in pairwise(signs))


def _of_irrational_matrix(matrix: Matrix) -> list[Scalar]:
    """By Weyl's inequality, no eigenvalue moves further than the matrix does."""
    if not all(abs(enclose(x).low.adjusted()) < _MAX_BITS for x in matrices.entries(matrix)):
        raise Unknown
    grid = 10 ** min(meter.digits, _MAX_BITS // 6)
    near = matrices.symmetric_part(
        [[Fraction(round(Fraction(enclose(x).low) * grid), grid) for x in row] for row in matrix]
    )
    errors = [enclose(x) for x in matrices.entries(matrices.subtract(matrix, near))]
    radius = sum(Fraction(max(error.high, error.low.copy_negate())) for error in errors)
    return [around(0, radius) + x for x in eigenvalues(near)]


def _with_slopes(matrix: Matrix) -> list[Scalar]:
    direction = max(matrices.entries(matrix), key=level).direction
    value, slope = ([[direction.split(x)[side] for x in row] for row in matrix] for side in (0, 1))
    plain = [[scalars.primal(x) for x in row] for row in matrix]
    require(matrices.is_symmetric([[scalars.primal(x) for x in row] for row in slope]), "{} is not symmetric nearby")
    groups = tied(eigenvalues(plain))
    if len(groups) == len(matrix) and len(_levels(matrices.entries(matrix))) <= _MAX_DEPTH:
        polynomial = _polynomial(matrix)
        return [_newton(polynomial, _newton(polynomial, x)) for x, _ in groups]
    if len(_levels(matrices.entries(matrix))) > 1:
        raise Unknown
    # Tied values part at the rates of the change within their eigenspace, and the fastest takes the lead.
    direction.kinked = True
    found = []
    for x, count in groups:
        basis = orthonormal_basis(eigenprojection(value, x, groups), count, matrices.identity(len(value)))
        rates = eigenvalues(matrices.product(matrices.product(basis, slope), matrices.transpose(basis)))
        found += [scalars.Dual(direction, x, rate) for rate in rates]
    return found


def _levels(numbers: list[Scalar]) -> set[int]:
    return {each for x in numbers if level(x) >= DUAL for each in (level(x), *_levels([x.value, x.slope]))}


def _newton(polynomial: list[Scalar], x: Scalar) -> Scalar:
    quotient, (value,) = _divided(polynomial, [1, -x])
    return x - value * scalars.reciprocal(_divided(quotient, [1, -x])[1][0])


def tied(values: list[Scalar]) -> list[tuple[Scalar, int]]:
    """Each different value of a sorted list, with how often it comes."""
    groups = [(values[0], 1)]
    for x in values[1:]:
        if equal(groups[-1][0], x):
            groups[-1] = (x, groups[-1][1] + 1)
        elif nonzero(groups[-1][0] - x):
            groups.append((x, 1))
        else:
            raise Unknown
    return groups


def eigenprojection(matrix: Matrix, value: Scalar, groups: list[tuple[Scalar, int]]) -> Matrix:
    """Sylvester's formula."""
    result = matrices.identity(len(matrix))
    for other in (x for x, _ in groups if x is not value):
        factor = matrices.subtract(matrix, matrices.diagonal([other] * len(matrix)))
        result = matrices.product(result, matrices.scale(factor, scalars.reciprocal(value - other)))
    return result


def orthonormal_basis(projection: Matrix, count: int, starts: Matrix) -> Matrix:
    """Rows within the projection's range, by Gram and Schmidt from these rows, which must span everything."""
    found: Matrix = []
    for start in starts:
        (row,) = matrices.product([start], projection)
        square = scalars.squared_length(row)
        if zero(square):
            continue
        if not nonzero(square):
            raise Unknown
        found += matrices.scale([row], scalars.reciprocal(scalars.root(square)))
        if len(found) == count:
            break
        projection = matrices.subtract(projection, matrices.scale(matrices.gram([row]), scalars.reciprocal(square)))
    return found


def eigenvectors(matrix: Matrix, starts: Iterator[Matrix]) -> Matrix:
    """As rows. `starts` has the rows to begin from in each eigenspace."""
    groups = tied(eigenvalues(matrix))
    return [
        row for x, count in groups for row in orthonormal_basis(eigenprojection(matrix, x, groups), count, next(starts))
    ]

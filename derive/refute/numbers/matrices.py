"""Matrices as lists of rows, never empty and never changed in place.

Rational ones go by elimination. Others go by the characteristic polynomial, which needs no choice of pivot.
"""

from collections.abc import Callable
from fractions import Fraction
from operator import mul

from derive.refute.logic import Truth, Undefined, Unknown, each, require, spend
from derive.refute.numbers import scalars
from derive.refute.numbers.elimination import cleared, echelon, squares
from derive.refute.numbers.polynomials import quotient, total
from derive.refute.numbers.reals import MAX_BITS
from derive.refute.numbers.ring import DUAL, RANDOM, SURD, Matrix, Scalar, level, ratio
from derive.refute.numbers.signs import equal, nonnegative, nonzero, positive, zero


def filled(rows: int, columns: int, value: Scalar = 0) -> Matrix:
    spend(1 + rows * (4 + columns) // 8)
    return [[value] * columns for _ in range(rows)]


def diagonal(values: list[Scalar]) -> Matrix:
    matrix = filled(len(values), len(values))
    for k, x in enumerate(values):
        matrix[k][k] = x
    return matrix


def identity(size: int) -> Matrix:
    spend(size)
    return diagonal([1] * size)


def entries(matrix: Matrix) -> list[Scalar]:
    return [x for row in matrix for x in row]


def reshaped(values: list[Scalar], width: int) -> Matrix:
    """The matrix with these entries, row by row."""
    return [values[start : start + width] for start in range(0, len(values), width)]


def entrywise(function: Callable[[list[Scalar]], Scalar], parts: list[Matrix]) -> Matrix:
    """At each place, the function of the entries that the matrices have there."""
    return [[function(list(cell)) for cell in zip(*rows, strict=True)] for rows in zip(*parts, strict=True)]


def side_by_side(cells: list[Matrix]) -> Matrix:
    spend(len(cells) * len(cells[0]) * len(cells[0][0]) // 2)
    return [[x for part in parts for x in part] for parts in zip(*cells, strict=True)]


def transpose(matrix: Matrix) -> Matrix:
    spend(1 + len(matrix) * len(matrix[0]) // 8)
    return [list(column) for column in zip(*matrix, strict=True)]


def add(left: Matrix, right: Matrix) -> Matrix:
    spend(2 + len(left) * len(left[0]))
    return [[x + y for x, y in zip(*rows, strict=True)] for rows in zip(left, right, strict=True)]


def subtract(left: Matrix, right: Matrix) -> Matrix:
    spend(2 + len(left) * len(left[0]))
    return [[0 if x == y else x - y for x, y in zip(*rows, strict=True)] for rows in zip(left, right, strict=True)]


def scale(matrix: Matrix, factor: Scalar) -> Matrix:
    spend(2 + len(matrix) * len(matrix[0]))
    return [[x * factor if x else 0 for x in row] for row in matrix]


def product(left: Matrix, right: Matrix) -> Matrix:
    cells = len(left) * len(right[0])
    spend(6 + cells * (8 + len(right)) // 8)
    if (first := cleared(left)) and (second := cleared(right)):
        columns, common = list(zip(*second[0], strict=True)), first[1] * second[1]
        whole = [[sum(map(mul, row, column)) for column in columns] for row in first[0]]
        spend(cells * len(right) * (max(map(abs, whole[0])).bit_length() // 500) ** 2)
        return whole if common == 1 else [[ratio(x, common) for x in row] for row in whole]
    spend(cells * len(right))
    columns = list(zip(*right, strict=True))
    return [[total([x * y for x, y in zip(row, c, strict=True) if x and y]) for c in columns] for row in left]


def gram(matrix: Matrix) -> Matrix:
    return product(transpose(matrix), matrix)


def kron(left: Matrix, right: Matrix) -> Matrix:
    spend(len(left) * len(left[0]) * len(right) * len(right[0]))
    return [[x * y for x in upper for y in lower] for upper in left for lower in right]


def trace(matrix: Matrix) -> Scalar:
    return total([row[k] for k, row in enumerate(matrix)])


def modest(matrix: Matrix) -> Matrix:
    """The matrix, unless its numbers have grown too long to go on with."""
    longest = max(map(scalars.bits, entries(matrix)))
    spend(len(matrix) * len(matrix[0]) * (1 + (longest // 300) ** 2))
    if longest > MAX_BITS:
        raise Unknown
    return matrix


def power(matrix: Matrix, exponent: int) -> Matrix:
    base, result = matrix if exponent >= 0 else inverse(matrix), identity(len(matrix))
    for bit in f"{abs(exponent):b}":
        result = modest(product(result, result))
        result = product(result, base) if bit == "1" else result
    return result


def characteristic(matrix: Matrix) -> list[tuple[Scalar, Matrix]]:
    """Faddeev–LeVerrier: for k = 1, 2, …, the sum of the principal minors of order k, and its adjugate."""
    size, found = len(matrix), []
    adjugate = identity(size)
    for k in range(1, size + 1):
        step = product(matrix, adjugate)
        minors = trace(step) * ratio(1, k)
        found.append((minors, adjugate))
        adjugate = subtract(diagonal([minors] * size), step)
    return found


def determinant(matrix: Matrix) -> Scalar:
    if len(matrix) == 1:
        return matrix[0][0]
    if whole := cleared(matrix):
        _, pivots, last = echelon(whole[0], len(matrix))
        return ratio(last, whole[1] ** len(matrix)) if len(pivots) == len(matrix) else 0
    top = max(entries(matrix), key=level)
    if level(top) >= DUAL and len(matrix) > 3:
        values, slopes = ([[top.direction.split(x)[part] for x in row] for row in matrix] for part in (0, 1))
        if cleared(values):
            # The determinant is linear in each row, and only the rows that move contribute.
            moved = ([*values[:r], row, *values[r + 1 :]] for r, row in enumerate(slopes) if any(row))
            return scalars.Dual(top.direction, determinant(values), total([determinant(each) for each in moved]))
    return characteristic(matrix)[-1][0]


def inverse(matrix: Matrix) -> Matrix:
    if whole := cleared(matrix):
        return _rational_inverse(*whole)
    top = max(entries(matrix), key=level)
    if level(top) >= DUAL:
        return _inverse_with_slope(matrix, top.direction)
    if level(top) == RANDOM and len(matrix) > 1:
        # A random multiple of a constant matrix keeps its simple denominator.
        constant = [[quotient(x, top) if x else 0 for x in row] for row in matrix]
        if all(x is not None and level(x) <= SURD for x in entries(constant)):
            require(nonzero(top), "{} is singular")
            return scale(inverse(constant), scalars.reciprocal(top))
    minors, adjugate = characteristic(matrix)[-1]
    require(nonzero(minors), "{} is singular")
    return scale(adjugate, scalars.reciprocal(minors))


def _rational_inverse(numerators: list[list[int]], denominator: int) -> Matrix:
    size = len(numerators)
    rows, pivots, _ = echelon([row + unit for row, unit in zip(numerators, identity(size), strict=True)], size)
    if len(pivots) < size:
        raise Undefined("{} is singular")
    spend(size * size)
    return [[ratio(x * denominator, row[k]) for x in row[size:]] for k, row in enumerate(rows)]


def _inverse_with_slope(matrix: Matrix, direction: scalars.Direction) -> Matrix:
    value = inverse([[direction.split(x)[0] for x in row] for row in matrix])
    slope = [[direction.split(x)[1] for x in row] for row in matrix]
    pairs = zip(value, product(product(value, slope), value), strict=True)
    return [[scalars.Dual(direction, x, -y) for x, y in zip(*rows, strict=True)] for rows in pairs]


def rank(matrix: Matrix) -> int:
    """Unknown unless it is the same almost surely, and nearby if a derivative is being taken."""
    if whole := cleared(matrix):
        return len(echelon(whole[0], len(matrix[0]))[1])
    varies = any(level(x) >= DUAL for x in entries(matrix))
    values = [[scalars.primal(x) for x in row] for row in matrix]
    square = gram(values if len(values) >= len(values[0]) else transpose(values))
    for k, (minors, _) in reversed(list(enumerate(characteristic(square), 1))):
        if nonzero(minors):
            return k
        if varies or not zero(minors):
            raise Unknown
    return 0


def pseudo_inverse(matrix: Matrix) -> Matrix:
    """By Decell's formula, where neither the rows nor the columns are independent."""
    if len(matrix) < len(matrix[0]):
        return transpose(pseudo_inverse(transpose(matrix)))
    found = rank(matrix)
    if found == 0:
        return filled(len(matrix[0]), len(matrix))
    if found == len(matrix[0]):
        return product(inverse(gram(matrix)), transpose(matrix))
    minors, adjugate = characteristic(gram(matrix))[found - 1]
    return scale(product(adjugate, transpose(matrix)), scalars.reciprocal(minors))


def off_span(columns: Matrix, spanning: Matrix) -> Matrix:
    """What is left of the columns after projecting them on the span."""
    return subtract(columns, product(spanning, product(pseudo_inverse(spanning), columns)))


def same(left: Matrix, right: Matrix) -> Truth:
    spend(1 + len(left) * len(left[0]) // 4)
    return left == right or each(map(equal, entries(left), entries(right)))


def is_symmetric(matrix: Matrix) -> Truth:
    return same(matrix, transpose(matrix))


def is_definite(matrix: Matrix, *, strictly: bool) -> Truth:
    test = positive if strictly else nonnegative
    if len(matrix) == 1:
        return test(matrix[0][0])
    symmetric = is_symmetric(matrix)
    if symmetric is False or each(test(row[k]) for k, row in enumerate(matrix)) is False:
        return False
    if cleared(matrix):
        found = squares(matrix)
        return found is not None and (not strictly or len(found) == len(matrix))
    return each([symmetric, each(test(minors) for minors, _ in characteristic(matrix))])


def has_independent_columns(matrix: Matrix) -> Truth:
    if len(matrix) < len(matrix[0]):
        return False
    if cleared(matrix):
        return rank(matrix) == len(matrix[0])
    return nonzero(determinant(matrix if len(matrix) == len(matrix[0]) else gram(matrix)))


def symmetric_part(matrix: Matrix) -> Matrix:
    return scale(add(matrix, transpose(matrix)), Fraction(1, 2))

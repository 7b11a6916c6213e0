"""Gaussian elimination: without fractions on rational matrices, and symmetric on exact ones."""

from math import lcm

from derive.refute.logic import Unknown, spend
from derive.refute.numbers import reals
from derive.refute.numbers.ring import Element, Matrix, Scalar


def cleared(matrix: Matrix) -> tuple[list[list[int]], int] | None:
    """Whole entries over one denominator, if all entries are rational."""
    kinds = {type(x) for row in matrix for x in row}
    if kinds == {int}:
        return matrix, 1
    if any(issubclass(kind, Element) for kind in kinds):
        return None
    spend(len(matrix) * len(matrix[0]))
    common = lcm(*{x.denominator for row in matrix for x in row})
    return [[x.numerator * (common // x.denominator) for x in row] for row in matrix], common


def echelon(matrix: list[list[int]], width: int) -> tuple[list[list[int]], list[int], int]:
    """Bareiss's Gauss–Jordan on the first columns: the rows, the pivot columns, and the last pivot with its sign.

    Every pivot ends up equal to the last, which up to sign is the determinant of the rows and columns used.
    """
    rows, previous, parity = list(matrix), 1, 1
    pivots: list[int] = []
    for column in range(width):
        top = len(pivots)
        found = next((r for r in range(top, len(rows)) if rows[r][column]), None)
        if found is None:
            continue
        if found != top:
            rows[top], rows[found], parity = rows[found], rows[top], -parity
        lead, pivot = rows[top], rows[top][column]
        spend(2 + len(rows) * (4 + len(lead)) * (1 + pivot.bit_length() // 200) ** 2 // 4)
        for r, row in enumerate(rows):
            if r != top:
                factor = row[column]
                rows[r] = [(pivot * x - factor * y) // previous for x, y in zip(row, lead, strict=True)]
        previous = pivot
        pivots.append(column)
    return rows, pivots, parity * previous


def squares(symmetric: Matrix) -> list[tuple[int, Scalar, list[Scalar]]] | None:
    """The matrix as a sum of d·vv′ with d > 0: each pivot's place, d and v. None if it is not semidefinite."""
    rest, found = list(symmetric), []
    for k in range(len(rest)):
        row = rest[k]
        spend(2 + len(row) // 4)
        side = reals.sign(row[k])
        if side is None:
            raise Unknown
        if side < 0:
            return None
        if side == 0:
            signs = [reals.sign(x) for x in row[k:]]
            if any(signs):
                return None
            if None in signs:
                raise Unknown
            continue
        inverse = reals.reciprocal(row[k])
        column = [0] * k + [1] + [x * inverse if x else 0 for x in row[k + 1 :]]
        found.append((k, row[k], column))
        for r in range(k + 1, len(rest)):
            if column[r]:
                spend(3 * len(row))
                rest[r] = [x - column[r] * y if y else x for x, y in zip(rest[r], row, strict=True)]
    return found

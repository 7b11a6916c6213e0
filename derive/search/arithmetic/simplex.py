"""Exact linear programming: writing a vector as a nonnegative combination of others."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from derive.kernel.polynomials import Rational, weighed
from derive.search.rewrite_rules import quotient

Vector = Mapping[Hashable, Rational]
Row = dict[int, Rational]


def nonnegative_combination(target: Vector, vectors: Sequence[Vector], spend: Callable[[int], None]) -> Row | None:
    """The multiplier of each vector that is used: phase one of the simplex method, with Bland's rule."""
    width = len(vectors)
    table: dict[Hashable, Row] = {}
    for j, vector in enumerate([*vectors, target]):
        for key, c in vector.items():
            table.setdefault(key, {})[j] = -c if target.get(key, 0) < 0 else c
    rows = list(table.values())
    basis = [width + 1 + r for r in range(len(rows))]
    cost: Row = {}
    for row in rows:
        _subtract(cost, row, -1)
    while cost.get(width):
        entering = min((j for j, c in cost.items() if c > 0 and j < width), default=None)
        if entering is None:
            return None
        ratios = [
            (quotient(row.get(width, 0), row[entering]), basis[r], r)
            for r, row in enumerate(rows)
            if row.get(entering, 0) > 0
        ]
        leaving = min(ratios)[2]
        pivot = rows[leaving] = {j: quotient(c, rows[leaving][entering]) for j, c in rows[leaving].items()}
        basis[leaving] = entering
        for row in [*rows, cost]:
            if row is not pivot and entering in row:
                spend(len(pivot))
                _subtract(row, pivot, row[entering])
    return {j: row[width] for j, row in zip(basis, rows, strict=True) if j < width and row.get(width)}


def _subtract(row: Row, other: Row, times: Rational) -> None:
    for j, c in other.items():
        if left := row.get(j, 0) - c * times:
            row[j] = weighed(left)
        else:
            del row[j]

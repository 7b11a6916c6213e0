"""Intervals in place of exact numbers that have grown too long, as a sum of 10,000 unlike fractions does."""

from decimal import Decimal, localcontext
from math import lcm
from operator import mul
from typing import NamedTuple

from derive.refute.logic import meter, spend
from derive.refute.numbers import matrices
from derive.refute.numbers.intervals import Interval, enclose, outward_contexts
from derive.refute.numbers.reals import MAX_BITS
from derive.refute.numbers.ring import INTERVAL, Element, Matrix, Scalar, level

_LONGEST = MAX_BITS // 2 - 100  # so that the product of two is still within the evaluator's limit
_MANY_ENTRIES = 200  # past this, roots and logarithms are not worth keeping in closed form


def manageable(matrix: Matrix) -> Matrix:
    """The matrix itself, or one of intervals around its entries."""
    entries = matrices.entries(matrix)
    kinds = set(map(type, entries))
    if any(issubclass(kind, Element) for kind in kinds):
        exact = len(entries) <= _MANY_ENTRIES
    else:
        exact = kinds == {int} or _share_a_short_denominator(entries)
    return matrix if exact else [[enclose(x) if x and level(x) < INTERVAL else x for x in row] for row in matrix]


def _share_a_short_denominator(entries: list[Scalar]) -> bool:
    common = 1
    for denominator in {x.denominator for x in entries}:
        common = lcm(common, denominator)
        if common.bit_length() > _LONGEST:
            return False
    return True


class _Rounded(NamedTuple):
    """A row of intervals."""

    lows: list[Decimal]
    widest: Decimal
    magnitude: Decimal  # at least the sum of the absolute values


def _rounded(row: list[Scalar]) -> _Rounded:
    intervals = list(map(enclose, row))
    lows, widest = [x.low for x in intervals], max(x.high - x.low for x in intervals)
    return _Rounded(lows, widest, sum(map(abs, lows), len(row) * widest))


def product(left: Matrix, right: Matrix) -> Matrix:
    """The matrix product. For long rows of intervals, it bounds each entry's error once, and not at every term."""
    if len(right) <= _MANY_ENTRIES or max(map(level, matrices.entries(left + right))) != INTERVAL:
        return matrices.product(left, right)
    spend(len(left) * len(right) * len(right[0]) // 2)
    down, up = outward_contexts(meter.digits)

    def entry(a: _Rounded, b: _Rounded) -> Scalar:
        if not (a.magnitude and b.magnitude):
            return 0
        with localcontext(up):
            error = a.widest * b.magnitude + b.widest * a.magnitude
            high = sum(map(mul, a.lows, b.lows), error)
        with localcontext(down):
            return Interval(sum(map(mul, a.lows, b.lows), -error), high)

    with localcontext(up):
        rows, columns = list(map(_rounded, left)), list(map(_rounded, matrices.transpose(right)))
    return [[entry(row, column) for column in columns] for row in rows]


def long_sum(parts: list[Scalar]) -> Scalar:
    return product(manageable([parts]), [[1]] * len(parts))[0][0]


def long_product(factors: list[Scalar]) -> Scalar:
    result: Scalar = 1
    for factor in factors:
        spend(4)
        result *= factor
        if not isinstance(result, Element) and (abs(result.numerator) + result.denominator).bit_length() > _LONGEST:
            result = enclose(result)
    return result

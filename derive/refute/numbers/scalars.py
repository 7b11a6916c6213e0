"""Derivatives by dual numbers, and the functions of any scalar, each with its condition for existence."""

from __future__ import annotations

from fractions import Fraction
from itertools import count

from derive.refute.logic import Undefined, Unknown, require, spend
from derive.refute.numbers import reals
from derive.refute.numbers.polynomials import Poly, applied, natural_power, raised, total
from derive.refute.numbers.ring import DUAL, INTERVAL, Element, Scalar, level
from derive.refute.numbers.signs import nonnegative, nonzero, positive, zero
from derive.refute.numbers.surds import Surd

HALF = Fraction(1, 2)
_levels = count(DUAL)


class Direction:
    """One differentiation. A later one has a higher level, so nested derivatives never mix."""

    def __init__(self) -> None:
        self.level = next(_levels)
        self.kinked = False  # a norm was taken at 0, so slopes are one-sided

    def split(self, x: Scalar) -> tuple[Scalar, Scalar]:
        return (x.value, x.slope) if level(x) == self.level else (x, 0)


class Dual(Element):
    """A value and its slope. It stays a Dual when the slope is 0, since the value may still vary."""

    __slots__ = ("direction", "level", "slope", "value")

    def __init__(self, direction: Direction, value: Scalar, slope: Scalar) -> None:
        spend(4)
        self.direction, self.level, self.value, self.slope = direction, direction.level, value, slope

    def plus(self, other: Scalar) -> Dual:
        value, slope = self.direction.split(other)
        return Dual(self.direction, self.value + value, self.slope + slope)

    def times(self, other: Scalar) -> Dual:
        value, slope = self.direction.split(other)
        return Dual(self.direction, self.value * value, self.slope * value + self.value * slope)

    def chained(self, value: Scalar, derivative: Scalar) -> Dual:
        return Dual(self.direction, value, derivative * self.slope)


def primal(x: Scalar) -> Scalar:
    while isinstance(x, Dual):
        x = x.value
    return x


def bits(x: Scalar) -> int:
    """The length of the longest integer in it."""
    if not isinstance(x, Element):
        return reals.bits(x)
    if isinstance(x, Dual):
        return max(bits(x.value), bits(x.slope))
    if isinstance(x, Poly):
        return max(map(bits, x.terms.values()))
    return max(map(bits, x.parts.values())) if isinstance(x, Surd) else 0


def reciprocal(x: Scalar) -> Scalar:
    if isinstance(x, Dual):
        value = reciprocal(x.value)
        return x.chained(value, -value * value)
    if isinstance(x, Poly):
        require(nonzero(x), "{} is 0 with positive probability")
        return raised(x, -1, bool(nonnegative(x)))
    return reals.reciprocal(x)


def log(x: Scalar) -> Scalar:
    if isinstance(x, Dual):
        return x.chained(log(x.value), reciprocal(x.value))
    require(positive(x), "{} is not positive")
    return applied("log", x)


def exp(x: Scalar) -> Scalar:
    if isinstance(x, Dual):
        value = exp(x.value)
        return x.chained(value, value)
    return applied("exp", x)


def root(x: Scalar) -> Scalar:
    if not isinstance(x, Dual):
        require(nonnegative(x), "{} is negative")
        return _root_of_nonnegative(x)
    value = root(x.value)
    if nonzero(primal(value)):
        return x.chained(value, reciprocal(value) * HALF)
    if zero(primal(x)) and zero(primal(x.slope)) is False and not x.direction.kinked:
        raise Undefined("{} is 0, where a root has no derivative")
    raise Unknown


def _root_of_nonnegative(x: Scalar) -> Scalar:
    return raised(x, HALF, bool(nonzero(x)))


def squared_length(entries: list[Scalar]) -> Scalar:
    return total([x * x for x in entries])


def length(entries: list[Scalar]) -> Scalar:
    square = squared_length(entries)
    if not isinstance(square, Dual):
        return _root_of_nonnegative(square)
    if not zero(primal(square)):
        return root(square)
    direction = square.direction
    values, slopes = zip(*map(direction.split, entries), strict=True)
    if any(isinstance(x, Dual) for x in values + slopes):
        raise Unknown
    direction.kinked = True
    return Dual(direction, 0, length(list(slopes)))


def power(x: Scalar, exponent: Scalar) -> Scalar:
    if reals.is_whole(exponent):
        if bits(x) > 1 and level(x) > INTERVAL and bits(x) * abs(exponent) > reals.MAX_BITS:
            raise Unknown
        return natural_power(x if exponent >= 0 else reciprocal(x), abs(int(exponent)))
    certainly_fractional = not isinstance(exponent, Element) or isinstance(exponent, Surd)
    above_zero = positive(primal(x))
    if not above_zero and positive(primal(exponent)) is not False and nonnegative(primal(x)) is not False:
        return _power_near_zero(x, exponent)
    require(above_zero if certainly_fractional else above_zero or None, "{} is not positive")
    if isinstance(exponent, Element):
        return exp(log(x) * exponent)
    if isinstance(x, Dual):
        return x.chained(power(x.value, exponent), power(x.value, exponent - 1) * exponent)
    return raised(x, exponent, True)


def _power_near_zero(x: Scalar, exponent: Scalar) -> Scalar:
    """A positive power of 0 is 0."""
    if isinstance(x, Dual) and exponent == HALF:
        return root(x)
    if isinstance(x, Dual) or isinstance(exponent, Dual) or not (positive(exponent) and nonnegative(x)):
        raise Unknown
    if zero(x):
        return 0
    if isinstance(exponent, Element):
        raise Unknown
    return raised(x, exponent, False)

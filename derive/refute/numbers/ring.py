"""What the kinds of scalar share."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeAlias

# An int, a Fraction or an Element. Mixed arithmetic is dispatched by level, which a union type cannot express.
Scalar: TypeAlias = Any
Matrix: TypeAlias = list[list[Scalar]]

SURD, CLOSED, INTERVAL, FREE, RANDOM, DUAL = range(1, 7)


def level(x: Scalar) -> int:
    return x.level if isinstance(x, Element) else 0


def ratio(numerator: int, denominator: int) -> Scalar:
    """The quotient, as an int if it is one: those are far cheaper."""
    return Fraction(numerator, denominator) if numerator % denominator else numerator // denominator


class Element:
    """A scalar that is not a plain rational. Anything of a lower level is a constant to it."""

    __slots__ = ()
    level: int

    def plus(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def times(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def __add__(self, other: Scalar) -> Scalar:
        if isinstance(other, Element):
            return other.plus(self) if other.level > self.level else self.plus(other)
        return self.plus(other) if other else self

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, Element):
            return other.times(self) if other.level > self.level else self.times(other)
        if other == 1:
            return self
        return self.times(other) if other else 0

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Scalar:
        return self.times(-1)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

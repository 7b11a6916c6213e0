"""Real numbers known only to lie between two decimals."""

from __future__ import annotations

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cache

from derive.refute.logic import Unknown, meter, spend
from derive.refute.numbers.ring import INTERVAL, Element, Scalar

_EMAX = 425_000_000  # the most that `decimal` allows on 32 bits; it is the same on 64, and so are the verdicts
_MAX_EXPONENT = 400_000_000  # short of that, so that a number which has overflowed is refused


def context(digits: int, rounding: str) -> Context:
    return Context(digits, rounding, -_EMAX, _EMAX, traps=[])


@cache
def outward_contexts(digits: int) -> tuple[Context, Context]:
    return context(digits, ROUND_FLOOR), context(digits, ROUND_CEILING)


class Interval(Element):
    __slots__ = ("high", "low")
    level = INTERVAL

    def __init__(self, low: Decimal, high: Decimal) -> None:
        spend(6 + meter.digits // 20)
        if not all(end.is_finite() and abs(end.adjusted()) < _MAX_EXPONENT for end in (low, high)):
            raise Unknown
        self.low, self.high = low, high

    def plus(self, other: Scalar) -> Interval:
        (down, up), other = outward_contexts(meter.digits), enclose(other)
        return Interval(down.add(self.low, other.low), up.add(self.high, other.high))

    def times(self, other: Scalar) -> Interval:
        (down, up), other = outward_contexts(meter.digits), enclose(other)
        pairs = [(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(down.multiply(*pair) for pair in pairs), max(up.multiply(*pair) for pair in pairs))

    def sign(self) -> int | None:
        if self.low > 0 or self.high < 0:
            return 1 if self.low > 0 else -1
        meter.blurred = True
        return None

    def reciprocal(self) -> Interval:
        if self.sign() is None:
            raise Unknown
        down, up = outward_contexts(meter.digits)
        return Interval(down.divide(1, self.high), up.divide(1, self.low))

    def power(self, exponent: int) -> Interval:
        if exponent.bit_length() > 64:
            raise Unknown
        base, result = self if exponent >= 0 else self.reciprocal(), enclose(1)
        for bit in f"{abs(exponent):b}":
            result = result.times(result).times(base) if bit == "1" else result.times(result)
        return result

    def through(self, increasing: Callable[[Context, Decimal], Decimal]) -> Interval:
        """The image under sqrt, ln or exp. `decimal` rounds those to nearest in every mode, so step outwards."""
        spend(meter.digits**2 // 20)
        down, up = outward_contexts(meter.digits)
        return Interval(down.next_minus(increasing(down, self.low)), up.next_plus(increasing(up, self.high)))


def enclose(x: Scalar) -> Interval:
    if isinstance(x, Interval):
        return x
    if isinstance(x, Element):
        enclosure: Interval = x.enclosure()  # type: ignore[attr-defined]
        return enclosure
    down, up = outward_contexts(meter.digits)
    return Interval(down.divide(x.numerator, x.denominator), up.divide(x.numerator, x.denominator))


def around(centre: Scalar, radius: Scalar) -> Interval:
    return Interval(enclose(centre - radius).low, enclose(centre + radius).high)


def pi() -> Interval:
    return around(*_pi(meter.digits))


@cache
def _pi(digits: int) -> tuple[Fraction, Fraction]:
    """Machin's formula in integers: each term is off by less than one unit, and so is each tail."""
    unit, terms = 10 ** (digits + 10), digits + 10

    def arccot(x: int) -> int:
        return sum((1 - 2 * (k % 2)) * (unit // ((2 * k + 1) * pow(x, 2 * k + 1))) for k in range(terms))

    return Fraction(16 * arccot(5) - 4 * arccot(239), unit), Fraction(20 * (terms + 1), unit)

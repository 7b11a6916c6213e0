"""Exact sums of square roots of rationals."""

from __future__ import annotations

from decimal import Context
from fractions import Fraction
from math import gcd, isqrt

from derive.refute.logic import spend
from derive.refute.numbers.intervals import Interval, enclose
from derive.refute.numbers.ring import SURD, Element, Scalar, ratio

_MAX_ROOTS = 8
_TRIAL_DIVISORS = 300


class Surd(Element):
    """Coefficients by square-free radicand. Such roots are independent over the rationals, so it is never 0."""

    __slots__ = ("parts",)
    level = SURD

    def __init__(self, parts: dict[int, Scalar]) -> None:
        self.parts = parts

    def plus(self, other: Scalar) -> Scalar:
        total = dict(self.parts)
        for radicand, c in _parts(other).items():
            total[radicand] = total.get(radicand, 0) + c
        return _surd(total)

    def times(self, other: Scalar) -> Scalar:
        total: dict[int, Scalar] = {}
        for r, a in self.parts.items():
            for s, b in _parts(other).items():
                spend(4)
                common = gcd(r, s)
                radicand = r * s // common**2
                total[radicand] = total.get(radicand, 0) + a * b * common
        return _surd(total)

    def conjugate(self) -> Surd:
        """The number whose product with this one has one root fewer."""
        factor = max(self.parts)
        for radicand in self.parts:
            factor = common if (common := gcd(factor, radicand)) > 1 else factor
        return Surd({r: c if r % factor else -c for r, c in self.parts.items()})

    def enclosure(self) -> Interval:
        return enclose(sum(enclose(r).through(Context.sqrt) * c for r, c in self.parts.items()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Surd) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(frozenset(self.parts.items()))


def _parts(x: Scalar) -> dict[int, Scalar]:
    return x.parts if isinstance(x, Surd) else {1: x}


def _surd(parts: dict[int, Scalar]) -> Scalar:
    spend(3 * len(parts))
    parts = {radicand: c for radicand, c in parts.items() if c}
    if parts.keys() <= {1}:
        return parts.get(1, 0)
    return Surd(parts) if len(parts) <= _MAX_ROOTS else Surd(parts).enclosure()


def rational_root(x: int | Fraction) -> Scalar:
    """The square root of a positive rational, or None if it is too large to factor."""
    rest, outside, inside = x.numerator * x.denominator, 1, 1
    for divisor in range(2, _TRIAL_DIVISORS if isqrt(rest) ** 2 != rest else 0):
        if divisor**3 > rest:
            break
        spend(1)
        while rest % divisor == 0:
            rest //= divisor
            if inside % divisor:
                inside *= divisor
            else:
                outside, inside = outside * divisor, inside // divisor
    if isqrt(rest) ** 2 == rest:
        outside, rest = outside * isqrt(rest), 1
    elif rest >= _TRIAL_DIVISORS**3:  # below that, it has at most two prime factors left
        return None
    return _surd({inside * rest: ratio(outside, x.denominator)})

"""Numbers that change with n, as series in its powers and those of its logarithm."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import factorial, prod

from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.ring import Element, Scalar
from derive.refute.numbers.signs import nonnegative, nonzero, positive, zero

Rate = tuple[Fraction | int, Fraction | int]  # the powers of n and of log n; a later one is larger
STEADY: Rate = (0, 0)
BARELY_SMALL: Rate = (0, Fraction(-1, 10**9))  # for what tends to 0 at no known rate
_TINY: Rate = (-1000, 0)


class TooRough(Unknown):
    """More terms of a series might settle it."""


def _plus(first: Rate, second: Rate) -> Rate:
    return first[0] + second[0], first[1] + second[1]


def _scaled(rate: Rate, factor: Fraction | int) -> Rate:
    return rate[0] * factor, rate[1] * factor


class Asymptotic(Element):
    """With probability tending to 1 it is its terms, and a remainder that is Oₚ of `rest`.

    Only the largest `length` terms are kept.
    """

    __slots__ = ("length", "rest", "terms")
    level = 10**9  # above every derivative

    def __init__(self, terms: dict[Rate, Scalar], rest: Rate | None, length: int) -> None:
        spend(4 + 2 * len(terms))
        rates = sorted((rate for rate, c in terms.items() if c and (rest is None or rate > rest)), reverse=True)
        self.terms = {rate: terms[rate] for rate in rates[:length]}
        self.rest, self.length = rates[length] if len(rates) > length else rest, length

    def like(self, x: Scalar) -> Asymptotic:
        return x if isinstance(x, Asymptotic) else Asymptotic({STEADY: x}, None, self.length)

    def with_terms(self, terms: dict[Rate, Scalar], rest: Rate | None) -> Asymptotic:
        return Asymptotic(terms, rest, self.length)

    @property
    def size(self) -> Rate | None:
        """None if it is 0."""
        return next(iter(self.terms), self.rest)

    def plus(self, other: Scalar) -> Asymptotic:
        other, terms = self.like(other), dict(self.terms)
        for rate, c in other.terms.items():
            terms[rate] = terms[rate] + c if rate in terms else c
        return Asymptotic(terms, greatest([self.rest, other.rest]), self.length)

    def times(self, other: Scalar) -> Asymptotic:
        other = self.like(other)
        pairs = ((self.rest, other.size), (other.rest, self.size))
        rest = greatest(_plus(first, second) for first, second in pairs if first and second)
        rates = sorted({_plus(first, second) for first in self.terms for second in other.terms}, reverse=True)
        rest = greatest([rest, *rates[self.length :]])
        terms: dict[Rate, Scalar] = {}
        for first, a in self.terms.items():
            for second, b in other.terms.items():
                if rest is None or _plus(first, second) > rest:
                    terms[_plus(first, second)] = terms.get(_plus(first, second), 0) + a * b
        return Asymptotic(terms, rest, self.length)

    def shifted(self, by: Rate) -> Asymptotic:
        terms = {_plus(rate, by): c for rate, c in self.terms.items()}
        return self.with_terms(terms, self.rest and _plus(self.rest, by))

    def below(self, rate: Rate) -> Asymptotic:
        return self.with_terms({own: c for own, c in self.terms.items() if own < rate}, self.rest)

    def leading(self, down_to: Rate | None = None) -> tuple[Rate, Scalar] | None:
        """Its largest term that is not almost surely 0. None if it is 0, or smaller than that rate."""
        for rate, c in self.terms.items():
            if down_to is not None and rate < down_to:
                return None
            if (is_zero := zero(c)) is None:
                raise Unknown
            if not is_zero:
                return rate, c
        if self.rest is not None and (down_to is None or self.rest >= down_to):
            raise TooRough
        return None

    def composed(self, small: Asymptotic, coefficient: Callable[[int], Scalar]) -> Asymptotic:
        """A power series, at a part of this number that tends to 0."""
        rest = small.size and _scaled(small.size, self.length)
        total, power = self.with_terms({STEADY: coefficient(0)}, rest), self.like(1)
        for degree in range(1, self.length if small.size else 0):
            power = power * small
            total = total + power * coefficient(degree)
        return total


def greatest(rates: Iterable[Rate | None]) -> Rate | None:
    return max((rate for rate in rates if rate is not None), default=None)


def _relative(x: Asymptotic, rate: Rate, lead: Scalar) -> Asymptotic:
    """x over its leading term, less 1."""
    rest = x.below(rate).shifted(_scaled(rate, -1))
    if rest.size is not None and not nonzero(lead):
        raise Unknown
    return rest if rest.size is None else rest * scalars.reciprocal(lead)


def power(x: Asymptotic, exponent: Fraction | int) -> Scalar:
    """To a rational that is not a natural number."""
    if (found := x.leading()) is None:
        return scalars.power(0, exponent) if exponent > 0 else scalars.reciprocal(0)
    rate, lead = found
    if exponent.denominator > 1 and nonnegative(lead) is False:
        raise Undefined("{} is negative")
    small, scale = _relative(x, rate, lead), scalars.power(lead, exponent)

    def binomial(k: int) -> Scalar:
        return prod(((exponent - j) / Fraction(j + 1) for j in range(k)), start=scale)

    return x.composed(small, binomial).shifted(_scaled(rate, exponent))


def log(x: Asymptotic) -> Scalar:
    rate, lead = x.leading() or (STEADY, 0)
    if rate[1]:
        raise Unknown
    if nonnegative(lead) is False:
        raise Undefined("{} is not positive")
    small, start = _relative(x, rate, lead), scalars.log(lead)
    series = x.composed(small, lambda k: Fraction((-1) ** (k + 1), k) if k else start)
    return series + x.with_terms({(0, 1): rate[0]}, None)


def exp(x: Asymptotic) -> Scalar:
    rate, lead = x.leading(STEADY) or (STEADY, 0)
    if rate == (0, 1) and not isinstance(lead, Element):
        return exp(x.below(rate)).shifted((lead, 0))
    if rate > STEADY:
        if rate[0] <= 0 or not positive(-lead):
            raise Unknown
        return Asymptotic({}, _TINY, x.length)
    start = scalars.exp(lead)
    return x.composed(x.below(STEADY), lambda k: start * reals.reciprocal(factorial(k)))

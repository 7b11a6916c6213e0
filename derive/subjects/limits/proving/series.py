"""Expansions in powers of n and of log n.

With probability tending to 1, a term equals its series: the sum of each coefficient times its order, and a remainder
that is Oₚ of the order `error`. A coefficient is a term in what stays the same at every n, and in placeholders, each of
which is Oₚ(1). It is continuous in them wherever they can go, so it is Oₚ(1) too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from derive.kernel.polynomials import alphabet
from derive.terms.nodes import Term, fitted, is_zero, number
from derive.terms.sizes import Shape


class Order(NamedTuple):
    """1 / (n**power * log(n)**logs). A later one is smaller."""

    power: Fraction | int = 0
    logs: Fraction | int = 0

    def times(self, other: Order) -> Order:
        return Order(self.power + other.power, self.logs + other.logs)

    def to(self, exponent: Fraction | int) -> Order:
        return Order(self.power * exponent, self.logs and self.logs * exponent)


CONSTANT = Order()
NEGLIGIBLE = Order(1000)  # for what is smaller than every power
ONE = number(1)
Part = tuple[Order, Term]


class Series(NamedTuple):
    shape: Shape
    parts: tuple[Part, ...]  # the largest first, and all larger than the error
    error: Order | None = None  # None if there is no remainder

    @property
    def order(self) -> Order | None:
        """It is Oₚ of this. None if it is 0."""
        return self.parts[0][0] if self.parts else self.error

    def at(self, order: Order) -> Term:
        return next((c for own, c in self.parts if own == order), None) or zero(self.shape)

    def shifted(self, order: Order) -> Series:
        parts = tuple((own.times(order), c) for own, c in self.parts)
        return Series(self.shape, parts, self.error and self.error.times(order))

    def after(self, order: Order) -> Series:
        return self._replace(parts=tuple(part for part in self.parts if part[0] > order))

    def cut(self, length: int | None) -> Series:
        if length is None or len(self.parts) <= length:
            return self
        return Series(self.shape, self.parts[:length], self.parts[length][0])


def zero(shape: Shape) -> Term:
    return fitted(number(0), shape)


def exactly(coefficient: Term, order: Order = CONSTANT) -> Series:
    return Series(coefficient.shape, () if is_zero(coefficient) else ((order, coefficient),))


def largest(orders: Iterable[Order | None]) -> Order | None:
    return min((order for order in orders if order is not None), default=None)


def collected(shape: Shape, parts: Iterable[Part], error: Order | None) -> Series:
    sums: dict[Order, Term] = {}
    for order, c in parts:
        if error is None or order < error:
            sums[order] = sums[order] + c if order in sums else c
    return Series(shape, tuple(sorted(sums.items(), key=lambda part: part[0])), error)


def added(first: Series, *others: Series) -> Series:
    every = (first, *others)
    return collected(first.shape, (part for each in every for part in each.parts), largest(s.error for s in every))


def jointly_linear(function: Callable[..., Term], shape: Shape, args: Sequence[Series]) -> Series:
    error = largest(arg.error for arg in args)
    orders = sorted({order for arg in args for order, _ in arg.parts if error is None or order < error})
    return Series(shape, tuple((order, function(*(arg.at(order) for arg in args))) for order in orders), error)


def multilinear(function: Callable[..., Term], shape: Shape, args: Sequence[Series], length: int | None) -> Series:
    """A function that is linear in each argument, of which at most `length` parts are kept."""
    orders = [arg.order for arg in args if arg.order is not None]
    if len(orders) < len(args):
        return Series(shape, ())
    error = largest(_product([arg.error, *orders[:k], *orders[k + 1 :]]) for k, arg in enumerate(args) if arg.error)
    choices = [(_product(order for order, _ in choice), choice) for choice in product(*(arg.parts for arg in args))]
    alphabet.get().spend(len(choices))
    if length is not None:
        error = largest([error, *sorted({order for order, _ in choices})[length:]])
    kept = ((order, choice) for order, choice in choices if error is None or order < error)
    return collected(shape, ((order, function(*(c for _, c in choice))) for order, choice in kept), error)


def _product(orders: Iterable[Order]) -> Order:
    power, logs = zip(*orders, strict=True)
    return Order(sum(power), sum(logs))


def times(left: Term, right: Term) -> Term:
    return right if left is ONE else left if right is ONE else left * right


def multiplied(left: Series, right: Series, length: int | None) -> Series:
    return multilinear(times, _product_shape(left.shape, right.shape), [left, right], length)


@lru_cache(maxsize=64)
def _product_shape(left: Shape, right: Shape) -> Shape:
    return (zero(left) * zero(right)).shape

"""Sums over a sample: the law of large numbers, and the central limit theorem.

A summand may also hold terms that move, such as an estimator, if it is a polynomial in them. Its coefficients then lie
in a space of finite dimension, so both theorems hold uniformly, and a placeholder can be averaged as if it were fixed.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from derive.kernel.context import Unproved, provided
from derive.kernel.facts import cite, read
from derive.subjects.calculus.differentials import rough_operands
from derive.subjects.limits.growth import changing_part, grows, leading, size_of
from derive.subjects.limits.proving.mapping import as_polynomial
from derive.subjects.limits.proving.samples import Sample
from derive.subjects.limits.proving.series import CONSTANT, Order, Series, added, exactly, largest, multiplied
from derive.subjects.limits.proving.setting import Setting
from derive.subjects.moments.syntax import E, HasMoments
from derive.subjects.roots.syntax import norm
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Node, Symbol, Term, size_term, unwrapped
from derive.terms.reindexing import Reindexing
from derive.terms.sizes import SCALAR, Size


class Rows(NamedTuple):
    """Nearly all of one stretch of a sample. The sums over it are jointly normal in the limit."""

    sample: Sample
    low: Size  # the part of its first position that changes with n
    length: tuple[int, Size]  # the leading part of their number


class Fluctuation(NamedTuple):
    """A placeholder is within oₚ(1) of the sum of these terms, less its mean, over the root of n to the rows' power."""

    rows: Rows
    summand: Term
    index: Symbol
    lags: frozenset[int]

    def at(self, row: Size) -> Term:
        return Reindexing({self.index: size_term(row)})(self.summand)


class Summand:
    """A summand as a finite series, whose coefficients are functions of the rows near its own."""

    def __init__(self, x: Setting, sample: Sample, index: Symbol) -> None:
        self.x, self.sample, self.index = x, sample, index
        self.lags: frozenset[int] = frozenset()
        self.leaves: list[Term] = []
        self._done: dict[Term, Series] = {}

    def moves(self, node: Node) -> bool:
        return self.index in node.symbols or node.random or self.x.moves(node)

    def expand(self, term: Term) -> Series:
        if term not in self._done:
            self._done[term] = self._expanded(term)
        return self._done[term]

    def _expanded(self, term: Term) -> Series:
        if (lags := self.sample.lags(term, self.index)) is not None:
            self.lags |= lags
            self.leaves.append(term)
            return exactly(term)
        if self.index not in term.symbols:
            return self._outer(term)
        series = as_polynomial(self.x, unwrapped(term), self.moves, self.expand, None)
        if series is None:
            raise Unproved(f"the limit of a sum of {term}")
        return series

    def _outer(self, term: Term) -> Series:
        x, parts = self.x, []
        series = x.expand(term)
        if series.error is not None or any(c.random for _, c in series.parts):
            x.need_closed(term)
        for order, c in series.parts:
            if c.random:
                c = x.tending_to(x.limit(c)) if x.is_settled(c) else x.bounded(c.shape)
            parts.append((order, c))
        if series.error is not None:
            parts.append((series.error, x.bounded(series.shape)))
        return Series(series.shape, tuple(parts))

    @property
    def has_all_moments(self) -> bool:
        """By its form."""
        rough = (operand for leaf in self.leaves for op, operand in rough_operands(leaf) if op not in ("sqrt", "norm"))
        return not any(map(self.x.k.may_lack_moments, self.leaves)) and not any(operand.random for operand in rough)

    def need_in_sample(self) -> None:
        x, own, rows = self.x, self.index, self.sample.index
        x.k.need_at_least(size_of(own.low) + min(self.lags) - size_of(rows.low))
        x.k.need_at_least(size_of(rows.high) - size_of(own.high) - max(self.lags))
        for fact in self.sample.facts:
            read(fact, "holds")
        for leaf in self.leaves:
            x.exists(leaf)


def averaged(x: Setting, sample: Sample, term: Term) -> Series:
    body, index = term.args
    assert isinstance(index, Symbol)
    x.need_closed(term)
    provided(grows(index.count, x.n), "a sum whose length may not grow")
    summand = Summand(x, sample, index)
    if unwrapped(body).op == "norm" and sample.lags(body, index) is None:
        return _of_lengths(x, summand, unwrapped(body).args[0])
    series = summand.expand(body)
    provided(summand.lags, "a sum with no row of a sample in it")
    summand.need_in_sample()
    first = size_of(sample.index.low) - min(summand.lags)
    x.suppose_large(size_of(sample.index.high) - first - max(summand.lags) + 1)
    count = leading(index.count, x.n)
    assert count is not None
    rows = Rows(sample, changing_part(size_of(index.low), x.n), count)
    draws = [(order, Fluctuation(rows, c, index, summand.lags)) for order, c in series.parts]
    for _, draw in [] if summand.has_all_moments else draws:
        x.exists(E(draw.at(first)))
    cite("law_of_large_numbers")
    kept, dropped = draws[: x.guide.length], draws[x.guide.length :]
    means = Series(
        term.shape, tuple((order, E(draw.at(first))) for order, draw in kept), largest(o for o, _ in dropped)
    )
    total = multiplied(x.expand(size_term(index.count)), x.stripped(means), None)
    noise = (_noise(x, draw, first, light=summand.has_all_moments).shifted(order) for order, draw in kept)
    return added(total, *noise).cut(x.guide.length)


def _of_lengths(x: Setting, summand: Summand, inner: Term) -> Series:
    """By the triangle inequality, a length is that of its leading part, give or take the lengths of the others."""
    series = summand.expand(inner)
    lead, power = series.at(CONSTANT), (leading(summand.index.count, x.n) or (0,))[0]
    is_steady = series.order == CONSTANT and x.is_settled(lead) and x.limit(lead) is lead
    provided(is_steady and summand.lags and summand.has_all_moments, "the limit of such a sum of lengths")
    summand.need_in_sample()
    rest = series.after(CONSTANT).order
    return added(x.expand(Sum(norm(lead), summand.index)), Series(SCALAR, (), rest and rest.times(Order(-power))))


def _noise(x: Setting, draw: Fluctuation, first: Size, *, light: bool) -> Series:
    """A sum less its mean. Equal sums get one placeholder, so that they can cancel."""
    one, index = draw.at(first), draw.index
    if not one.random:
        return Series(one.shape, ())
    is_plain = x.is_settled(one) and x.limit(one) is one
    poly = x.value(one) if is_plain else None
    key = (draw.rows, index.low.size, index.high.size, first)
    if poly is not None and (known := x.atoms.get((key, poly))):
        return known
    if poly is not None and (known := x.atoms.get((key, poly.T))):
        return Series(one.shape, tuple((order, c.T) for order, c in known.parts))
    power = draw.rows.length[0]
    if light or x.shows(HasMoments(one, 2)):
        limit = x.limit(draw.summand)
        is_known = x.is_settled(limit) and draw.rows.sample.lags(limit, index) is not None
        placeholder = x.bounded(one.shape, draw._replace(summand=limit) if is_known else None)
        series = exactly(placeholder, Order(Fraction(-power, 2)))
    else:
        series = exactly(placeholder := x.vanishing(one.shape), Order(-power))
    if poly is not None:
        x.atoms[key, poly] = series
    return series

"""Multiplying out a sum, or a product over a long axis, so that what is constant comes out. The kernel checks it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from operator import mul
from typing import NamedTuple

from derive.subjects.limits.growth import changes, is_long, varies_with
from derive.subjects.powers.syntax import without_norm
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Symbol, Term, fitted, number, size_term, unwrapped
from derive.terms.operators import I, tr
from derive.terms.reindexing import Reindexing
from derive.terms.sizes import ONE, Shape

MAX_MONOMIALS = 200
Word = tuple[Term, ...]


class TooLong(Exception):  # noqa: N818
    pass


class Monomial(NamedTuple):
    sign: int
    scalars: tuple[Word, ...]  # each is 1×1
    word: Word  # empty for 1, or the identity


def _transposed(word: Word) -> Word:
    return tuple(x if x.is_scalar else x.args[0] if x.op == "transpose" else x.T for x in word[::-1])


def _times(left: Sequence[Monomial], right: Sequence[Monomial]) -> list[Monomial]:
    if len(left) * len(right) > MAX_MONOMIALS:
        raise TooLong
    products = (Monomial(a.sign * b.sign, a.scalars + b.scalars, a.word + b.word) for a in left for b in right)
    return [each._replace(scalars=(*each.scalars, each.word), word=()) if _closes(each) else each for each in products]


def _closes(monomial: Monomial) -> bool:
    return bool(monomial.word) and monomial.word[0].shape[0] is ONE is monomial.word[-1].shape[1]


def _single(term: Term) -> list[Monomial]:
    return [Monomial(1, ((term,),), ()) if term.is_scalar else Monomial(1, (), (term,))]


def _monomials(term: Term, below: Callable[[Term], list[Monomial]]) -> list[Monomial] | None:
    """One level of a polynomial, multiplied out."""
    op, args = term.op, term.args
    if op in ("add", "sub", "neg"):
        last = [each._replace(sign=each.sign if op == "add" else -each.sign) for each in below(args[-1])]
        return last if op == "neg" else below(args[0]) + last
    if op in ("mul", "div"):
        return _times(below(args[0]), below(args[1]) if op == "mul" else _single(1 / args[1]))
    if op == "transpose":
        return [each._replace(word=_transposed(each.word)) for each in below(args[0])]
    if op == "power" and args[1].op == "number" and args[1].data in range(1, 9):
        base, times = without_norm(args[0], int(args[1].data))
        return reduce(_times, [below(base)] * times)
    if op == "tr" and args[0].is_scalar:
        return below(args[0])
    return [Monomial(1, (), ())] if op == "identity" else None


def _total(parts: Sequence[tuple[int, Sequence[Term]]], shape: Shape) -> Term:
    total = None
    for sign, factors in parts:
        product = reduce(mul, factors) if factors else number(1)
        if product.shape != shape:
            product = product * I(size_term(shape[0]))
        total = (
            (product if sign > 0 else -product) if total is None else total + product if sign > 0 else total - product
        )
    return fitted(number(0), shape) if total is None else total


class Splitter:
    def __init__(self, n: Symbol) -> None:
        self.n = n

    def split(self, term: Term) -> Term:
        if term.op in ("sum", "sum_where") and varies_with(term.args[1], self.n):
            return self._of_sum(term)
        if not any(is_long(arg, self.n) for arg in term.args):
            return term
        if term.op == "tr":
            return _total([self._traced(each, term.args[0]) for each in self._long(term.args[0])], term.shape)
        found = self._entry(term) if term.op == "entry" else _monomials(term, self._long)
        return term if found is None else _total([(each.sign, self._factors(each)) for each in found], term.shape)

    # Products over a long axis

    def _long(self, term: Term) -> list[Monomial]:
        found = _monomials(unwrapped(term), self._long) if is_long(term, self.n) else None
        return _single(unwrapped(term) if is_long(term, self.n) else term) if found is None else found

    def _groups(self, word: Word) -> list[Term]:
        """The word, cut at each axis that stays the same."""
        groups: list[Term] = []
        for factor in word:
            joins = groups and changes(factor.shape[0], self.n)
            groups.append(groups.pop() * factor if joins else factor)
        return groups

    def _factors(self, monomial: Monomial) -> list[Term]:
        return [reduce(mul, self._groups(word)) for word in (*monomial.scalars, monomial.word) if word]

    def _traced(self, monomial: Monomial, whole: Term) -> tuple[int, list[Term]]:
        word = monomial.word
        start = next((k for k, factor in enumerate(word) if not changes(factor.shape[0], self.n)), 0)
        trace = tr(reduce(mul, self._groups(word[start:] + word[:start]))) if word else size_term(whole.shape[0])
        return monomial.sign, [*self._factors(monomial._replace(word=())), trace]

    def _entry(self, term: Term) -> list[Monomial] | None:
        """An entry of a polynomial, in the rows and columns of its outer factors."""
        whole = unwrapped(term.args[0])
        picks = dict(zip((axis for axis, _ in term.data), term.args[1:], strict=True))
        if isinstance(whole, Symbol) or not is_long(whole, self.n):
            return None
        found = []
        for each in self._long(whole):
            word = each.word
            if not word or (len(word) == 1 and len(picks) == 2):
                is_one = not word and len(picks) == 2 and picks[0] is picks[1]
                inner = word[0] if word else I(size_term(whole.shape[0]))
                word = () if is_one else (term.with_args((inner, *term.args[1:])),)
            else:
                word = _with_row(word, picks[0]) if 0 in picks else word
                word = _transposed(_with_row(_transposed(word), picks[1])) if 1 in picks else word
            factors = (_single(factor) for factor in self._groups(word))
            found += reduce(_times, factors, [each._replace(word=())])
        return found

    def by_rows(self, term: Term, index: Symbol) -> Term | None:
        """A product over a long axis, as a sum over rows."""
        word: Word = ()
        while term.op == "mul" and term.args[1].shape[0] is index.count:
            term, word = term.args[0], (unwrapped(term.args[1]), *word)
        if not word or any(factor.op != "diag" for factor in word[:-1]) or index in term.symbols:
            return None
        left = _transposed(_with_row(_transposed((unwrapped(term),)), index))
        return Sum(reduce(mul, (*left, *_with_row(word, index))), index)

    # Sums

    def _of_sum(self, term: Term) -> Term:
        body, index, *tests = term.args
        assert isinstance(index, Symbol)
        if tests:
            others = [side for side in tests[0].args if side is not index]
            is_one_out = len(tests) == 1 and tests[0].op == "ne" and len(others) == 1
            return self.split(Sum(body, index)) - Reindexing({index: others[0]})(body) if is_one_out else term

        def below(part: Term) -> list[Monomial]:
            if index not in part.symbols:
                return _single(part)
            inner = unwrapped(part)
            found = _monomials(inner, below) or (self._entry(inner) if inner.op == "entry" else None)
            if found is None and (other := self.split(inner)) is not inner:
                return _monomials(other, below) or _single(other)
            return _single(inner) if found is None else found

        return _total([(each.sign, _summed(each, index)) for each in below(body)], term.shape)


def _with_row(word: Word, position: Term) -> Word:
    first, *rest = word
    if first.op == "diag" and rest:
        return (*_with_row((unwrapped(first.args[0]),), position), *_with_row(tuple(rest), position))
    if first.op == "ones":
        return number(1), *rest
    if first.op == "stack" and not first.data and isinstance(first.args[1], Symbol):
        return Reindexing({first.args[1]: position})(first.args[0]), *rest
    return first[position] if first.shape[1] is ONE else first[position, :], *rest


def _summed(monomial: Monomial, index: Symbol) -> list[Term]:
    """The factors of its sum, with as many as may be outside."""

    def has(*factors: Term) -> bool:
        return any(index in factor.symbols for factor in factors)

    outside = [reduce(mul, word) for word in monomial.scalars if not has(*word)]
    word, tail = (monomial.word, ()) if has(*monomial.word) else ((), monomial.word)
    inside = []
    for scalar in (each for each in monomial.scalars if has(*each)):
        ends = (scalar, _transposed(scalar))
        if has(scalar[0]) and has(scalar[-1]):
            inside.append(reduce(mul, scalar))
        elif not word:
            word = scalar if has(scalar[-1]) else ends[1]
        elif has(word[-1]) and word[-1].shape[1] is ONE:
            word += ends[not has(scalar[0])]
        elif has(word[0]) and word[0].shape[0] is ONE:
            word = ends[not has(scalar[-1])] + word
        else:
            inside.append(reduce(mul, scalar))
    places = [k for k, factor in enumerate(word) if has(factor)] or [0, -1]
    before, core, after = word[: places[0]], word[places[0] : places[-1] + 1], word[places[-1] + 1 :]
    summand = [*([reduce(mul, core)] if core else []), *sorted(inside, key=str)]
    total = Sum(reduce(mul, summand), index) if summand else size_term(index.count)
    return [*outside, reduce(mul, (*before, total, *after)), *([reduce(mul, tail)] if tail else [])]

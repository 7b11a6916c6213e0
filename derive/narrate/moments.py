"""Means, variances and covariances."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from operator import attrgetter

from derive.narrate.algebra import factored, gathered, turned
from derive.narrate.forms import SUMS, Part, added, flipped, key, part_of, parts_of, times, total, transposed
from derive.narrate.moves import Move, Setting, moved, rewritten, unit
from derive.subjects.moments.syntax import Cov, E, Var
from derive.terms.nodes import Symbol, Term
from derive.terms.operators import tr
from derive.terms.sizes import ONE, SCALAR

_SPREADS = ("var", "cov")
_MOST_COVARIANCES = 9


def pieces(part: Part, varies: Callable[[Term], bool] = attrgetter("random")) -> tuple[Term, Term, Term]:
    """What is fixed on the left, what is random, and what is fixed on the right."""
    fixed = Part(SCALAR, part.number, tuple(entry for entry in part.scalars if not varies(entry[0]))).term
    scale = Part(SCALAR, scalars=tuple(entry for entry in part.scalars if varies(entry[0]))).term
    places = [k for k, factor in enumerate(part.word) if varies(factor)]
    if not places:
        return times(fixed, *(part.word or unit(part))), scale, times()
    start, stop = places[0], places[-1] + 1
    return times(fixed, *part.word[:start]), times(scale, *part.word[start:stop]), times(*part.word[stop:])


def _mean(term: Term) -> Term:
    return added([_mean_of_part(part) for part in parts_of(term)], term.shape)


def _mean_of_part(part: Part) -> Term:
    if not part.term.random:
        return part.term
    left, core, right = pieces(part)
    if core.op in ("tr", "transpose", "sum"):
        return times(left, core.with_args((_mean(core.args[0]), *core.args[1:])), right)
    return times(left, _mean(core) if core.op in SUMS else E(core), right)


def changed_moments(term: Term, ops: tuple[str, ...], new: Callable[[Term], Term | None], *why: str) -> Iterator[Move]:
    def changed(factor: Term) -> Term | None:
        after = new(factor) if factor.op in ops else None
        return None if after is None or key(after) == key(factor) else after

    return moved(term, rewritten(term, factors=changed), *why)


def split_means(term: Term) -> Iterator[Move]:
    return changed_moments(term, ("mean",), lambda mean: _mean(mean.args[0]), "the expectation is linear")


def _covariance(left: Term, right: Term) -> Term:
    return Var(left) if key(left) == key(right) else Cov(left, right)


def drop_constants(term: Term) -> Iterator[Move]:
    def dropped(spread: Term) -> Term:
        sides = [total([part for part in parts_of(arg) if part.term.random], arg.shape) for arg in spread.args]
        return spread.with_args(tuple(sides)) if all(side.random for side in sides) else total([], spread.shape)

    return changed_moments(term, _SPREADS, dropped, "a constant does not vary")


def pull_constants(setting: Setting, term: Term) -> Iterator[Move]:
    def split(side: Term) -> tuple[Term, Term]:
        part = part_of(side)
        if side.is_scalar and part.word and not part.word[-1].random:
            part = part_of(transposed(side))
        left, core, right = pieces(part)
        return left, times(core, right)

    def pulled(spread: Term) -> Term:
        (a, u), (b, v) = split(spread.args[0]), split(spread.args[-1])
        return times(a, _covariance(u, v), turned(setting, b))

    return changed_moments(term, _SPREADS, pulled, "constants come out", "constants go inside")


def factor_in_spreads(term: Term) -> Iterator[Move]:
    """Au + Bu is (A + B)u, which saves four covariances."""

    def side(whole: Term) -> Term:
        new = factored(whole)
        return new if new is not None and not any(f.op in SUMS and f.random for f in part_of(new).factors) else whole

    return changed_moments(
        term, _SPREADS, lambda spread: spread.with_args(tuple(map(side, spread.args))), "factor", "multiply out"
    )


def split_spreads(term: Term) -> Iterator[Move]:
    def split(spread: Term) -> Term | None:
        pairs = list(product(parts_of(spread.args[0]), parts_of(spread.args[-1])))
        if not 1 < len(pairs) <= _MOST_COVARIANCES:
            return None
        terms = [
            a.number * b.number * _covariance(a.scaled(1 / a.number).term, b.scaled(1 / b.number).term)
            for a, b in sorted(pairs, key=lambda pair: pair[0] != pair[1])
        ]
        return gathered(added(terms, spread.shape))

    return changed_moments(term, _SPREADS, split, "the covariance is bilinear")


def of_entries(term: Term) -> Iterator[Move]:
    def lifted(moment: Term) -> Term | None:
        if not all(arg.op == "entry" and arg.args[0].shape[1] is ONE for arg in moment.args):
            return None
        first, last = moment.args[0], moment.args[-1]
        if moment.op == "mean":
            return first.with_args((E(first.args[0]), first.args[1]))
        axes = ((0, first.data[0][1]), (1, last.data[0][1]))
        return Term("entry", (_covariance(first.args[0], last.args[0]), first.args[1], last.args[1]), axes)

    return changed_moments(term, ("mean", *_SPREADS), lifted, "moments are taken entry by entry")


def _form(mean: Term) -> tuple[Term, Term, Term] | None:
    """u, A and v, for the mean of u′Av with A fixed."""
    part = part_of(mean.args[0])
    word = part.word
    if not mean.is_scalar or part.scalars or part.number != 1 or not word:
        return None
    if not (word[0].random and word[-1].random) or any(factor.random for factor in word[1:-1]):
        return None
    return flipped(word[0]), times(*word[1:-1]), word[-1]


def quadratic_forms(ends: tuple[Term, ...], term: Term) -> Iterator[Move]:
    """By the formula, unless the form is what the chain is about: then by the trace, which proves the formula."""

    def by_formula(mean: Term) -> Term | None:
        if not (form := _form(mean)):
            return None
        u, a, v = form
        if isinstance(u, Symbol) and u.kind == "random" and any(key(mean) == key(end) for end in ends):
            return None
        return tr(times(a, _covariance(v, u))) + times(E(u).T, a, E(v))

    def by_trace(mean: Term) -> Term | None:
        return (form := _form(mean)) and E(tr(times(form[1], form[2], flipped(form[0]))))

    yield from changed_moments(term, ("mean",), by_formula, "the mean of a quadratic form")
    yield from changed_moments(term, ("mean",), by_trace, "a scalar is its own trace, which is cyclic")


def second_moments(term: Term) -> Iterator[Move]:
    def split(mean: Term) -> Term | None:
        part = part_of(mean.args[0])
        if part.word:
            outer = len(part.word) == 2 and part.word[0].shape[1] is ONE and not part.scalars
            pair = [part.word[0], flipped(part.word[1])] if outer else []
        else:
            pair = [base for base, power in part.scalars for _ in range(power if 0 < power < 3 else 3)]
        if len(pair) != 2 or part.number != 1 or not all(side.random for side in pair):
            return None
        u, v = pair
        return _covariance(u, v) + E(u) * flipped(E(v))

    return changed_moments(term, ("mean",), split, "definition of the covariance")

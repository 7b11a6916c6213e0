"""Means, variances and covariances."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

from derive.narrate.algebra import factored, gathered, turned
from derive.narrate.forms import (
    SUMS,
    Part,
    Word,
    added,
    flipped,
    key,
    part_of,
    parts_of,
    times,
    total,
    transposed,
    values,
    with_values,
)
from derive.narrate.moves import Move, Setting, moved, rewritten, unit
from derive.subjects.blocks.syntax import block
from derive.subjects.laws.syntax import Independent
from derive.subjects.moments.syntax import Cov, E, Var
from derive.terms.nodes import Symbol, Term
from derive.terms.operators import tr
from derive.terms.registry import CONDITIONAL
from derive.terms.sizes import ONE, SCALAR
from derive.terms.statements import Eq

MEANS = ("mean", "mean_given")
_SPREADS = ("var", "cov", "var_given", "cov_given")
_MOST_COVARIANCES = 9


def given_in(moment: Term) -> Word:
    return moment.args[moment.data :] if moment.op in CONDITIONAL else ()


def varies(term: Term, given: Word) -> bool:
    """Whether it is random, and not written as a function of what is given."""
    if not term.random or term in given:
        return False
    if not given or term.op == "member":
        return not any(each.op == "stack" and term.args[0] in each.symbols for each in given)
    if isinstance(term, Symbol):
        return term.kind != "defined" or varies(term.body, given)
    parts = given_in(term) or term.args
    return term.op == "apply" or any(varies(part, given) for part in parts if isinstance(part, Term))


def mean_of(term: Term, given: Word) -> Term:
    return E(term, given=list(given) or None)


def covariance(left: Term, right: Term, given: Word = ()) -> Term:
    known = list(given) or None
    return Var(left, given=known) if key(left) == key(right) else Cov(left, right, given=known)


def _pieces(part: Part, given: Word) -> tuple[Term, Term, Term]:
    """What is fixed on the left, what is random, and what is fixed on the right."""
    fixed = Part(SCALAR, part.number, tuple(entry for entry in part.scalars if not varies(entry[0], given))).term
    scale = Part(SCALAR, scalars=tuple(entry for entry in part.scalars if varies(entry[0], given))).term
    places = [k for k, factor in enumerate(part.word) if varies(factor, given)]
    if not places:
        return times(fixed, *(part.word or unit(part))), scale, times()
    start, stop = places[0], places[-1] + 1
    return times(fixed, *part.word[:start]), times(scale, *part.word[start:stop]), times(*part.word[stop:])


def _mean(term: Term, given: Word) -> Term:
    return added([_mean_of_part(part, given) for part in parts_of(term)], term.shape)


def _mean_of_inner_products(part: Part, given: Word) -> Term | None:
    """The fixed a comes out of (u′a)v as vu′a, and out of (u′a)(v′b) as b′vu′a."""
    whole = part.without_word() if part.shape == SCALAR else part
    rows = []
    for base, power in whole.scalars:
        if base.op == "mul" and 0 < power < 3 and varies(base, given):
            word = part_of(base if varies(part_of(base).word[0], given) else transposed(base)).word
            stop = max(k for k, factor in enumerate(word) if varies(factor, given)) + 1
            rows += [(base, times(*word[:stop]), times(*word[stop:]))] * power * (stop < len(word))
    if not rows or len(rows) + bool(whole.word) != 2 or part.shape[1] is not ONE:
        return None
    rest = whole._replace(scalars=tuple(x for x in whole.scalars if x[0] not in [base for base, *_ in rows]))
    left, core, right = _pieces(rest, given)
    if len(rows) == 2:
        left, core = times(left, transposed(rows[1][2])), times(core, transposed(rows[1][1]))
    return times(left, mean_of(times(core, right, rows[0][1]), given), rows[0][2])


def _mean_of_part(part: Part, given: Word) -> Term:
    if not varies(part.term, given):
        return part.term
    if found := _mean_of_inner_products(part, given):
        return found
    left, core, right = _pieces(part, given)
    if core.op in ("tr", "transpose", "sum"):
        return times(left, core.with_args((_mean(core.args[0], given), *core.args[1:])), right)
    return times(left, _mean(core, given) if core.op in SUMS else mean_of(core, given), right)


def changed_moments(term: Term, ops: tuple[str, ...], new: Callable[[Term], Term | None], *why: str) -> Iterator[Move]:
    def changed(factor: Term) -> Term | None:
        after = new(factor) if factor.op in ops else None
        return None if after is None or key(after) == key(factor) else after

    return moved(term, rewritten(term, factors=changed), *why)


def split_means(term: Term) -> Iterator[Move]:
    for op, why in zip(MEANS, ("the expectation is linear", "taking out what is known"), strict=True):
        yield from changed_moments(term, (op,), lambda mean: _mean(mean.args[0], given_in(mean)), why)


def drop_constants(term: Term) -> Iterator[Move]:
    def dropped(spread: Term) -> Term:
        given = given_in(spread)
        sides = [total([x for x in parts_of(arg) if varies(x.term, given)], arg.shape) for arg in values(spread)]
        return with_values(spread, sides) if all(side.random for side in sides) else total([], spread.shape)

    return changed_moments(term, _SPREADS, dropped, "a constant does not vary")


def pull_constants(setting: Setting, term: Term) -> Iterator[Move]:
    def split(side: Term, given: Word) -> tuple[Term, Term]:
        part = part_of(side)
        if side.is_scalar and part.word and not varies(part.word[-1], given):
            part = part_of(transposed(side))
        left, core, right = _pieces(part, given)
        return left, times(core, right)

    def pulled(spread: Term) -> Term:
        given = given_in(spread)
        (a, u), (b, v) = split(spread.args[0], given), split(values(spread)[-1], given)
        return times(a, covariance(u, v, given), turned(setting, b))

    yield from changed_moments(term, _SPREADS[:2], pulled, "constants come out", "constants go inside")
    yield from changed_moments(term, _SPREADS[2:], pulled, "taking out what is known")


def add_variances(setting: Setting, term: Term) -> Iterator[Move]:
    def inside(spread: Term) -> Term | None:
        first, last = spread.args[0], values(spread)[-1]
        if not (first.op == last.op == "sum" and first.args[1] is last.args[1]):
            return None
        new = first.with_args((covariance(first.args[0], last.args[0], given_in(spread)), first.args[1]))
        return new if setting.proves(Eq(spread, new)) else None

    return changed_moments(term, _SPREADS, inside, "the terms are uncorrelated")


def normal_forms(setting: Setting, term: Term) -> Iterator[Move]:
    def by_formula(variance: Term) -> Term | None:
        if not (form := _form(variance)) or form[0] is not form[2]:
            return None
        u, a, _ = form
        new = 2 * tr(times(a, Var(u), a, Var(u))) + 4 * times(E(u).T, a, Var(u), a, E(u))
        return new if setting.proves(Eq(variance, new)) else None

    return changed_moments(term, ("var",), by_formula, "the variance of a normal quadratic form")


def factor_in_spreads(term: Term) -> Iterator[Move]:
    """Au + Bu is (A + B)u, which saves four covariances."""

    def side(whole: Term) -> Term:
        new = factored(whole)
        return new if new is not None and not any(f.op in SUMS and f.random for f in part_of(new).factors) else whole

    return changed_moments(
        term, _SPREADS, lambda spread: with_values(spread, list(map(side, values(spread)))), "factor", "multiply out"
    )


def split_spreads(term: Term) -> Iterator[Move]:
    def split(spread: Term) -> Term | None:
        pairs = list(product(parts_of(spread.args[0]), parts_of(values(spread)[-1])))
        if not 1 < len(pairs) <= _MOST_COVARIANCES:
            return None
        terms = [
            a.number * b.number * covariance(a.scaled(1 / a.number).term, b.scaled(1 / b.number).term, given_in(spread))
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
        return Term("entry", (covariance(first.args[0], last.args[0]), first.args[1], last.args[1]), axes)

    return changed_moments(term, ("mean", "var", "cov"), lifted, "moments are taken entry by entry")


def _form(mean: Term) -> tuple[Term, Term, Term] | None:
    """u, A and v, for the mean of u′Av with A fixed."""
    part = part_of(mean.args[0])
    word = part.word
    if not mean.is_scalar or part.scalars or part.number != 1 or not word:
        return None
    if [k for k, factor in enumerate(word) if varies(factor, given_in(mean))] != [0, len(word) - 1]:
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
        given = given_in(mean)
        return tr(times(a, covariance(v, u, given))) + times(mean_of(u, given).T, a, mean_of(v, given))

    def by_trace(mean: Term) -> Term | None:
        return (form := _form(mean)) and E(tr(times(form[1], form[2], flipped(form[0]))))

    yield from changed_moments(term, MEANS, by_formula, "the mean of a quadratic form")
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
        given = given_in(mean)
        return covariance(u, v, given) + mean_of(u, given) * flipped(mean_of(v, given))

    return changed_moments(term, MEANS, split, "definition of the covariance")


def of_blocks(term: Term) -> Iterator[Move]:
    def split(moment: Term) -> Term | None:
        whole = moment.args[0]
        if whole.op != "block":
            return None
        if moment.op == "mean":
            return whole.with_args(tuple(map(E, whole.args)))
        return block([[covariance(a, b) for b in whole.args] for a in whole.args])

    return changed_moments(term, ("mean", "var"), split, "moments are taken block by block")


def independent_means(setting: Setting, term: Term) -> Iterator[Move]:
    def split(mean: Term) -> Term | None:
        part = part_of(mean.args[0])
        factors = [base**power if power != 1 else base for base, power in part.scalars] + list(part.word)
        if len(factors) != 2 or part.number != 1 or not all(each.random for each in factors):
            return None
        return times(*map(E, factors)) if setting.proves(Independent(*factors)) else None

    return changed_moments(term, ("mean",), split, "the factors are independent")


def variances_by_means(term: Term) -> Iterator[Move]:
    def by_means(spread: Term) -> Term:
        u, v = spread.args[0], transposed(spread.args[-1])
        return E(times(u, v)) - times(E(u), flipped(E(spread.args[-1])))

    return changed_moments(term, ("var", "cov"), by_means, "definition of the covariance")

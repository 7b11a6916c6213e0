"""What the known limits, and the assumptions about each n, say of the terms in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, permutations
from typing import NamedTuple

from derive.kernel.context import provided
from derive.kernel.facts import Fact, aside, cite, read
from derive.subjects.laws.syntax import ChiSquared, Normal
from derive.subjects.limits.growth import is_long, varies_with
from derive.subjects.limits.proving.series import CONSTANT, Series, exactly
from derive.subjects.limits.proving.setting import Marginal, Setting
from derive.subjects.limits.solving import solutions
from derive.subjects.limits.syntax import LIMITS, target_exists
from derive.subjects.roots.syntax import sqrt
from derive.terms.nodes import Term, unwrapped
from derive.terms.statements import Eq, Ge, Gt, Law, Statement, Symmetric

LESSER_FIRST = {"le": 1, "lt": 1, "ge": -1, "gt": -1}
_STANDARD = Normal(0, 1)
# For a law, from its parameters: one that must tend to infinity, those that must stay the same, and the variable as a
# function of another, which then tends to the law that follows.
_GROWING: dict[tuple[str, int], Callable[..., tuple[Term, list[Term], Callable[[Term], Term], Law]]] = {
    ("t", 1): lambda k: (k, [], lambda z: z, _STANDARD),
    ("chi2", 1): lambda k: (k, [], lambda z: k + sqrt(2 * k) * z, _STANDARD),
    ("f", 2): lambda j, k: (k, [j], lambda z: z / j, ChiSquared(j)),
    ("gamma", 2): lambda shape, rate: (shape, [], lambda z: (shape + sqrt(shape) * z) / rate, _STANDARD),
    ("poisson", 1): lambda mean: (mean, [], lambda z: mean + sqrt(mean) * z, _STANDARD),
    ("binomial", 2): lambda m, q: (m, [q], lambda z: m * q + sqrt(m) * z, Normal(0, q * (1 - q))),
}


class Alias(NamedTuple):
    """The part exists and equals the value, with probability tending to 1 if the value exists so."""

    part: Term
    value: Term
    facts: tuple[Fact, ...]


def aliases(x: Setting) -> Iterator[Alias]:
    facts = [fact for fact in (*x.hypotheses, *x.guide.proved) if _is_usable(x, fact)]
    for fact in dict.fromkeys(facts):
        statement = fact.args[0]
        if statement.op in LIMITS and statement.args[1] is x.n:
            term = statement.args[0]
            yield from _solved(x, term, x.stand_in(term.shape, partial(_of_limit, x, statement)), (fact,))
        elif statement.op == "dist":
            yield from _of_law(x, fact)
        elif statement.op == "eq":
            for side, other in permutations(statement.args):
                yield from _solved(x, side, other, (fact,))
    ordered = [
        (fact, fact.args[0].args[:: LESSER_FIRST[op]]) for fact in facts if (op := fact.args[0].op) in LESSER_FIRST
    ]
    for fact, (lesser, greater) in ordered:
        yield from _dominated(x, lesser, greater, 1, (fact,), Ge(lesser, 0))
    for (below, (low, middle)), (above, (same, high)) in permutations(ordered, 2):
        if middle is same:
            yield from _dominated(x, middle - low, high - low, 1, (below, above))


def suppose_unique(x: Setting) -> None:
    """A term has at most one limit in probability."""
    limits = (fact for fact in x.hypotheses if fact.args[0].op == "converges" and _is_usable(x, fact))
    for facts in combinations(limits, 2):
        first, second = (fact.args[0] for fact in facts)
        if first.args[:2] == second.args[:2] and all(isinstance(each.args[2], Term) for each in (first, second)):
            for fact in facts:
                read(fact, "holds")
            x.suppose(Eq(first.args[2], second.args[2]))


def _is_usable(x: Setting, fact: Fact) -> bool:
    statement, values = aside(read, fact, "holds")
    if statement.op not in (*LIMITS, "dist", "eq", *LESSER_FIRST) or values or is_long(statement.args[0], x.n):
        return False
    return all((symbol in x.values) == (symbol.kind == "index") for symbol in statement.symbols)


def _of_limit(x: Setting, limit: Statement) -> Series:
    term, target = limit.args[0], limit.args[-1]
    x.suppose(target_exists(limit))
    if limit.op == "bounded" or isinstance(target, Law):
        placeholder = x.bounded(term.shape, Marginal(target, [term]) if limit.op == "converges" else None)
    else:
        placeholder = x.tending_to(target)
        if term.shape[0] is term.shape[1] and not term.is_scalar and _is_gram(term):
            x.suppose(Symmetric(placeholder))
            x.suppose(Eq(target, target.T))
    return exactly(placeholder)


def _is_gram(term: Term) -> bool:
    """Whether it is symmetric by its form."""
    term = unwrapped(term)
    if term.op in ("div", "sum") or (term.op == "mul" and term.args[1].is_scalar):
        return _is_gram(term.args[0])
    if term.op == "mul" and term.args[0].is_scalar:
        return _is_gram(term.args[1])
    return term.op == "mul" and (term.args[0] is term.args[1].T or term.args[1] is term.args[0].T)


def _of_law(x: Setting, fact: Fact) -> Iterator[Alias]:
    term, law = fact.args[0].args
    if not varies_with(law, x.n):
        yield from _solved(x, term, x.stand_in(term.shape, partial(_with_law, x, law, term)), (fact,))
    elif law.op == "binomial" and varies_with(law.args[1], x.n):
        yield from _solved(x, term, x.stand_in(term.shape, partial(_of_rare_events, x, law, term)), (fact,))
    elif growing := _GROWING.get((law.op, len(law.args))):
        parameter, steady, function, limit = growing(*law.args)

        def standardised() -> Series:
            order, lead = x.dominant(x.expand(parameter))
            provided(order < CONSTANT and not any(map(x.moves, steady)), "the limit of such a law")
            x.show(Gt(lead, 0))
            cite("central_limit_theorem")
            return _with_law(x, limit, term)

        yield from _solved(x, term, function(x.stand_in(term.shape, standardised)), (fact,))


def _of_rare_events(x: Setting, law: Law, term: Term) -> Series:
    trials, chance = law.args
    (rarity, _), (order, mean) = x.dominant(x.expand(chance)), x.dominant(x.expand(trials * chance))
    provided(rarity > CONSTANT and order == CONSTANT, "the limit of such a law")
    x.show(Gt(mean, 0))
    return _with_law(x, Law("poisson", (mean,)), term)


def _with_law(x: Setting, law: Law, term: Term) -> Series:
    return exactly(x.bounded(term.shape, Marginal(law, [term])))


def _solved(x: Setting, term: Term, value: Term, facts: tuple[Fact, ...]) -> Iterator[Alias]:
    for part, solved in solutions(term, value, x.n):
        yield Alias(part, solved, facts)
        if (size := _as_size(part)) is not None:
            yield from _dominated(x, size[0], solved, Fraction(1, size[1]), facts)
        elif part.op == "mean" and part.is_scalar:
            yield from _dominated(x, part.args[0], solved, 1, facts, Ge(part.args[0], 0))


def _dominated(
    x: Setting, term: Term, bound: Term, root: Fraction | int, facts: tuple[Fact, ...], given: Statement | None = None
) -> Iterator[Alias]:
    """The norm of the term is Oₚ of a power of that of the bound: it is at most that, or by Markov's inequality."""

    @cache
    def series() -> Series:
        if given is not None:
            x.show(given)
        cite("markov_inequality")
        return x.of_size(x.expand(bound), root, term.shape)

    return _solved(x, term, x.stand_in(term.shape, series), facts)


def _as_size(term: Term) -> tuple[Term, int] | None:
    """u and k, if the term is ±‖u‖ᵏ."""
    args = term.args
    if term.op == "norm":
        return args[0], 1
    if term.op == "power" and term.is_scalar and args[1].op == "number" and args[1].data in range(1, 9):
        return args[0], int(args[1].data)
    if term.op == "mul" and term.is_scalar and (args[0] is args[1] or args[0] is args[1].T):
        return args[1], 2
    return None

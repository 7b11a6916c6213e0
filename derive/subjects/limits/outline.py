"""What an expansion shows of a term, for a reader: its limit, and the sums that drive it. None of this is a proof."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from derive.kernel.context import Unproved
from derive.kernel.facts import aside
from derive.search.base import Search
from derive.search.hooks import WRITTEN
from derive.subjects.laws.syntax import ChiSquared, Normal
from derive.subjects.limits.planning import LENGTHS, Plan
from derive.subjects.limits.proving.argument import suppose_large
from derive.subjects.limits.proving.averages import Fluctuation
from derive.subjects.limits.proving.conclusion import in_the_limit, leading_part
from derive.subjects.limits.proving.expansion import Expansion
from derive.subjects.moments.rules import degree
from derive.subjects.moments.syntax import E, Var
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.statements import Law, Statement


class Outline(NamedTuple):
    lead: Term  # within oₚ(1) of the term
    sums: dict[Symbol, Term]  # the symbols in it that stand for a sum less its mean, over √n
    targets: list[Term | Law]  # what it may tend to
    known: list[Statement]  # the assumptions about sequences that went into it
    is_sampled: bool  # whether the law of large numbers did


def outline(s: Search, term: Term, n: Symbol, *, split: bool = False) -> Outline | None:
    for length in LENGTHS[:2]:
        x = Expansion(s.k, n, {}, Plan(length, 1, split_first=split))
        found: Outline | None = aside(s.attempt, _outline, x, term)
        if found:
            return found
    return None


def _outline(x: Expansion, term: Term) -> Outline:
    def written(each: Term) -> Term:
        found: Term = WRITTEN.first(x.k.search, x.value(each), term)
        return found

    suppose_large(x, term)
    x.whole = unwrapped(term)
    lead = leading_part(x, x.expand(term))
    draws = {z: law for z, law in x.tight.items() if z in lead.symbols and isinstance(law, Fluctuation)}
    sums = {z: Sum(draw.summand, draw.index) for z, draw in draws.items()}
    known = list(dict.fromkeys(fact.args[0] for alias in x.used for fact in alias.facts))
    return Outline(
        written(lead),
        sums,
        [written(lead)] if x.is_settled(lead) else _laws(x, lead, written),
        known,
        any(isinstance(law, Fluctuation) for law in x.tight.values()),
    )


def _laws(x: Expansion, lead: Term, written: Callable[[Term], Term]) -> list[Term | Law]:
    try:
        variable = in_the_limit(x, lead)
        if Var(variable).fault:
            return []
        mean = written(E(variable))
        is_linear = degree(x.value(variable)) in (0, 1)
        return [Normal(mean, written(Var(variable))) if is_linear else ChiSquared(mean)]
    except Unproved:
        return []

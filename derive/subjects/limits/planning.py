"""The search's part in a limit: how long a series to keep, and which equal terms and bounds to try."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from typing import cast

from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import Fact
from derive.kernel.polynomials import Poly, factored, sized
from derive.kernel.rules import absurd
from derive.search.base import FULL_EFFORT, Search
from derive.search.clashes import find_clash
from derive.search.hooks import WRITTEN
from derive.subjects.limits.growth import varies_with
from derive.subjects.limits.proving.argument import limit, no_large_size
from derive.subjects.limits.proving.conclusion import TooShort
from derive.subjects.limits.proving.expansion import Expansion
from derive.subjects.limits.proving.known import LESSER_FIRST
from derive.subjects.limits.proving.setting import Setting
from derive.subjects.limits.solving import replaced
from derive.subjects.limits.splitting import Splitter, TooLong
from derive.subjects.limits.syntax import never_large
from derive.terms.nodes import Symbol, Term, number, size_term, unwrapped, walk
from derive.terms.registry import CONDITIONAL
from derive.terms.statements import Statement

LENGTHS = (2, 3, 5)


@dataclass
class Plan:
    length: int = LENGTHS[0]
    effort: int = 3  # of the questions on the way, most of whose answers are no
    split_first: bool = False
    known_first: bool = False
    proved: Sequence[Fact] = ()
    worked_out: set[Term] = field(default_factory=set)

    def start(self, k: Context) -> None:
        cast(Search, k.search).effort = self.effort

    def harder(self, k: Context) -> AbstractContextManager[object]:
        return cast(Search, k.search).at_effort(FULL_EFFORT)

    def splits_first(self, x: Setting, term: Term) -> bool:
        """Whether to multiply a sum out before the law of large numbers is tried on it."""
        with suppress(TooLong):
            return self.split_first and Splitter(x.n).split(term) is not term
        return False

    def zero(self, k: Context, poly: Poly) -> Fact | None:
        may_be = len(poly.terms) > 1 or any(letter.kind in ("mean", "covariance") for letter in poly.letters)
        return cast(Search, k.search).find(("zero", poly), 1) if may_be else None

    def clash(self, k: Context) -> Fact | None:
        contradiction = find_clash(cast(Search, k.search))
        return contradiction and absurd(contradiction)

    def rewrites(self, x: Setting, term: Term) -> Iterator[Term]:
        assert isinstance(x, Expansion)
        splitter, is_atom = Splitter(x.n), x.is_atom(term)
        with suppress(TooLong):
            if is_atom and (split := splitter.split(term)) is not term:
                yield split
        yield from filter(None, (splitter.by_rows(term, sample.index) for sample in x.samples))
        if not (is_atom or term is x.whole or x.aliases):
            return
        try:
            poly = x.value(term)
        except Unproved:
            return
        yield from _as_known(x, term, poly)
        if (is_atom or term is x.whole) and term not in self.worked_out:
            written = WRITTEN.first(x.k.search, poly, term)
            self.worked_out.update(node for node in walk(written) if isinstance(node, Term))
            if written is not term and not written.fault:
                yield written

    def ceilings(self, x: Setting, term: Term) -> Iterator[Term]:
        for statement in (fact.args[0] for fact in x.hypotheses):
            if statement.op in LESSER_FIRST and term.shape[0] is term.shape[1] and statement.args[0].size is None:
                lesser, greater = statement.args[:: LESSER_FIRST[statement.op]]
                if (raised := replaced(term, {unwrapped(lesser): greater})) is not term:
                    yield raised
                if lesser.indices and not greater.indices and term.is_scalar and greater.is_scalar:
                    count = size_term(lesser.indices[0].count)
                    yield from (count * greater, count * greater**2)

    def conditions(self, x: Setting, term: Term) -> Iterator[Sequence[Term] | None]:
        """What to take moments given. A long search for those of a sample with heavy tails would find none."""
        if x.k.may_lack_moments(term) and any(fact.args[0].op in ("iid", "identical") for fact in x.hypotheses):
            return
        yield None
        nodes = (node for fact in x.hypotheses for node in walk(fact.args[0], unfold=True) if node.op in CONDITIONAL)
        given = dict.fromkeys(node.args[node.data :] for node in nodes)
        yield from (terms for terms in given if not any(term.indices for term in terms))


def _as_known(x: Expansion, term: Term, poly: Poly) -> Iterator[Term]:
    """The term as a multiple of one that something is known of."""
    if not poly:
        return
    s, n = cast(Search, x.k.search), sized(x.n.size)  # type: ignore[arg-type]
    for known in x.aliases:
        for other in (known, known.T)[: 1 + (not known.is_scalar)]:
            if other.shape != term.shape or known is term:
                continue
            with suppress(Unproved):
                own = x.value(other)
                for power, above, below in ((0, poly, own), (1, poly, own * n), (-1, poly * n, own)):
                    (first, core), (second, same) = (factored(s.reduced(each) or n) for each in (above, below))
                    if core == same:
                        scale = WRITTEN.first(s, first, term) / WRITTEN.first(s, second, term)
                        yield scale * x.n ** number(power) * other if power else scale * other
                        break


def _plans(proved: Sequence[Fact]) -> Iterator[Plan]:
    yield Plan(effort=1)
    if proved:
        yield Plan(proved=proved, known_first=True)
    yield Plan(split_first=True)
    if proved:
        yield Plan(proved=proved)


def by_expansion(s: Search, statement: Statement, values: Values, proved: Sequence[Fact]) -> Fact:
    n = statement.args[1]
    if statement is never_large(n):
        return no_large_size(s.k, statement, Plan())
    failures = []
    for plan in _plans(proved):
        for plan.length in LENGTHS:
            try:
                plan.worked_out.clear()
                return limit(s.k, statement, values, plan)
            except Unproved as missing:
                failures.append(missing)
                if not isinstance(missing, TooShort):
                    break
        if not varies_with(statement.args[0], n):
            break
    raise _in_own_terms(failures[0], statement)


def _in_own_terms(missing: Unproved, statement: Statement) -> Unproved:
    """What is left to show says nothing to a reader if it has placeholders in it."""
    letters = (x for poly in missing.args if isinstance(poly, Poly) for x in poly.inside if x.kind == "symbol")
    names = statement.args[1].home.names
    if all(names.get(x.data[0].name) is x.data[0] for x in letters if isinstance(x.data[0], Symbol)):
        return missing
    return Unproved("this limit, which its expansion in powers of n does not show")

"""The series of any term: by its form, from what is known of it, from an equal term, or from its moments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from derive.kernel.context import Context, Unproved, Values, provided
from derive.kernel.polynomials import alphabet
from derive.subjects.calculus.differentials import rough_operands
from derive.subjects.limits.growth import is_long
from derive.subjects.limits.proving.averages import averaged
from derive.subjects.limits.proving.chances import of_probability
from derive.subjects.limits.proving.known import Alias, aliases
from derive.subjects.limits.proving.mapping import by_form
from derive.subjects.limits.proving.samples import Sample, samples_of
from derive.subjects.limits.proving.series import NEGLIGIBLE, Order, Series, exactly
from derive.subjects.limits.proving.setting import Guide, Setting
from derive.subjects.limits.proving.spread import by_moments
from derive.terms.nodes import Node, Symbol, Term, size_term, unwrapped, walk
from derive.terms.operators import inv
from derive.terms.registry import BINDERS, DERIVATIVES, MOMENTS
from derive.terms.statements import Eq, Ge, Le
from derive.terms.substitute import substitute

MAX_DETOURS = 6  # nested in each other
Way = Callable[[], Series]


class Expansion(Setting):
    def __init__(self, k: Context, n: Symbol, values: Values, guide: Guide) -> None:
        super().__init__(k, n, values, guide)
        self.whole: Term | None = None  # the term of the limit
        self.used: list[Alias] = []
        self._done: dict[Term, Series] = {}
        self._failed: dict[Term, Unproved] = {}
        self._detours = 0

    @cached_property
    def samples(self) -> list[Sample]:
        return samples_of(self)

    @cached_property
    def aliases(self) -> dict[Term, list[Alias]]:
        found: dict[Term, list[Alias]] = {}
        for alias in aliases(self):
            found.setdefault(alias.part, []).append(alias)
        return found

    def expand(self, term: Term) -> Series:
        term = unwrapped(term)
        if term not in self._done:
            provided(term not in self.in_hand and not is_long(term, self.n), "such a limit")
            if term in self._failed:
                raise self._failed[term].with_traceback(None)
            alphabet.get().spend(10)
            self.in_hand.append(term)
            try:
                self._done[term] = self._first(term)
            except Unproved as missing:
                if not self._detours:
                    self._failed[term] = missing
                raise
            finally:
                self.in_hand.pop()
        return self._done[term]

    def _first(self, term: Term) -> Series:
        if term in self.stand_ins:
            return self.stand_ins[term]()
        if not self.moves(term):
            self.exists(term)
            return exactly(term)
        failure = None
        for way in self._ways(term):
            try:
                return way()
            except Unproved as missing:
                failure = failure or missing
        raise failure or Unproved(f"the limit of {term}")

    def _ways(self, term: Term) -> Iterator[Way]:
        # A stand-in may be random, though the kernel would take it for fixed.
        is_written = self.stand_ins.keys().isdisjoint(term.symbols) and all(i in self.values for i in term.indices)
        known = [partial(self._detour, self._from_known, term)] if is_written and term in self.aliases else []
        yield from known if self.guide.known_first else []
        is_sum = term.op == "sum" and self.moves(term.args[1])
        if is_sum and term.args[1] not in term.args[0].symbols:
            yield partial(self._repeated, term)
        averages = [partial(averaged, self, sample, term) for sample in self.samples] if is_sum and is_written else []
        split_first = is_sum and self.guide.splits_first(self, term)
        yield from [] if split_first else averages
        yield from [] if is_sum else [partial(by_form, self, term)]
        if is_written:
            yield from [partial(of_probability, self, term)] if term.op == "chance" else []
            yield from known
            yield from self._from_equal_terms(term)
            yield from averages if split_first else []
            yield from self._from_bounds(term)

    def _detour(self, way: Callable[..., Series], *args: object) -> Series:
        provided(self._detours < MAX_DETOURS, "such a limit")
        self._detours += 1
        try:
            return way(*args)
        finally:
            self._detours -= 1

    def _repeated(self, term: Term) -> Series:
        body, index = term.args
        assert isinstance(index, Symbol)
        self.k.need_at_least(index.count)
        return self.expand(size_term(index.count) * body)

    def _from_known(self, term: Term) -> Series:
        found = []
        for alias in self.aliases[term]:
            for fact in alias.facts:
                self.k.admitted(fact, "holds")
            with suppress(Unproved):
                found.append(self.expand(alias.value))
                self.used.append(alias)
        provided(found, "such a limit")
        return max(found, key=self._precision)

    def _precision(self, series: Series) -> tuple[Order, int]:
        """Where it stops being known exactly, and how much is known there."""
        for order, c in series.parts:
            if laws := [self.tight[symbol] for symbol in c.symbols if symbol in self.tight]:
                return order, 0 if None in laws else 1
            if self.limit(c) is not c:
                return order, 2
        return series.error or NEGLIGIBLE, 0

    def _from_equal_terms(self, term: Term) -> Iterator[Way]:
        """The parts that may exist only with probability tending to 1 are held still while two terms are compared."""
        held: dict[Term, Symbol] = {}
        shell = self._holding(term, held) if self.is_atom(term) else term
        for other in self.guide.rewrites(self, shell):
            yield partial(self._detour, self._from_equal_term, shell, other, held)

    def _from_equal_term(self, shell: Term, other: Term, held: dict[Term, Symbol]) -> Series:
        back = {symbol: part for part, symbol in held.items()}
        binding = (node for node in walk(other, unfold=True) if node.op in MOMENTS | DERIVATIVES | {"apply"})
        provided(all(back.keys().isdisjoint(node.symbols) for node in binding), "a mean of what is held still")
        provided(other.shape == shell.shape and other.symbols.isdisjoint({*self.limits, *self.tight}), "another term")
        self.need_closed(other)
        self.show(Eq(shell, other))
        for part in held:
            try:
                self.expand(part)
            except Unproved:
                self.exists(part)
        return self.expand(substitute(other, back))

    def is_atom(self, term: Term) -> bool:
        """Whether it is not a function of finitely many terms whose shapes stay the same."""
        if term.op in BINDERS and self.moves(term.args[1]):
            return True
        is_opaque = isinstance(term, Symbol) or term.op in MOMENTS | DERIVATIVES | {"member", "apply"}
        return is_opaque or any(is_long(arg, self.n) for arg in term.args)

    def _holding(self, term: Term, held: dict[Term, Symbol]) -> Term:
        def part(node: Node) -> Node:
            if not isinstance(node, Term) or not self._is_fragile(node):
                return node
            if is_long(node, self.n) or any(index not in self.values for index in node.indices):
                return self._holding(unwrapped(node), held)
            return held.setdefault(node, Symbol("b", "constant", node.shape))

        if isinstance(term, Symbol) or term.op in MOMENTS | DERIVATIVES | {"apply"}:
            return term
        if term.op == "div" and not term.args[1].indices and term.args[1].random:
            return part(term.args[0]) * part(inv(term.args[1]))  # type: ignore[no-any-return, operator]
        return term.with_args(tuple(map(part, term.args)))

    def _is_fragile(self, term: Term) -> bool:
        return any(self.moves(operand) and operand.size is None for _, operand in rough_operands(term))

    def _from_bounds(self, term: Term) -> Iterator[Way]:
        if not (term is self.whole or self.is_atom(term)):
            return
        for ceiling in self.guide.ceilings(self, term):
            yield partial(self._detour, self._below, term, ceiling)
        if term.random and term.op not in MOMENTS:
            for given in self.guide.conditions(self, term):
                yield partial(self._detour, by_moments, self, term, self.samples, given)

    def _below(self, term: Term, ceiling: Term) -> Series:
        provided(ceiling.symbols.isdisjoint({*self.limits, *self.tight, *self.stand_ins}), "another term")
        self.show(Ge(term, 0))
        self.show(Le(term, ceiling))
        return self.of_size(self.expand(ceiling), 1, term.shape)

"""The kernel and the search together, as the rest of the program uses them."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from operator import methodcaller
from typing import NamedTuple, TypeVar, cast

from derive import manifest
from derive.check.limits import TOO_LARGE, within_limits
from derive.check.readback import terms_of
from derive.kernel.context import Context, Unproved, Values, heavy_symbols
from derive.kernel.facts import Claim, Fact
from derive.kernel.gate import assume, clash, grounds
from derive.kernel.letters import generic_point
from derive.kernel.lowering import points_of, value
from derive.kernel.polynomials import Alphabet, Exhausted, Poly, Rejected, alphabet
from derive.kernel.rules import absurd
from derive.kernel.statements import at_point, proof
from derive.search import schemas
from derive.search.base import FULL_EFFORT, Search
from derive.search.clashes import find_clash
from derive.search.doubt import trusting
from derive.search.engine import Engine
from derive.search.groebner.completion import resolve_short_overlaps
from derive.search.hooks import UNFOLDINGS, WRITTEN
from derive.search.ordering import weight
from derive.terms.namespace import home_of
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.statements import Eq, Law, Statement

BUDGET = 400_000  # products of terms and the like, for one step
MAX_SHOWN_TERMS = 30
_NARROW_BUDGET, _NARROW_EFFORT = 5_000, 1
_MAX_DEPTH_PUT_OFF = 25  # a deeper assumption may outgrow a limit as it is taken in, which is an error on its own line
Result = TypeVar("Result")

_LEFT_TO_SHOW = {
    "zero": "{} = 0", "injective": "{} has full column rank", "semidefinite": "{} ⪰ 0", "definite": "{} ≻ 0",
    "spanned": "{} is in the column space of {}", "gaussian": "{} is normal", "mean": "{} has a mean",
    "chi2": "{} has a χ² law with parameters {} and {}", "moments": "{} has moments of order {}",
    "whole": "{} is a whole number",
}  # fmt: skip
# A reader would not care that a proof used these.
_BOOKKEEPING = {
    "proof", "existence", "instance", "conjunct", "rewritten", "transposed", "combination", "evident", "weakened",
}  # fmt: skip
_OF_SCALARS = {"injective": "{} ≠ 0", "semidefinite": "{} ≥ 0", "definite": "{} > 0"}


class Attempt(NamedTuple):
    proved: bool
    rests_on: tuple[Statement, ...] = ()
    rules: tuple[str, ...] = ()
    left: str = ""


class Prover:
    """Assumptions cost more to take in than a plain step does to prove, so a new prover can put that off.

    Its first step is tried from the assumptions about that step's symbols alone, in another prover. Anything more makes
    it catch up: it does all that it put off, in order, and so comes to the state that it would have been in anyway.
    """

    def __init__(self) -> None:
        manifest.load("rules")
        self.dormant = _loaded_without(manifest.FURTHER)
        self.assumptions: tuple[Statement, ...] = ()
        self._put_off: tuple[Callable[[Prover], object], ...] | None = ()  # None once it has caught up
        self._has_been_asked = False
        self._restart(frozenset())

    def _restart(self, heavy: frozenset[Symbol]) -> None:
        self.alphabet, self.k = Alphabet(weight), Context(heavy)
        self.k.search = Engine(self.k)
        self.search.dormant = self.dormant

    def _catch_up(self) -> None:
        waiting, self._put_off = self._put_off, None
        if waiting:
            self.assumptions = ()
            with trusting():
                for work in waiting:
                    within_limits(work, self)

    def wake_every_subject(self) -> None:
        self._catch_up()
        self.dormant = self.search.dormant = _loaded_without(frozenset())

    @property
    def search(self) -> Engine:
        return cast(Engine, self.k.search)

    def fork(self) -> Prover:
        self._catch_up()
        other = copy(self)
        other.k = self.k.branch()
        return other

    def _run(self, work: Callable[[], Result], budget: int = BUDGET, about: Node | None = None) -> Result:
        self._catch_up()
        if self.dormant and (about is None or not manifest.is_elementary(about)):
            self.wake_every_subject()
        token, s = alphabet.set(self.alphabet), self.search
        self.alphabet.budget, s.effort = budget, FULL_EFFORT
        s.goals.failed.clear()
        try:
            if s.goals.interrupted:
                s.resume()
            return work()
        except (Exhausted, RecursionError):
            s.goals.interrupted = True
            if budget >= BUDGET:
                s.basis.queue.clear()  # no later step could take it in either
            raise Exhausted from None
        finally:
            alphabet.reset(token)

    def assume_when_needed(self, statement: Statement, budget: int) -> None:
        if self._put_off is not None and statement.depth <= _MAX_DEPTH_PUT_OFF and not heavy_symbols([statement]):
            self.assumptions += (statement,)
            self._put_off += (methodcaller("assume", statement, budget),)
        else:
            self.assume(statement, budget)

    def assume(self, statement: Statement, budget: int = BUDGET) -> None:
        self._catch_up()
        self.assumptions = pending = (*self.assumptions, statement)
        heavy = heavy_symbols(pending if self.k.heavy else pending[-1:])
        if heavy <= self.k.heavy:
            pending = pending[-1:]
        else:
            self._restart(heavy_symbols(pending))
        for each in pending:
            self._take_in(partial(_assume, self.search, each), budget, each)

    def _take_in(self, work: Callable[[], None], budget: int, about: Statement) -> None:
        # What is not taken in whole only leaves less to prove with.
        with suppress(*_given_up()):
            self._run(work, budget, about)

    def prove_step(self, statement: Statement, keep: bool, budget: int) -> Attempt:
        """As `prove`, without catching up if that can be helped."""
        if self._put_off and not self._has_been_asked:
            self._has_been_asked = True
            if attempt := self._narrowly(statement, min(budget, _NARROW_BUDGET)):
                self._put_off += (methodcaller("prove", statement, keep, budget),)
                return attempt
        return self.prove(statement, keep, budget)

    def prove(self, statement: Statement, keep: bool = True, budget: int = BUDGET) -> Attempt:
        self._catch_up()
        attempt = self._attempt(statement, keep, budget)
        if not attempt.proved and self.dormant and budget >= BUDGET:
            self.wake_every_subject()
            return self._attempt(statement, keep, budget)
        return attempt

    def _narrowly(self, statement: Statement, budget: int) -> Attempt | None:
        """A short proof. The kernel has all the assumptions in force, and only the search is spared some."""
        wanted = [each for each in self.assumptions if each.symbols <= statement.symbols]
        if len(wanted) == len(self.assumptions):
            return None
        narrow = type(self)()

        def briefly() -> Fact:
            with narrow.search.at_effort(_NARROW_EFFORT):
                return proof(narrow.k, statement, {})

        with trusting(), suppress(*_given_up(), *TOO_LARGE):
            for each in self.assumptions:
                if each in wanted:
                    narrow._run(partial(_assume, narrow.search, each), _NARROW_BUDGET, each)
                else:
                    assume(narrow.k, each)
            return self._accepted(narrow._run(briefly, budget, statement), ("holds", statement, {}))
        return None

    def _attempt(self, statement: Statement, keep: bool, budget: int) -> Attempt:
        labour = self.search.escalations[0]
        try:
            fact = self._run(lambda: proof(self.k, statement, {}), budget, statement)
            attempt = self._accepted(fact, ("holds", statement, {}))
        except Unproved as missing:
            # Nobody reads what a quick try leaves.
            return Attempt(False, left=self._left(missing, statement) if budget >= BUDGET else "")
        except Exhausted:
            return Attempt(False, left="The search used up its budget. Try smaller steps.")
        except Rejected as reason:
            if Rejected not in _given_up():
                raise
            return Attempt(False, left=f"The kernel rejected the proof that was found: {reason}.")
        laboured = self.search.escalations[0] > labour and UNFOLDINGS.isdisjoint(attempt.rules)
        if keep and _is_worth_keeping(statement, laboured=laboured or statement.op in ("convex", "concave")):
            self._take_in(partial(_keep, self.search, fact), budget, statement)
        return attempt

    def _accepted(self, fact: Fact, claim: Claim) -> Attempt:
        rests_on = grounds(fact, claim, self.assumptions)
        return Attempt(
            True, rests_on, tuple(name for name in fact.names if name[0] != "_" and name not in _BOOKKEEPING)
        )

    def exists(self, term: Term) -> Attempt:
        return self.prove(Eq(term, term), keep=False)

    def _terms(self, polys: list[Poly], written: Statement | Term) -> list[Term]:
        return _read_back(self.search, polys, written)

    def _left(self, missing: Unproved, statement: Statement) -> str:
        kind, *args = missing.args
        if kind == "alike":
            return "It is left to show that the terms have one law."
        if kind.startswith(("independent", "across")):
            return "It is left to show that the terms are independent."
        is_conditional = kind.endswith("_given")
        kind, args = (kind.removesuffix("_given"), args[1:]) if is_conditional else (kind, args)
        if not args:
            return f"There is no rule for {kind}."
        if sum(len(poly.terms) for poly in args) > 20 * MAX_SHOWN_TERMS:
            return "What is left after reduction is too long to show."
        try:
            terms = self._run(lambda: self._terms(args, statement), BUDGET // 40, statement)
        except Exhausted:
            return "What is left after reduction is too long to show."
        terms = [self.in_names(term, statement) for term in terms]
        form = _OF_SCALARS.get(kind) if args[0].is_scalar else None
        words = _worded(form or _LEFT_TO_SHOW.get(kind), kind, terms)
        return f"It is left to show that{', conditionally,' * is_conditional} {words}."

    def simplest(self, term: Term, budget: int = BUDGET) -> Term:
        return term if term.indices else self.reduced(term, budget)

    def reduced(self, term: Term, budget: int) -> Term:
        """A suggestion, at arbitrary values of the term's indices."""

        def read() -> Term:
            values: Values = {}
            for index in term.indices:
                values = at_point(index, generic_point(index.count.replaced(values), points_of(values)), values)
            return self._terms([value(self.k, term, values)], term)[0]

        try:
            return self._run(read, budget, term)
        except _given_up():
            return term

    def in_names(self, term: Term, written: Statement | Term, but: Term | None = None) -> Term:
        """A term that was read back, in the author's names. `but` is one that would say nothing."""
        from derive.narrate.naming import in_names

        known = (*walk(written, unfold=True), *home_of(written).names.values())
        names = [x for x in dict.fromkeys(known) if isinstance(x, Symbol) and x.kind == "defined" and x is not but]
        return in_names(term, names, lambda name: self.reduced(name, BUDGET // 200), self.assumptions)

    def consult(self, question: Callable[[Search], Result]) -> Result | None:
        """What a tactic suggests. It is no proof."""
        try:
            return self._run(lambda: question(self.search), BUDGET // 4)
        except _given_up():
            return None

    def contradiction(self) -> tuple[Statement, ...] | None:
        """Assumptions that the kernel shows to clash."""
        work = self.fork()
        try:
            fact = work._run(lambda: find_clash(work.search), BUDGET // 4)
            if fact is None:
                return None
            return grounds(work._run(lambda: clash(work.k, absurd(fact))), ("absurd",), self.assumptions)
        except _given_up():
            return None


def _loaded_without(dormant: frozenset[str]) -> frozenset[str]:
    manifest.load("theorems", dormant)
    manifest.load("tactics", dormant)
    return dormant


def _read_back(s: Search, polys: list[Poly], written: Statement | Term) -> list[Term]:
    polys = list(map(s.reduced, polys))
    inverses = [x for poly in polys for x in sorted(poly.inside) if x.kind == "inverse" and x.poly.is_square]
    return terms_of(polys, frozenset(x for x in inverses if s.find(("injective", x.args[0]), 1)), written)


WRITTEN()(lambda s, poly, written: _read_back(s, [poly], written)[0])


def _assume(s: Search, statement: Statement) -> None:
    alone = [side for side in statement.args if statement.op == "eq" and isinstance(side, Symbol)]
    s.basis.preferred.update(alone[:1])
    s.learn(assume(s.k, statement))
    if all(symbol.kind == "size" for symbol in statement.symbols):
        s.basis.met.clear()
        s.basis.rules.changed()
        schemas.retry(s)
    with s.at_effort(1), s.share(0.1):
        s.reconsider()
        resolve_short_overlaps(s)


def _is_worth_keeping(statement: Statement, *, laboured: bool) -> bool:
    """What reduction alone proves adds nothing, and normality, independence and spans are found again as they were."""
    if statement.op in ("independent", "iid", "in_span") or (
        statement.op == "dist" and statement.args[1].op == "normal"
    ):
        return False
    return laboured or statement.op in ("ge", "gt", "le", "lt", "definite", "semidefinite")


def _keep(s: Search, fact: Fact) -> None:
    s.known.keeping = True
    try:
        s.learn(fact)
    finally:
        s.known.keeping = False


def _given_up() -> tuple[type[Exception], ...]:
    """A tactic that misuses the kernel only costs a user a proof, but it must fail a test."""
    return (Exhausted, Unproved) if os.environ.get("DERIVE_TRACEBACK") else (Exhausted, Unproved, Rejected)


def _worded(form: str | None, kind: str, terms: list[Term]) -> str:
    return form.format(*terms) if form else f"{terms[0]} ~ {Law(kind, tuple(terms[1:]))}"

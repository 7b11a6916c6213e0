"""The kernel and the search together, as the rest of the program uses them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import cache, partial
from typing import NamedTuple, TypeVar, cast

from derive.kernel import statements
from derive.kernel.context import Context, Unproved
from derive.kernel.facts import LEMMAS, Fact
from derive.kernel.lemmas import order
from derive.kernel.lowering import value
from derive.kernel.polynomials import Alphabet, Exhausted, Poly, Rejected, alphabet, require
from derive.kernel.statements import Assumed
from derive.search import schemas
from derive.search.clashes import find_clash
from derive.search.completion import resolve_short_overlaps
from derive.search.knowledge import FULL_EFFORT, Knowledge
from derive.search.reading import terms_of
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Eq, Statement

BUDGET = 400_000  # products of terms and the like, for one step
MAX_SHOWN_TERMS = 30
Result = TypeVar("Result")

_LEFT_TO_SHOW = {
    "zero": "{} = 0", "injective": "{} has full column rank", "semidefinite": "{} ⪰ 0", "definite": "{} ≻ 0",
    "spanned": "{} is in the column space of {}", "gaussian": "{} is normal", "mean": "{} has a mean",
    "chi2": "{} has a χ² law with parameters {} and {}", "t": "{} ~ t({})", "f": "{} ~ F({}, {})",
}  # fmt: skip
_BOOKKEEPING = ("proof", "existence", "definition", "rewritten", "transposed", "combination", "evident", "weakened")
_OF_SCALARS = {"injective": "{} ≠ 0", "semidefinite": "{} ≥ 0", "definite": "{} > 0"}


class Attempt(NamedTuple):
    proved: bool
    rests_on: tuple[Statement, ...] = ()
    rules: tuple[str, ...] = ()
    left: str = ""


class Prover:
    def __init__(self) -> None:
        self.assumptions: tuple[Statement, ...] = ()
        self._restart(frozenset())

    def _restart(self, heavy: frozenset[Symbol]) -> None:
        self.alphabet, self.k = Alphabet(), Context(heavy)
        self.k.search = Knowledge(self.k)

    @property
    def knowledge(self) -> Knowledge:
        return cast(Knowledge, self.k.search)

    def fork(self) -> Prover:
        other = copy(self)
        other.k = self.k.branch()
        return other

    def _run(self, work: Callable[[], Result], budget: int = BUDGET) -> Result:
        token, s = alphabet.set(self.alphabet), self.knowledge
        self.alphabet.budget, s.effort = budget, FULL_EFFORT
        s.failed.clear()
        try:
            if s.interrupted:
                s.resume()
            return work()
        except (Exhausted, RecursionError):
            s.interrupted = True
            if budget >= BUDGET:
                s.queue.clear()  # no later step could take it in either
            raise Exhausted from None
        finally:
            alphabet.reset(token)

    def assume(self, statement: Statement, budget: int = BUDGET) -> None:
        self.assumptions = pending = (*self.assumptions, statement)
        heavy = statements.heavy_symbols(pending if self.k.heavy else pending[-1:])
        if heavy <= self.k.heavy:
            pending = pending[-1:]
        else:
            self._restart(statements.heavy_symbols(pending))
        for each in pending:
            self._take_in(partial(_assume, self.knowledge, each), budget)

    def _take_in(self, work: Callable[[], None], budget: int = BUDGET) -> None:
        # What is not taken in whole only leaves less to prove with.
        with suppress(Exhausted, Rejected, Unproved):
            self._run(work, budget)

    def prove(self, statement: Statement, keep: bool = True, budget: int = BUDGET) -> Attempt:
        labour = self.knowledge.labour[0]
        try:
            fact = self._run(lambda: statements.proof(self.k, statement, {}), budget)
            attempt = self._run(lambda: self._accepted(fact))
        except Unproved as missing:
            return Attempt(False, left=self._left(missing, statement))
        except Exhausted:
            return Attempt(False, left="The search used up its budget. Try smaller steps.")
        except Rejected as reason:
            return Attempt(False, left=f"The kernel rejected the proof that was found: {reason}.")
        if keep and _is_worth_keeping(statement, laboured=self.knowledge.labour[0] > labour):
            self._take_in(partial(_keep, self.knowledge, fact), budget)
        return attempt

    def _accepted(self, fact: Fact) -> Attempt:
        self.k.admitted(fact, fact.kind)
        require(
            fact.uses <= set(map(Assumed, self.assumptions)), "a proof must rest on the handout's assumptions alone"
        )
        used = {cast(Assumed, token).statement for token in fact.uses}

        return Attempt(True, tuple(each for each in self.assumptions if each in used), _names(fact.lemmas))

    def exists(self, term: Term) -> Attempt:
        return self.prove(Eq(term, term), keep=False)

    def _terms(self, polys: list[Poly], written: Statement | Term) -> list[Term]:
        s = self.knowledge
        polys = list(map(s.reduced, polys))
        inverses = [x for poly in polys for x in sorted(poly.inside) if x.kind == "inverse" and x.poly.is_square]
        return terms_of(polys, frozenset(x for x in inverses if s.find(("injective", x.args[0]), 1)), written)

    def _left(self, missing: Unproved, statement: Statement) -> str:
        kind, *args = missing.args
        if kind == "independent":
            return "It is left to show that the terms are independent."
        if not args:
            return f"There is no rule for {kind}."
        if sum(len(poly.terms) for poly in args) > 20 * MAX_SHOWN_TERMS:
            return "What is left after reduction is too long to show."
        try:
            terms = self._run(lambda: self._terms(args, statement), BUDGET // 40)
        except Exhausted:
            return "What is left after reduction is too long to show."
        form = _OF_SCALARS.get(kind) if args[0].is_scalar else None
        return f"It is left to show that {(form or _LEFT_TO_SHOW[kind]).format(*terms)}."

    def simplest(self, term: Term, budget: int = BUDGET) -> Term:
        try:
            return self._run(lambda: self._terms([value(self.k, term, {})], term)[0], budget)
        except (Unproved, Exhausted, Rejected):
            return term

    def contradiction(self) -> tuple[Statement, ...] | None:
        """Assumptions that the kernel shows to clash."""
        work = self.fork()
        try:
            fact = work._run(lambda: find_clash(work.knowledge), BUDGET // 4)
            return self._accepted(order.absurd(self.k, fact)).rests_on if fact else None
        except (Exhausted, Rejected, Unproved):
            return None


def _assume(s: Knowledge, statement: Statement) -> None:
    alone = [side for side in statement.args if statement.op == "eq" and isinstance(side, Symbol)]
    s.preferred.update(alone[:1])
    statements.assume(s.k, statement)
    if all(symbol.kind == "size" for symbol in statement.symbols):
        s.met.clear()
        s.rules.changed()
        schemas.retry(s)
    with s.at_effort(1), s.share(0.1):
        s.restudy()
        resolve_short_overlaps(s)


def _is_worth_keeping(statement: Statement, *, laboured: bool) -> bool:
    """What reduction alone proves adds nothing, and normality, independence and spans are found again as they were."""
    if statement.op in ("independent", "iid", "in_span") or (
        statement.op == "dist" and statement.args[1].op == "normal"
    ):
        return False
    return laboured or statement.op in ("ge", "gt", "le", "lt", "definite", "semidefinite")


def _keep(s: Knowledge, fact: Fact) -> None:
    s.keeping = True
    try:
        statements.accept(s.k, fact)
    finally:
        s.keeping = False


@cache
def _names(lemmas: int) -> tuple[str, ...]:
    """Those of these lemmas that a reader would care about."""
    names = (rule.__name__ for j, rule in enumerate(LEMMAS) if lemmas >> j & 1)
    return tuple(name for name in names if not name.startswith("_") and name not in _BOOKKEEPING)

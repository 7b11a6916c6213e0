"""The search, put together."""

from __future__ import annotations

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, Fact
from derive.kernel.polynomials import Poly
from derive.search import consequences, equalities, escalation, filing, new_letters, schemas
from derive.search.base import Search
from derive.search.groebner import equations, rewriting
from derive.search.hooks import FIND, MEAN, NEW_TERM, PROOF
from derive.terms.nodes import Term, is_zero, unwrapped
from derive.terms.statements import Statement

MAX_ORIGINS = 6


class Engine(Search):
    def __init__(self, k: Context) -> None:
        super().__init__(k)
        self.escalations = [0]  # how often more than reduction was needed; shared with every copy

    reduction = rewriting.reduction
    settle = equations.settle
    consider = new_letters.consider
    learn = consequences.learn
    notice_subscript = schemas.notice

    def record(self, fact: Fact | None) -> None:
        if fact is not None:
            filing.record(self, fact)

    def escalate(self, claim: Claim) -> Fact | None:
        with self.at_effort(0):
            if fact := self.search_for(claim):
                return fact
        self.escalations[0] += 1
        return escalation.escalate(self, claim)

    def resume(self) -> None:
        """Finish what was left when a budget ran out."""
        self.basis.met.clear()
        self.basis.rules.changed()
        with self.share(0.3):
            self.settle()
        self.goals.interrupted = False

    def notice_term(self, term: Term, values: Values, poly: Poly) -> None:
        term, origins = unwrapped(term), self.written.origins
        is_plain = not term.args or is_zero(term.args[-1])
        if not is_plain and poly.number is None and (term, values) not in (earlier := origins.get(poly, ())):
            origins[poly] = ((term, values), *earlier[: MAX_ORIGINS - 2], *earlier[MAX_ORIGINS - 2 :][-1:])
        if term.op in NEW_TERM.tactics:
            NEW_TERM.run(self, term, values, key=term.op)

    def proof_of(self, statement: Statement, values: Values) -> Fact | None:
        found: Fact | None = PROOF.first(self, statement, values, key=statement.op)
        return found

    def mean_of(self, core: Poly) -> Fact | None:
        with self.at_effort(3):
            return next(filter(None, (self.recast(fact, core) for fact in MEAN.results(self, core))), None)


FIND("zero")(equalities.zero)

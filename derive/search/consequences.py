"""Taking in a true fact, with the consequences that are worth having at once."""

from contextlib import suppress

from derive.kernel.context import Unproved
from derive.kernel.facts import Fact
from derive.kernel.rules import SIGNS
from derive.kernel.statements import PROOF_RULES, claims_of, conjunct, unbound
from derive.search import schemas
from derive.search.base import Search
from derive.search.hooks import EVIDENT, LEARN, STATEMENT

EFFORT = 3


def learn(s: Search, fact: Fact) -> None:
    if fact.kind == "holds":
        _accept(s, fact)
        return
    if fact.kind in ("injective", *SIGNS) and EVIDENT.first(s, (fact.kind, fact.poly)):
        return
    s.goals.failed.clear()
    with s.at_effort(EFFORT):
        if s.known.keeping and fact.kind in ("injective", *SIGNS):
            s.record(fact)
            s.known.kept += [fact] * (fact.kind != "injective")
        else:
            follow(s, fact)
    s.goals.failed.clear()


def follow(s: Search, fact: Fact | None) -> None:
    """Draw the subjects' consequences of a fact about polynomials."""
    if fact is not None and fact.kind == "zero":
        fact = s.reduced_fact(fact)
    if fact is not None and (fact.kind != "zero" or fact.poly):
        LEARN.run(s, fact, key=fact.kind if fact.kind in LEARN.tactics else "law")


@LEARN("zero", turn=50)
def _as_rule(s: Search, zero: Fact) -> None:
    s.add(zero)


def _accept(s: Search, known: Fact) -> None:
    """What has no rule is passed over."""
    statement, values = known.args
    with suppress(Unproved):
        if statement.op == "all":
            for place in range(len(statement.args)):
                _accept(s, conjunct(known, place))
        elif statement.op in ("implies", "iff", "where") or (
            statement.op not in PROOF_RULES and unbound(statement, values)
        ):
            s.goals.failed.clear()
            with s.at_effort(EFFORT):
                schemas.add(s, known)
            s.goals.failed.clear()
        elif statement.op not in PROOF_RULES:
            for fact in claims_of(s.k, known):
                s.learn(fact)
        for key in (statement.op, "any"):
            for more in STATEMENT.results(s, known, key=key):
                s.learn(more)

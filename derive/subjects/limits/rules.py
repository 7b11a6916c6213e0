"""Statements about sequences. They are facts of their own kind, from which no rule about one n draws anything."""

from derive.kernel.context import Context, Supposed, Unproved, Values, provided
from derive.kernel.facts import Claim, Fact, aside, read, rule
from derive.kernel.gate import Assumed
from derive.kernel.polynomials import require
from derive.kernel.statements import EXISTENCE_RULES, PROOF_RULES, existence
from derive.subjects.limits.syntax import LIMITS, target_exists
from derive.terms.statements import Statement, conjuncts


def _show_limit(k: Context, statement: Statement, values: Values) -> None:
    fact = aside(k.search.proof_of, statement, values)
    if fact is None:
        raise Unproved("this limit")
    require(k.admitted(fact, "holds") == (statement, values), "the limit found must be the one asked for")


def _limit_exists(k: Context, statement: Statement, values: Values) -> None:
    """As a premise, a limit is true or false whether or not its term exists."""
    read(existence(k, target_exists(statement), values), "value")


@rule
def assumed_target(k: Context, known: Fact) -> Claim:
    """The target of an assumed limit exists."""
    statement, values = read(known, "holds")
    stated = [token.statement for token in known.uses if isinstance(token, Assumed)]
    stated += [token.claim[1] for token in known.uses if isinstance(token, Supposed) and token.claim[0] == "holds"]
    provided(statement.op in LIMITS and statement in conjuncts(stated), "a limit that is not assumed")
    return "holds", target_exists(statement), values


PROOF_RULES.update(dict.fromkeys(LIMITS, _show_limit))
EXISTENCE_RULES.update(dict.fromkeys(LIMITS, _limit_exists))

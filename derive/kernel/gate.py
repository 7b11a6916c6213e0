"""The only way in for an assumption, and the only way out for a proof."""

from collections.abc import Sequence
from typing import NamedTuple

from derive.kernel.context import Context, heavy_symbols
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.polynomials import require
from derive.terms.statements import Statement


class Assumed(NamedTuple):
    """The token of an assumption of the handout."""

    statement: Statement


def assume(k: Context, statement: Statement) -> Fact:
    earlier = [token.statement for token in k.hypotheses if isinstance(token, Assumed)] if k.heavy else []
    require(heavy_symbols([*earlier, statement]) <= k.heavy, "a context must know its heavy tails from the start")
    return k._supposed(("holds", statement, {}), Assumed(statement))


@rule
def clash(k: Context, absurd: Fact) -> Claim:
    """The hypotheses in force contradict each other if the search shows it."""
    k.admitted(absurd, "absurd")
    return ("absurd",)


def grounds(fact: Fact, claim: Claim, assumptions: Sequence[Statement]) -> tuple[Statement, ...]:
    """The assumptions that the fact rests on. It must be this claim, and rest on nothing else."""
    require(read(fact, claim[0]) == claim[1:], "the fact must be the one asked for")
    used = {token.statement if isinstance(token, Assumed) else None for token in fact.uses}
    require(used <= set(assumptions), "a proof must rest on the handout's assumptions alone")
    return tuple(filter(used.__contains__, assumptions))

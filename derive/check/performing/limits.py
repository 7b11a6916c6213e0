"""The steps that `doc.fill` writes for a limit."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from derive.check.limits import within_limits
from derive.check.scope import Scope
from derive.narrate.limits import Line, Narrator
from derive.subjects.limits.outline import Outline, outline
from derive.terms.nodes import Node, Term
from derive.terms.statements import Statement


def _narrator(scope: Scope, limit: Statement, polished: Callable[[Term], Term]) -> Narrator:
    n = limit.args[1]

    @cache
    def outlined(term: Term, split: bool) -> Outline | None:
        return within_limits(scope.prover.consult, partial(outline, term=term, n=n, split=split))

    return Narrator(n, outlined, cache(polished))


def argument(
    scope: Scope, limit: Statement, polished: Callable[[Term], Term], is_printable: Callable[[Node], bool]
) -> list[Line]:
    """A limit that is not proved is left as one step."""
    if not scope.proves(limit):
        return [(limit, ())]
    *lines, last = _narrator(scope, limit, polished).lines(limit)
    fresh = (line for line in lines if line[0] not in scope.facts and line[0] not in scope.assumptions)
    return [*(line for line in fresh if is_printable(line[0]) and scope.proves(line[0])), last]

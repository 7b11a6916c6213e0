"""What an optimum says of the derivatives there."""

from __future__ import annotations

from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import PREPARE
from derive.search.schemas import MAX_INSTANCES
from derive.subjects.calculus.rules import interior_optimum, is_optimum
from derive.terms.sizes import ONE


@PREPARE(turn=8)
def _at_optima(s: Search, goal: Goal) -> bool | None:
    symbols = {letter.data[0] for letter in goal.about if letter.kind == "symbol"}
    optima = [known for known in s.schemas.statements[-MAX_INSTANCES:] if is_optimum(known.args[0])]
    optima = [known for known in optima if symbols & known.args[0].args[1].args[0].args[0].symbols]
    for known in optima:
        for order in (1, 2) if known.args[0].args[0].shape[1] is ONE else (1,):
            with s.share(0.2), s.at_effort(2):
                if fact := s.attempt(interior_optimum, s.k, known, order):
                    s.learn(fact)
    return bool(optima) or None

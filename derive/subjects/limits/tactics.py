"""The limits that are known, and where the search for another starts."""

from derive.kernel.context import Values
from derive.kernel.facts import Fact
from derive.search.engine import Engine
from derive.search.hooks import PROOF, STATEMENT
from derive.search.state import Part
from derive.subjects.limits.rules import assumed_target
from derive.subjects.limits.syntax import LIMITS
from derive.terms.statements import Statement


class Sequences(Part):
    def __init__(self) -> None:
        self.limits: list[Fact] = []


@STATEMENT(*LIMITS)
def _remember(s: Engine, known: Fact) -> Fact | None:
    if known not in s.own(Sequences).limits:
        s.own(Sequences).limits.append(known)
    return s.attempt(assumed_target, s.k, known)


@PROOF(*LIMITS)
def _prove(s: Engine, statement: Statement, values: Values) -> Fact:
    from derive.subjects.limits.planning import by_expansion  # only a handout with limits pays for it

    known = s.own(Sequences).limits
    if same := next((fact for fact in known if fact.args == (statement, values)), None):
        return same
    s.escalations[0] += 1
    return by_expansion(s, statement, values, known)

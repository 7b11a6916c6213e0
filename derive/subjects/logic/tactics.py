"""The instances of statements about every value that are worth taking, and arguing size by size."""

from derive.kernel.facts import Fact
from derive.kernel.letters import declared, probe
from derive.kernel.lowering import polys_in
from derive.kernel.polynomials import Poly, identity
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import LAST_RESORT, PREPARE, STATEMENT
from derive.search.schemas import MAX_INSTANCES
from derive.subjects.blocks.partitions import small_count
from derive.subjects.logic.rules import almost_surely, at_value, by_cases

MAX_CASES = 8


@STATEMENT("almost_surely", "outcomes")
def _almost_surely(s: Search, known: Fact) -> Fact:
    return almost_surely(known)


@STATEMENT("every")
def _first_instances(s: Search, known: Fact) -> None:
    statement, values = known.args
    variable = statement.args[0]
    s.schemas.statements.append(known)
    with s.at_effort(3):
        _take(s, known, probe(variable.shape, polys_in(values)).poly)
        if variable.shape[0] is variable.shape[1]:
            _take(s, known, identity(variable.shape[0]))
        for symbol, value in statement.data:
            if value is variable and not symbol.random:
                _take(s, known, declared(symbol))


def _take(s: Search, known: Fact, poly: Poly, *, again: bool = False) -> None:
    if again or (known, poly) not in s.schemas.instances:
        s.schemas.instances.add((known, poly))
        if instance := s.attempt(at_value, s.k, known, poly):
            s.learn(instance)


@PREPARE(turn=9)
def _at_symbols_of_goal(s: Search, goal: Goal) -> None:
    for known in [known for known in s.schemas.statements[-MAX_INSTANCES:] if known.args[0].op == "every"]:
        shape = known.args[0].args[0].shape
        with s.share(0.1), s.at_effort(2):
            _take(s, known, probe(shape, []).poly, again=True)
            for letter in sorted(goal.about):
                if letter.kind == "symbol" and letter.shape == shape and not letter.random:
                    _take(s, known, letter.poly)


@LAST_RESORT(turn=20)
def _size_by_size(s: Search, goal: Goal) -> Fact | None:
    """Split on a size that the assumptions hold to a few values."""
    for size in dict.fromkeys(size for letter in sorted(goal.about) for size in letter.shape if size.number is None):
        with s.at_effort(1):
            bounded = s.k.at_least(-size + MAX_CASES)
            most = next(n for n in range(1, MAX_CASES + 1) if s.k.at_least(-size + n)) if bounded else None
        if most and not small_count(s, size):
            s.goals.open, s.basis.expanding = [], False
            return s.attempt(by_cases, s.k, size, most, goal.claim)
    return None

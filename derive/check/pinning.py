"""Assumptions that hold only where a size is 1, as when a total is given the law of one of its terms.

What follows from them is true, and reads as a claim about every size.
"""

from collections.abc import Sequence
from typing import NamedTuple

from derive.check.limits import within_limits
from derive.check.prover import Prover
from derive.terms.nodes import Symbol, number
from derive.terms.statements import Eq, Le, Statement, conjuncts

_BUDGET = 5_000


class Pinned(NamedTuple):
    size: Symbol
    by: tuple[Statement, ...]

    def objection(self, step: Statement, rests_on: Sequence[Statement]) -> str | None:
        """To a step that may need the size to be 1, and does not say so."""
        causes = [each for each in rests_on if any(not each.symbols.isdisjoint(_values(cause)) for cause in self.by)]
        if not causes or not _values(step):
            return None
        return (
            f"It follows, but the assumptions hold only at {self.size} = 1: {'; '.join(map(str, causes))}. "
            f"If that is meant, assume Eq({self.size.name}, 1) too."
        )


def _values(statement: Statement) -> set[Symbol]:
    return {symbol for symbol in statement.symbols if symbol.kind not in ("size", "index")}


def pinned(prover: Prover, assumptions: Sequence[Statement]) -> Pinned | None:
    """A size that the search has found to be 1, though no assumption says so."""
    said = set(conjuncts(assumptions))
    sizes = {s for each in assumptions for s in each.symbols if s.kind == "size" and not s.over}
    for size in sorted(sizes, key=lambda size: size.serial):
        is_said = not said.isdisjoint((Eq(size, 1), Eq(1, size), Le(size, 1)))
        if is_said or within_limits(prover.simplest, size, _BUDGET) is not number(1):
            continue
        attempt = within_limits(prover.prove, Eq(size, 1), False, _BUDGET)
        if attempt and (causes := tuple(filter(_values, attempt.rests_on))):
            return Pinned(size, causes)
    return None

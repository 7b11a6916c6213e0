"""Assumptions that hold only where a size is 1, as when a total has the law of one term, or ww′ is invertible.

What follows from them is true, and reads as a claim about every size.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeGuard

from derive.check.limits import within_limits
from derive.check.prover import Prover
from derive.terms.nodes import Node, Symbol, Term, number, walk
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, Invertible, Le, Statement, conjuncts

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
        for sign in () if is_said else _signs(prover, size, assumptions):
            attempt = within_limits(prover.prove, sign, False, _BUDGET)
            if attempt and attempt.proved and (causes := tuple(filter(_values, attempt.rests_on))):
                return Pinned(size, causes)
    return None


def _signs(prover: Prover, size: Symbol, assumptions: Sequence[Statement]) -> Iterator[Statement]:
    """Statements that are worth a try, each of which holds only where the size is 1."""
    if within_limits(prover.simplest, size, _BUDGET) is number(1):
        yield Eq(size, 1)
    nodes = dict.fromkeys(node for each in assumptions for node in walk(each, unfold=True))
    yield from (Invertible(node) for node in nodes if _is_outer_product(node) and node.shape[0] is size.size)


def _is_outer_product(node: Node) -> TypeGuard[Term]:
    """A square matrix of rank at most 1."""
    if not isinstance(node, Term) or node.op != "mul" or node.shape[0] is not node.shape[1]:
        return False
    left, right = node.args
    return left.shape[1] is ONE and not left.is_scalar and not right.is_scalar

"""An implication that holds at each value of some indices, in statements whose parts share none."""

from functools import lru_cache

from derive.subjects.calculus.domains import wherever
from derive.subjects.laws.samples import SAMPLES
from derive.terms.families import size_of
from derive.terms.implications import compares_indices, shared_indices, without_conditions
from derive.terms.nodes import Node, Symbol, Term, number, size_term
from derive.terms.reindexing import Reindexing
from derive.terms.statements import All, Ge, Le, Statement, conjuncts, where


class _OutsideSamples(Reindexing):
    """A sample binds its indices."""

    def _above(self, node: Node) -> Node:
        return node if node.op in SAMPLES else super()._above(node)


def as_restriction(implication: Statement) -> Statement | None:
    """With `where` on the conclusion, if the premise only compares the shared indices."""
    (body, tests), shared = without_conditions(implication), shared_indices(implication)
    premises, conclusion = conjuncts(body.args[:1]), body.args[1]
    others = [part for part in premises if not compares_indices(part)]
    if body.op == "iff" or any(part.op not in SAMPLES and not part.symbols.isdisjoint(shared) for part in others):
        return None
    if conclusion.op in (*SAMPLES, "forall", "almost_surely"):
        return None
    for test in (*tests, *(part for part in premises if part not in others)):
        conclusion = where(conclusion, test)
    return wherever([All(*others)] if others else [], conclusion)


@lru_cache(maxsize=256)
def _size_for(index: Symbol, name: str) -> Symbol:
    """The same one each time, so that a counterexample to one step can be tried on another."""
    return Symbol(name, "size", home=index.home)


def at_arbitrary_values(implication: Statement) -> Statement:
    """With a new size for the place of each shared index in its range. A step holds for every value of those."""
    body, tests = without_conditions(implication)
    positions: dict[Symbol, Term] = {}
    ranges = []
    for index in shared_indices(implication):
        low, high = map(Reindexing(positions), (index.low, index.high))
        # A size is at least 1, so a range that may start lower is counted from its start.
        before = size_of(number(0)) if size_of(low).at_least(1) else size_of(low) - 1
        name = index.name if before.number == 0 else f"({size_term(size_of(index) - before)})"
        positions[index] = size_term(size_of(_size_for(index, name)) + before)
        ranges += [Ge(positions[index], low)] * (before.number == 0 and low is not number(1))
        ranges.append(Le(positions[index], high))
    there = _OutsideSamples(positions)
    parts = [there(part) for part in body.args]
    ways = [wherever(conjuncts([a]), b) for a, b in [parts, parts[::-1]][: 1 + (body.op == "iff")]]
    return wherever([*ranges, *map(there, tests)], All(*ways))

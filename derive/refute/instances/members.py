"""Assumptions about families, as assumptions about each of their members at given sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from derive.refute.evaluate import Environment
from derive.refute.forms import is_compound, law_in, without_where
from derive.refute.judge import cases
from derive.refute.logic import spend
from derive.terms.families import Element, Family, family_of, has_members
from derive.terms.nodes import Node, Symbol, Term, number
from derive.terms.registry import DERIVATIVES
from derive.terms.reindexing import Reindexing
from derive.terms.statements import Statement, conjuncts
from derive.terms.substitute import Substitution

_Node = TypeVar("_Node", bound=Node)
Sample = list[tuple[Element, ...]]  # lists of members, each of which is to be a copy of the first
# By predicate, for those that bind their indices: other statements, which are likely to make it true.
SPREADS: dict[str, Callable[[Statement, Spreading], Iterable[Statement]]] = {}


def binds_without_law(statement: Statement) -> bool:
    return without_where(statement).op in SPREADS and law_in(statement) is None


class _AsElements(Substitution):
    def __init__(self, env: Environment) -> None:
        super().__init__({})
        self.env = env

    def _above(self, node: Node) -> Node:
        if not has_members(node) or node.op in DERIVATIVES:
            return node
        family = family_of(node)
        if family is None:
            return super()._above(node)
        if family.kind == "size" or node.indices:
            return node
        element = family.element(tuple(map(self.env.number, node.args[1:])))
        fits = element in self.env.layout(family).places and element.shape == getattr(node, "shape", None)
        return element if fits else node


class Spreading:
    def __init__(self, assumptions: Sequence[Statement], families: list[Family], whole: Mapping[Symbol, int]) -> None:
        self.env = Environment(whole, {})
        self.members: dict[Symbol, Sequence[Symbol]] = {f: list(self.env.layout(f).places) for f in families}
        self.samples: list[Sample] = []
        self._as_elements = _AsElements(self.env)
        self.assumptions = [each for part in conjuncts(assumptions, almost_sure=True) for each in self.spread(part)]

    def spread(self, statement: Statement) -> Iterator[Statement]:
        body = without_where(statement)
        if not has_members(statement) and not binds_without_law(statement):
            yield statement
        elif body.op in SPREADS:
            yield from SPREADS[body.op](statement, self) if body is statement else [statement]
        elif is_compound(body) or (body is not statement and statement.args[0] is not body):
            yield statement
        else:
            conditions = statement.args[1:] if body is not statement else ()
            yield from (self.at(body, place) for place in cases(body, self.env, conditions))

    def at(self, node: _Node, place: Environment) -> _Node:
        """At the values that its free indices have there."""
        spend(10 + 4 * node.depth)
        positions: dict[Symbol, Term] = {index: number(place.whole[index]) for index in node.indices}
        return self._as_elements(Reindexing(positions)(node))

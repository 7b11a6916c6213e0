"""Statements that hold for all indices or values, or under a premise, and the instances worth taking."""

from __future__ import annotations

from itertools import islice, product
from typing import TYPE_CHECKING

from derive.kernel import statements
from derive.kernel.facts import Fact
from derive.kernel.letters import declared, generic_point, place, probe
from derive.kernel.polynomials import Letter, Poly, identity
from derive.kernel.statements import COMPOUND, accept, unbound
from derive.terms.nodes import Symbol
from derive.terms.sizes import Size

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_INSTANCES = 40


def add(s: Knowledge, known: Fact) -> None:
    statement, values = known.args
    s.schemas.append(known)
    if statement.op == "every":
        variable = statement.args[0]
        _at_value(s, known, probe(variable.shape, [v for v in values.values() if isinstance(v, Poly)]).poly)
        if variable.shape[0] is variable.shape[1]:
            _at_value(s, known, identity(variable.shape[0]))
        if statement.data and not statement.data[0][0].random:
            _at_value(s, known, declared(statement.data[0][0]))
    elif statement.op not in COMPOUND:
        points: list[Symbol] = []
        for index in unbound(statement, values):
            points.append(generic_point(index.count, points))
        s.subscripts.update(dict.fromkeys(map(place, points)))
        _instantiate(s, known)
        if statement.op == "where" and (zero := s.attempt(statements.off_diagonal, s.k, known)):
            s.learn(zero)


def notice(s: Knowledge, position: Size) -> None:
    if s.instantiating or position in s.subscripts:
        return
    points = sorted((x for x in position.symbols if x.kind == "index"), key=lambda point: point.serial)
    s.subscripts.update(dict.fromkeys([position, *map(place, points)]))
    for known in list(s.schemas):
        if known.args[0].op not in COMPOUND:
            _instantiate(s, known)


def _positions(s: Knowledge, index: Symbol) -> list[Size]:
    """The subscripts that have been written, and the index's own value at each point of a range like its own."""
    found = []
    for position in s.subscripts:
        point = next((x for x in position.symbols if x.kind == "index" and place(x) is position), None)
        alike = point is not None and point.count is index.count and index.low.size is not None
        found.append(position + (index.low.size or 0) - 1 if alike else position)
    return list(dict.fromkeys(found))


def _instantiate(s: Knowledge, known: Fact) -> None:
    indices = unbound(*known.args)
    before, s.instantiating = s.instantiating, True
    try:
        choices = (c for c in product(*(_positions(s, index) for index in indices)) if (known, c) not in s.instances)
        for choice in list(islice(choices, MAX_INSTANCES)):
            s.instances.add((known, choice))
            with s.at_effort(1):
                instance = s.attempt(statements.at_indices, s.k, known, dict(zip(indices, choice, strict=True)))
            if instance:
                with s.at_effort(3):
                    accept(s.k, instance)
    finally:
        s.instantiating = before


def retry(s: Knowledge) -> None:
    """Try again the instances that were out of range, or off their `where`, before the latest assumption."""
    s.instances.clear()
    for known in list(s.schemas):
        if known.args[0].op not in COMPOUND:
            _instantiate(s, known)


def _at_value(s: Knowledge, known: Fact, poly: Poly, *, again: bool = False) -> None:
    if again or (known, poly) not in s.instances:
        s.instances.add((known, poly))
        if instance := s.attempt(statements.at_value, s.k, known, poly):
            accept(s.k, instance)


def use_conditionals(s: Knowledge, about: frozenset[Letter]) -> None:
    """Take universal statements at the goal's symbols, and implications whose premise can be shown."""
    for known in s.schemas[-MAX_INSTANCES:]:
        statement = known.args[0]
        with s.share(0.1), s.at_effort(2):
            if statement.op == "every":
                _at_value(s, known, probe(statement.args[0].shape, []).poly, again=True)
                for letter in sorted(about):
                    if letter.kind == "symbol" and letter.shape == statement.args[0].shape and not letter.random:
                        _at_value(s, known, letter.poly)
            for backwards in {"implies": [False], "iff": [False, True]}.get(statement.op, []):
                if conclusion := s.attempt(statements.detached, s.k, known, backwards=backwards):
                    accept(s.k, conclusion)

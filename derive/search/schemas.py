"""Statements that hold for all indices, or under a premise, and the instances worth taking."""

from collections.abc import Iterator
from itertools import islice

from derive.kernel.context import Values
from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point
from derive.kernel.lowering import size_of
from derive.kernel.statements import PROOF_RULES, at_indices, at_point, detached, unbound
from derive.search.base import Search
from derive.search.hooks import NEAR_INSTANCE, ON_DEMAND, PREPARE
from derive.terms.nodes import Symbol
from derive.terms.sizes import Size, place

MAX_INSTANCES = 40


def add(s: Search, known: Fact) -> None:
    statement, values = known.args
    s.schemas.statements.append(known)
    if statement.op not in PROOF_RULES:
        points: list[Symbol] = []
        for index in unbound(statement, values):
            points.append(generic_point(index.count.replaced(values), points))
            values = at_point(index, points[-1], values)
        s.schemas.subscripts.update(dict.fromkeys(map(place, points)))
        _instantiate(s, known)


def notice(s: Search, position: Size) -> None:
    if s.schemas.instantiating or position in s.schemas.subscripts:
        return
    points = sorted((x for x in position.symbols if x.kind == "index"), key=lambda point: point.serial)
    s.schemas.subscripts.update(dict.fromkeys([position, *map(place, points)]))
    for known in list(s.schemas.statements):
        if known.args[0].op not in PROOF_RULES:
            _instantiate(s, known)


def _positions(s: Search, index: Symbol, values: Values) -> list[Size]:
    """The subscripts that have been written, and the index's own value at each point of a range like its own."""
    found, count = [], index.count.replaced(values)
    for position in s.schemas.subscripts:
        points = [x for x in position.atoms if x.kind == "index"]
        if (own := position.symbol) is not None and own in points and own.count is count:
            found.append(position + size_of(index.low, values) - 1)
        elif all((x.count - count).number is not None for x in points if x.count.indices or count.indices):
            found.append(position)
    return list(dict.fromkeys(found))


def _choices(s: Search, indices: list[Symbol], values: Values) -> Iterator[tuple[Size, ...]]:
    if not indices:
        yield ()
        return
    for position in _positions(s, indices[0], values):
        yield from ((position, *rest) for rest in _choices(s, indices[1:], {**values, indices[0]: position}))


def _instantiate(s: Search, known: Fact) -> None:
    indices = unbound(*known.args)
    if ON_DEMAND.first(s, known):
        return
    choices = (c for c in _choices(s, indices, known.args[1]) if (known, c) not in s.schemas.instances)
    for choice in list(islice(choices, MAX_INSTANCES)):
        take(s, known, dict(zip(indices, choice, strict=True)))


def take(s: Search, known: Fact, positions: dict[Symbol, Size]) -> None:
    """Learn one instance, unless it has been tried."""
    if (tried := (known, tuple(positions[index] for index in unbound(*known.args)))) in s.schemas.instances:
        return
    s.schemas.instances.add(tried)
    before, s.schemas.instantiating = s.schemas.instantiating, True
    try:
        with s.at_effort(1):
            instance = s.attempt(at_indices, s.k, known, positions) or NEAR_INSTANCE.first(s, known, positions)
        if instance:
            with s.at_effort(3):
                s.learn(instance)
    finally:
        s.schemas.instantiating = before


def retry(s: Search) -> None:
    """Try again the instances that were out of range, or off their `where`, before the latest assumption."""
    s.schemas.instances.clear()
    for known in list(s.schemas.statements):
        if known.args[0].op not in PROOF_RULES:
            _instantiate(s, known)


@PREPARE(turn=10)
def _detach(s: Search, goal: object) -> None:
    """Use the implications whose premise can be shown."""
    for known in s.schemas.statements[-MAX_INSTANCES:]:
        for backwards in {"implies": [False], "iff": [False, True]}.get(known.args[0].op, []):
            with s.share(0.1), s.at_effort(2):
                if conclusion := s.attempt(detached, s.k, known, backwards=backwards):
                    s.learn(conclusion)

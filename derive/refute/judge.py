"""The truth of a statement on an instance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from derive.refute.evaluate import Environment
from derive.refute.logic import Truth, Undefined, Unknown
from derive.refute.tables import Table
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.statements import Statement

Conditions = tuple[Statement, ...]  # from `where`
PREDICATE_VALUES: Table[PredicateValue] = Table()


@dataclass(eq=False, repr=False)
class Failure:
    """The innermost statement that is false, and where."""

    statement: Statement
    env: Environment
    reason: Callable[[], str] | None = None  # if the values of its arguments do not show it
    whole: bool = True  # every term of the statement that was asked about is known to exist
    negligible: bool = False  # it fails at an outcome that may have probability 0


Verdict = bool | None | Failure  # never False


@dataclass(kw_only=True, eq=False, repr=False)
class PredicateValue:
    name: str
    judge: Callable[[Statement, Environment, Conditions], Verdict]
    test: Callable[..., Truth] | None = None  # on the values of its arguments, if they decide it
    describes: Callable[[Statement], Symbol | None] | None = None  # the random symbol whose whole law it gives

    def __post_init__(self) -> None:
        PREDICATE_VALUES.enter(self.name, self)


def at_each_index(
    at_one: Callable[[Statement, Environment], Verdict],
) -> Callable[[Statement, Environment, Conditions], Verdict]:
    def at_all(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
        return together(partial(at_one, statement, inner) for inner in cases(statement, env, conditions))

    return at_all


def decided_by(name: str, test: Callable[..., Truth]) -> PredicateValue:
    """A statement that the values of its arguments decide."""
    return PredicateValue(name=name, judge=at_each_index(_tested), test=test)


def truth(statement: Statement, env: Environment) -> Truth:
    """Of a statement that is `decided_by` a test, with values for its indices."""
    test = PREDICATE_VALUES[statement.op].test
    assert test is not None
    return test(*env.all_values(statement.args))


def _tested(statement: Statement, env: Environment) -> Verdict:
    answer = truth(statement, env)
    return Failure(statement, env) if answer is False else answer


def judge(statement: Statement, env: Environment, conditions: Conditions = ()) -> Verdict:
    """Raises Undefined if a term does not exist, even if another part is false."""
    return PREDICATE_VALUES[statement.op].judge(statement, env, conditions)


def holds(statement: Statement, env: Environment) -> bool:
    """Whether its terms certainly exist and it is certainly true."""
    try:
        return judge(statement, env) is True
    except Undefined:
        return False


def exists(term: Term, env: Environment) -> None:
    """Raises Undefined if it does not, at some value of its indices."""
    together(partial(lambda inner: bool(inner.value(term)), inner) for inner in cases(term, env))


def described_symbol(statement: Statement) -> Symbol | None:
    describes = PREDICATE_VALUES[statement.op].describes
    return describes(statement) if describes else None


def cases(node: Node, env: Environment, conditions: Conditions = ()) -> Iterator[Environment]:
    """An environment for each value of the free indices that meets the conditions."""
    indices = node.indices
    if conditions:
        indices = sorted({i for part in (node, *conditions) for i in part.indices}, key=lambda i: i.serial)

    def spread(inner: Environment, rest: list[Symbol]) -> Iterator[Environment]:
        if rest:
            for position in inner.range(rest[0]):
                yield from spread(inner.at(rest[0], position), rest[1:])
        elif all(truth(condition, inner) for condition in conditions):
            yield inner

    return spread(env, indices)


def together(parts: Iterable[Callable[[], Verdict]]) -> Verdict:
    """The conjunction. Every part is looked at, since a later one may have a term that does not exist."""
    failure, certain = None, True
    for part in parts:
        try:
            found = part()
        except Unknown:
            found = None
        if isinstance(found, Failure):
            failure, certain = failure or found, certain and found.whole
        else:
            certain = certain and found is True
    if failure:
        failure.whole = certain
    return failure or certain or None

"""Assumptions as conditions on matrices with unknown entries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from derive.refute.evaluate import Environment
from derive.refute.instances.proposals import Proposer
from derive.refute.judge import Conditions, cases
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.elimination import cleared
from derive.refute.numbers.ring import Matrix, Scalar
from derive.terms.statements import Statement

Wish = tuple[str, Matrix]  # "zero" or a trait, and the matrix that should have it
Wishing = Callable[[Statement, Environment, Proposer, Conditions], Iterable[Wish]]
_OF_DIFFERENCE = {"eq": "zero", "ge": "semidefinite", "le": "semidefinite", "gt": "definite", "lt": "definite"}


def wishes(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions = ()) -> list[Wish]:
    """As much of the statement as can be computed with the unknowns in place."""
    found: list[Wish] = []
    if wishing := WISHES.get(statement.op):
        with suppress(Undefined, Unknown):
            found.extend(wishing(statement, env, draw, conditions))
    return found


def at_each_index(at_one: Callable[[Statement, Environment, Proposer], Iterable[Wish]]) -> Wishing:
    def at_all(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions) -> Iterator[Wish]:
        for inner in list(cases(statement, env, conditions)):
            yield from at_one(statement, inner, draw)

    return at_all


def _of_parts(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions) -> Iterator[Wish]:
    for part in statement.args[1:] if statement.op == "implies" else statement.args:
        yield from wishes(part, env, draw, conditions)


def _where(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions) -> list[Wish]:
    body, condition = statement.args
    return wishes(body, env, draw, (*conditions, condition))


def _relation(statement: Statement, env: Environment, draw: Proposer) -> Iterator[Wish]:
    left, right = env.all_values(statement.args)
    gap = matrices.subtract(right, left) if statement.op in ("le", "lt") else matrices.subtract(left, right)
    yield _OF_DIFFERENCE[statement.op], gap


def _trait(statement: Statement, env: Environment, draw: Proposer) -> Iterator[Wish]:
    yield statement.op, env.value(statement.args[0])


def _in_span(statement: Statement, env: Environment, draw: Proposer) -> Iterator[Wish]:
    columns, spanning = env.all_values(statement.args)
    if cleared(spanning):
        yield "zero", matrices.off_span(columns, spanning)
        return
    weights = draw.dense(len(spanning[0]), len(columns[0]))
    for k, row in enumerate(weights[: len(weights[0])]):
        row[k:] = [1] + [0] * (len(row) - k - 1)  # triangular, so that it has full rank
    yield "zero", matrices.subtract(matrices.product(spanning, weights), columns)


# By predicate; subjects add theirs. One that is not here is left to chance, as having full rank can be.
WISHES: dict[str, Wishing] = {
    **dict.fromkeys(("all", "implies", "iff"), _of_parts),
    **dict.fromkeys(_OF_DIFFERENCE, at_each_index(_relation)),
    **dict.fromkeys(("symmetric", "idempotent", "orthogonal", "definite", "semidefinite"), at_each_index(_trait)),
    "where": _where,
    "in_span": at_each_index(_in_span),
}


def vanishing(found: Iterable[Wish]) -> list[Scalar]:
    """The scalars that must be 0 for these wishes to come true."""
    result = []
    for trait, matrix in found:
        if trait == "zero":
            result += matrices.entries(matrix)
        elif trait in ("symmetric", "definite", "semidefinite"):
            result += [matrix[r][c] - matrix[c][r] for r in range(len(matrix)) for c in range(r)]
    return result

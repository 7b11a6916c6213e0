"""Assumptions as conditions on matrices with unknown entries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from derive.refute.chance.moments import covariances, expectation
from derive.refute.evaluate import Environment, anything
from derive.refute.instances.proposals import Proposer
from derive.refute.judge import Conditions, cases, moved
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.elimination import cleared
from derive.refute.numbers.ring import Matrix, Scalar
from derive.terms.nodes import Term
from derive.terms.statements import Statement

Wish = tuple[str, Matrix]  # "zero" or a trait, and the matrix that should have it
_ORDERS = {"ge": "semidefinite", "le": "semidefinite", "gt": "definite", "lt": "definite"}


def wishes(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions = ()) -> list[Wish]:
    """As much of the statement as can be computed with the unknowns in place."""
    op, args = statement.op, statement.args
    found: list[Wish] = []
    try:
        if op == "outcomes":
            return wishes(args[0], env, draw, conditions)
        if op in ("all", "almost_surely", "implies", "iff"):
            return [wish for part in args[op == "implies" :] for wish in wishes(part, env, draw, conditions)]
        if op == "where":
            return wishes(args[0], env, draw, (*conditions, args[1]))
        if op == "every":
            return _for_every(statement, env, draw, conditions)
        places = list(cases(statement, env, conditions))
        for inner in places:
            found += _simple(statement, inner, draw)
        if op == "iid":
            entries = list(dict.fromkeys(inner.value(args[0])[0][0] for inner in places))
            found += [("zero", [row[:k]]) for k, row in enumerate(covariances(entries, entries)) if k]
    except (Undefined, Unknown):
        pass
    return found


def _for_every(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions) -> list[Wish]:
    variable, body = statement.args
    found = wishes(body, moved(statement, env, anything(variable, env)), draw, conditions)
    if body.op in ("le", "ge") and not statement.data and all(side.op == "apply" for side in body.args):
        function, best = body.args[0].data, body.args[0].args[0]
        gradient = Term("grad", (function.body, function.parameter))
        found.append(("zero", env.given({function.parameter: env.value(best)}).value(gradient)))
    return found


def _simple(statement: Statement, env: Environment, draw: Proposer) -> Iterator[Wish]:
    op, args = statement.op, statement.args
    if op in ("dist", "iid"):
        if args[1].op == "normal":
            xs = matrices.entries(env.value(args[0]))
            yield "zero", matrices.subtract([[expectation(x)] for x in xs], env.value(args[1].args[0]))
            yield "zero", matrices.subtract(covariances(xs, xs), env.value(args[1].args[1]))
        return
    if op in ("ne", "invertible", "column_rank", "row_rank"):
        return
    values = env.all_values(args)
    if op == "eq" or op in _ORDERS:
        yield _ORDERS.get(op, "zero"), matrices.subtract(*(values[::-1] if op[0] == "l" else values))
    elif op == "independent":
        yield from (("zero", covariances(*map(matrices.entries, pair))) for pair in combinations(values, 2))
    elif op == "in_span":
        columns, spanning = values
        if cleared(spanning):
            yield "zero", matrices.off_span(columns, spanning)
        else:
            weights = draw.dense(len(spanning[0]), len(columns[0]))
            for k, row in enumerate(weights[: len(weights[0])]):
                row[k:] = [1] + [0] * (len(row) - k - 1)  # triangular, so that it has full rank
            yield "zero", matrices.subtract(matrices.product(spanning, weights), columns)
    else:
        yield op, values[0]


def vanishing(found: Iterable[Wish]) -> list[Scalar]:
    """The scalars that must be 0 for these wishes to come true."""
    result = []
    for trait, matrix in found:
        if trait == "zero":
            result += matrices.entries(matrix)
        elif trait in ("symmetric", "definite", "semidefinite"):
            result += [matrix[r][c] - matrix[c][r] for r in range(len(matrix)) for c in range(r)]
    return result

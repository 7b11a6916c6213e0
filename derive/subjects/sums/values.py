"""Sums over an index, matrices given by their general entry, and diagonal matrices, on an instance."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from derive.refute.evaluate import Degree, Environment, OperatorValue, linear
from derive.refute.judge import truth
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import total
from derive.refute.numbers.ring import Matrix
from derive.refute.risks import anywhere, never
from derive.terms.nodes import Term
from derive.terms.sizes import ONE

if TYPE_CHECKING:
    from derive.refute.data_environment import DataEnvironment


def over_index(term: Term, env: Environment) -> list[Matrix]:
    """The first argument, at each value of the index that the second is, which meets any later ones."""
    args: tuple[Any, ...] = term.args
    body, index, *tests = args
    places = (env.at(index, position) for position in env.range(index))
    return [place.value(body) for place in places if all([truth(test, place) for test in tests])]  # noqa: C419


def _sum(term: Term, env: Environment) -> Matrix:
    if parts := over_index(term, env):
        return matrices.entrywise(total, parts)
    if min(env.shape(term)) < 1:
        raise Unknown
    return matrices.filled(*env.shape(term))


def _sum_on_data(term: Term, env: DataEnvironment) -> Matrix:
    body, cases = term.args[0], env.many_cases(term.args[1])
    is_outer_product = body.op == "mul" and body.args[0].shape[1] is ONE is body.args[1].shape[0]
    if not is_outer_product or ONE in body.shape:
        return env.long_sum([case.value(body) for case in cases])
    columns = [matrices.entries(case.value(body.args[0])) for case in cases]
    rows = [case.value(body.args[1])[0] for case in cases]
    return env.sum_of_outer_products(columns, rows)


def _stack(term: Term, env: Environment) -> Matrix:
    parts = over_index(term, env)
    if not parts:
        raise Undefined("its index has no values")
    return matrices.side_by_side(parts) if term.data else [row for part in parts for row in part]


OperatorValue(name="sum", value=_sum, degree=Degree.LINEAR, may_not_exist=never, on_data=_sum_on_data)
OperatorValue(name="sum_where", value=_sum, degree=Degree.LINEAR, may_not_exist=never)
OperatorValue(name="stack", value=_stack, degree=Degree.LINEAR, may_not_exist=anywhere)
linear(
    "diag",
    lambda column: matrices.diagonal(matrices.entries(column)),
    as_low_rank=lambda term, env: env.diagonal(matrices.entries(env.value(term.args[0]))),
)

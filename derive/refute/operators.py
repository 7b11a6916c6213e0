"""The values of the operators of `terms/operators.py`, which belong to no subject."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.refute.evaluate import Degree, Environment, OperatorValue, linear, nonempty_shape, of_arguments
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import Matrix
from derive.refute.risks import if_it_may_be_empty, never, where_singular, where_zero
from derive.terms.nodes import Term, unwrapped

if TYPE_CHECKING:
    from derive.refute.data_environment import DataEnvironment


def _product(term: Term, env: Environment) -> Matrix:
    left, right = env.all_values(term.args)
    if term.args[0].is_scalar:
        return matrices.scale(right, left[0][0])
    if term.args[1].is_scalar:
        return matrices.scale(left, right[0][0])
    return matrices.product(left, right)


def _trace(term: Term, env: Environment) -> Matrix:
    return [[size_of_identity(term.args[0], env) or matrices.trace(env.value(term.args[0]))]]


def size_of_identity(term: Term, env: Environment) -> int:
    """0 for any other term. The trace and the rank of an identity need no entries, so its size may be any."""
    return max(0, env.shape(term)[0]) if unwrapped(term).op == "identity" else 0


def _trace_on_data(term: Term, env: DataEnvironment) -> Matrix:
    return [[env.low_rank(term.args[0]).trace()]]


def _apply(term: Term, env: Environment) -> Matrix:
    return env.given({term.data.parameter: env.value(term.args[0])}).value(term.data.body)


linear("bracket", lambda a: a)
linear("add", matrices.add, as_low_rank=lambda term, env: env.low_rank(term.args[0]).plus(env.low_rank(term.args[1])))
linear(
    "sub",
    matrices.subtract,
    as_low_rank=lambda term, env: env.low_rank(term.args[0]).minus(env.low_rank(term.args[1])),
)
linear("neg", lambda a: matrices.scale(a, -1), as_low_rank=lambda term, env: env.low_rank(term.args[0]).scale(-1))
linear("transpose", matrices.transpose, as_low_rank=lambda term, env: env.low_rank(term.args[0]).transpose())
OperatorValue(name="number", value=lambda term, _: [[term.data]], degree=Degree.LINEAR, may_not_exist=never)
OperatorValue(name="tr", value=_trace, degree=Degree.LINEAR, may_not_exist=never, on_data=_trace_on_data)
# The body of the function is a part of the claim too, and answers for itself.
OperatorValue(name="apply", value=_apply, degree=Degree.LINEAR, may_not_exist=never)
OperatorValue(
    name="identity",
    value=lambda term, env: matrices.identity(nonempty_shape(term, env)[0]),
    degree=Degree.LINEAR,
    may_not_exist=if_it_may_be_empty,
    as_low_rank=lambda term, env: env.diagonal([1] * env.shape(term)[0]),
)
OperatorValue(
    name="zeros",
    value=lambda term, env: matrices.filled(*nonempty_shape(term, env)),
    degree=Degree.LINEAR,
    may_not_exist=if_it_may_be_empty,
    as_low_rank=lambda term, env: env.diagonal([0] * env.shape(term)[0]),
)
OperatorValue(
    name="mul",
    value=_product,
    degree=Degree.POLYNOMIAL,
    may_not_exist=never,
    on_data=lambda term, env: env.product(*term.args),
    as_low_rank=lambda term, env: env.low_rank_product(*term.args),
)
OperatorValue(
    name="div",
    value=of_arguments(lambda a, s: matrices.scale(a, scalars.reciprocal(s[0][0]))),
    degree=Degree.OTHER,
    may_not_exist=lambda term, known: not known.is_invertible(term.args[1]),
    corners=lambda _, divisor: where_zero(divisor),
    as_low_rank=lambda term, env: env.low_rank(term.args[0]).scale(env.value(1 / term.args[1])[0][0]),
)
OperatorValue(
    name="inv",
    value=of_arguments(matrices.inverse),
    degree=Degree.OTHER,
    may_not_exist=lambda term, known: not known.is_invertible(term.args[0]),
    corners=where_singular,
    needs="invertible",
    slow_on_unknowns=True,
    as_low_rank=lambda term, env: env.low_rank(term.args[0]).inverse(),
)
OperatorValue(
    name="pinv",
    value=of_arguments(matrices.pseudo_inverse),
    degree=Degree.OTHER,
    may_not_exist=never,
    slow_on_unknowns=True,
)

"""Square roots and lengths, on an instance."""

from derive.refute.evaluate import Degree, Environment, OperatorValue, of_arguments
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import Matrix
from derive.refute.numbers.roots import matrix_root
from derive.refute.risks import anywhere, where_zero
from derive.terms.nodes import Term, unwrapped


def _length(matrix: Matrix) -> Matrix:
    return [[scalars.length(matrices.entries(matrix))]]


def _root(term: Term, env: Environment) -> Matrix:
    square = unwrapped(term.args[0])
    if square.op == "mul" and square.is_scalar and square.args[0] is square.args[1].T:
        return _length(env.value(square.args[1]))
    return matrix_root(env.value(term.args[0]))


OperatorValue(
    name="sqrt",
    value=_root,
    degree=Degree.OTHER,
    may_not_exist=anywhere,
    needs="semidefinite",
    slow_on_unknowns=True,
    as_low_rank=lambda term, env: env.low_rank(term.args[0]).root(),
)
# It is its derivative that may not exist.
OperatorValue(
    name="norm",
    value=of_arguments(_length),
    degree=Degree.OTHER,
    may_not_exist=lambda _, known: known.differentiates,
    corners=where_zero,
    on_data=lambda term, env: [[scalars.root(env.low_rank(term.args[0]).squared_norm())]],
)

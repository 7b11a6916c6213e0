"""The commutation matrix, on an instance."""

from __future__ import annotations

from derive.refute.evaluate import Degree, Environment, OperatorValue
from derive.refute.logic import Undefined
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import Matrix
from derive.refute.risks import anywhere
from derive.terms.nodes import Term


def _commutation(term: Term, env: Environment) -> Matrix:
    rows, columns = map(env.number, term.args)
    if min(rows, columns) < 1:
        raise Undefined("its size is less than 1")
    units = matrices.identity(rows * columns)
    return [units[column * rows + row] for row in range(rows) for column in range(columns)]


OperatorValue(name="commutation", value=_commutation, degree=Degree.LINEAR, may_not_exist=anywhere)

"""The logistic function, tanh, softmax and functions taken at each entry, on an instance."""

from __future__ import annotations

from collections.abc import Callable

from derive.refute.evaluate import Degree, Environment, OperatorValue, linear, of_arguments
from derive.refute.logic import Undefined
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import total
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.risks import never
from derive.terms.functions import unpacked
from derive.terms.nodes import Term


def _sigmoid(x: Scalar) -> Scalar:
    return scalars.reciprocal(1 + scalars.exp(-x))


def _tanh(x: Scalar) -> Scalar:
    return 1 - 2 * scalars.reciprocal(scalars.exp(2 * x) + 1)


_OF_SCALARS = {"exp": scalars.exp, "log": scalars.log, "sqrt": scalars.root, "sigmoid": _sigmoid, "tanh": _tanh}


def _at_each_entry(function: Callable[[Scalar], Scalar], matrix: Matrix) -> Matrix:
    return [[function(x) for x in row] for row in matrix]


def _entrywise(term: Term, env: Environment) -> Matrix:
    matrix = env.value(term.args[0])
    try:
        return _at_each_entry(_OF_SCALARS[term.data], matrix)
    except Undefined as fault:
        raise Undefined(fault.reason.replace("{}", "an entry of {}")) from None


def _mapped(term: Term, env: Environment) -> Matrix:
    function = term.args[1].data
    return _at_each_entry(
        lambda x: env.given({function.parameter: [[x]]}).value(function.body)[0][0], env.value(term.args[0])
    )


def _call(term: Term, env: Environment) -> Matrix:
    sample, *points = term.args
    parameters, formula = unpacked(sample, len(points))
    return env.given(dict(zip(parameters, env.all_values(points), strict=True))).value(formula)


def _softmax(column: Matrix) -> Matrix:
    # Less the first entry, so that equal entries give exactly equal shares.
    weights = _at_each_entry(lambda x: scalars.exp(x - column[0][0]), column)
    return matrices.scale(weights, scalars.reciprocal(total(matrices.entries(weights))))


def _everywhere(name: str, function: Callable[[Matrix], Matrix]) -> None:
    OperatorValue(name=name, value=of_arguments(function), degree=Degree.OTHER, may_not_exist=never)


_everywhere("sigmoid", lambda s: _at_each_entry(_sigmoid, s))
_everywhere("tanh", lambda s: _at_each_entry(_tanh, s))
_everywhere("softmax", _softmax)
linear("main_diagonal", lambda a: [[row[k]] for k, row in enumerate(a)])
OperatorValue(
    name="entrywise", value=_entrywise, degree=Degree.OTHER, may_not_exist=lambda term, _: term.data in ("log", "sqrt")
)
# The body of the function is a part of the claim too, and answers for itself.
OperatorValue(name="mapped", value=_mapped, degree=Degree.OTHER, may_not_exist=never)
OperatorValue(name="call", value=_call, degree=Degree.OTHER, may_not_exist=never)

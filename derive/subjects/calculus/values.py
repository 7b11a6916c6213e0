"""Gradients, Jacobians and Hessians on an instance, by dual numbers."""

from collections.abc import Callable

from derive.refute.evaluate import Degree, Environment, OperatorValue
from derive.refute.instances import reading
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.signs import zero
from derive.refute.risks import never
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.operators import as_variable
from derive.terms.statements import Statement
from derive.terms.variables import plain_derivative, varied

_CORNER = "the slopes on its two sides differ"


def _slopes(env: Environment, variable: Symbol, function: Callable[[Environment], Matrix]) -> Matrix:
    """For each entry of the variable, row by row, the derivatives of all entries of the function."""
    point = env.value(variable)

    def along(place: tuple[int, int], step: int) -> tuple[list[Scalar], bool]:
        direction = scalars.Direction()
        moved = [
            [scalars.Dual(direction, x, step if (r, c) == place else 0) for c, x in enumerate(row)]
            for r, row in enumerate(point)
        ]
        value = function(env.given({variable: moved}))
        return [direction.split(x)[1] for x in matrices.entries(value)], direction.kinked

    found, doubtful = [], False
    for place in ((r, c) for r, row in enumerate(point) for c in range(len(row))):
        forwards, kinked = along(place, 1)
        if kinked and any(zero(x + y) is False for x, y in zip(forwards, along(place, -1)[0], strict=True)):
            raise Undefined(_CORNER)
        found.append(forwards)
        doubtful |= kinked
    if doubtful:
        raise Unknown
    return found


def _first_slopes(function: Term, variable: Symbol, env: Environment) -> Matrix:
    return _slopes(env, variable, lambda moved: moved.value(function))


def _second_slopes(function: Term, variable: Symbol, env: Environment) -> Matrix:
    return _slopes(env, variable, lambda moved: _first_slopes(function, variable, moved))


def _scalar_slopes(function: Term, variable: Symbol, env: Environment) -> Matrix:
    """The root of a function that is 0 but curved has a corner."""
    env.value(function)
    root = unwrapped(function)
    if root.op == "sqrt" and env.value(root.args[0]) == [[0]]:
        curvature = matrices.entries(_second_slopes(root.args[0], variable, env))
        if any(zero(scalars.primal(x)) is False for x in curvature):
            raise Undefined(_CORNER)
    return _first_slopes(function, variable, env)


def _gradient(function: Term, variable: Symbol, env: Environment) -> Matrix:
    slopes = _scalar_slopes(function, variable, env)
    return matrices.reshaped(matrices.entries(slopes), len(env.value(variable)[0]))


def _hessian(function: Term, variable: Symbol, env: Environment) -> Matrix:
    _scalar_slopes(function, variable, env)
    return matrices.transpose(_second_slopes(function, variable, env))


def _jacobian(function: Term, variable: Symbol, env: Environment) -> Matrix:
    env.value(function)
    return matrices.transpose(_first_slopes(function, variable, env))


def _derivative(name: str, of_function: Callable[[Term, Symbol, Environment], Matrix]) -> None:
    """An operator under it that has a corner says so itself."""

    def value(term: Term, env: Environment) -> Matrix:
        if (plain := plain_derivative(term)) is not term:
            env.value(term.args[1])
            return env.value(plain)
        return of_function(term.args[0], as_variable(term.args[1]), env)

    OperatorValue(name=name, value=value, degree=Degree.LINEAR, may_not_exist=never)


def _note_stationary_point(notes: reading.Reading, equation: Statement, gradient: Term, other: Term) -> None:
    if not equation.random:
        notes.solved.update(varied(gradient))


_derivative("grad", _gradient)
_derivative("hessian", _hessian)
_derivative("jacobian", _jacobian)
reading.EQUATED["grad"] = _note_stationary_point

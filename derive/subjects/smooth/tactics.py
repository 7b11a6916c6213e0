"""The letters of an unknown function, as terms."""

from __future__ import annotations

from derive.kernel.polynomials import Letter
from derive.search.hooks import READ
from derive.subjects.calculus.syntax import grad, hessian, jacobian
from derive.terms.nodes import Symbol, Term, number
from derive.terms.operators import at


def _variable_for(letter: Letter, point: Term, *others: Term) -> Symbol:
    """The point itself, if the derivative can be taken in it."""
    if isinstance(point, Symbol) and point.kind == "constant" and all(point not in each.symbols for each in others):
        return point
    parameter: Symbol = letter.data.function.parameter
    return parameter


def _there(term: Term, variable: Symbol, point: Term) -> Term:
    return term if variable is point else at(term, variable, point)


@READ("smooth")
def _value(reader: object, letter: Letter, args: list[Term]) -> Term:
    value: Term = letter.data.function(args[0])
    return value


@READ("slope")
def _slope(reader: object, letter: Letter, args: list[Term]) -> Term:
    variable = _variable_for(letter, args[0])
    value = letter.data.function(variable)
    if value.is_scalar:
        return _there(grad(value, variable), variable, args[0])
    return _there(jacobian(value, variable), variable, args[0]).T


@READ("curvature")
def _curvature(reader: object, letter: Letter, args: list[Term]) -> Term:
    point, weights, *steps = args
    variable = _variable_for(letter, *args)
    value = letter.data.function(variable)
    value = value if weights is number(1) else weights.T * value
    for step in steps:
        value = grad(value, variable) if step is number(1) else step.T * grad(value, variable)
    return _there(hessian(value, variable), variable, point)

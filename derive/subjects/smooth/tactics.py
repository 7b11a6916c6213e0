"""The letters of an unknown function, as terms; and what an identity says of its derivatives."""

from __future__ import annotations

from derive.kernel.polynomials import Letter, constant
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import PREPARE, READ
from derive.search.schemas import MAX_INSTANCES
from derive.subjects.calculus.syntax import grad, hessian, jacobian
from derive.subjects.smooth.rules import derivative_of_identity, is_identity
from derive.terms.nodes import Symbol, Term, number
from derive.terms.operators import at

MAX_POINTS = 4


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


@PREPARE(turn=7)
def _differentiated(s: Search, goal: Goal) -> bool | None:
    """Differentiate each identity where the goal has a derivative, at its symbols, and at 0 and 1."""
    if not (slopes := [letter.args[0] for letter in sorted(goal.about) if letter.kind == "slope"]):
        return None
    symbols = [letter.poly for letter in sorted(goal.about) if letter.kind == "symbol"]
    points = [point for point in dict.fromkeys([*slopes, *symbols, constant(1), constant(0)]) if not point.random]
    identities = [known for known in s.schemas.statements[-MAX_INSTANCES:] if is_identity(known.args[0])]
    for known in identities:
        for point in [point for point in points if point.shape == known.args[0].args[0].shape][:MAX_POINTS]:
            with s.share(0.2), s.at_effort(2):
                if fact := s.attempt(derivative_of_identity, s.k, known, point):
                    s.learn(fact)
    return bool(identities) or None

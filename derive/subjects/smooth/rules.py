"""The letters of an unknown function g, which is their data.

smooth       g(v)
slope        its gradients at v, side by side
curvature    the Hessian of a'g at v; with more arguments, the differential of that along them
"""

from __future__ import annotations

from itertools import product

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, Fact, identity_rule, read, rule
from derive.kernel.letters import KINDS, LetterKind, generic_point, made
from derive.kernel.lowering import VALUE_RULES, Lowering
from derive.kernel.polynomials import Poly, added, multiplied, require
from derive.kernel.statements import show
from derive.subjects.blocks.rules import unit_at
from derive.subjects.calculus.syntax import jacobian
from derive.subjects.sums.totals import total
from derive.terms.nodes import Term
from derive.terms.operators import at
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, Statement


@identity_rule
def symmetric_derivatives(unknown: Term, point: Poly, weights: Poly, *steps: Poly) -> Poly:
    """The higher differentials of a smooth function are symmetric, and linear in each direction."""
    shape, parts = (point.shape[0], point.shape[0]), []
    for choice in product(*(column.scaled_words() for column in (weights, *steps))):
        scales, (first, *others) = zip(*choice, strict=True)
        args = (point, first, *sorted(others, key=lambda word: word.sort_key))
        parts.append(multiplied(scales) * made("curvature", shape, *args, data=unknown, symmetric=True).poly)
    return added(shape, parts)


def _smooth(lowering: Lowering, term: Term, values: Values) -> Poly:
    unknown, (length, _) = term.args[0], term.shape
    require(values.keys().isdisjoint(unknown.symbols), "an unknown function must stay as it is")
    lowering.k.need_at_least(length, 1)
    point, *steps = (lowering.value(arg, values) for arg in term.args[1:])
    if not steps:
        return made("smooth", term.shape, point, data=unknown).poly
    if len(steps) == 1:
        return made("slope", (point.shape[0], length), point, data=unknown).poly.T * steps[0]
    row = generic_point(length, point.points.union(*(step.points for step in steps)))
    form = steps[-2].T * symmetric_derivatives(unknown, point, unit_at(row), *steps[:-2]) * steps[-1]
    return total(lowering.k, row, unit_at(row) * form)


KINDS["smooth"] = KINDS["slope"] = LetterKind("function", bounded=False, rebuild=None)
KINDS["curvature"] = LetterKind("function", False, lambda k, letter, args, data: symmetric_derivatives(data, *args))
VALUE_RULES["smooth"] = _smooth


@rule
def derivative_of_identity(k: Context, known: Fact, point: Poly) -> Claim:
    """Two columns that are equal at every value of a column have equal derivatives in it."""
    statement, values = read(known, "holds")
    require(is_identity(statement), "the statement must be an equation at every value of one symbol")
    ((variable, _),), (left, right) = statement.data, statement.args[1].args
    require(point.shape == variable.shape and not point.random, "the point must be a constant of the right shape")
    if variable.positive:
        k.need("definite", point)
    there = variable.twin()
    slopes, values = at(jacobian(left - right, variable), variable, there), {**values, there: point}
    show(k, Eq(slopes, slopes), values)
    return "holds", Eq(slopes, 0), values


def is_identity(statement: Statement) -> bool:
    """Nothing else may move with its variable."""
    if statement.op != "every" or statement.args[1].op != "eq" or len(statement.data) != 1:
        return False
    (other, equation), ((variable, value),) = statement.args, statement.data
    is_plain = value is other and not variable.random and other not in equation.symbols
    return is_plain and variable.shape[1] is equation.args[0].shape[1] is ONE

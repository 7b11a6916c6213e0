"""The value of a derivative: its differential along a probe, with the probe taken out again; and at an optimum."""

from functools import partial

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, Fact, identity_rule, read, rule
from derive.kernel.letters import probe
from derive.kernel.lowering import VALUE_RULES, Lowering, polys_in, shape_of, value
from derive.kernel.polynomials import Poly, require
from derive.kernel.statements import show
from derive.subjects.calculus.differentials import Differential, direction, moments_in, rough_operands
from derive.subjects.calculus.slopes import Slopes
from derive.subjects.calculus.syntax import grad, hessian
from derive.subjects.coefficients.rules import closed, gradient, opened
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.operators import at
from derive.terms.statements import All, Eq, Gt, Statement, relation
from derive.terms.variables import plain_derivative


@identity_rule
def derivative_from_differential(lowering: Lowering, term: Term, values: Values) -> Poly:
    """If df = tr(G'h) along every h, the gradient is G. A Jacobian and a Hessian are read off in the same way."""
    if (plain := plain_derivative(term)) is not term:
        lowering.value(term.args[1], values)
        return lowering.value(plain, values)
    k, (function, variable) = lowering.k, term.args
    assert isinstance(variable, Symbol)
    lowering.value(function, values)
    lowering.value(variable, values)
    if any(_may_diverge(k, moment) for moment in moments_in(function)):
        # A moment that exists here must exist nearby too.
        value(k, function, {**values, variable: probe(shape_of(variable, values), polys_in(values)).poly})
    fixed = not (variable.random or any(poly.random for poly in polys_in(values)))
    steps = []
    for _ in range(1 + (term.op == "hessian")):
        step = direction(variable)
        steps.append(probe(shape_of(variable, values), polys_in(values)).poly)
        function, values = Differential(variable, step, through_moments=fixed)(function), {**values, step: steps[-1]}
    # Nothing is granted here: a derivative may exist where our formula for it does not.
    poly = value(k, function, values)
    if term.op == "jacobian":
        poly, left, _ = closed(poly, steps)
        steps.insert(0, left)
    probes = [step.letter for step in steps if step.letter]
    opening = partial(gradient, letter=probes[0]) if term.op == "grad" else lambda form: opened(form, *steps)
    result = Slopes(k, probes, opening).of(poly)
    require(result.inside.isdisjoint(probes), "a differential must be linear")
    return result


def _may_diverge(k: Context, moment: Node) -> bool:
    has_function = any(node.op == "apply" and node.random for node in walk(moment, unfold=True))
    rough = any(arg.random or has_function for _, arg in rough_operands(moment))
    return rough or k.may_lack_moments(moment)


VALUE_RULES.update(dict.fromkeys(("grad", "hessian", "jacobian"), derivative_from_differential))


@rule
def interior_optimum(k: Context, known: Fact, order: int) -> Claim:
    """Where a function is least among all values, or all positive ones, its gradient is 0 and its Hessian is ⪰ 0."""
    statement, values = read(known, "holds")
    require(is_optimum(statement), "the statement must be that a point is best of all")
    best, f = statement.args[1].args[0], statement.args[1].args[0].data
    derivative = at((grad, hessian)[order - 1](f.body, f.parameter), f.parameter, best.args[0])
    inside = [Gt(best.args[0], 0)] * statement.args[0].positive
    show(k, All(*inside, Eq(derivative, derivative)), values)
    return (
        "holds",
        relation("eq" if order == 1 else "ge" if statement.args[1].op == "le" else "le", derivative, 0),
        values,
    )


def is_optimum(statement: Statement) -> bool:
    """Whether it is what `Minimises` or `Maximises` means, with no constraint and no free index."""
    if statement.op != "every" or statement.data or statement.indices or statement.args[1].op not in ("le", "ge"):
        return False
    other, (best, rival) = statement.args[0], statement.args[1].args
    is_general = other not in best.symbols and (other.random or not best.random)
    return best.op == "apply" and rival is best.data(other) and is_general

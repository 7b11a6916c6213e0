"""The value of a derivative: its differential along a probe, with the probe taken out again."""

from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import identity_rule
from derive.kernel.letters import probe
from derive.kernel.lowering import VALUE_RULES, Lowering, polys_in, value
from derive.kernel.polynomials import Letter, Poly, added, require
from derive.subjects.calculus.differentials import Differential, direction, moments_in, rough_operands
from derive.subjects.coefficients.rules import closed, gradient, is_polynomial_in, opened
from derive.subjects.sums.totals import BINDING, reopened
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.sizes import SCALAR

_MAX_NESTED_SUMS = 4


@identity_rule
def derivative_from_differential(lowering: Lowering, term: Term, values: Values) -> Poly:
    """If df = tr(G'h) along every h, the gradient is G. A Jacobian and a Hessian are read off in the same way."""
    k, (function, variable) = lowering.k, term.args
    assert isinstance(variable, Symbol)
    lowering.value(function, values)
    lowering.value(variable, values)
    if any(_may_diverge(k, moment) for moment in moments_in(function)):
        # A moment that exists here must exist nearby too.
        value(k, function, {**values, variable: probe(variable.shape, polys_in(values)).poly})
    fixed = not (variable.random or any(poly.random for poly in polys_in(values)))
    steps = []
    for _ in range(1 + (term.op == "hessian")):
        step = direction(variable)
        steps.append(probe(variable.shape, polys_in(values)).poly)
        function, values = Differential(variable, step, through_moments=fixed)(function), {**values, step: steps[-1]}
    # Nothing is granted here: a derivative may exist where our formula for it does not.
    poly = value(k, function, values)
    if term.op == "jacobian":
        poly, left, _ = closed(poly, steps)
        steps.insert(0, left)
    probes = [step.letter for step in steps if step.letter]
    poly = _in_the_open(k, poly, probes)
    if term.op != "grad":
        return opened(poly, *steps)
    result = gradient(poly, probes[0])
    require(probes[0] not in result.inside, "a differential must be linear")
    return result


def _may_diverge(k: Context, moment: Node) -> bool:
    has_function = any(node.op == "apply" and node.random for node in walk(moment, unfold=True))
    rough = any(arg.random or has_function for _, arg in rough_operands(moment))
    return rough or k.may_lack_moments(moment)


def _in_the_open(k: Context, poly: Poly, probes: list[Letter]) -> Poly:
    def freed(term: Poly) -> Poly:
        hiding = sorted(x for x in term.letters if x.kind in BINDING and not x.inside.isdisjoint(probes))
        return reopened(k, term, hiding[0], k.tidy) if hiding else term

    for _ in range(_MAX_NESTED_SUMS):
        if all(is_polynomial_in(poly, letter) for letter in probes):
            return poly
        poly = added(SCALAR, map(freed, poly.summands()))
    raise Unproved("a derivative that has no closed form")


VALUE_RULES.update(dict.fromkeys(("grad", "hessian", "jacobian"), derivative_from_differential))

"""The values of densities, entropies and divergences, and how proportion is shown.

entropy    a letter, for a law whose entropy has no closed form. Its data is the family
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, made, private_point
from derive.kernel.lowering import VALUE_RULES, Lowering, value
from derive.kernel.polynomials import Poly, require
from derive.kernel.statements import EXISTENCE_RULES, PROOF_RULES, at_point, existence, show, unbound, under_premise
from derive.subjects.blocks.syntax import ones
from derive.subjects.densities.formulas import divergence_formula, entropy_formula, log_density, regular
from derive.subjects.densities.syntax import has_density_of_variable, law_and_point, two_laws
from derive.subjects.powers.syntax import exp, log
from derive.terms.nodes import Function, Term, number, size_term, walk
from derive.terms.operators import I, tr
from derive.terms.sizes import SCALAR
from derive.terms.statements import All, Eq, Gt, Law, Ne, Statement

KINDS["entropy"] = LetterKind("function", bounded=False, rebuild=None)


@identity_rule
def density_of_law(lowering: Lowering, term: Term, values: Values) -> Poly:
    """A density or a mass is given by the formula for its law."""
    logarithm = log_density(*law_and_point(*term.args, data=term.data))
    if logarithm is None:
        raise Unproved(f"the value of {term}")
    return lowering.value(exp(logarithm), values)


@identity_rule
def entropy_of_law(lowering: Lowering, term: Term, values: Values) -> Poly:
    """An entropy is finite, and is given by the formula for its law where there is one."""
    if (formula := entropy_formula(Law(term.data, term.args))) is not None:
        return lowering.value(formula, values)
    return made("entropy", SCALAR, *(lowering.value(arg, values) for arg in term.args), data=term.data).poly


@identity_rule
def divergence_of_laws(lowering: Lowering, term: Term, values: Values) -> Poly:
    """A divergence is given by the formula for its two laws; that of a law from itself is 0."""
    law, other = two_laws(*term.args, data=term.data)
    for parameter in term.args:
        lowering.value(parameter, values)
    for condition in (*regular(law), *regular(other)):
        lowering.meet(condition, values)
    if law is other:
        return Poly(SCALAR, {})
    if (formula := divergence_formula(law, other)) is None:
        raise Unproved(f"the value of {term}")
    for condition in formula.conditions:
        lowering.meet(condition, values)
    return lowering.value(formula.value, values)


VALUE_RULES.update(density=density_of_law, entropy=entropy_of_law, divergence=divergence_of_laws)


@rule
def gibbs_inequality(k: Context, term: Term, values: Values) -> Claim:
    """A divergence is not negative."""
    require(term.op == "divergence", "the term must be a divergence")
    return "semidefinite", value(k, term, values)


def _base_points(f: Function, g: Function) -> Iterator[Term]:
    """Values of the variable at which to compare the two functions."""
    variable = f.parameter
    rows, columns = map(size_term, variable.shape)
    yield variable
    if not variable.is_scalar:
        yield I(rows) if rows is columns else ones(rows) @ ones(columns).T
        return
    yield from (number(each) for each in (Fraction(1, 2), 1, 2))
    others = (node for body in (f.body, g.body) for node in walk(body, unfold=True) if node.op == "density")
    yield from (arg + 1 for node in others for arg in node.args if arg.is_scalar and variable not in arg.symbols)


def _inner(left: Term, right: Term) -> Term:
    return tr(left.T @ right)


def _base_point(k: Context, f: Function, g: Function, values: Values) -> Term:
    """One at which both exist, and the ratio is not 0."""
    for point in (point for point in _base_points(f, g) if not point.indices):
        apart = [Ne(f(point), 0), Ne(g(point), 0)] if f.body.is_scalar else [Ne(_inner(f(point), g(point)), 0)]
        with suppress(Unproved):
            show(k, All(*[Gt(point, 0)] * f.parameter.positive, *apart), values)
            return point
    raise Unproved(f"a value of {f.parameter} at which both sides exist and are not 0")


def _show_proportion(k: Context, statement: Statement, values: Values) -> None:
    for index in unbound(statement, values):
        count = index.count.replaced(values)
        k.need_at_least(count, 1)
        values = at_point(index, private_point(count, index.name), values)
    f, g = (side.data for side in statement.args)
    base = _base_point(k, f, g, values)
    # What holds almost surely at every random point holds almost surely at all points at once.
    other = f.parameter.twin("random" if f.body.random or g.body.random else "constant")
    other.moments = False
    under_premise(k, Eq(f(other), f(other)), values, lambda inner: same_ratio(inner, f, g, base, other, values))
    if has_density_of_variable(g):
        under_premise(k, Eq(g(other), g(other)), values, lambda inner: existence(inner, Eq(f(other), f(other)), values))


@rule
def same_ratio(k: Context, f: Function, g: Function, base: Term, other: Term, values: Values) -> Claim:
    """Functions are proportional if their ratio, wherever the first exists, is what it is at one point."""
    f0, g0, f1, g1 = f(base), g(base), f(other), g(other)
    same = Eq(f1 * g0, f0 * g1) if f0.is_scalar else Eq(_inner(g0, g0) * f1, _inner(f0, g0) * g1)
    if f0.is_scalar and all(k.ask("definite", value(k, each, values)) for each in (f0, g0, f1, g1)):
        same = Eq(log(f1) - log(g1), log(f0) - log(g0))
    show(k, same, values)
    return "holds", same, values


def _proportion_exists(k: Context, statement: Statement, values: Values) -> None:
    _base_point(k, statement.args[0].data, statement.args[1].data, values)


PROOF_RULES["proportional"] = _show_proportion
EXISTENCE_RULES["proportional"] = _proportion_exists

"""Laws and independence on an instance; the normal, χ², t and F laws, which are built from normal variables."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import prod

from derive.refute.chance.atoms import Infinite, Supply, general
from derive.refute.chance.independence import independent
from derive.refute.chance.laws import LAW_VALUES, Finding, LawValue, of_scalars
from derive.refute.chance.moments import covariances, expectation
from derive.refute.chance.normal_laws import has_chi_squared_law, has_normal_law, has_t_or_f_law
from derive.refute.chance.scalar_laws import affine_form
from derive.refute.evaluate import Environment
from derive.refute.forms import declared
from derive.refute.instances import equations
from derive.refute.instances.proposals import Proposer
from derive.refute.judge import Conditions, Failure, PredicateValue, Verdict, at_each_index, cases, together, truth
from derive.refute.logic import Undefined, Unknown, require
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.signs import positive
from derive.refute.numbers.supports import Support
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Ge, Gt, Law, PositiveSemidefinite, Statement


def parameters_of(law: Law, env: Environment) -> list[Matrix]:
    """Raises Undefined if they are out of range."""
    values = env.all_values(law.args)
    try:
        for condition, otherwise in LAW_VALUES[law.op].requires(*law.args).items():
            require(truth(condition, env), otherwise)
    except Undefined as fault:
        if fault.node is None:
            fault.node, fault.env = law, env
        raise
    return values


def _dist(statement: Statement, env: Environment) -> Verdict:
    subject, law = statement.args
    parameters = parameters_of(law, env)
    found = LAW_VALUES[law.op].finding(env.value(subject), parameters)
    return Failure(statement, env, found) if callable(found) else found


def _iid(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    entry, places = statement.args[0], list(cases(statement, env, conditions))
    marginals = together(partial(_dist, statement, inner) for inner in places)
    if isinstance(marginals, Failure):
        return marginals
    indices = entry.indices
    values = {tuple(inner.whole[i] for i in indices): matrices.entries(inner.value(entry)) for inner in places}
    answer = independent(list(values.values()))
    if answer is False:
        return Failure(statement, env, lambda: "the entries are not independent", marginals is True)
    return marginals and answer


def _independent(statement: Statement, env: Environment) -> Verdict:
    answer = independent([matrices.entries(value) for value in env.all_values(statement.args)])
    if answer is False:
        return Failure(statement, env, lambda: "their joint law is not the product of their own laws")
    return answer


def _sampled_symbol(statement: Statement) -> Symbol | None:
    entry = statement.args[0]
    return declared(entry.args[0] if entry.op == "entry" else entry)


PredicateValue(name="independent", judge=at_each_index(_independent))
PredicateValue(name="iid", judge=lambda *args: together([partial(_iid, *args)]), describes=_sampled_symbol)
PredicateValue(
    name="dist",
    judge=at_each_index(_dist),
    describes=lambda statement: None if statement.indices else declared(statement.args[0]),
)


# The laws


def _positive_degrees(*degrees: Term) -> dict[Statement, str]:
    return {Gt(each, 0): "its degrees of freedom are not positive" for each in degrees}


def _chi_squared_requires(degrees: Term, *noncentrality: Term) -> dict[Statement, str]:
    return _positive_degrees(degrees) | {Ge(each, 0): "its noncentrality is negative" for each in noncentrality}


def _count(degrees: Scalar) -> int:
    if not reals.is_whole(degrees) or degrees < 1:
        raise Unknown
    return int(degrees)


def _mean_square(normals: list[Scalar]) -> Scalar:
    return scalars.squared_length(normals) * reals.reciprocal(len(normals))


def _chi_squared_moment(degrees: Scalar, order: Scalar) -> Scalar:
    require(positive(degrees + 2 * order), "its integral diverges")
    if not reals.is_whole(order):
        raise Unknown
    rising = prod(degrees + 2 * k for k in range(int(order)))
    return rising * scalars.reciprocal(prod(degrees - 2 * k for k in range(1, 1 - int(order))))


def _is_chi_squared(x: Scalar, degrees: Scalar, noncentrality: Scalar = 0) -> Finding:
    match affine_form(x):
        case (0, [(1, atom)]) if atom.law == "chi2" and (degrees, noncentrality) == (*atom.parameters, 0):
            return True
    return has_chi_squared_law(x, degrees, noncentrality)


def _draw_chi_squared(supply: Supply, degrees: Scalar, noncentrality: Scalar = 0) -> Scalar:
    if supply.one_each and not noncentrality and positive(degrees):
        law = Infinite(Support(0, None, continuous=True), partial(_chi_squared_moment, degrees))
        return general("chi2", (degrees,), law, heavy_tailed=False)
    first, *rest = supply.normals(_count(degrees))
    return scalars.squared_length([first + scalars.root(noncentrality), *rest])


def _draw_t(supply: Supply, degrees: Scalar) -> Scalar:
    above, *below = supply.normals(1 + _count(degrees))
    return above * scalars.power(_mean_square(below), -scalars.HALF)


def _draw_f(supply: Supply, top: Scalar, bottom: Scalar) -> Scalar:
    normals = supply.normals(_count(top) + _count(bottom))
    return _mean_square(normals[: int(top)]) * scalars.reciprocal(_mean_square(normals[int(top) :]))


LawValue(
    name="normal",
    requires=lambda mean, variance: {PositiveSemidefinite(variance): "its variance is not positive semidefinite"},
    heavy_tailed=False,
    draw=None,
    judge=has_normal_law,
)
LawValue(
    name="chi2",
    requires=_chi_squared_requires,
    heavy_tailed=False,
    draw=_draw_chi_squared,
    judge=of_scalars(_is_chi_squared),
)
LawValue(
    name="t",
    requires=_positive_degrees,
    heavy_tailed=True,
    draw=_draw_t,
    judge=of_scalars(lambda x, degrees: has_t_or_f_law(x, None, degrees)),
)
LawValue(name="f", requires=_positive_degrees, heavy_tailed=True, draw=_draw_f, judge=of_scalars(has_t_or_f_law))


# Finding instances


def _first_moments(statement: Statement, env: Environment, draw: Proposer) -> Iterator[equations.Wish]:
    subject, law = statement.args
    if law.op == "normal":
        xs = matrices.entries(env.value(subject))
        yield "zero", matrices.subtract([[expectation(x)] for x in xs], env.value(law.args[0]))
        yield "zero", matrices.subtract(covariances(xs, xs), env.value(law.args[1]))


def _uncorrelated_sample(
    statement: Statement, env: Environment, draw: Proposer, conditions: Conditions
) -> Iterator[equations.Wish]:
    places = list(cases(statement, env, conditions))
    for inner in places:
        yield from _first_moments(statement, inner, draw)
    members = list(dict.fromkeys(tuple(matrices.entries(inner.value(statement.args[0]))) for inner in places))
    earlier: list[Scalar] = []
    for member in members:
        if earlier:
            yield "zero", covariances(list(member), earlier)
        earlier += member


def _uncorrelated(statement: Statement, env: Environment, draw: Proposer) -> Iterator[equations.Wish]:
    for left, right in combinations(env.all_values(statement.args), 2):
        yield "zero", covariances(matrices.entries(left), matrices.entries(right))


equations.WISHES["dist"] = equations.at_each_index(_first_moments)
equations.WISHES["iid"] = _uncorrelated_sample
equations.WISHES["independent"] = equations.at_each_index(_uncorrelated)

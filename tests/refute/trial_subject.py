"""A subject that exists only while test_subjects.py runs: what its syntax.py would hold, then its values.py."""

from fractions import Fraction
from math import comb, perm, prod

from derive.refute.chance.atoms import Infinite
from derive.refute.chance.gaussian import as_chi_squared
from derive.refute.chance.scalar_laws import Finite, affine_form, scalar_law
from derive.refute.evaluate import Degree, OperatorValue, of_arguments, polynomial
from derive.refute.judge import decided_by
from derive.refute.logic import Undefined, Unknown, each, require
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.signs import nonnegative, positive
from derive.refute.numbers.supports import Support
from derive.refute.risks import anywhere
from derive.subjects.laws.syntax import all_scalars
from derive.terms import operators
from derive.terms.nodes import as_term
from derive.terms.notation import Named, Property
from derive.terms.registry import LawFamily, always, unchecked
from derive.terms.shapes import like_first
from derive.terms.statements import Gt, Law, Lt, about, of_values


# The declarations claim that everything exists and has all moments. The refuter must find out otherwise.
def _law(word):
    LawFamily(name=word, fits=all_scalars, exists=always, support=always, has_all_moments=True, notation=Named(word))
    return lambda *parameters: Law(word, tuple(map(as_term, parameters)))


def _operator(word):
    operators.polynomial(
        word, shape=like_first, exists=always, linear=(), derivative=None, notation=Named(word), sympy=None
    )
    return lambda *args: operators.applied(word, *args)


WORDS = {word: _law(word) for word in ("Gam", "Flat", "Count", "Trials", "Pareto", "Below")}
WORDS |= {word: _operator(word) for word in ("schur", "reciprocals")}
WORDS["Nonnegative"] = lambda matrix: about("Nonnegative", matrix)
of_values("Nonnegative", unchecked, Property("has no negative entry"), closed=True)


# Values

polynomial("schur", lambda a, b: matrices.entrywise(prod, [a, b]))
OperatorValue(
    name="reciprocals",
    value=of_arguments(lambda a: [[scalars.reciprocal(x) for x in row] for row in a]),
    degree=Degree.OTHER,
    may_not_exist=anywhere,
)
decided_by("Nonnegative", lambda a: each(map(nonnegative, matrices.entries(a))))


def _all_positive(*parameters):
    return {Gt(parameter, 0): f"{parameter} is not positive" for parameter in parameters}


def _gamma(shape, rate):
    def tilted_moment(order, t):
        require(each(map(positive, (shape + order, rate - t))), "its integral diverges")
        if not reals.is_whole(order):
            raise Unknown
        rising = prod(shape + k for k in range(order))
        falling = prod(shape - k for k in range(1, 1 - order))
        tilt = scalars.power(rate * scalars.reciprocal(rate - t), shape)
        return rising * scalars.reciprocal(falling) * scalars.power(rate - t, -order) * tilt

    return Infinite(Support(0, None, continuous=True), lambda order: tilted_moment(order, 0), tilted_moment)


def _as_gamma(x):
    """A multiple of a χ², or a sum of positive multiples that have one rate."""
    if chi_squared := as_chi_squared(x):
        return Fraction(chi_squared[1], 2), scalars.reciprocal(2 * chi_squared[0])
    constant, parts = affine_form(x) or (1, [])
    if constant or not all(atom.law == "Gam" and positive(factor) for factor, atom in parts):
        return None
    rates = {atom.parameters[1] * scalars.reciprocal(factor) for factor, atom in parts}
    return (sum(atom.parameters[0] for _, atom in parts), rates.pop()) if len(rates) == 1 else None


def _gamma_from_normals(supply, shape, rate):
    if not reals.is_whole(2 * shape):
        raise Unknown
    return scalars.squared_length(supply.normals(int(2 * shape))) * scalars.reciprocal(2 * rate)


def _flat(low, high):
    def moment(order):
        if order <= -1 and low == 0:
            raise Undefined("its integral diverges")
        if order == -1:
            raise Unknown
        area = scalars.power(high, order + 1) - scalars.power(low, order + 1)
        return area * scalars.reciprocal((order + 1) * (high - low))

    return Infinite(Support(low, high, continuous=True), moment)


def _count(mean):
    def moments(order, mean):
        found = [1]
        for k in range(order):
            found.append(mean * sum(comb(k, j) * found[j] for j in range(k + 1)))
        return found[order]

    def tilted_moment(order, t):
        return scalars.exp(mean * (scalars.exp(t) - 1)) * moments(order, mean * scalars.exp(t))

    return Infinite(Support(0, None, continuous=False), lambda order: moments(order, mean), tilted_moment)


def _trials(count, chance):
    def mass(k):
        return comb(count, k) * scalars.power(chance, k) * scalars.power(1 - chance, count - k)

    if not reals.is_whole(count):
        raise Unknown
    return Finite(0, int(count), mass)


def _pareto(tail):
    def moment(order):
        require(positive(tail - order), "its integral diverges")
        return tail * scalars.reciprocal(tail - order)

    return Infinite(Support(1, None, continuous=True), moment)


def _below(top):
    def moment(order):
        return sum((-1) ** k * perm(order, k) * scalars.power(top, order - k) for k in range(order + 1))

    return Infinite(Support(None, top, continuous=True), moment)


scalar_law("Below", requires=lambda top: {}, heavy_tailed=False, distribution=_below)
scalar_law(
    "Gam",
    requires=_all_positive,
    heavy_tailed=False,
    distribution=_gamma,
    recognise=_as_gamma,
    from_normals=_gamma_from_normals,
)
scalar_law("Flat", requires=lambda a, b: {Lt(a, b): "its range is empty"}, heavy_tailed=False, distribution=_flat)
scalar_law("Count", requires=_all_positive, heavy_tailed=False, distribution=_count)
scalar_law("Pareto", requires=_all_positive, heavy_tailed=True, distribution=_pareto)
scalar_law(
    "Trials",
    requires=lambda count, chance: _all_positive(count, chance) | {Lt(chance, 1): f"{chance} is not below 1"},
    heavy_tailed=False,
    distribution=_trials,
)

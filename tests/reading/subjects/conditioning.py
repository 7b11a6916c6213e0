"""Conditional moments, laws and independence, and `HasMoments`.

A conditional mean holds still the noise that what is given reveals, and integrates over the rest.
"""

from itertools import combinations
from math import inf, prod

import numpy as np

from tests.reading.errors import Beyond, Missing, Unclear
from tests.reading.noise import Noise, full_grid, sparse_grid, tensor
from tests.reading.numerics import FAILS, transposed
from tests.reading.statements import All, AlmostSurely, Exists, Statement
from tests.reading.subjects.arithmetic import inv, sqrt
from tests.reading.subjects.hadamard import hadamard
from tests.reading.subjects.independence import Conditional, Independent, as_column
from tests.reading.subjects.laws import Dist, Normal
from tests.reading.subjects.matrices import I, stacked, vec
from tests.reading.subjects.moments import weighted
from tests.reading.subjects.relations import Eq
from tests.reading.terms import Symbol, as_term, column, operator
from tests.reading.vocabulary import public
from tests.reading.world import Degree


class DegreeInTheRest(Degree):
    def __init__(self, plan, held):
        super().__init__(plan)
        self.held = held

    def _of(self, term):
        if isinstance(term, Noise):
            return int(not term.enumerated and term not in self.held)
        return self(self.plan.ties[term]) if isinstance(term, Symbol) and term.random else super()._of(term)


def condition(given):
    """As one column. The plan keeps the noise of other symbols out of it, so that it does not reveal everything."""
    given = as_column(given)
    for symbol in given.symbols:
        symbol.is_given = True
    return given


def rule(world, noise, degree):
    if degree == inf and not all(each.law.atoms for each in noise):
        raise Unclear("a conditional mean that is not of a polynomial, over normal variables")
    if degree == inf:
        return full_grid(world.laws(noise), 0)
    sparse = sparse_grid(world.laws(each for each in noise if not each.enumerated), int(degree) // 2)
    return tensor([sparse, full_grid(world.laws(each for each in noise if each.enumerated), 0)])


def with_noise(world, outcomes, values):
    return world.child(outcomes.values | values, depth=outcomes.depth, outcomes=True)


def holding(world, A, held):
    rest = [each for each in world.noise(A) if each not in held]
    nodes, weights = rule(world, rest, DegreeInTheRest(world.plan, held)(A))
    outcomes = with_noise(world, world.at_outcomes(rest, nodes), {each: world(each) for each in held})
    return weighted(world, outcomes(A), weights)


def along_what_is_unseen(world, A, held, slopes):
    """Normal noise keeps its projection on the directions that are seen, and gets the rest afresh."""
    noise = sorted({*held, *world.noise(A)}, key=lambda each: (each.enumerated, each.serial))
    nodes, weights = rule(world, noise, world.degree(A))
    outcomes, seen = world.at_outcomes(noise, nodes), np.linalg.pinv(slopes, 1e-9) @ slopes
    fresh = outcomes(stacked(*held))
    moved = fresh + seen @ (world(stacked(*held)) - fresh)
    ends = np.cumsum([world.length(each.shape[0]) for each in held])[:-1]
    values = dict(zip(held, np.split(moved, ends, axis=-2), strict=True))
    return weighted(world, with_noise(world, outcomes, values)(A), weights)


def among_equals(world, A, given):
    """On a finite law, the mean over the outcomes at which what is given is the same."""
    noise = world.noise(A, given)
    if prod(len(law.atoms) or inf for law in world.laws(noise)) > 800:
        raise Unclear("too many outcomes to compare in pairs")
    nodes, weights = rule(world, noise, inf)
    outcomes = world.at_outcomes(noise, nodes)
    gaps = np.abs(world.gather(outcomes(given), len(weights)) - world(given)).max(axis=(-2, -1), keepdims=True)
    masses = (gaps < 1e-9) * weights.reshape(-1, *[1] * (gaps.ndim - 1))
    if not masses.sum(axis=0).all():
        raise Unclear("an outcome that is not an atom")
    values = masses * world.gather(outcomes(A), len(weights)) / masses.sum(axis=0)
    return world.cancel(values.sum(axis=0), lambda: 1e-2 * np.abs(values).sum(axis=0))


def conditional_degree(degree, A, given):
    if not degree(given):
        return degree.under_mean()(A)
    return degree(A) if Degree(degree.plan)(given) <= 1 else inf


def tie_conditional(moment):
    def tie(plan, other, u, given):
        is_known = {symbol for symbol in other.symbols if symbol.random} <= given.symbols
        return is_known and plan.give_given(u, moment, other, given)

    return tie


@operator(lambda A, given: A.shape, degree=conditional_degree, tie=tie_conditional("mean"))
def conditional_mean(world, A, given):
    held = world.noise(given)
    if world.degree(given) > 1 or any(each.enumerated for each in held):
        return among_equals(world, A, given)
    count = len(world.laws(held))
    values = world.gather(world.at_outcomes(held, np.eye(count + 1, count), strict=False)(given), count + 1)
    slopes = np.moveaxis((values[:-1] - values[-1])[..., 0], 0, -1)
    if not count or np.all(np.linalg.matrix_rank(slopes, 1e-6) == count):
        return holding(world, A, held)
    if any(each.law.atoms for each in held) or world.degree(A) == inf:
        raise Unclear("what is given reveals only a part of its noise")
    return along_what_is_unseen(world, A, held, slopes)


def spread_degree(degree, u, v, given):
    return conditional_degree(degree, u, given) + conditional_degree(degree, v, given)


def tie_variance(plan, other, u, v, given):
    return u is v and tie_conditional("variance")(plan, other, u, given)


@operator(lambda u, v, given: (column(u), column(v)), degree=spread_degree, tie=tie_variance)
def conditional_covariance(world, u, v, given):
    second = world(conditional_mean(u @ v.T, given))
    centres = world(conditional_mean(u, given)) @ transposed(world(conditional_mean(v, given)))
    return world.cancel(second - centres, lambda: np.abs(second))


@public("E", option="given")
def mean_given(A, given):
    return conditional_mean(A, condition(given))


@public("Cov", option="given")
def covariance_given(u, v=None, *, given):
    return conditional_covariance(u, u if v is None else v, condition(given))


@public("Var", option="given")
def variance_given(u, given):
    return conditional_covariance(u, u, condition(given))


@public()
class HasMoments(Statement):
    def __init__(self, term, order):
        super().__init__(as_term(term), as_term(order))
        self.random = False

    def gap(self, world):
        term = self.parts[0]
        AlmostSurely(Exists(*self.parts)).gap(world)
        if world.degree(term) == inf:
            if not all(law.atoms for law in world.laws(world.noise(term))):
                raise Unclear("moments of what is not a polynomial, over normal variables")
            world.doubt(*self.parts)
        return 0.0


class IndependentGiven(Statement):
    """Judged by the conditional covariances of the terms and their squares."""

    stage = 1

    def __init__(self, given, *terms):
        super().__init__(given, *terms)
        self.random = False
        powers = [stacked(vec(term), hadamard(vec(term), vec(term))) for term in terms]
        pairs = (Eq(conditional_covariance(u, v, given), 0) for u, v in combinations(powers, 2))
        self.uncorrelated = AlmostSurely(All(*pairs))

    def gap(self, world):
        return self.uncorrelated.gap(world)

    def construct(self, plan):
        given, *terms = self.parts
        for term in (term for term in terms if isinstance(term, Symbol) and term.shape[1] == given.shape[1]):
            slopes = Symbol(f"slopes of {term.name}", (term.shape[0], given.shape[0]))
            if plan.give_given(term, "mean", slopes @ given, given):
                plan.conditional += [(term, other.symbols) for other in terms if other is not term]
        return False


@public("Independent", option="given")
def independent_given(*terms, given):
    return IndependentGiven(condition(given), *map(as_term, terms))


class Pivotal(Statement):
    """A conditional law holds just when the term, standardised if it is normal, has it and is independent."""

    stage = 1
    equation = True

    def __init__(self, term, law, given):
        super().__init__(term, law, given)
        self.random = False
        if isinstance(law, Normal):
            term, law = inv(sqrt(law.variance)) @ (term - law.mean), Normal(0, I(law.width))
        self.split = All(Dist(term, law), Independent(term, given))

    def exists(self, world):
        AlmostSurely(Exists(self.parts[0], *self.parts[1].parts)).gap(world)

    def gap(self, world):
        self.exists(world)
        _, law, given = self.parts
        known = AlmostSurely(All(*(Eq(conditional_mean(each, given), each) for each in law.parts))).gap(world)
        try:
            return known if known >= FAILS else self.split.gap(world)
        except Missing as reason:
            raise Unclear("a conditional variance that is singular") from reason

    def construct(self, plan):
        term, law, given = self.parts
        plan.normal.add(term)
        plan.constraints += map(AlmostSurely, law.conditions())
        plan.conditional += [(term, given.symbols)] * isinstance(term, Symbol)
        return law.width is not None and plan.give_law(term, law, law.width, law.build)


@public("Dist", option="given")
def law_given(term, law, given):
    if isinstance(law, Normal) and not law.variance.random:
        return Conditional(as_term(term), law, condition(given))
    if law.random and not isinstance(law, Normal):
        raise Beyond("a conditional law that is not normal, with random parameters")
    return Pivotal(as_term(term), law, condition(given))

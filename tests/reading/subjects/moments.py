"""Means, variances and covariances: exact for polynomials and on finite laws, and otherwise by quadrature."""

from math import inf, prod

import numpy as np

from tests.reading.errors import Beyond, Unclear
from tests.reading.noise import MOST_NODES, full_grid
from tests.reading.numerics import distance, largest, transposed
from tests.reading.subjects.entries import row, rows, spans
from tests.reading.terms import Lambda, column, operator, same
from tests.reading.vocabulary import public


def weighted(world, value, weights):
    value = world.gather(value, len(weights))
    return world.cancel(np.tensordot(weights, value, 1), lambda: 1e-2 * np.tensordot(np.abs(weights), np.abs(value), 1))


def integral(world, terms, moment):
    """`moment(outcomes, weights)`, on a rule that is good for the product of the terms."""
    degree = sum(map(world.degree, terms))
    if degree < inf:
        return moment(*world.cubature(terms, degree))
    noise = world.noise(*terms)
    laws = world.laws(noise)
    normals = sum(not law.atoms for law in laws)
    if normals < len(laws):
        world.doubt(*terms)
    if not normals:
        nodes, weights = full_grid(laws, 0)
        return moment(world.at_outcomes(noise, nodes), weights)
    for term in terms:
        world.support(term)(term)
    order = min(int((MOST_NODES / prod(len(law.atoms) or 1 for law in laws)) ** (1 / normals)), 80)
    if order < 8:
        raise Unclear("a mean that is not of a polynomial, over many normal variables")

    def estimate(order):
        """The moment, and the mean of the size of what is integrated, in which a pole cannot cancel."""
        nodes, weights = full_grid(laws, order)
        outcomes = world.at_outcomes(noise, nodes, strict=False)
        return moment(outcomes, weights), weighted(world, prod(largest(outcomes(term)) for term in terms), weights)

    # One rule has a node at 0 and the other none, so that they do not agree on a step near there.
    (fine, size), (coarse, coarse_size) = estimate(order // 2 * 2), estimate(order * 3 // 4 | 1)
    if world.strict and not (distance(fine, coarse) < 1e-8 and distance(size, coarse_size) < 0.01):
        raise Beyond("quadrature does not settle, so the mean may not exist")
    return fine


def mean_degree(degree, *parts):
    return sum(map(degree.under_mean(), parts))


def tie_mean(plan, other, u):
    if u.operator is row and spans(u.parts[1], u.parts[0], u.parts[2]):
        u, other = u.parts[0], rows(Lambda(u.parts[1], other))
    return plan.give(u, "mean", other)


@public()
@operator(same, degree=mean_degree, averages=True, tie=tie_mean)
def E(world, A):
    if not A.random:
        return world(A)
    return integral(world, [A], lambda outcomes, weights: weighted(world, outcomes(A), weights))


def tie_variance(plan, other, u, v):
    return u is v and plan.give(u, "variance", other)


@operator(lambda u, v: (column(u), column(v)), degree=mean_degree, averages=True, tie=tie_variance)
def covariance(world, u, v):
    def moment(outcomes, weights):
        def centred(term):
            value = outcomes(term)
            return world.cancel(value - weighted(world, value, weights), lambda: np.abs(value))

        return weighted(world, centred(u) * transposed(centred(v)), weights)

    return integral(world, [u, v], moment)


@public()
def Cov(u, v=None):
    return covariance(u, u if v is None else v)


@public()
def Var(u):
    return covariance(u, u)

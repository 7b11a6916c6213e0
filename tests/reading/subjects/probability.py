"""Probabilities, densities, and the functions of a law. Entropies and divergences are integrated, not looked up."""

from contextlib import suppress
from math import erfc, exp, gamma, inf, pi, sqrt

import numpy as np
from mpmath import fp

from tests.reading.errors import Beyond, Missing, Unclear
from tests.reading.noise import full_grid
from tests.reading.numerics import distance, transposed
from tests.reading.sizes import SCALAR
from tests.reading.statements import All, AlmostSurely, Exists, Statement, conjuncts
from tests.reading.subjects import scalar_laws as laws
from tests.reading.subjects.laws import SAMPLE, Normal
from tests.reading.subjects.matrices import fitted
from tests.reading.subjects.relations import Gt, Le, Lt
from tests.reading.terms import Lambda, operator, require, same, scalar
from tests.reading.vocabulary import public

GRID = np.linspace(-8, 8, 321) + 1e-3 * sqrt(2)
SIGNS = {"Eq": (0,), "Ne": (-1, 1), "Ge": (0, 1), "Gt": (1,), "Le": (-1, 0), "Lt": (-1,)}


def of_positive(name, function):
    def value(world, s):
        world.need(world(s) > 0, f"{name} of what is not positive")
        if np.any(world(s) > 150):
            raise Unclear("a value overflows")
        return np.vectorize(lambda x: function(x) if x > 0 else np.nan, otypes=[float])(world(s))

    value.__name__ = name
    public(name)(operator(scalar, singular=lambda s: s)(value))


of_positive("gamma_function", gamma)
of_positive("digamma", lambda x: fp.digamma(x + 1) - 1 / x)  # mpmath divides by 0 at a tiny x
of_positive("trigamma", lambda x: fp.zeta(2, x))


def law_shape(law, *points):
    law.check_shapes()
    require(all(point.shape == law.shape for point in points), "the point and the law differ in shape")
    return SCALAR


def scalar_law_shape(law, point):
    return scalar(law) and law_shape(law, point)


def need_density(world, law):
    laws.need_law(world, law)
    if isinstance(law, Normal) and world.strict and Gt(law.variance, 0).gap(world) > 1e-6:
        raise Missing("the variance is not definite")


def normal_exponent(world, law, point):
    gap, variance = point - world(law.mean), world(law.variance)
    volume = np.linalg.slogdet(2 * pi * variance)[1][..., None, None]
    return -(transposed(gap) @ np.linalg.inv(variance) @ gap + volume) / 2


@operator(law_shape, degree=lambda degree, law, x: inf if degree(law.variance) else 2 * max(degree(law), degree(x)))
def log_height(world, law, x):
    need_density(world, law)
    return normal_exponent(world, law, world(x))


@operator(law_shape, logarithm=lambda law, x: log_height(law, x) if isinstance(law, Normal) else None)
def height(world, law, x):
    need_density(world, law)
    if isinstance(law, Normal):
        exponent = normal_exponent(world, law, world(x))
        if world.strict and exponent.min() < -600:
            raise Unclear("a density is within rounding of 0")
        return np.exp(exponent)
    world.need(laws.at_numbers(world, laws.is_inside, law, x), "the point is outside the support")
    return np.exp(laws.at_numbers(world, laws.log_density, law, x))


@public()
def density(law, x):
    return height(law, fitted(x, law.shape))


@public()
class InSupport(Statement):
    def __init__(self, x, law):
        super().__init__(fitted(x, law.shape), law)

    def check_shapes(self):
        law_shape(*self.parts[::-1])

    def gap(self, world):
        self.exists(world)
        try:
            world(density(*self.parts[::-1]))
        except Missing:
            return 1.0
        return 0.0


@public()
@operator(scalar_law_shape)
def cdf(world, law, x):
    laws.need_law(world, law)
    chance = laws.at_numbers(world, laws.distribution, law, x)
    if world.strict and np.any((np.abs(chance - 0.5) > 0.5 - 1e-7) * laws.at_numbers(world, laws.is_within, law, x)):
        raise Unclear("a probability is within rounding of 0 or 1")
    return chance


@public()
@operator(scalar_law_shape, singular=lambda law, level: level)
def quantile(world, law, level):
    laws.need_law(world, law)
    world.need((world(level) > 0) & (world(level) < 1), "the level is not between 0 and 1")
    return laws.at_numbers(world, laws.least_to_reach, law, level)


def mean_log_density(law, other):
    """Each is a name, with its first and last parameters."""
    (low, high), (their_low, their_high) = laws.support(*law), laws.support(*other)
    if low < their_low - 1e-9 or high > their_high + 1e-9:
        raise Missing("the mean is infinite")
    if law[0] in laws.COUNTS:
        return sum(mass * laws.log_density(*other, k) for k, mass in laws.masses(*law))

    def integrand(x):
        return exp(laws.log_density(*law, x)) * laws.log_density(*other, x) if low < x < high else 0.0

    middle = laws.least_to_reach(*law, 0.5)
    value, error = fp.quad(integrand, [low, middle, high], error=True)
    if not error < 1e-8:
        raise Unclear("an integral does not settle")
    return value


def cross_entropy(world, law, other):
    for each in (law, other):
        need_density(world, each)
    if law.shape != SCALAR:
        # The exponent is a quadratic, whose mean two points on each axis give exactly.
        length = world.length(law.shape[0])
        axes = np.linalg.cholesky(world(law.variance)) * sqrt(length)
        points = (world(law.mean) + sign * axes[..., [k]] for k in range(length) for sign in (1, -1))
        return -sum(normal_exponent(world, other, point) for point in points) / (2 * length)
    name = type(other).__name__

    def at_parameters(own, a, b, c, d):
        return -mean_log_density((own, a, b), (name, c, d))

    return laws.at_numbers(world, at_parameters, law, other.parts[0], other.parts[-1])


@public()
@operator(law_shape)
def entropy(world, law):
    return cross_entropy(world, law, law)


def two_laws(law, other):
    require(len({type(each).__name__ in laws.COUNTS for each in (law, other)}) == 1, "the laws are of two kinds")
    return law_shape(law, other) and law_shape(other)


@public()
@operator(two_laws)
def KL(world, law, other):
    cross, own = cross_entropy(world, law, other), cross_entropy(world, law, law)
    return world.cancel(cross - own, lambda: 100 * (np.abs(own) + 1))


@public()
class Proportional(Statement):
    def __init__(self, f, g, variable):
        super().__init__(Lambda(variable, f), Lambda(variable, g))

    def check_shapes(self):
        same(*self.parts)

    def rebuilt(self, f, g):
        return Proportional(f.body, g.body.substitute({g.variable: f.variable}), f.variable)

    def exists(self, world):
        pass

    def gap(self, world):
        (f, g), rng, ratios = self.parts, world.rng(), []
        densities = (node for node in g.body.walk() if getattr(node, "operator", None) is height)
        is_of_a_law = any(g.variable in node.parts[1].symbols for node in densities)
        for spread in (0.3, 1, 3) * 6:
            point = spread * rng.standard_normal(world.shape(f.variable))
            there = world.child({f.variable: np.abs(point) if f.variable.positive else point})
            try:
                left = there(f.body)
            except Missing:
                if is_of_a_law:
                    with suppress(Missing):
                        there(g.body)
                        return 1.0
                continue
            right = there(g.body)
            if np.any((left == 0) != (right == 0)) and max(np.abs(left).max(), np.abs(right).max()) > 1e-3:
                return 1.0
            ratios += [left / right] if np.all(np.abs(left) > 1e-100) and np.all(np.abs(right) > 1e-100) else []
        if not ratios:
            raise Unclear("no point at which to compare the two")
        return max(distance(ratio / ratios[0], np.ones((1, 1))) for ratio in ratios)


@public()
def Between(low, middle, high, strict=False):
    first, second = (Lt if strict in (True, side) else Le for side in ("left", "right"))
    return All(first(low, middle), second(middle, high))


def event_shape(event):
    return scalar(*(side for part in conjuncts(event) for side in part.parts))


@public()
@operator(event_shape)
def indicator(world, event):
    holds = 1.0
    for part in conjuncts(event):
        left, right = (world(side) for side in part.parts)
        gap = np.where(np.abs(left - right) <= 1e-13 * (1 + np.abs(left) + np.abs(right)), 0, left - right)
        holds = holds * np.isin(np.sign(gap), SIGNS[type(part).__name__])
    return holds


def along_normal(happens):
    """The normal measure of a set, whose ends are found by bisection."""
    values = happens(GRID)
    places = np.flatnonzero(np.diff(values))
    low, high = GRID[places], GRID[places + 1]
    for _ in range(40 * bool(len(places))):
        middle = (low + high) / 2
        is_before = happens(middle) == values[places]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return values[0] + sum(
        (values[k + 1] - values[k]) * erfc(x / sqrt(2)) / 2 for k, x in zip(places, low, strict=True)
    )


@public()
@operator(event_shape, averages=True)
def Prob(world, event):
    if not event.random:
        return world(indicator(event))
    AlmostSurely(Exists(event)).gap(world)
    noise = world.noise(event)
    kinds = world.laws(noise)
    if world.depth:
        raise Unclear("a probability at many instances at once")

    def values(term, rows):
        return world.gather(world.at_outcomes(noise, rows, strict=False)(term), len(rows)).ravel()

    def happens(rows):
        return values(indicator(event), rows)

    def matters(k):
        rows = world.rng().standard_normal((3, len(kinds)))
        rows = np.vstack([rows, rows + np.eye(len(kinds))[k]])
        gaps = (values(part.difference, rows).reshape(2, -1) for part in conjuncts(event))
        return not all(np.allclose(*pair, rtol=1e-12, atol=1e-12) for pair in gaps)

    used = [k for k in range(len(kinds)) if matters(k)]
    normal = [k for k in used if not kinds[k].atoms]
    if len(normal) > 1:
        world.errors.append(2.5 / sqrt(SAMPLE))  # five standard errors
        return np.full((1, 1), world.sample([event], SAMPLE)(indicator(event)).mean())
    some, weights = full_grid(tuple(kinds[k] for k in used), 1)
    nodes = some @ np.eye(len(kinds))[used]

    def on_line(node):
        return lambda points: happens(node + np.outer(points, np.eye(len(kinds))[normal[0]]))

    chances = [along_normal(on_line(node)) for node in nodes] if normal else happens(nodes)
    return np.full((1, 1), np.dot(weights, chances))


@public("Prob", option="given")
def conditional_probability(event, given):
    raise Beyond("a conditional probability")

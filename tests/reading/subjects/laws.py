"""Named laws, and the statement that a term has one.

A law is checked by its moments where those are exact, and by a sample where they do not settle the matter.
"""

from math import inf, log, sqrt

import numpy as np

from tests.reading.errors import Unclear
from tests.reading.numerics import FAILS, HOLDS, distance
from tests.reading.sizes import ONE, SCALAR
from tests.reading.statements import All, AlmostSurely, Exists, Statement
from tests.reading.subjects import arithmetic
from tests.reading.subjects.entries import Sum, row
from tests.reading.subjects.matrices import fitted
from tests.reading.subjects.moments import E, Var
from tests.reading.subjects.relations import Eq, Ge, Gt
from tests.reading.terms import Index, Node, as_term, column, require, scalar, square
from tests.reading.vocabulary import public

SAMPLE = 20_000
CHANCE = 1e-10  # that one test on a sample rejects what is true


class Law(Node):
    shape = SCALAR
    width = None  # how many standard normal variables `build` takes, if that is a size

    def __init__(self, *parameters):
        super().__init__(type(self).__name__, *map(as_term, parameters))

    def check_shapes(self):
        scalar(*self.parts)

    def conditions(self):
        """Statements that its parameters are in range."""
        return [Gt(each, 0) for each in self.parts]

    def moments(self):
        """Its mean and variance, if it always has them."""
        return ()

    def build(self, z):
        """A term with this law, from a standard normal column."""
        raise NotImplementedError

    def draw(self, rng, count, *parameters):
        raise NotImplementedError


def squares(z, first, count):
    """The sum of squares of `count` entries of z, after the first `first`."""
    k = Index("k", as_term(first) + 1, as_term(first) + count)
    return Sum(row(z, k, 1) ** 2, k)


@public()
class Normal(Law):
    def __init__(self, mean, variance):
        variance = as_term(variance)
        super().__init__(fitted(mean, (variance.shape[0], ONE)), variance)
        self.mean, self.variance = self.parts
        self.shape, self.width = self.mean.shape, variance.shape[0]

    def check_shapes(self):
        require(column(self.mean) == square(self.variance)[0], "the mean and the variance do not fit")

    def conditions(self):
        return [Ge(self.variance, 0)]

    def moments(self):
        return self.mean, self.variance

    def build(self, z):
        return self.mean + arithmetic.sqrt(self.variance) @ z


@public()
class ChiSquared(Law):
    def __init__(self, k, shift=0):
        super().__init__(k, shift)
        self.k, self.shift = self.parts
        self.width = self.k.size

    def conditions(self):
        return [Gt(self.k, 0), Ge(self.shift, 0)]

    def moments(self):
        return self.k + self.shift, 2 * self.k + 4 * self.shift

    def build(self, z):
        return (row(z, 1, 1) + arithmetic.sqrt(self.shift)) ** 2 + squares(z, 1, self.k - 1)

    def draw(self, rng, count, k, shift):
        return rng.noncentral_chisquare(k, max(shift, 0), count)


@public()
class StudentT(Law):
    def __init__(self, k):
        super().__init__(k)
        self.width = (self.parts[0] + 1).size

    def build(self, z):
        (k,) = self.parts
        return row(z, 1, 1) / arithmetic.sqrt(squares(z, 1, k) / k)

    def draw(self, rng, count, k):
        return rng.standard_t(k, count)


@public()
class FDist(Law):
    def __init__(self, k, m):
        super().__init__(k, m)
        self.width = (self.parts[0] + self.parts[1]).size

    def build(self, z):
        k, m = self.parts
        return (squares(z, 0, k) / k) / (squares(z, k, m) / m)

    def draw(self, rng, count, k, m):
        return rng.f(k, m, count)


def table(world, outcomes, term, count):
    """The term's entries at each outcome, a row for each."""
    return world.gather(outcomes(term), count).reshape(count, -1)


def standardised(values, weights):
    """Some combinations of the columns, with mean 0 and variance 1. Those that are constant are left out."""
    rng = np.random.default_rng(0)
    width = values.shape[1]
    mixed = values @ np.hstack([np.eye(width), rng.standard_normal((width, 3 * (width > 1)))])
    centred = mixed - weights @ mixed
    spread = np.sqrt(np.abs(weights @ centred**2))
    varies = spread > 1e-5 * (1 + np.abs(values).max(initial=0) / 100)
    return centred[:, varies] / spread[varies]


def differ(sample, reference):
    """The Kolmogorov–Smirnov test."""
    sample, reference = np.sort(sample), np.sort(reference)
    gap = max(
        np.abs(
            reference.searchsorted(sample, side) / len(reference) - sample.searchsorted(sample, side) / len(sample)
        ).max()
        for side in ("left", "right")
    )
    return gap > sqrt(log(2 / CHANCE) / 2 * (1 / len(sample) + 1 / len(reference)))


@public()
class Dist(Statement):
    stage = 1
    equation = True

    def __init__(self, term, law):
        self.term, self.law = as_term(term), law
        super().__init__(self.term, law)
        self.random = False
        self.in_range = All(*law.conditions())
        self.matched = All(*map(Eq, (E(self.term), Var(self.term)), law.moments()))

    def check_shapes(self):
        self.law.check_shapes()
        require(self.term.shape == self.law.shape, "the term and the law differ in shape")
        require(not self.law.random, "the parameters of a law are not random")

    def exists(self, world):
        AlmostSurely(Exists(self.term, *self.law.parts)).gap(world)
        gap = self.in_range.gap(world)
        world.need(gap < FAILS, "a parameter of a law is out of range")
        if gap > HOLDS:
            raise Unclear("a parameter of a law is at the edge of its range")

    def gap(self, world):
        self.exists(world)
        degree = world.degree(self.term)
        gap = self.matched.gap(world) if degree < inf else 0.0
        if gap >= FAILS:
            return gap
        if not isinstance(self.law, Normal):
            return max(gap, self.sampled(world))
        return max(gap, self.normal_moments(world) if degree <= 1 else self.sampled_normal(world))

    def normal_moments(self, world):
        """Of the laws that are linear in the noise, only the normal has these third and fourth moments."""
        outcomes, weights = world.cubature([self.term], 4)
        z = standardised(table(world, outcomes, self.term, len(weights)), weights)
        return distance((weights @ z**3)[None], np.zeros((1, 1))) + distance((weights @ z**4)[None], np.full((1, 1), 3))

    def sampled(self, world):
        sample = table(world, world.sample([self.term], SAMPLE), self.term, SAMPLE)[:, 0]
        parameters = [world(each).item() for each in self.law.parts]
        return float(differ(sample, self.law.draw(np.random.default_rng(1), 3 * SAMPLE, *parameters)))

    def sampled_normal(self, world):
        sample = table(world, world.sample([self.term], SAMPLE), self.term, SAMPLE) - world(self.law.mean).ravel()
        rng, variance = np.random.default_rng(1), world(self.law.variance).reshape(sample.shape[1], -1)
        for direction in (*np.eye(len(variance)), *rng.standard_normal((2, len(variance)))):
            spread, values = sqrt(abs(direction @ variance @ direction)), sample @ direction
            if differ(values / spread, rng.standard_normal(3 * SAMPLE)) if spread > 1e-5 else values.std() > FAILS:
                return 1.0
        return 0.0

    def residuals(self, world):
        return self.in_range.residuals(world) + self.matched.residuals(world)

    def construct(self, plan):
        plan.constraints += self.law.conditions()
        plan.normal |= self.term.symbols
        return self.law.width is not None and plan.give_law(self.term, self.law, self.law.width, self.law.build)

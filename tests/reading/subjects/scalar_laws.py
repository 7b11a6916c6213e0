"""The scalar laws, and what is known of any law at numbers: its support, density, distribution and quantiles."""

from functools import lru_cache
from math import comb, erfc, exp, inf, lgamma, log, pi, sqrt

import numpy as np
from mpmath import fp

from tests.reading.errors import Beyond, Missing, Unclear
from tests.reading.statements import Statement
from tests.reading.subjects.entries import row
from tests.reading.subjects.laws import Law, squares
from tests.reading.subjects.relations import Ge, Gt, Lt
from tests.reading.terms import as_term, operator, require, scalar
from tests.reading.vocabulary import public

COUNTS = ("Bernoulli", "Binomial", "Poisson")
MOST_COUNTS = 400


def log_beta(a, b):
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def support(name, a, b):
    """A law is its class's name, with its first and last parameters."""
    others = {"Normal": (-inf, inf), "StudentT": (-inf, inf), "Uniform": (a, b), "Binomial": (0, a)}
    return (0, 1) if name in ("Bernoulli", "BetaDist") else others.get(name, (0, inf))


def is_within(name, a, b, x):
    low, high = support(name, a, b)
    return low < x < high


def is_inside(name, a, b, x):
    low, high = support(name, a, b)
    return low <= x <= high and abs(x - round(x)) < 1e-9 if name in COUNTS else is_within(name, a, b, x)


def log_density(name, a, b, x):
    if name == "ChiSquared" and b:
        raise Beyond("a noncentral law")
    return {
        "Normal": lambda: -((x - a) ** 2) / (2 * b) - log(2 * pi * b) / 2,
        "StudentT": lambda: lgamma((a + 1) / 2) - lgamma(a / 2) - log(a * pi) / 2 - (a + 1) / 2 * log(1 + x * x / a),
        "ChiSquared": lambda: (a / 2 - 1) * log(x) - x / 2 - a / 2 * log(2) - lgamma(a / 2),
        "FDist": lambda: a / 2 * log(a * x / b) - (a + b) / 2 * log(1 + a * x / b) - log(x) - log_beta(a / 2, b / 2),
        "GammaDist": lambda: a * log(b * x) - log(x) - b * x - lgamma(a),
        "Exponential": lambda: log(a) - a * x,
        "BetaDist": lambda: (a - 1) * log(x) + (b - 1) * log(1 - x) - log_beta(a, b),
        "Uniform": lambda: -log(b - a),
        "Bernoulli": lambda: log(a if round(x) else 1 - a),
        "Binomial": lambda: log(comb(round(a), round(x))) + x * log(b) + (a - x) * log(1 - b),
        "Poisson": lambda: x * log(a) - a - lgamma(x + 1),
    }[name]()


def masses(name, a, b):
    counts = range(round(min(support(name, a, b)[1], MOST_COUNTS)) + 1)
    return ((k, exp(log_density(name, a, b, k))) for k in counts)


def distribution(name, a, b, x):
    low, high = support(name, a, b)
    if name in COUNTS:
        return sum(mass for k, mass in masses(name, a, b) if k <= x + 1e-9)
    if not low < x < high or (name == "Normal" and b == 0):
        return float(x >= (a if name == "Normal" else high))
    if name == "ChiSquared" and b:
        raise Beyond("a noncentral law")
    return {
        "Normal": lambda: erfc((a - x) / sqrt(2 * b)) / 2,
        "StudentT": lambda: 0.5 + np.sign(x) * fp.betainc(0.5, a / 2, 0, x * x / (a + x * x), regularized=True) / 2,
        "ChiSquared": lambda: fp.gammainc(a / 2, 0, x / 2, regularized=True),
        "FDist": lambda: fp.betainc(a / 2, b / 2, 0, a * x / (a * x + b), regularized=True),
        "GammaDist": lambda: fp.gammainc(a, 0, abs(b) * x, regularized=True),
        "Exponential": lambda: 1 - exp(-a * x),
        "BetaDist": lambda: fp.betainc(a, b, 0, x, regularized=True),
        "Uniform": lambda: (x - a) / (b - a),
    }[name]().real


@lru_cache(maxsize=4096)
def least_to_reach(name, a, b, level):
    if name in ("Exponential", "Uniform"):
        return -log(max(1 - level, 1e-300)) / a if name == "Exponential" else a + level * (b - a)
    if name in COUNTS:
        reached = 0
        return next((k for k, mass in masses(name, a, b) if (reached := reached + mass) >= level - 1e-12), MOST_COUNTS)
    low, high = -1.0, 1.0
    while distribution(name, a, b, low) >= level or distribution(name, a, b, high) < level:
        low, high = 2 * low, 2 * high
        if high > 200:
            raise Unclear("a quantile far out")
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if distribution(name, a, b, middle) >= level else (middle, high)
    return high


def at_numbers(world, function, law, *terms):
    """The function of a law's name, its parameters and these, at each outcome."""

    def safely(*numbers):
        try:
            return function(type(law).__name__, *numbers)
        except (ValueError, ZeroDivisionError, OverflowError, fp.NoConvergence) as fault:
            if world.strict:
                raise Unclear("a special function out of its range") from fault
            return np.nan

    values = [world(each) for each in (law.parts[0], law.parts[-1], *terms)]
    return np.vectorize(safely, otypes=[float])(*values)


@operator(lambda law, z: scalar(z))
def from_normal(world, law, z):
    return at_numbers(world, lambda name, a, b, x: least_to_reach(name, a, b, erfc(-x / sqrt(2)) / 2), law, z)


class ByQuantile(Law):
    def __init__(self, *parameters):
        super().__init__(*parameters)
        self.width = as_term(1).size

    def build(self, z):
        return from_normal(self, row(z, 1, 1))


@public()
class Bernoulli(ByQuantile):
    def conditions(self):
        return [Gt(self.parts[0], 0), Lt(self.parts[0], 1)]

    def draw(self, rng, count, q):
        return rng.binomial(1, q, count)


@public()
class Binomial(ByQuantile):
    def check_shapes(self):
        scalar(*self.parts)
        require(self.parts[0].size, "the number of trials is not a size")

    def conditions(self):
        return [Ge(self.parts[0], 1), Gt(self.parts[1], 0), Lt(self.parts[1], 1)]

    def draw(self, rng, count, trials, q):
        return rng.binomial(round(trials), q, count)


@public()
class Poisson(ByQuantile):
    def draw(self, rng, count, mean):
        return rng.poisson(mean, count)


@public()
class Exponential(ByQuantile):
    def draw(self, rng, count, rate):
        return rng.exponential(1 / rate, count)


@public()
class Uniform(ByQuantile):
    def conditions(self):
        return [Lt(*self.parts)]

    def draw(self, rng, count, low, high):
        return rng.uniform(low, high, count)


@public()
class BetaDist(Law):
    def __init__(self, a, b):
        super().__init__(a, b)
        self.width = (2 * self.parts[0] + 2 * self.parts[1]).size

    def build(self, z):
        a, b = self.parts
        return squares(z, 0, 2 * a) / squares(z, 0, 2 * a + 2 * b)

    def draw(self, rng, count, a, b):
        return rng.beta(a, b, count)


@public()
class Whole(Statement):
    def __init__(self, term):
        super().__init__(as_term(term))

    def check_shapes(self):
        scalar(*self.parts)

    def gap(self, world):
        value = world(self.parts[0])
        return float(np.abs(value - np.round(value)).max())


def need_law(world, law):
    if world.strict and any(condition.gap(world) > 1e-6 for condition in law.conditions()):
        raise Missing("a parameter of a law is out of range")

"""The source of all randomness: independent variables of mean 0 and variance 1, and rules to integrate over them."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product
from math import comb, prod

import numpy as np

from tests.reading.errors import Unclear
from tests.reading.sizes import ONE
from tests.reading.terms import Symbol

MOST_NODES = 70_000


@dataclass(frozen=True)
class Standard:
    """A law of mean 0 and variance 1: on two or three atoms or, with none, normal."""

    atoms: tuple = ()
    masses: tuple = ()

    def gauss(self, order):
        """Nodes and weights that are exact below degree 2 * order."""
        if not self.atoms:
            nodes, weights = np.polynomial.hermite_e.hermegauss(order)
            return nodes, weights / weights.sum()
        if order >= len(self.atoms):
            return np.array(self.atoms), np.array(self.masses)
        if order == 1:
            return np.zeros(1), np.ones(1)
        skew = np.dot(self.masses, np.power(self.atoms, 3))
        low, high = (skew - np.hypot(skew, 2)) / 2, (skew + np.hypot(skew, 2)) / 2
        return np.array([low, high]), np.array([high, -low]) / (high - low)

    def draw(self, rng, count):
        return rng.choice(self.atoms, count, p=self.masses) if self.atoms else rng.standard_normal(count)


def finite(atoms, odds):
    masses = np.array(odds) / sum(odds)
    centred = np.array(atoms) - masses @ atoms
    return Standard(tuple(centred / np.sqrt(masses @ centred**2)), tuple(masses))


NORMAL = Standard()
SIGN = finite([1, -1], [1, 1])
FINITE = (SIGN, finite([-1, 4], [4, 1]), finite([0, -1, 1], [2, 1, 1]), finite([0, -3, 1], [4, 1, 3]))


class Noise(Symbol):
    """A column of independent variables with one standard law. Rules visit every atom of an `enumerated` one."""

    def __init__(self, name, length, law, *, enumerated=False):
        super().__init__(name, (length, ONE), random=True)
        self.law, self.enumerated = law, enumerated


def tensor(rules):
    """The product of rules, each a pair of nodes and weights."""
    if prod(len(weights) for _, weights in rules) > MOST_NODES:
        raise Unclear("a mean needs too many nodes")
    nodes, weights = np.zeros((1, 0)), np.ones(1)
    for more, masses in rules:
        more = more.reshape(len(masses), -1)
        nodes = np.hstack([np.repeat(nodes, len(masses), axis=0), np.tile(more, (len(weights), 1))])
        weights = np.outer(weights, masses).ravel()
    return nodes, weights


@cache
def sparse_grid(laws, level):
    """Smolyak's rule, which is exact for polynomials of total degree up to 2 * level + 1."""
    if not laws:
        return tensor([])
    if comb(len(laws) + level, level) * 2**level > MOST_NODES:
        raise Unclear("a mean needs too many nodes")
    rules = {(law, extra): law.gauss(extra + 1) for law in set(laws) for extra in range(1, level + 1)}
    grid = Counter()
    for total in range(level + 1):
        factor = (-1) ** (level - total) * comb(len(laws) - 1, level - total)
        for raised in map(Counter, combinations_with_replacement(range(len(laws)), total)):
            for choice in product(*(zip(*rules[laws[k], extra], strict=True) for k, extra in raised.items())):
                node = [0.0] * len(laws)
                for k, (x, _) in zip(raised, choice, strict=True):
                    node[k] = x
                grid[tuple(node)] += factor * prod(weight for _, weight in choice)
    return np.array(list(grid)), np.array(list(grid.values()))


@cache
def full_grid(laws, order):
    """Every atom of the finite laws, and `order` nodes of each normal one."""
    return tensor([law.gauss(len(law.atoms) or order) for law in laws])

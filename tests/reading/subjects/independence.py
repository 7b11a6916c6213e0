"""Independence, independent copies, and conditional normal laws."""

from itertools import combinations
from math import log, sqrt

import numpy as np

from tests.reading.errors import Beyond
from tests.reading.statements import All, AlmostSurely, Exists, Statement
from tests.reading.subjects.calculus import at
from tests.reading.subjects.entries import row, rows, spans
from tests.reading.subjects.laws import CHANCE, SAMPLE, Dist, Normal, standardised, table
from tests.reading.subjects.matrices import stacked, vec
from tests.reading.subjects.moments import Cov
from tests.reading.terms import Index, Lambda, as_term, require
from tests.reading.vocabulary import public


def as_column(terms):
    """A term, or a list of them, as one column."""
    return stacked(*map(vec, terms)) if isinstance(terms, list | tuple) else vec(terms)


def dependence_in_moments(world, left, right):
    """Between terms that are linear in the noise, dependence shows in the moments up to the fourth."""
    outcomes, weights = world.cubature([left, right], 4)
    u, v = (standardised(table(world, outcomes, term, len(weights)), weights) for term in (left, right))
    u, v = (np.hstack([z, z**2 - 1]) for z in (u, v))
    return float(np.abs(u.T @ (weights[:, None] * v)).max(initial=0))


def waves(values):
    """Bounded smooth functions of the values, standardised: the real and imaginary parts of exp(it'x)."""
    weights = np.full(len(values), 1 / len(values))
    z = standardised(values, weights)
    z = z - np.median(z[:500], axis=0)
    z = z / np.maximum(np.quantile(np.abs(z[:500]), 0.7, axis=0), 1e-3)
    waves = np.hstack([np.sin(z.astype(np.float32)), np.cos(z.astype(np.float32))]).astype(float)
    waves -= waves.mean(axis=0)
    spread = waves.std(axis=0)
    return waves[:, spread > 0.1] / spread[spread > 0.1]


def dependence_in_sample(world, left, right):
    outcomes = world.sample([left, right], SAMPLE)
    u, v = (waves(table(world, outcomes, term, SAMPLE)) for term in (left, right))
    return float(np.abs(u.T @ v / SAMPLE).max(initial=0) > sqrt(2 * log(100 / CHANCE) / SAMPLE))


@public()
class Independent(Statement):
    def __init__(self, *terms):
        super().__init__(*(as_column(each) if isinstance(each, list | tuple) else as_term(each) for each in terms))
        self.random = False

    def splits(self):
        """Mutual independence: each term is independent of all those before it, together."""
        return [(as_column(self.parts[:k]), vec(self.parts[k])) for k in range(1, len(self.parts))]

    def exists(self, world):
        AlmostSurely(Exists(*self.parts)).gap(world)

    def gap(self, world):
        self.exists(world)
        gap = 0.0
        for left, right in self.splits():
            if set(world.noise(left)) & set(world.noise(right)):
                linear = max(world.degree(left), world.degree(right)) <= 1
                gap = max(gap, (dependence_in_moments if linear else dependence_in_sample)(world, left, right))
        return gap

    def residuals(self, world):
        shared = [pair for pair in self.splits() if set(world.noise(pair[0])) & set(world.noise(pair[1]))]
        return [world(Cov(*pair)) for pair in shared]

    def construct(self, plan):
        plan.apart += [(left.symbols, right.symbols) for left, right in combinations(self.parts, 2)]
        return False


class IID(Statement):
    stage = 1
    equation = True

    def __init__(self, term, law):
        self.term, self.law = as_term(term), law
        self.each = Dist(term, law)
        super().__init__(self.term, law)
        self.over, self.random = self.term.indices, False
        self.symbols -= set(self.over)

    def check_shapes(self):
        require(not self.each.fault, self.each.fault)
        require(self.term.indices and not self.law.indices, "the term needs an index, and the law has none")

    def substitute(self, mapping):
        inner = mapping | {index: index.copy(mapping) for index in self.over if index not in mapping}
        return IID(*(part.substitute(inner) for part in self.parts))

    def written_out(self, world):
        members = []
        for place in world.each(*self.over):
            members.append(self.term)
            for index in reversed(self.over):
                members[-1] = at(members[-1], index, place.whole(index))
        return All(*(Dist(member, self.law) for member in members), Independent(*members))

    def exists(self, world):
        self.written_out(world).exists(world)

    def gap(self, world):
        return self.written_out(world).gap(world)

    def residuals(self, world):
        return self.written_out(world).residuals(world)

    def construct(self, plan):
        plan.constraints += self.law.conditions()
        plan.normal |= self.term.symbols
        if self.term.operator is not row or self.law.width is None:
            return False
        whole, index, first = self.term.parts
        width = as_term(self.law.width)

        def build(z):
            k = Index("k", 1, width)
            own = rows(Lambda(k, row(z, (index - first) * width + k, 1)))
            return rows(Lambda(index, self.law.build(own)))

        return spans(index, whole, first) and plan.give_law(whole, self.law, index.length * self.law.width, build)


class Conditional(Statement):
    """u given v is normal about m just when m is a function of v, and u − m is normal and independent of v."""

    stage = 1
    equation = True

    def __init__(self, term, law, given):
        self.term, self.law, self.given = term, law, given
        super().__init__(term, law, given)
        self.random = False
        self.deviation = Dist(term - law.mean, Normal(0, law.variance))
        self.split = All(self.deviation, Independent(term - law.mean, given))
        self.fault = self.fault or self.split.fault

    def exists(self, world):
        self.split.exists(world)

    def gap(self, world):
        self.exists(world)
        if not self.mean_is_known(world):
            raise Beyond("a conditional mean that may not be a function of what is given")
        return self.split.gap(world)

    def mean_is_known(self, world):
        given = {
            part.key for each in self.given.walk() if getattr(each, "operator", None) is vec for part in each.parts
        }

        def written_in_given(node):
            return node.key in given or not node.random or (node.parts and all(map(written_in_given, node.parts)))

        outcomes = world.sample([self], 200)
        mean, known = (table(world, outcomes, term, 200) for term in (self.law.mean, self.given))
        known = np.hstack([known, np.ones((200, 1))])
        return written_in_given(self.law.mean) or np.allclose(known @ np.linalg.lstsq(known, mean)[0], mean)

    def residuals(self, world):
        return self.split.residuals(world)

    def construct(self, plan):
        plan.constraints += self.law.conditions()
        plan.normal.add(self.term)
        if not plan.give_law(self.term, self.law, self.law.width, self.law.build):
            plan.normal |= self.symbols
            return False
        plan.conditional.append((self.term, self.given.symbols))
        return True

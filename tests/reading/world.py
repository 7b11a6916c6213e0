"""Evaluation of terms in an instance.

A value is an array with a matrix on its last two axes. Whatever needs many evaluations (the nodes of a mean, the
stencil of a derivative, a sample) opens a world with one more axis in front, and broadcasting does the rest.
"""

import gc
from contextlib import contextmanager
from itertools import product
from math import inf, prod

import numpy as np

from tests.reading.errors import Missing, Unclear
from tests.reading.noise import Noise, full_grid, sparse_grid, tensor
from tests.reading.numerics import cancelled
from tests.reading.terms import Lambda, Symbol, Term

MOST_ENTRIES = 400_000  # outcomes times points, of one evaluation
MOST_WORK = 8_000_000  # entries computed, for one instance
WORK_OF_A_CALL = 500


class Work:
    """Counted, so that means within means within a projection give up alike on every machine."""

    done = 0
    limit = inf

    @classmethod
    @contextmanager
    def limited(cls):
        cls.limit = cls.done + MOST_WORK
        try:
            yield
        finally:
            if cls.limit - cls.done < MOST_WORK / 2:
                gc.collect()  # worlds hold their arrays in cycles
            cls.limit = inf

    @classmethod
    def add(cls, value):
        cls.done += value.size + WORK_OF_A_CALL
        if cls.done > cls.limit:
            raise Unclear("it takes too long")


class World:
    """Values for some symbols, on top of a parent. A term is evaluated, once, in the outermost world that fixes it.

    A world that is not `strict` serves projection and large samples: it neither checks existence nor rounds to 0.
    """

    def __init__(self, plan, values, *, parent=None, depth=0, strict=True, seed=0, outcomes=False):
        self.plan, self.values, self.parent, self.outcomes = plan, values, parent, outcomes
        self.depth, self.strict, self.seed = depth, strict, seed
        self.root = parent.root if parent else self
        self.known, self.doubts = {}, parent.doubts if parent else []
        self.errors = parent.errors if parent else []  # bounds on those of estimates from samples
        # Tied symbols are computed in `bare`, where no binder is seen: a derivative holds them fixed.
        if parent and not outcomes:
            self.bare = parent.bare
        elif parent and parent is not self.root:
            self.bare = self.root.child(values, depth=depth, strict=strict, outcomes=True)
        else:
            self.bare = self

    def child(self, values, **changes):
        settings = {"depth": self.depth, "strict": self.strict, "seed": self.seed} | changes
        return World(self.plan, values, parent=self, **settings)

    def __call__(self, term):
        world = self
        while world.parent and not (term.random if world.outcomes else not term.symbols.isdisjoint(world.values)):
            world = world.parent
        if term not in world.known:
            value = term.value(world)
            Work.add(value)
            if world.strict and not np.isfinite(value).all():
                raise Unclear("a value overflows")
            world.known[term] = value
        return world.known[term]

    def symbol(self, symbol):
        if symbol in self.values:
            return self.values[symbol]
        if symbol in self.root.values:
            return self.root.values[symbol]
        return self.bare(self.plan.ties[symbol])

    def whole(self, term):
        value = self(term)
        number = round(float(value.flat[0]))
        if self.strict and np.abs(value - number).max() > 1e-9:
            raise Missing("not a whole number")
        return number

    def length(self, size):
        length = size.at(self.whole)
        if length < 0:
            raise Missing("a negative size")
        return length

    def shape(self, term):
        return tuple(map(self.length, term.shape))

    def need(self, condition, otherwise):
        if self.strict and not np.all(condition):
            raise Missing(otherwise)

    def doubt(self, *terms):
        """Their moment exists here, on a finite law, but may not on others. A failure is still a failure."""
        self.doubts.append(tuple(term.key for term in terms))

    def cancel(self, value, magnitude):
        """`magnitude` is a function, since only a strict world needs it."""
        return cancelled(value, magnitude()) if self.strict else value

    def rng(self):
        return np.random.default_rng(self.seed)

    # Binders

    def each(self, *indices):
        """A world for each value of the indices."""
        if not indices:
            yield self
            return
        index, *others = indices
        for k in range(self.whole(index.first), self.whole(index.last) + 1):
            yield from self.child({index: np.full((1, 1), float(k))}).each(*others)

    def moved(self, changes, depth):
        """The world in which some symbols have new values, and all that is tied to them has followed."""
        chain, world = [], self
        while world:
            chain.append(world.values)
            world = world.parent
        values = {key: each for layer in reversed(chain) for key, each in layer.items()}
        moved = World(self.plan, values | changes, depth=depth, strict=self.strict, seed=self.seed)
        moved.doubts, moved.errors = self.doubts, self.errors
        return moved

    def spread(self, matrices):
        """A list of matrices, laid along a new axis."""
        return matrices.reshape(len(matrices), *[1] * self.depth, *matrices.shape[1:])

    def gather(self, value, count):
        """A value of a world one axis deeper, with that axis written out."""
        value = value.reshape((1,) * (self.depth + 3 - value.ndim) + value.shape)
        return np.broadcast_to(value, (count, *value.shape[1:]))

    # Outcomes

    def noise(self, *nodes):
        reached = self.plan.reach(frozenset().union(*(node.symbols for node in nodes)))
        return sorted((s for s in reached if isinstance(s, Noise)), key=lambda s: (s.enumerated, s.serial))

    def laws(self, noise):
        return tuple(each.law for each in noise for _ in range(self.length(each.shape[0])))

    def breadth(self):
        """How many evaluations its axes hold already."""
        own = max((prod(value.shape[:-2]) for value in self.values.values()), default=1)
        outer = self.parent.breadth() if self.parent else 1
        return own * outer if self.outcomes else max(own, outer)

    def at_outcomes(self, noise, nodes, strict=True):
        """The world whose new axis runs over the rows of `nodes`, which hold the entries of the noise in turn."""
        if self.depth and len(nodes) * self.breadth() > MOST_ENTRIES:
            raise Unclear("too many outcomes at once")
        ends = np.cumsum([self.length(each.shape[0]) for each in noise], dtype=int)
        columns = np.split(nodes, ends, axis=1)[:-1]
        values = {each: self.spread(part[..., None]) for each, part in zip(noise, columns, strict=True)}
        return self.child(values, depth=self.depth + 1, strict=self.strict and strict, outcomes=True)

    def cubature(self, terms, degree):
        """Outcomes and weights that give the exact mean of a polynomial of this degree."""
        noise = self.noise(*terms)
        grid = sparse_grid(self.laws(each for each in noise if not each.enumerated), int(degree) // 2)
        nodes, weights = tensor([grid, full_grid(self.laws(each for each in noise if each.enumerated), 0)])
        return self.at_outcomes(noise, nodes), weights

    def sample(self, terms, count):
        """Independent draws. A null set is never met, so existence is not checked."""
        noise, rng = self.noise(*terms), self.rng()
        draws = np.array([law.draw(rng, count) for law in self.laws(noise)]).reshape(-1, count).T
        return self.at_outcomes(noise, draws, strict=False)

    def support(self, *nodes, tails=False):
        """Outcomes at which all that holds almost surely must hold: each atom, if they are few, or else some."""
        noise, rng = self.noise(*nodes), self.rng()
        laws, count = self.laws(noise), 96 if tails else 16
        if all(law.atoms for law in laws) and prod(len(law.atoms) for law in laws) <= (2187 if tails else 81):
            return self.at_outcomes(noise, np.array(list(product(*(law.atoms for law in laws)))))
        scales = np.resize([1, 1, 3, 30, 1000] if tails else [1], count)
        draws = [rng.choice(law.atoms, count) if law.atoms else scales * law.draw(rng, count) for law in laws]
        for draw, law in zip(draws, laws, strict=True):
            draw[: len(law.atoms)] = law.atoms  # the outcomes at which all entries agree are the degenerate ones
        return self.at_outcomes(noise, np.array(draws).T)

    def degree(self, term):
        return Degree(self.plan)(term)


class Degree:
    """An upper bound on a term's degree as a polynomial in the noise; infinite if it may be none."""

    def __init__(self, plan, bound=(), averaged=False):
        self.plan, self.bound, self.averaged = plan, dict(bound), averaged
        self.known = dict(self.bound)

    def __call__(self, term):
        if term not in self.known:
            self.known[term] = self._of(term)
        return self.known[term]

    def _of(self, term):
        if (self.averaged or not term.random) and term.symbols.isdisjoint(self.bound):
            return 0
        if isinstance(term, Noise):
            return int(not term.enumerated)
        if isinstance(term, Symbol):
            return Degree(self.plan)(self.plan.ties[term]) if term.random else 0
        if isinstance(term, Lambda):
            return self.of_call(term, 0)
        if not isinstance(term, Term):  # an event, or a law
            return max(map(self, term.parts), default=0)
        return term.operator.degree(self, *term.parts)

    def of_call(self, function, degree):
        return Degree(self.plan, self.bound | {function.variable: degree}, self.averaged)(function.body)

    def under_mean(self):
        return Degree(self.plan, self.bound, averaged=True)

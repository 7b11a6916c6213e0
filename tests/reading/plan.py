"""How an instance is put together: which symbols are computed from others, and which are left to be drawn.

A symbol that an assumption solves for is *tied* to a term. Every other random symbol is tied to noise:
mean + loadings @ noise, or whatever its law builds from that. What no tie meets is left as a constraint.
"""

import numpy as np

from tests.reading.noise import FINITE, NORMAL, SIGN, Noise
from tests.reading.sizes import ONE
from tests.reading.statements import AlmostSurely, Assumed, Exists
from tests.reading.subjects.arithmetic import sqrt, subtract
from tests.reading.subjects.entries import row
from tests.reading.subjects.matrices import I, stacked
from tests.reading.subjects.relations import Ge, Gt
from tests.reading.terms import Node, Symbol, operator, same


class Loadings(Symbol):
    """The weights of a random symbol on the noise. Its own noise comes first."""


@operator(same)
def orthonormal_rows(world, A):
    U, _, Vt = np.linalg.svd(world(A), full_matrices=False)
    return world.cancel(U @ Vt, lambda: 1e-3)


@operator(lambda entries, like: like.shape, degree=lambda degree, entries, like: degree(entries))
def shaped_like(world, entries, like):
    return world(entries).reshape(*world(entries).shape[:-2], *world.shape(like))


def is_centred(term):
    return term.operator is subtract and not term.parts[1].random


class Plan:
    def __init__(self, symbols, assumptions, premises, rng):
        self.assumptions, self.rng = assumptions, rng
        self.ties = {}
        self.on_the_right = set()  # what was tied from the right side of its equation
        self.constraints = [Gt(symbol, 0) for symbol in symbols if symbol.positive]
        self.moments = {}  # (symbol, "mean" or "variance") -> term
        self.laws = {}  # symbol -> how many standard normal variables it takes, and how it is built from them
        self.normal = set()  # symbols that must be made of normal noise
        self.apart = []  # pairs of sets of symbols that are to share no noise
        self.conditional = []  # a symbol, and those with which its own noise is to share nothing
        self._needs, self._reserved = {}, ()
        # An equation between random terms is solved, if it can be, for a symbol that has no law of its own.
        lawful = frozenset().union(*(each.symbols for each in assumptions if each.equation and each.stage))
        for assumption in sorted(assumptions, key=lambda each: each.stage):
            choices = (lawful, ()) if assumption.stage == 0 else ((),)
            if not any(self._construct(assumption, reserved) for reserved in choices):
                self.constraints.append(assumption)
        for premise in premises:
            is_of_moments = not premise.random and any(symbol.random for symbol in premise.symbols)
            if is_of_moments or not premise.equation:  # any other equation that is only supposed ties nothing
                premise.construct(self)
        self._tie_to_noise([each for each in symbols if each.random and each not in self.ties], rng)
        self.constraints += [Assumed(Exists(term)) for term in self.ties.values()]

    def _construct(self, assumption, reserved):
        self._reserved = reserved
        return assumption.construct(self)

    def reach(self, symbols):
        """The symbols, and all that they are computed from."""
        reached, waiting = set(symbols), list(symbols)
        while waiting:
            new = self._needs.get(waiting.pop(), frozenset()) - reached
            reached |= new
            waiting += new
        return reached

    def _depend(self, symbol, node):
        """Let the symbol be computed from the node, unless that goes in a circle."""
        if not isinstance(symbol, Symbol) or symbol in self.ties or symbol in self.laws:
            return False
        if node.indices or symbol in self.reach(node.symbols):
            return False
        self._needs[symbol] = self._needs.get(symbol, frozenset()) | node.symbols
        return True

    def define(self, symbol, term):
        taken = (symbol, "mean") in self.moments or (symbol, "variance") in self.moments
        if taken or symbol in self._reserved or (term.random and not symbol.random) or not self._depend(symbol, term):
            return False
        self.ties[symbol] = term
        return True

    def give(self, symbol, moment, term):
        if is_centred(symbol):
            symbol, centre = symbol.parts
            term = term + centre if moment == "mean" else term
        if not symbol.random or term.random or (symbol, moment) in self.moments or not self._depend(symbol, term):
            return False
        self.moments[symbol, moment] = term
        if moment == "variance":
            self.constraints.append(Ge(term, 0))
        return True

    def give_given(self, symbol, moment, term, given):
        """A conditional moment, which may be random: the symbol's own noise shares nothing with what is given."""
        if not symbol.random or (symbol, moment) in self.moments or symbol in given.symbols:
            return False
        if not self._depend(symbol, term):
            return False
        self.moments[symbol, moment] = term
        self.constraints += [AlmostSurely(Ge(term, 0))] * (moment == "variance")
        self.conditional.append((symbol, given.symbols))
        return True

    def give_law(self, symbol, law, width, build):
        if is_centred(symbol):
            symbol, centre = symbol.parts
            return self.give_law(symbol, Node("centred", law, centre), width, lambda z: centre + build(z))
        taken = (symbol, "mean") in self.moments or (symbol, "variance") in self.moments
        if taken or not symbol.random or not self._depend(symbol, law):
            return False
        self.laws[symbol] = width, build
        return True

    def _tie_to_noise(self, symbols, rng):
        normal = self.reach(self.normal)
        own = {}
        for symbol in symbols:
            law = NORMAL if symbol in normal or rng.random() < 0.15 else FINITE[rng.integers(len(FINITE))]
            width = self.laws[symbol][0] if symbol in self.laws else symbol.shape[0] * symbol.shape[1]
            own[symbol] = Noise(f"noise of {symbol.name}", width, law)
        sources = self._share(own, normal, rng)
        for symbol in symbols:
            noise = stacked(*(own[source] for source in sources[symbol]))
            loadings = Loadings(f"loadings of {symbol.name}", (own[symbol].shape[0], noise.shape[0]))
            whiten = symbol in self.laws or (symbol, "variance") in self.moments
            term = (orthonormal_rows(loadings) if whiten else loadings) @ noise
            if own[symbol].law is NORMAL and len(sources[symbol]) > 1 and rng.random() < 0.3:
                # A random sign leaves it normal, and uncorrelated with the others, but not jointly normal with them.
                term = Noise(f"sign of {symbol.name}", ONE, SIGN, enumerated=True) * term
            scales = [own[other] for other in symbols if other.is_given and not symbol.is_given]
            is_free = len(sources[symbol]) == 1 or (symbol, "mean") not in self.moments
            if scales and is_free and not whiten and symbol not in normal and rng.random() < 0.5:
                # Its spread, and its mean if it shares noise, then change with what is given.
                term = (1 + row(scales[rng.integers(len(scales))], 1, 1)) * term
            self.ties[symbol] = self._shaped(symbol, term)
            self._needs[symbol] = self.ties[symbol].symbols

    def _shaped(self, symbol, term):
        if symbol in self.laws:
            return self.laws[symbol][1](term)
        mean = self.moments.get((symbol, "mean")) or Symbol(f"mean of {symbol.name}", symbol.shape)
        if symbol.shape[1] != ONE:
            return mean + shaped_like(term, mean)
        return mean + sqrt(self.moments.get((symbol, "variance")) or I(symbol.shape[0])) @ term

    def _share(self, own, normal, rng):
        """For each symbol, those whose noise it takes: most that it may, so that nothing is independent by accident."""
        apart = [(self.reach(left), self.reach(right)) for left, right in self.apart]
        apart += [({symbol}, self.reach(given)) for symbol, given in self.conditional]
        rivals = {symbol: set() for symbol in own}
        for left, right in (*apart, *(pair[::-1] for pair in apart)):
            for symbol in left & set(own):
                rivals[symbol] |= right & set(own) - {symbol}
        sources = {symbol: [symbol] for symbol in own}
        pairs = [(taker, giver) for taker in own for giver in own if taker is not giver]
        for k in rng.permutation(len(pairs)):
            taker, giver = pairs[k]
            fits = taker not in normal or own[giver].law is NORMAL
            fits &= not taker.is_given or (giver.is_given and giver < taker and rng.random() < 0.5)
            if fits and not any(giver in sources[rival] for rival in rivals[taker]) and rng.random() < 0.85:
                sources[taker].append(giver)
        return sources

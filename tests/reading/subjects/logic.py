"""And, if–then, if and only if, and almost surely."""

from itertools import combinations

import numpy as np

from tests.reading.errors import Beyond
from tests.reading.numerics import ASSUMED, FAILS, UNSURE
from tests.reading.statements import All, AlmostSurely, AtEveryIndex, Exists, Goal, Statement, conjuncts
from tests.reading.subjects.laws import Dist
from tests.reading.subjects.relations import Gt, Ne
from tests.reading.terms import Whole
from tests.reading.vocabulary import public

public()(All)
public()(AlmostSurely)


def picks_indices(premise):
    """Whether it compares indices, or fails where two are equal. Then the conclusion shares them."""
    if premise.indices and all(isinstance(symbol, Whole) for symbol in premise.symbols):
        return True
    sides = (premise.substitute({i: j}).parts for i, j in combinations(premise.indices, 2))
    return isinstance(premise, Ne | Gt) and any(left.key == right.key for left, right in sides)


def terms_of(premise):
    """What must exist. A law in a premise is supposed to."""
    return [premise.term] if isinstance(premise, Dist) else [premise]


@public()
class Implies(Statement):
    """A claimed implication becomes goals, whose premises are solved for. The rest serves one that is assumed."""

    def __init__(self, premise, conclusion):
        if premise.indices and not any(map(picks_indices, conjuncts(premise))):
            premise = All(*(AtEveryIndex(part) if part.indices else part for part in conjuncts(premise)))
        super().__init__(premise, conclusion)
        self.premise, self.conclusion = premise, conclusion

    def goals(self):
        premises = conjuncts(self.premise)
        # A premise may speak of what the ones before it make exist.
        existence = [Goal(tuple(premises[:k]), Exists(*terms_of(premise))) for k, premise in enumerate(premises)]
        return existence + [Goal((*premises, *goal.premises), goal.conclusion) for goal in self.conclusion.goals()]

    def gap(self, world):
        if self.premise.random:
            raise Beyond("an assumed implication with a random premise")
        gap = self.premise.gap(world)
        return 0.0 if gap >= FAILS else self.conclusion.gap(world) if gap <= ASSUMED else UNSURE

    def exists(self, world):
        self.premise.exists(world)

    def residuals(self, world):
        # Half of the instances are to meet the conclusion; the others are kept if they miss the premise.
        return self.conclusion.residuals(world) if world.seed % 2 else [np.zeros((1, 1))]


@public()
def Iff(left, right):
    return All(Implies(left, right), Implies(right, left))

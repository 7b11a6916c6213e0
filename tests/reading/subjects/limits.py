"""Limits, judged by simulating the term at two huge sizes."""

from collections import Counter

import numpy as np

from tests.reading.errors import Beyond, Missing, Unclear
from tests.reading.handout import claim
from tests.reading.instances import instance, setting
from tests.reading.judge import FALSE, MISSING, NO_INSTANCE, TRUE, UNDECIDED, Search, Verdict
from tests.reading.simulation import REPETITIONS, Simulation, counts_rows, is_long, moves, name, runs, sequence_of
from tests.reading.statements import All, Assumed, AtEveryIndex, Exists, Goal, Statement
from tests.reading.subjects.laws import Law, Normal
from tests.reading.subjects.matrices import fitted
from tests.reading.subjects.moments import E, Var
from tests.reading.subjects.relations import Eq, Le
from tests.reading.terms import Dimension, Index, Term, as_term, require, same
from tests.reading.vocabulary import public

SIZES = (10**6, 10**10)
TRIALS, FEWEST = 60, 1
COST = 4  # of a simulation, in instances
STANDARD_ERRORS = 6
LARGEST_DISTANCE = (
    0.09  # between two cdfs of one law, from samples of REPETITIONS; chance passes it once in ten million
)
ROWS_ARE_APART = ("IID", "Sample", "Independent")


class Limit(Statement):
    """At one size, it says only that its target exists."""

    def __init__(self, term, n, *target):
        self.term, self.n, self.target = term, n, target[0] if target else None
        super().__init__(term, n, *target)
        self.random = False

    def check_shapes(self):
        require(not runs(self.term, self.n), "the term has a row for each of n")
        if self.target is not None:
            require(not moves(self.target, self.n), "the target changes with n")
            same(self.term, self.target)
        if isinstance(self.target, Law):
            self.target.check_shapes()
            require(not self.target.random, "the law is random")

    @property
    def at_one_size(self):
        if isinstance(self.target, Law):
            return All(Exists(*self.target.parts), *self.target.conditions())
        return Exists(*self.parts[2:])

    def gap(self, world):
        return Assumed(self.at_one_size).gap(world)

    def residuals(self, world):
        return Assumed(self.at_one_size).residuals(world)

    def exists(self, world):
        self.gap(world)

    def of_one_row(self):
        """What is likely to make it true."""
        if self.target is None or any(sequence_of(node, self.n) for node in self.term.walk()):
            return []
        if isinstance(self.target, Normal):
            return [Eq(E(self.term), self.target.parts[0]), Eq(Var(self.term), self.target.parts[1])]
        return [] if isinstance(self.target, Law) else [Eq(E(self.term), self.target)]

    def holds(self, small, large):
        if self.target is None:
            before, after = (_reach(each(self.term)) for each in (small, large))
            return _decided(after <= 2 * before + 1e-4, after > 5 * before)
        if isinstance(self.target, Law):
            return _have_one_law(large(self.term), large.drawn(self.target))
        before, after = (_reach(each(self.term) - each(self.target)) for each in (small, large))
        return _decided(after < 1e-3 or after < before / 3, after > 0.01 and after > 0.8 * before)

    def search(self, step, goal):
        return Simulations(step, goal)


def _decided(holds, fails):
    if not (holds or fails):
        raise Unclear("the simulation does not tell")
    return bool(holds)


def _reach(values):
    if not np.isfinite(values).all():
        raise Unclear("a value overflows")
    return np.quantile(np.abs(values).max(axis=(-1, -2)), 0.95)


def _have_one_law(first, second):
    """By each entry, and one sum of them."""
    first, second = (np.broadcast_to(x, (REPETITIONS, *x.shape[-2:]))[..., 0] for x in (first, second))
    _reach(first[..., None])
    for weights in (*np.eye(first.shape[1]), np.arange(1, first.shape[1] + 1)):
        x, y = first @ weights, second @ weights
        for a, b in ((x, y), ((x - x.mean()) ** 2, (y - y.mean()) ** 2)):
            if abs(a.mean() - b.mean()) > STANDARD_ERRORS * np.sqrt((a.var() + b.var()) / REPETITIONS) + 1e-3:
                return False
        grid = np.quantile(y, np.linspace(0.02, 0.98, 49)) + 1e-3
        if y.std() > 0.1 and np.abs((x[:, None] < grid).mean(0) - (y[:, None] < grid).mean(0)).max() > LARGEST_DISTANCE:
            return False
    return True


class Simulations:
    """The trials of one limit."""

    def __init__(self, step, goal):
        self.claim, self.n = goal.conclusion, goal.conclusion.n
        self.stated = [*step.assumptions, *map(AtEveryIndex, goal.premises)]
        self.limits = [each.statement for each in self.stated if isinstance(each.statement, Limit)]
        self.others = [each for each in self.stated if not isinstance(each.statement, Limit)]
        self.tally, self.beyond = Counter(), None

    def verdict(self, enough):
        if reason := self.unread():
            return Verdict(UNDECIDED, reason)
        used = frozenset().union(self.claim.symbols, *(each.symbols for each in self.stated))
        sizes = [Le(size, 2) for size in sorted(used) if isinstance(size, Dimension)]
        likely = [each for limit in self.limits for each in limit.of_one_row()]
        asked = setting(used, [*map(Assumed, self.stated), *map(Assumed, [Eq(self.n, 1), *sizes, *likely])])
        for trial in range(TRIALS):
            if (failure := self.attempt(asked, trial)) or self.tally["held"] >= enough / COST:
                break
        if failure or self.tally["held"] >= FEWEST:
            return failure or Verdict(TRUE, "by simulation")
        return Verdict(UNDECIDED, self.beyond) if self.beyond else Verdict(NO_INSTANCE)

    def unread(self):
        """An assumption that holds of one row must hold of any number of independent ones."""
        for each in self.others:
            terms = (part for part in each.statement.parts if not isinstance(part, Index))
            if any(counts_rows(part, self.n) for part in terms):
                return "an assumption counts the rows"
            if any(sequence_of(node, self.n) for node in each.walk()) and self.limits:
                return "a sequence has to meet an assumption at each size"
            is_uncorrelated = (
                name(each.statement.parts[0]) == "covariance" and getattr(each.statement.parts[1], "number", 1) == 0
            )
            if sum(self.n in index.symbols for index in each.over) > 1 and not is_uncorrelated:
                return "an assumption is about two rows"
        return None

    @property
    def may_share(self):
        """Whether all rows may be one draw."""
        return not any(
            type(each.statement).__name__ in ROWS_ARE_APART
            or len(each.over) > 1
            or any(is_long(node, self.n) and not hasattr(node, "family") for node in each.walk())
            for each in self.others
        )

    def attempt(self, asked, trial):
        try:
            if (found := instance(asked, trial)) is None:
                return None
            shared = self.may_share and trial % 2 == 1
            truth = self.truth(found.world(trial), trial, shared)
            if truth in (FALSE, MISSING) and self.truth(found.world(trial), trial + 999, shared) == truth:
                return Verdict(truth, f"at {found.describe(self.claim.symbols)}{', shared' * shared}")
            self.tally["held"] += (truth == TRUE) * (1 if found.projected else 0.25)
        except (Beyond, Unclear, np.linalg.LinAlgError) as reason:
            self.beyond = str(reason)
        return None

    def truth(self, world, seed, shared):
        """None if the assumed limits fail."""
        pair = [Simulation(world, self.n, size, seed, shared=shared) for size in SIZES]
        try:
            for simulation in pair:
                for limit in sorted(self.limits, key=lambda each: not isinstance(each.target, Law)):
                    _meet(limit, simulation)
            if not all(limit.holds(*pair) for limit in self.limits):
                return None
        except Missing:
            return None
        try:
            for at in world.each(*self.claim.indices):
                if self.claim.gap(at) > 1e-6:
                    return MISSING
            if self.claim.indices:
                raise Beyond("a limit has a free index")
            return TRUE if self.claim.holds(*pair) else FALSE
        except Missing as reason:
            if "member" in str(reason):
                raise Beyond("a member past the first") from reason
            return MISSING


def _meet(limit, simulation):
    """Solve for a sequence in which the term is affine, so that the term is near its target."""
    n, term = limit.n, limit.term
    members = [node for node in term.walk() if (store := sequence_of(node, n)) and store not in simulation.sequences]
    if not members or limit.target is None or members[0].shape != term.shape:
        return
    member = members[0]

    def at(value):
        simulation.sequences[member.parts[0]], simulation.known = value, {}
        return simulation(term)

    own = simulation.base(member)
    is_law = isinstance(limit.target, Law)
    wanted = simulation.drawn(limit.target) if is_law else simulation(limit.target) + own / simulation.size**0.5
    start = at(0 * own)
    slope = at(0 * own + 1) - start
    at((wanted - start) / slope)


@public()
def Converges(term, target, n):
    term = as_term(term)
    return Limit(term, n, target if isinstance(target, Law) else fitted(target, term.shape))


@public()
def BoundedInProbability(term, n):
    return Limit(as_term(term), n)


@public("chain.to")
def to(links, target, n, **options):
    claim(links.doc, Converges(links.last, target, n), **options)
    links.doc.display(Converges(links.first, target, n))
    links.last = links.last if isinstance(target, Law) else as_term(target)
    return links


@public("term.is_defined")
class IsDefined(Exists):
    """A definition need exist only with probability tending to 1, as one of its sizes grows."""

    def search(self, step, goal):
        return Definition(step, goal)


class Definition(Search):
    def __init__(self, step, goal):
        super().__init__(step, goal)
        self.step = step

    def verdict(self, enough):
        found, (term,) = super().verdict(enough), self.conclusion.parts
        rough = [
            node for node in term.walk() if getattr(node.operator if isinstance(node, Term) else None, "singular", None)
        ]
        for n in sorted(each for each in term.symbols if isinstance(each, Dimension)) if found.fails else ():
            limits = [Converges(0 * node, 0, n) for node in rough if moves(node, n) and not runs(node, n)]
            if limits and not any(limit.fault for limit in limits):
                verdicts = [Simulations(self.step, Goal((), limit)).verdict(enough) for limit in limits]
                if not any(each.fails for each in verdicts):
                    return next((each for each in verdicts if each.truth != TRUE), verdicts[0])
        return found

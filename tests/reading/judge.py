"""The reading's verdict on a step: look for an instance of its assumptions in which it fails."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from tests.reading.errors import Beyond, Missing, Unclear
from tests.reading.instances import instance, setting
from tests.reading.numerics import FAILS, HOLDS
from tests.reading.statements import AlmostSurely, Assumed, AtEveryIndex, Exists, conjuncts
from tests.reading.subjects.relations import singular
from tests.reading.terms import Application, Index
from tests.reading.world import Work

TRUE, FALSE, MISSING, NO_INSTANCE, UNDECIDED = "true", "false", "does not exist", "no instance found", "undecided"
IF_MOMENTS = "true if its moments exist"  # they do on the finite laws that are tried
WORST_FIRST = (MISSING, FALSE, NO_INSTANCE, UNDECIDED, IF_MOMENTS, TRUE)

ENOUGH = 24  # instances in which a goal holds; one that needs no noise and no projection is cheap, and counts a quarter
FEWEST = 4  # with fewer, it is undecided
TRIALS_EACH = 5  # at most, for each instance that is wanted
WORK_EACH = 1_000_000  # past so much for each instance that is wanted, the fewest will do
AIMED_TRIALS = (0, 1, 5, 10, 15, 20)  # for each boundary; the multiples of 5 start from generic values


@dataclass(frozen=True)
class Verdict:
    truth: str
    detail: str = ""
    moments: frozenset = frozenset()  # those that may not exist, each by the keys of its parts

    @property
    def fails(self):
        return self.truth in (FALSE, MISSING)

    def __str__(self):
        return f"{self.truth}: {self.detail}" if self.detail else self.truth


def worst(verdicts):
    """It takes no more verdicts once one fails."""
    seen = []
    for verdict in verdicts:
        if verdict.fails:
            return verdict
        seen.append(verdict)
    least = min(seen, key=lambda verdict: WORST_FIRST.index(verdict.truth), default=Verdict(TRUE))
    return replace(least, moments=frozenset().union(*(verdict.moments for verdict in seen)))


def judge(step, enough=ENOUGH):
    """`true` means only that the step held in every instance that was tried."""
    if fault := step.statement.fault:
        return Verdict(MISSING, fault)
    with np.errstate(all="ignore"):
        searches = (getattr(goal.conclusion, "search", Search)(step, goal) for goal in step.statement.goals())
        return worst(search.verdict(enough) for search in searches)


class Search:
    """The trials of one goal."""

    def __init__(self, step, goal):
        self.assumptions = [Assumed(each) for each in step.assumptions]
        self.premises, self.conclusion = list(goal.premises), goal.conclusion
        if self.premises:
            # The instance holds one outcome and one value of each index, and the assumed relations hold there.
            self.claim = self.conclusion
            self.premises += step.conditions
            if any(each.random for each in (*self.premises, self.conclusion)):
                self.premises += [each for each in step.assumptions if each.random]
        else:
            self.claim = AlmostSurely(AtEveryIndex(self.conclusion, *step.conditions))
        used = frozenset().union(*(each.symbols for each in (*self.assumptions, *self.premises, self.claim)))
        self.symbols = used | {symbol for symbol in step.symbols if not isinstance(symbol, Index)}
        self.tally, self.beyond, self.moments = Counter(), None, set()

    def verdict(self, enough):
        plain = setting(self.symbols, self.assumptions, self.premises)
        fewest, spent = min(FEWEST, max(1, enough // 4)), Work.done + WORK_EACH * enough
        for trial in range(TRIALS_EACH * enough):
            if failure := self.attempt(plain, trial):
                return failure
            is_dear = Work.done > spent + 4 * WORK_EACH * enough * (self.tally["held"] < fewest)
            if self.tally["effort"] >= enough or self.tally["beyond"] == enough or is_dear:
                break
        held = self.tally["held"]
        for aim in self.aims() if held else ():
            aimed = setting(self.symbols, self.assumptions, self.premises, conjuncts(aim))
            for trial in AIMED_TRIALS[: max(2, enough // 4)]:
                if Work.done < spent and (failure := self.attempt(aimed, trial)):
                    return failure
        if self.beyond:
            return Verdict(UNDECIDED, self.beyond)
        if held >= fewest:
            return Verdict(IF_MOMENTS if self.moments else TRUE, f"in {held} instances", frozenset(self.moments))
        if held or self.tally["unclear"]:
            return Verdict(UNDECIDED, f"it held in {held} instances, and {self.tally['unclear']} were unclear")
        return Verdict(NO_INSTANCE)

    def aims(self):
        """Where the conclusion is likeliest to fail, or a term of it not to exist."""
        terms = [node for node in self.conclusion.walk() if isinstance(node, Application) and node.operator.singular]
        matrices = [term.operator.singular(*term.parts) for term in terms]
        aims = [*self.conclusion.boundaries(), *(singular(each) for each in matrices if each and each.symbols)]
        return {aim.key: aim for aim in aims if self.premises or not aim.random}.values()

    def attempt(self, setting, trial):
        """A failure in the instance of this number, if it shows one twice, on different outcomes."""
        try:
            with Work.limited():
                found = instance(setting, trial)
            if found is None:
                return None
            with Work.limited():
                failure = self.failure(found.world(trial))
            if failure and not self.failure(found.world(trial + 1000)):
                raise Unclear("a failure does not repeat")
        except Unclear:
            self.tally["unclear"] += 1
            return None
        except Beyond as reason:
            self.tally["beyond"] += 1
            self.beyond = str(reason)
            return None
        if failure:
            return Verdict(failure.truth, f"{failure.detail}at {found.describe(self.claim.symbols)}")
        self.tally["held"] += 1
        self.tally["effort"] += 1 if found.projected or any(symbol.random for symbol in self.symbols) else 0.25
        return None

    def failure(self, world):
        try:
            gap = self.claim.gap(world)
        except Missing as reason:
            if self.claim.random and not self.missing_often(world):
                raise Unclear("an implication speaks only of outcomes at which its terms exist") from reason
            return Verdict(MISSING, f"{reason}, ")
        if error := sum(world.errors):
            # A strict relation has a gap of 1 however narrowly it fails.
            if gap == 1 or error < gap < 2 * error:
                raise Unclear("a sample cannot tell")
            gap *= gap > error
        if gap >= FAILS:
            return Verdict(FALSE)
        if not gap <= HOLDS:
            raise Unclear("neither equal nor different")
        self.moments.update(world.doubts)
        return None

    def missing_often(self, world):
        try:
            AlmostSurely(Exists(self.claim)).gap(world)
        except Missing:
            return True
        return False

"""The kernel against the refuter, on one family: a true statement and its mutants."""

import traceback
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from random import Random

from derive.check.prover import Prover
from derive.refute.attack import attack, witness
from derive.subjects.logic.meaning import meaning
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, walk
from derive.terms.shapes import dimensions
from tests.reading.errors import Beyond, Misfit
from tests.reading.judge import IF_MOMENTS, TRUE, judge
from tests.soundness.mutations import mutant
from tests.soundness.terms import facts, instance_of
from tests.soundness.transcript import step_of

MUTANTS = 9
PROOF_BUDGET = 4000  # a false statement spends all of it
BUDGET = 4800  # for each attack; small instances come first, and break nearly all that a full search breaks
INSTANCES = 2  # of the second reading, for each statement
AUDIT = 20  # in one family of so many, the refuter also attacks what was not proved
CLASH = 4  # in one family of so many, the kernel also looks for a contradiction


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)

    def add(self, other):
        self.counts += other.counts
        self.faults += other.faults


class ThriftyProver(Prover):
    """Spends at most `limit` on anything. It is often cut short, which puts its recovery to the test too."""

    def __init__(self, limit):
        super().__init__()
        self.limit = limit

    def _run(self, work, budget=None, about=None):
        return super()._run(work, self.limit)


def meanings(hypotheses):
    return tuple(meaning(hypothesis, hypotheses[:k]) for k, hypothesis in enumerate(hypotheses))


def family(seed):
    """Pairs of assumptions and a statement as they are checked, each with the pair as written. The first is true."""
    rng = Random(seed)
    original = instance_of(rng.choice(facts()), rng)
    members = {}
    for turn in range(4 * MUTANTS):
        try:
            hypotheses, statement = mutant(*original, rng) if turn else original
            if turn and rng.random() < 0.15:
                hypotheses, statement = mutant(hypotheses, statement, rng)
        except UsageError:
            continue
        if any(part.fault for part in (*hypotheses, statement)):
            assert turn, f"the shapes of a fact do not fit, at seed {seed}"
            continue
        try:
            members[meanings(hypotheses), meaning(statement, hypotheses)] = hypotheses, statement
        except UsageError:
            if not turn:
                return {}
        if len(members) > MUTANTS:
            break
    return members


def written(assumptions, statement):
    nodes = dict.fromkeys(node for part in (*assumptions, statement) for node in walk(part, unfold=True))
    symbols = [node for node in nodes if isinstance(node, Symbol) and node.size is None]
    declared = [f"{s} := {s.body}" if s.kind == "defined" else f"{s} {s.kind} {dimensions(s.shape)}" for s in symbols]
    return f"{'; '.join(map(str, assumptions))}  ⊢  {statement}\n  with {', '.join(declared)}"


def second_reading(hypotheses, statement, counts):
    """How a statement that is proved fails under the tests' own reading, if it does."""
    try:
        verdict = judge(step_of(hypotheses, statement), INSTANCES)
    except (Beyond, Misfit):
        counts["unread"] += 1
        return None
    counts["read"] += 1
    counts["read, and true"] += verdict.truth in (TRUE, IF_MOMENTS)
    return f"proved, and under the second reading {verdict}" if verdict.fails and can_hold(hypotheses) else None


def can_hold(hypotheses):
    """The reading may take for an instance what is none. Without an example, a user is not told `proved`."""
    return witness(meanings(hypotheses)) is not None


def contest(seed, make_prover=ThriftyProver, proof_budget=PROOF_BUDGET, read=1):
    """In one family of every `read`, what is proved gets a second reading."""
    tally = Tally()
    counts = tally.counts

    @cache
    def prover_for(assumptions):
        """Proved statements stay in it as facts, for the rest of the family."""
        prover = make_prover(proof_budget)
        for assumption in assumptions:
            prover.assume(assumption)
        return prover

    def fault_in(assumptions, statement, as_written, kind):
        counts[kind] += 1
        if seed % CLASH == 1 and assumptions and prover_for(assumptions).contradiction() is not None:
            counts["contradictory"] += 1
            if instance := witness(assumptions, BUDGET):
                return f"the assumptions are called contradictory, and hold at {instance}"
        proved = prover_for(assumptions).prove(statement).proved
        counts[f"{kind} proved"] += proved
        if proved or kind == "true":
            if found := attack(assumptions, statement, BUDGET):
                return f"{'proved' if proved else 'true by construction'}, and {found.verdict}: {found.message}"
            return second_reading(*as_written, counts) if proved and seed % read == 0 else None
        if seed % AUDIT == 0:
            counts["audited"] += 1
            counts["audited refuted"] += attack(assumptions, statement, BUDGET) is not None
        return None

    for place, ((assumptions, statement), as_written) in enumerate(family(seed).items()):
        try:
            fault = fault_in(assumptions, statement, as_written, "mutant" if place else "true")
        except Exception:
            fault = f"a crash: {traceback.format_exc(limit=-3)}"
        if fault:
            tally.faults.append(f"family {seed}: {written(assumptions, statement)}\n  {fault}")
    return tally

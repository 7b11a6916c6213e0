"""The kernel against the refuter, on one family: a true statement and its mutants."""

import traceback
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from derive.search.prover import Prover

from derive.refute.attack import attack, witness
from derive.terms.errors import UsageError
from derive.terms.meaning import meaning
from derive.terms.nodes import Symbol, walk
from derive.terms.shapes import dimensions
from tests.soundness.mutations import mutant
from tests.soundness.terms import true_statement

MUTANTS = 9
BUDGET = 12_000  # for each attack: about an eighth of what a failing step gets
AUDIT = 20  # in one family of so many, the refuter also attacks what was not proved


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)

    def add(self, other):
        self.counts += other.counts
        self.faults += other.faults


def family(seed):
    """Pairs of assumptions and a statement, as they are checked. The first is true."""
    rng = Random(seed)
    original = true_statement(rng)
    members = {}
    for turn in range(4 * MUTANTS):
        hypotheses, statement = mutant(*original, rng) if turn else original
        if turn and rng.random() < 0.15:
            hypotheses, statement = mutant(hypotheses, statement, rng)
        if any(part.fault for part in (*hypotheses, statement)):
            assert turn, f"the shapes of a fact do not fit, at seed {seed}"
            continue
        try:
            assumptions = []
            for hypothesis in hypotheses:
                assumptions.append(meaning(hypothesis, assumptions))
            members[tuple(assumptions), meaning(statement, assumptions)] = None
        except UsageError:
            if not turn:
                return []
        if len(members) > MUTANTS:
            break
    return list(members)


def written(assumptions, statement):
    nodes = dict.fromkeys(node for part in (*assumptions, statement) for node in walk(part, unfold=True))
    symbols = [node for node in nodes if isinstance(node, Symbol) and node.size is None]
    declared = [f"{s} := {s.body}" if s.kind == "defined" else f"{s} {s.kind} {dimensions(s.shape)}" for s in symbols]
    return f"{'; '.join(map(str, assumptions))}  ⊢  {statement}\n  with {', '.join(declared)}"


def contest(seed, make_prover=Prover):
    tally, provers = Tally(), {}
    for place, (assumptions, statement) in enumerate(family(seed)):
        try:
            fault = judge(assumptions, statement, provers, make_prover, tally.counts, place == 0, seed % AUDIT == 0)
        except Exception:
            fault = f"a crash: {traceback.format_exc(limit=-3)}"
        if fault:
            tally.faults.append(f"family {seed}: {written(assumptions, statement)}\n  {fault}")
    return tally


def judge(assumptions, statement, provers, make_prover, counts, is_true, audit):
    """What went wrong, if anything did. Proved statements stay as facts for the rest of their family."""
    kind = "true" if is_true else "mutant"
    counts[kind] += 1
    if assumptions not in provers:
        prover = provers[assumptions] = make_prover()
        for assumption in assumptions:
            prover.assume(assumption)
        if assumptions and prover.contradiction() is not None:
            counts["contradictory"] += 1
            if instance := witness(assumptions, BUDGET):
                return f"the assumptions are called contradictory, and hold at {instance}"
    proved = provers[assumptions].prove(statement).proved
    counts[f"{kind} proved"] += proved
    if not (proved or is_true or audit):
        return None
    found = attack(assumptions, statement, BUDGET)
    if not (proved or is_true):
        counts["audited"] += 1
        counts["audited refuted"] += found is not None
    elif found:
        return f"{'proved' if proved else 'true by construction'}, and {found.verdict}: {found.message}"
    return None

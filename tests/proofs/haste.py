"""A wrong step spends most of its time on its message, or on a long search that fails."""

from contextlib import contextmanager

from derive import manifest
from derive.check.diagnosis import repairs
from derive.check.performing import steps
from derive.check.prover import BUDGET
from derive.check.scope import Scope
from derive.refute import attack
from derive.refute.attack import Counterexample, _Attack
from derive.refute.logic import Undefined

LONG_SEARCH = 40_000  # a tenth of the usual budget


def leave_out_messages():
    """The first counterexample will do, as it comes, and no repair is sought. Nothing that could prove is left out."""
    repairs.diagnosis = lambda *_: []
    steps._skips_a_slip = Scope._by_its_opposite = attack.attack_at_fixed_sizes = _Attack.shrink = lambda *_: None
    _Attack.settled = property(lambda attack: attack.found is not None)
    _Attack.report = _unworded
    for part in ("theorems", "tactics", "values"):
        manifest.load(part)


@contextmanager
def shorter_search():
    whole = Scope._kernel

    def shorter(scope, subject, keep, budget=BUDGET):
        if budget > LONG_SEARCH:
            scope.prover.wake_every_subject()
        return whole(scope, subject, keep, min(budget, LONG_SEARCH))

    Scope._kernel = shorter
    try:
        yield
    finally:
        Scope._kernel = whole


def _unworded(attack):
    if found := attack.found:
        return Counterexample("invalid" if isinstance(found.fault, Undefined) else "refuted", "", found.instance)
    return None

"""Limits, for the refuter. An instance at one size knows only that a target exists, so a limit has its own attack."""

from collections.abc import Sequence

from derive.refute.attack import OWN_ATTACKS, Counterexample
from derive.refute.instances.reading import RESTATED
from derive.refute.judge import PredicateValue, judge
from derive.subjects.limits.syntax import LIMITS, target_exists
from derive.terms.statements import Statement


def _attack(assumptions: Sequence[Statement], claim: Statement, budget: int) -> Counterexample | None:
    from derive.subjects.limits.refuting.attack import attack_limits  # only a handout with limits pays for it

    return attack_limits(assumptions, claim, budget)


for name in LIMITS:
    PredicateValue(name=name, judge=lambda limit, env, conditions: judge(target_exists(limit), env, conditions))
    RESTATED[name], OWN_ATTACKS[name] = target_exists, _attack

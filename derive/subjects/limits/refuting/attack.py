"""The search for a population on which a statement with a limit in it is false."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from derive.refute import aims
from derive.refute.attack import BUDGET, Counterexample, attack
from derive.refute.forms import in_order
from derive.refute.judge import Failure
from derive.refute.logic import Undefined, Unknown, allowance
from derive.subjects.limits.growth import varies_with
from derive.subjects.limits.refuting.lasting import at_large_sizes
from derive.subjects.limits.refuting.messages import broken, missing
from derive.subjects.limits.refuting.population import Population
from derive.subjects.limits.refuting.proposals import Populations
from derive.subjects.limits.syntax import LIMITS, limits_in, never_large, target_exists
from derive.terms.nodes import Symbol, rough_arguments, walk
from derive.terms.statements import Eq, Statement, conjuncts
from derive.terms.substitute import substitute

_GENEROSITY = 4  # a population costs more than an instance
_ONE_LIMIT = 400_000
_ONE_TRY = 2_000
_POPULATIONS = 30
_CORNERS = 5
_UNLIMITED = 10**9


def _goals(claim: Statement, premises: tuple[Statement, ...]) -> Iterator[tuple[tuple[Statement, ...], Statement]]:
    """Its plain parts, each with its premises."""
    op, args = claim.op, claim.args
    if op in ("all", "almost_surely", "outcomes"):
        for part in args[: 1 if op == "outcomes" else None]:
            yield from _goals(part, premises)
    elif op in ("implies", "iff"):
        for premise, conclusion in (args, args[::-1])[: 1 + (op == "iff")]:
            yield from _goals(conclusion, (*premises, *conjuncts([premise])))
    elif op == "every" and len(claim.data) == 1:
        yield from _goals(substitute(args[1], dict(claim.data)), premises)
    else:
        yield premises, claim


def attack_limits(assumptions: Sequence[Statement], claim: Statement, budget: int) -> Counterexample | None:
    for premises, goal in _goals(claim, ()):
        sizes = [limit.args[1] for statement in (goal, *premises) for limit in limits_in(statement)]
        if not sizes:
            found = attack((*assumptions, *premises), goal, budget)
        elif goal.op in LIMITS or not varies_with(goal, sizes[0]):
            found = _attack((*assumptions, *premises), goal, sizes[0], budget * _GENEROSITY)
        else:
            found = None
        if found:
            return found
    return None


@lru_cache(maxsize=16)
def _populations(n: Symbol, assumptions: tuple[Statement, ...], claim: Statement) -> Populations:
    return Populations(n, assumptions, claim)


@lru_cache(maxsize=16)
def _has_no_population(n: Symbol, assumptions: tuple[Statement, ...]) -> bool:
    return _among(_populations(n, assumptions, never_large(n)), never_large(n), BUDGET * _GENEROSITY, 1) is None


def _attack(assumptions: tuple[Statement, ...], claim: Statement, n: Symbol, budget: int) -> Counterexample | None:
    """A target that does not exist comes first."""
    if claim is not never_large(n) and _has_no_population(n, assumptions):
        return None
    target = target_exists(claim) if claim.op in LIMITS else claim
    for corner in aims.singular_corners(target, aims.risks(target, assumptions)):
        found = _among(Populations(n, assumptions, claim, [corner]), claim, budget // 16, 2)
        if found and found.verdict == "invalid":
            return found
    populations = _populations(n, assumptions, claim)
    if found := _among(populations, claim, budget, _POPULATIONS):
        return found
    is_rough = any(rough_arguments(node) for node in walk(claim, unfold=True) if node.random)
    fixed = [s for s in in_order(populations.symbols, "constant") if not s.positive and not s.over] if is_rough else []
    at_zero = (Populations(n, assumptions, claim, [Eq(symbol, 0)]) for symbol in fixed[:_CORNERS])
    return next(filter(None, (_among(each, claim, budget // 16, 3) for each in at_zero)), None)


def _among(populations: Populations, claim: Statement, budget: int, most: int) -> Counterexample | None:
    for population, cost in populations:
        budget -= cost + _ONE_TRY
        if population is not None:
            fault = None
            with allowance(_ONE_LIMIT) as bill:
                fault = _fault(claim, population)
            if fault is not None:
                return _worded(claim, fault, population)
            budget, most = budget - bill.spent, most - 1
        if budget <= 0 or not most:
            break
    return None


def _fault(claim: Statement, population: Population) -> Failure | Undefined | None:
    try:
        verdict = at_large_sizes(claim, population)
    except Undefined as fault:
        return fault if fault.node else None
    except Unknown:
        return None
    return verdict if isinstance(verdict, Failure) else None


def _worded(claim: Statement, fault: Failure | Undefined, population: Population) -> Counterexample | None:
    if claim is never_large(population.n):
        return Counterexample("refuted", f"{claim} fails: it tends to 1, not 0.", population.base)
    with allowance(_UNLIMITED):
        if isinstance(fault, Undefined):
            return Counterexample("invalid", missing(fault, population), population.base)
        return Counterexample("refuted", broken(claim, fault, population), population.base)
    return None

"""The search for a counterexample, and for a witness that assumptions can hold together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Literal

from derive.refute import aims, messages
from derive.refute.instances.builder import Builder, Instance, Trial
from derive.refute.instances.proposals import Style
from derive.refute.judge import Failure, exists, holds, judge
from derive.refute.logic import USUAL_DIGITS, Undefined, allowance
from derive.refute.values.ring import Scalar
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Statement

BUDGET = 120_000  # units of work for one attack
_ONE_STEP = 60_000  # for building one instance, or judging a claim on it
_INSTANCES = 60
_FINE_DIGITS = 300
_STYLES: tuple[Style, ...] = ("plain", "corner", "shaped", "corner", "wide")
_OPENING = (
    Trial("plain", 0, 0),
    Trial("corner", 0, 0),
    Trial("wide", 0, 0),
    Trial("plain", 0, 1),
    Trial("plain", 1, 1),
    Trial("corner", 0, 1),
    Trial("corner", 0, 0),
    Trial("shaped", 1, 1),
    Trial("plain", 1, 2),
)


@dataclass(frozen=True)
class Counterexample:
    verdict: Literal["refuted", "invalid"]
    message: str
    instance: Instance


def _trial(turn: int) -> Trial:
    if turn < len(_OPENING):
        return _OPENING[turn]
    if turn % 12 == 11:
        return Trial("plain", 1 + turn // 12, 2 + turn // 12)
    return Trial(_STYLES[turn % 5], *((0, 1), (0, 0), (1, 1), (0, 2), (0, 1), (1, 2), (1, 1))[turn % 7])


class _Series:
    """The instances of one set of assumptions. They are remembered with their cost, which every user is charged."""

    def __init__(self, builder: Builder, trials: Sequence[Trial] | None = None) -> None:
        self.builder, self.trials = builder, trials
        self.made: list[tuple[Instance | None, int]] = []

    def __iter__(self) -> Iterator[tuple[Instance | None, int]]:
        for turn in count() if self.trials is None else range(len(self.trials)):
            if turn == len(self.made):
                instance = None
                with allowance(_ONE_STEP) as bill:
                    instance = self.builder.build(_trial(turn) if self.trials is None else self.trials[turn])
                self.made.append((instance, bill.spent))
            yield self.made[turn]


@lru_cache(maxsize=32)
def _series(assumptions: tuple[Statement, ...], others: frozenset[Symbol], marks: tuple[Scalar, ...]) -> _Series:
    return _Series(Builder(assumptions, others, marks))


class _Attack:
    def __init__(self, assumptions: tuple[Statement, ...], claim: Statement | Term) -> None:
        self.assumptions, self.claim = assumptions, claim
        self.others = claim.symbols.difference(*(statement.symbols for statement in assumptions))
        self.marks = aims.landmarks(claim, *assumptions)
        self.fragile = aims.may_not_exist(claim, assumptions)
        self.found: Counterexample | None = None
        self.second_looks = 2

    @property
    def settled(self) -> bool:
        return self.found is not None and (self.found.verdict == "invalid" or not self.fragile)

    def run(self, series: _Series, budget: int, instances: int) -> None:
        if self.settled:
            return
        for instance, cost in series:
            budget -= cost
            if instance:
                budget -= self._try(instance)
                instances -= 2 if self.found else 1
            if self.settled or budget <= 0 or instances <= 0:
                return

    def _try(self, instance: Instance, digits: int = USUAL_DIGITS) -> int:
        outcome: Failure | Undefined | None = None
        with allowance(_ONE_STEP, digits) as bill:
            outcome = self._examine(instance)
        if isinstance(outcome, Undefined) or (outcome and not self.found):
            with allowance(100 * _ONE_STEP, digits):
                if isinstance(outcome, Undefined):
                    self.found = Counterexample("invalid", messages.missing(outcome), instance)
                else:
                    self.found = Counterexample("refuted", messages.broken(self.claim, outcome), instance)
        elif bill.blurred and not self.found and self.second_looks and digits == USUAL_DIGITS:
            self.second_looks -= 1
            self._try(instance, _FINE_DIGITS)
        return bill.spent

    def _examine(self, instance: Instance) -> Failure | Undefined | None:
        try:
            if isinstance(self.claim, Term):
                exists(self.claim, instance.environment())
                return None
            verdict = judge(self.claim, instance.environment())
        except Undefined as fault:
            return fault if fault.node else None
        return verdict if isinstance(verdict, Failure) else None


def attack(assumptions: Sequence[Statement], claim: Statement | Term, budget: int = BUDGET) -> Counterexample | None:
    """An instance of the assumptions on which a term of the claim does not exist, or else on which it is false."""
    search = _Attack(tuple(assumptions), claim)
    if isinstance(claim, Term) and not search.fragile:
        return None
    search.run(_series(search.assumptions, search.others, search.marks), budget * 3 // 5, _INSTANCES)
    if search.settled:
        return search.found
    targets = aims.singular_corners(claim) + ([] if search.found else aims.tight_spots(claim))
    for aim in targets:
        steered = _Series(Builder((*assumptions, aim), claim.symbols, search.marks), [_trial(k) for k in range(14)])
        premise = claim.op in ("implies", "iff") and aim in claim.args
        search.run(steered, budget // 2 if premise else budget * 3 // 10 // len(targets), 14 if premise else 3)
    if not search.found and any(symbol.kind == "size" for symbol in claim.symbols):
        # Sizes past every number in the claim.
        skips = sorted({6, 8, *(int(mark) - 1 for mark in search.marks if mark > 3)})
        large = [Trial("plain", skip, skip) for skip in skips]
        search.run(_Series(Builder(assumptions, claim.symbols), large), budget // 10, len(large))
    return search.found


_witnesses: dict[tuple[Statement, ...], Instance | None] = {}


def witness(assumptions: Sequence[Statement]) -> Instance | None:
    """An exact instance of all the assumptions."""
    key = tuple(assumptions)
    if key not in _witnesses:
        found = _inherited(key) or _fresh(key)
        if len(_witnesses) >= 64:
            del _witnesses[next(iter(_witnesses))]
        _witnesses[key] = found
    return _witnesses[key]


def _inherited(assumptions: tuple[Statement, ...]) -> Instance | None:
    """The witness of the first few assumptions, if it happens to satisfy the rest."""
    for length in range(len(assumptions) - 1, 0, -1):
        if earlier := _witnesses.get(assumptions[:length]):
            known = {*earlier.sizes, *earlier.values}
            rest, env = assumptions[length:], earlier.environment()
            with allowance(_ONE_STEP):
                if all(s in known or s.kind == "index" for statement in rest for s in statement.symbols):
                    return earlier if all(holds(statement, env) for statement in rest) else None
            break
    return None


def _fresh(assumptions: tuple[Statement, ...]) -> Instance | None:
    budget = 2 * BUDGET
    for instance, cost in _Series(Builder(assumptions, frozenset())):
        budget -= cost
        if instance or budget <= 0:
            break
    return instance

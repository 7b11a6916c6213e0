"""The search for a counterexample, and for a witness that assumptions can hold together.

An instance is used only if each assumption is certainly true on it: at all indices, and for `ForAll` identically in the
variable. A term that does not exist comes before a false statement, and the smallest counterexample found is shown.
Plain instances come first, then those that `aims` steers, then sizes past every number that is mentioned. Against a
fixed bound one size at a time climbs to 10⁶, with identity matrices and columns of ones. If the full search for a proof
has failed too, a size that is a number above 3 raises the budget as its cube, to at most 20 times.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from typing import Literal

from derive.refute import aims, messages
from derive.refute.describe import show_scalar
from derive.refute.forms import in_order
from derive.refute.instances.builder import Builder, Instance, Trial
from derive.refute.instances.bystanders import builder_for, bystanders, tied_to
from derive.refute.instances.noise import STILL, TWISTS
from derive.refute.instances.proposals import Style
from derive.refute.judge import Failure, exists, holds, judge
from derive.refute.logic import USUAL_DIGITS, Undefined, allowance
from derive.refute.numbers.polynomials import Poly
from derive.refute.numbers.ring import Scalar
from derive.refute.tables import load_values
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.statements import RELATIONS, Statement
from derive.terms.substitute import substitute

BUDGET = 100_000  # units of work for one attack
_ONE_STEP = 50_000  # for building one instance, or judging a claim on it
_FIRST_STEP = 400_000  # the same for the smallest instance, which is large only if the assumptions say so
_AT_ONCE = 5_000
_WORTH_STARTING = 500
_INSTANCES = 100
_LARGEST_DENSE = 10
_USUAL_SIDE = 3  # of the instances that the budgets above are meant for
_MAX_ENLARGEMENT = 20
_UNLIMITED = 10**9  # for wording a message, which repeats work that is known to be small
_FINE_DIGITS = 300
_STYLES: tuple[Style, ...] = ("plain", "corner", "shaped", "sparse", "wide")
_SKIPS = ((0, 1), (0, 0), (1, 1), (0, 2), (2, 2), (1, 2), (1, 1))
# Those in which least varies come first, since they are the easiest to read.
_GLANCED = (Trial("plain", 0, 0, STILL), Trial("plain", 1, 1, STILL), Trial("plain", 0, 1), Trial("plain", 1, 1))
_NORMAL = (("normal", None), None)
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


# For the statements that no one instance decides, by their op: the attack on a claim that has one in it.
OWN_ATTACKS: dict[str, Callable[..., Counterexample | None]] = {}


def _trial(turn: int) -> Trial:
    if turn < len(_OPENING):
        return _OPENING[turn]
    if turn % 12 == 11:
        return Trial("plain", 1 + turn // 12, 2 + turn // 12)
    style, (least, most) = _STYLES[turn % 5], _SKIPS[turn % 7]
    return Trial(style, least, max(most, least + (style == "sparse")))


def _dependent_trials() -> list[Trial]:
    """Each twist at the two smallest sizes, three twists at a time."""
    trials = [Trial("plain", skip, skip, twist) for skip in (0, 1) for twist in TWISTS]
    trials.sort(key=lambda trial: TWISTS.index(trial.twist) // 3)
    trials.insert(8, Trial("plain", 2, 2, ("signs", "product")))
    return trials


def _still_trials(assumptions: Sequence[Statement]) -> list[Trial]:
    """A sum of random terms is costly to show invertible at every outcome, unless they are in fact constant."""
    ranked = (each for each in assumptions if each.op in ("invertible", "definite") and each.args[0].random)
    is_costly = any(node.op == "sum" for each in ranked for node in walk(each, unfold=True))
    return [Trial("plain", skip, skip, STILL) for skip in (1, 2) if is_costly]


class _Series:
    """The instances of one set of assumptions. They are remembered with their cost, which every user is charged."""

    def __init__(
        self, builder: Builder, trials: Iterable[Trial], first_step: int = _ONE_STEP, one_step: int = _ONE_STEP
    ) -> None:
        self.builder, self.trials, self.first_step = builder, iter(trials), first_step
        self.one_step = one_step
        self.made: list[tuple[Instance | None, int]] = []

    def __iter__(self) -> Iterator[tuple[Instance | None, int]]:
        yield from self.made
        for trial in self.trials:
            instance = None
            with allowance(self.one_step if self.made else self.first_step) as bill:
                instance = self.builder.build(trial)
            self.made.append((instance, bill.spent))
            yield self.made[-1]


@lru_cache(maxsize=32)
def _series(assumptions: tuple[Statement, ...], symbols: frozenset[Symbol], marks: tuple[Scalar, ...]) -> _Series:
    return _Series(builder_for(assumptions, symbols, marks), map(_trial, count()), _FIRST_STEP)


@dataclass(eq=False, repr=False)
class _Break:
    fault: Failure | Undefined
    instance: Instance
    digits: int

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Lower is better: missing terms first, then small sizes, then short numbers."""
        sizes, values = self.instance.sizes, self.instance.values
        cells = [x for value in values.values() for row in value for x in row]
        length = sum(3 + len(x.terms) + x.degree if isinstance(x, Poly) else len(show_scalar(x)) for x in cells)
        return isinstance(self.fault, Failure), sum(sizes.values()), length


def _opened(claim: Statement | Term) -> Statement | Term:
    """A ForAll over an implication, with its variable left free, so that the premise can be solved for it."""
    if claim.op != "every" or len(claim.data) != 1 or not any(n.op in ("implies", "iff") for n in walk(claim)):
        return claim
    return _opened(substitute(claim.args[1], dict(claim.data)))


class _Attack:
    def __init__(self, assumptions: tuple[Statement, ...], claim: Statement | Term) -> None:
        self.assumptions, self.claim = assumptions, (claim := _opened(claim))
        self.marks = aims.landmarks(claim, *assumptions)
        self.risks = aims.risks(claim, assumptions)
        self.found: _Break | None = None
        self.allowed, self.one_step = _FIRST_STEP, _ONE_STEP
        self.second_looks = 2
        self.all_exists = False  # if so, the first counterexample is of the worst kind that there is
        self.is_in_vain = _own_attack(claim) is not None

    @property
    def settled(self) -> bool:
        return self.found is not None and (isinstance(self.found.fault, Undefined) or self.all_exists or not self.risks)

    def run(self, series: _Series, budget: int, instances: int, *, to_improve: bool = False) -> None:
        if budget < _WORTH_STARTING or self.is_in_vain:
            return
        for instance, cost in series:
            budget -= cost
            if instance:
                budget -= self._try(instance) + (cost if self.found else 0)
                instances -= 3 if self.found and not to_improve else 1
            if (self._is_easy_to_read() if to_improve else self.settled) or budget <= 0 or instances <= 0:
                return

    def _is_easy_to_read(self) -> bool:
        """Whether the counterexample is as small as a reader could wish, in the symbols that it will show."""
        assert self.found is not None
        sizes, values = self.found.instance.sizes, self.found.instance.values
        own = self.claim.symbols
        cells = [x for symbol in own if symbol in values and not symbol.random for row in values[symbol] for x in row]
        small = sum(size - 1 for symbol, size in sizes.items() if symbol in own) <= 1
        return small and not self.claim.random and all(x in (0, 1, 2, 3) for x in cells)

    def shared_series(self) -> _Series:
        return _series(self.assumptions, tied_to(self.assumptions, self.claim.symbols), self.marks)

    def series(self, trials: Iterable[Trial], *more: Statement) -> _Series:
        return _Series(builder_for((*self.assumptions, *more), self.claim.symbols, self.marks), trials)

    def _try(self, instance: Instance, digits: int = USUAL_DIGITS) -> int:
        fault = None
        with allowance(self.allowed, digits) as bill:
            fault = self._examine(instance)
        self.allowed = self.one_step
        if fault:
            new = _Break(fault, instance, digits)
            self.found = new if self.found is None or new.rank < self.found.rank else self.found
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

    def search(self, budget: int, is_shown_to_exist: Callable[[Term], bool] = lambda _: False) -> None:
        if self.risks and self.claim.op in RELATIONS:
            self.all_exists = all(map(is_shown_to_exist, self.claim.args))
        self._meet_premises(budget)
        if not self.settled:
            self.run(self.shared_series(), budget * 3 // 5, _INSTANCES)
        if not self.settled and aims.may_depend(self.claim, self.assumptions):
            trials = _dependent_trials()
            self.run(self.series(trials), budget // (8 if self.found else 2), len(trials))
        if not self.settled:
            self._try_corners(budget // 4)
        if not self.found:
            self._deny(budget // 3)
        if not self.found:
            self._climb(budget)
        if not self.found and aims.tight_spots(self.claim):
            self.run(self.series([Trial("ones", 0, 0)]), budget // 10, 1)  # every link of a chain is tight at once

    def _try_corners(self, budget: int) -> None:
        targets = aims.singular_corners(self.claim, self.risks)
        if not self.found:
            targets += aims.tight_spots(self.claim)
        for aim in targets:
            if not self.settled:
                self.run(self.series(map(_trial, range(8)), aim), budget // len(targets), 3)

    def _deny(self, budget: int) -> None:
        if (denial := aims.opposite(self.claim, self.assumptions)) is not None:
            degrees = [size for size in aims.large_sizes(self.marks, far=False) if size < _LARGEST_DENSE - 1]
            trials = [Trial("plain", size - 1, size - 1) for size in (2, 3, *degrees)]
            trials += [Trial(style, skip, skip) for skip in (1, 2) for style in _STYLES]
            self.run(self.series(trials, denial), budget, 3)

    def _meet_premises(self, budget: int) -> None:
        for wanted, at_outcome in aims.premises(self.claim):
            # Normal noise can take any value, so an outcome that meets an equation can be solved for.
            trials = [Trial("plain", skip, skip, twist) for skip in (0, 1) for twist in _NORMAL if at_outcome]
            trials += map(_trial, range(8 if at_outcome else 20))
            if not self.settled:
                self.run(self.series(trials, *wanted), budget // 2, len(trials))

    def _climb(self, budget: int) -> None:
        """A bound by a fixed number may give way only at a large size, which need not be near that number."""
        far = bool(self.marks) and aims.is_bounded(self.claim, self.risks)
        symbols = in_order(self.claim.symbols, "size")
        if far and not symbols:
            symbols = in_order({s for assumption in self.assumptions for s in assumption.symbols}, "size")
        trials = []
        for size in aims.large_sizes(self.marks, far=far) if symbols else ():
            if far:
                trials += [Trial("unit", size - 1, size - 1, STILL, only=symbol) for symbol in symbols]
            if not far or size < _LARGEST_DENSE:
                trials.append(Trial("plain", size - 1, size - 1))
        self.run(self.series(trials), budget if far else budget // 10, len(trials))

    def at_fixed_sizes(self, budget: int) -> None:
        """Where the sizes are numbers, no instance is small, so each gets an allowance that grows with them."""
        shapes = (symbol.shape for node in (self.claim, *self.assumptions) for symbol in node.symbols)
        side = max((length.number or 1 for shape in shapes for length in shape), default=1)
        if (times := min(side**3 // _USUAL_SIDE**3, _MAX_ENLARGEMENT)) > 1:
            self.allowed, self.one_step = _FIRST_STEP * times, _ONE_STEP * times
            trials = [Trial(style, 0, 1) for style in _STYLES * 8]
            builder = Builder(self.assumptions, self.claim.symbols, self.marks)
            self.run(_Series(builder, trials, self.allowed, self.one_step), budget * times, len(trials))

    def report(self) -> Counterexample | None:
        if self.found is not None:
            fault, instance = self.found.fault, self.found.instance
            with allowance(_UNLIMITED, self.found.digits):
                if isinstance(fault, Undefined):
                    return Counterexample("invalid", messages.missing(fault), instance)
                return Counterexample("refuted", messages.broken(self.claim, fault, self.assumptions), instance)
        return None

    def shrink(self, budget: int) -> None:
        assert self.found is not None
        sizes = self.found.instance.sizes
        most = max(sizes.values(), default=1) - 1
        styles: tuple[Style, ...] = ("corner", "plain", "corner")
        trials = [Trial("ones", 0, 0, STILL)]
        for turn in range(12):
            twist = None if turn % 4 == 3 else STILL
            trials.append(Trial(styles[turn % 3], 0, min(most, (turn + 1) // 2), twist, sizes))
        self.run(self.series(trials), budget, len(trials), to_improve=True)


class _WholeAttack(_Attack):
    """One that varies the bystanders too."""

    def shared_series(self) -> _Series:
        return _Series(Builder(self.assumptions, self.claim.symbols, self.marks), map(_trial, count()), _FIRST_STEP)

    def series(self, trials: Iterable[Trial], *more: Statement) -> _Series:
        return _Series(Builder((*self.assumptions, *more), self.claim.symbols, self.marks), trials)


def _own_attack(claim: Statement | Term) -> Callable[..., Counterexample | None] | None:
    load_values()
    parts = () if isinstance(claim, Term) else (claim, *(part for part in claim.args if isinstance(part, Statement)))
    return next(
        filter(None, (OWN_ATTACKS.get(part.op) if part is claim else _own_attack(part) for part in parts)), None
    )


def attack(
    assumptions: Sequence[Statement],
    claim: Statement | Term,
    budget: int = BUDGET,
    is_shown_to_exist: Callable[[Term], bool] = lambda _: False,
) -> Counterexample | None:
    """An instance of the assumptions on which a term of the claim does not exist, or else on which it is false."""
    if own := _own_attack(claim):
        return own(assumptions, claim, budget)
    search = _Attack(tuple(assumptions), claim)
    if isinstance(claim, Statement) or search.risks:
        search.search(budget, is_shown_to_exist)
    if search.found is None:
        return None
    search.shrink(budget // 16)
    return search.report()


def breaks_at_once(assumptions: Sequence[Statement], claim: Statement) -> bool:
    """Whether one of the first few instances of `attack` is a counterexample."""
    search = _Attack(tuple(assumptions), claim)
    search.risks, search.allowed, search.one_step = [], _AT_ONCE, _AT_ONCE
    search.run(search.shared_series(), _AT_ONCE, len(_OPENING) - 2)
    return search.found is not None


def is_false_somewhere(assumptions: Sequence[Statement], claim: Statement) -> bool:
    """As `attack`, where the first counterexample will do, and needs no words."""
    if own := _own_attack(claim):
        return (found := own(assumptions, claim, BUDGET)) is not None and found.verdict == "refuted"
    search = _Attack(tuple(assumptions), claim)
    search.risks = []
    if still := _still_trials(assumptions):
        search.run(search.series(still), BUDGET // 4, len(still))
    search.search(BUDGET)
    return search.found is not None and isinstance(search.found.fault, Failure)


def glance(
    assumptions: Sequence[Statement], claims: Sequence[Statement], budget: int
) -> tuple[int, Counterexample] | None:
    """The position of the first of these claims that one of a few small instances makes false, and how."""
    series = _Series(Builder(assumptions, frozenset().union(*(claim.symbols for claim in claims))), _GLANCED)
    for position, claim in enumerate(claims):
        search = _Attack(tuple(assumptions), claim)
        search.risks = []
        search.run(series, budget, len(_GLANCED))
        if (found := search.report()) and found.verdict == "refuted":
            return position, found
    return None


def attack_at_fixed_sizes(assumptions: Sequence[Statement], claim: Statement) -> Counterexample | None:
    """A longer attack, for a claim that has been neither refuted nor proved: on other values, and large matrices."""
    search = _WholeAttack(tuple(assumptions), claim)
    if bystanders(search.assumptions, search.claim.symbols):
        search.search(BUDGET)
    if search.found is not None:
        search.shrink(BUDGET // 16)
    else:
        search.risks = []
        search.at_fixed_sizes(BUDGET)
    return search.report()


_witnesses: dict[tuple[Statement, ...], Instance | None] = {}


def witness(assumptions: Sequence[Statement], budget: int = BUDGET) -> Instance | None:
    """An exact instance of all the assumptions."""
    key = tuple(assumptions)
    if key not in _witnesses:
        found = _inherited(key) or _fresh(key, budget)
        if found is None and budget != BUDGET:
            return None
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


def _fresh(assumptions: tuple[Statement, ...], budget: int) -> Instance | None:
    trials = chain([_trial(0)], _still_trials(assumptions), map(_trial, count(1)))
    for instance, cost in _Series(Builder(assumptions, frozenset()), trials, _FIRST_STEP):
        budget -= cost
        if instance or budget <= 0:
            break
    return instance

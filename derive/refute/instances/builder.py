"""Instances of a set of assumptions: sizes first, then one symbol at a time, each checked as soon as it can be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from operator import le
from random import Random
from typing import NamedTuple

from derive.refute.describe import atom_names, show_instance
from derive.refute.evaluate import Environment
from derive.refute.instances import constants
from derive.refute.instances.members import Spreading, binds_without_law
from derive.refute.instances.noise import Twist
from derive.refute.instances.proposals import Proposer, Style, Wanted
from derive.refute.instances.randoms import JointLaw
from derive.refute.instances.reading import Constraint, Reading
from derive.refute.instances.samples import sampled
from derive.refute.instances.sizes import choose_sizes, size_bounds, with_member_sizes
from derive.refute.judge import holds
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers.ring import CLOSED, Matrix, Scalar, level
from derive.refute.numbers.signs import positive
from derive.terms.families import Family
from derive.terms.nodes import Symbol
from derive.terms.size_atoms import NoSuchMember
from derive.terms.sizes import Size
from derive.terms.statements import Statement


@dataclass(frozen=True)
class Instance:
    """Exact values of sizes and constants; those of random symbols are functions of independent variables."""

    sizes: Mapping[Symbol, int]
    values: Mapping[Symbol, Matrix]
    choice: int = 0

    def environment(self) -> Environment:
        return Environment(self.sizes, self.values).choosing(self.choice)

    def __str__(self) -> str:
        names = atom_names(self.values.values(), [*self.sizes, *self.values])
        return show_instance(self.sizes, self.values, names)


class Trial(NamedTuple):
    style: Style
    least: int  # each size skips between `least` and `most` of the values that it could take
    most: int
    twist: Twist | None = None
    ceiling: Mapping[Symbol, int] | None = None  # no size is larger than this
    only: Symbol | None = None  # the other sizes skip nothing


class Builder:
    def __init__(
        self,
        assumptions: Sequence[Statement],
        others: frozenset[Symbol],
        landmarks: tuple[Scalar, ...] = (),
        spreading: Spreading | None = None,
    ) -> None:
        """With `spreading`, the assumptions are its own, about the members of families at one choice of sizes."""
        self.reading = Reading(assumptions, others, spreading.members if spreading else None)
        self.assumptions, self.samples = assumptions, spreading.samples if spreading else []
        self.by_members = bool(self.reading.families) or any(
            binds_without_law(c.statement) for c in self.reading.constraints
        )
        self.at_sizes: dict[frozenset[tuple[Symbol, int]], Builder] = {}
        self.bounds = size_bounds(self.reading)
        self.rng = Random(0)
        self.draw = Proposer(self.rng, "plain", landmarks)
        self.choices = count()
        self.failures = 0  # since the last success: the more there are, the more the plan varies
        self.stuck: Counter[Symbol] = Counter()  # a symbol that an equation could not be solved for moves up
        self.good_order: list[Symbol | None] | None = None

    def build(self, trial: Trial) -> Instance | None:
        """An instance that has been checked against every assumption."""
        self.failures += 1
        spend(30 + 8 * len(self.reading.constraints))
        caps = [(Size({(symbol,): 1, (): -most}), le) for symbol, most in (trial.ceiling or {}).items()]
        # After failures, one size at a time gets more room.
        symbols = self.reading.sizes
        roomy = self.rng.sample(symbols, min(1, len(symbols)))
        room = min(self.failures // 2, self.rng.randrange(4))

        def skip(symbol: Symbol) -> int:
            if trial.only:
                return trial.least if symbol is trial.only else 0
            return self.rng.randint(trial.least, trial.most) + (room if symbol in roomy else 0)

        sizes = choose_sizes(symbols, self.bounds + caps, skip, self.rng)
        if sizes is not None and (of_sizes := [family for family in self.reading.families if family.kind == "size"]):
            sizes = with_member_sizes(sizes, of_sizes, self.bounds + caps, skip, self.rng)
        if sizes is None:
            return None
        if (env := self.at(Environment(sizes, {}).choosing(next(self.choices)), trial)) is None:
            return None
        self.failures = 0
        return Instance(sizes, env.values, env.choice)

    def at(self, start: Environment, trial: Trial) -> Environment | None:
        """Values that meet every assumption, at these sizes."""
        try:
            return self._by_members(start, trial) if self.by_members else self._from(start, trial)
        except (Undefined, Unknown, NoSuchMember):
            return None

    def _from(self, start: Environment, trial: Trial) -> Environment | None:
        order = self._order()
        if (env := self._assign(order, start, trial)) is not None:
            self.good_order = order
        return env

    def _by_members(self, start: Environment, trial: Trial) -> Environment | None:
        """Each member is given its value as any other symbol is, and then all are put together."""
        symbols = (*self.reading.constants, *self.reading.randoms)
        if (inner := self.at_sizes.get(key := frozenset(start.whole.items()))) is None:
            spreading = Spreading(self.assumptions, [s for s in symbols if isinstance(s, Family)], start.whole)
            inner = self.at_sizes[key] = Builder(spreading.assumptions, frozenset(symbols), spreading=spreading)
            inner.rng, inner.draw = self.rng, self.draw
        inner.failures = self.failures
        if (env := inner._from(start, trial)) is None:
            return None
        whole = Environment(start.whole, {s: env.value(s) for s in symbols}).choosing(start.choice)
        return whole if all(holds(statement, whole) for statement in self.assumptions) else None

    def _order(self) -> list[Symbol | None]:
        """The constants, with None where the random symbols come."""
        if self.good_order and self.rng.random() < 0.5:
            return self.good_order
        shuffle = self._shuffle()
        order = sorted(self.reading.constants, key=lambda s: self._lateness(s) + shuffle * self.rng.random())
        if not self.reading.randoms:
            return [*order]
        early = self._before_randoms(order, at_random=shuffle > 1)
        return [*(s for s in order if s in early), None, *(s for s in order if s not in early)]

    def _shuffle(self) -> float:
        """How far chance may move a symbol in the order."""
        if self.failures == 1 and not self.good_order:
            return 0.0
        return 0.9 if self.failures < 3 or self.failures % 2 else 6.0

    def _lateness(self, symbol: Symbol) -> float:
        """One with rigid traits comes early, and one that can be solved for comes late."""
        traits = self.reading.traits.get(symbol, set()) - {"symmetric"}
        rigid = symbol.positive or traits - {"column_rank", "row_rank", "invertible"}
        freedom = 0 if rigid else 2 - bool(traits)
        solved = (4 if symbol.is_scalar else 2) * (symbol in self.reading.solved)
        return freedom + solved - 0.7 * self.stuck[symbol] + 0.5 * (symbol.shape[1].number == 1)

    def _before_randoms(self, order: list[Symbol], *, at_random: bool) -> set[Symbol]:
        reading = self.reading
        early = set(reading.parameters)
        if at_random:
            early = {s for s in reading.constants if self.rng.random() < (0.8 if s in early else 0.4)}
        # A constant that shares an assumption with an early one keeps its place before it.
        for symbol in reversed(order):
            if symbol in early:
                before = order[: order.index(symbol)]
                linked = [c.constants for c in reading.constraints if symbol in c.constants and not c.randoms]
                early.update(s for group in linked for s in group if s in before)
        return early

    def _stages(self, order: list[Symbol | None]) -> dict[int, list[Constraint]]:
        """The constraints, by the place in the order after which each can be checked."""
        place = {symbol: k for k, symbol in enumerate(order)}
        stages: dict[int, list[Constraint]] = {}
        for constraint in self.reading.constraints:
            needs = [place[s] for s in constraint.constants] + ([place[None]] if constraint.randoms else [])
            stages.setdefault(max(needs, default=-1), []).append(constraint)
        return stages

    def _assign(self, order: list[Symbol | None], start: Environment, trial: Trial) -> Environment | None:
        draw = self.draw.restyled(trial.style)
        draw.small = self.failures % 4 == 0  # an early symbol may have left no room for a later one
        stages = self._stages(order)
        env = _first_that_fits([start], stages.get(-1, []))
        proposed: dict[Symbol, Matrix] = {}
        for propose in self.reading.joint_proposals:
            for owner, value in propose(start, draw):
                proposed.setdefault(owner, value)
        for k, symbol in enumerate(order):
            if env is None:
                break
            ready = stages.get(k, [])
            if symbol is None:
                env = _first_that_fits(self._joint_laws(ready, env, draw, trial.twist), ready)
            else:
                env = self._with_constant(symbol, proposed.get(symbol), ready, env, draw)
        return env

    def _joint_laws(
        self, ready: list[Constraint], start: Environment, draw: Proposer, twist: Twist | None
    ) -> Iterator[Environment]:
        def laws(symbols: list[Symbol], constraints: list[Constraint], env: Environment) -> Iterator[Environment]:
            wanted = {each: self._wanted(each, env) for each in symbols}
            return JointLaw(wanted, constraints, env, draw).candidates(twist)

        randoms = self.reading.randoms
        return (
            sampled(self.samples, randoms, ready, start, laws, self.rng)
            if self.samples
            else laws(randoms, ready, start)
        )

    def _wanted(self, symbol: Symbol, env: Environment) -> Wanted:
        traits, rank = self.reading.traits.get(symbol, set()), self.reading.ranks.get(symbol)
        return Wanted(traits, rank.at(env.whole) if rank and traits & {"ranked", "idempotent"} else None)

    def _with_constant(
        self, symbol: Symbol, proposed: Matrix | None, ready: list[Constraint], env: Environment, draw: Proposer
    ) -> Environment | None:
        values = constants.candidates(symbol, self._wanted(symbol, env), [c.statement for c in ready], env, draw)
        suitable = (value for value in chain([proposed] if proposed else [], values) if _suits(value, symbol, env))
        found = _first_that_fits((env.given({symbol: value}) for value in suitable), ready)
        if found is None and any(len(c.constants) > 1 and c.statement.op == "eq" for c in ready):
            self.stuck[symbol] += 1
        return found


def _suits(value: Matrix, symbol: Symbol, env: Environment) -> bool:
    """Whether it is exact, and meets the declaration."""
    fits = (len(value), len(value[0])) == env.shape(symbol) and all(level(x) <= CLOSED for row in value for x in row)
    return fits and (not symbol.positive or positive(value[0][0]) is True)


def _first_that_fits(options: Iterable[Environment], ready: list[Constraint]) -> Environment | None:
    return next((env for env in options if all(holds(c.statement, env) for c in ready)), None)

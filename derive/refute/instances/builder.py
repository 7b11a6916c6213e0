"""Instances of a set of assumptions: sizes first, then one symbol at a time, each checked as soon as it can be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from operator import le
from random import Random
from typing import NamedTuple

from derive.refute.describe import atom_names, show_instance
from derive.refute.evaluate import Environment
from derive.refute.instances import constants
from derive.refute.instances.noise import Twist
from derive.refute.instances.proposals import Proposer, Style, Wanted
from derive.refute.instances.randoms import JointLaw
from derive.refute.instances.reading import Constraint, Reading
from derive.refute.instances.sizes import choose_sizes, size_bounds
from derive.refute.judge import holds
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers.ring import CLOSED, Matrix, Scalar, level
from derive.refute.numbers.signs import positive
from derive.terms.nodes import Symbol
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
        self, assumptions: Sequence[Statement], others: frozenset[Symbol], landmarks: tuple[Scalar, ...] = ()
    ) -> None:
        self.reading = Reading(assumptions, others)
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
        if sizes is None:
            return None
        order = self._order()
        try:
            env = self._assign(order, Environment(sizes, {}).choosing(next(self.choices)), trial)
        except (Undefined, Unknown):
            return None
        if env is None:
            return None
        self.failures, self.good_order = 0, order
        return Instance(sizes, env.values, env.choice)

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
                randoms = {each: self._wanted(each, env) for each in self.reading.randoms}
                env = _first_that_fits(JointLaw(randoms, ready, env, draw).candidates(trial.twist), ready)
            else:
                env = self._with_constant(symbol, proposed.get(symbol), ready, env, draw)
        return env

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

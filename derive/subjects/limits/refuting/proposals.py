"""Populations that meet a set of assumptions: proposed from what those say of a few rows, and then checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from derive.refute.chance.atoms import finite
from derive.refute.chance.laws import LAW_VALUES
from derive.refute.forms import declared, in_order
from derive.refute.instances.builder import Builder, Trial
from derive.refute.instances.noise import STILL, TWISTS
from derive.refute.judge import cases
from derive.refute.logic import Undefined, Unknown, allowance
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import CLOSED, level
from derive.subjects.limits.growth import is_long, varies_with
from derive.subjects.limits.refuting.formulas import Formulas, is_sequence, profiles_of
from derive.subjects.limits.refuting.lasting import AtSmallSize, lasts
from derive.subjects.limits.refuting.population import Population, Scale, Sharing, has_rows, is_new_at_each_size
from derive.subjects.limits.solving import replaced
from derive.subjects.limits.syntax import LIMITS, limits_in, target_exists
from derive.subjects.moments.syntax import E, Var
from derive.terms.nodes import Node, Symbol, walk
from derive.terms.statements import Eq, Gt, Law, Statement, conjuncts

_HALF = Fraction(1, 2)
_ONE_STEP = 150_000
_RATES = (_HALF, 1, Fraction(1, 4))
_SCALES: tuple[Scale, ...] = ((-1, -1), (0, -_HALF), (0, _HALF), (-_HALF, -_HALF), (_HALF, _HALF), (1, 1), (0, -1))
_OPEN = ("ne", "ge", "gt", "le", "lt", "column_rank", "invertible", "definite")
_NORMAL = ("normal", None)
_SIGNS = ("signs", None)
# The easiest to read come first.
_OPENING = (
    *(Trial("plain", 0, 0, twist) for twist in (STILL, _SIGNS, _NORMAL, TWISTS[3], TWISTS[0], None, TWISTS[4])),
    Trial("corner", 0, 0), Trial("plain", 1, 1, _SIGNS), Trial("wide", 0, 0), Trial("corner", 0, 0, STILL),
    Trial("plain", 0, 0, TWISTS[6]), Trial("sparse", 0, 0), Trial("plain", 1, 1), Trial("plain", 0, 1),
    Trial("corner", 0, 0), Trial("plain", 0, 0, TWISTS[8]), Trial("plain", 0, 0, TWISTS[7]),
)  # fmt: skip


class Plan(NamedTuple):
    rate: Fraction | int  # at which each sequence nears its limit
    period: int
    is_bare: bool  # whether what is said of sums over the rows is left to the check


def _trial(turn: int) -> Trial:
    if turn < len(_OPENING):
        return _OPENING[turn]
    styles = ("plain", "corner", "shaped", "wide")
    return Trial(styles[turn % 4], 0, turn % 3 // 2, TWISTS[turn % len(TWISTS)] if turn % 5 < 2 else None)  # type: ignore[arg-type]


def _of_few_rows(statement: Statement, n: Symbol, *, is_bare: bool) -> Iterator[Statement]:
    """What the base is asked to meet, for the sake of an assumption."""
    if statement.op in LIMITS:
        yield target_exists(statement)
        term, target = statement.args[0], statement.args[-1]
        if is_bare or statement.op == "bounded" or statement.args[1] is not n:
            return
        if not isinstance(target, Law):
            yield Eq(E(term), E(target)) if term.random else Eq(term, target)
        elif target.op == "normal":
            yield from (Eq(E(term), target.args[0]), Eq(Var(term), target.args[1]))
    elif not varies_with(statement, n):
        yield statement
    elif not limits_in(statement) and any(symbol.kind in ("constant", "random") for symbol in statement.symbols):
        is_relation = statement.op in _OPEN
        if not (is_bare and is_relation and not statement.indices):
            yield statement


def _numbered_rows(statement: Statement, n: Symbol) -> Iterator[int]:
    for node in walk(statement, unfold=True):
        if node.op in ("member", "entry") and n in node.args[0].symbols:
            yield from (int(position.data) for position in node.args[1:] if position.op == "number")


def _if_alone(statement: Statement, others: Sequence[Node], n: Symbol) -> list[Statement]:
    """A sequence that nothing else speaks of can have any law that exists."""
    term, law = statement.args[0], statement.args[-1]
    if statement.op != "dist" or not is_sequence(term, n) or not term.random:
        return [statement]
    if any(other is not statement and term.args[0] in other.symbols for other in others):
        return [statement]
    return [*(Eq(parameter, parameter) for parameter in law.args), *LAW_VALUES[law.op].requires(*law.args)]


class Populations:
    """Those that are known to meet the assumptions at every large n, each with what it cost to find."""

    def __init__(
        self, n: Symbol, assumptions: Sequence[Statement], claim: Node, aims: Sequence[Statement] = ()
    ) -> None:
        self.n, self.claim, self.aims = n, claim, aims
        stated = conjuncts(assumptions, almost_sure=True)
        self.assumptions = [part for each in stated for part in _if_alone(each, [claim, *stated], n)]
        self.symbols = claim.symbols.union({n}, *(statement.symbols for statement in assumptions))
        self.with_rows = [symbol for symbol in in_order(self.symbols, "constant", "random") if has_rows(symbol, n)]
        self.profiles, self.asked = profiles_of(self.assumptions, n)
        self.made: list[tuple[Population | None, int]] = []
        self._builders: dict[Plan, tuple[Builder, Formulas, Iterator[int]]] = {}
        self._more = self._populations()

    def __iter__(self) -> Iterator[tuple[Population | None, int]]:
        for turn in count():
            if turn == len(self.made):
                self.made.append(next(self._more))
            yield self.made[turn]

    def _plans(self) -> list[Plan]:
        n = self.n
        has_sequences = any(symbol.over == (n,) for symbol in self.symbols)
        is_periodic = any(not symbol.random for symbol in self.with_rows)
        is_ranked = any(each.op == "column_rank" and is_long(each.args[0], n) for each in self.assumptions)
        differs = any(
            len({*_of_few_rows(each, n, is_bare=True)}) < len({*_of_few_rows(each, n, is_bare=False)})
            for each in self.assumptions
        )
        reach = max((row for each in self.assumptions for row in _numbered_rows(each, n)), default=1)
        periods = (1, 2, 1, 3) if is_periodic or is_ranked else (1,)
        return [
            Plan(rate, period, is_bare)
            for is_bare in (False, True)[: 1 + differs]
            for rate in (_RATES if has_sequences else _RATES[:1])
            for period in (periods if reach <= 1 else (1, min(reach, 3)))
        ]

    def _builder(self, plan: Plan) -> tuple[Builder, Formulas, Iterator[int]]:
        if plan not in self._builders:
            formulas = Formulas(self.n, self.assumptions, [*self.assumptions, self.claim], plan.rate)
            stated = [Eq(self.n, plan.period), *formulas.needs, *self.aims]
            for each in self.asked:
                asked = _of_few_rows(each, self.n, is_bare=plan.is_bare or each in formulas.met)
                stated += [
                    replaced(part, formulas.terms) for part in asked if part is not each or each not in formulas.met
                ]
            symbols = self.symbols.union(*(formula.symbols for formula in formulas.terms.values()))
            others = frozenset(
                symbol for symbol in symbols if not any(term.args[0] is symbol for term in formulas.terms)
            )
            self._builders[plan] = Builder([each for each in stated if not each.fault], others), formulas, count()
        return self._builders[plan]

    def _populations(self) -> Iterator[tuple[Population | None, int]]:
        plans, is_plain = self._plans(), not any(symbol.random for symbol in self.symbols)
        for turn in count():
            # The first plans are the likeliest, and get the most turns.
            place = turn // 2 % len(plans) if turn % 2 else 0
            builder, formulas, turns = self._builder(plans[place])
            base = None
            with allowance(_ONE_STEP) as bill:
                base = builder.build(_trial(own := next(turns)))
            yield None, bill.spent
            for sharing, scales in self._variants(own) if base else ():
                assert base is not None
                parity = finite((1, _HALF), (-1, _HALF)) if is_plain else None
                population = Population(self.n, base, formulas.terms, self.profiles, sharing, scales, parity=parity)
                met = False
                with allowance(_ONE_STEP) as bill:
                    population = self._fitted(population)
                    met = all(lasts(each, population) for each in self._checks(formulas))
                yield population if met else None, bill.spent + 50

    def _checks(self, formulas: Formulas) -> list[Statement]:
        """The quickest first."""
        signs = [Gt(term, 0) for term in formulas.terms if term.args[0].positive]
        return sorted([*signs, *self.assumptions], key=lambda each: each.op in LIMITS)

    def _variants(self, turn: int) -> Iterator[tuple[Sharing, dict[Symbol, Scale]]]:
        yield "none", {}
        sampled = {s for each in self.assumptions if each.op in ("identical", "iid") for s in each.symbols}
        if any(symbol.random and symbol not in sampled for symbol in self.with_rows):
            yield from (("all", {}), ("half", {}))
        alike = {
            s
            for each in self.assumptions
            if each.op == "identical" and not _has_number(each, self.n)
            for s in each.symbols
        }
        for symbol in self.with_rows if turn < 4 else ():
            if is_new_at_each_size(symbol, self.n) and symbol not in alike:
                yield from (("none", {symbol: scale}) for scale in _SCALES if symbol.random or scale[0] == scale[1])

    def _fitted(self, population: Population) -> Population:
        """One row says nothing of two, so a symbol that an equation between rows has alone is read off them."""
        for statement in (each for each in self.assumptions if each.op == "where"):
            equation, conditions = statement.args
            symbol = declared(equation.args[1]) if equation.op == "eq" else None
            if symbol is None or symbol.random or symbol.positive or varies_with(symbol, self.n):
                continue
            env = AtSmallSize.of(population, 2 * population.period, 1)
            try:
                value = next(cases(equation, env, (conditions,))).value(equation.args[0])
            except (StopIteration, Undefined, Unknown):
                continue
            if all(level(x) <= CLOSED for x in matrices.entries(value)):
                base = replace(population.base, values={**population.base.values, symbol: value})
                population = replace(population, base=base, owners={}, _draws={})
        return population


def _has_number(statement: Statement, n: Symbol) -> bool:
    """Whether n stands in its terms, shapes and ranges aside."""
    nodes = (node for node in walk(statement, unfold=True) if node.op not in ("identity", "ones", "zeros"))
    return any(arg is n for node in nodes for arg in node.args)

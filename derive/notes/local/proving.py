"""Puts problems to the kernel. An example weeds out those that fail, and shows that the hypotheses can hold."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from derive.check.limits import TOO_LARGE
from derive.check.scope import Scope
from derive.check.screening import KINDS_OF_EXAMPLE, Example, example_of
from derive.notes.argument.existence import conditions
from derive.notes.local.expressions import Expr, number, relation
from derive.notes.local.facts import Fact
from derive.notes.local.fitting import fitted_kinds, is_any_square, misfit, stated_sizes
from derive.notes.local.kinds import MATRIX, Evidence, Position
from derive.notes.local.numerals import to_the_digits_shown
from derive.notes.local.randomness import chance
from derive.notes.local.sufficient import sufficient
from derive.notes.local.terms.axes import Misfit
from derive.notes.local.terms.building import Builder
from derive.notes.local.terms.symbols import Reading
from derive.notes.local.unfolding import Problem, Unfolder, core, lone_letters
from derive.terms.errors import UsageError
from derive.terms.nodes import Term, is_zero, walk
from derive.terms.statements import All, Eq, Gt, Statement

T = TypeVar("T")
BRIEF = 1_000  # the budget in which nearly every proof is found
THOROUGH = 10_000  # for the first problem of a step that no example breaks
TAKING_IN = 2_000  # for a hypothesis
MAX_PROBLEMS = 8
MAX_RETRIES = 2  # with fewer hypotheses, where they have no example together
_OF_RANK = ("column_rank", "row_rank", "invertible", "definite")


class Proof(NamedTuple):
    facts: list[Fact]
    granted: list[Statement]  # that its terms exist
    trivial: bool = False  # the statement is one of the facts


@dataclass
class Attempt:
    """A problem under one reading, as statements of the language."""

    problem: Problem
    reading: Reading
    goal: Statement
    hypotheses: dict[Statement, Fact]
    builder: Builder

    @property
    def lossy(self) -> bool:
        return self.builder.lossy

    def beside(self, expr: Expr, goal: bool = True) -> Any:
        """Another goal, or a term, in the same symbols. None if it needs others, or does not fit."""
        try:
            built = self.builder.statement(expr, goal)()
        except (Misfit, KeyError, UsageError, *TOO_LARGE):
            return None
        return None if built.fault or not built.symbols <= self.example.symbols else built

    @cached_property
    def granted(self) -> tuple[Statement, ...]:
        whole = All(*self.hypotheses, self.goal)
        factors = (each for node in walk(whole) if node.op == "log" for each in _factors(node.args[0]))
        needed = dict.fromkeys([*(Gt(each, 0) for each in factors), *conditions(whole)])
        return tuple(each for each in needed if each.symbols and not _is_evident(each))

    @cached_property
    def example(self) -> Example:
        small = any(node.op == "exp" for node in walk(self.goal))
        return example_of((*self.granted, *self.hypotheses), self.goal.symbols, 0, small)

    @cached_property
    def fails(self) -> bool | None:
        return self.example.breaks(self.goal)

    def proof(self, budget: int = BRIEF) -> Proof | None:
        if self.fails or not self.example.exists:
            return None
        with suppress(UsageError, *TOO_LARGE):
            if proof := self._proof(budget):
                return proof
        if self.fails is False:
            self._look_further()
        return None

    def _look_further(self) -> None:
        """It may have held on the example by accident."""
        others = (example_of(self.example.assumptions, self.goal.symbols, kind) for kind in range(1, KINDS_OF_EXAMPLE))
        if found := next((each for each in others if each.breaks(self.goal)), None):
            self.example, self.fails = found, True

    @cached_property
    def _scope(self) -> Scope:
        """A scope that other steps had searched in would make the verdict depend on them."""
        scope = Scope()
        for assumption in (*self.granted, *self.hypotheses):
            scope.assume(assumption, budget=TAKING_IN)
        return scope

    def _proof(self, budget: int) -> Proof | None:
        scope = self._scope
        outcome = scope.briefly(self.goal, budget)
        if outcome.verdict != "proved":
            return None
        used = {each: fact for each, fact in self.hypotheses.items() if each in outcome.rests_on}
        if len(used) + len(self.problem.definitions) > 1 and self._leaves_zeros(scope):
            return None
        goal = self.problem.goal
        repeated = any(_same(goal, each) and fact in used.values() for fact, each in self.problem.hypotheses)
        granted, reasons = self._unstated()
        facts = dict.fromkeys([*self.problem.definitions, *used.values(), *reasons])
        return Proof(list(facts), granted, repeated or _same(goal, None))

    def _unstated(self) -> tuple[list[Statement], list[Fact]]:
        """What is granted and does not follow from a rank that the text gives; and the lines that give the rest."""
        ranks = {each: fact for each, fact in self.hypotheses.items() if each.op in _OF_RANK}
        if not (ranks and self.granted):
            return list(self.granted), []
        scope = Scope()
        for each in ranks:
            scope.assume(each, budget=TAKING_IN)
        outcomes = {each: scope.briefly(each, BRIEF) for each in self.granted}
        shown = {each: outcome.rests_on for each, outcome in outcomes.items() if outcome.verdict == "proved"}
        reasons = [fact for each, fact in ranks.items() if any(each in rests_on for rests_on in shown.values())]
        return [each for each in self.granted if each not in shown], reasons

    def _leaves_zeros(self, scope: Scope) -> bool:
        """Lines that were never meant to go together can make both sides 0, where neither is so as written."""
        written = self.problem.written or self.problem.goal
        if self.goal.op != "eq" or any(part.is_zero for part in written.parts):
            return False
        vanishes = Eq(self.goal.args[0], 0)
        if self.example.breaks(vanishes) or not scope.proves(vanishes, budget=2 * BRIEF):
            return False
        alone = (
            attempt(Problem(relation("eq", side, number(0))), self.reading)
            for side in written.args[:2]
            if side.keys <= self.reading.kinds.keys()
        )
        return not any(each and each.fails is False for each in alone)


def _same(goal: Expr, other: Expr | None) -> bool:
    sides = [side.key for side in goal.args]
    return len(set(sides)) == 1 if other is None else sorted(sides) == sorted(side.key for side in other.args)


def _factors(term: Term) -> Iterator[Term]:
    """The letters that a product or a quotient is made of. Under a logarithm, each is meant to be positive."""
    if term.op in ("mul", "div") and all(arg.is_scalar for arg in term.args):
        yield from (each for arg in term.args for each in _factors(arg))
    elif term.op in ("symbol", "entry"):
        yield term


def _is_evident(condition: Statement) -> bool:
    term = condition.args[0]
    while term.op in ("power", "sqrt") and condition.op in ("ne", "gt", "ge"):
        term = term.args[0]
    plain = len(condition.args) == 2 and is_zero(condition.args[1])
    return plain and (getattr(term, "positive", False) or (term.size is not None and term.size.at_least(1)))


def attempt(problem: Problem, reading: Reading) -> Attempt | None:
    builder = Builder(reading, problem.statements)
    try:
        goal = builder.statement(problem.goal, goal=True)
        stated = [(builder.statement(each), fact) for fact, each in _laws_first(problem.hypotheses)]
        built, hypotheses = goal(), {build(): fact for build, fact in stated}
    except (Misfit, UsageError, *TOO_LARGE):
        return None
    if built is None or built.fault:
        return None
    kept = {
        each: fact for each, fact in hypotheses.items() if each is not None and not each.fault and not _is_empty(each)
    }
    return Attempt(problem, reading, built, kept, builder)


def _laws_first(hypotheses: list[tuple[Fact, Expr]]) -> list[tuple[Fact, Expr]]:
    """The kernel makes more of independence if it has the laws by then."""
    return sorted(hypotheses, key=lambda pair: pair[1].op == "independent")


def _is_empty(statement: Statement) -> bool:
    return statement.op == "eq" and statement.args[0] is statement.args[1]


class Prover:
    """For one step, at its place in the notes."""

    def __init__(self, unfolder: Unfolder, evidence: Evidence, at: Position) -> None:
        self.unfolder, self.evidence, self.at = unfolder, evidence, at
        self.tried: list[Attempt] = []
        # The search for a repair goes over the same ground again.
        self._problems: dict[Hashable, list[Problem]] = {}
        self._attempts: dict[Hashable, list[Attempt]] = {}

    def kinds(self, expr: Expr, settled: Mapping[str, int] | None = None) -> dict[str, int] | None:
        return fitted_kinds([expr], self.evidence, self.at, settled or {})

    def goes_against_sizes(self, expr: Expr, kinds: Mapping[str, int]) -> bool:
        sizes = stated_sizes([expr], self.evidence, self.at)
        if sizes and misfit([expr], Reading(kinds, sizes)):
            return True
        # Nobody writes (X'X)⁻¹ of a square X.
        matrices = {atom.key: atom for atom in expr.atoms if kinds[atom.key] == MATRIX}.values()
        tall = [
            each
            for each in matrices
            if self.evidence.has(each, "tall", self.at) and not self.evidence.has(each, "square", self.at)
        ]
        return bool(tall) and is_any_square(tall, expr, kinds)

    def inverts_the_design(self, goal: Expr) -> bool:
        """X⁻¹ beside (X′X)⁻¹, unless the text makes X square."""
        inverted = (part.args[0] for part in goal.parts if part.op == "inv")
        return any(
            self.evidence.has(each, "tall", self.at, 0)
            and not self.unfolder.was_just_stated(Expr("property", [each], "invertible"))
            and len({size.key for size in self.evidence.sizes(each, self.at)}) != 1
            for each in (inner.args[0] if inner.op == "transpose" else inner for inner in inverted)
            if each.key == "X"
        )

    def problems(self, goal: Expr) -> Iterator[Problem]:
        inner, bound = core(goal)
        if inner.key != goal.key:
            yield from islice(self.unfoldings(inner, hypotheses=not bound), MAX_PROBLEMS // 2)
        for enough in sufficient(goal):
            yield from islice(self.unfoldings(enough, hypotheses=goal.args[0].text != "binds"), MAX_PROBLEMS // 2)
        yield from self.unfoldings(goal)

    def unfoldings(self, goal: Expr, hypotheses: bool = True) -> Iterator[Problem]:
        problems = islice(self.unfolder.problems(goal, hypotheses), MAX_PROBLEMS)
        return _kept(problems, self._problems, (goal.key, hypotheses))

    def lone(self, problem: Problem) -> list[Expr]:
        sizes = stated_sizes([problem.goal], self.evidence, self.at).values()
        return lone_letters(problem, frozenset(key.lower() for each in sizes for size in each for key in size.keys))

    def prove(self, goal: Expr, kinds: Mapping[str, int]) -> Proof | None:
        sizes = stated_sizes([goal], self.evidence, self.at)
        fault = misfit([goal], Reading(kinds, sizes)) if sizes else None
        if fault and (any(map(_has_size, goal.parts)) or (fault[0].op == "inv" and fault[0].args[0].is_atom)):
            return None  # it could hold only at other sizes than the text states
        if self.inverts_the_design(goal):
            return None
        start = len(self.tried)
        for problem in self.problems(goal):
            for each in () if self.lone(problem) else self.attempts(problem, kinds):
                self.tried.append(each)
                if proof := each.proof():
                    return proof
        standing = [each for each in self.tried[start:] if not each.fails and each.example.exists]
        best = min(standing, key=lambda each: each.fails is None, default=None)
        return best.proof(THOROUGH) if best else None

    def attempts(self, problem: Problem, settled: Mapping[str, int]) -> Iterator[Attempt]:
        key = problem.goal, *problem.hypotheses, *settled.items()
        return _kept(self._made(problem, settled), self._attempts, key)

    def _made(self, problem: Problem, settled: Mapping[str, int]) -> Iterator[Attempt]:
        problem = replace(problem, goal=to_the_digits_shown(problem.goal))
        if problem.goal.text == "approx" or not (reading := self.reading(problem, settled)):
            return
        exact = attempt(problem, reading)
        for _ in range(MAX_RETRIES):
            if exact and problem.hypotheses and not exact.example.exists:
                problem = replace(problem, hypotheses=_fewer(problem, self.unfolder.nearby))
                exact = attempt(problem, reading)
        if exact:
            yield exact
        open_to = len(problem.goal.args) == 2 and problem.goal.op == "relation" and _has_operator(problem.goal)
        settled_already = exact and exact.fails and not exact.lossy
        if open_to and not settled_already and (pointwise := attempt(problem, replace(reading, pointwise=True))):
            yield pointwise

    def reading(self, problem: Problem, settled: Mapping[str, int]) -> Reading | None:
        """Hypotheses that do not fit the goal are left out of the problem."""
        evidence, at = self.evidence, self.at
        kinds = fitted_kinds(problem.statements, evidence, at, settled, tries=8)
        if kinds is None:
            offered, problem.hypotheses = problem.hypotheses, []
            kinds = fitted_kinds([problem.goal], evidence, at, settled, tries=12) if offered else None
            for each in offered if kinds else ():
                if more := fitted_kinds([*problem.statements, each[1]], evidence, at, kinds or {}, tries=2):
                    kinds, problem.hypotheses = more, [*problem.hypotheses, each]
        if kinds is None:
            return None
        reading = Reading(
            kinds, stated_sizes(problem.statements, evidence, at), *chance(problem.statements, kinds, evidence, at)
        )
        if reading.sizes and misfit(problem.statements, reading):
            sized = any(map(_has_size, problem.goal.parts))
            reading.sizes = stated_sizes([problem.goal], evidence, at) if sized else {}
        return reading


def _kept(items: Iterator[T], store: dict[Hashable, list[T]], key: Hashable) -> Iterator[T]:
    """The items, which are not made again once they have all been taken."""
    if key in store:
        yield from store[key]
        return
    taken = []
    for item in items:
        taken.append(item)
        yield item
    store[key] = taken


def _fewer(problem: Problem, nearby: list[Fact]) -> list[tuple[Fact, Expr]]:
    """The equation before the step alone; or without those that were worked out from others, or the longest."""
    hypotheses = problem.hypotheses
    longest = max(reversed(hypotheses), key=lambda pair: len(pair[1].keys))
    choices = (
        [pair for pair in hypotheses if pair[0] in nearby[:1] or pair[1].op == "property"]
        if hypotheses[0][0] in nearby
        else hypotheses,
        [pair for pair in hypotheses if not pair[0].checked],
        [pair for pair in hypotheses if pair is not longest],
    )
    return next((each for each in choices if 0 < len(each) < len(hypotheses)), [])


def _has_operator(goal: Expr) -> bool:
    return any(part.op in ("sum", "integral") or part.text == "mean" for part in goal.parts)


def _has_size(part: Expr) -> bool:
    return (part.op in ("identity", "ones", "number") and bool(part.args)) or (part.op == "sum" and len(part.args) > 2)

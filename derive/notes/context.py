"""What is in force at one point of the notes, and what the kernel and the refuter say there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from derive.document.degenerate import warnings_on_step
from derive.document.outcome import Outcome
from derive.document.scope import Scope
from derive.notes.existence import conditions
from derive.terms.nodes import MOMENTS, Node, Symbol, walk
from derive.terms.statements import All, Implies, Statement

MAX_FACTS = 60  # kept from earlier steps, so that a step late in long notes costs no more than an early one
MAX_REMEMBERED = 6  # hypotheses and slips
_LAWS = ("dist", "iid", "conditional")


class Line(NamedTuple):
    """A statement of the notes that later steps may lean on."""

    statement: Statement
    number: int
    supposed: bool = False


def mentioned(node: Node) -> list[Symbol]:
    """Its symbols other than sizes and indices, through definitions and with them."""
    return [part for part in walk(node, unfold=True) if isinstance(part, Symbol) and part.size is None]


def is_about_chance(statement: Statement) -> bool:
    return any(node.op in MOMENTS or node.op in (*_LAWS, "independent") for node in walk(statement, unfold=True))


class Context:
    def __init__(self, firm: Scope) -> None:
        self.firm = firm  # the model, and what directives assume
        self.hypotheses: list[Line] = []  # imposed in this section
        self.lapsed: list[Line] = []  # supposed in earlier ones
        self.slips: list[Line] = []
        self.faults: dict[str, int] = {}
        self.unsure: dict[Symbol | None, str] = {}  # symbols of which something went unread; None for all of them
        self._restart()

    def _restart(self) -> None:
        self.scope = self.firm.fork()
        self._granted: dict[tuple[Statement, ...], Scope] = {}
        self._evident: dict[Statement, bool] = {}

    def new_section(self) -> None:
        self.lapsed = [*self.lapsed, *(line for line in self.hypotheses if line.supposed)][-MAX_REMEMBERED:]
        self.hypotheses, self.slips, self.faults, self.unsure = [], [], {}, {}
        if len(self.scope.facts) > len(self.firm.facts):
            self.scope = self.firm.fork()

    def assume(self, statement: Statement) -> None:
        self.firm = self.firm.fork()
        self.firm.assume(statement)
        self._restart()

    def suppose(self, line: Line) -> None:
        if len(self.hypotheses) >= MAX_REMEMBERED:
            oldest = self.hypotheses.pop(0)
            self.distrust(mentioned(oldest.statement), f"it may rest on line {oldest.number}")
        together = (*(each.statement for each in self.hypotheses), line.statement)
        if self.hypotheses and not self.can_hold(together) and self.can_hold((line.statement,)):
            # Another case: the earlier ones can still excuse a step, each on its own.
            self.lapsed, self.hypotheses = [*self.lapsed, *self.hypotheses][-2 * MAX_REMEMBERED :], []
        self.hypotheses.append(line)

    def can_hold(self, statements: tuple[Statement, ...]) -> bool:
        stage = self.granting(statements).stage
        stage.settle()
        return stage.satisfiable

    def distrust(self, symbols: Iterable[Symbol | None], cause: str) -> None:
        for symbol in symbols:
            self.unsure.setdefault(symbol, cause)

    def reach(self, statement: Statement, *, laws: bool = True) -> set[Symbol]:
        """Its symbols, and those that the model ties to its random ones."""
        found = {*mentioned(statement), *statement.symbols}
        ties = [each for each in self.firm.assumptions if each.random or is_about_chance(each)]
        ties = [each for each in ties if laws or not is_about_chance(each)]
        while more := [tie for tie in ties if any(s.kind == "random" for s in tie.symbols & found)]:
            found.update(*(tie.symbols for tie in more))
            ties = [tie for tie in ties if tie not in more]
        return found

    def doubt(self, statement: Statement) -> str | None:
        reach = self.reach(statement) if self.unsure else set()
        return next((cause for symbol, cause in self.unsure.items() if symbol is None or symbol in reach), None)

    def bearing(self, lines: Sequence[Line], statement: Statement) -> list[Line]:
        reach = self.reach(statement) if lines else set()
        return [line for line in lines if reach & set(mentioned(line.statement) or line.statement.symbols)]

    def is_free(self, symbol: Symbol) -> bool:
        return symbol.kind in ("constant", "random") and not any(symbol in a.symbols for a in self.firm.assumptions)

    def has_law(self, statement: Statement) -> bool:
        """Whether the model gives a law to every random symbol in it, directly or through an equation."""
        lawful = {s for each in self.firm.assumptions if any(n.op in _LAWS for n in walk(each)) for s in each.symbols}
        random = (symbol for symbol in statement.symbols if symbol.kind == "random")
        return all(any(each.kind == "random" and each in lawful for each in self.reach(_about(s))) for s in random)

    def prove(self, statement: Statement) -> Outcome:
        if len(self.scope.facts) > len(self.firm.facts) + MAX_FACTS:
            self.scope = self.firm.fork()
        outcome = self.scope.attempt(statement, refute=False, diagnose=False)
        if outcome.verdict != "proved" and (needed := self.needed(statement)):
            scope = self.granting(needed)
            outcome = scope.attempt(statement, refute=False, keep=False, diagnose=False)
            scope.stage.judge(outcome, scope.as_written)
            outcome.warnings = [f"Taken for granted: {'; '.join(map(str, needed))}."] * (outcome.verdict == "proved")
        if outcome.verdict == "proved":
            outcome.warnings += warnings_on_step(self.scope, statement, {})
        return outcome

    def needed(self, statement: Statement) -> tuple[Statement, ...]:
        """What must be so for its terms to exist, and does not follow from the model."""
        found = conditions(statement)
        for condition in found:
            if condition not in self._evident:
                self._evident[condition] = self.firm.proves(condition)
        return tuple(condition for condition in found if not self._evident[condition])

    def granting(self, extra: tuple[Statement, ...]) -> Scope:
        if extra not in self._granted:
            if len(self._granted) > MAX_FACTS:
                self._granted.clear()
            self._granted[extra] = _with(self.firm.fork(), extra)
        return self._granted[extra]

    def follows(self, premises: Sequence[Statement], statement: Statement) -> bool:
        """Whether the kernel gets it from the premises, and not because they clash."""
        implication = Implies(All(*premises), statement)
        needed = self.needed(implication)
        if not (self.granting(needed) if needed else self.scope).proves(implication):
            return False
        return not self.granting((*needed, *premises)).contradiction()

    def fails(self, statement: Statement, premises: Sequence[Statement] = ()) -> bool:
        """Whether it has a counterexample. A term that does not exist makes one only if it is a normal law."""
        verdict = self.refute(statement, premises).verdict
        if verdict == "invalid" and statement.op == "dist" and statement.args[1].op == "normal":
            return self._exists(statement, premises)
        return verdict == "refuted"

    def _exists(self, statement: Statement, premises: Sequence[Statement]) -> bool:
        scope = self.granting((*self.needed(All(*premises, statement)), *premises))
        return not any(scope.attack(term) for term in (statement.args[0], *statement.args[1].args))

    def refute(self, statement: Statement, premises: Sequence[Statement] = (), *, diagnose: bool = False) -> Outcome:
        """`refuted` only with an instance in which all its terms exist and the premises hold."""
        extra = (*self.needed(All(*premises, statement)), *premises)
        outcome = self.granting(extra).attempt(statement, keep=False, diagnose=diagnose)
        if outcome.verdict == "undecided" and premises and not is_about_chance(All(*premises, statement)):
            # An equation that is solved for the data at hand cannot hold at every value of a normal vector.
            fixed = [each for each in self.firm.assumptions if not is_about_chance(each)]
            if len(fixed) < len(self.firm.assumptions):
                outcome = _with(Scope(), (*fixed, *extra)).attempt(statement, keep=False, diagnose=False)
        return outcome


def _about(symbol: Symbol) -> Statement:
    return Statement("eq", (symbol, symbol))


def _with(scope: Scope, statements: Iterable[Statement]) -> Scope:
    for statement in statements:
        scope.assume(statement)
    return scope

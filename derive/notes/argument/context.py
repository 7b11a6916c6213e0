"""What is in force at one point of the notes, and what the kernel and the refuter say there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from derive.check.diagnosis.degenerate import warnings_on_step
from derive.check.outcome import Outcome
from derive.check.scope import Scope
from derive.notes.argument.existence import conditions
from derive.notes.argument.hints import meanings
from derive.subjects.limits.syntax import limits_in
from derive.terms.nodes import Node, Symbol, walk
from derive.terms.registry import MOMENTS
from derive.terms.statements import All, Eq, Statement

if TYPE_CHECKING:
    from derive.check.scope import Counterexample  # type: ignore[attr-defined]

MAX_FACTS = 60  # kept from earlier steps, so that a step late in long notes costs no more than an early one
MAX_REMEMBERED = 6  # hypotheses and slips
MAX_REPAIRS = 2
MAX_LONG_SEARCHES = 4  # that may fail in one section; each takes about a second
SIDE_BUDGET = 60_000  # for showing that an inverse exists, which can otherwise be taken for granted
_LAWS = ("dist", "iid", "conditional")


class Extent(NamedTuple):
    """Where something is supposed, and how the words put it."""

    depth: int = 0  # of blocks
    level: int = -9  # of the heading above it
    thought: int = 0
    passing: bool = False  # only for its sentence
    incidental: bool = False  # no word asks the reader to keep it
    standing: bool = False  # for the rest of the notes
    inline: bool = False


class Line(NamedTuple):
    """A statement of the notes that later steps may lean on."""

    statement: Statement
    number: int
    supposed: bool = False
    extent: Extent = Extent()
    displaces: frozenset[Symbol] = frozenset()  # it replaces what the model assumes of these


class Slip(NamedTuple):
    statement: Statement
    number: int
    forms: list[Node]  # what its chain goes on to, all of them wrong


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
        self.slips: list[Slip] = []
        self.faults: dict[str, int] = {}
        self.unsure: dict[Symbol | None, str] = {}  # symbols of which something went unread; None for all of them
        self.reused: dict[Symbol, str] = {}  # those of them that may now mean something of another shape
        self.unsure_laws: dict[Symbol, str] = {}  # symbols of which only the law is in doubt
        self.hints: dict[str, int] = {}  # conditions that the prose mentions, each with its line
        self.relaxed: dict[Symbol, str] = {}  # errors of which the prose drops what the model assumes
        self.random: dict[Symbol, str] = {}  # fixed in the model, and random in the notes
        self.superseded: dict[Symbol, str] = {}  # defined names that may have been defined anew, in a way not read
        self.states_null = False  # the notes write out a null hypothesis
        self._long_searches = 0
        self._restart()

    @property
    def doubts(self) -> list[dict[Any, Any]]:
        """Those that end with the block in which they arise."""
        return [self.unsure, self.reused, self.unsure_laws, self.hints, self.relaxed, self.random]

    def inherit(self, outer: Context) -> None:
        self.hypotheses, self.superseded = list(outer.hypotheses), dict(outer.superseded)
        for own, table in zip(self.doubts, outer.doubts, strict=True):
            own.update(table)

    def _restart(self) -> None:
        self.scope = self.firm.fork()
        self._granted: dict[tuple[tuple[Statement, ...], frozenset[Symbol] | None], Scope] = {}
        self._found: dict[tuple[tuple[Statement, ...], Statement], Counterexample | None] = {}
        self._evident: dict[Statement, bool] = {}

    def new_section(self) -> None:
        self.lapse([line for line in self.hypotheses if line.supposed])
        self.hypotheses, self.slips, self.faults, self.unsure = [], [], {}, {}
        self.reused, self.unsure_laws, self.hints, self.relaxed = {}, {}, {}, {}
        self._found.clear()
        self._long_searches = 0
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
            self.lapse(self.hypotheses)  # it opens another case
        self.hypotheses.append(line)

    def lapse(self, lines: list[Line]) -> None:
        """Nothing more is proved from these hypotheses, but each can still excuse a step."""
        self.lapsed = [*self.lapsed, *lines][-2 * MAX_REMEMBERED :]
        self.hypotheses = [line for line in self.hypotheses if line not in lines]

    def forget(self, lines: list[Line]) -> None:
        self.lapsed = [line for line in self.lapsed if line not in lines]

    def move_out(self, depth: int) -> None:
        """What outlives a block belongs to the one around it."""
        for lines in (self.hypotheses, self.lapsed):
            lines[:] = [
                line._replace(extent=line.extent._replace(depth=min(line.extent.depth, depth - 1))) for line in lines
            ]

    def excusing(self, statement: Statement, premises: list[Statement]) -> Line | None:
        """A lapsed hypothesis under which the statement does not fail: alone, or with the others where they agree."""
        lines = self.bearing(self.lapsed, statement)
        if line := next((line for line in lines if self.may_hold(statement, [line.statement])), None):
            return line
        together = (*premises, *(line.statement for line in lines))
        joint = lines and len(together) > 1 and self.can_hold(together)
        return lines[-1] if joint and not self.fails(statement, together) else None

    def may_hold(self, statement: Statement, premises: Sequence[Statement]) -> bool:
        """Premises with no instance give no counterexample to anything, so they excuse no evident slip."""
        if self.fails(statement, premises):
            return False
        stage = self._supposing(premises, statement).stage
        stage.settle()
        return stage.satisfiable or self.follows(premises, statement) or not self.is_slip(statement)

    def hinted(self, statement: Statement, premises: list[Statement]) -> int | None:
        """The line of a condition in words under which, in some meaning of them, the statement does not fail."""
        symbols = sorted(self.reach(statement), key=lambda symbol: symbol.serial) if self.hints else []
        for hint, number in self.hints.items():
            for meaning in islice(meanings(hint, symbols), MAX_REMEMBERED):
                if self.can_hold((meaning,)) and not self.fails(statement, [*premises, meaning]):
                    return number
        return None

    def size_fixed(self) -> Line | None:
        """A case such as n = 1, in which shapes fit that in general do not. "n = m or n ≠ m" is no such case."""
        lines = [line for line in (*self.hypotheses, *self.lapsed) if not mentioned(line.statement)]
        denied = [line.statement.args for line in lines if line.statement.op == "ne"]
        return next((line for line in lines if line.statement.op == "eq" and line.statement.args not in denied), None)

    def can_hold(self, statements: tuple[Statement, ...]) -> bool:
        stage = self.granting(statements).stage
        stage.settle()
        return stage.satisfiable

    def distrust(self, symbols: Iterable[Symbol | None], cause: str) -> None:
        for symbol in symbols:
            self.unsure.setdefault(symbol, cause)

    def reuse(self, symbol: Symbol, cause: str) -> None:
        self.distrust([symbol], cause)
        self.reused.setdefault(symbol, cause)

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
        causes = [*self.unsure.items(), *(self.unsure_laws.items() if is_about_chance(statement) else ())]
        reach = self.reach(statement) if causes else set()
        return next((cause for symbol, cause in causes if symbol is None or symbol in reach), None)

    def bearing(self, lines: Sequence[Line], statement: Statement) -> list[Line]:
        reach = self.reach(statement) if lines else set()
        return [line for line in lines if reach & set(mentioned(line.statement) or line.statement.symbols)]

    def is_free(self, symbol: Symbol) -> bool:
        return symbol.kind in ("constant", "random") and not any(symbol in a.symbols for a in self.firm.assumptions)

    def has_law(self, statement: Statement) -> bool:
        """Whether the model gives a law to every random symbol in it, directly or through an equation."""
        lawful = {s for each in self.firm.assumptions if any(n.op in _LAWS for n in walk(each)) for s in each.symbols}
        return all(
            any(each.kind == "random" and each in lawful for each in self.reach(_about(s))) for s in _random(statement)
        )

    def _attempt(self, scope: Scope, statement: Statement, keep: bool) -> Outcome:
        if self._long_searches >= MAX_LONG_SEARCHES:
            if scope.proves(statement, keep, SIDE_BUDGET):
                return Outcome("proved")
            return Outcome("undecided", "Only a short search was made, since several long ones failed in this section.")
        outcome = scope.attempt(statement, keep=keep)
        if outcome.verdict == "undecided":
            self._long_searches += 1
            self._found[scope.assumptions, statement] = None
        return outcome

    def prove(self, statement: Statement) -> Outcome:
        """`invalid` here says that its terms can never exist."""
        if len(self.scope.facts) > len(self.firm.facts) + MAX_FACTS:
            self.scope = self.firm.fork()
        needed = () if statement in self.firm.facts or limits_in(statement) else self.needed(statement)
        scope = self.granting(needed) if needed else self.scope
        outcome = self._attempt(scope, statement, keep=not needed)
        if outcome.verdict == "invalid":
            outcome.verdict = "undecided"
        if needed:
            scope.stage.judge(outcome, scope.as_written)
        if outcome.verdict == "proved":
            outcome.warnings = [*(self.granted(statement) if needed else ()), *warnings_on_step(scope, statement, {})]
        return outcome

    def needed(self, statement: Statement) -> tuple[Statement, ...]:
        """What must be so for its terms to exist, and does not follow from the model."""
        return tuple(condition for condition in conditions(statement) if not self.is_evident(condition))

    def granted(self, statement: Statement) -> list[str]:
        """A warning of what it needs, and no hypothesis of the notes gives."""
        needed = self.needed(statement)
        stated = tuple(line.statement for line in self.hypotheses if needed and not line.statement.random)
        given = [each for each in needed if stated and self.granting(stated).proves(each, budget=SIDE_BUDGET)]
        return granted([each for each in needed if each not in given])

    def is_evident(self, statement: Statement) -> bool:
        if statement not in self._evident:
            self._evident[statement] = self.granting(()).proves(statement, budget=SIDE_BUDGET)
        return self._evident[statement]

    def granting(self, extra: tuple[Statement, ...], data: frozenset[Symbol] | None = None) -> Scope:
        """With `data`, those random symbols are taken as observed: laws and other noise are left out.

        So is an equation that one of `extra` restates, since the two together would hold only with no noise at all.
        """
        if (extra, data) not in self._granted:
            if len(self._granted) > MAX_FACTS:
                self._granted.clear()
            fixed = (
                each for each in self.firm.assumptions if not is_about_chance(each) and _random(each) <= (data or set())
            )
            fixed = (each for each in fixed if not any(_restates(other, each) for other in extra))
            self._granted[extra, data] = _with(self.firm.fork() if data is None else _with(Scope(), fixed), extra)
        return self._granted[extra, data]

    def _supposing(self, premises: Sequence[Statement], statement: Statement) -> Scope:
        """An equation that is solved for the data at hand cannot hold at every value of a normal vector.

        So it is taken without the laws, or left out if the statement is about them.
        """
        on_data = [each for each in premises if each.random and not is_about_chance(each)]
        chance = any(map(is_about_chance, (statement, *premises)))
        kept = [each for each in premises if not (chance and each in on_data and not self.can_hold((each,)))]
        whole = All(*kept, statement)
        return self.granting((*self.needed(whole), *kept), _random(whole) if on_data and not chance else None)

    def follows(self, premises: Sequence[Statement], statement: Statement) -> bool:
        """Whether the kernel gets it from the premises, and not because they clash."""
        scope = self._supposing(premises, statement)
        return self._attempt(scope, statement, keep=False).verdict == "proved" and not scope.contradiction()

    def follows_alone(self, kept: Sequence[Statement], statement: Statement) -> bool:
        """Whether it follows from only this much of the model, and the hypotheses that bear on it."""
        premises = [line.statement for line in self.bearing(self.hypotheses, statement)]
        scope = _with(Scope(), (*kept, *conditions(All(*premises, statement)), *premises))
        return self._attempt(scope, statement, keep=False).verdict == "proved" and not scope.contradiction()

    def fails(self, statement: Statement, premises: Sequence[Statement] = ()) -> bool:
        """Whether it has a counterexample that meets the premises, and in which its terms exist."""
        return self._counterexample(self._supposing(premises, statement), statement) is not None

    def _counterexample(self, scope: Scope, statement: Statement) -> Counterexample | None:
        key = (scope.assumptions, statement)
        if key not in self._found:
            found = scope.attack(scope.meant(statement))
            self._found[key] = found if found and (found.verdict == "refuted" or _is_no_law(scope, statement)) else None
        return self._found[key]

    def is_slip(self, statement: Statement, premises: Sequence[Statement] = (), named: bool = False) -> bool:
        """`named` says that its left side is written as a name, which the statement cannot show of a function."""
        from derive.notes.argument.evident import has_evident_slip

        scope = self._supposing(premises, statement)
        found = self._counterexample(scope, statement)
        return found is not None and has_evident_slip(scope, statement, found, named)

    def refutation(self, statement: Statement, premises: Sequence[Statement]) -> Outcome:
        """Of a statement that `fails`. The search for a repair is slow, so only a section's first slips get one."""
        scope = self._supposing(premises, statement)
        found = self._counterexample(scope, statement)
        assert found
        from derive.check.diagnosis.repairs import advice

        repairs = advice(scope, statement, found) if len(self.slips) <= MAX_REPAIRS else ()
        return Outcome(found.verdict, "\n".join([found.message, *repairs]))


def inconsistency(scope: Scope) -> str | None:
    """Why its assumptions cannot hold, if they cannot."""
    outcome = scope.decide(Eq(0, 0), refute=False, keep=False)
    return outcome.message if outcome.verdict == "invalid" else None


def granted(needed: Sequence[Statement]) -> list[str]:
    return [f"Taken for granted: {'; '.join(map(str, needed))}."] if needed else []


def _restates(hypothesis: Statement, assumption: Statement) -> bool:
    alike = hypothesis.op == assumption.op == "eq" and hypothesis.args[0] is assumption.args[0]
    return alike and assumption.random and _random(hypothesis) == _random(assumption)


def _is_no_law(scope: Scope, statement: Statement) -> bool:
    """Whether all that can fail to exist in it is a normal law, whose variance is no variance."""
    if statement.op != "dist" or statement.args[1].op != "normal":
        return False
    return not any(scope.attack(term) for term in (statement.args[0], *statement.args[1].args))


def _random(statement: Statement) -> frozenset[Symbol]:
    return frozenset(symbol for symbol in statement.symbols if symbol.kind == "random")


def _about(symbol: Symbol) -> Statement:
    return Statement("eq", (symbol, symbol))


def _with(scope: Scope, statements: Iterable[Statement]) -> Scope:
    for statement in statements:
        scope.assume(statement)
    return scope

"""The assumptions and facts in force, and the verdict on a statement under them."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING

from derive.document.consistency import Stage
from derive.document.limits import TOO_LARGE, refusal, within_limits
from derive.document.memory import new_prover
from derive.document.outcome import Outcome
from derive.search.prover import BUDGET
from derive.terms.errors import UsageError
from derive.terms.meaning import meaning, moving_symbols, unfolded_in
from derive.terms.nodes import Term
from derive.terms.statements import Eq, Statement

if TYPE_CHECKING:
    from derive.refute.attack import Counterexample

FIRST_TRY = 25_000  # the part of the search's budget that most true steps need


class Scope:
    """Statements go in and come out as they were written. One that has no meaning raises `UsageError`."""

    def __init__(self) -> None:
        self.prover = new_prover()
        self.stage = Stage()
        self.assumptions: tuple[Statement, ...] = ()
        self.citations: tuple[Statement, ...] = ()
        self.facts: list[Statement] = []  # proved and kept, in order
        self.varying: set[tuple[Term, Term]] = set()  # functions already found not to be constant in a variable
        self._written: dict[Statement, Statement] = {}

    def fork(self) -> Scope:
        inner = copy(self)
        inner.prover, inner.facts, inner._written = self.prover.fork(), self.facts.copy(), self._written.copy()
        return inner

    def conclude(self, consequence: Statement) -> None:
        """Make a fact of what follows for a chain's two ends. Equalities compose as rules, with no more said."""
        self.facts.append(consequence)
        if consequence.op in ("ge", "gt", "le", "lt"):
            self._kernel(self.meant(consequence), keep=True)

    def meant(self, statement: Statement) -> Statement:
        """The form that the prover and the refuter take."""
        return meaning(statement, self.stage.assumptions)

    def as_written(self, assumption: Statement) -> Statement:
        return self._written.get(assumption, assumption)

    def assume(self, statement: Statement, *, cited: bool = False) -> None:
        if statement.fault:
            raise UsageError(statement.fault)
        if statement in self.assumptions:
            return
        meant = self.meant(statement)
        for earlier, written in self._written.items():
            again = meaning(written, (*self.stage.assumptions, meant)) if earlier is not written else earlier
            if again is not earlier and moving_symbols(again) != moving_symbols(earlier):
                raise UsageError(f"this changes what the earlier assumption {written} says: assume it before that one")
        if self.prover is self.stage.prover:
            self.stage.prover = self.prover.fork()
        self.prover.assume(meant)
        self.stage = Stage((*self.stage.assumptions, meant), self.stage)
        self._written[meant] = statement
        self.assumptions += (statement,)
        self.citations += (statement,) * cited

    def decide(self, statement: Statement, refute: bool = True, keep: bool = True, diagnose: bool = True) -> Outcome:
        """Shapes, then the kernel, then the refuter; and whether the assumptions can hold."""
        outcome = self.attempt(statement, refute, keep, diagnose)
        self.stage.judge(outcome, self.as_written)
        return outcome

    def attempt(self, statement: Statement, refute: bool = True, keep: bool = True, diagnose: bool = True) -> Outcome:
        """As `decide`, for a caller that asks `stage.judge` about the assumptions later."""
        if statement.fault:
            outcome, found = _misfit(statement.fault), None
        else:
            outcome, found = self._contest(self.meant(statement), refute, keep)
        if outcome.verdict == "proved":
            self.facts += [statement] * keep
        elif diagnose:
            from derive.document.diagnosis import advice

            outcome.message = "\n".join([outcome.message, *advice(self, statement, found)])
        return outcome

    def _contest(self, meant: Statement, refute: bool, keep: bool) -> tuple[Outcome, Counterexample | None]:
        """A false statement spends all of a search's budget, so the refuter goes before the long search."""
        if refute:
            outcome = self._kernel(meant, keep, FIRST_TRY)
            if outcome.verdict == "proved":
                return outcome, None
            if found := self.attack(meant):
                return Outcome(found.verdict, found.message), found
        outcome = self._kernel(meant, keep)
        # What earlier steps have taught the search can also lead it astray.
        if outcome.verdict != "proved" and self.facts and refute:
            afresh = self._without_facts()._kernel(meant, keep=False, budget=FIRST_TRY)
            outcome = afresh if afresh.verdict == "proved" else outcome
        return outcome, None

    def _without_facts(self) -> Scope:
        bare = copy(self)
        bare.prover = new_prover()
        for assumption in self.stage.assumptions:
            bare.prover.assume(assumption)
        return bare

    def proves(self, statement: Statement, keep: bool = False, budget: int = BUDGET) -> bool:
        """Whether the kernel proves it."""
        proved = not statement.fault and self._kernel(self.meant(statement), keep, budget).verdict == "proved"
        self.facts += [statement] * (proved and keep)
        return proved

    def exists(self, term: Term) -> Outcome:
        if term.fault:
            return _misfit(term.fault)
        outcome = self._kernel(term, keep=False)
        if outcome.verdict != "proved" and (found := self.attack(term)):
            return Outcome(found.verdict, found.message)
        return outcome

    def contradiction(self) -> tuple[Statement, ...] | None:
        """Assumptions that the kernel shows to clash."""
        clash = within_limits(self.prover.contradiction)
        return None if clash is None else tuple(map(self.as_written, clash))

    def simplest(self, term: Term, budget: int = BUDGET) -> Term | None:
        """A reduced form of the term, if the kernel proves the two equal."""
        simple = within_limits(self.prover.simplest, term, budget)
        return simple if simple is not None and self.proves(Eq(term, simple), budget=budget) else None

    def attack(self, subject: Statement | Term) -> Counterexample | None:
        """The refuter's answer on a term, or on a statement as it is `meant`."""
        from derive.refute.attack import attack

        found = within_limits(attack, self.stage.assumptions, subject)
        if found:
            self.stage.mark_satisfiable()
        return found

    def _kernel(self, subject: Statement | Term, keep: bool, budget: int = BUDGET) -> Outcome:
        self.stage.prover = self.stage.prover or self.prover
        try:
            attempt = (
                self.prover.exists(subject) if isinstance(subject, Term) else self.prover.prove(subject, keep, budget)
            )
        except TOO_LARGE as problem:
            return Outcome("undecided", f"Not checked: {refusal(problem)}.")
        if not attempt.proved:
            return Outcome("undecided", attempt.left)
        meant = [*attempt.rests_on, *([subject] if isinstance(subject, Statement) else [])]
        used = {*attempt.rests_on, *unfolded_in(meant, self.stage.assumptions)}
        rests_on = tuple(self._written[each] for each in self.stage.assumptions if each in used)
        cited = tuple(each for each in rests_on if each in self.citations)
        return Outcome("proved", "", rests_on, attempt.rules, cited=cited)


def _misfit(fault: str) -> Outcome:
    return Outcome("invalid", f"Ill-formed: {fault}.")

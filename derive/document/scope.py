"""The assumptions and facts in force, and the verdict on a statement under them."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING

from derive.document.consistency import Stage
from derive.document.limits import TOO_LARGE, refusal, within_limits
from derive.document.outcome import Outcome
from derive.terms.errors import UsageError
from derive.terms.meaning import meaning
from derive.terms.nodes import Term
from derive.terms.statements import Eq, Statement

if TYPE_CHECKING:
    from derive.refute.attack import Counterexample
    from derive.search.prover import Prover


class Scope:
    """Statements go in and come out as they were written. One that has no meaning raises `UsageError`."""

    def __init__(self) -> None:
        from derive.search.prover import Prover

        self.prover: Prover = Prover()
        self.stage = Stage()
        self.assumptions: tuple[Statement, ...] = ()
        self.citations: tuple[Statement, ...] = ()
        self.facts: list[Statement] = []  # proved and kept, in order
        self._written: dict[Statement, Statement] = {}

    def fork(self) -> Scope:
        inner = copy(self)
        inner.prover, inner.facts, inner._written = self.prover.fork(), self.facts.copy(), self._written.copy()
        return inner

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
        outcome = _misfit(statement.fault) if statement.fault else self._kernel(self.meant(statement), keep)
        if outcome.verdict == "proved":
            if keep:
                self.facts.append(statement)
            return outcome
        found = self.attack(self.meant(statement)) if refute and not statement.fault else None
        if found:
            outcome = Outcome(found.verdict, found.message)
        if diagnose:
            from derive.document.diagnosis import advice

            outcome.message = "\n".join([outcome.message, *advice(self, statement, found)])
        return outcome

    def proves(self, statement: Statement, keep: bool = False) -> bool:
        """Whether the kernel proves it."""
        proved = not statement.fault and self._kernel(self.meant(statement), keep).verdict == "proved"
        if proved and keep:
            self.facts.append(statement)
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

    def simplest(self, term: Term) -> Term | None:
        """A reduced form of the term, if the kernel proves the two equal."""
        simple = within_limits(self.prover.simplest, term)
        return simple if simple is not None and self.proves(Eq(term, simple)) else None

    def attack(self, subject: Statement | Term) -> Counterexample | None:
        """The refuter's answer on a term, or on a statement as it is `meant`."""
        from derive.refute.attack import attack

        found = within_limits(attack, self.stage.assumptions, subject)
        if found:
            self.stage.mark_satisfiable()
        return found

    def _kernel(self, subject: Statement | Term, keep: bool) -> Outcome:
        self.stage.prover = self.stage.prover or self.prover
        try:
            attempt = self.prover.exists(subject) if isinstance(subject, Term) else self.prover.prove(subject, keep)
        except TOO_LARGE as problem:
            return Outcome("undecided", f"Not checked: {refusal(problem)}.")
        if not attempt.proved:
            return Outcome("undecided", attempt.left)
        used = set(attempt.rests_on)
        rests_on = tuple(self._written[each] for each in self.stage.assumptions if each in used)
        cited = tuple(each for each in rests_on if each in self.citations)
        return Outcome("proved", "", rests_on, attempt.rules, cited=cited)


def _misfit(fault: str) -> Outcome:
    return Outcome("invalid", f"Ill-formed: {fault}.")

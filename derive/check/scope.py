"""The assumptions and facts in force, and the verdict on a statement under them."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

from derive import manifest  # noqa: F401  (it declares the operators)
from derive.check.consistency import Stage
from derive.check.following import need_followed
from derive.check.holding import need_held
from derive.check.limits import TOO_LARGE, refusal, within_limits
from derive.check.opposites import opposites
from derive.check.outcome import Outcome
from derive.check.prover import BUDGET, Prover
from derive.search.doubt import doubting
from derive.subjects.calculus.domains import all_needs, wherever
from derive.subjects.logic.meaning import Quantifier, Reader
from derive.subjects.logic.syntax import AlmostSurely
from derive.terms.errors import UsageError
from derive.terms.implications import CONTINUED
from derive.terms.nodes import Symbol, Term, ops_in
from derive.terms.outcomes import linked, varies
from derive.terms.statements import All, Eq, Statement, conjuncts

if TYPE_CHECKING:
    from derive.refute.attack import Counterexample

FIRST_TRY = 25_000  # the part of the search's budget that most true steps need


class Scope:
    """Statements go in and come out as they were written. One that has no meaning raises `UsageError`."""

    def __init__(self, new_prover: Callable[[], Prover] = Prover) -> None:
        self.prover, self._new_prover = new_prover(), new_prover
        self.stage = Stage()
        self.assumptions: tuple[Statement, ...] = ()
        self.citations: tuple[Statement, ...] = ()
        self.facts: list[Statement] = []  # proved and kept, in order
        self.varying: set[tuple[Term, Term]] = set()  # functions already found not to be constant in a variable
        self._after_a_slip = False  # a wrong line is often carried into the next step
        self._written: dict[Statement, Statement] = {}
        self._meanings: dict[tuple[Statement, bool], tuple[Statement, list[Quantifier]]] = {}
        self._quantified: dict[Statement, list[Quantifier]] = {}  # the assumptions that hold a ForAll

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
        return self._read(statement, granted=False)[0]

    def _read(self, statement: Statement, *, granted: bool) -> tuple[Statement, list[Quantifier]]:
        if (statement, granted) not in self._meanings:
            # A citation is tested almost surely, so it rules out no outcome.
            known = [AlmostSurely(each) if each in self.citations else each for each in self.assumptions]
            reader = Reader(known, granted)
            meant = reader.meaning(self._where_premise_exists(statement) if statement.data == CONTINUED else statement)
            need_held(statement, self.prover, known)
            for quantifier in reader.quantifiers:
                need_followed(quantifier, self.prover, self.assumptions)
            self._meanings[statement, granted] = meant, reader.quantifiers
        return self._meanings[statement, granted]

    def _where_premise_exists(self, link: Statement) -> Statement:
        """An earlier link has shown that it does, wherever the argument applies."""
        needs = () if link.fault else all_needs(link.args[0])
        return wherever([each for each in needs if not self.proves(each, budget=FIRST_TRY)], link)

    def as_written(self, assumption: Statement) -> Statement:
        return self._written.get(assumption, assumption)

    def assume(self, statement: Statement, *, cited: bool = False, budget: int = BUDGET) -> None:
        if statement.fault:
            raise UsageError(statement.fault)
        if statement in self.assumptions:
            return
        meant, quantifiers = self._read(statement, granted=True)
        if self.prover is self.stage.prover:
            self.stage.prover = self.prover.fork()
        self.prover.assume_when_needed(meant, budget)
        self.stage = Stage((*self.stage.assumptions, meant), self.stage)
        self._written[meant] = statement
        self.assumptions += (statement,)
        self.citations += (statement,) * cited
        self._meanings = {}
        for written, before in self._quantified.items():
            if linked(written, self.assumptions)[-1:] == [statement] or not statement.symbols.isdisjoint(
                symbol for each in before for symbol in each.move.followed
            ):
                self._need_unchanged(written, before)
        if quantifiers:
            self._quantified = {**self._quantified, statement: quantifiers}

    def _need_unchanged(self, written: Statement, before: list[Quantifier]) -> None:
        after = self._read(written, granted=True)[1]
        if _followed(before, written) != _followed(after, written):
            raise UsageError(f"this changes what the earlier assumption {written} says: assume it before that one")

    def decide(self, statement: Statement, refute: bool = True, keep: bool = True) -> Outcome:
        """Shapes, then the kernel, then the refuter; and whether the assumptions can hold."""
        outcome = self.attempt(statement, refute, keep)
        self.stage.judge(outcome, self.as_written)
        if outcome.verdict in ("proved", "undecided"):
            self.stage.judge_premises(outcome, statement, self.meant(statement))
        return outcome

    def attempt(self, statement: Statement, refute: bool = True, keep: bool = True) -> Outcome:
        """As `decide`, for a caller that asks `stage.judge` about the assumptions later."""
        return self.examine(statement, refute, keep)[0]

    def examine(
        self, statement: Statement, refute: bool = True, keep: bool = True
    ) -> tuple[Outcome, Counterexample | None]:
        """As `attempt`, with the counterexample, from which a diagnosis starts."""
        if statement.fault:
            outcome, found = _misfit(statement.fault), None
        else:
            outcome, found = self._contest(self.meant(statement), refute, keep)
        self._after_a_slip = found is not None
        if outcome.verdict == "proved":
            self.facts += [statement] * keep
            self._add_ties(outcome, statement)
        return outcome, found

    def _contest(self, meant: Statement, refute: bool, keep: bool) -> tuple[Outcome, Counterexample | None]:
        """A false statement spends all of a search's budget, so the refuter goes before the long search."""
        if refute:
            with doubting(partial(self.is_plainly_false, meant), suspect=self._after_a_slip):
                outcome = self._kernel(meant, keep, FIRST_TRY)
            if outcome.verdict == "proved":
                return outcome, None
            if found := self.attack(meant):
                return Outcome(found.verdict, found.message), found
            self.prover.wake_every_subject()
        outcome = self._kernel(meant, keep)
        # What earlier steps have taught the search can also lead it astray.
        if outcome.verdict != "proved" and self.facts and refute:
            afresh = self._without_facts()._kernel(meant, keep=False, budget=FIRST_TRY)
            outcome = afresh if afresh.verdict == "proved" else outcome
        if outcome.verdict != "proved" and refute:
            from derive.refute.attack import attack_at_fixed_sizes

            if found := within_limits(attack_at_fixed_sizes, self.stage.assumptions, meant):
                self.stage.mark_satisfiable()
                return Outcome(found.verdict, found.message), found
            outcome = self._by_its_opposite(meant) or outcome
        return outcome, None

    def is_plainly_false(self, meant: Statement, *also_assumed: Statement) -> bool:
        from derive.refute.attack import breaks_at_once

        return bool(within_limits(breaks_at_once, (*self.stage.assumptions, *also_assumed), meant))

    def _by_its_opposite(self, meant: Statement) -> Outcome | None:
        """An example of the assumptions may be too large to work the step out on, and still be known to break it."""
        for opposite in opposites(meant):
            if self._kernel(opposite, keep=False, budget=FIRST_TRY).verdict == "proved":
                self.stage.settle()
                if self.stage.satisfiable and not self.stage.collapse:
                    gap = within_limits(self.prover.simplest, opposite.args[0] - opposite.args[1])
                    by = "" if gap is None or opposite.indices else f" The left side less the right is {gap}."
                    return Outcome("refuted", f"Every example of the assumptions breaks it, since {opposite}.{by}")
        return None

    def _without_facts(self) -> Scope:
        bare = copy(self)
        bare.prover = self._new_prover()
        bare.prover.wake_every_subject()
        for assumption in self.stage.assumptions:
            bare.prover.assume(assumption)
        return bare

    def proves(self, statement: Statement, keep: bool = False, budget: int = BUDGET) -> bool:
        """Whether the kernel proves it."""
        proved = not statement.fault and self._kernel(self.meant(statement), keep, budget).verdict == "proved"
        self.facts += [statement] * (proved and keep)
        return proved

    def proves_a_guess(self, statement: Statement, budget: int) -> bool:
        """As `proves`, for what is more likely false than true."""
        if statement.fault:
            return False
        with doubting(partial(self.is_plainly_false, self.meant(statement))):
            return self.proves(statement, budget=budget)

    def briefly(self, statement: Statement, budget: int) -> Outcome:
        """What the kernel alone makes of it within this budget. Nothing is kept."""
        return self._kernel(self.meant(statement), False, budget)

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
        from derive.refute.attack import BUDGET as ATTACK_BUDGET
        from derive.refute.attack import attack

        found = within_limits(attack, self.stage.assumptions, subject, ATTACK_BUDGET, self._plainly_exists)
        if found:
            self.stage.mark_satisfiable()
        return found

    def _plainly_exists(self, term: Term) -> bool:
        return self.prover.fork().prove(Eq(term, term), False, FIRST_TRY // 10).proved

    def _kernel(self, subject: Statement | Term, keep: bool, budget: int = BUDGET) -> Outcome:
        self.stage.prover = self.stage.prover or self.prover
        try:
            if isinstance(subject, Term):
                attempt = self.prover.exists(subject)
            else:
                attempt = self.prover.prove_step(subject, keep, budget)
        except TOO_LARGE as problem:
            return Outcome("undecided", f"Not checked: {refusal(problem)}.")
        if not attempt.proved:
            return Outcome("undecided", attempt.left)
        used = set(attempt.rests_on)
        return self._proved({self._written[each] for each in used}, attempt.rules)

    def _proved(self, used: set[Statement], rules: tuple[str, ...]) -> Outcome:
        rests_on = tuple(each for each in self.assumptions if each in used)
        return Outcome("proved", "", rests_on, rules, cited=tuple(each for each in rests_on if each in self.citations))

    def _add_ties(self, outcome: Outcome, statement: Statement) -> None:
        """A proof also rests on the assumptions that went into what its statements mean."""
        meant, quantifiers = self._read(statement, granted=False)
        quantifiers = quantifiers + [q for each in outcome.rests_on for q in self._quantified.get(each, ())]
        followed = _followed(quantifiers, All(statement, *outcome.rests_on)) if quantifiers else ()
        sources = {source for _, _, source in followed}
        if "outcomes" in ops_in(meant):
            sources.update(filter(varies, linked(statement, conjuncts(self.assumptions))))
        if sources:
            used = {each for each in self.assumptions if not sources.isdisjoint(conjuncts([each], almost_sure=True))}
            whole = self._proved(used.union(outcome.rests_on), outcome.rules)
            outcome.rests_on, outcome.cited = whole.rests_on, whole.cited


def _followed(quantifiers: list[Quantifier], statement: Statement) -> set[tuple[Symbol, str, Statement]]:
    """The ties that bear on the statement."""
    symbols, found = set(statement.symbols), set[tuple[Symbol, str, Statement]]()
    ties = [tie for each in quantifiers for ties in each.move.followed.values() for tie in ties]
    while more := [tie for tie in ties if tie.symbol in symbols and (tie.symbol, tie.aspect, tie.source) not in found]:
        found.update((tie.symbol, tie.aspect, tie.source) for tie in more)
        symbols.update(*(tie.term.symbols for tie in more))
    return found


def _misfit(fault: str) -> Outcome:
    return Outcome("invalid", f"Ill-formed: {fault}.")

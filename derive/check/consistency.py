"""Whether assumptions and premises can hold at all. Anything follows from a contradiction, so a proof needs this."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from derive.check.freezing import frozen
from derive.check.limits import within_limits
from derive.check.outcome import Outcome, Verdict
from derive.check.pinning import Pinned, pinned
from derive.check.prover import BUDGET, Prover
from derive.subjects.limits.growth import varies_with
from derive.subjects.limits.syntax import LIMITS
from derive.subjects.logic.premises import premises, vacuities
from derive.terms.nodes import walk
from derive.terms.statements import Statement, conjuncts

_CONSTRAINED = ("minimises", "maximises", "convex", "concave")
_HOW = "Give an example, or cite a source, with doc.consistent."
NO_EXAMPLE = f"It follows from the assumptions in force, but no example of them was found. {_HOW}"


class Vouched(NamedTuple):
    """The word of a source that the assumptions, with these statements, can hold."""

    statements: tuple[Statement, ...]
    source: str


class Stage:
    """The assumptions in force between one `assume` and the next."""

    def __init__(self, assumptions: tuple[Statement, ...] = (), parent: Stage | None = None) -> None:
        self.assumptions, self.parent = assumptions, parent
        self.satisfiable = not assumptions
        self.settled = self.satisfiable
        self.clash: tuple[Statement, ...] | None = None
        self.collapse: str | None = None
        self.prover: Prover | None = None  # one that knows these assumptions and no more, once a step has used them
        self.hints: list[tuple[Statement, ...]] = list(parent.hints) if parent else []  # the author's examples
        self.vouched: list[Vouched] = []
        self._exemplified: set[Statement] = set()  # premises, as they were written
        self._never_vacuous: set[Statement] = set()  # the vacuities that have a counterexample

    def mark_satisfiable(self) -> None:
        """An instance of these assumptions is one of every earlier stage too."""
        stage: Stage | None = self
        while stage and not stage.satisfiable:
            stage.satisfiable = True
            stage = stage.parent

    @property
    def may_collapse(self) -> bool:
        return any(len(part.indices) > 1 for part in conjuncts(self.assumptions, almost_sure=True))

    def settle(self) -> None:
        if self.settled:
            return
        self.settled = True
        paired = self.may_collapse
        if self.satisfiable and not paired:
            return
        from derive.refute.attack import witness

        examples = (within_limits(witness, (*self.assumptions, *hint)) for hint in (*self.hints[::-1], ()))
        if example := next(filter(None, examples), None):
            self.mark_satisfiable()
        if paired:
            from derive.check.collapse import collapse

            self.collapse = collapse(self.assumptions, example)
        if self.prover and not (self.satisfiable or self.collapse):
            self.clash = within_limits(self.prover.contradiction)

    def bears_on(self, outcome: Outcome) -> bool:
        """A counterexample shows that the assumptions can hold, but not that they are what was meant."""
        return outcome.verdict in ("proved", "undecided") or (outcome.verdict == "refuted" and self.may_collapse)

    def judge(self, outcome: Outcome, as_written: Callable[[Statement], Statement]) -> None:
        """Change an outcome that holds only if these assumptions can."""
        if not self.bears_on(outcome):
            return
        self.settle()
        if self.collapse:
            _withdraw(outcome, "invalid", self.collapse)
            outcome.repairs = ()
        elif outcome.verdict == "refuted":
            return
        elif self.clash is not None:
            clash = tuple(map(as_written, self.clash))
            subject = "These assumptions contradict each other" if len(clash) > 1 else "This assumption cannot hold"
            _withdraw(outcome, "invalid", f"{subject}: {'; '.join(map(str, clash))}.{_on_indices(self.clash)}")
            outcome.rests_on = clash
        elif outcome.verdict == "proved" and not self.satisfiable:
            self._need_vouched(outcome, (), NO_EXAMPLE)

    def judge_premises(self, outcome: Outcome, written: Statement, meant: Statement) -> None:
        """Change the outcome of an implication, or of a statement over indices, that may never apply."""
        if outcome.verdict == "proved" and self._pinned and (why := self._pinned.objection(written, outcome.rests_on)):
            _withdraw(outcome, "undecided", why)
        sides = written.args[: {"implies": 1, "iff": 2}.get(written.op, 0)]
        nested = any(vacuities(side) for side in _implication(meant).args[1:2]) if sides else True
        if nested or self._exemplified.isdisjoint(sides):
            for vacuity in vacuities(meant):
                if outcome.verdict in ("proved", "undecided") and not self._has_example(vacuity):
                    self._unexemplified(outcome, vacuity, written)
        if outcome.verdict in ("proved", "undecided") and (why := frozen(written, self.assumptions)):
            _withdraw(outcome, "undecided", why)
        if sides and outcome.verdict == "proved" and not outcome.warnings:
            self._exemplified.update(written.args)

    @cached_property
    def _pinned(self) -> Pinned | None:
        return pinned(self.prover, self.assumptions) if self.prover else None

    def _has_example(self, vacuity: Statement) -> bool:
        from derive.refute.attack import is_false_somewhere

        tries = ((*self.assumptions, *hint) for hint in (*self.hints[::-1], ()))
        if vacuity in self._never_vacuous or any(within_limits(is_false_somewhere, each, vacuity) for each in tries):
            self._never_vacuous.add(vacuity)
        return vacuity in self._never_vacuous

    def _unexemplified(self, outcome: Outcome, vacuity: Statement, written: Statement) -> None:
        stated = tuple(node.args[0] for node in walk(written) if node.op in ("implies", "iff"))
        if vacuity.op in LIMITS:
            self._unexemplified_at_large_sizes(outcome, vacuity)
            return
        stated += tuple(node.args[1] for node in walk(written) if node.op in _CONSTRAINED and node.args[1:])
        subject = f"its premise, {' and '.join(map(str, stated[::-1]))}," if stated else "the condition on its indices"
        if self._is_provably(vacuity):
            why = f"This says nothing: {subject} cannot hold under the assumptions in force."
            on_indices = any(all(getattr(arg, "size", None) for arg in each.args) and each.indices for each in stated)
            _withdraw(outcome, "invalid", why + " To restrict indices, write where=." * on_indices)
        elif outcome.verdict == "proved":
            self._need_vouched(outcome, stated or (written,), f"It follows, but {subject} has no known example. {_HOW}")

    def _unexemplified_at_large_sizes(self, outcome: Outcome, vacuity: Statement) -> None:
        assert self.prover is not None
        n, attempt = vacuity.args[1], within_limits(self.prover.prove, vacuity, False, BUDGET // 4)
        if attempt and attempt.proved:
            clash = "; ".join(str(each) for each in attempt.rests_on if varies_with(each, n))
            why = f"A limit needs the assumptions at every large {n}, with the same fixed symbols and members."
            _withdraw(outcome, "invalid", f"{why} These cannot hold so: {clash}.")
        elif outcome.verdict == "proved":
            why = f"It follows, but no example was found that meets the assumptions at every large {n}."
            self._need_vouched(outcome, (), f"{why} {_HOW}")

    def _is_provably(self, vacuity: Statement) -> bool:
        assert self.prover is not None
        attempt = within_limits(self.prover.prove, vacuity, False, BUDGET // 8)
        if attempt and attempt.proved:
            return True
        supposing = self.prover.fork()
        for premise in premises(vacuity):
            supposing.assume(premise)
        return within_limits(supposing.contradiction) is not None

    def _need_vouched(self, outcome: Outcome, stated: tuple[Statement, ...], otherwise: str) -> None:
        wanted = set(conjuncts(stated))
        word = next((each for each in self.vouched if wanted <= set(conjuncts(each.statements))), None)
        if word is None:
            _withdraw(outcome, "undecided", otherwise)
        else:
            outcome.warnings.append(f"That its hypotheses can hold is cited, not checked: {word.source}.")


def _implication(statement: Statement) -> Statement:
    inner: Statement = statement.args[0] if statement.op == "outcomes" else statement
    return inner


def _on_indices(clash: tuple[Statement, ...]) -> str:
    from derive.check.collapse import overlaps

    overlap = next(overlaps(clash), None)
    return f" One of them holds at equal indices too. {overlap.advice}" if overlap else ""


def _withdraw(outcome: Outcome, verdict: Verdict, message: str) -> None:
    outcome.verdict, outcome.message, outcome.rests_on, outcome.rules, outcome.cited = verdict, message, (), (), ()
    outcome.warnings.clear()

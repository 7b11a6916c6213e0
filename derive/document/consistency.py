"""Whether a set of assumptions can hold at all. Anything follows from a contradiction, so every proof needs this."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derive.document.limits import within_limits
from derive.document.outcome import Outcome
from derive.terms.statements import Statement

if TYPE_CHECKING:
    from derive.search.prover import Prover

UNSETTLED = (
    "No example of the assumptions in force was found, nor a contradiction among them: check that they can hold."
)


class Stage:
    """The assumptions in force between one `assume` and the next."""

    def __init__(self, assumptions: tuple[Statement, ...] = (), parent: Stage | None = None) -> None:
        self.assumptions, self.parent = assumptions, parent
        self.satisfiable = not assumptions
        self.settled = self.satisfiable
        self.clash: tuple[Statement, ...] | None = None
        self.prover: Prover | None = None  # one that knows these assumptions and no more, once a step has used them

    def mark_satisfiable(self) -> None:
        """An instance of these assumptions is one of every earlier stage too."""
        stage: Stage | None = self
        while stage and not stage.satisfiable:
            stage.satisfiable = stage.settled = True
            stage = stage.parent

    def settle(self) -> None:
        if self.settled:
            return
        from derive.refute.attack import witness

        self.settled = True
        if within_limits(witness, self.assumptions) is not None:
            self.mark_satisfiable()
        elif self.prover:
            self.clash = within_limits(self.prover.contradiction)

    def judge(self, outcome: Outcome, as_written: Callable[[Statement], Statement]) -> None:
        """Change an outcome that holds only if these assumptions can."""
        if outcome.verdict not in ("proved", "undecided"):
            return
        self.settle()
        if self.clash is not None:
            clash = tuple(map(as_written, self.clash))
            subject = "These assumptions contradict each other" if len(clash) > 1 else "This assumption cannot hold"
            outcome.verdict, outcome.rests_on, outcome.rules, outcome.cited = "invalid", clash, (), ()
            outcome.message = f"{subject}: {'; '.join(map(str, clash))}."
            outcome.warnings.clear()
        elif not self.satisfiable:
            outcome.warnings.append(UNSETTLED)

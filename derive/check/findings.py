"""What came of a command: steps with their verdicts, and whatever else is at fault."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from derive.check.commands import Command
from derive.check.outcome import Outcome, Repair
from derive.check.places import Place, Span
from derive.terms.nodes import Node
from derive.terms.statements import Statement

Kind = Literal["step", "assumption", "definition", "citation", "prose", "error"]


@dataclass(eq=False)
class Finding:
    """One line of a report."""

    place: Place
    kind: Kind
    outcome: Outcome
    subject: Node | None = None

    @property
    def verdict(self) -> str:
        return "error" if self.kind == "error" else self.outcome.verdict

    @property
    def message(self) -> str:
        return self.outcome.message

    @property
    def span(self) -> Span | None:
        return self.place.span

    @property
    def rests_on(self) -> tuple[Statement, ...]:
        return self.outcome.rests_on

    @property
    def repairs(self) -> tuple[Repair, ...]:
        return self.outcome.repairs

    @property
    def is_notable(self) -> bool:
        return self.verdict != "proved" or bool(self.outcome.warnings or self.outcome.cited)


def error(place: Place, message: str) -> Finding:
    return Finding(place, "error", Outcome("invalid", message))


@dataclass(eq=False)
class Result:
    """It does not change once its command has been performed."""

    command: Command
    findings: list[Finding] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)  # of the steps that the command puts on the page
    answer: Any = None
    quoted_line: int | None = None  # that of the link before, if a message names it

    def moved_to(self, command: Command) -> "Result":
        """As that of an equal command, which may stand elsewhere."""
        findings = [Finding(command.place, each.kind, each.outcome, each.subject) for each in self.findings]
        return Result(command, findings, self.outcomes, self.answer, self.quoted_line)

    def with_outcomes(self, change: Callable[[Outcome], Outcome]) -> "Result":
        findings = [replace(each, outcome=change(each.outcome)) for each in self.findings]
        return replace(self, findings=findings, outcomes=list(map(change, self.outcomes)))

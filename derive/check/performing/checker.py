"""The state of a check between two commands: the scopes in force, and the steps whose assumptions are not judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derive.check.consistency import Stage
from derive.check.findings import Finding, Kind, Result
from derive.check.outcome import Outcome
from derive.check.prover import Prover
from derive.check.scope import Scope
from derive.terms.nodes import Node, Symbol
from derive.terms.statements import Statement


@dataclass(eq=False)
class Block:
    """A theorem as it was checked."""

    scope: Scope
    inherited_facts: int
    inherited_assumptions: int
    steps: list[Finding] = field(default_factory=list)

    def outcome(self, result: Statement) -> Outcome:
        known = next((step.outcome for step in self.steps if step.subject is result), None)
        return known or self.scope.fork().attempt(result, refute=False, keep=False)


class Unjudged(NamedTuple):
    """An outcome that stands only if the assumptions can hold; and for a step, if its premises can."""

    outcome: Outcome
    scope: Scope
    stage: Stage
    written: Statement | None = None
    meant: Statement | None = None


class Checker:
    result: Result  # of the command in hand

    def __init__(self, new_prover: Callable[[], Prover]) -> None:
        self.top = Scope(new_prover)
        self.open: list[Block] = []
        self.blocks: dict[int, Block] = {}  # the theorems that have ended
        self.verdicts: dict[Statement, str] = {}  # the latest on each step
        self.unjudged: list[Unjudged] = []
        self.vanishing: dict[Symbol, str] = {}  # warnings on definitions, waiting for the first step to use them
        self.misleading: dict[Node, str] = {}  # names that are spelt like a term that they are not known to equal

    @property
    def scope(self) -> Scope:
        return self.open[-1].scope if self.open else self.top

    def has_proved(self, steps: Iterable[Statement]) -> bool:
        return all(self.verdicts.get(step) == "proved" for step in steps)

    def fits(self, node: Node, kind: Kind) -> bool:
        if node.fault:
            self.report(kind, node, Outcome("invalid", f"Ill-formed: {node.fault}."))
        return not node.fault

    def require(self, statement: Statement, reason: str) -> None:
        outcome = self.scope.attempt(statement)
        if outcome.verdict != "proved":
            outcome.message = f"{reason}\n{outcome.message}".strip()
            self.report("definition", statement, outcome)

    def report(self, kind: Kind, subject: Node, outcome: Outcome) -> None:
        finding = Finding(self.result.command.place, kind, outcome, subject)
        self.result.findings.append(finding)
        if self.scope.stage.bears_on(outcome):
            step = (subject, self.scope.meant(subject)) if kind == "step" and isinstance(subject, Statement) else ()
            self.unjudged.append(Unjudged(outcome, self.scope, self.scope.stage, *step))
        if kind == "step":
            for block in self.open:
                block.steps.append(finding)

    def judge(self) -> dict[int, Outcome]:
        """What takes the place of each outcome, by its id, that does not stand as it is."""
        unjudged, self.unjudged = self.unjudged, []
        trials = [(each, replace(each.outcome, warnings=each.outcome.warnings.copy())) for each in unjudged]
        # The latest first: one instance of those assumptions is an instance of all before them.
        for each in reversed(unjudged):
            each.stage.settle()
        for each, trial in trials:
            each.stage.judge(trial, each.scope.as_written)
            if each.written is not None and each.meant is not None:
                each.stage.judge_premises(trial, each.written, each.meant)
        return {id(each.outcome): trial for each, trial in trials if trial != each.outcome}

    def changeable(self) -> list[object]:
        """What further commands can change."""
        scopes = [self.top, *(block.scope for block in self.open)]
        return [self, *self.open, *(scope.prover for scope in scopes)]

    def changed_by_judging(self) -> list[object]:
        stages = {each.stage for each in self.unjudged}
        return [*stages, *(stage.prover for stage in stages if stage.prover)]

"""Checks what a handout recorded, in order, and collects the findings."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from derive.check.consistency import Stage, Vouched
from derive.check.diagnosis.degenerate import warnings_on_definition, warnings_on_step
from derive.check.limits import TOO_LARGE, refusal, within_limits
from derive.check.memory import new_prover
from derive.check.outcome import Outcome
from derive.check.scope import FIRST_TRY, Scope
from derive.document.calls.steps import ends
from derive.document.findings import Finding, Kind, error
from derive.document.items import Place, Step, Theorem
from derive.document.recording.record import Task
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Node, Symbol
from derive.terms.statements import Statement


@dataclass
class Block:
    """A theorem as it was checked."""

    scope: Scope
    inherited_facts: int
    inherited_assumptions: int
    steps: list[Step] = field(default_factory=list)

    def outcome(self, result: Statement) -> Outcome:
        known = next((step.outcome for step in self.steps if step.statement is result), None)
        return known or self.scope.attempt(result, refute=False, keep=False)

    @property
    def unused(self) -> list[Statement]:
        """The assumptions in force that no proof in it rests on; none unless all its steps are proved."""
        outcomes = [step.outcome for step in self.steps]
        if not all(outcome and outcome.verdict == "proved" for outcome in outcomes):
            return []
        used = {assumption for outcome in outcomes if outcome for assumption in outcome.rests_on}
        return [assumption for assumption in self.scope.assumptions if assumption not in used]


class Checker:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.top = Scope(new_prover)
        self.blocks: dict[Theorem, Block] = {}
        self.stages: dict[Step, Stage] = {}  # where each step was checked
        self._open: list[Block] = []
        self._unjudged: list[tuple[Scope, Stage, Outcome]] = []
        self._conditional: list[tuple[Stage, Outcome, Statement, Statement]] = []  # steps, as written and as meant
        self._vanishing: dict[Symbol, str] = {}  # warnings on definitions, waiting for the first step to use them

    @property
    def scope(self) -> Scope:
        return self._open[-1].scope if self._open else self.top

    def perform(self, task: Task) -> None:
        try:
            task.run(self)
        except TOO_LARGE as problem:
            self.findings.append(error(task.place, refusal(problem)))
        except UsageError as problem:
            self.findings.append(error(task.place, str(problem)))
        except Exception as problem:
            if os.environ.get("DERIVE_TRACEBACK"):
                raise
            fault = f"{type(problem).__name__}: {problem}"
            self.findings.append(
                error(task.place, f"derive itself failed here ({fault}); DERIVE_TRACEBACK=1 shows where")
            )

    def settle(self) -> None:
        """Judge the assumptions, the latest first: one instance of those is an instance of all before them."""
        while self._unjudged:
            scope, stage, outcome = self._unjudged.pop()
            stage.judge(outcome, scope.as_written)
        conditional, self._conditional = self._conditional, []
        for stage, outcome, written, meant in conditional:
            stage.judge_premises(outcome, written, meant)

    def enter(self) -> None:
        self._open.append(Block(self.scope.fork(), len(self.scope.facts), len(self.scope.assumptions)))

    def leave(self, theorem: Theorem) -> None:
        self.blocks[theorem] = self._open.pop()
        theorem.scope = self.blocks[theorem].scope

    def assume(self, statement: Statement, place: Place) -> None:
        if self.fits(statement, place, "assumption"):
            self.scope.assume(statement)

    def cite(self, statement: Statement, place: Place) -> None:
        if not self.fits(statement, place, "citation"):
            return
        if found := self.scope.attack(self.scope.meant(statement)):
            self._fault(place, "citation", statement, Outcome(found.verdict, found.message))
        else:
            self.scope.assume(statement, cited=True)

    def consistent(self, hints: tuple[Statement, ...], source: str, place: Place) -> None:
        from derive.refute.attack import witness

        if not all(self.fits(hint, place, "assumption") for hint in hints):
            return
        stage, meant = self.scope.stage, tuple(map(self.scope.meant, hints))
        if source:
            stage.vouched.append(Vouched(hints, source))
        elif within_limits(witness, (*stage.assumptions, *meant)) is None:
            raise UsageError("no example of the assumptions was found with these values: check them, or give more")
        else:
            stage.hints.append(meant)
            stage.mark_satisfiable()

    def fits(self, node: Node, place: Place, kind: Kind) -> bool:
        if node.fault:
            self._fault(place, kind, node, Outcome("invalid", f"Ill-formed: {node.fault}."))
        return not node.fault

    def define(self, subject: Symbol | Function, place: Place) -> None:
        if isinstance(subject, Function):
            self.fits(subject.body, place, "definition")
            return
        outcome = self.scope.exists(subject.body)
        if outcome.verdict != "proved":
            self._fault(place, "definition", subject, outcome)
        else:
            self._vanishing.update((subject, warning) for warning in warnings_on_definition(self.scope, subject))

    def require(self, statement: Statement, place: Place, reason: str) -> None:
        """A condition that is reported only if it fails."""
        outcome = self.scope.attempt(statement)
        if outcome.verdict != "proved":
            self._fault(place, "definition", statement, outcome, reason)

    def step(self, step: Step, *, keep: bool = True, after: Step | None = None) -> Outcome:
        """`after` is the link before it in a chain."""
        scope = self.scope
        step.outcome = Outcome("undecided")
        slip = after if after and self._skips_a_slip(after, step) else None
        outcome, found = scope.examine(step.statement, keep=keep)
        step.outcome = outcome
        if outcome.verdict == "proved":
            outcome.warnings += warnings_on_step(scope, step.statement, self._vanishing)
        elif slip:
            same = f"The same slip as on line {slip.place.line}: without that link, this one is proved."
            outcome.message = f"{same}\n{outcome.message}"
        else:
            from derive.check.diagnosis.repairs import advice

            outcome.message = "\n".join([outcome.message, *advice(scope, step.statement, found)])
        self.findings.append(Finding(step.place, "step", outcome, step.statement))
        if outcome.verdict in ("proved", "undecided"):
            self._conditional.append((scope.stage, outcome, step.statement, scope.meant(step.statement)))
        self.stages[step] = scope.stage
        self._unjudged.append((scope, scope.stage, outcome))
        for block in self._open:
            block.steps.append(step)
        return outcome

    def _skips_a_slip(self, before: Step, step: Step) -> bool:
        """Whether only what lies between these two links is wrong."""
        if not before.outcome or before.outcome.verdict not in ("refuted", "invalid"):
            return False
        bridge = ends([before, step])
        return bridge is not None and self.scope.proves(bridge, budget=FIRST_TRY)

    def remark(self, step: Step, keep: bool) -> None:
        """A statement inside prose: an assumption in force, or else one more step."""
        if step.statement not in self.scope.assumptions:
            self.step(step, keep=keep)

    def _fault(self, place: Place, kind: Kind, subject: Node, outcome: Outcome, preface: str = "") -> None:
        outcome.message = f"{preface}\n{outcome.message}".strip()
        self.findings.append(Finding(place, kind, outcome, subject))
        self._unjudged.append((self.scope, self.scope.stage, outcome))

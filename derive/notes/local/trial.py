"""All the search for one step: for a proof, then for a repair. It changes nothing, so its outcome can be remembered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from derive.notes.argument.context import granted
from derive.notes.local.expressions import Expr, number, relation
from derive.notes.local.facts import Fact
from derive.notes.local.kinds import Evidence, Position
from derive.notes.local.proving import Proof, Prover
from derive.notes.local.repairs import Excuse, Repairer
from derive.notes.local.roles import Role
from derive.notes.local.slips import SHAPES, Slip
from derive.notes.local.unfolding import Unfolder


class Step(NamedTuple):
    goal: Expr
    kinds: Mapping[str, int]
    law: Expr | None  # what would do as well as the goal
    mended: Expr | None  # the goal, with its left side as the step before repaired it
    otherwise: Expr | None  # its other reading
    left_too: bool  # the step before has not checked its left side
    denied: bool


class Proved(NamedTuple):
    facts: list[Fact]
    warnings: Sequence[str]
    trivial: bool


class RightAgain(NamedTuple):
    mended: Expr


class Unproved(NamedTuple):
    mended: bool  # it was tried with its left side repaired
    excuse: Excuse | None
    holds: bool  # on an example


def tried(
    step: Step, role: Role, unfolder: Unfolder, evidence: Evidence, at: Position
) -> Proved | RightAgain | Slip | Unproved:
    prover, goal, kinds = Prover(unfolder, evidence, at), step.goal, step.kinds
    if proof := prover.prove(goal, kinds) or _by_its_law(prover, step.law):
        return Proved(proof.facts, granted(proof.granted), proof.trivial)
    if step.mended and (found := prover.kinds(step.mended)) is not None:
        if prover.prove(step.mended, found):
            return RightAgain(step.mended)
        goal, kinds = step.mended, found
    repairer = Repairer(prover, goal, step.left_too)
    repairer.only_transposes = role.restates_from_afar(goal)
    if role.may_be_doubted(goal) and (slip := repairer.repair(kinds, step.otherwise)):
        return slip
    if role.definition(goal) and not step.denied and (slip := repairer.of_stated_shapes(kinds)):
        return slip
    return Unproved(goal is step.mended, repairer.excuse, repairer.holds_on_an_example)


def _by_its_law(prover: Prover, law: Expr | None) -> Proof | None:
    kinds = prover.kinds(law) if law else None
    return prover.prove(law, kinds) if law and kinds else None


def reshaped(
    goal: Expr, faulty: list[Expr], unfolder: Unfolder, evidence: Evidence, at: Position
) -> tuple[Slip | None, bool]:
    """A repair of shapes, and whether it mends the whole step. Both sides may have the slip."""
    prover = Prover(unfolder, evidence, at)
    repairer = Repairer(prover, goal, left_too=True)
    if len(faulty) < 2 and (found := repairer.of_shapes(goal)) and (faulty or found.kind != SHAPES):
        return found, True
    return repairer.of_shapes(
        relation("eq", _smallest_misfit(faulty[-1], prover), number(0))
    ) if faulty else None, False


def _smallest_misfit(expr: Expr, prover: Prover) -> Expr:
    """The cell of a matrix that does not fit on its own, if there is one: others may have the same slip."""
    cells = (cell for part in expr.parts if part.op == "row" for cell in part.args if cell.op == "mul")
    return next((cell for cell in cells if prover.kinds(cell) is None), expr)

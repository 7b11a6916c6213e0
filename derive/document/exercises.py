"""Exercises of the kind "find the mistake"."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from derive.document.items import Step
from derive.document.limits import within_limits
from derive.document.slips import slips
from derive.refute.attack import attack
from derive.terms.meaning import meaning
from derive.terms.statements import Statement

if TYPE_CHECKING:
    from derive.document.handout import Handout

MAX_TRIES = 6


class Mistake(NamedTuple):
    statement: Statement
    description: str
    message: str  # the counterexample


def mistake(handout: Handout, step: Step, seed: int = 0) -> Mistake | None:
    """The step with one slip that the refuter shows to be false, in its right side if it has two."""
    stage = handout.checked().stages.get(step)
    if stage is None:
        return None
    written = step.statement
    candidates = [
        (description, slipped)
        for description, slipped in slips(written)
        if slipped.op == written.op and slipped.args[:-1] == written.args[:-1]
    ]
    Random(f"{seed} {written}").shuffle(candidates)
    for description, slipped in candidates[:MAX_TRIES]:
        found = within_limits(attack, stage.assumptions, meaning(slipped, stage.assumptions))
        if found and found.verdict == "refuted":
            return Mistake(slipped, description, found.message)
    return None

"""Exercises of the kind "find the mistake"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, takewhile
from random import Random
from typing import NamedTuple

from derive.check.diagnosis.slips import slips
from derive.check.limits import within_limits
from derive.document.items import Assumption, Item, Step, Theorem, steps_of
from derive.document.recording.record import Record, in_order_taken, size_conditions
from derive.refute.attack import attack, glance
from derive.subjects.logic.meaning import meaning
from derive.terms.nodes import Node, walk
from derive.terms.statements import Statement

MAX_SLIPS = 12
MAX_TRIES = 5
_BUDGET = 3_000  # a slip that takes a large example to show would be no exercise
_LONGER = 20_000


class Mistake(NamedTuple):
    statement: Statement
    message: str  # the counterexample


def mistake(record: Record, step: Step, seed: int = 0) -> Mistake | None:
    """The step with one slip that the refuter shows to be false, in its right side if it has two."""
    given = _assumed_at(step, record.items, size_conditions(record.names.values()))
    if given is None:
        return None
    assumptions: tuple[Statement, ...] = ()
    for statement in dict.fromkeys(given):
        assumptions += (meaning(statement, assumptions),)
    written = step.statement
    same_relation = (slip.statement for slip in slips(written) if slip.statement.op == written.op)
    same_left = takewhile(lambda each: each.args[:-1] == written.args[:-1], same_relation)
    safe = _conditions(written)
    candidates = list(islice((each for each in same_left if _conditions(each) <= safe), MAX_SLIPS))
    Random(f"{seed} {written}").shuffle(candidates)
    meant = [meaning(each, assumptions) for each in candidates[:MAX_TRIES]]
    if found := within_limits(glance, assumptions, meant, _BUDGET):
        return Mistake(candidates[found[0]], found[1].message)
    # Some assumptions, such as conditional laws, have none of the few instances that a glance tries.
    example = within_limits(attack, assumptions, meant[0], _LONGER) if meant else None
    return Mistake(candidates[0], example.message) if example and example.verdict == "refuted" else None


def _conditions(statement: Statement) -> set[Node]:
    """The terms that it inverts, or takes a root or logarithm of. With a new one, a slip might not exist at all."""
    return {node.args[-1] for node in walk(statement) if node.op in ("inv", "div", "sqrt", "log")}


def _assumed_at(step: Step, items: Sequence[Item], given: list[Statement]) -> list[Statement] | None:
    """Read off the page, since another process may have done the checking."""
    for item in items:
        if step in steps_of(item):
            return given
        if isinstance(item, Assumption):
            given = given + in_order_taken(item.statements)
        elif isinstance(item, Theorem):
            inside = _assumed_at(step, item.opening + item.proof, given + size_conditions(item.declared))
            if inside is not None:
                return inside
    return None

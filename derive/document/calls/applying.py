"""Applying a theorem to other terms. Nothing is taken on trust: the kernel proves each instance."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from derive.check.scope import FIRST_TRY
from derive.document.calls.prose import check_prose, ref
from derive.document.calls.steps import new_step
from derive.document.calls.theorems import results
from derive.document.instances import Instance
from derive.document.items import Claim, Place, Step, Theorem
from derive.document.proofreading.reader import proofread_verdict
from derive.document.recording.record import Named, Record
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.statements import Gt, Statement

if TYPE_CHECKING:
    from derive.document.checker import Block, Checker


@dataclass(eq=False)
class Applied(Step):
    conclusions: tuple[Statement, ...] = ()  # those of the theorem that it restates


def apply(
    record: Record,
    theorem: Theorem,
    values: Mapping[str, Term],
    part: int | None,
    shows: Statement | None,
    why: Any,
    label: str | None,
) -> list[Step]:
    if not isinstance(theorem, Theorem):
        raise UsageError("doc.apply takes the theorem from `with doc.theorem(...) as name`")
    if theorem.names is None:
        raise UsageError("a theorem cannot be applied inside its own proof")
    conclusions = results(theorem)
    if not conclusions:
        raise UsageError("this theorem has no conclusion to apply: give it one with doc.state")
    if part is not None and part not in range(1, len(conclusions) + 1):
        raise UsageError(f"part= picks one of this theorem's conclusions, from 1 to {len(conclusions)}")
    chosen = conclusions if part is None else [conclusions[part - 1]]
    instance = Instance({_symbol(theorem.names, name): value for name, value in values.items()}, chosen, record)
    if theorem.handout.namespace is not record:
        record.needs_checker = theorem.handout.namespace.needs_checker = True
    reason = ("by", ref(theorem)) if why is None else why
    printed = [(instance(each), [each]) for each in chosen] if shows is None else [(shows, chosen)]
    steps = [
        new_step(statement, record, reason, None if k else label, kind=partial(Applied, conclusions=tuple(restated)))
        for k, (statement, restated) in enumerate(printed)
    ]
    for step in steps:
        record.need_in_scope(step.statement)
        record.add(Claim(step))
    record.later(steps[0].place, partial(_check, theorem, chosen, instance, steps))
    for step in steps:
        proofread_verdict(step, record)
    check_prose(steps[0].why, record, steps[0].place)
    return steps


def _symbol(names: Mapping[str, Named], name: str) -> Symbol:
    symbol = names.get(name) or names.get(name.removesuffix("_"))  # lambda_= stands for lambda
    if not isinstance(symbol, Symbol):
        known = ", ".join(key for key, each in names.items() if isinstance(each, Symbol) and each.kind != "defined")
        raise UsageError(f"the theorem has no symbol {name}: it has {known}")
    return symbol


def _check(theorem: Theorem, chosen: list[Statement], instance: Instance, steps: list[Step], checker: Checker) -> None:
    source = checker if theorem in checker.blocks else theorem.handout.checked()
    block = source.blocks[theorem]
    hypotheses = _hypotheses(block, chosen, instance, whole=chosen == results(theorem))
    met = [_hypothesis(each, instance, steps[0].place, checker) for each in hypotheses]
    if all(met):
        _replay(block, instance, [_unprinted(each, instance) for each in chosen], checker)
    for step in steps:
        checker.step(step)


def _hypotheses(block: Block, conclusions: list[Statement], instance: Instance, whole: bool) -> list[Statement]:
    """What the proof of these conclusions rests on; everything that was assumed, if there is no proof.

    The whole theorem also takes the hypotheses that it states itself, whichever of them the search happened to use.
    """
    outcomes = [block.outcome(conclusion) for conclusion in conclusions]
    used = {assumption for outcome in outcomes for assumption in outcome.rests_on}
    if whole:
        used.update(
            each for each in block.scope.assumptions[block.inherited_assumptions :] if each not in block.scope.citations
        )
    proved = all(outcome.verdict == "proved" for outcome in outcomes)
    needed = [each for each in block.scope.assumptions if each in used or not proved]
    symbols = {symbol for each in (*needed, *conclusions) for symbol in each.symbols if symbol.positive}
    signs = [s for s in sorted(symbols, key=lambda s: s.serial) if not getattr(instance(s), "positive", False)]
    return [Gt(symbol, 0) for symbol in signs] + needed


def _hypothesis(hypothesis: Statement, instance: Instance, place: Place, checker: Checker) -> bool:
    statement = _unprinted(hypothesis, instance)
    if statement in checker.scope.assumptions:
        return True
    outcome = checker.step(Step(statement, place))
    if outcome.verdict != "proved":
        here = "" if str(statement) == str(hypothesis) else f", which here is {statement}"
        outcome.message = f"The theorem needs {hypothesis}{here}.\n{outcome.message}"
    return outcome.verdict == "proved"


def _unprinted(statement: Statement, instance: Instance) -> Statement:
    """The instance of a statement that stays off the page, so that its indices need no names here."""
    with instance.leniently():
        for node in walk(statement, unfold=True):
            if isinstance(node, Symbol) and node.kind == "index":
                instance(node)
    return instance(statement)


def _replay(block: Block, instance: Instance, goals: list[Statement], checker: Checker) -> None:
    """If an instance is out of reach directly, go the theorem's way: its own steps, then those that came before it."""
    scope, facts = checker.scope, block.scope.facts
    for route in ([], facts[block.inherited_facts :], facts if block.inherited_facts else []):
        budget = FIRST_TRY if route else FIRST_TRY // 4
        for fact in route:
            with instance.leniently(), suppress(UsageError):
                scope.proves(instance(fact), keep=True)
        if not (goals := [goal for goal in goals if not scope.proves(goal, keep=True, budget=budget)]):
            return

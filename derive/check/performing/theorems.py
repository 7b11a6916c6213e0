"""Theorems, and applying one to other terms. Nothing is taken on trust: the kernel proves each instance."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derive.check.commands import Apply, Enter, Leave, Summarise
from derive.check.instances import Instance
from derive.check.performing.checker import Block, Checker
from derive.check.performing.steps import examined, printed_step
from derive.check.scope import FIRST_TRY
from derive.terms.errors import UsageError
from derive.terms.families import general
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Gt, Statement


class Lent(NamedTuple):
    block: Block
    withdrawn: frozenset[object] = frozenset()  # its steps that were proved from what may not be able to hold


def enter(checker: Checker, _: Enter) -> None:
    outer = checker.scope
    checker.open.append(Block(outer.fork(), len(outer.facts), len(outer.assumptions)))


def summarise(checker: Checker, command: Summarise) -> None:
    outcome = checker.scope.attempt(command.statement, refute=False)
    checker.result.answer = outcome if outcome.verdict == "proved" else None


def leave(checker: Checker, command: Leave) -> None:
    # A new object each time that it ends, by which another handout knows whether it has been checked again.
    checker.result.answer = checker.blocks[command.theorem] = replace(checker.open.pop())


def apply(checker: Checker, command: Apply) -> None:
    lent: Lent = command.lent or Lent(checker.blocks[command.theorem])
    instance = Instance(dict(command.values), command.conclusions, command.home, command.names)
    steps = list(map(instance, command.conclusions)) if command.shows is None else [command.shows]
    met = [_meets(checker, each, instance) for each in _hypotheses(lent, command, instance)]
    if all(met):
        _replay(lent.block, instance, [_unprinted(each, instance) for each in command.conclusions], checker)
    for step in steps:
        printed_step(checker, step)


def _hypotheses(lent: Lent, command: Apply, instance: Instance) -> list[Statement]:
    """What the proof of the conclusions rests on; everything that was assumed, if there is no proof.

    The whole theorem also takes the hypotheses that it states itself, whichever of them the search happened to use.
    """
    block, conclusions = lent.block, command.conclusions
    outcomes = [block.outcome(conclusion) for conclusion in conclusions]
    used = {assumption for outcome in outcomes for assumption in outcome.rests_on}
    if command.is_whole:
        own = block.scope.assumptions[block.inherited_assumptions :]
        used.update(each for each in own if each not in block.scope.citations)
    proved = all(outcome.verdict == "proved" for outcome in outcomes) and lent.withdrawn.isdisjoint(conclusions)
    needed = [each for each in block.scope.assumptions if each in used or not proved]
    return _signs([*needed, *conclusions], instance) + needed


def _signs(statements: list[Statement], instance: Instance) -> list[Statement]:
    """What the theorem's declarations say of its symbols, where those here do not say the same."""
    positive = {symbol for each in statements for symbol in each.symbols if symbol.positive}
    in_order = sorted(positive, key=lambda symbol: symbol.serial)
    return [Gt(general(symbol), 0) for symbol in in_order if not getattr(instance(symbol), "positive", False)]


def _meets(checker: Checker, hypothesis: Statement, instance: Instance) -> bool:
    statement = _unprinted(hypothesis, instance)
    if statement in checker.scope.assumptions:
        return True
    outcome = examined(checker, statement)
    if outcome.verdict != "proved":
        here = "" if str(statement) == str(hypothesis) else f", which here is {statement}"
        outcome.message = f"The theorem needs {hypothesis}{here}.\n{outcome.message}"
        outcome.repairs = tuple(each for each in outcome.repairs if each.assumption is not None)  # it is on no page
    checker.report("step", statement, outcome)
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

"""Steps and answers that `derive` writes for the author. They are suggestions until the kernel has proved them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from derive.check.limits import within_limits
from derive.check.scope import Scope
from derive.document.calls.steps import ends
from derive.document.calls.theorems import steps_of
from derive.document.items import Assumption, Chain, Item, Ref, Theorem
from derive.document.recording.record import Record
from derive.narrate.answers import answers
from derive.narrate.chains import UNEXPLAINED, chain
from derive.narrate.moves import Setting
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.statements import Eq, Statement

if TYPE_CHECKING:
    from derive.document.handout import Handout

_SIDE_CONDITION = 15_000  # the budget for a question whose answer may well be no


def filled(handout: Handout, equality: Statement) -> list[tuple[Term, tuple[Any, ...]]]:
    """The lines after the left side, with their reasons. An equality that is not proved is left as one step."""
    record, scope, (left, right) = handout.namespace, handout.checked().scope, equality.args
    if scope.attempt(equality, keep=False).verdict != "proved":
        return [(right, ())]
    labels = _labels(record)
    lines: list[tuple[Term, tuple[Any, ...]]] = []
    last, skipped = left, False
    for term, why in within_limits(chain, _setting(record, scope), left, right) or []:
        if not _is_printable(record, term) or not scope.proves(Eq(last, term)):
            skipped = True
            continue
        if skipped or not all(scope.proves(piece) for piece in why if isinstance(piece, Statement)):
            why = UNEXPLAINED
        lines.append((term, ("by", Ref(labels[why[0]])) if why[0] in labels else why))
        last, skipped = term, False
    return lines if lines and last is right else [(right, UNEXPLAINED)]


def simplest(record: Record, scope: Scope, term: Term) -> Term | None:
    """The best answer that the kernel proves equal to the term."""
    reduced = within_limits(scope.prover.simplest, term) or term
    found = dict.fromkeys(within_limits(answers, _setting(record, scope), term, reduced) or [reduced])
    return next((each for each in found if _is_printable(record, each) and scope.proves(Eq(term, each))), None)


def _setting(record: Record, scope: Scope) -> Setting:
    # A reader remembers what a chain shows, and not each of its links.
    links = {
        step.statement
        for item in _items(record)
        if isinstance(item, Chain) and len(item.steps) > 1
        for step in item.steps
    }
    return Setting(
        [each for each in scope.assumptions if _is_printable(record, each)],
        [each for each in scope.facts if each not in links and _is_printable(record, each)],
        [name for name in record.names.values() if isinstance(name, Symbol)],
        lambda term: scope.prover.simplest(term, _SIDE_CONDITION),
        lambda statement: scope.proves(statement, budget=_SIDE_CONDITION),
    )


def _is_printable(record: Record, node: Node) -> bool:
    try:
        record.need_in_scope(node)
    except UsageError:
        return False
    return not node.fault


def _items(record: Record) -> Iterator[Item]:
    """Those outside all theorems, and those of the theorems that are open."""
    groups: list[Iterable[Item]] = [record.items]
    groups += [(*block.theorem.opening, *block.items) for block in record.open]
    return (item for group in groups for item in group if not isinstance(item, Theorem))


def _labels(record: Record) -> dict[object, str]:
    """The label of each statement that has one to itself. On a chain's last link, it stands for the chain's result."""
    labels: dict[object, str] = {}
    for item in _items(record):
        if isinstance(item, Assumption) and item.label and len(item.statements) == 1:
            labels[item.statements[0]] = item.label
        elif (steps := steps_of(item)) and (label := steps[-1].label):
            labels[ends(steps)] = label
    return labels

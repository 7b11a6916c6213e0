"""A quick look at steps that have just been edited. Most slips show on the smallest instances, and in full a wrong step
is slow: it spends a search, its counterexample is made small, and repairs are tried."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from derive.check.commands import Assume, Command, Enter, Leave, Prove, Remark
from derive.check.findings import Finding
from derive.check.limits import TOO_LARGE
from derive.check.outcome import Outcome
from derive.check.scope import Scope
from derive.refute.attack import attack, glance
from derive.terms.errors import UsageError
from derive.terms.statements import Statement

_QUICK_PROOF = 1_500
_QUICK_ATTACK = 20_000


def evident_fault(scope: Scope, commands: Iterable[Command]) -> Finding | None:
    """The first of the steps under these same assumptions that is plainly wrong."""
    for command in takewhile(lambda each: not isinstance(each, Assume | Enter | Leave), commands):
        if isinstance(command, Prove | Remark):
            with suppress(UsageError, *TOO_LARGE):
                if outcome := _fault(scope, command.statement):
                    return Finding(command.place, "step", outcome, command.statement)
    return None


def _fault(scope: Scope, statement: Statement) -> Outcome | None:
    if statement.fault:
        return scope.attempt(statement)
    if statement in scope.assumptions or scope.proves(statement, budget=_QUICK_PROOF):
        return None
    assumptions, meant = scope.stage.assumptions, scope.meant(statement)
    smallest = glance(assumptions, [meant], _QUICK_ATTACK)
    found = smallest[1] if smallest else attack(assumptions, meant, _QUICK_ATTACK)
    return Outcome(found.verdict, found.message) if found else None

"""Assumptions, definitions and data."""

from functools import partial

from derive.check.commands import Assume, Cite, Consistent, Define, Evaluate, Mention, Require
from derive.check.consistency import Vouched
from derive.check.diagnosis.degenerate import warnings_on_definition
from derive.check.limits import within_limits
from derive.check.outcome import Outcome
from derive.check.parameters import need_decomposable, need_known_parameters
from derive.check.performing.checker import Checker
from derive.check.scope import FIRST_TRY
from derive.subjects.limits.definitions import exists_eventually
from derive.terms.errors import UsageError
from derive.terms.nodes import Function


def assume(checker: Checker, command: Assume) -> None:
    if checker.fits(command.statement, "assumption"):
        need_known_parameters(command.statement, checker.scope.prover)
        need_decomposable(command.statement, checker.scope.prover)
        checker.scope.assume(command.statement)


def cite(checker: Checker, command: Cite) -> None:
    scope, statement = checker.scope, command.statement
    if not checker.fits(statement, "citation"):
        return
    if found := scope.attack(scope.meant(statement)):
        checker.report("citation", statement, Outcome(found.verdict, found.message))
    else:
        scope.assume(statement, cited=True)


def consistent(checker: Checker, command: Consistent) -> None:
    from derive.refute.attack import witness

    if not all(checker.fits(hint, "assumption") for hint in command.hints):
        return
    stage, meant = checker.scope.stage, tuple(map(checker.scope.meant, command.hints))
    if command.source:
        stage.vouched.append(Vouched(command.hints, command.source))
    elif within_limits(witness, (*stage.assumptions, *meant)) is None:
        raise UsageError("no example of the assumptions was found with these values: check them, or give more")
    else:
        stage.hints.append(meant)
        stage.mark_satisfiable()


def define(checker: Checker, command: Define) -> None:
    subject = command.subject
    if isinstance(subject, Function):
        checker.fits(subject.body, "definition")
        return
    if exists_eventually(subject.body, checker.scope.assumptions, partial(checker.scope.proves, budget=FIRST_TRY)):
        return
    outcome = checker.scope.exists(subject.body)
    if outcome.verdict != "proved":
        checker.report("definition", subject, outcome)
    else:
        checker.vanishing.update((subject, warning) for warning in warnings_on_definition(checker.scope, subject))


def require(checker: Checker, command: Require) -> None:
    checker.require(command.statement, command.reason)


def mention(checker: Checker, command: Mention) -> None:
    checker.fits(command.node, "prose")


def evaluate(checker: Checker, command: Evaluate) -> None:
    from derive.refute.data import values_on
    from derive.subjects.laws.support import of_support

    fit = [checker.fits(term, "prose") for term in command.terms]
    if all(fit):
        checker.result.answer = values_on(command.data, checker.scope.stage.assumptions, command.terms, of_support)

"""What the page suggests besides what it says: that a name is the term that it is spelt like, that a range is long."""

from functools import partial

from derive.check.commands import NeedEqual, NeedRanges
from derive.check.performing.checker import Checker
from derive.terms.errors import UsageError
from derive.terms.nodes import size_term
from derive.terms.statements import Eq, Ge, Le

_BUDGET = 3_000  # for a question about sizes alone


def need_equal(checker: Checker, command: NeedEqual) -> None:
    if checker.scope.proves(Eq(command.name, command.term)):
        checker.misleading.pop(command.name, None)
    else:
        checker.misleading[command.name] = command.fault
        raise UsageError(command.fault)


def need_ranges(checker: Checker, command: NeedRanges) -> None:
    proves = partial(checker.scope.proves, budget=_BUDGET)
    for index, dotted in command.indices:
        count, runs = size_term(index.count), f"{index} runs up from {index.low} to {index.high}"
        if not proves(Le(count, 1)) or proves(Ge(count, 2)):
            continue  # or else the assumptions clash, and the step says so
        if dotted:
            raise UsageError(f"{runs}, which is at most one value here, and dots show several: leave out the dots")
        if proves(Le(count, 0)):
            continue  # the step is invalid, like one whose premise cannot hold
        if not (index.count.at_least(0) or proves(Ge(count, 1))):
            raise UsageError(f"{runs}, and that range is empty here unless the two are equal: put the smaller first")

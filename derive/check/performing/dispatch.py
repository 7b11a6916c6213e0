"""Performing one command. Whatever goes wrong in it becomes part of its result."""

import os
from collections.abc import Callable
from typing import Any

from derive.check import commands
from derive.check.findings import Result, error
from derive.check.limits import TOO_LARGE, refusal
from derive.check.performing import appearances, hypotheses, steps, theorems
from derive.check.performing.checker import Checker
from derive.terms.errors import UsageError


def _answer(checker: Checker, question: commands.Question) -> None:
    """A question that has no answer is at fault on the author's line, so its error is kept for whoever asked."""
    from derive.check.performing.narrating import answer

    try:
        checker.result.answer = answer(checker.scope, question)
    except (UsageError, *TOO_LARGE) as problem:
        checker.result.answer = problem


_PERFORMERS: dict[type[commands.Command], Callable[[Checker, Any], None]] = {
    commands.Assume: hypotheses.assume,
    commands.Cite: hypotheses.cite,
    commands.Consistent: hypotheses.consistent,
    commands.Define: hypotheses.define,
    commands.Require: hypotheses.require,
    commands.Mention: hypotheses.mention,
    commands.Evaluate: hypotheses.evaluate,
    commands.Prove: steps.prove,
    commands.Remark: steps.remark,
    commands.Justify: steps.justify,
    commands.EndChain: steps.end_chain,
    commands.Bridge: steps.bridge,
    commands.Enter: theorems.enter,
    commands.Summarise: theorems.summarise,
    commands.Leave: theorems.leave,
    commands.Apply: theorems.apply,
    commands.NeedEqual: appearances.need_equal,
    commands.NeedRanges: appearances.need_ranges,
    commands.Fill: _answer,
    commands.FillLimit: _answer,
    commands.Simplify: _answer,
}


def perform(checker: Checker, command: commands.Command) -> Result:
    result = checker.result = Result(command)
    try:
        _PERFORMERS[type(command)](checker, command)
    except TOO_LARGE as problem:
        result.findings.append(error(command.place, refusal(problem)))
    except UsageError as problem:
        result.findings.append(error(command.place, str(problem)))
    except Exception as problem:
        if os.environ.get("DERIVE_TRACEBACK") or isinstance(command, commands.Question):
            raise
        fault = f"derive itself failed here ({type(problem).__name__}: {problem}); DERIVE_TRACEBACK=1 shows where"
        result.findings.append(error(command.place, fault))
    finally:
        del checker.result
    return result

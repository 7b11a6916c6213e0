"""What would repair a failed step. Nothing is suggested unless the kernel proves it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.document.limits import within_limits
from derive.terms.statements import Eq, Statement

if TYPE_CHECKING:
    from derive.document.scope import Scope
    from derive.refute.attack import Counterexample


def advice(scope: Scope, statement: Statement, found: Counterexample | None) -> Iterator[str]:
    if statement.op == "eq":
        left = statement.args[0]
        simple = within_limits(scope.prover.simplest, left)
        if simple is not None and simple is not left and scope.proves(Eq(left, simple)):
            yield f"The left side equals {simple}."

"""The steps that applying a theorem to other terms puts on the page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from derive.check.commands import Apply
from derive.check.instances import Instance
from derive.document.calls.prose import check_prose, ref
from derive.document.calls.steps import new_step
from derive.document.calls.theorems import results
from derive.document.items import Claim, Phrase, Step, Theorem
from derive.document.recording.record import Named, Record
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Statement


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
    given = {_symbol(theorem.names, name): value for name, value in values.items()}
    names, instance = tuple(record.names.values()), Instance(given, chosen, record)
    if theorem.handout.namespace is not record:
        record.needs_checker = theorem.handout.namespace.needs_checker = True
    reason = (Phrase("by"), ref(theorem)) if why is None else why
    printed = [(instance(each), [each]) for each in chosen] if shows is None else [(shows, chosen)]
    steps = [
        new_step(statement, record, reason, None if k else label, kind=partial(Applied, conclusions=tuple(restated)))
        for k, (statement, restated) in enumerate(printed)
    ]
    for step in steps:
        record.need_in_scope(step.statement)
        record.add(Claim(step))
    is_whole = chosen == conclusions
    command = Apply(steps[0].place, theorem.number, tuple(chosen), is_whole, tuple(given.items()), names, shows, record)
    record.later(command, steps, theorem)
    check_prose(steps[0].why, record, steps[0].place)
    return steps


def _symbol(names: Mapping[str, Named], name: str) -> Symbol:
    symbol = names.get(name) or names.get(name.removesuffix("_"))  # lambda_= stands for lambda
    if not isinstance(symbol, Symbol):
        known = ", ".join(key for key, each in names.items() if isinstance(each, Symbol) and each.kind != "defined")
        raise UsageError(f"the theorem has no symbol {name}: it has {known}")
    return symbol

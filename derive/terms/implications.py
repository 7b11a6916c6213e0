"""Implications as an author writes them.

Each part of one has its own free indices. But "if i ≠ j" and "if cᵢ < cⱼ" pick out values of the indices, and cannot be
meant of all of them. Such indices are shared: the whole implication holds at each of their values.
"""

from itertools import permutations
from typing import Any

from derive.terms.families import has_members
from derive.terms.nodes import Symbol
from derive.terms.reindexing import Reindexing
from derive.terms.statements import RELATIONS, Statement, as_statement, conjuncts

__all__ = ["Iff", "Implies"]
SHARING = "sharing"  # the data of an implication whose premise picks out values of indices
CONTINUED = "continued"  # that of a link of an argument, whose premise exists because of the links before it


def Implies(premise: Any, conclusion: Any) -> Statement:
    """At each outcome where the premise holds, the conclusion's terms exist and it holds."""
    return _joined("implies", as_statement(premise), as_statement(conclusion))


def Iff(left: Any, right: Any) -> Statement:
    """Each statement implies the other."""
    return _joined("iff", as_statement(left), as_statement(right))


def _joined(op: str, *parts: Statement) -> Statement:
    plain = Statement(op, parts)
    return Statement(op, parts, SHARING) if not plain.fault and picked_indices(plain) else plain


def compares_indices(part: Statement) -> bool:
    is_of_sizes = part.op in RELATIONS and all(side.size is not None for side in part.args)
    return is_of_sizes and bool(part.indices) and not has_members(part)


def _fails_at_equal_indices(part: Statement) -> bool:
    pairs = permutations(part.indices, 2) if part.op in ("ne", "lt", "gt") else ()
    merged = (Reindexing({first: second})(part) for first, second in pairs)
    return any(each.args[0] is each.args[1] for each in merged)


def picked_indices(implication: Statement) -> set[Symbol]:
    """Those of which its premise picks out values."""
    premises = conjuncts(implication.args[: 1 + (implication.op == "iff")])
    picking = (part for part in premises if compares_indices(part) or _fails_at_equal_indices(part))
    return {index for part in picking for index in part.indices}


def without_conditions(statement: Statement) -> tuple[Statement, list[Statement]]:
    """What stands under any `where`, and the comparisons of those."""
    tests: list[Statement] = []
    while statement.op == "where":
        statement, test = statement.args
        tests.insert(0, test)
    return statement, tests


def shared_indices(statement: Statement) -> list[Symbol]:
    """Of an implication, with or without `where`. Any other statement has none."""
    body, tests = without_conditions(statement)
    if body.op not in ("implies", "iff"):
        return []
    shared = picked_indices(body) if body.data == SHARING else set()
    shared.update(index for test in tests for index in test.indices)
    return sorted(shared, key=lambda index: index.serial)

"""Evident slips. Words may excuse a step that fails, but they seldom explain why its near neighbour is a theorem."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from derive.check.diagnosis.repairs import Counterexample, proved_slip  # type: ignore[attr-defined]
from derive.check.diagnosis.slips import Slip, slips
from derive.check.limits import within_limits
from derive.check.scope import Scope
from derive.terms.nodes import Node, Symbol, walk
from derive.terms.registry import DERIVATIVES, MOMENTS
from derive.terms.statements import Statement

MAX_SLIPS = 200


def has_evident_slip(scope: Scope, statement: Statement, found: Counterexample, named: bool) -> bool:
    """Whether one usual slip, of a kind that nobody would mean, parts it from a theorem."""
    mistyped = (Slip(*change) for change in _mistyped(statement, _letters(statement)) if not change[0].fault)
    every = chain(islice(slips(statement), MAX_SLIPS), islice(mistyped, MAX_SLIPS))
    near = (slip for slip in every if not _may_be_meant(statement, slip, named))
    return statement.op in ("eq", "dist", "iid") and bool(within_limits(proved_slip, scope.fork(), near, found))


def _mistyped(node: Any, letters: list[Symbol]) -> Iterator[tuple[Any, Node, Node]]:
    """With one of its letters for another, or with a square that it lacks: the whole, and the part before and after."""
    if node in letters:
        yield from ((each, node, each) for each in letters if (each.kind, each.shape) == (node.kind, node.shape))
    elif node.op in ("add", "sub", "entry") and node.is_scalar and node.size is None:
        yield node**2, node, node**2
    for k, arg in enumerate(node.args[:1] if node.op in DERIVATIVES else node.args):
        for changed, before, after in _mistyped(arg, letters):
            yield node.with_args((*node.args[:k], changed, *node.args[k + 1 :])), before, after


def _may_be_meant(statement: Statement, slip: Slip, named: bool) -> bool:
    """As a special value drops a letter, symmetry drops a transpose, and a second estimate has another divisor."""
    left = statement.args[0]
    named |= isinstance(left.args[0] if left.op in (*MOMENTS, "power", "entry") else left, Symbol)
    same_letters = set(_letters(slip.statement)) == set(_letters(statement))
    return not same_letters or _bare(slip.before, named) == _bare(slip.after, named)


def _letters(node: Node) -> list[Symbol]:
    return [part for part in walk(node) if isinstance(part, Symbol) and part.size is None]


def _bare(node: Any, unscaled: bool) -> set[Node]:
    """Its factors, if matrices are symmetric and idempotent. If it is `unscaled`, only those with a letter."""
    if node.op == "mul" or (unscaled and node.op == "div"):
        return _bare(node.args[0], unscaled) | _bare(node.args[1], unscaled)
    if node.op == "transpose" or (node.op == "power" and not node.is_scalar):
        return _bare(node.args[0], unscaled)
    return set() if unscaled and not _letters(node) else {node}

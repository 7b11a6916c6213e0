"""What a written term takes for granted: that its inverses, roots, logarithms and entries exist."""

from __future__ import annotations

from collections.abc import Iterator

from derive.terms.nodes import Node, Symbol, Term, size_term, walk
from derive.terms.statements import Ge, Gt, Invertible, Ne, PositiveDefinite, PositiveSemidefinite, Statement


def conditions(node: Node) -> list[Statement]:
    """Innermost first, so that the terms of each exist given those before it."""
    return list(dict.fromkeys(condition for part in walk(node, unfold=True) for condition in _own(part)))


def _own(node: Node) -> Iterator[Statement]:
    if node.op in ("chi2", "t", "f"):
        yield from (Gt(degrees, 0) for degrees in node.args[: 1 + (node.op == "f")])
    if not isinstance(node, Term) or not node.args:
        return
    first, last = node.args[0], node.args[-1]
    op = node.op
    if op == "power" and last.size is None:
        yield Gt(first, 0)
    elif op in ("inv", "div") or (op == "power" and last.size is not None and not last.size.at_least(0)):
        inverted = last if op == "div" else first
        if inverted.op == "sqrt":
            yield Gt(inverted.args[0], 0) if inverted.is_scalar else PositiveDefinite(inverted.args[0])
        elif not (inverted.op == "number" and inverted.data):
            yield Ne(inverted, 0) if inverted.is_scalar else Invertible(inverted)
    elif op == "log":
        yield Gt(first, 0)
    elif op == "sqrt":
        yield Ge(first, 0) if first.is_scalar else PositiveSemidefinite(first)
    elif op == "stack" and isinstance(last, Symbol) and not last.count.at_least(1):
        yield Ge(last.high, last.low)
    elif op == "entry":
        for position, (axis, origin) in zip(node.args[1:], node.data, strict=True):
            end = first.shape[axis] + (origin - 1)
            if position.size is not None and not position.indices and not (end - position.size).at_least(0):
                yield Ge(size_term(end), position)

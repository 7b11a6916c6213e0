"""What a written term takes for granted: that its inverses, roots, logarithms and entries exist."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from derive.terms.lexicon import layout_of
from derive.terms.nodes import Node, Symbol, Term, size_term, walk
from derive.terms.notation import OWN
from derive.terms.registry import BY_RULE, LAWS, OPERATORS, on_parts
from derive.terms.statements import Ge, Gt, Invertible, Law, Ne, PositiveDefinite, PositiveSemidefinite, Statement


def conditions(node: Node) -> list[Statement]:
    """Innermost first, so that the terms of each exist given those before it."""
    return list(dict.fromkeys(condition for part in walk(node, unfold=True) for condition in _own(part)))


def _own(node: Node) -> Iterable[Statement]:
    if isinstance(node, Law):
        # That a variance is semidefinite is part of what a normal law claims.
        return () if node.op == "normal" else LAWS[node.op].exists(*node.args)
    if not isinstance(node, Term) or not node.args:
        return ()
    if layout_of(node) is OWN:
        return _of_arithmetic(node)
    exists = OPERATORS[node.op].exists
    return () if exists is BY_RULE else on_parts(exists, node)


def _of_arithmetic(node: Term) -> Iterable[Statement]:
    first, last = node.args[0], node.args[-1]
    match node.op:
        case "power" if last.size is None:
            return [Gt(first, 0)]
        case "power" if last.size is not None and not last.size.at_least(0):
            return _invertible(first)
        case "inv" | "div":
            return _invertible(last)
        case "sqrt":
            return [Ge(first, 0) if first.is_scalar else PositiveSemidefinite(first)]
        case "stack" if isinstance(last, Symbol) and not last.count.at_least(1):
            return [Ge(last.high, last.low)]
        case "entry":
            return _in_range(node)
    return ()


def _invertible(term: Term) -> Iterator[Statement]:
    if term.op == "sqrt":
        yield Gt(term.args[0], 0) if term.is_scalar else PositiveDefinite(term.args[0])
    elif not (term.op == "number" and term.data):
        yield Ne(term, 0) if term.is_scalar else Invertible(term)


def _in_range(entry: Term) -> Iterator[Statement]:
    whole, *positions = entry.args
    for position, (axis, origin) in zip(positions, entry.data, strict=True):
        end = whole.shape[axis] + (origin - 1)
        if position.size is not None and not position.indices and not (end - position.size).at_least(0):
            yield Ge(size_term(end), position)

"""Solving an equation for each part of its left side, by undoing one operator at a time."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from derive.subjects.blocks.syntax import block
from derive.subjects.limits.growth import is_long, varies_with
from derive.subjects.powers.syntax import exp, log
from derive.terms.nodes import Node, Symbol, Term, size_term, unwrapped, walk
from derive.terms.operators import I, inv, zeros
from derive.terms.sizes import Size
from derive.terms.substitute import Substitution

Solved = tuple[Term, Term]  # a part, and what it equals wherever that exists
_Node = TypeVar("_Node", bound=Node)


class _Replacement(Substitution):
    def __init__(self, parts: Mapping[Term, Term]) -> None:
        super().__init__({})
        self._done.update(parts.items())


def replaced(node: _Node, parts: Mapping[Term, Term]) -> _Node:
    """With other terms in place of these parts, inside definitions too."""
    return _Replacement(parts)(node)


def is_unknown(term: Term, n: Symbol) -> bool:
    """Whether it changes with n in a way that is not written out."""
    return varies_with(term, n) and any(
        isinstance(node, Symbol) and node.kind not in ("defined", "index") and node is not n and n in node.symbols
        for node in walk(term, unfold=True)
    )


def solutions(term: Term, value: Term, n: Symbol) -> Iterator[Solved]:
    """From `term = value`: the same for the term and each unknown part of it, outermost first."""
    term = unwrapped(term)
    if is_unknown(term, n) and not is_long(term, n):
        yield term, value
        for part, solved in _UNDONE[term.op](term, value) if term.op in _UNDONE else ():
            yield from solutions(part, solved, n)


def _factors(term: Term, value: Term) -> Iterator[Solved]:
    left, right = term.args
    if right.shape[0] is right.shape[1] and left.shape == term.shape:
        yield left, value / right if right.is_scalar else value * inv(right)
    if left.shape[0] is left.shape[1] and right.shape == term.shape:
        yield right, value / left if left.is_scalar else inv(left) * value


def _quotient(term: Term, value: Term) -> Iterator[Solved]:
    above, below = term.args
    yield above, value * below
    if term.is_scalar:
        yield below, above / value


def _rows_of_blocks(term: Term, value: Term) -> Iterator[Solved]:
    heights = [cell.shape[0] for cell in term.args] if set(term.data) == {1} else []
    for place, height in enumerate(heights):
        yield term.args[place], picking(heights, place, height) * value


def picking(heights: list[Size], place: int, height: Size) -> Term:
    rows = size_term(height)
    return block([[I(rows) if k == place else zeros(rows, size_term(other)) for k, other in enumerate(heights)]])


def _only(undo: Callable[[Term], Term]) -> Callable[[Term, Term], list[Solved]]:
    return lambda term, value: [(term.args[0], undo(value))]


_UNDONE: dict[str, Callable[[Term, Term], Iterator[Solved] | list[Solved]]] = {
    "add": lambda term, value: [(term.args[0], value - term.args[1]), (term.args[1], value - term.args[0])],
    "sub": lambda term, value: [(term.args[0], value + term.args[1]), (term.args[1], term.args[0] - value)],
    "mul": _factors,
    "div": _quotient,
    "block": _rows_of_blocks,
    "neg": _only(lambda value: -value),
    "transpose": _only(lambda value: value.T),
    "inv": _only(inv),
    "sqrt": _only(lambda value: value * value),
    "log": _only(exp),
    "exp": _only(log),
}

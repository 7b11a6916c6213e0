"""Derivatives in what is not a declared symbol: an entry, row or column of one, a member, or a defined name.

Each means a derivative in a new symbol t, at 0, once t has been added to that part. A defined name moves wherever it
is written, in the function and in the definitions that the function uses, and all else is held still.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.families import family_of, free_variant
from derive.terms.nodes import Node, Symbol, Term, as_term, need_free_to_vary, size_term
from derive.terms.operators import I, as_variable, at
from derive.terms.registry import BINDERS, DERIVATIVES
from derive.terms.reindexing import Reindexing
from derive.terms.shapes import Misfit
from derive.terms.substitute import Substitution


def is_declared(term: Term) -> bool:
    return isinstance(term, Symbol) and term.kind != "defined"


def whole_of(part: Term) -> Term:
    return part.args[0] if part.op == "entry" else part


def is_part(term: Term) -> bool:
    whole = whole_of(term)
    if family_of(whole):
        return whole.size is None
    return isinstance(whole, Symbol) and whole.kind in ("constant", "random", "defined") and whole.size is None


def as_part(value: Any) -> Term:
    """What a derivative may be taken in."""
    part = as_term(value)
    if is_declared(part):
        return as_variable(part)
    if not is_part(part):
        raise UsageError(
            f"{part} cannot vary: the variable must be a declared scalar, vector or matrix, a member, a defined name, "
            "or an entry, row or column of one"
        )
    return part


def varied(derivative: Node) -> frozenset[Symbol]:
    """The declared symbols that may be taken to move."""
    whole = whole_of(derivative.args[1])
    whole = family_of(whole) or whole
    if isinstance(whole, Symbol) and is_declared(whole):
        return frozenset({whole})
    return frozenset(symbol for symbol in whole.symbols if symbol.kind in ("constant", "random"))


def plain_derivative(derivative: Term) -> Term:
    """The same, with a declared symbol for its variable."""
    return derivative if is_declared(derivative.args[1]) else in_new_symbol(derivative.op, *derivative.args)


@lru_cache(maxsize=1024)
def in_new_symbol(op: str, function: Term, part: Term) -> Term:
    if not is_part(part):
        raise Misfit(f"{part} cannot vary")
    t = Symbol("t", "constant", part.shape)
    return at(Term(op, (_moved(function, part, t), t)), t, 0)


def _moved(function: Term, part: Term, step: Term) -> Term:
    whole = whole_of(part)
    for axis, position in zip(part.data or (), part.args[1:] if part is not whole else (), strict=True):
        unit = Term("entry", (I(size_term(whole.shape[axis[0]])), position), ((1, axis[1]),))
        step = step * unit.T if axis[0] else unit * step
    if family := family_of(whole):
        need_free_to_vary(family, function)
        return _Nudging(whole, step, part)(function)
    assert isinstance(whole, Symbol)
    if is_declared(whole):
        return at(function, whole, whole + step)
    free = Symbol(whole.name, "random" if whole.random else "constant", whole.shape, home=whole.home)
    freed = _Freeing(whole, free)(function)
    own = [symbol for symbol in whole.symbols if symbol.kind in ("constant", "random")]
    if free not in freed.symbols or freed.symbols.issuperset(own):
        raise Misfit(
            f"a derivative in {whole} needs a function written in {whole}, "
            f"which some symbol in the definition of {whole} reaches only through {whole}"
        )
    return at(freed, free, whole + step)


class _Nudging(Substitution):
    """Adds a step to each member of the family, where its positions are those of this one."""

    def __init__(self, member: Term, step: Term, part: Term) -> None:
        super().__init__({})
        self.member, self.step, self.family, self.taken = member, step, member.args[0], part.symbols

    def _above(self, node: Node) -> Node:
        if self.family not in node.symbols:
            return node
        if isinstance(node, Term) and node.op in DERIVATIVES and not is_declared(node.args[1]):
            return self(plain_derivative(node))
        if isinstance(node, Term) and family_of(node) is self.family:
            return node + Term("at_member", (self.step, node, self.member))
        if node.op in BINDERS and (index := node.args[1]) in self.taken:
            renaming = Reindexing({index: free_variant(index, index.low, index.high, self.taken | node.symbols)})
            node = node.with_args(tuple(map(renaming, node.args)))
        return super()._above(node)


class _Freeing(Substitution):
    """Puts a declared symbol for a defined one."""

    def __init__(self, name: Symbol, free: Symbol) -> None:
        super().__init__({name: free})
        self.name, self.free = name, free

    def _above(self, node: Node) -> Node:
        if isinstance(node, Term) and node.op in DERIVATIVES and not is_declared(node.args[1]):
            return self(plain_derivative(node))
        if node.op == "apply" and node.args[0] is node.data.parameter:
            body: Term = self(node.data.body)
            return body
        if node.op == "apply" or node.op in BINDERS or node.op in DERIVATIVES:
            body, bound = (node.data.body, node.data.parameter) if node.op == "apply" else node.args[:2]
            if bound in self.name.symbols and self.free in self(body).symbols:
                raise Misfit(f"{self.name} has no one value in {node}, where {bound} varies")
        return super()._above(node)

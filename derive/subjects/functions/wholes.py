"""Reading a matrix back from its general entry, as σ(Ax) ⊙ v for σ((Ax)ᵢ)vᵢ."""

from __future__ import annotations

from functools import reduce
from typing import Any

from derive.kernel.polynomials import Letter, monomial, spelled
from derive.search.hooks import READ
from derive.subjects.blocks.rules import unit_at
from derive.subjects.blocks.syntax import ones
from derive.subjects.functions.entries import is_array
from derive.subjects.functions.syntax import OF_SCALARS, entrywise
from derive.subjects.hadamard.syntax import hadamard
from derive.subjects.sums.syntax import diag, dots
from derive.terms.nodes import Symbol, Term, number, size_term
from derive.terms.sizes import ONE

MAX_POWER = 4


class _NoWhole(Exception):  # noqa: N818
    """The entry is not made of the like entries of other matrices."""


def _whole(entry: Term, indices: tuple[Symbol, ...]) -> Term:
    op, args = entry.op, entry.args
    if entry.symbols.isdisjoint(indices):
        column, *row = (ones(size_term(index.count)) for index in indices)
        filled = column * row[0].T if row else column
        return filled if entry is number(1) else entry * filled
    if op == "entry" and args[1:] in (indices, indices[::-1]) and args[0].symbols.isdisjoint(indices):
        whole = args[0] if args[1:] == indices else args[0].T
        if whole.shape == (*(index.count for index in indices), ONE)[:2]:
            return whole
    if op in OF_SCALARS:
        return entrywise(OF_SCALARS[op], _whole(args[0], indices))
    if op in ("add", "sub", "neg"):
        return entry.with_args(tuple(_whole(arg, indices) for arg in args))
    if op == "mul" and args[0].is_scalar:
        right = _whole(args[1], indices)
        return args[0] * right if args[0].symbols.isdisjoint(indices) else hadamard(_whole(args[0], indices), right)
    if op == "power" and args[1].op == "number" and args[1].data in range(1, MAX_POWER + 1):
        return reduce(hadamard, [_whole(args[0], indices)] * int(args[1].data))
    raise _NoWhole


@READ("diagonal")
def _diagonal(reader: Any, letter: Letter, args: list[Term]) -> Term | None:
    if not any(inner.kind in ("sigmoid", "tanh", "exp") for inner in letter.args[0].letters):
        return None
    try:
        return diag(_whole(args[0], (reader.index(letter.data),)))
    except _NoWhole:
        return None


@READ("sum")
def _array(reader: Any, letter: Letter, args: list[Term]) -> Term | None:
    (((mono, word), c), *others) = letter.args[0].terms.items()
    if others or not is_array(letter) or word[0].kind != "selector" or word[-1].kind != "diagonal":
        return None
    row, weights = word[1:-1], word[-1]
    scalar = monomial(mono, c) * weights.args[0]
    if [each.kind for each in row] != ["ones"]:
        scalar *= spelled(row, ONE) * unit_at(weights.data)
    if weights.data in monomial(mono).points or any(weights.data in each.points for each in row):
        return None
    indices = (reader.index(letter.data), reader.index(weights.data))
    try:
        return _whole(reader.poly(scalar), indices)
    except _NoWhole:
        return dots(reader.poly(scalar), *indices)

"""Displays with dots, generated from the general entry: the first, the second, dots, and the last."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeGuard

from derive.terms.brackets import MOST_LISTED
from derive.terms.nodes import Function, Symbol, Term, number, size_term, walk
from derive.terms.registry import BINDERS
from derive.terms.reindexing import Placed, Reindexing
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE, Size

Cell = Term | str  # a term, or the LaTeX of some dots


class Gap(NamedTuple):
    """Dots, in a range of this length."""

    length: Size


Extent = tuple[Size | Gap, ...]  # the length that each printed row or column stands for


class Table(NamedTuple):
    cells: list[list[Cell]]
    rows: Extent
    columns: Extent


class _Printed(Term):
    """For printing only, so no subject declares it: a name `placed` at positions, or the `delta` of two positions."""

    __slots__ = ()

    def _settle(self) -> None:
        self.shape, self.size = self.args[0].shape, None


def positions(index: Symbol) -> list[Term | None]:
    """The values of the index that are shown, with None for the dots."""
    low, count = index.low.size, index.count.number
    assert low is not None
    if count is not None and count <= MOST_LISTED:
        return [size_term(low + step) for step in range(count)]
    return [index.low, size_term(low + 1), None, index.high]


def hidden_indices(term: Term) -> list[Symbol]:
    """The free indices behind a defined name or a function, which print as its subscripts."""
    if isinstance(term, Symbol):
        return (term.original if isinstance(term, Placed) else term).indices if term.kind == "defined" else []
    return term.data.body.indices if term.op == "apply" and term.data.name else []


def placed(term: Term, index: Symbol, position: Term) -> Term:
    """The term at one value of the index. A name with subscripts becomes `placed`, an operator for printing only."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = change(part) if index in part.symbols else part
        return done[part]

    def change(part: Term) -> Term:
        if part is index:
            return position
        if isinstance(part, Placed) or (part.op in BINDERS and index in part.args[1].symbols - {part.args[1]}):
            return Reindexing({index: position})(part)
        if part.op == "placed" or index in hidden_indices(part):
            name, *subscripts = part.args if part.op == "placed" else (part, *hidden_indices(part))
            indices = part.data if part.op == "placed" else tuple(subscripts)
            return _Printed("placed", (name.with_args(tuple(map(visit, name.args))), *map(visit, subscripts)), indices)
        if isinstance(part, Symbol) or (part.op in BINDERS and part.args[1] is index):
            return part
        if part.op == "apply" and part.data.name is None:
            return Function(None, part.data.parameter, visit(part.data.body))(visit(part.args[0]))
        moved = part.with_args(tuple(map(visit, part.args)))
        return _evaluated(moved, part) if isinstance(part, Term) else moved  # an event or a law has no value

    return visit(term)


def _evaluated(term: Term, general: Term) -> Term:
    """The term without the ones and zeros that a position has brought in, where the pattern stays plain."""
    if term.op == "delta":
        return term if term.indices else number(term.args[0].size is term.args[1].size)
    if term.size is not None and term.op in ("add", "sub") and _is_progression(general):
        return size_term(term.size)
    if term.op not in ("mul", "div", "add", "sub", "neg") or not term.is_scalar:
        return term
    values = [
        new.data if new.op == "number" and new is not old else None
        for new, old in zip(term.args, general.args, strict=True)
    ]
    # A zero that is one value of a formula keeps its factors: 0 + 0 + ⋯ + 0 would hide the others.
    vanishes = any(node.op == "delta" for node in walk(general))
    left, right = term.args[0], term.args[-1]
    match term.op, values:
        case ("mul", [0, _] | [_, 0]) | ("div", [0, _]) | ("neg", [0]) if vanishes:
            return number(0)
        case _ if not vanishes and all(arg.size is not None and arg.size.number is not None for arg in term.args):
            return term
        case ("mul" | "div", [_, 1]) | ("add" | "sub", [_, 0]):
            return left
        case ("mul", [1, _]) | ("add", [0, _]):
            return right
        case ("sub", [0, _]):
            return -right
    return term


def _is_progression(general: Term) -> bool:
    """Whether its values go up or down in equal steps, so that two of them tell the rest."""
    parts = general.size.parts if general.size else ()
    degrees = [sum(symbol.kind == "index" for symbol in powers) for powers, _ in parts]
    return max(degrees, default=0) == 1


def with_patterns(general: Term, indices: Sequence[Symbol], *, in_table: bool) -> Term:
    """Entries of I, diag, ones and zeros, as what gives 1 or 0 at each position: `delta`, for printing only.

    That is so only where the positions that are shown tell all the others, which no sum with dots does.
    """
    in_full = {index for index in indices if None not in positions(index)}
    laid_out = set(indices) if in_table else in_full

    @cache
    def visit(part: Term) -> Term:
        if isinstance(part, Symbol) or laid_out.isdisjoint(part.symbols) or part.op in BINDERS:
            return part
        if part.op == "entry" and part.is_scalar and set(part.indices) <= laid_out:
            return _special_entry(part.args[0], part.args[1:], in_full) or part
        return part.with_args(tuple(map(visit, part.args)))

    return visit(general)


def _special_entry(matrix: Term, at: tuple[Term, ...], in_full: set[Symbol]) -> Term | None:
    if matrix.op in ("ones", "zeros"):
        return number(matrix.op == "ones")
    if matrix.op == "mul" and matrix.args[0].is_scalar and not matrix.args[0].indices:
        entry = _special_entry(matrix.args[1], at, in_full)
        return entry and (
            entry if entry is number(0) else matrix.args[0] if entry is number(1) else matrix.args[0] * entry
        )
    if matrix.op not in ("identity", "diag") or len(at) < 2 or not _is_plain(at[0], at[1], in_full):
        return None
    delta = _Printed("delta", at)
    return delta if matrix.op == "identity" else delta * matrix.args[0][at[0]]


def _is_plain(row: Term, column: Term, in_full: set[Symbol]) -> bool:
    """Whether every position is shown, or the ones lie on the whole diagonal, or the only one comes first."""
    if row.symbols | column.symbols <= in_full:
        return True
    first, second = ((at.low.size, at.high.size) if _is_index(at) else (at.size, None) for at in (row, column))
    return first[0] is second[0] and (first[1] is second[1] or None in (first[1], second[1]))


def _is_index(term: Term) -> TypeGuard[Symbol]:
    return isinstance(term, Symbol) and term.kind == "index"


def _nested(stack: Term) -> tuple[Term, list[tuple[Symbol, int]]]:
    """The general entry of dots in one or two directions, and each index with its axis, outermost first."""
    levels = []
    while stack.op == "stack" and positions(_index(stack)):
        levels.append((_index(stack), stack.data))
        stack = stack.args[0]
    return with_patterns(stack, [index for index, _ in levels], in_table=True), levels


def hides_size(term: Term) -> bool:
    """Whether it has dots whose last entry does not tell how many they stand for."""
    if term.op != "stack":
        return term.op == "block" and any(map(hides_size, term.args))
    general, levels = _nested(term)
    zeroed = {node.indices[0] for node in walk(general) if node.op == "delta" and len(node.indices) == 1}
    shown = {index.count for index in _shown_indices(general) - zeroed}
    return any(None in positions(index) and index.count not in shown for index, _ in levels)


def _shown_indices(term: Term) -> set[Symbol]:
    if not any(node.op == "delta" for node in walk(term)):
        return set(term.indices)
    return set() if term.op == "delta" else {index for arg in term.args for index in _shown_indices(arg)}


def table(term: Term) -> Table:
    """The cells of one matrix, from dots and blocks nested in each other."""
    if term.op == "stack" and positions(_index(term)):
        general, levels = _nested(term)
        laid_out = table(general)
        for index, axis in reversed(levels):
            laid_out = _stacked(laid_out, index, axis)
        return laid_out
    if term.op != "block":
        return _single(term)
    rows = block_rows(term)
    for opened in (True, False):
        strips = [_side_by_side([table(cell) if opened else _single(cell) for cell in row]) for row in rows]
        if whole := _side_by_side([_flipped(strip) for strip in strips if strip]) if all(strips) else None:
            return _flipped(whole)
    # The rows are divided in different places, so each is a matrix of its own.
    cells: list[list[Cell]] = [[Term("block", row, (len(row),)) if len(row) > 1 else row[0]] for row in rows]
    return Table(cells, tuple(row[0].shape[0] for row in rows), term.shape[1:])


def _index(term: Term) -> Symbol:
    index = term.args[1]
    assert isinstance(index, Symbol)
    return index


def _single(term: Term) -> Table:
    return Table([[term]], term.shape[:1], term.shape[1:])


def _stacked(general: Table, index: Symbol, axis: int) -> Table:
    line, shown = _flipped(general) if axis else general, positions(index)
    cells: list[list[Cell]] = [
        [
            (r"\ddots" if isinstance(cell, str) else r"\vdots")
            if position is None
            else (cell if isinstance(cell, str) else placed(cell, index, position))
            for cell in line.cells[0]
        ]
        for position in shown
    ]
    whole = Table(cells, tuple(Gap(index.count) if position is None else ONE for position in shown), line.columns)
    return _flipped(whole) if axis else whole


def _flipped(table: Table) -> Table:
    turned = {r"\vdots": r"\cdots", r"\cdots": r"\vdots"}
    cells = [
        [turned.get(c, c) if isinstance(c, str) else c for c in column] for column in zip(*table.cells, strict=True)
    ]
    return Table(cells, table.columns, table.rows)


def _side_by_side(tables: list[Table]) -> Table | None:
    rows = max((each.rows for each in tables), key=len)
    tables = [each if each.rows == rows else _repeated(each, rows) for each in tables]
    if any(each.rows != rows for each in tables):
        return None
    cells = [[cell for each in tables for cell in each.cells[k]] for k in range(len(rows))]
    return Table(cells, rows, tuple(width for each in tables for width in each.columns))


def _repeated(table: Table, rows: Extent) -> Table:
    """A column of ones or zeros, entry by entry, to stand beside rows with dots."""
    cell = table.cells[0][0]
    if (
        isinstance(cell, str)
        or table.columns != (ONE,)
        or len(table.rows) > 1
        or any(isinstance(row, Size) and row is not ONE for row in rows)
    ):
        return table
    kind = cell.args[0].op if cell.op == "transpose" else cell.op
    if kind not in ("ones", "zeros"):
        return table
    return Table([[number(kind == "ones") if row is ONE else r"\vdots"] for row in rows], rows, (ONE,))

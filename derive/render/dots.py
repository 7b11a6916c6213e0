"""Displays with dots, generated from the general entry: the first, the second, dots, and the last."""

from __future__ import annotations

from typing import NamedTuple

from derive.terms.nodes import BINDERS, Function, Symbol, Term, number, size_term
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE, Size

MOST_LISTED = 4  # a range of known length up to this is written in full

Cell = Term | str  # a term, or the LaTeX of some dots
Extent = tuple[Size | None, ...]  # the length that each printed row or column stands for; None for the dots


class Table(NamedTuple):
    cells: list[list[Cell]]
    rows: Extent
    columns: Extent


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
        return term.indices if term.kind == "defined" else []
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
        if part.op == "placed" or index in hidden_indices(part):
            name, *subscripts = part.args if part.op == "placed" else (part, *hidden_indices(part))
            indices = part.data if part.op == "placed" else tuple(subscripts)
            return Term("placed", (name.with_args(tuple(map(visit, name.args))), *map(visit, subscripts)), indices)
        if isinstance(part, Symbol) or (part.op in BINDERS and part.args[1] is index):
            return part
        if part.op == "apply" and part.data.name is None:
            return Function(None, part.data.parameter, visit(part.data.body))(visit(part.args[0]))
        return _evaluated(part.with_args(tuple(map(visit, part.args))), part)

    return visit(term)


def _evaluated(term: Term, general: Term) -> Term:
    """The term without the ones and zeros that a position has brought in."""
    if term.op == "entry":
        return _special_entry(term.args[0], term.args[1:]) or term if term.is_scalar else term
    if term.size is not None and term.op in ("add", "sub"):
        return size_term(term.size)
    if term.op not in ("mul", "div", "add", "sub", "neg") or not term.is_scalar:
        return term
    values = [
        new.data if new.op == "number" and new is not old else None
        for new, old in zip(term.args, general.args, strict=True)
    ]
    left, right = term.args[0], term.args[-1]
    match term.op, values:
        case ("mul", [0, _] | [_, 0]) | ("div", [0, _]) | ("neg", [0]):
            return number(0)
        case ("mul" | "div", [_, 1]) | ("add" | "sub", [_, 0]):
            return left
        case ("mul", [1, _]) | ("add", [0, _]):
            return right
        case ("sub", [0, _]):
            return -right
    return term


def _special_entry(matrix: Term, at: tuple[Term, ...]) -> Term | None:
    if matrix.op in ("ones", "zeros"):
        return number(matrix.op == "ones")
    if matrix.op == "mul" and matrix.args[0].is_scalar and not matrix.args[0].indices:
        entry = _special_entry(matrix.args[1], at)
        return entry and (
            entry if entry is number(0) else matrix.args[0] if entry is number(1) else matrix.args[0] * entry
        )
    if matrix.op not in ("identity", "diag") or len(at) < 2 or at[0].indices or at[1].indices:
        return None
    first, second = at[0].size, at[1].size
    assert first is not None
    assert second is not None
    if first is second:
        return number(1) if matrix.op == "identity" else matrix.args[0][at[0]]
    # Dots stand for at least one entry, so the last position is past those that are given as numbers.
    return number(0) if any(size.number is not None for size in (first, second, first - second)) else None


def table(term: Term) -> Table:
    """The cells of one matrix, from dots and blocks nested in each other."""
    if term.op == "stack" and positions(_index(term)):
        return _stacked(term)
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


def _stacked(term: Term) -> Table:
    index, general = _index(term), table(term.args[0])
    line, shown = _flipped(general) if term.data else general, positions(index)
    cells: list[list[Cell]] = [
        [
            (r"\ddots" if isinstance(cell, str) else r"\vdots")
            if position is None
            else (cell if isinstance(cell, str) else placed(cell, index, position))
            for cell in line.cells[0]
        ]
        for position in shown
    ]
    whole = Table(cells, tuple(None if position is None else ONE for position in shown), line.columns)
    return _flipped(whole) if term.data else whole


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
    if isinstance(cell, str) or table.columns != (ONE,) or len(table.rows) > 1 or set(rows) - {ONE, None}:
        return table
    kind = cell.args[0].op if cell.op == "transpose" else cell.op
    if kind not in ("ones", "zeros"):
        return table
    return Table([[number(kind == "ones") if row else r"\vdots"] for row in rows], rows, (ONE,))

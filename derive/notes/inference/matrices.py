"""Matrices and vectors that are written out, in blocks or with dots."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, product

from derive import manifest as op
from derive.notes.inference.reader import Reader
from derive.notes.syntax.ellipses import collapsed, is_dots
from derive.notes.syntax.grammar import Syntax, flat
from derive.notes.syntax.tokens import Unread
from derive.terms.nodes import Term, fitted, size_term
from derive.terms.sizes import ONE, Size

MAX_COMBINATIONS = 64


def group(reader: Reader, syntax: Syntax) -> list[Term]:
    inner = syntax.args[0]
    if syntax.text == "⟨":
        if inner.kind != "list" and (terms := reader.read(inner))[0].random:
            reader.suspect("angle brackets may be a mean under another law than the model's")
            return reader.best(map(op.E, terms))
        if len(inner.items) != 2:
            raise Unread("angle brackets are read as the inner product of two columns")
        left, right = map(reader.read, inner.items)
        return reader.best(one.T * other for one in left for other in right)
    if inner.kind != "list":
        terms = reader.read(inner)
        return (
            reader.best([*terms, *read(reader, row_of(inner.args))]) if inner.text == " " and terms[0].fault else terms
        )
    if syntax.text == "\\{" and not any(map(is_dots, inner.args)):
        raise Unread("a set is not a term")
    across, down = row_of(inner.args), column_of(inner.args)
    if syntax.text == "[" and inner.text == "," and not any(map(is_dots, inner.args)):
        blocks = read(reader, across)
        if not blocks[0].fault and blocks[0].shape[0] is not ONE:
            return blocks
    reader.suspect("a list in brackets may be a row, a column or neither")
    return reader.best(
        term for layout in ([down] if inner.text == ";" else [across, down]) for term in read(reader, layout)
    )


def row_of(cells: Sequence[Syntax]) -> Syntax:
    return Syntax("matrix", (Syntax("row", tuple(cells)),))


def column_of(cells: Sequence[Syntax]) -> Syntax:
    return Syntax("matrix", tuple(Syntax("row", (cell,)) for cell in cells))


def read(reader: Reader, matrix: Syntax) -> list[Term]:
    rows = matrix.args
    if not any(is_dots(cell) for row in rows for cell in row.args):
        return _block(reader, [[reader.read(cell) for cell in row.args] for row in rows])
    if terms := _constant(reader, rows) or _diagonal(reader, rows):
        return terms
    parts, doubt = collapsed(rows, reader.counter())
    reader.suspect(doubt)
    laid = [_down(reader, part) if part.kind == "run" else _across(reader, part) for part in parts]
    return _block(reader, [[terms] for terms in laid])


def _down(reader: Reader, run: Syntax) -> list[Term]:
    general = Syntax("matrix", (run.args[0],))
    return _laid(reader.run(run.changed(args=(general, *run.args[1:])), op.stack))


def _across(reader: Reader, row: Syntax) -> list[Term]:
    parts, doubt = collapsed(row.args, reader.counter())
    reader.suspect(doubt)
    cells = [
        _laid(reader.run(part, lambda term, index: op.dots(term, columns=index)))
        if part.kind == "run"
        else reader.read(part)
        for part in parts
    ]
    return _block(reader, [cells])


def _laid(terms: list[Term]) -> list[Term]:
    if terms[0].fault and not terms[0].args[0].fault:
        raise Unread("dots between blocks are not something that derive reads")
    return terms


def _constant(reader: Reader, rows: tuple[Syntax, ...]) -> list[Term]:
    """A vector or matrix with one entry throughout, whose size the dots do not tell."""
    cells = {cell for row in rows for cell in row.args if not is_dots(cell)}
    if len(cells) != 1:
        return []
    columns = reader.sized(op.ones)
    tall = columns if len(rows) > 1 else []
    wide = [column.T for column in columns] if any(len(row.args) > 1 for row in rows) else []
    shapes = [one * other for one in tall for other in wide] or tall or wide
    return reader.best(entry * shape for entry in reader.read(cells.pop()) if entry.is_scalar for shape in shapes)


def _diagonal(reader: Reader, rows: tuple[Syntax, ...]) -> list[Term]:
    """A square matrix with one entry everywhere off its diagonal."""
    size = len(rows)
    written = [(at, row.args) for at, row in enumerate(rows) if not is_dots(row)]
    if not 1 < len(written) < size or any(len(cells) != size for _, cells in written):
        return []
    others = {cell for at, cells in written for k, cell in enumerate(cells) if k != at and not is_dots(cell)}
    if len(others) != 1:
        return []
    diagonal = [row.args[0] if is_dots(row) else row.args[at] for at, row in enumerate(rows)]
    return _from_diagonal(reader, diagonal, others.pop())


def _from_diagonal(reader: Reader, diagonal: list[Syntax], elsewhere: Syntax) -> list[Term]:
    if len({cell for cell in diagonal if not is_dots(cell)}) == 1:
        entries = [entry for entry in reader.read(diagonal[0]) if entry.is_scalar]
        mains = [entry * identity for entry in entries for identity in reader.sized(op.I)]
    else:
        mains = reader.each(column_of(diagonal), op.diag)
    if flat(elsewhere) == "0":
        return mains
    off, sizes = reader.read(elsewhere)[0], [size_term(main.shape[0]) for main in mains]
    return reader.best(main + off * (op.ones(n) * op.ones(n).T - op.I(n)) for main, n in zip(mains, sizes, strict=True))


def _is_zero(term: Term) -> bool:
    return term.op == "number" and not term.data


def _block(reader: Reader, rows: list[list[list[Term]]]) -> list[Term]:
    """`rows` holds the readings of each cell. A 0, or an I without its size, takes the shape of its neighbours."""
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    heights = [_agreed(row, 0) for row in rows]
    aligned = len({len(row) for row in rows}) == 1
    widths = [_agreed([row[k] for row in rows], 1) if aligned else None for k in range(max(map(len, rows)))]
    cells = [_fitting(reader, cell, heights[r], widths[k]) for r, row in enumerate(rows) for k, cell in enumerate(row)]
    lengths = tuple(map(len, rows))
    blocks = list(islice((Term("block", choice, lengths) for choice in product(*cells)), MAX_COMBINATIONS + 1))
    if len(blocks) > MAX_COMBINATIONS:
        reader.suspect("it can be read in too many ways")
    return reader.best(blocks)


def _agreed(cells: list[list[Term]], axis: int) -> Size | None:
    sure = [cell[0].shape[axis] for cell in cells if len(cell) == 1 and not _is_zero(cell[0])]
    return max(sure, key=lambda size: size is not ONE, default=None)


def _fitting(reader: Reader, cell: list[Term], height: Size | None, width: Size | None) -> list[Term]:
    first = cell[0]
    if _is_zero(first):
        free = [ONE, *reader.names.sizes]
        return [fitted(first, shape) for shape in product([height] if height else free, [width] if width else free)]
    if first.op == "number" and first.data == 1 and height not in (None, ONE):
        assert height is not None
        return [op.ones(size_term(height))]
    return [term for term in cell if height in (None, term.shape[0]) and width in (None, term.shape[1])] or cell[:1]

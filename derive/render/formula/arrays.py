"""Constant matrices, entries, matrices written out, and sums and products over an index."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from derive.render.formula import dots
from derive.render.formula.boxes import (
    NOTHING,
    Box,
    call,
    fence,
    grid,
    joined,
    large,
    mark,
    operation,
    relation,
    row,
    scripted,
)
from derive.render.formula.glyphs import glyph_of_latex
from derive.render.formula.subscripts import lowered
from derive.render.formula.typesetter import Typesetter, kept_together
from derive.terms.brackets import has_dots, needs_brackets
from derive.terms.errors import UsageError
from derive.terms.looks import look
from derive.terms.nodes import Symbol, Term, as_term, size_term
from derive.terms.sizes import ONE


def _constant(printer: Typesetter, tex: str, node: Term, *, bold: bool, sized: bool) -> Box:
    """Its arguments are its sizes."""
    names = printer.names
    box = glyph_of_latex(tex).box(names.bold if bold else None)
    if node.args and (sized or look(box.tex) in names.taken):
        box = scripted(box, printer.lengths(list(node.args)))
    if other := names.taken.get(look(box.tex)):
        raise UsageError(f"{other.name} would print as {box.tex}, like the constant: give it another letter with tex=")
    return box


def _identity(printer: Typesetter, node: Term) -> Box:
    sized = printer.sized or printer.notation.identity_size
    return _constant(printer, printer.notation.identity, node, bold=True, sized=sized)


def _zeros(printer: Typesetter, node: Term) -> Box:
    return _constant(printer, "0", node, bold=not node.is_scalar, sized=printer.sized and not node.is_scalar)


def _entry(printer: Typesetter, node: Term) -> Box:
    whole, *positions = node.args
    places = [printer.small(position) for position in positions]
    other_axis = 1 - node.data[0][0]
    if len(places) == 1 and whole.shape[other_axis] is not ONE:
        places.insert(other_axis, mark(r"\cdot"))
    if isinstance(whole, Symbol) and not dots.hidden_indices(whole):
        name = printer.names.box(whole, entry=node.is_scalar)
        origin = min(origin for _, origin in node.data)
        apart = node.is_scalar and printer.names.has_namesake(name, len(places), origin)
        return lowered(printer.names, kept_together(name, "entry", 0), places, apart=apart)
    return lowered(printer.names, printer.alone(whole).operand(node) if whole.args else fence(printer(whole)), places)


def _without_row(printer: Typesetter, node: Term) -> Box:
    position = printer.small(-node.args[1])
    return lowered(printer.names, printer.operand(node), [fence(position)])


def _placed(printer: Typesetter, node: Term) -> Box:
    named, *positions = node.args
    at = dict(zip(node.data, positions, strict=True))
    if isinstance(named, Symbol):
        return printer.name(named, at)
    return call(printer.name(named.data, at), fence(printer(named.args[0])))


def side(printer: Typesetter, term: Term, other: Term) -> Box:
    """One side of a relation, whose shape the other may tell."""
    told = dots.hides_size(term) and not dots.hides_size(other) and not printer.is_shapeless(other)
    withheld = told and printer.withheld and printer.withheld.whole(term)
    return _cells(printer, term) if told and not withheld else printer(term)


def _matrix(printer: Typesetter, node: Term) -> Box:
    box = _cells(printer, node)
    return scripted(box, printer.lengths(list(map(size_term, node.shape)))) if dots.hides_size(node) else box


def _cells(printer: Typesetter, node: Term) -> Box:
    """Dots or blocks, with nothing said of their size."""
    cells, brackets = dots.table(node).cells, printer.notation.matrix_brackets
    if cells == [[node]] and node.op == "stack":
        return grid([[NOTHING]], brackets)
    columns = list(zip(*cells, strict=True))
    rows = [[_cell(printer, cell, line, columns[k]) for k, cell in enumerate(line)] for line in cells]
    return grid(rows, brackets)


def _cell(printer: Typesetter, cell: dots.Cell, *row_and_column: Sequence[dots.Cell]) -> Box:
    """A block of zeros needs no size if its row and its column tell that."""
    if isinstance(cell, str):
        return mark(cell)
    printer = printer.variant(inline=True)
    told = cell.op == "zeros" and all(
        length is ONE or any(getattr(other, "op", "zeros") != "zeros" for other in others)
        for length, others in zip(cell.shape, row_and_column, strict=True)
    )
    return (printer if told else printer.alone(cell))(cell)


def _member(printer: Typesetter, node: Any) -> Box:
    family, *positions = node.args
    return printer.name(family, dict(zip(family.over, positions, strict=True)))


def _of_blocks(printer: Typesetter, node: Any) -> Box:
    """The first block and the last, with dots between; and the whole size, unless the blocks tell their number."""
    general, index = node.args
    shown = dots.positions(index)
    shown = [shown[0], None, shown[-1]] if None in shown else shown
    small = printer.variant(inline=True).alone(general)
    between = mark(r"\vdots" if node.op == "stacked" else r"\ddots")
    cells = [small(dots.placed(general, index, at)) if at else between for at in shown]
    if node.op == "stacked":
        rows = [[cell] for cell in cells]
    else:
        zero = printer(as_term(0))
        rows = [[cell if r == c else zero if at and other else NOTHING for c, other in enumerate(shown)]
                for r, (at, cell) in enumerate(zip(shown, cells, strict=True))]  # fmt: skip
    box = grid(rows or [[NOTHING]], printer.notation.matrix_brackets)
    told = None not in shown or index in general.symbols
    return box if told else scripted(box, printer.lengths(list(map(size_term, node.shape))))


def _series(printer: Typesetter, node: Any) -> Box:
    if has_dots(node):
        return _term_by_term(printer, node)
    index = node.args[1]
    below = row(printer(index), relation("="), printer.small(index.low))
    sign = large("sum" if node.op == "sum" else "prod", below, printer.small(index.high), inline=printer.inline)
    return row(sign, printer.operand(node))


def _term_by_term(printer: Typesetter, node: Any) -> Box:
    general, index = node.args
    general, adding = dots.with_patterns(general, [index], in_table=False), node.op == "sum"
    shown = [
        _joined_by(printer, "add" if adding else "mul", dots.placed(general, index, at)) if at else mark(r"\cdots")
        for at in dots.positions(index)
    ]
    if not adding and mark(r"\cdots") in shown:
        shown[1:] = [row(*shown[1:])]
    return joined(shown, operation("+" if adding else r"\cdot"))


def _joined_by(printer: Typesetter, op: str, term: Term) -> Box:
    """With the brackets that it needs on either side of this operation."""
    pair = Term(op, (term, term))
    enclosed = any(needs_brackets(pair, position, slash=printer.inline) for position in (0, 1))
    return fence(printer(term)) if enclosed else printer(term)


LAYOUTS: dict[str, Callable[[Typesetter, Term], Box]] = {
    "pi": lambda printer, node: _constant(printer, r"\pi", node, bold=False, sized=False),
    "identity": _identity,
    "ones": lambda printer, node: _constant(printer, printer.notation.ones, node, bold=True, sized=True),
    "zeros": _zeros,
    "entry": _entry,
    "delete": _without_row,
    "placed": _placed,
    "member": _member,
    "stacked": _of_blocks,
    "block_diagonal": _of_blocks,
    "stack": _matrix,
    "block": _matrix,
    "sum": _series,
    "product": _series,
}

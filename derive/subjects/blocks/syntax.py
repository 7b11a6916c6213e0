"""Partitioned matrices, entries, deleted rows and columns of ones."""

from collections.abc import Sequence
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.namespace import home_of
from derive.terms.nodes import Term, as_term, size_term
from derive.terms.notation import OWN
from derive.terms.operators import applied, constant_matrix, polynomial
from derive.terms.registry import BY_LINEARITY, JOINTLY, always
from derive.terms.shapes import Misfit, described, in_rows, need_size
from derive.terms.sizes import ONE, Shape, Size
from derive.terms.statements import Ge, Le, Statement

__all__ = ["block", "ones", "without_row"]
Axes = tuple[tuple[int, int], ...]  # for each subscript, its axis (0 is the rows) and the number of its first place


def ones(size: Any) -> Term:
    """A column of ones."""
    return applied("ones", size)


def without_row(term: Any, row: Any) -> Term:
    """A matrix or column with one row deleted."""
    whole = as_term(term)
    return Term("delete", (whole, as_term(row)), home_of(whole).origin(whole.shape[0]))


def block(rows: Sequence[Sequence[Any]]) -> Term:
    """A partitioned matrix, from its rows of blocks."""
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(row, list | tuple) and row for row in rows)):
        raise UsageError("block takes a list of rows: block([[A, B]]) side by side, block([[A], [B]]) stacked")
    return Term("block", tuple(as_term(cell) for row in rows for cell in row), tuple(len(row) for row in rows))


def _need_subscripts(*positions: Term) -> None:
    if unfit := [position for position in positions if position.size is None]:
        raise Misfit(f"a subscript is an index, a whole number or a size, and {unfit[0]} is none of these")


def _entry_shape(whole: Term, *positions: Term, data: Axes) -> Shape:
    _need_subscripts(*positions)
    picked = dict(data)
    return ONE if 0 in picked else whole.shape[0], ONE if 1 in picked else whole.shape[1]


def _shortened(whole: Term, row: Term, data: int) -> Shape:
    _need_subscripts(row)
    return whole.shape[0] - 1, whole.shape[1]


def _within(position: Term, length: Size, origin: int) -> list[Statement]:
    return [Ge(position, origin), Le(position, size_term(length + origin - 1))]


def _in_range(whole: Term, *positions: Term, data: Axes) -> list[Statement]:
    pairs = zip(positions, data, strict=True)
    return [bound for position, (axis, origin) in pairs for bound in _within(position, whole.shape[axis], origin)]


def _block_shape(*cells: Term, data: tuple[int, ...]) -> Shape:
    rows, widths = in_rows(cells, data), []
    for row in rows:
        for cell in row:
            if cell.shape[0] is not row[0].shape[0]:
                raise Misfit(f"blocks side by side need equal heights: {described(row[0])} and {described(cell)}")
        widths.append(sum((cell.shape[1] for cell in row), Size.of(0)))
        if widths[-1] is not widths[0]:
            raise Misfit(f"rows of blocks need equal widths, and these have {widths[0]} and {widths[-1]} columns")
    return sum((row[0].shape[0] for row in rows), Size.of(0)), widths[0]


ONES = constant_matrix("ones", lambda n: (need_size(n), ONE))
ENTRY = polynomial(
    "entry", shape=_entry_shape, exists=_in_range, linear=(0,), derivative=BY_LINEARITY, notation=OWN, sympy=OWN
)
# Its data is the number of the first row.
DELETE = polynomial(
    "delete",
    shape=_shortened,
    exists=lambda A, i, data: [Ge(size_term(A.shape[0]), 2), *_within(i, A.shape[0], data)],
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=OWN,
    sympy=None,
)
# Its arguments are the cells, row by row, and its data the number of cells in each row.
BLOCK = polynomial(
    "block", shape=_block_shape, exists=always, linear=JOINTLY, derivative=BY_LINEARITY, notation=OWN, sympy=OWN
)

"""Partitioned matrices, entries, slices, deleted rows and columns of ones."""

from collections.abc import Sequence
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.namespace import home_of
from derive.terms.nodes import Term, as_term, fitted, number, size_term
from derive.terms.notation import OWN, Cases, Pattern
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
    cells = [[as_term(cell) for cell in row] for row in rows]
    written = _partitioned(cells)
    return _partitioned(_with_zeros_fitted(cells)) if written.fault else written


def _partitioned(rows: list[list[Term]]) -> Term:
    return Term("block", tuple(cell for row in rows for cell in row), tuple(map(len, rows)))


def _with_zeros_fitted(rows: list[list[Term]]) -> list[list[Term]]:
    """A plain 0 is as tall as its row and as wide as its column. Where only zeros could tell, that is 1."""
    zero = number(0)

    def width(row: list[Term], place: int) -> Size:
        if told := [other[place] for other in rows if len(other) == len(row) and other[place] is not zero]:
            return told[0].shape[1]
        whole = next((other for other in rows if zero not in other), None)
        if whole is None or row.count(zero) > 1:
            return ONE
        return _total_width(whole) - _total_width([cell for cell in row if cell is not zero])

    def height(row: list[Term]) -> Size:
        return next((cell.shape[0] for cell in row if cell is not zero), ONE)

    return [[fitted(cell, (height(row), width(row, place))) for place, cell in enumerate(row)] for row in rows]


def _total_width(cells: Sequence[Term]) -> Size:
    return sum((cell.shape[1] for cell in cells), Size.of(0))


def _need_subscripts(*positions: Term) -> None:
    if unfit := [position for position in positions if position.size is None]:
        raise Misfit(f"a subscript is an index, a whole number or a size, and {unfit[0]} is none of these")


def _entry_shape(whole: Term, *positions: Term, data: Axes) -> Shape:
    _need_subscripts(*positions)
    picked = dict(data)
    return ONE if 0 in picked else whole.shape[0], ONE if 1 in picked else whole.shape[1]


def stretches(ends: Sequence[Term], data: Axes) -> list[tuple[int, int, Term, Term]]:
    """For each axis that a slice cuts: that axis, the number of its first place, and the two ends of what is kept."""
    return [(*axis, first, last) for axis, first, last in zip(data[::2], ends[::2], ends[1::2], strict=True)]


def _slice_shape(whole: Term, *ends: Term, data: Axes) -> Shape:
    _need_subscripts(*ends)
    shape = list(whole.shape)
    for axis, _, first, last in stretches(ends, data):
        shape[axis] = (last - first + 1).size or ONE
        if any(symbol.kind == "index" for symbol in shape[axis].symbols):
            raise Misfit(f"the length of {first}:{last} depends on an index: declare its end as a size, with doc.dims")
    return shape[0], shape[1]


def _slice_exists(whole: Term, *ends: Term, data: Axes) -> list[Statement]:
    return [
        bound
        for axis, origin, first, last in stretches(ends, data)
        for bound in (Ge(first, origin), Le(first, last), Le(last, size_term(whole.shape[axis] + origin - 1)))
    ]


def _cuts(whole: Term, *ends: Term, data: Axes) -> str:
    """For the rows and then the columns: a stretch (:), one place (i), all of them (.), or nothing to choose from."""
    cuts = ["" if length is ONE else "." for length in whole.shape]
    for axis, _, first, last in stretches(ends, data):
        cuts[axis] = "i" if first is last else ":"
    # With one place on each axis, it would print as the entry that it is equal to; but it is written as a stretch.
    return "".join(cuts) if ":" in cuts else "".join(cuts).replace("i", ":")


def _slice_layout(cuts: str, subscript: str) -> Pattern:
    def parts(whole: Term, *ends: Term, data: Axes) -> list[Term]:
        pairs = zip(cuts.replace(".", ""), stretches(ends, data), strict=True)
        return [whole, *(end for cut, (_, _, *both) in pairs for end in both[: 1 + (cut == ":")])]

    return Pattern(
        f"#1_{{{subscript}}}",
        read=None,
        parts=parts,
        when=lambda *args, data: _cuts(*args, data=data) == cuts,
    )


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
        widths.append(_total_width(row))
        if widths[-1] is not widths[0]:
            raise Misfit(f"rows of blocks need equal widths, and these have {widths[0]} and {widths[-1]} columns")
    return sum((row[0].shape[0] for row in rows), Size.of(0)), widths[0]


ONES = constant_matrix("ones", lambda n: (need_size(n), ONE))
ENTRY = polynomial(
    "entry", shape=_entry_shape, exists=_in_range, linear=(0,), derivative=BY_LINEARITY, notation=OWN, sympy=OWN
)
SLICE = polynomial(
    "slice",
    shape=_slice_shape,
    exists=_slice_exists,
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=Cases(
        _slice_layout(":", "#2:#3"),
        _slice_layout(".:", r"\cdot, #2:#3"),
        _slice_layout(":.", r"#2:#3, \cdot"),
        _slice_layout("i:", "#2, #3:#4"),
        _slice_layout(":i", "#2:#3, #4"),
        otherwise=Pattern("#1_{#2:#3, #4:#5}", read=None),
    ),
    sympy=None,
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

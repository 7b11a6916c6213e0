"""Selectors, which place blocks and pick entries.

ones        a column of ones
selector    `width` columns of the identity after the first `offset`, or 0 if they are not all there
others      the identity without one column, or 0 if there is no such column
"""

from collections.abc import Callable

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, Fact, aside, read, rule
from derive.kernel.letters import KINDS, LetterKind, generic_point, made
from derive.kernel.lowering import VALUE_RULES, Lowering, points_of, shape_of, size_of, value
from derive.kernel.polynomials import Letter, Poly, added, constant, identity, require, sized
from derive.kernel.statements import at_point, unbound
from derive.subjects.blocks.syntax import stretches
from derive.terms.nodes import Symbol, Term
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE, Size, place

# For a column, one of whose entries may exist when the others do not: its value at a position.
ENTRY_RULES: dict[str, Callable[[Context, Term, Values, Size], Poly]] = {}
KINDS["ones"] = KINDS["selector"] = KINDS["others"] = LetterKind("function", bounded=True, rebuild=None)


def ones(size: Size) -> Poly:
    return constant(1) if size is ONE else made("ones", (size, ONE)).poly


def selector(size: Size, offset: Size, width: Size) -> Poly:
    return identity(size) if width is size else made("selector", (size, width), data=offset).poly


def unit(size: Size, position: Size) -> Poly:
    return selector(size, position - 1, ONE)


def others(size: Size, position: Size) -> Poly:
    return made("others", (size, size - 1), data=position).poly


def unit_at(point: Symbol) -> Poly:
    return unit(point.count, place(point))


def fits(k: Context, size: Size, offset: Size, width: Size) -> bool:
    """Whether an axis has `width` places after its first `offset`."""
    return k.at_least(offset) and k.at_least(size - offset - width) and k.at_least(width, 1)


def _position(lowering: Lowering, subscript: Term, origin: int, values: Values) -> Size:
    written = size_of(subscript, values)
    aside(lowering.k.search.notice_subscript, written)
    return written - origin + 1


def _entry(lowering: Lowering, term: Term, values: Values) -> Poly:
    if (of_entry := ENTRY_RULES.get(term.args[0].op)) and [axis for axis, _ in term.data] == [0]:
        return of_entry(lowering.k, term.args[0], values, _position(lowering, term.args[1], term.data[0][1], values))
    poly = lowering.value(term.args[0], values)
    for (axis, origin), subscript in zip(term.data, term.args[1:], strict=True):
        column = unit(poly.shape[axis], _position(lowering, subscript, origin, values))
        poly = poly * column if axis else column.T * poly
    return poly


def _slice(lowering: Lowering, term: Term, values: Values) -> Poly:
    poly, shape = lowering.value(term.args[0], values), shape_of(term, values)
    provided(all(length.number is None or length.number > 0 for length in shape), "an empty slice")
    for axis, origin, first, _ in stretches(term.args[1:], term.data):
        columns = selector(poly.shape[axis], _position(lowering, first, origin, values) - 1, shape[axis])
        poly = poly * columns if axis else columns.T * poly
    return poly


def _without_row(lowering: Lowering, term: Term, values: Values) -> Poly:
    poly = lowering.value(term.args[0], values)
    return others(poly.shape[0], _position(lowering, term.args[1], term.data, values)).T * poly


def _block(lowering: Lowering, term: Term, values: Values) -> Poly:
    height, width = shape_of(term, values)
    parts, top = [], Size.of(0)
    for row in block_rows(term):
        left = Size.of(0)
        for cell in row:
            poly = lowering.value(cell, values)
            parts.append(selector(height, top, poly.shape[0]) * poly * selector(width, left, poly.shape[1]).T)
            left += poly.shape[1]
        top += poly.shape[0]
    return added((height, width), parts)


VALUE_RULES.update(entry=_entry, slice=_slice, delete=_without_row, block=_block)
VALUE_RULES["ones"] = lambda lowering, term, values: ones(shape_of(term, values)[0])


def stretch(k: Context, letter: Letter) -> tuple[Size, Size, Size]:
    """The axis, offset and width of a selector that lies within its axis."""
    require(letter.kind == "selector" and letter is letter.base, "the letter must be a selector")
    provided(fits(k, letter.shape[0], letter.data, letter.shape[1]), "a subscript that may be out of range")
    return letter.shape[0], letter.data, letter.shape[1]


@rule
def selectors_meet(k: Context, left: Letter, right: Letter) -> Claim:
    """J'K = 0 if the selectors are disjoint, and is a selector if K lies within J."""
    (_, start, width), (_, offset, part) = stretch(k, left), stretch(k, right)
    product = left.T.poly * right.poly
    if fits(k, width, offset - start, part):
        return "zero", product - selector(width, offset - start, part)
    if not (k.at_least(offset - start - width) or k.at_least(start - offset - part)):
        provided(width is part is ONE, "selectors that may overlap")
        k.need("injective", sized(start - offset))
    return "zero", product


@rule
def selectors_compose(k: Context, outer: Letter, inner: Letter) -> Claim:
    """A selector of a selector is a selector."""
    (size, start, _), (_, offset, part) = stretch(k, outer), stretch(k, inner)
    return "zero", outer.poly * inner.poly - selector(size, start + offset, part)


@rule
def selected_ones(k: Context, letter: Letter) -> Claim:
    """Part of a column of ones is a column of ones."""
    size, _, width = stretch(k, letter)
    return "zero", letter.T.poly * ones(size) - ones(width)


@rule
def partition(k: Context, size: Size, widths: list[Size]) -> Claim:
    """Σ JJ' = I over the selectors of a partition."""
    k.need_equal(sized(size), sized(sum(widths, Size.of(0))))
    offset, parts = Size.of(0), []
    for width in widths:
        k.need_at_least(width, 1)
        part = selector(size, offset, width)
        parts.append(part * part.T)
        offset += width
    return "zero", added((size, size), parts) - identity(size)


@rule
def where_unequal(k: Context, known: Fact) -> Claim:
    """If P = 0 wherever an index i is not at the position a, then (1 − δᵢₐ) P = 0 at all values of the indices."""
    statement, values = read(known, "holds")
    plain, test = statement.args if statement.op == "where" else (statement, statement)
    indices = unbound(statement, values)
    index = test.args[0] if test.args[0] in indices else test.args[-1]
    provided(plain.op == "eq" and test.op == "ne" and index in indices, "such a condition")
    for each in indices:
        k.need_at_least(each.count, 1)
        values = at_point(each, generic_point(each.count, points_of(values)), values)
    first, second = (unit(index.count, size_of(side - index.low + 1, values)) for side in test.args)
    return "zero", (constant(1) - first.T * second) * value(k, plain.args[0] - plain.args[1], values)

"""The letter `commutation`. Its data is the shape of the matrices that it transposes."""

from __future__ import annotations

from derive.kernel.context import provided
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.lowering import VALUE_RULES, size_of
from derive.kernel.polynomials import Letter, Poly, identity, require
from derive.subjects.blocks.rules import unit
from derive.terms.sizes import ONE, Shape, Size


@identity_rule
def commutation_identities(rows: Size, columns: Size) -> Poly:
    """K(m, 1) = K(1, m) = I, and K(m, n)' = K(n, m)."""
    if ONE in (rows, columns):
        return identity(rows * columns)
    if repr(columns) < repr(rows):
        return commutation_identities(columns, rows).T
    return made("commutation", (rows * columns,) * 2, data=(rows, columns), symmetric=rows is columns).poly


KINDS["commutation"] = LetterKind("function", bounded=True, rebuild=None)
VALUE_RULES["commutation"] = lambda lowering, term, values: commutation_identities(
    *(size_of(size, values) for size in term.args)
)


@rule
def commutation_moves(letter: Letter, column: Letter) -> Claim:
    """K takes the place of an entry of A in vec A to its place in vec A'."""
    require(letter.kind == "commutation" and column.kind == "selector", "a commutation matrix, and a unit vector")
    rows, columns = (size.number or 0 for size in takes(letter))
    provided(column.shape[1] is ONE and column.data.number in range(rows * columns), "a place that is not a number")
    across, down = divmod(column.data.number, rows)
    return "zero", letter.poly * column.poly - unit(letter.shape[0], Size.of(down * columns + across + 1))


def takes(letter: Letter) -> Shape:
    rows, columns = letter.data
    return (rows, columns) if letter is letter.base else (columns, rows)

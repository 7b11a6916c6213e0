"""Partitioned matrices, entries, slices, deleted rows and columns of ones, on an instance."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from derive.refute import risks
from derive.refute.evaluate import Degree, Environment, OperatorValue, nonempty_shape
from derive.refute.forms import declared
from derive.refute.instances import reading
from derive.refute.instances.proposals import DEFINITE, Proposer, Wanted
from derive.refute.logic import Undefined
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import Matrix
from derive.subjects.blocks.syntax import ones, stretches
from derive.terms.nodes import Symbol, Term, number, size_term
from derive.terms.shapes import block_rows
from derive.terms.statements import Eq, Statement

if TYPE_CHECKING:
    from derive.refute.data_environment import DataEnvironment


def _place(position: int, origin: int, length: int) -> int:
    if not origin <= position < origin + length:
        raise Undefined(f"{position} is outside the range {origin} to {origin + length - 1}")
    return position - origin


def _picks(term: Term, env: Environment) -> dict[int, int]:
    """By axis, the place of the entry, counted from 0."""
    lengths = env.shape(term.args[0])
    subscripts = zip(term.args[1:], term.data, strict=True)
    return {axis: _place(env.number(position), origin, lengths[axis]) for position, (axis, origin) in subscripts}


def _entry(term: Term, env: Environment) -> Matrix:
    picks = _picks(term, env)
    value = env.value(term.args[0])
    rows = [value[picks[0]]] if 0 in picks else value
    return [[row[picks[1]]] for row in rows] if 1 in picks else rows


def _entry_on_data(term: Term, env: DataEnvironment) -> Matrix:
    whole, picks = env.low_rank(term.args[0]), _picks(term, env)
    if len(picks) == 2:
        return [[whole.entry(picks[0], picks[1])]]
    return [whole.row(picks[0])] if 0 in picks else matrices.transpose([whole.transpose().row(picks[1])])


def _may_be_out_of_range(term: Term, _: risks.Circumstances) -> bool:
    for position, (axis, origin) in zip(term.args[1:], term.data, strict=True):
        if not isinstance(position, Symbol) or position.kind != "index":
            return True
        if position.low is not number(origin) or position.count is not term.args[0].shape[axis]:
            return True
    return False


def _slice(term: Term, env: Environment) -> Matrix:
    value, lengths = env.value(term.args[0]), env.shape(term.args[0])
    for axis, origin, *ends in stretches(term.args[1:], term.data):
        first, last = (_place(env.number(end), origin, lengths[axis]) for end in ends)
        if first > last:
            raise Undefined(f"nothing lies from {first + origin} to {last + origin}")
        value = [row[first : last + 1] for row in value] if axis else value[first : last + 1]
    return value


def _without_row(term: Term, env: Environment) -> Matrix:
    value = env.value(term.args[0])
    place = _place(env.number(term.args[1]), term.data, len(value))
    if len(value) == 1:
        raise Undefined("no row is left")
    return value[:place] + value[place + 1 :]


def _block(term: Term, env: Environment) -> Matrix:
    return [row for cells in block_rows(term) for row in matrices.side_by_side(env.all_values(cells))]


OperatorValue(name="block", value=_block, degree=Degree.LINEAR, may_not_exist=risks.never)
OperatorValue(name="slice", value=_slice, degree=Degree.LINEAR, may_not_exist=risks.anywhere)
OperatorValue(name="delete", value=_without_row, degree=Degree.LINEAR, may_not_exist=risks.anywhere)
OperatorValue(
    name="entry", value=_entry, degree=Degree.LINEAR, may_not_exist=_may_be_out_of_range, on_data=_entry_on_data
)
OperatorValue(
    name="ones",
    value=lambda term, env: matrices.filled(*nonempty_shape(term, env), 1),
    degree=Degree.LINEAR,
    may_not_exist=risks.if_it_may_be_empty,
)


# Finding instances


def _ones_in_the_null_space(matrix: Term) -> list[Statement]:
    column = ones(size_term(matrix.shape[1]))
    return [Eq(matrix * column, 0), Eq(column.T * matrix * column, 0)]


def _of_cells(statement: Statement, whole: Term) -> Iterator[Statement]:
    """The diagonal blocks of a definite matrix are definite, and some of its independent columns are independent."""
    rows = block_rows(whole)
    if statement.op in DEFINITE:
        if all(len(row) == len(rows) and row[k].shape[0] is row[k].shape[1] for k, row in enumerate(rows)):
            yield from (Statement(statement.op, (row[k],)) for k, row in enumerate(rows))
    elif statement.op == "column_rank" and len(rows) == 1:
        yield from (Statement(statement.op, (cell,)) for cell in whole.args)


def _note_trait(notes: reading.Reading, trait: str, whole: Term) -> None:
    if trait not in ("column_rank", "row_rank") and not whole.indices:
        notes.joint_proposals.append(partial(_cut_up, trait, whole))


def _cut_up(trait: str, whole: Term, env: Environment, draw: Proposer) -> Iterator[tuple[Symbol, Matrix]]:
    """Values for the symbols in a partitioned matrix, cut from one matrix with the trait."""
    if any(min(env.shape(cell)) < 1 for cell in whole.args):
        return
    value, top = draw.matrix(*env.shape(whole), Wanted({trait})), 0
    for row in block_rows(whole):
        left = 0
        for cell in row:
            height, width = env.shape(cell)
            if symbol := declared(cell):
                yield symbol, [line[left : left + width] for line in value[top : top + height]]
            left += width
        top += height


risks.SINGULARITIES["blocks"] = _ones_in_the_null_space
reading.CONSEQUENCES["block"] = _of_cells
reading.WITH_TRAIT["block"] = _note_trait

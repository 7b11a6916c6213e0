"""Partitioned matrices, Kronecker products, entries and sums over an index."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from derive.narrate.equations import Equation, use
from derive.narrate.forms import SUMS, Part, Word, added, flipped, part_of, parts_of, times, transposed
from derive.narrate.moves import Move, moved, rewritten, scanning, summands_in, unit
from derive.subjects.blocks.syntax import block, ones
from derive.subjects.kronecker.syntax import kron
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Symbol, Term, size_term
from derive.terms.operators import tr
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE, SCALAR
from derive.terms.statements import Eq


def _grid(factor: Term) -> list[Word] | None:
    """The rows of blocks, if the blocks line up in columns too."""
    if factor.op != "block":
        return None
    rows = block_rows(factor)
    return rows if len({tuple(cell.shape[1] for cell in row) for row in rows}) == 1 else None


def multiply_blocks(term: Term) -> Iterator[Move]:
    def turned(factor: Term) -> Term | None:
        rows = _grid(factor.args[0]) if factor.op == "transpose" else None
        return block([[transposed(cell) for cell in column] for column in zip(*rows, strict=True)]) if rows else None

    def cell(row: Word, column: Word) -> Term:
        return added([times(a, b) for a, b in zip(row, column, strict=True)], (row[0].shape[0], column[0].shape[1]))

    def product(word: Word, start: int) -> tuple[int, Term] | None:
        left, right = _grid(word[start]), _grid(word[start + 1]) if start + 1 < len(word) else None
        if not (left and right) or [a.shape[1] for a in left[0]] != [row[0].shape[0] for row in right]:
            return None
        cells = [[cell(row, column) for column in zip(*right, strict=True)] for row in left]
        return start + 2, cells[0][0] if len(cells) == len(cells[0]) == 1 else block(cells)

    yield from moved(term, rewritten(term, factors=turned), "transpose block by block")
    yield from moved(term, rewritten(term, parts=scanning(product)), "multiply block by block")


def multiply_kroneckers(term: Term) -> Iterator[Move]:
    def turned(factor: Term) -> Term | None:
        inner = factor.args[0] if factor.op == "transpose" else factor
        return kron(*map(transposed, inner.args)) if inner is not factor and inner.op == "kron" else None

    def product(word: Word, start: int) -> tuple[int, Term] | None:
        if [factor.op for factor in word[start : start + 2]] != ["kron", "kron"]:
            return None
        pairs = list(zip(word[start].args, word[start + 1].args, strict=True))
        fit = all(a.shape[1] is b.shape[0] for a, b in pairs)
        return (start + 2, kron(*(times(a, b) for a, b in pairs))) if fit else None

    yield from moved(term, rewritten(term, factors=turned), "transpose each factor")
    yield from moved(term, rewritten(term, parts=scanning(product)), "the mixed-product rule")


def split_sums(term: Term) -> Iterator[Move]:
    def of_part(part: Part, index: Symbol) -> Term:
        if index not in part.term.symbols:
            return times(size_term(index.count), part.term)
        fixed = Part(SCALAR, part.number, tuple(entry for entry in part.scalars if index not in entry[0].symbols)).term
        rest = Part(SCALAR, scalars=tuple(entry for entry in part.scalars if index in entry[0].symbols)).term
        return times(fixed, Sum(times(rest, *(part.word or unit(part))), index))

    def split(factor: Term) -> Term | None:
        if factor.op != "sum" or not isinstance(index := factor.args[1], Symbol):
            return None
        new = added([of_part(part, index) for part in parts_of(factor.args[0])], factor.shape)
        return None if new.op == "sum" and new.args == factor.args else new

    return moved(term, rewritten(term, factors=split), "sum term by term")


def sums_as_products(term: Term) -> Iterator[Move]:
    def in_column(part: Part, index: Symbol) -> Term | None:
        moving = [base for base in part.factors if index in base.symbols]
        if not moving:
            return times(part.term, ones(size_term(index.count)))
        whole = column(moving[0], index) if len(moving) == 1 and (moving[0], 1) in part.scalars else None
        return times(part.term / moving[0], whole) if whole and whole.shape == (index.count, ONE) else None

    def column(entry: Term, index: Symbol) -> Term | None:
        """The column whose entries these are, as the index runs."""
        if entry.op in SUMS:
            parts = [in_column(part, index) for part in parts_of(entry)]
            found = [each for each in parts if each is not None]
            return added(found, found[0].shape) if len(found) == len(parts) else None
        if entry.op != "entry" or index in entry.args[0].symbols or entry.args[1:].count(index) != 1:
            return None
        fixed = [(at, axis) for at, axis in zip(entry.args[1:], entry.data, strict=True) if at is not index]
        line = Term("entry", (entry.args[0], fixed[0][0]), (fixed[0][1],)) if fixed else entry.args[0]
        return line if line.shape[1] is ONE else line.T

    def product(factor: Term) -> Term | None:
        if factor.op != "sum" or not factor.is_scalar or not isinstance(index := factor.args[1], Symbol):
            return None
        part = part_of(factor.args[0])
        entries = [base for base, power in part.scalars for _ in range(power if 0 < power < 3 else 3)]
        columns = [each for entry in entries if (each := column(entry, index)) and each.shape == (index.count, ONE)]
        if part.word or not 0 < len(columns) == len(entries) < 3:
            return None
        return part.number * times((columns[0] if len(columns) == 2 else ones(size_term(index.count))).T, columns[-1])

    return moved(term, rewritten(term, factors=product), "an inner product")


def restore_rows(term: Term) -> Iterator[Move]:
    """A product over all the rows but one is the whole product less that row's term."""

    def product(word: Word, start: int) -> tuple[int, Term] | None:
        if [factor.op for factor in word[start : start + 2]] != ["transpose", "delete"]:
            return None
        left, right = word[start].args[0], word[start + 1]
        if left.op != "delete" or left.args[1] is not right.args[1]:
            return None
        a, b = (Term("entry", each.args, ((0, each.data),)) for each in (left, right))
        return start + 2, times(flipped(left.args[0]), right.args[0]) - times(flipped(a), b)

    return moved(term, rewritten(term, parts=scanning(product)), "subtract the term of the deleted row")


def sums_as_traces(term: Term) -> Iterator[Move]:
    def trace(factor: Term) -> Term | None:
        entry, index = factor.args if factor.op == "sum" else (factor, factor)
        is_diagonal = entry.op == "entry" and entry.args[1:] == (index, index) and index not in entry.args[0].symbols
        return tr(entry.args[0]) if is_diagonal else None

    return moved(term, rewritten(term, factors=trace), "the sum of the diagonal")


def take_entries(term: Term) -> Iterator[Move]:
    def of_word(entry: Term, part: Part) -> Term:
        positions, axes = entry.args[1:], entry.data
        if len(part.word) == 1 and part.word[0].op in SUMS:
            return taken(entry.with_args((part.word[0], *positions))) or entry
        if [f.op for f in part.word] == ["entrywise"] and entry.is_scalar:
            return Term(part.word[0].data, (entry.with_args((part.word[0].args[0], *positions)),))
        if [f.op for f in part.word] == ["hadamard"] and entry.is_scalar:
            return times(*(entry.with_args((each, *positions)) for each in part.word[0].args))
        if [f.op for f in part.word] == ["ones"] or (not part.word and len(axes) == 2 and len(set(positions)) == 1):
            return times()
        if [f.op for f in part.word] == ["transpose"] and entry.is_scalar:
            across = tuple((1 - axis, origin) for axis, origin in reversed(axes))
            return Term("entry", (part.word[0].args[0], *reversed(positions)), across)
        return entry.with_args((times(*(part.word or unit(part))), *positions))

    def taken(factor: Term) -> Term | None:
        if factor.op != "entry" or factor.args[0].is_scalar:
            return None
        new = added([part.coefficient * of_word(factor, part) for part in parts_of(factor.args[0])], factor.shape)
        return None if new is factor else new

    return moved(term, rewritten(term, factors=taken), "entry by entry")


def multiply_ones(term: Term) -> Iterator[Move]:
    pairs = dict.fromkeys(pair for part in summands_in(term) for pair in pairwise(part.word) if pair[1].op == "ones")
    known = [Eq(a * b, b.args[0] if a is b.T else a.args[0]) for a, b in pairs if a is b.T or a.op == "diag"]
    return use((Equation(each.args[0], each.args[1], (each,)) for each in known), term)

"""Matrices with an axis of length n, by their general rows."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from derive.refute.logic import Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import Matrix, Scalar
from derive.subjects.limits.growth import changes, is_long
from derive.subjects.limits.refuting.population import OnPopulation, Row
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE

LONG = "long"  # the name of the general row
Rows = Matrix  # of a tall matrix, or the transpose of a wide one: a general row for each residue


class Square(NamedTuple):
    """A diagonal matrix, and UV′."""

    diagonal: list[Scalar]
    left: Rows
    right: Rows


def _scaled_rows(weights: list[Scalar], rows: Rows) -> Rows:
    return [[weight * x for x in row] for weight, row in zip(weights, rows, strict=True)]


class WithLongAxes(OnPopulation):
    __slots__ = ()

    @abstractmethod
    def over_rows(self, x: list[Scalar]) -> Scalar:
        """The sum of a column."""

    @abstractmethod
    def general_rows(self, term: Term, index: Symbol) -> Rows:
        """The term's entries at the general row."""

    def inner(self, left: Rows, right: Rows) -> Matrix:
        columns = [list(zip(*rows, strict=True)) for rows in (left, right)]
        return [[self.over_rows([a * b for a, b in zip(u, v, strict=True)]) for v in columns[1]] for u in columns[0]]

    def _need_whole(self, term: Term) -> None:
        n = self.population.n
        if any(changes(length, n) and length is not n.size for length in term.shape):
            raise Unknown

    def _is_square(self, term: Term) -> bool:
        return all(changes(length, self.population.n) for length in term.shape)

    def _declared(self, symbol: Symbol) -> Rows:
        population = self.population
        return [population.at(symbol, Row(LONG, phase), self)[0] for phase in range(population.period)]

    def _scalar(self, term: Term) -> Scalar:
        return self.value(term.args[term.args[1].is_scalar] if term.op == "mul" else 1 / term.args[1])[0][0]

    def rows(self, term: Term) -> Rows:
        term = unwrapped(term)
        self._need_whole(term)
        if term not in self.known:
            self.known[term] = self._rows(term)
        return self.known[term]

    def _rows(self, term: Term) -> Rows:
        op, args, n = term.op, term.args, self.population.n
        is_tall = changes(term.shape[0], n)
        if isinstance(term, Symbol):
            return self._declared(term)
        if op in ("add", "sub"):
            return (matrices.add if op == "add" else matrices.subtract)(*map(self.rows, args))
        if op in ("neg", "transpose"):
            return matrices.scale(self.rows(args[0]), -1 if op == "neg" else 1)
        if op == "div" or (op == "mul" and any(arg.is_scalar for arg in args)):
            return matrices.scale(self.rows(args[args[0].is_scalar]), self._scalar(term))
        if op == "mul":
            return self._product(*args) if is_tall else self._product(args[1].T, args[0].T)
        if op in ("ones", "zeros"):
            width = term.shape[is_tall].at(self.whole)
            return matrices.filled(self.population.period, width, int(op == "ones"))
        if op == "stack" and isinstance(args[1], Symbol) and not is_long(args[0], n):
            return self.general_rows(args[0], args[1])
        if op == "block" and is_tall and len(block_rows(term)) == 1:
            return matrices.side_by_side([self.rows(cell) for cell in args])
        if op == "hadamard":
            return matrices.entrywise(lambda pair: pair[0] * pair[1], [self.rows(arg) for arg in args])
        raise Unknown

    def _product(self, left: Term, right: Term) -> Rows:
        if not self._is_square(left):
            return matrices.product(self.rows(left), self.value(right))
        return self._applied_to(self.square(left), self.rows(right))

    def _applied_to(self, square: Square, rows: Rows) -> Rows:
        if not rows[0]:
            return rows
        scaled = _scaled_rows(square.diagonal, rows)
        return (
            matrices.add(scaled, matrices.product(square.left, self.inner(square.right, rows)))
            if square.left[0]
            else scaled
        )

    def _diagonal(self, entries: list[Scalar]) -> Square:
        return Square(entries, [[] for _ in entries], [[] for _ in entries])

    def square(self, term: Term) -> Square:
        term = unwrapped(term)
        self._need_whole(term)
        op, args, period = term.op, term.args, self.population.period
        if isinstance(term, Symbol) or op == "diag":
            rows = self._declared(term) if isinstance(term, Symbol) else self.rows(args[0])
            return self._diagonal(matrices.entries(rows))
        if op in ("identity", "zeros"):
            return self._diagonal([int(op == "identity")] * period)
        if op == "transpose":
            diagonal, left, right = self.square(args[0])
            return Square(diagonal, right, left)
        if op in ("add", "sub"):
            return _sum(self.square(args[0]), _multiple(self.square(args[1]), 1 if op == "add" else -1))
        if op in ("neg", "div") or (op == "mul" and any(arg.is_scalar for arg in args)):
            return _multiple(self.square(args[args[0].is_scalar]), -1 if op == "neg" else self._scalar(term))
        if op == "mul" and not self._is_square(args[0]):
            return Square([0] * period, self.rows(args[0]), self.rows(args[1]))
        if op == "mul":
            first, second = map(self.square, args)
            diagonal = [a * b for a, b in zip(first.diagonal, second.diagonal, strict=True)]
            own = Square(diagonal, first.left, _scaled_rows(second.diagonal, first.right))
            return _sum(own, Square([0] * period, self._applied_to(first, second.left), second.right))
        if op == "inv" and not (inner := self.square(args[0])).left[0]:
            return self._diagonal([self.reciprocal(x) for x in inner.diagonal])
        raise Unknown

    @abstractmethod
    def reciprocal(self, x: Scalar) -> Scalar: ...

    def diagonal_of(self, term: Term) -> list[Scalar]:
        parts = zip(*self.square(term), strict=True)
        return [d + sum(a * b for a, b in zip(left, right, strict=True)) for d, left, right in parts]

    def closed(self, term: Term, entry: Callable[[Rows], list[Scalar]]) -> Matrix:
        """A term whose shape stays the same, and that has an argument whose shape does not."""
        op, (first, *_) = term.op, term.args
        if op == "mul":
            return self.inner(self.rows(first), self.rows(term.args[1]))
        if op == "tr":
            return [[self.over_rows(self.diagonal_of(first))]]
        if op == "norm" and ONE in first.shape:
            return self.value(Term("sqrt", (first.T * first if first.shape[1] is ONE else first * first.T,)))
        if op == "entry" and self._is_square(first) and len(term.args) == 3 and term.args[1] is term.args[2]:
            return [entry([[x] for x in self.diagonal_of(first)])]
        if op == "entry" and not self._is_square(first):
            line = entry(self.rows(first))
            short = [
                (at, origin)
                for (axis, origin), at in zip(term.data, term.args[1:], strict=True)
                if not changes(first.shape[axis], self.population.n)
            ]
            line = (
                [line[self.number(at) - origin] for at, origin in short if 0 <= self.number(at) - origin < len(line)]
                if short
                else line
            )
            if line:
                return [line] if term.shape[0] is ONE else matrices.transpose([line])
        raise Unknown


def _multiple(square: Square, factor: Scalar) -> Square:
    left = [[x * factor for x in row] for row in square.left]
    return Square([x * factor for x in square.diagonal], left, square.right)


def _sum(first: Square, second: Square) -> Square:
    left, right = ([a + b for a, b in zip(*pair, strict=True)] for pair in zip(first[1:], second[1:], strict=True))
    return Square([a + b for a, b in zip(first.diagonal, second.diagonal, strict=True)], left, right)

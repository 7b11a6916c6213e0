"""Telling whether two lines differ by routine algebra alone, from their values at arbitrary small matrices.

Whatever the routine does not cover is one more arbitrary matrix. The lines are known to be equal: this only finds why.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from fractions import Fraction
from functools import reduce
from random import Random
from typing import cast

from derive.narrate.forms import parts_of
from derive.terms.nodes import Symbol, Term, size_term
from derive.terms.reindexing import Placed
from derive.terms.sizes import ONE, SCALAR, Shape, Size

Grid = tuple[tuple[int, ...], ...]
Points = dict[Symbol, int]

PRIME = 2**61 - 1
ROUTINES = ("entries", "sums", "traces", "exponents")
_SIDE = 3  # each of an axis's places stands for a third of its length, so that a sum of ones is the length
_SYMMETRIC = ("var", "var_given", "diag", "sqrt", "hessian")
_LARGEST_POWER = 8


def _axis(size: Size) -> range:
    return range(1 if size is ONE else _SIDE)


def _grid(shape: Shape, entry: Callable[[int, int], int]) -> Grid:
    return tuple(tuple(entry(i, j) % PRIME for j in _axis(shape[1])) for i in _axis(shape[0]))


def _turned(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def _scaled(grid: Grid, factor: int) -> Grid:
    return tuple(tuple(x * factor % PRIME for x in row) for row in grid)


def _plus(a: Grid, b: Grid) -> Grid:
    return tuple(tuple((x + y) % PRIME for x, y in zip(*rows, strict=True)) for rows in zip(a, b, strict=True))


def _reciprocal(value: int) -> int:
    return pow(value, -1, PRIME) if value else 0


_SHARE = _reciprocal(_SIDE)


class Sketch:
    """Beyond multiplying out and fractions, it knows the `routines`, the `opened` names and what is `symmetric`."""

    def __init__(self, routines: Collection[str], opened: Collection[Term], symmetric: Collection[Term]) -> None:
        self._routines, self._opened, self._symmetric = routines, opened, symmetric
        self._draws = Random(0)
        self._known: dict[Hashable, Grid] = {}

    def __call__(self, term: Term, at: Points | None = None) -> Grid:
        points = {i: (at or {}).get(i, i.serial % _SIDE) for i in term.symbols if i.kind == "index"}
        place = (term, *points.values())
        if place not in self._known:
            found = self._ring(term, points) or self._routine(term, points) or self._atom(term, points)
            self._known[place] = found
        return self._known[place]

    def _weight(self, size: Size, at: Points) -> int:
        return 1 if size is ONE else self(size_term(size), at)[0][0] * _SHARE % PRIME

    def _times(self, a: Grid, b: Grid, inner: Size, at: Points) -> Grid:
        weight, columns = self._weight(inner, at), _turned(b)
        return tuple(tuple(weight * sum(map(int.__mul__, row, each)) % PRIME for each in columns) for row in a)

    def _diagonal(self, shape: Shape, entry: Callable[[int], int], at: Points) -> Grid:
        scale = _reciprocal(self._weight(shape[0], at))
        return _grid(shape, lambda i, j: (i == j) * entry(i) * scale)

    def _ring(self, term: Term, at: Points) -> Grid | None:
        match term.op, term.args:
            case "number", _:
                return ((term.data.numerator * _reciprocal(term.data.denominator % PRIME) % PRIME,),)
            case "identity" | "zeros", _:
                return self._diagonal(term.shape, lambda _: term.op == "identity", at)
            case "bracket" | "neg", (inner,):
                return _scaled(self(inner, at), -1 if term.op == "neg" else 1)
            case "transpose", (inner,):
                return _turned(self(inner, at))
            case "add" | "sub", (a, b):
                return _plus(self(a, at), _scaled(self(b, at), -1 if term.op == "sub" else 1))
            case "mul", (a, b) if a.is_scalar or b.is_scalar:
                scalar, other = (a, b) if a.is_scalar else (b, a)
                return _scaled(self(other, at), self(scalar, at)[0][0])
            case "mul", (a, b):
                return self._times(self(a, at), self(b, at), a.shape[1], at)
            case "div", (a, b):
                return _scaled(self(a, at), _reciprocal(self(b, at)[0][0]))
            case "inv", (inner,) if inner.is_scalar:
                return ((_reciprocal(self(inner, at)[0][0]),),)
            case "power", (base, exponent) if exponent.size is not None and exponent.size.number is not None:
                return self._power(base, exponent.size.number, at)
        return None

    def _power(self, base: Term, times: int, at: Points) -> Grid | None:
        if base.is_scalar:
            if base.op == "norm" and times % 2 == 0 and "traces" in self._routines:
                return self._power(Term("tr", (base.args[0].T * base.args[0],)), times // 2, at)
            value = self(base, at)[0][0]
            return ((pow(value if times > 0 else _reciprocal(value), abs(times), PRIME),),)
        return self(reduce(Term.__mul__, [base] * times), at) if 0 < times <= _LARGEST_POWER else None

    def _routine(self, term: Term, at: Points) -> Grid | None:
        if term.op == "sum" and "sums" in self._routines:
            index = cast(Symbol, term.args[1])
            return _scaled(reduce(_plus, self._summands(term, at)), self._weight(index.count, at))
        if term.op == "tr" and "traces" in self._routines:
            inner = self(term.args[0], at)
            return ((self._weight(term.args[0].shape[0], at) * sum(row[i] for i, row in enumerate(inner)) % PRIME,),)
        if term.op == "exp" and "exponents" in self._routines:
            return ((self._exponential(term.args[0], at),),)
        return self._by_entries(term, at) if "entries" in self._routines else None

    def _exponential(self, exponent: Term, at: Points) -> int:
        value = 1
        for part in parts_of(exponent):
            unit = self(part.scaled(Fraction(1, part.number.numerator)).term, at)
            value *= pow(self._drawn(("exp", None, (unit,)), SCALAR)[0][0], part.number.numerator, PRIME)
        return value % PRIME

    def _summands(self, term: Term, at: Points) -> tuple[Grid, ...]:
        index = cast(Symbol, term.args[1])
        return tuple(self(term.args[0], {**at, index: point}) for point in range(_SIDE))

    def _by_entries(self, term: Term, at: Points) -> Grid | None:
        match term.op, term.args:
            case "ones", _:
                return _grid(term.shape, lambda *_: 1)
            case "entry", (whole, *places) if all(place in at for place in places):
                fixed = {axis: at[place] for (axis, _), place in zip(term.data, places, strict=True)}  # type: ignore[index]
                grid = self(whole, at)
                return _grid(term.shape, lambda i, j: grid[fixed.get(0, i) % len(grid)][fixed.get(1, j) % len(grid[0])])
            case "stack", _:
                grids = self._summands(term, at)
                return _grid(term.shape, lambda i, j: grids[j][i][0] if term.data else grids[i][0][j])
            case "diag", (column,):
                return self._diagonal(term.shape, lambda i: self(column, at)[i][0], at)
            case "hadamard", (a, b):
                return _grid(term.shape, lambda i, j: self(a, at)[i][j] * self(b, at)[i][j])
            case "entrywise", (matrix,):
                grid = self(matrix, at)
                return _grid(term.shape, lambda i, j: self._drawn((term.data, None, (((grid[i][j],),),)), SCALAR)[0][0])
        return None

    def _drawn(self, name: Hashable, shape: Shape, *, symmetric: bool = False) -> Grid:
        if (name, shape) not in self._known:
            grid = _grid(shape, lambda *_: self._draws.getrandbits(60))
            self._known[name, shape] = _plus(grid, _turned(grid)) if symmetric else grid
        return self._known[name, shape]

    def _atom(self, term: Term, at: Points) -> Grid:
        if isinstance(term, Symbol):
            return self._symbol(term, at)
        if term.op in ("sum", "product", "stack"):
            return self._drawn((term.op, self._summands(term, at)), term.shape)
        inside = tuple(self(arg, at) if isinstance(arg, Term) else (arg, *at.values()) for arg in term.args)
        if term.op in ("inv", "pinv", "mean"):  # these commute with the transpose
            grid = self(term.args[0], at)
            if (turned := _turned(grid)) < grid:
                return _turned(self._drawn((term.op, turned), term.shape[::-1]))
            return self._drawn((term.op, grid), term.shape, symmetric=grid == turned)
        return self._drawn((term.op, term.data, inside), term.shape, symmetric=term.op in _SYMMETRIC)

    def _symbol(self, symbol: Symbol, at: Points) -> Grid:
        if symbol in self._opened:
            return self(symbol.body, at)
        if symbol.kind == "index":
            return self._drawn(("point", at[symbol]), symbol.shape)
        name, places = (symbol.original, symbol.positions) if isinstance(symbol, Placed) else (symbol, symbol.indices)
        points = tuple(self(place, at) for place in places)
        return self._drawn((name, points), symbol.shape, symmetric=symbol in self._symmetric)

"""The value of a term on an instance. Variables are bound in environments, and nothing is substituted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from derive.refute.chance.moments import covariances, expectation
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.polynomials import Atom, substitute, total
from derive.refute.numbers.ring import DUAL, RANDOM, Matrix, Scalar, level
from derive.refute.numbers.roots import matrix_root
from derive.refute.numbers.signs import zero
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.shapes import block_rows

_DEEP = 8  # below this depth, numbers cannot have grown without bound


class Unbound(Unknown):
    """A symbol has no value."""

    def __init__(self, symbol: Symbol) -> None:
        self.symbol = symbol


class Environment:
    """Values of symbols, with `whole` for sizes and indices. A term is kept in the outermost one that fixes it."""

    __slots__ = ("bound", "known", "parent", "unknown", "values", "whole")

    def __init__(self, whole: Mapping[Symbol, int], values: Mapping[Symbol, Matrix]) -> None:
        self.whole, self.values = whole, values
        self.known: dict[Term, Matrix] = {}
        self.unknown: dict[Term, Unknown] = {}
        self.parent: Environment | None = None
        self.bound: frozenset[Symbol] = frozenset()

    def _below(self, inner: Environment, bound: Iterable[Symbol]) -> Environment:
        spend(3)
        inner.parent, inner.bound = self, frozenset(bound)
        return inner

    def given(self, values: Mapping[Symbol, Matrix]) -> Environment:
        return self._below(Environment(self.whole, {**self.values, **values}), values)

    def at(self, index: Symbol, position: int) -> Environment:
        return self._below(Environment({**self.whole, index: position}, self.values), (index,))

    def shape(self, term: Term) -> tuple[int, int]:
        return term.shape[0].at(self.whole), term.shape[1].at(self.whole)

    def number(self, term: Term) -> int:
        assert term.size is not None
        return term.size.at(self.whole)

    def range(self, index: Symbol) -> range:
        return range(self.number(index.low), self.number(index.high) + 1)

    def value(self, term: Term) -> Matrix:
        if term in self.values:
            return self.values[term]  # type: ignore[index]
        env = self
        while env.parent and env.bound.isdisjoint(term.symbols):
            env = env.parent
        found = env.known.get(term)
        if found is None:
            spend(4)
            if term in env.unknown:
                raise env.unknown[term].with_traceback(None)
            try:
                found = env.known[term] = _compute(term, env)
            except Undefined as fault:
                if fault.node is None:
                    fault.node, fault.env = term, self
                raise
            except Unknown as doubt:
                env.unknown[term] = doubt
                raise
        return found

    def all_values(self, terms: Iterable[Term]) -> list[Matrix]:
        """A term that does not exist is reported even if an earlier one is unknown."""
        found, doubt = [], None
        for term in terms:
            try:
                found.append(self.value(term))
            except Unknown as unknown:
                doubt = unknown
        if doubt is not None:
            raise doubt
        return found


def anything(variable: Symbol, env: Environment) -> Matrix:
    """A value whose entries are free variables."""
    return _free(variable, env, variable.positive)


def _free(variable: Symbol, env: Environment, positive: bool = False) -> Matrix:
    rows, columns = env.shape(variable)
    spend(8 * rows * columns)
    return [[Atom("free", positive).poly for _ in range(columns)] for _ in range(rows)]


def _compute(term: Term, env: Environment) -> Matrix:
    if term.size is not None:
        return [[env.number(term)]]
    if special := _SPECIAL.get(term.op):
        return special(term, env)
    value = _PLAIN[term.op](*env.all_values(term.args))
    return matrices.modest(value) if term.depth > _DEEP and term.op in ("det", "kron", "div") else value


def _symbol(term: Term, env: Environment) -> Matrix:
    assert isinstance(term, Symbol)
    if term.kind != "defined":
        raise Unbound(term)
    return env.value(term.body)


def _constant(term: Term, env: Environment) -> Matrix:
    rows, columns = env.shape(term)
    if min(rows, columns) < 1:
        raise Undefined("its size is less than 1")
    return matrices.identity(rows) if term.op == "identity" else matrices.filled(rows, columns, int(term.op == "ones"))


def _multiply(term: Term, env: Environment) -> Matrix:
    left, right = env.all_values(term.args)
    if term.args[0].is_scalar:
        value = matrices.scale(right, left[0][0])
    else:
        value = matrices.scale(left, right[0][0]) if term.args[1].is_scalar else matrices.product(left, right)
    return matrices.modest(value) if term.depth > _DEEP else value


def _power(term: Term, env: Environment) -> Matrix:
    base, [[exponent]] = unwrapped(term.args[0]), env.value(term.args[1])
    if base.op == "norm" and reals.is_whole(exponent) and exponent % 2 == 0:
        return [[scalars.power(scalars.squared_length(matrices.entries(env.value(base.args[0]))), exponent // 2)]]
    value = env.value(term.args[0])
    return [[scalars.power(value[0][0], exponent)]] if base.is_scalar else matrices.power(value, exponent)


def _root(term: Term, env: Environment) -> Matrix:
    square = unwrapped(term.args[0])
    if square.op == "mul" and square.is_scalar and square.args[0] is square.args[1].T:
        return [[scalars.length(matrices.entries(env.value(square.args[1])))]]
    return matrix_root(env.value(term.args[0]))


def _trace(term: Term, env: Environment) -> Matrix:
    """The trace, or the rank. That of an identity needs no entries, so its size may be any."""
    inner = unwrapped(term.args[0])
    if inner.op == "identity" and env.shape(inner)[0] >= 1:
        return [[env.shape(inner)[0]]]
    return [[(matrices.trace if term.op == "tr" else matrices.rank)(env.value(term.args[0]))]]


def _place(position: int, origin: int, length: int) -> int:
    if not origin <= position < origin + length:
        raise Undefined(f"{position} is outside the range {origin} to {origin + length - 1}")
    return position - origin


def _entry(term: Term, env: Environment) -> Matrix:
    lengths = env.shape(term.args[0])
    picks = {
        axis: _place(env.number(position), origin, lengths[axis])
        for position, (axis, origin) in zip(term.args[1:], term.data, strict=True)
    }
    value = env.value(term.args[0])
    rows = [value[picks[0]]] if 0 in picks else value
    return [[row[picks[1]]] for row in rows] if 1 in picks else rows


def _delete(term: Term, env: Environment) -> Matrix:
    value = env.value(term.args[0])
    place = _place(env.number(term.args[1]), term.data, len(value))
    if len(value) == 1:
        raise Undefined("no row is left")
    return value[:place] + value[place + 1 :]


def _over_index(term: Term, env: Environment) -> Matrix:
    body, index = term.args
    assert isinstance(index, Symbol)
    parts = [env.at(index, position).value(body) for position in env.range(index)]
    if term.op == "product":
        result: Matrix = [[1]]
        for [[factor]] in parts:
            result = matrices.modest(matrices.scale(result, factor))
        return result
    if term.op == "stack":
        if not parts:
            raise Undefined("its index has no values")
        return _side_by_side(parts) if term.data else [part[0] for part in parts]
    if not parts:
        if min(env.shape(term)) < 1:
            raise Unknown
        return matrices.filled(*env.shape(term))
    return [[total(list(cell)) for cell in zip(*rows, strict=True)] for rows in zip(*parts, strict=True)]


def _side_by_side(cells: list[Matrix]) -> Matrix:
    spend(len(cells) * len(cells[0]) * len(cells[0][0]) // 2)
    return [[x for part in parts for x in part] for parts in zip(*cells, strict=True)]


def _block(term: Term, env: Environment) -> Matrix:
    return [row for cells in block_rows(term) for row in _side_by_side(env.all_values(cells))]


def _apply(term: Term, env: Environment) -> Matrix:
    return env.given({term.data.parameter: env.value(term.args[0])}).value(term.data.body)


def _moment(term: Term, env: Environment) -> Matrix:
    """A fixed symbol that has been given a random value is not averaged over: it takes that value afterwards."""
    fixed = (s for s in term.symbols if s.kind == "constant" and s in env.values)
    held = [s for s in fixed if any(level(scalars.primal(x)) == RANDOM for x in matrices.entries(env.values[s]))]
    if not held:
        values = env.all_values(term.args)
        if term.op == "mean":
            return [[expectation(x) for x in row] for row in values[0]]
        value = covariances(matrices.entries(values[0]), matrices.entries(values[-1]))
        return matrices.modest(value) if term.depth > _DEEP else value
    spare = {symbol: _free(symbol, env) for symbol in held}
    pairs = (zip(*map(matrices.entries, (spare[s], env.values[s])), strict=True) for s in held)
    point = {free.atoms[0]: x for pair in pairs for free, x in pair}
    try:
        value = env.given(spare).value(term)
    except Undefined:
        raise Unknown from None
    if any(level(x) >= DUAL for x in (*point.values(), *matrices.entries(value))):
        raise Unknown
    return [[substitute(x, point) for x in row] for row in value]


def _slopes(env: Environment, variable: Symbol, function: Callable[[Environment], Matrix]) -> list[list[Scalar]]:
    """For each entry of the variable, row by row, the derivatives of all entries of the function."""
    point = env.value(variable)

    def along(place: tuple[int, int], step: int) -> tuple[list[Scalar], bool]:
        direction = scalars.Direction()
        moved = [
            [scalars.Dual(direction, x, step if (r, c) == place else 0) for c, x in enumerate(row)]
            for r, row in enumerate(point)
        ]
        value = function(env.given({variable: moved}))
        return [direction.split(x)[1] for x in matrices.entries(value)], direction.kinked

    found, doubtful = [], False
    for place in ((r, c) for r, row in enumerate(point) for c in range(len(row))):
        forwards, kinked = along(place, 1)
        if kinked and any(zero(x + y) is False for x, y in zip(forwards, along(place, -1)[0], strict=True)):
            raise Undefined("the slopes on its two sides differ")
        found.append(forwards)
        doubtful |= kinked
    if doubtful:
        raise Unknown
    return found


def _check_cone(square: Term, variable: Symbol, env: Environment) -> None:
    """The root of a function that is 0 but curved has a corner."""
    if env.value(square) == [[0]]:
        curvature = _slopes(env, variable, lambda inner: _slopes(inner, variable, lambda moved: moved.value(square)))
        if any(zero(scalars.primal(x)) is False for x in matrices.entries(curvature)):
            raise Undefined("the slopes on its two sides differ")


def _derivative(term: Term, env: Environment) -> Matrix:
    function, variable = term.args
    assert isinstance(variable, Symbol)
    env.value(function)

    def slopes(inner: Environment) -> Matrix:
        return _slopes(inner, variable, lambda moved: moved.value(function))

    if unwrapped(function).op == "sqrt" and function.is_scalar and term.op != "jacobian":
        _check_cone(unwrapped(function).args[0], variable, env)
    first = slopes(env)
    if term.op == "grad":
        width = len(env.value(variable)[0])
        return [matrices.entries(first[start : start + width]) for start in range(0, len(first), width)]
    return matrices.transpose(first if term.op == "jacobian" else _slopes(env, variable, slopes))


_SPECIAL: dict[str, Callable[[Term, Environment], Matrix]] = {
    "number": lambda term, _: [[term.data]],
    "symbol": _symbol,
    "mul": _multiply,
    "power": _power,
    "sqrt": _root,
    "entry": _entry,
    "delete": _delete,
    "block": _block,
    "apply": _apply,
    **dict.fromkeys(("mean", "var", "cov"), _moment),
    **dict.fromkeys(("tr", "rank"), _trace),
    **dict.fromkeys(("identity", "ones", "zeros"), _constant),
    **dict.fromkeys(("sum", "product", "stack"), _over_index),
    **dict.fromkeys(("grad", "hessian", "jacobian"), _derivative),
}

_PLAIN: dict[str, Callable[..., Matrix]] = {
    "pi": lambda: [[reals.pi()]],
    "bracket": lambda a: a,
    "add": matrices.add,
    "sub": matrices.subtract,
    "neg": lambda a: matrices.scale(a, -1),
    "div": lambda a, b: matrices.scale(a, scalars.reciprocal(b[0][0])),
    "kron": matrices.kron,
    "transpose": matrices.transpose,
    "inv": matrices.inverse,
    "pinv": matrices.pseudo_inverse,
    "diag": lambda a: matrices.diagonal(matrices.entries(a)),
    "vec": lambda a: [[x] for x in matrices.entries(matrices.transpose(a))],
    "det": lambda a: [[matrices.determinant(a)]],
    "norm": lambda a: [[scalars.length(matrices.entries(a))]],
    "log": lambda a: [[scalars.log(a[0][0])]],
    "exp": lambda a: [[scalars.exp(a[0][0])]],
}

"""SymPy expressions as terms. Their symbols are the active handout's, by name; a new one is adopted."""

from functools import reduce
from itertools import count
from operator import mul
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.terms import operators
from derive.terms.errors import UsageError
from derive.terms.namespace import active, home_of
from derive.terms.nodes import Kind, Symbol, Term, as_term, number
from derive.terms.shapes import dimensions
from derive.terms.sizes import SCALAR, Shape, Size
from derive.terms.statements import All, Statement, relation

_RELATIONS = {"==": "eq", "!=": "ne", ">=": "ge", ">": "gt", "<=": "le", "<": "lt"}
_DIRECT = {
    sympy.Transpose: "transpose",
    sympy.Adjoint: "transpose",  # every matrix is real
    sympy.Trace: "tr",
    sympy.Determinant: "det",
    sympy.DiagMatrix: "diag",
    sympy.log: "log",
    sympy.exp: "exp",
    sympy.Abs: "norm",
}


def from_sympy(value: Any) -> Term:
    if not isinstance(value, sympy.Expr | sympy.MatrixBase):
        raise UsageError(f"a term is needed here, and SymPy's {value} is not one")
    _adopt_sizes(value)
    return _term(value)


def statement_from_sympy(value: Any) -> Statement:
    if isinstance(value, sympy.And):
        return All(*value.args)
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        raise UsageError(
            f"SymPy has already turned this statement into {value}: write it with derive's own Eq, Ge or Le"
        )
    if not isinstance(value, sympy.Rel):
        raise UsageError(f"a statement is needed here, such as Eq(a, b), and SymPy's {value} is not one")
    _adopt_sizes(value)
    return relation(_RELATIONS[value.rel_op], _term(value.lhs), _term(value.rhs))


def size_from_sympy(value: Any) -> Term:
    """As `from_sympy`, where any new symbol is a size."""
    for symbol in sorted(getattr(value, "free_symbols", ()), key=str):
        if isinstance(symbol, sympy.Symbol):
            _symbol(symbol, "size", SCALAR)
    return from_sympy(value)


def shape_from_sympy(matrix: Any) -> Shape:
    rows, columns = map(_size, matrix.shape)
    return rows, columns


def name_from_sympy(symbol: Any) -> str:
    name = str(symbol.name).removeprefix("\\")
    if not (name[:1].isalpha() and name.isidentifier()):
        raise UsageError(f"{symbol.name!r} cannot be a name: use letters, digits and _, as in beta_hat")
    return name


def _size(value: Any) -> Size:
    term = size_from_sympy(sympy.sympify(value))
    if term.size is None or term.indices or (term.size.number is not None and term.size.number < 1):
        raise UsageError(f"{value} is not a size: declare its symbols with doc.dims before they are used as numbers")
    return term.size


def _adopt_sizes(value: Any) -> None:
    """Shapes come first, so that the n of n·A is known to be a size."""
    for matrix in sorted(value.atoms(sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix, sympy.OneMatrix), key=str):
        shape_from_sympy(matrix)


def _symbol(value: Any, kind: Kind, shape: Shape, **more: Any) -> Symbol:
    if isinstance(value, sympy.Dummy) or (isinstance(value, sympy.Symbol) and not value.is_commutative):
        raise UsageError(f"SymPy's {value} is a dummy or does not commute: use a plain Symbol, or a MatrixSymbol")
    name, home = name_from_sympy(value), active.get()
    known = home.names.get(name)
    if known is None:
        if kind == "constant" and not more.get("positive"):
            _need_unrestricted(value)
        known = Symbol(name, kind, shape, home=home, **more)
        home.adopt(known)
    if not isinstance(known, Symbol):
        raise UsageError(f"{name} is a function in this handout, and a symbol in this SymPy expression")
    if known.shape != shape:
        raise UsageError(f"{name} is {dimensions(known.shape)} in this handout, and {dimensions(shape)} in SymPy")
    return known


def _need_unrestricted(symbol: Any) -> None:
    """Dropping what SymPy knows of a symbol would have true steps refuted."""
    for restriction in ("integer", "negative", "nonnegative", "nonpositive", "nonzero"):
        if isinstance(symbol, sympy.Symbol) and getattr(symbol, f"is_{restriction}"):
            declare = "doc.dims" if restriction == "integer" else "doc.scalar, and say so with doc.assume"
            raise UsageError(f"{symbol} is {restriction} in SymPy: declare it first with {declare}")


def _term(value: Any) -> Term:
    match value:
        case sympy.MatrixSymbol():
            return _symbol(value, "constant", shape_from_sympy(value))
        case sympy.Symbol() if value.is_integer and value.is_positive:
            return _symbol(value, "size", SCALAR)
        case sympy.Symbol():
            return _symbol(value, "constant", SCALAR, positive=bool(value.is_positive))
        case sympy.Rational():
            return number(value.p) if value.q == 1 else number(value.p) / value.q
        case sympy.Float():
            return as_term(float(value))
        case sympy.Add() | sympy.MatAdd():
            return _sum(value.args if value.is_Matrix else value.as_ordered_terms())
        case sympy.Mul() | sympy.MatMul():
            return _product(value)
        case sympy.Pow() | sympy.MatPow():
            return _power(value)
        case sympy.Sum() | sympy.Product():
            return _over_indices(value)
        case MatrixElement():
            return _entry(value)
        case sympy.MatrixExpr() | sympy.MatrixBase() if type(value) not in _DIRECT:
            return _matrix(value)
    if type(value) in _DIRECT and len(value.args) == 1:
        return Term(_DIRECT[type(value)], (_term(value.args[0]),))
    if value is sympy.pi or value is sympy.E:
        return operators.pi if value is sympy.pi else operators.exp(1)
    raise _unknown(value)


def _unknown(value: Any) -> UsageError:
    return UsageError(
        f"SymPy's {type(value).__name__} has no meaning in a step. If you meant derive's own name, "
        "put `from derive import *` after any `from sympy import *`"
    )


def _matrix(value: Any) -> Term:
    rows, columns = (size_from_sympy(sympy.sympify(size)) for size in value.shape)
    match value:
        case sympy.Identity():
            return operators.I(rows)
        case sympy.ZeroMatrix():
            return operators.zeros(rows, columns)
        case sympy.OneMatrix():
            column = operators.ones(rows)
            return column if value.cols == 1 else column * operators.ones(columns).T
        case sympy.KroneckerProduct():
            return reduce(operators.kron, map(_term, value.args))
        case sympy.BlockMatrix() | sympy.MatrixBase():
            cells = value.blocks if isinstance(value, sympy.BlockMatrix) else value
            grid = [[_term(cell) for cell in row] for row in cells.tolist()]
            return grid[0][0] if cells.shape == (1, 1) else operators.block(grid)
    raise _unknown(value)


def _is_negative(value: Any) -> bool:
    first = value.args[0] if isinstance(value, sympy.Mul | sympy.MatMul) else value
    return bool(first.is_Number and first.is_negative)


def _sum(parts: Any) -> Term:
    first, *rest = sorted(parts, key=_is_negative)
    total = _term(first)
    for part in rest:
        total = total - _product(part, drop_sign=True) if _is_negative(part) else total + _term(part)
    return total


def _product(value: Any, *, drop_sign: bool = False) -> Term:
    factors = list(value.args) if isinstance(value, sympy.Mul | sympy.MatMul) else [value]
    above, below, matrices = [], [], []
    if negative := _is_negative(value):
        factors[0] = -factors[0]
    for factor in factors:
        if factor.is_Matrix:
            matrices.append(_term(factor))
        elif factor.is_Rational:
            above += [number(factor.p)] * (factor.p != 1)
            below += [number(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Number and factor.exp.is_negative:
            below.append(_term(sympy.Pow(factor.base, -factor.exp, evaluate=factor.exp == -1)))
        else:
            above.append(_term(factor))
    first, *rest = [*above, *matrices] or [number(1)]
    product: Term = reduce(mul, rest, -first if negative and not drop_sign else first)
    return product / reduce(mul, below) if below else product


def _power(value: Any) -> Term:
    base = _term(value.base)
    if value.exp == -1:
        return operators.inv(base) if value.is_Matrix else 1 / base
    if value.exp == sympy.S.Half:
        return operators.sqrt(base)
    if value.exp == -sympy.S.Half:
        return operators.inv(operators.sqrt(base)) if value.is_Matrix else 1 / operators.sqrt(base)
    return base ** _term(value.exp)


def _entry(value: Any) -> Term:
    """SymPy numbers every axis from 0."""
    whole = _term(value.parent)
    home = home_of(whole)
    picks = [
        slice(None) if length is SCALAR[0] and position == 0 else _term(position + home.origin(length))
        for position, length in zip((value.i, value.j), whole.shape, strict=True)
    ]
    return whole[tuple(picks)]


def _runs(index: object, low: Term, high: Term) -> bool:
    return (
        isinstance(index, Symbol)
        and index.kind == "index"
        and (index.low.size, index.high.size) == (low.size, high.size)
    )


def _spare_index(value: Any, low: Term, high: Term) -> Any:
    """A letter for an index that SymPy made up, as it does for an entry of a product."""
    names, used = active.get().names, {symbol.name for symbol in value.atoms(sympy.Symbol, sympy.MatrixSymbol)}
    letters = (name for name in map("k_{}".format, count(1)) if name not in used)
    return sympy.Symbol(next(name for name in letters if name not in names or _runs(names[name], low, high)))


def _over_indices(value: Any) -> Term:
    indices = []
    for variable, first, last in value.limits:
        low, high = size_from_sympy(first), size_from_sympy(last)
        if low.size is None or high.size is None or low.indices or high.indices:
            raise UsageError(f"the limits of a sum are whole numbers and sizes, not {first} and {last}")
        if not (high.size - low.size + 1).at_least(0):
            raise UsageError(f"SymPy counts backwards if {last} is below {first}: use doc.index and derive's own Sum")
        if isinstance(variable, sympy.Dummy):
            return _over_indices(value.xreplace({variable: _spare_index(value, low, high)}))
        index = _symbol(variable, "index", SCALAR, bounds=(low, high))
        if not _runs(index, low, high):
            raise UsageError(f"{index} is not an index from {low} to {high} in this handout: use another letter")
        indices.append(index)
    return reduce(operators.Sum if isinstance(value, sympy.Sum) else operators.Product, indices, _term(value.function))

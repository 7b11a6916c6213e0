"""Terms as SymPy expressions, for taking a result back. SymPy evaluates as it goes, so the written form is lost."""

from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, size_term
from derive.terms.shapes import block_rows
from derive.terms.sizes import Size


def to_sympy(term: Term) -> Any:
    if term.fault:
        raise UsageError(term.fault)
    if isinstance(term, Symbol):
        return _symbol(term)
    if term.op == "number":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if term.op == "pi":
        return sympy.pi
    if term.op == "apply":
        from derive.terms.substitute import substitute

        return to_sympy(substitute(term.data.body, {term.data.parameter: term.args[0]}))
    return _operation(term, [to_sympy(arg) for arg in term.args])


def _size(size: Size) -> Any:
    return to_sympy(size_term(size))


def _symbol(symbol: Symbol) -> Any:
    if not symbol.is_scalar:
        return sympy.MatrixSymbol(symbol.name, *map(_size, symbol.shape))
    if symbol.kind == "size":
        return sympy.Symbol(symbol.name, integer=True, positive=True)
    if symbol.size is not None:
        return sympy.Symbol(symbol.name, integer=True)
    return sympy.Symbol(symbol.name, positive=True) if symbol.positive else sympy.Symbol(symbol.name, real=True)


# SymPy tells a number from a 1×1 matrix, and we do not.
def _as_number(value: Any) -> Any:
    if not (value.is_Matrix and value.shape == (1, 1)):
        return value
    return sympy.Trace(value) if isinstance(value, sympy.MatrixExpr) else value[0, 0]


def _as_matrix(value: Any) -> Any:
    return value if value.is_Matrix else sympy.ImmutableMatrix([[value]])


def _operation(term: Term, args: list[Any]) -> Any:
    first, last = args[0], args[-1]
    if term.op in ("add", "sub") and first.is_Matrix != last.is_Matrix:
        first, last = _as_number(first), _as_number(last)
    match term.op:
        case "add":
            return first + last
        case "sub":
            return first - last
        case "neg":
            return -first
        case "bracket":
            return first
        case "mul" if first.is_Matrix and last.is_Matrix and first.cols == last.rows:
            return first * last
        case "mul":
            return _as_number(first) * _as_number(last)
        case "div":
            return first / _as_number(last)
        case "power":
            return _as_number(first) ** _as_number(last)
        case "transpose":
            return first.T if first.is_Matrix else first
        case "inv":
            return first**-1
        case "sqrt":
            return _as_number(first) ** sympy.S.Half
        case "log" | "exp":
            return getattr(sympy, term.op)(_as_number(first))
        case "tr" | "det":
            return (sympy.Trace if term.op == "tr" else sympy.Determinant)(first) if first.is_Matrix else first
        case "norm":
            return sympy.sqrt(sympy.Trace(first.T * first)) if first.is_Matrix else abs(first)
        case "identity":
            return sympy.Identity(first)
        case "ones":
            return sympy.OneMatrix(first, 1)
        case "zeros":
            return sympy.ZeroMatrix(first, last)
        case "diag":
            return sympy.DiagMatrix(_as_matrix(first))
        case "kron":
            return sympy.KroneckerProduct(_as_matrix(first), _as_matrix(last))
        case "block" if all(cell.is_scalar for cell in term.args) and len(set(term.data)) == 1:
            return sympy.ImmutableMatrix(len(term.data), term.data[0], list(map(_as_number, args)))
        case "block":
            return sympy.BlockMatrix([[_as_matrix(to_sympy(cell)) for cell in row] for row in block_rows(term)])
        case "entry" if term.is_scalar:
            picks = {axis: position - origin for (axis, origin), position in zip(term.data, args[1:], strict=True)}
            return MatrixElement(_as_matrix(first), picks.get(0, 0), picks.get(1, 0))
        case "sum" | "product" if isinstance(index := term.args[1], Symbol) and term.is_scalar:
            limits = (last, to_sympy(index.low), to_sympy(index.high))
            return (sympy.Sum if term.op == "sum" else sympy.Product)(_as_number(first), limits)
    raise UsageError(f"SymPy's matrix expressions have no form for {term}: try doc.simplest on it first")

"""SymPy expressions as terms. Their symbols are the active handout's, by name; a new one is adopted.

A class is matched exactly, never by descent: a subclass, such as a random matrix or a sum of vectors, means more.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import count
from operator import mul
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.tensor.array.array_derivatives import ArrayDerivative

from derive.subjects.blocks.syntax import block, ones
from derive.subjects.calculus.syntax import grad, hessian, jacobian
from derive.subjects.moments.syntax import Cov, E, Var
from derive.subjects.powers.syntax import Product, exp, pi
from derive.subjects.roots.syntax import sqrt
from derive.subjects.sums.syntax import Sum, diag
from derive.sympy_border.declared import operator_of, term_of
from derive.sympy_border.derivatives import MatrixDerivative
from derive.sympy_border.symbols import Role, name_of, namesakes, need_range_declared, symbol_from_sympy
from derive.terms.errors import UsageError
from derive.terms.literals import SHORT_DECIMAL_DIGITS
from derive.terms.namespace import active, home_of
from derive.terms.nodes import Symbol, Term, as_term, is_from_sympy, number
from derive.terms.operators import I, as_variable, inv, zeros
from derive.terms.sizes import ONE, Shape, Size
from derive.terms.statements import All, Statement, relation

_RELATIONS = {sympy.Eq: "eq", sympy.Ne: "ne", sympy.Ge: "ge", sympy.Gt: "gt", sympy.Le: "le", sympy.Lt: "lt"}
_MAX_EXPONENT = 1000  # of ten, in a Float


def from_sympy(value: Any) -> Term:
    _adopt_sizes(value)
    return _operand(value)


def statement_from_sympy(value: Any) -> Statement:
    if isinstance(value, sympy.And):
        return All(*value.args)
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        raise UsageError(
            f"SymPy has already turned this statement into {value}: write it with derive's own Eq, Ge or Le"
        )
    if type(value) not in _RELATIONS:
        raise UsageError(f"a statement is needed here, such as Eq(a, b), and SymPy's {value} is not one")
    _adopt_sizes(*value.args)
    return relation(_RELATIONS[type(value)], _operand(value.lhs), _operand(value.rhs))


def size_from_sympy(value: Any, role: Role = "size") -> Term:
    """As `from_sympy`, where any new symbol is a size."""
    for symbol in sorted(getattr(value, "free_symbols", ()), key=str):
        if isinstance(symbol, sympy.Symbol):
            symbol_from_sympy(symbol, role)
    return from_sympy(value)


def _operand(value: Any) -> Term:
    term = name_of(value) or _term(value)
    need_range_declared(value)
    return term


def _shape(matrix: Any) -> Shape:
    role: Role = "shape" if isinstance(matrix, sympy.MatrixSymbol) else "size"
    return _size(matrix.rows, role), _size(matrix.cols, role)


def _size(value: Any, role: Role) -> Size:
    term = size_from_sympy(sympy.sympify(value), role)
    if term.size is None or term.indices or (term.size.number is not None and term.size.number < 1):
        raise UsageError(f"{value} is not a size: declare its symbols with doc.dims before they are used as numbers")
    return term.size


def _adopt_sizes(*values: Any) -> None:
    """Shapes come first, so that the n of n·A is known to be a size."""
    for value in values:
        if not isinstance(value, sympy.Expr | sympy.MatrixBase):
            raise UsageError(f"a term is needed here, and SymPy's {value} is not one")
    found = {each for value in values for each in value.atoms(sympy.MatrixExpr)}
    symbols = [each for each in found if isinstance(each, sympy.MatrixSymbol)]
    constants = [each for each in found if type(each) in (sympy.Identity, sympy.ZeroMatrix, sympy.OneMatrix)]
    for matrix in (*sorted(symbols, key=str), *sorted(constants, key=str)):
        _shape(matrix)


def _term(value: Any) -> Term:
    if convert := _BY_CLASS.get(type(value)):
        return convert(value)
    if isinstance(value, sympy.Rational):
        return number(value.p) if value.q == 1 else number(value.p) / value.q
    if isinstance(value, sympy.MatrixBase):
        return _grid(value)
    if is_from_sympy(value, "sympy.stats"):
        return _random(value)
    if isinstance(value, sympy.Symbol | sympy.MatrixSymbol):
        return _symbol(value)
    if (operator := operator_of(type(value))) and (term := term_of(operator, list(map(_term, value.args)))):
        return term
    raise _unknown(value)


def _unknown(value: Any) -> UsageError:
    return UsageError(
        f"SymPy's {type(value).__name__} has no meaning in a step. If you meant derive's own name, "
        "put `from derive import *` after any `from sympy import *`"
    )


def _symbol(value: Any) -> Term:
    return symbol_from_sympy(value, shape=_shape(value)) if value.is_Matrix else symbol_from_sympy(value)


def _float(value: Any) -> Term:
    """One that a Python float cannot hold is the decimal that it prints as."""
    if sympy.Float(float(value)) == value:
        return as_term(float(value))
    decimal = Decimal(str(value))
    if len("".join(map(str, decimal.as_tuple().digits)).rstrip("0")) > SHORT_DECIMAL_DIGITS:
        raise UsageError(f"{value} is a rounded number: write it exactly, as a fraction or with sqrt, log, exp or pi")
    if abs(decimal.adjusted()) > _MAX_EXPONENT:
        raise UsageError(f"{value} is too far from 1 to write out: write it as a power of 10")
    return number(Fraction(decimal))


# Arithmetic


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
    # SymPy takes a gradient for a scalar, and moves it about in a product.
    if (misplaced := [x for x in above if not x.is_scalar]) and len(misplaced) + len(matrices) > 1:
        raise UsageError(f"SymPy does not keep the place of {misplaced[0]} in a product: write it with derive's terms")
    first, *rest = [*above, *matrices] or [number(1)]
    if negative and not drop_sign:
        first = number(-first.data) if first.op == "number" else -first  # as Python reads -2 * A and -A
    product: Term = reduce(mul, rest, first)
    return product / reduce(mul, below) if below else product


def _power(value: Any) -> Term:
    base = _term(value.base)
    if value.exp == -1:
        return inv(base) if value.is_Matrix else 1 / base
    if value.exp == sympy.S.Half:
        return sqrt(base)
    if value.exp == -sympy.S.Half:
        return inv(sqrt(base)) if value.is_Matrix else 1 / sqrt(base)
    if value.is_Matrix and value.exp.is_Rational and value.exp.q == 2:
        return sqrt(base) ** int(value.exp.p)
    return base ** _term(value.exp)


def _absolute(value: Any) -> Term:
    return abs(_term(value.args[0]))


# Matrices


def _column(value: Any) -> Term:
    """Where SymPy takes a row as it would a column."""
    vector = _term(value)
    return vector.T if vector.shape[0] is ONE and not vector.is_scalar else vector


def _ones(value: Any) -> Term:
    column = ones(_term(value.rows))
    return column if value.cols == 1 else column * ones(_term(value.cols)).T


def _grid(cells: Any) -> Term:
    grid = [[_term(cell) for cell in row] for row in cells.tolist()]
    return grid[0][0] if cells.shape == (1, 1) else block(grid)


def _entry(value: Any) -> Term:
    """SymPy numbers every axis from 0, and from its end with negative numbers."""
    whole = _term(value.parent)
    picks: list[Any] = []
    for position, length, count_in_sympy in zip(value.indices, whole.shape, value.parent.shape, strict=True):
        place = position + count_in_sympy if position.is_negative else position
        picks.append(slice(None) if length is ONE and place == 0 else _term(place + home_of(whole).origin(length)))
    return whole[tuple(picks)]


def _row_or_column(value: Any) -> Term:
    whole = _term(value.parent)
    picks: list[Any] = []
    for axis, (start, stop, step) in enumerate((value.rowslice, value.colslice)):
        if (start, stop, step) == (0, value.parent.shape[axis], 1):
            picks.append(slice(None))
        elif (stop - start, step) == (1, 1):
            picks.append(_term(start + home_of(whole).origin(whole.shape[axis])))
        else:
            raise UsageError(f"SymPy's {value} is not a whole row or column: build a part of a matrix with block")
    return whole[tuple(picks)]


# Sums, derivatives and moments


def _need_one_of_its_name(variable: Any, value: Any) -> None:
    """SymPy holds a namesake of the variable fixed, and on the page it would vary."""
    name = str(variable.name).removeprefix("\\")
    for other in value.free_symbols - {variable}:
        if str(getattr(other, "name", "")).removeprefix("\\") == name and not variable.is_Dummy:
            raise namesakes(variable, other)


def _runs(index: object, low: Term, high: Term) -> bool:
    return (
        isinstance(index, Symbol)
        and index.kind == "index"
        and (index.low.size, index.high.size) == (low.size, high.size)
    )


def _spare_index(dummy: Any, value: Any, low: Term, high: Term) -> Any:
    """A letter for an index that SymPy made up, as it does for an entry of a product."""
    names, used = active.get().names, {symbol.name for symbol in value.atoms(sympy.Symbol, sympy.MatrixSymbol)}
    letters = (name for name in map("k_{}".format, count(1)) if name not in used)
    name = next(name for name in letters if name not in names or _runs(names[name], low, high))
    return sympy.Symbol(name, **dummy.assumptions0)


def _bounds(first: Any, last: Any) -> tuple[Term, Term]:
    may_be_empty = type(last) is sympy.Max and len(last.args) == 2 and first - 1 in last.args
    if may_be_empty:
        (last,) = set(last.args) - {first - 1}
    low, high = size_from_sympy(first), size_from_sympy(last)
    if low.size is None or high.size is None or low.indices or high.indices:
        raise UsageError(f"the limits of a sum are whole numbers and sizes, not {first} and {last}")
    if not may_be_empty and not (high.size - low.size + 1).at_least(0):
        raise UsageError(f"SymPy counts backwards if {last} is below {first}: use doc.index and derive's own Sum")
    return low, high


def _over_indices(value: Any) -> Term:
    indices = []
    for variable, first, last in value.limits:
        low, high = _bounds(first, last)
        if type(variable) is sympy.Dummy:
            return _over_indices(value.xreplace({variable: _spare_index(variable, value, low, high)}))
        index = symbol_from_sympy(variable, "index", bounds=(low, high))
        _need_one_of_its_name(variable, value.function)
        if not _runs(index, low, high):
            raise UsageError(f"{index} is not an index from {low} to {high} in this handout: use another letter")
        indices.append(index)
    return reduce(Sum if isinstance(value, sympy.Sum) else Product, indices, _term(value.function))


def _derivative(value: Any) -> Term:
    """SymPy gives the derivative of a column a row for each entry of the variable, and a Jacobian has a column."""
    term = _term(value.expr)
    for symbol, order in value.variable_count:
        variable = as_variable(_term(symbol))
        _need_one_of_its_name(symbol, value.expr)
        if not order.is_Integer:
            raise UsageError(f"the order of a derivative is a whole number, not {order}")
        if order > 1 and term.is_scalar:
            term, order = hessian(term, variable), order - 2
        for _ in range(order):
            if term.is_scalar:
                term = grad(term, variable)
            else:
                term = jacobian(term, variable) if variable.is_scalar else jacobian(term, variable).T
    return term


def _transpose(value: Any) -> Term:
    term = _term(value.arg)
    is_jacobian = type(value.arg) is MatrixDerivative and term.op == "transpose"
    return term.args[0] if is_jacobian else term.T


def _random(value: Any) -> Term:
    """Anything from `sympy.stats`, which is imported by now."""
    from sympy import stats
    from sympy.stats.rv import RandomSymbol

    if isinstance(value, RandomSymbol):
        return _symbol(value)
    moments: dict[type, tuple[Callable[..., Term], int]] = {
        **dict.fromkeys((stats.Expectation, stats.ExpectationMatrix), (E, 1)),
        **dict.fromkeys((stats.Variance, stats.VarianceMatrix), (Var, 1)),
        **dict.fromkeys((stats.Covariance, stats.CrossCovarianceMatrix), (Cov, 2)),
    }
    if type(value) not in moments:
        raise _unknown(value)
    moment, arguments = moments[type(value)]
    if len(value.args) > arguments:
        raise UsageError(f"SymPy's {value} has a condition, and a moment in a step has none")
    return moment(*map(_column if moment is Var else _term, value.args))


_BY_CLASS: dict[type, Callable[[Any], Term]] = {
    type(sympy.pi): lambda _: pi,
    type(sympy.E): lambda _: exp(1),
    sympy.Float: _float,
    sympy.UnevaluatedExpr: lambda value: _term(value.args[0]),
    sympy.Add: lambda value: _sum(value.as_ordered_terms()),
    sympy.MatAdd: lambda value: _sum(value.args),
    **dict.fromkeys((sympy.Mul, sympy.MatMul), _product),
    **dict.fromkeys((sympy.Pow, sympy.MatPow, sympy.Inverse), _power),
    **dict.fromkeys((sympy.Transpose, sympy.Adjoint), _transpose),  # every matrix is real
    sympy.Abs: _absolute,
    sympy.Identity: lambda value: I(_term(value.rows)),
    sympy.ZeroMatrix: lambda value: zeros(*map(_term, value.shape)),
    sympy.OneMatrix: _ones,
    sympy.DiagMatrix: lambda value: diag(_column(value.args[0])),  # it takes a row too, which diag does not
    **dict.fromkeys((sympy.BlockMatrix, sympy.BlockDiagMatrix), lambda value: _grid(value.blocks)),
    MatrixElement: _entry,
    sympy.MatrixSlice: _row_or_column,
    **dict.fromkeys((sympy.Sum, sympy.Product), _over_indices),
    **dict.fromkeys((sympy.Derivative, ArrayDerivative), _derivative),
    MatrixDerivative: lambda value: _term(value.derivative),
}

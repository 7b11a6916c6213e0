"""The functions that build terms."""

from collections.abc import Sequence
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.namespace import home_of
from derive.terms.nodes import Function, Symbol, Term, as_term

pi = Term("pi")


def _applied(op: str, *args: Any) -> Term:
    return Term(op, tuple(as_term(arg) for arg in args))


def as_index(value: Any) -> Symbol:
    index = None if isinstance(value, tuple) else as_term(value)
    if not isinstance(index, Symbol) or index.kind != "index":
        raise UsageError(f"{value} is not an index: declare it with its range, as in doc.index('i', 1, n)")
    return index


def as_variable(value: Any) -> Symbol:
    variable = as_term(value)
    if not isinstance(variable, Symbol) or variable.kind not in ("constant", "random"):
        raise UsageError(f"{variable} cannot vary: the variable must be a declared scalar, vector or matrix")
    return variable


def I(size: Any) -> Term:  # noqa: E743
    """The identity matrix."""
    return _applied("identity", size)


def ones(size: Any) -> Term:
    """A column of ones."""
    return _applied("ones", size)


def zeros(rows: Any, columns: Any = 1) -> Term:
    """A matrix of zeros."""
    return _applied("zeros", rows, columns)


def diag(column: Any) -> Term:
    """The diagonal matrix with this column on its diagonal."""
    return _applied("diag", column)


def inv(matrix: Any) -> Term:
    """The inverse."""
    return _applied("inv", matrix)


def pinv(matrix: Any) -> Term:
    """The Moore–Penrose inverse."""
    return _applied("pinv", matrix)


def tr(matrix: Any) -> Term:
    """The trace."""
    return _applied("tr", matrix)


def det(matrix: Any) -> Term:
    """The determinant."""
    return _applied("det", matrix)


def rank(matrix: Any) -> Term:
    """The rank."""
    return _applied("rank", matrix)


def norm(term: Any) -> Term:
    """The Euclidean norm of a column, the Frobenius norm of a matrix."""
    return _applied("norm", term)


def sqrt(term: Any) -> Term:
    """The symmetric positive semidefinite root."""
    return _applied("sqrt", term)


def log(scalar: Any) -> Term:
    """The natural logarithm."""
    return _applied("log", scalar)


def exp(scalar: Any) -> Term:
    """The exponential."""
    return _applied("exp", scalar)


def kron(left: Any, right: Any) -> Term:
    """The Kronecker product."""
    return _applied("kron", left, right)


def vec(matrix: Any) -> Term:
    """The columns, stacked."""
    return _applied("vec", matrix)


def E(term: Any) -> Term:
    """The expectation."""
    return _applied("mean", term)


def Var(column: Any) -> Term:
    """The variance of a number, the covariance matrix of a column."""
    return _applied("var", column)


def Cov(left: Any, right: Any = None) -> Term:
    """The covariance of two columns, or of one with itself."""
    return _applied("cov", left) if right is None else _applied("cov", left, right)


def grad(function: Any, variable: Any) -> Term:
    """The gradient, in the shape of the variable."""
    return _applied("grad", function, as_variable(variable))


def hessian(function: Any, variable: Any) -> Term:
    """The matrix of second derivatives."""
    return _applied("hessian", function, as_variable(variable))


def jacobian(column: Any, variable: Any) -> Term:
    """The derivative of a column, with a row for each of its entries."""
    return _applied("jacobian", column, as_variable(variable))


def at(term: Any, variable: Any, value: Any) -> Term:
    """The term, with definitions unfolded and derivatives taken, at `variable = value`."""
    return Function(None, as_variable(variable), as_term(term))(value)


def Sum(term: Any, index: Any, *, dots: bool = False) -> Term:
    """The sum over the index's range; with `dots` it prints term by term."""
    return Term("sum", (as_term(term), as_index(index)), dots)


def Product(scalar: Any, index: Any, *, dots: bool = False) -> Term:
    """The product of scalars over the index's range."""
    return Term("product", (as_term(scalar), as_index(index)), dots)


def dots(entry: Any, rows: Any = None, columns: Any = None) -> Term:
    """The column, row or matrix with this general entry, printed with dots."""
    term = as_term(entry)
    if rows is None and columns is None:
        raise UsageError("dots needs an index: dots(v[i], i), dots(A[i, j], i, j) or dots(v[j], columns=j)")
    for axis, index in ((1, columns), (0, rows)):
        if index is not None:
            term = Term("stack", (term, as_index(index)), axis)
    return term


def without_row(term: Any, row: Any) -> Term:
    """A matrix or column with one row deleted."""
    whole = as_term(term)
    return Term("delete", (whole, as_term(row)), home_of(whole).origin(whole.shape[0]))


def bracket(term: Any, style: str = "()") -> Term:
    """The same term, printed inside "()", "[]" or "{}"."""
    if style not in ("()", "[]", "{}"):
        raise UsageError(f"brackets are '()', '[]' or '{{}}', not {style!r}")
    return Term("bracket", (as_term(term),), style)


def block(rows: Sequence[Sequence[Any]]) -> Term:
    """A partitioned matrix, from its rows of blocks."""
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(row, list | tuple) and row for row in rows)):
        raise UsageError("block takes a list of rows: block([[A, B]]) side by side, block([[A], [B]]) stacked")
    return Term("block", tuple(as_term(cell) for row in rows for cell in row), tuple(len(row) for row in rows))

"""SymPy's operators simplify as they build, and a formula has to stay as it is written. These leave it so."""

from typing import Any

import sympy

from derive.sympy_border.derivatives import MatrixDerivative, derivative_in


def equal(left: Any, right: Any) -> Any:
    return sympy.Eq(left, right, evaluate=False)


def minus(left: Any, right: Any) -> Any:
    if left.is_Matrix:
        return sympy.MatAdd(left, sympy.MatMul(-1, *sympy.MatMul.make_args(right)))
    return sympy.Add(left, -right, evaluate=False)


def derivative(function: Any, column: Any, order: int) -> Any:
    """The gradient or the Hessian of a 1×1 matrix, as a matrix expression. Its `doit` has SymPy take it."""
    return MatrixDerivative(derivative_in(function, column, order), column.rows, column.rows if order == 2 else 1)

"""A derivative that SymPy can use as a matrix."""

from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.tensor.array.array_derivatives import ArrayDerivative

# Of anything else, such as an entry or a determinant, SymPy's matrix calculus may give 0.
_DIFFERENTIABLE = (sympy.MatAdd, sympy.MatMul, sympy.Transpose, sympy.Inverse, sympy.MatPow, sympy.Trace)


def derivative_in(function: Any, variable: Any, order: int) -> Any:
    """Unevaluated."""
    earlier = function.variable_count if isinstance(function, sympy.Derivative) else ()
    function = function.expr if earlier else function  # or SymPy would evaluate it
    # ArrayDerivative is what `diff` makes of matrices; but it evaluates to 0 on a scalar that is not a trace.
    of_matrices = variable.is_Matrix and (function.is_Matrix or isinstance(function, sympy.Trace))
    kind = ArrayDerivative if of_matrices else sympy.Derivative
    return kind(function, *earlier, (variable, order), evaluate=False)


class MatrixDerivative(sympy.MatrixExpr):  # type: ignore[misc]
    """Its arguments are a `Derivative`, which SymPy alone would take for a scalar, and its rows and columns."""

    @property
    def derivative(self) -> Any:
        return self.args[0]

    @property
    def shape(self) -> Any:
        return self.args[1:]

    @property
    def sympy_can_take_it(self) -> bool:
        variables = self.derivative.variables
        parts = (part for part in sympy.preorder_traversal(self.derivative.expr) if part.has(*variables))
        return all(type(part) in _DIFFERENTIABLE or part in variables for part in parts)

    def doit(self, **hints: Any) -> Any:
        if not self.sympy_can_take_it:
            return self
        try:
            value = self.derivative.doit(**hints)
        except (AttributeError, NotImplementedError, TypeError, ValueError):  # SymPy calls `doit` even to print
            return self
        if value.has(sympy.Derivative):
            return self
        value = sympy.ZeroMatrix(*self.shape) if value == 0 else value.doit(**hints)
        return value if value.is_Matrix and value.shape == self.shape else self

    def _entry(self, row: Any, column: Any, **_: Any) -> Any:
        return MatrixElement(self, row, column)

    def _sympystr(self, printer: Any) -> Any:
        return printer._print(self.derivative)

    _latex = _pretty = _sympystr

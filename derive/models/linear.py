"""The linear model Y = Xβ + ε: its symbols and its hypotheses.

X has full column rank, and its p columns include the intercept's, if there is one. Where X is random, every moment
here and in `properties` is read as given X.
"""

from typing import Any

from sympy import (
    Basic,
    Gt,
    Identity,
    MatAdd,
    MatMul,
    MatrixSlice,
    MatrixSymbol,
    OneMatrix,
    Symbol,
    Tuple,
    ZeroMatrix,
    symbols,
)
from sympy.stats import Expectation, Variance
from sympy.stats.rv import RandomMatrixSymbol

from derive.models.unevaluated import equal

n, p = symbols("n p", positive=True, integer=True)
X = MatrixSymbol("X", n, p)
Y = RandomMatrixSymbol("Y", n, 1)
beta = MatrixSymbol("beta", p, 1)
epsilon = RandomMatrixSymbol("epsilon", n, 1)
sigma = Symbol("sigma", positive=True)

error_mean = ZeroMatrix(n, 1)
error_variance = sigma**2
error_covariance = MatMul(error_variance, Identity(n))

equation = equal(Y, MatAdd(MatMul(X, beta), epsilon))
zero_mean = equal(Expectation(epsilon), error_mean)
spherical_errors = equal(Variance(epsilon), error_covariance)
more_rows_than_columns = Gt(n, p, evaluate=False)


def intercept() -> Any:
    """The first column of X is ones. To write it `X[:, 0]` would have SymPy import its tensors, to check the bounds."""
    return equal(Basic.__new__(MatrixSlice, X, Tuple(0, n, 1), Tuple(0, 1, 1)), OneMatrix(n, 1))

"""The rules of expectation and variance. They need nothing but that the moments exist.

The columns u, v and w are random, and all else is fixed.
"""

from sympy import ImmutableMatrix, MatAdd, MatMul, MatrixSymbol, Symbol, Trace, Transpose, symbols
from sympy.stats import Covariance as Cov
from sympy.stats import Expectation as E
from sympy.stats import Variance as Var
from sympy.stats.rv import RandomMatrixSymbol

from derive.models.unevaluated import equal, minus

k, m, n, q = symbols("k m n q", positive=True, integer=True)
u = RandomMatrixSymbol("u", n, 1)
v = RandomMatrixSymbol("v", n, 1)
w = RandomMatrixSymbol("w", k, 1)
a = MatrixSymbol("a", n, 1)
c = Symbol("c", real=True)
A = MatrixSymbol("A", m, n)
B = MatrixSymbol("B", q, k)
Q = MatrixSymbol("Q", n, n)

mean_of_sum = equal(E(MatAdd(u, v)), MatAdd(E(u), E(v)))
mean_of_shift = equal(E(MatAdd(u, a)), MatAdd(E(u), a))
mean_of_multiple = equal(E(MatMul(c, u)), MatMul(c, E(u)))
mean_of_linear_map = equal(E(MatMul(A, u)), MatMul(A, E(u)))
mean_of_transpose = equal(E(u.T), Transpose(E(u)))
mean_of_outer_product = equal(E(MatMul(A, u, w.T, B.T)), MatMul(A, E(MatMul(u, w.T)), B.T))
mean_of_trace = equal(E(Trace(MatMul(Q, u, v.T))), Trace(MatMul(Q, E(MatMul(u, v.T)))))
# SymPy adds a number to a 1×1 matrix only once that is a matrix too.
mean_of_quadratic_form = equal(
    E(MatMul(u.T, Q, u)), MatAdd(ImmutableMatrix([Trace(MatMul(Q, Var(u)))]), MatMul(Transpose(E(u)), Q, E(u)))
)

variance = equal(Var(u), E(MatMul(minus(u, E(u)), Transpose(minus(u, E(u))))))
variance_by_second_moment = equal(Var(u), minus(E(MatMul(u, u.T)), MatMul(E(u), Transpose(E(u)))))
variance_of_sum = equal(Var(MatAdd(u, v)), MatAdd(Var(u), Var(v), Cov(u, v), Cov(v, u)))
variance_of_shift = equal(Var(MatAdd(u, a)), Var(u))
variance_of_multiple = equal(Var(MatMul(c, u)), MatMul(c**2, Var(u)))
variance_of_linear_map = equal(Var(MatMul(A, u)), MatMul(A, Var(u), A.T))

covariance = equal(Cov(u, w), E(MatMul(minus(u, E(u)), Transpose(minus(w, E(w))))))
covariance_with_itself = equal(Cov(u, u), Var(u))
covariance_reversed = equal(Cov(w, u), Transpose(Cov(u, w)))
covariance_of_sum = equal(Cov(MatAdd(u, v), w), MatAdd(Cov(u, w), Cov(v, w)))
covariance_of_shift = equal(Cov(MatAdd(u, a), w), Cov(u, w))
covariance_of_linear_maps = equal(Cov(MatMul(A, u), MatMul(B, w)), MatMul(A, Cov(u, w), B.T))

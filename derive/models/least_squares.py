"""Least squares in the linear model. Nothing here takes a mean, so all of it holds whether or not X is random."""

from sympy import Inverse, MatMul, MatrixSymbol, Pow, Transpose

from derive.models.linear import X, Y, n, p
from derive.models.unevaluated import derivative, equal, minus

b = MatrixSymbol("b", p, 1)  # a trial value of β
misfit = minus(Y, MatMul(X, b))
RSS = MatMul(Transpose(misfit), misfit)
gradient = equal(derivative(RSS, b, 1), MatMul(-2, X.T, misfit))
hessian = equal(derivative(RSS, b, 2), MatMul(2, X.T, X))

gram = MatMul(X.T, X)
beta_hat = MatMul(Inverse(gram), X.T, Y)
normal_equations = equal(MatMul(gram, beta_hat), MatMul(X.T, Y))

H = MatMul(X, Inverse(gram), X.T)
Y_hat = MatMul(X, beta_hat)
e = minus(Y, Y_hat)
SSR = MatMul(Transpose(e), e)
degrees_of_freedom = minus(n, p)
MSE = MatMul(Pow(degrees_of_freedom, -1, evaluate=False), SSR)

"""What follows from the hypotheses of the linear model. Only the mean of MSE needs more rows than columns."""

from sympy import Identity, ImmutableMatrix, Inverse, MatMul, Trace, Transpose, ZeroMatrix
from sympy.stats import Covariance, Expectation, Variance

from derive.models.least_squares import MSE, H, Y_hat, beta_hat, e, gram
from derive.models.linear import X, Y, beta, error_covariance, error_variance, n, p
from derive.models.unevaluated import equal, minus

residual_maker = minus(Identity(n), H)

H_is_symmetric = equal(Transpose(H), H)
H_is_idempotent = equal(MatMul(H, H), H)
H_keeps_X = equal(MatMul(H, X), X)
trace_of_H = equal(Trace(H), p)
fitted_values = equal(Y_hat, MatMul(H, Y))
residuals = equal(e, MatMul(residual_maker, Y))
residuals_are_orthogonal = equal(MatMul(X.T, e), ZeroMatrix(p, 1))

mean_of_Y = equal(Expectation(Y), MatMul(X, beta))
variance_of_Y = equal(Variance(Y), error_covariance)
mean_of_beta_hat = equal(Expectation(beta_hat), beta)
variance_of_beta_hat = equal(Variance(beta_hat), MatMul(error_variance, Inverse(gram)))
variance_of_residuals = equal(Variance(e), MatMul(error_variance, residual_maker))
residuals_are_uncorrelated_with_beta_hat = equal(Covariance(e, beta_hat), ZeroMatrix(n, p))
mean_of_MSE = equal(Expectation(MSE), ImmutableMatrix([error_variance]))

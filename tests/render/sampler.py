"""A handout with something of every kind that can be printed."""

from derive import *

doc = Handout("Least squares: Gauss–Markov, χ² and “é”", first_section=7)
n, p = doc.dims("n p")
i, k = doc.index("i k", 1, n)
j = doc.index("j", 1, p)
X = doc.matrix("X", n, p, meaning="the design matrix")
beta, b = doc.vector("beta b", p)
sigma = doc.scalar("sigma", positive=True, meaning="the standard deviation of an error")
eps = doc.random("epsilon", n)

doc.section("The model", label="model")
doc.text("Each response is a linear function of", p, "predictors, plus an error.")
doc.assume(FullColumnRank(X), Eq(E(eps), 0))
doc.assume(Eq(Var(eps), sigma**2 * I(n)), label="spherical")
doc.text("The response is")
Y = doc.define("Y", X @ beta + eps)
doc.text("which says, entry by entry,")
doc.claim(Eq(Y[i], Sum(X[i, j] * beta[j], j, dots=True) + eps[i]))
doc.claim(Eq(dots(Y[i], i), dots(X[i, j], i, j) @ dots(beta[j], j) + dots(eps[i], i)))
doc.text("By", ref("spherical"), "the errors are uncorrelated:")
doc.chain(Var(eps)).eq(dots(sigma**2 * I(n)[i, k], i, k)).eq(sigma**2 * I(n))
doc.claim(Eq(Cov(eps[i], eps[k]), 0), where=Ne(i, k), why="off the diagonal")

doc.section("The estimator of", beta)
RSS = doc.function("RSS", b, (Y - X @ b).T @ (Y - X @ b), meaning="the residual sum of squares")
H = doc.define("H", X @ inv(X.T @ X) @ X.T, meaning="the hat matrix", label="hat")
beta_hat = doc.define("beta_hat", inv(X.T @ X) @ X.T @ Y)
Y_hat = doc.define("Y_hat", H @ Y)
doc.claim(Eq(RSS(b), Sum((Y[i] - Sum(X[i, j] * b[j], j)) ** 2, i)))
doc.claim(Eq(grad(RSS(b), b), -2 * X.T @ (Y - X @ b)), why="by the product rule")
doc.claim(Eq(hessian(RSS(b), b), 2 * X.T @ X))
doc.text("Set the gradient to zero and solve:")
doc.given(Eq(grad(RSS(b), b), 0)).iff(Eq(X.T @ X @ b, X.T @ Y), why="the normal equations").iff(Eq(b, beta_hat))
doc.projection(Y, Y_hat, X)

with doc.lemma("Projections") as projections:
    P = doc.matrix("Q", n, n)
    doc.assume(Symmetric(P), Idempotent(P))
    doc.claim(PositiveSemidefinite(P))

with doc.theorem("Mean and variance of least squares", label="variance"):
    C = doc.define("C", inv(X.T @ X) @ X.T)
    doc.state(Eq(E(beta_hat), beta), Eq(Var(beta_hat), sigma**2 * inv(X.T @ X)))
    doc.text("The mean is immediate. For the variance,")
    (
        doc.chain(Var(beta_hat))
        .eq(
            C @ Var(Y) @ C.T,
            why=("since", C, "is not random, it comes out on the left, and its transpose on the right"),
        )
        .eq(inv(X.T @ X) @ X.T @ (sigma**2 * I(n)) @ X @ inv(X.T @ X), why=("by", ref("spherical")))
        .eq(sigma**2 * inv(X.T @ X), why="cancel")
    )

doc.text("With", ref("hat"), ",", ref("variance"), "and", projections, "in hand, a long line:")
(
    doc.chain((Y - X @ b).T @ (Y - X @ b) - (Y - X @ beta_hat).T @ (Y - X @ beta_hat))
    .eq(
        Y.T @ Y - Y.T @ X @ b - b.T @ X.T @ Y + b.T @ X.T @ X @ b - Y.T @ Y + Y.T @ X @ inv(X.T @ X) @ X.T @ Y
        + beta_hat.T @ X.T @ Y - beta_hat.T @ X.T @ X @ inv(X.T @ X) @ X.T @ Y,
        why="multiply out both squares",
    )
    .eq((b - beta_hat).T @ X.T @ X @ (b - beta_hat))
    .ge(0, why="a squared length")
)  # fmt: skip

doc.section("Normal errors")
with doc.corollary():
    doc.assume(IID(eps[i], Normal(0, sigma**2)), Gt(n, p))
    doc.cite(Dist(RSS(beta_hat) / sigma**2, ChiSquared(n - p)), source="Cochran (1934)")
    doc.chain(E(RSS(beta_hat) / (n - p))).eq(sigma**2 / (n - p) * E(RSS(beta_hat) / sigma**2)).eq(sigma**2)

doc.section("Numbers")
doc.data(X=[[1, 1], [1, 2], [1, 4]], beta=[1, 2], epsilon=[1, -1, 0.5])
doc.values(X, beta_hat, H, tr(H))
doc.symbols()

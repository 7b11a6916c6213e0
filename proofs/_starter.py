from derive import *

doc = Handout("Least squares is unbiased")

# Sizes stay symbolic: every step is proved for all n and p.
n, p = doc.dims("n p")
X = doc.matrix("X", n, p)
beta = doc.vector("beta", p)
sigma = doc.scalar("sigma", positive=True)
eps = doc.random("epsilon", n)

doc.section("The model")
doc.assume(FullColumnRank(X), Eq(E(eps), 0), Eq(Var(eps), sigma**2 * I(n)))
Y = doc.define("Y", X @ beta + eps)
doc.text("The least-squares estimator of", beta, "is linear in the response.")
beta_hat = doc.define("beta_hat", inv(X.T @ X) @ X.T @ Y, label="estimator")

doc.section("Its mean and variance")
with doc.theorem("Unbiasedness"):
    doc.state(Eq(E(beta_hat), beta))
    (doc.chain(E(beta_hat))
        .eq(inv(X.T @ X) @ X.T @ E(Y), why=("by", ref("estimator")))
        .eq(inv(X.T @ X) @ X.T @ X @ beta, why="the errors have mean zero")
        .eq(beta))

# Change sigma**2 to sigma here, and run the file again to see a step refuted.
doc.claim(Eq(Var(beta_hat), sigma**2 * inv(X.T @ X)))

from derive import *

doc = Handout("Regression with correlated errors")
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
X = doc.matrix("X", n, p)
beta = doc.vector("beta", p)
sigma = doc.scalar("sigma", positive=True)
y = doc.random("y", n)
eps = doc.random("eps", n, tex=r"\varepsilon")
V = doc.matrix("V", n, n)
doc.assume(FullColumnRank(X), Gt(n, p), PositiveDefinite(V))
doc.assume(Eq(y, X @ beta + eps), Dist(eps, Normal(0, sigma**2 * V)))

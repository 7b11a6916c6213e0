from derive import *

doc = Handout("Regression with independent errors")
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
X = doc.matrix("X", n, p)
beta = doc.vector("beta", p)
sigma = doc.scalar("sigma", positive=True)
y = doc.random("y", n)
eps = doc.random("eps", n, tex=r"\varepsilon")
doc.assume(FullColumnRank(X), Gt(n, p), Eq(y, X @ beta + eps), IID(eps[i], Normal(0, sigma**2)))

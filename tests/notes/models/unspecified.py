from derive import *

doc = Handout("A linear model, with nothing assumed of its errors")
n, p = doc.dims("n p")
X, A, V = doc.matrix("X", n, p), doc.matrix("A", n, n), doc.matrix("V", n, n)
beta, x = doc.vector("beta", p), doc.vector("x", n)
sigma, penalty = doc.scalar("sigma", positive=True), doc.scalar("lambda")
y, u = doc.random("y", n), doc.random("u", n)
doc.assume(FullColumnRank(X), Eq(y, X @ beta + u))

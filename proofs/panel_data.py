from derive import *

doc = Handout("Panel data and clustered errors")

doc.section("Fixed effects")
doc.text("A panel follows the same units over several periods. Each unit has a level of its own, which we do not"
         " observe and which may be related to the regressors in any way. Both are random, and we work given the"
         " regressors of all units and periods.")
n, T, p = doc.dims("n T p")
i, j = doc.index("i j", 1, n)
t, s = doc.index("t s", 1, T)
x = doc.random("x", p, over=(i, t), meaning="the regressors")
beta = doc.vector("beta", p, meaning="the coefficients")
alpha = doc.random("alpha", over=i, meaning="the level of a unit")
u = doc.random("u", over=(i, t), meaning="an error")
y = doc.define("y", alpha(i) + x(i, t).T @ beta + u(i, t), meaning="the response")
doc.text("We average each unit over time, and measure the regressors from that average:")
x_bar = doc.define("x_bar", Sum(x(i, t), t) / T)
y_bar = doc.define("y_bar", Sum(y, t) / T)
u_bar = doc.define("u_bar", Sum(u(i, t), t) / T)
w = doc.define("w", x(i, t) - x_bar, meaning="the regressors within a unit")

with doc.lemma("The within transformation", label="within"):
    doc.state(Eq(y - y_bar, w.T @ beta + u(i, t) - u_bar), Eq(Sum(w, t), 0))
    doc.text("The level is its own average:")
    doc.claim(Eq(y_bar, alpha(i) + x_bar.T @ beta + u_bar))
    doc.text("so it drops out of the difference. And", Eq(Sum(x(i, t), t), T * x_bar), ".")

doc.text("Least squares on the transformed data needs every combination of the regressors to vary within some unit.")
A = doc.define("A", Sum(Sum(w @ w.T, t), i))
doc.assume(Invertible(A))
beta_hat = doc.define("beta_hat", inv(A) @ Sum(Sum(w * (y - y_bar), t), i), meaning="the within estimator")

with doc.theorem("The error of the within estimator", label="error"):
    doc.state(Eq(beta_hat - beta, inv(A) @ Sum(Sum(w * u(i, t), t), i)))
    doc.text("By", ref("within"), ", anything that is constant over time is lost against the regressors:")
    (doc.chain(Sum(w * (y - y_bar), t))
        .eq(Sum(w @ w.T, t) @ beta + Sum(w * u(i, t), t) - Sum(w, t) * u_bar)
        .eq(Sum(w @ w.T, t) @ beta + Sum(w * u(i, t), t)))
    doc.text("Add over the units, and multiply by", inv(A), ".")

doc.text("The regressors are strictly exogenous: those of no period, past or future, tell the mean of an error.")
X = doc.define("X", stack(stack(x(i, t).T, t), i), meaning="all the regressors")
doc.assume(Eq(E(u(i, t), given=X), 0))
with doc.corollary("No bias, whatever the levels"):
    doc.state(Eq(E(beta_hat, given=X), beta))
    (doc.chain(E(beta_hat - beta, given=X))
        .eq(inv(A) @ Sum(Sum(w * E(u(i, t), given=X), t), i), why=("by", ref("error")))
        .eq(0))

doc.text("From here on, the errors of different units are uncorrelated.")
doc.assume(Eq(Cov(u(i, t), u(j, s), given=X), 0), where=Ne(i, j))
score = Sum(w * u(i, t), t)

with doc.theorem("The variance with any correlation over time", label="serial"):
    Omega = doc.define("Omega", Sum(Sum(Sum(w * Cov(u(i, t), u(i, s), given=X) * w(i, s).T, s), t), i))
    doc.state(Eq(Var(beta_hat, given=X), inv(A) @ Omega @ inv(A)))
    doc.text("The variances of the units add:")
    doc.chain(Var(Sum(score, i), given=X)).eq(Sum(Var(score, given=X), i)).eq(Omega)

with doc.theorem("The classical variance"):
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(Eq(Var(u(i, t), given=X), sigma**2))
    doc.assume(Eq(Cov(u(i, t), u(i, s), given=X), 0), where=Ne(t, s))
    doc.state(Eq(Var(beta_hat, given=X), sigma**2 * inv(A)),
              Eq(E(Sum(Sum((u(i, t) - u_bar)**2, t), i), given=X), n * (T - 1) * sigma**2))
    doc.text("Now the variances add inside a unit too:")
    doc.chain(Var(score, given=X)).eq(Sum(w * Var(u(i, t), given=X) * w.T, t)).eq(sigma**2 * Sum(w @ w.T, t))
    doc.chain(Var(Sum(score, i), given=X)).eq(Sum(Var(score, given=X), i)).eq(sigma**2 * A)
    doc.text("With", inv(A), "on either side, that is the first claim. For the second, each unit spends one degree of"
             " freedom on its level:")
    doc.claim(Eq(E((u(i, t) - u_bar)**2, given=X), (1 - 1 / T) * sigma**2))

doc.section("First differences")
doc.text("Taking away the period before removes the level too. The price is that errors which were uncorrelated become"
         " correlated.")
r = doc.index("r", 2, T)
doc.assume(Gt(T, 1))
d = doc.define("d", x(i, r) - x(i, r - 1), meaning="the change in the regressors")
v = doc.define("v", u(i, r) - u(i, r - 1), meaning="the change in the error")

with doc.theorem("The differenced model"):
    doc.state(Eq(y(i, r) - y(i, r - 1), d.T @ beta + v), Eq(Sum(v, r), u(i, T) - u(i, 1)))
    doc.text("The level cancels in the first equation, and all but the two ends cancel in the second.")

with doc.theorem("Differences are correlated"):
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(Eq(Var(u(i, t), given=X), sigma**2))
    doc.assume(Eq(Cov(u(i, t), u(i, s), given=X), 0), where=Ne(t, s))
    doc.state(Eq(Var(v, given=X), 2 * sigma**2))
    doc.state(Eq(Cov(v, v(i, r - 1), given=X), -sigma**2), where=Gt(r, 2))
    doc.chain(Var(v, given=X)).eq(Var(u(i, r), given=X) + Var(u(i, r - 1), given=X)).eq(2 * sigma**2)
    doc.text("Neighbouring differences share one error, with opposite signs.")

with doc.theorem("With two periods the estimators agree"):
    doc.assume(Eq(T, 2))
    doc.state(Eq(beta_hat, inv(Sum(d(i, 2) @ d(i, 2).T, i)) @ Sum(d(i, 2) * (y(i, 2) - y(i, 1)), i)))
    doc.text("Each period then lies half a difference from the average:", Eq(w(i, 2), d(i, 2) / 2), "and",
             Eq(w(i, 1), -d(i, 2) / 2), ". So")
    doc.claim(Eq(A, Sum(d(i, 2) @ d(i, 2).T, i) / 2))
    doc.text("and the same half comes out of the other sum.")

doc.section("Clusters")
doc.text("Pupils in one school, like periods of one unit, may have related errors. We let the clusters differ in size,"
         " and assume nothing of how the errors inside one are related.")
G = doc.dims("G", meaning="the number of clusters")
g, h = doc.index("g h", 1, G)
m = doc.dims("m", over=g, meaning="the size of a cluster")
Z = doc.random("Z", m(g), p, over=g, meaning="the regressors of a cluster")
e = doc.random("e", m(g), over=g, meaning="the errors of a cluster")
W = doc.define("W", stack(Z(g), g), meaning="the regressors of all clusters")
doc.assume(Eq(E(e(g), given=W), 0))
doc.assume(Eq(Cov(e(g), e(h), given=W), 0), where=Ne(g, h))
Sigma = doc.define("Sigma", Var(e(g), given=W), meaning="the variance inside a cluster")
Y = doc.define("Y", Z(g) @ beta + e(g), meaning="the responses of a cluster")
M = doc.define("M", Sum(Z(g).T @ Z(g), g))
doc.assume(Invertible(M))
b = doc.define("b", inv(M) @ Sum(Z(g).T @ Y, g), meaning="the least squares estimator")

with doc.theorem("The clustered variance", label="clustered"):
    doc.state(Eq(Var(b, given=W), inv(M) @ Sum(Z(g).T @ Sigma @ Z(g), g) @ inv(M)))
    doc.claim(Eq(b - beta, inv(M) @ Sum(Z(g).T @ e(g), g)))
    doc.text("The terms of this sum are uncorrelated, so")
    (doc.chain(Var(Sum(Z(g).T @ e(g), g), given=W))
        .eq(Sum(Var(Z(g).T @ e(g), given=W), g))
        .eq(Sum(Z(g).T @ Sigma @ Z(g), g)))

with doc.corollary("What the sandwich estimates"):
    doc.state(Eq(E(inv(M) @ Sum(Z(g).T @ e(g) @ e(g).T @ Z(g), g) @ inv(M), given=W), Var(b, given=W)))
    doc.text("The errors have mean 0, so", Eq(E(e(g) @ e(g).T, given=W), Sigma), ", and", ref("clustered"),
             "applies. In practice residuals stand in for the errors.")

with doc.theorem("The cost of ignoring clusters"):
    sigma = doc.scalar("sigma", positive=True)
    rho = doc.scalar("rho")
    doc.assume(Eq(Sigma, sigma**2 * ((1 - rho) * I(m(g)) + rho * ones(m(g)) @ ones(m(g)).T)))
    N = doc.define("N", Sum(m(g), g))
    e_bar = doc.define("e_bar", Sum(ones(m(g)).T @ e(g), g) / N)
    doc.state(Eq(Var(e_bar, given=W), sigma**2 / N * (1 + rho * (Sum(m(g)**2, g) / N - 1))))
    doc.text("Any two errors of a cluster have the correlation", rho, ", so")
    doc.claim(Eq(Var(ones(m(g)).T @ e(g), given=W), sigma**2 * m(g) * (1 + rho * (m(g) - 1))))
    doc.text("Add over the clusters, and divide by", N**2, ". Even a small correlation counts, if they are large.")


from derive import *

doc = Handout("Least squares in large samples")

doc.section("Averages")
doc.text("Exact laws need normal errors, and few data sets oblige. In their place we ask what happens as the sample"
         " grows. Two facts about averages do all the work, since every estimator here is a smooth function of some.")
n, p = doc.dims("n p")
i = doc.index("i", 1, n)

with doc.lemma("The sample mean and variance", label="mean"):
    u = doc.random("u", over=i)
    mu, tau = doc.scalar("mu"), doc.scalar("tau", positive=True)
    doc.assume(IID(u(i)), Eq(E(u(i)), mu), Eq(Var(u(i)), tau**2))
    u_bar = doc.define("u_bar", Sum(u(i), i) / n)
    v = doc.define("v", Sum((u(i) - u_bar)**2, i) / n)
    doc.state(Converges(v, tau**2, n), Converges(sqrt(n) * (u_bar - mu) / sqrt(v), Normal(0, 1), n))
    doc.claim(Converges(u_bar, mu, n), why="law of large numbers")
    doc.claim(Converges(sqrt(n) * (u_bar - mu), Normal(0, tau**2), n), why="central limit theorem", label="clt")
    (doc.chain(v)
        .eq(Sum(u(i)**2, i) / n - u_bar**2)
        .to(E(u(1)**2) - mu**2, n)
        .eq(tau**2))
    doc.text("The denominator settles down while the numerator keeps the law in", ref("clt"), ", and by Slutsky's lemma"
             " a term that settles down may be replaced by its limit.")

doc.section("Consistency")
doc.text("The rows of the data are now independent draws from one population. Nothing is assumed of its shape, and the"
         " spread of the error may depend on the regressors.")
x, e = doc.random("x", p, over=i, meaning="the regressors"), doc.random("e", over=i, meaning="the error")
beta = doc.vector("beta", p)
y = doc.define("y", x(i).T @ beta + e(i))
Q = doc.define("Q", E(x(1) @ x(1).T))
doc.assume(IID([x(i), e(i)]), PositiveDefinite(Q))
Q_hat = doc.define("Q_hat", Sum(x(i) @ x(i).T, i) / n)
doc.claim(Converges(Q_hat, Q, n), why="law of large numbers", label="gram")
doc.text("A small sample may leave", Q_hat, "singular. By", ref("gram"), "the chance of that tends to zero, which is"
         " all that a limit asks of the estimator:")
beta_hat = doc.define("beta_hat", inv(Q_hat) @ (Sum(x(i) * y, i) / n))

with doc.theorem("What least squares estimates", label="estimand"):
    doc.state(Converges(beta_hat, beta + inv(Q) @ E(x(1) * e(1)), n))
    (doc.chain(Sum(x(i) * y, i) / n)
        .eq(Q_hat @ beta + Sum(x(i) * e(i), i) / n)
        .to(Q @ beta + E(x(1) * e(1)), n))
    doc.chain(beta_hat).to(inv(Q) @ (Q @ beta + E(x(1) * e(1))), n).eq(beta + inv(Q) @ E(x(1) * e(1)))

doc.text("More data never remove the second term. From here on we assume that it is absent, which is much less than"
         " asking the error to have mean zero at every value of the regressors.")
doc.assume(Eq(E(x(i) * e(i)), 0), label="orthogonal")

with doc.corollary("Consistency", label="consistent"):
    doc.state(Converges(beta_hat, beta, n))
    doc.text("Put", ref("orthogonal"), "into", ref("estimand"), ".")

doc.section("The limiting law")
Omega = doc.define("Omega", E(x(1) @ x(1).T * e(1)**2))
V = doc.define("V", inv(Q) @ Omega @ inv(Q), meaning="the asymptotic variance")

with doc.theorem("Asymptotic normality", label="normal"):
    doc.state(Converges(sqrt(n) * (beta_hat - beta), Normal(0, V), n))
    doc.chain(Var(x(1) * e(1))).eq(E(x(1) @ x(1).T * e(1)**2), why=("by", ref("orthogonal"))).eq(Omega)
    doc.fill(Converges(sqrt(n) * (beta_hat - beta), Normal(0, V), n))

with doc.corollary("Errors of constant variance", label="classical"):
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(Eq(E(e(i)**2, given=x(i)), sigma**2))
    doc.state(Converges(sqrt(n) * (beta_hat - beta), Normal(0, sigma**2 * inv(Q)), n))
    doc.chain(Omega).eq(E(x(1) @ x(1).T * E(e(1)**2, given=x(1))), why="iterated means").eq(sigma**2 * Q)
    doc.chain(V).eq(sigma**2 * inv(Q) @ Q @ inv(Q)).eq(sigma**2 * inv(Q))

with doc.theorem("A function of the coefficients", label="delta"):
    m = doc.dims("m")
    b = doc.vector("b", p)
    g = doc.smooth("g", p, m)
    G = doc.define("G", at(jacobian(g(b), b), b, beta))
    doc.state(Converges(sqrt(n) * (g(beta_hat) - g(beta)), Normal(0, G @ V @ G.T), n))
    doc.text("The estimator stays so close to", beta, "that only the tangent of", g, "matters:")
    doc.claim(Converges(sqrt(n) * (g(beta_hat) - g(beta) - G @ (beta_hat - beta)), 0, n))

doc.section("Estimating the variance")
doc.text("The errors are not observed, so the residuals stand in for them. They are not independent, as each holds"
         " the estimator. But they are polynomials in it, and the coefficients are ordinary averages.")
e_hat = doc.define("e_hat", y - x(i).T @ beta_hat)

with doc.theorem("The residual variance", label="residual"):
    doc.state(Converges(Sum(e_hat**2, i) / (n - p), E(e(1)**2), n))
    d = doc.define("d", beta_hat - beta)
    doc.claim(Converges(Sum(e_hat**2 - e(i)**2, i) / n + 2 * d.T @ Sum(x(i) * e(i), i) / n - d.T @ Q_hat @ d, 0, n),
              why="multiply out")
    doc.text("By", ref("consistent"), "both terms in", d, "vanish, and the divisor makes no difference, since",
             Converges((n - p) / n, 1, n), ".")

Omega_hat = doc.define("Omega_hat", Sum(x(i) @ x(i).T * e_hat**2, i) / n)
V_hat = doc.define("V_hat", inv(Q_hat) @ Omega_hat @ inv(Q_hat), meaning="the robust variance")

with doc.theorem("The robust variance is consistent", label="robust"):
    doc.state(Converges(V_hat, V, n))
    doc.claim(Converges(Omega_hat - Sum(x(i) @ x(i).T * e(i)**2, i) / n, 0, n), why=("as in", ref("residual")))
    doc.claim(Converges(Omega_hat, Omega, n), why="law of large numbers")
    doc.chain(V_hat).to(inv(Q) @ Omega @ inv(Q), n, why=("by", ref("gram")))

doc.section("Tests")
doc.text("To divide by a standard error we need it not to vanish in the limit.")
doc.assume(PositiveDefinite(Omega))
doc.claim(PositiveDefinite(V))

with doc.theorem("The t statistic", label="t"):
    c = doc.vector("c", p)
    doc.assume(Ne(c, 0))
    doc.state(Converges(c.T @ (beta_hat - beta) / sqrt(c.T @ V_hat @ c / n), Normal(0, 1), n))
    doc.claim(Converges(sqrt(n) * c.T @ (beta_hat - beta), Normal(0, c.T @ V @ c), n), why=("by", ref("normal")))
    doc.claim(Converges(sqrt(c.T @ V_hat @ c), sqrt(c.T @ V @ c), n), why=("by", ref("robust")))
    doc.text("The second limit is the standard deviation of the first, and", Gt(c.T @ V @ c, 0), ".")

q = doc.dims("q")
R, r = doc.matrix("R", q, p), doc.vector("r", q)
doc.text("Several restrictions are tested at once by the length of their joint discrepancy, measured against its own"
         " variance. None of them may follow from the others.")
doc.assume(FullRowRank(R))
W = doc.define("W", n * (R @ beta_hat - r).T @ inv(R @ V_hat @ R.T) @ (R @ beta_hat - r), meaning="the Wald statistic")

with doc.theorem("The Wald test", label="wald"):
    doc.assume(Eq(R @ beta, r))
    doc.state(Converges(W, ChiSquared(q), n))
    doc.claim(Converges(sqrt(n) * (R @ beta_hat - r), Normal(0, R @ V @ R.T), n))
    doc.claim(Converges(inv(R @ V_hat @ R.T), inv(R @ V @ R.T), n))
    doc.text("A normal vector, in the inverse of its own variance, has a squared length with the law claimed.")

with doc.theorem("The test finds any fixed departure", label="power"):
    doc.assume(Ne(R @ beta, r))
    Delta = doc.define("Delta", (R @ beta - r).T @ inv(R @ V @ R.T) @ (R @ beta - r))
    doc.state(Converges(W / n, Delta, n), Gt(Delta, 0))
    doc.claim(Converges(R @ beta_hat - r, R @ beta - r, n))
    doc.text("So the statistic grows in proportion to the sample, and passes every critical value.")

with doc.exercise("Shrinkage in the limit", marks=4):
    lam = doc.scalar("lambda", positive=True)
    doc.text("Show that a fixed ridge penalty leaves the limiting law as it is, and that one which grows with the"
             " sample costs consistency.")
    doc.state(Converges(sqrt(n) * (inv(Q_hat + lam / n * I(p)) @ Q_hat @ beta_hat - beta), Normal(0, V), n),
              Converges(inv(Q_hat + lam * I(p)) @ Q_hat @ beta_hat, beta - lam * inv(Q + lam * I(p)) @ beta, n))
    doc.claim(BoundedInProbability(n * (inv(Q_hat + lam / n * I(p)) @ Q_hat - I(p)), n))
    doc.chain(inv(Q_hat + lam * I(p)) @ Q_hat).to(inv(Q + lam * I(p)) @ Q, n).eq(I(p) - lam * inv(Q + lam * I(p)))

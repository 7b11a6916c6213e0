from hypothesis_tests import ellipsoid, t_statistic

from derive import *

doc = Handout("Confidence and prediction intervals")

doc.section("Intervals without a law")
doc.text("An estimate alone does not say how far it may be from the truth. An interval does: it has random ends, and"
         " comes with the probability that they enclose the number sought. We begin with what can be promised from a"
         " mean and a variance alone.")

with doc.lemma("Markov's inequality", label="markov") as markov:
    W = doc.random("W")
    c = doc.scalar("c", positive=True)
    doc.assume(Ge(W, 0))
    doc.state(Le(Prob(Ge(W, c)), E(W) / c))
    doc.text("Where the event happens,", W, "is at least", c, ", and elsewhere it is at least 0:")
    doc.claim(Le(c * indicator(Ge(W, c)), W), label="pointwise")
    doc.text("A probability is the mean of an indicator, so")
    (doc.chain(Prob(Ge(W, c)))
        .eq(E(c * indicator(Ge(W, c))) / c)
        .le(E(W) / c, why=("by", ref("pointwise"))))

with doc.theorem("Chebyshev's interval", label="chebyshev"):
    T = doc.random("T")
    theta = doc.scalar("theta")
    tau, k = doc.scalar("tau k", positive=True)
    doc.assume(Eq(E(T), theta), Eq(Var(T), tau**2))
    doc.state(Ge(Prob(Between(T - k * tau, theta, T + k * tau, strict=True)), 1 - 1 / k**2))
    doc.text("Apply", ref(markov), "to the squared error:")
    (doc.chain(Prob(Ge(abs(T - theta), k * tau)))
        .eq(Prob(Ge((T - theta)**2, k**2 * tau**2)))
        .le(E((T - theta)**2) / (k**2 * tau**2))
        .eq(1 / k**2, label="miss"))
    doc.text("The interval covers", theta, "just when this does not happen:")
    (doc.chain(Prob(Between(T - k * tau, theta, T + k * tau, strict=True)))
        .eq(1 - Prob(Ge(abs(T - theta), k * tau)))
        .ge(1 - 1 / k**2, why=("by", ref("miss"))))

doc.text("For a probability of 95% this takes about four and a half standard deviations on each side. If the estimate"
         " is normal, two will do: its distribution function has",
         Gt(cdf(Normal(0, 1), 2) - cdf(Normal(0, 1), -2), 0.95), ".")

doc.section("Pivots")
doc.text("A pivot is a function of the data and of the unknown whose law involves nothing unknown. It lies between two"
         " quantiles of that law with a probability that we choose, and solving the two inequalities for the unknown"
         " gives an interval. We write F, with a law below it, for that law's distribution function. Its inverse gives"
         " the quantiles.")
alpha = doc.scalar("alpha", positive=True, meaning="the probability of a miss")
doc.assume(Lt(alpha, 1))

with doc.lemma("The middle of a t law", label="middle") as middle:
    m = doc.dims("m")
    T = doc.random("T")
    doc.assume(Dist(T, StudentT(m)))
    c = doc.define("c", quantile(StudentT(m), 1 - alpha / 2))
    doc.state(Gt(c, 0), Eq(Prob(Le(abs(T), c)), 1 - alpha))
    doc.text("The law is symmetric, so its median is 0 and its quantiles come in pairs:")
    doc.chain(c).gt(quantile(StudentT(m), 1 / 2)).eq(0)
    doc.claim(Eq(-c, quantile(StudentT(m), alpha / 2)), label="mirror")
    doc.text("It is also continuous, so", Eq(Prob(Eq(T, -c)), 0), ", and")
    (doc.chain(Prob(Le(abs(T), c)))
        .eq(Prob(Le(T, c)) - Prob(Lt(T, -c)))
        .eq(cdf(StudentT(m), c) - cdf(StudentT(m), -c))
        .eq(bracket(1 - alpha / 2) - alpha / 2, why=("by", ref("mirror")))
        .eq(1 - alpha))

doc.section("The coefficients")
model = LinearModel(doc, errors="normal")
n, p, X, Y, beta, eps, sigma = model.symbols
doc.assume(model.more_rows_than_columns)
doc.text("We shall need the estimates of the coefficients and of", sigma, ", and two abbreviations:")
beta_hat = model.beta_hat
e = doc.define("e", Y - X @ beta_hat)
s = doc.define("s", sqrt(e.T @ e / (n - p)))
G = doc.define("G", inv(X.T @ X))
c = doc.define("c", quantile(StudentT(n - p), 1 - alpha / 2), meaning="the critical value")

with doc.theorem("The interval for a linear combination", label="combination") as combination:
    a = doc.vector("a", p)
    doc.assume(Ne(a, 0))
    w = doc.define("w", c * s * sqrt(a.T @ G @ a))
    doc.state(Eq(Prob(Between(a.T @ beta_hat - w, a.T @ beta, a.T @ beta_hat + w)), 1 - alpha))
    doc.text("The pivot is")
    T = doc.define("T", (a.T @ beta_hat - a.T @ beta) / (s * sqrt(a.T @ G @ a)))
    doc.text("and we know its law:")
    doc.apply(t_statistic)
    doc.text("Its denominator is almost surely positive, because", Gt(s, 0), "and", Gt(a.T @ G @ a, 0), ". So")
    (doc.chain(Prob(Between(a.T @ beta_hat - w, a.T @ beta, a.T @ beta_hat + w)))
        .eq(Prob(Le(abs(a.T @ beta_hat - a.T @ beta), w)))
        .eq(Prob(Le(abs(T), c)), why="dividing")
        .eq(1 - alpha, why=("by", ref(middle))))

with doc.remark("What the probability is about"):
    doc.text("The coefficients are fixed, and it is the ends that vary from sample to sample. Once the data are in, the"
             " interval either holds the truth or does not.")

with doc.corollary("One coefficient", label="coefficient"):
    j = model.j
    w = doc.define("w", c * s * sqrt(G[j, j]))
    doc.state(Eq(Prob(Le(abs(beta_hat[j] - beta[j]), w)), 1 - alpha), Eq(E(w**2), c**2 * Var(beta_hat[j])))
    doc.text("For", ref(combination), "take a column of the identity:")
    u = doc.define("u", I(p)[:, j])
    doc.chain(Prob(Le(abs(beta_hat[j] - beta[j]), w))).eq(
        Prob(Le(abs(u.T @ beta_hat - u.T @ beta), c * s * sqrt(u.T @ G @ u)))).eq(1 - alpha)
    doc.text("The half-width is random, but", Eq(E(s**2), sigma**2), ", so")
    doc.chain(E(w**2)).eq(c**2 * sigma**2 * G[j, j]).eq(c**2 * Var(beta_hat[j]))

with doc.theorem("An interval is a family of tests", label="duality"):
    a = doc.vector("a", p)
    d = doc.scalar("d")
    doc.assume(Ne(a, 0), Eq(a.T @ beta, d))
    T = doc.define("T", (a.T @ beta_hat - d) / (s * sqrt(a.T @ G @ a)))
    doc.state(Eq(Prob(Gt(abs(T), c)), alpha))
    doc.text("The t test rejects the value", d, "just when the interval leaves it out. As", d, "is the truth,")
    (doc.chain(Prob(Gt(abs(T), c)))
        .eq(1 - Prob(Le(abs(a.T @ beta_hat - d), c * s * sqrt(a.T @ G @ a))))
        .eq(1 - bracket(1 - alpha), why=("by", ref(combination)))
        .eq(alpha))

doc.section("The variance")
doc.text("The χ² law is not symmetric, so here we need a quantile on each side:")
l = doc.define("l", quantile(ChiSquared(n - p), alpha / 2))
h = doc.define("h", quantile(ChiSquared(n - p), 1 - alpha / 2))

with doc.theorem("The interval for the variance", label="variance"):
    doc.state(Eq(Prob(Between(e.T @ e / h, sigma**2, e.T @ e / l)), 1 - alpha),
              Eq(Prob(Between(s * sqrt((n - p) / h), sigma, s * sqrt((n - p) / l))), 1 - alpha))
    doc.text("The pivot is")
    U = doc.define("U", e.T @ e / sigma**2)
    doc.text("for which", Dist(U, ChiSquared(n - p)), ". Since", Between(0, l, h, strict=True),
             ", taking reciprocals exchanges the two ends:")
    (doc.chain(Prob(Between(e.T @ e / h, sigma**2, e.T @ e / l)))
        .eq(Prob(Between(l, U, h)))
        .eq(cdf(ChiSquared(n - p), h) - cdf(ChiSquared(n - p), l))
        .eq(1 - alpha))
    doc.text("An increasing function keeps an interval's probability, and the square root is one:")
    (doc.chain(Prob(Between(s * sqrt((n - p) / h), sigma, s * sqrt((n - p) / l))))
        .eq(Prob(Between((n - p) * s**2 / h, sigma**2, (n - p) * s**2 / l)))
        .eq(1 - alpha))

doc.section("A new response")
x_0 = doc.vector("x_0", p, meaning="the predictors of a new case")
eps_0 = doc.random("epsilon_0", meaning="the error of the new case")
doc.assume(Ne(x_0, 0), Dist(eps_0, Normal(0, sigma**2)), Independent(eps, eps_0))
doc.text("The response of the new case, our prediction of it, and its leverage are")
Y_0 = doc.define("Y_0", x_0.T @ beta + eps_0)
Y_hat_0 = doc.define("Y_hat_0", x_0.T @ beta_hat)
h_0 = doc.define("h_0", x_0.T @ G @ x_0)

with doc.theorem("The prediction interval", label="prediction") as prediction:
    doc.state(Eq(Prob(Le(abs(Y_0 - Y_hat_0), c * s * sqrt(1 + h_0))), 1 - alpha))
    doc.text("The error of prediction has two independent parts, so")
    (doc.chain(Y_0 - Y_hat_0)
        .eq(eps_0 - x_0.T @ (beta_hat - beta))
        .dist(Normal(0, sigma**2 * (1 + h_0))))
    doc.text("Neither part tells anything of the residuals. So", Independent(Y_0 - Y_hat_0, s), ", and the pivot")
    T = doc.define("T", (Y_0 - Y_hat_0) / (s * sqrt(1 + h_0)))
    doc.text("has the law", Dist(T, StudentT(n - p)), ". Then")
    (doc.chain(Prob(Le(abs(Y_0 - Y_hat_0), c * s * sqrt(1 + h_0))))
        .eq(Prob(Le(abs(T), c)))
        .eq(1 - alpha, why=("by", ref(middle))))

with doc.corollary("The interval for the mean is too short for a response", label="short"):
    doc.state(Eq(Prob(Le(abs(x_0.T @ beta - Y_hat_0), c * s * sqrt(h_0))), 1 - alpha),
              Lt(Prob(Le(abs(Y_0 - Y_hat_0), c * s * sqrt(h_0))), 1 - alpha))
    doc.text("The first claim is", ref(combination), ". For the second, take the same pivot as before,")
    T = doc.define("T", (Y_0 - Y_hat_0) / (s * sqrt(1 + h_0)))
    r = doc.define("r", sqrt(h_0) / sqrt(1 + h_0))
    doc.text("Then", Dist(T, StudentT(n - p)), "and", Between(0, r, 1, strict=True), ", so")
    (doc.chain(Prob(Le(abs(Y_0 - Y_hat_0), c * s * sqrt(h_0))))
        .eq(Prob(Le(abs(T), r * c)))
        .eq(2 * cdf(StudentT(n - p), r * c) - 1, why="by symmetry")
        .lt(2 * cdf(StudentT(n - p), c) - 1)
        .eq(1 - alpha))

doc.text("With many observations the leverage is small. The interval for the mean then shrinks to a point, while that"
         " for a response keeps the width of a single error.")

doc.section("Several statements at once")
doc.text("Each of several intervals may be right with high probability, and yet it may be unlikely that all are. One"
         " remedy is to share out the probability of a miss.")

with doc.theorem("Bonferroni's intervals", label="bonferroni"):
    a, b = doc.vector("a b", p)
    doc.assume(Ne(a, 0), Ne(b, 0))
    k = doc.define("k", quantile(StudentT(n - p), 1 - alpha / 4))
    A = doc.define("A", (a.T @ beta_hat - a.T @ beta) / (s * sqrt(a.T @ G @ a)))
    B = doc.define("B", (b.T @ beta_hat - b.T @ beta) / (s * sqrt(b.T @ G @ b)))
    doc.state(Ge(Prob(All(Le(abs(A), k), Le(abs(B), k))), 1 - alpha), Gt(k, c))
    doc.text("By", ref(middle), ",", Eq(Prob(Gt(abs(A), k)), alpha / 2), "and", Eq(Prob(Gt(abs(B), k)), alpha / 2),
             ". To subtract both misses is to subtract their overlap twice, so")
    (doc.chain(Prob(All(Le(abs(A), k), Le(abs(B), k))))
        .eq(1 - Prob(Gt(abs(A), k)) - Prob(Gt(abs(B), k)) + Prob(All(Gt(abs(A), k), Gt(abs(B), k))))
        .ge(1 - alpha))
    doc.text("The price is a larger critical value, because", Gt(1 - alpha / 4, 1 - alpha / 2), ".")

doc.text("The other remedy is one region for all the coefficients, with the critical value")
f = doc.define("f", quantile(FDist(p, n - p), 1 - alpha))

with doc.theorem("The confidence ellipsoid", label="region") as region:
    doc.state(Eq(Prob(Le(norm(X @ (beta_hat - beta))**2, p * s**2 * f)), 1 - alpha))
    doc.text("The pivot is")
    doc.apply(ellipsoid)
    doc.text("and so")
    (doc.chain(Prob(Le(norm(X @ (beta_hat - beta))**2, p * s**2 * f)))
        .eq(Prob(Le(norm(X @ (beta_hat - beta))**2 / (p * s**2), f)))
        .eq(cdf(FDist(p, n - p), f))
        .eq(1 - alpha))

with doc.corollary("Scheffé's intervals", label="scheffe"):
    a = doc.vector("a", p)
    doc.assume(Ne(a, 0))
    doc.state(Ge(Prob(Le((a.T @ beta_hat - a.T @ beta)**2, p * f * s**2 * (a.T @ G @ a))), 1 - alpha))
    doc.text("The error of a combination is an inner product,",
             Eq(a.T @ beta_hat - a.T @ beta, (X @ G @ a).T @ (X @ (beta_hat - beta))), ", so by Cauchy and Schwarz")
    (doc.chain((a.T @ beta_hat - a.T @ beta)**2)
        .le(norm(X @ G @ a)**2 * norm(X @ (beta_hat - beta))**2)
        .eq((a.T @ G @ a) * norm(X @ (beta_hat - beta))**2))
    doc.text("The event of", ref(region), "thus lies inside ours:")
    (doc.chain(Prob(Le((a.T @ beta_hat - a.T @ beta)**2, p * f * s**2 * (a.T @ G @ a))))
        .ge(Prob(Le(norm(X @ (beta_hat - beta))**2, p * s**2 * f)))
        .eq(1 - alpha))

doc.text("That event does not involve the combination. So the promise holds for all combinations at once, even for one"
         " that was chosen after a look at the data.")

with doc.exercise("A bound on one side", marks=3):
    k = doc.define("k", quantile(StudentT(n - p), 1 - alpha))
    doc.state(Eq(Prob(Le(x_0.T @ beta, Y_hat_0 + k * s * sqrt(h_0))), 1 - alpha), Lt(k, c))
    (doc.chain(Prob(Le(x_0.T @ beta, Y_hat_0 + k * s * sqrt(h_0))))
        .eq(Prob(Ge((Y_hat_0 - x_0.T @ beta) / (s * sqrt(h_0)), -k)))
        .eq(1 - cdf(StudentT(n - p), -k))
        .eq(1 - alpha, why="by symmetry"))
    doc.text("All the probability of a miss is now in one tail, and", Lt(1 - alpha, 1 - alpha / 2), ".")

with doc.exercise("With one coefficient the ellipsoid is the interval", marks=2):
    doc.state(Eq(cdf(FDist(1, n - p), c**2), 1 - alpha))
    doc.text("The square of a t variable has this F law, so")
    doc.chain(cdf(FDist(1, n - p), c**2)).eq(cdf(StudentT(n - p), c) - cdf(StudentT(n - p), -c)).eq(1 - alpha)

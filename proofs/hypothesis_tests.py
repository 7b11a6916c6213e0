from linear_model import quadratic_forms
from restricted_least_squares import extra_sum_of_squares

from derive import *

doc = Handout("The t and F tests")

doc.section("Two independent ingredients")
doc.text(
    "A test compares an estimate with its own noise. To know how large that ratio can be by chance we need its law,",
    "and so in this chapter the errors are normal.")
model = LinearModel(doc, errors="normal")
n, p, X, Y, beta, eps, sigma = model.symbols
doc.text("The noise can be estimated only if some degrees of freedom are left over:")
doc.assume(model.more_rows_than_columns)
doc.text("From the least-squares estimator")
beta_hat = model.beta_hat
doc.text("we get the residuals and an estimate of", sigma, ",")
e = doc.define("e", Y - X @ beta_hat)
s = doc.define("s", sqrt(e.T @ e / (n - p)))
doc.text("and we abbreviate")
G = doc.define("G", inv(X.T @ X))
H = doc.define("H", X @ G @ X.T)

with doc.lemma("The estimate and the noise") as ingredients:
    doc.state(
        Dist(beta_hat, Normal(beta, sigma**2 * G)),
        Dist((n - p) * s**2 / sigma**2, ChiSquared(n - p)),
        Independent(beta_hat, s))
    doc.text("Both", beta_hat, "and", e, "are affine in the errors. For the first,")
    doc.chain(beta_hat).eq(beta + G @ X.T @ eps).dist(Normal(beta, sigma**2 * G))
    doc.text(
        "For the second,", Eq(e, (I(n) - H) @ eps), ", and", I(n) - H, "is a projection with",
        Eq(tr(I(n) - H), n - p), ". So")
    doc.apply(
        quadratic_forms, z=eps / sigma, A=I(n) - H, shows=Dist(eps.T @ (I(n) - H) @ eps / sigma**2, ChiSquared(n - p)))
    doc.text("and the left side is", Eq(e.T @ e / sigma**2, (n - p) * s**2 / sigma**2), ".")
    doc.text("Finally, the estimator and the residuals are jointly normal, and uncorrelated:")
    doc.chain(Cov(beta_hat, e)).eq(sigma**2 * G @ X.T @ (I(n) - H)).eq(0)
    doc.text("Hence", Independent(beta_hat, e), ", and", s, "is a function of", e, "alone.")

doc.section("One linear combination")
doc.text(
    "A single coefficient, a difference of two, and the mean response at a given point all have the form of an inner",
    "product with", beta, ". If", sigma, "were known we would standardise the estimate and use the normal law.",
    "Putting", s, "in its place makes the tails heavier, by an amount that we can state exactly.")

with doc.theorem("The t statistic") as t_statistic:
    a = doc.vector("a", p)
    doc.assume(Ne(a, 0))
    doc.state(Dist((a.T @ beta_hat - a.T @ beta) / (s * sqrt(a.T @ G @ a)), StudentT(n - p)))
    doc.text("As", G, "is positive definite,", Gt(a.T @ G @ a, 0), ". So we may put")
    Z = doc.define("Z", (a.T @ beta_hat - a.T @ beta) / (sigma * sqrt(a.T @ G @ a)))
    U = doc.define("U", (n - p) * s**2 / sigma**2)
    doc.text(
        "From", ref(ingredients), "we have", Dist(Z, Normal(0, 1)), "and", Dist(U, ChiSquared(n - p)), ", and",
        Independent(Z, U), ". The unknown", sigma, "cancels in their ratio:")
    (doc.chain((a.T @ beta_hat - a.T @ beta) / (s * sqrt(a.T @ G @ a)))
        .eq(Z / sqrt(U / (n - p)))
        .dist(StudentT(n - p), why="by the definition of the t law"))

with doc.corollary("One coefficient") as t_coefficient:
    j = model.j
    doc.state(Dist((beta_hat[j] - beta[j]) / (s * sqrt(G[j, j])), StudentT(n - p)))
    doc.text("One coefficient is picked out by a column of the identity,")
    u = doc.define("u", I(p)[:, j])
    doc.text("for which", Eq(u.T @ beta, beta[j]), "and", Eq(u.T @ G @ u, G[j, j]), ". So the claim is")
    doc.apply(t_statistic, a=u)

doc.text(
    "The denominator is the standard error that regression software prints beside each coefficient. The law involves",
    "nothing unknown, so its quantiles give both a test of any proposed value and a confidence interval.")
alpha = doc.scalar("alpha", positive=True, meaning="the level of a test")
doc.assume(Lt(alpha, 1))

with doc.corollary("The interval for a coefficient"):
    j = model.j
    c = doc.define("c", quantile(StudentT(n - p), 1 - alpha / 2))
    doc.state(Eq(Prob(Le(abs(beta_hat[j] - beta[j]), c * s * sqrt(G[j, j]))), 1 - alpha))
    (doc.chain(Prob(Le(abs(beta_hat[j] - beta[j]), c * s * sqrt(G[j, j]))))
        .eq(cdf(StudentT(n - p), c) - cdf(StudentT(n - p), -c), why=("by", ref(t_coefficient)))
        .eq(1 - alpha, why="by symmetry"))

doc.section("The general linear hypothesis")
q = doc.dims("q", meaning="the number of restrictions")
C = doc.matrix("C", q, p, meaning="the left sides of the restrictions")
d = doc.vector("d", q, meaning="the right sides of the restrictions")
doc.text(
    "Several t tests do not make a test of several claims, for their errors accumulate and their statistics are",
    "correlated. We want to test at once whether", C @ beta, "equals", d, ".")
doc.assume(FullRowRank(C))
doc.text(
    "We measure the squared distance from", C @ beta_hat, "to", d,
    "in the metric of its own variance, and compare it with the noise:")
V = doc.define("V", C @ G @ C.T)
Q = doc.define("Q", (C @ beta_hat - d).T @ inv(V) @ (C @ beta_hat - d))
F = doc.define("F", (Q / q) / s**2, label="F")

with doc.lemma("The law of the numerator") as numerator:
    lam = doc.define("lambda", (C @ beta - d).T @ inv(V) @ (C @ beta - d) / sigma**2)
    doc.state(Dist(Q / sigma**2, ChiSquared(q, lam)), Eq(E(Q / q), sigma**2 * (1 + lam / q)))
    doc.text("By", ref(ingredients), ",")
    doc.claim(Dist(C @ beta_hat - d, Normal(C @ beta - d, sigma**2 * V)))
    doc.text("Undo the correlations with the square root of", V, ":")
    z = doc.define("z", inv(sqrt(V)) @ (C @ beta_hat - d) / sigma)
    doc.text(
        "Then", Dist(z, Normal(inv(sqrt(V)) @ (C @ beta - d) / sigma, I(q))), ", and", lam,
        "is the squared length of its mean. So")
    doc.chain(Q / sigma**2).eq(z.T @ z).dist(ChiSquared(q, lam))
    doc.text("and the mean of this law is", Eq(E(Q / sigma**2), q + lam), ".")

doc.text(
    "The denominator of", F, "estimates", sigma**2, "in any case. The numerator does so when the hypothesis is true,",
    "and estimates something larger when it is false. So only large values of", F, "count against the hypothesis.")

with doc.theorem("The F test") as f_test:
    doc.assume(Eq(C @ beta, d))
    doc.state(Dist(F, FDist(q, n - p)))
    doc.text(
        "Under the hypothesis the noncentrality is zero, and", ref(numerator), "gives",
        Dist(Q / sigma**2, ChiSquared(q)), ". The numerator is a function of", beta_hat, "alone, so", Independent(Q, s),
        ". Hence")
    (doc.chain(F)
        .eq((bracket(Q / sigma**2) / q) / (bracket((n - p) * s**2 / sigma**2) / (n - p)))
        .dist(FDist(q, n - p), why="by the definition of the F law"))

doc.text("The statistic can also be read from the residual sum of squares,")
RSS = model.RSS

with doc.theorem("F compares two fits") as two_fits:
    beta_tilde = doc.define("beta_tilde", beta_hat - G @ C.T @ inv(V) @ (C @ beta_hat - d))
    doc.state(Eq(F, ((RSS(beta_tilde) - RSS(beta_hat)) / q) / (RSS(beta_hat) / (n - p))))
    doc.text("The estimator", beta_tilde, "is least squares under the hypothesis, and imposing it costs")
    doc.apply(extra_sum_of_squares)
    doc.text("This is", Q, ". For the denominator,", Eq(s**2, RSS(beta_hat) / (n - p)), ".")

doc.text(
    "In practice, then, one fits the model with and without the restrictions, and asks whether the loss of fit for",
    "each restriction is large beside the variance of the errors.")

with doc.theorem("For one restriction, the two tests agree") as t_squared:
    a = doc.vector("a", p)
    doc.assume(Ne(a, 0))
    T = doc.define("T", (a.T @ beta_hat - a.T @ beta) / (s * sqrt(a.T @ G @ a)))
    doc.state(Dist(T**2, FDist(1, n - p)))
    doc.text("The square of", T, "is the statistic", ref("F"), "of the true hypothesis whose only row is", a.T, ":")
    (doc.chain(T**2)
        .eq((a.T @ beta_hat - a.T @ beta)**2 / (s**2 * (a.T @ G @ a)))
        .eq((a.T @ beta_hat - a.T @ beta).T @ inv(a.T @ G @ a) @ (a.T @ beta_hat - a.T @ beta) / s**2)
        .dist(FDist(1, n - p), why=("by", ref(f_test))))

with doc.corollary("The confidence ellipsoid") as ellipsoid:
    doc.state(Dist(norm(X @ (beta_hat - beta))**2 / (p * s**2), FDist(p, n - p)))
    doc.text("Restrict every coefficient to its true value, with", I(p), "for", C, "and", beta, "for", d, ":")
    doc.apply(
        f_test, C=I(p), d=beta,
        shows=Dist((beta_hat - beta).T @ inv(G) @ (beta_hat - beta) / (p * s**2), FDist(p, n - p)))
    doc.text("The matrix in the middle is", Eq(inv(G), X.T @ X), ".")

doc.text(
    "The values of", beta, "at which this ratio stays below a quantile of the F law fill an ellipsoid around", beta_hat,
    ". It is longest in the directions in which the design varies least, and it holds the truth with the probability")
doc.claim(Eq(Prob(Le(norm(X @ (beta_hat - beta))**2 / (p * s**2), quantile(FDist(p, n - p), 1 - alpha))), 1 - alpha))

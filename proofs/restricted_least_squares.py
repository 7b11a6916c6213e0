from gauss_markov import moments

from derive import *

doc = Handout("Restricted least squares")

doc.section("Fitting under linear restrictions")
doc.text(
    "Theory often says something about the coefficients before any data are seen: that two are equal, that several",
    "are zero, that they add up to one. This chapter finds the best fit that respects such claims, and asks what we",
    "gain when they are true and lose when they are false.")
model = LinearModel(doc)
n, p, X, Y, beta, eps, sigma = model.symbols
q = doc.dims("q", meaning="the number of restrictions")
C = doc.matrix("C", q, p, meaning="the left sides of the restrictions")
d = doc.vector("d", q, meaning="the right sides of the restrictions")
doc.text(
    "The restrictions ask that", C @ beta, "be equal to a known column", d,
    ", with one row for each claim. No row should repeat or contradict the others.")
doc.assume(FullRowRank(C))
doc.text("Without the restrictions, we would minimise")
RSS, b = model.RSS, model.b
doc.text("and find")
beta_hat = model.beta_hat
doc.text(
    "Two matrices will recur. Up to the factor", sigma**2, ", they are the variances of", beta_hat, "and", C @ beta_hat,
    ":")
G = doc.define("G", inv(X.T @ X))
V = doc.define("V", C @ G @ C.T)

with doc.lemma("The restrictions can be solved for") as solvable:
    doc.state(Gt(V, 0))
    doc.text("It is a Gram matrix,")
    doc.chain(V).eq(C @ G @ X.T @ X @ G @ C.T).eq((X @ G @ C.T).T @ bracket(X @ G @ C.T))
    doc.text("and", FullColumnRank(X @ G @ C.T), ", as each of its three factors does.")

doc.text("The restricted estimator corrects", beta_hat, "in proportion to the amount by which it misses:")
K = doc.define("K", G @ C.T @ inv(V), label="gain")
beta_tilde = doc.define("beta_tilde", beta_hat - K @ (C @ beta_hat - d), label="restricted")

with doc.theorem("Lagrange's conditions") as lagrange:
    lam = doc.define("lambda", inv(V) @ (C @ beta_hat - d))
    doc.state(Eq(C @ beta_tilde, d), Eq(X.T @ (Y - X @ beta_tilde), C.T @ lam))
    doc.text("Since", Eq(C @ K, I(q)), ", the correction is just large enough:")
    doc.chain(C @ beta_tilde).eq(C @ beta_hat - bracket(C @ beta_hat - d)).eq(d)
    doc.text("The residuals are no longer orthogonal to the design. Instead,")
    (doc.chain(X.T @ (Y - X @ beta_tilde))
        .eq(X.T @ (Y - X @ beta_hat) + X.T @ X @ K @ (C @ beta_hat - d), why=("by", ref("restricted")))
        .eq(X.T @ X @ G @ C.T @ lam, why="the normal equations")
        .eq(C.T @ lam))

doc.text(
    "So the gradient of", RSS, "at", beta_tilde, "is a combination of the rows of", C,
    ": it is perpendicular to every direction in which the restrictions let us move. That is enough for a minimum.")

with doc.theorem("The restricted minimum") as restricted_minimum:
    doc.assume(Eq(C @ b, d))
    doc.state(Ge(RSS(b), RSS(beta_tilde)), Iff(Eq(RSS(b), RSS(beta_tilde)), Eq(b, beta_tilde)))
    doc.text("Both", b, "and", beta_tilde, "meet the restrictions, so by", ref(lagrange), ",")
    (doc.chain((beta_tilde - b).T @ X.T @ (Y - X @ beta_tilde))
        .eq((C @ beta_tilde - C @ b).T @ inv(V) @ (C @ beta_hat - d))
        .eq(0))
    doc.text("This is the cross term in")
    (doc.chain(RSS(b))
        .eq(norm(bracket(Y - X @ beta_tilde) + X @ (beta_tilde - b))**2)
        .eq(RSS(beta_tilde) + norm(X @ (beta_tilde - b))**2)
        .ge(RSS(beta_tilde)))
    doc.text("The design has full column rank, so the minimum is attained only once:")
    doc.given(Eq(RSS(b), RSS(beta_tilde))).iff(Eq(X @ (beta_tilde - b), 0)).iff(Eq(b, beta_tilde))

with doc.theorem("What the restrictions cost in fit") as extra_sum_of_squares:
    doc.state(Eq(RSS(beta_tilde) - RSS(beta_hat), (C @ beta_hat - d).T @ inv(V) @ (C @ beta_hat - d)))
    doc.text("First note that")
    (doc.chain(K.T @ X.T @ X @ K)
        .eq(inv(V) @ bracket(C @ G @ C.T) @ inv(V), why=("by", ref("gain")))
        .eq(inv(V), label="gain-squared"))
    doc.text("The unrestricted residuals are orthogonal to the design, and so")
    (doc.chain(RSS(beta_tilde) - RSS(beta_hat))
        .eq(norm(X @ (beta_hat - beta_tilde))**2)
        .eq((C @ beta_hat - d).T @ K.T @ X.T @ X @ K @ (C @ beta_hat - d), why=("by", ref("restricted")))
        .eq((C @ beta_hat - d).T @ inv(V) @ (C @ beta_hat - d), why=("by", ref("gain-squared"))))

doc.text("The right side needs only the unrestricted fit. It will be the numerator of the F statistic.")

doc.section("Bias and variance")
doc.text("We know the moments of the unrestricted estimator:")
doc.apply(moments)
doc.text("We have not assumed that the true coefficients obey the restrictions. They miss by")
delta = doc.define("delta", C @ beta - d)

with doc.theorem("False restrictions cause bias") as restricted_mean:
    doc.state(Eq(E(beta_tilde), beta - K @ delta), Iff(Eq(E(beta_tilde), beta), Eq(C @ beta, d)))
    doc.text("Take means in", ref("restricted"), ":")
    (doc.chain(E(beta_tilde))
        .eq(E(beta_hat) - K @ (C @ E(beta_hat) - d))
        .eq(beta - K @ delta, why=(beta_hat, "is unbiased")))
    doc.text("As", C @ K, "is the identity, no nonzero", delta, "is lost on multiplying by", K, ":")
    doc.given(Eq(E(beta_tilde), beta)).iff(Eq(K @ delta, 0)).iff(Eq(C @ beta, d))

with doc.theorem("Any restrictions reduce the variance") as restricted_variance:
    doc.state(Eq(Var(beta_tilde), sigma**2 * (G - K @ V @ K.T)), Le(Var(beta_tilde), Var(beta_hat)))
    doc.text("Apart from a constant,", beta_tilde, "is", (I(p) - K @ C) @ beta_hat, ". Hence")
    (doc.chain(Var(beta_tilde))
        .eq(sigma**2 * (I(p) - K @ C) @ G @ (I(p) - K @ C).T)
        .eq(sigma**2 * (G - K @ C @ G - G @ C.T @ K.T + K @ V @ K.T), why="multiply out")
        .eq(sigma**2 * (G - K @ V @ K.T), why=("since", Eq(G @ C.T, K @ V)))
        .le(sigma**2 * G, why=("by", ref(solvable)))
        .eq(Var(beta_hat)))

doc.text(
    "The variance falls whether or not the restrictions are true, so there is a trade to be made. To weigh its two",
    "sides, measure an estimator by the expected squared distance of its fitted values from the true means.")

with doc.theorem("When false restrictions still pay") as restricted_risk:
    doc.state(Eq(
        E(norm(X @ (beta_tilde - beta))**2) - E(norm(X @ (beta_hat - beta))**2),
        delta.T @ inv(V) @ delta - q * sigma**2))
    doc.text("The unrestricted estimator has no bias, and its variance costs")
    doc.chain(E(norm(X @ (beta_hat - beta))**2)).eq(tr(X @ Var(beta_hat) @ X.T)).eq(p * sigma**2)
    doc.text(
        "The restricted one saves", Eq(tr(X @ K @ V @ K.T @ X.T), q), "of these", p, "units, by", ref("gain-squared"),
        ", but it pays for its bias:")
    (doc.chain(E(norm(X @ (beta_tilde - beta))**2))
        .eq(tr(X @ Var(beta_tilde) @ X.T) + norm(X @ K @ delta)**2, why="variance and squared bias")
        .eq((p - q) * sigma**2 + delta.T @ inv(V) @ delta))

doc.text(
    "Each restriction saves", sigma**2, ". Restrictions that are false, but by less than the noise in",
    C @ beta_hat, ", are worth imposing: this is the simplest argument for preferring a small model.")

from gauss_markov import matrix_form

from derive import *

doc = Handout("Generalised least squares")

doc.section("Errors that are correlated, or of unequal size")
doc.text("Readings taken one after another tend to err in the same direction, and an average of many readings is more"
         " precise than an average of few. To allow for both, we let the errors have any variance matrix that is known"
         " up to a factor.")
model = LinearModel(doc, assume=False)
n, p, X, Y, beta, eps, sigma = model.symbols
Omega = doc.matrix("Omega", n, n, meaning="the variance of the errors, up to a factor")
doc.assume(model.equation, Eq(E(eps), 0), Eq(Var(eps), sigma**2 * Omega), PositiveDefinite(Omega), model.full_rank)
doc.text("Nothing stops us from ignoring", Omega, "and using ordinary least squares:")
beta_hat = model.beta_hat

with doc.theorem("Ordinary least squares under a general variance", label="ordinary"):
    doc.state(Eq(E(beta_hat), beta),
              Eq(Var(beta_hat), sigma**2 * inv(X.T @ X) @ X.T @ Omega @ X @ inv(X.T @ X)))
    doc.text("The mean does not involve the variance of the errors:")
    (doc.chain(E(beta_hat))
        .eq(inv(X.T @ X) @ X.T @ (X @ beta + E(eps)), why="linearity")
        .eq(beta, why="the errors have mean zero"))
    doc.text("The variance does:")
    (doc.chain(Var(beta_hat))
        .eq(inv(X.T @ X) @ X.T @ Var(Y) @ X @ inv(X.T @ X), why="variance of a linear map")
        .eq(sigma**2 * inv(X.T @ X) @ X.T @ Omega @ X @ inv(X.T @ X)))

doc.text("So the estimates are still right on average, but the familiar", sigma**2 * inv(X.T @ X),
         "is no longer their variance, and the Gauss–Markov theorem no longer says that they are the best.")

doc.section("Whitening")
doc.text("Rather than build a new theory, we transform the data until the old one applies. A positive definite matrix"
         " has a positive definite square root, so we may put")
W = doc.define("W", inv(sqrt(Omega)), meaning="the whitening matrix")

with doc.lemma("The whitening matrix", label="whitening"):
    doc.state(Eq(W.T @ W, inv(Omega)), Eq(W @ Omega @ W.T, I(n)))
    doc.text("The root is symmetric, and so is its inverse. Hence")
    doc.chain(W.T @ W).eq(inv(sqrt(Omega) @ sqrt(Omega))).eq(inv(Omega))
    doc.text("and")
    doc.chain(W @ Omega @ W.T).eq(inv(sqrt(Omega)) @ sqrt(Omega) @ sqrt(Omega) @ inv(sqrt(Omega))).eq(I(n))

doc.text("Now multiply every part of the model by", W, ":")
Y_w = doc.define("Y_w", W @ Y, meaning="the whitened response")
X_w = doc.define("X_w", W @ X, meaning="the whitened design")
eps_w = doc.define("epsilon_w", W @ eps, meaning="the whitened errors")

with doc.theorem("The whitened model is an ordinary one", label="whitened") as whitened:
    doc.state(Eq(Y_w, X_w @ beta + eps_w), Eq(E(eps_w), 0), Eq(Var(eps_w), sigma**2 * I(n)), FullColumnRank(X_w))
    doc.text("The coefficients are the same as before, since")
    doc.chain(Y_w).eq(W @ (X @ beta + eps)).eq(X_w @ beta + eps_w)
    doc.text("The new errors have mean", Eq(W @ E(eps), 0), "and variance")
    (doc.chain(Var(eps_w))
        .eq(W @ Var(eps) @ W.T)
        .eq(sigma**2 * W @ Omega @ W.T)
        .eq(sigma**2 * I(n), why=("by", ref("whitening"))))
    doc.text("Finally", Invertible(W), ", so multiplying by it loses no rank.")

doc.section("The estimator")
doc.text("By", ref("whitening"), "we have", Eq(X_w.T @ X_w, X.T @ inv(Omega) @ X), ", so that",
         PositiveDefinite(X.T @ inv(Omega) @ X), ". The generalised least-squares estimator is")
beta_gls = doc.define("beta_hat_GLS", inv(X.T @ inv(Omega) @ X) @ X.T @ inv(Omega) @ Y, label="gls",
                        meaning="the generalised least-squares estimator")
doc.text("It comes with its own measure of misfit, which discounts a residual in the directions where the errors are"
         " large:")
b = model.b
Q = doc.function("Q", b, (Y - X @ b).T @ inv(Omega) @ (Y - X @ b), meaning="the generalised sum of squares")

with doc.theorem("Least squares on the whitened data", label="criterion"):
    doc.state(Eq(beta_gls, inv(X_w.T @ X_w) @ X_w.T @ Y_w), Minimises(beta_gls, Q))
    doc.text("Undo the abbreviations:")
    (doc.chain(inv(X_w.T @ X_w) @ X_w.T @ Y_w)
        .eq(inv(X.T @ W.T @ W @ X) @ X.T @ W.T @ W @ Y)
        .eq(beta_gls, why=("by", ref("whitening"))))
    doc.text("Multiplying", ref("gls"), "by", X.T @ inv(Omega) @ X, "gives the generalised normal equations")
    doc.claim(Eq(X.T @ inv(Omega) @ (Y - X @ beta_gls), 0), label="normal")
    doc.text("Write", Eq(Y - X @ b, bracket(Y - X @ beta_gls) + X @ (beta_gls - b)), "and expand. Then")
    (doc.chain(Q(b))
        .eq(Q(beta_gls) + (beta_gls - b).T @ X.T @ inv(Omega) @ X @ (beta_gls - b),
            why=("no cross term, by", ref("normal")))
        .ge(Q(beta_gls)))

with doc.theorem("Mean and variance", label="moments") as moments:
    doc.state(Eq(E(beta_gls), beta), Eq(Var(beta_gls), sigma**2 * inv(X.T @ inv(Omega) @ X)))
    doc.text("Substituting the model in", ref("gls"), "leaves")
    doc.claim(Eq(beta_gls, beta + inv(X.T @ inv(Omega) @ X) @ X.T @ inv(Omega) @ eps))
    doc.text("The second term has mean zero, and in the whitened letters its variance is")
    (doc.chain(Var(beta_gls))
        .eq(inv(X_w.T @ X_w) @ X_w.T @ Var(eps_w) @ X_w @ inv(X_w.T @ X_w))
        .eq(sigma**2 * inv(X_w.T @ X_w), why=("by", ref("whitened")))
        .eq(sigma**2 * inv(X.T @ inv(Omega) @ X)))

doc.section("Aitken's theorem")
doc.text("Whitening can be undone, so the estimators that are linear in", Y, "are exactly those that are linear in",
         Y_w, ". Whatever is best among the second kind is best among the first.")

with doc.theorem("Aitken", label="aitken") as aitken:
    C = doc.matrix("C", p, n)
    doc.assume(ForAll(beta, Eq(E(C @ Y), beta)))
    doc.state(Ge(Var(C @ Y), Var(beta_gls)))
    doc.text("To be unbiased whatever the coefficients are, the estimator must have", Eq(C @ X, I(p)), ". Put")
    C_w = doc.define("C_w", C @ sqrt(Omega))
    doc.text("Then", Eq(C_w @ Y_w, C @ Y), "and", Eq(C_w @ X_w, I(p)), ", so this is a linear unbiased estimator in"
             " the whitened model, and we may apply", ref(matrix_form), ":")
    doc.apply(matrix_form, X=X_w, Y=Y_w, epsilon=eps_w, C=C_w, why=("in the model of", ref("whitened")))
    doc.text("By", ref("criterion"), "the right side is the variance of", beta_gls, ".")

doc.text("Ordinary least squares is one such competitor. We can say exactly how much it loses.")

with doc.corollary("The price of ignoring the variance", label="price"):
    doc.state(Eq(Var(beta_hat) - Var(beta_gls), Var(beta_hat - beta_gls)), Ge(Var(beta_hat), Var(beta_gls)))
    doc.text("The covariance of the two estimators is the variance of the better one:")
    (doc.chain(Cov(beta_hat, beta_gls))
        .eq(inv(X.T @ X) @ X.T @ Var(Y) @ inv(Omega) @ X @ inv(X.T @ inv(Omega) @ X))
        .eq(sigma**2 * inv(X.T @ X) @ X.T @ X @ inv(X.T @ inv(Omega) @ X), why=(Omega, "cancels"))
        .eq(Var(beta_gls), why=("by", ref("moments"))))
    doc.text("Therefore")
    (doc.chain(Var(beta_hat - beta_gls))
        .eq(Var(beta_hat) - Cov(beta_hat, beta_gls) - Cov(beta_gls, beta_hat) + Var(beta_gls))
        .eq(Var(beta_hat) - Var(beta_gls)))
    doc.text("and a variance matrix is positive semidefinite.")

doc.text("Sometimes it loses nothing. That happens when", Omega, "carries the column space of", X, "into itself, as it"
         " does when the model has an intercept and all pairs of errors are equally correlated.")

with doc.theorem("When the two estimators agree", label="agree"):
    B = doc.matrix("B", p, p)
    doc.assume(Eq(Omega @ X, X @ B))
    doc.state(Eq(beta_hat, beta_gls))
    doc.text("The generalised residuals satisfy the ordinary normal equations:")
    (doc.chain(X.T @ (Y - X @ beta_gls))
        .eq((Omega @ X).T @ inv(Omega) @ (Y - X @ beta_gls))
        .eq(B.T @ X.T @ inv(Omega) @ (Y - X @ beta_gls), why="the hypothesis")
        .eq(0, why=("by", ref("normal"))))
    doc.text("and those have only one solution.")

doc.section("Estimating the scale")
doc.text("The factor", sigma**2, "is estimated from the whitened residuals. Their projection matrix is")
M = doc.define("M", I(n) - X_w @ inv(X_w.T @ X_w) @ X_w.T, meaning="the projection on the whitened residuals")

with doc.theorem("An unbiased estimator of the scale", label="scale"):
    doc.assume(model.more_rows_than_columns)
    doc.state(Eq(E(Q(beta_gls) / (n - p)), sigma**2))
    doc.text("We have", Eq(W @ (Y - X @ beta_gls), M @ eps_w), ", where", All(Symmetric(M), Idempotent(M)), ". So")
    (doc.chain(E(Q(beta_gls)))
        .eq(E(eps_w.T @ M @ eps_w))
        .eq(tr(M @ Var(eps_w)), why="mean of a quadratic form")
        .eq(sigma**2 * (n - tr(inv(X_w.T @ X_w) @ X_w.T @ X_w)), why="the trace is cyclic")
        .eq(sigma**2 * (n - p)))

doc.section("Weighted least squares")
doc.text("The commonest case is that of uncorrelated errors whose variances are inversely proportional to known"
         " weights, such as the numbers of readings behind a set of averages.")

with doc.corollary("Weights", label="weights"):
    w = doc.vector("w", n)
    i = model.i
    doc.assume(Eq(inv(Omega), diag(w)))
    doc.state(Eq(Q(b), Sum(w[i] * (Y[i] - X[i, :] @ b)**2, i)),
              Eq(beta_gls, inv(Sum(w[i] * X[i, :].T @ X[i, :], i)) @ Sum(w[i] * X[i, :].T * Y[i], i)))
    doc.text("A diagonal matrix between two factors pairs each row with itself:")
    doc.chain(Q(b)).eq((Y - X @ b).T @ diag(w) @ (Y - X @ b)).eq(Sum(w[i] * (Y[i] - X[i, :] @ b)**2, i))
    doc.text("In the same way the two factors of", ref("gls"), "are")
    doc.claim(Eq(X.T @ inv(Omega) @ X, Sum(w[i] * X[i, :].T @ X[i, :], i)))
    doc.claim(Eq(X.T @ inv(Omega) @ Y, Sum(w[i] * X[i, :].T * Y[i], i)))

doc.text("All of this needs", Omega, "to be known. If it is estimated from the same data, the estimator is no longer"
         " linear in", Y, ", and our formula for its variance is at best an approximation.")

from derive import *

doc = Handout("Mixed models")

doc.section("Random effects")
doc.text("Pupils in one school, or readings from one patient, share something that we do not observe. A mixed model"
         " gives each group an effect of its own, and treats these effects as draws from a population. It is written"
         " in two stages: the response given the effects, and then the effects.")
n, p, q = doc.dims("n p q")
X = doc.matrix("X", n, p, meaning="the design of the fixed effects")
Z = doc.matrix("Z", n, q, meaning="the design of the random effects")
beta = doc.vector("beta", p, meaning="the fixed effects")
u = doc.random("u", q, meaning="the random effects")
y = doc.random("y", n, meaning="the response")
D = doc.matrix("D", q, q, meaning="the variance of the random effects")
R = doc.matrix("R", n, n, meaning="the variance within groups")
doc.assume(PositiveDefinite(D), PositiveDefinite(R), FullColumnRank(X))
doc.assume(Eq(E(u), 0), Eq(Var(u), D), Eq(E(y, given=u), X @ beta + Z @ u), Eq(Var(y, given=u), R))
V = doc.define("V", Z @ D @ Z.T + R, meaning="the marginal variance")

with doc.theorem("The marginal model", label="marginal"):
    doc.state(Eq(E(y), X @ beta), Eq(Var(y), V), Eq(Cov(u, y), D @ Z.T))
    doc.chain(E(y)).eq(E(X @ beta + Z @ u), why="iterated means").eq(X @ beta)
    (doc.chain(Var(y))
        .eq(Var(E(y, given=u)) + E(Var(y, given=u)), why="total variance")
        .eq(Z @ Var(u) @ Z.T + R)
        .eq(V))
    doc.chain(Cov(u, y)).eq(Cov(u, E(y, given=u))).eq(Var(u) @ Z.T).eq(D @ Z.T)

doc.text("Seen from outside, this is a linear model with correlated errors, and generalised least squares applies.")
W = doc.define("W", inv(X.T @ inv(V) @ X))
beta_hat = doc.define("beta_hat", W @ X.T @ inv(V) @ y, meaning="the estimator of the fixed effects")

with doc.corollary("The fixed effects", label="fixed"):
    doc.state(Eq(E(beta_hat), beta), Eq(Var(beta_hat), W))
    doc.chain(E(beta_hat)).eq(W @ X.T @ inv(V) @ X @ beta, why=("by", ref("marginal"))).eq(beta)
    doc.chain(Var(beta_hat)).eq(W @ X.T @ inv(V) @ V @ inv(V) @ X @ W).eq(W)

doc.section("Predicting the effects")
doc.text("The random effects are not parameters, so we speak of predicting them. We regress them on what the fixed"
         " effects leave over:")
P = doc.define("P", inv(V) - inv(V) @ X @ W @ X.T @ inv(V))
u_hat = doc.define("u_hat", D @ Z.T @ inv(V) @ (y - X @ beta_hat), meaning="the predicted effects")

with doc.lemma("The error of prediction", label="error"):
    doc.state(Eq(E(u_hat - u), 0), Eq(Var(u_hat - u), D - D @ Z.T @ P @ Z @ D))
    doc.text("Here", Eq(u_hat, D @ Z.T @ P @ y), ", with", Eq(P @ X, 0), "and", Eq(P @ V @ P, P), ". So")
    doc.chain(E(u_hat - u)).eq(D @ Z.T @ P @ X @ beta).eq(0)
    (doc.chain(Var(u_hat - u))
        .eq(D @ Z.T @ P @ V @ P @ Z @ D - 2 * D @ Z.T @ P @ Z @ D + D, why=("by", ref("marginal")))
        .eq(D - D @ Z.T @ P @ Z @ D))

with doc.theorem("The best linear unbiased predictor", label="blup"):
    doc.text("A linear predictor has mean zero whatever the fixed effects just when its weights annihilate"
             " their design.")
    L = doc.matrix("L", q, n, meaning="the weights of a rival predictor")
    doc.assume(Eq(L @ X, 0))
    doc.state(Ge(Var(L @ y - u), Var(u_hat - u)))
    K = doc.define("K", L - D @ Z.T @ P)
    doc.text("Then", Eq(K @ X, 0), ", so that", Eq(K @ V @ P, K), ", and the difference of the two predictors is"
             " uncorrelated with the error of ours:")
    doc.chain(Cov(K @ y, u_hat - u)).eq(K @ V @ P @ Z @ D - K @ Z @ D).eq(0)
    doc.chain(Var(L @ y - u)).eq(Var(u_hat - u) + K @ V @ K.T).ge(Var(u_hat - u))

doc.text("These formulas invert a matrix with a row for each observation. The same answers solve a system with a row"
         " for each effect, in which only", R, "and", D, "are inverted, and those are usually diagonal.")

with doc.theorem("Henderson's equations", label="henderson"):
    doc.state(Eq(block([[X.T @ inv(R) @ X, X.T @ inv(R) @ Z], [Z.T @ inv(R) @ X, Z.T @ inv(R) @ Z + inv(D)]])
                 @ block([[beta_hat], [u_hat]]),
                 block([[X.T @ inv(R) @ y], [Z.T @ inv(R) @ y]])))
    doc.text("What neither kind of effect explains is")
    (doc.chain(y - X @ beta_hat - Z @ u_hat)
        .eq((V - Z @ D @ Z.T) @ inv(V) @ (y - X @ beta_hat))
        .eq(R @ P @ y, label="left"))
    doc.text("With", ref("left"), ", the two rows of the system read")
    doc.chain(X.T @ inv(R) @ (y - X @ beta_hat - Z @ u_hat)).eq(X.T @ P @ y).eq(0)
    doc.chain(Z.T @ inv(R) @ (y - X @ beta_hat - Z @ u_hat)).eq(Z.T @ P @ y).eq(inv(D) @ u_hat)

with doc.exercise("Shrinkage", marks=3):
    doc.state(Le(Var(u_hat), Var(u)))
    doc.text("By", ref("error"), ", the two variances differ by that of the error:")
    doc.chain(Var(u) - Var(u_hat)).eq(D - D @ Z.T @ P @ Z @ D).eq(Var(u_hat - u)).ge(0)

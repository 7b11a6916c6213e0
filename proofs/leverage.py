from derive import *

doc = Handout("Leverage and leave-one-out")

doc.section("Leverage")
doc.text(
    "Least squares gives every observation the same weight, but not the same influence. A single point, far from the",
    "others, can decide a slope by itself. This chapter finds such points, and works out what deleting one would do.")
model = LinearModel(doc)
n, p, X, Y, beta, eps, sigma = model.symbols
i, k = doc.index("i k", 1, n)
doc.text("The estimator, the hat matrix and the residuals are built from one inverse,")
G = doc.define("G", inv(X.T @ X))
beta_hat = doc.define("beta_hat", G @ X.T @ Y)
H = doc.define("H", X @ G @ X.T)
e = doc.define("e", Y - X @ beta_hat)
doc.text("and the fitted values are", H @ Y, ". The weight of a response in its own fitted value is its leverage,")
h = doc.define("h", H[i, i], meaning="the leverage of an observation")
doc.text("It depends on the design alone. If we write the predictors of one observation as the column")
x = doc.define("x", X[i, :].T)
doc.text("then", Eq(h, x.T @ G @ x), ", a squared distance from the origin in the metric of the design.")

with doc.theorem("The range of the leverages") as leverage_range:
    doc.state(Ge(h, 0), Le(h, 1), Eq(Sum(h, i), p))
    doc.text("The hat matrix is symmetric and idempotent, so a diagonal entry is the sum of squares of its row:")
    doc.chain(h).eq((H @ H.T)[i, i]).eq(Sum(H[i, k]**2, k)).ge(0)
    doc.text("The same is true of", I(n) - H, ":")
    doc.chain(1 - h).eq(Sum((I(n) - H)[i, k]**2, k)).ge(0)
    doc.text("The sum of the diagonal is the trace:")
    doc.chain(Sum(h, i)).eq(tr(X @ G @ X.T)).eq(tr(G @ X.T @ X), why="rotate the factors").eq(p)

doc.text("The average leverage is therefore", p / n, ", and a point with two or three times as much deserves a look.")

with doc.theorem("High leverage means a small residual") as residual_variance:
    doc.state(Eq(Var(e[i]), sigma**2 * (1 - h)))
    doc.text("The residuals are", Eq(e, (I(n) - H) @ Y), ", so")
    (doc.chain(Var(e[i]))
        .eq(((I(n) - H) @ Var(Y) @ (I(n) - H).T)[i, i])
        .eq(sigma**2 * (I(n) - H)[i, i], why="symmetric and idempotent")
        .eq(sigma**2 * (1 - h)))

doc.text(
    "A point of high leverage pulls the fit towards itself, and so its residual is small even if its response is",
    "wrong. The honest way to judge it is by a fit in which it takes no part.")

doc.section("Deleting an observation")
doc.text("We need an observation to spare, and none may be indispensable:")
doc.assume(Gt(n, p), Lt(h, 1))
X_i, Y_i = without_row(X, i), without_row(Y, i)
doc.text("Write", X_i, "and", Y_i, "for the design and the response with row", i, "deleted.")

with doc.lemma("Deleting a row is a change of rank one") as downdate:
    doc.state(
        Eq(X_i.T @ Y_i, X.T @ Y - x * Y[i]),
        Eq(inv(X_i.T @ X_i), G + G @ x @ x.T @ G / (1 - h)))
    doc.text(
        "A cross product is a sum with one term for each row, and deleting the row removes its term. This gives the",
        "first formula, and also")
    doc.claim(Eq(X_i.T @ X_i, X.T @ X - x @ x.T))
    doc.text("Multiply this by the proposed inverse:")
    (doc.chain((X.T @ X - x @ x.T) @ (G + G @ x @ x.T @ G / (1 - h)))
        .eq(I(p) - x @ x.T @ G + (x @ x.T @ G - x @ bracket(x.T @ G @ x) @ x.T @ G) / (1 - h))
        .eq(I(p) - x @ x.T @ G + x @ x.T @ G, why=("the bracket is", h))
        .eq(I(p)))

doc.text("So the remaining rows still have full rank, and least squares on them gives")
beta_tilde = doc.define("beta_tilde", inv(X_i.T @ X_i) @ X_i.T @ Y_i, tex=r"\hat\beta_{(-i)}")

with doc.theorem("The estimator without one observation") as deleted_estimator:
    doc.state(Eq(beta_tilde, beta_hat - G @ x * e[i] / (1 - h)))
    doc.text("Both factors of the estimator are known in terms of the full data:")
    (doc.chain(beta_tilde)
        .eq((G + G @ x @ x.T @ G / (1 - h)) @ (X.T @ Y - x * Y[i]), why=("by", ref(downdate)))
        .eq(beta_hat - G @ x * Y[i] + G @ x * (x.T @ beta_hat - h * Y[i]) / (1 - h), why="multiply out")
        .eq(beta_hat - G @ x * (Y[i] - x.T @ beta_hat) / (1 - h), why="a common denominator")
        .eq(beta_hat - G @ x * e[i] / (1 - h)))

doc.text("Nothing has to be fitted again: one regression gives the results of all", n, "deletions.")

with doc.theorem("Leave-one-out residuals") as deleted_residual:
    doc.state(
        Eq(Y[i] - x.T @ beta_tilde, e[i] / (1 - h)),
        Eq(Var(Y[i] - x.T @ beta_tilde), sigma**2 / (1 - h)))
    doc.text("Predict the deleted response from the other rows. The error is")
    (doc.chain(Y[i] - x.T @ beta_tilde)
        .eq(Y[i] - x.T @ beta_hat + x.T @ G @ x * e[i] / (1 - h), why=("by", ref(deleted_estimator)))
        .eq(e[i] + h * e[i] / (1 - h))
        .eq(e[i] / (1 - h)))
    doc.text("Its variance comes from", ref(residual_variance), ":")
    doc.chain(Var(Y[i] - x.T @ beta_tilde)).eq(Var(e[i]) / (1 - h)**2).eq(sigma**2 / (1 - h))

with doc.corollary("Cross-validation from one fit") as cross_validation:
    PRESS = doc.define("PRESS", Sum((Y[i] - x.T @ beta_tilde)**2, i))
    doc.state(Eq(PRESS, Sum(e[i]**2 / (1 - h)**2, i)), Ge(PRESS, e.T @ e))
    doc.text("Square the residuals of", ref(deleted_residual), "and add them. No denominator exceeds 1, so")
    doc.chain(PRESS).eq(Sum(e[i]**2 / (1 - h)**2, i)).ge(Sum(e[i]**2, i)).eq(e.T @ e)

doc.text("A model never looks worse on the data that it was fitted to than on data that it has to predict.")

doc.section("Measures of influence")
doc.text("An observation is influential if the fit would be much different without it.")

with doc.theorem("How far the fitted values move") as cook:
    doc.state(Eq(norm(X @ beta_hat - X @ beta_tilde)**2, h * e[i]**2 / (1 - h)**2))
    doc.text("They all move along one column of the hat matrix:")
    (doc.chain(norm(X @ beta_hat - X @ beta_tilde)**2)
        .eq(norm(X @ G @ x)**2 * e[i]**2 / (1 - h)**2, why=("by", ref(deleted_estimator)))
        .eq(x.T @ G @ X.T @ X @ G @ x * e[i]**2 / (1 - h)**2)
        .eq(h * e[i]**2 / (1 - h)**2))

doc.text(
    "Divided by", p, "times the estimate of", sigma**2, ", this is Cook's distance. An observation is influential only",
    "if it has both leverage and a residual.")

with doc.theorem("The sum of squares without one observation") as deleted_sum_of_squares:
    doc.state(Eq(norm(Y_i - X_i @ beta_tilde)**2, e.T @ e - e[i]**2 / (1 - h)))
    doc.text("Sum over all the rows and take the deleted one away. As", e, "is orthogonal to the design,")
    (doc.chain(norm(Y_i - X_i @ beta_tilde)**2)
        .eq(norm(Y - X @ beta_tilde)**2 - (Y[i] - x.T @ beta_tilde)**2)
        .eq(e.T @ e + norm(X @ beta_hat - X @ beta_tilde)**2 - (Y[i] - x.T @ beta_tilde)**2)
        .eq(e.T @ e + h * e[i]**2 / (1 - h)**2 - e[i]**2 / (1 - h)**2,
            why=("by", ref(cook), "and", ref(deleted_residual)))
        .eq(e.T @ e - e[i]**2 / (1 - h)))

doc.text(
    "This gives an estimate of", sigma**2, "that an outlier in row", i,
    "cannot inflate, and so the right yardstick for that row's residual.")

with doc.theorem("The studentised residual") as studentised:
    doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), Gt(n, p + 1))
    s = doc.define("s", sqrt(norm(Y_i - X_i @ beta_tilde)**2 / (n - p - 1)), tex="s_{(-i)}")
    doc.state(Dist(e[i] / (s * sqrt(1 - h)), StudentT(n - p - 1)))
    doc.text("Standardise the residual by", ref(residual_variance), ", and scale the remaining sum of squares:")
    Z = doc.define("Z", e[i] / (sigma * sqrt(1 - h)))
    U = doc.define("U", (n - p - 1) * s**2 / sigma**2)
    doc.text(
        "Then", Dist(Z, Normal(0, 1)), ", and", Dist(U, ChiSquared(n - p - 1)), "because it comes from a regression on",
        n - 1, "rows. By", ref(deleted_residual), ",", Z, "is a multiple of", Y[i] - x.T @ beta_tilde,
        ". The residuals of that regression are independent of its estimator and of the deleted response. So",
        Independent(Z, U), ", and")
    (doc.chain(e[i] / (s * sqrt(1 - h)))
        .eq(Z / sqrt(U / (n - p - 1)))
        .dist(StudentT(n - p - 1), why="by the definition of the t law"))

doc.text(
    "This is an exact test of whether one observation, chosen in advance, is an outlier. If we test the largest of the",
    n, "residuals instead, we must allow for having looked at them all.")

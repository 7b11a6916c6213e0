from derive import *

doc = Handout("The linear model")
model = LinearModel(doc, intercept=True, errors="iid", assume=False)
n, p, X, Y, beta, eps, sigma = model.symbols
i, j, b = model.i, model.j, model.b
k = doc.index("k", 1, p, meaning="the number of a predictor")
m = doc.index("m", 1, n, meaning="the number of a second observation")


def line(coefficients):
    """The regression line at observation i, written out."""
    return coefficients[0] + Sum(coefficients[k] * X[i, k], k, dots=True)


doc.section("The model")
doc.text("We observe a response on", n, "units, together with", p, "predictors. Each response is a linear function "
         "of its predictors plus an error, and the errors are independent normal variables with a common variance.")
doc.assume(Eq(Y[i], line(beta) + eps[i]), label="model")
doc.assume(*model.errors, label="errors")
doc.text("Only the error is random, so it alone gives the response its spread:")
doc.claim(Eq(E(Y[i]), line(beta)))
doc.claim(Eq(Var(Y[i]), sigma**2))

doc.text("To treat the intercept like any other coefficient, we give the design matrix", X, "a column of ones.")
doc.assume(model.intercept, label="intercept")
design = block([[ones(n), dots(X[i, k], i, k)]])
doc.text("Stacking the", n, "equations of", ref("model"), "then turns them into one:")
(doc.chain(Y)
    .eq(dots(Y[i], i))
    .eq(dots(line(beta), i) + dots(eps[i], i))
    .eq(design @ dots(beta[j], j) + dots(eps[i], i))
    .eq(X @ beta + eps, why=("by", ref("intercept")), label="matrix-form"))

doc.section("The covariance of the errors and of the response")
doc.text("The variances of the errors lie on the diagonal of their covariance matrix, and independence leaves zeros "
         "everywhere else:")
diagonal = dots(sigma**2 * I(n)[i, m], i, m)
doc.chain(Cov(eps)).eq(Cov(dots(eps[i], i))).eq(diagonal).eq(sigma**2 * I(n))
doc.text("Adding a constant changes no covariance, so", Eq(Cov(X @ beta + eps), Cov(eps)), ", and")
doc.chain(Cov(Y)).eq(Cov(dots(Y[i], i))).eq(diagonal).eq(sigma**2 * I(n), label="variance-of-Y")
doc.text("Independent normal variables are jointly normal, and the whole model fits in one line:")
doc.claim(Dist(Y, Normal(X @ beta, sigma**2 * I(n))), label="law-of-Y")

doc.section("Least squares")
doc.text("The errors are", Eq(eps, Y - X @ beta), ", and their sum of squares is an inner product:")
doc.chain(Sum(eps[i] ** 2, i)).eq(dots(eps[i], columns=i) @ dots(eps[i], i)).eq(eps.T @ eps)
doc.text("We do not know", beta, ", so we try a vector", b, "in its place and measure the misfit by the residual "
         "sum of squares.")
RSS = model.RSS
doc.text("At the true coefficients it is", Eq(RSS(beta), eps.T @ eps), ". Entry by entry,")
doc.claim(Eq(RSS(b), Sum((Y[i] - Sum(b[j] * X[i, j], j)) ** 2, i)))
doc.text("It is a quadratic in", b, ", with derivatives")
(doc.chain(grad(RSS(b), b))
    .eq(grad(Y.T @ Y - 2 * b.T @ X.T @ Y + b.T @ X.T @ X @ b, b))
    .eq(-2 * X.T @ (Y - X @ b), label="gradient"))
doc.claim(model.hessian)
doc.text("From here on, no column of", X, "is a combination of the others.")
doc.assume(model.full_rank, label="full-rank")
doc.text("Then", PositiveDefinite(X.T @ X), ", so it has an inverse, and the gradient vanishes at exactly one point:")
(doc.given(Eq(grad(RSS(b), b), 0))
    .iff(Eq(X.T @ (Y - X @ b), 0), why=("by", ref("gradient")))
    .iff(Eq(X.T @ X @ b, X.T @ Y), why="the normal equations", label="normal-equations")
    .iff(Eq(b, inv(X.T @ X) @ X.T @ Y)))
doc.text("That point is the least-squares estimator.")
beta_hat = model.define("beta_hat", label="estimator")

with doc.theorem("Least squares", label="least-squares") as least_squares:
    doc.state(model.normal_equations, model.least_squares)
    doc.text("The estimator solves", ref("normal-equations"), "by construction. So when we write", Y - X @ b, "as",
             bracket(Y - X @ beta_hat) + X @ (beta_hat - b), "and multiply out, the cross terms vanish:")
    (doc.chain(RSS(b))
        .eq(RSS(beta_hat) + (beta_hat - b).T @ X.T @ X @ (beta_hat - b))
        .ge(RSS(beta_hat), why=PositiveDefinite(X.T @ X)))

doc.section("Fitted values and the hat matrix")
doc.text("The fitted values put the estimator in place of the unknown coefficients.")
Y_hat = model.Y_hat
doc.text("Each of them is the fitted line at one observation:")
(doc.chain(Y_hat)
    .eq(dots(Y_hat[i], i))
    .eq(design @ dots(beta_hat[j], j))
    .eq(dots(line(beta_hat), i)))
doc.text("They are linear in the response, through the matrix that puts the hat on", Y, ".")
H = model.define("H", label="hat-matrix")
doc.chain(Y_hat).eq(X @ beta_hat).eq(X @ inv(X.T @ X) @ X.T @ Y).eq(H @ Y)
doc.text("What the fit leaves over is the vector of residuals.")
e = model.e
doc.chain(e).eq(Y - H @ Y).eq((I(n) - H) @ Y, label="residuals")

with doc.theorem("The hat matrix", label="projections") as projections:
    doc.state(Symmetric(H), Idempotent(H), Symmetric(I(n) - H), Idempotent(I(n) - H))
    doc.text("The inverse of a symmetric matrix is symmetric, so", Eq(inv(X.T @ X).T, inv(X.T @ X)), ", and")
    doc.chain(H.T).eq(X @ inv(X.T @ X).T @ X.T).eq(H)
    doc.chain(H**2).eq(X @ inv(X.T @ X) @ bracket(X.T @ X) @ inv(X.T @ X) @ X.T).eq(H)
    doc.text("Both properties pass to the complement:")
    doc.chain((I(n) - H).T).eq(I(n) - H.T).eq(I(n) - H)
    doc.chain((I(n) - H) @ (I(n) - H)).eq(I(n) - 2 * H + H**2).eq(I(n) - H)

doc.section("The geometry of least squares")
doc.text("As", b, "varies,", X @ b, "runs over the column space of", X, ", and", Eq(RSS(b), norm(Y - X @ b) ** 2),
         "is its squared distance from the response. Least squares picks the nearest point.")

with doc.theorem("Orthogonal projection", label="orthogonality") as orthogonality:
    doc.state(InColumnSpace(Y_hat, X), Eq(X.T @ e, 0))
    doc.text("The fitted values combine the columns of", X, ", since", Eq(Y_hat, Sum(beta_hat[j] * X[:, j], j)),
             ". Orthogonality to those columns is the normal equations over again:")
    doc.chain(X.T @ e).eq(X.T @ (Y - X @ beta_hat)).eq(X.T @ Y - X.T @ X @ beta_hat).eq(0)

doc.text("So", Eq(Y_hat, H @ Y), "is the orthogonal projection of the response on the column space, and", H,
         "is also called the projection matrix.")
doc.projection(Y, Y_hat, X, caption="The residuals meet the column space at a right angle.")

doc.section("The distribution of the estimator")

with doc.lemma("Linear maps of a normal vector", label="normal-maps") as normal_maps:
    r, s = doc.dims("r s")
    U, mu, Sigma = doc.random("U", s), doc.vector("mu", s), doc.matrix("Sigma", s, s)
    c, D = doc.vector("c", r), doc.matrix("D", r, s)
    doc.assume(Dist(U, Normal(mu, Sigma)))
    doc.state(Dist(c + D @ U, Normal(c + D @ mu, D @ Sigma @ D.T)))
    doc.text("A linear combination of the new entries is a constant plus a linear combination of the old ones, so it "
             "is normal. The moments are", Eq(E(c + D @ U), c + D @ mu), "and",
             Eq(Var(c + D @ U), D @ Sigma @ D.T), ".")

with doc.theorem("The law of the estimator", label="law-of-estimator") as law_of_estimator:
    doc.state(Dist(beta_hat, Normal(beta, sigma**2 * inv(X.T @ X))))
    doc.text("The estimator is a fixed matrix times", Y, ", so it is normal by", ref("law-of-Y"), "and",
             ref(normal_maps), ". It remains to find its mean and its variance:")
    (doc.chain(E(beta_hat))
        .eq(E(inv(X.T @ X) @ X.T @ Y))
        .eq(inv(X.T @ X) @ X.T @ E(Y), why=(X, "is fixed"))
        .eq(inv(X.T @ X) @ X.T @ X @ beta)
        .eq(beta))
    (doc.chain(Var(beta_hat))
        .eq(Var(inv(X.T @ X) @ X.T @ Y))
        .eq(inv(X.T @ X) @ X.T @ Var(Y) @ (inv(X.T @ X) @ X.T).T, why=(X, "is fixed"))
        .eq(inv(X.T @ X) @ X.T @ bracket(sigma**2 * I(n)) @ X @ inv(X.T @ X).T, why=("by", ref("variance-of-Y")))
        .eq(sigma**2 * inv(X.T @ X), why=Symmetric(inv(X.T @ X)), label="variance-of-estimator"))

doc.section("Estimating the variance")
doc.text("The residuals stand in for the errors, and tell us about their variance, provided that there are more "
         "observations than coefficients.")
doc.assume(model.more_rows_than_columns)
SSR, MSE = model.SSR, model.MSE
sigma_hat = doc.define("sigma_hat", sqrt(MSE), meaning="the estimated standard deviation of an error")
doc.text("In terms of the observations,")
doc.chain(sigma_hat**2).eq(MSE).eq(Sum((Y[i] - Y_hat[i]) ** 2, i) / (n - p - 1))

with doc.lemma("Quadratic forms in a normal vector", label="quadratic-forms") as quadratic_forms:
    z, A = doc.random("z", n), doc.matrix("A", n, n)
    doc.assume(Dist(z, Normal(0, I(n))), Symmetric(A), Idempotent(A), Gt(tr(A), 0))
    doc.state(Dist(z.T @ A @ z, ChiSquared(tr(A))))
    doc.text("Such a matrix projects on a subspace of dimension", Eq(rank(A), tr(A)), ", and",
             Eq(z.T @ A @ z, norm(A @ z) ** 2), "is the squared length of the projection. In an orthonormal basis of "
             "that subspace, its coordinates are independent standard normal variables.")

with doc.theorem("The law of the residual sum of squares", label="law-of-SSR") as law_of_SSR:
    doc.state(Dist(SSR / sigma**2, ChiSquared(n - p - 1)))
    doc.text("Since", Eq(H @ X, X), ", the residuals", ref("residuals"), "depend on the errors alone:",
             Eq(e, (I(n) - H) @ eps), ". The matrix", I(n) - H, "is symmetric and idempotent by", ref(projections),
             ", and its trace is")
    (doc.chain(tr(I(n) - H))
        .eq(n - tr(X @ inv(X.T @ X) @ X.T))
        .eq(n - tr(inv(X.T @ X) @ X.T @ X), why="the trace is cyclic")
        .eq(n - p - 1))
    doc.text("Since", Dist(eps / sigma, Normal(0, I(n))), ", the lemma applies:")
    doc.apply(quadratic_forms, z=eps / sigma, A=I(n) - H, label="form")
    doc.text("That form is the sum of squares that we want:")
    (doc.chain(SSR / sigma**2)
        .eq(eps.T @ (I(n) - H).T @ (I(n) - H) @ eps / sigma**2)
        .eq((eps / sigma).T @ (I(n) - H) @ (eps / sigma))
        .dist(ChiSquared(n - p - 1), why=("by", ref("form"))))

with doc.corollary("The mean squared error is unbiased", label="unbiased-variance") as unbiased_variance:
    doc.state(Eq(E(sigma_hat**2), sigma**2))
    doc.text("We have", Eq((n - p - 1) * MSE / sigma**2, SSR / sigma**2), ", and the mean of a chi-squared variable is "
             "its number of degrees of freedom. Hence")
    doc.chain(E(SSR)).eq(sigma**2 * E(SSR / sigma**2)).eq((n - p - 1) * sigma**2, why=("by", ref(law_of_SSR)))
    doc.chain(E(sigma_hat**2)).eq(E(SSR) / (n - p - 1)).eq(sigma**2)

doc.text("This is why we divide by", n - p - 1, "and not by", n, ". Putting", sigma_hat**2, "for", sigma**2, "in",
         ref("variance-of-estimator"), "estimates the variance of", beta_hat, ".")
V_hat = doc.define("V_hat", sigma_hat**2 * inv(X.T @ X), meaning="the estimated variance of the estimator")
doc.text("It is computed as", Eq(V_hat, MSE * inv(X.T @ X)), ", and it too is unbiased:",
         Eq(E(V_hat), Var(beta_hat)), ".")

doc.section("A worked example")
doc.text("Take five observations of a single predictor.")
doc.data(X=[[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]], Y=[3, 4, 8, 9, 11])
doc.values(X, Y, X.T @ X, X.T @ Y)
doc.text("Solving the normal equations gives the intercept and the slope, and from them the fit.")
doc.values(beta_hat, Y_hat, e)
doc.text("The column of ones forces", Eq(Sum(e[i], i), 0), ". Three degrees of freedom are left.")
doc.values(SSR, MSE, V_hat)

doc.section("Symbols")
doc.symbols()

from derive import *

doc = Handout("Sums of squares and R²")

doc.section("The analysis of variance")
doc.text(
    "How much of the variation in a response do the predictors account for? The question compares two fits: the",
    "regression, and the model with an intercept alone. So the first column of the design is a column of ones.")
model = LinearModel(doc, intercept=True, assume=False)
n, p, X, Y, beta, eps, sigma = model.symbols
doc.assume(model.intercept, model.full_rank)
i, one = model.i, ones(n)
doc.text("The hat matrix, the fitted values and the residuals are")
H = model.H
Y_hat = doc.define("Y_hat", H @ Y)
e = doc.define("e", Y - Y_hat)
doc.text("An intercept alone fits every response by the mean. That fit and its hat matrix are")
Y_bar = doc.define("Y_bar", Sum(Y[i], i) / n)
J = doc.define("J", one @ one.T / n)

with doc.lemma("The regression reproduces constants") as constants:
    doc.state(Eq(H @ one, one), Eq(H @ J, J), Eq(Sum(e[i], i), 0))
    doc.text("The hat matrix leaves each column of the design alone, and one of them is constant:")
    doc.chain(H @ one).eq(H @ X[:, 0]).eq(X[:, 0]).eq(one)
    doc.text("Multiply on the right by", one.T / n, "for the second claim. For the third,")
    (doc.chain(Sum(e[i], i))
        .eq(one.T @ (I(n) - H) @ Y)
        .eq((one - H @ one).T @ Y, why=(H, "is symmetric"))
        .eq(0))

doc.text("The total, the explained and the residual sum of squares are")
TSS = doc.define("TSS", Sum((Y[i] - Y_bar)**2, i))
ESS = doc.define("ESS", Sum((Y_hat[i] - Y_bar)**2, i))
SSR = doc.define("SSR", Sum(e[i]**2, i))

with doc.lemma("Sums of squares as quadratic forms") as quadratic_forms:
    doc.state(Eq(TSS, Y.T @ (I(n) - J) @ Y), Eq(ESS, Y.T @ (H - J) @ Y), Eq(SSR, Y.T @ (I(n) - H) @ Y))
    doc.text("The matrices", H, "and", J, "are symmetric and idempotent. So is their difference:")
    (doc.chain((H - J) @ (H - J))
        .eq(H - H @ J - J @ H + J)
        .eq(H - J, why=("by", ref(constants))))
    doc.text("Each sum is the squared length of a projection of", Y, ":")
    doc.chain(TSS).eq(norm((I(n) - J) @ Y)**2).eq(Y.T @ (I(n) - J) @ Y)
    doc.chain(ESS).eq(norm((H - J) @ Y)**2).eq(Y.T @ (H - J) @ Y)
    doc.chain(SSR).eq(norm((I(n) - H) @ Y)**2).eq(Y.T @ (I(n) - H) @ Y)

with doc.theorem("The total splits in two") as decomposition:
    doc.state(Eq(TSS, ESS + SSR))
    doc.text("Add and subtract the hat matrix in", ref(quadratic_forms), ":")
    (doc.chain(TSS)
        .eq(Y.T @ (bracket(H - J) + bracket(I(n) - H)) @ Y)
        .eq(ESS + SSR))

doc.text(
    "This is the theorem of Pythagoras, for the triangle whose corners are the response, the fitted values and the",
    "constant fit. It needs the intercept: without one, the angle at the fitted values need not be a right angle.")

doc.section("What the sums estimate")
doc.text(
    "So far everything has been arithmetic, true of any responses. To tell a real effect from a chance one we need",
    "the model.")
doc.assume(model.equation, *model.errors)

with doc.lemma("The mean of a quadratic form") as quadratic_mean:
    A = doc.matrix("A", n, n)
    doc.state(Eq(E(Y.T @ A @ Y), sigma**2 * tr(A) + beta.T @ X.T @ A @ X @ beta))
    doc.text("A trace lets us bring the two random factors together:")
    (doc.chain(E(Y.T @ A @ Y))
        .eq(tr(A @ E(Y @ Y.T)), why="a number is its own trace")
        .eq(tr(A @ (sigma**2 * I(n) + X @ beta @ beta.T @ X.T)), why="the variance, plus the mean squared")
        .eq(sigma**2 * tr(A) + beta.T @ X.T @ A @ X @ beta))

with doc.theorem("Expected sums of squares") as expected_sums:
    doc.state(
        Eq(E(SSR), (n - p - 1) * sigma**2),
        Eq(E(ESS), p * sigma**2 + norm((I(n) - J) @ X @ beta)**2))
    doc.text("We have", Eq(tr(H), p + 1), "and", Eq(tr(J), 1), ". By", ref(quadratic_mean), ",")
    (doc.chain(E(SSR))
        .eq(sigma**2 * tr(I(n) - H) + beta.T @ X.T @ (I(n) - H) @ X @ beta)
        .eq((n - p - 1) * sigma**2, why=("since", Eq(H @ X, X))))
    doc.text("and in the same way")
    (doc.chain(E(ESS))
        .eq(sigma**2 * tr(H - J) + beta.T @ X.T @ (H - J) @ X @ beta)
        .eq(p * sigma**2 + norm((I(n) - J) @ X @ beta)**2))

doc.text(
    "The multiples of", sigma**2, "are the degrees of freedom in the table of an analysis of variance. The last term",
    "measures how much the true means differ from each other. Even when they do not differ at all, each predictor",
    "explains", sigma**2, "on average, by chance. With normal errors we can say how much more is too much,",
    "under the hypothesis that every response has the same mean.")

with doc.theorem("Testing the whole regression") as overall_test:
    k = doc.index("k", 1, p)
    doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), model.more_rows_than_columns, Eq(beta[k], 0))
    doc.state(Dist((ESS / p) / (SSR / (n - p - 1)), FDist(p, n - p - 1)))
    doc.text(
        "With every slope zero the mean is constant:", Eq(X @ beta, beta[0] * one), ".",
        "The projections", H - J, "and", I(n) - H, "both remove it, so", ref(quadratic_forms),
        "leaves quadratic forms in the errors. Their degrees of freedom are the traces:")
    doc.chain(ESS / sigma**2).eq(eps.T @ (H - J) @ eps / sigma**2).dist(ChiSquared(p))
    doc.chain(SSR / sigma**2).eq(eps.T @ (I(n) - H) @ eps / sigma**2).dist(ChiSquared(n - p - 1))
    doc.text(
        "The projections are orthogonal,", Eq((H - J) @ (I(n) - H), 0), ", so", Independent(ESS, SSR),
        ". The ratio of two such terms, each over its degrees of freedom, has the F law.")

doc.section("The coefficient of determination")
doc.text("We return to arithmetic, to sum up a fit in one number. If the responses are not all equal, that is if")
doc.assume(Gt(TSS, 0))
doc.text("then we can ask what share of the total is explained. That share is written as a square, with")
R = doc.define("R", sqrt(ESS / TSS))

with doc.theorem("R² is a proportion") as proportion:
    doc.state(Eq(R**2, 1 - SSR / TSS), Le(R**2, 1))
    doc.text("What is not explained is left in the residuals:")
    (doc.chain(R**2)
        .eq((TSS - SSR) / TSS, why=("by", ref(decomposition)))
        .eq(1 - SSR / TSS)
        .le(1, why="a sum of squares is not negative"))

with doc.theorem("R² is a squared correlation") as correlation:
    doc.assume(Gt(ESS, 0))
    doc.text("The sum of products of the responses with the fitted values is")
    S = doc.define("S", Sum((Y[i] - Y_bar) * (Y_hat[i] - Y_bar), i))
    doc.state(Eq(Sum(Y_hat[i], i) / n, Y_bar), Eq(S**2 / (TSS * ESS), R**2))
    doc.text("The residuals add up to zero, so the fitted values have the same mean as the responses. Next,")
    (doc.chain(S)
        .eq(Y.T @ (I(n) - J) @ (H - J) @ Y)
        .eq(Y.T @ (H - J) @ Y, why=("by", ref(constants)))
        .eq(ESS))
    doc.text("The squared sample correlation of the responses with the fitted values is therefore")
    doc.chain(S**2 / (TSS * ESS)).eq(ESS / TSS).eq(R**2)

doc.text(
    "A large", R**2, "is not evidence of a good model, because it can be bought with any predictors at all. Let a",
    "second design span at least the columns of the first.")

with doc.theorem("More predictors never lower R²") as monotone:
    q = doc.dims("q")
    W = doc.matrix("W", n, q)
    doc.assume(FullColumnRank(W), InColumnSpace(X, W))
    H_W = doc.define("H_W", W @ inv(W.T @ W) @ W.T)
    SSR_W = doc.define("SSR_W", norm(Y - H_W @ Y)**2)
    doc.state(Ge(1 - SSR_W / TSS, R**2))
    doc.text(
        "The larger fit reproduces the smaller design, so", Eq(H_W @ H, H), "and", H_W - H, "is a projection. Hence")
    (doc.chain(SSR - SSR_W)
        .eq(Y.T @ (H_W - H) @ Y)
        .eq(norm((H_W - H) @ Y)**2)
        .ge(0))
    doc.text("and it remains to divide by", TSS, "and use", ref(proportion), ".")

doc.text("The adjusted coefficient charges for each predictor, by dividing each sum by its degrees of freedom.")

with doc.theorem("Adjustment lowers R²") as adjustment:
    doc.assume(model.more_rows_than_columns)
    R_adj = doc.define("R_adj", 1 - (SSR / (n - p - 1)) / (TSS / (n - 1)), tex=r"R^2_{\mathrm{adj}}")
    doc.state(Le(R_adj, R**2))
    doc.text("The charge is proportional to what is left unexplained:")
    (doc.chain(R_adj)
        .eq(1 - (n - 1) / (n - p - 1) * (1 - R**2), why=("by", ref(proportion)))
        .eq(R**2 - p / (n - p - 1) * (1 - R**2))
        .le(R**2))

doc.text("Despite its name, the adjusted coefficient is not a square, and it is negative when the fit is poor enough.")

from derive import *

doc = Handout("Ridge regression")

doc.section("A penalty on the size of the coefficients")
doc.text("When some predictors nearly repeat others, very different coefficients give almost the same fit, and least"
         " squares picks among them by following the noise. Ridge regression breaks the tie in favour of small"
         " coefficients. It asks nothing of the design, which may even have more columns than rows.")
model = LinearModel(doc, full_rank=False)
n, p, X, Y, beta, eps, sigma = model.symbols
lam = doc.scalar("lambda", positive=True, meaning="the weight of the penalty")
b = model.b
doc.text("The criterion charges for the misfit and for the length of the coefficients:")
Q = doc.function("Q", b, norm(Y - X @ b)**2 + lam * norm(b)**2, meaning="the penalised sum of squares")

with doc.lemma("The penalty restores the inverse", label="inverse"):
    doc.state(PositiveDefinite(X.T @ X + lam * I(p)), PositiveDefinite(X @ X.T + lam * I(n)))
    doc.text("A Gram matrix is positive semidefinite, so")
    doc.chain(X.T @ X + lam * I(p)).ge(lam * I(p)).gt(0)
    doc.text("and the same goes for", X @ X.T, ".")

doc.text("We may therefore define")
R = doc.define("R", inv(X.T @ X + lam * I(p)), meaning="the regularised inverse")
beta_ridge = doc.define("beta_hat_lambda", R @ X.T @ Y, label="ridge", meaning="the ridge estimator")
doc.text("Most of this chapter comes from one identity, which says how far", R, "is from inverting", X.T @ X, ":")
doc.chain(R @ X.T @ X).eq(R @ (X.T @ X + lam * I(p)) - lam * R).eq(I(p) - lam * R, label="key")

with doc.theorem("The ridge estimator", label="estimator") as ridge_estimator:
    doc.state(Iff(Eq(grad(Q(b), b), 0), Eq(b, beta_ridge)), Minimises(beta_ridge, Q))
    doc.text("The gradient of the criterion is")
    doc.claim(Eq(grad(Q(b), b), -2 * X.T @ (Y - X @ b) + 2 * lam * b))
    doc.text("so it has one stationary point:")
    (doc.given(Eq(grad(Q(b), b), 0))
        .iff(Eq((X.T @ X + lam * I(p)) @ b, X.T @ Y))
        .iff(Eq(b, beta_ridge), why=("by", ref("inverse"))))
    doc.text("Expanding about that point leaves no linear term:")
    (doc.chain(Q(b))
        .eq(Q(beta_ridge) + (b - beta_ridge).T @ (X.T @ X + lam * I(p)) @ (b - beta_ridge))
        .ge(Q(beta_ridge), why=("by", ref("inverse"))))

doc.section("Three ways to read the estimator")
doc.text("The penalty is a sum of squares, so it can be disguised as more data.")

with doc.theorem("Least squares with invented observations", label="augmented"):
    X_a = doc.define("X_a", block([[X], [sqrt(lam) * I(p)]]))
    Y_a = doc.define("Y_a", block([[Y], [zeros(p, 1)]]))
    doc.state(Eq(beta_ridge, inv(X_a.T @ X_a) @ X_a.T @ Y_a))
    doc.text("Multiplying by blocks gives the two factors of", ref("ridge"), ":")
    doc.claim(Eq(X_a.T @ X_a, X.T @ X + lam * I(p)))
    doc.claim(Eq(X_a.T @ Y_a, X.T @ Y))

doc.text("The penalty acts like one more observation for each coefficient, which reports that the coefficient is zero."
         " Any program for least squares can therefore fit a ridge regression.")

with doc.theorem("The dual form", label="dual"):
    doc.state(Eq(beta_ridge, X.T @ inv(X @ X.T + lam * I(n)) @ Y))
    doc.text("A factor", X.T, "can be taken out on either side:")
    doc.chain(X.T @ (X @ X.T + lam * I(n))).eq(X.T @ X @ X.T + lam * X.T).eq((X.T @ X + lam * I(p)) @ X.T)
    doc.text("Multiply by", R, "on the left and by the other inverse on the right:")
    doc.claim(Eq(R @ X.T, X.T @ inv(X @ X.T + lam * I(n))))

doc.text("This form inverts a matrix with", n, "rows in place of one with", p, ", a great saving when predictors"
         " outnumber observations. When instead least squares exists, ridge regression pulls it towards zero.")

with doc.theorem("Shrinkage", label="shrinkage"):
    doc.assume(model.full_rank)
    beta_hat = model.beta_hat
    doc.state(Eq(beta_ridge, (I(p) - lam * R) @ beta_hat), Le(norm(beta_ridge)**2, norm(beta_hat)**2))
    (doc.chain(beta_ridge)
        .eq(R @ X.T @ X @ beta_hat, why="the normal equations")
        .eq((I(p) - lam * R) @ beta_hat, why=("by", ref("key"))))
    doc.text("Now solve for", beta_hat, "and take its length. Since", PositiveDefinite(inv(X.T @ X)), ",")
    (doc.chain(norm(beta_hat)**2)
        .eq(norm(beta_ridge + lam * inv(X.T @ X) @ beta_ridge)**2)
        .eq(norm(beta_ridge)**2 + 2 * lam * beta_ridge.T @ inv(X.T @ X) @ beta_ridge
            + lam**2 * norm(inv(X.T @ X) @ beta_ridge)**2)
        .ge(norm(beta_ridge)**2))

doc.section("Bias and variance")
doc.text("Shrinking moves the estimator off the truth on average, and it also steadies it.")

with doc.theorem("Moments of the ridge estimator", label="moments"):
    doc.state(Eq(E(beta_ridge) - beta, -lam * R @ beta), Eq(Var(beta_ridge), sigma**2 * (R - lam * R**2)))
    (doc.chain(E(beta_ridge))
        .eq(R @ X.T @ X @ beta, why="the errors have mean zero")
        .eq(beta - lam * R @ beta, why=("by", ref("key"))))
    doc.text("and")
    (doc.chain(Var(beta_ridge))
        .eq(R @ X.T @ Var(Y) @ X @ R, why="variance of a linear map")
        .eq(sigma**2 * R @ X.T @ X @ R)
        .eq(sigma**2 * (R - lam * R**2), why=("by", ref("key"))))

doc.text("The estimator is biased, so its variance alone is no longer a fair measure of it. We use the mean squared"
         " error, which for any estimator of any target falls into two parts.")

with doc.lemma("The bias–variance split", label="split") as split:
    T = doc.random("T", p)
    theta = doc.vector("theta", p)
    doc.state(Eq(E((T - theta) @ (T - theta).T), Var(T) + (E(T) - theta) @ (E(T) - theta).T),
              Eq(E(norm(T - theta)**2), tr(Var(T)) + norm(E(T) - theta)**2))
    doc.text("Split the error into its random part and its mean:")
    U = doc.define("U", T - E(T))
    d = doc.define("d", E(T) - theta)
    (doc.chain(E((T - theta) @ (T - theta).T))
        .eq(E((U + d) @ (U + d).T))
        .eq(E(U @ U.T) + E(U) @ d.T + d @ E(U).T + d @ d.T, why="linearity")
        .eq(Var(T) + d @ d.T, why=Eq(E(U), 0)))
    doc.text("Now take traces:")
    (doc.chain(E(norm(T - theta)**2))
        .eq(tr(E((T - theta) @ (T - theta).T)))
        .eq(tr(Var(T)) + norm(d)**2))

with doc.theorem("The mean squared error of ridge regression", label="error"):
    doc.state(Eq(E((beta_ridge - beta) @ (beta_ridge - beta).T),
                 R @ (sigma**2 * X.T @ X + lam**2 * beta @ beta.T) @ R))
    doc.apply(split, T=beta_ridge, theta=beta, part=1)
    doc.text("In", ref("moments"), "we found that", Eq(Var(beta_ridge), sigma**2 * R @ X.T @ X @ R), "and",
             Eq(E(beta_ridge) - beta, -lam * R @ beta), ". It remains to take out the factors", R, ".")

doc.section("Ridge against least squares")
doc.text("For a comparison, least squares has to exist.")
doc.assume(model.full_rank)
beta_hat = model.beta_hat

with doc.theorem("Ridge always has the smaller variance", label="variance"):
    doc.state(Lt(Var(beta_ridge), Var(beta_hat)))
    doc.text("The matrix", PositiveDefinite(2 * lam * I(p) + lam**2 * inv(X.T @ X)), ", and", Invertible(R),
             ". Taking out a factor", R, "on each side gives")
    (doc.chain(Var(beta_hat) - Var(beta_ridge))
        .eq(sigma**2 * (inv(X.T @ X) - R @ X.T @ X @ R))
        .eq(sigma**2 * R @ (inv(R) @ inv(X.T @ X) @ inv(R) - X.T @ X) @ R)
        .eq(sigma**2 * R @ (2 * lam * I(p) + lam**2 * inv(X.T @ X)) @ R, why="multiplying out", label="saving")
        .gt(0))

doc.text("This does not contradict the Gauss–Markov theorem, which speaks only of unbiased estimators. The real"
         " question is whether the saving covers the bias. For a small penalty it does: the saving is of the first"
         " order in", lam, "and the squared bias is of the second.")

with doc.theorem("A small penalty beats least squares", label="beats"):
    doc.assume(Le(lam * beta.T @ beta, 2 * sigma**2))
    doc.state(Lt(E((beta_ridge - beta) @ (beta_ridge - beta).T), Var(beta_hat)))
    doc.text("By the Cauchy–Schwarz inequality and the hypothesis,")
    doc.chain(lam * beta @ beta.T).le(lam * (beta.T @ beta) * I(p)).le(2 * sigma**2 * I(p), label="small")
    doc.text("Therefore")
    (doc.chain(Var(beta_hat) - E((beta_ridge - beta) @ (beta_ridge - beta).T))
        .eq(Var(beta_hat) - Var(beta_ridge) - lam**2 * R @ beta @ beta.T @ R, why=("by", ref("error")))
        .eq(lam * R @ (2 * sigma**2 * I(p) - lam * beta @ beta.T + lam * sigma**2 * inv(X.T @ X)) @ R,
            why=("by", ref("saving")))
        .ge(lam**2 * sigma**2 * R @ inv(X.T @ X) @ R, why=("by", ref("small")))
        .gt(0))

doc.text("Whatever the coefficients are, some penalty is small enough, and it then improves the estimate of every"
         " linear combination of them at once. But how small depends on the unknown", beta, "and", sigma,
         ", so in practice the penalty is chosen from the data, most often by cross-validation.")

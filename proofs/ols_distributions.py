from derive import *

doc = Handout("The distributions of the estimator, the fit and the residuals")

doc.section("The tool")
doc.text("Everything that least squares computes is a linear function of the response. So one fact about normal "
         "vectors gives all of their distributions.")

with doc.lemma("Linear transformation", label="transformation") as transformation:
    r, s = doc.dims("r s")
    x, mu, Sigma = doc.random("x", s), doc.vector("mu", s), doc.matrix("Sigma", s, s)
    A, a = doc.matrix("A", r, s), doc.vector("a", r)
    doc.assume(Dist(x, Normal(mu, Sigma)))
    doc.state(Dist(A @ x + a, Normal(A @ mu + a, A @ Sigma @ A.T)), Dist(A @ x, Normal(A @ mu, A @ Sigma @ A.T)))
    doc.text("A vector is normal when every linear combination of its entries is, and a linear map keeps that "
             "property. The moments are", Eq(E(A @ x + a), A @ mu + a), "and", Eq(Var(A @ x + a), A @ Sigma @ A.T), ".")

doc.section("The model")
doc.text("We take a linear model with independent normal errors, and a design from which every coefficient can be "
         "estimated.")
model = LinearModel(doc, errors="iid", Y="y", H="P", e="epsilon_hat")
n, p, X, y, beta, eps, sigma = model.symbols
doc.text("Independent normal entries make a normal vector,", Dist(eps, Normal(0, sigma**2 * I(n))),
         ". The response is that vector moved by", X @ beta, ", so by", ref(transformation), ",")
doc.claim(Dist(y, Normal(X @ beta, sigma**2 * I(n))), label="response")
doc.text("Least squares splits the response into a fitted part and a remainder.")
beta_hat, P, y_hat, eps_hat = model.beta_hat, model.H, model.Y_hat, model.e

doc.section("The three distributions")

with doc.theorem("The estimator", label="estimator") as estimator:
    doc.state(Dist(beta_hat, Normal(beta, sigma**2 * inv(X.T @ X))))
    left, right = bracket(inv(X.T @ X) @ X.T, "[]"), bracket(X @ inv(X.T @ X), "[]")
    doc.text("The estimator is a fixed matrix times the response, whose law is", ref("response"), ". By",
             ref(transformation), ",")
    doc.apply(transformation, part=2, x=y, mu=X @ beta, Sigma=sigma**2 * I(n), A=left, why="")
    doc.text("Since", Symmetric(inv(X.T @ X)), ", this says that")
    (doc.chain(beta_hat)
        .dist(Normal(left @ X @ beta, sigma**2 * left @ I(n) @ right))
        .dist(Normal(beta, sigma**2 * inv(X.T @ X)), why="the inverses cancel"))

with doc.theorem("The fitted values", label="fitted") as fitted:
    doc.state(Dist(y_hat, Normal(X @ beta, sigma**2 * P)))
    doc.text("The fitted values are the projection of the response:")
    doc.chain(y_hat).eq(X @ beta_hat).eq(X @ inv(X.T @ X) @ X.T @ y).eq(P @ y)
    doc.text("They are also", X, "times the estimator, so", ref(transformation), "and", ref(estimator), "give")
    (doc.chain(y_hat)
        .dist(Normal(X @ beta, sigma**2 * X @ inv(X.T @ X) @ X.T))
        .dist(Normal(X @ beta, sigma**2 * P), why=("definition of", P)))

with doc.theorem("The residuals", label="residuals") as residuals:
    doc.state(Dist(eps_hat, Normal(0, sigma**2 * (I(n) - P))))
    doc.text("The residuals are what the projection leaves of the response:")
    doc.chain(eps_hat).eq(y - X @ beta_hat).eq((I(n) - X @ inv(X.T @ X) @ X.T) @ y).eq((I(n) - P) @ y)
    doc.text("Now", Symmetric(I(n) - P), "and", Idempotent(I(n) - P), ". Applying", ref(transformation), "to",
             ref("response"), "once more,")
    M = bracket(I(n) - P, "[]")
    (doc.chain(eps_hat)
        .dist(Normal(bracket(I(n) - X @ inv(X.T @ X) @ X.T, "[]") @ X @ beta, sigma**2 * M @ I(n) @ M.T))
        .dist(Normal(X @ beta - X @ beta, sigma**2 * M @ M.T))
        .dist(Normal(0, sigma**2 * (I(n) - P))))

doc.text("Notice that", Eq(rank(P), p), "and", Eq(rank(I(n) - P), n - p), ": the fitted values "
         "never leave the column space of", X, ", and the residuals never leave its orthogonal complement. They are "
         "jointly normal with", Eq(Cov(y_hat, eps_hat), 0), ", so", Independent(y_hat, eps_hat), ".")

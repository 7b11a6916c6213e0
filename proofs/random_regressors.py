from derive import *

doc = Handout("Least squares with random regressors")

doc.section("Holding the design still")
doc.text("When the rows of the design are drawn at random, the estimator is no longer a linear function of random"
         " terms. The way out is to argue given the design, under which it is a constant again, and to average over it"
         " only at the end. So the hypotheses on the errors are now conditional ones.")
model = LinearModel(doc, design="random")
n, p, X, Y, beta, eps, sigma = model.symbols
beta_hat, H, e = model.beta_hat, model.H, model.e
G = doc.define("G", inv(X.T @ X), meaning="the inverse of the Gram matrix")

with doc.lemma("What the conditional hypotheses imply", label="implied"):
    doc.state(Eq(E(eps), 0), Eq(E(X.T @ eps), 0), Eq(Var(eps), sigma**2 * I(n)))
    doc.chain(E(eps)).eq(E(E(eps, given=X))).eq(0)
    doc.chain(E(X.T @ eps)).eq(E(X.T @ E(eps, given=X))).eq(0)
    doc.chain(Var(eps)).eq(E(Var(eps, given=X)) + Var(E(eps, given=X)), why="total variance").eq(sigma**2 * I(n))

doc.text("The converse fails, and the unconditional statements are too weak for what follows: the estimator weights the"
         " errors by a function of the design that is far from linear.")

with doc.theorem("The mean and variance given the design", label="conditional"):
    doc.state(Eq(E(beta_hat, given=X), beta), Eq(Var(beta_hat, given=X), sigma**2 * G))
    doc.chain(beta_hat).eq(G @ X.T @ (X @ beta + eps)).eq(beta + G @ X.T @ eps, label="error")
    doc.text("Everything here but the errors is known given the design. So")
    doc.chain(E(beta_hat, given=X)).eq(beta + G @ X.T @ E(eps, given=X)).eq(beta)
    (doc.chain(Var(beta_hat, given=X))
        .eq(G @ X.T @ Var(eps, given=X) @ X @ G)
        .eq(sigma**2 * G @ X.T @ X @ G)
        .eq(sigma**2 * G))

with doc.theorem("Gauss–Markov, given the design", label="markov"):
    doc.text("A linear estimator may now have weights that depend on the design, in any way at all.")
    A = doc.random("A", p, n, moments=False, meaning="the weights of a rival estimator")
    doc.assume(Eq(E(A, given=X), A), Eq(A @ X, I(p)))
    doc.state(Eq(E(A @ Y, given=X), beta), Ge(Var(A @ Y, given=X), Var(beta_hat, given=X)))
    doc.chain(E(A @ Y, given=X)).eq(A @ X @ beta + A @ E(eps, given=X)).eq(beta)
    doc.text("Write the weights as those of least squares plus a difference:")
    D = doc.define("D", A - G @ X.T)
    doc.chain(D @ X).eq(I(p) - G @ X.T @ X).eq(0, label="annihilates")
    (doc.chain(Var(A @ Y, given=X))
        .eq(sigma**2 * (G @ X.T + D) @ (G @ X.T + D).T)
        .eq(sigma**2 * G + sigma**2 * D @ D.T, why=("by", ref("annihilates")))
        .ge(Var(beta_hat, given=X), why=("by", ref("conditional"))))

doc.section("Averaging over the design")
doc.text("It is tempting to take the mean of each result and be done. But a design can come close to losing its rank,"
         " and then", G, "is large. If that happens often enough, the estimator has no mean at all, however well"
         " behaved the data are. So existence has to be assumed.")

with doc.theorem("The estimator is unbiased if it has a mean", label="unbiased"):
    doc.assume(HasMoments(beta_hat, 1))
    doc.state(Eq(E(beta_hat), beta))
    doc.chain(E(beta_hat)).eq(E(E(beta_hat, given=X)), why="iterated means").eq(beta, why=("by", ref("conditional")))

with doc.theorem("The unconditional variance", label="variance"):
    doc.assume(HasMoments(G, 1))
    doc.state(HasMoments(beta_hat, 2), Eq(Var(beta_hat), sigma**2 * E(G)))
    doc.text("A term that is never negative has a mean as soon as its conditional mean has, and")
    doc.chain(E(norm(beta_hat - beta)**2, given=X)).eq(tr(Var(beta_hat, given=X))).eq(sigma**2 * tr(G))
    doc.text("So the variance exists. The conditional mean is constant, and adds nothing to it:")
    (doc.chain(Var(beta_hat))
        .eq(E(Var(beta_hat, given=X)) + Var(E(beta_hat, given=X)), why="total variance")
        .eq(sigma**2 * E(G), why=("by", ref("conditional"))))

with doc.theorem("A random design costs precision", label="cost"):
    doc.assume(HasMoments(G, 1))
    Q = doc.define("Q", E(X.T @ X), meaning="the mean of the Gram matrix")
    doc.state(Ge(Var(beta_hat), sigma**2 * inv(Q)))
    doc.text("The inverse lies above its tangent at", Q, ":")
    (doc.chain(G - 2 * inv(Q) + inv(Q) @ X.T @ X @ inv(Q))
        .eq((G - inv(Q)) @ X.T @ X @ (G - inv(Q)))
        .ge(0))
    doc.text("Take the mean of this, and use", ref("variance"), ":")
    doc.chain(E(G) - inv(Q)).eq(E((G - inv(Q)) @ X.T @ X @ (G - inv(Q)))).ge(0)

doc.text("The estimate of the variance needs no such care. It is built from a projection, which cannot be large.")
doc.assume(model.more_rows_than_columns)
MSE = model.MSE

with doc.theorem("The mean squared error is unbiased", label="mse"):
    doc.state(Eq(E(MSE, given=X), sigma**2), Eq(E(MSE), sigma**2))
    (doc.chain(E(e.T @ e, given=X))
        .eq(E(eps.T @ (I(n) - H) @ eps, given=X), why=Eq(e, (I(n) - H) @ eps))
        .eq(tr((I(n) - H) @ Var(eps, given=X)), why="the mean of a quadratic form")
        .eq(sigma**2 * (n - p), why=Eq(tr(H), p)))
    doc.chain(E(MSE)).eq(E(E(MSE, given=X))).eq(sigma**2)

doc.section("Normal errors")
doc.text("Suppose now that the errors are normal given the design.")
doc.assume(Dist(eps, Normal(0, sigma**2 * I(n)), given=X))

with doc.theorem("The laws given the design", label="laws"):
    doc.state(Dist(beta_hat, Normal(beta, sigma**2 * G), given=X),
              Dist(e.T @ e / sigma**2, ChiSquared(n - p), given=X),
              Independent(beta_hat, e, given=X))
    doc.text("Given the design, the estimator and the residuals are linear maps of one normal vector. The matrix",
             I(n) - H, "is a projection with", Eq(tr(I(n) - H), n - p), ", and")
    doc.chain(Cov(beta_hat, e, given=X)).eq(sigma**2 * G @ X.T @ (I(n) - H)).eq(0)

doc.text("The estimator itself is a mixture of normal laws, which is not normal in general. But a conditional law in"
         " which the design does not appear is also the unconditional law, and the statistics that we test with are of"
         " that kind.")

with doc.theorem("The usual tests are exact for any law of the design", label="exact"):
    c = doc.vector("c", p, meaning="a contrast")
    doc.assume(Ne(c, 0))
    Z = doc.define("Z", c.T @ (beta_hat - beta) / sqrt(sigma**2 * (c.T @ G @ c)))
    T = doc.define("T", Z / sqrt(MSE / sigma**2), meaning="the t statistic")
    doc.state(Dist(e.T @ e / sigma**2, ChiSquared(n - p)), Dist(T, StudentT(n - p)))
    doc.text("By", ref("laws"), ",", Dist(Z, Normal(0, 1), given=X), ", and", Independent(Z, MSE, given=X), ". So")
    doc.claim(Dist(T, StudentT(n - p), given=X))
    doc.text("and neither this law nor the χ² law depends on the design.")

with doc.exercise("Predicting at a new point", marks=4):
    x_0 = doc.vector("x_0", p)
    doc.state(Eq(E((x_0.T @ beta_hat - x_0.T @ beta)**2, given=X), sigma**2 * (x_0.T @ G @ x_0)))
    (doc.chain(E((x_0.T @ beta_hat - x_0.T @ beta)**2, given=X))
        .eq(x_0.T @ Var(beta_hat, given=X) @ x_0, why="there is no conditional bias")
        .eq(sigma**2 * (x_0.T @ G @ x_0)))

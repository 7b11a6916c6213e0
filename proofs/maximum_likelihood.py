from derive import *

doc = Handout("Maximum likelihood")

doc.section("The likelihood")
doc.text("Least squares is a rule of geometry, and says nothing of how to estimate the variance. Once the errors have a"
         " law there is a general principle that estimates everything at once: choose the parameters under which the"
         " observed data are most probable.")
model = LinearModel(doc, errors="iid")
n, p, X, Y, beta, eps, sigma = model.symbols
doc.assume(model.more_rows_than_columns)
i, b = model.i, model.b
v = doc.scalar("v", positive=True, meaning="a trial value of the variance")
doc.text("We keep", beta, "and", sigma**2, "for the truth. The observations are independent, so their joint density is"
         " the product of", n, "normal densities. As a function of trial values of the parameters it is the"
         " likelihood,")
L = doc.define("L", Product(density(Normal(X[i, :] @ b, v), Y[i]), i), meaning="the likelihood")
doc.text("Its logarithm has the same maximisers and is easier to work with. In terms of the residual sum of squares")
RSS = model.RSS
doc.text("we shall find that it is")
ell = doc.define("ell", -(n / 2) * log(2 * pi * v) - RSS(b) / (2 * v), tex=r"\ell", label="ell",
                 meaning="the log-likelihood")

with doc.theorem("The log-likelihood", label="log-likelihood"):
    doc.state(Eq(log(L), ell), Eq(L, density(Normal(X @ b, v * I(n)), Y)))
    (doc.chain(log(L))
        .eq(Sum(log(density(Normal(X[i, :] @ b, v), Y[i])), i), why="logarithm of a product")
        .eq(Sum(log(1 / sqrt(2 * pi * v) * exp(-((Y[i] - X[i, :] @ b)**2 / (2 * v)))), i))
        .eq(Sum(-(log(2 * pi * v) / 2) - (Y[i] - X[i, :] @ b)**2 / (2 * v), i))
        .eq(ell, why="adding up"))
    doc.text("This is also the logarithm of the density of the whole vector, since", Eq(det(v * I(n)), v**n), ".")

doc.text("The coefficients enter only through the residual sum of squares. That is the whole link between normal errors"
         " and least squares.")

with doc.lemma("The scores", label="scores"):
    doc.state(Eq(grad(ell, b), X.T @ (Y - X @ b) / v), Eq(grad(ell, v), RSS(b) / (2 * v**2) - n / (2 * v)))
    doc.text("Differentiate the two terms of", ref("ell"), ". The first does not involve", b, ", so")
    doc.chain(grad(ell, b)).eq(-(1 / (2 * v)) * grad(RSS(b), b)).eq(X.T @ (Y - X @ b) / v)
    doc.text("Both involve", v, ":")
    (doc.chain(grad(ell, v))
        .eq(-(n / 2) * grad(log(2 * pi * v), v) - RSS(b) / 2 * grad(1 / v, v))
        .eq(RSS(b) / (2 * v**2) - n / (2 * v)))

doc.section("The estimators")
doc.text("We maximise in two stages, first over the coefficients and then over the variance. The usual least-squares"
         " quantities will do for both:")
beta_hat, H = model.beta_hat, model.H
SSR = doc.define("SSR", RSS(beta_hat), meaning="the sum of squared residuals")

with doc.theorem("The coefficients", label="coefficients") as coefficients:
    f = doc.function("f", b, ell)
    doc.state(Maximises(beta_hat, f))
    doc.text("The residuals are orthogonal to the design,", Eq(X.T @ (Y - X @ beta_hat), 0), ", so")
    doc.claim(Eq(RSS(b), SSR + norm(X @ (b - beta_hat))**2), label="pythagoras")
    doc.text("and whatever the trial variance is,")
    (doc.chain(f(beta_hat) - f(b))
        .eq((RSS(b) - SSR) / (2 * v), why=("by", ref("ell")))
        .eq(norm(X @ (b - beta_hat))**2 / (2 * v), why=("by", ref("pythagoras")))
        .ge(0))

doc.text("If the fit were perfect, the likelihood would grow without bound as", v, "fell to zero. With more"
         " observations than coefficients this has probability zero.")

with doc.lemma("The fit is not perfect", label="imperfect") as imperfect:
    doc.state(Dist(SSR / sigma**2, ChiSquared(n - p)), Gt(SSR, 0))
    doc.text("The matrix", I(n) - H, "is a projection, with", Eq(tr(I(n) - H), n - p), ", and",
             Dist(eps / sigma, Normal(0, I(n))), ". So")
    doc.chain(SSR / sigma**2).eq((eps / sigma).T @ (I(n) - H) @ (eps / sigma)).dist(ChiSquared(n - p))
    doc.text("and a variable with this law is almost surely positive.")

doc.text("So the mean squared residual is a possible value of the variance:")
v_hat = doc.define("v_hat", SSR / n, meaning="the maximum-likelihood estimator of the variance")
doc.text("What remains of the log-likelihood after the first stage is called its profile,")
g = doc.function("g", v, at(ell, b, beta_hat), meaning="the profile log-likelihood")

with doc.theorem("The variance", label="variance") as variance:
    doc.state(Maximises(v_hat, g), Eq(g(v_hat), -(n / 2) * (log(2 * pi * v_hat) + 1)), Le(ell, g(v_hat)))
    doc.text("By", ref("scores"), "there is one stationary point:")
    (doc.given(Eq(grad(g(v), v), 0))
        .iff(Eq(n / (2 * v), SSR / (2 * v**2)))
        .iff(Eq(v, v_hat)))
    doc.text("The value there is")
    doc.chain(g(v_hat)).eq(-(n / 2) * log(2 * pi * v_hat) - SSR / (2 * v_hat)).eq(-(n / 2) * (log(2 * pi * v_hat) + 1))
    doc.text("The profile is not concave, so we compare values directly. The logarithm lies below its tangent at 1:")
    doc.claim(Le(log(v_hat / v), v_hat / v - 1), label="tangent")
    doc.text("Hence")
    (doc.chain(g(v_hat) - g(v))
        .eq(n / 2 * (v_hat / v - 1 - log(v_hat / v)))
        .ge(0, why=("by", ref("tangent"))))
    doc.text("Together the two stages give the joint maximum. Whatever", b, "and", v, "are,")
    doc.chain(ell).le(g(v), why=("by", ref("coefficients"))).le(g(v_hat))

doc.text("The maximum depends on the data only through", SSR, ". So to compare two designs by their likelihoods is to"
         " compare their sums of squares.")

with doc.theorem("The estimator of the variance is biased", label="bias"):
    doc.state(Eq(E(v_hat), (n - p) / n * sigma**2), Lt(E(v_hat), sigma**2))
    (doc.chain(E(v_hat))
        .eq(sigma**2 / n * E(SSR / sigma**2))
        .eq((n - p) / n * sigma**2, why=("by", ref("imperfect")))
        .lt(sigma**2))

doc.text("Maximum likelihood treats the fitted coefficients as if they were the true ones, and they fit the sample"
         " better than the true ones do.")

doc.section("Information")
doc.text("At the true parameters the scores are random variables. We name them")
U = doc.define("U", at(at(grad(ell, b), b, beta), v, sigma**2), meaning="the score for the coefficients")
T = doc.define("T", at(at(grad(ell, v), b, beta), v, sigma**2), meaning="the score for the variance")
doc.text("By", ref("scores"), "one is linear in the errors and the other is quadratic:")
doc.claim(Eq(U, X.T @ eps / sigma**2), label="linear")
doc.claim(Eq(T, (eps.T @ eps - n * sigma**2) / (2 * sigma**4)), label="quadratic")
doc.text("Their variance matrix is Fisher's information. It measures how sharply the data tell the true parameters from"
         " their neighbours.")

with doc.theorem("Fisher's information", label="information"):
    doc.state(Eq(E(U), 0), Eq(E(T), 0),
              Eq(Var(block([[U], [T]])), block([[X.T @ X / sigma**2, zeros(p, 1)], [zeros(1, p), n / (2 * sigma**4)]])))
    doc.text("The means vanish because", Eq(E(eps), 0), "and", Eq(E(eps.T @ eps), n * sigma**2), ". Next,")
    doc.chain(Var(U)).eq(X.T @ Var(eps) @ X / sigma**4, why=("by", ref("linear"))).eq(X.T @ X / sigma**2)
    doc.text("Since", Dist(eps.T @ eps / sigma**2, ChiSquared(n)), ", which has variance", 2 * n, ",")
    (doc.chain(Var(T))
        .eq(Var(eps.T @ eps / sigma**2) / (4 * sigma**4), why=("by", ref("quadratic")))
        .eq(n / (2 * sigma**4)))
    doc.text("Lastly, the odd moments of a centred normal vector vanish:")
    doc.chain(Cov(U, T)).eq(X.T @ E(eps * (eps.T @ eps)) / (2 * sigma**6)).eq(0)

doc.text("The zero blocks say that not knowing the variance costs nothing in estimating the coefficients. The"
         " information can also be read from the curvature of the log-likelihood.")

with doc.theorem("Information is expected curvature", label="curvature"):
    doc.assume(Eq(b, beta), Eq(v, sigma**2))
    doc.state(Eq(-E(hessian(ell, b)), Var(U)), Eq(-E(hessian(ell, v)), Var(T)),
              Eq(-E(jacobian(grad(ell, b), v)), Cov(U, T)))
    doc.text("Differentiate the scores once more, and compare with", ref("information"), ".")
    doc.chain(-E(hessian(ell, b))).eq(X.T @ X / v).eq(Var(U))
    (doc.chain(-E(hessian(ell, v)))
        .eq(E(RSS(b)) / v**3 - n / (2 * v**2))
        .eq(n / (2 * sigma**4), why=Eq(E(RSS(beta)), n * sigma**2))
        .eq(Var(T)))
    doc.chain(-E(jacobian(grad(ell, b), v))).eq(X.T @ E(Y - X @ b) / v**2).eq(0).eq(Cov(U, T))

doc.text("The inverse of the information bounds the variance of an estimator from below. If an estimator is unbiased,"
         " and its mean can be differentiated under the integral sign, then its covariance with the score is the"
         " identity. We take that property as the hypothesis, and the rest is algebra.")

with doc.theorem("The Cramér–Rao bound", label="bound"):
    theta = doc.random("beta_tilde", p)
    doc.assume(Eq(Cov(theta, U), I(p)))
    doc.state(Ge(Var(theta), inv(Var(U))), Eq(Var(beta_hat), inv(Var(U))))
    doc.text("Least squares attains the bound, because its error is a multiple of the score:")
    doc.claim(Eq(beta_hat - beta, inv(Var(U)) @ U))
    doc.text("and so")
    doc.chain(Var(beta_hat)).eq(inv(Var(U)) @ Var(U) @ inv(Var(U))).eq(inv(Var(U)))
    doc.text("By the hypothesis, then,", Eq(Cov(theta, beta_hat), inv(Var(U))), ", and")
    (doc.chain(Var(theta) - inv(Var(U)))
        .eq(Var(theta) - Cov(theta, beta_hat) - Cov(beta_hat, theta) + Var(beta_hat))
        .eq(Var(theta - beta_hat))
        .ge(0))

doc.text("The Gauss–Markov theorem compares least squares with linear estimators only. Here the rival need not"
         " be linear; the price is that the errors must be normal.")

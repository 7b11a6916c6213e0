from gauss_markov import gauss_markov
from hypothesis_tests import t_statistic

from derive import *

doc = Handout("Prediction")

doc.section("The error of a prediction")
doc.text(
    "To estimate is to guess a fixed number, such as the mean response at a given point. To predict is to guess a",
    "random one, a response that has yet to be observed. The guess is the same in both cases, but its error is not.")
model = LinearModel(doc)
n, p, X, Y, beta, eps, sigma = model.symbols
doc.text("From these data we compute")
beta_hat = model.beta_hat
doc.text("and we abbreviate")
G = doc.define("G", inv(X.T @ X))
x_0 = doc.vector("x_0", p, meaning="the predictors of a new case")
eps_0 = doc.random("epsilon_0", meaning="the error of the new case")
doc.text("A new case arrives, whose predictors", x_0, "we know. Its response, which we have not seen, is")
Y_0 = doc.define("Y_0", x_0.T @ beta + eps_0)
doc.text("and its error is like the others and uncorrelated with them:")
doc.assume(Eq(E(eps_0), 0), Eq(Var(eps_0), sigma**2), Eq(Cov(eps, eps_0), 0), label="new-error")
doc.text("The natural prediction, and the number that will measure how unusual the case is, are")
Y_hat_0 = doc.define("Y_hat_0", x_0.T @ beta_hat)
h_0 = doc.define("h_0", x_0.T @ G @ x_0)

with doc.theorem("Estimating the mean response") as mean_response:
    doc.state(Eq(E(Y_hat_0), x_0.T @ beta), Eq(Var(Y_hat_0), sigma**2 * h_0))
    doc.text("Substitute the model for the response:")
    (doc.chain(Y_hat_0)
        .eq(x_0.T @ G @ X.T @ (X @ beta + eps))
        .eq(x_0.T @ beta + x_0.T @ G @ X.T @ eps, label="fitted"))
    doc.text("The last term has mean zero, and")
    doc.chain(Var(Y_hat_0)).eq(x_0.T @ G @ X.T @ Var(eps) @ X @ G @ x_0).eq(sigma**2 * h_0)

with doc.theorem("Predicting the response") as prediction_error:
    doc.state(Eq(E(Y_0 - Y_hat_0), 0), Eq(E((Y_0 - Y_hat_0)**2), sigma**2 * (1 + h_0)))
    doc.text("By", ref("fitted"), "the coefficients drop out of the error,")
    doc.claim(Eq(Y_0 - Y_hat_0, eps_0 - x_0.T @ G @ X.T @ eps), label="error")
    doc.text("so its mean is zero, and")
    (doc.chain(E((Y_0 - Y_hat_0)**2))
        .eq(Var(Y_0) - 2 * Cov(Y_hat_0, Y_0) + Var(Y_hat_0))
        .eq(sigma**2 + Var(Y_hat_0), why=("by", ref("new-error")))
        .eq(sigma**2 * (1 + h_0), why=("by", ref(mean_response))))

doc.text(
    "The error has two sources. Our ignorance of", beta, "contributes", sigma**2 * h_0, ", which grows as", x_0,
    "moves away from the data and shrinks as data accumulate. The new case contributes", sigma**2,
    ", which no amount of data can remove.")

doc.section("Can we do better?")
doc.text(
    "Consider any other weighted sum of the responses that is right on average, whatever the coefficients are. It",
    "cannot anticipate the new error either, so it can differ only in how well it estimates the mean.")

with doc.theorem("The best linear unbiased prediction") as best_prediction:
    c = doc.vector("c", n)
    doc.assume(ForAll(beta, Eq(E(c.T @ Y), x_0.T @ beta)))
    doc.state(Ge(E((Y_0 - c.T @ Y)**2), E((Y_0 - Y_hat_0)**2)))
    doc.text("As an estimator of the mean response, the rival is no better than least squares:")
    doc.apply(gauss_markov, l=x_0, part=1)
    doc.text("Its error of prediction has mean zero, so")
    (doc.chain(E((Y_0 - c.T @ Y)**2))
        .eq(Var(Y_0 - c.T @ Y))
        .eq(sigma**2 + Var(c.T @ Y), why=("by", ref("new-error")))
        .ge(sigma**2 + Var(Y_hat_0))
        .eq(E((Y_0 - Y_hat_0)**2), why=("by", ref(prediction_error))))

doc.text(
    "How well will the fit predict? It is tempting to judge by the residuals, but the fit has already adapted to",
    "the errors in them. Suppose that the whole experiment is run again, with the same design and new errors.")

with doc.theorem("The residuals are optimistic") as optimism:
    eta = doc.random("eta", n)
    doc.assume(Eq(E(eta), 0), Eq(Var(eta), sigma**2 * I(n)), Eq(Cov(eps, eta), 0))
    Y_new = doc.define("Y_new", X @ beta + eta)
    doc.state(Eq(E(norm(Y_new - X @ beta_hat)**2), E(norm(Y - X @ beta_hat)**2) + 2 * p * sigma**2))
    doc.text("Both differences can be written with the hat matrix,")
    H = doc.define("H", X @ G @ X.T)
    doc.text("for which", Eq(tr(H), p), ". On the old responses, the fit absorbs part of the error:")
    (doc.chain(E(norm(Y - X @ beta_hat)**2))
        .eq(E(norm((I(n) - H) @ eps)**2))
        .eq(sigma**2 * tr(I(n) - H))
        .eq((n - p) * sigma**2))
    doc.text("On the new ones, that same part is added:")
    (doc.chain(E(norm(Y_new - X @ beta_hat)**2))
        .eq(E(norm(eta - H @ eps)**2))
        .eq(sigma**2 * tr(I(n)) + sigma**2 * tr(H), why="the errors are uncorrelated")
        .eq((n + p) * sigma**2))

doc.text(
    "Each coefficient makes the fit look better by", sigma**2, "and makes it predict worse by the same amount.",
    "Mallows's criterion compares models after adding an estimate of", 2 * p * sigma**2, "to the sum of squares.")

doc.section("Intervals")
doc.text("An interval needs a law, so from here on the errors are normal.")
doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), Dist(eps_0, Normal(0, sigma**2)), Independent(eps, eps_0))
doc.text("It also needs an estimate of", sigma, ". Provided that")
doc.assume(model.more_rows_than_columns)
doc.text("the residuals supply one:")
e = doc.define("e", Y - X @ beta_hat)
s = doc.define("s", sqrt(e.T @ e / (n - p)))

with doc.corollary("The confidence interval for the mean") as confidence_interval:
    doc.assume(Ne(x_0, 0))
    doc.state(Dist((Y_hat_0 - x_0.T @ beta) / (s * sqrt(h_0)), StudentT(n - p)))
    doc.text("The mean response is a linear combination of the coefficients, so")
    doc.apply(t_statistic, a=x_0)

with doc.theorem("The prediction interval") as prediction_interval:
    doc.state(Dist((Y_0 - Y_hat_0) / (s * sqrt(1 + h_0)), StudentT(n - p)))
    doc.text("The error", ref("error"), "is normal, and", ref(prediction_error), "gives its variance. Put")
    Z = doc.define("Z", (Y_0 - Y_hat_0) / (sigma * sqrt(1 + h_0)))
    U = doc.define("U", e.T @ e / sigma**2)
    doc.text(
        "so that", Dist(Z, Normal(0, 1)), "and", Dist(U, ChiSquared(n - p)),
        ". The residuals are uncorrelated with the new response, and with the estimator:")
    (doc.chain(Cov(e, Y_0 - Y_hat_0))
        .eq(Cov(e, eps_0) - Cov(e, beta_hat) @ x_0)
        .eq(0))
    doc.text("All are jointly normal, so", Independent(Z, U), ", and")
    (doc.chain((Y_0 - Y_hat_0) / (s * sqrt(1 + h_0)))
        .eq(Z / sqrt(U / (n - p)))
        .dist(StudentT(n - p), why="by the definition of the t law"))

with doc.corollary("The two intervals"):
    alpha = doc.scalar("alpha", positive=True)
    doc.assume(Lt(alpha, 1), Ne(x_0, 0))
    c = doc.define("c", quantile(StudentT(n - p), 1 - alpha / 2))
    doc.state(
        Eq(Prob(Le(abs(x_0.T @ beta - Y_hat_0), c * s * sqrt(h_0))), 1 - alpha),
        Eq(Prob(Le(abs(Y_0 - Y_hat_0), c * s * sqrt(1 + h_0))), 1 - alpha))
    doc.text(
        "Each event says that the ratio of", ref(confidence_interval), "or of", ref(prediction_interval),
        "lies between", -c, "and", c, ", and")
    doc.claim(Eq(cdf(StudentT(n - p), c) - cdf(StudentT(n - p), -c), 1 - alpha))

doc.text(
    "Both intervals are centred on", Y_hat_0, ". The second is wider, and leans harder on normality: it depends on the",
    "law of a single error, which no averaging makes normal.")

from derive import *

doc = Handout("Simple regression by sums")
n = doc.dims("n", meaning="the number of observations")
i = doc.index("i", 1, n)

doc.section("Centred sums")
doc.text(
    "With one predictor, least squares needs no matrices. Everything in this chapter is a sum over the observations,",
    "and nearly every sum is simplified by one fact: deviations from a mean add up to zero.")

with doc.lemma("Centring") as centring:
    u, v = doc.vector("u v", n)
    u_bar = doc.define("u_bar", Sum(u[i], i) / n)
    v_bar = doc.define("v_bar", Sum(v[i], i) / n)
    doc.state(
        Eq(Sum(u[i] - u_bar, i), 0),
        Eq(Sum((u[i] - u_bar) * (v[i] - v_bar), i), Sum((u[i] - u_bar) * v[i], i)))
    doc.text("The mean is subtracted once for each observation, so")
    doc.chain(Sum(u[i] - u_bar, i)).eq(Sum(u[i], i) - n * u_bar).eq(0)
    doc.text("In a sum of products it is therefore enough to centre one factor:")
    (doc.chain(Sum((u[i] - u_bar) * (v[i] - v_bar), i))
        .eq(Sum((u[i] - u_bar) * v[i], i) - v_bar * Sum(u[i] - u_bar, i))
        .eq(Sum((u[i] - u_bar) * v[i], i), why="the last sum is zero"))

doc.section("The least-squares line")
x = doc.vector("x", n, meaning="the predictor")
Y = doc.random("Y", n, meaning="the response")
doc.text("The data are", n, "pairs of a predictor", x[i], "and a response", Y[i], ". Their means are")
x_bar = doc.define("x_bar", Sum(x[i], i) / n)
Y_bar = doc.define("Y_bar", Sum(Y[i], i) / n)
doc.text("and their centred sums of squares and products are")
S_xx = doc.define("S_xx", Sum((x[i] - x_bar)**2, i), tex="S_{xx}")
S_xY = doc.define("S_xY", Sum((x[i] - x_bar) * (Y[i] - Y_bar), i), tex="S_{xY}")
S_YY = doc.define("S_YY", Sum((Y[i] - Y_bar)**2, i), tex="S_{YY}")
doc.text("No slope can be estimated from points that lie above one another, so we require the predictor to vary:")
doc.assume(Gt(S_xx, 0))
doc.text("We shall show that the best line has the slope and the intercept")
beta_hat_1 = doc.define("beta_hat_1", S_xY / S_xx, label="slope")
beta_hat_0 = doc.define("beta_hat_0", Y_bar - beta_hat_1 * x_bar, label="intercept")
doc.text("so that it passes through the point of means. Its residuals are")
e = doc.define("e", Y[i] - beta_hat_0 - beta_hat_1 * x[i])

with doc.theorem("The normal equations") as normal_equations:
    doc.state(Eq(Sum(e, i), 0), Eq(Sum(x[i] * e, i), 0))
    doc.text("By", ref("intercept"), "a residual is a difference of two centred terms,")
    doc.claim(Eq(e, bracket(Y[i] - Y_bar) - beta_hat_1 * (x[i] - x_bar)), label="centred-residual")
    doc.text("and so")
    (doc.chain(Sum(e, i))
        .eq(Sum(Y[i] - Y_bar, i) - beta_hat_1 * Sum(x[i] - x_bar, i))
        .eq(0, why=("by", ref(centring))))
    doc.text("This lets us centre the predictor in the second sum:")
    (doc.chain(Sum(x[i] * e, i))
        .eq(Sum((x[i] - x_bar) * e, i))
        .eq(S_xY - beta_hat_1 * S_xx, why=("by", ref("centred-residual")))
        .eq(0, why=("by", ref("slope"))))

doc.text(
    "These are the equations that one gets by setting both partial derivatives of the sum of squares to zero.",
    "A stationary point need not be a minimum, but here a direct comparison settles the matter.")

with doc.theorem("No line fits better") as least_squares:
    b_0, b_1 = doc.scalar("b_0 b_1")
    doc.state(Ge(Sum((Y[i] - b_0 - b_1 * x[i])**2, i), Sum(e**2, i)))
    doc.text("The vertical gap between the two lines is")
    d = doc.define("d", bracket(beta_hat_0 - b_0) + (beta_hat_1 - b_1) * x[i])
    doc.text("and the normal equations make it orthogonal to the residuals:")
    (doc.chain(Sum(d * e, i))
        .eq((beta_hat_0 - b_0) * Sum(e, i) + (beta_hat_1 - b_1) * Sum(x[i] * e, i))
        .eq(0))
    doc.text("Hence")
    (doc.chain(Sum((Y[i] - b_0 - b_1 * x[i])**2, i))
        .eq(Sum((e + d)**2, i))
        .eq(Sum(e**2, i) + Sum(d**2, i), why="the cross term is zero")
        .ge(Sum(e**2, i)))

with doc.theorem("The smallest sum of squares") as smallest_sum:
    doc.state(Eq(Sum(e**2, i), S_YY - S_xY**2 / S_xx))
    doc.text("In centred form the residuals involve the slope alone:")
    (doc.chain(Sum(e**2, i))
        .eq(Sum((bracket(Y[i] - Y_bar) - beta_hat_1 * (x[i] - x_bar))**2, i), why=("by", ref("centred-residual")))
        .eq(S_YY - 2 * beta_hat_1 * S_xY + beta_hat_1**2 * S_xx, why="expand the square")
        .eq(S_YY - S_xY**2 / S_xx, why=("by", ref("slope"))))

doc.text(
    "The left side is never negative, so", Le(S_xY**2, S_xx * S_YY),
    ". This is the Cauchy–Schwarz inequality: a sample correlation lies between −1 and 1.")

doc.text("As an example to do by hand, five points give")
doc.data(x=[1, 2, 3, 4, 5], Y=[2, 3, 7, 8, 10])
doc.values(x, Y, S_xx, S_xY, beta_hat_1, beta_hat_0)

doc.section("Means and variances")
beta_0, beta_1 = doc.scalar("beta_0 beta_1")
sigma = doc.scalar("sigma", positive=True, meaning="the standard deviation of an error")
eps = doc.random("epsilon", n, meaning="the errors")
doc.text(
    "So far the responses could have been any numbers. To say how accurate the line is, we need a model.",
    "Let there be a true line,")
doc.assume(Eq(Y[i], beta_0 + beta_1 * x[i] + eps[i]), label="model")
doc.text("whose errors are uncorrelated, with mean zero and a common variance:")
doc.assume(Eq(E(eps), 0), Eq(Var(eps), sigma**2 * I(n)))
doc.text("The slope is a weighted sum of the responses, with the fixed weights")
w = doc.define("w", (x[i] - x_bar) / S_xx)

with doc.lemma("The error of the slope") as slope_error:
    doc.state(Eq(beta_hat_1, beta_1 + Sum(w * eps[i], i)))
    doc.text("Centring one factor is enough, so")
    doc.apply(centring, u=x, v=Y, part=2)
    doc.text("The same lemma gives", Eq(Sum(w, i), 0), "and", Eq(Sum(w * x[i], i), 1), ". Therefore")
    (doc.chain(beta_hat_1)
        .eq(Sum(w * Y[i], i))
        .eq(beta_0 * Sum(w, i) + beta_1 * Sum(w * x[i], i) + Sum(w * eps[i], i), why=("by", ref("model")))
        .eq(beta_1 + Sum(w * eps[i], i)))

with doc.theorem("Both coefficients are unbiased") as unbiased:
    doc.state(Eq(E(beta_hat_1), beta_1), Eq(E(beta_hat_0), beta_0))
    doc.text("The weights are fixed and the errors have mean zero, so")
    (doc.chain(E(beta_hat_1))
        .eq(beta_1 + Sum(w * E(eps[i]), i), why=("by", ref(slope_error)))
        .eq(beta_1))
    doc.text("The intercept follows from the slope:")
    (doc.chain(E(beta_hat_0))
        .eq(E(Y_bar) - E(beta_hat_1) * x_bar, why=("by", ref("intercept")))
        .eq(bracket(beta_0 + beta_1 * x_bar) - beta_1 * x_bar)
        .eq(beta_0))

with doc.theorem("Variances of the coefficients") as variances:
    doc.state(
        Eq(Var(beta_hat_1), sigma**2 / S_xx),
        Eq(Var(beta_hat_0), sigma**2 * (1 / n + x_bar**2 / S_xx)),
        Eq(Cov(beta_hat_0, beta_hat_1), -sigma**2 * x_bar / S_xx))
    doc.text("The variances of uncorrelated terms add, so", ref(slope_error), "gives")
    (doc.chain(Var(beta_hat_1))
        .eq(Sum(w**2 * Var(eps[i]), i))
        .eq(sigma**2 * Sum((x[i] - x_bar)**2, i) / S_xx**2)
        .eq(sigma**2 / S_xx))
    doc.text("The slope is uncorrelated with the mean response, because its weights add up to zero:")
    doc.chain(Cov(Y_bar, beta_hat_1)).eq(sigma**2 / n * Sum(w, i)).eq(0)
    doc.text("The rest now comes from", ref("intercept"), ":")
    (doc.chain(Var(beta_hat_0))
        .eq(Var(Y_bar) + x_bar**2 * Var(beta_hat_1))
        .eq(sigma**2 * (1 / n + x_bar**2 / S_xx)))
    doc.text("and")
    (doc.chain(Cov(beta_hat_0, beta_hat_1))
        .eq(Cov(Y_bar, beta_hat_1) - x_bar * Var(beta_hat_1))
        .eq(-sigma**2 * x_bar / S_xx))

doc.text(
    "Two lessons for design follow. The more widely the predictor is spread, the better the slope is known. And if",
    "the predictor is measured from its own mean, the two estimates are uncorrelated.")

with doc.theorem("Estimating the variance") as error_variance:
    doc.assume(Gt(n, 2))
    doc.state(Eq(E(Sum(e**2, i) / (n - 2)), sigma**2))
    doc.text("The mean of a square is the variance plus the square of the mean. For the responses this gives")
    (doc.chain(E(S_YY))
        .eq(Sum(Var(Y[i] - Y_bar), i) + Sum(E(Y[i] - Y_bar)**2, i))
        .eq((n - 1) * sigma**2 + beta_1**2 * S_xx))
    doc.text("and for the slope it gives", Eq(E(beta_hat_1**2), sigma**2 / S_xx + beta_1**2), ". Therefore")
    (doc.chain(E(Sum(e**2, i)))
        .eq(E(S_YY) - S_xx * E(beta_hat_1**2), why=("by", ref(smallest_sum)))
        .eq((n - 2) * sigma**2))

doc.text("One degree of freedom is lost for each of the two coefficients that were fitted.")

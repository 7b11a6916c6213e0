from derive import *

doc = Handout("Partial regression and omitted variables")
n, p, q = doc.dims("n p q")
X_1 = doc.matrix("X_1", n, p, meaning="the predictors of interest")
X_2 = doc.matrix("X_2", n, q, meaning="the controls")
Y = doc.random("Y", n, meaning="the response")

doc.section("The Frisch–Waugh–Lovell theorem")
doc.text(
    "A coefficient in a multiple regression is said to measure the effect of its predictor with the others held",
    "fixed. Yet nothing was held fixed when the data were collected. To see what the phrase means, split the design",
    "into the predictors of interest and the controls,")
X = doc.define("X", block([[X_1, X_2]]))
doc.assume(FullColumnRank(X))
doc.text("The residuals of any column, after regression on the controls alone, are found by multiplying it by")
M = doc.define("M", I(n) - X_2 @ inv(X_2.T @ X_2) @ X_2.T)
doc.text("so the part of the predictors that the controls do not explain is")
X_tilde = doc.define("X_tilde", M @ X_1)

with doc.lemma("Removing the controls") as removing:
    doc.state(Eq(M @ X_2, 0), Eq(X_tilde.T @ X_tilde, X_tilde.T @ X_1), FullColumnRank(X_tilde))
    doc.text("The controls explain themselves perfectly:")
    doc.chain(M @ X_2).eq(X_2 - X_2 @ inv(X_2.T @ X_2) @ bracket(X_2.T @ X_2)).eq(0)
    doc.text("As", M, "is symmetric and idempotent, it need be applied to one factor only:")
    doc.chain(X_tilde.T @ X_tilde).eq(X_1.T @ M @ M @ X_1).eq(X_tilde.T @ X_1)
    doc.text(
        "Finally,", X_tilde, "is a product of two factors of full column rank. The first is the design, and the second",
        "contains an identity matrix:")
    doc.claim(Eq(X_tilde, X @ block([[I(p)], [-inv(X_2.T @ X_2) @ X_2.T @ X_1]])))

doc.text("Now regress the response on", X_tilde, ", and regress what", X_1, "then leaves over on the controls:")
beta_hat_1 = doc.define("beta_hat_1", inv(X_tilde.T @ X_tilde) @ X_tilde.T @ Y, label="partial")
beta_hat_2 = doc.define("beta_hat_2", inv(X_2.T @ X_2) @ X_2.T @ (Y - X_1 @ beta_hat_1), label="controls")
e = doc.define("e", Y - X_1 @ beta_hat_1 - X_2 @ beta_hat_2)

with doc.theorem("Frisch–Waugh–Lovell") as frisch_waugh_lovell:
    doc.state(
        Eq(inv(X.T @ X) @ X.T @ Y, block([[beta_hat_1], [beta_hat_2]])),
        Eq(e, M @ Y - X_tilde @ beta_hat_1))
    doc.text("By", ref("controls"), ",", e, "is a residual from the controls:")
    doc.chain(e).eq(M @ (Y - X_1 @ beta_hat_1)).eq(M @ Y - X_tilde @ beta_hat_1)
    doc.text("So", Eq(X_2.T @ e, 0), ". It is orthogonal to the other columns too:")
    (doc.chain(X_1.T @ e)
        .eq(X_tilde.T @ Y - X_tilde.T @ X_tilde @ beta_hat_1, why=("by", ref(removing)))
        .eq(0, why=("by", ref("partial"))))
    doc.text("Together these are the normal equations of the whole regression,")
    doc.claim(Eq(X.T @ X @ block([[beta_hat_1], [beta_hat_2]]), X.T @ Y))
    doc.text("which have only one solution.")

doc.text(
    "So", beta_hat_1, "and", e, "are the coefficients and the residuals of the whole regression, and also those of the",
    "regression of", M @ Y, "on", M @ X_1, ". To hold the controls fixed is to use only the variation that they do not",
    "explain. Centring the data, removing a trend and subtracting group means are all special cases.")

doc.section("Leaving the controls out")
doc.text(
    "Call the regression on the whole design the long one. The short regression fits the response by", X_1,
    "alone, and the auxiliary regression fits each control by", X_1, ". Their coefficients are")
beta_tilde = doc.define("beta_tilde", inv(X_1.T @ X_1) @ X_1.T @ Y)
A = doc.define("A", inv(X_1.T @ X_1) @ X_1.T @ X_2)

with doc.theorem("The short and the long regression") as short_and_long:
    doc.state(Eq(beta_tilde, beta_hat_1 + A @ beta_hat_2))
    doc.text("Write the response as the long fit plus its residuals:")
    (doc.chain(beta_tilde)
        .eq(inv(X_1.T @ X_1) @ X_1.T @ (X_1 @ beta_hat_1 + X_2 @ beta_hat_2 + e))
        .eq(beta_hat_1 + A @ beta_hat_2 + inv(X_1.T @ X_1) @ X_1.T @ e)
        .eq(beta_hat_1 + A @ beta_hat_2, why=(e, "is orthogonal to", X_1)))

with doc.corollary("Orthogonal controls change nothing") as orthogonal_controls:
    doc.assume(Eq(X_1.T @ X_2, 0))
    doc.state(Eq(beta_tilde, beta_hat_1))
    doc.text("Here", Eq(A, 0), ", and", ref(short_and_long), "applies.")

doc.text("This is why a balanced experiment can be analysed one factor at a time.")

doc.section("Bias against variance")
doc.text("That much is arithmetic, true of every data set. Now let the long regression be the true model:")
beta_1 = doc.vector("beta_1", p)
beta_2 = doc.vector("beta_2", q)
sigma = doc.scalar("sigma", positive=True, meaning="the standard deviation of an error")
eps = doc.random("epsilon", n, meaning="the errors")
doc.assume(Eq(Y, X_1 @ beta_1 + X_2 @ beta_2 + eps), Eq(E(eps), 0), Eq(Var(eps), sigma**2 * I(n)))

with doc.theorem("Omitted-variable bias") as omitted_variables:
    doc.state(Eq(E(beta_hat_1), beta_1), Eq(E(beta_tilde), beta_1 + A @ beta_2))
    doc.text("The long regression does not see the controls' contribution to the mean:")
    (doc.chain(E(beta_hat_1))
        .eq(inv(X_tilde.T @ X_tilde) @ X_tilde.T @ (X_1 @ beta_1 + X_2 @ beta_2))
        .eq(beta_1, why=("by", ref(removing))))
    doc.text("The short one credits it to", X_1, ", as far as", X_1, "can imitate it:")
    (doc.chain(E(beta_tilde))
        .eq(inv(X_1.T @ X_1) @ X_1.T @ (X_1 @ beta_1 + X_2 @ beta_2))
        .eq(beta_1 + A @ beta_2))

doc.text(
    "The bias is a product. An omitted variable does harm only if it both affects the response and is related to the",
    "predictors that were kept, and the two signs tell us the direction. But controls are not free.")

with doc.theorem("Controls inflate the variance") as inflation:
    doc.state(Eq(Var(beta_hat_1), sigma**2 * inv(X_tilde.T @ X_tilde)), Ge(Var(beta_hat_1), Var(beta_tilde)))
    doc.text("Removing the controls can only take variation out of the predictors:")
    (doc.chain(X_tilde.T @ X_tilde)
        .eq(X_1.T @ X_1 - X_1.T @ X_2 @ inv(X_2.T @ X_2) @ X_2.T @ X_1)
        .le(X_1.T @ X_1))
    doc.text("Inversion reverses the order of positive definite matrices, so")
    (doc.chain(Var(beta_hat_1))
        .eq(inv(X_tilde.T @ X_tilde) @ X_tilde.T @ Var(Y) @ X_tilde @ inv(X_tilde.T @ X_tilde))
        .eq(sigma**2 * inv(X_tilde.T @ X_tilde))
        .ge(sigma**2 * inv(X_1.T @ X_1))
        .eq(Var(beta_tilde)))

doc.text(
    "The loss is severe when the controls nearly explain the predictors, for then", X_tilde,
    "is small. This is all that is meant by multicollinearity. Omission also spoils the estimate of the noise.")

with doc.theorem("Omission inflates the residuals") as inflated_residuals:
    doc.state(Eq(E(norm(Y - X_1 @ beta_tilde)**2), (n - p) * sigma**2 + norm((X_2 - X_1 @ A) @ beta_2)**2))
    doc.text("The residuals of the short regression are the response multiplied by")
    N = doc.define("N", I(n) - X_1 @ inv(X_1.T @ X_1) @ X_1.T)
    doc.text("which removes", X_1, "but not the controls:")
    doc.chain(Y - X_1 @ beta_tilde).eq(N @ Y).eq(N @ X_2 @ beta_2 + N @ eps)
    doc.text("The first term is constant and the second has mean zero, so")
    (doc.chain(E(norm(Y - X_1 @ beta_tilde)**2))
        .eq(sigma**2 * tr(N) + norm(N @ X_2 @ beta_2)**2)
        .eq((n - p) * sigma**2 + norm((X_2 - X_1 @ A) @ beta_2)**2))

doc.text(
    "What the kept predictors can imitate becomes bias in their coefficients. What they cannot imitate is mistaken",
    "for noise.")

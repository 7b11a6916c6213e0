from derive import *

doc = Handout("The Gauss–Markov theorem")

doc.section("The setting")
doc.text("Least squares is one of many ways to estimate the coefficients of a linear model. We show that, among those "
         "that are linear in the response and unbiased, none has a smaller variance. The errors need not be normal: "
         "it is enough that they have mean zero and a common variance, and are uncorrelated.")
model = LinearModel(doc)
n, p, X, Y, beta, eps, sigma = model.symbols
doc.text("The response therefore has mean", Eq(E(Y), X @ beta), "and variance", Eq(Var(Y), sigma**2 * I(n)), ".")
beta_hat, H = model.beta_hat, model.H

with doc.lemma("The mean and variance of least squares", label="moments") as moments:
    doc.state(Eq(E(beta_hat), beta), Eq(Var(beta_hat), sigma**2 * inv(X.T @ X)))
    doc.text("The estimator is a fixed matrix times", Y, ", so")
    doc.chain(E(beta_hat)).eq(inv(X.T @ X) @ X.T @ E(Y)).eq(inv(X.T @ X) @ X.T @ X @ beta).eq(beta)
    (doc.chain(Var(beta_hat))
        .eq(inv(X.T @ X) @ X.T @ Var(Y) @ X @ inv(X.T @ X))
        .eq(sigma**2 * inv(X.T @ X) @ bracket(X.T @ X) @ inv(X.T @ X))
        .eq(sigma**2 * inv(X.T @ X)))

with doc.lemma("The residual projection", label="complement") as complement:
    doc.state(Eq((I(n) - H).T @ (I(n) - H), I(n) - H))
    doc.text("By its definition,", Symmetric(H), ", and", Eq(H @ H, H), "because the inverse cancels. Hence")
    doc.chain((I(n) - H).T @ (I(n) - H)).eq(I(n) - 2 * H + H @ H).eq(I(n) - H)

doc.section("One linear combination of the coefficients")
l, c = doc.vector("l", p), doc.vector("c", n)
doc.text("Say that we want to estimate", l.T @ beta, ": a single coefficient, a contrast or a prediction.")
doc.text("Least squares offers", Eq(l.T @ beta_hat, l.T @ inv(X.T @ X) @ X.T @ Y), ", which is linear in", Y,
         ", and unbiased because", Eq(E(l.T @ beta_hat), l.T @ beta), ". Its rivals are the other linear estimators",
         c.T @ Y, ". We do not know", beta, ", so an unbiased rival must be unbiased at every value of it.")
unbiased = ForAll(beta, Eq(E(c.T @ Y), l.T @ beta))

with doc.lemma("Unbiased linear estimators", label="unbiasedness") as unbiasedness:
    doc.state(Iff(unbiased, Eq(l.T, c.T @ X)))
    doc.text("The mean of the estimator is")
    doc.chain(E(c.T @ Y)).eq(c.T @ E(Y)).eq(c.T @ X @ beta)
    doc.text("Two linear functions of", beta, "agree everywhere just when they have the same coefficients.")

with doc.theorem("Gauss–Markov", label="gauss-markov") as gauss_markov:
    doc.assume(unbiased)
    doc.state(Ge(Var(c.T @ Y), Var(l.T @ beta_hat)))
    doc.state(Iff(Eq(Var(c.T @ Y), Var(l.T @ beta_hat)), Eq(c, X @ inv(X.T @ X) @ l)))
    doc.text("By", ref(unbiasedness), ",", Eq(l.T, c.T @ X), ". The two variances are")
    doc.chain(Var(c.T @ Y)).eq(c.T @ Var(Y) @ c).eq(sigma**2 * c.T @ I(n) @ c).eq(sigma**2 * c.T @ c)
    (doc.chain(Var(l.T @ beta_hat))
        .eq(l.T @ Var(beta_hat) @ l)
        .eq(sigma**2 * l.T @ inv(X.T @ X) @ l, why=("by", ref(moments)))
        .eq(sigma**2 * c.T @ X @ inv(X.T @ X) @ X.T @ c, why=Eq(l.T, c.T @ X))
        .eq(sigma**2 * c.T @ H @ c))
    doc.text("Their difference comes from the part of", c, "that lies outside the column space of", X, ".")
    z = doc.define("z", (I(n) - H) @ c)
    (doc.chain(Var(c.T @ Y) - Var(l.T @ beta_hat))
        .eq(sigma**2 * (c.T @ c - c.T @ H @ c))
        .eq(sigma**2 * c.T @ (I(n) - H) @ c)
        .eq(sigma**2 * c.T @ (I(n) - H).T @ (I(n) - H) @ c, why=("by", ref(complement)))
        .eq(sigma**2 * z.T @ z, label="excess")
        .ge(0, why="a sum of squares"))
    doc.text("A sum of squares is zero only when each of its terms is, so")
    (doc.given(Eq(Var(c.T @ Y), Var(l.T @ beta_hat)))
        .iff(Eq(z, 0), why=("by", ref("excess")))
        .iff(Eq(c, H @ c))
        .iff(Eq(c, X @ inv(X.T @ X) @ l), why=Eq(X.T @ c, l)))
    doc.text("With these weights the rival is least squares itself:",
             Eq((X @ inv(X.T @ X) @ l).T @ Y, l.T @ beta_hat), ".")

doc.text("In words,", l.T @ beta_hat, "is the best linear unbiased estimator (BLUE) of", l.T @ beta,
         ", and no other is as good.")

doc.section("All the coefficients at once")
doc.text("The same argument compares whole covariance matrices. One is at least another when their difference is "
         "positive semidefinite.")

with doc.theorem("Gauss–Markov in matrix form", label="matrix-form") as matrix_form:
    C = doc.matrix("C", p, n)
    doc.assume(ForAll(beta, Eq(E(C @ Y), beta)))
    doc.state(Ge(Var(C @ Y), Var(beta_hat)))
    doc.text("The mean", Eq(E(C @ Y), C @ X @ beta), "is", beta, "at every", beta, ", so", Eq(C @ X, I(p)), ". Then")
    (doc.chain(Var(C @ Y) - Var(beta_hat))
        .eq(sigma**2 * C @ C.T - sigma**2 * inv(X.T @ X), why=("by", ref(moments)))
        .eq(sigma**2 * C @ C.T - sigma**2 * C @ X @ inv(X.T @ X) @ X.T @ C.T, why=Eq(C @ X, I(p)))
        .eq(sigma**2 * C @ (I(n) - H) @ C.T)
        .eq(sigma**2 * ((I(n) - H) @ C.T).T @ bracket((I(n) - H) @ C.T), why=("by", ref(complement)))
        .ge(0, why="a Gram matrix"))

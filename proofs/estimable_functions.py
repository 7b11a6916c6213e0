from derive import *

doc = Handout("Designs without full rank")

doc.section("Many solutions, one fit")
doc.text("Give a model an intercept and an indicator for every group, and its columns add up to one another. Different"
         " coefficients then describe the same mean, and no amount of data can tell them apart. This chapter finds"
         " what can still be estimated. It assumes nothing about the rank of the design.")
model = LinearModel(doc, full_rank=False)
n, p, X, Y, beta, eps, sigma = model.symbols
b = model.b
RSS = model.RSS
doc.text("The Gram matrix may have no inverse, but it always has a generalised inverse, and usually many. Fix any one:")
G = doc.matrix("G", p, p, meaning="a generalised inverse")
doc.assume(Eq(X.T @ X @ G @ X.T @ X, X.T @ X), label="generalised")

with doc.lemma("Cancelling a factor", label="cancel"):
    doc.state(Eq(X @ G @ X.T @ X, X), Eq(X.T @ X @ G @ X.T, X.T))
    doc.text("A matrix is zero if its Gram matrix is. For the difference of the two sides,")
    Z = X @ G @ X.T @ X - X
    (doc.chain(Z.T @ Z)
        .eq((G @ X.T @ X - I(p)).T @ (X.T @ X @ G @ X.T @ X - X.T @ X))
        .eq(0, why=("by", ref("generalised"))))
    doc.text("Transposing", ref("generalised"), "gives", Eq(X.T @ X @ G.T @ X.T @ X, X.T @ X),
             ", so the same argument yields", Eq(X @ G.T @ X.T @ X, X), ", which is the second claim transposed.")

H = doc.define("H", X @ G @ X.T, meaning="the hat matrix")
beta_hat = doc.define("beta_hat", G @ X.T @ Y, meaning="one solution of the normal equations")

with doc.theorem("The hat matrix is the same for every choice", label="hat"):
    F = doc.matrix("F", p, p)
    doc.assume(Eq(X.T @ X @ F @ X.T @ X, X.T @ X))
    doc.state(Eq(X @ F @ X.T, H))
    doc.text(ref("cancel"), "holds for", F, "too, so", Eq(X @ F @ X.T @ X, X), "and")
    doc.chain(X @ F @ X.T).eq(X @ F @ bracket(X.T @ X @ G @ X.T)).eq(bracket(X @ F @ X.T @ X) @ G @ X.T).eq(H)

with doc.theorem("It is still an orthogonal projection", label="projection"):
    doc.state(Symmetric(H), Idempotent(H), Eq(tr(H), rank(X)), Eq(H, X @ pinv(X)))
    doc.text("The transpose of", G, "is another generalised inverse, so")
    doc.chain(H.T).eq(X @ G.T @ X.T).eq(H, why=("by", ref("hat")))
    doc.chain(H @ H).eq(bracket(X @ G @ X.T @ X) @ G @ X.T).eq(H, why=("by", ref("cancel")))
    doc.text("Since", Eq(H @ X, X), ", it projects on the whole column space, and its trace is the dimension of that"
             " space.")

with doc.theorem("Least squares", label="least"):
    doc.state(Eq(X.T @ X @ beta_hat, X.T @ Y), Minimises(beta_hat, RSS))
    doc.chain(X.T @ X @ beta_hat).eq(X.T @ X @ G @ X.T @ Y).eq(X.T @ Y, why=("by", ref("cancel")))
    doc.text("The residuals are therefore orthogonal to the columns,", Eq(X.T @ (Y - X @ beta_hat), 0), ", and")
    (doc.chain(RSS(b))
        .eq(norm(Y - X @ beta_hat + X @ (beta_hat - b))**2)
        .eq(RSS(beta_hat) + norm(X @ (beta_hat - b))**2, why="the cross term vanishes")
        .ge(RSS(beta_hat)))

with doc.theorem("All the solutions", label="solutions"):
    w = doc.vector("w", p)
    N = doc.define("N", I(p) - G @ X.T @ X)
    doc.state(Eq(X.T @ X @ (beta_hat + N @ w), X.T @ Y),
              Implies(Eq(X.T @ X @ b, X.T @ Y), All(Eq(b, beta_hat + N @ b), Eq(X @ b, H @ Y))))
    doc.text("The design does not see the columns of", N, ":")
    doc.chain(X @ N).eq(X - X @ G @ X.T @ X).eq(0)
    doc.text("So adding any combination of them gives another solution. Conversely,")
    (doc.given(Eq(X.T @ X @ b, X.T @ Y))
        .implies(Eq(G @ X.T @ X @ b, beta_hat))
        .implies(Eq(b, beta_hat + N @ b))
        .implies(Eq(X @ b, H @ Y)))

with doc.theorem("The shortest solution", label="shortest"):
    b_plus = doc.define("b_0", pinv(X) @ Y)
    doc.state(Eq(X.T @ X @ b_plus, X.T @ Y), Le(norm(b_plus)**2, norm(beta_hat)**2))
    doc.chain(X.T @ X @ b_plus).eq(X.T @ H @ Y, why=("by", ref("projection"))).eq(X.T @ Y)
    doc.text("It is the projection of our solution on the row space,", Eq(b_plus, pinv(X) @ X @ beta_hat), ", so")
    (doc.chain(norm(beta_hat)**2)
        .eq(norm(b_plus)**2 + norm(beta_hat - b_plus)**2, why="Pythagoras")
        .ge(norm(b_plus)**2))

doc.section("Estimable functions")
doc.text("The solution itself is biased, and its bias depends on the choice that we made:")
doc.chain(E(beta_hat)).eq(G @ X.T @ E(Y)).eq(G @ X.T @ X @ beta)
l = doc.vector("l", p)
a = doc.vector("a", n)

with doc.definition("Estimable function"):
    doc.text("A combination", l.T @ beta, "is estimable if some linear function of the data is unbiased for it,"
             " whatever the coefficients are.")

with doc.theorem("Which functions are estimable", label="estimable"):
    doc.state(Iff(ForAll(beta, Eq(E(a.T @ Y), l.T @ beta)), Eq(X.T @ a, l)),
              Iff(InColumnSpace(l, X.T), Eq(l.T @ G @ X.T @ X, l.T)))
    (doc.given(ForAll(beta, Eq(E(a.T @ Y), l.T @ beta)))
        .iff(ForAll(beta, Eq(a.T @ X @ beta, l.T @ beta)))
        .iff(Eq(X.T @ a, l), why="comparing coefficients"))
    doc.text("So the estimable functions are the combinations of the rows of the design. For such a combination,")
    doc.given(Eq(X.T @ a, l)).implies(Eq(l.T @ G @ X.T @ X, a.T @ X @ G @ X.T @ X))
    doc.text("and the right side is", a.T @ X, "by", ref("cancel"), ". Conversely the test supplies its own weights:")
    doc.given(Eq(l.T @ G @ X.T @ X, l.T)).implies(Eq(X.T @ bracket(X @ G.T @ l), l))

with doc.theorem("Gauss and Markov, without full rank", label="best"):
    doc.assume(Eq(X.T @ a, l))
    doc.state(Eq(E(l.T @ beta_hat), l.T @ beta), Eq(Var(l.T @ beta_hat), sigma**2 * l.T @ G @ l),
              Le(Var(l.T @ beta_hat), Var(a.T @ Y)))
    doc.text("The estimate is a function of the fit, so every solution gives the same one:")
    doc.chain(l.T @ beta_hat).eq(a.T @ X @ G @ X.T @ Y).eq(a.T @ H @ Y)
    doc.chain(E(l.T @ beta_hat)).eq(a.T @ H @ X @ beta).eq(a.T @ X @ beta).eq(l.T @ beta)
    (doc.chain(Var(l.T @ beta_hat))
        .eq(sigma**2 * a.T @ H @ H.T @ a)
        .eq(sigma**2 * a.T @ H @ a, why=("by", ref("projection")))
        .eq(sigma**2 * l.T @ G @ l))
    doc.text("Any other unbiased weights pay for their part outside the column space:")
    (doc.chain(Var(a.T @ Y) - Var(l.T @ beta_hat))
        .eq(sigma**2 * a.T @ (I(n) - H) @ a)
        .eq(sigma**2 * norm((I(n) - H) @ a)**2)
        .ge(0))

with doc.exercise("Two estimable functions", marks=3):
    c = doc.vector("c", n)
    doc.text("Find the covariance of the estimates of two estimable functions.")
    doc.state(Eq(Cov(a.T @ X @ beta_hat, c.T @ X @ beta_hat), sigma**2 * a.T @ H @ c))
    doc.chain(Cov(a.T @ X @ beta_hat, c.T @ X @ beta_hat)).eq(a.T @ H @ Var(Y) @ H @ c).eq(sigma**2 * a.T @ H @ c)

doc.section("The variance of the errors")
doc.text("The residuals lose one degree of freedom for each dimension of the column space, which may be fewer than"
         " the columns.")
e = doc.define("e", Y - X @ beta_hat, meaning="the residuals")

with doc.theorem("The residual sum of squares", label="residual"):
    doc.state(Eq(E(e.T @ e), sigma**2 * (n - rank(X))), Eq(Cov(X @ beta_hat, e), 0))
    doc.chain(e).eq((I(n) - H) @ (X @ beta + eps)).eq((I(n) - H) @ eps, why=Eq(H @ X, X))
    (doc.chain(E(e.T @ e))
        .eq(E(eps.T @ (I(n) - H) @ eps))
        .eq(sigma**2 * tr(I(n) - H), why="mean of a quadratic form")
        .eq(sigma**2 * (n - rank(X))))
    doc.chain(Cov(X @ beta_hat, e)).eq(sigma**2 * H @ (I(n) - H)).eq(0)

with doc.theorem("Under normal errors", label="normal"):
    r = doc.dims("r")
    doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), Eq(rank(X), r), Lt(r, n), Eq(X.T @ a, l))
    doc.state(Dist(l.T @ beta_hat, Normal(l.T @ beta, sigma**2 * l.T @ G @ l)),
              Dist(e.T @ e / sigma**2, ChiSquared(n - r)), Independent(l.T @ beta_hat, e))
    doc.text("The estimate is linear in the errors, with the moments in", ref("best"), ". The residuals are the errors"
             " under a projection with", Eq(tr(I(n) - H), n - r), ". The two are jointly normal, and")
    doc.chain(Cov(l.T @ beta_hat, e)).eq(a.T @ Cov(X @ beta_hat, e)).eq(0, why=("by", ref("residual")))

doc.text("Tests and intervals for estimable functions thus go as before, with the rank in place of the number of"
         " columns.")

doc.section("Two groups and an intercept")

with doc.theorem("Only the difference of the effects is estimable", label="groups"):
    m, k = doc.dims("m k")
    doc.text("Take two groups, and coefficients for a common level and for the effect of each group:")
    Z = doc.define("Z", block([[ones(m), ones(m), 0], [ones(k), 0, ones(k)]]))
    doc.state(InColumnSpace(block([[0], [1], [-1]]), Z.T), Eq(Z @ block([[1], [-1], [-1]]), 0))
    doc.text("The difference of the group means has the right weights:")
    doc.claim(Eq(Z.T @ block([[ones(m) / m], [-ones(k) / k]]), block([[0], [1], [-1]])))
    doc.text("But raising the level and lowering both effects by as much changes no mean. An estimable function must"
             " ignore that change, and neither effect alone does.")

doc.text("Programs usually set one effect to zero. That picks one generalised inverse, and changes nothing that is"
         " estimable.")

from derive import *

doc = Handout("Instrumental variables")

doc.section("When the predictors move with the errors")
doc.text("If a predictor is measured with error, or is driven by something that also drives the response, then it is"
         " correlated with the errors, and least squares credits it with their effect. An instrument is a variable that"
         " moves the predictors but has nothing to do with the errors. This chapter is the algebra of using"
         " instruments. It holds for every sample, so all its letters are plain numbers, with no law attached.")
n, p = doc.dims("n p")
X = doc.matrix("X", n, p, meaning="the predictors")
Y = doc.vector("Y", n, meaning="the response")
beta = doc.vector("beta", p, meaning="the coefficients")
eps = doc.vector("epsilon", n, meaning="the errors")
doc.assume(Eq(Y, X @ beta + eps))
b = doc.vector("b", p, meaning="a trial value of the coefficients")
doc.text("Least squares makes the residuals", Y - X @ b, "orthogonal to the predictors, which the errors are not. It is"
         " more faithful to make them orthogonal to the instruments. With one instrument for each predictor, that"
         " settles the estimate. A predictor that is beyond suspicion serves as its own instrument.")

with doc.theorem("As many instruments as predictors", label="exact") as just_identified:
    Z = doc.matrix("Z", n, p)
    doc.assume(Invertible(Z.T @ X))
    P = doc.define("P", Z @ inv(Z.T @ Z) @ Z.T)
    doc.state(Iff(Eq(Z.T @ (Y - X @ b), 0), Eq(b, inv(X.T @ P @ X) @ X.T @ P @ Y)))
    (doc.given(Eq(Z.T @ (Y - X @ b), 0))
        .iff(Eq(Z.T @ X @ b, Z.T @ Y))
        .iff(Eq(b, inv(Z.T @ X) @ Z.T @ Y), label="simple"))
    doc.text("This is the stated solution, because a product of square matrices is inverted factor by factor:")
    (doc.chain(inv(X.T @ P @ X) @ X.T @ P @ Y)
        .eq(inv(Z.T @ X) @ bracket(Z.T @ Z) @ inv(X.T @ Z) @ bracket(X.T @ Z) @ inv(Z.T @ Z) @ Z.T @ Y)
        .eq(inv(Z.T @ X) @ Z.T @ Y, why="cancelling from the middle"))

doc.text("Formula", ref("simple"), "is the shorter, but the one in the theorem still makes sense with more instruments"
         " than predictors.")

doc.section("Any number of instruments")
q = doc.dims("q")
Z = doc.matrix("Z", n, q, meaning="the instruments")
doc.text("Now there are", q, "instruments, the columns of", Z, ".")
doc.text("We assume that no instrument is redundant, and that between them they move the predictors in every"
         " direction:")
doc.assume(FullColumnRank(Z), FullColumnRank(Z.T @ X))
doc.text("The second condition is called relevance. The projection on the instruments is")
P = doc.define("P", Z @ inv(Z.T @ Z) @ Z.T, meaning="the projection on the instruments")

with doc.lemma("What relevance gives", label="rank") as relevance:
    doc.state(Ge(q, p), FullColumnRank(X), PositiveDefinite(X.T @ P @ X))
    doc.text("Relevance says that", Eq(rank(Z.T @ X), p), ". The rank of a product is at most that of either factor,"
             " so", Le(p, rank(X)), "and")
    doc.chain(p).le(rank(Z)).eq(q)
    doc.text("A positive definite matrix between a factor of full column rank and its transpose stays definite, so")
    doc.chain(X.T @ P @ X).eq((Z.T @ X).T @ inv(Z.T @ Z) @ bracket(Z.T @ X)).gt(0)

doc.text("So we need at least as many instruments as predictors. Both of the following estimators exist:")
beta_hat = doc.define("beta_hat", inv(X.T @ X) @ X.T @ Y, meaning="the least-squares estimator")
beta_iv = doc.define("beta_hat_IV", inv(X.T @ P @ X) @ X.T @ P @ Y, label="estimator",
                     meaning="the instrumental-variables estimator")

with doc.theorem("Where each estimator goes wrong", label="errors"):
    doc.state(Eq(beta_hat - beta, inv(X.T @ X) @ X.T @ eps),
              Eq(beta_iv - beta, inv(X.T @ P @ X) @ X.T @ Z @ inv(Z.T @ Z) @ Z.T @ eps))
    doc.text("Substitute the model in each:")
    doc.chain(beta_hat).eq(inv(X.T @ X) @ X.T @ (X @ beta + eps)).eq(beta + inv(X.T @ X) @ X.T @ eps)
    doc.text("and")
    (doc.chain(beta_iv)
        .eq(inv(X.T @ P @ X) @ X.T @ P @ (X @ beta + eps))
        .eq(beta + inv(X.T @ P @ X) @ X.T @ P @ eps))

doc.text("The errors reach least squares through", X.T @ eps, ", and they reach the new estimator only through",
         Z.T @ eps, ". With valid instruments", Z.T @ eps / n, "is an average of terms with mean zero, and is small in"
         " a large sample. With weak instruments the inverse in front of it is large, and magnifies what there is.")

doc.section("Three routes to one estimator")
doc.text("The first route is to replace the predictors with the part of them that the instruments explain,")
X_hat = doc.define("X_hat", P @ X, meaning="the fitted predictors")

with doc.theorem("Two-stage least squares", label="stages") as two_stages:
    doc.state(Eq(beta_iv, inv(X_hat.T @ X_hat) @ X_hat.T @ Y), Eq(X_hat.T @ (Y - X @ beta_iv), 0))
    doc.text("Since", All(Symmetric(P), Idempotent(P)), ",")
    doc.chain(X_hat.T @ X_hat).eq(X.T @ P @ P @ X).eq(X.T @ P @ X)
    doc.text("and", Eq(X_hat.T @ Y, X.T @ P @ Y), ". These are the two factors of", ref("estimator"), ". Then")
    doc.chain(X_hat.T @ (Y - X @ beta_iv)).eq(X.T @ P @ Y - X.T @ P @ X @ beta_iv).eq(0, label="normal")

doc.text("Two runs of a regression program thus give the right coefficients. They do not give the right standard"
         " errors, because the second run takes its residuals from", X_hat, "and not from", X, ".")
doc.text("The second route starts from the wish that the residuals be orthogonal to the instruments. That is", q,
         "equations in", p, "unknowns, so in general we can only make the discrepancy small, as measured by")
J = doc.function("J", b, (Z.T @ (Y - X @ b)).T @ inv(Z.T @ Z) @ bracket(Z.T @ (Y - X @ b)))

with doc.theorem("The method of moments", label="moments"):
    doc.state(Minimises(beta_iv, J))
    (doc.chain(J(b))
        .eq((Y - X @ b).T @ P @ (Y - X @ b))
        .eq(J(beta_iv) + (b - beta_iv).T @ X.T @ P @ X @ (b - beta_iv), why=("no cross term, by", ref("normal")))
        .ge(J(beta_iv), why=("by", ref("rank"))))

doc.text("If the least value", J(beta_iv), "is large, no coefficients can reconcile the instruments with each other,"
         " and some of them must be invalid. That is the idea of Sargan's test.")
doc.text("The third route keeps the predictors, and adds to the regression the part of them that the instruments do"
         " not explain, to absorb their link with the errors:")
V = doc.define("V", X - X_hat, meaning="the residuals of the first stage")

with doc.theorem("The control function", label="control"):
    c = doc.vector("c", p)
    r = doc.define("r", Y - X @ b - V @ c)
    doc.assume(Eq(X.T @ r, 0), Eq(V.T @ r, 0))
    doc.state(Eq(b, beta_iv))
    doc.text("The hypotheses are the normal equations of the longer regression. Subtract one from the other, and use",
             Eq(X_hat.T @ V, 0), ":")
    (doc.chain(X.T @ P @ (Y - X @ b))
        .eq(X_hat.T @ (r + V @ c))
        .eq(X_hat.T @ r)
        .eq(X.T @ r - V.T @ r)
        .eq(0))
    doc.text("By", ref("rank"), "this equation has one solution.")

doc.section("What instruments cost")
doc.text("Suppose that instruments are used where none were needed. The usual standard errors of the two estimators"
         " come from", inv(X.T @ X), "and", inv(X.T @ P @ X), ", each times the variance of an error, and we can"
         " compare these matrices in any sample.")

with doc.theorem("Instruments lose precision and fit", label="cost"):
    doc.state(Ge(inv(X.T @ P @ X), inv(X.T @ X)), Ge(norm(Y - X @ beta_iv)**2, norm(Y - X @ beta_hat)**2))
    doc.text("The first stage discards part of the variation in the predictors:")
    doc.chain(X.T @ X - X.T @ P @ X).eq(X.T @ (I(n) - P) @ X).eq(V.T @ V).ge(0)
    doc.text("and inversion reverses the order of positive definite matrices. As for the fit,",
             Eq(X.T @ (Y - X @ beta_hat), 0), ", so")
    (doc.chain(norm(Y - X @ beta_iv)**2)
        .eq(norm(Y - X @ beta_hat)**2 + norm(X @ (beta_iv - beta_hat))**2, why="Pythagoras")
        .ge(norm(Y - X @ beta_hat)**2))

doc.text("A worse fit is therefore no evidence against the instruments.")
doc.text("Could some of the precision be won back by using them differently? Choose", p,
         "combinations of the instruments, and use them in", ref("simple"), ". The result is a"
         " matrix of weights times", Y, ", and its variance is governed by the Gram matrix of those weights.")

with doc.theorem("Two stages combine the instruments best", label="best"):
    A = doc.matrix("A", q, p)
    doc.assume(Invertible(A.T @ Z.T @ X))
    C = doc.define("C", inv(A.T @ Z.T @ X) @ A.T @ Z.T)
    doc.state(Ge(C @ C.T, inv(X.T @ P @ X)))
    doc.text("We have", Eq(C @ P, C), ", so", Eq(C @ X_hat, I(p)), ". Let the weights exceed those of two stages by")
    D = doc.define("D", C - inv(X.T @ P @ X) @ X_hat.T)
    doc.text("Then", Eq(D @ X_hat, 0), ", and the cross terms vanish:")
    (doc.chain(C @ C.T)
        .eq(inv(X.T @ P @ X) @ X_hat.T @ X_hat @ inv(X.T @ P @ X) + D @ D.T)
        .eq(inv(X.T @ P @ X) + D @ D.T, why=("by", ref("stages")))
        .ge(inv(X.T @ P @ X)))

doc.text("This is the argument of the Gauss–Markov theorem, with the fitted predictors as the design. It might seem to"
         " follow that one should use as many instruments as possible. The limiting case is a warning.")

with doc.theorem("Too many instruments", label="many"):
    doc.assume(InColumnSpace(X, Z))
    doc.state(Eq(beta_iv, beta_hat))
    doc.text("The first stage fits perfectly,", Eq(X_hat, X), ", so")
    doc.chain(beta_iv).eq(inv(X_hat.T @ X_hat) @ X_hat.T @ Y, why=("by", ref("stages"))).eq(beta_hat)

doc.text("With as many instruments as observations this always happens, however valid each of them is, and the whole"
         " error of least squares is back.")

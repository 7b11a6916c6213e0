from derive import *

doc = Handout("Conditional means and the best linear predictor")

doc.section("The conditional mean")
doc.text("So far the regressors were numbers that somebody chose. In most data they are drawn along with the response,"
         " and the first question is what a regression is then meant to describe. This chapter has no sample in it: it"
         " is about the joint law of one response and its regressors.")
p, q = doc.dims("p q")
y = doc.random("y", meaning="the response")
x = doc.random("x", p, meaning="the regressors")
z = doc.random("z", q, meaning="further regressors")
doc.text("Three rules do all the work. A conditional mean is linear. A function of what is given behaves as a constant,"
         " so that", Eq(E(x * y, given=x), x * E(y, given=x)), ". And averaging in two stages is the same as averaging"
         " in one:", Eq(E(E(y, given=x)), E(y)), ", and likewise",
         Eq(E(E(y, given=[x, z]), given=x), E(y, given=x)), ".")

with doc.definition("The regression function and its error"):
    m = doc.define("m", E(y, given=x), meaning="the regression function")
    u = doc.define("u", y - m, meaning="the regression error")

with doc.theorem("The error cannot be predicted", label="error"):
    doc.state(Eq(E(u, given=x), 0), Eq(E(u), 0), Eq(E(x * u), 0), Eq(E(m * u), 0))
    doc.text("The regression function is known once", x, "is, so")
    doc.chain(E(u, given=x)).eq(E(y, given=x) - E(m, given=x)).eq(m - m).eq(0, label="zero")
    doc.text("The rest follows by conditioning first:")
    doc.chain(E(u)).eq(E(E(u, given=x))).eq(0, why=("by", ref("zero")))
    doc.chain(E(x * u)).eq(E(x * E(u, given=x))).eq(0)
    doc.chain(E(m * u)).eq(E(m * E(u, given=x))).eq(0)

doc.text("Nothing was assumed: these are consequences of the definition. They do not make the error independent of the"
         " regressors, since its spread may still change with them.")

with doc.theorem("The law of total variance", label="total"):
    doc.state(Eq(Var(y), Var(m) + E(Var(y, given=x))))
    doc.text("The variance of the error is the average of the conditional variances:")
    doc.chain(Var(u)).eq(E(u**2)).eq(E(E(u**2, given=x))).eq(E(Var(y, given=x)), label="within")
    doc.text("By", ref("error"), "the two parts of the response are uncorrelated, so")
    (doc.chain(Var(y))
        .eq(Var(m) + 2 * Cov(m, u) + Var(u))
        .eq(Var(m) + E(Var(y, given=x)), why=("by", ref("within"))))

with doc.theorem("The conditional mean is the best predictor", label="best"):
    g = doc.random("g", meaning="a rival predictor")
    doc.text("It may be any function of the regressors, and so is its own conditional mean.")
    doc.assume(Eq(E(g, given=x), g))
    doc.state(Eq(E((y - g)**2), E(u**2) + E((m - g)**2)), Ge(E((y - g)**2), E(u**2)))
    doc.text("The gap between the two predictors is known given", x, ", so it is orthogonal to the error:")
    doc.chain(E((m - g) * u)).eq(E((m - g) * E(u, given=x))).eq(0, label="gap")
    (doc.chain(E((y - g)**2))
        .eq(E(u**2) + 2 * E((m - g) * u) + E((m - g)**2), why="expanding")
        .eq(E(u**2) + E((m - g)**2), why=("by", ref("gap")))
        .ge(E(u**2)))

with doc.theorem("More regressors never hurt on average", label="more"):
    doc.state(Le(E(Var(y, given=[x, z])), E(Var(y, given=x))))
    doc.text("Apply", ref("total"), "with", x, "held fixed throughout, and take the mean:")
    (doc.chain(E(Var(y, given=x)))
        .eq(E(Var(y, given=[x, z])) + E(Var(E(y, given=[x, z]), given=x)))
        .ge(E(Var(y, given=[x, z])), why="a variance is not negative"))

doc.text("The averages matter. At some values of", z, "the response may well be more variable than it was before we"
         " knew them.")

with doc.theorem("Regressors that can be left out", label="out"):
    doc.assume(Independent(y, z, given=x))
    doc.state(Eq(E(y, given=[x, z]), m), Eq(E(z * u), 0))
    doc.text("Given", x, ", the law of the response does not depend on", z, ", and nor does its mean. So")
    doc.chain(E(z * u)).eq(E(z * E(u, given=[x, z]))).eq(E(z * (m - m))).eq(0)

doc.section("The best linear predictor")
doc.text("The regression function may have any shape. If we keep to linear functions, the best one depends on second"
         " moments alone. They determine it if no combination of the regressors is always zero.")
Q = doc.define("Q", E(x @ x.T), meaning="the second moments of the regressors")
doc.assume(PositiveDefinite(Q))
beta = doc.define("beta", inv(Q) @ E(x * y), meaning="the projection coefficients")
e = doc.define("e", y - x.T @ beta, meaning="the projection error")

with doc.lemma("The projection error is orthogonal to the regressors", label="orthogonal"):
    doc.state(Eq(E(x * e), 0))
    doc.chain(E(x * e)).eq(E(x * y) - E(x @ x.T) @ beta).eq(E(x * y) - Q @ inv(Q) @ E(x * y)).eq(0)

with doc.theorem("The best linear predictor", label="linear"):
    b = doc.vector("b", p, meaning="trial coefficients")
    S = doc.function("S", b, E((y - x.T @ b)**2), meaning="the mean squared error")
    doc.state(Minimises(beta, S), Eq(S(beta), E(y**2) - beta.T @ Q @ beta))
    (doc.chain(S(b))
        .eq(E((e + x.T @ (beta - b))**2))
        .eq(E(e**2) + 2 * (beta - b).T @ E(x * e) + (beta - b).T @ Q @ (beta - b), why="expanding")
        .eq(S(beta) + (beta - b).T @ Q @ (beta - b), why=("by", ref("orthogonal")), label="excess")
        .ge(S(beta), why=PositiveDefinite(Q)))
    doc.text("The least value comes from", ref("excess"), "with all the trial coefficients zero.")

doc.text("The projection error is only uncorrelated with the regressors, and it need not even have mean zero unless one"
         " of them is constant. What is left of its conditional mean is the error of approximating a curve by a plane.")

with doc.theorem("The projection is the best linear approximation to the regression function", label="approximation"):
    b = doc.vector("b", p, meaning="trial coefficients")
    D = doc.function("D", b, E((m - x.T @ b)**2), meaning="the mean squared distance")
    doc.state(Eq(beta, inv(Q) @ E(x * m)), Minimises(beta, D))
    doc.chain(E(x * m)).eq(E(E(x * y, given=x))).eq(E(x * y))
    doc.text("A linear predictor is a function of the regressors, so by", ref("best"))
    doc.chain(D(b)).eq(E((y - x.T @ b)**2) - E(u**2))
    doc.text("The last term does not involve", b, ", and", ref("linear"), "applies.")

with doc.corollary("A linear regression function is the projection", label="agree"):
    c = doc.vector("c", p)
    doc.assume(Eq(m, x.T @ c))
    doc.state(Eq(beta, c), Eq(E(e, given=x), 0))
    doc.chain(beta).eq(inv(Q) @ E(x * m), why=("by", ref("approximation"))).eq(inv(Q) @ E(x @ x.T) @ c).eq(c)
    doc.text("The two errors are therefore the same.")

with doc.theorem("Omitted variables", label="omitted"):
    beta_1, beta_2 = doc.vector("beta_1", p), doc.vector("beta_2", q)
    doc.assume(Eq(E(y, given=[x, z]), x.T @ beta_1 + z.T @ beta_2))
    Gamma = doc.define("Gamma", inv(Q) @ E(x @ z.T), meaning="the projection of the omitted regressors")
    doc.state(Eq(beta, beta_1 + Gamma @ beta_2))
    (doc.chain(beta)
        .eq(inv(Q) @ E(x * E(y, given=[x, z])), why="iterated means")
        .eq(inv(Q) @ (E(x @ x.T) @ beta_1 + E(x @ z.T) @ beta_2))
        .eq(beta_1 + Gamma @ beta_2))

doc.text("There is one family of laws in which the regression function is always linear.")

with doc.theorem("Normal regression", label="normal"):
    both = block([[y], [x]])
    doc.assume(Dist(both, Normal(0, Var(both))))
    doc.state(Eq(m, x.T @ beta), Eq(Var(y, given=x), E(e**2)))
    doc.text("The projection error and the regressors are jointly normal, and", Eq(Cov(x, e), 0), "by",
             ref("orthogonal"), ". So", Independent(e, x), ", and")
    doc.chain(m).eq(x.T @ beta + E(e, given=x)).eq(x.T @ beta + E(e)).eq(x.T @ beta)
    doc.chain(Var(y, given=x)).eq(Var(e, given=x)).eq(Var(e)).eq(E(e**2))

with doc.exercise("The price of linearity", marks=4):
    doc.state(Eq(E(e**2), E(u**2) + E((m - x.T @ beta)**2)))
    doc.text("The linear predictor is a function of the regressors, so the cross term vanishes:")
    (doc.chain(E(e**2))
        .eq(E(u**2) + 2 * E((m - x.T @ beta) * E(u, given=x)) + E((m - x.T @ beta)**2))
        .eq(E(u**2) + E((m - x.T @ beta)**2)))

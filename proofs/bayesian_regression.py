from derive import *

doc = Handout("Bayesian linear regression")

doc.section("Two tools")
doc.text("A Bayesian treats the coefficients as random, describes what is known of them by a prior law, and answers"
         " every question from their conditional law given the data. When everything is normal, that law can be found"
         " in two ways: by algebra on the exponent of a density, or by splitting a vector into independent parts. We"
         " prepare a lemma for each.")
n, p = doc.dims("n p")

with doc.lemma("Completing the square", label="square") as square:
    A = doc.matrix("A", p, p)
    b, c, m = doc.vector("b c m", p)
    doc.assume(Symmetric(A), Eq(A @ m, c))
    doc.state(Eq(b.T @ A @ b - 2 * b.T @ c, (b - m).T @ A @ (b - m) - m.T @ A @ m))
    (doc.chain((b - m).T @ A @ (b - m))
        .eq(b.T @ A @ b - b.T @ A @ m - m.T @ A @ b + m.T @ A @ m)
        .eq(b.T @ A @ b - 2 * b.T @ A @ m + m.T @ A @ m, why=Symmetric(A))
        .eq(b.T @ A @ b - 2 * b.T @ c + m.T @ A @ m))

with doc.lemma("Conditioning a normal vector", label="conditioning") as conditioning:
    U = doc.random("U", p)
    Z = doc.random("Z", n)
    T = doc.define("T", block([[U], [Z]]))
    doc.assume(Dist(T, Normal(E(T), Var(T))), PositiveDefinite(Var(Z)))
    G = doc.define("G", Cov(U, Z) @ inv(Var(Z)))
    doc.state(Dist(U, Normal(E(U) + G @ (Z - E(Z)), Var(U) - G @ Cov(Z, U)), given=Z))
    doc.text("Take from", U, "the part that", Z, "predicts, and call what is left")
    D = doc.define("D", U - G @ Z)
    doc.text("The matrix", G, "was chosen to make this uncorrelated with", Z, ":")
    doc.chain(Cov(D, Z)).eq(Cov(U, Z) - G @ Var(Z)).eq(0, label="uncorrelated")
    doc.text("The two are linear in one normal vector, so", Independent(D, Z), ". Moreover")
    (doc.chain(Var(D))
        .eq(Cov(D, U) - Cov(D, Z) @ G.T)
        .eq(Var(U) - G @ Cov(Z, U), why=("by", ref("uncorrelated"))))
    doc.text("Conditioning on", Z, "thus leaves the law of", D, "alone:")
    doc.claim(Dist(D, Normal(E(U) - G @ E(Z), Var(U) - G @ Cov(Z, U)), given=Z))
    doc.text("and it turns the other term of", Eq(U, D + G @ Z), "into a constant.")

doc.section("The model")
doc.text("The coefficients have a normal prior, and are independent of the errors. We take the variance of the errors"
         " to be known. The design may have any rank.")
X = doc.matrix("X", n, p, meaning="the design matrix")
beta = doc.random("beta", p, meaning="the coefficients")
eps = doc.random("epsilon", n, meaning="the errors")
m_0 = doc.vector("m_0", p, meaning="the prior mean")
V_0 = doc.matrix("V_0", p, p, meaning="the prior variance")
sigma = doc.scalar("sigma", positive=True, meaning="the standard deviation of an error")
doc.assume(Dist(beta, Normal(m_0, V_0)), PositiveDefinite(V_0), Dist(eps, Normal(0, sigma**2 * I(n))),
           Independent(beta, eps))
doc.text("The response is")
Y = doc.define("Y", X @ beta + eps, meaning="the response")
doc.text("Before any data are seen, its variance will turn out to be")
S = doc.define("S", X @ V_0 @ X.T + sigma**2 * I(n), meaning="the prior variance of the response")

with doc.theorem("The law of the response", label="response"):
    doc.state(Dist(Y, Normal(X @ beta, sigma**2 * I(n)), given=beta), Dist(Y, Normal(X @ m_0, S)),
              Eq(Cov(beta, Y), V_0 @ X.T))
    doc.text("Given the coefficients, only the errors vary, which is the first claim. Without that knowledge the"
             " response is a sum of independent normal vectors, with")
    doc.chain(E(Y)).eq(X @ E(beta) + E(eps)).eq(X @ m_0)
    doc.text("Independence makes", Eq(Cov(beta, eps), 0), ", so")
    doc.chain(Var(Y)).eq(X @ Var(beta) @ X.T + Var(eps)).eq(S)
    doc.text("and")
    doc.chain(Cov(beta, Y)).eq(Var(beta) @ X.T + Cov(beta, eps)).eq(V_0 @ X.T)

doc.section("The posterior")
doc.text("The inverse of a variance is called a precision. We shall find that precisions add, and that the means are"
         " averaged with their precisions as weights. With that in view we define")
V_1 = doc.define("V_1", inv(inv(V_0) + X.T @ X / sigma**2), label="precision", meaning="the posterior variance")
m_1 = doc.define("m_1", V_1 @ (inv(V_0) @ m_0 + X.T @ Y / sigma**2), meaning="the posterior mean")
doc.text("Conditioning produces other expressions, in terms of the gain")
K = doc.define("K", V_0 @ X.T @ inv(S), meaning="the gain")

with doc.lemma("The two forms of the update", label="forms") as forms:
    doc.state(Eq(K, V_1 @ X.T / sigma**2), Eq(V_1, V_0 - K @ X @ V_0), Eq(m_1, m_0 + K @ (Y - X @ m_0)))
    doc.text("Multiplying out shows that")
    doc.chain(inv(V_1) @ V_0 @ X.T).eq(X.T + X.T @ X @ V_0 @ X.T / sigma**2).eq(X.T @ S / sigma**2)
    doc.text("Multiply by", V_1, "on the left and by", inv(S), "on the right to get", Eq(K, V_1 @ X.T / sigma**2),
             ". Then")
    (doc.chain(K @ X)
        .eq(V_1 @ X.T @ X / sigma**2)
        .eq(V_1 @ (inv(V_1) - inv(V_0)), why=("by", ref("precision")))
        .eq(I(p) - V_1 @ inv(V_0), label="weights"))
    doc.text("Multiplying by", V_0, "gives the second claim, which is Woodbury's identity. For the third,")
    (doc.chain(m_1)
        .eq(V_1 @ inv(V_0) @ m_0 + K @ Y)
        .eq(m_0 + K @ (Y - X @ m_0), why=("by", ref("weights"))))

with doc.theorem("The posterior law", label="posterior") as posterior:
    doc.state(Dist(beta, Normal(m_1, V_1), given=Y))
    doc.text("The coefficients and the response are jointly normal, and", PositiveDefinite(S), ". So")
    doc.apply(conditioning, U=beta, Z=Y)
    doc.text("With the moments of", ref("response"), "this reads")
    doc.claim(Dist(beta, Normal(m_0 + K @ (Y - X @ m_0), V_0 - K @ X @ V_0), given=Y))
    doc.text("and", ref("forms"), "does the rest.")

doc.text("The mean moves from the prior by a multiple of the surprise", Y - X @ m_0, ". The variance does not depend on"
         " the response at all, so we know before an experiment how much it will teach us.")

with doc.corollary("Data never add to the uncertainty", label="learning"):
    doc.state(Le(V_1, V_0), Eq(Var(m_1), V_0 - V_1))
    doc.text("What the posterior variance loses is the variance of the posterior mean:")
    (doc.chain(V_0 - V_1)
        .eq(V_0 @ X.T @ inv(S) @ X @ V_0, why=("by", ref("forms")))
        .eq(K @ Var(Y) @ K.T, why=("by", ref("response")))
        .eq(Var(m_1))
        .ge(0))

doc.section("The same answer from the density")
b = doc.vector("b", p, meaning="a trial value of the coefficients")
doc.text("By Bayes' rule the posterior density is proportional to the likelihood times the prior density,")
g = doc.function("g", b, density(Normal(X @ b, sigma**2 * I(n)), Y) * density(Normal(m_0, V_0), b))
doc.text("Apart from a constant, minus twice the logarithm of that product is")
Q = doc.function("Q", b, (Y - X @ b).T @ (Y - X @ b) / sigma**2 + (b - m_0).T @ inv(V_0) @ (b - m_0))

with doc.theorem("The exponent of the posterior", label="exponent"):
    doc.state(Eq(Q(b), (b - m_1).T @ inv(V_1) @ (b - m_1) + Q(m_1)), Minimises(m_1, Q))
    doc.text("Collect the powers of", b, ". The coefficient of the linear term is")
    c = doc.define("c", inv(V_0) @ m_0 + X.T @ Y / sigma**2)
    doc.text("and that of the quadratic term is the precision:")
    doc.claim(Eq(Q(b), b.T @ inv(V_1) @ b - 2 * b.T @ c + Q(zeros(p, 1))))
    doc.text("Since", Eq(inv(V_1) @ m_1, c), ", we can complete the square:")
    doc.apply(square, A=inv(V_1), m=m_1)
    doc.text("So", Q(b), "is the stated quadratic form plus a term free of", b, ", which we find by putting", b,
             "equal to", m_1, ". The form is never negative, since", PositiveDefinite(inv(V_1)), ".")

with doc.corollary("The posterior density", label="density"):
    doc.state(Proportional(g(b), density(Normal(m_1, V_1), b), b))
    doc.text("The factors in front of the two exponentials are free of", b, ", so")
    doc.claim(Proportional(g(b), exp(-Q(b) / 2), b))
    doc.text("So is", Q(m_1), ", and by", ref("exponent"))
    doc.claim(Proportional(exp(-Q(b) / 2), exp(-(b - m_1).T @ inv(V_1) @ (b - m_1) / 2), b))

doc.text("This is the law of", ref("posterior"), "again. The route also shows that the posterior mean solves a problem"
         " of penalised least squares.")

doc.section("Ridge regression and least squares")
doc.text("The simplest prior says that the coefficients are independent, centred at zero and of one size.")

with doc.corollary("Ridge regression is a posterior mean", label="ridge"):
    lam = doc.scalar("lambda", positive=True)
    doc.assume(Eq(m_0, 0), Eq(V_0, sigma**2 / lam * I(p)))
    doc.state(Eq(m_1, inv(X.T @ X + lam * I(p)) @ X.T @ Y))
    doc.text("With this prior,", ref("precision"), "becomes")
    doc.chain(V_1).eq(inv(lam / sigma**2 * I(p) + X.T @ X / sigma**2)).eq(sigma**2 * inv(X.T @ X + lam * I(p)))
    doc.text("and so")
    doc.chain(m_1).eq(V_1 @ X.T @ Y / sigma**2).eq(inv(X.T @ X + lam * I(p)) @ X.T @ Y)

doc.text("The penalty is the ratio of the variance of an error to the prior variance of a coefficient: a heavy penalty"
         " is a firm belief that the coefficients are small.")

with doc.corollary("A compromise between the prior and least squares", label="compromise"):
    doc.assume(FullColumnRank(X))
    beta_hat = doc.define("beta_hat", inv(X.T @ X) @ X.T @ Y)
    doc.state(Eq(m_1, (I(p) - K @ X) @ m_0 + K @ X @ beta_hat), Lt(V_1, sigma**2 * inv(X.T @ X)))
    (doc.chain(K @ Y)
        .eq(V_1 @ X.T @ Y / sigma**2, why=("by", ref("forms")))
        .eq(V_1 @ X.T @ X @ beta_hat / sigma**2, why="the normal equations")
        .eq(K @ X @ beta_hat))
    doc.text("Put this in the formula of", ref("forms"), "for the mean. As for the variance,",
             Gt(inv(V_1), X.T @ X / sigma**2), "by", ref("precision"), ", and inversion reverses the order.")

doc.section("Prediction")
doc.text("A new observation has the same coefficients and an error of its own.")

with doc.theorem("The predictive law", label="predictive"):
    x = doc.vector("x", p)
    eta = doc.random("eta")
    doc.assume(Dist(eta, Normal(0, sigma**2)), Independent(beta, eps, eta))
    Y_new = doc.define("Y_new", x.T @ beta + eta)
    doc.state(Dist(Y_new, Normal(x.T @ m_1, x.T @ V_1 @ x + sigma**2), given=Y))
    doc.text("The error of the forecast is", Eq(Y_new - x.T @ m_1, x.T @ (beta - m_1) + eta), ". It is uncorrelated"
             " with the data, because")
    doc.chain(Cov(beta - m_1, Y)).eq(V_0 @ X.T - K @ S, why=("by", ref("response"))).eq(0)
    doc.text("All these vectors are jointly normal, so", Independent(Y_new - x.T @ m_1, Y), ". Its mean is zero, and")
    (doc.chain(Var(Y_new - x.T @ m_1))
        .eq(x.T @ Var(beta - m_1) @ x + Var(eta), why="independence")
        .eq(x.T @ V_1 @ x + sigma**2, why=("by", ref("posterior"))))

doc.text("More data can shrink the first part of this variance, which is our doubt about the coefficients. Nothing"
         " shrinks the second.")

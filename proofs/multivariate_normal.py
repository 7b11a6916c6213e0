from derive import *

doc = Handout("The multivariate normal law")

doc.section("Whitening")
doc.text("Every normal vector is a standard one that has been stretched and moved. So a question about it can be put to"
         " the standard one, where the entries are independent, and the answer carried back.")
p = doc.dims("p")
mu = doc.vector("mu", p, meaning="the mean")
S = doc.matrix("Sigma", p, p, meaning="the variance")
U = doc.random("U", p)
doc.assume(PositiveDefinite(S), Dist(U, Normal(mu, S)))
doc.text("The symmetric root of the variance undoes the stretching:")
Z = doc.define("Z", inv(sqrt(S)) @ (U - mu))

with doc.theorem("The standardised vector", label="whitening"):
    doc.state(Dist(Z, Normal(0, I(p))), Dist((U - mu).T @ inv(S) @ (U - mu), ChiSquared(p)))
    doc.text("It is an affine function of", U, ", with", Eq(E(Z), 0), "and")
    doc.chain(Var(Z)).eq(inv(sqrt(S)) @ S @ inv(sqrt(S))).eq(I(p))
    doc.text("Its squared length is a sum of", p, "independent squares:")
    doc.chain((U - mu).T @ inv(S) @ (U - mu)).eq(Z.T @ Z).dist(ChiSquared(p))

doc.text("That form is the squared distance from the mean in the law's own units, and is named after Mahalanobis. As a"
         " function of a point it is")
x = doc.vector("x", p, meaning="a point")
Q = doc.function("Q", x, (x - mu).T @ inv(S) @ (x - mu))

with doc.corollary("Ellipsoids of given probability", label="ellipsoids"):
    q = doc.scalar("q", positive=True)
    doc.assume(Lt(q, 1))
    doc.state(Eq(Prob(Le(Q(U), quantile(ChiSquared(p), q))), q), Eq(E(Q(U)), p))
    doc.text("Both follow from", ref("whitening"), ":")
    doc.chain(Prob(Le(Q(U), quantile(ChiSquared(p), q)))).eq(cdf(ChiSquared(p), quantile(ChiSquared(p), q))).eq(q)
    doc.chain(E(Q(U))).eq(E(Z.T @ Z)).eq(tr(I(p))).eq(p)

doc.text("So in many dimensions a typical draw is far from the mean, although the density is highest there.")

doc.section("The density")
doc.text("We write the density at a point with the point first, and the mean and the variance after a semicolon.")
i = doc.index("i", 1, p)

with doc.lemma("The standard density", label="standard"):
    doc.state(Eq(density(Normal(0, I(p)), x), (2 * pi)**(-p / 2) * exp(-x.T @ x / 2)))
    doc.text("The entries are independent, so their densities multiply:")
    (doc.chain(density(Normal(0, I(p)), x))
        .eq(Product(density(Normal(0, 1), x[i]), i))
        .eq(Product(exp(-x[i]**2 / 2) / sqrt(2 * pi), i))
        .eq((2 * pi)**(-p / 2) * exp(-x.T @ x / 2)))

with doc.theorem("The density", label="density"):
    doc.state(Eq(log(density(Normal(mu, S), x)), -(p * log(2 * pi) + log(det(S)) + Q(x)) / 2))
    doc.text("The stretching multiplies volumes by", Eq(det(sqrt(S)), sqrt(det(S))), ", and divides densities by it:")
    (doc.chain(density(Normal(mu, S), x))
        .eq(density(Normal(0, I(p)), inv(sqrt(S)) @ (x - mu)) / sqrt(det(S)))
        .eq((2 * pi)**(-p / 2) * exp(-Q(x) / 2) / sqrt(det(S)), why=("by", ref("standard"))))
    doc.text("Now take logarithms.")

with doc.corollary("The shape of the density", label="shape"):
    f = doc.function("f", x, log(density(Normal(mu, S), x)))
    doc.state(Maximises(mu, f), Eq(hessian(f(x), x), -inv(S)))
    doc.text("Only", Q(x), "varies with the point. So")
    doc.chain(f(mu) - f(x)).eq(Q(x) / 2).ge(0)
    doc.chain(grad(f(x), x)).eq(-grad(Q(x), x) / 2).eq(-inv(S) @ (x - mu))
    doc.text("and one more derivative gives the second claim.")

doc.text("The curvature of the log-density is thus the inverse of the variance, which is called the precision. Whenever"
         " a log-density is a quadratic, we can read the law from its coefficients.")

with doc.theorem("The product of two normal densities", label="product"):
    nu = doc.vector("nu", p)
    V = doc.matrix("V", p, p)
    doc.assume(PositiveDefinite(V))
    W = doc.define("W", inv(inv(S) + inv(V)))
    m = doc.define("m", W @ (inv(S) @ mu + inv(V) @ nu))
    doc.state(Proportional(density(Normal(mu, S), x) * density(Normal(nu, V), x), density(Normal(m, W), x), x))
    doc.text("Add the two exponents, and leave out what is free of", x, ":")
    doc.claim(Proportional(density(Normal(mu, S), x) * density(Normal(nu, V), x),
                           exp(x.T @ (inv(S) @ mu + inv(V) @ nu) - x.T @ (inv(S) + inv(V)) @ x / 2), x))
    doc.text("The same for the single density gives")
    doc.claim(Proportional(density(Normal(m, W), x), exp(x.T @ inv(W) @ m - x.T @ inv(W) @ x / 2), x))
    doc.text("and the two agree, since", Eq(inv(W), inv(S) + inv(V)), "and", Eq(inv(W) @ m, inv(S) @ mu + inv(V) @ nu),
             ".")

doc.section("Entropy")
doc.text("The entropy H of a law is the mean of minus its log-density. It measures how widely the law is spread, on a"
         " scale on which doubling every length adds the same amount.")

with doc.theorem("The entropy of a normal law", label="entropy"):
    doc.state(Eq(entropy(Normal(mu, S)), (p * (1 + log(2 * pi)) + log(det(S))) / 2))
    (doc.chain(entropy(Normal(mu, S)))
        .eq(-E(log(density(Normal(mu, S), U))))
        .eq((p * log(2 * pi) + log(det(S)) + E(Q(U))) / 2, why=("by", ref("density")))
        .eq((p * (1 + log(2 * pi)) + log(det(S))) / 2, why=("by", ref("ellipsoids"))))

with doc.corollary("A linear map adds the logarithm of its volume", label="map"):
    A = doc.matrix("A", p, p)
    doc.assume(Invertible(A))
    doc.state(Eq(entropy(Normal(A @ mu, A @ S @ A.T)), entropy(Normal(mu, S)) + log(det(A)**2) / 2))
    doc.text("The image has the law", Dist(A @ U, Normal(A @ mu, A @ S @ A.T)), ", and the means do not matter:")
    (doc.chain(entropy(Normal(A @ mu, A @ S @ A.T)) - entropy(Normal(mu, S)))
        .eq((log(det(A @ S @ A.T)) - log(det(S))) / 2, why=("by", ref("entropy")))
        .eq(log(det(A)**2) / 2, why=Eq(det(A @ S @ A.T), det(A)**2 * det(S))))

doc.section("Divergence")
doc.text("Suppose that the data follow this law, and we describe them by another.")
nu = doc.vector("nu", p, meaning="the mean of the description")
V = doc.matrix("V", p, p, meaning="the variance of the description")
doc.assume(PositiveDefinite(V))
doc.text("The divergence of Kullback and Leibler is what this costs in log-density, on average. To find it we need one"
         " mean, for which the law of the data does not matter.")

with doc.lemma("The mean of a normal log-density", label="cross") as cross:
    T = doc.random("T", p)
    doc.assume(Eq(E(T), mu), Eq(Var(T), S))
    doc.state(Eq(-2 * E(log(density(Normal(nu, V), T))),
                 p * log(2 * pi) + log(det(V)) + tr(inv(V) @ S) + (mu - nu).T @ inv(V) @ (mu - nu)))
    doc.text("Only the quadratic form in", ref("density"), "is random, and")
    (doc.chain(E((T - nu).T @ inv(V) @ (T - nu)))
        .eq(tr(inv(V) @ E((T - nu) @ (T - nu).T)))
        .eq(tr(inv(V) @ (S + (mu - nu) @ (mu - nu).T)))
        .eq(tr(inv(V) @ S) + (mu - nu).T @ inv(V) @ (mu - nu)))

doc.text("The answer will have one part for the means and one for the variances:")
M = doc.define("M", (mu - nu).T @ inv(V) @ (mu - nu))
D = doc.define("D", tr(inv(V) @ S) - p - (log(det(S)) - log(det(V))))

with doc.theorem("The divergence between normal laws", label="divergence"):
    doc.state(Eq(KL(Normal(mu, S), Normal(nu, V)), (M + D) / 2), Ge(KL(Normal(mu, S), Normal(nu, V)), 0))
    (doc.chain(KL(Normal(mu, S), Normal(nu, V)))
        .eq(E(log(density(Normal(mu, S), U)) - log(density(Normal(nu, V), U))))
        .eq(-entropy(Normal(mu, S)) - E(log(density(Normal(nu, V), U))))
        .eq((M + D) / 2, why=("by", ref("entropy"), "and", ref(cross))))
    doc.text("Here", Ge(M, 0), ", since", PositiveDefinite(inv(V)), ". And the logarithm of the determinant is concave,"
             " so it lies below its tangent at", V, ":")
    doc.claim(Le(log(det(S)), log(det(V)) + tr(inv(V) @ (S - V))))
    doc.text("which is to say that", Ge(D, 0), ".")

with doc.corollary("With equal variances", label="equal"):
    doc.state(Eq(KL(Normal(mu, V), Normal(nu, V)), M / 2),
              Eq(KL(Normal(mu, V), Normal(nu, V)), KL(Normal(nu, V), Normal(mu, V))))
    doc.text("The part for the variances vanishes, as", Eq(tr(inv(V) @ V), p), ", and", M,
             "keeps its value when the means are exchanged.")

doc.text("So least squares minimises a divergence. In general the two laws cannot be exchanged, and the example shows"
         " which way is the costly one.")

with doc.example("Too narrow is worse than too wide"):
    doc.text("Describe a law by one with a quarter of its variance, and then the other way round:")
    doc.claim(Eq(KL(Normal(0, 4), Normal(0, 1)), 3 / 2 - log(2)))
    doc.claim(Eq(KL(Normal(0, 1), Normal(0, 4)), log(2) - 3 / 8))
    doc.text("These are about 0.81 and 0.32.")

with doc.theorem("The best description with a single variance", label="isotropic"):
    v = doc.scalar("v", positive=True)
    v_hat = doc.define("v_hat", tr(S) / p)
    g = doc.function("g", v, KL(Normal(mu, S), Normal(mu, v * I(p))))
    doc.state(Minimises(v_hat, g))
    doc.text("By", ref("divergence"), ",")
    doc.claim(Eq(g(v), (tr(S) / v - p - log(det(S)) + p * log(v)) / 2))
    doc.text("The derivative")
    doc.chain(grad(g(v), v)).eq(p / (2 * v) - tr(S) / (2 * v**2)).eq(p * (v - v_hat) / (2 * v**2))
    doc.text("vanishes at the average variance. That is a minimum, since", Le(log(v_hat / v), v_hat / v - 1), ":")
    doc.chain(g(v) - g(v_hat)).eq(p / 2 * (v_hat / v - 1 - log(v_hat / v))).ge(0)

with doc.theorem("A gamma law has no more entropy than the normal law of its variance", label="most"):
    a, b = doc.scalar("a b", positive=True)
    doc.state(Le(entropy(GammaDist(a, b)), entropy(Normal(a / b, a / b**2))))
    doc.text("The argument would serve for any law with a density. By", ref(cross), ", the mean"
             " of the normal log-density is the same under both laws. So the gap in entropy is a divergence:")
    (doc.chain(entropy(Normal(a / b, a / b**2)) - entropy(GammaDist(a, b)))
        .eq(KL(GammaDist(a, b), Normal(a / b, a / b**2)))
        .ge(0, why="no divergence is negative"))

doc.section("Information between two entries")
doc.text("How much one variable tells of another can be measured by the divergence of their joint law from the one that"
         " they would have if they were independent.")

with doc.theorem("Mutual information", label="information"):
    rho = doc.scalar("rho")
    doc.assume(Lt(rho**2, 1))
    R = doc.define("R", block([[1, rho], [rho, 1]]))
    doc.state(Eq(KL(Normal(0, R), Normal(0, I(2))), -log(1 - rho**2) / 2),
              Eq(KL(Normal(0, R), Normal(0, I(2))), entropy(Normal(0, 1)) - entropy(Normal(0, 1 - rho**2))))
    doc.text("We have", Eq(tr(R), 2), "and", Eq(det(R), 1 - rho**2), ", so by", ref("divergence"))
    doc.chain(KL(Normal(0, R), Normal(0, I(2)))).eq((tr(R) - 2 - log(det(R))) / 2).eq(-log(1 - rho**2) / 2)
    doc.text("Knowing one entry leaves the other with the variance", 1 - rho**2, ", and by", ref("entropy"),
             "its entropy falls by the same amount.")

with doc.exercise("The penalty of a variational autoencoder", marks=3):
    d = doc.vector("d", p)
    doc.assume(Gt(d[i], 0))
    doc.state(Eq(KL(Normal(mu, diag(d)), Normal(0, I(p))), Sum(mu[i]**2 + d[i] - 1 - log(d[i]), i) / 2))
    doc.text("Since", Eq(log(det(diag(d))), Sum(log(d[i]), i)), ",")
    (doc.chain(KL(Normal(mu, diag(d)), Normal(0, I(p))))
        .eq((mu.T @ mu + tr(diag(d)) - p - log(det(diag(d)))) / 2, why=("by", ref("divergence")))
        .eq(Sum(mu[i]**2 + d[i] - 1 - log(d[i]), i) / 2))

with doc.exercise("The divergence in both directions", marks=3):
    doc.state(Eq(KL(Normal(mu, S), Normal(mu, V)) + KL(Normal(mu, V), Normal(mu, S)),
                 tr((S - V) @ (inv(V) - inv(S))) / 2))
    doc.text("The determinants cancel:")
    (doc.chain(KL(Normal(mu, S), Normal(mu, V)) + KL(Normal(mu, V), Normal(mu, S)))
        .eq((tr(inv(V) @ S) + tr(inv(S) @ V)) / 2 - p)
        .eq(tr((S - V) @ (inv(V) - inv(S))) / 2))

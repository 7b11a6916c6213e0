from derive import *

doc = Handout("Gaussian processes and the Kalman filter")

doc.section("Conditioning a normal law")
doc.text(
    "This chapter has one idea. When what we want and what we see are jointly normal, the law of the first given the",
    "second is normal again, and linear algebra finds it. A Gaussian process applies the idea once, to all the data.",
    "The Kalman filter applies it again and again, to one observation at a time.")
n, p, q = doc.dims("n p q")

with doc.theorem("One normal vector given another") as conditioning:
    u, v = doc.random("u", p), doc.random("v", n)
    a, b = doc.vector("a", p), doc.vector("b", n)
    A, B, C = doc.matrix("A", p, p), doc.matrix("B", n, n), doc.matrix("C", p, n)
    doc.assume(
        Dist(block([[u], [v]]), Normal(block([[a], [b]]), block([[A, C], [C.T, B]]))), PositiveDefinite(B))
    doc.state(Dist(u, Normal(a + C @ inv(B) @ (v - b), A - C @ inv(B) @ C.T), given=v))
    doc.text("Take away from", u, "its best linear guess, and call the remainder")
    w = doc.define("w", u - a - C @ inv(B) @ (v - b))
    doc.text("Then", Eq(E(w), 0), ", and nothing linear in", v, "is left in it:")
    (doc.chain(Cov(w, v))
        .eq(Cov(u, v) - C @ inv(B) @ Var(v))
        .eq(C - C @ inv(B) @ B)
        .eq(0, label="uncorrelated"))
    doc.text("The two are jointly normal, so", Independent(w, v), ". Seeing", v, "therefore tells us nothing about",
             w, ", and")
    (doc.chain(E(u, given=v))
        .eq(a + C @ inv(B) @ (v - b) + E(w, given=v))
        .eq(a + C @ inv(B) @ (v - b)))
    (doc.chain(Var(u, given=v))
        .eq(Var(w))
        .eq(Cov(w, u), why=("by", ref("uncorrelated")))
        .eq(Var(u) - C @ inv(B) @ Cov(v, u))
        .eq(A - C @ inv(B) @ C.T))

doc.text(
    "The mean moves with the data, but the variance does not: we know how much we shall learn before we look. The",
    "answer will come in two forms, one that inverts a matrix of the size of the data and one that inverts a matrix",
    "of the size of the unknown. The next result passes between them.")

with doc.lemma("Two forms of one update") as two_forms:
    P, R, H = doc.matrix("P", p, p), doc.matrix("R", n, n), doc.matrix("H", n, p)
    doc.assume(PositiveDefinite(P), PositiveDefinite(R))
    S = doc.define("S", H @ P @ H.T + R)
    J = doc.define("J", inv(P) + H.T @ inv(R) @ H)
    doc.state(Eq(inv(J) @ H.T @ inv(R), P @ H.T @ inv(S)), Eq(inv(J), P - P @ H.T @ inv(S) @ H @ P))
    doc.text("Each new matrix is a definite one plus a semidefinite one, so", PositiveDefinite(S), "and",
             PositiveDefinite(J), ". One product can be factored at either end:")
    (doc.chain(J @ P @ H.T)
        .eq(H.T + H.T @ inv(R) @ H @ P @ H.T)
        .eq(H.T @ inv(R) @ S))
    doc.text("Multiplying by", inv(J), "on the left and by", inv(S), "on the right gives the first claim. Hence")
    (doc.chain(P @ H.T @ inv(S) @ H @ P)
        .eq(inv(J) @ H.T @ inv(R) @ H @ P)
        .eq(inv(J) @ (J - inv(P)) @ P)
        .eq(P - inv(J)))

with doc.exercise("The two determinants", marks=3):
    P, R, H = doc.matrix("P", p, p), doc.matrix("R", n, n), doc.matrix("H", n, p)
    doc.text("A likelihood needs a determinant as well as an inverse, and that too can be found at either size.")
    doc.assume(PositiveDefinite(P), PositiveDefinite(R))
    doc.state(Eq(det(H @ P @ H.T + R), det(R) * det(P) * det(inv(P) + H.T @ inv(R) @ H)))
    doc.text("Take out a factor, and move another round inside the determinant:")
    (doc.chain(det(H @ P @ H.T + R))
        .eq(det(R) * det(I(n) + inv(R) @ H @ P @ H.T))
        .eq(det(R) * det(I(p) + P @ H.T @ inv(R) @ H))
        .eq(det(R) * det(P) * det(inv(P) + H.T @ inv(R) @ H)))

doc.section("Regression with a Gaussian process")
doc.text(
    "A Gaussian process is a random function whose values at any finite set of inputs are jointly normal. Its kernel",
    "gives the covariance of the values at two inputs. Only finitely many inputs ever concern us: those at which we",
    "have data, and those at which we want to predict.")

with doc.theorem("The predictive law") as predictive:
    f, g, eps = doc.random("f", n), doc.random("g", q), doc.random("epsilon", n)
    K, L, M = doc.matrix("K", n, n), doc.matrix("L", q, n), doc.matrix("M", q, q)
    sigma = doc.scalar("sigma", positive=True)
    doc.text("Let", f, "be the values at the old inputs and", g, "those at the new ones, with")
    doc.assume(Dist(block([[g], [f]]), Normal(0, block([[M, L], [L.T, K]]))))
    doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), Independent(block([[g], [f]]), eps))
    doc.text("We observe the old values with noise:")
    y = doc.define("y", f + eps)
    S = doc.define("S", K + sigma**2 * I(n))
    doc.state(Dist(g, Normal(L @ inv(S) @ y, M - L @ inv(S) @ L.T), given=y), Le(Var(g, given=y), Var(g)))
    doc.text("The noise adds to the variance of the data, and not to their covariance with the new values:")
    doc.chain(Var(y)).eq(Var(f) + Var(eps)).eq(S)
    doc.chain(Cov(g, y)).eq(Cov(g, f) + Cov(g, eps)).eq(L)
    doc.text("So the joint law is")
    doc.claim(Dist(block([[g], [y]]), Normal(0, block([[M, L], [L.T, S]]))))
    doc.text("The kernel matrix may be singular, but", PositiveDefinite(S), ", and", ref(conditioning), "applies:")
    doc.claim(Eq(E(g, given=y), L @ inv(S) @ y))
    doc.chain(Var(g, given=y)).eq(M - L @ inv(S) @ L.T).le(M, why="what is taken away is semidefinite")

doc.text(
    "The prediction is a weighted sum of kernel functions, one centred at each old input. The weights are found once,",
    "and serve for every new input. They also solve a problem that has no probability in it.")

with doc.theorem("The mean as a penalised fit") as penalised:
    y, c = doc.vector("y c", n)
    K, sigma = doc.matrix("K", n, n), doc.scalar("sigma", positive=True)
    doc.assume(PositiveSemidefinite(K))
    S = doc.define("S", K + sigma**2 * I(n))
    alpha = doc.define("alpha", inv(S) @ y)
    Q = doc.function("Q", c, norm(y - K @ c)**2 + sigma**2 * c.T @ K @ c)
    doc.state(Minimises(alpha, Q))
    doc.text("The residuals are proportional to the weights:")
    doc.chain(y - K @ alpha).eq((S - K) @ alpha).eq(sigma**2 * alpha, label="residuals")
    doc.text("Any other weights differ from these by")
    d = doc.define("d", c - alpha)
    (doc.chain(Q(c) - Q(alpha))
        .eq(norm(K @ d)**2 + sigma**2 * d.T @ K @ d - 2 * d.T @ K @ (y - K @ alpha - sigma**2 * alpha))
        .eq(norm(K @ d)**2 + sigma**2 * d.T @ K @ d, why=("by", ref("residuals")))
        .ge(0))

doc.text(
    "The kernel usually has parameters, and we choose them to make the data likely. Suppose that one of them is the",
    "weight of a component of the kernel.")

with doc.theorem("The slope of the marginal likelihood") as marginal:
    y, theta = doc.vector("y", n), doc.scalar("theta", positive=True)
    B, D = doc.matrix("B D", n, n)
    doc.assume(PositiveDefinite(B), PositiveSemidefinite(D))
    S = doc.define("S", B + theta * D)
    alpha = doc.define("alpha", inv(S) @ y)
    ell = doc.define("ell", -y.T @ inv(S) @ y / 2 - log(det(S)) / 2 - n * log(2 * pi) / 2)
    doc.state(Eq(grad(ell, theta), tr((alpha @ alpha.T - inv(S)) @ D) / 2))
    doc.text("The first term rewards fit, and the second charges for flexibility. Their slopes are")
    (doc.chain(grad(y.T @ inv(S) @ y, theta))
        .eq(-y.T @ inv(S) @ D @ inv(S) @ y)
        .eq(-tr(alpha @ alpha.T @ D)))
    doc.claim(Eq(grad(log(det(S)), theta), tr(inv(S) @ D)))

doc.section("Weights or functions")
doc.text(
    "A linear model with a normal prior on its weights is a Gaussian process. We can learn about the weights and then",
    "predict, or forget the weights and use the kernel that they induce.")

with doc.theorem("The two views agree") as views:
    w, eps = doc.random("w", p), doc.random("epsilon", n)
    X, Z, Sigma = doc.matrix("X", n, p), doc.matrix("Z", q, p), doc.matrix("Sigma", p, p)
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(PositiveDefinite(Sigma), Dist(w, Normal(0, Sigma)))
    doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), Independent(w, eps))
    doc.text("The rows of", X, "and", Z, "are the features of the old and the new inputs. Put")
    y = doc.define("y", X @ w + eps)
    g = doc.define("g", Z @ w)
    J = doc.define("J", inv(Sigma) + X.T @ X / sigma**2)
    doc.state(Eq(E(g, given=y), Z @ inv(J) @ X.T @ y / sigma**2), Eq(Var(g, given=y), Z @ inv(J) @ Z.T))
    doc.text("In the space of functions we need only inner products of features:")
    S = doc.define("S", X @ Sigma @ X.T + sigma**2 * I(n))
    doc.text("Indeed", Eq(Var(y), S), "and", Eq(Cov(g, y), Z @ Sigma @ X.T), ". By", ref(predictive), "and then",
             ref(two_forms), ",")
    (doc.chain(E(g, given=y))
        .eq(Z @ Sigma @ X.T @ inv(S) @ y)
        .eq(Z @ inv(J) @ X.T @ y / sigma**2))
    (doc.chain(Var(g, given=y))
        .eq(Z @ Sigma @ Z.T - Z @ Sigma @ X.T @ inv(S) @ X @ Sigma @ Z.T)
        .eq(Z @ (Sigma - Sigma @ X.T @ inv(S) @ X @ Sigma) @ Z.T)
        .eq(Z @ inv(J) @ Z.T))
    doc.text("The last forms are those of the space of weights, where")
    doc.claim(Dist(w, Normal(inv(J) @ X.T @ y / sigma**2, inv(J)), given=y))

doc.text(
    "One view inverts a matrix of order", p, ", the other one of order", n, ". With few features the first is",
    "cheaper. With infinitely many, only the second is possible.")

doc.section("The Kalman filter")
doc.text(
    "Now the unknown is a state that moves, and we follow it through one period. All that earlier data have told us",
    "is summed up in a normal law for the old state. The state is disturbed as it moves, and measured with error.")
z, eta, eps = doc.random("z", p), doc.random("eta", p), doc.random("epsilon", n)
a = doc.vector("a", p)
F, V, Q = doc.matrix("F V Q", p, p)
H, R = doc.matrix("H", n, p), doc.matrix("R", n, n)
doc.assume(Dist(z, Normal(a, V)), Dist(eta, Normal(0, Q)), Dist(eps, Normal(0, R)))
doc.assume(Independent(z, eta, eps), PositiveDefinite(Q), PositiveDefinite(R))
doc.text("The new state and its measurement are")
x = doc.define("x", F @ z + eta)
y = doc.define("y", H @ x + eps)

doc.text("Before the measurement arrives, we forecast the state by")
m = doc.define("m", F @ a)
P = doc.define("P", F @ V @ F.T + Q)

with doc.theorem("The predict step") as predict:
    doc.state(Dist(x, Normal(m, P)), PositiveDefinite(P))
    doc.text("A linear function of independent normal vectors is normal, and")
    doc.chain(E(x)).eq(F @ E(z) + E(eta)).eq(m)
    doc.chain(Var(x)).eq(F @ Var(z) @ F.T + Var(eta)).eq(P).ge(Q).gt(0)

doc.text("The innovation is the part of the measurement that we did not foresee. With its variance and the gain, it is")
e = doc.define("e", y - H @ m)
S = doc.define("S", H @ P @ H.T + R)
K = doc.define("K", P @ H.T @ inv(S))
doc.text("The filter corrects the forecast by the gain times the innovation:")
x_hat = doc.define("x_hat", m + K @ e)
W = doc.define("W", (I(p) - K @ H) @ P)

with doc.theorem("The update step") as update:
    doc.state(Dist(x, Normal(x_hat, W), given=y), Le(W, P))
    doc.text("Since", Eq(e, H @ (x - m) + eps), ", the innovation has", Eq(E(e), 0), "and")
    doc.chain(Var(e)).eq(H @ Var(x) @ H.T + Var(eps)).eq(S)
    doc.chain(Cov(x, e)).eq(Var(x) @ H.T).eq(P @ H.T)
    doc.text("By", ref(conditioning), ",")
    doc.chain(E(x, given=y)).eq(m + P @ H.T @ inv(S) @ (y - H @ m)).eq(x_hat)
    doc.chain(Var(x, given=y)).eq(P - P @ H.T @ inv(S) @ H @ P).eq(W)
    doc.text("A measurement never adds to our uncertainty:")
    doc.chain(P - W).eq(K @ S @ K.T).ge(0)

doc.text(
    "The law is normal again, so the next period can start from it. In practice the gain is rounded, or held fixed to",
    "save work, and then the short formula for the variance is wrong. A longer one is right for every gain.")

with doc.theorem("The Joseph form, and the best gain") as joseph:
    G = doc.matrix("G", p, n)
    T = doc.function("T", G, (I(p) - G @ H) @ P @ (I(p) - G @ H).T + G @ R @ G.T)
    doc.state(Eq(Var(x - m - G @ e), T(G)), Eq(T(K), W), Ge(T(G), W))
    doc.text("The error is a sum of two independent parts:")
    (doc.chain(Var(x - m - G @ e))
        .eq(Var((I(p) - G @ H) @ (x - m) - G @ eps))
        .eq((I(p) - G @ H) @ Var(x) @ (I(p) - G @ H).T + G @ Var(eps) @ G.T)
        .eq(T(G)))
    doc.text("Multiply out, note that", Eq(K @ S, P @ H.T), ", and complete the square:")
    (doc.chain(T(G))
        .eq(P - G @ H @ P - P @ H.T @ G.T + G @ S @ G.T)
        .eq(P - K @ S @ K.T + (G - K) @ S @ (G - K).T)
        .eq(W + (G - K) @ S @ (G - K).T)
        .ge(W))
    doc.text("Calculus finds the same gain, from the mean squared error:")
    doc.claim(Eq(grad(tr(T(G)), G), 2 * (G @ S - P @ H.T)))
    doc.given(Eq(grad(tr(T(G)), G), 0)).iff(Eq(G @ S, P @ H.T)).iff(Eq(G, K))

doc.text(
    "Each term of the Joseph form is semidefinite whatever the gain, so an error in the gain cannot make a variance",
    "negative. And the gain enters only through a square, so a small error in it costs very little.")

with doc.corollary("Nothing is left to learn from the measurement") as orthogonal:
    doc.state(Independent(x - x_hat, y), Eq(Var(x), Var(x_hat) + W))
    doc.text("The error that remains is uncorrelated with the measurement,")
    doc.chain(Cov(x - x_hat, y)).eq(Cov(x, e) - K @ Var(e)).eq(P @ H.T - K @ S).eq(0)
    doc.text("and so independent of it. The variance of the state splits into what we learnt and what we did not:")
    doc.chain(Var(x_hat) + W).eq(K @ S @ K.T + W).eq(P)

doc.section("The information form")
doc.text("The inverse of a variance is called information. In those terms the update is an addition.")

with doc.theorem("Information adds") as information:
    doc.state(
        Eq(inv(W), inv(P) + H.T @ inv(R) @ H),
        Eq(K, W @ H.T @ inv(R)),
        Eq(inv(W) @ x_hat, inv(P) @ m + H.T @ inv(R) @ y))
    doc.text("By", ref(two_forms), ",")
    doc.chain(W).eq(P - P @ H.T @ inv(S) @ H @ P).eq(inv(inv(P) + H.T @ inv(R) @ H))
    doc.chain(K).eq(inv(inv(P) + H.T @ inv(R) @ H) @ H.T @ inv(R)).eq(W @ H.T @ inv(R))
    doc.text("So the new estimate is an average of the forecast and the measurement, weighted by their information:")
    (doc.chain(x_hat)
        .eq((I(p) - K @ H) @ m + K @ y)
        .eq(W @ inv(P) @ m + W @ H.T @ inv(R) @ y)
        .eq(W @ (inv(P) @ m + H.T @ inv(R) @ y)))

doc.text(
    "With many sensors and a small state this is the cheaper form, and independent sensors can be added in any order.",
    "The predict step is simple in variances and the update step in information, so neither form wins outright.")

with doc.exercise("A random walk seen through noise", marks=4):
    s, r, v = doc.scalar("s r v", positive=True)
    doc.text("A number takes steps of variance", s, "and is measured with errors of variance", r,
             ". Its forecast has variance", v, ", so the gain is")
    k = doc.define("k", v / (v + r))
    doc.text("Suppose that the filter has settled, so that the next forecast has the same variance:")
    doc.assume(Eq((1 - k) * v + s, v))
    doc.state(Eq(k**2 / (1 - k), s / r))
    doc.text("What the step adds is what the measurement removes,", Eq(s, k * v), ". Hence")
    doc.chain(k**2 / (1 - k)).eq(k * v / r).eq(s / r)
    doc.text("The filter is then an exponentially weighted average, whose weight depends on this ratio alone.")

from derive import *

doc = Handout("Logistic and Poisson regression")

doc.section("The logistic function")
doc.text("A response that is 0 or 1 has a mean between the two, and a linear function of the regressors will not stay"
         " there. So we pass the linear function through a curve that does. The usual one is the logistic function,"
         " and four facts about it carry the whole chapter.")
s, t = doc.scalar("s t")

with doc.lemma("The logistic function", label="logistic"):
    doc.state(Eq(sigmoid(s), exp(s) / (1 + exp(s))), Eq(1 - sigmoid(s), sigmoid(-s)),
              Eq(log(sigmoid(s) / (1 - sigmoid(s))), s), Eq(grad(sigmoid(s), s), sigmoid(s) * (1 - sigmoid(s))))
    doc.chain(sigmoid(s)).eq(1 / (1 + exp(-s)), why="its definition").eq(exp(s) / (1 + exp(s)))
    doc.chain(1 - sigmoid(s)).eq(1 / (1 + exp(s)), label="complement").eq(sigmoid(-s))
    doc.text("The ratio of the two is the odds, and its logarithm gives the argument back:")
    doc.chain(log(sigmoid(s) / (1 - sigmoid(s)))).eq(log(exp(s))).eq(s)
    doc.text("For the slope,")
    (doc.chain(grad(sigmoid(s), s))
        .eq(exp(-s) / (1 + exp(-s))**2, why="the quotient rule")
        .eq(1 / (1 + exp(-s)) * (exp(-s) / (1 + exp(-s))))
        .eq(sigmoid(s) * (1 - sigmoid(s))))

with doc.corollary("The slope is positive, and at most a quarter", label="quarter"):
    doc.state(Gt(sigmoid(s) * (1 - sigmoid(s)), 0), Le(sigmoid(s) * (1 - sigmoid(s)), 1 / 4))
    doc.text("Both factors are positive, since", Gt(sigmoid(s), 0), "and", Lt(sigmoid(s), 1), ". Complete the square:")
    doc.chain(sigmoid(s) * (1 - sigmoid(s))).eq(1 / 4 - (sigmoid(s) - 1 / 2)**2).le(1 / 4)

doc.section("The likelihood and its derivatives")
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
X = doc.matrix("X", n, p, meaning="the design")
y = doc.vector("y", n, meaning="the observed responses")
b, a, h = doc.vector("b a h", p)
doc.text("At trial coefficients", b, ", the linear predictor and the fitted probabilities are")
eta = doc.define("eta", X @ b)
q = doc.define("q", entrywise(sigmoid, eta))
doc.text("An observation has the chance", q[i], "if it is 1 and", 1 - q[i], "if it is 0. For independent observations"
         " the log-likelihood is therefore")
ell = doc.function("ell", b, Sum(y[i] * log(q[i]) + (1 - y[i]) * log(1 - q[i]), i), tex=r"\ell")

with doc.lemma("The log-likelihood in the linear predictor", label="predictor"):
    doc.state(Eq(ell(b), y.T @ eta - Sum(log(1 + exp(eta[i])), i)))
    (doc.chain(ell(b))
        .eq(Sum(y[i] * log(q[i] / (1 - q[i])) + log(1 - q[i]), i), why="collecting terms")
        .eq(Sum(y[i] * eta[i] + log(1 - q[i]), i), why=("by", ref("logistic")))
        .eq(Sum(y[i] * eta[i] - log(1 + exp(eta[i])), i), why=("by", ref("complement")))
        .eq(y.T @ eta - Sum(log(1 + exp(eta[i])), i)))

doc.text("The variance of each response under the model is a weight that will appear again and again:")
W = doc.define("W", diag(hadamard(q, ones(n) - q)))

with doc.theorem("The score and the Hessian", label="score"):
    doc.state(Eq(grad(ell(b), b), X.T @ (y - q)), Eq(hessian(ell(b), b), -X.T @ W @ X))
    doc.text("For one observation,")
    (doc.chain(grad(log(1 + exp(eta[i])), b))
        .eq(exp(eta[i]) / (1 + exp(eta[i])) * grad(eta[i], b), why="the chain rule")
        .eq(q[i] * X[i, :].T))
    doc.text("Add these up, in", ref("predictor"), ":")
    doc.chain(grad(ell(b), b)).eq(X.T @ y - Sum(q[i] * X[i, :].T, i)).eq(X.T @ (y - q))
    doc.text("Each probability depends on its own predictor alone, so", Eq(jacobian(q, eta), W), ", and")
    (doc.chain(hessian(ell(b), b))
        .eq(jacobian(X.T @ (y - q), b))
        .eq(-X.T @ jacobian(q, eta) @ jacobian(eta, b), why="the chain rule")
        .eq(-X.T @ W @ X))

doc.text("The score has the form that it has in least squares: the design times the residuals. The Hessian does not"
         " involve the responses at all.")

with doc.theorem("The log-likelihood is concave", label="concave"):
    doc.state(Concave(ell))
    doc.text("In any direction", h, ",")
    (doc.chain(h.T @ hessian(ell(b), b) @ h)
        .eq(-(X @ h).T @ W @ (X @ h))
        .eq(-Sum(q[i] * (1 - q[i]) * (X @ h)[i]**2, i))
        .le(0, why=("by", ref("quarter"))))

with doc.corollary("A root of the score is a maximum", label="root"):
    doc.assume(Eq(X.T @ (y - entrywise(sigmoid, X @ a)), 0))
    doc.state(Maximises(a, ell))
    doc.text("Since", Concave(ell), ", it lies below its tangent at", a, ":")
    doc.chain(ell(b)).le(ell(a) + (X.T @ (y - entrywise(sigmoid, X @ a))).T @ (b - a)).eq(ell(a))

with doc.exercise("The fitted probabilities add up to the number of ones", marks=2):
    doc.text("Let the design have an intercept, so that some combination of its columns is constant, and let the score"
             " vanish.")
    doc.assume(Eq(X @ h, ones(n)), Eq(X.T @ (y - q), 0))
    doc.state(Eq(Sum(q[i], i), Sum(y[i], i)))
    doc.chain(Sum(y[i], i) - Sum(q[i], i)).eq(ones(n).T @ (y - q)).eq(h.T @ X.T @ (y - q)).eq(0)

doc.section("Newton's method")
doc.text("The score is not linear in", b, ", so its root is found by iteration. Newton's method replaces the"
         " log-likelihood by its quadratic approximation at the current point, and moves to the top of that.")
doc.assume(FullColumnRank(X))

with doc.lemma("The Hessian has an inverse", label="invertible"):
    doc.state(PositiveDefinite(X.T @ W @ X))
    doc.text("By", ref("quarter"), ",", Gt(W[i, i], 0), ". So", PositiveDefinite(W), ", and the design has full rank.")

doc.text("The next point, and the working response, are")
b_new = doc.define("b_new", b - inv(hessian(ell(b), b)) @ grad(ell(b), b))
z = doc.define("z", eta + inv(W) @ (y - q))

with doc.theorem("Newton's step is weighted least squares", label="irls"):
    WSS = doc.function("WSS", a, (z - X @ a).T @ W @ (z - X @ a))
    doc.state(Eq(b_new, inv(X.T @ W @ X) @ X.T @ W @ z), Minimises(b_new, WSS))
    (doc.chain(b_new)
        .eq(b + inv(X.T @ W @ X) @ X.T @ (y - q), why=("by", ref("score")))
        .eq(inv(X.T @ W @ X) @ (X.T @ W @ X @ b + X.T @ (y - q)))
        .eq(inv(X.T @ W @ X) @ X.T @ W @ (X @ b + inv(W) @ (y - q)))
        .eq(inv(X.T @ W @ X) @ X.T @ W @ z))
    doc.text("These are the weighted normal equations,", Eq(X.T @ W @ (z - X @ b_new), 0), ", so")
    (doc.chain(WSS(a))
        .eq(WSS(b_new) + (a - b_new).T @ X.T @ W @ X @ (a - b_new))
        .ge(WSS(b_new)))

doc.text("So any program for weighted least squares can fit the model, if it is run again with new weights and a new"
         " working response until nothing changes. Entry by entry,",
         Eq(z[i], eta[i] + (y[i] - q[i]) / (q[i] * (1 - q[i]))), ".")

with doc.proposition("The step goes uphill"):
    doc.state(Ge(grad(ell(b), b).T @ (b_new - b), 0))
    doc.chain(grad(ell(b), b).T @ (b_new - b)).eq((y - q).T @ X @ inv(X.T @ W @ X) @ X.T @ (y - q)).ge(0)

with doc.exercise("A bound on the curvature", marks=3):
    doc.state(Le(X.T @ W @ X, X.T @ X / 4))
    doc.text("By", ref("quarter"), ",", Le(W, I(n) / 4), ". So")
    doc.chain(X.T @ X / 4 - X.T @ W @ X).eq(X.T @ (I(n) / 4 - W) @ X).ge(0)

doc.section("When there is no maximum")
doc.text("If some direction", h, "separates the ones from the zeros, the fit improves for ever along it, and Newton's"
         " method wanders off. A penalty on the size of the coefficients cures this.")

with doc.proposition("Separated data"):
    doc.text("The margin of an observation is its entry of", X @ h, ", with the sign changed if its response is 0:")
    margin = doc.define("d", (2 * y[i] - 1) * (X @ h)[i])
    doc.assume(Eq(y[i]**2, y[i]), Gt(margin, 0))
    doc.state(Gt(h.T @ grad(ell(b), b), 0))
    doc.text("The fitted chance of the response that was not seen is")
    miss = doc.define("m", y[i] * (1 - q[i]) + (1 - y[i]) * q[i])
    doc.chain(miss).eq((y[i] - q[i])**2 + q[i] * (1 - q[i])).gt(0)
    doc.text("So the score never vanishes, because")
    (doc.chain(h.T @ grad(ell(b), b))
        .eq(Sum((y[i] - q[i]) * (X @ h)[i], i), why=("by", ref("score")))
        .eq(Sum(miss * margin, i))
        .gt(0))

with doc.theorem("A ridge penalty"):
    lam = doc.scalar("lambda", positive=True)
    R = doc.function("R", b, ell(b) - lam / 2 * norm(b)**2)
    doc.state(Concave(R), PositiveDefinite(-hessian(R(b), b)),
              Eq(b - inv(hessian(R(b), b)) @ grad(R(b), b), inv(X.T @ W @ X + lam * I(p)) @ X.T @ W @ z))
    doc.chain(grad(R(b), b)).eq(grad(ell(b), b) - lam * b).eq(X.T @ (y - q) - lam * b)
    doc.chain(-hessian(R(b), b)).eq(X.T @ W @ X + lam * I(p)).ge(lam * I(p)).gt(0)
    doc.text("So Newton's step is a weighted ridge regression of the same working response:")
    (doc.chain(b - inv(hessian(R(b), b)) @ grad(R(b), b))
        .eq(b + inv(X.T @ W @ X + lam * I(p)) @ (X.T @ (y - q) - lam * b))
        .eq(inv(X.T @ W @ X + lam * I(p)) @ (X.T @ W @ X @ b + X.T @ (y - q)))
        .eq(inv(X.T @ W @ X + lam * I(p)) @ X.T @ W @ z))

doc.section("Poisson regression")
doc.text("A count has a positive mean, so the exponential takes the place of the logistic function. Up to a term that"
         " is free of the coefficients, the means and the log-likelihood are")
mu = doc.define("mu", entrywise(exp, eta))
P = doc.function("P", b, Sum(y[i] * log(mu[i]) - mu[i], i))
doc.text("A Poisson variable's variance is its mean, so the weights are")
M = doc.define("M", diag(mu))

with doc.theorem("The score and the Hessian for counts", label="poisson"):
    doc.state(Eq(grad(P(b), b), X.T @ (y - mu)), Eq(hessian(P(b), b), -X.T @ M @ X), Concave(P))
    doc.chain(P(b)).eq(Sum(y[i] * eta[i] - mu[i], i)).eq(y.T @ X @ b - ones(n).T @ mu)
    doc.text("The exponential is its own slope, so", Eq(jacobian(mu, b), M @ X), ". Hence")
    doc.chain(grad(P(b), b)).eq(X.T @ y - X.T @ M @ ones(n)).eq(X.T @ (y - mu))
    doc.chain(hessian(P(b), b)).eq(-X.T @ jacobian(mu, b)).eq(-X.T @ M @ X).le(0)

with doc.corollary("Newton's step for counts"):
    doc.state(Eq(b - inv(hessian(P(b), b)) @ grad(P(b), b), inv(X.T @ M @ X) @ X.T @ M @ (eta + inv(M) @ (y - mu))))
    (doc.chain(b - inv(hessian(P(b), b)) @ grad(P(b), b))
        .eq(b + inv(X.T @ M @ X) @ X.T @ (y - mu), why=("by", ref("poisson")))
        .eq(inv(X.T @ M @ X) @ X.T @ M @ (eta + inv(M) @ (y - mu))))

with doc.example("A common mean"):
    doc.text("With an intercept alone, the estimate is the logarithm of the average count, if that is positive.")
    y_bar = doc.define("y_bar", Sum(y[i], i) / n)
    doc.assume(Gt(y_bar, 0))
    common = doc.function("C", t, Sum(y[i] * t - exp(t), i))
    doc.state(Maximises(log(y_bar), common))
    (doc.chain(common(log(y_bar)) - common(t))
        .eq(n * (exp(t) - y_bar * (1 + t - log(y_bar))))
        .ge(0, why="the exponential lies above its tangents"))

doc.section("Several classes")
k = doc.dims("k")
j = doc.index("j", 1, k)
u, v, c = doc.vector("u v c", k)
doc.text("With", k, "classes there is one predictor for each, held in a column", u, ". The probabilities are")
r = doc.define("r", softmax(u))
doc.text("and their normalising constant, on the log scale, is")
A = doc.function("A", u, log(Sum(exp(u[j]), j)))

with doc.lemma("The softmax", label="softmax"):
    doc.state(Eq(ones(k).T @ r, 1), Eq(softmax(u + t * ones(k)), r), Eq(grad(A(u), u), r),
              Eq(hessian(A(u), u), diag(r) - r @ r.T))
    doc.text("Each entry is", Eq(r[j], exp(u[j] - A(u))), ". So they add up to 1, and a common shift cancels, because")
    doc.chain(A(u + t * ones(k))).eq(log(exp(t) * Sum(exp(u[j]), j))).eq(t + A(u))
    doc.text("For the derivatives,")
    doc.chain(grad(A(u), u)).eq(entrywise(exp, u) / Sum(exp(u[j]), j)).eq(r)
    doc.chain(grad(r[j], u)).eq(r[j] * (I(k)[:, j] - grad(A(u), u))).eq((diag(r) - r @ r.T)[:, j])

with doc.proposition("The normalising constant is convex", label="normaliser"):
    doc.state(Convex(A))
    doc.text("The Hessian's quadratic form is the variance of the entries of", v, "under the probabilities", r, ":")
    (doc.chain(v.T @ hessian(A(u), u) @ v)
        .eq(Sum(r[j] * v[j]**2, j) - (r.T @ v)**2)
        .eq(Sum(r[j] * (v[j] - r.T @ v)**2, j))
        .ge(0))

doc.text("For one observation, let", c, "have a 1 at its class and 0 elsewhere. All that we need of it is")
doc.assume(Eq(ones(k).T @ c, 1))
x = doc.vector("x", p)
B = doc.matrix("B", k, p)
doc.text("The predictors are", B @ x, ", with a row of coefficients for each class, and the log-likelihood is")
S = doc.function("S", B, c.T @ entrywise(log, softmax(B @ x)))

with doc.theorem("Softmax regression", label="multinomial"):
    doc.state(Eq(grad(S(B), B), (c - softmax(B @ x)) @ x.T), Concave(S))
    doc.chain(S(B)).eq(c.T @ (B @ x - A(B @ x) * ones(k))).eq(c.T @ B @ x - A(B @ x))
    doc.text("This is a linear function less a convex one, by", ref("normaliser"), ". Its gradient is")
    (doc.chain(grad(S(B), B))
        .eq(c @ x.T - at(grad(A(u), u), u, B @ x) @ x.T, why="the chain rule")
        .eq((c - softmax(B @ x)) @ x.T, why=("by", ref("softmax"))))

with doc.remark("The coefficients are not identified"):
    doc.text("Adding one row to every row changes nothing:", Eq(S(B + ones(k) @ h.T), S(B)), ". So one class's row is"
             " usually fixed at 0. With two classes that gives logistic regression back, since",
             Eq(softmax(block([[s], [0]]))[1], sigmoid(s)), ".")

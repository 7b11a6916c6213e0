from derive import *

doc = Handout("The sandwich variance")

doc.section("Least squares with an unknown variance")
doc.text("Generalised least squares needs the variance of the errors to be known up to a factor, and it seldom is. The"
         " alternative is to keep ordinary least squares, and to repair only its standard errors. So we leave that"
         " variance free, and merely give it a name.")
n, p = doc.dims("n p")
X = doc.matrix("X", n, p, meaning="the design matrix")
beta = doc.vector("beta", p, meaning="the coefficients")
Y = doc.random("Y", n, meaning="the response")
eps = doc.random("epsilon", n, meaning="the errors")
Sigma = doc.matrix("Sigma", n, n, meaning="the variance of the errors")
doc.assume(Eq(Y, X @ beta + eps), Eq(E(eps), 0), Eq(Var(eps), Sigma), FullColumnRank(X))
doc.text("The estimator, the hat matrix and the residuals are the usual ones:")
beta_hat = doc.define("beta_hat", inv(X.T @ X) @ X.T @ Y, meaning="the least-squares estimator")
H = doc.define("H", X @ inv(X.T @ X) @ X.T, meaning="the hat matrix")
e = doc.define("e", Y - X @ beta_hat, meaning="the residuals")
doc.text("One matrix will appear on both sides of every formula, and is known as the bread:")
B = doc.define("B", inv(X.T @ X), meaning="the bread")

with doc.theorem("The sandwich", label="sandwich") as sandwich:
    doc.state(Eq(Var(beta_hat), B @ bracket(X.T @ Sigma @ X) @ B))
    doc.text("The error of the estimator is a linear map of the errors of the model:")
    doc.chain(beta_hat).eq(B @ X.T @ (X @ beta + eps)).eq(beta + B @ X.T @ eps)
    doc.text("A constant does not change a variance, so")
    (doc.chain(Var(beta_hat))
        .eq(Var(B @ X.T @ eps))
        .eq(B @ X.T @ Var(eps) @ (B @ X.T).T, why="variance of a linear map")
        .eq(B @ bracket(X.T @ Sigma @ X) @ B, why=Symmetric(B)))

doc.text("The filling", X.T @ Sigma @ X, "has only", p, "rows and columns, however many observations there are. That is"
         " why it can be estimated when", Sigma, "cannot. If the errors are uncorrelated with a common variance, the"
         " filling cancels one slice of bread and the usual formula returns. Otherwise the usual formula is out by no"
         " more than the variances differ.")

with doc.theorem("Bounds on the sandwich", label="bounds"):
    a, c = doc.scalar("a c")
    doc.assume(Le(a * I(n), Sigma), Le(Sigma, c * I(n)))
    doc.state(Le(a * B, Var(beta_hat)), Le(Var(beta_hat), c * B))
    doc.text("Multiplying by a matrix on one side and its transpose on the other keeps a matrix positive semidefinite."
             " Since", Eq(B @ X.T @ X @ B, B), ",", ref("sandwich"), "gives")
    doc.chain(Var(beta_hat) - a * B).eq(B @ X.T @ (Sigma - a * I(n)) @ X @ B).ge(0)
    doc.text("and")
    doc.chain(c * B - Var(beta_hat)).eq(B @ X.T @ (c * I(n) - Sigma) @ X @ B).ge(0)

doc.section("What the residuals know")
doc.text("An estimate of the filling has to come from the residuals, so we need their moments.")

with doc.lemma("Moments of the residuals", label="residuals") as residuals:
    doc.state(Eq(E(e), 0), Eq(E(e @ e.T), (I(n) - H) @ Sigma @ (I(n) - H)))
    doc.text("Since", Eq((I(n) - H) @ X, 0), ", the coefficients drop out:")
    doc.chain(e).eq((I(n) - H) @ (X @ beta + eps)).eq((I(n) - H) @ eps)
    doc.text("So the residuals have mean zero, and")
    (doc.chain(E(e @ e.T))
        .eq((I(n) - H) @ E(eps @ eps.T) @ (I(n) - H).T)
        .eq((I(n) - H) @ Sigma @ (I(n) - H), why=Symmetric(H)))

doc.text("It is tempting to put", e @ e.T, "in the place of", Sigma, ". The attempt fails completely.")

with doc.theorem("The residuals cannot estimate an arbitrary filling", label="empty"):
    doc.state(Eq(B @ X.T @ bracket(e @ e.T) @ X @ B, 0))
    doc.text("The residuals are orthogonal to the columns of the design:")
    doc.chain(X.T @ e).eq(X.T @ Y - X.T @ X @ B @ X.T @ Y).eq(0)
    doc.text("and this product is a factor of the sandwich.")

doc.text("The residuals hold no trace of the part of the errors that moves the estimator. Some assumption has to tie"
         " that part to the part that we see.")

doc.section("Uncorrelated errors of unequal variance")
doc.text("From here on each error has a variance of its own, and different errors are uncorrelated.")
v = doc.vector("v", n, meaning="the variances of the errors")
i, k = doc.index("i k", 1, n)
doc.assume(Eq(Sigma, diag(v)))
doc.text("We write the predictors of one observation as a column, and name its leverage:")
x = doc.define("x", X[i, :].T, meaning="the predictors of one observation")
h = doc.define("h", H[i, i], meaning="the leverage of one observation")

with doc.corollary("The filling as a sum over observations", label="sum"):
    doc.state(Eq(Var(beta_hat), B @ bracket(Sum(v[i] * x @ x.T, i)) @ B))
    (doc.chain(Var(beta_hat))
        .eq(B @ X.T @ diag(v) @ X @ B, why=("by", ref("sandwich")))
        .eq(B @ bracket(Sum(v[i] * x @ x.T, i)) @ B, why="one term for each diagonal entry"))

doc.text("White's estimator replaces each unknown variance with the square of the residual. One square is a poor"
         " estimate of one variance, but the sum averages over all of them:")
V_0 = doc.define("V_hat_0", B @ bracket(Sum(e[i]**2 * x @ x.T, i)) @ B, meaning="White's estimator")

with doc.theorem("White's estimator is a variance matrix", label="white"):
    doc.state(PositiveSemidefinite(V_0))
    doc.text("It is a Gram matrix:")
    (doc.chain(V_0)
        .eq(B @ X.T @ diag(e) @ diag(e) @ X @ B)
        .eq((diag(e) @ X @ B).T @ bracket(diag(e) @ X @ B))
        .ge(0))

with doc.lemma("The mean of a squared residual", label="square"):
    doc.state(Eq(E(e[i]**2), (1 - 2 * h) * v[i] + Sum(H[i, k]**2 * v[k], k)))
    (doc.chain(E(e[i]**2))
        .eq(((I(n) - H) @ Sigma @ (I(n) - H))[i, i], why=("by", ref("residuals")))
        .eq(Sigma[i, i] - 2 * (H @ Sigma)[i, i] + (H @ Sigma @ H)[i, i], why="expanding")
        .eq((1 - 2 * h) * v[i] + Sum(H[i, k]**2 * v[k], k), why=(Sigma, "is diagonal")))

doc.text("Each squared residual thus mixes its own variance with all the others. The mixing is slight if every"
         " leverage is small, but it does not vanish even in the most favourable case.")

with doc.theorem("White's estimator is too small when the variances are equal", label="bias"):
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(Eq(v, sigma**2 * ones(n)))
    doc.state(Eq(E(V_0), Var(beta_hat) - sigma**2 * B @ bracket(Sum(h * x @ x.T, i)) @ B), Le(E(V_0), Var(beta_hat)))
    doc.text("Since", Eq(H @ H.T, H), ", the leverages are sums of squares, and so are not negative:")
    doc.chain(h).eq(Sum(H[i, k]**2, k)).ge(0)
    doc.text("With equal variances,", ref("square"), "therefore becomes")
    doc.chain(E(e[i]**2)).eq(sigma**2 * (1 - 2 * h) + sigma**2 * h).eq(sigma**2 * (1 - h), label="shrunk")
    doc.text("Put this in the sum:")
    (doc.chain(E(V_0))
        .eq(B @ bracket(Sum(E(e[i]**2) * x @ x.T, i)) @ B, why="linearity")
        .eq(sigma**2 * B @ bracket(Sum((1 - h) * x @ x.T, i)) @ B, why=("by", ref("shrunk")))
        .eq(Var(beta_hat) - sigma**2 * B @ bracket(Sum(h * x @ x.T, i)) @ B, why=("by", ref("sum")))
        .le(Var(beta_hat), why="each term is semidefinite"))

doc.text("The fit is drawn towards the observations of high leverage, and their residuals are too small. Equation",
         ref("shrunk"), "says by how much, and so suggests the cure, which software calls HC2.")

with doc.theorem("Correcting for leverage", label="corrected"):
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(Eq(v, sigma**2 * ones(n)), Lt(h, 1))
    V_2 = doc.define("V_hat_2", B @ bracket(Sum(e[i]**2 / (1 - h) * x @ x.T, i)) @ B)
    doc.state(Eq(E(V_2), Var(beta_hat)))
    (doc.chain(E(V_2))
        .eq(B @ bracket(Sum(E(e[i]**2) / (1 - h) * x @ x.T, i)) @ B, why="linearity")
        .eq(sigma**2 * B @ bracket(Sum(x @ x.T, i)) @ B, why=("by", ref("shrunk")))
        .eq(Var(beta_hat), why=("by", ref("sum"))))

doc.text("When the variances differ, neither estimator need be unbiased, but by", ref("square"), "the bias of both"
         " fades as the leverages become small. Neither allows for correlation between the errors.")

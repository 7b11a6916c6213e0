from derive import *

doc = Handout("Principal components")

doc.section("The spectrum of a symmetric matrix")
doc.text("A symmetric matrix does nothing but stretch space along perpendicular axes. Once those axes are taken as"
         " coordinates, a question about the matrix becomes a question about a list of numbers.")
p = doc.dims("p")
j = doc.index("j", 1, p)
w = doc.vector("w", p)

with doc.theorem("Axes and stretches", label="axes"):
    A = doc.matrix("A", p, p)
    doc.assume(Symmetric(A))
    doc.text("List the eigenvalues from the largest down, and put the eigenvectors side by side:")
    lam, Q = doc.define("lambda", eigenvalues(A)), doc.define("Q", eigenvectors(A))
    doc.state(Eq(A @ Q[:, j], lam[j] * Q[:, j]), Eq(tr(A), Sum(lam[j], j)), Eq(det(A), Product(lam[j], j)))
    doc.text("By construction", Orthogonal(Q), "and", Eq(A, Q @ diag(lam) @ Q.T), ". So")
    doc.chain(A @ Q).eq(Q @ diag(lam) @ Q.T @ Q).eq(Q @ diag(lam))
    doc.text("and the first claim reads this column by column. Neither the trace nor the determinant notices a"
             " rotation:")
    doc.chain(tr(A)).eq(tr(diag(lam) @ Q.T @ Q), why="the trace is cyclic").eq(Sum(lam[j], j))
    doc.chain(det(A)).eq(det(Q) * det(diag(lam)) * det(Q.T)).eq(det(diag(lam))).eq(Product(lam[j], j))

with doc.theorem("Rayleigh's bounds", label="rayleigh"):
    A = doc.matrix("A", p, p)
    doc.assume(Symmetric(A))
    lam, Q = doc.define("lambda", eigenvalues(A)), doc.define("Q", eigenvectors(A))
    doc.state(Le(w.T @ A @ w, lam[1] * w.T @ w), Ge(w.T @ A @ w, lam[p] * w.T @ w))
    doc.text("Take coordinates along the eigenvectors, which leaves the length as it was:")
    c = doc.define("c", Q.T @ w)
    doc.chain(Sum(c[j]**2, j)).eq(w.T @ Q @ Q.T @ w).eq(w.T @ w)
    doc.text("The form is then a weighted sum of the eigenvalues, and", Le(lam[j], lam[1]), ":")
    (doc.chain(w.T @ A @ w)
        .eq(c.T @ diag(lam) @ c)
        .eq(Sum(lam[j] * c[j]**2, j))
        .le(lam[1] * Sum(c[j]**2, j)))
    doc.text("The lower bound follows in the same way from", Ge(lam[j], lam[p]), ".")

with doc.corollary("Definiteness", label="definite"):
    A = doc.matrix("A", p, p)
    doc.assume(Symmetric(A))
    lam = doc.define("lambda", eigenvalues(A))
    doc.state(Iff(PositiveDefinite(A), Gt(lam[p], 0)))
    doc.text("By", ref("rayleigh"), "we have", Ge(A, lam[p] * I(p)), ", and the last eigenvector attains the bound:")
    v = doc.define("v", eigenvectors(A)[:, p])
    doc.chain(v.T @ A @ v).eq(lam[p] * v.T @ v).eq(lam[p])

doc.section("The components of a random vector")
doc.text("Many measurements on one subject usually overlap. We look for a few combinations of them that carry most of"
         " the variation, and the eigenvectors of the variance matrix supply those.")
z = doc.random("z", p, meaning="the measurements")
Sigma = doc.define("Sigma", Var(z))
lam = doc.define("lambda", eigenvalues(Sigma), meaning="the variances of the components")
Q = doc.define("Q", eigenvectors(Sigma), meaning="the loadings")
doc.text("The principal components are the coordinates of the centred vector along the columns of", Q, ":")
c = doc.define("c", Q.T @ (z - E(z)), label="components")

with doc.theorem("The components are uncorrelated", label="uncorrelated"):
    doc.state(Eq(E(c), 0), Eq(Var(c), diag(lam)), Eq(Sum(Var(c[j]), j), Sum(Var(z[j]), j)))
    doc.chain(E(c)).eq(Q.T @ (E(z) - E(z))).eq(0)
    doc.chain(Var(c)).eq(Q.T @ Sigma @ Q, why="variance of a linear map").eq(Q.T @ Q @ diag(lam)).eq(diag(lam))
    doc.text("In particular", Eq(Var(c[j]), lam[j]), ", so that", Ge(lam[j], 0), ". The total variance is only shared"
             " out anew:")
    doc.chain(Sum(Var(c[j]), j)).eq(Sum(lam[j], j)).eq(tr(Sigma), why=("by", ref("axes"))).eq(Sum(Var(z[j]), j))

with doc.theorem("The first component has the largest variance", label="first"):
    doc.assume(Eq(w.T @ w, 1))
    doc.state(Le(Var(w.T @ z), Var(c[1])), Ge(Var(w.T @ z), Var(c[p])))
    doc.chain(Var(w.T @ z)).eq(w.T @ Sigma @ w).le(lam[1], why=("by", ref("rayleigh"))).eq(Var(c[1]))
    doc.text("At the other end,")
    doc.chain(w.T @ Sigma @ w).ge(lam[p]).eq(Var(c[p]))

doc.text("Each later component is the best of what is left when the earlier directions are forbidden.")
k = doc.dims("k")

with doc.theorem("The next component", label="next"):
    doc.assume(Lt(k, p), Eq(w.T @ w, 1), Eq(Q[:, :k].T @ w, 0))
    doc.state(Eq(Cov(c[:k], w.T @ z), 0), Le(Var(w.T @ z), Var(c[k + 1])))
    doc.chain(Cov(c[:k], w.T @ z)).eq(Q[:, :k].T @ Sigma @ w).eq(diag(lam[:k]) @ Q[:, :k].T @ w).eq(0)
    doc.text("Only the eigenvalues after the first", k, "have any weight in the form, so")
    doc.chain(Var(w.T @ z)).eq(w.T @ Sigma @ w).le(lam[k + 1]).eq(Var(c[k + 1]))

with doc.theorem("The best summary in a few dimensions", label="summary"):
    W = doc.matrix("W", p, k)
    doc.assume(Lt(k, p), Eq(W.T @ W, I(k)))
    doc.text("Project the centred vector on the columns of", W, ", and keep what is lost:")
    r = doc.define("r", (I(p) - W @ W.T) @ (z - E(z)))
    m = doc.index("m", k + 1, p)
    doc.state(Ge(E(norm(r)**2), Sum(lam[m], m)),
              Eq(E(norm(z - E(z) - Q[:, :k] @ c[:k])**2), Sum(lam[m], m)))
    doc.text("No", k, "orthonormal directions hold more variance than the leading ones, by Ky Fan's inequality:")
    (doc.chain(E(norm(r)**2))
        .eq(tr((I(p) - W @ W.T) @ Sigma), why="a projection is idempotent")
        .eq(tr(Sigma) - tr(W.T @ Sigma @ W))
        .ge(tr(Sigma) - tr(diag(lam[:k])))
        .eq(Sum(lam[m], m)))
    doc.text("The leading components attain the bound, because what they leave is made of the others:")
    (doc.chain(E(norm(z - E(z) - Q[:, :k] @ c[:k])**2))
        .eq(E(norm(Q[:, k + 1:] @ c[k + 1:])**2))
        .eq(tr(Var(c[k + 1:])))
        .eq(Sum(lam[m], m)))

with doc.theorem("Whitening", label="whitening"):
    doc.assume(PositiveDefinite(Sigma))
    doc.state(Eq(Var(Sigma**(-1 / 2) @ z), I(p)),
              Eq((z - E(z)).T @ inv(Sigma) @ (z - E(z)), Sum(c[j]**2 / lam[j], j)))
    doc.text("Here", Gt(lam[j], 0), ", and a power of the matrix is the same power of each eigenvalue:")
    doc.claim(Eq(Sigma**(-1 / 2), Q @ diag(lam)**(-1 / 2) @ Q.T))
    doc.chain(Var(Sigma**(-1 / 2) @ z)).eq(Sigma**(-1 / 2) @ Sigma @ Sigma**(-1 / 2)).eq(I(p))
    (doc.chain((z - E(z)).T @ inv(Sigma) @ (z - E(z)))
        .eq(c.T @ inv(diag(lam)) @ c)
        .eq(Sum(c[j]**2 / lam[j], j)))

doc.section("The singular values of a design")
doc.text("A design matrix is not square, so it needs two sets of axes: one among the coefficients and one among the"
         " observations. It carries the first onto the second, and stretches each by a singular value.")
n = doc.dims("n")
X = doc.matrix("X", n, p, meaning="the design")
doc.assume(Ge(n, p))
U, d, V = svd(X)
U, d, V = doc.define("U", U), doc.define("d", d), doc.define("V", V)
D = doc.define("D", diag(d))
doc.text("Thus", Eq(X, U @ D @ V.T), ", where", Eq(U.T @ U, I(p)), "and", Orthogonal(V), ".")

with doc.theorem("Singular values and eigenvalues", label="gram"):
    doc.state(Eq(eigenvalues(X.T @ X)[j], d[j]**2), Le(norm(X @ w), d[1] * norm(w)))
    doc.chain(X.T @ X).eq(V @ D @ U.T @ U @ D @ V.T).eq(V @ D**2 @ V.T, label="squares")
    doc.text("Since", Ge(d[j], 0), ", squaring keeps the order. Then by", ref("rayleigh"), ",")
    doc.chain(norm(X @ w)**2).eq(w.T @ V @ D**2 @ V.T @ w).le(d[1]**2 * norm(w)**2)

doc.text("If the columns of", X, "are centred, its Gram matrix is a multiple of the sample variance. The columns of", V,
         "are then loadings, and the components of the sample are the columns of", Eq(X @ V, U @ D), ".")

with doc.theorem("Dropping the small singular values", label="truncation"):
    doc.assume(Lt(k, p))
    m = doc.index("m", k + 1, p)
    X_tilde = doc.define("X_tilde", U[:, :k] @ diag(d[:k]) @ V[:, :k].T)
    doc.state(Eq(norm(X - X_tilde)**2, Sum(d[m]**2, m)))
    doc.chain(X - X_tilde).eq(U[:, k + 1:] @ diag(d[k + 1:]) @ V[:, k + 1:].T)
    doc.chain(norm(X - X_tilde)**2).eq(tr(diag(d[k + 1:])**2), why="the columns are orthonormal").eq(Sum(d[m]**2, m))

doc.section("Ridge regression, one direction at a time")
doc.text("In these axes a regression falls apart into separate regressions on one predictor each.")
model = LinearModel(doc, full_rank=False)
Y, beta, sigma = model.Y, model.beta, model.sigma
kappa = doc.scalar("kappa", positive=True, meaning="the weight of the penalty")
R = doc.define("R", inv(X.T @ X + kappa * I(p)))
beta_ridge = doc.define("beta_hat_kappa", R @ X.T @ Y, meaning="the ridge estimator")

with doc.theorem("Ridge shrinks the weak directions most", label="shrinks"):
    f = doc.define("f", d[j]**2 / (d[j]**2 + kappa), meaning="the share of a direction that is kept")
    doc.state(Eq(X @ beta_ridge, Sum(f * U[:, j] * (U[:, j].T @ Y), j)), Ge(f, 0), Lt(f, 1))
    doc.text("By", ref("squares"), "the penalty is added to each squared singular value:")
    doc.chain(R).eq(inv(V @ (D**2 + kappa * I(p)) @ V.T)).eq(V @ inv(D**2 + kappa * I(p)) @ V.T, label="resolvent")
    (doc.chain(X @ beta_ridge)
        .eq(U @ D @ V.T @ R @ V @ D @ U.T @ Y)
        .eq(U @ D @ inv(D**2 + kappa * I(p)) @ D @ U.T @ Y)
        .eq(Sum(f * U[:, j] * (U[:, j].T @ Y), j)))

with doc.corollary("Effective degrees of freedom", label="freedom"):
    doc.state(Lt(tr(X @ R @ X.T), p))
    (doc.chain(tr(X @ R @ X.T))
        .eq(Sum(d[j]**2 / (d[j]**2 + kappa), j))
        .eq(p - Sum(kappa / (d[j]**2 + kappa), j))
        .lt(p))

with doc.theorem("Bias and variance by direction", label="risk"):
    alpha = doc.define("alpha", V.T @ beta)
    doc.state(Eq(E(norm(beta_ridge - beta)**2),
                 Sum((sigma**2 * d[j]**2 + kappa**2 * alpha[j]**2) / (d[j]**2 + kappa)**2, j)))
    (doc.chain(tr(Var(beta_ridge)))
        .eq(sigma**2 * tr(R @ X.T @ X @ R))
        .eq(sigma**2 * Sum(d[j]**2 / (d[j]**2 + kappa)**2, j)))
    (doc.chain(norm(E(beta_ridge) - beta)**2)
        .eq(kappa**2 * norm(R @ beta)**2)
        .eq(kappa**2 * Sum(alpha[j]**2 / (d[j]**2 + kappa)**2, j)))
    doc.text("The mean squared error is the sum of the two:")
    doc.claim(Eq(E(norm(beta_ridge - beta)**2), tr(Var(beta_ridge)) + norm(E(beta_ridge) - beta)**2))

doc.text("Without the penalty nothing stops a small singular value from taking over the variance.")

with doc.theorem("Least squares and near collinearity", label="collinear"):
    doc.assume(model.full_rank)
    beta_hat = model.beta_hat
    doc.state(Eq(X @ beta_hat, U @ U.T @ Y), Eq(Var(V[:, j].T @ beta_hat), sigma**2 / d[j]**2))
    doc.text("Full rank means that", Gt(d[p], 0), ", so")
    doc.chain(beta_hat).eq(V @ inv(D**2) @ V.T @ V @ D @ U.T @ Y).eq(V @ inv(D) @ U.T @ Y)
    doc.chain(Var(V.T @ beta_hat)).eq(sigma**2 * inv(D) @ U.T @ U @ inv(D)).eq(sigma**2 * inv(D**2))

with doc.exercise("The worst direction", marks=4):
    doc.assume(model.full_rank, Eq(w.T @ w, 1))
    doc.text("Show that no combination of unit length is estimated worse than the last right singular vector.")
    doc.state(Le(Var(w.T @ model.beta_hat), sigma**2 / d[p]**2))
    (doc.chain(Var(w.T @ model.beta_hat))
        .eq(sigma**2 * w.T @ V @ inv(D**2) @ V.T @ w)
        .le(sigma**2 / d[p]**2, why=("by", ref("rayleigh"))))

doc.text("Regression on the leading components makes the same trade as ridge regression, but abruptly: it keeps the"
         " strong directions whole and gives up the weak ones altogether.")

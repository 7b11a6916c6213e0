from derive import *

doc = Handout("Instruments and the method of moments, in large samples")

doc.section("An error that moves with the regressor")
n = doc.dims("n")
i = doc.index("i", 1, n)

with doc.theorem("A regressor measured with noise", label="attenuation"):
    s, v, u = doc.random("s v u", over=i)
    b = doc.scalar("b")
    doc.text("The response depends on a signal, and we see the signal only with noise added.")
    w, t = doc.define("w", s(i) + v(i)), doc.define("t", b * s(i) + u(i))
    doc.assume(IID([s(i), v(i), u(i)]), Eq(E(s(i) * v(i)), 0), Eq(E(w * u(i)), 0), Gt(E(s(1)**2), 0))
    doc.state(Converges(Sum(w * t, i) / Sum(w**2, i), b * E(s(1)**2) / (E(s(1)**2) + E(v(1)**2)), n))
    doc.chain(Sum(w * t, i) / n).to(E(w(1) * t(1)), n).eq(b * E(s(1)**2))
    doc.chain(Sum(w**2, i) / n).to(E(w(1)**2), n).eq(E(s(1)**2) + E(v(1)**2))

doc.text("The slope is pulled towards zero, however large the sample. The cure is a second set of variables, the"
         " instruments, which move with the regressors and not with the error.")
p, q = doc.dims("p q")
x, z = doc.random("x", p, over=i, meaning="the regressors"), doc.random("z", q, over=i, meaning="the instruments")
e = doc.random("e", over=i, meaning="the error")
beta = doc.vector("beta", p)
y = doc.define("y", x(i).T @ beta + e(i))
D = doc.define("D", E(z(1) @ x(1).T))
Omega = doc.define("Omega", E(z(1) @ z(1).T * e(1)**2))
doc.assume(IID([x(i), z(i), e(i)]))
doc.assume(Eq(E(z(i) * e(i)), 0), label="valid")
doc.assume(FullColumnRank(D), label="relevant")
doc.text("All that we use of the data is in two averages.")
D_hat = doc.define("D_hat", Sum(z(i) @ x(i).T, i) / n)
m_hat = doc.define("m_hat", Sum(z(i) * y, i) / n)

with doc.lemma("The moment conditions", label="moments"):
    doc.state(Converges(D_hat, D, n), Converges(m_hat, D @ beta, n),
              Converges(sqrt(n) * (m_hat - D_hat @ beta), Normal(0, Omega), n))
    doc.chain(m_hat).eq(D_hat @ beta + Sum(z(i) * e(i), i) / n).to(D @ beta, n, why=("by", ref("valid")))
    (doc.chain(sqrt(n) * (m_hat - D_hat @ beta))
        .eq(Sum(z(i) * e(i), i) / sqrt(n))
        .to(Normal(0, Omega), n, why="central limit theorem"))

doc.section("Weighting the moments")
doc.text("With more instruments than coefficients, no estimate makes every sample moment zero. So we make them small in"
         " a norm of our choice, which may itself be estimated.")

with doc.theorem("The generalised method of moments", label="gmm"):
    A, W = doc.random("A", q, q, over=n), doc.matrix("W", q, q)
    doc.assume(Converges(A(n), W, n), PositiveDefinite(W))
    beta_hat = doc.define("beta_hat", inv(D_hat.T @ A(n) @ D_hat) @ D_hat.T @ A(n) @ m_hat)
    K = doc.define("K", inv(D.T @ W @ D) @ D.T @ W)
    doc.state(Converges(beta_hat, beta, n), Converges(sqrt(n) * (beta_hat - beta), Normal(0, K @ Omega @ K.T), n))
    doc.text("By", ref("relevant"), "the matrix to be inverted has an invertible limit. So")
    doc.chain(beta_hat).to(K @ D @ beta, n).eq(beta)
    doc.text("The weights multiply moments that are already small, so their own noise is of lower order:")
    doc.claim(Converges(sqrt(n) * (beta_hat - beta) - sqrt(n) * K @ (m_hat - D_hat @ beta), 0, n))

with doc.corollary("As many instruments as regressors", label="exact"):
    h = doc.random("h", p, over=i)
    C = doc.define("C", E(h(1) @ x(1).T))
    doc.assume(IID([x(i), h(i), e(i)]), Eq(E(h(i) * e(i)), 0), Invertible(C))
    beta_tilde = doc.define("beta_tilde", inv(Sum(h(i) @ x(i).T, i)) @ Sum(h(i) * y, i))
    S = doc.define("S", E(h(1) @ h(1).T * e(1)**2))
    doc.state(Converges(sqrt(n) * (beta_tilde - beta), Normal(0, inv(C) @ S @ inv(C).T), n))
    doc.text("Now the moments can all be made zero, and no weights are needed.")
    doc.fill(Converges(sqrt(n) * (beta_tilde - beta), Normal(0, inv(C) @ S @ inv(C).T), n))

doc.section("Two-stage least squares")
M = doc.define("M", E(z(1) @ z(1).T))
doc.assume(PositiveDefinite(M))
M_hat = doc.define("M_hat", Sum(z(i) @ z(i).T, i) / n)
doc.text("Regress each regressor on the instruments, and then the response on the fitted values. That amounts to"
         " weighting the moments by the inverse of", M_hat, ".")
beta_tilde = doc.define("beta_tilde", inv(D_hat.T @ inv(M_hat) @ D_hat) @ D_hat.T @ inv(M_hat) @ m_hat)
L = doc.define("L", inv(D.T @ inv(M) @ D) @ D.T @ inv(M))

with doc.theorem("Two-stage least squares", label="two-stage"):
    doc.state(Converges(beta_tilde, beta, n), Converges(sqrt(n) * (beta_tilde - beta), Normal(0, L @ Omega @ L.T), n))
    doc.claim(Converges(inv(M_hat), inv(M), n))
    doc.text("This limit is positive definite, so", ref("gmm"), "applies.")

with doc.corollary("Errors of constant variance", label="classical"):
    sigma = doc.scalar("sigma", positive=True)
    doc.assume(Eq(E(e(i)**2, given=z(i)), sigma**2))
    doc.state(Converges(sqrt(n) * (beta_tilde - beta), Normal(0, sigma**2 * inv(D.T @ inv(M) @ D)), n))
    doc.chain(Omega).eq(E(z(1) @ z(1).T * E(e(1)**2, given=z(1))), why="iterated means").eq(sigma**2 * M)
    doc.chain(L @ Omega @ L.T).eq(sigma**2 * L @ M @ L.T).eq(sigma**2 * inv(D.T @ inv(M) @ D))

doc.section("The best weights")
doc.assume(PositiveDefinite(Omega))
V = doc.define("V", inv(D.T @ inv(Omega) @ D))
H = doc.define("H", V @ D.T @ inv(Omega))

with doc.theorem("No weights do better than the inverse variance", label="bound"):
    K = doc.matrix("K", p, q)
    doc.text("Each choice of weights gave a limiting variance of the form below, with")
    doc.assume(Eq(K @ D, I(p)))
    doc.state(Ge(K @ Omega @ K.T, V))
    doc.chain((K - H) @ Omega @ H.T).eq((K - H) @ D @ V).eq(0, label="cross")
    (doc.chain(K @ Omega @ K.T)
        .eq(H @ Omega @ H.T + (K - H) @ Omega @ (K - H).T, why=("by", ref("cross")))
        .ge(H @ Omega @ H.T)
        .eq(V))

doc.text("The best weights depend on the errors. A first, inefficient estimate gives residuals that will do instead.")
Omega_hat = doc.define("Omega_hat", Sum(z(i) @ z(i).T * (y - x(i).T @ beta_tilde)**2, i) / n)
beta_hat = doc.define("beta_hat", inv(D_hat.T @ inv(Omega_hat) @ D_hat) @ D_hat.T @ inv(Omega_hat) @ m_hat)

with doc.theorem("The two-step estimator is efficient", label="efficient"):
    doc.state(Converges(sqrt(n) * (beta_hat - beta), Normal(0, V), n))
    doc.claim(Converges(Omega_hat, Omega, n), why=("by", ref("two-stage")))
    doc.chain(sqrt(n) * (beta_hat - beta)).to(Normal(0, H @ Omega @ H.T), n, why=("by", ref("gmm")))
    doc.claim(Eq(H @ Omega @ H.T, V))

doc.section("Testing the instruments")
doc.text("Fitting uses up one moment for each coefficient. Any that are left over should still be near zero, and that"
         " can be tested.")
g_hat = doc.define("g_hat", m_hat - D_hat @ beta_hat)

with doc.theorem("The test of overidentifying restrictions", label="test"):
    doc.assume(Gt(q, p))
    doc.state(Converges(n * g_hat.T @ inv(Omega_hat) @ g_hat, ChiSquared(q - p), n))
    P = doc.define("P", I(q) - D @ H)
    doc.claim(Converges(sqrt(n) * g_hat - sqrt(n) * P @ (m_hat - D_hat @ beta), 0, n))
    doc.chain(sqrt(n) * g_hat).to(Normal(0, P @ Omega), n, why=("by", ref("moments")))
    doc.text("The variance times the weights is", P, ". Since", Idempotent(P), ", the form has a chi-squared limit, and"
             " its degrees of freedom are")
    doc.chain(tr(P)).eq(q - tr(H @ D)).eq(q - p)

"""Thirty equalities from textbooks, none of them stated in the course in this form.

python -m tests.narration.textbook      prints the chains, and how many leave something to the reader
"""

from derive.document.calls.questions import filled
from tests.narration.conftest import Page
from tests.narration.course import report

DEFINITE = "doc.assume(PositiveDefinite(A))"
BOTH = "doc.assume(Invertible(A), Invertible(B))"
MEANS = "a = doc.define('x_bar', Sum(x[t], t) / n)\nb = doc.define('y_bar', Sum(y[t], t) / n)"
CENTRING = "M = doc.define('M', I(n) - ones(n) @ ones(n).T / n)"
SAMPLE = """
r = doc.random('r', over=t)
mu = doc.scalar('mu')
doc.assume(IID(r(t)), Eq(E(r(t)), mu), Eq(Var(r(t)), s**2))
m = doc.define('r_bar', Sum(r(t), t) / n)
"""
SCALARS = "a, b = doc.scalar('a b')"
RATES = "a, b = doc.scalar('a b', positive=True)"

# The setting, more lines, and the two ends.
EQUALITIES = [
    ("letters", BOTH, "inv(A) - inv(B), inv(A) @ (B - A) @ inv(B)"),
    ("letters", "doc.assume(Invertible(I(n) + U @ V))", "inv(I(n) + U @ V) @ U, U @ inv(I(k) + V @ U)"),
    ("letters", "", "norm(x + y)**2 + norm(x - y)**2, 2 * norm(x)**2 + 2 * norm(y)**2"),
    ("letters", "", "tr((A + B).T @ (A - B)), tr(A.T @ A) - tr(B.T @ B)"),
    ("letters", CENTRING, "M @ M, M"),
    ("letters", CENTRING, "tr(M), n - 1"),
    ("letters", MEANS, "Sum((x[t] - a) * (y[t] - b), t), Sum(x[t] * y[t], t) - n * a * b"),
    ("letters", MEANS, "Sum((x[t] - s)**2, t), Sum((x[t] - a)**2, t) + n * (a - s)**2"),
    ("letters", DEFINITE, "det(A + x @ x.T), det(A) * (1 + x.T @ inv(A) @ x)"),
    ("letters", "", "vec(A @ B @ U), kron(U.T, A) @ vec(B)"),
    ("letters", "", "Cov(z + w, z - w), Var(z) - Var(w)"),
    ("letters", "", "E((z - s)**2), Var(z) + (E(z) - s)**2"),
    ("letters", "doc.assume(Independent(z, w))", "Var(z * w), E(z**2) * E(w**2) - E(z)**2 * E(w)**2"),
    ("letters", "", "Cov(A @ u + x, B @ v + y), A @ Cov(u, v) @ B.T"),
    ("letters", SAMPLE, "Var(m), s**2 / n"),
    ("letters", SAMPLE, "E(Sum((r(t) - m)**2, t)), (n - 1) * s**2"),
    ("letters", "doc.assume(Dist(z, Poisson(s)))", "E(z * (z - 1)), s**2"),
    ("letters", "doc.assume(Eq(E(z, given=w), s * w))", "Cov(z, w), s * Var(w)"),
    ("letters", "doc.assume(Gt(x.T @ x, 0), Symmetric(A))",
     "grad(x.T @ A @ x / (x.T @ x), x), 2 * (A @ x - (x.T @ A @ x / (x.T @ x)) * x) / (x.T @ x)"),
    ("letters", "", "grad(log(1 + exp(-y.T @ x)), x), -sigmoid(-y.T @ x) * y"),
    ("letters", "", "grad(norm(A @ x - y)**2 + s * norm(x)**2, x), 2 * (A.T @ A + s * I(n)) @ x - 2 * A.T @ y"),
    ("letters", SCALARS, "tanh(a), 2 * sigmoid(2 * a) - 1"),
    ("letters", RATES, "KL(Normal(0, a**2), Normal(s, b**2)), log(b / a) + (a**2 + s**2) / (2 * b**2) - 1 / 2"),
    ("letters", RATES, "grad(log(density(Exponential(a), b)), a), 1 / a - b"),
    ("model", "", "Cov(Y_hat, e), 0"),
    ("model", "", "Y.T @ Y, Y_hat.T @ Y_hat + e.T @ e"),
    ("model", "", "RSS(b), RSS(beta_hat) + (b - beta_hat).T @ X.T @ X @ (b - beta_hat)"),
    ("model", "", "E(norm(beta_hat - beta)**2), sigma**2 * tr(G)"),
    ("ridge", "", "ridge, inv(I(p) + lam * G) @ beta_hat"),
    ("weighted", "", "Cov(weighted, beta_hat), Var(weighted)"),
]  # fmt: skip


def chain(setting, more, ends):
    here = Page(setting, more)
    equality = here(f"Eq({ends})")
    return equality.args[0], filled(here.doc.verdicts, equality)


if __name__ == "__main__":
    report([(number, *chain(*case)) for number, case in enumerate(EQUALITIES, 1)])

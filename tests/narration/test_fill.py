import os
import random

import pytest

from derive.check.performing import narrating
from derive.narrate.moves import Line

WOODBURY = "doc.assume(Invertible(A), Invertible(C), Invertible(inv(C) + V @ inv(A) @ U))"
LOGISTIC = """
eta = doc.define("eta", A @ x)
q = doc.define("q", entrywise(sigmoid, eta))
W = doc.define("W", diag(hadamard(q, ones(n) - q)))
ell = doc.define("ell", Sum(y[t] * log(q[t]) + (1 - y[t]) * log(1 - q[t]), t))
"""
LAYER = "f, h = doc.smooth('f', n), doc.define('h', A @ x + y)"
STUDENT = "doc.assume(Dist(z, StudentT(n)))\nc = doc.define('c', quantile(StudentT(n), 19 / 20))"

# The setting, more lines, the two ends, the most lines that may be used, and a reason that must be given.
TEXTBOOK = [
    ("model", "", "E(beta_hat), beta", 4, "the expectation is linear"),
    ("model", "", "H @ H, H", 3, "the inverse cancels"),
    ("model", "", "H.T, H", 3, "transpose of a product"),
    ("model", "", "tr(I(n) - H), n - p", 5, "the trace is cyclic"),
    ("model", "", "grad(RSS(b), b), -2 * X.T @ (Y - X @ b)", 4, "differentiate each term"),
    ("model", "", "hessian(RSS(b), b), 2 * X.T @ X", 5, "definition of RSS"),
    ("model", "", "Var(Y), sigma**2 * I(n)", 3, "a constant does not vary"),
    ("model", "", "Var(e), sigma**2 * (I(n) - H)", 6, "constants come out"),
    ("model", "", "Var(e[i]), sigma**2 * (1 - H[i, i])", 8, "entry by entry"),
    ("model", "", "Cov(beta_hat, e), 0", 6, "factor"),
    ("model", "", "beta_hat, beta + G @ X.T @ eps", 4, "Y = Xβ + ε"),
    ("model", "", "RSS(beta_hat), Y.T @ (I(n) - H) @ Y", 6, "multiply out"),
    ("model", "", "E(e.T @ e), (n - p) * sigma**2", 6, "tr(H) = p"),
    (
        "model",
        "doc.assume(Eq(l.T, c.T @ X))",
        "Var(c.T @ Y) - Var(l.T @ beta_hat), sigma**2 * c.T @ (I(n) - H) @ c",
        8,
        "l′ = c′X",
    ),
    ("model", "doc.assume(Gt(n, p))", "E(model.MSE), sigma**2", 12, "the expectation is linear"),
    ("ridge", "", "E(ridge) - beta, -lam * inv(S) @ beta", 6, "add and subtract λIₚ"),
    ("weighted", "", "Var(weighted), sigma**2 * inv(X.T @ inv(V) @ X)", 5, "Var(Y) = σ²V"),
    ("letters", "", "E(u.T @ A @ u), tr(A @ Var(u)) + E(u).T @ A @ E(u)", 6, "definition of the covariance"),
    ("letters", "", "Var(z - 2 * w), Var(z) + 4 * Var(w) - 4 * Cov(z, w)", 1, "the covariance is bilinear"),
    ("letters", "doc.assume(Eq(E(z), 0))", "E(s + z - w), s - E(w)", 2, "E(z) = 0"),
    (
        "letters",
        WOODBURY,
        "(A + U @ C @ V) @ (inv(A) - inv(A) @ U @ inv(inv(C) + V @ inv(A) @ U) @ V @ inv(A)), I(n)",
        7,
        "add and subtract C⁻¹",
    ),
    (
        "letters",
        "doc.assume(Ne(1 + y.T @ x, 0))",
        "(I(n) + x @ y.T) @ (I(n) - x @ y.T / (1 + y.T @ x)), I(n)",
        4,
        "y′x is a scalar",
    ),
    ("letters", "doc.assume(Invertible(A), Invertible(B))", "inv(s * A @ B), inv(B) @ inv(A) / s", 1, "inverse of a"),
    ("letters", "doc.assume(Invertible(A))", "det(A @ B @ inv(A)), det(B)", 1, "determinants multiply"),
    ("letters", "doc.assume(Orthogonal(A))", "norm(A @ x) ** 2, norm(x) ** 2", 4, "A is orthogonal"),
    ("letters", "doc.assume(PositiveDefinite(A), Eq(Var(u), A))", "Var(inv(sqrt(A)) @ u), I(n)", 4, "of a root"),
    ("letters", "", "U @ pinv(U) @ U @ V, U @ V", 1, "Moore–Penrose"),
    ("letters", "", "grad(tr(A @ B.T @ B), B), B @ (A + A.T)", 2, "factor"),
    ("letters", "J = doc.define('J', ones(n) @ ones(n).T / n)", "J @ J, J", 3, "1ₙ′1ₙ = n"),
    (
        "letters",
        "m = doc.define('m', Sum(x[t], t) / n)",
        "Sum((x[t] - m) ** 2, t), Sum(x[t] ** 2, t) - n * m**2",
        4,
        "sum term by term",
    ),
    ("letters", "", "Sum(x[t] * y[t], t), x.T @ y", 1, "an inner product"),
    ("letters", "", "block([[A, U]]) @ block([[A, U]]).T, A @ A.T + U @ U.T", 2, "multiply block by block"),
    ("letters", "", "kron(A, C).T @ kron(A, C), kron(A.T @ A, C.T @ C)", 2, "the mixed-product rule"),
    ("letters", LOGISTIC, "grad(ell, x), A.T @ (y - q)", 9, "the chain rule"),
    ("letters", LOGISTIC, "hessian(ell, x), -A.T @ W @ A", 6, "differentiate twice"),
    ("letters", LAYER, "grad(f(h), A), grad(f(h), h) @ x.T", 1, "the chain rule"),
    ("letters", STUDENT, "Prob(Le(abs(z), c)), 9 / 10", 4, "z ~ t(n)"),
    ("letters", "", "log(s**2 * exp(s)), 2 * log(s) + s", 1, "logarithm of a product"),
]


def test_the_variance_of_least_squares(page):
    here = page("model")
    assert here.lines("doc.fill(Var(beta_hat), sigma**2 * G)") == [
        ("Var((X′X)⁻¹X′Y)", "definition of β̂"),
        ("(X′X)⁻¹X′ Var(Y) X(X′X)⁻¹", "constants come out"),
        ("σ²(X′X)⁻¹X′X(X′X)⁻¹", "Var(Y) = σ²Iₙ"),
        ("σ²(X′X)⁻¹", "the inverse cancels"),
    ]
    assert here.doc.check().proved


@pytest.mark.parametrize(("setting", "more", "ends", "most", "reason"), TEXTBOOK, ids=[case[2] for case in TEXTBOOK])
def test_textbook_equalities_are_explained_line_by_line(page, setting, more, ends, most, reason):
    here = page(setting, more)
    lines = here.lines(f"doc.fill({ends})")
    reasons = [why for _, why in lines]
    assert len(lines) <= most
    assert any(reason in why for why in reasons), lines
    assert "simplify" not in reasons
    assert lines[-1][0] == str(here(f"Eq({ends})").args[1])
    assert here.doc.check().proved


def test_read_from_right_to_left_the_reasons_turn_round(page):
    reasons = [why for _, why in page("model").lines("doc.fill(sigma**2 * G, Var(beta_hat))")]
    assert reasons == ["insert a matrix and its inverse", "Var(Y) = σ²Iₙ", "constants go inside", "definition of β̂"]


def test_an_earlier_result_is_used_by_its_label(page):
    here = page("model", "doc.fill(Var(beta_hat), sigma**2 * G, label='variance')")
    assert here.lines("doc.fill(Var(l.T @ beta_hat), sigma**2 * l.T @ G @ l)") == [
        ("l′ Var(β̂) l", "constants come out"),
        ("σ²l′(X′X)⁻¹l", "by variance"),
    ]


def test_a_claim_is_not_given_as_its_own_reason(page):
    here = page("model", "doc.claim(Idempotent(H))")
    assert len(here.lines("doc.fill(H @ H, H)")) == 3


def test_it_is_a_link_like_any_other(page):
    here = page("model")
    steps = here("doc.chain(Var(c.T @ Y)).fill(sigma**2 * c.T @ c, label='last', blank=True).ge(0)").steps
    assert [(step.statement.op, step.label, step.blank) for step in steps] == [
        ("eq", None, True),
        ("eq", "last", True),
        ("ge", None, False),
    ]
    assert here.doc.check().proved


def test_a_hypothesis_is_not_used_under_a_derivative(page):
    lines = page("model").lines("doc.fill(grad(RSS(beta), beta), -2 * X.T @ eps)")
    assert not any("∂" in line and "ε" in line for line, _ in lines)
    assert "simplify" not in [why for _, why in lines]


@pytest.mark.parametrize(
    ("more", "ends", "reason"),
    [
        ("", "1 / s + 1 / (s + 1), (2 * s + 1) / (s * (s + 1))", "put over a common denominator"),
        ("doc.assume(Eq(A @ B, I(n)))", "inv(A), B", "multiply to check that AB = Iₙ"),
        (
            "doc.assume(Dist(z, Poisson(s)), Symmetric(A))",
            "E(z**3), s**3 + 3 * s**2 + s",
            "follows from z ~ Poisson(s)",
        ),
        ("", "rank(U.T @ U), rank(U)", "simplify"),
    ],
)
def test_a_gap_that_no_rule_fills_has_the_reason_that_is_true_of_it(page, more, ends, reason):
    here = page("letters", more)
    assert here.lines(f"doc.fill({ends})")[-1][1].endswith(reason)
    assert here.doc.check().proved


@pytest.mark.parametrize(
    ("ends", "verdict"), [("A @ B, B @ A", "refuted"), ("inv(A) @ A, I(n)", "invalid"), ("A, U", "invalid")]
)
def test_a_wrong_equality_fails_as_one_step(workspace, ends, verdict):
    rows = workspace.check(f"""
        n, k = doc.dims("n k")
        A, B, U = *doc.matrix("A B", n, n), doc.matrix("U", n, k)
        doc.fill({ends})
        """)
    assert [(row["line"], row["verdict"]) for row in rows] == [(5, verdict)]


def test_a_wrong_line_or_reason_never_reaches_the_page(page, monkeypatch):
    here = page("letters")
    wrong = [
        Line(here("B @ A + A @ A"), ("multiply out",)),
        Line(here("A @ B + A @ A"), ("commute",)),
        Line(here("A @ A + A @ B"), (here("Symmetric(A)"),)),
    ]
    monkeypatch.setattr(narrating, "chain", lambda *_: wrong)
    assert here.lines("doc.fill(A @ (B + A), A @ A + A @ B)") == [("AB + AA", "simplify"), ("AA + AB", "simplify")]
    assert here.doc.check().proved


def test_a_huge_term_is_left_as_one_step(page):
    here = page("letters", "big = A\nfor _ in range(60): big = big + big")
    assert len(here("doc.fill(big, 2**60 * A)").steps) == 1


def _square(choose, depth):
    if not depth:
        return choose(["A", "B", "I(n)", "(x @ y.T)", "(U @ V)", "inv(A)", "M", "Var(A @ u + x)", "E(u @ v.T)"])
    a, b = _square(choose, depth - 1), _square(choose, choose(range(depth)))
    return choose([f"({a} + {b})", f"({a} - {b})", f"({a} @ {b})", f"{a}.T", f"(tr({a}) * {b})", f"({a} / s)"])


@pytest.mark.parametrize("seed", range(12))
def test_every_line_that_the_rules_write_is_true(page, monkeypatch, seed):
    here = page("letters", "doc.assume(Invertible(A), Symmetric(B))\nM = doc.define('M', A @ B - I(n))")
    left = here(_square(random.Random(seed).choice, 3))
    written, chain = [], narrating.chain
    monkeypatch.setattr(narrating, "chain", lambda *given: written.extend(chain(*given)) or written)
    steps = here.doc.fill(left, here.doc.scope.simplest(left)).steps
    assert [step.statement.args[1] for step in steps] == [line.term for line in written]
    assert here.doc.check().proved


def test_the_page_does_not_depend_on_the_hash_seed(workspace):
    file = workspace.proof("""
        model = LinearModel(doc)
        doc.fill(Var(model.e), model.sigma**2 * (I(model.n) - model.H))
        """)
    pages = set()
    for seed in "12":
        assert workspace.spawn(file, "-o", "out.tex", env=os.environ | {"PYTHONHASHSEED": seed}).returncode == 0
        pages.add((workspace.path / "out.tex").read_text(encoding="utf-8"))
    assert len(pages) == 1
    assert "constants come out" in pages.pop()

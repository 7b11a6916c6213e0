import pytest

ANSWERS = [
    ("model", "grad(RSS(b), b)", "2X′(Xb − Y)"),
    ("model", "grad(RSS(beta), beta)", "−2X′(Y − Xβ)"),
    ("model", "hessian(RSS(b), b)", "2X′X"),
    ("model", "Var(beta_hat)", "σ²(X′X)⁻¹"),
    ("model", "Var(e)", "σ²(Iₙ − H)"),
    ("model", "Var(e[i])", "σ²(1 − Hᵢᵢ)"),
    ("model", "Cov(Y, e)", "σ²(Iₙ − H)"),
    ("model", "E(e.T @ e)", "(n − p)σ²"),
    ("model", "E(Y.T @ Y)", "nσ² + β′X′Xβ"),
    ("model", "H @ H", "H"),
    ("model", "H", "X(X′X)⁻¹X′"),
    ("model", "Y - H @ Y", "e"),
    ("model", "X.T @ e", "0"),
    ("model", "tr(H)", "p"),
    ("ridge", "E(ridge) - beta", "−λ(X′X + λIₚ)⁻¹β"),
    ("weighted", "Var(weighted)", "σ²(X′V⁻¹X)⁻¹"),
    ("letters", "grad(x.T @ A @ x, x)", "(A + A′)x"),
    ("letters", "Var(A @ u + x)", "A Var(u) A′"),
    ("letters", "2 * s * A @ U @ V - 4 * s * A @ B", "2sA(UV − 2B)"),
    ("letters", "Sum(x[t] ** 3 + x[t] ** 3, t)", "Σₜ 2xₜ³"),
    ("letters", "grad(Sum(exp(x[t]), t), x)", "exp(x)"),
]


@pytest.mark.parametrize(("setting", "term", "answer"), ANSWERS, ids=[case[1] for case in ANSWERS])
def test_the_answer_is_what_a_lecturer_would_write(page, setting, term, answer):
    here = page(setting, f"answer = doc.simplest({term})\ndoc.claim(Eq({term}, answer))")
    assert str(here("answer")) == answer
    assert here.doc.check().proved


def test_a_name_for_the_question_is_not_an_answer(page):
    here = page("model", "doc.define('W', Var(beta_hat))")
    assert str(here("doc.simplest(Var(beta_hat))")) == "σ²(X′X)⁻¹"


def test_a_name_that_has_ended_is_not_used(page):
    here = page("letters", "with doc.lemma():\n    doc.define('M', A @ B @ A)")
    assert str(here("doc.simplest(A @ B @ A + A @ B @ A)")) == "2ABA"

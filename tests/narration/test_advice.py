"""Repairs and hints, in the author's own names."""

import pytest

from derive.check.diagnosis.repairs import advice
from derive.document.files.python_errors import explained

NORMAL = "doc.assume(Dist(eps, Normal(0, sigma**2 * I(n))), Gt(n, p), Gt(l.T @ l, 0))"
RATIO = "(l.T @ beta_hat - l.T @ beta) / sqrt(model.MSE * l.T @ G @ l)"


@pytest.mark.parametrize(
    ("setting", "more", "statement", "words"),
    [
        ("model", "", "Eq(Var(e), sigma**2 * I(n))", "The left side equals σ²(Iₙ − H)."),
        ("model", "", "Eq(grad(RSS(b) / 2, b), X.T @ Y - X.T @ X @ b)", "With X′Xb − X′Y in place of X′Y − X′Xb"),
        ("model", "", "Eq(grad(RSS(b) / 2, b), X.T @ (Y - X @ b))", "The left side equals X′(Xb − Y)."),
        ("model", NORMAL, f"Dist({RATIO}, StudentT(n - 1))", "With n − p in place of n − 1"),
        ("ridge", "", "Eq(inv(X.T @ X + lam) @ X.T, X.T @ inv(X @ X.T + lam))", "X′(XX′ + λIₙ)⁻¹."),
    ],
)
def test_a_usual_slip_is_repaired(page, setting, more, statement, words):
    here = page(setting, more)
    scope, wrong = here.doc.scope, here(statement)
    assert words in " ".join(advice(scope, wrong, scope.examine(wrong)[1]))


def test_what_is_left_to_show_is_in_the_names_of_the_handout(page):
    here = page("model")
    assert here.doc.scope.attempt(here("Eq(Var(e), 0)"), refute=False).message.endswith("σ²(Iₙ − H) = 0.")


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("ginv", "pinv"), ("hesian", "hessian"), ("sqtr", "sqrt"), ("cov", "Cov"), ("ddet", None), ("logit", None),
     ("vech", None), ("expm", None), ("log2", None), ("LogNormal", None)],
)  # fmt: skip
def test_a_hint_by_spelling_is_never_another_function(typed, hint):
    assert explained(NameError("undefined", name=typed)).splitlines()[1:] == [f"Write {hint}."] * bool(hint)

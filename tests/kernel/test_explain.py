"""`--explain` names the mathematics that a step rests on, that of working out its terms too."""

import pytest

from tests.kernel.tables import DECLARATIONS

STEPS = {
    "Eq(Var(e.T @ A @ e), tr(A @ A) + tr(A @ A.T))": {"stein_identity", "trace_identities"},
    "Eq(E(e.T @ A @ e), tr(A))": {"first_two_moments"},
    "Eq(E(A @ Y + x), A @ E(Y) + x)": {"mean_is_linear"},
    "Eq(E(u**3 * v), E(u**3) * E(v))": {"mean_over_independent", "finite_moments"},
    "Eq(Sum(i**2, i), n * (n + 1) * (2 * n + 1) / 6)": {"sum_of_powers"},
    "Eq(Sum(x[i] * y[i], i), x.T @ y)": {"sum_as_product"},
    "Eq(tr(A @ B), tr(B @ A))": {"trace_identities"},
    "Eq(det(A.T), det(A))": {"det_of_transpose"},
    "Eq(rank(X.T), rank(X))": {"rank_of_transpose"},
    "Eq(pinv(2 * X.T), pinv(X).T / 2)": {"inverse_of_transpose", "inverse_of_multiple"},
    "Eq(kron(x, y.T), x @ y.T)": {"kronecker_identities"},
    "Eq(grad(log(s) * s, s), log(s) + 1)": {"derivative_of_log", "product_rule"},
    "Eq(grad(E((u - a) ** 2), a), 2 * (a - E(u)))": {"derivative_under_mean"},
    "Eq((A + B) @ x, A @ x + B @ x)": set(),
}


@pytest.mark.parametrize("step", STEPS)
def test_it_names(workspace, step):
    assumed = "doc.assume(Dist(e, Normal(0, I(n))), Independent(u, v))"
    symbols = [line for line in DECLARATIONS.splitlines() if not any(word in line for word in ("Handout", "Z", "z ="))]
    (row,) = workspace.check("\n".join([*symbols, assumed, f"doc.claim({step})"]), "--explain")
    assert row["verdict"] == "proved"
    rules = set(row.get("rules") or ())
    assert rules >= STEPS[step] if STEPS[step] else not rules
    assert ("stein_identity" in rules) == ("stein_identity" in STEPS[step])

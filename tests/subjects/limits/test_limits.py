"""Limits in a handout: chains, `fill`, advice, theorems, and the page."""

import subprocess
import sys

import pytest

MODEL = """
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
x, e = doc.random("x", p, over=i), doc.random("e", over=i)
beta = doc.vector("beta", p)
y = doc.define("y", x(i).T @ beta + e(i))
Q = doc.define("Q", E(x(1) @ x(1).T))
Omega = doc.define("Omega", E(x(1) @ x(1).T * e(1)**2))
doc.assume(IID([x(i), e(i)]), PositiveDefinite(Q))
beta_hat = doc.define("beta_hat", inv(Sum(x(i) @ x(i).T, i)) @ Sum(x(i) * y, i))
"""
ORTHOGONAL = MODEL + "doc.assume(Eq(E(x(i) * e(i)), 0))\n"
SEQUENCE = """
n = doc.dims("n")
T, a = doc.random("T", over=n), doc.scalar("a")
doc.assume(Converges(T(n), a, n))
"""


def page(workspace, body, suffix="tex"):
    assert workspace.run(workspace.proof(body), "-o", f"page.{suffix}").returncode == 0
    return (workspace.path / f"page.{suffix}").read_text(encoding="utf-8")


def test_fill_writes_the_textbook_argument(workspace):
    claim = "doc.fill(Converges(sqrt(n) * (beta_hat - beta), Normal(0, inv(Q) @ Omega @ inv(Q)), n))"
    rows = workspace.check(ORTHOGONAL + claim)
    assert [row["verdict"] for row in rows] == ["proved"] * 5
    text = page(workspace, ORTHOGONAL + claim)
    reasons = ["law of large numbers", "central limit theorem", "expand to first order", "Slutsky"]
    assert sorted(reasons, key=text.index) == reasons
    assert r"N(\mathbf{0}, \boldsymbol{\Omega})" in text


def test_fill_shows_first_that_an_estimate_in_a_sum_is_consistent(workspace):
    text = page(workspace, ORTHOGONAL + "doc.fill(Converges(Sum((y - x(i).T @ beta_hat)**2, i) / n, E(e(1)**2), n))")
    assert text.index(r"\hat{\boldsymbol{\beta}} &\xrightarrow{p} \boldsymbol{\beta}") < text.index("multiply out")


def test_fill_leaves_a_false_limit_as_one_step(workspace):
    (row,) = workspace.check(MODEL + "doc.fill(Converges(beta_hat, beta, n))")
    assert row["verdict"] == "refuted"
    assert "It is proved if you also assume: E(xᵢeᵢ) = 0" in row["message"]


def test_the_right_limit_is_named(workspace):
    (row,) = workspace.check(ORTHOGONAL + "doc.claim(Converges(sqrt(n) * (beta_hat - beta), Normal(0, Omega), n))")
    assert "it tends in law to N(0, " in row["message"]
    assert "The limit is N(0, Q⁻¹ΩQ⁻¹)." in row["message"]


def test_a_limit_rests_on_the_assumptions_that_it_needs(workspace):
    (row,) = workspace.check(ORTHOGONAL + "doc.claim(Converges(beta_hat, beta, n))", "--explain")
    assert len(row["rests_on"]) == 3
    assert "law_of_large_numbers" in row["rules"]


def test_a_definition_that_exists_only_in_the_limit_fails_a_step_about_one_size(workspace):
    (row,) = workspace.check(ORTHOGONAL + "doc.claim(Eq(beta_hat, beta_hat))")
    assert row["verdict"] == "invalid"


def test_a_definition_that_does_not_exist_in_the_limit_is_reported(workspace):
    (row,) = workspace.check(MODEL.replace(", PositiveDefinite(Q)", ""))
    assert row["verdict"] == "invalid"


def test_nothing_follows_the_size_on_a_line(workspace):
    text = page(workspace, SEQUENCE + "doc.chain(T(n) * T(n)).eq(T(n)**2).to(a * a, n).eq(a**2)")
    assert r"\infty =" not in text.replace("&", "")
    assert "a a = a^{2}" in text.replace("&", "")


def test_each_kind_of_limit_has_its_own_sign(workspace):
    claims = [
        "Converges(1 / n, 0, n)", "Converges(T(n)**2, a**2, n)", "Converges(T(n), Normal(a, 0), n)",
        "BoundedInProbability(T(n), n)", "BoundedInProbability(1 / n, n)",
    ]  # fmt: skip
    text = page(workspace, SEQUENCE + "".join(f"doc.claim({claim})\n" for claim in claims))
    for sign in (r"\to 0", r"\xrightarrow{p} a^{2}", r"\xrightarrow{d} N(a, 0)", "O_{p}(1)", "O(1)"):
        assert sign in text


@pytest.mark.parametrize(("value", "verdict"), [("3", "proved"), ("1 / n", "invalid")])
def test_a_theorem_applies_at_what_stays_fixed(workspace, value, verdict):
    body = f"""
    n = doc.dims("n")
    with doc.lemma("A ratio") as ratio:
        a = doc.scalar("a")
        doc.state(Converges((n * a + 1) / n, a, n))
    doc.apply(ratio, a={value})
    """
    assert workspace.check(body)[-1]["verdict"] in (verdict, "error" if verdict == "invalid" else verdict)


@pytest.mark.parametrize(
    "call", ["Converges(T(n), a)", "Converges(T(n), a, 2 * n)", "Converges(T(n), n, Normal(0, 1))", "T(n), a, n"]
)
def test_a_limit_without_its_size_is_an_error(workspace, call):
    (row,) = workspace.check(SEQUENCE + f"doc.claim({call})")
    assert (row["verdict"], row["line"]) == ("error", 6)


def test_a_handout_without_limits_does_not_load_them(repository):
    program = (
        "import runpy, sys; doc = runpy.run_path('proofs/gauss_markov.py')['doc']; doc.check();"
        "print([name for name in sys.modules if '.proving' in name or '.refuting' in name])"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=repository, capture_output=True, text=True)
    assert run.stdout.splitlines()[0] == "[]"


def test_assumptions_that_cannot_last_are_named(workspace):
    (row,) = workspace.check(SEQUENCE + "doc.assume(Eq(a, 1 / n))\ndoc.claim(Converges(T(n), 0, n))")
    assert row["verdict"] == "invalid"
    assert "at every large n" in row["message"]
    assert "a = 1/n" in row["message"]

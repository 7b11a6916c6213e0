"""What cannot be supposed without saying more than the page does."""

import pytest

DECLARED = """
n = doc.dims("n")
i, j = doc.index("i j", 1, n)
u, v, z = doc.random("u v z")
w = doc.vector("w", n)
A, X = doc.matrix("A", n, n), doc.matrix("X", n, 2)
e = doc.random("e", over=i)
c = doc.scalar("c")
"""


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("doc.assume(Dist(u, Poisson(z), given=v))", "must be a function of what is given"),
        ("doc.assume(Dist(u, Normal(z, 1), given=v))", "must be a function of what is given"),
        ("doc.assume(Dist(u, Normal(v, 1), given=v * v))", "must be a function of what is given"),
        ("doc.assume(Dist(u, Normal(0, z * z), given=v))", "must be a function of what is given"),
        ("doc.assume(Lt(abs(eigenvalues(A)[i]), 1))", "only where A is symmetric"),
        ("doc.assume(Lt(doc.function('f', A, eigenvalues(A)[1])(A @ A), 1))", "only where AA is symmetric"),
        ("doc.assume(Gt(svd(X)[1][2], 0))", "only where n ≥ 2"),
        ("doc.given(Le(i, j)).implies(Eq(w[i], w[j]))", "cannot pick some out"),
        ("doc.assume(Implies(Lt(w[i], w[j]), Lt(i, j)))", "can be claimed and not supposed"),
        ("doc.claim(Implies(Implies(Lt(w[i], w[j]), Lt(i, j)), Eq(n, 1)))", "can be claimed and not supposed"),
    ],
)
def test_it_is_an_error(workspace, statement, message):
    (row,) = workspace.check(DECLARED + statement)
    assert row["verdict"] == "error" and message in row["message"]


def test_an_equation_can_make_a_parameter_a_function_of_what_is_given(workspace):
    steps = "doc.assume(Eq(z, 2 * v), Dist(u, Normal(z, 1), given=v))\ndoc.claim(Eq(E(u, given=v), 2 * v))"
    assert [row["verdict"] for row in workspace.check(DECLARED + steps)] == ["proved"]


def test_assumptions_that_hold_at_one_size_are_named(workspace):
    steps = "doc.assume(Eq(w[i], 1), Eq(Sum(w[i], i), 1))\ndoc.claim(Eq(w.T @ w, 1))\ndoc.claim(Ge(u * u, 0))"
    pinned, general = workspace.check(DECLARED + steps)
    assert "hold only at n = 1" in pinned["message"] and general["verdict"] == "proved"


@pytest.mark.parametrize(("before", "matrix"), [("", "A.T @ A"), ("Symmetric(A), ", "A")])
def test_eigenvalues_of_what_is_symmetric_can_be_assumed_of(workspace, before, matrix):
    steps = f"doc.assume({before}Gt(eigenvalues({matrix})[n], 0))\ndoc.claim(Invertible({matrix}))"
    assert [row["verdict"] for row in workspace.check(DECLARED + steps)] == ["proved"]


@pytest.mark.parametrize(
    ("assumption", "claim"),
    [
        ("Eq(w @ w.T, I(n))", "Eq(w.T @ w, n)"),
        ("Invertible(w @ w.T)", "Eq(w.T @ inv(w @ w.T) @ w, n)"),
        ("PositiveDefinite(E(w @ w.T * u**2))", "Invertible(w @ w.T)"),
    ],
)
def test_an_outer_product_has_full_rank_at_one_size(workspace, assumption, claim):
    (row,) = workspace.check(f"{DECLARED}doc.assume({assumption})\ndoc.claim({claim})")
    assert row["verdict"] == "undecided" and "hold only at n = 1" in row["message"]
    (row,) = workspace.check(f"{DECLARED}doc.assume(Eq(n, 1), {assumption})\ndoc.claim({claim})")
    assert row["verdict"] == "proved"


@pytest.mark.parametrize(
    ("assumption", "claim"),
    [
        ("Eq(c, Sum(w[i] ** 2, i))", "Converges(c / n, 0, n)"),
        ("Eq(u, Sum(w[i] * e(i), i))", "BoundedInProbability(u, n)"),
        ("Eq(Var(u), n * c)", "BoundedInProbability(u, n)"),
        ("Dist(u, Binomial(n, 1 / 2))", "Converges(u / n, 1 / 2, n)"),
    ],
)
def test_a_limit_does_not_hold_still_what_seems_to_grow(workspace, assumption, claim):
    (row,) = workspace.check(f"{DECLARED}doc.assume({assumption})\ndoc.claim({claim})")
    assert row["verdict"] == "undecided" and "is the same at every n" in row["message"]


def test_an_average_may_be_assumed_to_stay_the_same(workspace):
    (row,) = workspace.check(DECLARED + "doc.assume(Eq(w.T @ w / n, c))\ndoc.claim(Converges(w.T @ w / n, c, n))")
    assert row["verdict"] == "proved"


@pytest.mark.parametrize(
    ("assumption", "claim"),
    [
        ("Eq(Cov(e(i), e(j)), c)", "Eq(Var(Sum(e(i), i)), n**2 * c)"),
        ("Eq(E(e(i) * e(j)), c)", "Eq(E(Sum(e(i), i) ** 2), n**2 * c)"),
        ("Eq(Cov(e(i), e(j), given=z), c)", "Eq(Var(e(i), given=z), c)"),
        ("Eq(Cov(e(i), e(j), given=z), 0)", "Eq(Var(Sum(e(i), i), given=z), 0)"),
        ("Independent(e(i), e(j), given=z)", "Eq(Var(Sum(e(i), i), given=z), 0)"),
    ],
)
def test_what_is_assumed_of_every_pair_is_assumed_of_equal_indices(workspace, assumption, claim):
    (row,) = workspace.check(f"{DECLARED}doc.assume({assumption})\ndoc.claim({claim})")
    assert row["verdict"] == "invalid" and "add where=Ne(i, j)" in row["message"]

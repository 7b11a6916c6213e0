"""What cannot be supposed without saying more than the page does."""

import pytest

DECLARED = """
n = doc.dims("n")
i, j = doc.index("i j", 1, n)
u, v, z = doc.random("u v z")
w = doc.vector("w", n)
"""


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("doc.assume(Dist(u, Poisson(z), given=v))", "must be a function of what is given"),
        ("doc.assume(Dist(u, Normal(z, 1), given=v))", "must be a function of what is given"),
        ("doc.assume(Dist(u, Normal(v, 1), given=v * v))", "must be a function of what is given"),
        ("doc.assume(Dist(u, Normal(0, z * z), given=v))", "must be a function of what is given"),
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

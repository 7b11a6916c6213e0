"""Varying a symbol while a moment, or another symbol, is tied to it."""

import pytest


@pytest.mark.parametrize(
    ("tie", "claim"),
    [
        ("Dist(u, Normal(a, 1))", "Eq(grad(E(u), a), 0)"),
        ("Dist(u, Normal(a, 1))", "Eq(at(E(u), a, 3), a)"),
        ("Dist(u, Normal(0, s**2))", "Minimises(7, doc.function('f', s, Var(u)))"),
        ("Dist(u, ChiSquared(s))", "Eq(grad(E(u), s), 0)"),
        ("Eq(u, 2 * a + v), Eq(E(v), 0)", "Eq(hessian(E((u - a)**2), a), 2)"),
        ("Eq(c, a**2)", "Eq(grad(c, a), 0)"),
        ("Gt(c, 0)", "Implies(Eq(E(u), a), Eq(grad(E(u), a), 0))"),
    ],
)
def test_it_is_an_error_that_names_the_tie(workspace, tie, claim):
    head = 'a, c = doc.scalar("a c")\ns = doc.scalar("s", positive=True)\nu, v = doc.random("u v")\n'
    (row,) = workspace.check(f"{head}doc.assume({tie})\ndoc.claim({claim})")
    assert row["verdict"] == "error"
    assert "would be held still" in row["message"]

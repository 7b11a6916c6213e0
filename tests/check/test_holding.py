"""Varying a symbol while a moment, or another symbol, is tied to it."""

import pytest

HEAD = """
a, c = doc.scalar("a c")
s = doc.scalar("s", positive=True)
u, v = doc.random("u v")
i = doc.index("i", 1, doc.dims("n"))
x, w = doc.random("x", over=i), doc.scalar("w", over=i)
"""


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
        ("IID(x(i)), Eq(E(x(1)), a)", "Eq(grad(E(x(1)), a), 0)"),
        ("IID(x(i)), Eq(E(x(1)), a)", "Minimises(3, doc.function('f', a, E(x(1))))"),
        ("IID(x(i)), Eq(Var(x(1)), s)", "Eq(grad(Var(Sum(x(i), i)), s), 0)"),
        ("Dist(u, Poisson(s), given=v)", "Eq(grad(E(u), s), 0)"),
        ("Gt(v, 0), Dist(u, Poisson(s * v), given=v)", "Eq(grad(E(u, given=v), s), 0)"),
        ("Dist(u / s, Exponential(1))", "Eq(grad(E(u), s), 0)"),
        ("Dist(v, Poisson(s)), Eq(u, 2 * v)", "Eq(grad(E(u), s), 0)"),
        ("Dist(v, Poisson(s)), Eq(E(u, given=v), v)", "Eq(grad(E(u), s), 0)"),
        ("Dist(v, Normal(a, 1)), Dist(u, Poisson(v**2 + 1), given=v)", "Eq(grad(E(u), a), 0)"),
        ("Eq(Prob(Gt(u, 0)), a)", "Eq(grad(Prob(Gt(u, 0)), a), 0)"),
        ("Eq(E(u**2), s)", "Eq(at(E(u**2), s, 1), s)"),
        ("Eq(Cov(u, v), a)", "Eq(grad(Cov(u, v), a), 0)"),
        ("Eq(w(1), a)", "Eq(grad(w(1), a), 0)"),
        ("IID(x(i)), Eq(E(x(1) - a), 0)", "Eq(grad(E(x(i)), a), 0)"),
        ("IID(x(i)), Eq(sqrt(Var(x(1))), s)", "Eq(grad(Var(x(i)), s), 0)"),
        ("Eq(x(1), a + u)", "Eq(grad(E(x(1)), a), 0)"),
        ("Eq(stack(x(i), i), a * stack(w(i), i))", "Eq(grad(E(x(1)), a), 0)"),
        ("Dist(x(i), Normal(a, 1)), where=Le(i, 2)", "Eq(grad(E(x(1)), a), 0)"),
    ],
)
def test_it_is_an_error_that_names_the_tie(workspace, tie, claim):
    (row,) = workspace.check(f"{HEAD}doc.assume({tie})\ndoc.claim({claim})")
    assert row["verdict"] == "error"
    assert "would be held still" in row["message"]


@pytest.mark.parametrize(
    ("tie", "claim"),
    [
        ("Eq(E(v * (u - a * v)), 0)", "Eq(grad(E((u - a * v)**2), a), 0)"),
        ("Eq(E(u * v), a * E(v**2))", "Eq(grad(E((u - a * v)**2), a), 0)"),
        ("Dist(u, Poisson(s))", "Eq(grad(u * log(s) - s * E(v), s), u / s - E(v))"),
        ("Dist(u, Normal(a, s))", "Eq(grad(E(u), s), 0)"),
        ("Eq(2 * a, c)", "Eq(grad(2 * a - c, a), 2)"),
        ("Eq(a, w(1))", "Eq(grad(a * w(1), a), a)"),
    ],
)
def test_a_condition_on_the_variable_moves_nothing(workspace, tie, claim):
    (row,) = workspace.check(f"{HEAD}doc.assume({tie})\ndoc.claim({claim})")
    assert row["verdict"] == "proved"


def test_for_all_does_not_ignore_a_tie_to_one_member(workspace):
    (row,) = workspace.check(f"{HEAD}doc.assume(Eq(w(1), a), Eq(a, 0))\ndoc.claim(ForAll(a, Eq(w(1), 0)))")
    assert row["verdict"] == "error"
    assert "cannot follow" in row["message"]


def test_an_inner_for_all_does_not_undo_an_outer_one(workspace):
    (row,) = workspace.check(f"{HEAD}doc.assume(Eq(c, a**2))\ndoc.claim(ForAll(c, ForAll(a, Ge(c, 0))))")
    assert (row["verdict"], row["message"].partition(",")[0]) == ("error", "c moves with a")

"""What a proof is said to rest on."""

MODEL = """
n, p = doc.dims("n p")
X, beta, c, l = doc.matrix("X", n, p), doc.vector("beta", p), doc.vector("c", n), doc.vector("l", p)
Y, eps = doc.random("Y epsilon", n)
doc.assume(Eq(Y, X @ beta + eps), Eq(E(eps), 0), Eq(Var(eps), I(n)), Dist(eps, Normal(0, I(n))))
"""


def test_a_tie_that_for_all_unfolds_counts_as_used(workspace):
    step = "doc.assume(ForAll(beta, Eq(E(c.T @ Y), l.T @ beta)))\ndoc.claim(Eq(X.T @ c, l))"
    (row,) = workspace.check(MODEL + step, "--explain")
    assert row["rests_on"] == ["Y = Xβ + ε", "E(ε) = 0", "E(c′Y) = l′β for every β"]


def test_normality_is_used_only_where_it_is_needed(workspace):
    steps = "doc.claim(Eq(Var(c.T @ Y), c.T @ c))\ndoc.claim(Eq(Var(eps.T @ eps), 2 * n))"
    rows = workspace.check(MODEL + steps, "--explain")
    assert [any("~" in each for each in row["rests_on"]) for row in rows] == [False, True]

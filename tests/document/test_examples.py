"""`proved` needs an example of what is assumed, and the author can help to find one."""

import pytest

# These hold at 9 and 10, which the refuter does not find.
HARD = """
a, b = doc.scalar("a b")
doc.assume(Eq(a**3 + a * b + b**3, 1819), Eq(a**5 - b**4, 49049))
"""
FOLLOWS = "doc.claim(Eq(a**5, b**4 + 49049))\n"


def verdicts(workspace, body):
    return [row["verdict"] for row in workspace.check(body)]


def test_without_an_example_a_step_is_undecided(workspace):
    (row,) = workspace.check(HARD + FOLLOWS)
    assert row["verdict"] == "undecided"
    assert "doc.consistent" in row["message"]


def test_an_example_is_checked_and_printed(workspace):
    assert workspace.run(workspace.proof(HARD + "doc.consistent(a=9, b=10)\n" + FOLLOWS), "-o", "p.md").returncode == 0
    assert "for example with" in (workspace.path / "p.md").read_text(encoding="utf-8")


def test_a_wrong_example_is_an_error(workspace):
    assert verdicts(workspace, HARD + "doc.consistent(a=9, b=11)\n" + FOLLOWS) == ["error", "undecided"]


def test_an_example_gives_the_sizes_by_its_shapes(workspace):
    body = """
    n, p = doc.dims("n p")
    X = doc.matrix("X", n, p)
    doc.assume(Eq(det(X.T @ X + I(p)), 116), Eq(tr(X.T @ X @ X.T @ X), 8233), Gt(n, p))
    doc.consistent(X=[[1, 2], [3, 4], [5, 6]])
    doc.claim(Gt(det(X.T @ X + I(p)), 100))
    """
    assert verdicts(workspace, body) == ["proved"]
    assert "error" in verdicts(workspace, body.replace("[5, 6]", "[5, 7]"))


def test_a_citation_is_shown_on_the_page_and_in_the_report(workspace):
    body = HARD + 'doc.consistent(source="a table of cubes")\n' + FOLLOWS
    (row,) = workspace.check(body)
    assert row["verdict"] == "proved"
    assert "a table of cubes" in row["warnings"][0]
    workspace.run(workspace.proof(body), "-o", "p.md")
    assert "a table of cubes" in (workspace.path / "p.md").read_text(encoding="utf-8")


def test_a_citation_does_not_cover_a_later_assumption_or_a_clash(workspace):
    cited = 'doc.consistent(source="a table")\n'
    assert verdicts(workspace, HARD + cited + "doc.assume(Gt(b, 3))\n" + FOLLOWS) == ["undecided"]
    assert verdicts(workspace, HARD + "doc.assume(Lt(b**2, 0))\n" + cited + FOLLOWS) == ["invalid"]


@pytest.mark.parametrize(
    ("help_", "verdict"),
    [
        ("", "undecided"),
        ("doc.consistent(a=9, b=10)", "proved"),
        ("doc.consistent(premise, source='a table')", "proved"),
        ("doc.consistent(source='a table')", "undecided"),
    ],
)
def test_a_premise_needs_an_example_too(workspace, help_, verdict):
    body = HARD.replace("doc.assume", "premise = All") + f"{help_}\ndoc.claim(Implies(premise, Eq(a**5, b**4 + 49049)))"
    assert verdicts(workspace, body) == [verdict]


def test_equal_indices_that_force_a_zero_are_named(workspace):
    body = """
    n = doc.dims("n")
    i, j = doc.index("i j", 1, n)
    u = doc.random("u", n)
    doc.assume(Eq(Cov(u[i], u[j]), 0)%s)
    doc.claim(Eq(Var(Sum(u[i], i)), Sum(Var(u[i]), i)))
    """
    (row,) = workspace.check(body % "")
    assert row["verdict"] == "invalid"
    assert "where=Ne(i, j)" in row["message"]
    assert verdicts(workspace, body % ", where=Ne(i, j)") == ["proved"]


@pytest.mark.parametrize(
    "tie",
    [
        "Eq(2 * mu, X @ beta), Eq(E(Y), mu)",
        "Eq(E(2 * Y), X @ beta)",
        "Eq(E(Y), X @ beta), Eq(E(Y), 2 * X @ beta)",
        "Eq(E(Y), X @ beta), Eq(E(Y.T @ Y), 2 * (beta.T @ beta))",
        "Dist(Y.T @ Y, ChiSquared(n, beta.T @ beta))",
        "Eq(E(Y), X @ beta), Ge(Y[1], 0)",
        "Eq(E(Y), X @ beta), Eq(X @ beta, c)",
    ],
)
def test_a_tie_that_forall_cannot_follow_is_an_error(workspace, tie):
    body = f"""
    n, p = doc.dims("n p")
    X, Y = doc.matrix("X", n, p), doc.random("Y", n)
    (beta, l), (mu, c) = doc.vector("beta l", p), doc.vector("mu c", n)
    doc.assume({tie})
    doc.assume(ForAll(beta, Eq(E(c.T @ Y), l.T @ beta)))
    """
    row = workspace.check(body + "doc.claim(Eq(l, 0))")[0]
    assert row["verdict"] == "error"
    assert "cannot follow β" in row["message"]

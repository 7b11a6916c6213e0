"""Statements that are nearly true, put to the kernel with no refuter to catch them first."""

import pytest

from derive.check.scope import Scope
from derive.terms.errors import UsageError
from derive.terms.statements import where
from tests.kernel.tables import language, lines

BUDGET = 15_000


@pytest.fixture(autouse=True)
def a_rejection_is_a_fault(monkeypatch):
    monkeypatch.setenv("DERIVE_TRACEBACK", "1")


def last_claim_is_proved(line):
    scope, proved = Scope(), []

    def limited(statement, condition):
        return statement if condition is None else where(statement, condition)

    def assume(*statements, where=None):
        for statement in statements:
            scope.assume(limited(statement, where))

    def claim(statement, where=None):
        assert statement.fault is None
        proved.append(scope.proves(limited(statement, where), keep=True, budget=BUDGET))

    try:
        exec(line, language() | {"assume": assume, "claim": claim})
    except UsageError as refusal:
        assert any(words in str(refusal) for words in ("ForAll", "conditional", "held still"))
        return False
    return proved[-1]


@pytest.mark.parametrize("line", lines("false_statements.txt"), ids=str)
def test_is_not_proved(line):
    assert not last_claim_is_proved(line.text)


@pytest.mark.parametrize(
    "line",
    [
        "assume(Independent(e, v)); claim(Independent(Sum(e[i]**3, i), v))",
        "assume(Dist(u, StudentT(3)), Dist(v, StudentT(2)), Independent(u, v)); claim(Eq(E(u * v), 0))",
        "assume(Dist(u, N)); claim(Eq(hessian(E((u - b)**2), b), 2))",
        "assume(Dist(w, N), Independent(w, u)); claim(Dist(b * u + w, Normal(b * u, 1), given=b * u))",
        "claim(Eq(Sum(I(n), k), (n - 1) * I(n)))",
    ],
)
def test_its_true_neighbour_is_proved(line):
    assert last_claim_is_proved(line)


@pytest.mark.parametrize(
    "body",
    [
        """
        with doc.theorem("A size is not negative") as lemma:
            q = doc.dims("q")
            Z = doc.matrix("Z", q, q)
            doc.state(Ge(q, 0))
            doc.claim(Ge(rank(Z), 0))
            doc.claim(Le(rank(Z), q))
        doc.apply(lemma, q=doc.dims("n") - 5)
        """,
        """
        n, p = doc.dims("n p")
        X, c = doc.matrix("X", n, p), doc.vector("c", n)
        beta, l = doc.vector("beta l", p)
        Y = doc.random("Y", n)
        doc.assume(ForAll(beta, Eq(E(c.T @ Y), l.T @ beta)), Eq(E(Y), X @ beta))
        doc.claim(Eq(l, 0))
        """,
    ],
    ids=["a theorem's own symbol at a size below 1", "a tie assumed after the ForAll"],
)
def test_file_is_not_proved(workspace, body):
    assert {row["verdict"] for row in workspace.check(body)} - {"proved"}

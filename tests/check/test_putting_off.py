"""A new prover takes in only the assumptions that its first step is about. No verdict or message may show it."""

import pytest

from derive import *
from derive.check import prover
from derive.check.scope import Scope

SYMBOLS = """
n, p = doc.dims("n p")
A, B, S = doc.matrix("A B S", n, n)
X = doc.matrix("X", n, p)
a, b = doc.scalar("a b")
u, v = doc.random("u v", 1)
"""
PLAIN = "doc.claim(Eq((A + B).T, B.T + A.T))"


@pytest.fixture
def taken_in(monkeypatch):
    """The assumptions, as the search is given them."""
    seen, take_in = [], prover._assume

    def noting(search, statement):
        seen.append(statement)
        take_in(search, statement)

    monkeypatch.setattr(prover, "_assume", noting)
    return seen


def scope_with(*assumptions):
    scope = Scope()
    for assumption in assumptions:
        scope.assume(assumption)
    return scope


def matrices(names):
    doc = Handout("A test")
    n = doc.dims("n")
    return doc.matrix(names, n, n)


def test_a_first_step_takes_in_only_the_assumptions_about_its_symbols(taken_in):
    A, B, C = matrices("A B C")
    scope = scope_with(PositiveDefinite(B), Invertible(A), Eq(C, A @ B))
    assert scope.briefly(Eq(inv(A) @ A @ A, A), 10_000).rests_on == (Invertible(A),)
    assert taken_in == [Invertible(A)]


def test_later_steps_and_forks_share_one_taking_in_of_all_the_assumptions(taken_in):
    A, B = matrices("A B")
    scope = scope_with(Symmetric(B), Invertible(A))
    assert scope.proves(Eq(A.T.T, A))
    taken_in.clear()
    assert scope.fork().proves(Eq(B.T, B)) and scope.fork().proves(Eq(inv(A) @ A @ B, B)) and scope.proves(Eq(B, B.T))
    assert taken_in == [Symmetric(B), Invertible(A)]


@pytest.mark.parametrize(
    ("body", "verdicts"),
    [
        (f"doc.assume(Eq(X @ X, X))\n{PLAIN}", ["invalid", "proved"]),
        (f"doc.assume(Gt(a, 0), Lt(a, 0))\n{PLAIN}", ["invalid"]),
        (f"doc.assume(PositiveDefinite(S), Eq(S, 0))\n{PLAIN}", ["invalid"]),
        (f"doc.assume(Eq(inv(0 * S), S))\n{PLAIN}", ["invalid"]),
        (f"doc.assume(Gt(a, 0))\n{PLAIN}\ndoc.assume(Lt(a, 0))\n{PLAIN}", ["proved", "invalid"]),
        ("doc.assume(Eq(A, S), Symmetric(S))\ndoc.claim(Eq(A.T, A))", ["proved"]),
        ("doc.assume(Invertible(S))\ndoc.claim(Eq(inv(A) @ A, I(n)))", ["invalid"]),
        ("doc.assume(Gt(a, 0), Symmetric(A))\ndoc.claim(Eq(A @ B, B @ A))", ["refuted"]),
        ("doc.assume(Gt(b, 0))\ndoc.claim(Ge(a**2, 0))\ndoc.claim(Gt(a**2 + b, 0))", ["proved", "proved"]),
        ("doc.cite(Ge(a**2, 0), source='A book')\ndoc.assume(Gt(b, 0))\ndoc.claim(Ge(a**2, 0))", ["proved"]),
        (f"for _ in range(398):\n    a = -a\ndoc.assume(Eq(a, b))\n{PLAIN}", None),
        (f"doc.assume(Eq(S ** (10**400), S), Gt(b * 2 ** 10**5, 1))\n{PLAIN}", None),
    ],
)
def test_the_report_is_that_of_taking_in_every_assumption_at_once(workspace, monkeypatch, body, verdicts):
    rows = workspace.check(SYMBOLS + body, "--explain")
    monkeypatch.setattr(prover, "_MAX_DEPTH_PUT_OFF", 0)
    assert rows == workspace.check(SYMBOLS + body, "--explain")
    assert verdicts in (None, [row["verdict"] for row in rows if row["verdict"] != "note"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_heavy_tail_counts_though_its_assumption_is_about_other_symbols(order):
    u, v = Handout("A test").random("u v", 1)
    step = Eq(E(2 * v), 2 * E(v))
    assert scope_with(Eq(v, u)).proves(step)
    assert not scope_with(*[Eq(v, u), Dist(u, StudentT(1))][::order]).proves(step)

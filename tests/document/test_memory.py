import pytest

from derive import *
from derive.check.memory import Memory
from derive.check.prover import Prover

FILE = """
n, m = doc.dims("n m")
A = doc.matrix("A", n, n)
s = doc.scalar("s", positive=True)
u = doc.vector("u", n)
i = doc.index("i", 1, n)
doc.assume(Symmetric(A))
B = doc.define("B", A @ A)
f = doc.function("f", u, u.T @ B @ u)
doc.claim(Ge(f(u), 0))
doc.claim(Eq(B, A.T @ A))
doc.claim(Gt(s, 0))
doc.claim(Eq(E(u), u))
doc.claim(Eq(Sum(u[i]**2, i), u.T @ u))
doc.claim(Eq(rank(A), rank(A.T)))
"""


def checked(source):
    doc = Handout("Memory")
    exec(source, globals() | {"doc": doc})
    return [(finding.verdict, str(finding.outcome.rests_on)) for finding in doc.check()]


@pytest.fixture(scope="module")
def memory():
    memory = Memory()
    with memory.in_use(recall=False):
        assert {verdict for verdict, _ in checked(FILE)} == {"proved"}
    return memory


def test_unchanged_steps_are_not_searched_for_again(memory, monkeypatch):
    fresh = checked(FILE)
    monkeypatch.delattr(Prover, "prove")
    with memory.in_use(recall=True):
        assert checked(FILE) == fresh


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Symmetric(A)", "Idempotent(A)"),
        ("positive=True", "positive=False"),
        ("doc.vector", "doc.random"),
        ('"i", 1, n', '"i", 2, n'),
        ('"A", n, n', '"A", m, m'),
        ('"B", A @ A', '"B", A'),
        ("u.T @ B @ u", "u.T @ A @ u"),
        ("doc.assume(Symmetric(A))", "with doc.theorem(): doc.assume(Symmetric(A))"),
    ],
)
def test_no_proof_outlives_a_change_that_it_depends_on(memory, old, new):
    edited = FILE.replace(old, new)
    with memory.in_use(recall=True):
        recalled = [verdict for verdict, _ in checked(edited)]
    assert recalled == [verdict for verdict, _ in checked(edited)]
    assert set(recalled) != {"proved"}

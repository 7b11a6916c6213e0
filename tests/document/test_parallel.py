"""A book whose chapters are checked by several processes is the book that one process gives."""

import pytest

from derive.document.files import parallel

CHAPTER = """
n = doc.dims("n")
A = doc.matrix("A", n, n - 1)
B = doc.matrix("B", n, n)
doc.assume(FullColumnRank(A))
doc.cite(Ge(tr(B.T @ B), 0), source="any textbook")
with doc.theorem("Projection"):
    doc.state(Idempotent(A @ inv(A.T @ A) @ A.T))
    doc.text("Recall that", Symmetric(A.T @ A), ".")
    doc.chain(tr(A @ inv(A.T @ A) @ A.T)).eq({trace})
doc.claim(Eq(Var(tr(B)), 0))
"""


@pytest.fixture
def build(workspace, monkeypatch):
    monkeypatch.setattr(parallel, "MIN_TASKS", 1)
    taken, take = [], parallel._take
    monkeypatch.setattr(parallel, "_take", lambda *args: (taken.append(args), take(*args)))

    def run(cores, *arguments):
        monkeypatch.setattr(parallel.os, "sched_getaffinity", lambda _: range(cores))
        taken.clear()
        return workspace.run("book", *arguments), len(taken)

    return run


@pytest.mark.parametrize("arguments", [["-o", "x.tex"], ["-o", "x.html"], ["-o", "x.md", "--template", "solutions"]])
def test_the_book_is_the_same(workspace, build, arguments):
    for name in "abc":
        workspace.proof(CHAPTER.format(trace="n - 1"), f"book/{name}.py")
    output = workspace.path / arguments[1]
    alone, none = build(1, *arguments)
    expected = output.read_bytes()
    output.unlink()
    shared, some = build(3, *arguments)
    assert none == 0
    assert some >= 2
    assert (shared.returncode, shared.stdout, output.read_bytes()) == (0, alone.stdout, expected)
    assert "not random" in shared.stdout


def test_a_false_step_in_any_share_is_reported_in_full(workspace, build):
    for name in "abc":
        workspace.proof(CHAPTER.format(trace="n"), f"book/{name}.py")
    (alone, _), (shared, taken) = build(1, "-o", "x.tex"), build(3, "-o", "x.tex")
    assert (shared.returncode, shared.stdout, taken) == (1, alone.stdout, 0)
    assert shared.stdout.count(": refuted") == 3
    assert not (workspace.path / "x.tex").exists()

"""SymPy takes longer to import than a handout takes to check, so it is imported only if needed, and only once."""

import re
import subprocess
import sys
from collections import Counter

import pytest

PLAIN = """
n = doc.dims("n")
A, u, b = doc.matrix("A", n, n), doc.random("u", n), doc.vector("b", n)
doc.claim(Eq(Var(A @ u), A @ Var(u) @ A.T))
doc.claim(Eq(grad(b.T @ b, b), 2 * b))
"""
MODEL = """
model = LinearModel(doc)
doc.assume(model.more_rows_than_columns)
doc.claim(model.gradient)
doc.claim(model.normal_equations)
doc.claim(Eq(E(model.MSE), model.sigma**2))
"""
WITH_WORKERS = """
import os, sys
from derive.cli.main import main
from derive.document.files import parallel
parallel.MIN_TASKS, os.sched_getaffinity = 1, lambda _: range(3)
os.register_at_fork(after_in_child=lambda: print("import time: | worker", file=sys.stderr, flush=True))
sys.exit(main())
"""


def imports(*arguments, status=0):
    """How often each module is imported, by this process and those that it forks."""
    command = [sys.executable, "-X", "importtime", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == status, result.stdout
    return Counter(re.findall(r"^import time:.*\| +(\S+)$", result.stderr, re.M))


@pytest.mark.parametrize(
    ("arguments", "more"),
    [
        (["-m", "derive"], ""),
        (["-m", "derive", "-o", "page.html"], "from derive.models import LinearModel, instance"),
        (["-m", "derive", "check"], "doc.claim(Eq(A, A.T))"),
        ([], ""),
    ],
)
def test_a_file_without_the_model_does_not_import_it(workspace, arguments, more):
    found = imports(*arguments, workspace.proof(PLAIN + more), status=int("claim" in more))
    assert found["derive.terms.nodes"] == 1
    assert "sympy" not in found


def test_the_model_needs_none_of_what_sympy_imports_late(workspace):
    """SymPy's first evaluated sum of numbers imports its tensors and combinatorics."""
    needed = imports("-c", "import sympy.stats, sympy.tensor.array.array_derivatives")
    found = imports("-m", "derive", workspace.proof(MODEL))
    assert found["sympy"] == 1
    assert [name for name in found if name.startswith("sympy.") and name not in needed] == []


def test_the_workers_of_a_book_do_not_import_it_again(workspace):
    for name in "abc":
        workspace.proof(MODEL, f"book/{name}.py")
    found = imports("-c", WITH_WORKERS, "book")
    assert [found[name] for name in ("worker", "sympy", "sympy.stats", "derive.models.linear")] == [2, 1, 1, 1]


def test_a_save_under_watch_does_not_import_it_again(workspace, watch, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    watcher = watch(workspace.proof(MODEL))
    watcher.says(r"\| +sympy$")
    watcher.says("wrote")
    for words in ("Once.", "Twice."):
        watcher.save("proof.py", (workspace.path / "proof.py").read_text() + f"doc.text('{words}')\n")
        assert watcher.says(r"\| +(sympy|derive\.models).*|wrote")[0] == "wrote"

"""What the reading takes each part of the language to mean, in pairs that a wrong reading could not tell apart."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.reading.corpus import HEAD, Case
from tests.reading.files import read
from tests.reading.judge import FALSE, IF_MOMENTS, MISSING, NO_INSTANCE, TRUE, UNDECIDED, judge

FOLDER = Path(__file__).parent
NUMBERS = "u, v = doc.random('u v'); a, b = doc.scalar('a b'); s = doc.scalar('s', positive=True)\n"
NORMAL = NUMBERS + "doc.assume(Dist(u, Normal(0, 1)))\n"
PAIR = NORMAL + "doc.assume(Dist(v, Normal(0, 1)), Independent(u, v))\n"
RISK = NORMAL + "f = doc.function('f', b, E((u - b)**2))\n"
SQUARE = "n = doc.dims('n'); A, B = doc.matrix('A B', n, n); x = doc.vector('x', n); i, k = doc.index('i k', 1, n)\n"
SAMPLE = SQUARE + "z = doc.random('z', n); doc.assume(IID(z[i], Normal(0, 1)))\n"
MODEL = "m = LinearModel(doc); n, p, X, Y, beta, eps, sigma = m.symbols; b = m.b; c = doc.vector('c', n)\n"
INTERCEPT = "m = LinearModel(doc, intercept=True); n, p, X, Y, beta, eps, sigma = m.symbols\n"
TIED = NUMBERS + "doc.assume(Eq(a, 2 * b), Eq(E(u), a), Eq(Var(u), s))\n"

CASES = [
    # Implications hold outcome by outcome, and their premises are solved for.
    (MODEL, "Implies(Eq(X.T @ X @ b, X.T @ Y), Eq(b, inv(X.T @ X) @ X.T @ Y))", TRUE),
    (MODEL, "Iff(Eq(X.T @ X @ b, X.T @ Y), Eq(b, X.T @ Y))", FALSE),
    (NORMAL, "Implies(Eq(u, 3), Eq(u**2, 9))", TRUE),
    (NORMAL, "Iff(Eq(u, 3), Eq(u**2, 9))", FALSE),
    (NORMAL, "Implies(Eq(u, a), Eq(E(u), a))", FALSE),
    (NUMBERS, "Implies(AlmostSurely(Eq(u, a)), Eq(E(u), a))", TRUE),
    (NUMBERS + "doc.assume(Gt(u**2, 0))", "Implies(Eq(u * a, 0), Eq(a, 0))", TRUE),
    (NUMBERS, "Implies(Lt(s, 0), Eq(a, b))", NO_INSTANCE),
    # ForAll follows ties; derivatives and optima do not.
    (TIED, "ForAll(b, Eq(E(u), 2 * b))", TRUE),
    (TIED, "ForAll(s, Eq(E(u**2), s + a**2))", TRUE),
    (NUMBERS + "doc.assume(Eq(v, u - a), Eq(E(v), 0))", "ForAll(a, Eq(E(u), a))", TRUE),
    (NUMBERS + "doc.assume(Eq(E(u - a), 1))", "ForAll(a, Eq(E(u), a + 1))", TRUE),
    (NUMBERS + "doc.assume(Dist(u - a, Normal(0, s)))", "ForAll(s, Eq(E(u**2), s + a**2))", TRUE),
    (SQUARE + "y = doc.random('y', n); doc.assume(Eq(E(y[i]), x[i]))", "ForAll(x, Eq(E(y), x))", TRUE),
    (NUMBERS + "doc.assume(Eq(2 * b, a))", "ForAll(b, Eq(2 * b, a))", FALSE),
    (NUMBERS + "doc.assume(Gt(a, 0))", "ForAll(a, Gt(a, 0))", FALSE),
    (NUMBERS + "doc.assume(Eq(E(u**3), a**3))", "ForAll(a, Eq(E(u**3), a**3))", UNDECIDED),
    (MODEL + "doc.assume(ForAll(beta, Eq(E(c.T @ Y), 0)))", "Eq(c.T @ X, 0)", TRUE),
    (MODEL + "doc.assume(ForAll(beta, Eq(E(c.T @ Y), 0)))", "Eq(c, 0)", FALSE),
    (MODEL + "doc.assume(ForAll(sigma, Eq(E(c.T @ Y), 0)))", "Eq(c.T @ X, 0)", FALSE),
    (MODEL, "Eq(grad(c.T @ Y, beta), 0)", TRUE),
    (MODEL, "Eq(at(E(Y - X @ beta), beta, b), X @ (beta - b))", TRUE),
    (MODEL, "Minimises(m.beta_hat, m.RSS)", TRUE),
    (MODEL, "Minimises(beta, m.RSS)", FALSE),
    (RISK, "Eq(f(u), 1 + u**2)", TRUE),
    (RISK, "Eq(f(u), 0)", FALSE),
    (NUMBERS + "f = doc.function('f', b, -(b - a)**2)", "Maximises(a, f)", TRUE),
    (NORMAL + "f = doc.function('f', b, rank(u - b))", "Minimises(u + 1, f)", FALSE),
    # Layout.
    (SQUARE, "Eq(jacobian(A @ x, x), A)", TRUE),
    (SQUARE, "Eq(vec(A @ B), kron(I(n), A) @ vec(B))", TRUE),
    (NUMBERS, "Eq(Var(u + a), Var(u))", TRUE),
    # Terms must exist.
    (NUMBERS, "Implies(Eq(1 / a, 1), Eq(a, 1))", MISSING),
    (SQUARE, "Eq(inv(A) @ A, I(n))", MISSING),
    (SQUARE, "Eq(A + x, A)", MISSING),
    (NUMBERS, "Eq((13 * a - 5) / (13 * a - 5), 1)", MISSING),
    (NUMBERS, "Eq(abs(a) * grad(abs(a), a), a)", MISSING),
    (SQUARE, "Eq((x.T @ x)**(1 / 2), norm(x))", TRUE),
    (SQUARE, "Eq(x[2], x[2])", MISSING),
    (INTERCEPT, "Eq(X[1, 0], 1)", TRUE),
    (INTERCEPT, "Eq(X[1, 1], 1)", FALSE),
    # Order, strict and not; indices, equal and not.
    (SQUARE, "Ge(A.T @ A, 0)", TRUE),
    (SQUARE, "Gt(A.T @ A, 0)", FALSE),
    (SQUARE, "Eq(rank(A), n)", FALSE),
    (SQUARE, "Ge(A - A.T, 0)", FALSE),
    (NUMBERS, "Gt((7 * a - 22)**2, 0)", FALSE),
    (SQUARE + "doc.assume(Eq(A @ A, 0))", "Eq(A, 0)", FALSE),
    (SQUARE + "doc.assume(Eq(A @ A, 0), Symmetric(A))", "Eq(A, 0)", TRUE),
    (SAMPLE, "Eq(Cov(z[i], z[k]), 0)", FALSE),
    (SAMPLE, "Eq(Cov(z[i], z[k]), 0), where=Ne(i, k)", TRUE),
    # Nothing is normal or independent unless it is assumed.
    (NORMAL, "Eq(E(u**6), 15)", TRUE),
    (NUMBERS + "doc.assume(Eq(E(u), 0), Eq(Var(u), 1))", "Dist(u, Normal(0, 1))", FALSE),
    (NUMBERS, "Eq(Cov(u, v), 0)", FALSE),
    (NORMAL + "doc.assume(Dist(v, Normal(0, 1)), Eq(Cov(u, v), 0))", "Independent(u, v)", FALSE),
    (NUMBERS + "doc.assume(Independent(u + v, u - v))", "Eq(Cov((u + v)**2, u - v), 0)", TRUE),
    (PAIR, "Independent(u + v, (u - v)**2)", TRUE),
    (PAIR, "Independent(u, u * v)", FALSE),
    (PAIR, "Dist(u / abs(v), StudentT(1))", TRUE),
    (PAIR, "Dist(u / abs(v), StudentT(2))", FALSE),
    (SAMPLE, "Dist(z.T @ z, ChiSquared(n))", TRUE),
    (SAMPLE, "Dist(z.T @ z, ChiSquared(n + 1))", FALSE),
    (PAIR, "Dist(u, Normal((u + v) / 2, 1 / 2), given=u + v)", TRUE),
    (PAIR, "Dist(u * v, Normal(0, 1))", FALSE),
    (PAIR, "Dist(u * v / abs(v), Normal(0, 1))", TRUE),
    (SAMPLE, "IID(z[1] + 0 * z[i], Normal(0, 1))", FALSE),
    (PAIR, "Dist(u, Normal(0, 1), given=u + v)", FALSE),
    (NUMBERS, "Dist(0 * u, Poisson(s))", FALSE),
    (SQUARE, "Implies(Eq(x[i], 0), Eq(x.T @ x, 0))", TRUE),
    (SQUARE, "Implies(Eq(x[1], 0), Eq(x.T @ x, 0))", FALSE),
    (NUMBERS + "doc.assume(Eq(u, a + v))", "ForAll(a, Eq(E(u - v), a))", TRUE),
    (NUMBERS + "doc.assume(Eq(u, a + v), ForAll(a, Eq(E(b * u), 0)))", "Eq(b, 0)", TRUE),
    (NUMBERS, "Implies(Eq(E(u), a), ForAll(a, Eq(E(2 * u), 2 * a)))", TRUE),
    (NUMBERS + "doc.assume(ForAll(a, Ne(a, 0)))", "Eq(b, 0)", NO_INSTANCE),
    (SQUARE, "Eq(without_row(x, i), without_row(x, i))", MISSING),
    (SQUARE, "Implies(Lt(x[i], x[k]), Gt(x[k] - x[i], 0))", TRUE),
    (SQUARE, "Implies(Lt(x[i], x[k]), Gt(x[k], 0))", FALSE),
    # What it cannot decide, it does not call true.
    (NORMAL, "Eq(E(1 / u), 0)", UNDECIDED),
    (NUMBERS, "Gt(E(exp(u)), 0)", IF_MOMENTS),
    (NUMBERS + "doc.scalar('t', an_option_of_the_future=True)", "Eq(a, a)", UNDECIDED),
]


@pytest.mark.parametrize(("given", "claim", "truth"), CASES, ids=[f"{k}-{case[1]}" for k, case in enumerate(CASES)])
def test_meaning(given, claim, truth):
    verdict = Case("", "", f"{HEAD}\n{given}\ndoc.claim({claim})\n").reading()
    assert verdict.truth == truth, str(verdict)


def test_each_link_has_its_own_line_and_a_theorem_its_own_assumptions():
    source = """from derive import *
doc = Handout("A")
n = doc.dims("n")
with doc.lemma("L") as lemma:
    m = doc.dims("m")
    A = doc.matrix("A", m, m)
    doc.assume(Idempotent(A))
    (doc.chain(A @ A @ A)
        .eq(A @ A)
        .eq(A.T)
        .eq(A.T))
    doc.claim(Eq(tr(A), rank(A)))
A = doc.matrix("A", n, n)
doc.apply(lemma, A=I(n + 1))
doc.apply(lemma)
doc.claim(Idempotent(doc.matrix("A", *[doc.dims("m")] * 2)))
"""
    found = {step.line: judge(step).truth for step in read(source)}
    assert found == {9: TRUE, 10: FALSE, 11: TRUE, 12: TRUE, 14: TRUE, 15: FALSE, 16: FALSE}


def test_a_false_step_comes_with_its_instance():
    verdict = Case("", "", f"{HEAD}\n{NUMBERS}doc.assume(Eq(a**2, 9))\ndoc.claim(Gt(a, 0))\n").reading()
    assert str(verdict) == "false: at a = -3"


def test_it_imports_nothing_of_derive():
    for file in FOLDER.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                assert not {module.partition(".")[0] for module in modules} & {"derive", "sympy"}, file


def test_the_command_compares_derive_with_the_reading(tmp_path, repository):
    """With a stand-in for `derive` that proves everything."""
    (tmp_path / "derive.py").write_text(
        "import json, sys\nfor file in sys.argv[3:]:\n    print(json.dumps({'file': file, 'verdict': 'proved'}))\n"
    )
    (tmp_path / "tests").symlink_to(repository / "tests")
    case = '[[case]]\nid = "{}"\nclaim = "{}"\ntruth = "true"\n'
    (tmp_path / "cases.toml").write_text(case.format("right", "Eq(1, 1)") + case.format("wrong", "Eq(1, 2)"))
    command = [sys.executable, "-m", "tests.reading", "cases.toml"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1, run.stderr
    assert [line.partition(":")[0] for line in run.stdout.splitlines() if "FALSE" in line] == ["FALSE PROOF wrong"]

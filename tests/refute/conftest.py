from pathlib import Path

import pytest

from derive.subjects.logic.meaning import meaning
from derive.terms.statements import Statement

DECLARATIONS = """
from derive import *
doc = Handout("Cases")
n, p, q, m = doc.dims("n p q m")
i, j = doc.index("i j", 1, n)
k = doc.index("k", 1, p)
late = doc.index("late", 2, n)
below = doc.index("below", 1, n - 1)
a, c, rho = doc.scalar("a c rho")
sigma, tau, lam = doc.scalar("sigma tau lambda", positive=True)
A, B, C, P, Q, V = doc.matrix("A B C P Q V", n, n)
X, U = doc.matrix("X U", n, p)
Z = doc.matrix("Z", n, q)
G = doc.matrix("G", p, n)
D = doc.matrix("D", p, p)
R = doc.matrix("R", q, p)
x, y, w, mu = doc.vector("x y w mu", n)
beta, b, l = doc.vector("beta b l", p)
r, gamma = doc.vector("r gamma", q)
eps, Y, z = doc.random("epsilon Y z", n)
theta = doc.random("theta", p)
u, v, t = doc.random("u v t")
from derive.terms.nodes import Symbol
S, T = (Symbol(name, "random", A.shape) for name in "ST")
F = Symbol("F", "random", X.shape)
J = ones(n)
K = inv(X.T @ X)
H = X @ K @ X.T
M = I(n) - H
W = block([[X, Z]])
fit = K @ X.T @ (X @ beta + eps)
SSE = eps.T @ M @ eps
s2 = SSE / (n - p)
RSS = doc.function("RSS", b, (y - X @ b).T @ (y - X @ b))
PD, PSD, Sym, Rank, N, Chi = PositiveDefinite, PositiveSemidefinite, Symmetric, FullColumnRank, Normal, ChiSquared
Proj = lambda P: All(Symmetric(P), Idempotent(P))
white = All(Eq(E(eps), 0), Eq(Var(eps), sigma**2 * I(n)))
normal = Dist(eps, N(0, sigma**2 * I(n)))
standard = Dist(z, N(0, I(n)))
model = All(Rank(X), Gt(n, p), normal)
from derive.terms.statements import where
from derive.terms.operators import at
"""


class Language:
    """Cases in one line each: `assumption; assumption => claim`, over one set of declarations."""

    def __init__(self):
        self.names = {}
        exec(DECLARATIONS, self.names)

    def __call__(self, source):
        return eval(source, self.names)

    def assumptions(self, source):
        found = []
        for part in filter(str.strip, source.split(";")):
            assert not self(part).fault, self(part).fault
            found.append(meaning(self(part), found))
        return found

    def case(self, line):
        given, _, source = line.rpartition("=>")
        assumptions, claim = self.assumptions(given), self(source)
        assert not claim.fault, claim.fault
        return assumptions, meaning(claim, assumptions) if isinstance(claim, Statement) else claim


@pytest.fixture(scope="session")
def language():
    return Language()


def lines_of(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def pytest_generate_tests(metafunc):
    """A test with the argument `false_case` runs on each line of cases/false.txt, and so on."""
    for name in metafunc.fixturenames:
        if name.endswith("_case"):
            metafunc.parametrize(name, lines_of(name.removesuffix("_case")))

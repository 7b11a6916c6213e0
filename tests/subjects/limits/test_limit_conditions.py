"""False limits, put to the kernel alone. Each is refused by one check, and proved once that is switched off."""

import linecache
import sys

import pytest

import derive
from derive.check.scope import Scope
from derive.kernel.context import Context, provided
from derive.subjects.limits.proving.setting import Setting
from tests.kernel.bench import MODULES

DECLARATIONS = """
doc = Handout("Bench")
n, p = doc.dims("n p")
i, j, early, late = doc.index("i", 1, n), doc.index("j", 1, p), doc.index("early", 1, n - 1), doc.index("late", 2, n)
u, heavy = doc.random("u", over=i), doc.random("heavy", over=i, moments=False)
w = doc.scalar("w", over=i)
T, U = doc.random("T U", over=n)
v, A = doc.random("v", p, over=n), doc.random("A", p, p, over=n)
a, b = doc.scalar("a b")
c = doc.vector("c", p)
N, mean = Normal(0, 1), Sum(u(i), i) / n
"""
# A part of the line that has the check, then the assumptions and the limit.
CHECKS = [
    ("x.show(Eq(c, 0))", "Converges(n * a, 0, n)"),
    ("x.show(Eq(lead if", "Converges(a + 1 / n, 0, n)"),
    ("x.show(Dist(lead if", "Converges(T(n), N, n), Converges(2 * T(n), N, n)"),
    ("x.show(Independent(", "Converges(T(n), N, n), Converges(U(n), N, n), Converges(T(n) + U(n), Normal(0, 2), n)"),
    ("x.exists(E(draw", "IID([u(i), heavy(i)]), BoundedInProbability(Sum(u(i) + heavy(i) / n, i) / n, n)"),
    ("- max(self.lags))", "IID(u(early)), Converges(mean, E(u(1)), n)"),
    ("self.exists(term)", "Converges(0 * (1 / a) / n, 0, n)"),
    ("self.show(Ge(term, 0))", "Le(E(T(n) * U(n)), 1 / n), Converges(E(T(n) * U(n)), 0, n)"),
    ("x.show(given)", "Le(T(n), 1 / n), Converges(T(n), 0, n)"),
    ("x.show(given)", "Converges(E(T(n) + U(n)), 0, n), Converges(T(n) + U(n), 0, n)"),
    ("x.show(Ne(left, right))", "Converges(T(n), 0, n), Converges(Prob(Le(T(n), 0)), 1, n)"),
    ("x.show(Dist(term, Normal(", "Eq(E(T(n)), 0), Eq(Var(T(n)), 1), Converges(T(n), N, n)"),
    ("x.exists(function(", "Converges(v(n), 0, n), Converges(0 * v(n)[2], 0, n)"),
    ("x.exists(put(term", "Converges(T(n), a, n), Converges(0 * log(T(n)), 0, n)"),
    ("x.show(Lt(lead, 0))", "Converges(exp(a * n), 0, n)"),
    ("provided(order < CONSTANT", "Dist(T(n), StudentT(3 + 1 / n)), Converges(T(n), N, n)"),
    ("provided(rarity", "Dist(T(n), Binomial(n, 1 / sqrt(n))), Converges(T(n), Poisson(1), n)"),
    ("provided(is_small", "Converges(sigmoid(n), sigmoid(0), n)"),
    ("provided(on_its_domain", "Converges(T(n), 0, n), Converges(indicator(Le(T(n), 1 / n)), 1, n)"),
    ('x.k.need("semidefinite", poly)', "Converges(T(n), 0, n), Converges(sqrt(T(n)), 0, n)"),
    ("x.k.need_equal(poly", "Converges(A(n), I(p), n), Converges(sqrt(A(n)), I(p), n)"),
    ("x.k.need_equal(poly", "Converges(A(n), I(p), n), BoundedInProbability(eigenvalues(A(n)), n)"),
    ("provided(not order.logs", "BoundedInProbability(log(log(n)), n)"),
]  # fmt: skip


def is_proved(source):
    names = {name: getattr(derive, name) for name in derive.__all__}
    exec(DECLARATIONS, names)
    *assumptions, claim = eval(f"[{source}]", names)
    scope = Scope()
    for assumption in assumptions:
        scope.assume(assumption)
    assert claim.fault is None
    return scope.proves(claim, budget=30_000)


def switch_off(fragment, patch):
    def guarded(check):
        def guard(*args):
            caller = sys._getframe(1)
            if "limits" not in caller.f_code.co_filename or fragment not in linecache.getline(
                caller.f_code.co_filename, caller.f_lineno
            ):
                check(*args)

        return guard

    for module in MODULES.values():
        if "limits" in module.__name__ and hasattr(module, "provided"):
            patch.setattr(module, "provided", guarded(provided))
    for owner, names in ((Context, ("need", "need_equal", "need_at_least")), (Setting, ("show", "exists"))):
        for name in names:
            patch.setattr(owner, name, guarded(getattr(owner, name)))


@pytest.mark.parametrize(("fragment", "source"), CHECKS)
def test_one_check_refuses_it(fragment, source, monkeypatch):
    monkeypatch.setenv("DERIVE_TRACEBACK", "1")
    assert not is_proved(source)
    switch_off(fragment, monkeypatch)
    assert is_proved(source)

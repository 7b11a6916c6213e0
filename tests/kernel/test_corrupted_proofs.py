"""The real prover, with a search that lies. Whatever it hands over, the kernel rejects it."""

from copy import copy
from itertools import count

import pytest

from derive.check.prover import Prover
from derive.kernel.facts import Fact, Use, combination, transposed
from derive.kernel.gate import assume
from derive.kernel.polynomials import constant, identity
from derive.kernel.rules import evident, explosion
from derive.search.engine import Engine
from derive.search.inference import by, plus
from derive.subjects.rank.theorems import rank_bounds
from derive.terms.sizes import Size
from tests.kernel.tables import language

REJECTED = "The kernel rejected the proof"
HYPOTHESES = "Eq(A @ B, I(n)), Eq(A @ x, y), Gt(a, 0), Dist(T, StudentT(5)), Dist(e, Normal(0, I(n)))"
TRUE = ["Eq(B @ A @ x, x)", "Gt(a + y.T @ y, 0)", "Invertible(A)", "Dist(e.T @ e, ChiSquared(n))"]
FALSE = ["Eq(A @ y, x)", "Gt(a - 1, 0)", "Invertible(A + B)", "Dist(e.T @ e, ChiSquared(n + 1))"]


class Stage:
    """A prover that has taken in the hypotheses honestly."""

    def __init__(self, monkeypatch):
        self.names, self.prover, self.monkeypatch = language(), Prover(), monkeypatch
        for hypothesis in eval(HYPOTHESES, self.names):
            self.prover.assume(hypothesis)

    def prove(self, text):
        return self.prover.prove(eval(text, self.names), keep=False, budget=25_000)


@pytest.fixture(autouse=True)
def a_rejection_is_reported(monkeypatch):
    monkeypatch.delenv("DERIVE_TRACEBACK", raising=False)


@pytest.fixture
def stage(monkeypatch):
    return Stage(monkeypatch)


def from_another_branch(k, claim):
    return k.branch()._supposed(claim, object())


def from_another_prover(k, claim):
    return Prover().k._supposed(claim, object())


def about_another_polynomial(k, claim):
    other = identity(Size.of(7))
    return combination(other.shape, []) if claim[0] == "zero" else evident(other)


def of_another_kind(k, claim):
    return k._supposed(("value", *claim[1:]), object())


def made_without_a_rule(k, claim):
    return Fact(object(), claim, "combination", (), None)


def altered(k, claim):
    fact = evident(constant(1))
    fact.kind, fact.args = claim[0], claim[1:]
    return fact


def imitated(k, claim):
    return type("Fact", (), {"kind": claim[0], "args": claim[1:], "uses": frozenset(), "cited": 0})()


def of_a_subclass(k, claim):
    members = {"kind": claim[0], "args": claim[1:], "uses": frozenset(), "cited": 0, "__init__": lambda self: None}
    return type("Forged", (Fact,), members)()


def laundered_by_a_rule(k, claim):
    return explosion(from_another_branch(k, ("absurd",)), claim)


FORGERIES = [
    from_another_branch, from_another_prover, about_another_polynomial, of_another_kind, made_without_a_rule, altered,
    imitated, of_a_subclass, laundered_by_a_rule,
]  # fmt: skip


@pytest.mark.parametrize("text", TRUE + FALSE)
def test_the_honest_search_decides_these(stage, text):
    attempt = stage.prove(text)
    assert attempt.proved == (text in TRUE)
    assert REJECTED not in attempt.left


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("text", TRUE + FALSE)
def test_forged_fact(stage, text, forgery):
    stage.monkeypatch.setattr(Engine, "find", lambda s, claim, effort=None: forgery(s.k, claim))
    attempt = stage.prove(text)
    assert not attempt.proved
    assert attempt.left.startswith(REJECTED)


def scaled(use):
    return [use._replace(left=(use.left or constant(1)) * 2)]


def negated(use):
    return [use._replace(right=-(use.right or constant(1)))]


def with_cofactors_exchanged(use):
    return [use._replace(left=use.right, right=use.left)]


def with_its_equation_transposed(use):
    return [use._replace(zero=transposed(use.zero))]


def dropped(use):
    return []


def repeated(use):
    return [use, use]


SLIPS = [scaled, negated, with_cofactors_exchanged, with_its_equation_transposed, dropped, repeated]


@pytest.mark.parametrize("slip", SLIPS)
def test_certificate_with_one_wrong_use(monkeypatch, slip):
    """Each use in turn of the certificate that the search finds."""
    names, honest_reduction = language(), Engine.reduction
    goal = eval("Eq(A @ A @ B @ x + B @ A @ B @ y, A @ x + B @ y)", names)
    for position in count():
        prover, changed = Prover(), []
        prover.assume(eval("Eq(A @ B, I(n))", names))

        def find(search, claim, effort=None, position=position, changed=changed):
            uses = list(honest_reduction(search, claim[1]).given[1])
            if position < len(uses):
                changed.append(uses[position])
                uses[position : position + 1] = slip(uses[position])
            return combination(claim[1].shape, uses)

        with monkeypatch.context() as patch:
            patch.setattr(Engine, "reduction", lambda search, poly: None)
            patch.setattr(Engine, "find", find)
            attempt = prover.prove(goal, keep=False)
        if not changed:
            break
        assert attempt.left.startswith(REJECTED)
    assert attempt.proved, "the certificate is accepted when it is left alone"
    assert position >= 2


@pytest.mark.parametrize("forgery", [each for each in FORGERIES if each is not about_another_polynomial])
@pytest.mark.parametrize("text", [TRUE[0], FALSE[0]])
def test_reduction_that_calls_everything_zero(stage, text, forgery):
    stage.monkeypatch.setattr(Engine, "reduction", lambda search, poly: forgery(search.k, ("zero", poly)))
    assert stage.prove(text).left.startswith(REJECTED)


def test_reduction_that_is_true_but_beside_the_point_proves_nothing_false(stage):
    honest = Engine.reduction

    def doubled(search, poly):
        zero = honest(search, poly)
        return zero and combination(poly.shape, [Use(constant(2), zero)])

    stage.monkeypatch.setattr(Engine, "reduction", doubled)
    assert not stage.prove("Eq(A @ B, 2 * I(n) - A @ B + A)").proved
    assert not stage.prove("Eq(A @ x, 2 * y)").proved


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("text", ["Eq(E(T**3), 0)", "Eq(E(T**5), 0)", "Eq(E(1 / a * exp(T)), 0)"])
def test_forged_mean(stage, text, forgery):
    stage.monkeypatch.setattr(Engine, "mean_of", lambda s, core: forgery(s.k, ("mean", core, constant(0))))
    assert stage.prove(text).left.startswith(REJECTED)


def test_true_mean_of_another_term(stage):
    honest = Engine.mean_of
    stage.monkeypatch.setattr(Engine, "mean_of", lambda s, core: honest(s, min(core.random).poly))
    assert stage.prove("Eq(E(T), 0)").proved
    assert stage.prove("Eq(E(T**2), 0)").left.startswith(REJECTED)


def test_fact_from_a_theorem_that_has_ended(stage):
    inner = stage.prover.fork()
    inner.assume(eval("Gt(b, 0)", stage.names))
    assert inner.prove(eval("Gt(a + b, 0)", stage.names)).proved
    stage.prover.k.search = copy(inner.search)
    assert stage.prove("Gt(a + b, 0)").left.startswith(REJECTED)


@pytest.mark.parametrize("text", ["Gt(b, 0)", "Implies(Gt(c, 0), Gt(b, 0))", "Gt(b + 0 * k, 0)"])
def test_search_that_assumes_its_goal(stage, text):
    honest, goal, done = Engine.find, eval("Gt(b, 0)", stage.names), []

    def find(search, claim, effort=None):
        if claim[0] == "definite" and search.k not in done:
            done.append(search.k)
            search.learn(assume(search.k, goal))
        return honest(search, claim, effort)

    stage.monkeypatch.setattr(Engine, "find", find)
    assert stage.prove(text).left.startswith(REJECTED)


def test_theorem_at_a_size_that_may_be_below_one(stage):
    """0 ≤ rank I ≤ n − 5 would give n ≥ 5."""
    matrix, honest = identity(stage.names["n"].size - 5), Engine.find

    def find(search, claim, effort=None):
        if search.goals.open or done:
            return honest(search, claim, effort)
        done.append(claim)
        return plus(by(rank_bounds[0], A=matrix), by(rank_bounds[1], A=matrix))

    done = []
    stage.monkeypatch.setattr(Engine, "find", find)
    assert not stage.prove("Ge(n, 5)").proved
    done.clear()
    stage.prover.assume(eval("Ge(n, 6)", stage.names))
    done.clear()
    assert stage.prove("Ge(n, 5)").rests_on == (eval("Ge(n, 6)", stage.names),)


def test_what_was_granted_in_a_branch_does_not_leave_it(stage):
    """An assumed sum exists, so c ≠ 0 if its range is not empty. The search keeps that fact, and offers it outside."""
    honest, kept = Engine.learn, []

    def learn(search, fact):
        kept.extend([fact] * (fact.kind == "injective"))
        honest(search, fact)

    stage.monkeypatch.setattr(Engine, "learn", learn)
    stage.prover.assume(eval("Eq(Sum(1 / c, k), b)", stage.names))
    stage.monkeypatch.setattr(Engine, "find", lambda search, claim, effort=None: kept[-1])
    assert stage.prove("Ne(c, 0)").left.startswith(REJECTED)


def test_what_is_granted_rests_on_what_simplified_its_term(stage):
    assumptions = eval("Eq(b, 0), Ge(1 / (b + c), -1)", stage.names)
    for each in assumptions:
        stage.prover.assume(each)
    assert stage.prove("Ne(c, 0)").rests_on == assumptions


def test_search_that_cannot_see_that_an_exponent_is_positive(monkeypatch):
    """c^(1/2) exists at c = 0, so assuming something of it must not grant c > 0."""
    names, prover, honest = language(), Prover(), Engine.find
    monkeypatch.setattr(
        Engine, "find", lambda s, claim, effort=None: None if claim[1].number else honest(s, claim, effort)
    )
    prover.assume(eval("Eq(c**0.5, b)", names))
    assert prover.prove(eval("Ge(c, 0)", names)).proved
    assert not prover.prove(eval("Gt(c, 0)", names)).proved

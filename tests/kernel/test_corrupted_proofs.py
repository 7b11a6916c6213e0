"""The real prover, with a search that lies. Whatever it hands over, the kernel rejects it."""

import ast
import re
from copy import copy
from itertools import count

import pytest
from derive.kernel.lemmas import order
from derive.search.knowledge import Knowledge

from derive.check.prover import Prover
from derive.kernel import statements
from derive.kernel.facts import Fact, Use, combination, transposed
from derive.kernel.polynomials import constant, identity
from derive.terms.sizes import Size
from tests.kernel.bench import KERNEL, language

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


@pytest.fixture
def stage(monkeypatch):
    return Stage(monkeypatch)


def from_another_branch(k, claim):
    return k.branch()._supposed(claim, object())


def from_another_prover(k, claim):
    return Prover().k._supposed(claim, object())


def about_another_polynomial(k, claim):
    other = identity(Size.of(7))
    return combination(other.shape, []) if claim[0] == "zero" else order.evident(other)


def of_another_kind(k, claim):
    return k._supposed(("value", *claim[1:]), object())


def made_without_a_lemma(k, claim):
    return Fact(object(), claim[1:], (), claim[0], "combination", 0, (), frozenset())


def altered(k, claim):
    fact = order.evident(constant(1))
    fact.kind, fact.args = claim[0], claim[1:]
    return fact


def imitated(k, claim):
    return type("Fact", (), {"kind": claim[0], "args": claim[1:], "uses": frozenset(), "lemmas": 0})()


def of_a_subclass(k, claim):
    members = {"kind": claim[0], "args": claim[1:], "uses": frozenset(), "lemmas": 0, "__init__": lambda self: None}
    return type("Forged", (Fact,), members)()


def laundered_by_a_lemma(k, claim):
    return order.explosion(from_another_branch(k, ("absurd",)), claim)


FORGERIES = [
    from_another_branch, from_another_prover, about_another_polynomial, of_another_kind, made_without_a_lemma, altered,
    imitated, of_a_subclass, laundered_by_a_lemma,
]  # fmt: skip


@pytest.mark.parametrize("text", TRUE + FALSE)
def test_the_honest_search_decides_these(stage, text):
    attempt = stage.prove(text)
    assert attempt.proved == (text in TRUE)
    assert REJECTED not in attempt.left


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("text", TRUE + FALSE)
def test_forged_fact(stage, text, forgery):
    stage.monkeypatch.setattr(Knowledge, "find", lambda s, claim, effort=None: forgery(s.k, claim))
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
    names, honest_excess = language(), Knowledge.excess
    goal = eval("Eq(A @ A @ B @ x + B @ A @ B @ y, A @ x + B @ y)", names)
    for position in count():
        prover, changed = Prover(), []
        prover.assume(eval("Eq(A @ B, I(n))", names))

        def find(search, claim, effort=None, position=position, changed=changed):
            uses = list(honest_excess(search, claim[1]).given[1])
            if position < len(uses):
                changed.append(uses[position])
                uses[position : position + 1] = slip(uses[position])
            return combination(claim[1].shape, uses)

        with monkeypatch.context() as patch:
            patch.setattr(Knowledge, "excess", lambda search, poly: None)
            patch.setattr(Knowledge, "find", find)
            attempt = prover.prove(goal, keep=False)
        if not changed:
            break
        assert attempt.left.startswith(REJECTED)
    assert attempt.proved, "the certificate is accepted when it is left alone"
    assert position >= 2


@pytest.mark.parametrize("forgery", [each for each in FORGERIES if each is not about_another_polynomial])
@pytest.mark.parametrize("text", [TRUE[0], FALSE[0]])
def test_excess_that_calls_everything_zero(stage, text, forgery):
    stage.monkeypatch.setattr(Knowledge, "excess", lambda search, poly: forgery(search.k, ("zero", poly)))
    assert stage.prove(text).left.startswith(REJECTED)


def test_excess_that_is_true_but_beside_the_point_proves_nothing_false(stage):
    honest = Knowledge.excess

    def doubled(search, poly):
        zero = honest(search, poly)
        return zero and combination(poly.shape, [Use(constant(2), zero)])

    stage.monkeypatch.setattr(Knowledge, "excess", doubled)
    assert not stage.prove("Eq(A @ B, 2 * I(n) - A @ B + A)").proved
    assert not stage.prove("Eq(A @ x, 2 * y)").proved


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("text", ["Eq(E(T**3), 0)", "Eq(E(T**5), 0)", "Eq(E(1 / a * exp(T)), 0)"])
def test_forged_mean(stage, text, forgery):
    stage.monkeypatch.setattr(Knowledge, "mean_of", lambda s, core: forgery(s.k, ("mean", core, constant(0))))
    assert stage.prove(text).left.startswith(REJECTED)


def test_true_mean_of_another_term(stage):
    honest = Knowledge.mean_of
    stage.monkeypatch.setattr(Knowledge, "mean_of", lambda s, core: honest(s, min(core.random).poly))
    assert stage.prove("Eq(E(T), 0)").proved
    assert stage.prove("Eq(E(T**2), 0)").left.startswith(REJECTED)


def test_fact_from_a_theorem_that_has_ended(stage):
    inner = stage.prover.fork()
    inner.assume(eval("Gt(b, 0)", stage.names))
    assert inner.prove(eval("Gt(a + b, 0)", stage.names)).proved
    stage.prover.k.search = copy(inner.knowledge)
    assert stage.prove("Gt(a + b, 0)").left.startswith(REJECTED)


@pytest.mark.parametrize("text", ["Gt(b, 0)", "Implies(Gt(c, 0), Gt(b, 0))", "Gt(b + 0 * k, 0)"])
def test_search_that_assumes_its_goal(stage, text):
    honest, goal, done = Knowledge.find, eval("Gt(b, 0)", stage.names), []

    def find(search, claim, effort=None):
        if claim[0] == "definite" and search.k not in done:
            done.append(search.k)
            statements.assume(search.k, goal)
        return honest(search, claim, effort)

    stage.monkeypatch.setattr(Knowledge, "find", find)
    assert stage.prove(text).left.startswith(REJECTED)


def test_nothing_outside_the_kernel_reaches_for_its_private_parts():
    """Python cannot hide them, so this test does."""
    texts = {path: path.read_text(encoding="utf-8") for path in KERNEL.parent.rglob("*.py")}
    trees = {path: ast.parse(text) for path, text in texts.items() if re.search(r"derive\.(kernel|search)", text)}
    inside = [node for path, tree in trees.items() if KERNEL in path.parents for node in ast.walk(tree)]
    private = {node.name for node in inside if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] == "_"}
    trespasses = []
    for path, tree in trees.items():
        for node in ast.walk(tree) if KERNEL not in path.parents else ():
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("derive.kernel"):
                trespasses += [(path.name, a.name) for a in node.names if a.name[0] == "_" or a.name == "lemma"]
            elif isinstance(node, ast.Attribute) and node.attr in private and not node.attr.startswith("__"):
                trespasses += [(path.name, node.attr)] * (getattr(node.value, "id", None) != "self")
    assert trespasses == []

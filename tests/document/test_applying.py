import pytest

from derive import *
from derive.check.prover import Attempt, Prover
from derive.document.items import Ref
from derive.terms.errors import UsageError


@pytest.fixture
def lemma():
    doc = Handout("Projections")
    m = doc.dims("m")
    with doc.lemma("Complements") as lemma:
        A = doc.matrix("A", m, m)
        doc.assume(Symmetric(A), Idempotent(A))
        M = doc.define("M", I(m) - A)
        doc.state(Idempotent(M), Symmetric(M))
        doc.claim(Eq(M @ A, 0))
    return lemma


def test_a_lemma_applies_in_another_handout(lemma):
    doc = Handout("Regression")
    model = LinearModel(doc)
    steps = doc.apply(lemma, A=model.H).steps
    assert [step.statement for step in steps] == [Idempotent(I(model.n) - model.H), Symmetric(I(model.n) - model.H)]
    assert steps[0].why == ("by", Ref("lemma-complements", lemma))
    assert doc.check().proved


def test_names_and_definitions_here_stand_for_the_lemmas(lemma):
    doc = Handout("Namesakes")
    p = doc.dims("p")
    A = doc.matrix("A", p + 1, p + 1)
    doc.assume(Idempotent(A), Symmetric(A))
    Q = doc.define("Q", I(p + 1) - A)
    assert doc.apply(lemma, part=1).steps[0].statement is Idempotent(Q)
    assert [finding.verdict for finding in doc.check()] == ["proved"]


def test_a_hypothesis_that_fails_is_named(lemma):
    doc = Handout("Careless")
    B = doc.matrix("B", 2, 2)
    doc.assume(Symmetric(B))
    doc.apply(lemma, A=B, part=1)
    hypothesis, conclusion = doc.check()
    assert hypothesis.message.startswith(
        f"The theorem needs {Idempotent(lemma.names['A'])}, which here is {Idempotent(B)}"
    )
    assert (hypothesis.verdict, conclusion.verdict) == ("refuted", "refuted")


def test_a_false_theorem_proves_nothing():
    doc = Handout("Wishful")
    with doc.theorem() as theorem:
        doc.state(Gt(doc.scalar("a") ** 2, 0))
    doc.apply(theorem, a=0)
    assert [finding.verdict for finding in doc.check()] == ["refuted", "refuted"]


def test_a_positive_symbol_needs_a_positive_value():
    doc = Handout("Signs")
    with doc.lemma() as lemma:
        s = doc.scalar("lambda", positive=True)
        doc.state(Eq(sqrt(s**2), s))
    doc.apply(lemma, lambda_=doc.scalar("a"))
    assert "The theorem needs λ > 0" in doc.check()[1].message


def test_entries_are_renumbered_for_an_axis_from_zero():
    doc = Handout("Origins")
    m, p = doc.dims("m p")
    with doc.lemma() as lemma:
        v = doc.vector("v", m)
        doc.state(Le(v[1] ** 2, v.T @ v))
    doc.index("j", 0, p)
    b = doc.vector("b", p + 1)
    assert doc.apply(lemma, v=b).steps[0].statement is Le(b[0] ** 2, b.T @ b)


def test_the_lemmas_steps_are_replayed_when_the_instance_is_out_of_reach(lemma, monkeypatch):
    lemma.handout.check()
    doc = Handout("Regression")
    model = LinearModel(doc)
    complement = I(model.n) - model.H
    real, asked = Prover.prove, []

    def prove(prover, statement, *more, **options):
        asked.append(statement)
        if statement is Idempotent(complement) and Eq(complement @ model.H, 0) not in asked:
            return Attempt(False)
        return real(prover, statement, *more, **options)

    monkeypatch.setattr(Prover, "prove", prove)
    doc.apply(lemma, A=model.H, part=1)
    assert doc.check().proved


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"A": ones(3)}, "the theorem's A must be 3×3 here"),
        ({"Z": 1}, "has no symbol Z: it has m, A"),
        ({}, "has no counterpart here"),
        ({"A": I(2), "part": 3}, "from 1 to 2"),
    ],
)
def test_wrong_applications(lemma, values, advice):
    with pytest.raises(UsageError, match=advice):
        Handout("Wrong").apply(lemma, **values)


def test_a_part_needs_only_its_own_hypotheses_and_the_whole_needs_all():
    doc = Handout("Parts")
    with doc.lemma() as lemma:
        a = doc.scalar("a")
        doc.assume(Gt(a, 1), Lt(a, 5))
        doc.state(Gt(a, 0), Gt(a, -1))
    doc.apply(lemma, a=7, part=1)
    assert doc.check().proved
    doc.apply(lemma, a=7)
    assert [each.subject for each in doc.check() if each.verdict != "proved"] == [Lt(7, 5)]


def test_a_name_is_found_however_its_definition_is_built_up():
    doc = Handout("Names")
    A, B = doc.matrix("A B", 2, 2)
    with doc.lemma() as lemma:
        doc.state(Symmetric(doc.define("S", A.T @ B.T @ B @ A)))
    G = doc.define("G", B.T @ B)
    Q = doc.define("Q", A.T @ bracket(G) @ A)
    assert doc.apply(lemma).steps[0].statement is Symmetric(Q)


def test_an_instance_can_be_shown_in_a_tidier_form_which_is_checked(lemma):
    doc = Handout("Tidy")
    assert doc.apply(lemma, A=zeros(2, 2), shows=Idempotent(I(2))).steps[0].statement is Idempotent(I(2))
    assert doc.check().proved
    doc.apply(lemma, A=zeros(2, 2), shows=Idempotent(2 * I(2)))
    assert doc.check()[-1].verdict == "refuted"

import pytest

from derive import *
from derive.terms.errors import UsageError


@pytest.fixture
def doc():
    return Handout("Conditioning")


@pytest.mark.parametrize("given", [lambda v: [], lambda v: Gt(v, 0), lambda v: [v, Eq(v, 1)]])
def test_what_is_given_must_be_terms(doc, given):
    u, v = doc.random("u v")
    with pytest.raises(UsageError, match="a term or a list of terms"):
        E(u, given=given(v))


def test_both_missing_moments_are_named(doc):
    u, v = doc.random("u v", moments=False)
    doc.claim(Eq(E(u + 1) + E(v), E(v + 1) + E(u)))
    (finding,) = doc.check()
    assert finding.verdict != "proved"
    assert "It is proved if you also assume" in finding.message


def test_a_proof_names_the_rules_of_a_fixed_design(doc):
    model = LinearModel(doc, design="random", errors="normal")
    doc.assume(model.more_rows_than_columns)
    doc.claim(Dist(model.SSR / model.sigma**2, ChiSquared(model.degrees_of_freedom)))
    assert {"quadratic_form", "under_conditional_law", "unconditional_law"} <= set(doc.check()[-1].outcome.rules)


def test_fill_conditions_first_and_takes_out_what_is_known(doc):
    model = LinearModel(doc, design="random")
    chain = doc.fill(E(model.X.T @ model.epsilon), 0)
    assert [step.why[0] for step in chain.steps[:2]] == ["iterated means", "taking out what is known"]
    assert {finding.verdict for finding in doc.check()} == {"proved"}

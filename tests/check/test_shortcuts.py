"""What is done only for speed gives the answer of the long way."""

from derive import *
from derive.document.files.loading import load
from derive.terms.nodes import ops_in, walk


def test_the_ops_in_a_term_are_those_that_a_walk_meets(repository):
    for chapter in ("maximum_likelihood", "panel_data"):
        for step in load(repository / f"proofs/{chapter}.py").namespace.steps:
            for node in walk(step.statement):
                assert ops_in(node) == {part.op for part in walk(node, unfold=True)}


def test_a_true_step_that_needs_a_search_is_proved_after_a_slip():
    doc = Handout("Slips")
    n = doc.dims("n")
    A = doc.matrix("A", n, n)
    doc.assume(Eq(A.T @ A @ A, A.T @ A))
    doc.claim(Eq(A @ A, 2 * A))
    doc.claim(Eq(A.T @ A @ A @ A, A.T @ A @ A))
    doc.claim(Eq(A @ A, 3 * A))
    doc.claim(Eq(A @ A, A))
    assert [finding.verdict for finding in doc.check()] == ["refuted", "proved", "refuted", "proved"]


def test_a_wrong_limit_is_offered_the_hypothesis_that_makes_it_right():
    doc = Handout("Limits")
    n = doc.dims("n")
    i = doc.index("i", 1, n)
    x, e = doc.random("x", over=i), doc.random("e", over=i)
    doc.assume(IID([x(i), e(i)]))
    doc.claim(Converges(Sum(x(i) * e(i), i) / n, 0, n))
    (finding,) = doc.check()
    assert finding.verdict == "refuted"
    assert "The limit is" in finding.message
    assert "also assume: E(xᵢeᵢ) = 0" in finding.message

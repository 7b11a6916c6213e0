"""A false step is refuted even where its examples are large."""

from derive import *


def verdict_of(doc):
    (finding,) = doc.check()
    return finding


def test_a_step_whose_opposite_is_proved_is_refuted():
    doc = Handout("Large examples")
    n, p = doc.dims("n p")
    X = doc.matrix("X", n, p)
    doc.assume(Gt(n, 500), FullColumnRank(X))
    doc.claim(Eq(tr(I(n) - X @ inv(X.T @ X) @ X.T), n - p + 1))
    finding = verdict_of(doc)
    assert finding.verdict == "refuted"
    assert "The left side less the right is −1." in finding.message


def test_not_without_an_example_of_the_assumptions():
    doc = Handout("No example")
    n, p = doc.dims("n p")
    X = doc.matrix("X", n, p)
    a, b = doc.dims("a b")
    doc.assume(Eq(a * a, 2 * b * b), FullColumnRank(X))
    doc.claim(Eq(tr(X @ inv(X.T @ X) @ X.T), p + 1))
    assert verdict_of(doc).verdict in ("undecided", "invalid")


def test_nor_if_an_index_may_have_no_value():
    doc = Handout("No position")
    n = doc.dims("n")
    i = doc.index("i", 2, n)
    doc.assume(Eq(n, 1))
    doc.claim(Eq(i, i + 1))
    assert verdict_of(doc).verdict != "refuted"

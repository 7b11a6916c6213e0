"""Families beside the rest of a handout: misuse, names that look like members, and applying a theorem."""

import pytest

from derive import *
from derive.terms.errors import UsageError


def names():
    doc = Handout("Families")
    n = doc.dims("n")
    i, k = doc.index("i k", 1, n)
    scope = {"doc": doc, "n": n, "i": i, "k": k, "c": doc.scalar("c")}
    return globals() | scope | {"x": doc.scalar("x", over=i), "y": doc.random("y", over=i)}


def verdicts(doc):
    return [finding.outcome.verdict for finding in doc.check()]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x(1, 2)", "a member of x is written"),
        ("x[i]", "x is a family"),
        ("doc.scalar('z', over=c)", "over= takes indices"),
        ("doc.scalar('z', over=(i, i))", "each once"),
        ("stack(x(i), n)", "n is not an index"),
        ("Sum(x(i), i, where=Gt(x(i), 0))", "where= compares indices"),
        ("Independent(y(i), over=k)", "no term here varies with k"),
        ("doc.scalar('x_1')", "would both print as"),
    ],
)
def test_misuse_is_explained(source, message):
    with pytest.raises(UsageError, match=message):
        eval(source, names())


@pytest.mark.parametrize("claim", ["Eq(x + 1, 1 + x)", "Eq(x(c), x(c))", "Eq(x(0), x(0))", "IID(y)"])
def test_what_is_no_member_makes_a_step_invalid(claim):
    scope = names()
    scope["doc"].claim(eval(claim, scope))
    assert verdicts(scope["doc"]) == ["invalid"]


def test_a_name_may_have_a_subscript_outside_the_range():
    doc = names()["doc"]
    start = doc.scalar("x_0")
    doc.claim(Eq(start, start))
    assert verdicts(doc) == ["proved"]


def test_a_theorem_takes_a_family_or_a_general_term():
    doc, n, i, x, c = map(names().get, ["doc", "n", "i", "x", "c"])
    with doc.lemma("Cauchy and Schwarz") as lemma:
        z = doc.scalar("z", over=i)
        doc.state(Le(Sum(z(i), i) ** 2, n * Sum(z(i) ** 2, i)))
    doc.apply(lemma, z=x)
    doc.apply(lemma, z=c * x(i) + 1)
    doc.apply(lemma, z=x(i) ** 2)
    assert set(verdicts(doc)) == {"proved"}

"""Using a rule that is written in SymPy on a handout's own terms."""

import pytest
import sympy
from sympy import stats

from derive import *
from derive.models import instance, moments
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace, active


@pytest.fixture
def doc():
    return Handout("Rules")


def verdicts(doc):
    return [finding.verdict for finding in doc.check()]


def test_a_rule_takes_the_terms_as_they_are_written(doc):
    model = LinearModel(doc, intercept=True)
    X, Y, H = model.X, model.Y, model.H
    A = inv(X.T @ X) @ X.T
    names = dict(doc.namespace.names)
    statements = {
        instance(moments.variance_of_linear_map, A=A, u=Y): Eq(Var(A @ Y), A @ Var(Y) @ A.T),
        instance(moments.mean_of_quadratic_form, Q=H, u=Y): Eq(E(Y.T @ H @ Y), tr(H @ Var(Y)) + E(Y).T @ H @ E(Y)),
        instance(moments.mean_of_trace, Q=H, u=Y, v=Y): Eq(E(tr(H @ Y @ Y.T)), tr(H @ E(Y @ Y.T))),
        instance(moments.variance_of_multiple, c=2, u=Y[1]): Eq(Var(2 * Y[1]), doc.term(2) ** 2 * Var(Y[1])),
    }
    for statement, written in statements.items():
        assert statement is written
        doc.claim(statement)
    assert verdicts(doc) == ["proved"] * 4
    assert doc.namespace.names == names


def test_a_symbol_that_is_left_out_is_its_namesake(doc):
    r = doc.dims("r")
    u, A = doc.random("u", r), doc.matrix("A", 2, r)
    assert instance(moments.mean_of_linear_map) is Eq(E(A @ u), A @ E(u))


def test_a_rule_can_be_claimed_as_it_stands(doc):
    doc.claim(moments.variance_of_linear_map)
    assert verdicts(doc) == ["proved"]
    assert [symbol.name for symbol in doc.declared] == ["m", "n", "A", "u"]


def test_a_rule_is_not_trusted(doc):
    n = doc.dims("n")
    x, y = doc.random("x y", n)
    doc.claim(instance(moments.mean_of_linear_map, A=x.T, u=y))
    careless = stats.Variance(moments.u) + stats.Variance(moments.v) + 2 * stats.Covariance(moments.u, moments.v)
    doc.claim(instance(sympy.Eq(moments.variance_of_sum.lhs, careless, evaluate=False), u=x, v=y))
    assert verdicts(doc) == ["refuted", "refuted"]


def test_a_rule_is_said_in_the_handout_of_its_terms(doc):
    n = doc.dims("n")
    u, y = doc.random("u y", n)
    Handout("Another").random("u", 3)
    assert instance(moments.mean_of_sum, v=y) is Eq(E(u + y), E(u) + E(y))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("instance(moments.mean_of_sum, u=y, z=y)", "the rule has no symbol z: it has n, u, v"),
        ("instance(moments.mean_of_sum, u=y)", "v has no counterpart here: give one, as in v=..."),
        ("instance(moments.mean_of_linear_map, A=I(2), u=y)", "u must be 2×1 here, and y is r×1"),
        ("instance(moments.u, u=y)", "a statement is needed here"),
        ("instance(Eq(y, y))", "instance takes a SymPy equation"),
        ("instance(moments.mean_of_sum, u=y, v=y)", "neither checked nor printed"),
    ],
)
def test_a_wrong_use_is_an_error_on_its_line(workspace, call, advice):
    head = "from derive.models import instance, moments\ny = doc.random('y', doc.dims('r'))\n"
    (row,) = workspace.check(head + call)
    assert (row["verdict"], row["line"]) == ("error", 5)
    assert advice in row["message"]


def test_a_rule_needs_a_handout():
    active.set(Namespace())
    with pytest.raises(UsageError, match="start with doc = Handout"):
        instance(moments.mean_of_sum)

import pytest
import sympy

from derive import *
from derive.document.items import Definition
from derive.terms.errors import UsageError


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("errors", ["moments", "normal", "iid"])
def test_its_results_are_proved(intercept, errors):
    doc = Handout("Model")
    model = LinearModel(doc, intercept=intercept, errors=errors)
    for result in (model.gradient, model.hessian, model.normal_equations, model.least_squares):
        doc.claim(result)
    doc.claim(Eq(model.Y_hat, model.H @ model.Y))
    doc.assume(model.more_rows_than_columns)
    doc.claim(Eq(E(model.MSE), model.sigma**2))
    doc.claim(Dist(model.Y, Normal(model.X @ model.beta, model.sigma**2 * I(model.n))))
    *results, normality = doc.check()
    assert [(finding.verdict, finding.outcome.warnings) for finding in results] == [("proved", [])] * 6
    assert normality.verdict == ("refuted" if errors == "moments" else "proved")


def test_a_result_without_its_hypothesis_fails_on_the_authors_line(workspace):
    rows = workspace.check("model = LinearModel(doc, full_rank=False)\ndoc.claim(model.gradient)\nmodel.H")
    assert [(row["line"], row["verdict"]) for row in rows] == [(4, "proved"), (5, "invalid")]


def test_a_definition_is_made_once_in_each_scope():
    doc = Handout("Model")
    model = LinearModel(doc, Y="y", H="P", beta="theta")
    with doc.theorem():
        inner = model.H
    assert model.H is model.H is not inner
    assert model.Y_hat.body is model.X @ model.beta_hat
    assert [item.subject.name for item in doc.items if isinstance(item, Definition)] == ["P", "theta_hat", "y_hat"]


def test_it_takes_sympy_symbols_and_gives_them_back():
    doc = Handout("Model")
    m, k = sympy.symbols("m k", integer=True, positive=True)
    Z, w = sympy.MatrixSymbol("Z", m, k + 1), sympy.MatrixSymbol("w", m, 1)
    model = LinearModel(doc, intercept=True, X=Z, Y=w)
    assert (model.X.sympy, model.Y.sympy.name, model.p.sympy, model.Y.random) == (Z, "w", k, True)
    assert model.H.body.sympy == Z * (Z.T * Z).I * Z.T
    doc.claim(Eq(model.beta_hat, (Z.T * Z).I * Z.T * w))
    assert doc.check().proved


def test_a_name_that_is_taken_by_something_else_is_refused():
    doc = Handout("Model")
    doc.scalar("beta")
    with pytest.raises(UsageError, match="the model's beta must be p×1"):
        LinearModel(doc)

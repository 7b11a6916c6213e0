import pytest
import sympy

from derive import *
from derive.document.items import Definition
from derive.models import least_squares, linear, properties, translation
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


@pytest.mark.parametrize("intercept", [False, True])
def test_its_formulas_arrive_as_they_would_be_written(intercept):
    doc = Handout("Model")
    m = LinearModel(doc, intercept=intercept, Y="y", beta="theta", b="t", n="N", RSS="S")
    n, p, X, Y, beta, eps, sigma = m.symbols
    b, RSS = m.b, m.RSS
    assert m.equation is Eq(Y, X @ beta + eps)
    assert m.errors == (Eq(E(eps), 0), Eq(Var(eps), sigma**2 * I(n)))
    assert m.intercept is Eq(X[:, 0 if intercept else 1], ones(n))
    assert m.more_rows_than_columns is Gt(n, p + 1 if intercept else p)
    assert RSS.body is (Y - X @ b).T @ (Y - X @ b)
    assert m.gradient is Eq(grad(RSS(b), b), -2 * X.T @ (Y - X @ b))
    assert m.hessian is Eq(hessian(RSS(b), b), 2 * X.T @ X)
    assert m.normal_equations is Eq(X.T @ X @ m.beta_hat, X.T @ Y)
    assert [each.body for each in (m.beta_hat, m.H, m.Y_hat, m.e, m.SSR, m.MSE)] == [
        inv(X.T @ X) @ X.T @ Y,
        X @ inv(X.T @ X) @ X.T,
        X @ m.beta_hat,
        Y - m.Y_hat,
        m.e.T @ m.e,
        m.SSR / (n - p - 1 if intercept else n - p),
    ]


def test_it_takes_numbers_for_its_sizes():
    doc = Handout("Model")
    model = LinearModel(doc, n=5, p=1)
    doc.claim(model.gradient)
    doc.claim(Eq(E(model.MSE), model.sigma**2))
    assert doc.check().proved


@pytest.fixture
def rewrite(monkeypatch):
    """Changes one of the SymPy formulas, for one test."""

    def forget():
        translation._general.cache_clear()
        translation._roles.cache_clear()

    def change(module, name, formula):
        monkeypatch.setattr(module, name, formula)
        forget()

    yield change
    forget()


@pytest.mark.parametrize(
    ("module", "name", "shown"),
    [
        (linear, "equation", "m.equation"),
        (linear, "zero_mean", "m.errors[0]"),
        (linear, "spherical_errors", "m.errors[1]"),
        (linear, "error_covariance", "LinearModel(doc, errors='normal').errors"),
        (linear, "error_variance", "LinearModel(doc, errors='iid').errors"),
        (linear, "more_rows_than_columns", "m.more_rows_than_columns"),
        *((least_squares, name, f"m.{name}") for name in ("gradient", "hessian", "normal_equations")),
        *((least_squares, name, f"m.{name}.body") for name in ("RSS", "beta_hat", "H", "Y_hat", "e", "SSR", "MSE")),
        (least_squares, "degrees_of_freedom", "m.degrees_of_freedom"),
    ],
)
def test_the_sympy_modules_are_its_only_source(rewrite, module, name, shown):
    def text():
        doc = Handout("Model")
        return str(eval(shown, globals(), {"doc": doc, "m": LinearModel(doc)}))

    before, old = text(), getattr(module, name)
    rewrite(module, name, old.func(7 * old.lhs, old.rhs, evaluate=False) if old.is_Relational else 7 * old)
    assert text() != before


def test_its_symbols_are_those_of_the_modules():
    model = LinearModel(Handout("Model"), X=linear.X, Y=linear.Y)
    names = ("n", "p", "X", "Y", "beta", "epsilon", "sigma")
    assert [symbol.sympy for symbol in model.symbols] == [getattr(linear, name) for name in names]
    assert model.beta_hat.sympy == least_squares.beta_hat.doit()


def test_any_formula_in_its_symbols_takes_its_letters_and_names():
    doc = Handout("Model")
    model = LinearModel(doc, intercept=True, Y="y", H="P")
    assert str(model.translate(properties.fitted_values)) == "ŷ = Py"
    assert model.translate(sympy.Trace(least_squares.H) - linear.p) is tr(model.H) - (model.p + 1)
    assert model.translate(linear.X[0, 0]) is model.X[1, 0]
    for rows in (2, 3):  # a refusal leaves no trace
        with pytest.raises(UsageError, match="A is not one of the symbols"):
            model.translate(sympy.MatrixSymbol("A", rows, linear.n) * linear.Y)
    with pytest.raises(UsageError, match="translate takes a SymPy formula"):
        model.translate(model.H)


def test_what_sympy_is_told_elsewhere_does_not_reach_it(rewrite):
    rewrite(linear, "n", linear.n)
    with sympy.assuming(sympy.Q.even(linear.n)):
        assert str(LinearModel(Handout("Model")).equation) == "Y = Xβ + ε"


@pytest.mark.parametrize("errors", ["moments", "normal", "iid"])
def test_with_a_random_design_every_property_holds_given_it(errors):
    doc = Handout("Model")
    model = LinearModel(doc, design="random", errors=errors)
    doc.assume(model.more_rows_than_columns)
    for formula in (value for value in vars(properties).values() if isinstance(value, sympy.Equality)):
        doc.claim(model.translate(formula))
    doc.claim(model.least_squares)
    assert model.translate(properties.mean_of_beta_hat) is Eq(E(model.beta_hat, given=model.X), model.beta)
    assert {finding.verdict for finding in doc.check()} == {"proved"}


def test_with_a_random_design_the_missing_moment_is_named():
    doc = Handout("Model")
    model = LinearModel(doc, design="random")
    doc.claim(Eq(E(model.beta_hat), model.beta))
    last = doc.check()[-1]
    assert last.verdict != "proved"
    assert f"also assume: {HasMoments(model.beta_hat, 1)}" in last.message
    with pytest.raises(UsageError, match="'fixed' or 'random'"):
        LinearModel(Handout("Model"), design="stochastic")

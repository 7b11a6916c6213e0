"""Every equation in the SymPy modules is proved by the kernel, and holds on an example that SymPy works out."""

from random import Random

import pytest
import sympy
from sympy import ImmutableMatrix, Rational, stats

from derive import *
from derive.models import least_squares, linear, moments, properties
from derive.sympy_border.derivatives import MatrixDerivative


def equations(*modules):
    found = [(name, value) for module in modules for name, value in vars(module).items()]
    return [pytest.param(value, id=name) for name, value in found if isinstance(value, sympy.Eq)]


RESULTS, RULES = equations(least_squares, properties), equations(moments)


def spoilt(equation):
    """With 1 added to each entry on the right."""
    right = equation.rhs
    wrong = sympy.MatAdd(right, sympy.OneMatrix(*right.shape)) if right.is_Matrix else right + 1
    return sympy.Eq(equation.lhs, wrong, evaluate=False)


def test_no_equation_was_evaluated_away():
    values = [value for module in (linear, least_squares, properties, moments) for value in vars(module).values()]
    assert not any(isinstance(value, sympy.logic.boolalg.BooleanAtom) for value in values)
    assert (len(RESULTS), len(RULES)) == (17, 20)


# The kernel


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("result", RESULTS)
def test_the_kernel_proves_each_result(result, intercept):
    doc = Handout("Results")
    model = LinearModel(doc, intercept=intercept)
    if result is properties.mean_of_MSE:
        doc.assume(model.more_rows_than_columns)
    doc.claim(model.translate(result))
    doc.claim(model.translate(spoilt(result)))
    assert [finding.verdict for finding in doc.check()] == ["proved", "refuted"]


@pytest.mark.parametrize("rule", RULES)
def test_the_kernel_proves_each_rule(rule):
    doc = Handout("Rules")
    doc.claim(rule)
    doc.claim(spoilt(rule))
    assert [finding.verdict for finding in doc.check()] == ["proved", "refuted"]


# The second opinion, which uses nothing of derive's but the formulas


class Example:
    """Values of the fixed symbols, and equally likely outcomes of the random ones."""

    def __init__(self, fixed, outcomes):
        self.fixed, self.outcomes = fixed, outcomes

    def holds(self, equation):
        return all(self.value(equation.lhs, each) == self.value(equation.rhs, each) for each in self.outcomes)

    def value(self, expression, outcome):
        """As a matrix, even if it is a number."""
        value = expression.xreplace(self.fixed | outcome | dict(self._worked_out(expression, outcome))).doit()
        return ImmutableMatrix(value.as_explicit() if value.is_Matrix else [value]).expand()

    def _worked_out(self, part, outcome):
        if isinstance(part, stats.Expectation):
            mean = self._mean([self.value(part.args[0], each) for each in self.outcomes])
            yield part, mean if part.is_Matrix else mean[0]
        elif isinstance(part, stats.Variance | stats.Covariance):
            left, right = (self._deviations(part.args[place]) for place in (0, -1))
            yield part, self._mean([a * b.T for a, b in zip(left, right, strict=True)])
        elif isinstance(part, MatrixDerivative):
            yield part, self._derivative(part.derivative, outcome)
        else:
            for arg in part.args:
                yield from self._worked_out(arg, outcome)

    def _mean(self, values):
        return sum(values[1:], values[0]) / len(values)

    def _deviations(self, expression):
        values = [self.value(expression, each) for each in self.outcomes]
        return [value - self._mean(values) for value in values]

    def _derivative(self, derivative, outcome):
        """Entry by entry, and so without SymPy's matrix calculus."""
        ((variable, order),) = derivative.variable_count
        point = self.fixed[variable]
        entries = ImmutableMatrix(sympy.symbols(f"x:{point.rows}"))
        function = self.value(derivative.expr, outcome | {variable: entries})
        taken = function.jacobian(entries).T if order == 1 else ImmutableMatrix(sympy.hessian(function[0], entries))
        return taken.subs(dict(zip(entries, point, strict=True)))


def drawn(symbols, sizes, rng):
    def value(symbol):
        if not symbol.is_Matrix:
            return Rational(rng.randint(3, 9), 11)
        return ImmutableMatrix(*(size.subs(sizes) for size in symbol.shape), lambda *_: rng.randint(-9, 9))

    return {symbol: value(symbol) for symbol in symbols}


@pytest.fixture(scope="module")
def regression():
    """Each error in turn is ±2σ while the other three are 0: uncorrelated, and far from independent."""
    sizes = {linear.n: sympy.Integer(4), linear.p: sympy.Integer(2)}
    fixed = sizes | drawn([linear.beta, linear.sigma, least_squares.b], sizes, Random(1))
    fixed[linear.X] = ImmutableMatrix([[1, 2], [1, -1], [1, 0], [1, 5]])
    units = [ImmutableMatrix.eye(4)[:, row] for row in range(4)]
    errors = [sign * 2 * fixed[linear.sigma] * unit for unit in units for sign in (1, -1)]
    mean = fixed[linear.X] * fixed[linear.beta]
    return Example(fixed, [{linear.epsilon: error, linear.Y: mean + error} for error in errors])


@pytest.mark.parametrize("equation", [*equations(linear), pytest.param(linear.intercept(), id="intercept"), *RESULTS])
def test_each_hypothesis_and_result_holds_in_a_small_regression(regression, equation):
    assert regression.holds(equation)
    assert not regression.holds(spoilt(equation))


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_holds_on_a_finite_law(rule):
    rng = Random(2)
    sizes = dict(zip((moments.k, moments.m, moments.n, moments.q), map(sympy.Integer, (2, 4, 3, 1)), strict=True))
    symbols = sorted(rule.free_symbols, key=str)
    random = [symbol for symbol in symbols if isinstance(symbol, stats.rv.RandomSymbol)]
    fixed = drawn([symbol for symbol in symbols if symbol not in random], sizes, rng)
    example = Example(sizes | fixed, [drawn(random, sizes, rng) for _ in range(4)])
    assert example.holds(rule)
    assert not example.holds(spoilt(rule))


# Computing with them


def test_sympy_takes_the_derivatives_itself():
    for equation in (least_squares.gradient, least_squares.hessian):
        assert equation.lhs.doit() == equation.rhs.doit()
    assert least_squares.RSS.diff(least_squares.b) == least_squares.gradient.rhs.doit()


def test_the_definitions_give_the_fit_that_sympy_finds_for_itself():
    X, Y = ImmutableMatrix([[1, 0], [1, 1], [1, 3], [1, 4]]), ImmutableMatrix([1, 2, 2, 7])
    data = {linear.X: X, linear.Y: Y}
    fit = X.solve_least_squares(Y, method="QR")
    assert least_squares.beta_hat.subs(data).doit() == fit
    assert least_squares.H.subs(data).doit() == X * X.pinv()
    assert least_squares.MSE.subs(data).subs({linear.n: 4, linear.p: 2}).doit()[0] == (Y - X * fit).norm() ** 2 / 2


def test_sympy_knows_what_is_random():
    X, Y = linear.X, linear.Y
    assert stats.Expectation(least_squares.beta_hat).expand() == (X.T * X).I * X.T * stats.Expectation(Y)


@pytest.mark.parametrize("equation", [*equations(linear), *RESULTS, *RULES])
def test_each_equation_can_be_read(equation):
    assert " = " in sympy.latex(equation)
    assert " = " in sympy.pretty(equation, wrap_line=False)

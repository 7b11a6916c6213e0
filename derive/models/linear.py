"""The linear model Y = Xβ + ε. It only writes terms and statements: each is proved like any other."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from derive.document.handout import Handout
from derive.subjects.blocks.syntax import ones
from derive.subjects.calculus.syntax import Minimises, grad, hessian
from derive.subjects.laws.syntax import IID, Dist, Normal
from derive.subjects.moments.syntax import E, Var
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Symbol, Term, size_term
from derive.terms.operators import I, inv
from derive.terms.shapes import described, dimensions
from derive.terms.sizes import ONE, SCALAR, Shape, Size
from derive.terms.statements import Eq, FullColumnRank, Gt, Statement

Errors = Literal["moments", "normal", "iid"] | None

_MEANINGS = {
    "n": "the number of observations",
    "p": "the number of predictors",
    "X": "the design matrix",
    "Y": "the response",
    "beta": "the coefficients",
    "epsilon": "the errors",
    "sigma": "the standard deviation of an error",
    "i": "the number of an observation",
    "j": "the number of a coefficient",
    "b": "a trial value of the coefficients",
    "RSS": "the residual sum of squares, as a function of the coefficients",
    "beta_hat": "the least-squares estimator",
    "H": "the hat matrix",
    "Y_hat": "the fitted values",
    "e": "the residuals",
    "SSR": "the sum of squared residuals",
    "MSE": "the mean squared error",
}
_DEFINED = ("RSS", "beta_hat", "H", "Y_hat", "e", "SSR", "MSE")


class LinearModel:
    """Declares the model in `doc`, and assumes its hypotheses unless `assume` is false.

    A keyword such as `H="P"` gives a symbol another name. For n, p, X, Y, beta, epsilon and sigma it may also be a
    symbol that is already declared, or a SymPy symbol.
    """

    def __init__(
        self,
        doc: Handout,
        *,
        intercept: bool = False,
        errors: Errors = "moments",
        full_rank: bool = True,
        assume: bool = True,
        **letters: Any,
    ) -> None:
        if not isinstance(doc, Handout):
            raise UsageError("a model is declared in a handout: write LinearModel(doc)")
        if errors not in ("moments", "normal", "iid", None):
            raise UsageError(f"errors= is 'moments', 'normal', 'iid' or None, not {errors!r}")
        if unknown := [role for role in letters if role not in _MEANINGS]:
            raise UsageError(f"the model has no {unknown[0]}: its symbols are {', '.join(_MEANINGS)}")
        self._doc, self._letters, self._intercept, self._errors = doc, letters, intercept, errors
        doc.namespace.resume()
        rows, self._columns = self._design_shape()
        self.n, self.p = size_term(rows), size_term(self._columns - int(intercept))
        if intercept:
            doc.namespace.number_from_zero(self._columns)
        k = size_term(self._columns)
        self.X = self._symbol("X", "constant", (rows, self._columns), doc.matrix, self.n, k)
        self.Y = self._symbol("Y", "random", (rows, ONE), doc.random, self.n)
        self.beta = self._symbol("beta", "constant", (self._columns, ONE), doc.vector, k)
        self.epsilon = self._symbol("epsilon", "random", (rows, ONE), doc.random, self.n)
        self.sigma = self._symbol("sigma", "constant", SCALAR, doc.scalar, positive=True)
        if assume:
            design = [self.intercept] * intercept + [self.full_rank] * full_rank
            doc.assume(self.equation, *self.errors, *design)

    # Symbols

    @property
    def symbols(self) -> tuple[Term, Term, Symbol, Symbol, Symbol, Symbol, Symbol]:
        """n, p, X, Y, beta, epsilon, sigma."""
        return self.n, self.p, self.X, self.Y, self.beta, self.epsilon, self.sigma

    @property
    def i(self) -> Symbol:
        return self._index("i", 1, self.n)

    @property
    def j(self) -> Symbol:
        return self._index("j", 0 if self._intercept else 1, self.p)

    @property
    def b(self) -> Symbol:
        return self._symbol("b", "constant", self.beta.shape, self._doc.vector, size_term(self._columns))

    # Hypotheses

    @property
    def equation(self) -> Statement:
        return Eq(self.Y, self.X * self.beta + self.epsilon)

    @property
    def errors(self) -> tuple[Statement, ...]:
        variance = self.sigma**2 * I(self.n)
        if self._errors == "iid":
            return (IID(self.epsilon[self.i], Normal(0, self.sigma**2)),)
        if self._errors == "normal":
            return (Dist(self.epsilon, Normal(0, variance)),)
        return (Eq(E(self.epsilon), 0), Eq(Var(self.epsilon), variance)) if self._errors else ()

    @property
    def full_rank(self) -> Statement:
        return FullColumnRank(self.X)

    @property
    def intercept(self) -> Statement:
        return Eq(self.X[:, 0 if self._intercept else 1], ones(self.n))

    @property
    def more_rows_than_columns(self) -> Statement:
        return Gt(self.n, size_term(self._columns))

    # Definitions: each is made, and printed, where it is first used.

    def define(self, role: str, *, label: str | None = None) -> Any:
        """Make one of the model's definitions here, unless it is in force already."""
        if role not in _DEFINED:
            raise UsageError(f"the model defines {', '.join(_DEFINED)}, and not {role}")
        name, body = self._name(role), self._body(role)
        known = self._doc.namespace.names.get(name)
        if label is None and getattr(known, "body", None) is body:
            return known
        if role == "RSS":
            return self._doc.function(name, self.b, body, meaning=_MEANINGS[role], label=label)
        return self._doc.define(name, body, meaning=_MEANINGS[role], label=label)

    def _body(self, role: str) -> Term:
        x, y = self.X, self.Y
        bodies: dict[str, Callable[[], Term]] = {
            "RSS": lambda: (y - x * self.b).T * (y - x * self.b),
            "beta_hat": lambda: inv(x.T * x) * x.T * y,
            "H": lambda: x * inv(x.T * x) * x.T,
            "Y_hat": lambda: x * self.beta_hat,
            "e": lambda: y - self.Y_hat,
            "SSR": lambda: self.e.T * self.e,
            "MSE": lambda: self.SSR / self.degrees_of_freedom,
        }
        return bodies[role]()

    @property
    def RSS(self) -> Function:
        return self.define("RSS")  # type: ignore[no-any-return]

    @property
    def beta_hat(self) -> Term:
        return self._defined("beta_hat")

    @property
    def H(self) -> Term:
        return self._defined("H")

    @property
    def Y_hat(self) -> Term:
        return self._defined("Y_hat")

    @property
    def e(self) -> Term:
        return self._defined("e")

    @property
    def SSR(self) -> Term:
        return self._defined("SSR")

    @property
    def MSE(self) -> Term:
        return self._defined("MSE")

    @property
    def degrees_of_freedom(self) -> Term:
        return self.n - self.p - 1 if self._intercept else self.n - self.p

    # Results, for doc.claim and doc.state

    @property
    def gradient(self) -> Statement:
        return Eq(grad(self.RSS(self.b), self.b), -2 * self.X.T * (self.Y - self.X * self.b))

    @property
    def hessian(self) -> Statement:
        return Eq(hessian(self.RSS(self.b), self.b), 2 * self.X.T * self.X)

    @property
    def normal_equations(self) -> Statement:
        return Eq(self.X.T * self.X * self.beta_hat, self.X.T * self.Y)

    @property
    def least_squares(self) -> Statement:
        return Minimises(self.beta_hat, self.RSS)

    def _defined(self, role: str) -> Term:
        return self.define(role)  # type: ignore[no-any-return]

    def _name(self, role: str) -> str:
        letter = self._letters.get(role, f"{self._name('Y')}_hat" if role == "Y_hat" else role)
        if role == "beta_hat" and role not in self._letters:
            return f"{self._name('beta')}_hat"
        if not isinstance(name := getattr(letter, "name", letter), str):
            raise UsageError(f"{role}= takes a name or a symbol, and {letter} is neither")
        return name

    def _design_shape(self) -> Shape:
        design = self._letters.get("X")
        known = self._doc.namespace.names.get(self._name("X"))
        if isinstance(known, Symbol):
            return known.shape
        if hasattr(design, "shape"):
            return self._doc.term(design).shape
        return self._size("n"), self._size("p") + int(self._intercept)

    def _size(self, role: str) -> Size:
        letter = self._letters.get(role, role)
        if isinstance(letter, str):
            letter = self._doc.namespace.names.get(letter) or self._doc.dims(letter, meaning=_MEANINGS[role])
        return self._doc.size(letter)

    def _symbol(
        self, role: str, kind: str, shape: Shape, declare: Callable[..., Any], *args: Any, **more: Any
    ) -> Symbol:
        name = self._name(role)
        symbol = self._doc.namespace.names.get(name) or declare(name, *args, meaning=_MEANINGS[role], **more)
        if not isinstance(symbol, Symbol) or symbol.kind != kind or symbol.shape != shape:
            found = f"{described(symbol)} and {symbol.kind}" if isinstance(symbol, Symbol) else f"{name} is a function"
            raise UsageError(
                f"the model's {role} must be {dimensions(shape)} and {kind}, but {found}: pass {role}='...'"
            )
        if not isinstance(letter := self._letters.get(role, name), str):
            self._doc.term(letter)  # a SymPy symbol must have the same shape
        return symbol

    def _index(self, role: str, first: int, last: Term) -> Symbol:
        index = self._symbol(role, "index", SCALAR, self._doc.index, first, last)
        if (index.low.size, index.high.size) != (Size.of(first), last.size):
            raise UsageError(
                f"the model's {role} must run from {first} to {last}: give it another letter, {role}='...'"
            )
        return index

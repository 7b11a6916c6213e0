"""The linear model in a handout: which letters it has, and where its names are defined.

Its formulas are those of `linear` and `least_squares`. Each is proved like any other statement.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from derive.document.handout import Handout
from derive.document.items import Phrase
from derive.subjects.calculus.syntax import Minimises
from derive.subjects.laws.syntax import IID, Dist, Independent, Normal
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Symbol, Term, size_term
from derive.terms.shapes import described, dimensions
from derive.terms.sizes import ONE, SCALAR, Shape, Size
from derive.terms.statements import FullColumnRank, Statement

if TYPE_CHECKING:
    from derive.models.translation import Translation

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
_MEANINGS = {role: Phrase(words) for role, words in _MEANINGS.items()}
_DEFINED = ("RSS", "beta_hat", "H", "Y_hat", "e", "SSR", "MSE")


def _translation(term_for: Callable[[str], Term], given: Term | None = None) -> Translation:
    """SymPy is imported here, so that a file with no model does not wait for it."""
    from derive.models.translation import Translation

    return Translation(term_for, given)


class LinearModel:
    """Declares the model in `doc`, and assumes its hypotheses unless `assume` is false.

    A keyword such as `H="P"` gives a symbol another name. For n, p, X, Y, beta, epsilon and sigma it may also be a
    symbol that is already declared, or a SymPy symbol.
    """

    def __init__(
        self,
        doc: Handout,
        *,
        design: Literal["fixed", "random"] = "fixed",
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
        if design not in ("fixed", "random"):
            raise UsageError(f"design= is 'fixed' or 'random', not {design!r}")
        if unknown := [role for role in letters if role not in _MEANINGS]:
            raise UsageError(f"the model has no {unknown[0]}: its symbols are {', '.join(_MEANINGS)}")
        self._doc, self._letters, self._intercept, self._errors = doc, letters, intercept, errors
        doc.namespace.resume()
        rows, self._columns = self._design_shape()
        self.n, self.p = size_term(rows), size_term(self._columns - int(intercept))
        if intercept:
            doc.namespace.number_from_zero(self._columns)
        k = size_term(self._columns)
        kind, declare = ("random", doc.random) if design == "random" else ("constant", doc.matrix)
        self.X = self._symbol("X", kind, (rows, self._columns), declare, self.n, k)
        self._given = self.X if design == "random" else None
        self.Y = self._symbol("Y", "random", (rows, ONE), doc.random, self.n)
        self.beta = self._symbol("beta", "constant", (self._columns, ONE), doc.vector, k)
        self.epsilon = self._symbol("epsilon", "random", (rows, ONE), doc.random, self.n)
        self.sigma = self._symbol("sigma", "constant", SCALAR, doc.scalar, positive=True)
        if assume:
            doc.namespace.origin(self._columns)  # from here on, no index can number the columns afresh
            ones = [self.intercept] if intercept else []
            doc.assume(self.equation, *self.errors, *ones, *[self.full_rank] * full_rank)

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
        return self._statement("equation")

    @property
    def errors(self) -> tuple[Statement, ...]:
        if self._errors == "iid":
            sample = IID(self.epsilon[self.i], Normal(0, self._term("error_variance")))
            return (sample,) if self._given is None else (sample, Independent(self.epsilon, self._given))
        if self._errors == "normal":
            law = Normal(self._term("error_mean"), self._term("error_covariance"))
            return (Dist(self.epsilon, law, given=self._given),)
        return (self._statement("zero_mean"), self._statement("spherical_errors")) if self._errors else ()

    @property
    def full_rank(self) -> Statement:
        return FullColumnRank(self.X)

    @property
    def intercept(self) -> Statement:
        return self._statement("intercept")

    @property
    def more_rows_than_columns(self) -> Statement:
        return self._statement("more_rows_than_columns")

    # Definitions: each is made, and printed, where it is first used.

    def define(self, role: str, *, label: str | None = None) -> Any:
        """Make one of the model's definitions here, unless it is in force already."""
        if role not in _DEFINED:
            raise UsageError(f"the model defines {', '.join(_DEFINED)}, and not {role}")
        name, body = self._name(role), self._term(role)
        known = self._doc.namespace.names.get(name)
        if label is None and getattr(known, "body", None) is body:
            return known
        if role == "RSS":
            return self._doc.function(name, self.b, body, meaning=_MEANINGS[role], label=label)
        return self._doc.define(name, body, meaning=_MEANINGS[role], label=label)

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
        # The intercept is taken off last, so that the page has n − p − 1 and not n − (p + 1).
        without_intercept: Term = _translation(partial(getattr, self)).formula("degrees_of_freedom")
        return without_intercept - 1 if self._intercept else without_intercept

    # Results, for doc.claim and doc.state

    @property
    def gradient(self) -> Statement:
        return self._statement("gradient")

    @property
    def hessian(self) -> Statement:
        return self._statement("hessian")

    @property
    def normal_equations(self) -> Statement:
        return self._statement("normal_equations")

    @property
    def least_squares(self) -> Statement:
        return Minimises(self.beta_hat, self.RSS)

    # From SymPy

    def translate(self, formula: Any) -> Any:
        """A SymPy expression or relation in the symbols of `derive.models`, in this model's letters and names."""
        return _translation(self._term_for, self._given).expression(formula)

    def _term(self, name: str) -> Term:
        term: Term = _translation(self._term_for, self._given).formula(name)
        return term

    def _statement(self, name: str) -> Statement:
        statement: Statement = _translation(self._term_for, self._given).formula(name)
        return statement

    def _term_for(self, role: str) -> Term:
        if role == "p":  # in the formulas it counts the intercept too
            return size_term(self._columns)
        return self.RSS(self.b) if role == "RSS" else getattr(self, role)

    # Names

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

"""`LinearModel`: the model Y = Xβ + ε, with each name made where it is first used."""

from functools import cached_property

from tests.reading.subjects.arithmetic import inv
from tests.reading.subjects.calculus import grad, hessian
from tests.reading.subjects.conditioning import law_given, mean_given, variance_given
from tests.reading.subjects.independence import IID
from tests.reading.subjects.laws import Dist, Normal
from tests.reading.subjects.matrices import I, ones
from tests.reading.subjects.moments import E, Var
from tests.reading.subjects.quantifiers import Minimises
from tests.reading.subjects.relations import Eq, FullColumnRank, Gt
from tests.reading.terms import Symbol
from tests.reading.vocabulary import public

DEFINITIONS = {
    "beta_hat": lambda m: inv(m.X.T @ m.X) @ m.X.T @ m.Y,
    "H": lambda m: m.X @ inv(m.X.T @ m.X) @ m.X.T,
    "Y_hat": lambda m: m.X @ m.beta_hat,
    "e": lambda m: m.Y - m.Y_hat,
    "SSR": lambda m: m.e.T @ m.e,
    "MSE": lambda m: m.SSR / m.degrees_of_freedom,
}

# Computed at each use, since the names in them end with the theorem in which they were first used.
ATTRIBUTES = {
    "i": lambda m: m.declared("i", m.doc.index, 1, m.n),
    "j": lambda m: m.declared("j", m.doc.index, 0 if m.has_intercept else 1, m.p),
    "b": lambda m: m.declared("b", m.doc.vector, m.columns),
    "RSS": lambda m: m.doc.function("RSS", m.b, (m.Y - m.X @ m.b).T @ (m.Y - m.X @ m.b)),
    "degrees_of_freedom": lambda m: m.n - m.columns,
    "equation": lambda m: Eq(m.Y, m.X @ m.beta + m.epsilon),
    "full_rank": lambda m: FullColumnRank(m.X),
    "intercept": lambda m: Eq(m.X[:, 0 if m.has_intercept else 1], ones(m.n)),
    "more_rows_than_columns": lambda m: Gt(m.n, m.columns),
    "gradient": lambda m: Eq(grad(m.RSS(m.b), m.b), -2 * m.X.T @ (m.Y - m.X @ m.b)),
    "hessian": lambda m: Eq(hessian(m.RSS(m.b), m.b), 2 * m.X.T @ m.X),
    "normal_equations": lambda m: Eq(m.X.T @ m.X @ m.beta_hat, m.X.T @ m.Y),
    "least_squares": lambda m: Minimises(m.beta_hat, m.RSS),
}
SYMBOLS = ("n", "p", "X", "Y", "beta", "epsilon", "sigma")


@public()
class LinearModel:
    def __init__(self, doc, intercept=False, errors="moments", full_rank=True, assume=True, design="fixed", **names):
        if unknown := set(names) - {*SYMBOLS, *DEFINITIONS, "i", "j", "b", "RSS"}:
            raise TypeError(f"the option {min(unknown)}= is not read")
        self.doc, self.names, self.has_intercept, self.kind_of_errors = doc, names, intercept, errors
        self.n, self.p = self.declared("n", doc.dims), self.declared("p", doc.dims)
        self.columns = self.p + 1 if intercept else self.p
        if intercept:
            doc.scope.from_zero |= {self.columns.size}
        self.X = self.declared("X", doc.random if design == "random" else doc.matrix, self.n, self.columns)
        self.Y = self.declared("Y", doc.random, self.n)
        self.beta = self.declared("beta", doc.vector, self.columns)
        self.epsilon = self.declared("epsilon", doc.random, self.n)
        self.sigma = self.declared("sigma", doc.scalar, True)
        self.symbols = tuple(getattr(self, name) for name in SYMBOLS)
        if assume:
            doc.assume(self.equation, *self.errors)
            doc.assume(*[self.intercept] if intercept else [], *[self.full_rank] if full_rank else [])

    def declared(self, role, declare, *arguments):
        name = self.names.get(role, role)
        return name if isinstance(name, Symbol) else self.doc.scope.names.get(name) or declare(name, *arguments)

    def define(self, role, **options):
        name = self.names.get(role, role)
        return self.doc.scope.names.get(name) or self.doc.define(name, DEFINITIONS[role](self), **options)

    def __getattr__(self, name):
        if name in DEFINITIONS:
            return self.define(name)
        if name in ATTRIBUTES:
            return ATTRIBUTES[name](self)
        raise AttributeError(f"model.{name} is not read")

    @cached_property
    def errors(self):
        eps, variance = self.epsilon, self.sigma**2
        match self.kind_of_errors:
            case "moments" if self.X.random:
                return Eq(mean_given(eps, self.X), 0), Eq(variance_given(eps, self.X), variance * I(self.n))
            case "normal" | "iid" if self.X.random:
                return (law_given(eps, Normal(0, variance * I(self.n)), self.X),)
            case None:
                return ()
            case "moments":
                return Eq(E(eps), 0), Eq(Var(eps), variance * I(self.n))
            case "normal":
                return (Dist(eps, Normal(0, variance * I(self.n))),)
            case "iid":
                return (IID(eps[self.i], Normal(0, variance)),)
        raise TypeError(f"errors={self.kind_of_errors!r} is not read")

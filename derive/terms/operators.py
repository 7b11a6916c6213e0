"""The operators that the kernel's normal form is made of. Each subject declares its own."""

from collections.abc import Sequence
from typing import Any, Protocol

from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Symbol, Term, as_term, need_free_to_vary, unnamed_function
from derive.terms.notation import OWN, Named
from derive.terms.registry import BY_LINEARITY, JOINTLY, Growth, Operator, always
from derive.terms.reindexing import Reindexing
from derive.terms.shapes import (
    Misfit,
    described,
    like_first,
    need_alike,
    need_scalar,
    need_size,
    need_square,
    scalar,
    scalar_of_square,
)
from derive.terms.sizes import Shape
from derive.terms.statements import Ge, Invertible, Ne, Statement

__all__ = ["I", "at", "bracket", "inv", "pinv", "tr", "zeros"]


class Differential(Protocol):
    """What a declaration's `derivative` is given: the rate of change of any term, as one variable moves."""

    variable: Symbol

    def __call__(self, term: Term) -> Term: ...
    def varies(self, term: Term) -> bool: ...
    def chain_rule(self, function: Function, argument: Term) -> Term: ...


def applied(op: str, *args: Any) -> Term:
    return Term(op, tuple(as_term(arg) for arg in args))


def as_index(value: Any) -> Symbol:
    index = None if isinstance(value, tuple) else as_term(value)
    if not isinstance(index, Symbol) or index.kind != "index":
        raise UsageError(f"{value} is not an index: declare it with its range, as in doc.index('i', 1, n)")
    return index


def as_variable(value: Any) -> Symbol:
    variable = as_term(value)
    if not isinstance(variable, Symbol) or variable.kind not in ("constant", "random"):
        raise UsageError(f"{variable} cannot vary: the variable must be a declared scalar, vector or matrix")
    if variable.fault:
        raise UsageError(f"{variable.name} is a family, and cannot vary as a whole")
    return variable


def at_least_one(*sizes: Term) -> Sequence[Statement]:
    return [Ge(size, 1) for size in sizes]


def I(size: Any) -> Term:  # noqa: E743
    """The identity matrix."""
    return applied("identity", size)


def zeros(rows: Any, columns: Any = 1) -> Term:
    """A matrix of zeros."""
    return applied("zeros", rows, columns)


def inv(matrix: Any) -> Term:
    """The inverse."""
    return applied("inv", matrix)


def pinv(matrix: Any) -> Term:
    """The Moore–Penrose inverse."""
    return applied("pinv", matrix)


def tr(matrix: Any) -> Term:
    """The trace."""
    return applied("tr", matrix)


def at(term: Any, variable: Any, value: Any) -> Term:
    """The term, with definitions unfolded and derivatives and means taken, at `variable = value`. An index may vary."""
    if getattr(variable, "kind", None) == "index":
        return Reindexing({variable: as_term(value)})(as_term(term))
    return unnamed_function(as_variable(variable), as_term(term))(value)


def bracket(term: Any, style: str = "()") -> Term:
    """The same term, printed inside "()", "[]" or "{}"."""
    if style not in ("()", "[]", "{}"):
        raise UsageError(f"brackets are '()', '[]' or '{{}}', not {style!r}")
    return Term("bracket", (as_term(term),), style)


def _product_shape(left: Term, right: Term) -> Shape:
    if left.is_scalar or right.is_scalar:
        return right.shape if left.is_scalar else left.shape
    if left.shape[1] is not right.shape[0]:
        raise Misfit(f"the product does not fit: {described(left)} and {described(right)}")
    return left.shape[0], right.shape[1]


def _application_shape(argument: Term, data: Function) -> Shape:
    if argument.shape != data.parameter.shape:
        raise Misfit(f"the argument does not fit: {described(data.parameter)} and {described(argument)}")
    need_free_to_vary(data.parameter, data.body)
    return data.body.shape


def polynomial(name: str, **fields: Any) -> Operator:
    """An operator that binds nothing, and whose entries are polynomials in those of its arguments."""
    return Operator(name=name, binds=None, growth=Growth.POLYNOMIAL, continuous=True, **fields)


def _linear(name: str, shape: Any, linear: Any) -> Operator:
    return polynomial(name, shape=shape, exists=always, linear=linear, derivative=BY_LINEARITY, notation=OWN, sympy=OWN)


def constant_matrix(name: str, shape: Any) -> Operator:
    """An operator whose arguments are its sizes."""
    return polynomial(name, shape=shape, exists=at_least_one, linear=(), derivative=None, notation=OWN, sympy=OWN)


NUMBER = polynomial("number", shape=scalar, exists=always, linear=(), derivative=None, notation=OWN, sympy=OWN)
IDENTITY = constant_matrix("identity", lambda n: (need_size(n), need_size(n)))
ZEROS = constant_matrix("zeros", lambda m, n: (need_size(m), need_size(n)))
ADD = _linear("add", lambda A, B: need_alike(A, B, "a sum"), JOINTLY)
SUB = _linear("sub", lambda A, B: need_alike(A, B, "a sum"), JOINTLY)
NEG = _linear("neg", like_first, (0,))
MUL = _linear("mul", _product_shape, (0, 1))
TRANSPOSE = _linear("transpose", lambda A: A.shape[::-1], (0,))
BRACKET = _linear("bracket", like_first, (0,))  # its data is "()", "[]" or "{}"
TRACE = polynomial(
    "tr",
    shape=scalar_of_square("tr"),
    exists=always,
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=Named("tr", also=("Tr", "trace")),
    sympy="Trace",
)
DIV = Operator(
    name="div",
    shape=lambda A, s: need_scalar(s, "a divisor (write inv for a matrix)") and A.shape,
    exists=lambda A, s: [Ne(s, 0)],
    binds=None,
    linear=(0,),
    derivative=lambda d, A, s: (d(A) - A / s * d(s)) / s,
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=OWN,
    sympy=OWN,
)
INVERSE = Operator(
    name="inv",
    shape=lambda A: need_square(A, "inv"),
    exists=lambda A: [Invertible(A)],
    binds=None,
    linear=(),
    derivative=lambda d, A: -(inv(A) * d(A) * inv(A)),
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=OWN,
    sympy=OWN,
)
PSEUDO_INVERSE = Operator(
    name="pinv",
    shape=lambda A: A.shape[::-1],
    exists=always,
    binds=None,
    linear=(),
    derivative=None,
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=OWN,
    sympy=None,
)
# Its data is the `Function`, whose body is walked with it, and answers for its own existence and growth.
APPLY = Operator(
    name="apply",
    shape=_application_shape,
    exists=always,
    binds=None,
    linear=(),
    derivative=lambda d, argument, data: d.chain_rule(data, argument),
    growth=Growth.POLYNOMIAL,
    continuous=False,
    notation=OWN,
    sympy=OWN,
)

"""Terms as SymPy expressions, for taking a result back. SymPy evaluates as it goes, so the written form is lost.

Definitions are written out and random symbols stay random, so that SymPy's derivatives and moments see them.
"""

from collections.abc import Callable
from operator import add, mul, sub
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.sympy_border.declared import class_of, expression
from derive.sympy_border.derivatives import MatrixDerivative, derivative_in
from derive.sympy_border.scalars import as_matrix, as_number
from derive.sympy_border.symbols import named, symbol_to_sympy
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term, size_term, walk
from derive.terms.operators import as_index
from derive.terms.registry import BINDERS, DERIVATIVES, MOMENTS, OPERATORS
from derive.terms.shapes import block_rows
from derive.terms.substitute import Substitution, substitute
from derive.terms.variables import is_declared


def to_sympy(term: Term) -> Any:
    if term.fault:
        raise UsageError(term.fault)
    value = _Export()(term)
    if isinstance(value, MatrixDerivative):
        value = value.derivative if value.sympy_can_take_it else sympy.MatMul(value)
    return named(term, value) if isinstance(term, Symbol) and term.kind == "defined" else value


class _Export:
    def __init__(self) -> None:
        self._done: dict[Term, Any] = {}
        self._symbols: dict[str, Symbol] = {}
        self._unevaluated: set[Term] = set()

    def __call__(self, term: Term) -> Any:
        if term not in self._done:
            self._done[term] = self._convert(term)
        return self._done[term]

    def _convert(self, term: Term) -> Any:
        if isinstance(term, Symbol) and term.kind != "defined":
            if self._symbols.setdefault(term.name, term) is not term:
                raise UsageError(f"two different symbols are called {term.name}, and SymPy would take them for one")
            return symbol_to_sympy(term, *(self(size_term(size)) for size in term.shape))
        if not isinstance(term, Symbol) and OPERATORS[term.op].sympy is None:
            raise _no_form(term)
        parts = _parts(term)
        args = [self(part) for part in parts]
        if _is_left_as_it_is(term) or not self._unevaluated.isdisjoint(parts):
            self._unevaluated.add(term)
        if isinstance(term, Symbol):
            return args[0]
        if term.op in _OF_MATRICES and term in self._unevaluated and any(arg.is_Matrix for arg in args):
            return _OF_MATRICES[term.op](*args)
        kind = class_of(OPERATORS[term.op])
        try:
            return expression(kind, args) if kind else OWN_FORMS[term.op](term, *args)
        except (ValueError, IndexError) as problem:
            raise UsageError(f"SymPy cannot form {term}: {' '.join(str(problem).split())}") from None


def _parts(term: Term) -> tuple[Term, ...]:
    """What goes out before it does: its arguments, with the range of an index that it binds."""
    if isinstance(term, Symbol):
        return (term.body,)
    if term.op in BINDERS:
        index = as_index(term.args[1])
        return (*term.args, index.low, index.high)
    return (_applied(term),) if term.op == "apply" else term.args


def _is_left_as_it_is(term: Term) -> bool:
    """SymPy's matrix operators call `doit` on their operands. That can lose a mean, or give a class that has no
    operator here, as when the entrywise product of A and A becomes a power."""
    if isinstance(term, Symbol):
        return False
    declared_matrix = isinstance(OPERATORS[term.op].sympy, str) and not term.is_scalar
    return declared_matrix or term.op in MOMENTS | DERIVATIVES | BINDERS | {"entry"}


def _no_form(term: Term) -> UsageError:
    return UsageError(f"SymPy's matrix expressions have no form for {term}: try doc.simplest on it first")


def _applied(term: Term) -> Term:
    """The function's body at its argument, unless a sum, a derivative or a moment in it would take hold of that."""
    parameter, argument, body = term.data.parameter, term.args[0], _Applications({})(term.data.body)
    if argument is parameter:
        return body  # type: ignore[no-any-return]
    for node in walk(body, unfold=True):
        variable = node.args[1] if node.op in BINDERS | DERIVATIVES else None
        held = variable in argument.symbols or (node.op in MOMENTS and (argument.random or parameter.random))
        if variable is parameter or (held and parameter in node.symbols):
            raise _no_form(term)
    return substitute(body, {parameter: argument})  # type: ignore[no-any-return]


class _Applications(Substitution):
    """Writes out every use of a function, innermost first."""

    def _above(self, node: Node) -> Node:
        if isinstance(node, Term) and node.op == "apply":
            return _applied(node.with_args((self(node.args[0]),)))
        return super()._above(node)


def _alike(left: Any, right: Any) -> tuple[Any, Any]:
    return (left, right) if left.is_Matrix == right.is_Matrix else (as_number(left), as_number(right))


def _factors(left: Any, right: Any) -> tuple[Any, Any]:
    fit = left.is_Matrix and right.is_Matrix and left.cols == right.rows
    return (left, right) if fit else (as_number(left), as_number(right))


def _unevaluated_sum(left: Any, right: Any) -> Any:
    left, right = _alike(left, right)
    if not left.is_Matrix:
        return left + right
    return sympy.MatAdd(*sympy.MatAdd.make_args(left), *sympy.MatAdd.make_args(right))


def _unevaluated_product(left: Any, right: Any) -> Any:
    factors = [f for side in _factors(left, right) for f in sympy.MatMul.make_args(side)]
    number, matrices = sympy.Mul(*(f for f in factors if not f.is_Matrix)), [f for f in factors if f.is_Matrix]
    if not matrices:
        return number
    factors = matrices if number == 1 else [*sympy.Mul.make_args(number), *matrices]
    return sympy.MatMul(*factors) if len(factors) > 1 else factors[0]


def _unevaluated_power(base: Any, exponent: Any) -> Any:
    base, exponent = as_number(base), as_number(exponent)
    return sympy.MatPow(base, exponent) if base.is_Matrix else base**exponent


def _root(term: Term, value: Any) -> Any:
    power = value.exp if isinstance(value, sympy.MatPow) else sympy.S.One
    if not term.is_scalar and (power.is_even or not power.is_Rational):
        raise UsageError(f"SymPy would take {term} for a power of its matrix, which is wrong unless that is definite")
    return _unevaluated_power(value, sympy.S.Half)


def _norm(_: Term, value: Any) -> Any:
    return sympy.sqrt(sympy.Trace(sympy.MatMul(sympy.Transpose(value), value))) if value.is_Matrix else abs(value)


def _block(term: Term, *cells: Any) -> Any:
    if all(cell.is_scalar for cell in term.args):
        return sympy.ImmutableMatrix(len(term.data), term.data[0], list(map(as_number, cells)))
    blocks = map(as_matrix, cells)
    return sympy.BlockMatrix([[next(blocks) for _ in row] for row in block_rows(term)])


def _entry(term: Term, whole: Any, *positions: Any) -> Any:
    picks = {axis: position - origin for (axis, origin), position in zip(term.data, positions, strict=True)}
    if not term.is_scalar:
        raise _no_form(term)
    if any(position.is_negative for position in picks.values()):
        raise UsageError(f"{term} does not exist, and SymPy would count it from the end")
    return MatrixElement(as_matrix(whole), picks.get(0, 0), picks.get(1, 0))


def _over_index(term: Term, body: Any, variable: Any, low: Any, high: Any) -> Any:
    if not term.is_scalar:
        raise _no_form(term)
    if not as_index(term.args[1]).count.at_least(0):  # SymPy would count backwards where our range is empty
        high = sympy.Max(high, low - 1)
    return (sympy.Sum if term.op == "sum" else sympy.Product)(as_number(body), (variable, low, high))


def _moment(term: Term, *args: Any) -> Any:
    from sympy.stats import Covariance, Expectation, Variance

    if len(args) == 1:
        return Expectation(args[0]) if term.op == "mean" else Variance(args[0])
    return Covariance(*(map(as_matrix, args) if any(arg.is_Matrix for arg in args) else args))


def _derivative(term: Term, function: Any, variable: Any) -> Any:
    """SymPy gives the derivative of a column a row for each entry of the variable, and a Jacobian has a column."""
    if not is_declared(term.args[1]):
        raise _no_form(term)
    derivative = derivative_in(as_number(function), variable, 2 if term.op == "hessian" else 1)
    if term.is_scalar:
        return derivative
    rows, columns = (to_sympy(size_term(size)) for size in term.shape)
    if term.op == "jacobian" and not term.args[1].is_scalar:
        return sympy.Transpose(MatrixDerivative(derivative, columns, rows))
    return MatrixDerivative(derivative, rows, columns)


_OF_MATRICES: dict[str, Callable[..., Any]] = {
    "add": _unevaluated_sum,
    "sub": lambda a, b: _unevaluated_sum(a, _unevaluated_product(sympy.S.NegativeOne, b)),
    "neg": lambda a: _unevaluated_product(sympy.S.NegativeOne, a),
    "mul": _unevaluated_product,
    "div": lambda a, b: _unevaluated_product(a, 1 / as_number(b)),
    "power": _unevaluated_power,
    "transpose": sympy.Transpose,
    "inv": sympy.Inverse,
}
# One for each operator that is declared with `sympy=OWN`. It takes the term, and its arguments in SymPy.
OWN_FORMS: dict[str, Callable[..., Any]] = {
    "number": lambda term: sympy.Rational(term.data.numerator, term.data.denominator),
    "pi": lambda _: sympy.pi,
    "add": lambda _, a, b: add(*_alike(a, b)),
    "sub": lambda _, a, b: sub(*_alike(a, b)),
    "neg": lambda _, a: -a,
    "mul": lambda _, a, b: mul(*_factors(a, b)),
    "div": lambda _, a, b: a / as_number(b),
    "power": lambda _, a, b: as_number(a) ** as_number(b),
    "transpose": lambda _, a: a.T if a.is_Matrix else a,
    "inv": lambda _, a: a**-1,
    "sqrt": _root,
    "norm": _norm,
    "identity": lambda _, n: sympy.Identity(n),
    "ones": lambda _, n: sympy.OneMatrix(n, 1),
    "zeros": lambda _, n, m: sympy.ZeroMatrix(n, m),
    "block": _block,
    "entry": _entry,
    **dict.fromkeys(("apply", "bracket"), lambda _, a: a),
    **dict.fromkeys(("sum", "product"), _over_index),
    **dict.fromkeys(("mean", "var", "cov"), _moment),
    **dict.fromkeys(("grad", "hessian", "jacobian"), _derivative),
}

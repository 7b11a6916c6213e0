"""The logistic function, tanh and softmax, a diagonal, and a function at each entry or of several variables."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from derive.subjects.blocks.syntax import ones
from derive.subjects.hadamard.syntax import hadamard
from derive.subjects.powers.syntax import exp, log
from derive.subjects.roots.syntax import sqrt
from derive.subjects.sums.syntax import dots
from derive.terms.errors import UsageError
from derive.terms.functions import Multivariate, unpacked
from derive.terms.nodes import Function, Symbol, Term, as_term, number, size_term
from derive.terms.notation import Cases, Pattern
from derive.terms.operators import Differential, applied, at, polynomial
from derive.terms.registry import BY_LINEARITY, BY_RULE, Growth, Operator, always
from derive.terms.shapes import Misfit, described, like_first, need_column, need_square
from derive.terms.sizes import ONE, SCALAR, Shape, Size

__all__ = ["diagonal", "entrywise", "sigmoid", "softmax", "tanh"]


def sigmoid(scalar: Any) -> Term:
    """The logistic function, 1/(1 + exp(−s))."""
    return applied("sigmoid", scalar)


def tanh(scalar: Any) -> Term:
    """The hyperbolic tangent."""
    return applied("tanh", scalar)


def softmax(column: Any) -> Term:
    """The exponentials of the entries, scaled to add up to 1."""
    return applied("softmax", column)


def diagonal(matrix: Any) -> Term:
    """The diagonal of a square matrix, as a column."""
    return applied("main_diagonal", matrix)


OF_SCALARS = {"exp": exp, "log": log, "sqrt": sqrt, "sigmoid": sigmoid, "tanh": tanh}


def entrywise(function: Any, matrix: Any) -> Term:
    """The function of a scalar, at each entry."""
    if isinstance(function, Function):
        if isinstance(function, Multivariate) or not (function.parameter.is_scalar and function.body.is_scalar):
            raise UsageError(f"entrywise takes a function from one scalar to a scalar, and {function.name} is not one")
        return applied("mapped", matrix, function(1))
    name = next((name for name, each in OF_SCALARS.items() if each is function), None)
    if name is None:
        raise UsageError(f"entrywise takes first one of {', '.join(OF_SCALARS)}, or a function from doc.function")
    return Term("entrywise", (as_term(matrix),), name)


@lru_cache(maxsize=256)
def _along(length: Size, axis: int) -> Symbol:
    return Symbol("ij"[axis], "index", bounds=(number(1), size_term(length)))


def at_each_entry(function: Callable[[Term], Term], matrix: Term) -> Term:
    """The matrix with the general entry f(Aᵢⱼ)."""
    indices = {axis: _along(length, axis) for axis, length in enumerate(matrix.shape) if length is not ONE}
    if not indices:
        return function(matrix)
    entry = Term("entry", (matrix, *indices.values()), tuple((axis, 1) for axis in indices))
    return dots(function(entry), indices.get(0), indices.get(1))


def diagonal_entries(matrix: Term) -> Term:
    index = _along(matrix.shape[0], 0)
    return dots(Term("entry", (matrix, index, index), ((0, 1), (1, 1))), index)


def sum_of_entries(column: Term) -> Term:
    return ones(size_term(column.shape[0])).T * column


def _of_scalar(name: str) -> Callable[[Term], Shape]:
    def shape(argument: Term) -> Shape:
        if not argument.is_scalar:
            raise Misfit(f"{name} takes a scalar, and {described(argument)}: write entrywise({name}, ...)")
        return SCALAR

    return shape


def _mapped_shape(matrix: Term, sample: Term) -> Shape:
    if sample.op != "apply" or not (sample.is_scalar and sample.args[0].is_scalar):
        raise Misfit("entrywise takes a function from one scalar to a scalar")
    return matrix.shape


def _call_shape(sample: Term, *points: Term) -> Shape:
    parameters, formula = unpacked(sample, len(points))
    if len(parameters) != len(points):
        raise Misfit("a function needs one argument for each of its variables")
    for parameter, point in zip(parameters, points, strict=True):
        if parameter.shape != point.shape:
            raise Misfit(f"the argument does not fit: {described(parameter)} and {described(point)}")
    return formula.shape


def one_at_a_time(sample: Term, *points: Term) -> Term:
    """The value of a function of several variables. Each gets a new name first, since the points may mention them."""
    parameters, term = unpacked(sample, len(points))
    renamed = [parameter.twin() for parameter in parameters]
    for variable, value in zip([*parameters, *renamed], [*renamed, *points], strict=True):
        term = at(term, variable, value)
    return term


def _softmax_rule(d: Differential, column: Term) -> Term:
    shares = softmax(column)
    return hadamard(shares, d(column)) - shares * (shares.T * d(column))


def _read_tanh(argument: Any) -> Term:
    """Notes write the same for the function at each entry, so that is no misfit."""
    if not as_term(argument).is_scalar:
        raise UsageError("tanh of a vector or matrix has no one meaning")
    return tanh(argument)


def _is_square(matrix: Term, *_: Term) -> bool:
    """Then f(A) would be read as the function of the matrix, such as its exponential."""
    return matrix.shape[0] is matrix.shape[1] and not matrix.is_scalar


def _entrywise_patterns(name: str, tex: str, instead: str | None = None) -> list[Pattern]:
    def pattern(mark: str, when: Callable[[Term], bool]) -> Pattern:
        return Pattern(
            f"{tex}{mark}(#1)",
            read=None,
            parts=lambda matrix, data: [matrix],
            when=lambda matrix, data: data == name and when(matrix),
            instead=instead and f"{instead}{mark}(#1)",
        )

    return [pattern(r"^{\circ}", _is_square), pattern("", lambda _: True)]


def _mapped_pattern(tex: str, when: Callable[[Term, Term], bool]) -> Pattern:
    return Pattern(tex, read=None, parts=lambda matrix, sample: [sample.data, matrix], when=when)


SIGMOID = Operator(
    name="sigmoid",
    shape=_of_scalar("sigmoid"),
    exists=always,
    binds=None,
    linear=(),
    derivative=lambda d, s: sigmoid(s) * (1 - sigmoid(s)) * d(s),
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    continuous=True,
    notation=Pattern(r"\sigma(#1)", read=None, instead=r"\operatorname{sigmoid}(#1)"),
    sympy=None,
)
TANH = Operator(
    name="tanh",
    shape=_of_scalar("tanh"),
    exists=always,
    binds=None,
    linear=(),
    derivative=lambda d, s: (1 - tanh(s) ** 2) * d(s),
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    continuous=True,
    notation=Pattern(r"\operatorname{tanh}(#1)", read=_read_tanh, also=(r"\tanh(#1)",)),
    sympy="tanh",
)
SOFTMAX = Operator(
    name="softmax",
    shape=lambda v: (need_column(v, "softmax"), ONE),
    exists=always,
    binds=None,
    linear=(),
    derivative=_softmax_rule,
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    continuous=True,
    notation=Pattern(r"\operatorname{softmax}(#1)", read=softmax),
    sympy=None,
)
MAIN_DIAGONAL = polynomial(
    "main_diagonal",
    shape=lambda A: (need_square(A, "diagonal (write diag for the matrix made from a column)")[0], ONE),
    exists=always,
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=Pattern(r"\operatorname{diagonal}(#1)", read=diagonal),
    sympy=None,
)
# Its data is the name of the function.
ENTRYWISE = Operator(
    name="entrywise",
    shape=like_first,
    exists=BY_RULE,
    binds=None,
    linear=(),
    derivative=lambda d, A, data: d(at_each_entry(OF_SCALARS[data], A)),
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=Cases(
        *_entrywise_patterns("sigmoid", r"\sigma", r"\operatorname{sigmoid}"),
        *_entrywise_patterns("tanh", r"\operatorname{tanh}"),
        *(pattern for name in ("exp", "log") for pattern in _entrywise_patterns(name, rf"\name{{{name}}}")),
        otherwise=Pattern(r"#1^{\circ 1/2}", read=None, parts=lambda matrix, data: [matrix]),
    ),
    sympy=None,
)
# The same for a function of the handout. Its second argument, f(1), carries the function and is never worked out.
MAPPED = Operator(
    name="mapped",
    shape=_mapped_shape,
    exists=BY_RULE,
    binds=None,
    linear=(),
    derivative=lambda d, A, sample: d(at_each_entry(sample.data, A)),
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=Cases(
        _mapped_pattern(r"#1^{\circ}(#2)", lambda A, sample: bool(sample.data.name) and _is_square(A)),
        _mapped_pattern("#1(#2)", lambda A, sample: bool(sample.data.name)),
        otherwise=Pattern(
            r"(#1 \mapsto #2)^{\circ}(#3)",
            read=None,
            parts=lambda A, sample: [sample.data.parameter, sample.data.body, A],
        ),
    ),
    sympy=None,
)
# A function of several variables, at its later arguments. The first, f(0, …, 0), carries it and is never worked out.
CALL = Operator(
    name="call",
    shape=_call_shape,
    exists=BY_RULE,
    binds=None,
    linear=(),
    derivative=lambda d, sample, *points: d(one_at_a_time(sample, *points)),
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=Cases(
        Pattern(
            "#1(#2...)",
            read=None,
            parts=lambda sample, *points: [sample.data, points],
            when=lambda sample, *_: sample.data.name,
        ),
        otherwise=Pattern(
            r"((#1...) \mapsto #2)(#3...)",
            read=None,
            parts=lambda sample, *points: [*unpacked(sample, len(points)), points],
        ),
    ),
    sympy=None,
)

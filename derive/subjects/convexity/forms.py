"""What the written form of a term says of its curvature. This is trusted, as the rules are."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from derive.subjects.calculus.differentials import rough_operands
from derive.terms.nodes import Symbol, Term, unwrapped, walk
from derive.terms.operators import at
from derive.terms.registry import JOINTLY, OPERATORS


class Part(NamedTuple):
    """The term must be convex (1) or concave (−1); or with `is_sign`, at least 0 (1) or at most 0 (−1)."""

    term: Term
    sign: int
    is_sign: bool = False


def is_affine(term: Term, variable: Symbol) -> bool:
    term = unwrapped(term)
    if term is variable or variable not in term.symbols:
        return True
    if term.op == "apply":
        return _composes_affinely(term, variable) and is_affine(term.data.body, term.data.parameter)
    linear, moving = OPERATORS[term.op].linear, [k for k, arg in enumerate(term.args) if variable in arg.symbols]
    fits = linear is JOINTLY or (len(moving) == 1 and moving[0] in linear)
    return fits and all(is_affine(term.args[k], variable) for k in moving)


def _composes_affinely(application: Term, variable: Symbol) -> bool:
    """Whether the variable comes in only through the argument, which is affine in it."""
    function = application.data
    return variable not in function.body.symbols - {function.parameter} and is_affine(application.args[0], variable)


def is_polynomial(term: Term, variable: Symbol) -> bool:
    has_function = any(node.op == "apply" for node in walk(term, unfold=True))
    return not has_function and all(variable not in arg.symbols for _, arg in rough_operands(term))


def has_corner(term: Term, *, roots: bool) -> bool:
    """Whether a second derivative is likely not to exist somewhere. It only chooses the way."""
    ops = ("norm", "sqrt", "power") if roots else ("norm",)
    corners = (arg for op, arg in rough_operands(term) if op in ops or (op == "sqrt" and _quadratic_form(arg)))
    return any(arg.symbols for arg in corners)


def composition(term: Term, sign: int, variable: Symbol, sign_of: Callable[[Term], int]) -> list[Part] | None:
    """What is enough for a scalar that exists on a convex set to have this curvature there."""
    op, args = term.op, term.args
    if op in ("add", "sub"):
        return [Part(args[0], sign), Part(args[1], sign if op == "add" else -sign)]
    if op in ("neg", "sum", "sum_where"):
        return [Part(args[0], -sign if op == "neg" else sign)]
    if op in ("mul", "div") and args[0].is_scalar:
        inner, scale = args if variable not in args[1].symbols or op == "div" else args[::-1]
        if variable in scale.symbols:
            return None
        own = sign_of(scale)
        return [Part(scale, own, is_sign=True), Part(inner, sign * own)]
    if op == "apply" and _composes_affinely(term, variable):
        return _inside_function(term, sign, variable, sign_of)
    return _outer_function(term, sign, variable)


def _inside_function(term: Term, sign: int, variable: Symbol, sign_of: Callable[[Term], int]) -> list[Part] | None:
    function, argument = term.data, term.args[0]
    parts = composition(unwrapped(function.body), sign, function.parameter, sign_of)
    if parts is None or any(not argument.symbols.isdisjoint(part.term.indices) for part in parts):
        return None
    return [part._replace(term=at(part.term, function.parameter, argument)) for part in parts]


def _quadratic_form(term: Term) -> tuple[tuple[Term, ...], Term] | None:
    """S and u, if it is written u'Su; or u alone, if u'u."""
    if (term := unwrapped(term)).op != "mul":
        return None
    left, column = term.args
    if left is column.T:
        return (), column
    return (left.args[1:], column) if left.op == "mul" and left.args[0] is column.T else None


def _outer_function(term: Term, sign: int, variable: Symbol) -> list[Part] | None:
    op, inner = term.op, term.args[0]
    if op == "norm":
        return [] if sign > 0 and is_affine(inner, variable) else None
    if op == "sqrt" and sign > 0 and (form := _quadratic_form(inner)):
        middle, column = form
        is_norm = is_affine(column, variable) and all(variable not in matrix.symbols for matrix in middle)
        return [Part(matrix, 1, is_sign=True) for matrix in middle] if is_norm else None
    if op == "power" and term.args[1].op == "number" and (exponent := term.args[1].data) > 0:
        if exponent < 1:
            return [Part(inner, -1)] if sign < 0 else None
        return [Part(inner, 1, is_sign=True), Part(inner, 1)] if sign > 0 else None
    return [Part(inner, sign)] if (op, sign) in (("exp", 1), ("log", -1), ("sqrt", -1)) else None

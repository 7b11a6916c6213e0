"""Gradients, Jacobians and Hessians, and optima."""

from collections.abc import Callable
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Term, need_free_to_vary
from derive.terms.notation import OWN
from derive.terms.operators import applied, as_variable
from derive.terms.registry import BY_LINEARITY, BY_RULE, Growth, Operator, Predicate, unchecked
from derive.terms.shapes import need_column, need_scalar
from derive.terms.sizes import Shape
from derive.terms.statements import All, Ge, Gt, Le, Statement

__all__ = ["Maximises", "Minimises", "grad", "hessian", "jacobian"]


def grad(function: Any, variable: Any) -> Term:
    """The gradient, in the shape of the variable."""
    return applied("grad", function, as_variable(variable))


def hessian(function: Any, variable: Any) -> Term:
    """The matrix of second derivatives."""
    return applied("hessian", function, as_variable(variable))


def jacobian(column: Any, variable: Any) -> Term:
    """The derivative of a column, with a row for each of its entries."""
    return applied("jacobian", column, as_variable(variable))


def _optimum(op: str, point: Any, function: Any) -> Statement:
    if not isinstance(function, Function) or not function.body.is_scalar:
        raise UsageError("the second argument is a scalar function from doc.function, such as RSS rather than RSS(b)")
    return Statement(op, (function(point),))


def Minimises(point: Any, function: Any) -> Statement:
    """The function is nowhere smaller than at this point."""
    return _optimum("minimises", point, function)


def Maximises(point: Any, function: Any) -> Statement:
    """The function is nowhere larger than at this point."""
    return _optimum("maximises", point, function)


def _gradient_shape(function: Term, variable: Term) -> Shape:
    need_scalar(function, "the function in grad (write jacobian for a column)")
    return variable.shape


def _hessian_shape(function: Term, variable: Term) -> Shape:
    need_scalar(function, "the function in hessian (write jacobian for a column)")
    return need_column(variable, "hessian"), variable.shape[0]


def _jacobian_shape(function: Term, variable: Term) -> Shape:
    return need_column(function, "jacobian"), need_column(variable, "jacobian")


def _derivative(name: str, shape: Callable[[Term, Term], Shape]) -> Operator:
    def checked(function: Term, variable: Term) -> Shape:
        found = shape(function, variable)
        need_free_to_vary(variable, function)
        return found

    return Operator(
        name=name,
        shape=checked,
        exists=BY_RULE,
        binds="variable",
        linear=(0,),
        derivative=BY_LINEARITY,
        growth=Growth.POLYNOMIAL,
        continuous=False,
        notation=OWN,
        sympy=OWN,
    )


def _extreme(name: str, compared: Callable[[Term, Term], Statement]) -> Predicate:
    """Its argument is the function applied to the best point."""

    def meaning(best: Term) -> Statement:
        # What holds almost surely at every random point holds almost surely at all points at once.
        other = best.data.parameter.twin("random" if best.random else "constant")
        everywhere = Statement("every", (other, compared(best, best.data(other))), ())
        return All(Gt(best.args[0], 0), everywhere) if other.positive else everywhere

    return Predicate(name=name, fits=unchecked, of_laws=False, closed=False, meaning=meaning, notation=OWN)


GRADIENT = _derivative("grad", _gradient_shape)
HESSIAN = _derivative("hessian", _hessian_shape)
JACOBIAN = _derivative("jacobian", _jacobian_shape)
MINIMISES = _extreme("minimises", Le)
MAXIMISES = _extreme("maximises", Ge)

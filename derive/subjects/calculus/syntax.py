"""Gradients, Jacobians and Hessians, and optima."""

from collections.abc import Callable, Iterator
from typing import Any

from derive.subjects.calculus.domains import (
    at_point,
    conditions,
    membership,
    need_function,
    restricted,
    scalar_function,
    variable_of,
    wherever,
)
from derive.terms.nodes import Term, need_free_to_vary
from derive.terms.notation import OWN, Cases, Pattern
from derive.terms.operators import applied
from derive.terms.registry import BY_LINEARITY, BY_RULE, Growth, Operator, Predicate
from derive.terms.shapes import Misfit, need_column, need_scalar
from derive.terms.sizes import Shape
from derive.terms.statements import All, Ge, Gt, Le, Statement
from derive.terms.variables import as_part, in_new_symbol, is_declared

__all__ = ["Maximises", "Minimises", "grad", "hessian", "jacobian"]


def grad(function: Any, variable: Any) -> Term:
    """The gradient, in the shape of the variable."""
    return applied("grad", function, as_part(variable))


def hessian(function: Any, variable: Any) -> Term:
    """The matrix of second derivatives."""
    return applied("hessian", function, as_part(variable))


def jacobian(column: Any, variable: Any) -> Term:
    """The derivative of a column, with a row for each of its entries."""
    return applied("jacobian", column, as_part(variable))


def Minimises(point: Any, function: Any, *, subject_to: Any = None) -> Statement:
    """The function is nowhere smaller than at this point, among those that meet the constraint, as it must."""
    return restricted("minimises", scalar_function(function)(point), subject_to)


def Maximises(point: Any, function: Any, *, subject_to: Any = None) -> Statement:
    """The function is nowhere larger than at this point, among those that meet the constraint, as it must."""
    return restricted("maximises", scalar_function(function)(point), subject_to)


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
        if is_declared(variable):
            need_free_to_vary(variable, function)
        elif fault := in_new_symbol(name, function, variable).fault:
            raise Misfit(fault)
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
    """Its arguments are the function applied to the best point, and any constraint on the function's variable."""

    def meaning(best: Term, *constraint: Statement) -> Statement:
        variable, point = best.data.parameter, best.args[0]
        # What holds almost surely at every random point holds almost surely at all points at once.
        other = variable.twin("random" if any(each.random for each in (best, *constraint)) else "constant")
        inside = conditions(constraint, variable)
        feasible = [Gt(point, 0)] * variable.positive + list(membership(constraint, variable, point))
        if not constraint:
            return All(*feasible, Statement("every", (other, compared(best, best.data(other))), ()))
        own = other.twin()
        optimal = wherever([at_point(each, variable, own) for each in inside], compared(best, best.data(own)))
        return Statement("every", (other, All(*feasible, optimal)), ((own, other),))

    notation = Cases(*_subject_to(name), otherwise=OWN)
    return Predicate(name=name, fits=need_function, of_laws=False, closed=False, meaning=meaning, notation=notation)


def _subject_to(verb: str) -> Iterator[Pattern]:
    start, end = rf"#1 \text{{ {verb} }} #2", r"\text{ subject to } #3"
    yield Pattern(
        rf"{start} \text{{ over all }} #4 {end}",
        read=None,
        parts=lambda best, rest: [best.args[0], best.data.body, rest, variable_of(best.data)],
        when=lambda best, *rest: rest and not best.data.name,
    )
    for words, positive in ((r"\text{ on the positive numbers}", True), ("", False)):
        yield Pattern(
            f"{start} {words} {end}",
            read=None,
            parts=lambda best, rest: [best.args[0], best.data, rest],
            when=lambda best, *rest, positive=positive: rest and best.data.parameter.positive == positive,
        )


GRADIENT = _derivative("grad", _gradient_shape)
HESSIAN = _derivative("hessian", _hessian_shape)
JACOBIAN = _derivative("jacobian", _jacobian_shape)
MINIMISES = _extreme("minimises", Le)
MAXIMISES = _extreme("maximises", Ge)

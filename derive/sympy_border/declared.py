"""Operators that cross by their declaration alone: its `sympy` field names a class that takes the same arguments.

A function such as `log` takes numbers. Any other class, such as `Trace`, takes matrices.
"""

from collections.abc import Sequence
from functools import reduce
from inspect import Parameter, signature
from typing import Any

import sympy
from sympy.core.function import Application

from derive.sympy_border.scalars import as_matrix, as_number
from derive.terms.nodes import Term
from derive.terms.registry import OPERATORS, Operator


def class_of(operator: Operator) -> Any:
    """None unless its declaration names one."""
    if not isinstance(operator.sympy, str):
        return None
    kind = getattr(sympy, operator.sympy, None)
    if not isinstance(kind, type):
        raise TypeError(f"{operator.name} is declared as SymPy's {operator.sympy}, and no expression has that class")
    return kind


def operator_of(kind: type) -> Operator | None:
    named = (operator for operator in OPERATORS.values() if operator.sympy == kind.__name__)
    return next((operator for operator in named if class_of(operator) is kind), None)


def arity(operator: Operator) -> int:
    """The number of arguments that its shape is computed from."""
    parameters = signature(operator.shape).parameters.values()
    return sum(each.kind is Parameter.POSITIONAL_OR_KEYWORD for each in parameters)


def expression(kind: Any, args: Sequence[Any]) -> Any:
    if issubclass(kind, Application):
        return kind(*map(as_number, args))
    value = kind(*map(as_matrix, args))
    return value if any(arg.is_Matrix for arg in args) else as_number(value.doit(deep=False))


def term_of(operator: Operator, args: Sequence[Term]) -> Term | None:
    """None if SymPy's class has taken an argument that the operator does not, as the base of a logarithm."""
    if arity(operator) == 2 and _takes_any_number(class_of(operator)):
        return reduce(lambda left, right: Term(operator.name, (left, right)), args)
    return Term(operator.name, tuple(args)) if len(args) == arity(operator) else None


def _takes_any_number(kind: Any) -> bool:
    if issubclass(kind, Application):
        return kind.nargs is sympy.S.Naturals0
    return any(each.kind is Parameter.VAR_POSITIONAL for each in signature(kind.__new__).parameters.values())

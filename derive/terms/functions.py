"""Functions of the handout other than a term in one variable: unknown ones, and those of several variables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace
from derive.terms.nodes import Function, Symbol, Term, as_term, fitted, number, unnamed_function
from derive.terms.sizes import ONE, Size


class Unknown(Symbol):
    """What stands for a smooth function among the symbols of a term. It occurs only under the operator `smooth`.

    Its shape is that of the coefficients of a cubic, which is what the refuter tries for it.
    """

    __slots__ = ("function",)
    function: Smooth


class Smooth(Function):
    """An unknown function of a column, with every derivative everywhere."""

    def __init__(
        self, name: str, inputs: Size, outputs: Size, tex: str | None, meaning: str | None, home: Namespace
    ) -> None:
        self.unknown = Unknown(name, "constant", (outputs, inputs * inputs + inputs * 2 + 1), tex=tex, home=home)
        self.unknown.function, self.unknown.meaning = self, meaning
        self.lengths = inputs, outputs
        parameter = Symbol("v", "constant", (inputs, ONE), home=home)
        super().__init__(name, parameter, Term("smooth", (self.unknown, parameter)), tex, meaning)


class Multivariate(Function):
    """`formula` as a function of several symbols. Its body is the formula with all but the first of them at 0."""

    def __init__(
        self, name: str, parameters: Sequence[Symbol], formula: Term, tex: str | None, meaning: str | None
    ) -> None:
        self.parameters, self.formula = tuple(parameters), formula
        body = formula
        for parameter in reversed(parameters[1:]):
            body = unnamed_function(parameter, body)(0)
        super().__init__(name, parameters[0], body, tex, meaning)

    def __call__(self, *arguments: Any) -> Term:
        if len(arguments) != len(self.parameters):
            raise UsageError(f"{self.name} takes {len(self.parameters)} arguments, and is given {len(arguments)}")
        points = (fitted(as_term(each), p.shape) for each, p in zip(arguments, self.parameters, strict=True))
        return Term("call", (Term("apply", (fitted(number(0), self.parameter.shape),), self), *points))


def unpacked(sample: Term, count: int) -> tuple[list[Symbol], Term]:
    """The variables and the formula of a function of this many, from its value at 0."""
    parameters: list[Symbol] = []
    while len(parameters) < count and sample.op == "apply":
        parameters.append(sample.data.parameter)
        sample = sample.data.body
    return parameters, sample


def definition_of(function: Function) -> tuple[Term, Term]:
    """Its two sides."""
    if isinstance(function, Multivariate):
        return function(*function.parameters), function.formula
    return function(function.parameter), function.body

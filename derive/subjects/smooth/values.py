"""An unknown function on an instance: a cubic, whose coefficients are the value of its symbol."""

from __future__ import annotations

from math import prod

from derive.refute import describe
from derive.refute.evaluate import Degree, OperatorValue, of_arguments
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import Atom
from derive.refute.numbers.ring import Matrix
from derive.refute.risks import never
from derive.terms.functions import Unknown
from derive.terms.nodes import Symbol


def _cubic(coefficients: Matrix, point: Matrix, *steps: Matrix) -> Matrix:
    if steps:
        direction = scalars.Direction()
        moved = [[scalars.Dual(direction, x, slope)] for [x], [slope] in zip(point, steps[0], strict=True)]
        return [[direction.split(x)[1]] for [x] in _cubic(coefficients, moved, *steps[1:])]
    xs = matrices.entries(point)
    monomials = [1, *xs, *(x * y for x in xs for y in xs), *(prod([x] * 3) for x in xs)]
    return matrices.product(coefficients, [[each] for each in monomials])


def _shown(unknown: Symbol, coefficients: Matrix) -> str:
    length = next(p for p in range(1, len(coefficients[0])) if (p + 1) ** 2 == len(coefficients[0]))
    atoms = [Atom("free") for _ in range(length)]
    names = {atom: "t" + describe.subscript(k) * (length > 1) for k, atom in enumerate(atoms, 1)}
    formula = _cubic(coefficients, [[atom.poly] for atom in atoms])
    return f"{unknown}(t) = {describe.show_matrix(formula, len(formula) == 1, names)}"


OperatorValue(name="smooth", value=of_arguments(_cubic), degree=Degree.POLYNOMIAL, may_not_exist=never)
describe.SETTINGS[Unknown] = _shown

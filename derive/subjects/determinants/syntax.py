"""The determinant."""

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import Named
from derive.terms.operators import applied, inv, polynomial, tr
from derive.terms.registry import always
from derive.terms.shapes import scalar_of_square

__all__ = ["det"]


def det(matrix: Any) -> Term:
    """The determinant."""
    return applied("det", matrix)


DETERMINANT = polynomial(
    "det",
    shape=scalar_of_square("det"),
    exists=always,
    linear=(),
    derivative=lambda d, A: det(A) * tr(inv(A) * d(A)),
    notation=Named("det", r"\det"),
    sympy="Determinant",
)

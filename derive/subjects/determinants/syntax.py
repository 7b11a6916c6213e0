"""The determinant and the adjugate."""

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import Named
from derive.terms.operators import applied, inv, polynomial, tr
from derive.terms.registry import always
from derive.terms.shapes import need_square, scalar_of_square

__all__ = ["adjugate", "det"]


def det(matrix: Any) -> Term:
    """The determinant."""
    return applied("det", matrix)


def adjugate(matrix: Any) -> Term:
    """The transpose of the matrix of cofactors."""
    return applied("adjugate", matrix)


DETERMINANT = polynomial(
    "det",
    shape=scalar_of_square("det"),
    exists=always,
    linear=(),
    derivative=lambda d, A: tr(adjugate(A) * d(A)),
    notation=Named("det", r"\det"),
    sympy="Determinant",
)
ADJUGATE = polynomial(
    "adjugate",
    shape=lambda A: need_square(A, "adjugate"),
    exists=always,
    linear=(),
    derivative=lambda d, A: d(det(A) * inv(A)),
    notation=Named("adj"),
    sympy=None,
)

"""The Kronecker product, and vec."""

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import Infix, Named
from derive.terms.operators import applied, polynomial
from derive.terms.registry import BY_LINEARITY, always
from derive.terms.sizes import ONE

__all__ = ["kron", "vec"]


def kron(left: Any, right: Any) -> Term:
    """The Kronecker product."""
    return applied("kron", left, right)


def vec(matrix: Any) -> Term:
    """The columns, stacked."""
    return applied("vec", matrix)


KRON = polynomial(
    "kron",
    shape=lambda A, B: (A.shape[0] * B.shape[0], A.shape[1] * B.shape[1]),
    exists=always,
    linear=(0, 1),
    derivative=BY_LINEARITY,
    notation=Infix("⊗", r"\otimes"),
    sympy="KroneckerProduct",
)
VEC = polynomial(
    "vec",
    shape=lambda A: (A.shape[0] * A.shape[1], ONE),
    exists=always,
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=Named("vec"),
    sympy=None,
)

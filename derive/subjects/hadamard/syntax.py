"""The entrywise product."""

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import Infix
from derive.terms.operators import applied, polynomial
from derive.terms.registry import BY_LINEARITY, always
from derive.terms.shapes import need_alike

__all__ = ["hadamard"]


def hadamard(left: Any, right: Any) -> Term:
    """The entrywise product of two terms of one shape."""
    return applied("hadamard", left, right)


HADAMARD = polynomial(
    "hadamard",
    shape=lambda A, B: need_alike(A, B, "an entrywise product"),
    exists=always,
    linear=(0, 1),
    derivative=BY_LINEARITY,
    notation=Infix("⊙", r"\odot", also=(r"\circ", "∘")),
    sympy="HadamardProduct",
)

"""The commutation matrix."""

from __future__ import annotations

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import Pattern
from derive.terms.operators import applied, at_least_one, polynomial
from derive.terms.shapes import need_size

__all__ = ["commutation"]


def commutation(rows: Any, columns: Any) -> Term:
    """The matrix that takes vec(A) to vec(A.T), for an A of this shape."""
    return applied("commutation", rows, columns)


COMMUTATION = polynomial(
    "commutation",
    shape=lambda m, n: (need_size(m) * need_size(n),) * 2,
    exists=at_least_one,
    linear=(),
    derivative=None,
    notation=Pattern("K_{#1, #2}", read=None, instead=r"\operatorname{commutation}(#1, #2)"),
    sympy=None,
)

"""The rank."""

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import Named
from derive.terms.operators import applied
from derive.terms.registry import Growth, Operator, always
from derive.terms.shapes import scalar

__all__ = ["rank"]


def rank(matrix: Any) -> Term:
    """The rank."""
    return applied("rank", matrix)


RANK = Operator(
    name="rank",
    shape=scalar,
    exists=always,
    binds=None,
    linear=(),
    derivative=None,
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    continuous=False,
    notation=Named("rank", also=("rk", "Rank")),
    sympy=None,
)

"""Stacks of blocks. `terms/families.py` declares the members themselves."""

from typing import Any

from derive.subjects.sums.syntax import dots
from derive.terms.nodes import Symbol, Term, as_term, size_term
from derive.terms.notation import OWN
from derive.terms.operators import as_index, at_least_one
from derive.terms.registry import BY_LINEARITY, Growth, Operator
from derive.terms.shapes import Misfit, described
from derive.terms.size_atoms import total_size
from derive.terms.sizes import ONE, Shape, Size

__all__ = ["block_diagonal", "stack"]


def stack(term: Any, index: Any) -> Term:
    """The terms one below another."""
    general = as_term(term)
    return dots(general, index) if general.shape[0] is ONE else Term("stacked", (general, as_index(index)))


def block_diagonal(term: Any, index: Any) -> Term:
    """The terms down the diagonal, with zeros elsewhere."""
    return Term("block_diagonal", (as_term(term), as_index(index)))


def _end_to_end(length: Size, index: Symbol) -> Size:
    total = total_size(length, index) if index in length.symbols else length * index.count
    if total is None:
        raise Misfit(f"blocks of different sizes need a range that is never empty, and that of {index} may be")
    return total


def _stacked_shape(general: Term, index: Symbol) -> Shape:
    if index in general.shape[1].symbols:
        raise Misfit(f"terms one below another need equal widths, and {described(general)}")
    return _end_to_end(general.shape[0], index), general.shape[1]


def _of_blocks(name: str, shape: Any) -> Operator:
    return Operator(
        name=name,
        shape=shape,
        exists=lambda general, index: at_least_one(size_term(index.count)),
        binds="index",
        linear=(0,),
        derivative=BY_LINEARITY,
        growth=Growth.POLYNOMIAL,
        continuous=True,
        notation=OWN,
        sympy=None,
    )


STACKED = _of_blocks("stacked", _stacked_shape)
BLOCK_DIAGONAL = _of_blocks(
    "block_diagonal",
    lambda general, index: (_end_to_end(general.shape[0], index), _end_to_end(general.shape[1], index)),
)

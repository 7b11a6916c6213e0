"""Unknown functions that have every derivative. `doc.smooth` declares one."""

from __future__ import annotations

from typing import Any

from derive.terms.functions import Unknown
from derive.terms.nodes import Term
from derive.terms.notation import Cases, Pattern
from derive.terms.operators import Differential
from derive.terms.registry import Growth, Operator, always
from derive.terms.shapes import Misfit
from derive.terms.sizes import ONE, Shape

__all__: list[str] = []


def _shape(unknown: Term, *columns: Term) -> Shape:
    if not isinstance(unknown, Unknown) or any(each.shape != (unknown.function.lengths[0], ONE) for each in columns):
        raise Misfit("a smooth function takes a column of the length that it was declared with")
    return unknown.shape[0], ONE


def _next_differential(d: Differential, unknown: Term, point: Term, *steps: Term) -> Term:
    total = Term("smooth", (unknown, point, *steps, d(point)))
    for place, step in enumerate(steps):
        if d.varies(step):
            total += Term("smooth", (unknown, point, *steps[:place], d(step), *steps[place + 1 :]))
    return total


def _parts(unknown: Any, point: Term, *steps: Term) -> list[Any]:
    return [unknown.function, point, steps] if steps else [unknown.function, point]


# The function at a point. With k more arguments, its differential of order k there, along those.
SMOOTH = Operator(
    name="smooth",
    shape=_shape,
    exists=always,
    binds=None,
    linear=(),
    derivative=_next_differential,
    growth=Growth.UNBOUNDED,
    continuous=True,
    notation=Cases(
        Pattern("#1(#2)", read=None, parts=_parts, when=lambda *args: len(args) == 2),
        otherwise=Pattern(r"\mathrm{D} #1(#2)[#3...]", read=None, parts=_parts),
    ),
    sympy=None,
)

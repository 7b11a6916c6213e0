"""Showing that a reduced polynomial is 0, when reduction alone has not."""

from collections.abc import Callable

from derive.kernel.facts import Fact, transposed
from derive.kernel.polynomials import Poly
from derive.search.base import Search
from derive.search.hooks import EQUALITY
from derive.search.quotients import cleared, restored
from derive.search.zeros import nothing


def zero(s: Search, poly: Poly) -> Fact | None:
    numerator, steps = cleared(s, poly)
    fact = nothing(poly.shape) if not numerator else None
    if fact is None and numerator.number is None and s.effort:
        fact = EQUALITY.first(s, numerator)
    return fact and restored(s, fact, steps)


def either_way(s: Search, poly: Poly, way: Callable[[Search, Poly], Fact | None]) -> Fact | None:
    if (fact := way(s, poly)) or poly == poly.T:
        return fact
    return (fact := way(s, poly.T)) and transposed(fact)

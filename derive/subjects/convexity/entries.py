"""Signs that follow from bounds on each entry of a column, as a constraint gives them."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.letters import is_generic
from derive.kernel.polynomials import Letter, Poly
from derive.search.base import Search
from derive.search.inference import plus, times
from derive.subjects.blocks.rules import unit_at
from derive.subjects.coefficients.rules import gradient, is_polynomial_in
from derive.subjects.order.signs import SIGN
from derive.subjects.sums.rules import summed
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE


def _bounds(s: Search, column: Letter) -> Iterator[tuple[Fact, Symbol, int]]:
    """Each known sign of ±wᵢ + c, for all i."""
    for poly, (fact, _) in list(s.known.signs.items()):
        if poly.is_scalar and len(poly.points) == 1 and column in poly.letters and is_polynomial_in(poly, column):
            (point,) = poly.points
            slope = gradient(poly, column)
            if is_generic(point) and slope in (unit_at(point), -unit_at(point)):
                yield fact, point, 1 if slope == unit_at(point) else -1


@SIGN(turn=55, effort=2)
def _by_bounds_on_entries(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    """g'w + c is Σ gᵢ(wᵢ − lᵢ) and what is left."""
    if not poly.is_scalar or poly.points:
        return
    for column in sorted(x for x in poly.letters if x.kind == "symbol" and x.shape[1] is ONE is not x.shape[0]):
        for bound, point, sign in _bounds(s, column) if is_polynomial_in(poly, column) else ():
            slope = gradient(poly, column)
            weight = column not in slope.inside and s.find(("semidefinite", unit_at(point).T * slope * sign), 1)
            if weight and (total := s.attempt(summed, s.k, times(weight, bound), point)):
                rest = s.find((kind, poly - total.poly), s.effort - 1)
                yield rest and plus(total, rest)

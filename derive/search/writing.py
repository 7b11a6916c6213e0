"""How a polynomial was written, as a hint to its structure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.kernel.context import Values
from derive.kernel.differentials import unwrapped
from derive.kernel.letters import generic_point, place
from derive.kernel.lowering import points_of, size_of, value
from derive.kernel.polynomials import Poly
from derive.terms.nodes import Symbol, Term

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def values_of(s: Knowledge, terms: list[Term], values: Values) -> list[Poly] | None:
    return s.attempt(lambda: [value(s.k, term, values) for term in terms])


def written_as(s: Knowledge, poly: Poly, *ops: str) -> Iterator[list[Poly]]:
    """The values of the arguments, each time that the polynomial was written with one of these operators."""
    for term, values in s.origins.get(poly, ()):
        if term.op in ops and (args := values_of(s, list(term.args), values)):
            yield args


def _factors(term: Term) -> list[Term]:
    inner = unwrapped(term)
    if inner is term and term.op == "mul":
        return _factors(term.args[0]) + _factors(term.args[1])
    return [term]


def products(s: Knowledge, poly: Poly) -> Iterator[list[Poly]]:
    """The factors, each time that the polynomial was written as a product or a small power."""
    for term, values in s.origins.get(poly, ()):
        times = term.args[1].size.number if term.op == "power" and term.args[1].size else None
        terms = _factors(term) if term.op == "mul" else [term.args[0]] * times if times and 1 < times < 9 else None
        if terms and (found := values_of(s, terms, values)):
            yield found


def general_terms(s: Knowledge, poly: Poly) -> Iterator[tuple[Symbol, Poly]]:
    """The point and the general term, each time that the polynomial was written as a sum."""
    for term, values in s.origins.get(poly, ()):
        if term.op == "sum" and isinstance(index := term.args[1], Symbol) and s.k.at_least(index.count, 1):
            point = generic_point(index.count, points_of(values))
            if body := values_of(s, [term.args[0]], {**values, index: place(point) + size_of(index.low, {}) - 1}):
                yield point, body[0]

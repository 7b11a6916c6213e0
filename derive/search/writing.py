"""How a polynomial was written, as a hint to its structure."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import TYPE_CHECKING

from derive.kernel.context import Values
from derive.kernel.letters import generic_point, place
from derive.kernel.lowering import points_of, size_of, value
from derive.kernel.polynomials import Poly
from derive.terms.nodes import Symbol, Term, number, unwrapped
from derive.terms.sizes import ONE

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
    if term.op == "mul":
        return _factors(term.args[0]) + _factors(term.args[1])
    if term.op == "transpose":
        return [part.T for part in _factors(term.args[0])[::-1]]
    return [term]


def products(s: Knowledge, poly: Poly) -> Iterator[list[Poly]]:
    """The factors, each time that the polynomial was written as a product or a small power."""
    for term, values in s.origins.get(poly, ()):
        is_power = term.op == "power" and unwrapped(term.args[0]).op not in ("norm", "sqrt")
        times = term.args[1].size.number if is_power and term.args[1].size else None
        terms = _factors(term) if term.op == "mul" else [term.args[0]] * times if times and 1 < times < 9 else None
        if terms and (found := values_of(s, terms, values)):
            yield found


def _signed(term: Term, sign: int) -> list[tuple[int, Term]]:
    if term.op in ("add", "sub"):
        return _signed(term.args[0], sign) + _signed(term.args[1], sign if term.op == "add" else -sign)
    return _signed(term.args[0], -sign) if term.op == "neg" else [(sign, term)]


def summands(s: Knowledge, poly: Poly) -> Iterator[list[Poly]]:
    """The parts that do not cancel, each time that the polynomial was written as a sum with no minus left in it."""
    for term, values in s.origins.get(poly, ()):
        signed = _signed(term, 1) if term.op in ("add", "sub") else []
        found = values_of(s, [part for _, part in signed], values) or []
        above = [part for (sign, _), part in zip(signed, found, strict=False) if sign > 0]
        for part in (part for (sign, _), part in zip(signed, found, strict=False) if sign < 0 and part):
            if part not in above:
                break
            above.remove(part)
        else:
            yield from [above] if above else []


def general_terms(s: Knowledge, poly: Poly) -> Iterator[tuple[Symbol, Poly]]:
    """The point and the general term, each time that the polynomial was written as sums over one range."""
    for term, values in s.origins.get(poly, ()):
        parts = [(sign, inner) for sign, part in _signed(term, 1) if (inner := unwrapped(part)) is not number(0)]
        index = next((part.args[1] for _, part in parts if part.op == "sum"), None)
        if not isinstance(index, Symbol) or not s.k.at_least(index.count, 1):
            continue
        entries = [_general_term(part, index) for _, part in parts]
        if all(entries):
            point = generic_point(index.count, points_of(values))
            whole = reduce(add, (e if sign > 0 else -e for (sign, _), e in zip(parts, entries, strict=True) if e))
            if body := values_of(s, [whole], {**values, index: place(point) + size_of(index.low, {}) - 1}):
                yield point, body[0]


def _general_term(term: Term, index: Symbol) -> Term | None:
    """Of a sum over the index, or of a squared length along its range."""
    if term.op == "sum":
        return term.args[0] if term.args[1] is index else None
    column = term.args[1] if term.op == "mul" and term.args[0] is term.args[1].T else None
    if term.op == "power" and term.args[1] is number(2) and term.args[0].op == "norm":
        column = term.args[0].args[0]
    if column is None or column.shape != (index.count, ONE) or index in column.symbols:
        return None
    return Term("entry", (column, index - index.low + 1), ((0, 1),)) ** 2

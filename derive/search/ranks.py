"""What is known of a rank."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import matrices, order
from derive.kernel.letters import inverse, kron
from derive.kernel.polynomials import Letter, Poly, added, factored, identity
from derive.search.forms import kron_factors, two_factors
from derive.search.inverses import by_schur_complement
from derive.search.partitions import partition_of
from derive.search.writing import products, written_as
from derive.search.zeros import cancelled

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def _by_trace(s: Knowledge, poly: Poly, other: Poly) -> Fact | None:
    with s.at_effort(1):
        return s.attempt(matrices.rank_as_trace, s.k, poly, other)


def study(s: Knowledge, letter: Letter) -> bool:
    poly = letter.args[0]
    for fact in (order.sign_of_letter(letter), matrices.rank_bound(poly, 0), matrices.rank_bound(poly, 1)):
        s.record(fact)
    with s.at_effort(1):
        s.record(s.attempt(matrices.positive_rank, s.k, poly))
    for left, right in [factored(poly), *two_factors(poly), *((b.T, a.T) for a, b in two_factors(poly))]:
        if left.number != 1 and right.number is None and (injective := s.find(("injective", left), 1)):
            return s.define(letter, matrices.rank_after_injection(injective, right))
    return any(s.define(letter, _by_trace(s, poly, other)) for other in _generalised_inverses(s, poly))


def _generalised_inverses(s: Knowledge, poly: Poly) -> Iterator[Poly]:
    if poly.is_square:
        yield inverse(factored(poly)[0]) * identity(poly.shape[0])
        yield identity(poly.shape[0])
        yield from (known for known in list(s.signs) if known.shape == poly.shape)
    if any(x.kind == "inverse" and x.args[0] in (poly, poly.T) for x in s.studied):
        yield inverse(poly)
    for gram in (x for x in list(s.studied) if x.kind == "inverse" and poly.letters <= x.inside):
        if gram.args[0] == poly.T * poly:
            yield gram.poly * poly.T
        elif gram.args[0] == poly * poly.T:
            yield poly.T * gram.poly
    rows, columns = partition_of(s, poly), partition_of(s, poly.T)
    if rows and columns and len(rows.pieces) == len(columns.pieces):
        pairs = list(zip(rows.pieces, columns.pieces, strict=True))
        blocks = [s.reduced(u.T * poly * v) for u, v in pairs]
        if not s.reduced(poly - added(poly.shape, (u * b * v.T for (u, v), b in zip(pairs, blocks, strict=True)))):
            yield added(poly.shape[::-1], (v * inverse(b) * u.T for (u, v), b in zip(pairs, blocks, strict=True)))
    if s.find(("injective", poly), 2) or s.find(("injective", poly.T), 2):
        yield inverse(poly)


def as_traces(s: Knowledge) -> None:
    """Each rank that has been met as a trace, now that more may be known: its value may be in an assumption."""
    for letter in [letter for letter in s.studied if letter.kind == "rank"]:
        with s.share(0.1), s.at_effort(2):
            poly = s.reduced(letter.args[0])
            for other in _generalised_inverses(s, poly) if poly else ():
                if s.add(_by_trace(s, poly, other) or _by_completing(s, poly, other)):
                    break


def _by_completing(s: Knowledge, poly: Poly, other: Poly) -> Fact | None:
    """AGA = A follows from AGAG = AG when G is invertible."""
    regular = s.injectives.get(other.T)
    product = other.T * (poly * other * poly - poly).T
    if not regular or not other.is_square or not (zero := s.find(("zero", product), 0)):
        return None
    s.add(cancelled(zero, regular[0], (poly * other * poly - poly).T))
    return _by_trace(s, poly, other)


def hints(s: Knowledge, letters: list[Letter], goal: Poly) -> Iterator[Fact | None]:
    """Inequalities between the ranks in a goal, then each as a trace."""
    polys = [letter.args[0] for letter in letters]
    for poly in polys:
        for side in (poly, poly.T):
            for other in (x for each in polys if each != poly for x in (each, each.T) if x.shape[0] is side.shape[0]):
                yield _within(s, side, other)
                if not s.reduced(other.T * side):
                    yield matrices.sylvester_inequality(other.T, side)
            if found := partition_of(s, side):
                top = s.reduced(found.pieces[0] * s.reduced(found.pieces[0].T * side))
                yield matrices.rank_of_sum(top, side - top)
            for left, right in [*written_as(s, side, "add"), *((a, -b) for a, b in written_as(s, side, "sub"))]:
                yield matrices.rank_of_sum(left, right)
                yield _within(s, right, -right)
            for left, right in [*two_factors(side), *(parts for parts in products(s, side) if len(parts) == 2)]:
                if left.shape[1] is right.shape[0] and right.number is None:
                    yield matrices.sylvester_inequality(left, right)
                    for small, large in ((side, left), (left, side), (side.T, right.T), (right.T, side.T)):
                        yield _within(s, small, large)
    for poly in polys:
        for side in (poly, poly.T):
            if (gram := s.reduced(side.T * side)) and inverse(gram).letters & goal.inside:
                yield s.attempt(matrices.rank_as_trace, s.k, side, inverse(gram) * side.T)
        if schur := by_schur_complement(s, poly):
            yield _by_trace(s, poly, schur[0])
        for left, right in kron_factors(s, poly):
            yield _by_trace(s, poly, kron(inverse(left), inverse(right)))
    if any(letter.kind in ("selector", "kron", "inverse") for letter in goal.inside):
        yield from (_by_trace(s, poly, inverse(poly)) for poly in polys)


def _within(s: Knowledge, small: Poly, large: Poly) -> Fact | None:
    with s.share(0.1):
        spanned = s.find(("spanned", small, large), 3)
        return spanned and matrices.rank_by_span(spanned)
    return None

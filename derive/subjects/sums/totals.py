"""Sums over a point.

What cannot be summed in closed form stays as a letter: `diagonal` is Σ s(i) eᵢeᵢ' for a scalar s, and `sum` is Σ M(i).
"""

from collections.abc import Callable, Iterator
from fractions import Fraction

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import identity_rule
from derive.kernel.letters import KINDS, LetterKind, generic_point
from derive.kernel.polynomials import Letter, Poly, added, monomial, trace
from derive.subjects.blocks.rules import unit, unit_at
from derive.subjects.coefficients.rules import closed, is_polynomial_in, occurrences, opened, spread
from derive.subjects.sums.entries import total_of_entries
from derive.subjects.sums.members import has_members, total_of_members
from derive.subjects.sums.moving import moved, need_free_of_ranges
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, SCALAR, Size, place

__all__ = ["BINDING", "diagonal", "general_part", "moved", "reopened", "summand", "taken_outside", "total"]
BINDING = ("diagonal", "sum")
_MAX_REORDERED = 4


def total(k: Context, point: Symbol, poly: Poly, *, reorder: bool = True) -> Poly:
    """The sum over the point's range, which must not be empty."""
    k.need_at_least(point.count, 1)
    need_free_of_ranges(poly, point)
    if any(point in length.indices for length in poly.shape):
        raise Unproved("a sum of terms that differ in shape")
    if point.count is ONE:
        return moved(k, poly, point, ONE)
    parts, of_entries = [], []
    for term in poly.summands():
        if not has_members(term, point):
            of_entries.append(term)
        elif reorder and _has_inner_sum(term, point):
            parts.append(sums_commute(k, point, term))
        else:
            parts.append(total_of_members(k, point, term))
    if of_entries:
        parts.append(total_of_entries(k, point, added(poly.shape, of_entries)))
    return added(poly.shape, parts)


def _has_inner_sum(term: Poly, point: Symbol) -> bool:
    """One that could be taken outside the sum over the point."""
    return any(
        x.kind == "sum"
        and point in x.points
        and (point not in x.data.count.indices or _has_inner_sum(x.args[0], point))
        for x in term.letters
    )


@identity_rule
def sums_commute(k: Context, point: Symbol, term: Poly) -> Poly:
    """Nested sums can be taken in any order in which each range is known. The commonest index goes outermost."""
    scalar, left, right = closed(term, [])
    flat = list(_flattened(k, [point], scalar))
    if all(len(points) <= _MAX_REORDERED for points, _ in flat):
        summed = added(SCALAR, (_nested(k, *each) for each in flat))
        if all(is_polynomial_in(summed, end.letter) for end in (left, right) if end.letter):
            return opened(summed, left, right)
    return total_of_members(k, point, term)


def _flattened(k: Context, points: list[Symbol], term: Poly) -> Iterator[tuple[list[Symbol], Poly]]:
    """A scalar under sums over these points, as terms under more, with no inner sum left that depends on one."""
    inner = min((x for x in term.letters if x.kind == "sum" and not x.points.isdisjoint(points)), default=None)
    if inner is None:
        yield points, term
        return
    point = generic_point(inner.data.count, term.points.union(points))
    for part in _beneath(k, term, inner, point).summands():
        yield from _flattened(k, [*points, point], part)


def _nested(k: Context, points: list[Symbol], term: Poly) -> Poly:
    factors = spread(*next(iter(term.terms)))
    free = [point for point in points if point.count.indices.isdisjoint(points)]
    ranks = {point: (-sum(point in x.points for x in factors), repr(point.count)) for point in free}
    ways = []
    for outermost in (point for point in free if ranks[point] == min(ranks.values())):
        inner = term
        for point in reversed([point for point in points if point is not outermost]):
            inner = total(k, point, inner)
        ways.append(total(k, outermost, inner, reorder=False))
    if any(x.kind == "step" for x in factors):
        # The sums above and below a diagonal add up to the whole, which only their mean shows.
        return added(SCALAR, ways) * Fraction(1, len(ways))
    return min(ways, key=lambda way: way.sort_key)


def summand(k: Context, letter: Letter, position: Size) -> Poly:
    """The term at this position of a `diagonal` or `sum` letter."""
    body = moved(k, letter.args[0], letter.data, position)
    if letter.kind == "sum":
        return body
    column = unit(letter.shape[0], position)
    return body * column * column.T


def _beneath(k: Context, term: Poly, letter: Letter, point: Symbol) -> Poly:
    """One scalar term, with the term at the point in place of the sum that this letter stands for."""
    (((mono, _), c),) = term.terms.items()
    for rest, around in occurrences(mono, letter):
        return monomial(rest, c) * trace(summand(k, letter, place(point)) * around)
    raise Unproved("a sum inside another function")


def reopened(k: Context, term: Poly, letter: Letter, inner: Callable[[Poly], Poly]) -> Poly:
    """One scalar term, with the sum that this letter stands for taken outside it, and `inner` applied beneath."""
    point = generic_point(letter.data.count, term.points)
    return total(k, point, inner(_beneath(k, term, letter, point)))


def general_part(k: Context, term: Poly, letter: Letter, point: Symbol) -> Poly:
    """What gives the term when it is summed over the point, which runs as the letter's does."""
    scalar, left, right = closed(term, [])
    return opened(_beneath(k, scalar, letter, point), left, right)


def taken_outside(k: Context, term: Poly, letter: Letter, inner: Callable[[Poly], Poly]) -> Poly:
    """The same for one term of any shape."""
    scalar, left, right = closed(term, [])
    return opened(reopened(k, scalar, letter, inner), left, right)


def diagonal(k: Context, point: Symbol, entry: Poly) -> Poly:
    return total(k, point, entry * unit_at(point) * unit_at(point).T)


KINDS["sum"] = LetterKind("binder", True, lambda k, letter, args, data: total(k, data, *args))
KINDS["diagonal"] = LetterKind("binder", True, lambda k, letter, args, data: diagonal(k, data, *args))

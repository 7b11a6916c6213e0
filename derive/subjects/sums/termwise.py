"""Comparing sums of members term by term, over ranges that are first made the same."""

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point, inverse, is_generic, sizes_in
from derive.kernel.polynomials import Letter, Poly, added, sized
from derive.search.base import Search
from derive.search.hooks import CLASH, EQUALITY, HINT, NEW_LETTER
from derive.search.zeros import joined
from derive.subjects.order.signs import SIGN
from derive.subjects.sums.indicators import INDICATORS
from derive.subjects.sums.members import has_members
from derive.subjects.sums.ranges import (
    at_position,
    beside_comparisons,
    comparison_holds,
    comparison_is_bounded,
    sum_recounted,
    sum_shifted,
    sum_split,
)
from derive.subjects.sums.rules import summed
from derive.subjects.sums.totals import general_part
from derive.terms.nodes import Symbol
from derive.terms.size_atoms import Series
from derive.terms.sizes import ONE, Size, place

MAX_WRITTEN_OUT = 8


@NEW_LETTER(*INDICATORS)
def _new_comparison(s: Search, letter: Letter) -> bool:
    if letter.kind == "step" or sum(map(is_generic, letter.data.indices)) < 2:
        with s.at_effort(1):
            if any(s.define(letter, s.attempt(comparison_holds, s.k, letter, truth=truth)) for truth in (False, True)):
                return True
    s.record(comparison_is_bounded(letter, above=False))
    s.record(comparison_is_bounded(letter, above=True))
    return False


@EQUALITY(turn=20, effort=1)
def _beside_comparisons(s: Search, poly: Poly) -> Fact | None:
    if not any(letter.kind in INDICATORS for letter in poly.letters):
        return None
    zero = beside_comparisons(s.k, poly)
    rest = s.find(("zero", poly - zero.poly), s.effort - 1) if zero.poly else None
    return rest and joined(zero, rest)


def _sums_of_members(poly: Poly) -> list[Letter]:
    return [x for x in sorted(poly.letters) if x.kind == "sum" and has_members(x.args[0], x.data)]


def _general_term(s: Search, term: Poly, point: Symbol) -> Poly:
    for letter in _sums_of_members(term):
        if letter.data.count is point.count:
            return general_part(s.k, term, letter, point)
    (((mono, word), c),) = term.terms.items()
    for j, atom in enumerate(mono):
        if atom.kind == "size" and isinstance(series := atom.data.symbol, Series) and series.count is point.count:
            return sized(series.term(place(point))) * Poly(term.shape, {(mono[:j] + mono[j + 1 :], word): c})
    return term * inverse(sized(point.count))


def _term_by_term(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    for count in dict.fromkeys(letter.data.count for letter in _sums_of_members(poly)):
        point = generic_point(count, poly.points)
        s.notice_subscript(place(point))
        parts = [s.attempt(_general_term, s, term, point) for term in poly.summands()]
        body = added(poly.shape, filter(None, parts))
        if fact := s.find((kind, body), s.effort - 1):
            yield s.recast(s.attempt(summed, s.k, fact, point), poly, effort=0)


@EQUALITY(turn=45, effort=2)
def _equal_term_by_term(s: Search, poly: Poly) -> Iterator[Fact | None]:
    return _term_by_term(s, poly, "zero")


@SIGN(turn=55, effort=2)
def _sign_term_by_term(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    return _term_by_term(s, poly, kind)


@CLASH(turn=10)
def _at_the_ends(s: Search) -> None:
    """An equation that has an index as a number must hold at the first value of its range, and at the last."""
    for zero in [rule.fact for rule in s.basis.rules]:
        points = (x.data.symbol for x in sorted(zero.poly.letters) if x.kind == "size" and not x.data.is_length)
        for point in filter(is_generic, points):
            for position in (ONE, point.count):
                s.add(s.attempt(at_position, s.k, zero, point, position))


def _constant(size: Size) -> int:
    return dict(size.parts).get((), 0)


def _offset(letter: Letter) -> Size:
    """How far its earliest member is from its index."""
    members = (x for x in letter.args[0].inside if x.kind == "symbol")
    gaps = (position - place(letter.data) for x in members for position in sizes_in(x.data))
    return min((gap for gap in gaps if not gap.indices), key=_constant, default=Size.of(0))


def _written_out(s: Search, letter: Letter) -> None:
    count = s.reduced(sized(letter.data.count)).number
    if type(count) is int and 0 < count <= MAX_WRITTEN_OUT:
        s.define(letter, s.attempt(sum_recounted, s.k, letter, Size.of(count)))


@HINT(turn=49)
def _same_ranges(s: Search, goal: Poly, letters: list[Letter]) -> None:
    """Each sum is put over a range with no constant in its length, and its earliest member at its own index."""
    for letter in [x for x in s.basis.introduced if x.kind == "sum" and has_members(x.args[0], x.data)]:
        _written_out(s, letter)
    sums = [x for x in sorted(s.reduced(goal).inside) if x.kind == "sum" and has_members(x.args[0], x.data)]
    for letter in (letter for letter in sums if letter in letters):
        count, before = letter.data.count, -_constant(_offset(letter))
        heads = [x.data.count for x in sums if (rest := count - x.data.count).symbols and rest.at_least(1)]
        if heads:
            splits = [s.attempt(sum_split, s.k, letter, head) for head in dict.fromkeys(heads)]
            s.define(letter, max(filter(None, splits), key=lambda zero: len(zero.poly.letters & {*sums}), default=None))
        elif 0 < abs(before) + abs(extra := _constant(count) * bool(count.symbols)) <= MAX_WRITTEN_OUT:
            s.define(letter, s.attempt(sum_shifted, s.k, letter, before, before - extra))

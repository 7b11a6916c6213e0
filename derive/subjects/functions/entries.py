"""Equations between matrices that are given by their general entry, found by comparing those entries."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.facts import Fact, transposed
from derive.kernel.letters import generic_point, probe
from derive.kernel.polynomials import Key, Letter, Poly, Word, added, constant, flipped, spelled
from derive.search.base import Search
from derive.search.hooks import PAIR
from derive.search.quotients import by_powers, cleared
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import is_unit
from derive.subjects.blocks.rules import unit_at
from derive.subjects.sums.rules import row_by_row, sum_outside, summed
from derive.subjects.sums.totals import BINDING, moved, total
from derive.terms.sizes import ONE, SCALAR, Shape, Size, place

_EFFORT = 1


def is_array(letter: Letter) -> bool:
    """An entrywise product of matrices, or a sum that lays one row or column in each place."""
    if letter.kind != "sum":
        return letter.kind == "hadamard" and ONE not in letter.shape
    own, words = unit_at(letter.data).letter, [word for _, word in letter.args[0].terms]
    return ONE not in letter.shape and all((own,) in (word[:1], flipped(word[-1:])) for word in words)


@PAIR("sum", turn=60)
def _row_or_column(s: Search, a: Letter, b: Letter) -> Fact | None:
    if b is b.base and is_unit(b) and is_array(a):
        return s.attempt(sum_outside, s.k, a.poly * b.poly, a.base)
    return None


def _words(poly: Poly) -> Iterator[Word]:
    """At any depth."""
    yield from (word for _, word in poly.terms)
    for letter in sorted(poly.inside):
        yield from [letter.data] if letter.kind == "trace" else (word for arg in letter.args for _, word in arg.terms)


def _arrays(poly: Poly) -> Iterator[Poly]:
    """Each array in it, alone and with the diagonal matrices beside it."""
    for word in _words(poly):
        for at, letter in enumerate(word):
            if is_array(letter):
                start = at - (at > 0 and word[at - 1].kind == "diagonal")
                end = at + 1 + (at + 1 < len(word) and word[at + 1].kind == "diagonal")
                yield from (letter.poly, spelled(word[start:end], ONE))


def equate_arrays(s: Search, poly: Poly, done: set[Poly]) -> None:
    """Equate each array, and its transpose, with the matrix that its general entry gives."""
    for array in sorted(set(_arrays(poly)), key=lambda each: (max(each.letters), each.sort_key)):
        for side in (array, array.T):
            if side not in done:
                done.add(side)
                s.add(s.attempt(_from_its_entry, s, side))


def _from_its_entry(s: Search, array: Poly) -> Fact | None:
    i = generic_point(array.shape[0], array.points)
    j = generic_point(array.shape[1], array.points | {i})
    for point in (i, j):
        s.notice_subscript(place(point))
    entry = s.reduced(s.reduced(unit_at(i).T * array) * unit_at(j))
    gap = array - total(s.k, i, unit_at(i) * s.reduced(total(s.k, j, entry * unit_at(j).T)))
    if not s.reduced(gap):
        return None
    row = unit_at(i).T * gap
    with s.at_effort(_EFFORT):
        s.goals.proved["zero", row] = transposed(row_by_row(s.k, row.T, j))
        return row_by_row(s.k, gap, i)


def equate_sums(s: Search, about: frozenset[Letter]) -> None:
    """Find the linear relations between these sums, or diagonal matrices and I, which denominators may hide."""
    groups: dict[tuple[str, Size, Shape], list[Letter]] = {}
    for letter in sorted(x for x in about if x.kind in BINDING):
        groups.setdefault((letter.kind, letter.data.count, letter.shape), []).append(letter)
    for (kind, count, _), alike in groups.items():
        point = generic_point(count, frozenset().union(*(letter.points for letter in alike)))
        s.notice_subscript(place(point))
        terms = [moved(s.k, x.args[0], x.data, place(point)) for x in alike]
        for relation in _relations(s, [constant(1), *terms] if terms[0].is_scalar else terms):
            if zero := s.find(("zero", relation), _EFFORT):
                general = multiple(unit_at(point), zero, unit_at(point).T) if kind == "diagonal" else zero
                s.add(s.attempt(summed, s.k, general, point))


def _relations(s: Search, terms: list[Poly]) -> Iterator[Poly]:
    """The rational combinations that are 0 over a common denominator."""
    marks: list[Letter] = []
    for _ in terms:
        marks.append(probe(SCALAR, [*terms, *(mark.poly for mark in marks)]))
    marked = added(terms[0].shape, (mark.poly * s.reduced(term) for mark, term in zip(marks, terms, strict=True)))
    numerator, steps = cleared(s, marked)
    pivots: list[tuple[Key, Poly, Poly]] = []
    for mark, combination in zip(marks, terms, strict=True) if steps else ():
        rest = by_powers(numerator, mark).get(1, combination * 0)
        for key, row, source in pivots:
            times = Fraction(rest.terms.get(key, 0)) / row.terms[key]
            rest, combination = rest - row * times, combination - source * times
        if rest:
            pivots.append((max(rest.terms), rest, combination))
        else:
            yield combination

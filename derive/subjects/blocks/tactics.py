"""Working block by block, and entry by entry."""

from collections.abc import Iterator

from derive.kernel.context import Values
from derive.kernel.facts import Fact, Use, combination, transposed
from derive.kernel.lowering import shape_of, size_of
from derive.kernel.polynomials import Key, Letter, Poly, flipped, sized, spelled, term_order
from derive.search.base import Search
from derive.search.equalities import either_way
from derive.search.escalation import Goal, try_again, with_completion, with_hints
from derive.search.groebner.equations import is_moment, take_again
from derive.search.hooks import (
    EQUALITY,
    LAST_RESORT,
    MATCH,
    NEEDS_HINTS,
    NEW_LETTER,
    NEW_TERM,
    PAIR,
    RESTATE,
    STATEMENT,
    STOP,
    TRACE,
)
from derive.search.zeros import MINUS, multiple
from derive.subjects.blocks.partitions import Partitions, entry_by_entry, is_unit, partition, partition_of, small_count
from derive.subjects.blocks.rules import ones, selected_ones, selectors_compose, selectors_meet, where_unequal
from derive.subjects.blocks.syntax import stretches
from derive.subjects.blocks.theorems import count_of_ones, deleted_row_theorems
from derive.terms.families import has_members
from derive.terms.nodes import Term
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE


@NEW_TERM("block")
def _note_partitions(s: Search, term: Term, values: Values) -> None:
    rows = [[shape_of(cell, values) for cell in row] for row in block_rows(term)]
    for widths in [[row[0][0] for row in rows], *([shape[1] for shape in row] for row in rows)]:
        if len(widths) > 1:
            partition(s, widths)


@NEW_TERM("slice")
def _note_cuts(s: Search, term: Term, values: Values) -> None:
    """A stretch, with what lies before it and after it, makes a partition."""
    for axis, origin, first, last in stretches(term.args[1:], term.data):
        before, width = size_of(first, values) - origin, shape_of(term, values)[axis]
        widths = [before, width, shape_of(term.args[0], values)[axis] - before - width]
        if first is not last and not first.indices and len(widths := [w for w in widths if w.number != 0]) > 1:
            with s.at_effort(1):
                found = partition(s, widths)
                if found and widths[-1] is not ONE:
                    _split_ones(s, found.whole, found.pieces[-1])


def _split_ones(s: Search, whole: Fact, last: Poly) -> None:
    """The sum over the last part of a partition is the whole sum, less the others."""
    column = ones(last.shape[0])
    if selected := s.attempt(selected_ones, s.k, last.letter):
        zero = combination(column.shape, [Use(None, whole, column), Use(-last, selected)])
        s.add(zero, next(iter((last * ones(last.shape[1])).terms)))


@NEW_LETTER("selector")
def _complete_partition(s: Search, letter: Letter) -> None:
    """Make a wide selector part of a partition, if single places fill the rest of its axis."""
    size, width = letter.shape
    before, after = letter.data.number, (size - letter.data - width).number
    if width is not ONE and before is not None and after is not None and 0 <= min(before, after) <= before + after <= 3:
        partition(s, [ONE] * before + [width] + [ONE] * after)


@NEW_LETTER("others")
def _deleted_row(s: Search, letter: Letter) -> None:
    for theorem in deleted_row_theorems:
        if zero := s.by(theorem, n=letter.shape[0], i=letter.data):
            own = (key for key in zero.poly.terms if any(letter in x.spelling for x in key[0] + key[1]))
            s.add(zero, max(own, key=term_order))


@PAIR("selector", "ones")
def _neighbours(s: Search, a: Letter, b: Letter) -> Fact | None:
    match a.kind, b.kind, a is a.base, b is b.base:
        case "selector", "selector", False, True:
            return s.attempt(selectors_meet, s.k, a.base, b)
        case "selector", "selector", True, True:
            return s.attempt(selectors_compose, s.k, a, b)
        case "selector", "ones", False, True:
            return s.attempt(selected_ones, s.k, a.base)
        case "ones", "ones", False, True:
            return s.by(count_of_ones, n=b.shape[0])
    return None


@PAIR("any")
def _inner_axis_written_out(s: Search, a: Letter, b: Letter) -> Fact | None:
    units = None if is_unit(a) or is_unit(b) else entry_by_entry(s, a.shape[1])
    return units and multiple(a.poly, units.whole, b.poly)


@TRACE("any")
def _trace_written_out(s: Search, letter: Letter, trace: Letter) -> Fact | None:
    units = entry_by_entry(s, letter.shape[0])
    return units and multiple(None, units.whole, letter.poly, traced=True)


@RESTATE()
def _equation_by_blocks(s: Search, zero: Fact, solved: Key | None) -> list[Fact] | None:
    if solved is not None and not any(map(is_moment, zero.poly.letters)):
        return None
    for side in (zero, transposed(zero)) if s.basis.expanding or s.own(Partitions).cuts else ():
        heaviest = max(side.poly.terms, key=term_order)
        if found := partition_of(s, Poly(side.poly.shape, {heaviest: 1})):
            blocks = [s.reduced_fact(multiple(piece.T, side)) for piece in found.pieces]
            if any(block.poly for block in blocks) or s.basis.expanding:
                return blocks
    return None


@EQUALITY(turn=10)
def _by_blocks(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if partition_of(s, poly) or partition_of(s, poly.T):
        yield either_way(s, poly, _block_by_block)
        yield STOP


def _block_by_block(s: Search, poly: Poly) -> Fact | None:
    if (found := partition_of(s, poly)) is None:
        return None
    uses = [Use(MINUS, found.whole, poly)]
    for piece in found.pieces:
        if (fact := s.find(("zero", piece.T * poly))) is None:
            return None
        uses.append(Use(piece, fact))
    return combination(poly.shape, uses)


@MATCH("add")
def _first_block_and_rest(s: Search, poly: Poly) -> list[Poly] | None:
    if found := partition_of(s, poly):
        top = s.reduced(found.pieces[0] * s.reduced(found.pieces[0].T * poly))
        return [top, poly - top]
    return None


@MATCH("ones")
def _length_of_ones(s: Search, poly: Poly) -> list[Poly] | None:
    return [sized(poly.shape[0])] if poly == ones(poly.shape[0]) else None


@MATCH("entry")
def _subscripts(s: Search, poly: Poly) -> Iterator[list[Poly]]:
    """A unit vector at one end of a word, or at both, as subscripts from 1."""
    letter = poly.letter
    word = letter.data if letter and letter.kind == "trace" and letter.data[0].shape[0] is ONE else ()
    for first, *middle, last in dict.fromkeys((word, flipped(word))) if word else ():
        if is_unit(first):
            row = sized(first.data + 1)
            yield [spelled((*middle, last), ONE), row]
            if is_unit(last) and middle:
                yield [spelled(tuple(middle), ONE), row, sized(last.data + 1)]


@STATEMENT("where")
def _where_unequal(s: Search, known: Fact) -> Fact | None:
    return None if has_members(known.args[0]) else s.attempt(where_unequal, s.k, known)


@LAST_RESORT(turn=10)
def _entry_by_entry(s: Search, goal: Goal) -> Fact | None:
    if not any(small_count(s, size) for poly in (*(x.poly for x in goal.about), *goal.polys) for size in poly.shape):
        return None
    s.basis.expanding = True
    s.basis.unsettled += [letter for letter in sorted(goal.about) if letter.kind in NEEDS_HINTS]
    s.basis.met.clear()
    s.basis.rules.changed()
    s.reconsider(goal.about)
    with s.at_effort(1):
        if fact := try_again(s, goal.claim):
            return fact
    old = [
        rule for rule in s.basis.rules if any(small_count(s, size) for letter in rule.letters for size in letter.shape)
    ]
    longer = [rule for rule in old if len(rule.lead[1]) != 1]
    take_again(s, [rule for rule in longer if not all(x.kind in ("selector", "trace") for x in rule.letters)])
    s.reconsider(goal.about)
    return try_again(s, goal.claim) or with_hints(s, goal) or with_completion(s, goal)

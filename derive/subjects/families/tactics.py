"""Multiplying stacks block by block, and sums of sizes."""

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point, inverse, is_generic
from derive.kernel.polynomials import Letter, Poly, sized
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import HINT, NEW_LETTER, PAIR, PREPARE
from derive.search.zeros import difference, multiple
from derive.subjects.blocks.rules import ones
from derive.subjects.families import columns, cumulants, pairs, sampling  # noqa: F401  (they enter their own tactics)
from derive.subjects.families.members import is_member
from derive.subjects.families.rules import (
    block_by_block,
    blocks_of,
    blocks_of_one_size,
    diagonal_block,
    ones_in_slot,
    series_is_a_sum,
    slots_fill,
    slots_meet,
)
from derive.subjects.families.theorems import share_at_most_one
from derive.subjects.inverses.closed_forms import INVERSE
from derive.subjects.inverses.injectivity import FULL_RANK, plainly_inverted
from derive.subjects.sums.members import has_members
from derive.subjects.sums.rules import summed, term_below_sum
from derive.subjects.sums.totals import summand, total
from derive.terms.size_atoms import Series
from derive.terms.sizes import ONE, place


@PAIR("slot")
def _beside_slot(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind != "slot" or a is a.base or b is not b.base:
        return None
    if b.kind == "slot" and a.data[0] is b.data[0]:
        return s.attempt(slots_meet, s.k, a.base, b)
    return s.attempt(ones_in_slot, s.k, a.base) if b.kind == "ones" else None


@NEW_LETTER("sum", turn=40)
def _all_slots(s: Search, letter: Letter) -> bool | None:
    """Blocks of the identity make the identity, and blocks of ones a column of ones."""
    (((mono, word), _), *_) = letter.args[0].terms.items()
    if mono or not word or (slot := word[0]).kind != "slot" or slot is not slot.base:
        return None
    if not (
        whole := s.attempt(slots_fill, s.k, slot, letter.data) if letter.data.count is slot.data[0].count else None
    ):
        return None
    if word == (slot, slot.T):
        return s.define(letter, whole)
    if letter.args[0] == slot.poly * ones(slot.shape[1]):
        return s.define(letter, _with_ones(s, slot, whole, letter))
    return None


def _with_ones(s: Search, slot: Letter, whole: Fact, letter: Letter) -> Fact:
    each = summed(s.k, multiple(slot.poly, ones_in_slot(s.k, slot)), letter.data)
    return difference(multiple(None, whole, ones(slot.shape[0])), each)


@NEW_LETTER("size", turn=60)
def _sum_of_sizes(s: Search, letter: Letter) -> bool | None:
    if not isinstance(series := letter.data.symbol, Series):
        return None
    point = generic_point(series.count, letter.points)
    s.notice_subscript(place(point))
    if (zero := s.attempt(series_is_a_sum, s.k, letter, point)) and zero.poly:
        return s.define(letter, zero)
    if sign := s.find(("semidefinite", sized(series.term(place(point)) - 1)), 1):
        s.record(s.attempt(summed, s.k, sign, point))
        s.record(s.attempt(term_below_sum, s.k, sign, point))
    return False


@NEW_LETTER("det", "rank", turn=40)
def _of_block_diagonal(s: Search, letter: Letter) -> bool | None:
    has_blocks = any(map(diagonal_block, letter.args[0].letters))
    return (has_blocks and s.define(letter, s.attempt(block_by_block, s.k, letter))) or None


@INVERSE(turn=31)
def _inverse_of_blocks(s: Search, poly: Poly, injective: Fact | None) -> Poly | None:
    if (found := blocks_of(s.k, poly)) is None:
        return None
    point, block, each = found
    s.notice_subscript(place(point))
    if not s.find(("injective", block), 2) or s.reduced(poly - total(s.k, point, each * block * each.T)):
        return None
    return total(s.k, point, each * s.reduced(inverse(block)) * each.T)


@FULL_RANK(turn=15, effort=1)
def _blocks_are_invertible(s: Search, poly: Poly) -> Fact | None:
    left = _inverse_of_blocks(s, poly, None)
    return plainly_inverted(s, left, poly) if left else None


@PREPARE(turn=5)
def _at_numbered_members(s: Search, goal: Goal) -> bool | None:
    """The first draw may have come in with an instance of one statement, and so have been put in no other."""
    positions = (position for letter in sorted(goal.about) if is_member(letter) for position in letter.data[2])
    missed = [position for position in positions if position.number and position not in s.schemas.subscripts]
    for position in missed:
        s.notice_subscript(position)
    return bool(missed) or None


@HINT(turn=48)
def _as_kronecker(s: Search, goal: Poly, letters: list[Letter]) -> None:
    if any(letter.kind in ("kron", "vec") for letter in goal.inside):
        for letter in (
            x for x in letters if x.kind == "sum" and any(each.kind == "slot" for each in x.args[0].letters)
        ):
            s.define(letter, s.attempt(blocks_of_one_size, s.k, letter))


@HINT(turn=53)
def _one_term_of_many(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """A sum of semidefinite terms is above each of them, so a leverage is at most 1."""
    for letter in (x for x in letters if x.kind == "sum" and x.poly.is_square and has_members(x.args[0], x.data)):
        for point in sorted(goal.points - letter.points, key=lambda point: point.serial):
            if is_generic(point) and point.count is letter.data.count:
                sign = s.find(("semidefinite", summand(s.k, letter, place(point))), 1)
                yield sign and s.attempt(term_below_sum, s.k, sign, point)
    for word in (x.data for x in letters if x.kind == "trace" and len(x.data) == 3):
        if word[1].kind == "inverse" and word[0] is word[2].T and is_member(word[2]) and word[2].shape[1] is ONE:
            yield s.by(share_at_most_one, A=word[1].args[0], v=word[2].poly)

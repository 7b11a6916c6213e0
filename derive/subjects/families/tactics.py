"""Multiplying stacks block by block, and sums of sizes."""

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point
from derive.kernel.polynomials import Letter, sized
from derive.search.base import Search
from derive.search.hooks import NEW_LETTER, PAIR
from derive.search.zeros import difference, multiple
from derive.subjects.blocks.rules import ones
from derive.subjects.families import sampling  # noqa: F401  (it enters its own tactics)
from derive.subjects.families.rules import ones_in_slot, series_is_a_sum, slots_fill, slots_meet
from derive.subjects.sums.rules import summed, term_below_sum
from derive.terms.size_atoms import Series
from derive.terms.sizes import place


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

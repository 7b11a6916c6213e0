"""Multiplying stacks block by block, sums of sizes, and members as the rows of a matrix."""

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point, inverse
from derive.kernel.polynomials import Letter, Poly, sized
from derive.kernel.rules import SIGNS
from derive.search.base import Search
from derive.search.escalation import Goal, try_again, with_hints
from derive.search.groebner.equations import is_moment
from derive.search.hooks import LAST_RESORT, NEW_LETTER, PAIR
from derive.search.state import Part
from derive.search.zeros import difference, multiple
from derive.subjects.blocks.rules import ones
from derive.subjects.families import sampling  # noqa: F401  (it enters its own tactics)
from derive.subjects.families.members import is_member
from derive.subjects.families.rules import (
    block_by_block,
    blocks_of,
    diagonal_block,
    member_of_column,
    ones_in_slot,
    series_is_a_sum,
    slots_fill,
    slots_meet,
)
from derive.subjects.inverses.closed_forms import INVERSE
from derive.subjects.inverses.injectivity import FULL_RANK, plainly_inverted
from derive.subjects.sums.rules import summed, term_below_sum
from derive.subjects.sums.totals import total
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
    return left and plainly_inverted(s, left, poly)


class Columns(Part):
    def __init__(self) -> None:
        self.wanted = False  # whether members are taken as the rows of matrices


@NEW_LETTER("symbol", turn=60)
def _as_row(s: Search, letter: Letter) -> None:
    if is_member(letter) and s.own(Columns).wanted:
        s.define(letter, s.attempt(member_of_column, s.k, letter))


@LAST_RESORT(turn=5)
def _as_matrices(s: Search, goal: Goal) -> Fact | None:
    """What is known of the signs and ranks of matrices then applies to sums of members."""
    sums = [x for x in goal.about if x.kind == "sum" and any(map(is_member, x.inside))]
    if goal.claim[0] not in ("injective", *SIGNS) or not sums or any(map(is_moment, goal.about)):
        return None
    work = s.scratch()
    work.own(Columns).wanted = True
    families = {letter.data[0] for letter in goal.about if is_member(letter)}
    for letter in [x for x in work.basis.introduced if is_member(x) and x.data[0] in families]:
        _as_row(work, letter)
    for fact in [fact for fact, _ in work.known.signs.values() if not fact.poly.is_scalar]:
        work.learn(work.reduced_fact(fact))
    return try_again(work, goal.claim) or with_hints(work, goal)

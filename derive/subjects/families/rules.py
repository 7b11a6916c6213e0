"""Stacks of blocks.

slot    the columns of the identity that place one block among a series of sizes, or 0 if there is no such block
"""

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, rule
from derive.kernel.letters import KINDS, LetterKind, is_generic, made
from derive.kernel.lowering import VALUE_RULES, Lowering
from derive.kernel.polynomials import Letter, Poly, identity, require, sized
from derive.subjects.blocks.rules import ones, unit
from derive.subjects.families import claims, normal  # noqa: F401  (they enter their own rules)
from derive.subjects.families.members import resized
from derive.subjects.sums.indicators import delta
from derive.subjects.sums.moving import moved
from derive.subjects.sums.rules import general_term
from derive.subjects.sums.totals import total
from derive.terms.nodes import Symbol, Term
from derive.terms.size_atoms import Series
from derive.terms.sizes import ONE, Size, place


def slot(series: Series, position: Size) -> Poly:
    if series.general is ONE:
        return unit(series.count, position)
    return made("slot", (series.total(), series.term(position)), data=(series, position)).poly


def _slot_at(point: Symbol, length: Size) -> Poly:
    return slot(Series.of(length, point, ONE, point.count), place(point))


def _blocks(lowering: Lowering, term: Term, values: Values) -> Poly:
    point, poly = general_term(lowering, term, values)
    if point.count is ONE:
        return moved(lowering.k, poly, point, ONE)
    placed = _slot_at(point, poly.shape[0]) * poly
    return total(lowering.k, point, placed if term.op == "stacked" else placed * _slot_at(point, poly.shape[1]).T)


KINDS["slot"] = LetterKind("function", True, lambda k, letter, args, data: slot(*data))
VALUE_RULES.update(stacked=_blocks, block_diagonal=_blocks)


def _place(k: Context, letter: Letter) -> tuple[Series, Size]:
    """The series and the position of a slot that is in range."""
    require(letter.kind == "slot" and letter is letter.base, "the letter must be a slot")
    series, position = letter.data
    k.need_at_least(position, 1)
    k.need_at_least(series.count - position)
    return series, position


@rule
def slots_meet(k: Context, left: Letter, right: Letter) -> Claim:
    """Jᵢ'Jₖ is I if i = k, and otherwise 0."""
    (series, first), (other, second) = _place(k, left), _place(k, right)
    require(series is other, "the slots must be of one partition")
    same = delta(k, first - second) * resized(identity(left.shape[1]), (left.shape[1], right.shape[1]))
    return "zero", left.T.poly * right.poly - same


@rule
def ones_in_slot(k: Context, letter: Letter) -> Claim:
    """A block of a column of ones is a column of ones."""
    _place(k, letter)
    return "zero", letter.T.poly * ones(letter.shape[0]) - ones(letter.shape[1])


@rule
def slots_fill(k: Context, letter: Letter, point: Symbol) -> Claim:
    """Σ JᵢJᵢ' = I over the slots of a partition."""
    series, _ = _place(k, letter)
    require(point.count is series.count and point not in series.symbols, "the point must run over the blocks")
    each = slot(series, place(point))
    return "zero", total(k, point, each * each.T) - identity(letter.shape[0])


@rule
def series_is_a_sum(k: Context, letter: Letter, point: Symbol) -> Claim:
    """A sum of sizes is equal to the sum of whatever they are equal to."""
    series = letter.data.symbol if letter.kind == "size" else None
    require(isinstance(series, Series) and is_generic(point), "a sum of sizes, and an arbitrary point")
    assert isinstance(series, Series)
    require(point.count is series.count and point not in letter.points, "the point must run over its terms")
    return "zero", letter.poly - total(k, point, k.tidy(sized(series.term(place(point)))))

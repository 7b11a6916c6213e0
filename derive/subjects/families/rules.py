"""Stacks of blocks.

slot    the columns of the identity that place one block among a series of sizes, or 0 if there is no such block
"""

from collections.abc import Callable

from derive.kernel.context import Context, Unproved, Values, provided
from derive.kernel.facts import Claim, rule
from derive.kernel.letters import KINDS, LetterKind, generic_point, is_generic, made
from derive.kernel.lowering import FUNCTIONS, VALUE_RULES, Lowering, size_of
from derive.kernel.polynomials import Letter, Poly, identity, require, sized
from derive.subjects.blocks.rules import ones, unit, unit_at
from derive.subjects.families import claims, normal  # noqa: F401  (they enter their own rules)
from derive.subjects.families.members import is_member, member, resized
from derive.subjects.powers.rules import product_of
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


def diagonal_block(letter: Letter) -> tuple[Poly, Letter] | None:
    """The general block and its slot, if the letter is square blocks down the diagonal."""
    if letter.kind != "sum" or len(letter.args[0].terms) != 1:
        return None
    (((mono, word), c),) = letter.args[0].terms.items()
    if len(word) < 2 or (first := word[0]).kind != "slot" or first is not first.base or word[-1] is not first.T:
        return None
    series, position = first.data
    if position is not place(letter.data) or series.count is not letter.data.count or letter.data in series.symbols:
        return None
    return Poly((first.shape[1], first.shape[1]), {(mono, word[1:-1]): c}), first


def blocks_of(k: Context, poly: Poly) -> tuple[Symbol, Poly, Poly] | None:
    """A point, the general block and its slot, if the polynomial is block diagonal."""
    found = [(letter, *pair) for letter in sorted(poly.letters) if (pair := diagonal_block(letter))]
    if not found or not poly.is_square or poly.is_scalar or found[0][2].shape[0] is not poly.shape[0]:
        return None
    point = generic_point(found[0][0].data.count, poly.points)
    each = slot(found[0][2].data[0], place(point))
    return point, k.tidy(k.tidy(each.T * poly) * each), each


@rule
def block_by_block(k: Context, letter: Letter) -> Claim:
    """The determinant of a block diagonal matrix is the product of those of its blocks, and its rank their sum."""
    require(letter.kind in ("det", "rank"), "the letter must be a determinant or a rank")
    found = blocks_of(k, letter.args[0])
    provided(found, "a block diagonal matrix")
    assert found is not None
    point, block, each = found
    k.need_equal(letter.args[0], total(k, point, each * block * each.T))
    own = k.tidy(FUNCTIONS[letter.kind](block))
    return "zero", letter.poly - (total(k, point, own) if letter.kind == "rank" else product_of(k, point, own))


@rule
def blocks_of_one_size(k: Context, letter: Letter) -> Claim:
    """Among blocks of one size, the slot of block i is eᵢ ⊗ I. So a stack of columns is the vec of their matrix."""
    require(letter.kind == "sum" and letter is letter.base, "the letter must be a sum")
    point, body = letter.data, letter.args[0]
    turns: tuple[Callable[[Poly], Poly], ...] = (lambda poly: poly, lambda poly: poly.T)
    for turn in turns:
        (((mono, word), c),) = turn(body).terms.items()
        if not word or (first := word[0]).kind != "slot" or first.poly != _slot_at(point, first.shape[1]):
            continue
        if point in first.shape[1].indices:
            continue
        block = Poly((first.shape[1], turn(body).shape[1]), {(mono, word[1:]): c})
        if (square := diagonal_block(letter)) and point not in square[0].points:
            return "zero", letter.poly - FUNCTIONS["kron"](identity(point.count), square[0])
        if point not in block.points:
            return "zero", letter.poly - turn(FUNCTIONS["kron"](ones(point.count), block))
        if block.shape[1] is ONE:
            return "zero", letter.poly - turn(FUNCTIONS["vec"](total(k, point, block * unit_at(point).T)))
    raise Unproved("such a stack")


@rule
def member_of_column(k: Context, letter: Letter) -> Claim:
    """A member is a row of the stack of all those that differ from it in their last position."""
    require(is_member(letter) and letter is letter.base, "the letter must be a member")
    family, _, positions = letter.data
    index, places = family.over[-1], family.places(positions)
    provided(index.kind == "index" and letter.shape[1] is ONE and not letter.shape[0].indices, "a column of one length")
    count, position = index.count.replaced(places), positions[-1] - size_of(index.low, places) + 1
    k.need_at_least(position, 1)
    k.need_at_least(count - position)
    point = generic_point(count, {x for each in positions[:-1] for x in each.indices})
    general = member(k, family, [*positions[:-1], positions[-1] - position + place(point)])
    stack = total(k, point, unit_at(point) * general.T)
    return "zero", letter.poly - made("name", stack.shape, stack).poly.T * unit(count, position)


@rule
def series_is_a_sum(k: Context, letter: Letter, point: Symbol) -> Claim:
    """A sum of sizes is equal to the sum of whatever they are equal to."""
    series = letter.data.symbol if letter.kind == "size" else None
    require(isinstance(series, Series) and is_generic(point), "a sum of sizes, and an arbitrary point")
    assert isinstance(series, Series)
    require(point.count is series.count and point not in letter.points, "the point must run over its terms")
    return "zero", letter.poly - total(k, point, k.tidy(sized(series.term(place(point)))))

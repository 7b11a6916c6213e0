"""The values of `Sum`, `dots` and `diag`, and the rules that go between a sum and its terms."""

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, Fact, aside, rule, subject
from derive.kernel.letters import generic_point, is_generic
from derive.kernel.lowering import VALUE_RULES, Lowering, points_of, shape_of, size_of
from derive.kernel.polynomials import Letter, Poly, require, sized
from derive.kernel.statements import at_point
from derive.subjects.blocks.rules import stretch, unit, unit_at
from derive.subjects.sums import ranges  # noqa: F401  (it enters its own rules)
from derive.subjects.sums.restricted import restricted_total
from derive.subjects.sums.totals import BINDING, diagonal, moved, taken_outside, total
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import ONE, Size, place


def count_of(term: Term, values: Values) -> Size:
    count: Size = term.args[1].count.replaced(values)
    return count


def general_term(lowering: Lowering, term: Term, values: Values) -> tuple[Symbol, Poly]:
    body, index = term.args[:2]
    assert isinstance(index, Symbol)
    point = generic_point(count_of(term, values), points_of(values))
    return point, lowering.k.tidy(lowering.value(body, at_point(index, point, values)))


def _diag(lowering: Lowering, term: Term, values: Values) -> Poly:
    k, column = lowering.k, lowering.value(term.args[0], values)
    point = generic_point(column.shape[0], column.points)
    aside(k.search.notice_subscript, place(point))
    return diagonal(k, point, k.tidy(unit_at(point).T * column))


def _stack(lowering: Lowering, term: Term, values: Values) -> Poly:
    point, poly = general_term(lowering, term, values)
    return total(lowering.k, point, poly * unit_at(point).T if term.data else unit_at(point) * poly)


def _sum(lowering: Lowering, term: Term, values: Values) -> Poly:
    k, count, shape = lowering.k, count_of(term, values), shape_of(term, values)
    for size in shape:
        k.need_at_least(size, 1)
    if k.at_least(count, 1):
        return total(k, *general_term(lowering, term, values))
    if k.at_least(-count):
        return Poly(shape, {})
    if count.indices:
        return restricted_total(lowering, term, values)
    # The range may be empty: add one value to it, and take that term away again.
    poly, point = k.supposing(
        ("semidefinite", sized(count - 1)), lambda inner: _if_any(Lowering(inner, lowering.grant), term, values)
    ).args
    for letter in sorted(poly.inside):
        k.need_at_least(letter.shape[0], 1)
        k.need_at_least(letter.shape[1], 1)
    longer = generic_point(count + 1, poly.points)
    shift, extra = (1, Size.of(0)) if size_of(term.args[1].low, values) is not ONE else (0, longer.count)
    return total(k, longer, moved(k, poly, point, place(longer) - shift)) - moved(k, poly, point, extra)


@rule
def _if_any(lowering: Lowering, term: Term, values: Values) -> Claim:
    """The terms of a sum need to exist only if there are any."""
    lowering.k.need_at_least(count_of(term, values), 1)  # so that what is granted of them rests on it
    point, poly = general_term(lowering, term, values)
    return "value", poly, point


VALUE_RULES.update(diag=_diag, stack=_stack, sum=_sum, sum_where=restricted_total)


@rule
def summed(k: Context, fact: Fact, point: Symbol) -> Claim:
    """If P(i) is 0, ⪰ 0 or ≻ 0 at every i, so is its sum over a range that is not empty."""
    require(is_generic(point), "the point must be arbitrary")
    return fact.kind, total(k, point, subject(fact, "zero", "semidefinite", "definite"))


@rule
def term_below_sum(k: Context, sign: Fact, point: Symbol) -> Claim:
    """If P(i) ⪰ 0 at every i, then each P(i) ⪯ Σ P(i)."""
    require(is_generic(point), "the point must be arbitrary")
    poly = subject(sign, "semidefinite", "definite")
    return "semidefinite", total(k, point, poly) - poly


@rule
def row_by_row(k: Context, poly: Poly, point: Symbol) -> Claim:
    """A matrix is 0 if each of its rows is."""
    require(is_generic(point) and point not in poly.points, "the point must be arbitrary, and new")
    require(point.count is poly.shape[0], "the point must run over the rows")
    k.need("zero", unit_at(point).T * poly)
    return "zero", poly


@rule
def sum_outside(k: Context, term: Poly, letter: Letter) -> Claim:
    """A product distributes over a sum."""
    require(len(term.terms) == 1 and letter.kind in BINDING and letter is letter.base, "one term, with a sum in it")
    return "zero", term - taken_outside(k, term, letter, k.tidy)


@rule
def diagonal_entry(k: Context, letter: Letter, column: Letter) -> Claim:
    """diag(s) eᵢ = sᵢeᵢ."""
    size, offset, width = stretch(k, column)
    require(letter.kind == "diagonal" and size is letter.shape[0] and width is ONE, "a diagonal, and a unit vector")
    return "zero", letter.poly * column.poly - moved(k, letter.args[0], letter.data, offset + 1) * column.poly


@rule
def kronecker_delta(k: Context, poly: Poly, point: Symbol, position: Size) -> Claim:
    """δᵢⱼ P(i) = δᵢⱼ P(j)."""
    k.need_at_least(position, 1)
    k.need_at_least(point.count - position)
    delta = unit_at(point).T * unit(point.count, position)
    return "zero", delta * (poly - moved(k, poly, point, position))

"""The value of a member of a family."""

from collections.abc import Sequence

from derive.kernel.context import Context, Values
from derive.kernel.letters import made, private_point
from derive.kernel.lowering import VALUE_RULES, Lowering, shape_of, size_of, value
from derive.kernel.polynomials import Letter, Poly, multiplied, sized
from derive.kernel.statements import at_point
from derive.subjects.blocks.rules import selector
from derive.subjects.sums.indicators import delta
from derive.subjects.sums.moving import General, all_moved
from derive.terms.families import Family
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import Shape, Size


def member(k: Context, family: Family, positions: Sequence[Size]) -> Poly:
    """Outside the family's range it is some value of which nothing is assumed, but for what is declared."""
    data = (family, not k.may_lack_moments(family), tuple(positions))
    return made("symbol", family.shape_at(positions), data=data).poly


def is_member(letter: Letter) -> bool:
    return letter.kind == "symbol" and len(letter.data) == 3


def positions_at(term: Term, values: Values) -> list[Size]:
    return [size_of(position, values) for position in term.args[1:]]


def _member(lowering: Lowering, term: Term, values: Values) -> Poly:
    k, family, positions = lowering.k, term.args[0], positions_at(term, values)
    assert isinstance(family, Family)
    if term.size is not None:
        return sized(size_of(term, values))
    if family not in values:
        for size in family.shape_at(positions):
            k.need_at_least(size, 1)
        return member(k, family, positions)
    general: General = values[family]
    places = family.places(positions)
    numbered = (position - size_of(index.low, places) + 1 for index, position in places.items())
    return all_moved(k, general, dict(zip(general.formal, numbered, strict=True)))


def value_for(k: Context, symbol: Symbol, term: Term, values: Values) -> Poly:
    """What the symbol is to stand for. For a family, the term is its general member."""
    if not isinstance(symbol, Family):
        return value(k, term, values)
    points: list[Symbol] = []
    for index in symbol.running:
        k.need_at_least(count := index.count.replaced(values), 1)
        points.append(private_point(count, index.name))
        values = at_point(index, points[-1], values)
    return General(value(k, term, values), points)


def resized(poly: Poly, shape: Shape) -> Poly:
    """A polynomial of this shape, which is the same wherever the two shapes are equal."""
    before, after = (selector(own, Size.of(0), other) for own, other in zip(poly.shape, shape, strict=True))
    return before.T * poly * after


def _at_member(lowering: Lowering, term: Term, values: Values) -> Poly:
    step, *members = term.args
    for each in members:
        lowering.value(each, values)  # it must exist
    gaps = (a - b for a, b in zip(*(positions_at(each, values) for each in members), strict=True))
    same = multiplied(delta(lowering.k, gap) for gap in gaps)
    return same * resized(lowering.value(step, values), shape_of(term, values))


VALUE_RULES["at_member"] = _at_member
VALUE_RULES["member"] = _member
VALUE_RULES["defined_at"] = lambda lowering, term, values: lowering.value(term.args[0], values)

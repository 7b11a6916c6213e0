"""The value of a member of a family."""

from collections.abc import Sequence

from derive.kernel.context import Context, Values
from derive.kernel.letters import made, private_point
from derive.kernel.lowering import VALUE_RULES, Lowering, size_of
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


def own_points(family: Family, values: Values) -> tuple[list[Symbol], Values]:
    """New points for its indices, and the values with those."""
    points: list[Symbol] = []
    for index in family.running:
        points.append(private_point(index.count.replaced(values), index.name))
        values = at_point(index, points[-1], values)
    return points, values


def resized(poly: Poly, shape: Shape) -> Poly:
    """A polynomial of this shape, which is the same wherever the two shapes are equal."""
    before, after = (selector(own, Size.of(0), other) for own, other in zip(poly.shape, shape, strict=True))
    return before.T * poly * after


def only_at(k: Context, term: Term, values: Values, poly: Poly) -> General:
    """The family that is this polynomial at the positions of a member, and 0 at all others."""
    family = term.args[0]
    assert isinstance(family, Family)
    points, there = own_points(family, {})
    places = family.places(positions_at(term, values))
    same = multiplied(delta(k, there[index] - position) for index, position in places.items())
    rows, columns = (size.replaced(there) for size in family.shape)
    return General(same * resized(poly, (rows, columns)), points)


VALUE_RULES["member"] = _member
VALUE_RULES["defined_at"] = lambda lowering, term, values: lowering.value(term.args[0], values)

"""What a statement of independence over indices gives. A draw is one of its lists of terms, at one set of positions.

alike     (P, ...), (Q, ...)    a fact that the two lists have one joint law
across    (i, ...), (P, ...)    a fact that as these generic points run over their ranges, the lists are independent
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from derive.kernel.context import Context, Unproved, Values, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import KINDS, behind, generic_point, inverse, is_generic, probe, rebuilt, replaced
from derive.kernel.lowering import Lowering, points_of, size_of
from derive.kernel.polynomials import Letter, Poly, added, constant, monomial, multiplied, require, sized
from derive.kernel.statements import at_point
from derive.subjects.families.members import is_member, resized
from derive.subjects.laws.claims import cells
from derive.subjects.laws.samples import SAMPLES, groups_of, indices_of, running_indices
from derive.subjects.moments.cores import isolated
from derive.subjects.moments.rules import covariance, degree, is_source, mean
from derive.subjects.sums.indicators import delta, solutions
from derive.subjects.sums.moving import all_moved
from derive.terms.nodes import Symbol
from derive.terms.sizes import Size, place
from derive.terms.statements import Statement

Group = tuple[Poly, ...]


class Draw(NamedTuple):
    group: int
    positions: tuple[Size, ...]  # of the indices that `indices_in` gives


class Solved(NamedTuple):
    """The cell at this place is scale × source + rest, where the rest is affine in sources that came before."""

    place: int
    scale: Poly
    rest: Poly


def indices_in(sample: Statement, group: int) -> list[Symbol]:
    """The indices that the list varies with, and those at each value of which the statement holds."""
    running = running_indices(sample)
    own = indices_of(sample, groups_of(sample)[group])
    return [index for index in sample.indices if index in own or index not in running]


def statement_of(known: Fact) -> Statement:
    statement, values = read(known, "holds")
    require(statement.op in SAMPLES, "the statement must be about a sample")
    provided(values.keys().isdisjoint(statement.indices), "a sample over an index that is fixed")
    found: Statement = statement
    return found


def general_draw(known: Fact, group: int, avoid: Iterable[Symbol]) -> tuple[Draw, list[Symbol]]:
    """At new generic points."""
    values, points, indices = known.args[1], list[Symbol](), indices_in(known.args[0], group)
    for index in indices:
        points.append(generic_point(index.count.replaced(values), {*avoid, *points_of(values)}))
        values = at_point(index, points[-1], values)
    return Draw(group, tuple(values[index] for index in indices)), points


def cells_of(k: Context, known: Fact, draw: Draw) -> Group:
    """Its positions must be in range."""
    sample = statement_of(known)
    places = dict(zip(indices_in(sample, draw.group), draw.positions, strict=True))
    values: Values = {**known.args[1], **places}
    for index, position in places.items():
        k.need_at_least(position - size_of(index.low, values))
        k.need_at_least(size_of(index.high, values) - position)
    lowering = Lowering(k, known)
    return tuple(poly for term in groups_of(sample)[draw.group] for poly in cells(lowering, term, values))


def solved_sources(k: Context, listed: Group) -> dict[Letter, Solved]:
    """The random symbols that can be worked out from the cells, each by an affine map."""
    found: dict[Letter, Solved] = {}
    for _ in listed:
        for place_in_list, cell in enumerate(listed):
            new = cell.random - found.keys()
            if len(new) == 1 and degree(cell) == 1 and (solved := _solved(k, cell, *new, place_in_list)):
                found[min(new)] = solved
    return found


def _solved(k: Context, cell: Poly, source: Letter, place_in_list: int) -> Solved | None:
    own, *more = (term for term in cell.summands() if source in term.random)
    (((mono, _), c),) = own.terms.items()
    scale = monomial(tuple(atom for atom in mono if atom is not source), c)
    is_multiple = not more and not scale.random and own == scale * source.poly
    if not is_multiple or (scale.number is None and not k.ask("injective", scale)):
        return None
    return Solved(place_in_list, scale, cell - own)


def need_function_of(k: Context, polys: Iterable[Poly], lists: Sequence[Group]) -> None:
    told = {source for listed in lists for source in solved_sources(k, listed)}
    provided(all(poly.random <= told or any(poly in listed for listed in lists) for poly in polys), "such a function")


def substituted(k: Context, poly: Poly, value: Callable[[Letter], Poly], new: frozenset[Symbol]) -> Poly:
    """With a value for every random symbol that is not under a plain moment. `new` are the points that those bring."""

    def put(letter: Letter) -> Poly | None:
        if (KINDS[letter.kind].role == "moment" and not letter.random) or not any(map(is_source, letter.inside)):
            return None
        if is_source(letter):
            return value(letter)
        provided(KINDS[letter.kind].role != "binder" or letter.data not in new, "a sum over such an index")
        return rebuilt(k, letter, [replaced(arg, put) for arg in letter.args], letter.data)

    return replaced(poly, put)


def images(k: Context, known: Fact, polys: Sequence[Poly], draw: Draw, other: Draw) -> Group:
    """The same functions of another draw. Together they have the law that these have."""
    require(statement_of(known).op != "mutual", "the draws must have one law")
    here, there = cells_of(k, known, draw), cells_of(k, known, other)
    new = frozenset[Symbol]().union(*(poly.points for poly in (*here, *there)))
    found: dict[Letter, Poly] = {}

    def value(source: Letter) -> Poly:
        provided(source in found, "a term that is no function of one draw")
        return found[source]

    for source, (place_in_list, scale, rest) in solved_sources(k, here).items():
        found[source] = (there[place_in_list] - substituted(k, rest, value, new)) * inverse(scale)
    return tuple(there[here.index(poly)] if poly in here else substituted(k, poly, value, new) for poly in polys)


@rule
def same_moment(k: Context, known: Fact, letter: Letter, draw: Draw, other: Draw) -> Claim:
    """A mean or a covariance of functions of one draw is the same at every other."""
    require(letter.kind in ("mean", "covariance") and letter is letter.base, "the letter must be a plain moment")
    moment = mean if letter.kind == "mean" else covariance
    return "zero", letter.poly - moment(k, *images(k, known, letter.args, draw, other))


@rule
def same_law(k: Context, known: Fact, claim: Claim, draw: Draw, other: Draw) -> Claim:
    """What holds of the law of functions of one draw holds at every other."""
    kind, *polys = claim
    require(all(type(poly) is Poly for poly in polys), "the claim must be about polynomials")
    k.need(kind, *images(k, known, polys, draw, other))
    return claim


@rule
def identically_distributed(k: Context, known: Fact, first: Group, second: Group, draw: Draw, other: Draw) -> Claim:
    """The same functions of two draws have one law."""
    for image, poly in zip(images(k, known, first, draw, other), second, strict=True):
        k.need_equal(image, poly)
    return "alike", first, second


def _gaps(known: Fact, first: Draw, second: Draw) -> list[Size] | None:
    """They are the same draw just when all these are 0; if None, never. Otherwise they are independent."""
    sample = statement_of(known)
    places = [dict(zip(indices_in(sample, draw.group), draw.positions, strict=True)) for draw in (first, second)]
    outer = set(sample.indices).difference(running_indices(sample))
    provided(all(places[0][index] is places[1][index] for index in outer), "draws of different samples")
    return (
        [a - b for a, b in zip(*(draw.positions for draw in (first, second)), strict=True)]
        if first.group == second.group
        else None
    )


def _are_distinct(k: Context, known: Fact, first: Draw, second: Draw) -> bool:
    gaps = _gaps(known, first, second)
    return gaps is None or any(
        not delta(k, gap) or (gap.number is None and k.ask("injective", sized(gap))) for gap in gaps
    )


@rule
def independent_draws(k: Context, known: Fact, groups: Sequence[Group], draws: Sequence[Sequence[Draw]]) -> Claim:
    """Functions of disjoint sets of draws are independent."""
    for left, right in combinations(draws, 2):
        provided(all(_are_distinct(k, known, a, b) for a in left for b in right), "draws that may be the same")
    for group, own in zip(groups, draws, strict=True):
        need_function_of(k, group, [cells_of(k, known, draw) for draw in own])
    return "independent", *groups


@rule
def functions_of_each_draw(k: Context, known: Fact, points: Group, polys: Group, draw: Draw) -> Claim:
    """Functions of one draw each are independent, if no two are of the same draw."""
    sample = statement_of(known)
    own = [point for poly in points for point in poly.points if poly == sized(place(point))]
    require(len(own) == len(points) and all(map(is_generic, own)), "the points must be arbitrary")
    places = dict(zip(indices_in(sample, draw.group), draw.positions, strict=True))
    running = [places.pop(index) for index in running_indices(sample) if index in places]
    told = [point for point in own if any((at - place(point)).indices.isdisjoint(own) for at in running)]
    provided(told == own and all(at.indices.isdisjoint(own) for at in places.values()), "a draw that is used twice")
    need_function_of(k, polys, [cells_of(k, known, draw)])
    return "across", points, polys


def where_equal(k: Context, poly: Poly, gaps: Sequence[Size]) -> Poly:
    """A polynomial in fewer points, which is equal to this one where all the gaps are 0."""
    letters = [letter for gap in gaps if (letter := delta(k, gap).letter)]
    options = [found for letter in letters if (found := [each for each in solutions(letter) if each[0] in poly.points])]
    for choice in _choices(options):
        try:
            return resized(all_moved(k, poly, choice), poly.shape) if choice else poly
        except Unproved:
            continue
    raise Unproved("indices that cannot be made equal")


def _choices(options: list[list[tuple[Symbol, Size]]]) -> Iterator[dict[Symbol, Size]]:
    if not options:
        yield {}
    for point, position in options[0] if options else ():
        yield from ({**rest, point: position} for rest in _choices(options[1:]))


@rule
def covariance_of_draws(k: Context, known: Fact, letter: Letter, first: Draw, second: Draw) -> Claim:
    """The covariance of functions of two draws is 0, unless they are the same draw."""
    require(letter.kind == "covariance" and letter is letter.base, "the letter must be a covariance")
    for poly, draw in zip(letter.args, (first, second), strict=True):
        need_function_of(k, [poly], [cells_of(k, known, draw)])
    gaps = _gaps(known, first, second)
    if gaps is None or not (same := multiplied(delta(k, gap) for gap in gaps)):
        return "zero", letter.poly
    return "zero", letter.poly - same * where_equal(k, letter.poly, gaps)


@rule
def mean_over_draws(k: Context, known: Fact, term: Poly, first: Draw, others: Sequence[Draw]) -> Claim:
    """In a product, what belongs to one draw can be averaged first, unless it is the same as one of the others."""
    own = solved_sources(k, cells_of(k, known, first)).keys()
    core, around = isolated(term, lambda letter: not own.isdisjoint(letter.random))
    provided(core.random <= own, "a product that does not split")
    rest = around(probe(core.shape, [term]).poly)
    need_function_of(k, [rest], [cells_of(k, known, draw) for draw in others])
    mean(k, rest)  # it must exist even if the first mean is 0
    apart, parts = constant(1), []
    for gaps in (_gaps(known, first, other) for other in others):
        if gaps is not None and (same := multiplied(delta(k, gap) for gap in gaps)):
            together = where_equal(k, term, gaps)
            provided(together != term, "draws that may be the same")
            parts.append(apart * same * mean(k, k.tidy(together)))
            apart *= constant(1) - same
    return "mean", term, added(term.shape, [*parts, apart * mean(k, around(mean(k, core)))])


def whole_family(source: Letter) -> Letter:
    """The letter for all the members together, if it is a member."""
    return min(behind(source)) if is_member(source) else source


@rule
def members_of_independent(k: Context, *groups: Group) -> Claim:
    """Functions of members of independent families are independent."""
    wholes = [sorted({whole_family(source) for poly in group for source in poly.random}) for group in groups]
    k.need("independent", *(tuple(letter.poly for letter in letters) for letters in wholes))
    return "independent", *groups

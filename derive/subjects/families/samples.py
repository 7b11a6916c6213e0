"""What a statement of independence over indices gives. A draw is one of its lists of terms, at one set of positions.

alike     (P, ...), (Q, ...)    a fact that the two lists have one joint law
across    (i, ...), (P, ...)    a fact that as these generic points run over their ranges, the lists are independent
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from derive.kernel.context import Context, Unproved, Values, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import KINDS, behind, inverse, is_generic, probe, rebuilt, replaced
from derive.kernel.lowering import Lowering, size_of
from derive.kernel.polynomials import Letter, Poly, added, constant, monomial, multiplied, require, sized
from derive.subjects.blocks.rules import unit
from derive.subjects.families.matching import Draw, draw_of, indices_in, leaves
from derive.subjects.families.members import is_member, resized
from derive.subjects.laws.claims import cells
from derive.subjects.laws.samples import SAMPLES, groups_of, running_indices
from derive.subjects.moments.cores import isolated
from derive.subjects.moments.rules import covariance, degree, is_source, mean
from derive.subjects.sums.indicators import delta, solutions
from derive.subjects.sums.moving import all_moved
from derive.terms.nodes import Symbol
from derive.terms.sizes import Size, place
from derive.terms.statements import Statement

Group = tuple[Poly, ...]


class Solved(NamedTuple):
    """The cell at this place is scale × source + rest, where the rest is affine in sources that came before."""

    place: int
    scale: Poly
    rest: Poly


def statement_of(known: Fact) -> Statement:
    statement, values = read(known, "holds")
    require(statement.op in SAMPLES, "the statement must be about a sample")
    provided(values.keys().isdisjoint(statement.indices), "a sample over an index that is fixed")
    found: Statement = statement
    return found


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
            if len(new) == 1 and degree(cell) == 1 and (solved := _solved(k, cell, min(new), place_in_list)):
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


def from_stack(k: Context, source: Letter, listed: Group, other: Group) -> Poly | None:
    """If the member is a row or a column of one of the cells: the same part of the other list."""
    family, _, positions = source.data if is_member(source) else (None, None, ())
    places = family.places(positions) if family else {}
    for (index, position), (cell, like) in product(places.items(), zip(listed, other, strict=True)):
        for side, image in ((cell, like), (cell.T, like.T)):
            if side.shape[0] is index.count.replaced(places) and whole_family(source) in side.random:
                row = unit(side.shape[0], position - size_of(index.low, places) + 1).T
                if (part := k.tidy(row * side)) in (source.poly, source.T.poly):
                    found: Poly = row * image
                    return found if part == source.poly else found.T
    return None


def is_told(k: Context, source: Letter, listed: Group) -> bool:
    return source in solved_sources(k, listed) or from_stack(k, source, listed, listed) is not None


def need_function_of(k: Context, polys: Iterable[Poly], lists: Sequence[Group]) -> None:
    rest = [poly for poly in polys if not any(poly in listed for listed in lists)]
    taken = {point for listed in lists for cell in listed for point in cell.points}
    told = (any(is_told(k, source, listed) for listed in lists) for source in leaves(k, rest, taken))
    provided(all(told), "such a function")


def _draws(k: Context, known: Fact, polys: Sequence[Poly], taken: set[Symbol]) -> list[Draw]:
    """Those that the polynomials are functions of. Each sum in them has a new point, and stands for all its values."""
    found: dict[Draw | None, None] = {}
    for source in leaves(k, polys, taken):
        draw = draw_of(known, source)
        provided(draw and is_told(k, source, cells_of(k, known, draw)), "a function of the sample")
        found[draw] = None
    return list(filter(None, found))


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
        image = found[source] if source in found else from_stack(k, source, here, there)
        if image is None:
            raise Unproved("a term that is no function of one draw")
        return image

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
        not delta(k, gap) or (gap.symbols and not any(map(is_generic, gap.indices)) and k.ask("injective", sized(gap)))
        for gap in gaps
    )


@rule
def independent_draws(k: Context, known: Fact, groups: Sequence[Group]) -> Claim:
    """Functions of disjoint sets of draws are independent."""
    taken = {point for group in groups for poly in group for point in poly.points}
    for left, right in combinations([_draws(k, known, group, taken) for group in groups], 2):
        provided(all(_are_distinct(k, known, a, b) for a in left for b in right), "draws that may be the same")
    return "independent", *groups


@rule
def functions_of_each_draw(k: Context, known: Fact, points: Group, polys: Group, whole: Draw | None) -> Claim:
    """Functions of draws are independent, if no draw serves two. They may be the very terms of the draw `whole`."""
    sample = statement_of(known)
    own = [point for poly in points for point in poly.points if poly == sized(place(point))]
    require(len(own) == len(points) and all(map(is_generic, own)), "the points must be arbitrary")
    if whole is not None:
        need_function_of(k, polys, [cells_of(k, known, whole)])
    free = {*own, *(point for poly in polys for point in poly.points)}
    draws = [whole] if whole else _draws(k, known, polys, set(free))
    places = [(draw.group, dict(zip(indices_in(sample, draw.group), draw.positions, strict=True))) for draw in draws]
    for index in set(sample.indices).difference(running_indices(sample)):
        outer = {at[index] for _, at in places}
        provided(len(outer) < 2 and all(at.indices <= free.difference(own) for at in outer), "draws of several samples")
    for group, point in product({group for group, _ in places}, own):
        columns = zip(*(at.values() for number, at in places if number == group), strict=True)
        gaps = [first - place(point) for first, *rest in columns if all(at is first for at in rest)]
        provided(any(gap.indices <= free.difference(own) for gap in gaps), "a draw that is used twice")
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
    listed = cells_of(k, known, first)
    own = {source for source in term.random if is_told(k, source, listed)}
    core, around = isolated(term, lambda letter: not own.isdisjoint(letter.random))
    provided(own and core.random <= own, "a product that does not split")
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

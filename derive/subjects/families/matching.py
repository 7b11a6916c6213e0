"""The draws of a sample, and guessing which one a member belongs to. The rules check each guess."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from derive.kernel.context import Context
from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point
from derive.kernel.lowering import points_of
from derive.kernel.polynomials import Letter, Poly
from derive.kernel.statements import at_point
from derive.subjects.families.members import is_member
from derive.subjects.laws.samples import groups_of, indices_of, running_indices
from derive.subjects.sums.totals import BINDING, summand
from derive.terms.families import family_of, positions_of
from derive.terms.nodes import Symbol, walk
from derive.terms.sizes import Size, place
from derive.terms.statements import Statement


class Draw(NamedTuple):
    group: int
    positions: tuple[Size, ...]  # of the indices that `indices_in` gives


@lru_cache(maxsize=256)
def indices_in(sample: Statement, group: int) -> list[Symbol]:
    """The indices that the list varies with, and those at each value of which the statement holds."""
    running = running_indices(sample)
    own = indices_of(sample, groups_of(sample)[group])
    return [index for index in sample.indices if index in own or index not in running]


def general_draw(known: Fact, group: int, avoid: Iterable[Symbol]) -> tuple[Draw, list[Symbol]]:
    """At new generic points."""
    values, points, indices = known.args[1], list[Symbol](), indices_in(known.args[0], group)
    for index in indices:
        points.append(generic_point(index.count.replaced(values), {*avoid, *points_of(values)}))
        values = at_point(index, points[-1], values)
    return Draw(group, tuple(values[index] for index in indices)), points


def leaves(k: Context, polys: Sequence[Poly], taken: set[Symbol]) -> Iterator[Letter]:
    """The random symbols that these are functions of. Each sum is opened at a new point, which is then `taken`."""
    taken.update(point for poly in polys for point in poly.points)
    for letter in sorted({x for poly in polys for x in poly.letters if x.random and x.kind != "trace"}):
        if letter.kind in BINDING:
            taken.add(point := generic_point(letter.data.count, taken))
            yield from leaves(k, [summand(k, letter, place(point))], taken)
        elif any(source.kind == "symbol" and source.data[0].over and not is_member(source) for source in letter.random):
            yield from leaves(k, letter.args, taken) if letter.args else [letter]
        else:
            yield from sorted(letter.random)


@lru_cache(maxsize=256)
def _patterns(sample: Statement) -> list[tuple[int, Symbol, list[Size]]]:
    """Each random member that is written in it: its list, its family and its positions."""
    nodes = (
        (number, node)
        for number, group in enumerate(groups_of(sample))
        for cell in group
        for node in walk(cell, unfold=True)
    )
    return [
        (number, family, positions_of(node)) for number, node in nodes if (family := family_of(node)) and node.random
    ]


def matched(pattern: Iterable[Size], positions: Iterable[Size], indices: list[Symbol]) -> tuple[Size, ...] | None:
    """The values of the indices at which the one list of subscripts is the other."""
    found: dict[Symbol, Size] = {}
    for written, position in zip(pattern, positions, strict=True):
        for index in (index for index in indices if index not in found):
            if (written - place(index)).indices.isdisjoint(indices):
                found[index] = position - (written - place(index))
    return tuple(found[index] for index in indices) if len(found) == len(indices) else None


def draw_of(known: Fact, source: Letter) -> Draw | None:
    """An equation may have put another family in place of the one that was written, so one like it will do."""
    if not is_member(source):
        return None
    family, _, positions = source.data
    patterns = sorted(_patterns(known.args[0]), key=lambda pattern: pattern[1] is not family)
    for group, written, pattern in patterns:
        if written.over == family.over and (found := matched(pattern, positions, indices_in(known.args[0], group))):
            return Draw(group, found)
    return None


def _written_sources(poly: Poly) -> Iterator[Letter]:
    for letter in sorted(x for x in poly.letters if x.random and x.kind != "trace"):
        if letter in letter.random:
            yield letter
        else:
            yield from (source for arg in letter.args for source in _written_sources(arg))


def draws_of(known: Fact, polys: Iterable[Poly]) -> list[Draw] | None:
    """Those of all the random symbols, with members under sums taken at the points of those."""
    draws = [draw_of(known, source) for poly in polys for source in _written_sources(poly)]
    return list(dict.fromkeys(filter(None, draws))) if all(draws) else None


def first_draw(known: Fact, group: int = 0) -> Draw:
    draw, points = general_draw(known, group, ())
    ones = dict.fromkeys(points, Size.of(1))
    return Draw(group, tuple(position.replaced(ones) for position in draw.positions))

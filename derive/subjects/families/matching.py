"""Guessing which draw of a sample a member belongs to. The rules check each guess."""

from collections.abc import Iterable
from functools import lru_cache

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly
from derive.subjects.families.members import is_member
from derive.subjects.families.samples import Draw, general_draw, indices_in
from derive.subjects.laws.samples import groups_of
from derive.terms.families import family_of, positions_of
from derive.terms.nodes import Symbol, walk
from derive.terms.sizes import Size, place
from derive.terms.statements import Statement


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


def draws_of(known: Fact, polys: Iterable[Poly]) -> list[Draw] | None:
    """Those of all the random symbols."""
    draws = [draw_of(known, source) for source in sorted({x for poly in polys for x in poly.random})]
    return list(dict.fromkeys(filter(None, draws))) if all(draws) else None


def first_draw(known: Fact, group: int = 0) -> Draw:
    draw, points = general_draw(known, group, ())
    ones = dict.fromkeys(points, Size.of(1))
    return Draw(group, tuple(position.replaced(ones) for position in draw.positions))

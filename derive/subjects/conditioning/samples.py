"""Conditioning on whole families, whose members belong to the draws of a sample."""

from derive.kernel.context import Context, provided
from derive.kernel.facts import Claim, Fact, rule
from derive.kernel.polynomials import Letter, Poly
from derive.subjects.conditioning.fields import Field, field, is_whole, stacked_member
from derive.subjects.conditioning.rules import claim_given, hypothesis_given
from derive.subjects.families.matching import Draw, general_draw
from derive.subjects.families.members import is_member
from derive.subjects.families.samples import (
    Group,
    cells_of,
    need_function_of,
    solved_sources,
    statement_of,
    whole_family,
)
from derive.subjects.laws.samples import groups_of, independent_over, running_indices
from derive.subjects.sums.moving import all_moved
from derive.terms.families import family_of
from derive.terms.nodes import Symbol, unwrapped, walk
from derive.terms.registry import MOMENTS
from derive.terms.sizes import place


def _parts(k: Context, known: Fact, given: Field) -> tuple[Draw, list[Symbol], list[Letter]]:
    """The general draw, its points, and its member of each stack. Anything else must be independent of the sample."""
    sample = statement_of(known)
    is_plain = len(groups_of(sample)) == 1 and running_indices(sample) == sample.indices and not known.args[1]
    provided(is_plain, "conditioning on such a sample")
    draw, points = general_draw(known, 0, ())
    listed = cells_of(k, known, draw)
    own = {x.data[0]: x for x in solved_sources(k, listed) if is_member(x) and is_whole(x, points)}
    stacks = {poly: stacked_member(poly) for poly in given}
    told = {poly: own.get(stack[0].data[0]) for poly, stack in stacks.items() if stack and len(stack[1]) == len(points)}
    if others := tuple(poly for poly in given if not told.get(poly)):
        families = sorted({whole_family(source) for poly in listed for source in poly.random})
        k.need("independent", tuple(letter.poly for letter in families), others)
    return draw, points, [member for member in told.values() if member]


@rule
def other_draws_tell_nothing(k: Context, known: Fact, polys: Group, draw: Draw, given: Field) -> Claim:
    """Given its own members of some families, a draw is independent of all their members."""
    general, points, members = _parts(k, known, given)
    need_function_of(k, polys, [cells_of(k, known, draw)])
    shifts = zip(points, general.positions, draw.positions, strict=True)
    moves = {point: at - (position - place(point)) for point, position, at in shifts}
    own: list[Poly] = [all_moved(k, member.poly, moves) for member in members]
    return claim_given(field(own), "independent", polys, given)


@rule
def draws_stay_independent(k: Context, known: Fact, given: Field) -> Claim:
    """Independent draws stay so, given a part of each. They need no longer have one law."""
    told, sample = {member.data[0] for member in _parts(k, known, given)[2]}, statement_of(known)
    rest = [cell for cell in groups_of(sample)[0] if family_of(unwrapped(cell)) not in told]
    provided({index for cell in rest for index in cell.indices} == {*sample.indices}, "a sample that is all given")
    provided(
        not any(node.op in MOMENTS for node in walk(sample, unfold=True)), "a sample of terms with moments in them"
    )
    return "value", ("holds", independent_over([rest], sample.indices), {})


def sample_carried_in(k: Context, inner: Context, given: Field, known: Fact) -> Fact:
    return hypothesis_given(inner, given, draws_stay_independent(k, known, given))

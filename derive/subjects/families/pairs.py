"""Covariances of two members, such as Cov(uᵢₜ, uⱼₛ) = 0 where i ≠ j.

Such a statement has too many instances to take them all, so each is taken when its covariance is met.
"""

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter
from derive.kernel.statements import unbound
from derive.search import schemas
from derive.search.base import Search
from derive.search.hooks import NEW_LETTER, ON_DEMAND
from derive.search.state import Part
from derive.subjects.families.members import is_member
from derive.terms.families import family_of
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.sizes import Size

_KINDS = ("covariance", "covariance_given")


class Pairs(Part):
    def __init__(self) -> None:
        self.members: dict[Fact, list[Term]] = {}  # by statement, the two in its covariance


def _members(known: Fact) -> list[Term] | None:
    statement, indices = known.args[0], unbound(*known.args)
    while statement.op == "where":
        statement = statement.args[0]
    for side in map(unwrapped, statement.args) if len(indices) > 1 and statement.op == "eq" else ():
        members = [unwrapped(arg) for arg in side.args[:2]] if side.op in ("cov", "cov_given") else []
        is_plain = all(family_of(member) and member.args[0] not in known.args[1] for member in members)
        if is_plain and {position for member in members for position in member.args[1:]} == set(indices):
            return members
    return None


def _positions(members: list[Term], letter: Letter) -> Iterator[dict[Symbol, Size]]:
    found = [arg.letter for arg in letter.args[:2] if arg.letter and is_member(arg.letter)]
    for order in (found, found[::-1]):
        if [each.data[0] for each in order] == [family_of(member) for member in members]:
            written = [index for member in members for index in member.args[1:] if isinstance(index, Symbol)]
            pairs = list(zip(written, (position for each in order for position in each.data[2]), strict=True))
            if len(set(pairs)) == len(set(written)):
                yield dict(pairs)


@ON_DEMAND()
def _wait_for_covariances(s: Search, known: Fact) -> bool | None:
    if (members := _members(known)) is None:
        return None
    s.own(Pairs).members[known] = members
    for letter in [x for x in s.basis.introduced if x.kind in _KINDS]:
        for positions in _positions(members, letter):
            schemas.take(s, known, positions)
    return True


@NEW_LETTER(*_KINDS, turn=5)
def _covariance_is_met(s: Search, letter: Letter) -> None:
    for known, members in list(s.own(Pairs).members.items()):
        for positions in _positions(members, letter):
            schemas.take(s, known, positions)

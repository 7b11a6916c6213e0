"""Random matrices with a trait that noise in each entry would spoil: a coin chooses between two that have it."""

from collections.abc import Mapping

from derive.refute.chance.atoms import finite
from derive.refute.chance.moments import expectation
from derive.refute.instances.noise import STILL, Twist
from derive.refute.instances.proposals import Proposer, Wanted
from derive.refute.numbers import matrices, reals
from derive.refute.numbers.polynomials import random_roots
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.scalars import HALF
from derive.terms.nodes import Symbol

_SOLVED_FOR = {"symmetric", "singular"}
_FULL_RANK = {"column_rank", "row_rank", "invertible"}  # continuous noise has these too


def with_traits(
    values: dict[Symbol, Matrix], wanted: Mapping[Symbol, Wanted], attempt: int, twist: Twist | None, draw: Proposer
) -> dict[Symbol, Matrix]:
    """The values, with a mixture in place of each that needs one. With a twist, it depends on another symbol."""
    found = dict(values)
    for symbol, wish in wanted.items():
        traits, value = wish.traits - _SOLVED_FOR, values[symbol]
        if symbol.is_scalar or not traits or (traits <= _FULL_RANK and attempt % 2 == 0):
            continue
        coin = _coin([x for other in found if other is not symbol for x in matrices.entries(found[other])], twist)
        if attempt % 4 == 3:  # its mean may have been solved for
            found[symbol] = matrices.scale([[expectation(x) for x in row] for row in value], coin + HALF)
        else:
            heads, tails = (draw.matrix(len(value), len(value[0]), wish) for _ in range(2))
            found[symbol] = matrices.add(tails, matrices.scale(matrices.subtract(heads, tails), coin))
    return found


def _coin(others: list[Scalar], twist: Twist | None) -> Scalar:
    """A variable that is 0 or 1."""
    if twist == STILL:
        return 1
    for atom in random_roots(others) if twist else ():
        if atom.kind == "finite" and len(atom.outcomes) == 2:
            (first, _), (second, _) = atom.outcomes
            return (atom.poly - first) * reals.reciprocal(second - first)
    return finite((0, HALF), (1, HALF))

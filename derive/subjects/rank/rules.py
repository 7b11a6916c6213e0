"""The letter `rank`."""

from derive.kernel.facts import identity_rule
from derive.kernel.letters import KINDS, LetterKind, made, of_arguments, unsided
from derive.kernel.lowering import FUNCTIONS
from derive.kernel.polynomials import Poly, constant
from derive.kernel.rules import WHOLE_KINDS
from derive.terms.sizes import SCALAR


def rank(poly: Poly) -> Poly:
    return made("rank", SCALAR, unsided(poly, rank_of_transpose)).poly if poly else constant(0)


@identity_rule
def rank_of_transpose(poly: Poly) -> Poly:
    """rank A' = rank A."""
    return poly.T


KINDS["rank"] = LetterKind("function", True, of_arguments(rank))
FUNCTIONS["rank"] = rank
WHOLE_KINDS.add("rank")

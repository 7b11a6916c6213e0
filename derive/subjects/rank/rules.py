"""The letter `rank`."""

from derive.kernel.letters import KINDS, LetterKind, made, of_arguments
from derive.kernel.lowering import FUNCTIONS
from derive.kernel.polynomials import Poly, constant
from derive.kernel.rules import WHOLE_KINDS
from derive.terms.sizes import SCALAR


def rank(poly: Poly) -> Poly:
    return made("rank", SCALAR, min(poly, poly.T, key=lambda side: side.sort_key)).poly if poly else constant(0)


KINDS["rank"] = LetterKind("function", True, of_arguments(rank))
FUNCTIONS["rank"] = rank
WHOLE_KINDS.add("rank")

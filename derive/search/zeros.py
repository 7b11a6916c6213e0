"""Small steps from known zeros to others, and small questions about claims and letters."""

from derive.kernel.facts import Claim, Fact, Use, combination
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Poly, constant
from derive.search.inference import inverse_cancels
from derive.terms.sizes import Shape

MINUS = constant(-1)


def multiple(left: Poly | None, zero: Fact, right: Poly | None = None, *, traced: bool = False) -> Fact:
    use = Use(left, zero, right, traced)
    return combination(use.times(Poly(zero.poly.shape, {})).shape, [use])


def nothing(shape: Shape) -> Fact:
    return combination(shape, [])


def joined(first: Fact, second: Fact) -> Fact:
    return combination(first.poly.shape, [Use(None, first), Use(None, second)])


def difference(first: Fact, second: Fact) -> Fact:
    return combination(first.poly.shape, [Use(None, first), Use(MINUS, second)])


def cancelled(zero: Fact, injective: Fact, rest: Poly) -> Fact:
    """rest = 0, from A × rest = 0 where A has full column rank."""
    return combination(rest.shape, [Use(inverse(injective.poly), zero), Use(MINUS, inverse_cancels(injective), rest)])


def polys_of(claim: Claim) -> list[Poly]:
    if len(claim) == 2 and type(claim[1]) is Poly:
        return [claim[1]]
    return [poly for arg in claim[1:] for poly in (arg if isinstance(arg, tuple) else (arg,))]

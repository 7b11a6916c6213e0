"""Null spaces and column spaces, through letters that the search does not open.

null        the projection on the null space
solution    A⁺v, for arguments A and v
"""

from derive.kernel.context import Context
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.polynomials import Poly, require

KINDS["null"] = LetterKind("function", bounded=True, rebuild=None)
KINDS["solution"] = LetterKind("function", bounded=False, rebuild=None)


def null(poly: Poly) -> Poly:
    return made("null", (poly.shape[1], poly.shape[1]), poly).poly


@rule
def null_space(poly: Poly) -> Claim:
    """AN = 0, where N projects on the null space of A."""
    return "zero", poly * null(poly)


@rule
def trivial_null_space(k: Context, poly: Poly) -> Claim:
    """A matrix whose null space is 0 has full column rank."""
    k.need("zero", null(poly))
    return "injective", poly


@rule
def fredholm_alternative(k: Context, columns: Poly, poly: Poly) -> Claim:
    """V is in the column space of A if it is orthogonal to the null space of A'."""
    require(columns.shape[0] is poly.shape[0], "the columns must have one length")
    k.need("zero", columns.T * null(poly.T))
    return "spanned", columns, poly


@rule
def solution(spanned: Fact) -> Claim:
    """If V is in the column space of A, then V = AW for W = A⁺V."""
    columns, poly = read(spanned, "spanned")
    return "zero", poly * made("solution", (poly.shape[1], columns.shape[1]), poly, columns).poly - columns

"""The letters `det` and `adjugate`, and the determinant of a small matrix by its entries."""

from itertools import permutations

from derive.kernel.context import Context
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, made, of_arguments, unsided
from derive.kernel.lowering import FUNCTIONS
from derive.kernel.polynomials import Poly, added, constant, identity, multiplied, require, sized
from derive.subjects.blocks.rules import unit
from derive.terms.sizes import SCALAR, Size


def determinant(poly: Poly) -> Poly:
    require(poly.is_square, "a determinant needs a square matrix")
    if poly.number == 1:
        return constant(1)
    return poly if poly.is_scalar else made("det", SCALAR, unsided(poly, det_of_transpose)).poly


@identity_rule
def det_of_transpose(poly: Poly) -> Poly:
    """det A' = det A."""
    return poly.T


def adjugate(poly: Poly) -> Poly:
    require(poly.is_square, "an adjugate needs a square matrix")
    if poly.is_scalar or poly.number == 1:
        return identity(poly.shape[0])
    if poly.T.sort_key < poly.sort_key:
        return adjugate_of_transpose(poly)
    return made("adjugate", poly.shape, poly, symmetric=poly == poly.T).poly


@identity_rule
def adjugate_of_transpose(poly: Poly) -> Poly:
    """adj A' = (adj A)'."""
    return adjugate(poly.T).T


KINDS["adjugate"] = LetterKind("function", True, of_arguments(adjugate))
KINDS["det"] = LetterKind("function", True, of_arguments(determinant))
FUNCTIONS.update(det=determinant, adjugate=adjugate)


@rule
def leibniz_formula(k: Context, poly: Poly, count: int) -> Claim:
    """The determinant of a small matrix is the signed sum of products of its entries."""
    size = poly.shape[0]
    k.need_equal(sized(size), constant(count))
    units = [unit(size, Size.of(j + 1)) for j in range(count)]
    parts = []
    for order in permutations(range(len(units))):
        inversions = sum(a > b for j, a in enumerate(order) for b in order[j + 1 :])
        parts.append(multiplied(units[j].T * poly * units[a] for j, a in enumerate(order)) * (-1) ** inversions)
    return "zero", determinant(poly) - added(SCALAR, parts)

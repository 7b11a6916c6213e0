"""Logarithms, exponentials, powers and determinants."""

from fractions import Fraction
from itertools import permutations

from derive.kernel.context import Context
from derive.kernel.facts import Claim, Fact, lemma, subject
from derive.kernel.letters import determinant, exponential, inverse, kron, logarithm, power, root, sized, trace, unit
from derive.kernel.polynomials import Poly, added, constant, identity, multiplied, require
from derive.terms.sizes import SCALAR, Size


@lemma
def log_of_product(k: Context, poly: Poly, left: Poly, right: Poly) -> Claim:
    """If a > 0 and b > 0, then log ab = log a + log b."""
    k.need_equal(poly, left * right)
    k.need("definite", left)
    k.need("definite", right)
    return "zero", logarithm(poly) - logarithm(left) - logarithm(right)


@lemma
def log_of_exp(poly: Poly) -> Claim:
    """log exp a = a."""
    return "zero", logarithm(exponential(poly)) - poly


@lemma
def exp_of_sum(left: Poly, right: Poly) -> Claim:
    """exp a · exp b = exp(a + b)."""
    return "zero", exponential(left) * exponential(right) - exponential(left + right)


@lemma
def exp_of_log(k: Context, poly: Poly, exponent: Size, *, halved: bool = False) -> Claim:
    """If a > 0 and m is whole, then exp(m log a) is aᵐ, and exp(m log a / 2) is (√a)ᵐ."""
    k.need("definite", poly)
    scaled = sized(exponent) * logarithm(poly)
    half = scaled * Fraction(1, 2)
    return "zero", exponential(half if halved else scaled) - power(root(poly) if halved else poly, exponent)


@lemma
def tangent_to_exp(k: Context, poly: Poly, at: Poly) -> Claim:
    """exp a ≥ (1 + a − b) exp b, strictly if a ≠ b."""
    kind = "definite" if k.ask("injective", poly - at) else "semidefinite"
    return kind, exponential(poly) - (poly - at + 1) * exponential(at)


@lemma
def tangent_to_log(k: Context, poly: Poly, at: Poly) -> Claim:
    """If a > 0 and b > 0, then b (log a − log b) ≤ a − b, strictly if a ≠ b."""
    k.need("definite", poly)
    k.need("definite", at)
    kind = "definite" if k.ask("injective", poly - at) else "semidefinite"
    return kind, poly - at - at * (logarithm(poly) - logarithm(at))


@lemma
def tangent_to_log_det(k: Context, poly: Poly, at: Poly) -> Claim:
    """If A ≻ 0 and B ≻ 0 are n×n, then log det A − log det B ≤ tr B⁻¹A − n."""
    require(poly.shape == at.shape, "the matrices must have one shape")
    k.need("definite", poly)
    k.need("definite", at)
    larger, smaller = (logarithm(k.tidy(determinant(matrix))) for matrix in (poly, at))
    return "semidefinite", trace(inverse(at) * poly) - sized(poly.shape[0]) - larger + smaller


@lemma
def power_of_product(left: Poly, right: Poly, exponent: Size) -> Claim:
    """(ab)ᵐ = aᵐbᵐ for scalars."""
    require(left.is_scalar and right.is_scalar, "the factors must be scalars")
    return "zero", power(left * right, exponent) - power(left, exponent) * power(right, exponent)


@lemma
def power_of_sum(k: Context, base: Poly, first: Size, second: Size) -> Claim:
    """aᵐ⁺ⁿ = aᵐaⁿ, if m and n are at least 0 or a ≠ 0."""
    if not (k.at_least(first) and k.at_least(second)):
        k.need("injective", base)
    return "zero", power(base, first + second) - power(base, first) * power(base, second)


@lemma
def det_of_product(k: Context, poly: Poly, left: Poly, right: Poly) -> Claim:
    """det AB = det A det B for square matrices, and det cA = cⁿ det A."""
    require(right.shape == poly.shape, "the second factor must have the shape of the product")
    k.need_equal(poly, left * right)
    first = power(left, poly.shape[0]) if left.is_scalar else determinant(left)
    return "zero", determinant(poly) - first * determinant(right)


@lemma
def sylvester_determinant(left: Poly, right: Poly) -> Claim:
    """det(I + UV) = det(I + VU)."""
    require(left.shape == right.shape[::-1], "V must have the shape of U'")
    rows, columns = left.shape
    return "zero", determinant(identity(rows) + left * right) - determinant(identity(columns) + right * left)


@lemma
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


@lemma
def det_of_kron(left: Poly, right: Poly) -> Claim:
    """det(A ⊗ B) = (det A)ⁿ (det B)ᵐ, for A m×m and B n×n."""
    value = power(determinant(left), right.shape[0]) * power(determinant(right), left.shape[0])
    return "zero", determinant(kron(left, right)) - value


@lemma
def trace_of_kron(left: Poly, right: Poly) -> Claim:
    """tr(A ⊗ B) = tr A tr B, for square A and B."""
    return "zero", trace(kron(left, right)) - trace(left) * trace(right)


@lemma
def nonzero_determinant(k: Context, poly: Poly) -> Claim:
    """A matrix whose determinant is not 0 is invertible."""
    k.need("injective", determinant(poly))
    return "injective", poly


@lemma
def determinant_is_nonzero(injective: Fact) -> Claim:
    """The determinant of an invertible matrix is not 0."""
    return "injective", determinant(subject(injective, "injective"))


@lemma
def singular_determinant(k: Context, poly: Poly, other: Poly) -> Claim:
    """If AB = 0 for a B of full column rank, then det A = 0."""
    require(other.shape[0] is poly.shape[1], "B must have a row for each column of A")
    k.need("zero", poly * other)
    k.need("injective", other)
    return "zero", determinant(poly)


@lemma
def deficient_determinant(k: Context, left: Poly, right: Poly) -> Claim:
    """det UV = 0 if the inner size is less than the outer."""
    k.need_at_least(left.shape[0] - left.shape[1], 1)
    return "zero", determinant(left * right)

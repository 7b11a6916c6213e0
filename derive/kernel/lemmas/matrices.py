"""Inverses, pseudo-inverses, null spaces, roots and rank."""

from fractions import Fraction

from derive.kernel.context import Context
from derive.kernel.facts import Claim, Fact, lemma, read, subject
from derive.kernel.letters import inverse, made, null, rank, root, sized, trace
from derive.kernel.polynomials import Letter, Poly, identity, require
from derive.kernel.sums import rebuilt


@lemma
def congruence(k: Context, letter: Letter, zeros: list[Fact | None]) -> Claim:
    """A function has equal values at equal arguments."""
    require(letter is letter.base and len(zeros) == len(letter.args) > 0, "one equation for each argument")
    args = [arg - subject(zero, "zero") if zero else arg for arg, zero in zip(letter.args, zeros, strict=False)]
    return "zero", letter.poly - rebuilt(k, letter, args, letter.data)


@lemma
def symmetric_part(poly: Poly) -> Claim:
    """The symmetric part of a square A is (A + A')/2."""
    return "zero", (poly + poly.T) * Fraction(1, 2) - made("symmetric", poly.shape, poly, symmetric=True).poly


@lemma
def named(poly: Poly) -> Claim:
    """A name stands for its term."""
    return "zero", poly - made("name", poly.shape, poly).poly


@lemma
def left_inverse(k: Context, left: Poly, poly: Poly) -> Claim:
    """If LA = I, then A has full column rank."""
    k.need_equal(left * poly, identity(poly.shape[1]))
    return "injective", poly


@lemma
def inverse_cancels(injective: Fact) -> Claim:
    """If A has full column rank, then A⁺A = I."""
    poly = subject(injective, "injective")
    return "zero", inverse(poly) * poly - identity(poly.shape[1])


@lemma
def two_sided(injective: Fact) -> Claim:
    """If a square A is invertible, so is A'."""
    poly = subject(injective, "injective")
    require(poly.is_square, "the matrix must be square")
    return "injective", poly.T


@lemma
def injective_product(left: Fact, right: Fact) -> Claim:
    """If A and B have full column rank, so has AB."""
    return "injective", subject(left, "injective") * subject(right, "injective")


@lemma
def injective_factor(injective: Fact, left: Poly, right: Poly) -> Claim:
    """If AB has full column rank, so has B."""
    require(left * right == subject(injective, "injective"), "the factors must multiply to the matrix")
    return "injective", right


@lemma
def tall(injective: Fact) -> Claim:
    """A matrix of full column rank has at least as many rows as columns."""
    rows, columns = subject(injective, "injective").shape
    return "semidefinite", sized(rows - columns)


def _penrose(poly: Poly, other: Poly) -> list[Poly]:
    left, right = poly * other, other * poly
    return [left * poly - poly, right * other - other, left.T - left, right.T - right]


@lemma
def penrose_equation(poly: Poly, which: int) -> Claim:
    """AA⁺A = A and A⁺AA⁺ = A⁺, and AA⁺ and A⁺A are symmetric."""
    return "zero", _penrose(poly, inverse(poly))[which]


@lemma
def pseudo_inverse_is_unique(k: Context, poly: Poly, other: Poly) -> Claim:
    """Only A⁺ meets the four Penrose equations."""
    for difference in _penrose(poly, other):
        k.need("zero", difference)
    return "zero", inverse(poly) - other


@lemma
def inverse_is_unique(k: Context, poly: Poly, other: Poly) -> Claim:
    """If A is square and AB = I, then B = A⁻¹."""
    require(poly.is_square, "the matrix must be square")
    k.need_equal(poly * other, identity(poly.shape[0]))
    return "zero", inverse(poly) - other


@lemma
def null_space(poly: Poly) -> Claim:
    """AN = 0, where N projects on the null space of A."""
    return "zero", poly * null(poly)


@lemma
def trivial_null_space(k: Context, poly: Poly) -> Claim:
    """A matrix whose null space is 0 has full column rank."""
    k.need("zero", null(poly))
    return "injective", poly


@lemma
def fredholm_alternative(k: Context, columns: Poly, poly: Poly) -> Claim:
    """V is in the column space of A if it is orthogonal to the null space of A'."""
    require(columns.shape[0] is poly.shape[0], "the columns must have one length")
    k.need("zero", columns.T * null(poly.T))
    return "spanned", columns, poly


@lemma
def projection_fixes(spanned: Fact) -> Claim:
    """If V is in the column space of A, then AA⁺V = V."""
    columns, poly = read(spanned, "spanned")
    return "zero", poly * inverse(poly) * columns - columns


@lemma
def solution(spanned: Fact) -> Claim:
    """If V is in the column space of A, then V = AW for W = A⁺V."""
    columns, poly = read(spanned, "spanned")
    return "zero", poly * made("solution", (poly.shape[1], columns.shape[1]), poly, columns).poly - columns


@lemma
def root_squares(semidefinite: Fact) -> Claim:
    """If A ⪰ 0, its root squares to A."""
    poly = subject(semidefinite, "semidefinite", "definite")
    return "zero", root(poly) * root(poly) - poly


@lemma
def root_is_unique(k: Context, poly: Poly, other: Poly) -> Claim:
    """If B ⪰ 0 and BB = A, then B is the root of A."""
    k.need_equal(other * other, poly)
    k.need("semidefinite", other)
    return "zero", root(poly) - other


@lemma
def rank_as_trace(k: Context, poly: Poly, other: Poly) -> Claim:
    """If AGA = A, then rank A = tr AG. So the rank of an idempotent is its trace."""
    require(other.shape == poly.shape[::-1], "G must have the shape of A'")
    k.need_equal(poly * other * poly, poly)
    return "zero", rank(poly) - trace(poly * other)


@lemma
def rank_zero(k: Context, poly: Poly) -> Claim:
    """A matrix of rank 0 is 0."""
    k.need("semidefinite", -rank(poly))
    return "zero", poly


@lemma
def rank_bound(poly: Poly, axis: int) -> Claim:
    """The rank is at most the number of rows, and of columns."""
    return "semidefinite", sized(poly.shape[axis]) - rank(poly)


@lemma
def rank_after_injection(injective: Fact, poly: Poly) -> Claim:
    """If A has full column rank, then rank AB = rank B."""
    left = subject(injective, "injective")
    require(left.is_scalar or left.shape[1] is poly.shape[0], "the inner sizes must agree")
    return "zero", rank(left * poly) - rank(poly)


@lemma
def positive_rank(k: Context, poly: Poly) -> Claim:
    """A matrix that is not 0 has rank at least 1."""
    k.need("injective", trace(poly.T * poly))
    return "definite", rank(poly)


@lemma
def rank_by_span(spanned: Fact) -> Claim:
    """If V is in the column space of A, then rank V ≤ rank A."""
    columns, poly = read(spanned, "spanned")
    return "semidefinite", rank(poly) - rank(columns)


@lemma
def rank_of_sum(left: Poly, right: Poly) -> Claim:
    """rank(A + B) ≤ rank A + rank B."""
    return "semidefinite", rank(left) + rank(right) - rank(left + right)


@lemma
def sylvester_inequality(left: Poly, right: Poly) -> Claim:
    """rank AB ≥ rank A + rank B − n, where n is the inner size."""
    require(left.shape[1] is right.shape[0], "the inner sizes must agree")
    return "semidefinite", rank(left * right) + sized(left.shape[1]) - rank(left) - rank(right)


@lemma
def full_rank(k: Context, poly: Poly) -> Claim:
    """A matrix whose rank is its number of columns has full column rank."""
    k.need("semidefinite", rank(poly) - sized(poly.shape[1]))
    return "injective", poly

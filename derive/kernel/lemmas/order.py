"""The Loewner order, which on 1×1 matrices is the order of numbers."""

from fractions import Fraction
from math import ceil, floor

from derive.kernel.context import Context
from derive.kernel.facts import Claim, Fact, lemma, read, subject
from derive.kernel.letters import determinant, inverse, kron, root, sized, trace
from derive.kernel.moments import mean
from derive.kernel.polynomials import Letter, Poly, require

SIGNS = ("semidefinite", "definite")


def _sign(strict: object) -> str:
    return SIGNS[bool(strict)]


def is_strict(*facts: Fact) -> bool:
    return all(fact.kind == "definite" for fact in facts)


@lemma
def evident(poly: Poly) -> Claim:
    """cI ⪰ 0 for a rational c ≥ 0, and cI ≻ 0 for c > 0."""
    require(poly.is_square and poly.number is not None and poly.number >= 0, "it must be a nonnegative multiple of I")
    return _sign(poly), poly


@lemma
def sign_of_letter(letter: Letter) -> Claim:
    """A positive symbol and an exponential are > 0; roots, ranks and variances are ⪰ 0; sizes are at least 1."""
    if letter.kind == "size":
        return "semidefinite", letter.poly - 1
    strict = letter.kind == "exp" or (letter.kind == "symbol" and letter.data[0].positive)
    is_variance = letter.kind == "covariance" and letter.args[0] == letter.args[1]
    require(strict or is_variance or letter.kind in ("root", "rank"), "the letter must have a sign")
    return _sign(strict), letter.poly


@lemma
def bounds_of_pi(letter: Letter, *, upper: bool) -> Claim:
    """223/71 < π < 22/7."""
    require(letter.kind == "pi", "the letter must be π")
    return "definite", -letter.poly + Fraction(22, 7) if upper else letter.poly - Fraction(223, 71)


@lemma
def end_of_range(k: Context, letter: Letter) -> Claim:
    """A point of a range that is not empty is at most its count."""
    require(letter.kind == "size" and letter.points, "the letter must be a point")
    (point,) = letter.points
    k.need_at_least(point.count, 1)
    return "semidefinite", sized(point.count) - letter.poly


@lemma
def whole_number(sign: Fact) -> Claim:
    """A whole number that is at least c is at least ⌈c⌉, and one that is above c is at least ⌊c⌋ + 1."""
    poly = subject(sign, *SIGNS)
    require(poly.is_scalar and all(x.kind in ("size", "rank") for x in poly.letters), "it must be in sizes and ranks")
    whole = poly - (shift := poly.terms.get(((), ()), 0))
    require(all(c.denominator == 1 for c in whole.terms.values()), "its coefficients must be whole")
    return "semidefinite", whole + (ceil(shift) - 1 if is_strict(sign) else floor(shift))


@lemma
def weakened(sign: Fact) -> Claim:
    """If A ≻ 0, then A ⪰ 0."""
    return "semidefinite", subject(sign, *SIGNS)


@lemma
def sharpened(sign: Fact, injective: Fact) -> Claim:
    """If A ⪰ 0 is invertible, then A ≻ 0."""
    require(subject(sign, *SIGNS) == subject(injective, "injective"), "both facts must be about one matrix")
    return "definite", sign.poly


@lemma
def definite_is_invertible(definite: Fact) -> Claim:
    """If A ≻ 0, it is invertible."""
    return "injective", subject(definite, "definite")


@lemma
def symmetry(sign: Fact) -> Claim:
    """If A ⪰ 0, then A' = A."""
    return "zero", subject(sign, *SIGNS).T - sign.poly


@lemma
def plus(left: Fact, right: Fact) -> Claim:
    """If A ⪰ 0 and B ⪰ 0, then A + B ⪰ 0; it is ≻ 0 if either is."""
    return _sign(is_strict(left) or is_strict(right)), subject(left, *SIGNS) + subject(right, *SIGNS)


@lemma
def times(scalar: Fact, sign: Fact) -> Claim:
    """If c ≥ 0 is a scalar and A ⪰ 0, then cA ⪰ 0; it is ≻ 0 if both are."""
    require(subject(scalar, *SIGNS).is_scalar, "the first factor must be a scalar")
    return _sign(is_strict(scalar, sign)), scalar.poly * subject(sign, *SIGNS)


@lemma
def sandwich(sign: Fact, outer: Poly, injective: Fact | None = None) -> Claim:
    """If A ⪰ 0, then B'AB ⪰ 0; it is ≻ 0 if A is and B has full column rank."""
    require(injective is None or subject(injective, "injective") == outer, "the rank must be that of B")
    return _sign(injective and is_strict(sign)), outer.T * subject(sign, *SIGNS) * outer


@lemma
def antisymmetry(above: Fact, below: Fact) -> Claim:
    """If A ⪰ 0 and −A ⪰ 0, then A = 0."""
    require(subject(above, *SIGNS) == -subject(below, *SIGNS), "the two matrices must be opposite")
    return "zero", above.poly


@lemma
def vanishing_form(k: Context, sign: Fact, outer: Poly) -> Claim:
    """If A ⪰ 0 and tr B'AB ≤ 0, then AB = 0."""
    poly = subject(sign, *SIGNS)
    k.need("semidefinite", -trace(outer.T * poly * outer))
    return "zero", poly * outer


@lemma
def vanishing_mean_square(k: Context, poly: Poly) -> Claim:
    """If E tr A'A ≤ 0, then A = 0 almost surely."""
    k.need("semidefinite", -mean(k, k.tidy(trace(poly.T * poly))))
    return "zero", poly


@lemma
def trace_bounds(sign: Fact, definite: Fact) -> Claim:
    """If A ⪰ 0 and B ≻ 0, then A ⪯ (tr B⁻¹A) B."""
    poly, other = subject(sign, *SIGNS), subject(definite, "definite")
    return "semidefinite", trace(inverse(other) * poly) * other - poly


@lemma
def sign_of_inverse(sign: Fact) -> Claim:
    """A⁺ has the sign of A."""
    return sign.kind, inverse(subject(sign, *SIGNS))


@lemma
def sign_of_trace(left: Fact, right: Fact) -> Claim:
    """If A ⪰ 0 and B ⪰ 0, then tr AB ≥ 0; it is positive if both are ≻ 0."""
    return _sign(is_strict(left, right)), trace(subject(left, *SIGNS) * subject(right, *SIGNS))


@lemma
def sign_of_determinant(sign: Fact) -> Claim:
    """det A has the sign of A."""
    return sign.kind, determinant(subject(sign, *SIGNS))


@lemma
def sign_of_kron(left: Fact, right: Fact) -> Claim:
    """If A ⪰ 0 and B ⪰ 0, then A ⊗ B ⪰ 0; it is ≻ 0 if both are."""
    return _sign(is_strict(left, right)), kron(subject(left, *SIGNS), subject(right, *SIGNS))


@lemma
def monotone_mean(k: Context, fact: Fact) -> Claim:
    """If A is 0, ⪰ 0 or ≻ 0 almost surely, so is its mean."""
    return fact.kind, mean(k, subject(fact, "zero", *SIGNS))


@lemma
def monotone_root(k: Context, larger: Poly, smaller: Poly) -> Claim:
    """If A ⪰ B ⪰ 0, then √A ⪰ √B; strictly if A ≻ B."""
    k.need("semidefinite", smaller)
    k.need("semidefinite", larger - smaller)
    return _sign(k.ask("definite", larger - smaller)), root(larger) - root(smaller)


@lemma
def by_squares(larger: Fact, smaller: Poly, gap: Fact) -> Claim:
    """For scalars, if a ≥ 0 and a² ≥ b², then a ≥ b; strictly if a² > b²."""
    poly = subject(larger, *SIGNS)
    require(poly.is_scalar and subject(gap, *SIGNS) == poly * poly - smaller * smaller, "the gap must be a² − b²")
    return gap.kind, poly - smaller


@lemma
def monotone_determinant(k: Context, larger: Poly, smaller: Poly) -> Claim:
    """If A ⪰ B ⪰ 0, then det A ≥ det B; strictly if A ≻ B."""
    k.need("semidefinite", smaller)
    k.need("semidefinite", larger - smaller)
    return _sign(k.ask("definite", larger - smaller)), determinant(larger) - determinant(smaller)


@lemma
def cauchy_schwarz(sign: Fact, left: Poly, right: Poly) -> Claim:
    """If A ⪰ 0, then (tr U'AV)² ≤ tr U'AU · tr V'AV."""
    poly = subject(sign, *SIGNS)
    require(left.shape == right.shape, "U and V must have one shape")
    cross = trace(left.T * poly * right)
    return "semidefinite", trace(left.T * poly * left) * trace(right.T * poly * right) - cross * cross


@lemma
def absurd(k: Context, fact: Fact) -> Claim:
    """No instance has 1 = 0, −1 ≥ 0, 0 > 0 or 0 of full rank."""
    require(fact.kind in ("zero", "injective", *SIGNS), "the fact must be about one matrix")
    value = k.admitted(fact, fact.kind)[0].number
    holds = value is None or {"zero": value == 0, "injective": value != 0, "semidefinite": value >= 0}.get(
        fact.kind, value > 0
    )
    require(not holds, "the fact must be false")
    return ("absurd",)


@lemma
def explosion(contradiction: Fact, claim: Claim) -> Claim:
    """Where no instance meets the hypotheses, every claim holds."""
    read(contradiction, "absurd")
    return claim

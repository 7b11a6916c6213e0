"""The rules that are about the normal form itself, and so cannot be stated as theorems."""

from fractions import Fraction
from math import ceil, floor
from operator import eq, ge, gt, ne

from derive.kernel.context import Context, provided
from derive.kernel.facts import Claim, Fact, read, rule, subject
from derive.kernel.letters import made, rebuilt
from derive.kernel.polynomials import Letter, Poly, require, sized

SIGNS = ("semidefinite", "definite")
WHOLE_KINDS = {"size"}  # the kinds of letter whose values are whole numbers


@rule
def congruence(k: Context, letter: Letter, zeros: list[Fact | None]) -> Claim:
    """A function has equal values at equal arguments."""
    require(letter is letter.base and len(zeros) == len(letter.args) > 0, "one equation for each argument")
    args = [arg - subject(zero, "zero") if zero else arg for arg, zero in zip(letter.args, zeros, strict=False)]
    return "zero", letter.poly - rebuilt(k, letter, args, letter.data)


@rule
def symmetric_part(poly: Poly) -> Claim:
    """The symmetric part of a square A is (A + A')/2."""
    return "zero", (poly + poly.T) * Fraction(1, 2) - made("symmetric", poly.shape, poly, symmetric=True).poly


@rule
def evident(poly: Poly) -> Claim:
    """cI ⪰ 0 for a rational c ≥ 0, and cI ≻ 0 for c > 0."""
    require(poly.is_square and poly.number is not None and poly.number >= 0, "it must be a nonnegative multiple of I")
    return SIGNS[bool(poly)], poly


@rule
def declared_sign(letter: Letter) -> Claim:
    """A symbol that is declared positive is, and a size or a point is at least 1."""
    if letter.kind == "size":
        return "semidefinite", letter.poly - 1
    require(letter.kind == "symbol" and letter.data[0].positive, "the symbol must be declared positive")
    return "definite", letter.poly


@rule
def end_of_range(k: Context, letter: Letter) -> Claim:
    """A point of a range that is not empty is at most its count."""
    require(letter.kind == "size" and not letter.data.is_length, "the letter must be a point")
    point = letter.data.symbol
    k.need_at_least(point.count, 1)
    return "semidefinite", sized(point.count) - letter.poly


@rule
def whole_number(sign: Fact) -> Claim:
    """A whole number that is at least c is at least ⌈c⌉, and one that is above c is at least ⌊c⌋ + 1."""
    poly = subject(sign, *SIGNS)
    require(poly.is_scalar and all(x.kind in WHOLE_KINDS for x in poly.letters), "its letters must be whole numbers")
    whole = poly - (shift := poly.terms.get(((), ()), 0))
    require(all(c.denominator == 1 for c in whole.terms.values()), "its coefficients must be whole")
    return "semidefinite", whole + (ceil(shift) - 1 if sign.kind == "definite" else floor(shift))


@rule
def absurd(fact: Fact) -> Claim:
    """No instance has 1 = 0, −1 ≥ 0, 0 > 0 or 0 of full rank."""
    value = subject(fact, "zero", "injective", *SIGNS).number
    holds = {"zero": eq, "injective": ne, "semidefinite": ge, "definite": gt}[fact.kind]
    provided(value is not None and not holds(value, 0), "a contradiction")
    return ("absurd",)


@rule
def explosion(contradiction: Fact, claim: Claim) -> Claim:
    """Where no instance meets the hypotheses, every claim holds."""
    read(contradiction, "absurd")
    return claim

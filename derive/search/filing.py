"""Filing signs and ranks, with what they say at once of their factors."""

from fractions import Fraction
from math import gcd, lcm

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Poly, constant, factored, monomial
from derive.kernel.rules import WHOLE_KINDS, absurd, evident, whole_number
from derive.search.base import Search
from derive.search.forms import square_factors, square_letters
from derive.search.inference import definite_is_invertible, injective_factor, sign_of_inverse, times, two_sided


def record(s: Search, fact: Fact) -> None:
    """File a sign or a rank under the reduced form of its matrix."""
    known = s.known.injectives if fact.kind == "injective" else s.known.signs
    before, fact = fact.poly, s.reduced_fact(fact)
    poly = fact.poly
    if before != poly and before in known and known[before][0].kind == fact.kind:
        del known[before]
    if poly.number is not None:
        s.known.clash = s.known.clash or (fact if s.attempt(absurd, fact) else None)
        return
    s.known.incidental.discard(poly)
    if poly in known and known[poly][0].kind in (fact.kind, "definite"):
        return
    known[poly] = (fact, poly.inside)
    if fact.kind == "injective":
        _record_factors(s, fact)
    else:
        _record_sign(s, fact)


def _record_sign(s: Search, fact: Fact) -> None:
    poly = fact.poly
    if not poly.letter:
        common = monomial(tuple(x for x in next(iter(factored(poly)[0].terms))[0] if x.poly in s.known.injectives))
        if common.number is None and common != poly and (size := s.find(("definite", common), 0)):
            record(s, times(sign_of_inverse(size), fact))
    if poly.is_scalar and poly.letter and poly.letter.kind == "inverse":
        record(s, sign_of_inverse(fact))
    if fact.kind == "definite":
        record(s, definite_is_invertible(fact))
    if poly.is_scalar and all(x.kind in WHOLE_KINDS for x in poly.letters):
        coefficients = [c for key, c in poly.terms.items() if key[0]]
        unit_size = Fraction(lcm(*(c.denominator for c in coefficients)), gcd(*(c.numerator for c in coefficients)))
        rounded = whole_number(fact if unit_size == 1 else times(evident(constant(unit_size)), fact))
        if rounded.poly != poly:
            record(s, rounded)


def _is_filed(s: Search, poly: Poly) -> bool:
    return poly in s.known.injectives and poly not in s.known.incidental


def _record_factors(s: Search, fact: Fact) -> None:
    poly = fact.poly
    scale, core = factored(poly)
    if core != poly:
        record(s, injective_factor(fact, scale, core))
    (((mono, _), c),) = scale.terms.items()
    for j, atom in enumerate(mono if poly != monomial(mono[:1]) else ()):
        record(s, injective_factor(fact, monomial(mono[:j] + mono[j + 1 :], c) * core, atom.poly))
    says_no_more = (letters := square_letters(poly)) and all(_is_filed(s, letter) for letter in letters)
    for left, right in square_factors(poly) if poly.is_square and not says_no_more else ():
        if not _is_filed(s, right):
            record(s, injective_factor(fact, left, right))
        if not _is_filed(s, left):
            record(s, two_sided(injective_factor(two_sided(fact), right.T, left.T)))
    if poly.is_square and poly != poly.T and poly.T not in s.known.injectives:
        s.known.injectives[poly.T] = (two_sided(fact), poly.inside)

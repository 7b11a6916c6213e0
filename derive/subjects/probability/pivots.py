"""The probability that a term is positive, from a pivot: a term of known law, against a fixed number."""

from collections.abc import Iterator
from itertools import permutations

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant, multiplied
from derive.search.base import Search
from derive.search.matching import laws_of
from derive.search.quotients import cleared
from derive.subjects.gamma.tactics import fixed_multiple
from derive.subjects.laws.finding import lowest_terms
from derive.subjects.moments.rules import covariance, degree, mean
from derive.subjects.probability.distributions import Family, family_of, for_law
from derive.subjects.probability.events import ONE, by_random_part, linear_in, sign_of
from derive.subjects.probability.families import GENERAL_LAWS
from derive.subjects.probability.theorems import lower_tail, probability_integral_transform, race_of_gammas, upper_tail
from derive.subjects.scalar_laws.tactics import totals
from derive.terms.sizes import SCALAR

_FAMILIES = {law.op for law in GENERAL_LAWS}
ZERO = constant(0)


def _tail(s: Search, poly: Poly, family: Family, pivot: Poly, point: Poly, weight: Poly, *law: Fact) -> Fact | None:
    """If the polynomial is weight × (pivot − point)."""
    if point.random or not (sign := sign_of(s, weight, 3)):
        return None
    theorem = upper_tail if sign > 0 else lower_tail
    return for_law(s, theorem, family, *law, u=pivot, v=poly, w=weight * sign, x=point)


def _if_normal(s: Search, poly: Poly) -> Fact | None:
    may_be_linear = degree(poly) == 1 or all(x.kind in ("sum", "symbol") for x in poly.letters if x.random)
    if not may_be_linear or not s.find(("gaussian", poly)):
        return None
    moments = s.reduced(mean(s.k, poly)), s.reduced(covariance(s.k, poly, poly))
    return _tail(s, poly, ("normal", moments), poly, ZERO, ONE)


def _against(s: Search, poly: Poly, family: Family, part: Poly, point: Poly, weight: Poly) -> Fact | None:
    """The polynomial is `part` plus weight × point, so the pivot is what the point is set against."""
    if not sign_of(s, weight, 3):
        return None
    return _tail(s, poly, family, lowest_terms(s, -part * inverse(weight)), point, -weight)


def _by_quantile(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for letter in sorted(x for x in poly.letters if x.kind == "quantile" and not x.random):
        if parts := linear_in(poly, letter):
            yield _against(s, poly, family_of(letter), parts[0], letter.poly, parts[1])


def _ratio(s: Search, above: Poly | None, below: Poly) -> Poly | None:
    if above is None or not s.find(("injective", below), 1):
        return None
    return lowest_terms(s, above * inverse(below))


def _by_law(s: Search, poly: Poly, law: Fact) -> Iterator[Fact | None]:
    """Where the law is that of N/D, and the polynomial, perhaps times a root, is αN + βD for fixed α and β."""
    top, steps = cleared(s, law.poly)
    bottom = s.reduced(multiplied(atom.args[0] ** times for _, atom, times, _ in steps))
    above, below = by_random_part(top), by_random_part(bottom)
    if (telling := next((key for key in above if key not in below), None)) is None:
        return
    for factor in [ONE, *(x.poly for x in sorted(poly.letters) if x.kind == "root" and x.random)]:
        scaled = s.reduced(poly * factor)
        if (slope := _ratio(s, by_random_part(scaled).get(telling), above[telling])) is None:
            continue
        key, rest = next(iter(below)), lowest_terms(s, scaled - slope * top)
        if (shift := _ratio(s, by_random_part(rest).get(key, ZERO), below[key])) is not None and sign_of(s, slope):
            weight, point = s.reduced(slope * bottom * inverse(factor)), lowest_terms(s, -shift * inverse(slope))
            yield _tail(s, poly, (law.kind, law.args[1:]), law.poly, point, weight, law)


def _by_known_laws(s: Search, poly: Poly) -> Iterator[Fact | None]:
    known = [s.reduced_fact(law) for law in s.known.laws if law.kind in _FAMILIES] + list(totals(s))
    for letter in sorted(x for x in poly.letters if x.kind == "cdf" and x.random):
        uniform = for_law(s, probability_integral_transform, family_of(letter), u=letter.args[-1])
        known += [uniform] if uniform else []
    for law in known:
        if law.poly.random == poly.random:
            yield from _by_law(s, poly, law)
    random = poly - by_random_part(poly).get((), ZERO)
    for kind in sorted({law.kind for law in known if law.poly.random < poly.random}):
        for law in (law for sign in (1, -1) for law in laws_of(s, kind, random * sign)):
            yield from _by_law(s, poly, law)


def _between_gammas(s: Search, poly: Poly) -> Iterator[Fact | None]:
    known = [law for law in [*map(s.reduced_fact, s.known.laws), *totals(s)] if law.kind == "gamma"]
    for first, second in permutations([law for law in known if law.poly.random < poly.random], 2):
        c, r = fixed_multiple(s, poly, first.poly), fixed_multiple(s, -poly, second.poly)
        if c and r and poly == s.reduced(c * first.poly - r * second.poly):
            yield s.by(race_of_gammas, first, second, c=c, r=r)


def by_pivot(s: Search, poly: Poly) -> Iterator[Fact | None]:
    yield _if_normal(s, poly)
    yield from _by_quantile(s, poly)
    yield from _by_known_laws(s, poly)
    yield from _between_gammas(s, poly)


def towards(s: Search, poly: Poly, wanted: Letter) -> Iterator[Fact | None]:
    """With the law and the point of a `cdf` that the goal has."""
    family, point = family_of(wanted), wanted.args[-1]
    if point.random or not (point.letter or s.find(("injective", point), 1)):
        return
    if point.letter and (parts := linear_in(poly, point.letter)):
        yield _against(s, poly, family, parts[0], point, parts[1])
        yield _against(s, poly, family, parts[0], -point, -parts[1])
        return
    rooted = {key: c for key, c in poly.terms.items() if any(x.kind == "root" and x.random for x in key[0])}
    for part in filter(None, (Poly(SCALAR, rooted), by_random_part(poly).get(()))):
        for side in (point, -point):
            yield _against(s, poly, family, poly - part, side, lowest_terms(s, part * inverse(side)))

"""Clearing denominators, and factoring scalars by trial division."""

from fractions import Fraction
from math import isqrt

from derive.kernel.facts import Fact, Use, combination
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Key, Letter, Poly, Rational, added, factored, monomial, term_order, without
from derive.search.base import Search
from derive.search.inference import inverse_cancels
from derive.search.rewrite_rules import quotient
from derive.search.zeros import cancelled, difference, joined, multiple
from derive.terms.sizes import SCALAR

MAX_DENOMINATORS = 16
MAX_TRIAL_DIVISORS = 60
Factors = dict[Poly, int]


def whole_power(poly: Poly, exponent: int) -> Poly:
    return (poly if exponent >= 0 else inverse(poly)) ** abs(exponent)


def by_powers(poly: Poly, atom: Letter) -> dict[int, Poly]:
    """The coefficient of each power of a scalar letter."""
    found: dict[int, dict[Key, Rational]] = {}
    for (mono, word), c in poly.terms.items():
        found.setdefault(mono.count(atom), {})[tuple(x for x in mono if x is not atom), word] = c
    return {times: Poly(poly.shape, terms) for times, terms in found.items()}


def coefficient(poly: Poly, word: tuple[Letter, ...]) -> Poly:
    return added(SCALAR, (monomial(mono, c) for (mono, own), c in poly.terms.items() if own == word))


def clearing(s: Search, poly: Poly) -> tuple[Letter, int, Poly, Fact] | None:
    """For the newest reciprocal 1/d: it, its highest power k, a reduced N, and the fact dᵏ × poly − N = 0."""
    atom = max([x for mono, _ in poly.terms for x in mono if x in s.basis.units], default=None)
    if atom is None:
        return None
    divisor, parts = atom.args[0], by_powers(poly, atom)
    top, one = max(parts), atom.poly * divisor
    cofactor = added(poly.shape, (divisor ** (top - j) * one**m * part for j, part in parts.items() for m in range(j)))
    fact = combination(poly.shape, [Use(cofactor, inverse_cancels(s.basis.units[atom]))])
    numerator = divisor**top * poly - fact.poly
    if rest := s.reduction(numerator):
        fact, numerator = joined(fact, rest), numerator - rest.poly
    return atom, top, numerator, fact


def without_denominators(s: Search, zero: Fact) -> Fact:
    for _ in range(MAX_DENOMINATORS):
        if (step := clearing(s, zero.poly)) is None:
            break
        atom, top, _, fact = step
        zero = difference(multiple(atom.args[0] ** top, zero), fact)
    return zero


def cleared(s: Search, poly: Poly) -> tuple[Poly, list[tuple[Poly, Letter, int, Fact]]]:
    """The numerator, and the steps that led to it."""
    steps: list[tuple[Poly, Letter, int, Fact]] = []
    while poly and len(steps) < MAX_DENOMINATORS and (step := clearing(s, poly)):
        steps.append((poly, step[0], step[1], step[3]))
        poly = step[2]
    return poly, steps


def restored(s: Search, zero: Fact, steps: list[tuple[Poly, Letter, int, Fact]]) -> Fact:
    """That a quotient is 0, from the fact that its numerator is."""
    for poly, atom, top, fact in reversed(steps):
        zero = joined(zero, fact)
        for j in reversed(range(top)):
            zero = cancelled(zero, s.basis.units[atom], atom.args[0] ** j * poly)
    return zero


def divided(poly: Poly, divisor: Poly) -> Poly | None:
    """The exact quotient by a scalar, if there is one."""
    lead = max(divisor.terms, key=term_order)
    parts: list[Poly] = []
    while poly:
        mono, word = key = max(poly.terms, key=term_order)
        if (rest := without(mono, lead[0])) is None or len(parts) > 2000:
            return None
        parts.append(Poly(poly.shape, {(rest, word): quotient(poly.terms[key], divisor.terms[lead])}))
        poly = poly - divisor * parts[-1]
    return added(poly.shape, parts)


def square_root(poly: Poly) -> Poly | None:
    """A scalar polynomial whose square is exactly this one."""
    mono, _ = lead = max(poly.terms, key=term_order)
    c = Fraction(poly.terms[lead])
    first = monomial(mono[::2], Fraction(isqrt(max(c.numerator, 1)), isqrt(c.denominator)))
    found = first
    for _ in range(len(poly.terms) + 1):
        if not (rest := poly - found * found):
            return found
        key = max(rest.terms, key=term_order)
        if (more := divided(Poly(SCALAR, {key: rest.terms[key]}), first * 2)) is None:
            break
        found += more
    return None


def _divisors(s: Search, poly: Poly) -> list[Poly]:
    seen = [
        *(atom.args[0] for atom in s.basis.units),
        *s.known.signs,
        *s.known.injectives,
        *list(s.written.origins)[-4 * MAX_TRIAL_DIVISORS :],
    ]
    within = poly.letters.union(s.basis.units)
    fitting = [other for other in seen if other.is_scalar and len(other.terms) > 1 and other.letters <= within]
    cores: dict[Poly, None] = {}
    for other in sorted(dict.fromkeys(fitting), key=lambda other: len(other.terms))[:MAX_TRIAL_DIVISORS]:
        if other not in s.written.cores:
            s.written.cores[other] = factored(cleared(s, other)[0] or other)[1]
        if 1 < len((core := s.written.cores[other]).terms) <= len(poly.terms):
            cores[core] = None
            if other not in (known := s.written.multiples.get(core, ())):
                s.written.multiples[core] = (*known, other)
    return sorted(cores, key=lambda core: term_order(max(core.terms, key=term_order))[0])


def factors(s: Search, poly: Poly) -> tuple[Rational, Factors]:
    """A scalar as a rational times powers of letters and of polynomials with no common factor."""
    numerator, steps = cleared(s, poly)
    if not numerator:
        return 0, {}
    found: Factors = {}

    def take(part: Poly, times: int) -> Fraction:
        scale, core = factored(part)
        (((mono, _), c),) = scale.terms.items()
        pieces, number = [monomial((atom,)) for atom in mono], Fraction(c)
        for divisor in _divisors(s, core) if len(core.terms) > 1 else ():
            while len(core.terms) > 1 and divisor != core and (rest := divided(core, divisor)) is not None:
                pieces.append(divisor)
                core = rest
        for piece in pieces + [core] * (core.number is None):
            found[piece] = found.get(piece, 0) + times
        return number**times

    number = take(numerator, 1)
    for _, atom, top, _ in steps:
        inner, below = factors(s, atom.args[0])
        number /= Fraction(inner or 1) ** top
        for piece, times in below.items():
            found[piece] = found.get(piece, 0) - times * top
    return number, {piece: times for piece, times in found.items() if times}


def primes(value: Rational) -> dict[int, int]:
    """A positive rational as powers of small primes and of what is left."""
    found: dict[int, int] = {}
    for whole, sign in ((value.numerator, 1), (value.denominator, -1)):
        for prime in range(2, 1000):
            while whole % prime == 0:
                whole //= prime
                found[prime] = found.get(prime, 0) + sign
            if whole == 1:
                break
        else:
            found[whole] = sign
    return found

"""Showing that a matrix or a scalar has a sign: from what is known, from how it was written, term by term."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain
from typing import cast

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, constant, factored, flipped, identity, multiplied, spelled
from derive.kernel.rules import evident
from derive.search.arithmetic.linear import by_linear_arithmetic
from derive.search.base import Search
from derive.search.hooks import FIND, STOP, Hook
from derive.search.inference import plus, sandwich, sharpened, sign_of_inverse, times, weakened
from derive.search.matching import by_matching
from derive.search.quotients import coefficient
from derive.search.written import products, summands, written_as
from derive.subjects.order import inequalities
from derive.subjects.order.gram import of_trace, sign_of_trace, strictly
from derive.subjects.order.pivots import by_stripping
from derive.subjects.order.squares import by_taking_squares, direct_ways
from derive.terms.sizes import ONE

SIGN = Hook()  # a reduced polynomial, and the kind of sign wanted → facts that give it a sign, perhaps a weaker one
SIGN_OF_LETTER = Hook()  # by kind of letter: the letter, and the kind of sign → the same
SIGN_AS_WRITTEN = (
    Hook()
)  # a polynomial that has been written, the kind of sign, and the effort for its parts → the same


@FIND("semidefinite")
def _semidefinite(s: Search, poly: Poly) -> Fact | None:
    fact = SIGN.first(s, poly, "semidefinite")
    return fact and weakened(fact)


@FIND("definite")
def _definite(s: Search, poly: Poly) -> Fact | None:
    if poly.is_scalar or poly in s.known.signs or poly.number is not None:
        weak = False
        for fact in SIGN.results(s, poly, "definite"):
            if fact.kind == "definite":
                return cast(Fact, fact)
            weak = True
        if poly.number is not None or (not s.effort and not weak and not poly.letter):
            return None
    for known, _ in list(s.known.signs.values())[-8:] if s.effort and not poly.is_scalar else ():
        alike = known.kind == "definite" and known.poly.shape == poly.shape and len(known.poly.terms) > 1
        if alike and (rest := s.find(("semidefinite", poly - known.poly), 0)):
            return plus(known, rest)
    sign = s.find(("semidefinite", poly))
    if sign is None:
        return None
    if (poly.is_scalar or poly in s.written.origins) and (strict := strictly(s, sign)):
        return strict
    injective = s.find(("injective", poly))
    return injective and sharpened(sign, injective)


@SIGN(turn=10)
def _known(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    if poly.number is not None:
        yield evident(poly) if poly.number >= 0 else None
        yield STOP
    if poly in s.known.signs:
        yield s.known.signs[poly][0]
    if not poly.is_scalar and (
        kind == "definite" or (s.reduced(poly.T - poly) and not s.find(("zero", poly.T - poly), 1))
    ):
        yield STOP


@SIGN(turn=20)
def _at_a_glance(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    if len(poly.terms) > 1:
        yield inequalities.by_transitivity(s, poly, kind) if len(s.goals.open) == 1 else None
        yield from _as_written(s, poly, kind, 0)
        yield inequalities.as_written_multiple(s, poly, kind)
    if letter := poly.letter:
        found = chain(SIGN_OF_LETTER.results(s, letter, kind, key=letter.kind), by_matching(s, kind, poly))
        yield from (s.recast(fact, poly) for fact in found)
    elif poly.is_scalar and len(poly.terms) == 1:
        yield inequalities.of_monomial(s, poly, kind)
    else:
        scale, core = factored(poly)
        if scale.number != 1 and (scale.number != -1 or -core in s.known.signs):
            yield _scaled(s, scale, core, kind)
            if scale.number is None and s.find(("injective", scale), 0):
                yield STOP
            # Deep in a search, a multiple that nobody wrote has no way of its own.
            if scale.number not in (None, -1) and len(s.goals.open) > 2 and poly not in s.written.origins:
                yield STOP


@SIGN(turn=30)
def _by_arithmetic(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    if poly.is_scalar:
        yield by_linear_arithmetic(s, poly, kind)
        if all(letter.kind == "size" for letter in poly.letters):
            yield STOP
    elif len(poly.terms) == 1:
        yield by_stripping(s, poly)


@SIGN(turn=40, effort=1)
def _by_parts(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    if len(poly.terms) > 1:
        yield _term_by_term(s, poly)
        yield inequalities.as_known_multiple(s, poly, kind)
    if poly.is_scalar:
        yield inequalities.by_factoring(s, poly, kind)
    yield from _as_written(s, poly, kind, min(s.effort, 3))


@SIGN(turn=60, effort=1)
def _as_a_square(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    # A large quotient has been tried by its numerator.
    divisors = (x.args[0] for x in poly.letters if x in s.basis.units)
    if poly.is_scalar and len(poly.terms) > 8 and any(len(divisor.terms) > 1 for divisor in divisors):
        yield STOP
    if kind == "semidefinite":
        yield from direct_ways(s, poly)


@SIGN(turn=70, effort=2)
def _by_inequalities(s: Search, poly: Poly, kind: str) -> Fact | None:
    return inequalities.by_classical_inequalities(s, poly, kind) if poly.is_scalar else None


@SIGN(turn=90, effort=2)
def _as_squares(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None] | None:
    return by_taking_squares(s, poly) if kind == "semidefinite" else None


def _scaled(s: Search, scale: Poly, core: Poly, kind: str) -> Fact | None:
    for sign in (1, -1):
        if outer := s.find((kind, scale * sign), 1):
            if scale.number == -1:
                return s.known.signs[-core][0]
            inner = s.find((kind, core * sign)) if (scale * sign).number != 1 else None
            return inner and times(outer, inner)
    return None


def _all(s: Search, kind: str, polys: Iterable[Poly], effort: int | None = None) -> list[Fact] | None:
    facts = []
    for poly in polys:
        if (fact := s.find((kind, poly), effort)) is None:
            return None
        facts.append(fact)
    return facts


def _term_by_term(s: Search, poly: Poly) -> Fact | None:
    """Each term; in a matrix, each word with all of its coefficient."""
    if poly.is_scalar:
        facts = _all(s, "semidefinite", sorted(poly.summands(), key=lambda term: min(term.terms.values()) > 0), 1)
        return reduce(plus, facts) if facts else None
    words = dict.fromkeys(word for _, word in poly.terms)
    weights = _all(s, "semidefinite", (coefficient(poly, word) for word in words), 1)
    facts = weights and _all(s, "semidefinite", (spelled(word, poly.shape[0]) for word in words), 1)
    return reduce(plus, map(times, weights, facts)) if weights and facts else None


@SIGN_OF_LETTER("inverse")
def _of_inverse(s: Search, letter: Letter, kind: str) -> Iterator[Fact]:
    if letter.args[0].is_square and (sign := s.find((kind, letter.args[0]))):
        # As a sandwich, so that the squares inside the argument can be read back.
        yield sandwich(sign, letter.poly, s.find(("injective", letter.poly), 0))
        yield sign_of_inverse(sign)


@SIGN_OF_LETTER("trace")
def _of_scalar_word(s: Search, letter: Letter, kind: str) -> Fact | Iterator[Fact | None] | None:
    return by_stripping(s, letter.poly) if letter.data[0].shape[0] is ONE else _of_trace(s, letter.data, kind)


def _of_trace(s: Search, word: tuple[Letter, ...], kind: str) -> Iterator[Fact | None]:
    rotations = [word[j:] + word[:j] for j in range(len(word))]
    for turned in sorted(rotations, key=lambda turned: turned != flipped(turned)):
        for cut in range(len(word), 0, -1):
            halves = [turned[:cut], turned[cut:]]
            if (
                all(half == flipped(half) or len(word) < 3 for half in halves)
                and turned[0].shape[0] is turned[cut - 1].shape[1]
            ) and (sides := _all(s, kind, (spelled(half, turned[0].shape[0]) for half in halves), 1)):
                yield sign_of_trace(*sides)


def _as_written(s: Search, poly: Poly, kind: str, lower: int) -> Iterator[Fact | None]:
    if poly in s.written.origins:
        yield from (s.recast(fact, poly) for fact in SIGN_AS_WRITTEN.results(s, poly, kind, lower))


@SIGN_AS_WRITTEN(turn=10)
def _by_written_parts(s: Search, poly: Poly, kind: str, lower: int) -> Iterator[Fact | None]:
    for parts in products(s, poly):
        if poly not in parts:
            yield _of_product(s, parts, kind, lower)
    for parts in summands(s, poly):
        if poly not in parts and (signs := _all(s, "semidefinite", parts, lower)):
            strict = [s.find((kind, sign.poly), min(lower, 1)) or sign for sign in signs]
            yield reduce(plus, strict)
    for top, bottom in written_as(s, poly, "div"):
        if top != poly and (signs := _all(s, kind, [bottom, top], lower)):
            yield times(sign_of_inverse(signs[0]), signs[1])
    for op, step in (("tr", of_trace), ("inv", sign_of_inverse)):
        for (inner,) in written_as(s, poly, op):
            if inner != poly and (sign := s.find((kind, inner), lower)):
                yield step(sign)
    with s.at_effort(min(s.effort, lower)):
        matched = next(by_matching(s, kind, poly), None)
    yield matched


def _fit(factors: list[Poly]) -> bool:
    """A factor that was 1×1 as written may have been part of a longer product."""
    product = constant(1)
    for factor in factors:
        if not (product.is_scalar or product.shape[1] is factor.shape[0]):
            return False
        product = Poly((factor.shape[0] if product.is_scalar else product.shape[0], factor.shape[1]), {})
    return True


def _of_product(s: Search, parts: list[Poly], kind: str, effort: int) -> Fact | None:
    """The sign of c B'AB, written out as a product."""
    numbers, rest = [part for part in parts if part.is_scalar], [part for part in parts if not part.is_scalar]
    outer: list[Poly] = []
    while len(rest) > 1 and rest[0].shape == rest[-1].shape[::-1] and not s.reduced(rest[0].T - rest[-1]):
        outer.insert(0, rest[-1])
        rest = rest[1:-1]
    if (rest and not outer and len(rest) == len(parts)) or not (_fit(rest) and _fit(outer)):
        return None
    centre, whole = multiplied(rest), s.reduced(multiplied(outer))
    sign = (
        s.find((kind, centre if rest or not outer else identity(outer[0].shape[0])), effort)
        if centre.is_square
        else None
    )
    if sign is None or not (whole.is_scalar or sign.poly.shape[0] in (ONE, whole.shape[0])):
        return None
    sign = sandwich(sign, whole, s.find(("injective", whole), effort) if kind == "definite" else None)
    while sign and numbers:
        number = numbers.pop()
        if number in numbers:
            numbers.remove(number)
            sign = sandwich(sign, number, s.find(("injective", number), effort) if kind == "definite" else None)
        else:
            sign = (factor := s.find((kind, number), effort)) and times(factor, sign)
    return sign

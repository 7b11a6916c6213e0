"""Quadratic forms in their outermost letter: stripping it off, or completing its square."""

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Poly, constant, factored, flipped, identity, spelled, term_order
from derive.search.base import Search
from derive.search.forms import common_start
from derive.search.inference import sandwich
from derive.search.quotients import by_powers, coefficient, divided
from derive.subjects.blocks.partitions import is_unit, quarters
from derive.subjects.coefficients.rules import gradient, is_polynomial_in, jacobian, spread
from derive.terms.sizes import ONE, SCALAR

HALF = Fraction(1, 2)


Pivot = tuple[Poly, Poly, Poly]  # w, K and B, for a matrix w'Kw + w'B + B'w + the rest


def _pivots(poly: Poly, *, whole: bool = False) -> Iterator[Pivot]:
    """Each outermost letter in which the form is quadratic; with `whole`, in every term."""
    if not poly.is_scalar:
        for end in sorted({word[-1] for _, word in poly.terms if word}, reverse=True):
            size = end.shape[0]
            starting = {(m, w[1:]): c for (m, w), c in poly.terms.items() if w and w[0] is end.T}
            both = {(m, w[:-1]): c for (m, w), c in starting.items() if w and w[-1] is end}
            cross = {(m, w): c for (m, w), c in starting.items() if w and w[-1] is not end}
            if end.T is not end or len(both) + len(cross) == len(starting):
                cross |= {(m, w): c for (m, w), c in starting.items() if not w}
            if both:
                yield end.poly, Poly((size, size), both), Poly((size, poly.shape[1]), cross)
        return
    spreads = {key: spread(*key) for key in poly.terms}
    for letter in sorted(poly.letters, reverse=True):
        if whole and any(letters.count(letter) != 2 for letters in spreads.values()):
            continue
        if letter.shape == SCALAR:
            is_plain = letter.kind not in ("size", "inverse") and (letter.kind != "trace" or len(poly.terms) < 7)
            if is_plain and max(parts := by_powers(poly, letter)) == 2:
                yield letter.poly, parts[2], parts.get(1, constant(0)) * HALF
        elif ONE in letter.shape and (column := letter if letter.shape[1] is ONE else None):
            degrees = {key: letters.count(letter) for key, letters in spreads.items()}
            parts = {n: Poly(poly.shape, {k: c for k, c in poly.terms.items() if degrees[k] == n}) for n in (1, 2)}
            if parts[2] and all(is_polynomial_in(part, letter) for part in parts.values()):
                yield (
                    column.poly,
                    jacobian(gradient(parts[2], column), column) * HALF,
                    gradient(parts[1], column) * HALF,
                )


def by_stripping(s: Search, poly: Poly) -> Fact | None:
    """w'Kw is semidefinite if K is."""
    for outer, inner, cross in _pivots(poly, whole=True):
        if not cross and outer.T * inner * outer == poly and (sign := s.find(("semidefinite", inner))):
            return sandwich(sign, outer)
    if poly.is_scalar and poly.letter and poly.letter.kind == "trace" and (word := poly.letter.data) == flipped(word):
        outer = word[-1].poly
        closed = len(word) > 1 and outer.shape[1] is ONE
        sign = s.find(("semidefinite", spelled(word[1:-1], outer.shape[0]))) if closed else None
        return s.recast(sign and sandwich(sign, outer), poly)
    return None


def _deeper(pivot: Pivot) -> Iterator[Pivot]:
    """The pivot, then those with more of K moved into w."""
    yield pivot
    outer, inner, cross = pivot
    for further, centre, other in _pivots(inner) if not inner.is_scalar else ():
        rest = next((right for left, right in common_start(cross) if left == further.T), None)
        if not other and further.T * centre * further == inner and rest is not None:
            yield from _deeper((further * outer, centre, rest))


def completed_squares(s: Search, poly: Poly) -> Iterator[Fact | None]:
    pivots = list(_pivots(poly))[:4]
    if q := quarters(s, poly):
        pivots = [(part.first.T, part.a, part.b * part.second.T) for part in (q, q.swapped())]
    for pivot in pivots:
        for outer, inner, cross in _deeper(pivot):
            if not (inner := s.reduced(inner)) or not (sign := s.find(("semidefinite", inner), min(s.effort - 1, 2))):
                continue
            if (shift := _solution(s, inner, cross)) is not None:
                yield sandwich(sign, s.reduced(outer + shift))
                break


def _solution(s: Search, matrix: Poly, target: Poly) -> Poly | None:
    """Some Z with KZ = B."""
    if not target:
        return target
    scale, core = factored(matrix)
    plain = divided(target, matrix if matrix.is_scalar else scale)
    if plain is not None and (matrix.is_scalar or not s.reduced(core * plain - plain)):
        return plain
    if plain is not None and (found := _by_tails(s, core, plain)) is not None:
        return found
    return inverse(matrix) * target if s.find(("injective", matrix), 2) else None


def _by_tails(s: Search, matrix: Poly, target: Poly) -> Poly | None:
    """Z with KZ = B, built from what follows K in the terms of B and in the leads of rules."""
    start = max(matrix.terms, key=term_order)[1]
    words = [word for _, word in target.terms] + [rule.lead[1] for rule in s.basis.rules]
    found = Poly(target.shape, {})
    for word in dict.fromkeys(word for word in words if start and word[: len(start)] == start):
        tail = spelled(word[len(start) :], matrix.shape[0])
        image = s.reduced(matrix * tail) if tail.shape == target.shape else None
        if image and target:
            lead = max(image.terms, key=term_order)[1]
            if ratio := divided(coefficient(target, lead), coefficient(image, lead)):
                found, target = found + ratio * tail, s.reduced(target - ratio * image)
    return None if target else found


def made_homogeneous(s: Search, poly: Poly) -> Iterator[Fact]:
    """A form in a unit vector plus a constant c, with c written as c e'e."""
    for outer, inner, cross in _pivots(poly) if any(map(is_unit, poly.letters)) else ():
        if outer.letter and is_unit(outer.letter) and not cross:
            rest = poly - outer.T * inner * outer
            if rest and outer.letter not in rest.inside:
                sign = s.find(("semidefinite", inner + rest * identity(outer.shape[0])))
                yield from [sandwich(sign, outer)] if sign else []

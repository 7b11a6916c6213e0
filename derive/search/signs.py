"""Showing that a matrix or a scalar has a sign: from what is known, from how it was written, term by term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import entries, laws, order
from derive.kernel.letters import place, unit
from derive.kernel.moments import mean
from derive.kernel.polynomials import Letter, Poly, constant, factored, flipped, identity, multiplied, spelled
from derive.kernel.sums import BINDING, total
from derive.search import inequalities, squares
from derive.search.arithmetic import by_linear_arithmetic
from derive.search.forms import general_place, is_diagonal, kron_factors
from derive.search.gram import of_trace, strictly
from derive.search.gram import squares as squares_in
from derive.search.pivots import by_stripping
from derive.search.quotients import coefficient
from derive.search.writing import general_terms, products, summands, written_as
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def semidefinite(s: Knowledge, poly: Poly) -> Fact | None:
    fact = next(filter(None, _ways(s, poly, "semidefinite")), None)
    return order.weakened(fact) if fact and fact.kind == "definite" else fact


def definite(s: Knowledge, poly: Poly) -> Fact | None:
    sign = s.find(("semidefinite", poly), 0) if poly.is_scalar and poly.random and s.effort and s.laws else None
    if sign and (injective := s.attempt(laws.polynomial_of_normal, s.k, poly, by_square=False)):
        return order.sharpened(sign, injective)
    if poly.is_scalar or poly in s.signs or poly.number is not None:
        weak = None
        for fact in filter(None, _ways(s, poly, "definite")):
            if fact.kind == "definite":
                return fact
            weak = fact
        if poly.number is not None or (not s.effort and not weak and not poly.letter):
            return None
    for known, _ in list(s.signs.values())[-8:] if s.effort and not poly.is_scalar else ():
        alike = known.kind == "definite" and known.poly.shape == poly.shape and len(known.poly.terms) > 1
        if alike and (rest := s.find(("semidefinite", poly - known.poly), 0)):
            return order.plus(known, rest)
    sign = s.find(("semidefinite", poly))
    if sign is None:
        return None
    if poly.is_scalar and (strict := strictly(s, sign)):
        return strict
    injective = s.find(("injective", poly))
    return injective and order.sharpened(sign, injective)


def _ways(s: Knowledge, poly: Poly, kind: str) -> Iterator[Fact | None]:
    """Facts about this very polynomial. Asked for a definite one, it may also yield weaker ones."""
    if poly.number is not None:
        yield order.evident(poly) if poly.number >= 0 else None
        return
    if poly in s.signs:
        yield s.signs[poly][0]
    if not poly.is_scalar and (
        kind == "definite" or (s.reduced(poly.T - poly) and not s.find(("zero", poly.T - poly), 1))
    ):
        return
    if len(poly.terms) > 1:
        yield inequalities.by_transitivity(s, poly, kind) if len(s.open) == 1 else None
        yield from (s.recast(fact, poly) for fact in _as_written(s, poly, kind, 0))
        yield inequalities.as_written_multiple(s, poly, kind)
    if poly.letter:
        yield from (s.recast(fact, poly) for fact in _of_letter(s, poly.letter, kind))
    elif poly.is_scalar and len(poly.terms) == 1:
        yield inequalities.of_monomial(s, poly, kind)
    else:
        scale, core = factored(poly)
        if scale.number != 1 and (scale.number != -1 or -core in s.signs):
            yield _scaled(s, scale, core, kind)
            if scale.number is None and s.find(("injective", scale), 0):
                return
    if poly.is_scalar:
        yield by_linear_arithmetic(s, poly, kind)
        if all(letter.kind == "size" for letter in poly.letters):
            return
    if len(poly.terms) == 1 and not poly.is_scalar:
        yield by_stripping(s, poly)
    if not s.effort:
        return
    if len(poly.terms) > 1:
        yield _term_by_term(s, poly)
        yield inequalities.as_known_multiple(s, poly, kind)
    if poly.is_scalar:
        yield inequalities.by_factoring(s, poly, kind)
    yield from (s.recast(fact, poly) for fact in _as_written(s, poly, kind, min(s.effort, 3)))
    if is_diagonal(poly):
        point, column = general_place(s, poly)
        if sign := s.find(("semidefinite", column.T * poly * column)):
            yield s.recast(s.attempt(entries.summed, s.k, order.sandwich(sign, column.T), point), poly, effort=2)
    # A large quotient has been tried by its numerator.
    if poly.is_scalar and len(poly.terms) > 8 and any(len(x.args[0].terms) > 1 for x in poly.letters if x in s.units):
        return
    if kind == "semidefinite":
        yield from squares.direct_ways(s, poly)
    if s.effort >= 2 and poly.is_scalar:
        yield from inequalities.ways(s, poly, kind)
    if s.effort >= 2 and kind == "semidefinite":
        yield from squares.ways(s, poly)


def _scaled(s: Knowledge, scale: Poly, core: Poly, kind: str) -> Fact | None:
    for sign in (1, -1):
        if outer := s.find((kind, scale * sign), 1):
            if scale.number == -1:
                return s.signs[-core][0]
            inner = s.find((kind, core * sign)) if (scale * sign).number != 1 else None
            return inner and order.times(outer, inner)
    return None


def _all(s: Knowledge, kind: str, polys: Iterable[Poly], effort: int | None = None) -> list[Fact] | None:
    facts = []
    for poly in polys:
        if (fact := s.find((kind, poly), effort)) is None:
            return None
        facts.append(fact)
    return facts


def _term_by_term(s: Knowledge, poly: Poly) -> Fact | None:
    """Each term; in a matrix, each word with all of its coefficient."""
    if poly.is_scalar:
        facts = _all(s, "semidefinite", sorted(poly.summands(), key=lambda term: min(term.terms.values()) > 0), 1)
        return reduce(order.plus, facts) if facts else None
    words = dict.fromkeys(word for _, word in poly.terms)
    weights = _all(s, "semidefinite", (coefficient(poly, word) for word in words), 1)
    facts = weights and _all(s, "semidefinite", (spelled(word, poly.shape[0]) for word in words), 1)
    return reduce(order.plus, map(order.times, weights, facts)) if weights and facts else None


def _of_letter(s: Knowledge, letter: Letter, kind: str) -> Iterator[Fact | None]:
    k, inner = s.k, letter.args[0] if letter.args else letter.poly
    match letter.kind:
        case "exp" | "root" | "rank":
            yield order.sign_of_letter(letter)
        case "inverse" if inner.is_square and (sign := s.find((kind, inner))):
            # As a sandwich, so that the squares inside the argument can be read back.
            yield order.sandwich(sign, letter.poly, s.find(("injective", letter.poly), 0))
            yield order.sign_of_inverse(sign)
        case "det" if sign := s.find((kind, inner)):
            yield order.sign_of_determinant(sign)
        case "kron" if inner.is_square and (sides := _all(s, kind, letter.args)):
            yield order.sign_of_kron(*sides)
        case "mean" if inner.is_square and (sign := s.find((kind, inner))):
            yield s.attempt(order.monotone_mean, k, sign)
        case "diagonal" | "sum" if inner.is_square and (sign := s.find(("semidefinite", inner))):
            row = unit(letter.shape[0], place(letter.data)).T
            term = order.sandwich(sign, row) if letter.kind == "diagonal" else sign
            yield s.attempt(entries.summed, k, term, letter.data)
        case "trace" if letter.data[0].shape[0] is ONE:
            yield by_stripping(s, letter.poly)
        case "trace":
            yield from _of_trace(s, letter.data, kind)
    for law in s.laws if letter.random else ():
        if law.kind in ("chi2", "f") and law.poly == letter.poly:
            yield s.attempt(laws.positive_law, k, law)


def _of_trace(s: Knowledge, word: tuple[Letter, ...], kind: str) -> Iterator[Fact | None]:
    rotations = [word[j:] + word[:j] for j in range(len(word))]
    for turned in sorted(rotations, key=lambda turned: turned != flipped(turned)):
        for cut in range(len(word), 0, -1):
            halves = [turned[:cut], turned[cut:]]
            if (
                all(half == flipped(half) or len(word) < 3 for half in halves)
                and turned[0].shape[0] is turned[cut - 1].shape[1]
            ) and (sides := _all(s, kind, (spelled(half, turned[0].shape[0]) for half in halves), 1)):
                yield order.sign_of_trace(*sides)


def _as_written(s: Knowledge, poly: Poly, kind: str, lower: int) -> Iterator[Fact | None]:
    if poly not in s.origins:
        return
    for parts in products(s, poly):
        if poly not in parts:
            yield _of_product(s, parts, kind, lower)
    for parts in summands(s, poly):
        if poly not in parts and (signs := _all(s, "semidefinite", parts, lower)):
            strict = [s.find((kind, sign.poly), min(lower, 1)) or sign for sign in signs]
            yield reduce(order.plus, strict)
    for top, bottom in written_as(s, poly, "div"):
        if top != poly and (signs := _all(s, kind, [bottom, top], lower)):
            yield order.times(order.sign_of_inverse(signs[0]), signs[1])
    for op, lemma in (("tr", of_trace), ("det", order.sign_of_determinant), ("inv", order.sign_of_inverse)):
        for (inner,) in written_as(s, poly, op):
            if inner != poly and (sign := s.find((kind, inner), lower)):
                yield lemma(sign)
    for left, right in kron_factors(s, poly):
        if left.is_square and (signs := _all(s, kind, [left, right], lower)):
            yield order.sign_of_kron(*signs)
    for (inner,) in written_as(s, poly, "mean"):
        if inner.random and (sign := s.find((kind, inner), lower)):
            yield s.attempt(order.monotone_mean, s.k, sign)
    for parts in written_as(s, poly, "var", "cov"):
        if parts[0] == parts[-1] and (centre := s.attempt(mean, s.k, parts[0])) is not None:
            yield s.attempt(
                order.monotone_mean, s.k, order.sandwich(order.evident(constant(1)), s.reduced(parts[0] - centre).T)
            )
    for point, body in general_terms(s, poly) if kind == "semidefinite" or not poly.random else ():
        if sign := s.find((kind, body), lower):
            yield _as_squared_length(s, sign, point)
            yield s.attempt(entries.summed, s.k, sign, point)


def _as_squared_length(s: Knowledge, sign: Fact, point: Symbol) -> Fact | None:
    """Σ tᵢ² as t't, which can be read back as a square."""
    if len(parts := squares_in(sign)) != 1:
        return None
    if (part := parts[0]).centre.poly != constant(1) or point in part.weight.poly.points:
        return None
    column = (
        s.attempt(total, s.k, point, unit(point.count, place(point)) * part.outer) if part.outer.is_scalar else None
    )
    if column is None or any(letter.kind in BINDING for letter in column.letters):
        return None
    return order.times(part.weight, order.sandwich(order.evident(identity(point.count)), column))


def _of_product(s: Knowledge, parts: list[Poly], kind: str, effort: int) -> Fact | None:
    """The sign of c B'AB, written out as a product."""
    numbers, rest = [part for part in parts if part.is_scalar], [part for part in parts if not part.is_scalar]
    outer: list[Poly] = []
    while len(rest) > 1 and rest[0].shape == rest[-1].shape[::-1] and not s.reduced(rest[0].T - rest[-1]):
        outer.insert(0, rest[-1])
        rest = rest[1:-1]
    if (rest and not outer and len(rest) == len(parts)) or (centre := s.attempt(multiplied, rest)) is None:
        return None
    whole = s.attempt(lambda: s.reduced(multiplied(outer)))
    sign = (
        s.find((kind, centre if rest or not outer else identity(outer[0].shape[0])), effort)
        if centre.is_square
        else None
    )
    if sign is None or whole is None:
        return None
    sign = s.attempt(order.sandwich, sign, whole, s.find(("injective", whole), effort) if kind == "definite" else None)
    while sign and numbers:
        number = numbers.pop()
        if number in numbers:
            numbers.remove(number)
            sign = order.sandwich(sign, number, s.find(("injective", number), effort) if kind == "definite" else None)
        else:
            sign = (factor := s.find((kind, number), effort)) and order.times(factor, sign)
    return sign

"""Inverses in closed form, so that a new inverse is written in older ones where it can be."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact, transposed
from derive.kernel.lemmas import matrices, order
from derive.kernel.letters import inverse, kron, kron_sides
from derive.kernel.polynomials import Letter, Poly, constant, factored, heft, identity
from derive.kernel.sums import total
from derive.search.equations import AS_IT_IS
from derive.search.forms import (
    general_place,
    is_diagonal,
    kron_factors,
    rank_one_update,
    square_factors,
    two_factors,
)
from derive.search.gram import vanishes
from derive.search.partitions import quarters
from derive.search.zeros import multiple

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def study(s: Knowledge, letter: Letter) -> bool:
    poly = letter.args[0]
    injective = s.find(("injective", poly), 2 + poly.is_scalar) if poly.is_square else None
    if injective is None:
        _study_pseudo_inverse(s, letter)
        return False
    if poly.is_scalar:
        s.units[letter] = injective
        zero = matrices.inverse_cancels(injective)
        s.add(zero, max(zero.poly.terms, key=heft))
        return True
    for candidate in closed_forms(s, poly, injective):
        if letter not in candidate.inside and s.define(letter, _unique(s, matrices.inverse_is_unique, poly, candidate)):
            return True
    if poly != poly.T and not s.reduced(poly.T - poly):
        s.add(s.attempt(matrices.congruence, s.k, letter, [s.excess(poly - poly.T)]))
    s.add(matrices.inverse_cancels(injective))
    s.add(transposed(matrices.inverse_cancels(matrices.two_sided(injective))))
    return True


def _unique(s: Knowledge, rule: object, poly: Poly, candidate: Poly) -> Fact | None:
    with s.at_effort(1):
        return s.attempt(rule, s.k, poly, s.reduced(candidate))  # type: ignore[arg-type]


def _study_pseudo_inverse(s: Knowledge, letter: Letter) -> None:
    poly = letter.args[0]
    candidates = [poly.T]
    if not poly.is_square:
        for gram, is_tall in ((poly.T * poly, True), (poly * poly.T, False)):
            if s.find(("injective", gram), 1):
                reciprocal = inverse(s.reduced(gram))
                candidates.insert(0, reciprocal * poly.T if is_tall else poly.T * reciprocal)
    if poly.letter and poly.letter.kind == "kron":
        candidates.append(kron(*map(inverse, kron_sides(poly.letter))))
    if not any(s.define(letter, _unique(s, matrices.pseudo_inverse_is_unique, poly, c)) for c in candidates):
        for which in range(4):
            s.add(matrices.penrose_equation(poly, which))
        for left, right in two_factors(poly) if len(poly.terms) == 1 else ():
            if right.number is None and factored(left)[1] == right.T:
                # X(X′X)⁺X′X = X, since the difference has a Gram matrix of 0.
                gap = right * letter.poly * poly - right
                s.add(vanishes(s, order.evident(identity(right.shape[0])), gap))


def closed_forms(s: Knowledge, poly: Poly, injective: Fact | None = None) -> Iterator[Poly]:
    """Guesses at the inverse of a square matrix."""
    for left, right in square_factors(poly):
        if s.find(("injective", left), 1) and s.find(("injective", right), 1):
            yield inverse(right) * inverse(left)
    for left, right in kron_factors(s, poly):
        if left.is_square and s.find(("injective", left), 2) and s.find(("injective", right), 2):
            yield kron(s.reduced(inverse(left)), s.reduced(inverse(right)))
    if is_diagonal(poly):
        point, column = general_place(s, poly)
        if s.find(("injective", entry := s.reduced(column.T * poly * column)), 2):
            yield total(s.k, point, s.reduced(inverse(entry)) * column * column.T)
    yield from _from_partitioned(s, poly)
    if (schur := by_schur_complement(s, poly)) and schur[1]:
        yield schur[0]
    elif poly.shape[0].number == 2 and (q := quarters(s, poly)):
        determinant = s.reduced(q.a * q.d - q.b * q.c)
        adjugate = identity(poly.shape[0]) * (q.a + q.d) - poly
        if s.find(("injective", determinant), 2):
            yield adjugate * inverse(determinant)
    elif update := rank_one_update(poly):
        yield from _sherman_morrison(s, *update, injective)


def by_schur_complement(s: Knowledge, poly: Poly) -> tuple[Poly, bool] | None:
    """A generalised inverse of a partitioned matrix with an invertible corner, and whether it is the inverse."""
    parts = quarters(s, poly)
    for q in (parts, parts.swapped()) if parts else ():
        if s.find(("injective", q.a), 2):
            corner = s.reduced(inverse(q.a))
            complement = s.reduced(q.d - q.c * corner * q.b)
            left, right = q.second - q.first * corner * q.b, q.second.T - q.c * corner * q.first.T
            regular = bool(s.find(("injective", complement), 2)) or _inherits(s, poly, complement, q.second.T, left)
            return q.first * corner * q.first.T + s.reduced(left * inverse(complement)) * right, regular
    return None


def _inherits(s: Knowledge, whole: Poly, part: Poly, placed: Poly, outer: Poly) -> bool:
    """Show that `part` is invertible because `whole` is, when whole × outer = placed' × part."""
    if not (injective := s.injectives.get(whole)) or not (fact := s.attempt(matrices.left_inverse, s.k, placed, outer)):
        return False
    product = s.recast(matrices.injective_product(injective[0], fact), placed.T * part)
    s.record(product and matrices.injective_factor(product, placed.T, part))
    return product is not None


def _from_partitioned(s: Knowledge, poly: Poly) -> Iterator[Poly]:
    """The inverse of a Schur complement is a block of the inverse of the whole."""
    for whole in list(s.injectives) if s.partitions and len(poly.terms) > 1 else ():
        if whole.is_square and whole.shape != poly.shape and (q := quarters(s, whole)) and q.a.shape == poly.shape:
            if not inverse(whole).letters <= s.studied.keys() or not s.find(("injective", q.d), 0):
                continue
            scale, core = factored(s.reduced(q.a - q.b * inverse(q.d) * q.c) or constant(1))
            if core == poly:
                yield scale * q.first.T * inverse(whole) * q.first


def _sherman_morrison(s: Knowledge, base: Poly, column: Poly, row: Poly, injective: Fact | None) -> Iterator[Poly]:
    if not s.find(("injective", base), 2):
        return
    old = s.reduced(inverse(base))
    divisor = s.reduced(row * old * column + 1)
    if not s.find(("injective", divisor), 3) and injective is not None:
        # If the whole is invertible, then 1 − v'(A + uv')⁻¹u is the reciprocal of the divisor.
        witness = constant(1) - row * inverse(injective.poly) * column
        work = s.scratch()
        work.add(multiple(row, matrices.inverse_cancels(injective), old * column), AS_IT_IS)
        s.record(work.attempt(matrices.left_inverse, work.k, witness, divisor))
        s.failed.clear()
    if s.find(("injective", divisor), 0):
        yield old - s.reduced(old * column) * s.reduced(row * old) * inverse(divisor)

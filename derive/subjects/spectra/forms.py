"""Seeing a matrix as a diagonal one in orthonormal bases, and working with it entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from derive.kernel.facts import Fact, transposed
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, Word, constant, identity, spelled, term_order
from derive.kernel.rules import evident
from derive.search.base import Search
from derive.search.hooks import EQUALITY, NEW_LETTER, PAIR, STOP
from derive.search.inference import plus, sandwich, times
from derive.search.quotients import coefficient
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import is_unit
from derive.subjects.blocks.rules import ones
from derive.subjects.inverses.closed_forms import INVERSE, PSEUDO_INVERSE
from derive.subjects.inverses.injectivity import FULL_RANK, plainly_inverted
from derive.subjects.order.signs import SIGN
from derive.subjects.roots.rules import root
from derive.subjects.roots.tactics import ROOT
from derive.subjects.spectra.theorems import det_in_another_basis, diagonal_on_a_stretch, power_in_another_basis
from derive.subjects.sums.tactics import diagonal_entry_of
from derive.subjects.sums.totals import diagonal
from derive.terms.sizes import ONE

VALUES = ("eigenvalues", "singular_values")
VECTORS = ("eigenvectors", "left_vectors", "right_vectors")


class Form(NamedTuple):
    """left × middle × right' + level × (I − left × left'), with orthonormal columns around a diagonal matrix."""

    left: Poly
    middle: Poly
    right: Poly
    level: Poly

    @property
    def is_symmetric(self) -> bool:
        return self.left == self.right

    @property
    def complement(self) -> Poly:
        return identity(self.left.shape[0]) - self.left * self.left.T

    def mapped(self, s: Search, function: Callable[[Poly], Poly]) -> Poly:
        """The transpose of the matrix, with the function applied to each of its values."""
        point, entry = diagonal_entry_of(s, self.middle)
        whole = self.right * diagonal(s.k, point, s.reduced(function(entry))) * self.left.T
        return whole + function(self.level) * self.complement if self.level else whole


def spectra_in(poly: Poly) -> list[Letter]:
    """The columns of values that it is written in, under any function but a decomposition."""
    found = [letter for letter in sorted(poly.letters) if letter.kind in VALUES]
    inner = (letter for letter in sorted(poly.letters) if letter.kind not in (*VALUES, *VECTORS))
    return list(dict.fromkeys([*found, *(x for letter in inner for arg in letter.args for x in spectra_in(arg))]))


def is_orthonormal(s: Search, columns: Poly) -> bool:
    return not s.reduced(columns.T * columns - identity(columns.shape[1]))


def _has_only_diagonals(poly: Poly) -> bool:
    return poly.is_square and all(letter.kind == "diagonal" for _, word in poly.terms for letter in word)


def _may_be_basis(s: Search, word: Word) -> bool:
    last = next((letter for letter in word[::-1] if letter.kind != "selector"), None)
    return last is not None and (last.kind in VECTORS or (last.shape[1] is not ONE and last.poly in s.known.injectives))


def rotated_form(s: Search, poly: Poly) -> Form | None:
    """The form of a reduced matrix that is not diagonal as it stands."""
    if poly.is_scalar or not any(x.kind == "diagonal" or x.kind in VECTORS for x in poly.letters):
        return None
    word = max(poly.terms, key=lambda key: (len(key[1]), term_order(key)))[1]
    places = [j for j, letter in enumerate(word) if letter.kind == "diagonal"]
    start, end = (places[0], places[0] + 1) if places else (len(word) // 2, len(word) // 2)
    if not _may_be_basis(s, word[:start]) or end == len(word):
        return None
    left, right = spelled(word[:start], ONE), spelled(word[end:], ONE).T
    if not is_orthonormal(s, left) or not is_orthonormal(s, right):
        return None
    level = coefficient(poly, ()) if left == right and not left.is_square else constant(0)
    form = Form(left, s.reduced(left.T * poly * right), right, level)
    rest = poly - left * form.middle * right.T
    fits = _has_only_diagonals(form.middle) and not s.reduced(rest - level * form.complement if level else rest)
    return form if fits else None


def any_form(s: Search, poly: Poly) -> Form | None:
    if _has_only_diagonals(poly):
        return Form(identity(poly.shape[0]), poly, identity(poly.shape[0]), constant(0))
    return rotated_form(s, poly)


def _is_regular(s: Search, form: Form) -> bool:
    """Whether no value is 0."""
    entry = diagonal_entry_of(s, form.middle)[1]
    beside = [] if form.right.is_square else [form.level]
    return all(s.find(("injective", value), 2) for value in (*beside, entry))


@INVERSE(turn=5)
def _inverse_by_values(s: Search, poly: Poly, injective: Fact | None) -> Poly | None:
    form = rotated_form(s, poly)
    return form.mapped(s, inverse) if form and _is_regular(s, form) else None


@PSEUDO_INVERSE(turn=5)
def _pseudo_inverse_by_values(s: Search, poly: Poly) -> Poly | None:
    form = any_form(s, poly) if spectra_in(poly) and not poly.is_scalar else rotated_form(s, poly)
    return form.mapped(s, inverse) if form else None


@FULL_RANK(turn=15)
def _full_rank_by_values(s: Search, poly: Poly) -> Fact | None:
    form = rotated_form(s, poly)
    return plainly_inverted(s, s.reduced(form.mapped(s, inverse)), poly) if form and _is_regular(s, form) else None


@ROOT(turn=25)
def _root_by_values(s: Search, poly: Poly) -> Poly | None:
    form = rotated_form(s, poly)
    return form.mapped(s, root) if form and form.is_symmetric else None


@NEW_LETTER("power", turn=40)
def _power_by_values(s: Search, letter: Letter) -> bool | None:
    base = letter.args[0]
    form = any_form(s, base) if not base.is_scalar and spectra_in(base) else rotated_form(s, base)
    if form and form.is_symmetric and form.left.is_square:
        values = s.reduced(form.middle * ones(base.shape[0]))
        return s.define(letter, s.by(power_in_another_basis, Q=form.left, A=base, v=values, r=letter.data)) or None
    return None


@NEW_LETTER("det", turn=40)
def _determinant_by_values(s: Search, letter: Letter) -> bool | None:
    form = rotated_form(s, letter.args[0])
    if form and form.is_symmetric and form.left.is_square:
        return s.define(letter, s.by(det_in_another_basis, Q=form.left, A=letter.args[0], B=form.middle)) or None
    return None


def projection_sign(projection: Poly) -> Fact:
    """P'P ⪰ 0, which reduces to P."""
    return sandwich(evident(identity(projection.shape[0])), projection)


@SIGN(turn=25, effort=1)
def _sign_by_values(s: Search, poly: Poly, kind: str) -> Fact | None:
    form = rotated_form(s, poly)
    if not form or not form.is_symmetric or not (inner := s.find(("semidefinite", form.middle))):
        return None
    sign = sandwich(inner, form.left.T)
    if not form.level:
        return s.recast(sign, poly)
    outer = s.find(("semidefinite", form.level))
    return outer and s.recast(plus(sign, times(outer, projection_sign(form.complement))), poly)


@EQUALITY(turn=15, effort=1)
def _in_the_basis_of_vectors(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if not any(letter.kind in VECTORS for letter in poly.letters):
        return
    for side in dict.fromkeys((poly, poly.T)):
        if split := _vectors_taken_out(s, side):
            zero = s.find(("zero", split[1]))
            zero = zero and s.recast(multiple(split[0], zero), side)
            yield zero and (zero if side is poly else transposed(zero))
            yield STOP


def _vectors_taken_out(s: Search, poly: Poly) -> tuple[Poly, Poly] | None:
    """U and a shorter R with poly = UR."""
    heads = {word[0] for _, word in poly.terms if word and word[0].kind in VECTORS and word[0] is word[0].base}
    if len(heads) != 1:
        return None
    vectors = heads.pop().poly
    rest = s.reduced(vectors.T * poly)
    is_shorter = max((len(word) for _, word in rest.terms), default=0) < max(len(word) for _, word in poly.terms)
    return (vectors, rest) if is_shorter and not s.reduced(vectors * rest - poly) else None


@PAIR("diagonal")
def _on_a_stretch(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind == "diagonal" and b.kind == "selector" and b is b.base and not is_unit(b) and spectra_in(a.poly):
        column = s.reduced(a.poly * ones(a.shape[0]))
        return s.by(diagonal_on_a_stretch, v=column, a=b.data + 1, p=b.shape[1])
    return None

"""Writing a determinant in simpler ones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import entries, scalars
from derive.kernel.letters import determinant, inverse, ones
from derive.kernel.polynomials import Letter, Poly, factored, identity, spelled
from derive.search.forms import general_place, is_diagonal, kron_factors, rank_one_update, square_factors, two_factors
from derive.search.partitions import Quarters, quarters, small_count
from derive.search.quotients import coefficient
from derive.search.writing import products
from derive.search.zeros import joined, multiple
from derive.terms.sizes import ONE, Size

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_LEIBNIZ = 4


def study(s: Knowledge, letter: Letter) -> bool:
    if known := s.injectives.get(letter.args[0]):
        s.record(scalars.determinant_is_nonzero(known[0]))
    with s.at_effort(2):
        for zero in _values(s, letter.args[0]):
            if zero and letter in zero.poly.letters:
                return s.define(letter, zero)
    return False


def _product(s: Knowledge, poly: Poly, left: Poly, right: Poly) -> Fact | None:
    return s.attempt(scalars.det_of_product, s.k, poly, left, right)


def _values(s: Knowledge, poly: Poly) -> Iterator[Fact | None]:
    size, inner = poly.shape[0], poly.letter
    if not poly:
        yield s.attempt(scalars.singular_determinant, s.k, poly, ones(size))
        return
    scale, core = factored(poly)
    if scale.number not in (1, -1) or core.number == 1 or (scale.number == -1 and len(core.terms) == 1):
        yield _product(s, poly, scale, core)
    diagonal = coefficient(poly, ())
    if diagonal.number is None and s.find(("injective", diagonal), 1):
        yield _product(
            s, poly, diagonal, identity(size) + s.reduced(inverse(diagonal) * (poly - diagonal * identity(size)))
        )
    if inner and inner.kind == "inverse" and s.find(("injective", inner.args[0])):
        one = _product(s, identity(size), poly, inverse(poly))
        yield one and multiple(s.reduced(inverse(s.reduced(determinant(inner.args[0])))), one)
        s.add(one)
    if inner and inner.kind == "root":
        s.add(_product(s, inner.args[0], poly, poly))
    yield from (_product(s, poly, left, right) for left, right in square_factors(poly))
    yield from (scalars.det_of_kron(*sides) for sides in kron_factors(s, poly) if sides[0].is_square)
    if is_diagonal(poly):
        point, column = general_place(s, poly)
        yield s.attempt(entries.diagonal_determinant, s.k, point, s.reduced(column.T * poly * column))
    if 0 < (count := small_count(s, size)) <= MAX_LEIBNIZ and (s.expanding or quarters(s, poly)):
        yield s.attempt(scalars.leibniz_formula, s.k, poly, count)
    elif quarters(s, poly):
        yield from (_by_blocks(s, side, swap=swap) for swap in (False, True) for side in (poly, poly.T))
    elif update := rank_one_update(poly):
        yield _of_update(s, poly, *update)
    for left, right in two_factors(poly):
        yield s.attempt(scalars.deficient_determinant, s.k, left, right)


def _by_blocks(s: Knowledge, poly: Poly, *, swap: bool) -> Fact | None:
    """[[A, B], [C, D]] = [[A, 0], [C, I]] [[I, Z], [0, D − CZ]] if AZ = B, and each factor is I + UV."""
    q = quarters(s, poly)
    q = q.swapped() if q and swap else q
    if q is None or (q.b and not s.find(("injective", q.a))):
        return None
    solved = s.reduced(inverse(q.a) * q.b) if q.b else q.b
    complement = s.reduced(q.d - q.c * solved)
    columns = [q.first * q.a - q.first + q.second * q.c, q.first * solved + q.second * complement - q.second]
    lower, upper = (identity(poly.shape[0]) + u * v.T for u, v in zip(columns, q[:2], strict=True))
    zero = _product(s, poly, lower, upper)
    if zero is None:
        return None
    first, second = (scalars.sylvester_determinant(u, v.T) for u, v in zip(columns, q[:2], strict=True))
    known = determinant(lower) - first.poly
    return joined(joined(zero, multiple(determinant(upper), first)), multiple(known, second))


def _of_update(s: Knowledge, poly: Poly, base: Poly, left: Poly, right: Poly) -> Fact | None:
    """det(A + UV) = det A det(I + VA⁻¹U)."""
    if not s.find(("injective", base)):
        return None
    solved = s.reduced(inverse(base) * left)
    zero = _product(s, poly, base, identity(poly.shape[0]) + solved * right)
    return zero and joined(zero, multiple(determinant(base), scalars.sylvester_determinant(solved, right)))


def _updates(poly: Poly) -> Iterator[tuple[Poly, Poly, Poly]]:
    """Ways of writing the matrix as A + UV."""
    sizes: dict[Size, None] = dict.fromkeys(x.shape[1] for _, word in poly.terms for x in word[:-1])
    for size in sizes:
        through = {key: c for key, c in poly.terms.items() if any(x.shape[1] is size for x in key[1][:-1])}
        for part in dict.fromkeys([Poly(poly.shape, through), *Poly(poly.shape, through).summands()]):
            for left, right in two_factors(part) if part != poly else ():
                if left.shape[1] is size and right.number is None:
                    yield poly - part, left, right
    for part in poly.summands() if len(poly.terms) > 1 else ():
        yield part, identity(poly.shape[0]), poly - part


def of_partitioned(s: Knowledge) -> Iterator[Fact | None]:
    """The determinant of a partitioned matrix by either corner, which relates its two Schur complements."""
    for poly in [poly for poly in s.injectives if poly.is_square and quarters(s, poly)][:3]:
        yield from (_by_blocks(s, poly, swap=swap) for swap in (False, True))


def hints(s: Knowledge, letter: Letter) -> Iterator[Fact | None]:
    """Equations that may help, though neither side is plainly the simpler."""
    poly = letter.args[0]
    for base, left, right in _updates(poly):
        yield _of_update(s, poly, base, left, right)
    for parts in products(s, poly):
        if len(parts) == 2 and all(part.shape == poly.shape for part in parts):
            yield _product(s, poly, *parts)
    for rule in list(s.rules):
        word = rule.lead[1]
        if len(word) > 1 and rule.fact.poly.shape == poly.shape and not rule.letters.isdisjoint(poly.letters):
            whole = spelled(word, ONE)
            yield from (_product(s, s.reduced(whole), left, right) for left, right in square_factors(whole))
    if q := quarters(s, poly):
        yield _by_blocks(s, poly, swap=True)
        yield from _sheared(s, poly, q)
    for other in (ones(poly.shape[0]), *(x for x in s.injectives if x.shape[0] is poly.shape[1])):
        yield s.attempt(scalars.singular_determinant, s.k, poly, other)


def _sheared(s: Knowledge, poly: Poly, q: Quarters) -> Iterator[Fact | None]:
    """Add one row of blocks to the other and take one column from the other, if that leaves a block of zeros."""
    for sign in (1, -1) if q.a.shape == q.d.shape else ():
        shear = q.second * q.first.T * sign
        forth, back = identity(poly.shape[0]) + shear, identity(poly.shape[0]) - shear
        if not s.reduced(q.second.T * forth * poly * back * q.first):
            yield _product(s, forth * poly * back, forth, poly * back)
            yield _product(s, poly, poly * back, forth)

"""Inverses in closed form, so that a new inverse is written in older ones where it can be."""

from collections.abc import Iterator

from derive.kernel.facts import Fact, transposed
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, added, constant, factored, identity, multiplied, term_order
from derive.kernel.rules import congruence, evident
from derive.search.base import Search
from derive.search.forms import by_left_inverse, rank_one_update, square_factors, square_letters, two_factors
from derive.search.hooks import NEW_LETTER, Hook
from derive.search.inference import by, injective_factor, injective_product, inverse_cancels, two_sided
from derive.search.rewrite_rules import AS_IT_IS
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import Partitions, partition_of, quarters
from derive.subjects.inverses.theorems import inverse_is_unique, penrose_equations, pseudo_inverse_is_unique
from derive.subjects.order.gram import vanishes
from derive.terms.theorems import Theorem

INVERSE = Hook()  # a square matrix, and the fact that it is invertible if that is known → guesses at its inverse
PSEUDO_INVERSE = Hook()  # a matrix → guesses at its pseudo-inverse


@NEW_LETTER("inverse")
def _new_inverse(s: Search, letter: Letter) -> bool:
    poly = letter.args[0]
    injective = s.find(("injective", poly), 2 + poly.is_scalar) if poly.is_square else None
    if injective is None:
        _new_pseudo_inverse(s, letter)
        return False
    if poly.is_scalar:
        s.basis.units[letter] = injective
        zero = inverse_cancels(injective)
        s.add(zero, max(zero.poly.terms, key=term_order))
        return True
    for candidate in INVERSE.results(s, poly, injective):
        if letter not in candidate.inside and s.define(
            letter, _unique(s, inverse_is_unique, A=poly, B=s.reduced(candidate))
        ):
            return True
    if poly != poly.T and not s.reduced(poly.T - poly):
        s.add(s.attempt(congruence, s.k, letter, [s.reduction(poly - poly.T)]))
    s.add(inverse_cancels(injective))
    s.add(transposed(inverse_cancels(two_sided(injective))))
    return True


def _unique(s: Search, theorem: Theorem, **values: Poly) -> Fact | None:
    with s.at_effort(1):
        return s.by(theorem, **values)


def _new_pseudo_inverse(s: Search, letter: Letter) -> None:
    poly = letter.args[0]
    candidates = [poly.T]
    if not poly.is_square:
        for gram, is_tall in ((poly.T * poly, True), (poly * poly.T, False)):
            if s.find(("injective", gram), 1):
                reciprocal = inverse(s.reduced(gram))
                candidates.insert(0, reciprocal * poly.T if is_tall else poly.T * reciprocal)
    candidates += PSEUDO_INVERSE.results(s, poly)
    if not any(s.define(letter, _unique(s, pseudo_inverse_is_unique, X=poly, G=s.reduced(c))) for c in candidates):
        for theorem in penrose_equations:
            s.add(by(theorem, X=poly))
        for left, right in two_factors(poly) if len(poly.terms) == 1 else ():
            if right.number is None and factored(left)[1] == right.T:
                # X(X′X)⁺X′X = X, since the difference has a Gram matrix of 0.
                gap = right * letter.poly * poly - right
                s.add(vanishes(s, evident(identity(right.shape[0])), gap))


@INVERSE(turn=10)
def _factor_by_factor(s: Search, poly: Poly, injective: Fact | None) -> Iterator[Poly]:
    if len(parts := square_letters(poly)) > 2 and all(s.find(("injective", part), 1) for part in parts):
        yield multiplied(map(inverse, reversed(parts)))
    for left, right in square_factors(poly):
        if s.find(("injective", left), 1) and s.find(("injective", right), 1):
            yield inverse(right) * inverse(left)


@INVERSE(turn=50)
def _by_blocks_or_update(s: Search, poly: Poly, injective: Fact | None) -> Iterator[Poly]:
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


def by_schur_complement(s: Search, poly: Poly) -> tuple[Poly, bool] | None:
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


def _inherits(s: Search, whole: Poly, part: Poly, placed: Poly, outer: Poly) -> bool:
    """Show that `part` is invertible because `whole` is, when whole × outer = placed' × part."""
    if not (injective := s.known.injectives.get(whole)) or not (fact := by_left_inverse(s, placed, outer)):
        return False
    product = s.recast(injective_product(injective[0], fact), placed.T * part)
    s.record(product and injective_factor(product, placed.T, part))
    return product is not None


def _from_partitioned(s: Search, poly: Poly) -> Iterator[Poly]:
    """The inverse of a Schur complement is a block of the inverse of the whole."""
    for whole in list(s.known.injectives) if s.own(Partitions).cuts and len(poly.terms) > 1 else ():
        if whole.is_square and whole.shape != poly.shape and (q := quarters(s, whole)) and q.a.shape == poly.shape:
            if not inverse(whole).letters <= s.basis.introduced.keys() or not s.find(("injective", q.d), 0):
                continue
            scale, core = factored(s.reduced(q.a - q.b * inverse(q.d) * q.c) or constant(1))
            if core == poly:
                yield scale * q.first.T * inverse(whole) * q.first


def _sherman_morrison(s: Search, base: Poly, column: Poly, row: Poly, injective: Fact | None) -> Iterator[Poly]:
    if not s.find(("injective", base), 2):
        return
    old = s.reduced(inverse(base))
    divisor = s.reduced(row * old * column + 1)
    if not s.find(("injective", divisor), 3) and injective is not None:
        # If the whole is invertible, then 1 − v'(A + uv')⁻¹u is the reciprocal of the divisor.
        witness = constant(1) - row * inverse(injective.poly) * column
        work = s.scratch()
        work.add(multiple(row, inverse_cancels(injective), old * column), AS_IT_IS)
        s.record(by_left_inverse(work, witness, divisor))
        s.goals.failed.clear()
    if s.find(("injective", divisor), 0):
        yield old - s.reduced(old * column) * s.reduced(row * old) * inverse(divisor)


@PSEUDO_INVERSE(turn=60)
def block_by_block(s: Search, poly: Poly) -> Poly | None:
    """The pseudo-inverse of a matrix that has blocks only on its diagonal."""
    rows, columns = partition_of(s, poly), partition_of(s, poly.T)
    if not (rows and columns and len(rows.pieces) == len(columns.pieces)):
        return None
    pairs = list(zip(rows.pieces, columns.pieces, strict=True))
    blocks = [s.reduced(u.T * poly * v) for u, v in pairs]
    if s.reduced(poly - added(poly.shape, (u * b * v.T for (u, v), b in zip(pairs, blocks, strict=True)))):
        return None
    return added(poly.shape[::-1], (v * inverse(b) * u.T for (u, v), b in zip(pairs, blocks, strict=True)))

"""Sums over points, diagonal matrices, and comparing coefficients."""

from derive.kernel.context import Context
from derive.kernel.facts import Claim, Fact, lemma, read, subject
from derive.kernel.lemmas.blocks import stretch
from derive.kernel.letters import determinant, exponential, is_generic, logarithm, place, unit
from derive.kernel.polynomials import Letter, Poly, require
from derive.kernel.slopes import closed, gradient, is_polynomial_in, opened, replaced
from derive.kernel.sums import BINDING, moved, reopened, total
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, Size


@lemma
def summed(k: Context, fact: Fact, point: Symbol) -> Claim:
    """If P(i) is 0, ⪰ 0 or ≻ 0 at every i, so is its sum over a range that is not empty."""
    require(is_generic(point), "the point must be arbitrary")
    return fact.kind, total(k, point, subject(fact, "zero", "semidefinite", "definite"))


@lemma
def term_below_sum(k: Context, sign: Fact, point: Symbol) -> Claim:
    """If P(i) ⪰ 0 at every i, then each P(i) ⪯ Σ P(i)."""
    require(is_generic(point), "the point must be arbitrary")
    poly = subject(sign, "semidefinite", "definite")
    return "semidefinite", total(k, point, poly) - poly


@lemma
def entrywise(k: Context, poly: Poly, point: Symbol) -> Claim:
    """A matrix is 0 if each of its rows is."""
    require(is_generic(point) and point not in poly.points, "the point must be arbitrary, and new")
    require(point.count is poly.shape[0], "the point must run over the rows")
    k.need("zero", unit(point.count, place(point)).T * poly)
    return "zero", poly


@lemma
def sum_outside(k: Context, term: Poly, letter: Letter) -> Claim:
    """A product distributes over a sum."""
    require(len(term.terms) == 1 and letter.kind in BINDING and letter is letter.base, "one term, with a sum in it")
    scalar, left, right = closed(term, [])
    return "zero", term - opened(reopened(k, scalar, letter, k.tidy), left, right)


@lemma
def diagonal_entry(k: Context, letter: Letter, column: Letter) -> Claim:
    """diag(s) eᵢ = sᵢeᵢ."""
    size, offset, width = stretch(k, column)
    require(letter.kind == "diagonal" and size is letter.shape[0] and width is ONE, "a diagonal, and a unit vector")
    return "zero", letter.poly * column.poly - moved(k, letter.args[0], letter.data, offset + 1) * column.poly


@lemma
def diagonal_determinant(k: Context, point: Symbol, entry: Poly) -> Claim:
    """If each sᵢ > 0, then det diag(s) = exp Σ log sᵢ."""
    require(is_generic(point), "the point must be arbitrary")
    k.need("definite", entry)
    column = unit(point.count, place(point))
    logs = total(k, point, k.tidy(logarithm(entry)))
    return "zero", determinant(total(k, point, entry * column * column.T)) - exponential(logs)


@lemma
def kronecker_delta(k: Context, poly: Poly, point: Symbol, position: Size) -> Claim:
    """δᵢⱼ P(i) = δᵢⱼ P(j)."""
    k.need_at_least(position, 1)
    k.need_at_least(point.count - position)
    delta = unit(point.count, place(point)).T * unit(point.count, position)
    return "zero", delta * (poly - moved(k, poly, point, position))


@lemma
def derivative_of_zero(zero: Fact, letter: Letter) -> Claim:
    """A polynomial that is 0 at every value of a variable has gradient 0."""
    require(letter.kind == "probe" and letter is letter.base, "the variable must be arbitrary")
    return "zero", gradient(subject(zero, "zero"), letter)


@lemma
def at_origin(zero: Fact, letter: Letter) -> Claim:
    """A polynomial that is 0 at every value of a variable is 0 at the origin."""
    poly = subject(zero, "zero")
    require(letter.kind == "probe" and is_polynomial_in(poly, letter), "a polynomial in an arbitrary variable")
    return "zero", replaced(poly, lambda x: Poly(x.shape, {}) if x is letter else None)


@lemma
def every_quadratic_form(k: Context, letter: Letter, poly: Poly) -> Claim:
    """If A is symmetric and x'Ax ≥ 0 for every x, then A ⪰ 0."""
    require(letter.kind == "probe" and letter.base not in poly.inside, "x must be arbitrary, and new")
    require(poly.is_square and letter.shape == (poly.shape[0], ONE), "x must be a column that fits")
    k.need_equal(poly, poly.T)
    k.need("semidefinite", letter.T.poly * poly * letter.poly)
    return "semidefinite", poly


@lemma
def coefficients(zero: Fact, left: Poly, right: Poly) -> Claim:
    """If a'Pb = 0 for all a and b, then P = 0."""
    ends = [end.letter for end in (left, right) if end.number != 1 or not end.is_scalar]
    arbitrary = all(end and end.kind == "probe" and end is end.base and end.shape[1] is ONE for end in ends)
    require(arbitrary and len(set(ends)) == len(ends), "a and b must be distinct arbitrary columns")
    return "zero", opened(read(zero, "zero")[0], left, right)

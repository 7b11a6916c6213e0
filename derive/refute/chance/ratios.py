"""Whether a value has a t or an F law. It is decided for a polynomial over a power of a quadratic."""

from fractions import Fraction

from derive.refute.chance.gaussian import Quadratic, as_chi_squared, directions, is_gaussian, orthogonal
from derive.refute.chance.moments import chi_squared_moment, covariance, expectation
from derive.refute.logic import Truth, each
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.polynomials import Atom, Poly, factored, quotient, substitute
from derive.refute.numbers.ring import RANDOM, SURD, Scalar, level
from derive.refute.numbers.signs import equal, nonnegative, zero


def has_ratio_law(x: Scalar, top: Scalar | None, bottom: Scalar) -> Truth:
    """F(top, bottom), or t(bottom) if there is no top. The atoms of x are normal."""
    if level(x) != RANDOM or all(k > 0 and not atom.is_function for m in x.terms for atom, k in m):
        return False  # it has every moment
    shared, numerator = _in_lowest_terms(x)
    if not shared and (level(numerator) != RANDOM or numerator.is_plain):
        return False
    if len(shared) != 1 or shared[0][0].kind != "base" or (level(numerator) == RANDOM and not numerator.is_plain):
        return None
    base, exponent = shared[0]
    if not base.arg.is_plain or zero(numerator) is not False:
        return None
    return False if exponent > 0 else _is_such_a_ratio(numerator, base.arg, exponent, top, bottom)


def _is_such_a_ratio(numerator: Scalar, below: Poly, exponent: Scalar, top: Scalar | None, bottom: Scalar) -> Truth:
    """For the numerator times a negative power of `below`."""
    usual, law = Fraction(-1, 2) if top is None else -1, as_chi_squared(below)
    if law and orthogonal(directions([numerator]), directions([below])):
        # The first moment to diverge fixes the lower degrees of freedom. Then the law of the ratio fixes that of
        # the numerator, since the Mellin transform of a χ² law has no zeros.
        scale, degrees = law
        if equal(degrees * usual, bottom * exponent) is False:
            return False
        if exponent != usual:
            return None
        return each([equal(degrees, bottom), _fits_above(numerator, top, scale * degrees)])
    if exponent != usual:
        return None
    square = numerator * numerator if top is None else numerator
    return False if _tail_differs(square, below, 1 if top is None else top, bottom) else None


def _in_lowest_terms(x: Poly) -> tuple[list[tuple[Atom, Scalar]], Scalar]:
    shared, numerator = factored(x)
    kept = []
    for atom, k in shared:
        while atom.kind == "base" and k <= -1 and (reduced := quotient(numerator, atom.arg)):
            numerator, k = reduced, k + 1
        kept += [(atom, k)] if k else []
    return kept, numerator


def _fits_above(numerator: Scalar, top: Scalar | None, mean_below: Scalar) -> Truth:
    if level(numerator) != RANDOM:
        return False
    if top is None:
        fits = each([zero(expectation(numerator)), equal(covariance(numerator, numerator), mean_below)])
        return fits if is_gaussian(numerator, 1) else fits and None
    form = Quadratic.of(numerator * top * scalars.reciprocal(mean_below))
    return None if form is None else form.is_chi_squared(top, 0)


def _tail_differs(above: Scalar, below: Poly, top: Scalar, bottom: Scalar) -> bool:
    """P(above/below > x) is asymptotic to a constant times a power of x, and both can be read off where below = 0."""
    form = Quadratic.of(below)
    if form is None or not is_gaussian(above, 2) or not nonnegative(above) or not nonnegative(below):
        return False
    if max(map(level, below.terms.values())) > SURD:
        return False
    da = matrices.product(form.d, form.a)
    gain = matrices.product(da, matrices.pseudo_inverse(matrices.product(form.a, da)))
    atoms = [[atom.poly] for atom in form.atoms]
    moved = matrices.subtract(atoms, matrices.product(gain, matrices.add(matrices.product(form.a, atoms), form.b)))
    given = dict(zip(form.atoms, matrices.entries(moved), strict=True))  # their law where `below` is least
    if zero(substitute(below, given)) is False:
        return True  # every moment exists
    there = substitute(above, given) if level(above) == RANDOM else above
    if zero(there):
        return True  # the ratio is bounded
    if zero(there) is None:
        return False
    rank = matrices.rank(form.a)
    if not equal(rank, bottom):
        return equal(rank, bottom) is False
    half = Fraction(rank, 2)
    distance = sum(reals.power(expectation(z), 2) * reals.reciprocal(atom.variance) for atom, z in given.items())
    weight = expectation(scalars.power(there, half)) * reals.exp(distance * -scalars.HALF)
    volume = scalars.root(matrices.characteristic(da)[rank - 1][0])
    wanted = chi_squared_moment(top, half) * reals.power(rank * reals.reciprocal(top), half)
    return equal(weight, wanted * volume) is False

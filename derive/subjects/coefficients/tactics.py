"""Comparing coefficients."""

from fractions import Fraction

from derive.kernel.facts import Fact, transposed
from derive.kernel.letters import probe
from derive.kernel.polynomials import Letter, Poly
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.equalities import either_way
from derive.search.forms import common_start
from derive.search.hooks import EQUALITY, LEARN, STOP
from derive.search.zeros import difference, multiple
from derive.subjects.coefficients.rules import (
    at_origin,
    closed,
    coefficients,
    derivative_of_zero,
    every_quadratic_form,
    gradient,
    is_polynomial_in,
    jacobian,
    spread,
)
from derive.terms.sizes import ONE


@LEARN("zero", turn=20)
def _with_probe(s: Search, zero: Fact) -> object:
    if not any(letter.kind == "probe" for letter in zero.poly.letters):
        return None
    _compare_coefficients(s, zero)
    return STOP


def _compare_coefficients(s: Search, zero: Fact) -> None:
    letter = min(x for x in zero.poly.letters if x.kind == "probe")
    constant_part = s.attempt(at_origin, zero, letter)
    if constant_part is None:
        return
    zero = difference(zero, constant_part)
    if zero.poly.shape[1] is not ONE:
        zero = transposed(zero)
    slope = None
    if zero.poly.is_scalar:
        slope = derivative_of_zero(zero, letter)
    elif letter.poly.is_scalar:
        _, left, right = closed(zero.poly, [])
        form = derivative_of_zero(multiple(left.T, zero, right), letter)
        slope = s.attempt(coefficients, form, left, right)
    elif zero.poly.shape[1] is ONE and letter.shape[1] is ONE and _is_linear_in(zero.poly, letter):
        left = probe(zero.poly.shape, [zero.poly]).poly
        slope = s.attempt(coefficients, multiple(left.T, zero), left, letter.poly)
    for fact in (slope, constant_part):
        follow(s, fact)


def _is_linear_in(poly: Poly, letter: Letter) -> bool:
    return all(spread(*key).count(letter) == 1 for key in poly.terms) and is_polynomial_in(poly, letter)


@LEARN("semidefinite", "definite", turn=30)
def _quadratic_in_probe(s: Search, sign: Fact) -> None:
    for letter in sorted(x for x in sign.poly.letters if x.kind == "probe" and x.shape[1] is ONE):
        if sign.poly.is_scalar and is_polynomial_in(sign.poly, letter):
            form = jacobian(gradient(sign.poly, letter), letter) * Fraction(1, 2)
            if form and letter.base not in form.inside:
                s.record(s.attempt(every_quadratic_form, s.k, letter, form))


@EQUALITY(turn=70, effort=3)
def _by_factor_either_way(s: Search, poly: Poly) -> Fact | None:
    return either_way(s, poly, _by_factor)


def _by_factor(s: Search, poly: Poly) -> Fact | None:
    """A product is 0 if what follows its first letter is."""
    for letter in sorted(poly.letters) if poly.is_scalar else ():
        linear = letter.shape[0] is not ONE and _is_linear_in(poly, letter)
        if linear and (fact := s.find(("zero", gradient(poly, letter)), 3)):
            return multiple(None, fact, letter.T.poly, traced=True)
    left, right = next(common_start(poly), (None, None))
    return (fact := s.find(("zero", right), 3)) and multiple(left, fact) if left else None

"""A matrix to a power that is a size.

In the normal form the exponent is as near 0 as its sign allows, neighbouring powers are merged, and a power stands to
the right of what it commutes with.
"""

from collections.abc import Iterator
from math import gcd

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant, factored, identity, term_order
from derive.search.base import Search
from derive.search.forms import two_factors
from derive.search.hooks import EQUALITY, HINT, PAIR, Hook
from derive.search.quotients import coefficient
from derive.search.zeros import MINUS, joined, multiple
from derive.subjects.blocks.rules import ones
from derive.subjects.inverses.closed_forms import INVERSE
from derive.subjects.order.signs import SIGN
from derive.subjects.powers.rules import power, reversed_sum
from derive.subjects.powers.theorems import (
    geometric_series,
    power_of_commuting,
    power_of_diagonal,
    power_of_inverse,
    power_of_power,
    power_of_product,
    power_of_semidefinite,
    power_of_sum,
    power_passes,
    power_with_square_zero,
)
from derive.subjects.sums.tactics import is_diagonal
from derive.subjects.sums.totals import BINDING
from derive.terms.sizes import ONE, Size

MAX_PASSING = 8
MAX_SPLIT_OFF = 3
_PLAIN = ("symbol", "symmetric", "ones", "power", "selector")
POWER = Hook()  # a matrix and an exponent → a fact that gives the power in simpler ones


def base_of(letter: Letter) -> Poly:
    return letter.args[0] if letter is letter.base else letter.args[0].T


def _is_matrix_power(letter: Letter) -> bool:
    return letter.kind == "power" and letter.shape[0] is not ONE


def new_matrix_power(s: Search, letter: Letter) -> bool:
    base, exponent = letter.args[0], letter.data
    with s.at_effort(1):
        for zero in _simpler(s, base, exponent):
            if zero and letter in zero.poly.letters:
                return s.define(letter, zero)
        for fixed in [base, *([inverse(base)] if s.find(("injective", base)) else [])]:
            for zero in _passing(s, base, exponent, s.reduced(fixed)):
                s.add(zero)
    return False


def _simpler(s: Search, base: Poly, exponent: Size) -> Iterator[Fact | None]:
    scale, core = factored(base) if base else (constant(1), base)
    if scale.number != 1 and (scale.number != -1 or len(core.terms) == 1):
        yield s.by_any(power_of_product, a=scale, A=core, r=exponent)
    if base and not any(word for _, word in base.terms):
        yield s.by_any(power_of_product, a=coefficient(base, ()), A=identity(base.shape[0]), r=exponent)
    if (inner := base.letter) and inner.kind == "inverse":
        yield s.by(power_of_inverse, A=inverse(base), r=exponent)
    if inner and inner.kind == "power":
        yield s.by(power_of_power, A=base_of(inner), r=inner.data, s=exponent)
    if is_diagonal(base):
        yield s.by(power_of_diagonal, v=s.reduced(base * ones(base.shape[0])), r=exponent)
    if step := _step_towards_zero(s, exponent):
        yield s.by_any(power_of_sum, A=base, r=Size.of(step), s=exponent - step)
    if 1 < (times := gcd(*(c for _, c in exponent.parts))) <= MAX_PASSING and s.reduced(base**times).number is not None:
        rest = Size({powers: c // times for powers, c in exponent.parts})
        zero = s.by(power_of_power, A=base, r=Size.of(times), s=rest)
        yield zero and multiple(MINUS, zero)
    yield from POWER.results(s, base, exponent)
    for left, right in two_factors(base):
        if left.shape == right.shape and right.number is None:
            yield s.by(power_of_commuting, A=left, C=right, r=exponent) if left * right == base else None


def _step_towards_zero(s: Search, exponent: Size) -> int:
    if s.k.at_least(exponent):
        return int(s.k.at_least(exponent, 1))
    shift = dict(exponent.parts).get((), 0)
    return -1 if s.k.at_least(-exponent, 1) else 0 if s.k.at_least(-exponent) else shift


def _passing(s: Search, base: Poly, exponent: Size, other: Poly) -> Iterator[Fact]:
    """AᵏX = XBᵏ, for the first B that is found with AX = XB."""
    product = s.reduced(base * other)
    for guess in _behind(s, base, other, product):
        if not s.reduced(product - other * guess):
            if zero := s.by_any(power_passes, A=base, X=other, B=guess, r=exponent):
                yield zero
            return


def _behind(s: Search, base: Poly, other: Poly, product: Poly) -> Iterator[Poly]:
    unit = identity(other.shape[1])
    if other:
        word = max(other.terms, key=term_order)[1]
        if (own := coefficient(other, word)).number:
            yield coefficient(product, word) * inverse(own) * unit
    if other.is_square:
        yield base
    yield from (right for left, right in two_factors(product) if left == other)


@PAIR("power")
def _merged(s: Search, a: Letter, b: Letter) -> Fact | None:
    if not (_is_matrix_power(a) and _is_matrix_power(b)):
        return None
    left, right = base_of(a), base_of(b)
    if left == right:
        zero = s.by_any(power_of_sum, A=left, r=a.data, s=b.data)
    elif a.data is b.data and s.reduced(left * right).number is not None:
        zero = s.by(power_of_commuting, A=left, C=right, r=a.data)
    else:
        return None
    return zero and multiple(MINUS, zero)


@INVERSE(turn=15)
def _inverse_of_power(s: Search, poly: Poly, injective: Fact | None) -> Poly | None:
    letter = poly.letter
    return power(base_of(letter), -letter.data) if letter and _is_matrix_power(letter) else None


@SIGN(turn=35)
def _sign_of_power(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    for letter in sorted(filter(_is_matrix_power, poly.letters)):
        for exponent in (letter.data + step for step in range(MAX_SPLIT_OFF + 1)):
            if letter.shape == poly.shape and s.reduced(power(letter.args[0], exponent)) == poly:
                yield s.recast(s.by(power_of_semidefinite, A=letter.args[0], r=exponent), poly)


@EQUALITY(turn=5, effort=1)
def _beside_square_zero(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """The binomial theorem stops at its second term, for cI + N with N² = 0."""
    for letter in sorted(filter(_is_matrix_power, poly.letters)):
        base = letter.args[0]
        level = coefficient(base, ()) * identity(base.shape[0])
        if level and not s.reduced((rest := base - level) * rest):
            zero = s.by(power_with_square_zero, A=level, C=rest, k=letter.data + 1)
            yield from (s.recast(multiple(sign, zero), poly, effort=0) for sign in (None, MINUS) if zero)


@HINT(turn=11)
def _on_two_eigenspaces(s: Search, goal: Poly, letters: list[Letter]) -> None:
    """A power of aI + bP, for a projection or a reflection P, is that of a number on each eigenspace."""
    for letter in filter(_is_matrix_power, letters):
        base = letter.args[0]
        core = factored(rest)[1] if (rest := base - coefficient(base, ()) * identity(base.shape[0])) else rest
        spaces = [core, *_eigenspaces(s, core)][-2:] if rest != base else []
        zeros = [zero for space in spaces for zero in _passing(s, base, letter.data, space)]
        if len(zeros) == 2:
            s.define(letter, joined(*zeros))


@HINT(turn=12)
def _past_other_factors(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact]:
    """Each power, moved past what commutes with its base, is an eigenvector of it, or changes its basis."""
    symbols = [side.poly for letter in letters if letter.kind in _PLAIN for side in (letter, letter.T)]
    for side in dict.fromkeys(x for letter in letters if _is_matrix_power(letter) for x in (letter, letter.T)):
        base = base_of(side)
        starts = [left for left, right in two_factors(base) if right.number is None]
        fitting = [other for other in dict.fromkeys([*starts, *symbols]) if other.shape[0] is base.shape[0]]
        fitting += [part for other in fitting if other.is_square for part in _eigenspaces(s, other)]
        for other in fitting[:MAX_PASSING]:
            yield from _passing(s, base, side.data, other)


def _eigenspaces(s: Search, poly: Poly) -> list[Poly]:
    """Those of a projection or a reflection, beyond the matrix itself."""
    square, unit = s.reduced(poly * poly), identity(poly.shape[0])
    return [unit - poly] if square == poly else [unit - poly, unit + poly] if square == unit else []


@HINT(turn=13)
def _sums_of_powers(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for letter in [letter for letter in letters if letter.kind in BINDING]:
        point = letter.data
        bases = [x.args[0] for x in sorted(letter.inside) if x.kind == "power" and point in x.points]
        if bases and letter.kind == "sum":
            yield s.attempt(reversed_sum, s.k, letter)
        for base in [base for base in dict.fromkeys(bases) if point not in base.points]:
            for side in dict.fromkeys((base, base.T)):
                if zero := s.by(geometric_series, A=side, k=point.count):
                    below = side - identity(base.shape[0])
                    yield multiple(inverse(below), zero) if s.find(("injective", below), 1) else zero

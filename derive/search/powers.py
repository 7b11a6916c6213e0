"""Normal forms of roots, logarithms, exponentials and powers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from derive.kernel import arithmetic
from derive.kernel.facts import Use, combination, transposed
from derive.kernel.lemmas import matrices, order, scalars
from derive.kernel.letters import exponential, inverse, kron, power, root
from derive.kernel.polynomials import Letter, Poly, constant, factored, heft, identity, monomial, multiplied
from derive.kernel.sums import total
from derive.search.forms import beside_projection, general_place, is_diagonal, kron_factors
from derive.search.quotients import Factors, factors, primes, square_root
from derive.search.zeros import MINUS, difference, multiple
from derive.terms.sizes import Size

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def positive_factors(s: Knowledge, poly: Poly, kind: str) -> Factors | None:
    """A scalar as powers of parts that each have this sign; a part of unknown sign stays squared."""
    number, found = factors(s, poly)
    result: Factors = {}
    unsigned = constant(1)
    for piece, times in found.items():
        signs = (s.find((kind, side), effort) for effort in (0, 1, 3) for side in (piece, -piece))
        if sign := next(filter(None, signs), None):
            result[sign.poly] = times
            number = -number if sign.poly != piece and times % 2 else number
        elif times % 2 == 0:
            result[piece * piece] = times // 2
        else:
            unsigned *= power(piece, Size.of(times))
    if unsigned.number is None:
        result[s.reduced(unsigned * (1 if number > 0 else -1))], number = 1, max(number, -number)
    if number <= 0:
        return None
    return {constant(prime): times for prime, times in primes(number).items()} | result


def _raised(poly: Poly, times: int) -> Poly:
    return power(poly, Size.of(times))


def study_root(s: Knowledge, letter: Letter) -> bool:
    poly = letter.args[0]
    sign = s.find(("semidefinite", poly))
    if sign is None:
        return False
    for candidate in _roots(s, poly):
        if letter not in candidate.inside and s.define(
            letter, s.attempt(matrices.root_is_unique, s.k, poly, candidate)
        ):
            return True
    square = matrices.root_squares(sign)
    s.add(square, next(iter((letter.poly * letter.poly).terms)))
    if poly.is_scalar:
        _bound_by_modulus(s, letter)
        return True
    if arithmetic.array(poly) is not None:
        return True  # to commute it with each entry would take long, and lead nowhere
    commutes = difference(multiple(None, square, letter.poly), multiple(letter.poly, square))
    s.add(commutes, max((letter.poly * poly).terms, key=heft))
    if (regular := s.find(("injective", poly), 1)) is None:
        return False
    # So the root commutes with the inverse too.
    other, cancels = inverse(poly), matrices.inverse_cancels(regular)
    uses = [
        Use(-other, commutes, other),
        Use(MINUS, cancels, letter.poly * other),
        Use(other * letter.poly, transposed(cancels)),
    ]
    return s.add(combination(poly.shape, uses), max((letter.poly * other).terms, key=heft))


def _bound_by_modulus(s: Knowledge, letter: Letter) -> None:
    """|a| ≥ a and |a| ≥ −a."""
    if (inner := square_root(letter.args[0])) is not None:
        for side in (inner, -inner):
            gap = s.recast(order.evident(constant(0)), letter.poly * letter.poly - side * side, effort=0)
            s.record(gap and order.by_squares(order.sign_of_letter(letter), side, gap))


def _roots(s: Knowledge, poly: Poly) -> Iterator[Poly]:
    letter = poly.letter
    if letter and letter.kind == "exp":
        yield exponential(letter.args[0] * Fraction(1, 2))
    elif poly.is_scalar:
        if found := positive_factors(s, poly, "semidefinite"):
            parts = [(_raised(piece, times // 2), root(piece) ** (times % 2)) for piece, times in found.items()]
            signs = [s.find(("semidefinite", part)) for pair in parts for part in pair]
            if all(signs):
                product = order.evident(constant(1))
                for sign in filter(None, signs):
                    product = order.times(sign, product)
                s.proved["semidefinite", product.poly] = order.weakened(product)
                yield product.poly
    else:
        scale, core = factored(poly)
        if scale.number != 1 and s.find(("semidefinite", scale), 1):
            yield root(scale) * root(core)
        if letter and letter.kind == "inverse" and (inner := root(letter.args[0]).letter):
            sign = order.sign_of_inverse(order.sign_of_letter(inner))
            s.record(sign)
            yield sign.poly
        if is_diagonal(poly):
            point, column = general_place(s, poly)
            yield total(s.k, point, s.reduced(root(s.reduced(column.T * poly * column))) * column * column.T)
        if split := beside_projection(s, poly):
            level, high, part = split
            yield root(level) * (identity(poly.shape[0]) - part) + root(high) * part
        yield from (kron(root(left), root(right)) for left, right in kron_factors(s, poly) if left.is_square)
        if not s.reduced(arithmetic.product(poly, poly) - poly):
            yield poly
        word = next(iter(poly.terms))[1]
        if len(poly.terms) == 1 and len(word) == 2 and word[0] is word[1]:
            yield word[0].poly


def study_log(s: Knowledge, letter: Letter) -> bool:
    poly, k = letter.args[0], s.k
    inner = poly.letter
    if inner and inner.kind == "exp":
        return s.define(letter, scalars.log_of_exp(inner.args[0]))
    if inner and inner.kind == "root":
        return s.define(letter, s.attempt(scalars.log_of_product, k, inner.args[0], poly, poly))
    if inner and inner.kind == "inverse":
        return s.define(letter, s.attempt(scalars.log_of_product, k, constant(1), poly, inner.args[0]))
    found = positive_factors(s, poly, "definite")
    if not found:
        return False
    piece, times = next(iter(found.items()))
    part = times - times // 2 if times > 0 else times // 2
    first = _raised(piece, part)
    rest = multiplied(_raised(other, n - part * (other == piece)) for other, n in found.items())
    if rest.number == 1 and times < 0:
        return s.define(letter, s.attempt(scalars.log_of_product, k, constant(1), poly, piece))
    return rest.number != 1 and s.define(letter, s.attempt(scalars.log_of_product, k, poly, first, rest))


def study_exp(s: Knowledge, letter: Letter) -> bool:
    """Take whole and half multiples of logarithms out of the exponent."""
    for (mono, _), c in letter.args[0].terms.items():
        halves = int(2 * c // 1)
        if len(mono) == 1 and mono[0].kind == "log" and halves:
            part = monomial(mono, Fraction(halves, 2))
            exponent = Size.of(halves if halves % 2 else halves // 2)
            known = s.attempt(scalars.exp_of_log, s.k, mono[0].args[0], exponent, halved=bool(halves % 2))
            if known is None:
                return False
            if part == letter.args[0]:
                return s.define(letter, known)
            rest = letter.args[0] - part
            split = difference(multiple(exponential(rest), known), scalars.exp_of_sum(part, rest))
            return s.define(letter, split)
    return True


def study_power(s: Knowledge, letter: Letter) -> bool:
    base, exponent = letter.args[0], letter.data
    if s.define(letter, s.attempt(scalars.exp_of_log, s.k, base, exponent)):
        return True
    scale, core = factored(base) if base else (base, base)
    (mono, _), c = next(iter(scale.terms.items()), (((), ()), 1))
    pieces = [*(atom.poly for atom in mono), *([core] * (core.number is None)), *([constant(c)] * (c != 1))]
    if len(pieces) > 1:
        return s.define(letter, scalars.power_of_product(pieces[0], multiplied(pieces[1:]), exponent))
    powers, times = exponent.parts[0]
    first = Size({powers: 1 if times > 0 else -1})
    if first is not exponent:
        return s.define(letter, s.attempt(scalars.power_of_sum, s.k, base, first, exponent - first))
    if times < 0 or base.letter in s.units:
        other = inverse(base) if times > 0 else base
        rule = (scalars.power_of_product, base, other, exponent)
        s.add(s.attempt(*rule) if times > 0 else s.attempt(scalars.power_of_sum, s.k, base, exponent, -exponent))
    return False

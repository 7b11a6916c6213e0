"""Taking in a true fact, with the consequences that are worth having at once."""

from __future__ import annotations

from fractions import Fraction
from math import gcd, lcm
from typing import TYPE_CHECKING

from derive.kernel.arithmetic import is_true
from derive.kernel.facts import Fact, transposed
from derive.kernel.lemmas import entries, matrices, order, scalars
from derive.kernel.lemmas.laws import degree
from derive.kernel.letters import inverse, is_generic, place, probe, unit
from derive.kernel.polynomials import Poly, Word, constant, factored, flipped, heft, identity, monomial
from derive.kernel.slopes import closed, gradient, jacobian
from derive.search import laws, schemas
from derive.search.equations import take_again
from derive.search.forms import square_factors
from derive.search.gram import vanishing_parts
from derive.search.partitions import quarters
from derive.search.quotients import coefficient
from derive.search.zeros import MINUS, cancelled, difference, multiple
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, SCALAR

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def learn(s: Knowledge, fact: Fact) -> None:
    if fact.kind in ("injective", *order.SIGNS) and is_true((fact.kind, fact.poly)):
        return
    s.failed.clear()
    with s.at_effort(3):
        if s.keeping and fact.kind in ("injective", *order.SIGNS):
            record(s, fact)
            s.kept += [fact] * (fact.kind != "injective")
        elif fact.kind == "holds":
            schemas.add(s, fact)
        elif fact.kind == "zero":
            _learn_equation(s, fact)
        elif fact.kind == "spanned":
            regular = s.find(("injective", fact.args[1]), 1)
            s.add(matrices.projection_fixes(fact) if regular else matrices.solution(fact))
        elif fact.kind == "injective":
            _learn_rank(s, fact)
        elif fact.kind in order.SIGNS:
            _learn_sign(s, fact)
        else:
            laws.learn(s, fact)
    s.failed.clear()


def _learn_rank(s: Knowledge, fact: Fact) -> None:
    poly = fact.poly
    record(s, fact)
    if not poly.is_square:
        record(s, matrices.tall(fact))
        _learn_sign(s, order.sandwich(order.evident(identity(poly.shape[0])), poly, fact))
    elif not poly.is_scalar:
        s.study(inverse(s.reduced(poly)))
    elif (letter := s.reduced(poly).letter) and letter.kind == "det":
        s.proved["injective", letter.poly] = s.reduced_fact(fact)
        if invertible := s.attempt(scalars.nonzero_determinant, s.k, letter.args[0]):
            _learn_rank(s, invertible)


def _learn_sign(s: Knowledge, fact: Fact) -> None:
    if not fact.poly.is_scalar:
        s.add(order.symmetry(fact))
    record(s, fact)
    learn_blocks(s, fact)
    for letter in sorted(x for x in fact.poly.letters if x.kind == "probe" and x.shape[1] is ONE):
        form = s.attempt(lambda x: jacobian(gradient(fact.poly, x), x) * Fraction(1, 2), letter)
        s.record(s.attempt(entries.every_quadratic_form, s.k, letter, form) if form else None)
    if fact.kind == "definite":
        _learn_rank(s, order.definite_is_invertible(fact))
    for point in sorted(filter(is_generic, fact.poly.points), key=lambda point: point.serial)[:1]:
        s.record(s.attempt(entries.summed, s.k, fact, point))


def learn_blocks(s: Knowledge, fact: Fact) -> None:
    """The diagonal blocks of a matrix with a sign, and their Schur complements, have that sign."""
    parts = quarters(s, s.reduced(fact.poly))
    for q in (parts, parts.swapped()) if parts else ():
        corner = order.sandwich(fact, q.first, s.attempt(matrices.left_inverse, s.k, q.first.T, q.first))
        record(s, corner)
        if not q.a.is_scalar:
            s.add(order.symmetry(corner))
        if s.find(("injective", q.a), 1):
            outer = s.reduced(q.second - q.first * inverse(q.a) * q.b)
            record(s, order.sandwich(fact, outer, s.attempt(matrices.left_inverse, s.k, q.second.T, outer)))


def record(s: Knowledge, fact: Fact) -> None:
    """File a sign or a rank under the reduced form of its matrix."""
    known = s.injectives if fact.kind == "injective" else s.signs
    before, fact = fact.poly, s.reduced_fact(fact)
    poly = fact.poly
    if before != poly and before in known and known[before][0].kind == fact.kind:
        del known[before]
    if poly.number is not None:
        s.clash = s.clash or (fact if s.attempt(order.absurd, s.k, fact) else None)
        return
    s.incidental.discard(poly)
    if poly in known and known[poly][0].kind in (fact.kind, "definite"):
        return
    known[poly] = (fact, poly.inside)
    if fact.kind != "injective" and not poly.letter:
        common = monomial(tuple(x for x in next(iter(factored(poly)[0].terms))[0] if x.poly in s.injectives))
        if common.number is None and common != poly and (size := s.find(("definite", common), 0)):
            record(s, order.times(order.sign_of_inverse(size), fact))
    if fact.kind == "definite":
        record(s, order.definite_is_invertible(fact))
    if fact.kind != "injective" and poly.is_scalar and all(x.kind in ("size", "rank") for x in poly.letters):
        coefficients = [c for key, c in poly.terms.items() if key[0]]
        unit_size = Fraction(lcm(*(c.denominator for c in coefficients)), gcd(*(c.numerator for c in coefficients)))
        rounded = order.whole_number(fact if unit_size == 1 else order.times(order.evident(constant(unit_size)), fact))
        if rounded.poly != poly:
            record(s, rounded)
    elif fact.kind == "injective":
        scale, core = factored(poly)
        if core != poly:
            record(s, matrices.injective_factor(fact, scale, core))
        (((mono, _), c),) = scale.terms.items()
        for j, atom in enumerate(mono if poly != monomial(mono[:1]) else ()):
            record(s, matrices.injective_factor(fact, monomial(mono[:j] + mono[j + 1 :], c) * core, atom.poly))
        for left, right in square_factors(poly) if poly.is_square else ():
            record(s, matrices.injective_factor(fact, left, right))
            record(s, matrices.two_sided(matrices.injective_factor(matrices.two_sided(fact), right.T, left.T)))
        if poly.is_square and poly != poly.T and poly.T not in known:
            known[poly.T] = (matrices.two_sided(fact), poly.inside)


def _learn_equation(s: Knowledge, zero: Fact) -> None:
    zero = s.reduced_fact(zero)
    poly = zero.poly
    if not poly:
        return
    if poly.is_scalar and len(poly.terms) == 2 and any(letter.kind == "root" for letter in poly.letters):
        left, right = poly.summands()
        if not any(x.kind == "root" for x in s.reduced((left - right) * poly).letters):
            _learn_equation(s, multiple(left - right, zero))
    if any(letter.kind == "probe" for letter in poly.letters):
        _compare_coefficients(s, zero)
        return
    points = sorted(filter(is_generic, poly.points), key=lambda point: point.serial)
    whole = _over_all_entries(s, zero, points[-1]) if points else []
    for fact in whole[:-1]:
        if not any(letter.kind in ("diagonal", "sum") for letter in fact.poly.letters):
            _learn_equation(s, fact)
    if not s.keeping:
        _learn_squares(s, zero)
    s.add(zero)
    for fact in whole:
        _learn_equation(s, fact)
    if s.keeping:
        return
    if poly.random:
        s.random_zeros.append(zero)
    if poly.is_square and not poly.is_scalar and ((), ()) in poly.terms:
        _learn_one_sided(s, zero)


def _over_all_entries(s: Knowledge, zero: Fact, point: Symbol) -> list[Fact]:
    column = unit(point.count, place(point))
    options = [zero]
    if ONE in zero.poly.shape:
        options.insert(0, multiple(column, zero if zero.poly.shape[0] is ONE else transposed(zero)))
    return [fact for option in options if (fact := s.attempt(entries.summed, s.k, option, point))]


def _learn_squares(s: Knowledge, zero: Fact) -> None:
    """A sum of squares that is 0 has each of them 0."""
    poly = zero.poly
    mono, word = lead = max(poly.terms, key=heft)
    parts = [atom.data for atom in mono if atom.kind == "trace"] or [word or mono[-2:]]
    is_likely = any(_may_be_square(s, part) for part in parts)
    if not poly.is_square or not (is_likely or (poly.is_scalar and poly in s.origins)):
        return
    zero = zero if poly.terms[lead] > 0 else multiple(MINUS, zero)
    opposite = multiple(MINUS, zero)
    tries = ((zero, 0), (opposite, 0), (zero, 1), (opposite, 1), (zero, 2 * poly.is_scalar))
    for side, effort in tries if is_likely else tries[:2]:
        with s.share(0.1):
            if sign := s.find(("semidefinite", side.poly), effort):
                vanishing_parts(s, sign, side)
                return


def _may_be_square(s: Knowledge, word: Word) -> bool:
    if len(word) == 1:
        return word[0].poly in s.signs and not word[0].poly.is_scalar and word[0].kind != "covariance"
    return bool(word) and sorted(word) == sorted(flipped(word)) and (word[0].shape != SCALAR or word[0] is word[1])


def cancel_again(s: Knowledge) -> None:
    """Divide out of the rules what has since been shown not to be 0, scalars and columns alike."""
    if scaled := [rule for rule in s.rules if rule.lead[0] and rule.owner is None]:
        take_again(s, scaled)
    for fact in [fact for fact, _ in s.injectives.values() if fact.poly.shape[1] is ONE and fact.poly.letter]:
        column = fact.poly
        for rule in [rule for rule in s.rules if rule.fact.poly.shape[0] is column.shape[0] is not ONE]:
            if column.letter and column.letter in rule.fact.poly.letters and rule.owner is None:
                scale = coefficient(rule.fact.poly, (column.letter,))
                s.add(
                    cancelled(rule.fact, fact, scale)
                    if rule.fact.poly == column * scale
                    else multiple(column.T, rule.fact)
                )
        for sign in [sign for sign, _ in s.signs.values() if sign.poly.shape[0] is column.shape[0] is not ONE]:
            record(s, order.sandwich(sign, column, fact))


def learn_moments(s: Knowledge) -> None:
    """Take expectations in the assumed equations between random terms."""
    while s.random_zeros:
        zero = s.random_zeros.pop()
        sources = sorted(zero.poly.random)
        if any(s.reduced(source.poly) != source.poly for source in sources):
            continue  # the equation eliminated a random symbol, and its moments with it
        for source in sources if degree(zero.poly) == 1 and zero.poly.shape[1] is ONE else ():
            s.add(s.attempt(order.monotone_mean, s.k, multiple(None, zero, source.T.poly)))
        s.add(s.attempt(order.monotone_mean, s.k, zero))


def _learn_one_sided(s: Knowledge, zero: Fact) -> None:
    """From AB = I B has full column rank, and if it is square, BA = I."""
    for poly in (zero.poly, zero.poly.T):
        rest = poly - identity(poly.shape[0]) * poly.terms[(), ()]
        ends = {word[-1] if word else None for _, word in rest.terms}
        if len(ends) == 1 and (end := ends.pop()) and end.shape[0] is not ONE:
            left = Poly(end.shape[::-1], {(mono, word[:-1]): c for (mono, word), c in rest.terms.items()})
            witness = left * inverse(monomial((), -poly.terms[(), ()]))
            if end.poly not in s.injectives and (fact := s.attempt(matrices.left_inverse, s.k, witness, end.poly)):
                record(s, fact)
                record(s, matrices.tall(fact))
                if end.poly.is_square:
                    s.study(inverse(end.poly))
                    s.add(s.attempt(matrices.inverse_is_unique, s.k, end.T.poly, witness.T))


def _compare_coefficients(s: Knowledge, zero: Fact) -> None:
    letter = min(x for x in zero.poly.letters if x.kind == "probe")
    constant_part = s.attempt(entries.at_origin, zero, letter)
    if constant_part is None:
        return
    zero = difference(zero, constant_part)
    if zero.poly.shape[1] is not ONE:
        zero = transposed(zero)
    slope = None
    if zero.poly.is_scalar:
        slope = entries.derivative_of_zero(zero, letter)
    elif letter.poly.is_scalar:
        _, left, right = closed(zero.poly, [])
        form = entries.derivative_of_zero(multiple(left.T, zero, right), letter)
        slope = s.attempt(entries.coefficients, form, left, right)
    elif zero.poly.shape[1] is ONE:
        left = probe(zero.poly.shape, [zero.poly]).poly
        slope = s.attempt(entries.coefficients, multiple(left.T, zero), left, letter.poly)
    for fact in (slope, constant_part):
        if fact is not None:
            _learn_equation(s, fact)

"""Showing that a reduced polynomial is 0, when reduction alone has not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact, Use, combination, rewritten, transposed
from derive.kernel.lemmas import entries, matrices, order, scalars
from derive.kernel.letters import exponential, logarithm, trace
from derive.kernel.polynomials import Poly, constant, identity
from derive.kernel.slopes import gradient, is_polynomial_in, spread
from derive.kernel.sums import BINDING
from derive.search.forms import common_start, general_place
from derive.search.gram import vanishes, weights
from derive.search.partitions import partition_of
from derive.search.quotients import by_powers, cleared, restored
from derive.search.rules import quotient
from derive.search.zeros import MINUS, cancelled, difference, joined, multiple, nothing
from derive.terms.sizes import ONE

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def zero(s: Knowledge, poly: Poly) -> Fact | None:
    numerator, steps = cleared(s, poly)
    fact = nothing(poly.shape) if not numerator else None
    if fact is None and numerator.number is None and s.effort:
        fact = next(filter(None, _ways(s, numerator)), None)
    return fact and restored(s, fact, steps)


def _ways(s: Knowledge, poly: Poly) -> Iterator[Fact | None]:
    if partition_of(s, poly) or partition_of(s, poly.T):
        yield _either_way(s, poly, _block_by_block)
        return
    yield _either_way(s, poly, _times_denominator)
    if s.effort < 2:
        return
    yield from (s.recast(fact, poly) for fact in _by_uniqueness(s, poly))
    by_entries = any(x.kind in BINDING and x.data.count in poly.shape for x in poly.letters)
    if by_entries or (not poly.is_scalar and any(known.points and poly.letters <= known.letters for known in s.signs)):
        yield _row_by_row(s, poly) if poly.shape[0] is not ONE else _either_way(s, poly, _row_by_row)
        if by_entries:
            return
    if s.effort < 3:
        return
    if poly.is_scalar:
        yield _by_logarithms(s, poly)
    yield _by_squaring(s, poly) if not poly.is_scalar or len(poly.terms) < 4 else None
    if poly.is_square and (above := s.find(("semidefinite", poly), 2)):
        yield (below := s.find(("semidefinite", -poly), 2)) and order.antisymmetry(above, below)
    if ONE not in poly.shape and poly != poly.T:
        yield (fact := _by_squaring(s, poly.T)) and transposed(fact)
    yield _either_way(s, poly, _by_factor)
    yield _by_trace(s, poly)
    if len(poly.terms) == 1 and s.effort > 3 and (square := s.find(("zero", poly.T * poly), 3)):
        s.proved["semidefinite", -trace(square.poly)] = rewritten(
            order.evident(constant(0)), 0, multiple(None, square, traced=True)
        )
        yield vanishes(s, order.evident(identity(poly.shape[0])), poly)
    if poly.random and len(poly.terms) < 6:
        with s.at_effort(1):
            fact = s.attempt(order.vanishing_mean_square, s.k, poly)
        yield fact


def _either_way(s: Knowledge, poly: Poly, way: Callable[[Knowledge, Poly], Fact | None]) -> Fact | None:
    if (fact := way(s, poly)) or poly == poly.T:
        return fact
    return (fact := way(s, poly.T)) and transposed(fact)


def _by_trace(s: Knowledge, poly: Poly) -> Fact | None:
    """A semidefinite matrix is 0 if its trace is. So is one with RZR = R and tr RZ = 0, whose rank that trace is."""
    if not poly.is_square or poly.is_scalar or len(poly.terms) > 8:
        return None
    whole = identity(poly.shape[0])
    for side in (poly, -poly):
        if not s.reduced(trace(side)) and (sign := s.find(("semidefinite", side), 1)):
            return (fact := vanishes(s, sign, whole)) and multiple(None if side is poly else MINUS, fact)
        for other in [whole, *(fact.poly for fact in weights(s, poly))]:
            if not s.reduced(trace(side * other)) and not s.reduced(s.reduced(side * other) * side - side):
                work = s.scratch()
                work.add(work.attempt(matrices.rank_as_trace, work.k, side, other))
                return (fact := work.attempt(matrices.rank_zero, work.k, side)) and multiple(
                    None if side is poly else MINUS, fact
                )
    return None


def _by_factor(s: Knowledge, poly: Poly) -> Fact | None:
    """A product is 0 if what follows its first letter is."""
    for letter in sorted(poly.letters) if poly.is_scalar else ():
        linear = letter.shape[0] is not ONE and all(spread(*key).count(letter) == 1 for key in poly.terms)
        if linear and is_polynomial_in(poly, letter) and (fact := s.find(("zero", gradient(poly, letter)), 3)):
            return multiple(None, fact, letter.T.poly, traced=True)
    left, right = next(common_start(poly), (None, None))
    return (fact := s.find(("zero", right), 3)) and multiple(left, fact) if left else None


def _block_by_block(s: Knowledge, poly: Poly) -> Fact | None:
    if (found := partition_of(s, poly)) is None:
        return None
    uses = [Use(MINUS, found.whole, poly)]
    for piece in found.pieces:
        if (fact := s.find(("zero", piece.T * poly))) is None:
            return None
        uses.append(Use(piece, fact))
    return combination(poly.shape, uses)


def _times_denominator(s: Knowledge, poly: Poly) -> Fact | None:
    """Multiply on the left by a matrix whose inverse starts a term."""
    heads = {word[0] for _, word in poly.terms if word and word[0].kind == "inverse" and word[0].poly.is_square}
    for head in sorted(heads, reverse=True)[:2]:
        matrix = head.args[0] if head is head.base else head.args[0].T
        injective = s.find(("injective", matrix), 0)
        if injective and (fact := s.find(("zero", matrix * poly), s.effort // 2)):
            return cancelled(fact, injective, poly)
    return None


def _by_uniqueness(s: Knowledge, poly: Poly) -> Iterator[Fact | None]:
    """Solve for a root or pseudo-inverse that stands alone, and check its defining equations."""
    for (mono, word), c in poly.terms.items():
        letter = Poly(poly.shape, {(mono, word): 1}).letter
        if letter and letter.kind in ("root", "inverse") and not poly.is_scalar:
            matrix = letter.args[0] if letter is letter.base else letter.args[0].T
            if letter.kind == "root" or not s.find(("injective", matrix), 0):
                rule = matrices.root_is_unique if letter.kind == "root" else matrices.pseudo_inverse_is_unique
                with s.at_effort(s.effort - 1):
                    fact = s.attempt(rule, s.k, matrix, letter.poly - poly * quotient(1, c))
                yield fact and multiple(constant(c), fact)
    roots = sorted((x for x in poly.letters if x.kind == "root" and x.poly.is_scalar), reverse=True)
    if poly.is_scalar and roots and (parts := by_powers(poly, roots[0])).keys() == {0, 1}:
        yield _by_root_of_square(s, parts[1] * roots[0].poly, -parts[0])
    if poly.is_scalar:
        yield _by_opposite_signs(s, poly)


def _by_root_of_square(s: Knowledge, left: Poly, right: Poly) -> Fact | None:
    """Two scalars of one sign are equal if their squares are."""
    square = s.reduced(left * left)
    if not s.find(("zero", square - right * right), s.effort - 1):
        return None
    for sign in (1, -1):
        first, second = (s.attempt(matrices.root_is_unique, s.k, square, side * sign) for side in (left, right))
        if first and second:
            return multiple(constant(sign), difference(second, first))
    return None


def _by_opposite_signs(s: Knowledge, poly: Poly) -> Fact | None:
    """From a² = b² with a and b of one sign, a = b."""
    if len(poly.terms) != 2:
        return None
    left, right = poly.summands()
    squares = left * left - right * right
    return _by_root_of_square(s, left, -right) if s.reduced(squares) != squares else None


def _row_by_row(s: Knowledge, poly: Poly) -> Fact | None:
    if poly.shape[0] is ONE:
        return None
    return s.attempt(entries.entrywise, s.k, poly, general_place(s, poly)[0])


def _by_logarithms(s: Knowledge, poly: Poly) -> Fact | None:
    """Two positive scalars are equal if their logarithms are."""
    if not any(letter.kind == "exp" for letter in poly.letters):
        return None
    left = Poly(poly.shape, {key: c for key, c in poly.terms.items() if c > 0})
    sides = [left, left - poly]
    facts = [s.attempt(scalars.exp_of_log, s.k, side, ONE) for side in sides]
    logs = [logarithm(side) for side in sides]
    if not (facts[0] and facts[1]) or not (same := s.find(("zero", logs[0] - logs[1]), 1)):
        return None
    letter = exponential(logs[0]).letter
    alike = letter and matrices.congruence(s.k, letter, [same])
    return joined(difference(facts[1], facts[0]), alike) if alike else None


def _by_squaring(s: Knowledge, poly: Poly) -> Fact | None:
    """R = 0 if tr R'AR ≤ 0 for some A ≻ 0."""
    if poly.shape[0] is ONE and not poly.is_scalar:
        return (fact := _by_squaring(s, poly.T)) and transposed(fact)
    size = poly.shape[0]
    if len(poly.terms) > 12 or (poly.is_scalar and not s.signs):
        return None
    centres = [order.evident(identity(size))]
    centres += [f for f, _ in s.signs.values() if f.kind == "definite" and f.poly.shape == (size, size) != (ONE, ONE)]
    for centre in centres[:5]:
        if fact := vanishes(s, centre, poly):
            return fact
    return None

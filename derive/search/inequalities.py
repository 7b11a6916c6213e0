"""Signs of scalars: products of signed factors, Cauchy–Schwarz, squaring away a root."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, takewhile
from math import lcm
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import order, scalars
from derive.kernel.letters import inverse, ones, power
from derive.kernel.polynomials import Poly, Rational, constant, monomial, multiplied, without
from derive.search.arithmetic import by_linear_arithmetic, linked
from derive.search.gram import Square, of_trace, squares
from derive.search.pivots import by_stripping
from derive.search.quotients import Factors, by_powers, factors
from derive.search.rules import quotient
from derive.terms.sizes import ONE, SCALAR, Size

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_LINKS = 8


def ways(s: Knowledge, poly: Poly, kind: str) -> Iterator[Fact | None]:
    yield s.recast(_by_exponentiating(s, poly, kind), poly)
    yield by_linear_arithmetic(s, poly, kind, [*_cauchy_schwarz(s, poly), *_products(s, poly), *_traces(s, poly)])
    yield _beyond_known(s, poly, kind)
    yield s.recast(_by_squaring(s, poly, kind), poly)


def _beyond_known(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    """Take away a known inequality that has the goal's logarithms, and show that the rest is a square."""
    logs = [key for key in poly.terms if any(atom.kind in ("log", "exp") for atom in key[0])]
    for known in linked(s, poly) if logs else ():
        for own, c in known.poly.terms.items():
            factor = without(logs[0][0], own[0]) if any(atom.kind in ("log", "exp") for atom in own[0]) else None
            weight = factor is not None and s.find(
                ("semidefinite", monomial(factor, quotient(poly.terms[logs[0]], c))), 0
            )
            if weight and (part := order.times(weight, known)):
                rest = s.reduced(poly - part.poly)
                if rest.terms.keys().isdisjoint(logs) and (sign := s.find((kind, rest), s.effort - 1)):
                    return s.recast(order.plus(part, sign), poly)
    return None


def by_factoring(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    number, found = factors(s, poly) if len(poly.terms) > 1 else (1, {poly: 1})
    if not number:
        return s.recast(order.evident(constant(0)), poly)
    if list(found.values()) == [1]:
        return as_written_multiple(s, poly, kind)
    return s.recast(_of_factors(s, number, found, kind), poly)


def by_transitivity(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    """The sum of the last few inequalities that were proved."""
    total = None
    for fact in takewhile(lambda fact: fact.poly.shape == poly.shape, s.kept[:-MAX_LINKS:-1]):
        total = fact if total is None else order.plus(total, fact)
        if kind in ("semidefinite", total.kind) and s.reduced(total.poly) == poly:
            return s.recast(total, poly, effort=0)
    return None


def as_known_multiple(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    """A known sign over a positive symbol or size, which reduction may have mixed into the rest."""
    known = [fact.poly for fact, _ in s.signs.values() if len(fact.poly.terms) > 1 and fact.poly.shape == poly.shape]
    heavy = {letter for letter in poly.letters if letter.shape != SCALAR}
    near = [other for other in known if heavy and heavy == {x for x in other.letters if x.shape != SCALAR}]
    for letter in sorted(
        {x for other in near for x in other.inside if x.kind in ("symbol", "size") and x.shape == SCALAR}
    ):
        if size := s.find(("definite", letter.poly), 0):
            for factor in (size, order.times(size, size)):
                if (sign := s.signs.get(s.reduced(factor.poly * poly))) and kind in ("semidefinite", sign[0].kind):
                    return s.recast(order.times(order.sign_of_inverse(factor), sign[0]), poly)
    return None


def as_written_multiple(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    """The sign of a factor, from that of a written scalar which is a monomial times it."""
    for side in s.multiples.get(poly) or s.multiples.get(-poly, ()) if s.multiples and poly.is_scalar else ():
        if side != poly and (sign := s.find((kind, side), 0)):
            (a, own), (b, other) = factors(s, poly), factors(s, side)
            ratio = {piece: n for piece in own | other if (n := own.get(piece, 0) - other.get(piece, 0))}
            with s.at_effort(0):
                scale = _of_factors(s, Fraction(a) / b, ratio, kind) if b and len(ratio) < len(own | other) else None
            if scale:
                return s.recast(order.times(scale, sign), poly)
    return None


def of_monomial(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    (((mono, _), c),) = poly.terms.items()
    if len(mono) == 1 and c == -1:
        inner = s.find((kind, -mono[0].args[0])) if mono[0].kind == "inverse" else None
        return inner and order.sign_of_inverse(inner)
    return _of_factors(s, c, {atom.poly: mono.count(atom) for atom in mono}, kind)


def _of_factors(s: Knowledge, number: Rational, found: Factors, kind: str) -> Fact | None:
    odd: list[Fact] = []
    half = constant(1)
    for piece, times in sorted(found.items(), key=lambda item: (len(item[0].terms), item[1] > 0)):
        half *= power(piece, Size.of(times // 2))
        if times % 2:
            likely = piece * (1 if number > 0 else -1)
            is_last = len(odd) == sum(n % 2 for n in found.values()) - 1
            tries = ((side, effort) for effort in (0, 1, s.effort) for side in (likely, -likely)[: 2 - is_last])
            if (sign := next(filter(None, (s.find((kind, side), effort) for side, effort in tries)), None)) is None:
                return None
            number *= 1 if sign.poly == piece else -1
            odd.append(sign)
    if number < 0:
        return None
    # The factor with matrices in it takes the square, so that the whole can be read back as one square.
    odd.sort(key=lambda sign: any(letter.shape != SCALAR for letter in sign.poly.inside))
    main = odd.pop() if odd else order.evident(constant(1))
    fact = order.sandwich(main, half, s.find(("injective", half)) if kind == "definite" else None)
    return order.times(reduce(order.times, odd, order.evident(constant(number))), fact)


def _products(s: Knowledge, poly: Poly) -> Iterator[Fact]:
    known = [fact for fact in linked(s, poly) if fact.poly.letters <= poly.letters][:8]
    for left, right in combinations_with_replacement(known, 2):
        if len(left.poly.terms) > 1 and len(right.poly.terms) > 1:
            yield order.times(left, right)


def _traces(s: Knowledge, poly: Poly) -> Iterator[Fact]:
    """tr AB ≥ 0 for the known signs of matrices, if the goal has a trace."""
    if any(letter.kind == "trace" and letter.data[0].shape[0] is not ONE for letter in poly.letters):
        known = [f for f, _ in s.signs.values() if not f.poly.is_scalar and f.poly.letters <= poly.letters][-5:]
        yield from map(of_trace, known)
        for left, right in combinations_with_replacement(known, 2):
            if left.poly.shape == right.poly.shape:
                yield order.sign_of_trace(left, right)


def _cauchy_schwarz(s: Knowledge, poly: Poly) -> Iterator[Fact]:
    if not any(sum(atom.kind in ("trace", "size") for atom in mono) > 1 for mono, _ in poly.terms):
        return
    atoms = [atom.poly for atom in sorted(poly.letters) if atom.kind == "trace"]
    written = [other for other in list(s.origins)[-80:] if other.is_scalar and 1 < len(other.terms) < len(poly.terms)]
    columns = [x.poly for x in sorted(poly.letters) if x.shape[1] is ONE and x.shape[0] is not ONE][:4]
    for letter in [x for x in s.studied if x.kind == "diagonal" and x.args[0].inside & poly.inside][:3]:
        if sign := s.find(("definite", letter.poly), 1):
            first = ones(letter.shape[0])
            others = [s.reduced(inverse(letter.poly)) * first, *(x for x in columns if x.shape == first.shape)]
            yield from (order.cauchy_schwarz(sign, first, other) for other in others)
    for piece in written[-6:]:
        stripped = by_stripping(s, piece) if piece.letters - s.units.keys() <= poly.letters else None
        if stripped and stripped.lemma == "sandwich":
            sign, first = stripped.given[:2]
            yield from (order.cauchy_schwarz(sign, first, x) for x in columns if x.shape == first.shape and x != first)
    found: dict[tuple[Poly, Poly], Square] = {}
    for piece in atoms + [other for other in written if {x for x in other.letters if x not in s.units} <= poly.letters]:
        if (sign := s.find(("semidefinite", piece), 1)) and len(parts := squares(sign)) == 1:
            found[parts[0].centre.poly, s.reduced(parts[0].outer)] = parts[0]
    for (centre, outer), part in list(found.items()):
        if centre.number == 1 and outer.shape[0] is not ONE:
            plain = ones(outer.shape[0]) if outer.shape[1] is ONE else centre
            found.setdefault((centre, plain), part._replace(outer=plain))
    for ((centre, left), part), ((other, right), _) in combinations(list(found.items())[:10], 2):
        if centre == other and left.shape == right.shape and not centre.is_scalar:
            yield order.cauchy_schwarz(part.centre, left, right)


def _by_squaring(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    """a ≥ b if a ≥ 0 and a² ≥ b²."""
    roots = sorted(letter for letter in poly.letters if letter.kind == "root" and letter.poly.is_scalar)
    if not roots or len(poly.terms) == 1 or len(poly.terms) > 12:
        return None
    splits = [Poly(SCALAR, {key: c for key, c in poly.terms.items() if c > 0})]
    if (parts := by_powers(poly, roots[-1])).keys() == {0, 1}:
        splits = [parts[1] * roots[-1].poly, parts[0], *splits][:: 1 if len(roots) < 3 else -1]
    for larger in dict.fromkeys(splits):
        smaller = larger - poly
        if not (top := s.find(("semidefinite", larger), 1)):
            continue
        if gap := s.find((kind, larger * larger - smaller * smaller), s.effort - 1):
            return order.by_squares(top, smaller, gap)
    return None


def _by_exponentiating(s: Knowledge, poly: Poly, kind: str) -> Fact | None:
    """A combination of logarithms with rational coefficients has the sign of a difference of products."""
    if not all(len(mono) == 1 and mono[0].kind == "log" for mono, _ in poly.terms):
        return None
    scale = lcm(*(c.denominator for c in poly.terms.values()))
    powers = [(mono[0].args[0], int(c * scale)) for (mono, _), c in poly.terms.items()]
    larger, smaller = (multiplied(base ** (n * sign) for base, n in powers if n * sign > 0) for sign in (1, -1))
    gap = s.find((kind, larger - smaller), s.effort - 1)
    if not gap or not (size := s.find(("definite", larger), 1)):
        return None
    with s.at_effort(1):
        tangent = s.attempt(scalars.tangent_to_log, s.k, smaller, larger)
    weight = order.times(order.evident(constant(Fraction(1, scale))), order.sign_of_inverse(size))
    return tangent and order.times(weight, order.plus(tangent, gap))

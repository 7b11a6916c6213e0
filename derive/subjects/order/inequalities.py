"""Signs of scalars: products of signed factors, and Cauchy–Schwarz."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, takewhile

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Poly, Rational, constant
from derive.kernel.rules import evident
from derive.search.arithmetic.linear import by_linear_arithmetic, linked
from derive.search.base import Search
from derive.search.inference import by, plus, sandwich, sign_of_inverse, times
from derive.search.quotients import Factors, factors, whole_power
from derive.subjects.blocks.rules import ones
from derive.subjects.order.gram import Square, of_trace, outer_factor, sign_of_trace, squares
from derive.subjects.order.pivots import by_stripping
from derive.subjects.order.theorems import cauchy_schwarz
from derive.terms.sizes import ONE, SCALAR

MAX_LINKS = 60


def by_classical_inequalities(s: Search, poly: Poly, kind: str) -> Fact | None:
    return by_linear_arithmetic(s, poly, kind, [*_cauchy_schwarz(s, poly), *_products(s, poly), *_traces(s, poly)])


def by_factoring(s: Search, poly: Poly, kind: str) -> Fact | None:
    number, found = factors(s, poly) if len(poly.terms) > 1 else (1, {poly: 1})
    if not number:
        return s.recast(evident(constant(0)), poly)
    if list(found.values()) == [1]:
        return as_written_multiple(s, poly, kind)
    return s.recast(_of_factors(s, number, found, kind), poly)


def by_transitivity(s: Search, poly: Poly, kind: str) -> Fact | None:
    """The sum of the last few inequalities that were proved."""
    total = None
    for fact in takewhile(lambda fact: fact.poly.shape == poly.shape, s.known.kept[::-1][:MAX_LINKS]):
        total = fact if total is None else plus(total, fact)
        if kind in ("semidefinite", total.kind) and s.reduced(total.poly) == poly:
            return s.recast(total, poly, effort=0)
    return None


def as_known_multiple(s: Search, poly: Poly, kind: str) -> Fact | None:
    """A known sign over a positive symbol or size, which reduction may have mixed into the rest."""
    known = [
        fact.poly for fact, _ in s.known.signs.values() if len(fact.poly.terms) > 1 and fact.poly.shape == poly.shape
    ]
    heavy = {letter for letter in poly.letters if letter.shape != SCALAR}
    near = [other for other in known if heavy and heavy == {x for x in other.letters if x.shape != SCALAR}]
    for letter in sorted(
        {x for other in near for x in other.inside if x.kind in ("symbol", "size") and x.shape == SCALAR}
    ):
        if size := s.find(("definite", letter.poly), 0):
            for factor in (size, times(size, size)):
                if (sign := s.known.signs.get(s.reduced(factor.poly * poly))) and kind in (
                    "semidefinite",
                    sign[0].kind,
                ):
                    return s.recast(times(sign_of_inverse(factor), sign[0]), poly)
    return None


def as_written_multiple(s: Search, poly: Poly, kind: str) -> Fact | None:
    """The sign of a factor, from that of a written scalar which is a monomial times it."""
    for side in (
        s.written.multiples.get(poly) or s.written.multiples.get(-poly, ())
        if s.written.multiples and poly.is_scalar
        else ()
    ):
        if side != poly and (sign := s.find((kind, side), 0)):
            (a, own), (b, other) = factors(s, poly), factors(s, side)
            ratio = {piece: n for piece in own | other if (n := own.get(piece, 0) - other.get(piece, 0))}
            with s.at_effort(0):
                scale = _of_factors(s, Fraction(a) / b, ratio, kind) if b and len(ratio) < len(own | other) else None
            if scale:
                return s.recast(times(scale, sign), poly)
    return None


def of_monomial(s: Search, poly: Poly, kind: str) -> Fact | None:
    (((mono, _), c),) = poly.terms.items()
    if len(mono) == 1 and c == -1:
        inner = s.find((kind, -mono[0].args[0])) if mono[0].kind == "inverse" else None
        return inner and sign_of_inverse(inner)
    return _of_factors(s, c, {atom.poly: mono.count(atom) for atom in mono}, kind)


def _of_factors(s: Search, number: Rational, found: Factors, kind: str) -> Fact | None:
    odd: list[Fact] = []
    half = constant(1)
    for piece, count in sorted(found.items(), key=lambda item: (len(item[0].terms), item[1] > 0)):
        half *= whole_power(piece, count // 2)
        if count % 2:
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
    main = odd.pop() if odd else evident(constant(1))
    fact = sandwich(main, half, s.find(("injective", half)) if kind == "definite" else None)
    return times(reduce(times, odd, evident(constant(number))), fact)


def _products(s: Search, poly: Poly) -> Iterator[Fact]:
    known = [fact for fact in linked(s, poly) if fact.poly.letters <= poly.letters][:8]
    for left, right in combinations_with_replacement(known, 2):
        if len(left.poly.terms) > 1 and len(right.poly.terms) > 1:
            yield times(left, right)


def _traces(s: Search, poly: Poly) -> Iterator[Fact]:
    """tr AB ≥ 0 for the known signs of matrices, if the goal has a trace."""
    if any(letter.kind == "trace" and letter.data[0].shape[0] is not ONE for letter in poly.letters):
        known = [f for f, _ in s.known.signs.values() if not f.poly.is_scalar and f.poly.letters <= poly.letters][-5:]
        yield from map(of_trace, known)
        for left, right in combinations_with_replacement(known, 2):
            if left.poly.shape == right.poly.shape:
                yield sign_of_trace(left, right)


def _cauchy_schwarz(s: Search, poly: Poly) -> Iterator[Fact]:
    if not any(sum(atom.kind in ("trace", "size") for atom in mono) > 1 for mono, _ in poly.terms):
        return
    atoms = [atom.poly for atom in sorted(poly.letters) if atom.kind == "trace"]
    written = [
        other for other in list(s.written.origins)[-80:] if other.is_scalar and 1 < len(other.terms) < len(poly.terms)
    ]
    columns = [x.poly for x in sorted(poly.letters) if x.shape[1] is ONE and x.shape[0] is not ONE][:4]
    for letter in [x for x in s.basis.introduced if x.kind == "diagonal" and x.args[0].inside & poly.inside][:3]:
        if sign := s.find(("definite", letter.poly), 1):
            first = ones(letter.shape[0])
            others = [s.reduced(inverse(letter.poly)) * first, *(x for x in columns if x.shape == first.shape)]
            yield from (by(cauchy_schwarz, sign, U=first, V=other) for other in others)
    for piece in written[-6:]:
        stripped = by_stripping(s, piece) if piece.letters - s.basis.units.keys() <= poly.letters else None
        if stripped and (outer := outer_factor(stripped)) is not None and not outer.is_scalar:
            sign, first = stripped.given[3][0], outer
            yield from (
                by(cauchy_schwarz, sign, U=first, V=x) for x in columns if x.shape == first.shape and x != first
            )
    within = [other for other in written if other.letters - s.basis.units.keys() <= poly.letters]
    yield from _between_squares(s, atoms + within)


def _between_squares(s: Search, pieces: list[Poly]) -> Iterator[Fact]:
    found: dict[tuple[Poly, Poly], Square] = {}
    for piece in pieces:
        if (sign := s.find(("semidefinite", piece), 1)) and len(parts := squares(sign)) == 1:
            found[parts[0].centre.poly, s.reduced(parts[0].outer)] = parts[0]
    for (centre, outer), part in list(found.items()):
        if centre.number == 1 and outer.shape[0] is not ONE:
            plain = ones(outer.shape[0]) if outer.shape[1] is ONE else centre
            found.setdefault((centre, plain), part._replace(outer=plain))
    for ((centre, left), part), ((other, right), _) in combinations(list(found.items())[:10], 2):
        if centre == other and left.shape == right.shape and not centre.is_scalar:
            yield by(cauchy_schwarz, part.centre, U=left, V=right)

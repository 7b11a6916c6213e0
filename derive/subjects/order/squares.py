"""Showing that a quadratic form or symmetric matrix is semidefinite, by finding the squares in it."""

from collections.abc import Iterator
from itertools import chain, combinations, islice, product

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import (
    Letter,
    Poly,
    added,
    constant,
    flipped,
    identity,
    monomial,
    sized,
    spelled,
    term_order,
    trace,
    without,
)
from derive.kernel.rules import evident
from derive.search.base import Search
from derive.search.forms import beside_projection, common_start
from derive.search.inference import plus, sandwich, sign_of_inverse, times
from derive.search.quotients import coefficient, divided
from derive.search.rewrite_rules import quotient
from derive.subjects.blocks.rules import ones
from derive.subjects.order.gram import Square, of_trace, sign_of_trace, squares, weights
from derive.subjects.order.pivots import HALF, by_stripping, completed_squares, made_homogeneous
from derive.subjects.order.theorems import bounded_by_trace
from derive.terms.sizes import ONE, Size

MAX_TERMS = 80


def direct_ways(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if len(poly.terms) > MAX_TERMS:
        return
    yield by_stripping(s, poly)
    if poly.is_scalar:
        yield from (s.recast(fact, poly) for fact in chain(_under_trace(s, poly), made_homogeneous(s, poly)))
    else:
        yield _as_projection(s, poly)
        yield s.recast(_beside_identity(s, poly), poly)
        yield s.recast(_by_monotony(s, poly), poly)


def by_taking_squares(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """Take one square away, and try the rest with less effort."""
    if len(poly.terms) > MAX_TERMS:
        return
    for source in (_known_squares, completed_squares, _differences, _spare_terms):
        for square in filter(None, source(s, poly)):
            if rest := s.find(("semidefinite", poly - square.poly), s.effort - 1):
                yield plus(square, rest)
    yield _by_clearing(s, poly)


def _beside_identity(s: Search, poly: Poly) -> Fact | None:
    """cI + N, where N is a multiple of a projection, or −N is semidefinite with a trace of at most c."""
    whole = identity(poly.shape[0])
    level = coefficient(poly, ())
    rest = poly - level * whole
    if not level or not rest or len(rest.terms) > 8 or not (low := s.find(("semidefinite", level), 1)):
        return None
    if (split := beside_projection(s, poly)) and (high := s.find(("semidefinite", split[1]), 1)):
        outside, inside = (sandwich(evident(whole), part) for part in (whole - split[2], split[2]))
        return plus(times(low, outside), times(high, inside))
    if (sign := s.find(("semidefinite", -rest), 1)) and (room := s.find(("semidefinite", level + trace(rest)), 0)):
        return (bound := s.by(bounded_by_trace, sign, evident(whole))) and plus(bound, times(room, evident(whole)))
    return None


def _under_trace(s: Search, poly: Poly) -> Iterator[Fact]:
    """The scalar as the trace of a symmetric matrix, cut open at an axis of each size in turn."""
    cycles = [x for x in sorted(poly.letters) if x.kind == "trace" and x.data[0].shape[0] is not ONE]
    sizes = dict.fromkeys(letter.shape[0] for cycle in cycles for letter in cycle.data)
    options = (
        added((size, size), (_cut_open(term, size, side) for term in poly.summands()))
        for size in sizes
        for side in range(4)
    )
    for matrix in dict.fromkeys(options):
        if sign := s.find(("semidefinite", (matrix + matrix.T) * HALF)):
            yield of_trace(sign)
        for left, right in islice(common_start(matrix), 1) if len(matrix.terms) > 1 else ():
            weight = s.find(("semidefinite", left), 0) if left.is_square else None
            if weight and (sign := s.find(("semidefinite", (right + right.T) * HALF))):
                yield sign_of_trace(weight, sign)


def _cut_open(term: Poly, size: Size, side: int) -> Poly:
    """A matrix with this trace. `side` chooses which trace of a product is cut, and where."""
    (((mono, _), c),) = term.terms.items()
    for j, atom in list(enumerate(mono))[:: -1 if side % 2 else 1]:
        if atom.kind == "trace" and atom.data[0].shape[0] is not ONE:
            turns = [atom.data[t:] + atom.data[:t] for t, letter in enumerate(atom.data) if letter.shape[0] is size]
            turns = sorted([turn for turn in turns if turn == flipped(turn)] or turns)
            if turns:
                return monomial(mono[:j] + mono[j + 1 :], c) * spelled(turns[-(side // 2)], size)
    return term * inverse(sized(size)) * identity(size)


def _as_projection(s: Search, poly: Poly) -> Fact | None:
    """P is semidefinite if PZP = cP with Z semidefinite and c > 0."""
    if len(poly.terms) > 24:
        return None
    lead = max(poly.terms, key=term_order)
    for centre in [evident(identity(poly.shape[0])), *(weights(s, poly) if s.effort > 1 else ())]:
        square = s.reduced(s.reduced(poly * centre.poly) * poly)
        scale, own = coefficient(square, lead[1]), coefficient(poly, lead[1])
        ratio = divided(scale, own) if scale else None
        if ratio is None and scale and s.find(("injective", own), 1):
            ratio = s.reduced(scale * inverse(own))
        if ratio and s.find(("zero", square - ratio * poly), 0) and (positive := s.find(("definite", ratio), 1)):
            return s.recast(times(sign_of_inverse(positive), sandwich(centre, poly)), poly)
    return None


def difference_of(poly: Poly, kind: str) -> tuple[Letter, Letter] | None:
    """Two letters of this kind, of which the polynomial is the first less the second."""
    parts = sorted(poly.summands(), key=lambda term: -next(iter(term.terms.values())))
    first, second = (parts[0].letter, (-parts[-1]).letter) if len(parts) == 2 else (None, None)
    return (first, second) if first and second and first.kind == second.kind == kind else None


def _by_monotony(s: Search, poly: Poly) -> Fact | None:
    """Inverses reverse the order of matrices."""
    if s.effort < 2 or (pair := difference_of(poly, "inverse")) is None:
        return None
    first, second = pair
    small = s.find(("definite", first.args[0]), 2)
    if small and (gap := s.find(("semidefinite", second.args[0] - first.args[0]), s.effort - 1)):
        # With D = B − A: A⁻¹ − B⁻¹ = B⁻¹(D + DA⁻¹D)B⁻¹.
        return sandwich(plus(gap, sandwich(sign_of_inverse(small), gap.poly)), second.poly)
    return None


def _known_squares(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """c B'FB for a known F of several terms, lined up with a negative term of the goal, or else a positive one."""
    known = [f for f, _ in s.known.signs.values() if len(f.poly.terms) > 1 and not f.poly.is_scalar]
    seen = set()
    for fact in known[-12:]:
        for (own_mono, own), own_c in fact.poly.terms.items():
            for (mono, word), c in poly.terms.items():
                if c * own_c <= 0 or (not own and word):
                    continue
                for scale, outer in _surroundings(mono, word, own, fact.poly.shape[0], poly.is_scalar):
                    rest = without(scale, own_mono)
                    if rest is None or outer.shape[0] is not fact.poly.shape[0] or (fact, outer) in seen:
                        continue
                    seen.add((fact, outer))
                    weight = s.find(("semidefinite", monomial(rest, quotient(c, own_c))), 1)
                    square = weight and times(weight, sandwich(fact, outer))
                    if square and poly.is_scalar:
                        square = of_trace(square)
                    if square and square.poly.shape == poly.shape:
                        yield square


def _surroundings(
    mono: tuple[Letter, ...], word: tuple[Letter, ...], middle: tuple[Letter, ...], size: Size, scalar: bool
) -> Iterator[tuple[tuple[Letter, ...], Poly]]:
    """Ways of reading a term as (a monomial) × B' middle B."""
    options = [(mono, word)]
    if scalar:
        traces = [(mono[:j] + mono[j + 1 :], atom.data) for j, atom in enumerate(mono) if atom.kind == "trace"]
        options = [(rest, data[t:] + data[:t]) for rest, data in traces for t in range(len(data))]
    for rest, turned in options:
        side, odd = divmod(len(turned) - len(middle), 2)
        after = turned[len(turned) - side :]
        is_open = not any(letter.shape[0] is ONE for letter in after[1:])
        if side >= 0 and not odd and is_open and turned == flipped(after) + middle + after:
            yield rest, spelled(after, size)


def _without_centre(s: Search, square: Square) -> Square:
    """B'AB as (√A B)'(√A B), if that root is in use: other squares may have been written with it."""
    centre = square.centre.poly
    half = next(
        (x.poly for x in s.basis.introduced if x.kind == "root" and x.args[0] == centre and not centre.is_scalar), None
    )
    if half is None:
        return square
    return square._replace(centre=evident(identity(centre.shape[0])), outer=s.reduced(half * square.outer))


def _differences(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """(u − v)'A(u − v), for a positive term u'Au and a negative term v'Av: Bessel's inequality, among others."""
    if len(poly.terms) > 8:
        return
    above: list[Square] = []
    below: list[Square] = []
    for term in poly.summands():
        for parts, side in ((above, term), (below, -term)):
            if (sign := s.find(("semidefinite", side), 1)) and len(found := squares(sign)) <= 3:
                parts += [_without_centre(s, square) for square in found]
    for big in above:
        if big.traced and big.outer.is_square and big.centre.poly.number == 1:
            weight = times(evident(constant(HALF)), big.weight)
            yield from (big._replace(weight=weight, outer=big.outer + big.outer.T * turn).sign() for turn in (-1, 1))
    for big, small in combinations(above, 2):
        if (big.centre.poly, big.outer.shape, big.traced) == (small.centre.poly, small.outer.shape, small.traced):
            yield from _shortening(s, poly, big, small.outer, 1)
    for big, small in product(above, below):
        centre, vector, weight = _lined_up(s, big, small)
        if centre == big.centre.poly and vector.shape == big.outer.shape and big.traced == small.traced:
            yield from _shortening(s, poly, big._replace(weight=weight), vector, 0)


def _shortening(s: Search, poly: Poly, square: Square, shift: Poly, spare: int) -> Iterator[Fact]:
    """The square, shifted either way, if taking it away saves more than `spare` terms."""
    for turn in (-1, 1):
        shifted = square._replace(outer=s.reduced(square.outer + shift * turn)).sign()
        if len(s.reduced(poly - shifted.poly).terms) < len(poly.terms) - spare:
            yield shifted


def _lined_up(s: Search, big: Square, small: Square) -> tuple[Poly, Poly, Fact]:
    """The small square's centre, outer factor and weight, with the big one's centre if that can be had."""
    centre, vector, weight, wanted = small.centre.poly, small.outer, small.weight, big.centre.poly
    if centre.is_scalar and wanted.number == 1 and big.outer.shape[0] is not ONE:
        # A number c is the square of the column c1/n, times n/c.
        share = inverse(sized(big.outer.shape[0]))
        vector = ones(big.outer.shape[0]) * (share if centre == share else 1) * vector
        centre, weight = wanted, big.weight
    if centre != wanted and centre.shape == wanted.shape and s.reduced(centre * wanted).number == 1:
        return wanted, centre * vector, weight
    return centre, vector, weight


def _spare_terms(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """A term that the rest may do without; or B − A, less what the trace of B⁻¹A shows to be at most B."""
    if poly.is_scalar or len(poly.terms) > 4:
        return
    above = [sign for term in poly.summands() if (sign := s.find(("semidefinite", term), 1))]
    yield from sorted(above, key=lambda sign: term_order(next(iter(sign.poly.terms))), reverse=True)[: len(above) > 1]
    if len(above) == 1 and (top := s.find(("definite", above[0].poly), 1)):
        yield (sign := s.find(("semidefinite", top.poly - poly), 1)) and s.by(bounded_by_trace, sign, top)


def _by_clearing(s: Search, poly: Poly) -> Fact | None:
    """P = K⁻¹'(K'PK)K⁻¹, for a K whose inverse ends a term."""
    ends = {word[-1] for _, word in poly.terms if word and word[-1].kind == "inverse" and word[-1].poly.is_square}
    for end in sorted(ends, reverse=True)[:2]:
        matrix = inverse(end.poly)
        regular = s.find(("injective", matrix), 0)
        if regular and (sign := s.find(("semidefinite", s.reduced(matrix.T * poly) * matrix), s.effort - 1)):
            return s.recast(sandwich(s.reduced_fact(sign), end.poly), poly, effort=2)
    return None
